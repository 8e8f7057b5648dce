"""Which copy of an item decides whether it is open."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from muse_cli.memory.directives import DirectiveCopy
from muse_cli.memory.items import Mention, item_id
from muse_cli.memory.kinds import Footing
from muse_cli.memory.threads import Thread
from muse_cli.memory.waits import Wait


class Item(NamedTuple):
    """An open item, at the copy that decides it."""

    id: str
    text: str
    kind: str
    role: str  # empty: every role
    priority: int | None
    path: str
    line: int
    end_line: int
    date: str
    key: str
    started: bool
    checklist: bool
    in_role_file: bool
    rank: str
    hint_path: str  # the line which suggests that it is done
    hint_line: int
    hint_text: str
    footing: str
    parent_words: str
    subject: str
    details: str
    waits_on: str  # as written: words, or an id and then the words of what it names
    until: str
    parent: str = ""  # the id of the open item that it stands under
    is_waiting: bool = False  # this and `parent` depend on other items, and are not stored

    @property
    def wait(self) -> Wait:
        return Wait(self.waits_on, self.until)

    @property
    def is_doubtful(self) -> bool:
        return bool(self.checklist or self.maybe_done)

    @property
    def about(self) -> str:
        return self.parent_words or self.subject

    @property
    def maybe_done(self) -> bool:
        return bool(self.hint_path)

    def with_priority(self, words: str) -> str:
        """`words`, led by the priority if that comes from a heading or a mark."""
        label = f"P{self.priority}"
        return words if self.priority is None or label in words else f"{label} {words}"

    def public(self) -> dict[str, Any]:
        hint = {"path": self.hint_path, "line": self.hint_line, "text": self.hint_text}
        return {
            "id": self.id,
            "text": self.text,
            "kind": self.kind,
            "role": self.role or None,
            "priority": None if self.priority is None else f"P{self.priority}",
            "path": self.path,
            "line": self.line,
            "date": self.date or None,
            "state": "waiting" if self.is_waiting else "open",
            "waits_on": (self.wait.named_id or self.waits_on or None) if self.is_waiting else None,
            "until": (self.until or None) if self.is_waiting else None,
            "parent": self.parent or None,
            "subject": self.about or None,
            "maybe_done": self.maybe_done,
            "suggested_by": hint if self.maybe_done else None,
        }


def with_steps_handed_over(
    mentions: list[Mention], copies: Sequence[DirectiveCopy], roles: Collection[str]
) -> list[Mention]:
    """A box in the body of a directive to one role is that role's work, not the sender's."""
    receivers = {
        line: copy
        for copy in copies
        if copy.to in roles and copy.to != copy.owner and not (copy.is_shared or copy.project)
        for line in range(copy.line + 1, copy.end_line + 1)
    }
    return [
        one._replace(role=copy.to, id=one.id if one.names_id else item_id(copy.to, one.key))
        if (copy := receivers.get(one.line)) and one.role == copy.owner
        else one
        for one in mentions
    ]


def open_item(thread: Thread) -> Item | None:
    """The thread as an item, if it is open."""
    filed = [one for one in thread.copies if one.in_role_file]
    logged = [one for one in thread.copies if not one.in_role_file]
    last = _last_word(logged)
    deciding = [last] if last and _overrules(last, filed) else filed
    still_open = [one for one in deciding if one.is_open]
    if not still_open:
        return None
    one = min(still_open, key=lambda one: one.checklist)
    current = [*still_open, *([last] if last and last.is_open else [])]
    levels = _priorities(current) or _priorities(logged)[-1:]
    ticks = [copy for copy in (last, *filed) if copy and not copy.is_open and copy not in deciding]
    hint = one if one.ticked_later else next(iter(ticks), None) if not one.is_pending else None
    # A step that is handed over again, without its remark, waits as it did.
    waits = (
        copy for copy in reversed(thread.copies) if copy.is_open and (copy.waits_on or copy.until)
    )
    waiting = next(waits, one)
    described = next((copy for copy in reversed(thread.copies) if copy.parent or copy.subject), one)
    is_kept = any(copy.is_open and copy.footing == Footing.KEPT for copy in thread.copies)
    return Item(
        id=thread.id,
        text=one.text,
        kind=next((copy.kind for copy in current if copy.kind == "issue"), one.kind),
        role=thread.role,
        priority=min(levels, default=None),
        path=one.path,
        line=one.line,
        end_line=one.end_line,
        date=max(copy.date for copy in current),
        key=one.key,
        started=one.started,
        checklist=one.checklist,
        in_role_file=one.in_role_file,
        rank=one.rank,
        hint_path=hint.path if hint else "",
        hint_line=hint.line if hint else 0,
        hint_text=hint.text if hint else "",
        footing=Footing.KEPT if is_kept else one.footing,
        parent_words=one.parent or described.parent,
        subject=one.subject or described.subject,
        details=one.details,
        waits_on=waiting.waits_on,
        until=waiting.until,
    )


def _last_word(logged: Sequence[Mention]) -> Mention | None:
    """Of two files that spoke at the same moment, or at no known one, the open copy counts."""
    if not logged:
        return None
    latest = {one.path: one for one in logged if one.moment == logged[-1].moment}
    return max(reversed(latest.values()), key=lambda one: one.is_open)


def _overrules(last: Mention, filed: Sequence[Mention]) -> bool:
    """A role file overrules the logs, unless they hold news that it cannot have had."""
    if not filed:
        return True
    if last.is_open and any(one.is_open for one in filed):
        return False
    if last.is_pending:  # a tick does not hold against a priority that was raised meanwhile
        return bool(last.is_open) or not any(
            one.is_open and _is_raised(one, [last]) for one in filed
        )
    is_later = all("" < one.moment.strip() < last.date for one in filed)
    # Raised on one branch while another ticked it: muse would have raised this copy too.
    return bool(last.is_open and (is_later or (last.is_dated_by_muse and _is_raised(last, filed))))


def _is_raised(copy: Mention, others: Sequence[Mention]) -> bool:
    levels = [one.priority for one in others if one.priority is not None]
    return copy.priority is not None and copy.priority < min(levels, default=2)


def _priorities(mentions: Sequence[Mention]) -> list[int]:
    return [one.priority for one in mentions if one.is_open and one.priority is not None]
