"""Fitting the whole brief, framing included, into its limits."""

from muse_cli.brief.budget import WHOLE, Limits, choose
from muse_cli.brief.claiming import phases_of
from muse_cli.brief.layout import Layout, lay_out, missing_line
from muse_cli.brief.material import Material
from muse_cli.brief.model import Line, Section, render
from muse_cli.brief.plan import Plan

_TRIES = 6
_ESTIMATE_MARGIN = 0.95
_FULL_ENOUGH = 0.975


def pack(material: Material, limits: Limits) -> Layout:
    """Citations and refs depend on what is chosen, so choose, measure, and correct the room."""
    plan = Plan(material, limits)
    units, phases = plan.units(), phases_of(plan)

    def attempt(capacity: float) -> tuple[Layout, float]:
        choose(units, phases, capacity)
        layout = lay_out(plan)
        return layout, limits.share(render(layout.sections))

    if sum(unit.costs[WHOLE] for unit in units) < 2:
        layout, share = attempt(1e9)
        if share <= 1:
            return layout
    if limits.tokens:  # leave room for the estimate's error
        limits = limits._replace(tokens=max(int(limits.tokens * _ESTIMATE_MARGIN), 1))
    best: Layout | None = None
    fits, overflows = 0.0, 1e9
    capacity = max(1 - 200 / limits.about_tokens, 0.2)
    for tries in range(1, 4 * _TRIES):
        layout, share = attempt(capacity)
        if share <= 1:
            best, fits = layout, capacity
        else:
            overflows = capacity
        if _FULL_ENOUGH <= share <= 1 or (best and tries >= _TRIES) or overflows < 0.01:
            break
        capacity += 0.99 - share
        if not fits < capacity < overflows:
            capacity = (fits + overflows) / 2
    return best or _last_resort(plan, attempt(0)[0])


def _last_resort(plan: Plan, empty: Layout) -> Layout:
    """Not even the framing fits: say how much is missing, as far as that does."""
    missing = {name: len(units) for name, units in plan.must_see.items() if units}
    text = missing_line(plan, missing)
    while text and plan.limits.share(text) > 1:
        text = text[:-2] + "\n" if len(text) > 2 else ""
    return empty._replace(sections=[Section("", [Line(text)])])
