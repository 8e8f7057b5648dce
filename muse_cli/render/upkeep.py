"""The results of `todo`, `directive`, `note`, `remember`, `archive`, `doctor` and `triage`."""

from collections.abc import Callable, Sequence
from datetime import date
from typing import TYPE_CHECKING, TypeVar

from muse_cli.render.session import finding_line
from muse_cli.text.grouping import group_by_pattern
from muse_cli.text.memory.directive_states import Share
from muse_cli.text.memory.item_states import Item
from muse_cli.text.memory.l0_findings import Finding
from muse_cli.text.memory.pieces import ROLE_FILE_TOKENS
from muse_cli.text.safe import count, shell_word, shorten

if TYPE_CHECKING:
    from muse_cli.actions.upkeep.archive import Archived, ArchivedRole
    from muse_cli.actions.upkeep.directives import Answered, DirectiveList, Sent
    from muse_cli.actions.upkeep.doctor.checkup import Checkup
    from muse_cli.actions.upkeep.notes import Saved
    from muse_cli.actions.upkeep.todo import Added, Closed, TodoList
    from muse_cli.actions.upkeep.triage import Pattern, Triage

Member = TypeVar("Member")

_LONG_LIST = 8
_MOST_GROUPS = 12
_MOST_ONE_OFFS = 20


def _condensed(
    members: Sequence[Member], text_of: Callable[[Member], str], line_of: Callable[[Member], str]
) -> list[str]:
    """A short list as it is; a long one by pattern, the commonest first."""
    if len(members) <= _LONG_LIST:
        return [f"  {line_of(member)}" for member in members]
    groups = sorted(group_by_pattern(members, text_of), key=lambda group: -len(group.members))
    lines = [
        f"  {line_of(first)}" + f" (and {len(alike)} like it)" * bool(alike)
        for first, *alike in (group.members for group in groups[:_MOST_GROUPS])
    ]
    rest = sum(len(group.members) for group in groups[_MOST_GROUPS:])
    return lines + [f"  and {rest} more; --json lists all"] * bool(rest)


def todo_text(todo: "TodoList") -> str:
    lines = []
    scope = f" for {todo.role}" * bool(todo.role) + " that are recent" * bool(todo.older)
    for first, *rewordings in todo.groups:
        lines += _item_lines(first, todo, "")
        lines += [line for item in rewordings for line in _item_lines(item, todo, "  ≈ ")]
    if not lines:
        lines.append(f"No open items{scope}.")
    hidden = [f"{todo.older} older"] * bool(todo.older) + [
        f"{todo.other_roles} for other roles"
    ] * bool(todo.other_roles)
    if hidden:
        lines.append(f"Not listed: {', '.join(hidden)}. See: muse todo --all")
    return "\n".join(lines)


def _item_lines(item: Item, todo: "TodoList", lead: str) -> list[str]:
    age = (
        (date.fromisoformat(todo.today) - date.fromisoformat(item.date)).days if item.date else None
    )
    notes = [
        (item.role or "every role") if todo.role is None else "",
        "started" * item.started,
        "checklist" * item.checklist,
        "" if age is None else f"{age}d" if age > 0 else "today" if age == 0 else item.date,
        f"{item.path}:{item.line}",
    ]
    lines = [
        f"{lead}[{item.id}] {item.with_priority(shorten(item.text, 300))} "
        f"({', '.join(filter(None, notes))})"
    ]
    if item.maybe_done:
        why = (
            "a ✅ in its own line"
            if (item.hint_path, item.hint_line) == (item.path, item.line)
            else f"{shorten(item.hint_text, 100)} ({item.hint_path}:{item.hint_line})"
        )
        lines.append(f"    maybe done: {why}")
    return lines


def added_text(added: "Added") -> str:
    verb = "Open" if added.changes else "Already open"
    return f"{verb} for {added.role}: [{added.id}] {added.text} ({added.path}:{added.line})"


def closed_text(closed: "Closed") -> str:
    lines = [f"{identity} was closed already." for identity in closed.already_closed]
    if closed.items:
        lines.append(
            f"{closed.action.capitalize()}: {count(len(closed.items), 'item')}, "
            f"in {count(len(closed.changes), 'file')}"
        )
        lines += _condensed(
            closed.items,
            lambda item: item.text,
            lambda item: f"[{item.id}] {shorten(item.text, 100)}",
        )
    elif closed.changes:
        lines.append(f"Closed its other copies, in {count(len(closed.changes), 'file')}.")
    return "\n".join(lines) or "No open item is that old."


def directives_text(listed: "DirectiveList") -> str:
    lines = [_directive_line(share) for share in listed.directives]
    return "\n".join(lines) or (
        f"No directive waits for {listed.role}." if listed.role else "No directives."
    )


def _directive_line(share: Share) -> str:
    directive, copy = share.directive, share.copy
    route = f"{directive.sender} → {share.role}".strip()
    return (
        f"[{directive.id}] {shorten(directive.title, 200)} "
        f"({route}, {share.state}, {copy.path}:{copy.line})"
    )


