"""The tools that can change Markdown."""

from collections.abc import Sequence

from muse_cli.errors import UsageError
from muse_cli.handoff import bye as handoffs
from muse_cli.handoff.fields import Handoff
from muse_cli.handoff.render import closed_session_text
from muse_cli.history import undo as undoing
from muse_cli.mcp_server.request import Request
from muse_cli.mcp_server.results import page_of
from muse_cli.memory.directives import STRATEGY
from muse_cli.memory.headings import topic_of
from muse_cli.text.words import fold
from muse_cli.work import directives
from muse_cli.work import render as upkeep
from muse_cli.work.notes import NOTE_KINDS, note, remember
from muse_cli.work.todo import list_todo
from muse_cli.work.todo_changing import edit_todo, wait_todo
from muse_cli.work.todo_closing import close_todo
from muse_cli.work.todo_opening import add_todo, reopen_todo

_LASTING_KINDS = ("fact", "lesson")
_MAKE_LAST = "lasting"
KINDS = ("note", *NOTE_KINDS, *_LASTING_KINDS, _MAKE_LAST)


def send_directive(
    request: Request,
    target_role: str,
    title: str,
    directive_id: str | None = None,
    body: str = "",
    sender: str | None = None,
) -> str:
    sent = directives.send_directive(
        request.workspace,
        target_role,
        title,
        request.now,
        body=body,
        sender=sender or _sender(request, target_role),
        identity=directive_id,
    )
    return upkeep.sent_text(sent)


def _sender(request: Request, target: str) -> str:
    """The shell server knew no sender, so its users' calls must work without one."""
    candidates = () if request.has_role else (STRATEGY, "build", fold(target.strip()))
    stand_in = next((role for role in candidates if role in request.workspace.roles), None)
    return request.role(stand_in, writing=True)


def write_memory(
    request: Request,
    content: str,
    section: str | None = None,
    kind: str | None = None,
    supersedes: Sequence[str] = (),
    role: str | None = None,
) -> str:
    workspace, now = request.workspace, request.now
    if kind == _MAKE_LAST:
        return upkeep.saved_text(
            remember(workspace, None, now, source=content, supersedes=supersedes)
        )
    if kind in _LASTING_KINDS:
        return upkeep.saved_text(
            remember(workspace, content, now, kind=kind, supersedes=supersedes)
        )
    # With the shell server, the section "Decisions" was how to record one.
    if kind is None and section and "\n" not in content.strip():
        kind = topic_of(section) if topic_of(section) in NOTE_KINDS else None
    if "[ ]" in content or topic_of(section or "") == "next":
        workspace.warn("box", "a step or box here is only text. To open an item, use muse_todo.")
    saved = note(
        workspace,
        content,
        now,
        role=request.role(role, writing=True),
        kind=None if kind == "note" else kind,
        title=section,
        keeps_lines=True,
        supersedes=supersedes,
    )
    return upkeep.saved_text(saved)


def bye(request: Request, role: str | None = None, **fields: str | list[str]) -> str:
    """`fields` are named as in a `Handoff`."""
    given = {name: tuple(one) if isinstance(one, list) else one for name, one in fields.items()}
    handoff = Handoff._make((Handoff._field_defaults | given).values())
    chosen = request.role(role, writing=True)
    closed = handoffs.bye(request.workspace, chosen, request.now, handoff, host_id=request.host_id)
    return closed_session_text(closed)


def todo(
    request: Request,
    action: str | None = None,
    text: str = "",
    ids: Sequence[str] = (),
    until: str | None = None,
    to: str | None = None,
    all: bool = False,
    role: str | None = None,
    page: int = 1,
) -> str:
    if action is None and (text or ids):
        raise UsageError("usage", "action is missing", "Use add with text, done or drop with ids.")
    if action == "add":
        chosen = request.role(role, writing=True)
        return upkeep.added_text(add_todo(request.workspace, text, chosen, request.now))
    if action in ("done", "failed", "drop"):
        return _close(request, action, ids, role, text)
    if action in (None, "list"):
        return page_of(_open_work(request, role, everything=all), page)
    workspace, now = request.workspace, request.now
    if action == "reopen":
        return upkeep.changed_text(reopen_todo(workspace, ids, now, role=role))
    if len(ids) != 1:
        raise UsageError("usage", f"{action} takes one id", "Nothing was changed.")
    if action == "wait":
        changed = wait_todo(workspace, ids[0], now, on=text or None, until=until, role=role)
    else:
        changed = edit_todo(workspace, ids[0], now, text=text or None, to=to, role=role)
    return upkeep.changed_text(changed)


def undo(request: Request) -> str:
    return undoing.undone_text(undoing.undo(request.workspace))


def _open_work(request: Request, role: str | None, *, everything: bool) -> str:
    workspace, now = request.workspace, request.now
    chosen = None if everything else request.role(role)
    items = upkeep.todo_text(list_todo(workspace, chosen, now, everything=everything))
    listed = directives.list_directives(workspace, chosen, now, everything=everything)
    if not (
        waiting := [assignment for assignment in listed.directives if assignment.state != "done"]
    ):
        return items
    lines = upkeep.directives_text(listed._replace(directives=waiting))
    return f"Directives waiting:\n{lines}\n\nOpen items:\n{items}"


def _close(request: Request, action: str, ids: Sequence[str], role: str | None, text: str) -> str:
    workspace, now, drop = request.workspace, request.now, action == "drop"
    every = directives.list_directives(workspace, None, now, everything=True).directives
    named = [one for one in ids if any(assignment.directive.is_called(one) for assignment in every)]
    if not named and action == "failed":
        raise UsageError(
            "usage", "only a directive can fail", "For an item, use drop with a reason."
        )
    if not named:
        return upkeep.closed_text(
            close_todo(workspace, ids, now, role=role, drop=drop, reason=text)
        )
    if drop or len(ids) > 1:  # each directive is an edit of its own, so a failure would be partial
        hint = f'Nothing was changed. Close it alone: action "done", ids ["{named[0]}"].'
        raise UsageError("usage", f"{named[0]} is a directive", hint)
    chosen = request.role(role, writing=True) if role or request.has_role else None
    answered = directives.answer_directive(
        workspace, named[0], chosen, now, done=True, result=text, failed=action == "failed"
    )
    return upkeep.answered_text(answered)
