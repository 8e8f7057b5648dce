"""The places where items are written, open or closed."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from muse_cli.memory.entries import Entry
from muse_cli.memory.headings import (
    USUAL_ROLES,
    date_in,
    outside_code,
    priority_in,
    role_tag,
    subject_in,
)
from muse_cli.memory.kinds import OPEN_STATES, Footing, Kind, State
from muse_cli.memory.markers import own_id, without_comments
from muse_cli.memory.marks import is_placeholder, strip_marks, struck_words, without_closing_stamp
from muse_cli.memory.source import Source, SourceKind
from muse_cli.memory.spans import Span, is_loose_end, labels_itself
from muse_cli.memory.waits import split_wait
from muse_cli.text.safe import printable, shorten
from muse_cli.text.words import short_id, words_key

_DETAIL_CHARACTERS = 400
_MOST_DETAILS = 12
_OPENING_SPANS = 30  # front matter may stand above the title


class Mention(NamedTuple):
    """Lines count from 1, and `end_line` is included."""

    id: str  # what its words give, unless it names one; `threads` decides whose it is
    key: str  # the same for all that may be copies of it
    text: str
    kind: str  # task, next or issue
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
    footing: str = Footing.KEPT
    words: str = ""  # its text without a role's tag
    parent: str = ""  # the words of the list item that it stands under
    subject: str = ""  # those of the heading that says what it is about
    details: str = ""  # the plain lines under it
    waits_on: str = ""
    until: str = ""
    names_id: bool = False
    is_dated_by_muse: bool = False
    is_pending: bool = False  # logged on a team's branch, and not yet in the role file

    @property
    def moment(self) -> str:
        return self.rank[:16]

    @property
    def form(self) -> tuple[str, ...]:
        """Finds it again after lines have moved."""
        return self.path, self.id, self.words, self.parent, self.subject


def item_id(role: str, key: str) -> str:
    return short_id(role, key)


def item_words(text: str, roles: Collection[str]) -> str:
    """Of an item that was typed, marks and all."""
    return role_tag(split_wait(strip_marks(text))[0], roles, ())[1]


def item_key(text: str, roles: Collection[str]) -> str:
    return words_key(item_words(text, roles))


def read_mentions(
    spans: Sequence[Span], source: Source, roles: Collection[str], entries: Sequence[Entry]
) -> list[Mention]:
    mentions = []
    starts = [entry.line for entry in entries]
    for index, span in enumerate(spans):
        place = bisect_right(starts, span.block.start + 1)
        entry = entries[place - 1] if place else None
        is_by_hand = not entry.is_by_muse if entry else source.kind == SourceKind.STATE
        is_told = not span.work and is_by_hand and is_loose_end(span)
        if is_told:
            span = span._replace(work=span.block.text, state=State.OPEN)
        if span.work and (mention := _mention(spans, index, span, source, roles, entry)):
            is_aside = is_told and not labels_itself(span.block.text)
            mentions.append(mention._replace(footing=Footing.TOLD) if is_aside else mention)
    return _told_apart(_by_details(mentions, spans), spans)


def _by_details(mentions: list[Mention], spans: Sequence[Span]) -> list[Mention]:
    """The same words twice in one list, over "on staging" and "on production", are two items."""
    uses = Counter(one.key for one in mentions)
    places = {span.block.start + 1: index for index, span in enumerate(spans)}
    siblings: dict[tuple[str, int], dict[Mention, str]] = {}
    for one in (one for one in mentions if uses[one.key] > 1):
        block = spans[places[one.line]].block
        if block.kind == "item" and (details := _details(spans, places[one.line])):
            siblings.setdefault((one.key, block.parent), {})[one] = shorten(details, 70)
    subjects = {
        one: details
        for group in siblings.values()
        if len(set(group.values())) > 1
        for one, details in group.items()
    }
    return [one._replace(subject=subjects[one]) if one in subjects else one for one in mentions]


def _told_apart(mentions: list[Mention], spans: Sequence[Span]) -> list[Mention]:
    """The same words under "iOS › Testing" and "Android › Testing" get all that as subject."""
    placed = Counter((one.key, one.parent, one.subject) for one in mentions)
    twins = [
        one
        for one in mentions
        if (one.parent or one.subject) and placed[one.key, one.parent, one.subject] > 1
    ]
    by_line = {span.block.start + 1: span for span in spans} if twins else {}
    chains = {one: _chain_over(spans, by_line[one.line]) for one in twins}
    differing = Counter(key for key, _ in {(one.key, chain) for one, chain in chains.items()})
    return [
        one._replace(subject=chains[one]) if differing[one.key] > 1 and one in chains else one
        for one in mentions
    ]


def _chain_over(spans: Sequence[Span], span: Span) -> str:
    names = []
    while span.block.parent >= 0:
        span = spans[span.block.parent]
        if span.block.kind == "item" or span.block.level > 1:
            names.append(subject_in(split_wait(without_comments(span.work or span.block.text))[0]))
    return printable(shorten(" › ".join(filter(None, reversed(names))), 140))


def _mention(
    spans: Sequence[Span],
    index: int,
    span: Span,
    source: Source,
    roles: Collection[str],
    entry: Entry | None,
) -> Mention | None:
    block, context, is_open = span.block, span.context, span.state in OPEN_STATES
    text, wait = split_wait(printable(without_comments(span.work)))
    ticked_on = ""
    if not is_open and span.is_marked:
        text, stamped = without_closing_stamp(text), text
        ticked_on = date_in(stamped[len(text) :])
    # Nobody would resume a role that is not there, so what muse is given stays with its writer.
    tagged, words = role_tag(text, roles, () if entry and entry.offset else USUAL_ROLES)
    key = words_key(words)
    if is_placeholder(key):
        return None
    role = tagged or source.role or context.role
    priority = priority_in(text)
    if priority is None:
        priority = 0 if words.lstrip("*_ ").startswith(("🔴", "🚨")) else context.priority
    named, line = own_id(block.text), block.start + 1
    date = entry.date if entry else source.date or context.date
    moment = entry.moment if entry else ticked_on if source.role else date
    return Mention(
        id=named or item_id(role, key),
        key=key,
        text=text.strip(),
        kind=_kind(span),
        role=role,
        is_open=is_open,
        priority=priority,
        started=span.state == State.STARTED,
        checklist=context.checklist,
        ticked_later=is_open and "✅" in outside_code(text),
        date=date,
        path=source.path,
        line=line,
        end_line=line if block.kind == "heading" else block.own_end,  # an underline is no words
        in_role_file=bool(source.role),
        rank=f"{moment:16} {source.path[:-3]} {line:08}",
        footing=_footing(span, source, entry),
        words=words.strip(),
        parent=_parent_words(spans, span),
        subject=printable(shorten(_subject(spans, span) or source.subject, 70)),
        details=_details(spans, index) if is_open and block.end > block.own_end else "",
        waits_on=wait.on,
        until=wait.until,
        names_id=bool(named),
        is_dated_by_muse=bool(entry and entry.offset),
        is_pending=bool(entry and entry.is_pending),
    )


def _kind(span: Span) -> Kind:
    if span.context.topic == "issue" or (span.kind == Kind.ISSUE and not span.is_marked):
        return Kind.ISSUE
    return Kind.TASK if span.is_marked or span.state not in OPEN_STATES else Kind.STEP


def _footing(span: Span, source: Source, entry: Entry | None) -> Footing:
    if source.kind == SourceKind.REFERENCE:
        return Footing.PLANNED
    if not entry and source.kind == SourceKind.NOTE and span.context.date:
        return Footing.BOXED  # carried out of an old log
    if not entry or entry.is_by_muse:
        return Footing.KEPT
    return Footing.BOXED if span.is_marked else Footing.LOOSE


def _subject(spans: Sequence[Span], span: Span) -> str:
    """A file's title tells of the role or the day, and a heading is not its own subject."""
    if span.block.kind == "heading" and span.block.parent < 0:
        return ""
    context = (spans[span.block.parent] if span.block.kind == "heading" else span).context
    opening = (one.context.title for one in spans[:_OPENING_SPANS])
    title = next(filter(None, opening), "")
    return "" if context.subject == subject_in(title) else context.subject


def _parent_words(spans: Sequence[Span], span: Span) -> str:
    above = spans[span.block.parent] if span.block.level > 1 else None
    if not above or above.block.kind != "item":
        return ""
    words = split_wait(without_comments(above.work or above.block.text))[0]
    words = without_closing_stamp(struck_words(words) or words)
    return printable(words.strip()[:400]) if above.work or subject_in(words) else ""


def _details(spans: Sequence[Span], index: int) -> str:
    block = spans[index].block
    inside = (
        one for one in spans[index + 1 : index + _MOST_DETAILS] if one.block.start < block.end
    )
    plain = [one.block.text for one in inside if one.block.parent == index and not one.work]
    return printable(shorten(without_comments("; ".join(filter(None, plain))), _DETAIL_CHARACTERS))
