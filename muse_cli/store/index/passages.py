"""Every passage of the memory, with an FTS5 index that says which of them hold a term."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any, NamedTuple, Self

from muse_cli.memory.passage import Passage
from muse_cli.store.index.database import where
from muse_cli.store.index.tables import Tables
from muse_cli.store.sources import Listing, list_sources
from muse_cli.store.workspace import Workspace
from muse_cli.text.search_terms import TERM_PUNCTUATION, Form

# A passage's id is its file's age, the file's number on that day, and its place in the file.
# So neighbours have neighbouring ids, a period is a range of ids, and FTS5, which lists ids in
# ascending order, gives undated files first and then the newest logs.
FILE_SHIFT = 22
DAY_SHIFT = 40
_NO_AGE = date.max.toordinal() + 1

_COLUMNS = ", ".join(Passage._fields[1:])
_SCHEMA = f"""
    CREATE TABLE {{name}} (id INTEGER PRIMARY KEY, {_COLUMNS});
    CREATE TABLE {{name}}_extents (path TEXT PRIMARY KEY, first INTEGER UNIQUE, passages, length);
    CREATE TABLE {{name}}_unposted (first INTEGER PRIMARY KEY, last);
    CREATE TABLE {{name}}_totals (passages, length);
    CREATE VIRTUAL TABLE {{name}}_postings USING fts5 (terms, content='', detail=none, columnsize=0,
        tokenize="ascii tokenchars '{TERM_PUNCTUATION}'")
