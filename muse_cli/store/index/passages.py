"""Every passage of the memory, with an FTS5 index that says which of them hold a term."""

import sqlite3
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from muse_cli.recall.query import Form
from muse_cli.recall.ranking import Row
from muse_cli.store.index.tables import Store
from muse_cli.store.sources import Listing, SourceKinds, list_sources, log_date
from muse_cli.text.search_terms import TERM_PUNCTUATION

if TYPE_CHECKING:
    from muse_cli.memory.passages import Passage

# A passage's id is its file's age, the file's number on that day, and its place in the file.
# So neighbours have neighbouring ids, a period is a range of ids, and FTS5, which lists ids in
# ascending order, gives undated files first and then the newest logs.
FILE_SHIFT = 22
DAY_SHIFT = 40
_FILES_PER_BATCH = 250
_NO_AGE = date.max.toordinal() + 1

_TABLES = f"""
    CREATE TABLE passages (id INTEGER PRIMARY KEY, {", ".join(Row._fields[1:])});
    CREATE TABLE extents (path TEXT PRIMARY KEY, first INTEGER UNIQUE, passages, length);
    CREATE TABLE unposted (first INTEGER PRIMARY KEY, last);
    CREATE TABLE totals (passages, length)
"""
_FTS = f"""
    CREATE VIRTUAL TABLE postings USING fts5 (terms, content='', detail=none, columnsize=0,
        tokenize="ascii tokenchars '{TERM_PUNCTUATION}'")
"""

_EXTENT = "SELECT first, first + passages - 1 FROM extents WHERE path = ?"


class Scope(NamedTuple):
    """Which passages may be found."""

    role: str = ""  # this role's, and those that are for every role
    since: str = ""  # dated on or after this day
    paths: Sequence[str] = ()  # under one of these prefixes

    def admits(self, path: str, role: str, day: str) -> bool:
        is_placed = not self.paths or path.startswith(tuple(self.paths))
        return is_placed and day >= self.since and (not self.role or role in ("", self.role))

    def as_sql(self) -> tuple[str, list[Any]]:
        tests = ["role IN ('', ?)"] * bool(self.role) + ["date >= ?"] * bool(self.since)
        if self.paths:
            tests.append(f"({' OR '.join(['instr(path, ?) = 1'] * len(self.paths))})")
        return " AND ".join(tests), [*filter(None, (self.role, self.since)), *self.paths]


@cache
def has_fts5() -> bool:
    probe = sqlite3.connect(":memory:")
    try:
        probe.execute(_FTS)
        return True
    except sqlite3.DatabaseError:
        return False
    finally:
        probe.close()


def day_of(passage_id: int) -> date | None:
    age = passage_id >> DAY_SHIFT
    return date.fromordinal(_NO_AGE - age) if age else None


def ids_between(first: date, last: date) -> tuple[int, int]:
    """The lowest and highest id that a log of these days can have."""
    newest, oldest = _NO_AGE - last.toordinal(), _NO_AGE - first.toordinal()
    return newest << DAY_SHIFT, ((oldest + 1) << DAY_SHIFT) - 1


