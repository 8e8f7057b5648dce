"""Which copy of an item decides whether it is open."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from muse_cli.memory.directives import Copy
from muse_cli.memory.entries import Entry
from muse_cli.memory.items import Mention, item_id

IN_ROLE_FILE = "~"  # ranks that start with this sort after every date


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
    rank: str
    hint_path: str  # the line which suggests that it is done
    hint_line: int
    hint_text: str

    @property
    def maybe_done(self) -> bool:
        return bool(self.hint_path)

    @property
    def in_role_file(self) -> bool:
        return self.rank.startswith(IN_ROLE_FILE)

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
            "maybe_done": self.maybe_done,
            "suggested_by": hint if self.maybe_done else None,
        }


def with_steps_handed_over(
    mentions: list[Mention], copies: Sequence[Copy], roles: Collection[str]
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


def rank_of(mention: Mention, kind: str, entries: Sequence[Entry]) -> str:
    """Text that sorts a later mention after an earlier one, and a role file's after all."""
    index = bisect_right(entries, mention.line, key=lambda entry: entry.line)
    time = entries[index - 1].time if index else ""
    moment = IN_ROLE_FILE if kind == "role" else f"{mention.date:10} {time:5}"
    return f"{moment} {mention.path[:-3]} {mention.line:08}"


def resolve(copies: Sequence[tuple[Mention, str]]) -> list[tuple[Any, ...]]:
    """From one key's ranked copies, a row for each role that has it open.

    A row is the deciding mention, its rank, and the path, line and text of a hint that it is done.
    """
    if not any(mention.is_open for mention, _ in copies):
        return []
    rows = []
    for role in sorted({mention.role for mention, _ in copies} - {""}) or [""]:
        own = [copy for copy in copies if copy[0].role in (role, "")]
        filed = [copy for copy in own if copy[1].startswith(IN_ROLE_FILE)]
        logged = [copy for copy in own if not copy[1].startswith(IN_ROLE_FILE)]
        still_open = [copy for copy in filed or logged[-1:] if copy[0].is_open]
        if not still_open:
            continue
        mention, rank = min(still_open, key=lambda copy: copy[0].checklist)
        levels = [
            one.priority
            for one, _ in still_open + logged[-1:]
            if one.is_open and one.priority is not None
        ]
        earlier = [
            one.priority for one, _ in reversed(logged) if one.is_open and one.priority is not None
        ]
        item = mention._replace(
            id=item_id(role, mention.key),
            role=role,
            priority=min(levels or earlier[:1], default=None),
            date=max([mention.date, *(one.date for one, _ in logged[-1:] if one.is_open)]),
        )
        ticks = [one for one, _ in logged[-1:] if filed and not one.is_open]
        hint = mention if mention.ticked_later else next(iter(ticks), None)
        rows.append((*item, rank, *((hint.path, hint.line, hint.text) if hint else ("", 0, ""))))
    return rows
