"""`muse directive`: messages between roles, and between projects through a strategy file."""

from collections.abc import Iterable
from datetime import datetime
from typing import Any, NamedTuple

from muse_cli.errors import MuseError, nearest
from muse_cli.memory.directive_edits import (
    RECEIVED_HEADING,
    SENT_HEADING,
    add_directive,
    add_outcome,
    directive_lines,
    mark_done,
    mark_received,
    next_id,
    outcome_words,
)
from muse_cli.memory.directive_states import Assignment, assignments_of, gather
from muse_cli.memory.directives import EVERYONE, STRATEGY, DirectiveCopy, Outcome, is_numbered
from muse_cli.memory.layouts.native import ROLE_ARCHIVE
from muse_cli.store.drafts import Change, Draft, edit
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import choose_role, is_role_name, known_role
from muse_cli.store.sources import list_sources, strategy_source
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import split_lines
from muse_cli.text.safe import one_line, shell_word
from muse_cli.text.words import fold
from muse_cli.work.writing import new_text, refuse_in_rebase, required_text


class DirectiveList(NamedTuple):
    role: str | None
    directives: list[Assignment]

    def public(self) -> dict[str, Any]:
        return {"role": self.role, "directives": self.directives}


class Sent(NamedTuple):
    id: str
    title: str
    to: str
    sender: str
    path: str
    line: int
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "title": self.title,
            "to": self.to,
            "sender": self.sender,
            "path": self.path,
            "line": self.line,
            "changes": self.changes,
        }


class Answered(NamedTuple):
    directives: list[Assignment]
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {"directives": self.directives, "changes": self.changes}


def list_directives(
    workspace: Workspace, role: str | None, now: datetime, *, everything: bool = False
) -> DirectiveList:
    """Those that wait for the role; with `everything`, each role's, finished ones too."""
    chosen = None if everything and role is None else choose_role(workspace, role, now)
    with Catalog(workspace) as catalog:
        assignments = assignments_of(catalog.directives, workspace.roles, chosen)
    return DirectiveList(
        chosen,
        [assignment for assignment in assignments if everything or assignment.state != "done"],
    )


def send_directive(
    workspace: Workspace,
    target: str,
    title: str,
    now: datetime,
    *,
    body: str = "",
    sender: str | None = None,
    identity: str | None = None,
    dry_run: bool = False,
) -> Sent:
    """Takes the next free id, unless one is given. Sending what already waits changes nothing."""
    title, body = required_text(workspace, title, "title"), new_text(workspace, body)
    if identity is not None and not is_numbered(identity := identity.strip().upper()):
        raise MuseError(
            "bad-id", f"{identity[:40]!r} cannot be a directive's id", "Use one like S7."
        )
    shared = strategy_source(workspace)
    from_shared = shared and sender and fold(sender) == STRATEGY and STRATEGY not in workspace.roles
    sender = STRATEGY if from_shared else choose_role(workspace, sender, now, writing=True)
    address, path = _route(workspace, target, sender)
    refuse_in_rebase(Git(workspace))

    def plan(draft: Draft) -> Sent:
        copies = _copies(workspace, draft)
        lines = split_lines(draft.read(path))
        for copy in copies:
            written = directive_lines(copy.id, address, "🟡", title, body)
            is_same = copy.path == path and lines[copy.line - 1 : copy.end_line] == written
            answered = any(one.id == copy.id and not one.waits for one in copies)
            if is_same and identity in (None, copy.id) and not answered:
                return Sent(copy.id, copy.title, fold(address), sender, path, copy.line)
        free = next_id(_texts_with_ids(workspace), [copy.id for copy in copies])
        if identity and any(copy.id == identity for copy in copies):
            raise MuseError(
                "id-taken", f"the id {identity} is taken", f"The next free one is {free}."
            )
        new = directive_lines(identity or free, address, "🟡", title, body)
        draft.write(path, add_directive(draft.read(path), SENT_HEADING, new))
        line = split_lines(draft.read(path)).index(new[0]) + 1
        return Sent(identity or free, title, fold(address), sender, path, line)

    sent, changes = edit(workspace, plan, dry_run=dry_run)
    return sent._replace(changes=changes)


