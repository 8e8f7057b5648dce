"""Which copy of an item decides whether it is open."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from muse_cli.memory.directives import DirectiveCopy
from muse_cli.memory.items import Mention, item_id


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
    state: str = "open"  # or waiting
    waits_on: str = ""  # an item's id, or words
    until: str = ""  # the day on which it stops waiting
    parent: str = ""  # the id of the open item that it stands under
    subject: str = ""  # the words of the item or heading that it stands under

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
            "state": self.state,
            "waits_on": self.waits_on or None,
            "until": self.until or None,
            "parent": self.parent or None,
            "subject": self.subject or None,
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
        one._replace(role=copy.to, id=item_id(copy.to, one.key))
        if (copy := receivers.get(one.line)) and one.role == copy.owner
        else one
        for one in mentions
    ]


def in_order(mention: Mention | Item) -> tuple[bool, str]:
    """The later mention sorts last, and a role file's after all."""
    return bool(mention.in_role_file), mention.rank


def deciding_mentions(copies: Sequence[Mention]) -> list[tuple[Mention, Mention | None]]:
    """From one key's copies in order: for each role that has it open, the deciding one.

    Beside it stands the mention, if any, which suggests that the item is done.
    """
    if not any(mention.is_open for mention in copies):
        return []
    deciding = []
    for role in sorted({mention.role for mention in copies} - {""}) or [""]:
        filed = [one for one in copies if one.role in (role, "") and one.in_role_file]
        logged = [one for one in copies if one.role in (role, "") and not one.in_role_file]
        still_open = [one for one in filed or logged[-1:] if one.is_open]
        if not still_open:
            continue
        mention = min(still_open, key=lambda one: one.checklist)
        levels = _priorities(still_open + logged[-1:]) or _priorities(logged)[-1:]
        item = mention._replace(
            id=item_id(role, mention.key),
            role=role,
            priority=min(levels, default=None),
            date=max([mention.date, *(one.date for one in logged[-1:] if one.is_open)]),
        )
        ticks = [one for one in logged[-1:] if filed and not one.is_open]
        deciding.append((item, mention if mention.ticked_later else next(iter(ticks), None)))
    return deciding


def open_items(copies: Sequence[Mention]) -> list[Item]:
    return [
        Item(
            *(one.id, one.text, one.kind, one.role, one.priority, one.path, one.line, one.end_line),
            *(one.date, one.key, one.started, one.checklist, one.in_role_file, one.rank),
            hint_path=hint.path if hint else "",
            hint_line=hint.line if hint else 0,
            hint_text=hint.text if hint else "",
        )
        for one, hint in deciding_mentions(copies)
    ]


def _priorities(mentions: Sequence[Mention]) -> list[int]:
    return [one.priority for one in mentions if one.is_open and one.priority is not None]
