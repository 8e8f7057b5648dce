"""A search result: choosing its passages, merging neighbours, and what it costs to print."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from muse_cli.memory.markers import without_bookkeeping
from muse_cli.memory.passage import HEADING_BREAK
from muse_cli.recall.ranking import Match
from muse_cli.text.tokens import token_weight

_LONGEST_HIT = 12  # passages
_MISFITS_BEFORE_FULL = 12


class Hit(NamedTuple):
    """Lines count from 1, and `end_line` is included."""

    path: str
    line: int
    end_line: int
    text: str
    date: str
    layer: str
    score: float
    heading: str = ""
    state: str = ""  # empty, superseded, dropped, replaced, or newer (a decision that `ask` adds)
    changed_since: Sequence[str] = ()  # files that it names

    def public(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "line": self.line,
            "end_line": self.end_line,
            "text": self.text,
            "layer": self.layer,
            "date": self.date or None,
            "score": round(self.score, 4),
            "heading": self.heading or None,
            "state": self.state or None,
            "superseded": self.state in ("superseded", "dropped", "replaced"),
            "changed_since": list(self.changed_since),
        }


def hit_label(hit: Hit) -> str:
    """Where a hit stands, starting with a reference that `muse show` takes."""
    lines = f"{hit.line}-{hit.end_line}" if hit.end_line > hit.line else hit.line
    date = "" if hit.date in hit.path else hit.date
    state = hit.state and f"[{'newer decision' if hit.state == 'newer' else hit.state}]"
    parts = (f"{hit.path}:{lines}", date, hit.heading, state, changes_remark(hit.changed_since))
    return " · ".join(filter(None, parts))


def changes_remark(paths: Sequence[str]) -> str:
    more = f" and {len(paths) - 3} more" if paths[3:] else ""
    return f"changed since: {', '.join(paths[:3])}{more}" if paths else ""


def hit_text(hit: Hit) -> str:
    return f"{hit_label(hit)}\n{without_bookkeeping(hit.text)}"


def hit_cost(hit: Hit) -> float:
    return token_weight(hit_text(hit) + "\n\n")


def as_hit(run: Sequence[Match]) -> Hit:
    """Passages that follow each other in a file, as one quotation."""
    first = run[0].row
    text = first.text + "".join(match.row.gap + match.row.text for match in run[1:])
    score = max(match.score for match in run)
    heading = (
        first.heading.rpartition(HEADING_BREAK)[0] if first.kind == "heading" else first.heading
    )
    place = (first.path, first.line, run[-1].row.end_line)
    return Hit(*place, text, first.date, first.layer, score, heading, first.state)


def choose_hits(
    matches: Sequence[Match], limit: int | None, budget: float | None
) -> tuple[list[Hit], bool]:
    """The best of the ranked `matches` that fit, and whether any were left out.

    A passage that matches only through its neighbours may join a hit, but never starts one.
    """
    chosen = _Runs()
    waiting: dict[tuple[str, int], Match] = {}  # until a neighbour is chosen
    queue, misfits = list(reversed(matches)), 0
    while queue and misfits < _MISFITS_BEFORE_FULL:
        match = queue.pop()
        before, after = chosen.neighbours(match)
        run = [*before, match, *after]
        if chosen.has_line(match):
            continue
        if len(run) == 1 and not match.is_direct:
            waiting[_key(match)] = match
            continue
        is_one_too_many = len(run) == 1 and limit is not None and len(chosen.runs) >= limit
        cost = 0.0 if budget is None else hit_cost(as_hit(run))
        if is_one_too_many or (budget is not None and chosen.cost_with(run, cost) > budget):
            misfits += 1
            continue
        chosen.put(run, cost)
        path, number = _key(match)
        queue += [waiting.pop((path, n)) for n in (number - 1, number + 1) if (path, n) in waiting]
    order = {id(match): place for place, match in enumerate(matches)}
    runs = sorted(chosen.runs.values(), key=lambda run: min(order[id(match)] for match in run))
    return list(map(as_hit, runs)), misfits > 0


def cut_to_fit(hit: Hit, budget: float) -> Hit | None:
    """The start of a hit that is too long by itself."""
    text = hit.text
    while len(text) > 16:
        text = text[: len(text) * 4 // 5]
        cut = hit._replace(text=text + "…", end_line=hit.line + text.count("\n"), heading="")
        if hit_cost(cut) <= budget:
            return cut
    return None


class _Runs:
    """Chosen passages, in runs that follow each other in one section."""

    def __init__(self) -> None:
        self.runs: dict[tuple[str, int], list[Match]] = {}  # by their first passage
        self._ends: dict[tuple[str, int], list[Match]] = {}
        self._costs: dict[tuple[str, int], float] = {}
        self._lines: set[tuple[str, int]] = set()
        self._spent = 0.0

    def has_line(self, match: Match) -> bool:
        return (match.row.path, match.row.line) in self._lines

    def neighbours(self, match: Match) -> tuple[list[Match], list[Match]]:
        path, number = _key(match)
        before = self._ends.get((path, number - 1), [])
        after = self.runs.get((path, number + 1), [])
        if not (before and len(before) < _LONGEST_HIT and _joins(before[-1], match)):
            before = []
        if not (after and len(before) + len(after) < _LONGEST_HIT and _joins(match, after[0])):
            after = []
        return before, after

    def cost_with(self, run: list[Match], cost: float) -> float:
        return self._spent + cost - sum(self._costs.get(_key(match), 0.0) for match in run)

    def put(self, run: list[Match], cost: float) -> None:
        self._spent = self.cost_with(run, cost)
        for match in run:
            for table in (self.runs, self._ends, self._costs):
                table.pop(_key(match), None)
            self._lines.add((match.row.path, match.row.line))
        self.runs[_key(run[0])] = self._ends[_key(run[-1])] = run
        self._costs[_key(run[0])] = cost


def _key(match: Match) -> tuple[str, int]:
    return match.row.path, match.row.id


def _joins(first: Match, second: Match) -> bool:
    """One label must be true of both."""
    one, other = first.row, second.row
    if "window" in (one.kind, other.kind) or (one.date, one.state) != (other.date, other.state):
        return False
    is_subheading = one.kind == "heading" and other.heading.startswith(one.heading)
    return one.layer == other.layer and (one.heading == other.heading or is_subheading)
