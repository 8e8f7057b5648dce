"""What one conversation has been told since its last brief. It holds no word of any prompt."""

import os
from typing import TYPE_CHECKING, NamedTuple

from muse_cli.store.local import (
    LOCAL,
    MOST_CONVERSATIONS,
    keep_newest,
    load_json,
    local_path,
    save_json,
)
from muse_cli.store.workspace import Workspace
from muse_cli.text.words import short_id

if TYPE_CHECKING:
    from muse_cli.memory.directive_states import Assignment

MOST_RECALLED = 400
MOST_BRIEF_CHARACTERS = 100_000

_PREFIX = "told-"


class ReminderState(NamedTuple):
    role: str
    quoted: str  # the words of the memory that the brief showed
    briefed: float  # when; 0 if there was no brief
    cut_files: list[str]  # those that the brief left out, in whole or part
    files_mark: int  # of the role and instruction files, when `news` was last brought up to date
    git_mark: int  # the same, of HEAD and the tags
    tag: str
    news: list[str]  # keys of the waiting directives and stale warnings that were shown
    recalled: list[str]  # keys of passages
    rules_due: int  # in how many prompts
    next_rule: int  # where to go on, if they did not all fit


def blank_reminder_state(role: str) -> ReminderState:
    return ReminderState(role, "", 0.0, [], 0, 0, "", [], [], 0, 0)


def load_reminder_state(workspace: Workspace, host_id: str) -> ReminderState | None:
    fields = load_json(workspace, _file_name(workspace, host_id))
    if not (
        isinstance(fields, list) and [*map(type, fields)] == [*map(type, blank_reminder_state(""))]
    ):
        return None
    told = ReminderState(*fields)
    keys = (*told.cut_files, *told.news, *told.recalled)
    return told if all(isinstance(key, str) for key in keys) else None


def save_reminder_state(workspace: Workspace, host_id: str, told: ReminderState) -> None:
    name = _file_name(workspace, host_id)
    is_new = not os.path.lexists(workspace.root / LOCAL / name)
    save_json(workspace, name, told)
    if is_new:
        keep_newest(workspace, _PREFIX, MOST_CONVERSATIONS)


def can_save(workspace: Workspace) -> bool:
    path = local_path(workspace, _PREFIX)
    return path is not None and os.access(path.parent, os.W_OK)


def _file_name(workspace: Workspace, host_id: str) -> str:
    return f"{_PREFIX}{short_id(host_id, str(workspace.checkout))}.json"


def directive_key(assignment: "Assignment") -> str:
    """An id gains a suffix when another branch turns out to have taken it too."""
    return short_id(assignment.directive.id.partition(".")[0], assignment.directive.title)
