"""What markdown-it found in each file, cached so that a warm command need not parse."""

import json
import sqlite3
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property
from typing import Any, NamedTuple

from muse_cli.memory.directive_states import Directive, Share, gather, shares_of
from muse_cli.memory.directives import Copy
from muse_cli.memory.entries import Entry, Statement
from muse_cli.memory.items import Mention
from muse_cli.memory.l0 import L0
from muse_cli.memory.pieces import Piece
from muse_cli.store.index.tables import Store
from muse_cli.store.sources import (
    Listing,
    SourceKinds,
    list_sources,
    list_standing_files,
    log_date,
    strategy_source,
)

MENTION = ", ".join(Mention._fields)
ENTRY = ", ".join(Entry._fields)
STATEMENT = ", ".join(Statement._fields)
_MOST_UNSETTLED_KEYS = 20_000  # bounds the memory of a first build


class Summary(NamedTuple):
    """What every brief needs of every role file."""

    l0: L0 | None
    copies: list[Copy]


class Catalog(Store):
    """`mentions` has every copy of every item; `items` has the deciding copy of each open one."""

    file_name = "catalog.db"
    least_read = 20  # a brief is no use without the role files and the last few logs
    schema = f"""
        CREATE TABLE facts (path TEXT PRIMARY KEY, kind, date, tokens, fault, summary);
        CREATE INDEX facts_date ON facts (date);
        CREATE INDEX facts_fault ON facts (fault) WHERE fault != '';
        CREATE TABLE pieces (path TEXT PRIMARY KEY, pieces);
        CREATE TABLE mentions ({MENTION}, rank);
        CREATE INDEX mentions_key ON mentions (key);
        CREATE INDEX mentions_path ON mentions (path);
        CREATE INDEX mentions_done ON mentions (date) WHERE NOT is_open;
        CREATE TABLE items ({MENTION}, rank, hint_path, hint_line, hint_text);
        CREATE INDEX items_key ON items (key);
        CREATE INDEX items_id ON items (id);
        CREATE INDEX items_role ON items (role, date);
        CREATE INDEX items_priority ON items (priority, date) WHERE priority < 2;
        CREATE INDEX items_path ON items (path);
        CREATE TABLE entries ({ENTRY});
        CREATE INDEX entries_path ON entries (path);
        CREATE INDEX entries_date ON entries (date, time);
        CREATE TABLE statements ({STATEMENT});
        CREATE INDEX statements_path ON statements (path);
        CREATE INDEX statements_kind ON statements (kind, date);
        CREATE INDEX statements_id ON statements (id);
        CREATE TABLE memos (name TEXT PRIMARY KEY, value)
    """

    @cached_property
    def kinds(self) -> SourceKinds:
        return SourceKinds(self.workspace)

    @cached_property
    def _touched_keys(self) -> set[str]:
        return set()

    def list_files(self) -> Listing:
        return list_sources(self.workspace)

    def depends_on(self) -> str:
        workspace = self.workspace
        return f"{workspace.roles} {workspace.memory_dir} {workspace.strategy_path}"

    def add(self, path: str, text: str) -> None:
        from muse_cli.memory.file_facts import read_facts

        kind = self.kinds.kind_of(path)
        date = log_date(path) if kind == "log" else ""
        facts = read_facts(text, path, date, self.kinds, self.workspace.roles)
        summary = json.dumps((facts.l0, facts.copies)) if kind in ("role", "strategy") else None
        self._insert("facts", [(path, kind, date, facts.tokens, facts.fault, summary)])
        self._insert("pieces", [(path, json.dumps(facts.pieces))] if facts.pieces else [])
        self._insert("mentions", facts.ranked_mentions)
        self._insert("entries", facts.entries)
        self._insert("statements", facts.statements)
        self._touched_keys.update(row[1] for row in facts.ranked_mentions)
        if len(self._touched_keys) > _MOST_UNSETTLED_KEYS:
            self.settle()

    def remove(self, path: str) -> None:
        keys = self.db.execute("SELECT key FROM mentions WHERE path = ?", (path,))
        self._touched_keys.update(key for (key,) in keys)
        for table in ("facts", "pieces", "mentions", "entries", "statements"):
            self.db.execute(f"DELETE FROM {table} WHERE path = ?", (path,))

    def settle(self) -> None:
        from muse_cli.memory.item_states import resolve

        for key in self._touched_keys:
            self.db.execute("DELETE FROM items WHERE key = ?", (key,))
            rows = self.db.execute("SELECT * FROM mentions WHERE key = ? ORDER BY rank", (key,))
            self._insert("items", resolve([(Mention(*row[:-1]), row[-1]) for row in rows]))
        self._touched_keys.clear()
        self.db.execute("DELETE FROM memos")

    def summaries(self) -> dict[str, Summary]:
        """By path, for each role file and the strategy file that could be read."""
        return self._summaries

    @cached_property
    def _summaries(self) -> dict[str, Summary]:
        summaries = {}
        for path in filter(None, (*self.workspace.roles.values(), strategy_source(self.workspace))):
            for (stored,) in self.rows("SELECT summary FROM facts WHERE path = ?", (path,)):
                l0, copies = json.loads(stored)
                summaries[path] = Summary(L0(*l0) if l0 else None, [Copy(*one) for one in copies])
        return summaries

    def directives(self) -> list[Directive]:
        copies = [copy for summary in self.summaries().values() for copy in summary.copies]
        return gather(copies, self.workspace.project)

    def waiting_directives(self, role: str) -> list[Share]:
        shares = shares_of(self.directives(), self.workspace.roles, role)
        return [share for share in shares if share.state != "done"]

    def pieces(self, path: str) -> list[Piece]:
        """For a role file or a file of the constitution."""
        rows = self.rows("SELECT pieces FROM pieces WHERE path = ?", (path,))
        return list(map(Piece._make, json.loads(rows[0][0]))) if rows else []

    def tokens(self, path: str) -> int:
        return sum(row[0] for row in self.rows("SELECT tokens FROM facts WHERE path = ?", (path,)))

    def faults(self) -> list[tuple[str, str]]:
        """The code and message for each file that was read in spite of a fault."""
        rows = self.rows("SELECT fault FROM facts WHERE fault != ''")
        return [(code, text) for (stored,) in sorted(rows) for code, text in json.loads(stored)]

    def mentions(self, where: str, values: tuple[Any, ...] = ()) -> list[Mention]:
        rows = self.rows(f"SELECT {MENTION} FROM mentions WHERE {where}", values)
        return list(map(Mention._make, rows))

    def entries(self, where: str, values: tuple[Any, ...] = (), limit: int = -1) -> list[Entry]:
        """Newest first."""
        order = "date DESC, time DESC, rtrim(path, '.md') DESC, line DESC"
        query = f"SELECT {ENTRY} FROM entries WHERE {where} ORDER BY {order} LIMIT {limit}"
        return list(map(Entry._make, self.rows(query, values)))

    def statements(
        self, where: str, values: tuple[Any, ...] = (), limit: int = -1
    ) -> list[Statement]:
        """Newest first."""
        order = "date DESC, rtrim(path, '.md') DESC, line DESC"
        query = f"SELECT {STATEMENT} FROM statements WHERE {where} ORDER BY {order} LIMIT {limit}"
        return list(map(Statement._make, self.rows(query, values)))

    def memo(self, name: str, compute: Callable[[], Any]) -> Any:
        """`compute()` as JSON gives it back, remembered until a file changes."""
        if rows := self.rows("SELECT value FROM memos WHERE name = ?", (name,)):
            return json.loads(rows[0][0])
        state = self.rows("SELECT checksum FROM whole")
        value = json.dumps(compute())
        if state:
            with suppress(sqlite3.DatabaseError):  # never wait for another writer
                self.db.execute("PRAGMA busy_timeout = 0")
                store = "REPLACE INTO memos SELECT ?, ? FROM whole WHERE checksum = ?"
                self.db.execute(store, (name, value, state[0][0]))
        return json.loads(value)

    def _insert(self, table: str, rows: list[Any]) -> None:
        if rows:
            self.db.executemany(
                f"INSERT INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows
            )


class RoleCatalog(Catalog):
    """Without the logs, for a caller that has no time to list them."""

    file_name = "roles.db"

    def list_files(self) -> Listing:
        return list_standing_files(self.workspace)