def _route(workspace: Workspace, target: str, sender: str) -> tuple[str, str]:
    """The target as it is written, and the file that its reader will look in."""
    project, _, name = fold(target.strip()).rpartition("/")
    shared = strategy_source(workspace)
    path = workspace.roles.get(sender) or shared
    assert path
    if project in ("", fold(workspace.project)):
        name = name if name == EVERYONE else known_role(workspace, name)
        # In a file that several projects read, a role's name alone would reach them all.
        needs_prefix = (
            path == shared and (name != EVERYONE or project) and is_role_name(workspace.project)
        )
        return f"{workspace.project}/{name}" if needs_prefix else name, path
    if not (
        is_role_name(project.replace(".", ""))
        and is_role_name(name)
        and (shared or sender == STRATEGY)
    ):
        roles = ", ".join(nearest(name, workspace.roles)[:5])
        hint = (
            f"Roles here: {roles}. Another project is reached "
            f"through STRATEGY_PATH in .muse/paths.md."
        )
        raise MuseError(
            "unknown-role", f"{target!r} is no role of the project {workspace.project}", hint
        )
    return f"{project}/{name}", shared or path


def answer_directive(
    workspace: Workspace,
    identity: str,
    role: str | None,
    now: datetime,
    *,
    done: bool,
    result: str = "",
    failed: bool = False,
    dry_run: bool = False,
) -> Answered:
    """`ack`, or with `done`, close it."""

    outcome = Outcome(one_line(new_text(workspace, result)), failed, now.date().isoformat())

    def plan(draft: Draft) -> Answered:
        assignment = _find(workspace, draft, identity, role, now)
        if done:
            _close(workspace, draft, assignment)
            if outcome.result or failed:
                _report(
                    workspace, draft, _find(workspace, draft, identity, role, now), outcome, now
                )
            return Answered([_find(workspace, draft, identity, role, now)._replace(state="done")])
        if assignment.state == "done":
            raise MuseError(
                "already-done", f"{assignment.directive.id} is done already", "Nothing was changed."
            )
        if assignment.state == "pending":
            _receive(workspace, draft, assignment)
        return Answered([assignment._replace(state="received")])

    answered, changes = edit(workspace, plan, dry_run=dry_run)
    return answered._replace(changes=changes)


def _find(
    workspace: Workspace, draft: Draft, identity: str, role: str | None, now: datetime
) -> Assignment:
    directives = gather(_copies(workspace, draft), workspace.project)
    named = [one for one in directives if one.is_called(identity)]
    if not named:
        waiting = [one.id for one in directives if any(copy.waits for copy in one.copies)]
        hint = f"Nearest: {', '.join(nearest(identity, waiting)[:5])}. " if waiting else ""
        raise MuseError(
            "unknown-id",
            f"there is no directive {identity[:40]!r}",
            hint + "See: muse directive --all",
        )
    assignments = assignments_of(named, workspace.roles, None)
    if role is not None or len({assignment.role for assignment in assignments}) != 1:
        chosen = choose_role(workspace, role, now, writing=True)
        assignments = [assignment for assignment in assignments if assignment.role == chosen] or (
            assignments if len(assignments) == 1 and named[0].sender == chosen else []
        )
        if not assignments:
            raise MuseError(
                "not-yours",
                f"{identity} is not for the role {chosen}",
                "Name its receiver with --role.",
            )
    if len(assignments) > 1:
        choices = "; ".join(
            f"{shell_word(one.directive.id)} ({one.directive.title})" for one in assignments
        )
        raise MuseError(
            "ambiguous-id", f"several directives have the id {identity}", f"Use one of: {choices}"
        )
    return assignments[0]


