"""A role's open items: which are listed, in what order, and which may be done already."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from muse_cli.memory.entries import Entry
from muse_cli.memory.item_states import Item, in_order
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.words import similar, terms

RECENT_DAYS = 7
MOST_RECENT_ITEMS = 15
FEWEST_ITEMS = 10

_NO_PRIORITY = 4
_MOST_HINTED_ITEMS = 60
_MOST_COMPARED_TICKS = 2000


class Agenda(NamedTuple):
    items: list[Item]  # most pressing first
    from_handoff: list[str]  # the ids of the handoff's next steps
    unlisted: int  # this role's other open items
    other_roles: int


def ranked(items: Sequence[Item]) -> list[Item]:
    """By priority, then started, then newest. Doubtful items come last."""
    listed = sorted(items, key=lambda item: (item.path, item.line))
    listed.sort(
        key=lambda item: (item.date, "" if item.in_role_file else item.rank[:16]), reverse=True
    )
    listed.sort(
        key=lambda item: (
            item.maybe_done or item.checklist,
            _NO_PRIORITY if item.priority is None else item.priority,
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
    """The role file's items, and from the logs those that the brief lists."""
    since = min(recent_days(catalog, role, today), default="")
    items, *counts = catalog.memo(
        f"agenda {role} {since} {handoff and handoff.ref} {every_recent}",
        lambda: _choose(catalog, role, since, handoff, every_recent),
    )
    return Agenda(list(map(Item._make, items)), *counts)


def _choose(
    catalog: Catalog, role: str, since: str, handoff: Entry | None, every_recent: bool
) -> Agenda:
    tables = catalog.items
    steps = tables.open(role=role, mentioned_in=handoff) if handoff else []
    filed = [
        item
        for path in catalog.workspace.roles.values()
        for item in tables.open(role=role, path=path)
    ]
    pressing = (*steps, *tables.open(role=role, priority=1))
    chosen = {item.id: item for item in pressing if not item.in_role_file}
    for item in ranked(
        [one for one in tables.open(role=role, since=since) if not one.in_role_file]
    ):
        if every_recent or len(chosen) < MOST_RECENT_ITEMS:
            chosen.setdefault(item.id, item)
    if len(chosen) < FEWEST_ITEMS:
        for item in ranked(tables.best_logged_tasks(role, 2 * FEWEST_ITEMS)):
            if len(chosen) < FEWEST_ITEMS:
                chosen.setdefault(item.id, item)
    listed = ranked([*filed, *chosen.values()])
    head = with_hints(catalog, listed[:_MOST_HINTED_ITEMS], _MOST_COMPARED_TICKS)
    totals = tables.count_by_role()
    own = totals[role] + totals[""]
    items = ranked(head + listed[_MOST_HINTED_ITEMS:])
    return Agenda(items, [item.id for item in steps], own - len(items), totals.total() - own)


def with_hints(catalog: Catalog, items: Sequence[Item], most_ticks: int = -1) -> list[Item]:
    """Mark the items for which something with similar words was done, then or later."""
    wanted = [terms(item.key) for item in items]
    holders: dict[str, list[int]] = {}
    for index, item_terms in enumerate(wanted):
        for term in item_terms:
            holders.setdefault(term, []).append(index)
    # A word that very many items share points to none of them, and would take quadratic time.
    holders = {term: found for term, found in holders.items() if len(found) <= _MOST_HINTED_ITEMS}
    hinted = list(items)
    # An item for every role can be done by any, but not in the undated past of its role file.
    roles, since = (
        {item.role for item in items} | {""},
        min((one.date for one in items), default="9"),
    )
    for tick in catalog.items.ticks(roles, since, most_ticks):
        done = terms(tick.key)
        shared = Counter(chain.from_iterable(filter(None, map(holders.get, done))))
        fewest = max(2, len(done) // 4)
        for index in [index for index, number in shared.items() if number >= fewest]:
            item = hinted[index]
            is_later = in_order(tick) > in_order(item) or (
                item.in_role_file and (tick.in_role_file or tick.date >= item.date)
            )
            if (
                item.maybe_done
                or tick.key == item.key
                or not is_later
                or (tick.role and item.role not in ("", tick.role))
            ):
                continue
            if similar(done, wanted[index]):
                hinted[index] = item._replace(
                    hint_path=tick.path, hint_line=tick.line, hint_text=tick.text
                )
    return hinted


def find_items(catalog: Catalog, identity: str) -> list[Item]:
    """The open items with this id. One for every role keeps its id when a role takes it up."""
    identity = identity.strip().strip("[]").lower()
    if found := [one for one in catalog.items.open(id_prefix=identity) if one.id == identity]:
        return found
    keys = {one.key for one in catalog.items.mentions(identity=identity, role="")}
    return [item for key in keys for item in catalog.items.open(key=key)]