"""


class Scope(NamedTuple):
    """Which passages may be found."""

    role: str = ""  # this role's, and those that are for every role
    since: str = ""  # dated on or after this day
    paths: Sequence[str] = ()  # under one of these prefixes

    def admits(self, path: str, role: str, day: str) -> bool:
        is_placed = not self.paths or path.startswith(tuple(self.paths))
        return is_placed and day >= self.since and (not self.role or role in ("", self.role))


def day_of(passage_id: int) -> date | None:
    age = passage_id >> DAY_SHIFT
    return date.fromordinal(_NO_AGE - age) if age else None


def ids_between(first: date, last: date) -> tuple[int, int]:
    """The lowest and highest id that a log of these days can have."""
    newest, oldest = _NO_AGE - last.toordinal(), _NO_AGE - first.toordinal()
    return newest << DAY_SHIFT, ((oldest + 1) << DAY_SHIFT) - 1


class SearchIndex(Tables[list[Passage]]):
    name = "passages"
    schema = _SCHEMA
    may_lag = True

    def __enter__(self) -> Self:
        self.db.run("BEGIN")  # a search is many queries, and they must see one state
        return self

    def list_files(self) -> Listing:
        return list_sources(self.workspace, everything=True)

    def parse(self, path: str, text: str) -> list[Passage]:
        return cut_memory(self.workspace, path, text)

    def add(self, path: str, parsed: list[Passage]) -> None:
        name, passages = self.name, parsed[: (1 << FILE_SHIFT) - 8]
        dated = self.workspace.source(path).date
        day = date.fromisoformat(dated) if dated else None
        low, high = ids_between(day, day) if day else (0, (1 << DAY_SHIFT) - 1)
        newest = f"SELECT max(first) FROM {name}_extents WHERE first BETWEEN ? AND ?"
        first = (self.db.run(newest, (low, high))[0][0] or low) + (1 << FILE_SHIFT)
        self.db.insert(name, [(first + n, *one[1:]) for n, one in enumerate(passages)])
        length = sum(len(one.terms) for one in passages)
        self.db.insert(f"{name}_extents", [(path, first, len(passages), length)])
        self.db.insert(f"{name}_unposted", [(first, first + len(passages) - 1)])

    def remove(self, path: str) -> None:
        name = self.name
        for extent in self.db.run(self._extent_query, (path,)):
            within = f"FROM {name} WHERE id BETWEEN ? AND ?"
            forget = f"INSERT INTO {name}_postings ({name}_postings, rowid, terms)"
            self.db.run(f"{forget} SELECT 'delete', id, terms {within}", extent)
            self.db.run(f"DELETE {within}", extent)
        self.db.run(f"DELETE FROM {name}_extents WHERE path = ?", (path,))

    def settle(self, *, is_last: bool) -> None:
        """FTS5 is fastest with many rows in one statement, in the order of their ids."""
        name = self.name
        for statement in (
            f"INSERT INTO {name}_postings (rowid, terms) SELECT id, terms FROM {name}_unposted "
            f"CROSS JOIN {name} ON id BETWEEN first AND last ORDER BY first",
            f"DELETE FROM {name}_unposted",
            f"DELETE FROM {name}_totals",
            f"INSERT INTO {name}_totals SELECT total(passages), total(length) FROM {name}_extents",
        ):
            self.db.run(statement)

    def totals(self) -> tuple[int, float]:
        """How many passages there are, and the mean length of their terms."""
        passages, length = next(iter(self.rows(f"SELECT * FROM {self.name}_totals")), (0, 0))
        return int(passages), length / max(passages, 1)

    def frequency(self, form: Form) -> int:
        source, values = self._holders([[form]])
        return int(self.rows(f"SELECT count(*) FROM ({source})", values)[0][0])

    def holding(
        self,
        groups: Sequence[Sequence[Form]],
        limit: int,
        scope: Scope | None = None,
        between: tuple[int, int] | None = None,
    ) -> list[int]:
        """The newest passages that hold a form of each group."""
        source, values = self._holders(groups)
        if between:
            source += " AND rowid BETWEEN ? AND ?"
            values += between
        if scope and any(scope):
            under = " OR ".join(["instr(path, ?) = 1"] * len(scope.paths))
            test, scope_values = where(
                {
                    "role IN ('', ?)": scope.role or None,
                    "date >= ?": scope.since or None,
                    f"({under})": tuple(scope.paths) or None,
                }
            )
            source += f" AND EXISTS (SELECT 1 FROM {self.name} WHERE id = found.rowid AND {test})"
            values += scope_values
        query = f"SELECT group_concat(rowid) FROM ({source} ORDER BY rowid LIMIT {limit})"
        listed = self.rows(query, values)[0][0]
        return list(map(int, listed.split(","))) if listed else []

    def passages(self, ids: Iterable[int]) -> list[Passage]:
        return self._passages(f"id IN ({','.join(map(str, ids))})")

    def opening_of(self, path: str, most: int) -> list[Passage]:
        """A role file's first passages, and its L0 line wherever that stands."""
        test = "id BETWEEN ? AND ? AND (id < ? OR layer = 'L0')"
        extents = self.rows(self._extent_query, (path,))
        return [row for ids in extents for row in self._passages(test, (*ids, ids[0] + most))]

    def passages_at(self, path: str, line: int, end_line: int) -> list[Passage]:
        """The passages that overlap these lines."""
        test = "id BETWEEN ? AND ? AND end_line >= ? AND line <= ?"
        extents = self.rows(self._extent_query, (path,))
        return [row for ids in extents for row in self._passages(test, (*ids, line, end_line))]

    @property
    def _extent_query(self) -> str:
        return f"SELECT first, first + passages - 1 FROM {self.name}_extents WHERE path = ?"

    def _passages(self, test: str, values: Sequence[Any] = ()) -> list[Passage]:
        return list(
            map(Passage._make, self.rows(f"SELECT * FROM {self.name} WHERE {test}", values))
        )

    def _holders(self, groups: Sequence[Sequence[Form]]) -> tuple[str, list[Any]]:
        """SQL for the ids that hold a form of each group. Terms are quoted, so none is syntax."""
        if not groups:
            return f"SELECT id AS rowid FROM {self.name} AS found WHERE 1", []
        quoted = (
            [f'"{form.term}"{"*" if form.is_prefix else ""}' for form in group] for group in groups
        )
        expression = " AND ".join(f"({' OR '.join(group)})" for group in quoted)
        table = f"{self.name}_postings"
        return f"SELECT rowid AS rowid FROM {table} AS found WHERE {table} MATCH ?", [expression]


def cut_memory(workspace: Workspace, path: str, text: str) -> list[Passage]:
    from muse_cli.memory.passage_cutting import read_passages  # a warm search needs none of it

    file = workspace.memory_file(path, text)
    name = path.rpartition("/")[2].rpartition(".")[0]
    return read_passages(file, name.lstrip("0123456789-_.") if file.source.date else name)
