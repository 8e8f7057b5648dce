"""`mentions` has every copy of every item; `items` has the deciding copy of each open one."""

from collections import Counter
from collections.abc import Collection

from muse_cli.memory.entries import Entry
from muse_cli.memory.item_states import Item, open_items
from muse_cli.memory.items import Mention
from muse_cli.store.index.database import where
from muse_cli.store.index.tables import Tables

SCHEMA = f"""
    CREATE TABLE mentions ({", ".join(Mention._fields)});
    CREATE INDEX mentions_key ON mentions (key);
    CREATE INDEX mentions_path ON mentions (path);
    CREATE INDEX mentions_done ON mentions (date) WHERE NOT is_open;
    CREATE TABLE unsettled_keys (key TEXT PRIMARY KEY ON CONFLICT IGNORE) WITHOUT ROWID;
    CREATE TABLE items ({", ".join(Item._fields)});
    CREATE INDEX items_key ON items (key);
    CREATE INDEX items_id ON items (id);
    CREATE INDEX items_role ON items (role);
    CREATE INDEX items_date ON items (date);
    CREATE INDEX items_priority ON items (priority);
    CREATE INDEX items_path ON items (path)
"""
# The unary plus keeps SQLite from preferring the index on role to a narrower one.
_FOR_ROLE = "+role IN (?, '')"
_IN_ORDER = "ORDER BY in_role_file, rank"
_ANY_ENDING = "\U0010ffff"


class ItemTables:
    """A `role` argument takes in what is for every role too."""

    def __init__(self, tables: Tables) -> None:
        self._db, self._rows = tables.db, tables.rows

    def add(self, mentions: list[Mention]) -> None:
        self._db.insert("mentions", mentions)
        self._db.insert("unsettled_keys", [(mention.key,) for mention in mentions])

    def remove(self, path: str) -> None:
        self._db.run("INSERT INTO unsettled_keys SELECT key FROM mentions WHERE path = ?", (path,))
        self._db.run("DELETE FROM mentions WHERE path = ?", (path,))

    def settle(self) -> None:
        self._db.run("DELETE FROM items WHERE key IN unsettled_keys")
        query = "SELECT DISTINCT key FROM mentions WHERE is_open AND key IN unsettled_keys"
        for key in self._db.run(query):
            copies = self._db.run(f"SELECT * FROM mentions WHERE key = ? {_IN_ORDER}", key)
            self._db.insert("items", open_items(list(map(Mention._make, copies))))
        self._db.run("DELETE FROM unsettled_keys")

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
        mentioned_in: Entry | None = None,
    ) -> list[Item]:
        """`priority` is the least urgent that counts. An undated item has no age."""
        in_entry = "SELECT key FROM mentions WHERE is_open AND path = ? AND line BETWEEN ? AND ?"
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
                f"key IN ({in_entry})": mentioned_in and mentioned_in[:3],
            }
        )
        return list(map(Item._make, self._rows(f"SELECT * FROM items WHERE {test}", values)))

    def best_logged_tasks(self, role: str, limit: int) -> list[Item]:
        order = "checklist OR hint_line, ifnull(priority, 4), NOT started, date DESC"
        test = f"{_FOR_ROLE} AND kind = 'task' AND NOT in_role_file"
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
