"""`mentions` has every copy of every item; `items` has the deciding copy of each open one,
and `copies` the places where that one is open.
"""

from collections import Counter
from collections.abc import Collection
from itertools import groupby
from typing import Any

from muse_cli.memory.entries import Entry
from muse_cli.memory.item_states import Item, open_item
from muse_cli.memory.items import Mention
from muse_cli.memory.threads import Thread, threads_of
from muse_cli.store.index.database import where
from muse_cli.store.index.tables import Tables

SCHEMA = f"""
    CREATE TABLE mentions ({", ".join(Mention._fields)});
    CREATE INDEX mentions_key ON mentions (key, is_open);
    CREATE INDEX mentions_id ON mentions (id);
    CREATE INDEX mentions_pending ON mentions (key) WHERE is_pending;
    CREATE INDEX mentions_path ON mentions (path);
    CREATE INDEX mentions_done ON mentions (date, role) WHERE NOT is_open;
    CREATE TABLE unsettled_keys (key TEXT PRIMARY KEY ON CONFLICT IGNORE) WITHOUT ROWID;
    CREATE TABLE items ({", ".join(Item._fields)});
    CREATE TABLE copies (key, id, alias, path, line);
    CREATE INDEX copies_key ON copies (key);
    CREATE INDEX copies_path ON copies (path);
    CREATE INDEX items_key ON items (key);
    CREATE INDEX items_id ON items (id);
    CREATE INDEX items_role ON items (role);
    CREATE INDEX items_date ON items (date);
    CREATE INDEX items_priority ON items (priority);
    CREATE INDEX items_waiting ON items (id) WHERE waits_on != '' OR until != '';
    CREATE INDEX items_path ON items (path)
"""
# The unary plus keeps SQLite from preferring the index on role to a narrower one.
_FOR_ROLE = "+role IN (?, '')"
_IN_ORDER = "ORDER BY in_role_file, rank"
_BY_KEY = "ORDER BY key, in_role_file, rank"
_SHARES_AN_ID = (
    "is_open AND id IN (SELECT id FROM mentions WHERE is_open AND key IN unsettled_keys)"
)
_CLAIMS = "SELECT id, key FROM mentions WHERE"
_BEST_CLAIM_FIRST = "ORDER BY names_id DESC, in_role_file DESC, rank"
_KEYS_AT_ONCE = 2000  # bounds the memory of a first build
_ANY_ENDING = "\U0010ffff"


