"""The index file: opening it, taking turns to write, and doing without it where need be."""

import os
import sqlite3
import time
import unicodedata
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from muse_cli import markdown, memory, store, text
from muse_cli.store.local import local_names, local_path, remove_local
from muse_cli.store.workspace import Workspace

INDEX_FILE = "index.db"

_SIDE_FILES = ("-wal", "-shm", "-journal")
_POLL_SECONDS = 0.001

# Without these, sqlite3 searches for a way to store each such value, which slows inserts.
sqlite3.register_adapter(bool, int)
sqlite3.register_adapter(type(None), lambda _: None)


class Database:
    """One that is corrupt or not this installation's is made anew. One that cannot be written is
    copied for this process, so results are right in every case.
    """

    def __init__(self, workspace: Workspace, patience: float) -> None:
        self.workspace = workspace
        self.path = local_path(workspace, INDEX_FILE)
        self.is_shared = False
        self._patience = patience
        self._connection = sqlite3.connect(":memory:", isolation_level=None)

    def run(self, sql: str, values: Any = ()) -> list[Any]:
        return self._connection.execute(sql, values).fetchall()

    def insert(self, table: str, rows: list[Any]) -> None:
        if rows:
            marks = ", ".join("?" * len(rows[0]))
            self._connection.executemany(f"INSERT INTO {table} VALUES ({marks})", rows)

    def close(self) -> None:
        self._connection.close()

    @contextmanager
    def writing(self, *, waits: bool = True) -> Iterator[None]:
        """One transaction: a kill leaves nothing half done."""
        self._begin(self._patience if waits else 0)
        try:
            yield
            self.run("COMMIT")
        finally:
            if self._connection.in_transaction:
                self.run("ROLLBACK")

    def open_shared(self) -> None:
        assert self.path
        for suffix in _SIDE_FILES:
            local_path(self.workspace, INDEX_FILE + suffix)  # drops planted links
        self._connect(self.path)
        is_current = self._is_current(self._connection)
        self.run("PRAGMA synchronous = OFF")
        if is_current:
            return
        self.run("PRAGMA page_size = 16384")  # a first build makes a quarter of the writes
        self.run("PRAGMA journal_mode = WAL")
        with self.writing():
            if not self._is_current(self._connection):
                if self.run("SELECT 1 FROM sqlite_master"):
                    raise sqlite3.DatabaseError("made by another version, or elsewhere")
                self.run(f"PRAGMA user_version = {self._stamp()}")
        for name in local_names(self.workspace, ""):
            if ".db" in name and not name.startswith(INDEX_FILE):  # an older version's
                remove_local(self.workspace, name)

    def open_private(self, name: str, *, as_copy: bool) -> None:
        self._connect(name)
        if not (as_copy and self.path):
            return
        # A read-only folder has no room for the files that WAL readers share.
        mode = "mode=ro" if os.access(self.path.parent, os.W_OK) else "immutable=1"
        disk = sqlite3.connect(f"{self.path.as_uri()}?{mode}", timeout=0, uri=True)
        try:
            disk.execute("BEGIN")  # fail now if locked: backup() would wait for ever
            if self._is_current(disk):
                disk.backup(self._connection)
        finally:
            disk.close()

    def discard(self) -> None:
        self.close()
        discard_index(self.workspace)

    def _connect(self, name: str | Path) -> None:
        self.close()
        self.is_shared = name == self.path
        self._connection = sqlite3.connect(name, timeout=self._patience, isolation_level=None)

    def _begin(self, patience: float) -> None:
        """SQLite's own waiting backs off so far that it misses the gaps in a long build."""
        self.run("PRAGMA busy_timeout = 0")
        version, deadline = self.run("PRAGMA data_version"), time.monotonic() + patience
        try:
            while True:
                try:
                    self.run("BEGIN IMMEDIATE")
                    return
                except sqlite3.OperationalError as error:
                    if "BUSY" not in error.sqlite_errorname or time.monotonic() >= deadline:
                        raise
                time.sleep(_POLL_SECONDS)
                if version != (version := self.run("PRAGMA data_version")):  # the writer gets on
                    deadline = time.monotonic() + patience
        finally:
            self.run(f"PRAGMA busy_timeout = {int(self._patience * 1000)}")

    def _is_current(self, connection: sqlite3.Connection) -> bool:
        return bool(connection.execute("PRAGMA user_version").fetchone()[0] == self._stamp())

    def _stamp(self) -> int:
        """The inode is in it, so that a database which came with a clone is never believed."""
        assert self.path
        workspace = self.workspace
        facts = (
            (_code_mark(), unicodedata.unidata_version),
            (workspace.roles, workspace.memory_dir, workspace.strategy_path),
            (workspace.config.sources, time.tzname, time.timezone),
            (str(self.path), self.path.stat().st_ino),
        )
        return zlib.crc32(ascii(facts).encode()) % 0x7FFFFFFF + 1


def discard_index(workspace: Workspace) -> None:
    for suffix in ("", *_SIDE_FILES):
        remove_local(workspace, INDEX_FILE + suffix)


def where(conditions: Mapping[str, Any]) -> tuple[str, list[Any]]:
    """SQL for each condition whose value is not None. A tuple fills several places."""
    given = {sql: value for sql, value in conditions.items() if value is not None}
    groups = (value if isinstance(value, tuple) else (value,) for value in given.values())
    return " AND ".join(given) or "1", [value for group in groups for value in group]


def is_unavailable(error: Exception) -> bool:
    """Locked, read-only or out of space, as against damaged."""
    name = getattr(error, "sqlite_errorname", "")
    causes = ("BUSY", "LOCKED", "READONLY", "CANTOPEN", "FULL", "IOERR", "PERM", "PROTOCOL")
    return isinstance(error, OSError) or name.removeprefix("SQLITE_").startswith(causes)


@cache
def _code_mark() -> int:
    """Of the code that fills the index. An upgrade from git may keep the version number."""
    folders = [package.__path__[0] for package in (text, markdown, memory, store)]
    marks = []
    while folders:
        with suppress(OSError), os.scandir(folders.pop()) as entries:
            for entry in entries:
                if entry.name.endswith(".py"):
                    marks.append(entry.stat().st_size ^ entry.stat().st_mtime_ns)
                elif entry.name.isalpha():
                    folders.append(entry.path)
    return sum(marks)
