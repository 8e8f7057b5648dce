"""A role's open items: which are listed, in what order, and which may be done already."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

from muse_cli.memory.entries import Entry
from muse_cli.memory.item_states import Item
from muse_cli.memory.items import item_id
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.words import similar, terms

RECENT_DAYS = 7
MOST_RECENT_ITEMS = 15
FEWEST_ITEMS = 10

_FOR_ROLE = "role IN (?, '')"
_COLUMNS = (
    "id, text, kind, role, priority, path, line, end_line, date, key, started, checklist, rank, "
    "hint_path, hint_line, hint_text"
)
_NO_PRIORITY = 4
_MOST_HINTED_ITEMS = 60
_MOST_COMPARED_TICKS = 2000


class Agenda(NamedTuple):
    items: list[Item]  # most pressing first
    from_handoff: list[str]  # the ids of the handoff's next steps
    unlisted: int  # this role's other open items
    other_roles: int


def select_items(catalog: Catalog, where: str = "1", values: Sequence[Any] = ()) -> list[Item]:
    return list(
        map(Item._make, catalog.rows(f"SELECT {_COLUMNS} FROM items WHERE {where}", values))
    )


def ranked(items: Sequence[Item]) -> list[Item]:
    """By priority, then started, then newest. Doubtful items come last."""
    in_order = sorted(items, key=lambda item: (item.path, item.line))
    in_order.sort(
        key=lambda item: (item.date, "" if item.in_role_file else item.rank[:16]), reverse=True
    )
    in_order.sort(
        key=lambda item: (
            item.maybe_done or item.checklist,
            _NO_PRIORITY if item.priority is None else item.priority,
            not item.started,
        )
    )
    return in_order


def recent_days(catalog: Catalog, role: str, today: str) -> list[str]:
    """The last days with a written entry, newest first, so that a holiday empties nothing."""
    query = (
        f"SELECT DISTINCT date FROM entries WHERE kind != 'auto' AND {_FOR_ROLE} AND date <= ? "
        f"ORDER BY date DESC LIMIT {RECENT_DAYS}"
    )
    return [day for (day,) in catalog.rows(query, (role, today))]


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
    place = handoff[:3] if handoff else ("", 0, 0)
    items, *counts = catalog.memo(
        f"agenda {role} {since} {place} {every_recent}",
        lambda: _choose(catalog, role, since, place, every_recent),
    )
    return Agenda(list(map(Item._make, items)), *counts)


def _choose(
    catalog: Catalog, role: str, since: str, handoff: tuple[str, int, int], every_recent: bool
) -> Agenda:
    def select(where: str, *values: Any) -> list[Item]:
        # The unary plus keeps SQLite from preferring the index on role to a narrower one.
        return select_items(catalog, f"+{_FOR_ROLE} AND {where}", (role, *values))

    steps = select(
        "key IN (SELECT key FROM mentions WHERE is_open AND path = ? AND line BETWEEN ? AND ?)",
        *handoff,
    )
    filed = [item for path in catalog.workspace.roles.values() for item in select("path = ?", path)]
    chosen = {item.id: item for item in (*steps, *select("priority < 2")) if not item.in_role_file}
    recent = select_items(catalog, f"{_FOR_ROLE} AND date >= ? AND rank < '~'", (role, since))
    for item in ranked(recent):
        if every_recent or len(chosen) < MOST_RECENT_ITEMS:
            chosen.setdefault(item.id, item)
    if len(chosen) < FEWEST_ITEMS:
        order = "checklist OR hint_line, ifnull(priority, 4), NOT started, date DESC"
        older = select(f"kind = 'task' AND rank < '~' ORDER BY {order} LIMIT ?", 2 * FEWEST_ITEMS)
        for item in ranked(older):
            if len(chosen) < FEWEST_ITEMS:
                chosen.setdefault(item.id, item)
    listed = ranked([*filed, *chosen.values()])
    head = with_hints(catalog, listed[:_MOST_HINTED_ITEMS], _MOST_COMPARED_TICKS)
    totals = Counter(dict(catalog.rows("SELECT role, count(*) FROM items GROUP BY role")))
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
    for key, role, rank, path, line, text in _ticks(catalog, items, most_ticks):
        done = terms(key)
        shared = Counter(chain.from_iterable(filter(None, map(holders.get, done))))
        fewest = max(2, len(done) // 4)
        for index in [index for index, number in shared.items() if number >= fewest]:
            item = hinted[index]
            is_later = rank > item.rank or (item.in_role_file and rank[:10] >= item.date)
            if (
                item.maybe_done
                or key == item.key
                or not is_later
                or (role and item.role not in ("", role))
            ):
                continue
            if similar(done, wanted[index]):
                hinted[index] = item._replace(hint_path=path, hint_line=line, hint_text=text)
    return hinted


def _ticks(catalog: Catalog, items: Sequence[Item], limit: int) -> list[Any]:
    if not items:
        return []
    roles = sorted({item.role for item in items} | {""})
    query = "SELECT key, role, rank, path, line, text FROM mentions WHERE NOT is_open AND"
    # An item for every role can be done by any, but not in the undated past of its role file.
    undated = f"{query} date = '' AND role IN ({', '.join('?' * len(roles))}) LIMIT {limit}"
    dated = f"{query} date > '' AND date >= ? ORDER BY date DESC LIMIT {limit}"
    return catalog.rows(undated, roles) + catalog.rows(dated, (min(item.date for item in items),))


def find_items(catalog: Catalog, identity: str) -> list[Item]:
    """The open items with this id. One for every role keeps its id when a role takes it up."""
    identity = identity.strip().strip("[]").lower()
    if found := select_items(catalog, "id = ?", (identity,)):
        return found
    for_everyone = catalog.mentions("id = ? AND role = ''", (identity,))
    keys = {mention.key for mention in for_everyone if item_id("", mention.key) == identity}
    return [item for key in keys for item in select_items(catalog, "key = ?", (key,))]