def _report(
    workspace: Workspace, draft: Draft, assignment: Assignment, outcome: Outcome, now: datetime
) -> None:
    """Under the directive, where the sender's brief finds it. A failure is the sender's to mend."""
    from muse_cli.work.todo_changing import cite_anew
    from muse_cli.work.todo_opening import file_item
    from muse_cli.work.waiting import failure_lead

    directive, role = assignment.directive, assignment.role
    if assignment.outcome == outcome:
        return
    lines = (one for one in directive.copies if one.form == "line" and not one.is_shared)
    copy = next((one for one in lines if one.to == role), None)
    if copy:
        draft.write(copy.path, add_outcome(draft.read(copy.path), copy, role, outcome))
    else:
        _add_own_copy(workspace, draft, assignment, "✅", outcome_words(role, outcome))
    if outcome.failed and directive.sender in workspace.roles:
        why = f": {outcome.result}" if outcome.result else ""
        words = f"P1 {failure_lead(directive)}{role}{why}"
        with Catalog(workspace) as catalog:
            failure = file_item(catalog, draft, now, directive.sender, words)
            # What waited on it now names the failure, unless others may yet answer, and fail.
            if not directive.is_shared:
                cite_anew(catalog, draft, directive.id, failure.id, failure.text)


def _receive(workspace: Workspace, draft: Draft, assignment: Assignment) -> None:
    own = [
        copy for copy in assignment.directive.copies if copy.owner == assignment.role and copy.waits
    ]
    if own:
        draft.write(own[0].path, mark_received(draft.read(own[0].path), own[0]))
    else:
        _add_own_copy(workspace, draft, assignment, "🟡 (received)")


def _add_own_copy(
    workspace: Workspace, draft: Draft, assignment: Assignment, status: str, body: str = ""
) -> None:
    path = workspace.roles[known_role(workspace, assignment.role)]
    first = assignment.directive.copies[0]
    lines = directive_lines(first.id, assignment.role, status, first.title, body)
    draft.write(path, add_directive(draft.read(path), RECEIVED_HEADING, lines))


def _close(workspace: Workspace, draft: Draft, assignment: Assignment) -> None:
    """Every copy; but a line that speaks to several roles stays until the last has answered."""
    copies = assignment.directive.copies
    own = [copy for copy in copies if copy.owner == assignment.role and not copy.is_shared]
    if assignment.directive.is_shared and not own and assignment.state != "done":
        _add_own_copy(workspace, draft, assignment, "✅")
    mine = own if assignment.directive.is_shared else copies
    _mark_all_done(draft, [copy for copy in mine if copy.state != "done"])
    for original in (
        copy for copy in copies if copy.is_shared and copy.waits and copy.form != "bullet"
    ):
        is_local = original.owner not in ("", STRATEGY)  # other projects may still need it
        now = gather(_copies(workspace, draft), workspace.project)
        related = [one for one in now if any(_same(copy, original) for copy in one.copies)]
        if is_local and all(
            one.state == "done" for one in assignments_of(related, workspace.roles, None)
        ):
            _mark_all_done(draft, [original])


def _same(copy: DirectiveCopy, other: DirectiveCopy) -> bool:
    return (copy.path, copy.id, copy.title) == (other.path, other.id, other.title)


def _mark_all_done(draft: Draft, copies: Iterable[DirectiveCopy]) -> None:
    for copy in copies:
        for _ in range(50):  # a body may have several 🟡 lines, and each then decides in turn
            fresh = draft.memory_file(copy.path).directives
            left = [
                one
                for one in fresh
                if _same(one, copy) and one.to == copy.to and one.state != "done"
            ]
            if not left:
                break
            draft.write(copy.path, mark_done(draft.read(copy.path), left[0]))


def _copies(workspace: Workspace, draft: Draft) -> list[DirectiveCopy]:
    copies = []
    for path in filter(
        None, dict.fromkeys((*workspace.roles.values(), strategy_source(workspace)))
    ):
        try:
            copies += draft.memory_file(path).directives
        except MuseError as error:
            workspace.warn_of(error)
    return copies


def _texts_with_ids(workspace: Workspace) -> list[str]:
    """An archived directive keeps its number."""
    texts = []
    for path in list_sources(workspace, everything=True):
        if path.startswith(ROLE_ARCHIVE + "/"):
            try:
                texts.append(workspace.read(path) or "")
            except MuseError as error:
                workspace.warn_of(error)
    return texts