def sent_text(sent: "Sent") -> str:
    verb = "Sent" if sent.changes else "Already waiting:"
    return f"{verb} {sent.id} from {sent.sender} to {sent.to} ({sent.path}:{sent.line})"


def answered_text(answered: "Answered") -> str:
    share = answered.directives[0]
    files = ", ".join(change.path for change in answered.changes) or "nothing"
    text = f"{share.directive.id} is {share.state} for {share.role}; changed {files}."
    close = f"muse directive done {shell_word(share.directive.id)} --role {shell_word(share.role)}"
    return text if share.state == "done" else f"{text} It waits until: {close}"


def saved_text(saved: "Saved") -> str:
    name = f"{saved.kind} {saved.id}" if saved.id else "note"
    lines = [
        f"{'Already there:' if saved.duplicate else 'Saved'} {name} ({saved.path}:{saved.line})"
    ]
    return "\n".join(lines + [f"Struck through: {place}" for place in saved.superseded])


def archived_text(archived: "Archived") -> str:
    lines = [line for role in archived.roles for line in _archived_role(role)]
    if archived.logs:
        lines.append(
            f"Moved {count(len(archived.logs), 'log')} to "
            f"{archived.logs[0].partition('archive/')[0]}archive/, where search still finds them."
        )
    if archived.carried_forward:
        lines.append(
            f"Carried {count(archived.carried_forward, 'open item')} "
            f"forward to {archived.carried_to}."
        )
    if archived.logs_kept:
        lines.append(f"Kept {count(archived.logs_kept, 'old log')} that a brief still draws on.")
    return "\n".join(lines) or "Nothing to archive."


def _archived_role(role: "ArchivedRole") -> list[str]:
    lines = []
    if role.moved:
        lines.append(
            f"{role.path}: {role.tokens_before:,} → {role.tokens_after:,} "
            f"tokens. Moved to {role.archive}:"
        )
        lines += _condensed(role.moved, str, lambda title: shorten(title, 80))
    if role.tokens_after > ROLE_FILE_TOKENS:
        outline = f"muse show {shell_word(role.role)} --outline"
        lines.append(
            f"{role.path} has {role.tokens_after:,} tokens that "
            f"are not finished work. See: {outline}"
        )
    return lines


def _findings_of_a_kind(findings: list[Finding]) -> list[str]:
    by_fix: dict[str, list[Finding]] = {}
    for finding in findings:
        by_fix.setdefault(finding.fix, []).append(finding)
    if len(by_fix) > _LONG_LIST:
        return _condensed(findings, _message, lambda one: f"{finding_line(one)} [fix: {one.fix}]")
    lines = []
    for fix, alike in by_fix.items():
        lines += [line.lstrip() for line in _condensed(alike, _message, finding_line)]
        lines += [f"    fix: {fix}"] * bool(fix)
    return lines


def _message(finding: Finding) -> str:
    return finding.message


def checkup_text(checkup: "Checkup") -> str:
    lines = [f"Masked the secrets in {change.path}" for change in checkup.changes]
    by_kind: dict[tuple[str, str], list[Finding]] = {}
    for finding in checkup.findings:
        by_kind.setdefault((finding.level, finding.code), []).append(finding)
    lines += [line for findings in by_kind.values() for line in _findings_of_a_kind(findings)]
    errors = sum(finding.level == "error" for finding in checkup.findings)
    total = f"{count(errors, 'error')}, {count(len(checkup.findings) - errors, 'warning')}."
    return "\n".join([*lines, total if checkup.findings else "No problems found."])


def triage_text(triage: "Triage") -> str:
    if not triage.total:
        return "The logs record no problems."
    lines = [
        f"{count(triage.total, 'problem')}: {count(len(triage.groups), 'pattern')}, "
        f"{count(len(triage.needs_review), 'one-off')}."
    ]
    for group in triage.groups[:_MOST_ONE_OFFS]:
        lines += _pattern_lines(group)
    if triage.needs_review:
        lines += ["", "Needs review:"]
        lines += [
            f"  {shorten(one.text, 160)} ({one.path}:{one.line})"
            for one in triage.needs_review[:_MOST_ONE_OFFS]
        ]
    if max(len(triage.groups), len(triage.needs_review)) > _MOST_ONE_OFFS:
        lines.append(
            f"Each list stops at {_MOST_ONE_OFFS}; --json has all, and --since narrows them."
        )
    return "\n".join(lines)


def _pattern_lines(group: "Pattern") -> list[str]:
    dates = (
        ", ".join(group.dates)
        if len(group.dates) < 4
        else f"{len(group.dates)} days, {group.dates[0]} to {group.dates[-1]}"
    )
    lines = ["", f"{group.count}× {shorten(group.pattern, 160)} ({dates})"]
    lines += [f"  {shorten(one.text, 160)} ({one.path}:{one.line})" for one in group.samples]
    return lines + [f"  Keep the lesson, with its cure: {group.suggestion}"] * bool(
        group.suggestion
    )
