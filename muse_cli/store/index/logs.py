"""The entries and statements of the logs."""

from collections.abc import Sequence

from muse_cli.memory.entries import Entry
from muse_cli.memory.statements import Statement
from muse_cli.store.index.database import where
from muse_cli.store.index.tables import Tables

SCHEMA = f"""
    CREATE TABLE entries ({", ".join(Entry._fields)});
    CREATE INDEX entries_path ON entries (path);
    CREATE INDEX entries_date ON entries (date, time);
    CREATE TABLE statements ({", ".join(Statement._fields)});
    CREATE INDEX statements_path ON statements (path);
    CREATE INDEX statements_kind ON statements (kind, date);
    CREATE INDEX statements_id ON statements (id)
"""
_FOR_ROLE = "role IN (?, '')"
_LATER_FILE_FIRST = "rtrim(path, '.md') DESC, line DESC"


class LogTables:
    """A `role` argument takes in what is for every role too; an `author` does not."""

    def __init__(self, tables: Tables) -> None:
        self._db, self._rows = tables.db, tables.rows

    def add(self, entries: list[Entry], statements: list[Statement]) -> None:
        self._db.insert("entries", entries)
        self._db.insert("statements", statements)

    def remove(self, path: str) -> None:
        for table in ("entries", "statements"):
            self._db.run(f"DELETE FROM {table} WHERE path = ?", (path,))

    def entries(
        self,
        *,
        role: str | None = None,
        author: str | None = None,
        kind: str | None = None,
        since: str | None = None,
        until: str | None = None,
        branches: Sequence[str] | None = None,
        mark: str | None = None,
        names_commit: bool | None = None,
        above: Entry | None = None,
        limit: int = -1,
    ) -> list[Entry]:
        """Newest first."""
        test, values = where(
            {
                _FOR_ROLE: role,
                "role = ?": author,
                "kind = ?": kind,
                "date >= ?": since,
                "date <= ?": until,
                f"branch IN ({', '.join('?' * len(branches or ()))})": branches and tuple(branches),
                "mark = ?": mark,
                "(head != '') = ?": names_commit,
                "path = ? AND line < ?": above and (above.path, above.line),
            }
        )
        order = f"date DESC, time DESC, {_LATER_FILE_FIRST}"
        rows = self._rows(
            f"SELECT * FROM entries WHERE {test} ORDER BY {order} LIMIT {limit}", values
        )
        return list(map(Entry._make, rows))

    def written_days(self, role: str, until: str, limit: int) -> list[str]:
        """Newest first."""
        test = f"kind != 'auto' AND {_FOR_ROLE} AND date <= ?"
        query = f"SELECT DISTINCT date FROM entries WHERE {test} ORDER BY date DESC LIMIT ?"
        return [day for (day,) in self._rows(query, (role, until, limit))]

    def entries_by_day(self, since: str) -> dict[str, int]:
        query = "SELECT date, count(*) FROM entries WHERE date >= ? GROUP BY date"
        return dict(self._rows(query, (since,)))

    def statements(
        self,
        *,
        role: str | None = None,
        kind: str | None = None,
        identity: str | None = None,
        limit: int = -1,
    ) -> list[Statement]:
        """Newest first."""
        test, values = where({_FOR_ROLE: role, "kind = ?": kind, "id = ?": identity})
        order = f"date DESC, {_LATER_FILE_FIRST}"
        rows = self._rows(
            f"SELECT * FROM statements WHERE {test} ORDER BY {order} LIMIT {limit}", values
        )
        return list(map(Statement._make, rows))

    def standing(self, kind: str, role: str | None = None, limit: int = -1) -> list[Statement]:
        """Those whose last copy is not struck through, each once, newest first."""
        latest: dict[str, Statement] = {}
        for statement in self.statements(kind=kind, role=role):
            latest.setdefault(statement.id, statement)
        return [one for one in latest.values() if one.holds][: limit if limit >= 0 else None]

    def standing_by_kind(self, role: str) -> dict[str, int]:
        test = f"holds AND {_FOR_ROLE}"
        query = f"SELECT kind, count(DISTINCT id) FROM statements WHERE {test} GROUP BY kind"
        return dict(self._rows(query, (role,)))
