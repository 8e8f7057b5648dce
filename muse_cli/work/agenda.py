"""A role's open items: which are listed, and in what order."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from muse_cli.memory.entries import REAL_WORK, Entry
from muse_cli.memory.item_states import Item
from muse_cli.memory.kinds import IN_PASSING, Footing, Kind
from muse_cli.store.index.catalog import Catalog

RECENT_DAYS = 7
MOST_RECENT_ITEMS = 15
FEWEST_ITEMS = 10

_NO_PRIORITY = 4
_MOST_HINTED_ITEMS = 60
# Work that a hand-written log left open is seldom still so once this many tokens have been logged
# on later days without a word of it.
_PASSED_AFTER = {Footing.BOXED: 3000, Footing.LOOSE: 1200, Footing.TOLD: 1200}
_MOST_DAYS = 200


class Agenda(NamedTuple):
    items: list[Item]  # most pressing first
    from_handoff: list[str]  # the ids of the handoff's next steps
    unlisted: int  # this role's other open items
    other_roles: int
    circles: list[tuple[str, str]]  # ids of items that wait for each other


def ranked(items: Iterable[Item]) -> list[Item]:
    """By priority, then started, then newest. Waiting and doubtful items come last."""
    listed = sorted(items, key=lambda item: (item.path, item.line))
    listed.sort(
        key=lambda item: (item.date, "" if item.in_role_file else item.rank[:16]), reverse=True
    )
    listed.sort(
        key=lambda item: (
            item.is_doubtful or item.footing == Footing.PLANNED,
            bool(item.is_waiting),
            _NO_PRIORITY if item.priority is None else item.priority,
            not (item.priority == 0 and item.kind == Kind.ISSUE),
            item.footing == Footing.TOLD,
            not item.started,
        )
    )
    return listed


def recent_days(catalog: Catalog, role: str, today: str) -> list[str]:
    """The last days with a written entry, newest first, so that a holiday empties nothing."""
    return catalog.logs.written_days(role, today, RECENT_DAYS)


def agenda_of(
    catalog: Catalog,
    role: str,
    today: str,
    handoff: Entry | None = None,
    *,
    every_recent: bool = False,
) -> Agenda:
    """The role file's items, and from elsewhere those that the brief lists."""
    items, *counts = catalog.memo(
        f"agenda {role} {today} {handoff and handoff.ref} {every_recent}",
        lambda: _choose(catalog, role, today, handoff, every_recent),
    )
    return Agenda(list(map(Item._make, items)), *counts)


def live_items(catalog: Catalog, role: str, today: str) -> list[Item]:
    """The role's items that are recent, pressing or kept on a list."""
    of_role = catalog.items.open
    since = min(recent_days(catalog, role, today), default="")
    found = [
        *(
            item
            for path in catalog.workspace.roles.values()
            for item in of_role(role=role, path=path)
        ),
        *of_role(role=role, since=since),
        *of_role(role=role, priority=1),
        *of_role(role=role, has_wait=True),
        *(one for one in of_role(role=role, is_dated=False) if one.footing != Footing.PLANNED),
        *(one for one in of_role(role=role, kind=Kind.ISSUE) if one.footing not in IN_PASSING),
    ]
    return list({item.id: item for item in found}.values())


def _choose(
    catalog: Catalog, role: str, today: str, handoff: Entry | None, every_recent: bool
) -> Agenda:
    from muse_cli.work.hints import with_hints
    from muse_cli.work.waiting import circles, with_waits

    tables = catalog.items
    steps = tables.open(role=role, mentioned_in=handoff) if handoff else []
    alarms = [
        one for one in tables.open(kind=Kind.ISSUE, priority=0) if one.footing == Footing.KEPT
    ]
    live = ranked(live_items(catalog, role, today))
    older = ranked(tables.best_logged_tasks(role, 2 * FEWEST_ITEMS))
    if not every_recent:
        offer = _Offer(catalog, role, today)
        live, older = (list(filter(offer.is_current, items)) for items in (live, older))
    chosen = {item.id: item for item in (*steps, *alarms, *filter(_is_pressing, live))}
    room = sum(item.in_role_file for item in chosen.values())
    most_live = len(chosen) + len(live) if every_recent else MOST_RECENT_ITEMS
    for candidates, most in ((live, most_live), (older, FEWEST_ITEMS)):
        for item in candidates:
            if len(chosen) < room + most:
                chosen.setdefault(item.id, item)
    listed = ranked(chosen.values())
    hinted = with_hints(catalog, listed[:_MOST_HINTED_ITEMS], today) + listed[_MOST_HINTED_ITEMS:]
    items = ranked(with_waits(catalog, hinted, today))
    totals = tables.count_by_role()
    own, shown = totals[role] + totals[""], sum(item.role in (role, "") for item in items)
    others = totals.total() - own - (len(items) - shown)
    return Agenda(items, [item.id for item in steps], own - shown, others, circles(catalog, items))


def _is_pressing(item: Item) -> bool:
    is_ranked = item.priority is not None and item.priority <= 1
    is_tracked = item.kind == Kind.ISSUE and item.footing not in IN_PASSING
    return bool(item.in_role_file or is_ranked or is_tracked or any(item.wait))


class _Offer:
    """Whether later logs have passed an item by. It stays open, but the brief only counts it."""

    def __init__(self, catalog: Catalog, role: str, today: str) -> None:
        self.catalog = catalog
        days = catalog.logs.tokens_by_day(role, today, _MOST_DAYS)
        self.horizons = {footing: _horizon(days, most) for footing, most in _PASSED_AFTER.items()}

    @cached_property
    def sessions(self) -> list[Entry]:
        """The recent ones in other tools' files."""
        foreign = self.catalog.workspace.foreign_paths
        recent = self.catalog.logs.entries(since=self.horizons[Footing.LOOSE], limit=500)
        return [one for one in recent if one.substance >= REAL_WORK and one.path in foreign]

    def is_current(self, item: Item) -> bool:
        if item.footing == Footing.PLANNED:
            return False
        if item.footing == Footing.KEPT or any(item.wait) or not item.date:
            return True
        if item.footing == Footing.BOXED and item.priority in (0, 1):
            return True
        is_recent = item.date >= self.horizons[Footing(item.footing)]
        return is_recent and not (item.footing in IN_PASSING and self._is_replaced(item))

    def _is_replaced(self, item: Item) -> bool:
        """In a folder of handoffs or a journal, a session's next steps replace the last one's."""
        source = self.catalog.workspace.source(item.path)
        if not source.is_foreign:
            return False
        if source.date:
            folder = item.path.rpartition("/")[0]
            last = next((one for one in self.sessions if one.path.startswith(folder)), None)
            return bool(last and last.path != item.path and last.date >= item.date)
        last = next((one for one in self.sessions if one.path == item.path), None)
        return bool(
            last and not last.holds(item.path, item.line) and last.moment >= item.rank[:16].strip()
        )


def _horizon(days: Sequence[tuple[str, int]], most_tokens: int) -> str:
    """The first day after which so little was written."""
    later = 0
    for day, tokens in days:
        later += tokens
        if later > most_tokens:
            return day
    return ""
