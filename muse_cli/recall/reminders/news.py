"""The reminder's news: directives and stale warnings that the conversation has not seen."""

from typing import TYPE_CHECKING

from muse_cli.recall.reminders.layout import Reminder
from muse_cli.recall.reminders.state import ReminderState
from muse_cli.store.git import Git
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import count, one_line, printable, shell_word
from muse_cli.text.versions import Tag, latest_tag, version_tags
from muse_cli.text.words import short_id

if TYPE_CHECKING:
    from muse_cli.memory.directive_states import Assignment

_TITLE = "New since the brief:"
_GIT_SECONDS = 2.0
_MOST_DIRECTIVES = 3
_DIRECTIVE_TOKENS = 90
_ROOM_FOR_THE_REST = 45


def add_news(
    out: Reminder, workspace: Workspace, told: ReminderState, files: int, git: int
) -> ReminderState:
    """`files` and `git` are the present marks, one of which differs from what `told` has."""
    if git == told.git_mark:
        tag = latest_tag(version_tags([told.tag], prefixed=bool(workspace.config.tag_pattern)))
    else:
        tag = Git(workspace, patience=_GIT_SECONDS).latest_tag
    name = tag.name if tag else ""
    if (files, name) != (told.files_mark, told.tag):  # most commits change neither
        told = _add_unseen(out, workspace, told, tag)
    return told._replace(files_mark=files, git_mark=git, tag=name)


def _add_unseen(
    out: Reminder, workspace: Workspace, told: ReminderState, tag: Tag | None
) -> ReminderState:
    from muse_cli.memory.l0_findings import judge_l0
    from muse_cli.recall.reminders.state import directive_key
    from muse_cli.store.index.catalog import RoleCatalog

    with RoleCatalog(workspace) as catalog:
        summaries = catalog.summaries
        assignments = catalog.waiting_directives(told.role)
    own_first = sorted(summaries, key=lambda path: path != workspace.roles[told.role])
    stale = {
        short_id(finding.message): finding.message
        for path in own_first
        for finding in judge_l0(summaries[path].l0, path, tag)
        if finding.code == "stale"
    }
    waiting = {directive_key(assignment): assignment for assignment in assignments}
    _add_stale(out, [message for key, message in stale.items() if key not in told.news])
    _add_directives(out, [one for key, one in waiting.items() if key not in told.news], told.role)
    return told._replace(news=[*stale, *waiting])


def _add_stale(out: Reminder, messages: list[str]) -> None:
    if messages:
        others = f" (and {count(len(messages) - 1, 'other role')})" if len(messages) > 1 else ""
        out.add(_TITLE, one_line(messages[0]), f"{others}. Mend with: muse l0 check --fix", most=60)


def _add_directives(out: Reminder, assignments: "list[Assignment]", role: str) -> None:
    listing = f"muse directive --role {shell_word(role)}"
    first = assignments[:_MOST_DIRECTIVES]
    each = min(_DIRECTIVE_TOKENS, (out.room - _ROOM_FOR_THE_REST) / max(len(first), 1) - 10)
    shown = 0
    for assignment in first:
        directive = assignment.directive
        sender = f" from {directive.sender}" if directive.sender else ""
        body = " ".join(line.lstrip("> ") for line in assignment.body.split("\n")).strip()
        words = f"Directive {directive.id}{sender} waits for {role}: {directive.title}"
        words += f" — {body}" if body else ""
        tail = f" (muse show {shell_word(directive.id)})"
        shown += out.add(_TITLE, one_line(words), printable(tail), most=each)
    if rest := len(assignments) - shown:
        out.add(_TITLE, f"{count(rest, 'more directive')}: {listing}")
