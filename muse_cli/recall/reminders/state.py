"""What one conversation has been told since its last brief. It holds no word of any prompt."""

import os
from typing import NamedTuple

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

MOST_RECALLED = 400
MOST_BRIEF_CHARACTERS = 100_000

_PREFIX = "told-"


class Told(NamedTuple):
    role: str
    brief: str  # as it was shown; empty if there was none
    briefed: float  # when
    cut_files: list[str]  # those that the brief left out, in whole or part
    files_mark: int  # of the role and instruction files, when `news` was last brought up to date
    git_mark: int  # the same, of HEAD and the tags
    tag: str
    news: list[str]  # keys of the waiting directives and stale warnings that were shown
    recalled: list[str]  # keys of passages
    rules_due: int  # in how many prompts
    next_rule: int  # where to go on, if they did not all fit


def nothing_told(role: str) -> Told:
    return Told(role, "", 0.0, [], 0, 0, "", [], [], 0, 0)


def load_told(workspace: Workspace, host_id: str) -> Told | None:
    fields = load_json(workspace, _file_name(workspace, host_id))
    if not (isinstance(fields, list) and [*map(type, fields)] == [*map(type, nothing_told(""))]):
        return None
    told = Told(*fields)
    keys = (*told.cut_files, *told.news, *told.recalled)
    return told if all(isinstance(key, str) for key in keys) else None


def save_told(workspace: Workspace, host_id: str, told: Told) -> None:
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
