"""A group of the index's tables. It fills when first needed, and is checked against the files."""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, Self

from muse_cli.errors import MuseError
from muse_cli.store.index.database import Database, is_unavailable
from muse_cli.store.reading import decode, read_bytes
from muse_cli.store.sources import Listing
from muse_cli.store.workspace import Workspace

Progress = Callable[[int, int], None]

_SCHEMA = """
    CREATE TABLE {name}_files (path TEXT PRIMARY KEY, signature INTEGER, digest BLOB) WITHOUT ROWID;
    CREATE TABLE {name}_checked (checksum INTEGER)
"""
_UNSETTLED = 0  # the signature of a file that must be read again next time
_ROUND_SECONDS = 0.25  # then what was read is saved, and other processes get a turn
_GAP_SECONDS = 0.003
_PATIENCE_SECONDS = 2.0


class Tables:
    """Subclasses give a name and a schema, list their files, and add and remove one."""

    name: str
    schema: str  # `{name}` stands for the name
    # With `seconds`, may the tables be read as they stand while another process updates them?
    may_lag = False
    least_read = 1  # with `seconds`, this many files are read however long they take
    lists_all = True  # or else the files that are not listed stay as they are

    def __init__(
        self,
        workspace: Workspace,
        *,
        seconds: float | None = None,
        progress: Progress | None = None,
    ) -> None:
        """With `seconds`, stop reading files after that long; `unread` counts the rest."""
        self.workspace = workspace
        self.unread = 0
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self._progress = progress
        self.listing = self.list_files()
        patience = _PATIENCE_SECONDS if seconds is None else min(seconds, _PATIENCE_SECONDS)
        self.db = Database(workspace, patience)
        self._open()

    def list_files(self) -> Listing:
        raise NotImplementedError

    def add(self, path: str, text: str) -> None:
        raise NotImplementedError

    def remove(self, path: str) -> None:
        raise NotImplementedError

    def text_of(self, data: bytes, path: str) -> str:
        return decode(data, path).text

    def settle(self, *, is_last: bool) -> None:
        """Called after each round of changes, in the same transaction."""

    def rows(self, sql: str, values: Any = ()) -> list[Any]:
        try:
            return self.db.run(sql, values)
        except sqlite3.DatabaseError as error:  # damage in a page that opening did not touch
            if not is_unavailable(error):
                self.db.discard()
            self._open()
            return self.db.run(sql, values)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def _open(self) -> None:
        for _ in range(2 if self.db.path else 0):
            is_open = False
            try:
                self.db.open_shared()
                is_open = True
                self._refresh()
                return
            except (sqlite3.DatabaseError, OSError) as error:
                if "no such module" in str(error):
                    hint = "Use a Python whose SQLite has it, or search with --literal."
                    raise MuseError("no-fts5", "searching needs SQLite's FTS5", hint) from None
                if not is_unavailable(error):
                    self.db.discard()
                elif is_open and self.may_lag and self._deadline and self._exist():
                    self.unread = 1  # a caller in a hurry cannot afford a copy
                    return
                else:
                    break
        # A nameless database spills into a temporary file, if it can, and so bounds memory.
        for as_copy in (True, False):
            with suppress(sqlite3.DatabaseError, OSError):
                self.db.open_private("", as_copy=as_copy)
                self._refresh()
                return
        self.db.open_private(":memory:", as_copy=False)
        self._refresh()

    def _exist(self) -> bool:
        return bool(
            self.db.run("SELECT 1 FROM sqlite_master WHERE name = ?", (f"{self.name}_checked",))
        )

    def _refresh(self) -> None:
        self.unread = 0
        if not self._exist():
            with self.db.writing():
                for statement in [] if self._exist() else f"{_SCHEMA};{self.schema}".split(";"):
                    self.db.run(statement.format(name=self.name))
        if self._is_fresh():
            return
        self.db.run("PRAGMA cache_size = -24000")  # KiB: most builds then write each page once
        tried: dict[str, bool] = {}  # each file that this process has read: is it settled?
        while True:
            with self.db.writing():
                is_last = self._read_some(tried)
                self.settle(is_last=is_last)
                self.db.run(f"DELETE FROM {self.name}_checked")
                if is_last and self.lists_all and not self.unread and all(tried.values()):
                    self.db.insert(f"{self.name}_checked", [(_checksum(self.listing),)])
            if is_last:
                return
            time.sleep(_GAP_SECONDS)

    def _is_fresh(self) -> bool:
        if self.lists_all:
            checked = self.db.run(f"SELECT checksum FROM {self.name}_checked")
            return checked == [(_checksum(self.listing),)]
        query = f"SELECT 1 FROM {self.name}_files WHERE path = ? AND signature = ?"
        return all(self.db.run(query, listed) for listed in self.listing.items())

    def _read_some(self, tried: dict[str, bool]) -> bool:
        """One round. True if no other is to follow."""
        known = dict(self.db.run(f"SELECT path, signature FROM {self.name}_files"))
        if self.lists_all and known.keys() - self.listing.keys():
            self.listing = self.list_files()  # another process may know of newer files
            for path in known.keys() - self.listing.keys():
                self._forget(path)
        changed = [
            path
            for path, mark in self.listing.items()
            if known.get(path) != mark and path not in tried
        ]
        # Role files first, then the newest logs, in case time runs out.
        changed.sort(
            key=lambda path: (not path.rpartition("/")[2][:1].isdigit(), path), reverse=True
        )
        total, round_ends = len(tried) + len(changed), time.monotonic() + _ROUND_SECONDS
        for done, path in enumerate(changed):
            if (
                self._deadline
                and len(tried) >= self.least_read
                and time.monotonic() > self._deadline
            ):
                self.unread = len(changed) - done
                for stale in known.keys() & changed[done:]:
                    self._forget(stale)
                break
            if done and time.monotonic() > round_ends:
                return False
            tried[path] = self._update(path, path in known)
            if self._progress:
                self._progress(len(tried), total)
        return True

    def _forget(self, path: str) -> None:
        self.remove(path)
        self.db.run(f"DELETE FROM {self.name}_files WHERE path = ?", (path,))

    def _update(self, path: str, is_known: bool) -> bool:
        """Read one file. False if its signature cannot be relied on yet."""
        from hashlib import blake2b

        location = os.path.join(self.workspace.root, path)
        started = time.time_ns()
        try:
            if not path.isprintable():
                raise MuseError("unreadable", f"{path!a} has a name that is not text", "Rename it.")
            data = read_bytes(location, path) or b""
            text = self.text_of(data, path)
        except MuseError as error:
            self.workspace.warn_of(error)
            if is_known:
                self._forget(path)
            return False
        digest = blake2b(data, digest_size=16).digest()
        same = f"SELECT 1 FROM {self.name}_files WHERE path = ? AND digest = ?"
        if not (is_known and self.db.run(same, (path, digest))):
            if is_known:
                self.remove(path)
            self.add(path, text)
        settled = _is_settled(location, started)
        mark = self.listing[path] if settled else _UNSETTLED
        self.db.run(f"REPLACE INTO {self.name}_files VALUES (?, ?, ?)", (path, mark, digest))
        return settled


def _checksum(listing: Listing) -> int:
    names = zlib.crc32("\0".join(listing).encode("utf-8", "replace"))
    return hash((names, *listing.values()))


def _is_settled(location: str, read_at: int) -> bool:
    """A second edit within one tick of the file system's clock would keep the signature."""
    try:
        status = os.stat(location)
    except OSError:
        return False
    changed_at = status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns
    tick = 30_000_000 if changed_at % 10_000_000 else 2_500_000_000
    return abs(read_at - changed_at) > tick
