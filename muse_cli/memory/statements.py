"""What the logs state: decisions, rejected options, issues, rules, lessons and status."""

from collections.abc import Sequence
from typing import NamedTuple

from muse_cli.memory.headings import Context, heading_role, is_only_topic, priority_in
from muse_cli.memory.kinds import VOID_STATES
from muse_cli.memory.marks import is_placeholder
from muse_cli.memory.source import Source
from muse_cli.memory.spans import Span
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable, shorten
from muse_cli.text.words import short_id, words_key

_NOT_SUBJECT = lazy(r"<!--.{0,200}?-->|\*\*|[(（]?\d{4}-\d\d-\d\d[)）]?|[(（]?\d\d?:\d\d[)）]?")


class Statement(NamedTuple):
    id: str
    kind: str  # decision, rejected, issue, rule, lesson or status
    text: str
    role: str
    holds: bool  # not struck through
    date: str
    path: str
    line: int
    end_line: int
    subject: str = ""  # the heading that says what it is about, if one does


def statement_id(text: str) -> str:
    """Unlike an item's priority, the "P1" in a fact is part of what it says."""
    level = priority_in(text)
    return short_id("statement", words_key(text) + (f" p{level}" if level is not None else ""))


def _subject(context: Context) -> str:
    """The nearest heading that names a matter. A session's title or "Decisions" names none."""
    for title in (context.label, *reversed(context.headings)):
        words = _NOT_SUBJECT.sub("", title[:400]).strip(" :：-–—|")
        if words_key(words) and not (is_only_topic(words) or heading_role(title, [context.role])):
            return printable(shorten(words, 80))
    return ""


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
            subject=_subject(context),
        )
        for block, context, kind, state, _, claim in spans
        if claim and not is_placeholder(words_key(claim))
    ]