class SearchIndex(Store):
    """Without FTS5 the same questions are answered by scanning the passages' terms."""

    file_name = "search.db"
    may_lag = True

    def __enter__(self) -> Self:
        self.db.execute("BEGIN")  # a search is many queries, and they must see one state
        return self

    @cached_property
    def schema(self) -> str:  # type: ignore[override]
        return f"{_TABLES};{_FTS}" if has_fts5() else _TABLES

    @cached_property
    def kinds(self) -> SourceKinds:
        return SourceKinds(self.workspace)

    def list_files(self) -> Listing:
        return list_sources(self.workspace, everything=True)

    def depends_on(self) -> str:
        return f"{self.workspace.roles} {self.workspace.memory_dir} {unicodedata.unidata_version}"

    def cut(self, path: str, text: str) -> list[tuple[str, "Passage"]]:
        """A file's passages, each with its layer."""
        return cut_memory(path, text, self.kinds, self.workspace.roles)

    def add(self, path: str, text: str) -> None:
        passages = self.cut(path, text)[: (1 << FILE_SHIFT) - 8]
        day = date.fromisoformat(log_date(path)) if log_date(path) else None
        low, high = ids_between(day, day) if day else (0, (1 << DAY_SHIFT) - 1)
        newest = "SELECT max(first) FROM extents WHERE first BETWEEN ? AND ?"
        first = (self.db.execute(newest, (low, high)).fetchone()[0] or low) + (1 << FILE_SHIFT)
        rows = [(first + n, path, layer, *one) for n, (layer, one) in enumerate(passages)]
        self.db.executemany(
            f"INSERT INTO passages VALUES (?{', ?' * (len(Row._fields) - 1)})", rows
        )
        extent = (path, first, len(rows), sum(len(one.terms) for _, one in passages))
        self.db.execute("INSERT INTO extents VALUES (?, ?, ?, ?)", extent)
        self.db.execute("INSERT INTO unposted VALUES (?, ?)", (first, first + len(rows) - 1))
        if self.db.execute("SELECT count(*) FROM unposted").fetchone()[0] >= _FILES_PER_BATCH:
            self._post()

    def remove(self, path: str) -> None:
        find = "SELECT first, first + passages - 1 FROM extents WHERE path = ?"
        for extent in self.db.execute(find, (path,)).fetchall():
            within = "FROM passages WHERE id BETWEEN ? AND ?"
            if has_fts5():
                forget = "INSERT INTO postings (postings, rowid, terms) SELECT 'delete', id, terms"
                self.db.execute(f"{forget} {within}", extent)
            self.db.execute(f"DELETE {within}", extent)
        self.db.execute("DELETE FROM extents WHERE path = ?", (path,))

    def settle(self) -> None:
        self._post()
        self.db.execute("DELETE FROM totals")
        self.db.execute("INSERT INTO totals SELECT total(passages), total(length) FROM extents")

    def _post(self) -> None:
        """FTS5 is fastest with many rows in one statement, in the order of their ids."""
        if has_fts5():
            self.db.execute(
                "INSERT INTO postings (rowid, terms) SELECT id, terms FROM unposted "
                "CROSS JOIN passages ON id BETWEEN first AND last ORDER BY first"
            )
        self.db.execute("DELETE FROM unposted")

    def totals(self) -> tuple[int, float]:
        """How many passages there are, and the mean length of their terms."""
        passages, length = next(iter(self.rows("SELECT * FROM totals")), (0, 0))
        return int(passages), length / max(passages, 1)

    def frequency(self, form: Form) -> int:
        source, values = _holders([[form]])
        return int(self.rows(f"SELECT count(*) FROM ({source})", values)[0][0])

    def holding(
        self,
        groups: Sequence[Sequence[Form]],
        limit: int,
        scope: Scope | None = None,
        between: tuple[int, int] | None = None,
    ) -> list[int]:
        """The newest passages that hold a form of each group."""
        source, values = _holders(groups)
        test, scope_values = scope.as_sql() if scope else ("", [])
        if between:
            source += " AND rowid BETWEEN ? AND ?"
            values += between
        if test:
            source += f" AND EXISTS (SELECT 1 FROM passages WHERE id = found.rowid AND {test})"
        query = f"SELECT group_concat(rowid) FROM ({source} ORDER BY rowid LIMIT {limit})"
        listed = self.rows(query, values + scope_values)[0][0]
        return list(map(int, listed.split(","))) if listed else []

    def passages(self, ids: Iterable[int]) -> list[Row]:
        return self.passages_where(f"id IN ({','.join(map(str, ids))})")

    def passages_where(self, where: str, values: Sequence[Any] = ()) -> list[Row]:
        return list(map(Row._make, self.rows(f"SELECT * FROM passages WHERE {where}", values)))

    def opening_of(self, path: str, most: int) -> list[Row]:
        """A role file's first passages, and its L0 line wherever that stands."""
        where = "id BETWEEN ? AND ? AND (id < ? OR layer = 'L0')"
        return [
            row
            for ids in self.rows(_EXTENT, (path,))
            for row in self.passages_where(where, (*ids, ids[0] + most))
        ]

    def passages_at(self, path: str, line: int, end_line: int) -> list[Row]:
        """The passages that overlap these lines."""
        where = "id BETWEEN ? AND ? AND end_line >= ? AND line <= ?"
        return [
            row
            for ids in self.rows(_EXTENT, (path,))
            for row in self.passages_where(where, (*ids, line, end_line))
        ]


def cut_memory(
    path: str, text: str, kinds: SourceKinds, roles: dict[str, str]
) -> list[tuple[str, "Passage"]]:
    from muse_cli.memory.passages import read_passages  # a warm search needs none of it

    day, owner = log_date(path), kinds.role_of(path)
    name = path.rpartition("/")[2].rpartition(".")[0]
    name = name.lstrip("0123456789-_.") if day else name
    passages = read_passages(text, roles, name=name, date=day, owner=owner)
    if not owner:
        return [("L2", passage) for passage in passages]
    from muse_cli.memory.l0 import read_l0

    l0 = read_l0(text)
    return [("L0" if l0 and one.line == l0.line else "L1", one) for one in passages]


def _holders(groups: Sequence[Sequence[Form]]) -> tuple[str, list[Any]]:
    """SQL for the ids that hold a form of each group. Terms are quoted, so none is syntax."""
    if has_fts5() and groups:
        quoted = ([f'"{form.term}"' + "*" * form.is_prefix for form in group] for group in groups)
        expression = " AND ".join(f"({' OR '.join(group)})" for group in quoted)
        return "SELECT rowid AS rowid FROM postings AS found WHERE postings MATCH ?", [expression]
    tests = [f"({' OR '.join(['instr(terms, ?)'] * len(group))})" for group in groups]
    needles = [form.needle for group in groups for form in group]
    return f"SELECT id AS rowid FROM passages AS found WHERE {' AND '.join(tests) or 1}", needles