class ItemTables:
    """A `role` argument takes in what is for every role too."""

    def __init__(self, tables: Tables[Any]) -> None:
        self._db, self._rows = tables.db, tables.rows

    def add(self, path: str, mentions: list[Mention]) -> None:
        self._db.insert("mentions", mentions)
        # Most are reports of work done, whose words were never open and so settle nothing.
        ever_open = "SELECT 1 FROM mentions WHERE key = new.key AND is_open"
        keys = f"SELECT key FROM mentions AS new WHERE path = ? AND EXISTS ({ever_open})"
        self._db.run(f"INSERT INTO unsettled_keys {keys}", (path,))

    def remove(self, path: str) -> None:
        self._db.run("INSERT INTO unsettled_keys SELECT key FROM mentions WHERE path = ?", (path,))
        self._db.run("DELETE FROM mentions WHERE path = ?", (path,))

    def settle(self) -> None:
        if not self._db.run("SELECT 1 FROM unsettled_keys LIMIT 1"):
            return
        self._db.run(f"INSERT INTO unsettled_keys SELECT key FROM mentions WHERE {_SHARES_AN_ID}")
        for table in ("items", "copies"):
            self._db.run(f"DELETE FROM {table} WHERE key IN unsettled_keys")
        holders = _id_holders(self._db.run(f"{_CLAIMS} {_SHARES_AN_ID} {_BEST_CLAIM_FIRST}"))
        while self._db.run("SELECT 1 FROM unsettled_keys LIMIT 1"):
            self._settle_some(holders)

    def _settle_some(self, holders: dict[str, str]) -> None:
        some = f"SELECT key FROM unsettled_keys ORDER BY key LIMIT {_KEYS_AT_ONCE}"
        ever_open = f"SELECT key FROM mentions WHERE is_open AND key IN ({some})"
        rows = self._db.run(f"SELECT * FROM mentions WHERE key IN ({ever_open}) {_BY_KEY}")
        items, copies = [], []
        for key, mentions in groupby(map(Mention._make, rows), lambda one: one.key):
            family = list(mentions)
            taken = {one.id for one in family if holders.get(one.id, key) != key}
            for thread in threads_of(family, taken):
                if item := open_item(thread):
                    items.append(item)
                    places = (one for one in thread.copies if one.is_open)
                    copies += [(key, item.id, thread.alias, one.path, one.line) for one in places]
        self._db.insert("items", items)
        self._db.insert("copies", copies)
        self._db.run(f"DELETE FROM unsettled_keys WHERE key IN ({some})")

    def threads(self, key: str) -> list[Thread]:
        """Open or closed."""
        family = self.mentions(key=key)
        same_ids = "is_open AND id IN (SELECT id FROM mentions WHERE key = ?)"
        holders = _id_holders(self._rows(f"{_CLAIMS} {same_ids} {_BEST_CLAIM_FIRST}", (key,)))
        taken = {identity for identity, holder in holders.items() if holder != key}
        return threads_of(family, taken) if family else []

    def keys_called(self, identity: str) -> list[str]:
        query = (
            "SELECT key FROM mentions WHERE id = :id UNION SELECT key FROM items WHERE id = :id "
            "UNION SELECT key FROM copies WHERE alias = :id"
        )
        return [key for (key,) in self._rows(query, {"id": identity})]

    def open_lines(self, path: str) -> list[tuple[int, str]]:
        """Each line of a file that has an open copy of an open item, with that item's id."""
        return self._rows("SELECT line, id FROM copies WHERE path = ?", (path,))

    def open(
        self,
        *,
        role: str | None = None,
        id_prefix: str | None = None,
        key: str | None = None,
        path: str | None = None,
        since: str | None = None,
        before: str | None = None,
        priority: int | None = None,
        kind: str | None = None,
        is_dated: bool | None = None,
        has_wait: bool = False,
        mentioned_in: Entry | None = None,
    ) -> list[Item]:
        """`priority` is the least urgent that counts. An undated item has no age."""
        in_entry = "SELECT id FROM copies WHERE path = ? AND line BETWEEN ? AND ?"
        test, values = where(
            {
                _FOR_ROLE: role,
                "id BETWEEN ? AND ?": None
                if id_prefix is None
                else (id_prefix, id_prefix + _ANY_ENDING),
                "key = ?": key,
                "path = ?": path,
                "date >= ?": since,
                "date > '' AND date < ?": before,
                "priority <= ?": priority,
                "kind = ?": kind,
                "(date != '') = ?": is_dated,
                "(waits_on != '' OR until != '')": () if has_wait else None,
                f"id IN ({in_entry})": mentioned_in and mentioned_in[:3],
            }
        )
        return list(map(Item._make, self._rows(f"SELECT * FROM items WHERE {test}", values)))

    def best_logged_tasks(self, role: str, limit: int) -> list[Item]:
        order = "checklist OR hint_line, ifnull(priority, 4), NOT started, date DESC"
        test = f"{_FOR_ROLE} AND kind = 'task' AND NOT in_role_file AND footing != 'planned'"
        rows = self._rows(
            f"SELECT * FROM items WHERE {test} ORDER BY {order} LIMIT ?", (role, limit)
        )
        return list(map(Item._make, rows))

    def count_by_role(self) -> Counter[str]:
        return Counter(dict(self._rows("SELECT role, count(*) FROM items GROUP BY role")))

    def mentions(
        self,
        *,
        role: str | None = None,
        identity: str | None = None,
        key: str | None = None,
        key_prefix: str | None = None,
        path: str | None = None,
        in_role_file: bool | None = None,
        is_pending: bool = False,
    ) -> list[Mention]:
        """The one that decides comes last."""
        test, values = where(
            {
                _FOR_ROLE: role,
                "id = ?": identity,
                "key = ?": key,
                "key BETWEEN ? AND ?": None
                if key_prefix is None
                else (key_prefix, key_prefix + _ANY_ENDING),
                "path = ?": path,
                "in_role_file = ?": in_role_file,
                "is_pending": () if is_pending else None,
            }
        )
        return self._mentions(f"{test} {_IN_ORDER}", values)

    def mentions_of_keys_ever_open(self) -> list[Mention]:
        return self._mentions(f"key IN (SELECT key FROM mentions WHERE is_open) {_IN_ORDER}", ())

    def keys_open_anywhere(self, path: str) -> set[str]:
        in_file = "SELECT key FROM mentions WHERE path = ?"
        query = f"SELECT key FROM mentions WHERE is_open AND key IN ({in_file})"
        return {key for (key,) in self._rows(query, (path,))}

    def ticks(self, roles: Collection[str], since: str, limit: int) -> list[Mention]:
        """The undated closed mentions of these roles, then everybody's, newest first."""
        undated = f"date = '' AND role IN ({', '.join('?' * len(roles))})"
        dated = "date > '' AND date >= ? ORDER BY date DESC"
        return [
            *self._mentions(f"NOT is_open AND {undated} LIMIT ?", (*roles, limit)),
            *self._mentions(f"NOT is_open AND {dated} LIMIT ?", (since, limit)),
        ]

    def _mentions(self, test: str, values: object) -> list[Mention]:
        return list(map(Mention._make, self._rows(f"SELECT * FROM mentions WHERE {test}", values)))


def _id_holders(claims: list[tuple[str, str]]) -> dict[str, str]:
    """Different words may hash to one id. The first claim holds it."""
    return dict(reversed(claims))
