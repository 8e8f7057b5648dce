"""The places where items are written, open or closed."""

from bisect import bisect_right
from collections.abc import Collection, Sequence
from typing import NamedTuple

from muse_cli.memory.entries import Entry
from muse_cli.memory.headings import (
    outside_code,
    priority_in,
    role_tag,
)
from muse_cli.memory.kinds import OPEN_STATES, Kind, State
from muse_cli.memory.marks import is_placeholder, strip_marks
from muse_cli.memory.source import Source
from muse_cli.memory.spans import Span
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable
from muse_cli.text.words import short_id, words_key

_COMMENT = lazy(r"(?<!\s)\s*+<!--.{0,200}?-->")


class Mention(NamedTuple):
    """Lines count from 1, and `end_line` is included."""

    id: str
    key: str
    text: str
    kind: str  # task or next
    role: str  # empty: every role
    is_open: bool
    priority: int | None
    started: bool
    checklist: bool
    ticked_later: bool  # a ✅ later in the line
    date: str
    path: str
    line: int
    end_line: int
    in_role_file: bool  # which overrules the logs
    rank: str  # sorts a later mention after an earlier one


def item_id(role: str, key: str) -> str:
    return short_id(role, key)


def item_key(text: str, roles: Collection[str]) -> str:
    """The key of an item whose words were typed, marks and all."""
    return words_key(role_tag(strip_marks(text), roles)[1])


def read_mentions(
    spans: Sequence[Span], source: Source, roles: Collection[str], entries: Sequence[Entry]
) -> list[Mention]:
    mentions = []
    for block, context, kind, state, words, _ in spans:
        if not words:
            continue
        text = printable(_COMMENT.sub("", words) if "<!--" in words else words)
        tagged, untagged = role_tag(text, roles)
        key = words_key(untagged)
        if is_placeholder(key):
            continue
        role = tagged or source.role or context.role
        priority = priority_in(text)
        if priority is None:
            priority = 0 if untagged.lstrip("*_ ").startswith(("🔴", "🚨")) else context.priority
        is_open, line = state in OPEN_STATES, block.start + 1
        date = source.date if source.is_diary else context.date
        entry = bisect_right(entries, line, key=lambda entry: entry.line)
        time = entries[entry - 1].time if entry else ""
        mentions.append(
            Mention(
                id=item_id(role, key),
                key=key,
                text=text.strip(),
                kind=Kind.STEP if kind == Kind.STEP else Kind.TASK,
                role=role,
                is_open=is_open,
                priority=priority,
                started=state == State.STARTED,
                checklist=context.checklist,
                ticked_later=is_open and "✅" in outside_code(text),
                date=date,
                path=source.path,
                line=line,
                end_line=block.own_end,
                in_role_file=bool(source.role),
                rank=f"{'' if source.role else date:10} {time:5} {source.path[:-3]} {line:08}",
            )
        )
    return mentions
