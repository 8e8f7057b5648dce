"""A group of the index's tables. It fills when first needed, and is checked against the files."""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any, Generic, NamedTuple, Self, TypeVar

from muse_cli.errors import MuseError
from muse_cli.store.index.database import Database, is_unavailable
from muse_cli.store.reading import content_mark, decode, read_bytes, signature
from muse_cli.store.sources import Listing
from muse_cli.store.workspace import Workspace

Progress = Callable[[int, int], None]

_SCHEMA = """
    CREATE TABLE {name}_files (path TEXT PRIMARY KEY, signature INTEGER, content) WITHOUT ROWID;
    CREATE TABLE {name}_checked (checksum INTEGER)
"""
_UNSETTLED = 0  # the signature of a file that must be read again next time
_ROUND_SECONDS = 0.25  # then what was read is saved, and other processes get a turn
_MANY_FILES = 200
_PATIENCE_SECONDS = 2.0


Parsed = TypeVar("Parsed")
_Known = dict[str, tuple[int, str]]  # each file's signature and content mark, as last stored


class _Reading(NamedTuple):
    path: str
    content: str  # its mark; empty if the file could not be read
    is_settled: bool = False
    parsed: Any = None  # None if the tables have this content already


class Tables(Generic[Parsed]):
    """Subclasses give a name and a schema, list their files, and parse, add and remove one.

    Files are parsed outside any transaction, so processes that meet on a large job share it.
    """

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
        start: float | None = None,
    ) -> None:
        """With `seconds`, stop reading files after that long; `unread` counts the rest.

        A helper is told where to `start` in the files that are left, from 0 to 1.
        """
        self._start = start
        self.workspace = workspace
        self.unread = 0
        self._deadline = None if seconds is None else time.monotonic() + seconds
        self._progress = progress
        self.listing = self.list_files()
        self._is_listing_old = False
        patience = _PATIENCE_SECONDS if seconds is None else min(seconds, _PATIENCE_SECONDS)
        self.db = Database(workspace, patience)
        self._open()

    def list_files(self) -> Listing:
        raise NotImplementedError

    def parse(self, path: str, text: str) -> Parsed:
        raise NotImplementedError

    def add(self, path: str, parsed: Parsed) -> None:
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
        is_new = not self._exist() and self._create()
        if self._is_fresh():
            return
        self.db.run("PRAGMA cache_size = -24000")  # KiB: most builds then write each page once
        if self._start is not None or self._deadline or len(self.listing) < _MANY_FILES:
            self._fill(self._start or 0)
        elif is_new and self.db.is_shared:
            from muse_cli.store.index.helpers import helping

            with helping(self.workspace, self.name):
                self._fill(0)
        else:
            self._fill(hash(str(os.getpid())) % 100 / 100)  # away from any other that is at it
        if self._is_listing_old and not self.unread:  # its text may have moved to a new file
            self.listing = self.list_files()
            self._fill(0)

    def _create(self) -> bool:
        """False if another process was first."""
        with self.db.writing():
            if self._exist():
                return False
            for statement in f"{_SCHEMA};{self.schema}".split(";"):
                self.db.run(statement.format(name=self.name))
        return True

    def _is_fresh(self) -> bool:
        if self.lists_all:
            checked = self.db.run(f"SELECT checksum FROM {self.name}_checked")
            return checked == [(_checksum(self.listing),)]
        query = f"SELECT 1 FROM {self.name}_files WHERE path = ? AND signature = ?"
        return all(self.db.run(query, listed) for listed in self.listing.items())

    def _fill(self, start: float) -> None:
        """In rounds, each of which is saved."""
        tried: dict[str, bool] = {}  # each file that this process has stored: is it settled?
        known = self._known()
        left = self._changed(known, tried)
        total, is_last = len(left), False
        while not is_last:
            at = int(start * len(left))
            readings = []
            for reading in self._read_some(left[at:] + left[:at], known, len(tried)):
                readings.append(reading)
                if self._progress:
                    self._progress(max(total - len(left), 0) + len(readings), total)
            with self.db.writing():
                before, known = known, self._known()
                for one in readings:  # what another has stored meanwhile may be newer
                    if known.get(one.path) == before.get(one.path):
                        self._store(one, one.path in known)
                        tried[one.path] = one.is_settled
                self._forget_missing(known)
                left = self._changed(known, tried)
                is_last = not left or self._is_late(len(tried))
                self._end_round(left, known, is_last=is_last, is_settled=all(tried.values()))
        if self._progress and total:
            self._progress(total, total)  # a helper may have read the last ones

    def _known(self) -> _Known:
        rows = self.db.run(f"SELECT path, signature, content FROM {self.name}_files")
        return {path: (mark, content) for path, mark, content in rows}

    def _changed(self, known: _Known, tried: dict[str, bool]) -> list[str]:
        """Role files first, then the newest logs, in case time runs out."""
        changed = (
            path
            for path, mark in self.listing.items()
            if path not in tried and (path not in known or known[path][0] != mark)
        )
        return sorted(
            changed,
            key=lambda path: (not path.rpartition("/")[2][:1].isdigit(), path),
            reverse=True,
        )

    def _is_late(self, files_read: int) -> bool:
        is_over = self._deadline and time.monotonic() > self._deadline
        return bool(is_over) and files_read >= self.least_read

    def _read_some(self, paths: list[str], known: _Known, earlier: int) -> Iterator[_Reading]:
        round_ends = time.monotonic() + _ROUND_SECONDS
        for done, path in enumerate(paths):
            if self._is_late(earlier + done) or (done and time.monotonic() > round_ends):
                return
            yield self._read(path, known[path][1] if path in known else "")

    def _read(self, path: str, stored_content: str) -> _Reading:
        location = os.path.join(self.workspace.root, path)
        started = time.time_ns()
        try:
            if not path.isprintable():
                raise MuseError("unreadable", f"{path!a} has a name that is not text", "Rename it.")
            data = read_bytes(location, path) or b""
            text = self.text_of(data, path)
        except MuseError as error:
            self.workspace.warn_of(error)
            return _Reading(path, "")
        status = _status_of(location)
        self._is_listing_old |= not status or signature(status) != self.listing[path]
        content, is_settled = content_mark(data), bool(status and _is_settled(status, started))
        parsed = None if content == stored_content else self.parse(path, text)
        return _Reading(path, content, is_settled, parsed)

    def _store(self, reading: _Reading, is_known: bool) -> None:
        path, content, is_settled, parsed = reading
        if is_known and (parsed is not None or not content):
            self._forget(path)
        if parsed is not None:
            self.add(path, parsed)
        if content:
            mark = self.listing[path] if is_settled else _UNSETTLED
            self.db.run(f"REPLACE INTO {self.name}_files VALUES (?, ?, ?)", (path, mark, content))

    def _forget_missing(self, known: _Known) -> None:
        if self.lists_all and known.keys() - self.listing.keys():
            self.listing = self.list_files()  # another process may know of newer files
            for path in known.keys() - self.listing.keys():
                self._forget(path)
                del known[path]

    def _end_round(
        self, left: list[str], known: _Known, *, is_last: bool, is_settled: bool
    ) -> None:
        if is_last:
            self.unread = len(left)
            for stale in known.keys() & left:
                self._forget(stale)
        self.settle(is_last=is_last)
        self.db.run(f"DELETE FROM {self.name}_checked")
        if self.lists_all and is_settled and not left:
            self.db.insert(f"{self.name}_checked", [(_checksum(self.listing),)])

    def _forget(self, path: str) -> None:
        self.remove(path)
        self.db.run(f"DELETE FROM {self.name}_files WHERE path = ?", (path,))


def _checksum(listing: Listing) -> int:
    names = zlib.crc32("\0".join(listing).encode("utf-8", "replace"))
    return hash((names, *listing.values()))


def _status_of(location: str) -> os.stat_result | None:
    with suppress(OSError):
        return os.stat(location)
    return None


def _is_settled(status: os.stat_result, read_at: int) -> bool:
    """A second edit within one tick of the file system's clock would keep the signature."""
    changed_at = status.st_mtime_ns if os.name == "nt" else status.st_ctime_ns
    tick = 30_000_000 if changed_at % 10_000_000 else 2_500_000_000
    return abs(read_at - changed_at) > tick
