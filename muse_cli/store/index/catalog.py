"""What each file means, kept so that a warm command need not parse."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from muse_cli.errors import MuseError
from muse_cli.memory.directive_states import Assignment, Directive, assignments_of, gather
from muse_cli.memory.directives import DirectiveCopy
from muse_cli.memory.entries import Entry
from muse_cli.memory.items import Mention
from muse_cli.memory.l0 import L0
from muse_cli.memory.pieces import Piece, StatePlace, with_history_joined
from muse_cli.memory.source import SourceKind
from muse_cli.memory.statements import Statement
from muse_cli.store.archived import changed_archives
from muse_cli.store.index import items, logs
from muse_cli.store.index.database import where
from muse_cli.store.index.tables import Tables
from muse_cli.store.sources import Listing, list_sources, list_standing_files, strategy_source
from muse_cli.text.tokens import estimate_tokens

if TYPE_CHECKING:
    from muse_cli.memory.quotes import Quote


class Summary(NamedTuple):
    """What every brief needs of every role file."""

    l0: L0 | None
    copies: list[DirectiveCopy]
    state: StatePlace | None


class LogFile(NamedTuple):
    path: str
    date: str
    tokens: int


class _Rows(NamedTuple):
    """What one file adds to the tables."""

    facts: tuple[object, ...]
    pieces: list[Piece] | None
    mentions: list[Mention]
    entries: list[Entry]
    statements: list[Statement]


class Catalog(Tables[_Rows]):
    name = "catalog"
    least_read = 20  # a brief is no use without the role files and the last few logs
    schema = f"""
        CREATE TABLE facts (path TEXT PRIMARY KEY, kind, date, tokens, faults, summary, boxes);
        CREATE INDEX facts_boxes ON facts (path) WHERE boxes;
        CREATE INDEX facts_date ON facts (date);
        CREATE INDEX facts_faults ON facts (path) WHERE faults != '[]';
        CREATE TABLE pieces (path TEXT PRIMARY KEY, pieces);
        CREATE TABLE memos (path, name, value, PRIMARY KEY (path, name));
        {items.SCHEMA}; {logs.SCHEMA}
    """

    @cached_property
    def items(self) -> items.ItemTables:
        return items.ItemTables(self)

    @cached_property
    def logs(self) -> logs.LogTables:
        return logs.LogTables(self)

    def list_files(self) -> Listing:
        return list_sources(self.workspace)

    def parse(self, path: str, text: str) -> _Rows:
        from muse_cli.memory.damage import faults_of
        from muse_cli.memory.state import current_state

        file = self.workspace.memory_file(path, text)
        source = file.source
        faults = json.dumps(faults_of(text, file.document, path))
        summary = json.dumps(
            (file.l0, file.directives, current_state(file) if source.role else None)
        )
        is_unlisted = source.kind == SourceKind.NOTE and not source.holds_items
        boxes = sum(one.is_open for one in file.mentions) if is_unlisted else 0
        kind = "foreign" if source.is_foreign else source.kind
        facts = (path, kind, source.date, estimate_tokens(text), faults, summary, boxes)
        pieces = None
        if source.kind in (SourceKind.ROLE, SourceKind.CONSTITUTION):
            pieces = with_history_joined(file.pieces) if source.role else file.pieces
        if source.kind == SourceKind.ARCHIVE:
            carried = changed_archives(self.workspace).get(path, ())
            added = [one for one in file.mentions if one.is_open and one.id not in carried]
            return _Rows(facts, pieces, added, [], [])
        mentions = file.mentions if source.holds_items else []
        return _Rows(facts, pieces, mentions, file.entries, file.statements)

    def add(self, path: str, parsed: _Rows) -> None:
        self.db.insert("facts", [parsed.facts])
        if parsed.pieces is not None:
            self.db.insert("pieces", [(path, json.dumps(parsed.pieces))])
        self.items.add(path, parsed.mentions)
        self.logs.add(parsed.entries, parsed.statements)
        self.db.run("DELETE FROM memos WHERE path = ''")

    def remove(self, path: str) -> None:
        self.items.remove(path)
        self.logs.remove(path)
        for table in ("facts", "pieces", "memos"):
            self.db.run(f"DELETE FROM {table} WHERE path = ?", (path,))
        self.db.run("DELETE FROM memos WHERE path = ''")

    def settle(self, *, is_last: bool) -> None:
        if is_last and self.lists_all:
            self.items.settle()

    @cached_property
    def summaries(self) -> dict[str, Summary]:
        """By path, for each role file and the strategy file that could be read."""
        summaries = {}
        for path in filter(None, (*self.workspace.roles.values(), strategy_source(self.workspace))):
            query = "SELECT summary FROM facts WHERE path = ?"
            for (stored,) in self.rows(query, (path,)) if path in self.listing else ():
                l0, copies, state = json.loads(stored)
                summaries[path] = Summary(
                    L0(*l0) if l0 else None,
                    [DirectiveCopy(*one) for one in copies],
                    StatePlace(*state) if state else None,
                )
        return summaries

    @cached_property
    def directives(self) -> list[Directive]:
        copies = [copy for summary in self.summaries.values() for copy in summary.copies]
        return gather(copies, self.workspace.project)

    def waiting_directives(self, role: str) -> list[Assignment]:
        assignments = assignments_of(self.directives, self.workspace.roles, role)
        return [assignment for assignment in assignments if assignment.state != "done"]

    def pieces(self, path: str) -> list[Piece]:
        """For a role file or a file of the constitution."""
        rows = self.rows("SELECT pieces FROM pieces WHERE path = ?", (path,))
        return list(map(Piece._make, json.loads(rows[0][0]))) if rows else []

    def tokens(self, path: str) -> int:
        return sum(row[0] for row in self.rows("SELECT tokens FROM facts WHERE path = ?", (path,)))

    def log_files(
        self, *, on: str | None = None, before: str | None = None, after: str | None = None
    ) -> list[LogFile]:
        """Oldest first."""
        test, values = where(
            {"kind = ?": SourceKind.LOG, "date = ?": on, "date < ?": before, "date > ?": after}
        )
        query = (
            f"SELECT path, date, tokens FROM facts WHERE {test} ORDER BY date, rtrim(path, '.md')"
        )
        return list(map(LogFile._make, self.rows(query, values)))

    def faults(self) -> list[tuple[str, str]]:
        """The code and message for each file that was read in spite of a fault."""
        rows = self.rows("SELECT faults FROM facts WHERE faults != '[]' ORDER BY path")
        return [(code, text) for (stored,) in rows for code, text in json.loads(stored)]

    def faulty_paths(self) -> list[str]:
        rows = self.rows("SELECT path FROM facts WHERE faults != '[]' ORDER BY path")
        return [path for (path,) in rows]

    def unlisted_boxes(self) -> dict[str, int]:
        """By path: open boxes in nested notes, which may or may not be live work."""
        return dict(self.rows("SELECT path, boxes FROM facts WHERE boxes ORDER BY path"))

    def quotes(self, path: str) -> "list[Quote]":
        """Few files are ever quoted from, so each is cut up when it is first wanted."""
        from muse_cli.memory.quotes import Quote

        def read() -> list[Quote]:
            try:
                return self.workspace.memory_file(path).quotes
            except MuseError as error:
                self.workspace.warn_of(error)
                return []

        return list(map(Quote._make, self.memo("quotes", read, of=path)))

    def memo(self, name: str, compute: Callable[[], Any], *, of: str = "") -> Any:
        """`compute()` as JSON gives it back, remembered until any file changes, or the one `of`."""
        if rows := self.rows("SELECT value FROM memos WHERE path = ? AND name = ?", (of, name)):
            return json.loads(rows[0][0])
        state = self.rows("SELECT checksum FROM catalog_checked")
        value = json.dumps(compute())
        if state:
            with suppress(sqlite3.DatabaseError), self.db.writing(waits=False):
                store = "REPLACE INTO memos SELECT ?, ?, ? FROM catalog_checked WHERE checksum = ?"
                self.db.run(store, (of, name, value, state[0][0]))
        return json.loads(value)


class RoleCatalog(Catalog):
    """For a caller that has no time to list the logs. Its items and logs may be out of date."""

    lists_all = False

    def list_files(self) -> Listing:
        return list_standing_files(self.workspace)
