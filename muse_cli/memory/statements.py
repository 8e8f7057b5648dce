"""Decisions, rejected options and issues."""

from collections.abc import Sequence
from typing import NamedTuple

from muse_cli.memory.headings import (
    priority_in,
)
from muse_cli.memory.marks import is_placeholder
from muse_cli.memory.source import Source
from muse_cli.memory.spans import VOID_STATES, Span
from muse_cli.text.safe import printable
from muse_cli.text.words import short_id, words_key


class Statement(NamedTuple):
    id: str
    kind: str  # decision, rejected or issue
    text: str
    role: str
    holds: bool  # not struck through
    date: str
    path: str
    line: int
    end_line: int


def statement_id(text: str) -> str:
    """Unlike an item's priority, the "P1" in a fact is part of what it says."""
    level = priority_in(text)
    return short_id("statement", words_key(text) + (f" p{level}" if level is not None else ""))


def read_statements(spans: Sequence[Span], source: Source) -> list[Statement]:
    return [
        Statement(
            id=statement_id(claim),
            kind=kind,
            text=printable(claim),
            role=context.role,
            holds=state not in VOID_STATES,
            date=source.date,
            path=source.path,
            line=block.start + 1,
            end_line=block.own_end,
        )
        for block, context, kind, state, _, claim in spans
        if claim and not is_placeholder(words_key(claim))
    ]
