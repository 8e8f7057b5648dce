"""The entries and statements of the logs."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from muse_cli.memory.entries import Entry
from muse_cli.memory.statements import Statement, distinct, same_words
from muse_cli.store.index.database import where
from muse_cli.store.index.tables import Tables

SCHEMA = f"""
    CREATE TABLE entries ({", ".join(Entry._fields)});
    CREATE INDEX entries_path ON entries (path);
    CREATE INDEX entries_date ON entries (date);
    CREATE INDEX entries_pending ON entries (role) WHERE is_pending;
    CREATE INDEX entries_moment ON entries (moment);
    CREATE INDEX entries_state ON entries (role) WHERE state_mark != '';
    CREATE TABLE statements ({", ".join(Statement._fields)});
    CREATE INDEX statements_path ON statements (path);
    CREATE INDEX statements_kind ON statements (kind, holds, id, date, worth, is_by_muse);
    CREATE INDEX statements_twin ON statements (twin_id);
    CREATE INDEX statements_id ON statements (id)
"""
_FOR_ROLE = "role IN (?, '')"
_LATER_FILE_FIRST = "rtrim(path, '.md') DESC, line DESC"


class LogTables:
    """A `role` argument takes in what is for every role too; an `author` does not."""

    def __init__(self, tables: Tables[Any]) -> None:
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
        path: str | None = None,
        sets_state: bool = False,
        is_pending: bool = False,
        after: Entry | None = None,
        limit: int = -1,
    ) -> list[Entry]:
        """Newest first."""
        # A unary plus keeps SQLite off an index: the newest few are found by their moment, and
        # the rare ones by what makes them rare.
        day = "+date" if limit > 0 and since != until else "date"
        moment = "+moment" if is_pending or sets_state else "moment"
        test, values = where(
            {
                _FOR_ROLE: role,
                "role = ?": author,
                "kind = ?": kind,
                f"{day} >= ?": since,
                f"{day} <= ?": until,
                f"branch IN ({', '.join('?' * len(branches or ()))})": branches and tuple(branches),
                "mark = ?": mark,
                "path = ?": path,
                "(head != '') = ?": names_commit,
                "state_mark != ''": () if sets_state else None,
                "is_pending": () if is_pending else None,
                "moment >= ?": after.moment if after else _day_before(since),
            }
        )
        order = f"{moment} DESC, {_LATER_FILE_FIRST}"
        rows = self._rows(
            f"SELECT * FROM entries WHERE {test} ORDER BY {order} LIMIT {limit}", values
        )
        entries = map(Entry._make, rows)
        return [entry for entry in entries if not after or entry.order > after.order]

    def sessions_after(self, role: str, day: str) -> int:
        """Each entry by muse is one, and so is each day that was logged by hand."""
        one = "CASE WHEN is_by_muse THEN rowid ELSE date END"
        test = f"kind = 'written' AND {_FOR_ROLE} AND date > ?"
        query = f"SELECT count(DISTINCT {one}) FROM entries WHERE {test}"
        return int(self._rows(query, (role, day))[0][0])

    def tokens_by_day(self, role: str, until: str, limit: int) -> list[tuple[str, int]]:
        """How much was written on each of the last days, newest first."""
        test = f"kind IN ('written', 'note') AND {_FOR_ROLE} AND date <= ?"
        query = f"SELECT date, sum(tokens) FROM entries WHERE {test} GROUP BY date"
        return self._rows(f"{query} ORDER BY date DESC LIMIT ?", (role, until, limit))

    def written_days(self, role: str, until: str, limit: int) -> list[str]:
        """Newest first."""
        test = f"kind IN ('written', 'note') AND {_FOR_ROLE} AND date <= ?"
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

    def called(self, identity: str) -> list[Statement]:
        """Every copy of the statement with this id, newest first."""
        plain = self._rows("SELECT id FROM statements WHERE twin_id = ? LIMIT 1", (identity,))
        copies = self.statements(identity=plain[0][0] if plain else identity)
        meant = [one for one in distinct(copies) if one.id == identity]
        meant = meant or [one for one in copies if one.twin_id == identity][:1]
        words = {same_words(one.text) for one in meant}
        return [one for one in copies if same_words(one.text) in words]

    def standing(self, kind: str, role: str | None = None) -> list[Statement]:
        """Those whose last copy is not struck through, each once, newest first."""
        return [one for one in distinct(self.statements(kind=kind, role=role)) if one.holds]

    def weightiest(self, kinds: Sequence[str], today: str, limit: int) -> list[Statement]:
        """As `standing`, but only those of most worth for their age."""
        marks = ", ".join("?" * len(kinds))
        age = "ifnull(max(julianday(?) - julianday(date), 0), 0)"
        best = (
            f"SELECT id FROM statements WHERE kind IN ({marks}) AND holds "
            f"ORDER BY worth * (1 + is_by_muse) / (90 + {age}) DESC LIMIT ?"
        )
        query = (
            f"SELECT * FROM statements WHERE id IN ({best}) ORDER BY date DESC, {_LATER_FILE_FIRST}"
        )
        found = distinct(map(Statement._make, self._rows(query, (*kinds, today, limit))))
        return [one for one in found if one.holds and one.kind in kinds]

    def standing_by_kind(self) -> dict[str, int]:
        query = "SELECT kind, count(DISTINCT id) FROM statements WHERE holds GROUP BY kind"
        return dict(self._rows(query))


def _day_before(day: str | None) -> str | None:
    """No entry of `day` has an earlier moment, whatever its time zone."""
    return (
        date.fromordinal(max(date.fromisoformat(day).toordinal() - 1, 1)).isoformat()
        if day
        else None
    )
