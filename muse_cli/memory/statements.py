"""What the logs state: decisions, rejected options, issues, rules, lessons and status."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from muse_cli.markdown.blocks import Block
from muse_cli.memory.entries import Entry
from muse_cli.memory.escaping import as_typed
from muse_cli.memory.headings import (
    Context,
    heading_role,
    plain_subject,
    priority_in,
    subject_in,
    topic_of,
)
from muse_cli.memory.kinds import BINDING_KINDS, VOID_STATES, Kind
from muse_cli.memory.layouts.file_names import is_template
from muse_cli.memory.markers import without_comments
from muse_cli.memory.marks import is_placeholder
from muse_cli.memory.source import Source, SourceKind
from muse_cli.memory.spans import Span
from muse_cli.memory.waits import split_wait
from muse_cli.memory.worth import line_worth
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable
from muse_cli.text.words import exact_key, short_id, words_key

_OPENING_LINES = 16
_RECORD_WORTH = 6.0
_DETAIL_WORTH = 1.0
_NOT_IN_FORCE = lazy(
    r"(?i)(?:\bstatus|ステータス|状[态態]|статус|상태)\W{1,10}"
    r"(?:superseded|deprecated|rejected|withdrawn|obsolete|proposed|draft"
    r"|廃止|却下|提案|已?(?:废弃|拒绝|被?取代)|提议|отклон|замен|устар|предлож|폐기|거부|제안)"
)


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
    twin_id: str = ""  # its id where earlier words, nearly the same or not, hold the plain one
    worth: float = 1.0
    is_by_muse: bool = False
    is_item: bool = False  # it has a box, and whether it is open is then the item's to say


def statement_id(text: str) -> str:
    """Unlike an item's priority, the "P1" in a fact is part of what it says."""
    level = priority_in(text)
    return short_id("statement", words_key(text) + (f" p{level}" if level is not None else ""))


def _subject(context: Context) -> str:
    """The nearest heading that names a matter. A session's title or "Decisions" names none."""
    subject = context.subject
    is_occasion = subject == subject_in(context.title) or heading_role(subject, [context.role])
    return "" if is_occasion else plain_subject(subject)


def twin_id(text: str) -> str:
    return short_id("twin", " ".join(text.split()))


def same_words(text: str) -> tuple[str, int | None]:
    """Equal only for two ways of typing one statement."""
    return exact_key(as_typed(text), every_case=True), priority_in(text)


def distinct(statements: Iterable[Statement]) -> list[Statement]:
    """From all copies, newest first: the newest of each, with an id that no other has."""
    by_id: dict[str, list[Statement]] = {}
    for statement in statements:
        by_id.setdefault(statement.id, []).append(statement)
    found = []
    for copies in by_id.values():
        if len({one.text for one in copies}) == 1:
            found.append(copies[0])
            continue
        newest = {same_words(one.text): one for one in reversed(copies)}
        first, *later = newest.values()
        found += [first, *(one._replace(id=one.twin_id) for one in later)]
    return sorted(found, key=lambda one: (one.date, one.path[:-3], one.line), reverse=True)


def read_statements(
    spans: Sequence[Span], source: Source, entries: Sequence[Entry], lines: Sequence[str]
) -> list[Statement]:
    is_record = source.kind == SourceKind.DECISIONS
    is_withdrawn = is_record and _is_withdrawn(source, lines)
    starts = [entry.line for entry in entries]
    statements = []
    for span in spans:
        claim = split_wait(without_comments(span.claim))[0]
        if not claim or is_placeholder(words_key(claim[:80])):
            continue
        block, context = span.block, span.context
        place = bisect_right(starts, block.start + 1)
        entry = entries[place - 1] if place else None
        if entry and entry.kind == "captured":  # "don't" meant something only in its moment
            continue
        statements.append(
            Statement(
                id=statement_id(_first_line(claim, block, lines)),
                kind=span.kind,
                text=printable(claim),
                role=context.role,
                holds=not (span.state in VOID_STATES or is_withdrawn),
                date=entry.date if entry else source.date or context.date,
                path=source.path,
                line=block.start + 1,
                end_line=block.own_end,
                subject=_subject(context) or (plain_subject(context.title) if is_record else ""),
                twin_id=twin_id(printable(claim)),
                worth=line_worth(span) if span.kind in BINDING_KINDS else 1.0,
                is_item=span.is_marked,
                is_by_muse=bool(entry and entry.is_by_muse),
            )
        )
    is_numbered = is_record and any(map(str.isdigit, source.path.rpartition("/")[2]))
    return _as_one_decision(statements, spans) if is_numbered else statements


def _first_line(claim: str, block: Block, lines: Sequence[str]) -> str:
    """Wrapped prose takes its id from that."""
    below = lines[block.start + 1 : block.own_end] if block.kind == "line" else []
    return claim.removesuffix(" ".join(line.strip(" \t>") for line in below)) or claim


def _as_one_decision(statements: list[Statement], spans: Sequence[Span]) -> list[Statement]:
    """A numbered record holds one decision. Its forces, options and consequences bind nobody."""
    headings = [span for span in spans if span.block.kind == "heading"]
    sections = [one for one in headings if one.block.level > 1 and _is_the_decision(one)]
    if len(sections) != 1:
        return statements
    section, title = sections[0].block, plain_subject(sections[0].context.title)
    own = [one for one in statements if section.start < one.line <= section.end]
    if not own:
        return statements
    first = own[0]._replace(subject=title or own[0].subject, worth=_RECORD_WORTH)
    details = [one._replace(worth=min(one.worth, _DETAIL_WORTH)) for one in own[1:]]
    return [
        first,
        *details,
        *(one for one in statements if one.kind == Kind.REJECTED and one not in own),
    ]


def _is_the_decision(heading: Span) -> bool:
    return topic_of(heading.block.text) == "decision" and not subject_in(heading.block.text)


def _is_withdrawn(record: Source, lines: Sequence[str]) -> bool:
    """A record of one decision says so in its status, near the top."""
    opening = " ".join(line[:200] for line in lines[:_OPENING_LINES])
    return is_template(record.path) or bool(_NOT_IN_FORCE.search(opening))
