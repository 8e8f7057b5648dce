"""From a query to ranked passages. The index names candidates, and only those are read."""

from collections.abc import Iterable, Sequence
from datetime import date
from heapq import nlargest

from muse_cli.memory.passage import Passage
from muse_cli.recall.query import Concept, Query
from muse_cli.recall.ranking import (
    REACH,
    UNDER_A_HEADING,
    Evidence,
    Match,
    Ranking,
    date_factor,
    in_rank_order,
    score_rows,
    weigh,
)
from muse_cli.store.index.passages import (
    DAY_SHIFT,
    FILE_SHIFT,
    Scope,
    SearchIndex,
    day_of,
    ids_between,
)
from muse_cli.text.search_terms import Form

_POSTINGS_PER_QUERY = 2400
_MOST_JOINED_CONCEPTS = 6
_FILE_SHARE = 0.4


def rank_passages(
    index: SearchIndex,
    query: Query,
    today: date,
    *,
    depth: int = 40,
    scope: Scope | None = None,
    also: Iterable[int] = (),
) -> Ranking:
    """Score the `depth` likeliest passages, those around them, and the ids in `also`."""
    scope = scope or Scope()
    passages, mean_length = index.totals()
    cap = max(_POSTINGS_PER_QUERY // max(len(query.concepts), 3), 2 * depth)
    postings = _Postings(index, scope, cap)
    evidence = [weigh(one, postings.look_up(one), passages) for one in query.concepts]
    worths, file_worths = postings.worths(evidence)
    seeds = _likeliest(worths, file_worths, query, today, depth)
    if postings.is_partial:
        seeds += _holding_several(index, evidence, query, scope, depth)
    rows = _with_surroundings(index, seeds, also)
    if postings.is_partial:  # a file's worth is then known for new files only
        by_path = {}
    else:
        by_path = {row.path: file_worths.get(row.id >> FILE_SHIFT, 0.0) for row in rows}
    matches = score_rows(query, evidence, rows, by_path, mean_length, today)
    if query.period and all(one.is_optional or one.is_light for one in query.concepts):
        matches = _with_whole_period(index, query, matches, scope, depth)
    admitted = [one for one in matches if scope.admits(one.row.path, one.row.role, one.row.date)]
    return Ranking(admitted, evidence, passages, query)


class _Postings:
    """The passages that hold each form; of a common form, only the newest."""

    def __init__(self, index: SearchIndex, scope: Scope, cap: int) -> None:
        self._index, self._scope, self._cap = index, scope, cap
        self._ids: dict[str, list[int]] = {}
        self._frequencies: dict[str, int] = {}
        self.is_partial = False

    def look_up(self, concept: Concept) -> dict[Form, int]:
        """How many passages hold each form."""
        found = {form: self._count(form) for form in concept.forms if not form.is_fallback}
        if not any(number for form, number in found.items() if form.strength > 0.7):
            found |= {form: self._count(form) for form in concept.forms if form.is_fallback}
        return found

    def worths(self, evidence: Sequence[Evidence]) -> tuple[dict[int, float], dict[int, float]]:
        """What each passage and each file holds of the query."""
        passages: dict[int, float] = {}
        files: dict[int, float] = {}
        for one in evidence:
            best: dict[int, float] = {}
            best_in_file: dict[int, float] = {}
            for form, worth in reversed(one.forms):
                ids = self._ids[form.needle]
                best.update(dict.fromkeys(ids, worth))
                best_in_file.update(dict.fromkeys([number >> FILE_SHIFT for number in ids], worth))
            for totals, additions in ((passages, best), (files, best_in_file)):
                for number, worth in additions.items():
                    totals[number] = totals.get(number, 0.0) + worth
        return passages, files

    def _count(self, form: Form) -> int:
        if form.needle not in self._ids:
            cap = self._cap if form.strength > 0.7 else self._cap // 2
            ids = self._ids[form.needle] = self._index.holding([[form]], cap, self._scope)
            self.is_partial |= len(ids) == cap
            is_all = len(ids) < cap and not any(self._scope)
            self._frequencies[form.needle] = len(ids) if is_all else self._index.frequency(form)
        return self._frequencies[form.needle]


def _likeliest(
    worths: dict[int, float], file_worths: dict[int, float], query: Query, today: date, depth: int
) -> list[int]:
    factors = {}
    if query.period:
        ages = {number >> DAY_SHIFT for number in worths}
        factors = {age: date_factor(query, day_of(age << DAY_SHIFT), today) for age in ages}
    promise = {
        number: (worth + _FILE_SHARE * file_worths[number >> FILE_SHIFT])
        * factors.get(number >> DAY_SHIFT, 1.0)
        for number, worth in worths.items()
    }
    return nlargest(depth, sorted(promise), key=promise.__getitem__)


def _holding_several(
    index: SearchIndex, evidence: Sequence[Evidence], query: Query, scope: Scope, depth: int
) -> list[int]:
    """Older passages that hold common words together, which the cut postings would miss."""
    known = sorted((one for one in evidence if one.forms), key=lambda one: -one.weight)
    groups = [[form for form, _ in one.forms] for one in known[:_MOST_JOINED_CONCEPTS]]
    choices = [groups]
    if len(groups) > 2:
        choices += [groups[:n] + groups[n + 1 :] for n in reversed(range(len(groups)))]
    choices += [groups[:size] for size in range(len(groups) - 1, 0, -1)]
    spans: list[tuple[int, int] | None] = [None]
    if query.period:
        spans.append(ids_between(query.period.first, query.period.last))
    seeds: list[int] = []
    for span in spans:
        found: set[int] = set()
        for choice in choices:
            found.update(index.holding(choice, depth, scope, span))
            if len(found) >= depth // 4:
                break
        seeds += found
    return seeds


def _with_surroundings(
    index: SearchIndex, seeds: Sequence[int], also: Iterable[int]
) -> list[Passage]:
    ids = {seed + offset for seed in seeds for offset in range(-REACH, REACH + 1)}.union(also)
    rows = index.passages(ids)
    first_seeds = set(seeds[: len(seeds) // 4 + 5])
    headings = [row.id for row in rows if row.kind == "heading" and row.id in first_seeds]
    below = {number + offset for number in headings for offset in range(UNDER_A_HEADING + 1)}
    return rows + index.passages(below - ids)


def _with_whole_period(
    index: SearchIndex, query: Query, matches: list[Match], scope: Scope, depth: int
) -> list[Match]:
    """ "What happened yesterday?" has no words to find: the logs of those days are the answer."""
    assert query.period
    span = ids_between(query.period.first, query.period.last)
    everything = [1.0] * len(query.concepts)
    logged = [
        Match(row, 1.0, everything, everything, is_direct=True)
        for row in index.passages(index.holding([], 3 * depth, scope, span))
        if row.heading or row.kind != "heading"
    ]
    named = [match for match in matches if not span[0] <= match.row.id <= span[1]]
    if logged and query.period.is_relative:
        named = []  # the word "yesterday" in an old log is about another day
    return in_rank_order(logged + named)
