"""The results of `todo`, `directive`, `note`, `remember`, `archive`, `doctor` and `triage`."""

from datetime import date
from typing import TYPE_CHECKING

from muse_cli.memory.directive_states import Assignment
from muse_cli.memory.item_states import Item
from muse_cli.memory.pieces import ROLE_FILE_TOKENS
from muse_cli.output.lists import condensed
from muse_cli.store.config import CONFIG_FILE
from muse_cli.text.safe import count, shell_word, shorten
from muse_cli.work.outline import in_outline, item_remarks

if TYPE_CHECKING:
    from muse_cli.work.archive import Archived, ArchivedRole
    from muse_cli.work.directives import Answered, DirectiveList, Sent
    from muse_cli.work.notes import Saved
    from muse_cli.work.todo import Added, Changed, Closed, TodoList


def todo_text(todo: "TodoList") -> str:
    lines = []
    scope = (f" for {todo.role}" if todo.role else "") + (" that are recent" if todo.older else "")
    for item, depth, is_rewording in in_outline(todo.groups):
        lines += _item_lines(item, todo, "  " * depth + ("≈ " if is_rewording else ""))
    if not lines:
        lines.append(f"No open items{scope}.")
    hidden = ([f"{todo.older} older"] if todo.older else []) + (
        [f"{todo.other_roles} for other roles"] if todo.other_roles else []
    )
    if hidden:
        lines.append(f"Not listed: {', '.join(hidden)}. See: muse todo --all")
    if boxes := todo.unlisted_boxes:
        more = f" and {count(len(boxes) - 1, 'more note')}" if len(boxes) > 1 else ""
        lines.append(
            f"Not counted as work: {count(sum(boxes.values()), 'box', 'boxes')} in "
            f"{next(iter(boxes))}{more}. To list a note's, add it to sources in {CONFIG_FILE}"
        )
    return "\n".join(lines)


def _item_lines(item: Item, todo: "TodoList", lead: str) -> list[str]:
    age = (
        (date.fromisoformat(todo.today) - date.fromisoformat(item.date)).days if item.date else None
    )
    notes = [
        (item.role or "every role") if todo.role is None else "",
        *item_remarks(item),
        ("checklist" if item.checklist else ""),
        "" if age is None else f"{age}d" if age > 0 else "today" if age == 0 else item.date,
        f"{item.path}:{item.line}",
    ]
    lines = [
        f"{lead}[{item.id}] {item.with_priority(shorten(item.text, 300))} "
        f"({', '.join(filter(None, notes))})"
    ]
    lines += [f"{' ' * len(lead)}    {item.details}"] if item.details else []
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
        lines += condensed(
            closed.items,
            lambda item: item.text,
            lambda item: f"[{item.id}] {shorten(item.text, 100)}",
        )
    elif closed.changes:
        lines.append(f"Closed its other copies, in {count(len(closed.changes), 'file')}.")
    if closed.children:
        lines.append("Still open, from under it; close them by their own ids:")
        lines += [f"  [{item.id}] {shorten(item.text, 100)}" for item in closed.children]
    return "\n".join(lines) or "No open item is that old."


def changed_text(changed: "Changed") -> str:
    verb = {"waiting": "Waiting", "reopened": "Open", "edited": "Now"}[changed.action]
    return "\n".join(
        f"{verb} for {item.role or 'every role'}: [{item.id}] {item.text}"
        + (f" ({item.wait.words})" if item.is_waiting else "")
        for item in changed.items
    )


def directives_text(listed: "DirectiveList") -> str:
    lines = [_directive_line(assignment) for assignment in listed.directives]
    return "\n".join(lines) or (
        f"No directive waits for {listed.role}." if listed.role else "No directives."
    )


def _directive_line(assignment: Assignment) -> str:
    directive, copy = assignment.directive, assignment.copy
    route = f"{directive.sender} → {assignment.role}".strip()
    return (
        f"[{directive.id}] {shorten(directive.title, 200)} "
        f"({route}, {'failed' if assignment.failed else assignment.state}, {copy.path}:{copy.line})"
        + (f"\n    {assignment.result}" if assignment.result else "")
    )


def sent_text(sent: "Sent") -> str:
    verb = "Sent" if sent.changes else "Already waiting:"
    return f"{verb} {sent.id} from {sent.sender} to {sent.to} ({sent.path}:{sent.line})"


def answered_text(answered: "Answered") -> str:
    assignment = answered.directives[0]
    files = ", ".join(change.path for change in answered.changes) or "nothing"
    text = (
        f"{assignment.directive.id} is {assignment.state} for {assignment.role}; changed {files}."
    )
    identity, role = shell_word(assignment.directive.id), shell_word(assignment.role)
    close = f"muse directive done {identity} --role {role}"
    return text if assignment.state == "done" else f"{text} It waits until: {close}"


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
        lines += condensed(role.moved, str, lambda title: shorten(title, 80))
    if role.tokens_after > ROLE_FILE_TOKENS:
        outline = f"muse show {shell_word(role.role)} --outline"
        lines.append(
            f"{role.path} has {role.tokens_after:,} tokens that "
            f"are not finished work. See: {outline}"
        )
    return lines
