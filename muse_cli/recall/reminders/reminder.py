"""The reminder that goes with a prompt: what is new, the rules to repeat, and what bears on it.

This runs before every prompt, so each part is imported only once a cheap test calls for it.
"""

import time
from datetime import datetime
from typing import TYPE_CHECKING

from muse_cli.errors import MuseError
from muse_cli.recall.reminders.layout import Reminder
from muse_cli.recall.reminders.state import (
    MOST_BRIEF_CHARACTERS,
    MOST_RECALLED,
    ReminderState,
    blank_reminder_state,
    can_save,
    directive_key,
    load_reminder_state,
    save_reminder_state,
)
from muse_cli.store.change_marks import files_mark, git_mark
from muse_cli.store.workspace import Workspace
from muse_cli.text.words import short_id

if TYPE_CHECKING:
    from muse_cli.brief.model import Brief

PROMPTS_BETWEEN_RULES = 6

# A file that changed while the brief was being made may have changed after the brief read it.
_BRIEF_SECONDS = 3.0
_FETCHED_SECONDS = 3 * 3600  # a brief that is older was fetched by another conversation
_RULE_TOKENS = 150
_RULES = "Standing rules:"


def reminder(
    workspace: Workspace, prompt: str, now: datetime, *, role: str | None, host_id: str
) -> str:
    """Empty for most prompts. With no `role`, it goes by the role of the conversation's brief."""
    # Without a record of what was said, every prompt would get the same reminder.
    if not (workspace.config.reminders and can_save(workspace)):
        return ""
    from muse_cli.recall.prompts import prompt_query

    told = _told_so_far(workspace, role, host_id)
    out = Reminder()
    marks = files_mark(workspace), git_mark(workspace)
    if told.role in workspace.roles and marks != (told.files_mark, told.git_mark):
        from muse_cli.recall.reminders.news import add_news

        told = add_news(out, workspace, told, *marks)
    told = _add_rules(out, workspace, told)
    # To forget a passage would be to risk repeating it, so a full record ends the recall.
    if len(told.recalled) < MOST_RECALLED and (query := prompt_query(prompt, now.date())):
        from muse_cli.recall.reminders.notes import add_recalled

        told = add_recalled(out, workspace, told, query, now.date())
    save_reminder_state(workspace, host_id, told)
    return out.text


def reset_reminders(workspace: Workspace, brief: "Brief", host_id: str) -> None:
    """The context is new, and holds `brief`: all else may be said again."""
    _record(workspace, brief, host_id, [])


def note_brief(workspace: Workspace, brief: "Brief", host_id: str) -> None:
    """The agent fetched `brief` itself, so its context still holds what was recalled before."""
    told = load_reminder_state(workspace, host_id) if host_id else None
    _record(workspace, brief, host_id, told.recalled if told else [])


def _record(workspace: Workspace, brief: "Brief", host_id: str, recalled: list[str]) -> None:
    if not workspace.config.reminders:
        return
    stale = [short_id(alert.message) for alert in brief.warnings if alert.code == "stale"]
    told = blank_reminder_state(brief.role)._replace(
        quoted="\n".join(line.quoted for line in brief.quotations)[:MOST_BRIEF_CHARACTERS],
        briefed=time.time(),
        cut_files=sorted({one.path for one in brief.omitted} - {""}),
        files_mark=files_mark(workspace, at_rest_for=_BRIEF_SECONDS),
        git_mark=git_mark(workspace, at_rest_for=_BRIEF_SECONDS),
        tag=brief.latest_tag or "",
        news=[*map(directive_key, brief.directives), *stale],
        recalled=recalled,
        rules_due=PROMPTS_BETWEEN_RULES,
    )
    save_reminder_state(workspace, host_id, told)


def _told_so_far(workspace: Workspace, role: str | None, host_id: str) -> ReminderState:
    told = load_reminder_state(workspace, host_id) or blank_reminder_state("")
    if not role or role == told.role:
        return told
    # Some hosts give their hooks a session id, but not the commands that the agent runs.
    fetched = load_reminder_state(workspace, "") if host_id else None
    since = max(told.briefed, time.time() - _FETCHED_SECONDS)
    if fetched and fetched.role == role and fetched.briefed > since:
        return fetched._replace(recalled=told.recalled)
    return told._replace(role=role, files_mark=0, git_mark=0)


def _add_rules(out: Reminder, workspace: Workspace, told: ReminderState) -> ReminderState:
    """The brief has just shown them, so they wait. With no brief, the first prompt gets them."""
    if told.rules_due > 1:
        return told._replace(rules_due=told.rules_due - 1)
    rules = _rules(workspace, told.role)
    floor, shown = out.room - _RULE_TOKENS, 0
    for offset in range(len(rules)):
        rule = rules[(told.next_rule + offset) % len(rules)]
        is_full = shown and (out.room < floor or not out.fits(_RULES, rule))
        if is_full or not out.add(_RULES, rule, most=_RULE_TOKENS):
            break
        shown += 1
    if rules and not shown:  # news took the room, so they are still due
        return told
    next_rule = (told.next_rule + shown) % max(len(rules), 1)
    return told._replace(rules_due=PROMPTS_BETWEEN_RULES, next_rule=next_rule)


def _rules(workspace: Workspace, role: str) -> list[str]:
    from muse_cli.store.sources import constitution_paths

    paths = [*constitution_paths(workspace), *filter(None, [workspace.roles.get(role)])]
    marked = [path for path in paths if _may_hold_rules(workspace, path)]
    if not marked:
        return []
    from muse_cli.recall.reminders.repeat_rules import repeat_rules
    from muse_cli.store.index.catalog import RoleCatalog

    with RoleCatalog(workspace) as catalog:
        rules = [rule for path in marked for rule in repeat_rules(catalog.pieces(path))]
    return list(dict.fromkeys(rules))


def _may_hold_rules(workspace: Workspace, path: str) -> bool:
    try:
        text = (workspace.read(path) or "").lower()
    except MuseError:
        return False
    return any("repeat" in comment[:40] for comment in text.split("<!--")[1:])
