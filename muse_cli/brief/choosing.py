"""Scoring lines: what each is worth, how recent it is, and whether it has been said already."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from itertools import chain
from math import sqrt
from typing import NamedTuple

from muse_cli.brief.material import Digest, Pick, Reading
from muse_cli.memory.entries import Entry
from muse_cli.memory.kinds import BINDING_KINDS
from muse_cli.memory.quotes import Quote
from muse_cli.memory.source import SourceKind
from muse_cli.memory.statements import Statement
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.patterns import lazy
from muse_cli.text.tokens import token_weight
from muse_cli.text.words import rewordings, terms, words_key
from muse_cli.work.lasting import unlogged_lessons

_MOST_DAYS = 7
_FEWEST_DAYS = 5
# A line fades with each later day of work, and with how much was written on those days.
_DAY_POWER = 0.8
_FADING_BYTES = 10_000
_SIDE_FILE_WEIGHT = 0.7  # of a report that lies beside the day's own log
_FILE_WEIGHTS = {
    SourceKind.STATE: 0.9,
    SourceKind.TODO: 0.6,
    SourceKind.NOTE: 0.5,
    SourceKind.REFERENCE: 0.22,
}
_BINDING_WEIGHT = 0.22  # what binds never weighs less, however old its file
_AMPLE_BYTES = 14_000  # with fewer candidates, it gives way to the latest work
_HALF_LIFE_DAYS = 90
_BY_MUSE_WEIGHT = 4  # somebody chose to record it
_OTHER_ROLE_WEIGHT = 0.8
_HANDOFF_WEIGHT = 1.15
_TITLE_SCORE = 2.0
_EARLY_IN_THE_DAY = 0.55
_LENGTH_POWER = 0.6  # a long line must be worth more, but not in proportion
_ROUTINE_REPEATS = 3
_FEW_TERMS = 8
_MOST_FILES = 60
_MOST_STATEMENTS = 300
_NUMBERED = lazy(r"\d\d[^/]*$")
_VARYING = lazy(r"[\W\d_]+")


_Weighed = tuple[str, Quote, float]  # a path, a line of it, and its weight for its place and age


class _Scored(NamedTuple):
    score: float
    path: str
    quote: Quote


def choose_lines(
    catalog: Catalog, role: str, today: str, handoff: Entry | None, most_bytes: int
) -> Digest:
    floor = _BINDING_WEIGHT * sqrt(min(most_bytes / _AMPLE_BYTES, 1))
    logged = [_scored(*one, floor) for one in _from_logs(catalog, role, today, handoff, most_bytes)]
    kept_up = [_scored(*one, floor) for one in _from_documents(catalog, has_logs=bool(handoff))]
    quoted = [*_title_of(handoff, logged), *logged, *kept_up]
    scored = sorted(_said_once(quoted), key=lambda one: -one.score)
    read = {(one.path, one.quote.line) for one in quoted}
    standing = catalog.logs.weightiest(
        BINDING_KINDS, today, max(_MOST_STATEMENTS, most_bytes // 100)
    )
    unread = [one for one in standing if (one.path, one.line) not in read]
    binding = _binding(unread, role, today, floor)
    sizes = [(one.score, one.quote.text) for one in scored] + [
        (score, one.text) for score, one in binding
    ]
    least = _least_score(sizes, most_bytes)
    by_path: dict[str, list[_Scored]] = {}
    for one in scored:
        by_path.setdefault(one.path, []).append(one)
    readings = [
        _reading(catalog, lines, least) for lines in by_path.values() if lines[0].score >= least
    ]
    readings.sort(key=lambda one: _place(catalog, one, handoff))
    kept = [(score, one) for score, one in binding if score >= least or one.is_by_muse]
    lasting = Counter(one.kind for one in unlogged_lessons(catalog))
    return Digest(readings, kept, catalog.logs.standing_by_kind(), lasting)


def _from_logs(
    catalog: Catalog, role: str, today: str, handoff: Entry | None, most_bytes: int
) -> Iterator[_Weighed]:
    """The last few days, and more of them where those are short."""
    until = max(today, handoff.date) if handoff else today
    size = 0
    for age, day in enumerate(catalog.logs.written_days(role, until, _MOST_DAYS)):
        if age >= _FEWEST_DAYS and size > most_bytes:
            return
        freshness = _freshness(age, size)
        entries = catalog.logs.entries(role=role, since=day, until=day)
        paths = list(dict.fromkeys(one.path for one in entries if not one.is_by_muse))
        main_log = next((one for one in paths if one.endswith(f"{day}.md")), None)
        for path in paths[:_MOST_FILES]:
            quotes = [one for one in catalog.quotes(path) if one.date == day]
            own = sorted((one for one in entries if one.path == path), key=lambda one: one.order)
            is_newest_first = own[0].line > own[-1].line
            for place, quote in enumerate(reversed(quotes) if is_newest_first else quotes, 1):
                if quote.role not in (role, ""):
                    continue
                size += len(quote.text.encode())
                lateness = _EARLY_IN_THE_DAY + (1 - _EARLY_IN_THE_DAY) * place / len(quotes)
                weight = freshness * lateness
                weight *= _SIDE_FILE_WEIGHT if main_log not in (None, path) else 1
                weight *= _HANDOFF_WEIGHT if handoff and handoff.holds(path, quote.line) else 1
                yield path, quote, weight


def _title_of(handoff: Entry | None, logged: list[_Scored]) -> Iterator[_Scored]:
    """It is shown even where all under it is listed among the items."""
    if not (handoff and handoff.title) or handoff.is_by_muse:
        return
    lines = [one.quote.line for one in logged if one.path == handoff.path]
    if not lines or any(handoff.holds(handoff.path, line) for line in lines):
        text = f"## [{handoff.role}] {handoff.title}" if handoff.role else f"## {handoff.title}"
        quote = Quote(handoff.line, handoff.line, text, [], "", 0, handoff.date, "", False, False)
        yield _Scored(_TITLE_SCORE, handoff.path, quote)


def _freshness(later_days: int, later_bytes: int) -> float:
    return float((1 + later_days) ** -_DAY_POWER / sqrt(1 + later_bytes / _FADING_BYTES))


def _from_documents(catalog: Catalog, *, has_logs: bool) -> Iterator[_Weighed]:
    """Files that are kept up as a whole. Of a journal, only what stands outside its entries."""
    workspace = catalog.workspace
    sources = [
        workspace.source(path) for path in workspace.foreign_paths if path in catalog.listing
    ]
    if not has_logs:  # then a name with a number may be a log's, with its date spelt otherwise
        notes = (workspace.source(path) for path in catalog.listing if _NUMBERED.search(path))
        sources += (one for one in notes if one.kind == SourceKind.NOTE and one.holds_items)
    documents = [one for one in sources if one.kind in _FILE_WEIGHTS]
    documents.sort(key=lambda source: -_FILE_WEIGHTS[source.kind])
    for source in documents[:_MOST_FILES]:
        for quote in catalog.quotes(source.path):
            if not quote.date:
                yield source.path, quote, _FILE_WEIGHTS[source.kind]


def _scored(path: str, quote: Quote, weight: float, floor: float) -> _Scored:
    weight = max(weight, floor) if quote.kind in BINDING_KINDS else weight
    return _Scored(quote.worth * weight / _cost(quote.text), path, quote)


def _cost(text: str) -> float:
    return float((len(text.encode()) / 100 + 0.4) ** _LENGTH_POWER)


def _said_once(scored: list[_Scored]) -> Iterator[_Scored]:
    """Items are listed apart. Lines that recur with only their numbers changed are routine."""
    items = {(one.path, one.quote.line) for one in scored if one.quote.is_open_item}
    patterns = [_VARYING.sub("", one.quote.text.lower()) for one in scored]
    repeats = Counter(patterns)
    seen: set[str] = set()
    newest_first = sorted(
        zip(scored, patterns, strict=True),
        key=lambda pair: (pair[0].quote.date or "9", pair[0].quote.line),
        reverse=True,
    )
    for one, pattern in newest_first:
        quote = one.quote
        said = f"{quote.above[-1][1] if quote.above and len(quote.text) < 40 else ''}\n{quote.text}"
        is_listed = quote.is_open_item or any((one.path, line) in items for line, _ in quote.above)
        if is_listed or said in seen:
            continue
        is_routine = repeats[pattern] >= _ROUTINE_REPEATS
        divisor = (
            1 if not is_routine else repeats[pattern] if pattern in seen else sqrt(repeats[pattern])
        )
        seen.update((said, pattern))
        yield one._replace(score=one.score / divisor)


def _binding(
    statements: list[Statement], role: str, today: str, floor: float
) -> list[tuple[float, Statement]]:
    """Of rewordings typed by hand, the newest stands for the rest."""
    by_hand = rewordings(
        [one for one in statements if not one.is_by_muse], lambda one: words_key(one.text)
    )
    scored = []
    for one in (*(one for one in statements if one.is_by_muse), *chain(*map(_unlike, by_hand))):
        days = max((date.fromisoformat(today) - date.fromisoformat(one.date or today)).days, 0)
        weight = floor / (1 + days / _HALF_LIFE_DAYS)
        weight *= _BY_MUSE_WEIGHT if one.is_by_muse else 1 / _cost(one.subject + one.text)
        weight *= 1 if one.role in (role, "") else _OTHER_ROLE_WEIGHT
        scored.append((one.worth * weight, one))
    return sorted(scored, key=lambda pair: -pair[0])


def _unlike(group: list[Statement]) -> list[Statement]:
    """In a short sentence one word is the whole matter: "We use Redis" is not "We use Stripe"."""
    first, *others = ((one, terms(words_key(one.text))) for one in group)
    short = (one for one, own in others if len(own) < _FEW_TERMS and not own <= first[1])
    return [first[0], *short]


def _least_score(lines: list[tuple[float, str]], most_bytes: int) -> float:
    for score, text in sorted(lines, reverse=True):
        most_bytes -= len(text.encode())
        if most_bytes < 0:
            return score
    return 0.0


def _reading(catalog: Catalog, lines: list[_Scored], least: float) -> Reading:
    picks = [
        Pick(score, one.line, one.end_line, one.text, one.above, token_weight(one.text + "\n"))
        for score, _, one in sorted(lines, key=lambda one: one.quote.line)
        if score >= least
    ]
    path, day = lines[0].path, max(one.quote.date for one in lines)
    return Reading(path, day, picks, catalog.tokens(path), len(picks) == len(lines))


def _place(catalog: Catalog, reading: Reading, handoff: Entry | None) -> tuple[object, ...]:
    """What seldom changes first, and the handoff last."""
    kind = catalog.workspace.source(reading.path).kind
    is_current = not reading.date and kind != SourceKind.REFERENCE
    is_handoff = bool(handoff and handoff.path == reading.path)
    return is_handoff, is_current, reading.date, reading.path[:-3]
