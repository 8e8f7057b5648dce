"""Choosing what fits, so that no part starves another."""

import heapq
from collections.abc import Sequence
from typing import NamedTuple

from muse_cli.text.tokens import token_weight

CUT, SHORT, WHOLE = range(3)


class Limits(NamedTuple):
    tokens: int | None = None
    size: int | None = None  # in UTF-8 bytes

    def share(self, text: str, tokens: float | None = None) -> float:
        """How much of the tighter limit `text` takes; 1 is all of it."""
        by_size = len(text.encode()) / self.size if self.size else 0.0
        if not self.tokens:
            return by_size
        return max(by_size, (token_weight(text) if tokens is None else tokens) / self.tokens)

    @property
    def about_tokens(self) -> float:
        return min(self.tokens or 1e9, self.size / 3.5 if self.size else 1e9)


class Unit:
    """Text that is shown whole, shortened or not at all, and only together with its parent."""

    __slots__ = ("costs", "form", "parent", "texts")

    def __init__(
        self,
        limits: Limits,
        text: str,
        short: str = "",
        parent: "Unit | None" = None,
        tokens: float | None = None,
    ) -> None:
        whole = limits.share(text, tokens)
        self.texts = ("", short or text, text)
        self.costs = (0.0, limits.share(short) if short else whole, whole)
        self.parent = parent
        self.form = CUT

    @property
    def shown(self) -> str:
        return self.texts[self.form]

    @property
    def is_whole(self) -> bool:
        return self.shown == self.texts[WHOLE]


class Step(NamedTuple):
    unit: Unit
    form: int = WHOLE
    run: object = None  # once a step of a run does not fit, the rest of that run is passed over
    others: Sequence[Unit] = ()  # taken together with `unit`, or not at all


class Lane(NamedTuple):
    """One part's steps, the most wanted first."""

    steps: Sequence[Step]
    weight: float = 1.0
    cap: float = 2.0  # of the capacity


def choose(units: Sequence[Unit], phases: Sequence[Sequence[Lane]], capacity: float) -> None:
    """Set each unit's form. Phases go in order; in one, the lane that has had least goes next."""
    for unit in units:
        unit.form = CUT
    room = capacity
    for lanes in phases:
        waiting = [(0.0, number, 0) for number, lane in enumerate(lanes) if lane.steps]
        broken_runs = set()
        while waiting:
            turn, number, position = heapq.heappop(waiting)
            lane = lanes[number]
            step = lane.steps[position]
            if step.run not in broken_runs:
                cost = _take(step, min(room, lane.cap * capacity - turn * lane.weight))
                if cost is not None:
                    room -= cost
                    turn += cost / lane.weight
                elif step.run is not None:
                    broken_runs.add(step.run)
            if position + 1 < len(lane.steps):
                heapq.heappush(waiting, (turn, number, position + 1))


def _take(step: Step, room: float) -> float | None:
    """Show the step's units and their parents if there is room, and return what that cost."""
    wanted = {unit: step.form for unit in (step.unit, *step.others) if unit.form < step.form}
    for unit in list(wanted):
        parent = unit.parent
        while parent and not parent.form and parent not in wanted:
            wanted[parent] = SHORT
            parent = parent.parent
    cost = sum(unit.costs[form] - unit.costs[unit.form] for unit, form in wanted.items())
    if cost > room:
        return None
    for unit, form in wanted.items():
        unit.form = form
    return cost
