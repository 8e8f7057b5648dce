"""A disposable SQLite database that is checked against the files before it is used."""

import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, Self

from muse_cli import __version__
from muse_cli.errors import MuseError
from muse_cli.store.local import local_path
from muse_cli.store.reading import decode, read_bytes
from muse_cli.store.sources import Listing
from muse_cli.store.workspace import Workspace

Progress = Callable[[int, int], None]

_FILES = """
CREATE TABLE files (path TEXT PRIMARY KEY, signature INTEGER) WITHOUT ROWID;
CREATE TABLE digests (path TEXT PRIMARY KEY, digest BLOB) WITHOUT ROWID;
CREATE TABLE whole (checksum INTEGER)
"""
_UNSETTLED = 0  # the signature of a file that must be read again next time


class Store:
    """Subclasses give a name and a schema, list their files, and say how one is added and removed.

    A store that is corrupt or not this installation's is made anew. One that cannot be written
    is copied for this process, so results are right in every case.
    """

    file_name: str
    schema: str
    # With `seconds`, may the store be read as it stands while another process updates it?
    may_lag = False
    least_read = 1  # with `seconds`, this many files are read however long they take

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
        self._patience = 2.0 if seconds is None else min(seconds, 2.0)
        self._progress = progress
        self._path = local_path(workspace, self.file_name)
        self.listing = self.list_files()
        self.db = sqlite3.connect(":memory:", isolation_level=None)
        self._open()

    def list_files(self) -> Listing:
        raise NotImplementedError

    def add(self, path: str, text: str) -> None:
        raise NotImplementedError

    def remove(self, path: str) -> None:
        raise NotImplementedError

    def text_of(self, data: bytes, path: str) -> str:
        return decode(data, path).text

    def settle(self) -> None:
        """Called after a round of changes, in the same transaction."""

    def depends_on(self) -> str:
        """What the rows depend on, besides the files and muse's own code."""
        return ""

    def rows(self, sql: str, values: Sequence[Any] = ()) -> list[Any]:
        try:
            return self.db.execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:  # damage in a page that opening did not touch
            if not _is_unavailable(error):
                self._discard()
            self._open()
            return self.db.execute(sql, values).fetchall()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.db.close()

    def _open(self) -> None:
        for _ in range(2 if self._path else 0):
            try:
                self._connect()
                self._refresh()
                return
            except (sqlite3.DatabaseError, OSError) as error:
                if _is_unavailable(error):
                    if self._lags():
                        return
                    break
                self._discard()
        self._open_private()

    def _lags(self) -> bool:
        """A caller in a hurry cannot afford a copy. It is told that files are unread."""
        with suppress(sqlite3.DatabaseError, OSError):
            if self.may_lag and self._deadline and self._path and not self.db.in_transaction:
                self.unread = 1
                return _version(self.db) == self._stamp(self._path)
        return False

    def _connect(self) -> None:
        assert self._path
        for suffix in ("-wal", "-shm", "-journal"):
            local_path(self.workspace, self.file_name + suffix)  # drops planted links
        self.db.close()
        self.db = sqlite3.connect(self._path, timeout=self._patience, isolation_level=None)
        stamp = self._stamp(self._path)
        is_current = _version(self.db) == stamp
        self.db.execute("PRAGMA synchronous = OFF")
        if is_current:
            return
        self.db.execute("PRAGMA page_size = 16384")  # a first build makes a quarter of the writes
        self.db.execute("PRAGMA journal_mode = WAL")
        self.db.execute("BEGIN IMMEDIATE")
        if _version(self.db) != stamp:
            if self.db.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise sqlite3.DatabaseError("made by another version, or elsewhere")
            self._create()
            self.db.execute(f"PRAGMA user_version = {stamp}")
        self.db.execute("COMMIT")

    def _open_private(self) -> None:
        """A nameless database spills into a temporary file, if it can, and so bounds memory."""
        for is_copy in (True, False):
            with suppress(sqlite3.DatabaseError, OSError):
                if self._start_private("", is_copy):
                    return
        self._start_private(":memory:", is_copy=False)

    def _start_private(self, name: str, is_copy: bool) -> bool:
        self.db.close()
        self.db = sqlite3.connect(name, isolation_level=None)
        if not is_copy:
            self._create()
        elif not self._copy_from_disk():
            return False
        self._refresh()
        return True

    def _copy_from_disk(self) -> bool:
        if not self._path:
            return False
        # A read-only folder has no room for the files that WAL readers share.
        mode = "mode=ro" if os.access(self._path.parent, os.W_OK) else "immutable=1"
        disk = sqlite3.connect(f"{self._path.as_uri()}?{mode}", timeout=0, uri=True)
        try:
            disk.execute("BEGIN")  # fail now if locked: backup() would wait for ever
            if _version(disk) != self._stamp(self._path):
                return False
            disk.backup(self.db)
            return True
        finally:
            disk.close()

    def _create(self) -> None:
        for statement in f"{_FILES};{self.schema}".split(";"):
            self.db.execute(statement)

    def _discard(self) -> None:
        self.db.close()
        for suffix in ("", "-wal", "-shm") if self._path else ():
            with suppress(OSError):
                os.unlink(f"{self._path}{suffix}")

    def _stamp(self, path: Path) -> int:
        """The inode is in it, so that a database which came with a clone is never believed."""
        facts = (
            __version__,
            _code_size(),
            self.schema,
            self.depends_on(),
            str(path),
            path.stat().st_ino,
        )
        return zlib.crc32(ascii(facts).encode()) % 0x7FFFFFFF + 1

    def _refresh(self) -> None:
        self.unread = 0
        if self.db.execute("SELECT checksum FROM whole").fetchone() == (_checksum(self.listing),):
            return
        self.db.execute("PRAGMA cache_size = -24000")  # KiB: most builds then write each page once
        self.db.execute("BEGIN IMMEDIATE")  # one transaction: a kill leaves nothing half done
        known = dict(self.db.execute("SELECT path, signature FROM files"))
        if known.keys() - self.listing.keys():
            self.listing = self.list_files()  # another process may know of newer files
        for path in known.keys() - self.listing.keys():
            self._forget(path)
        changed = [path for path, mark in self.listing.items() if known.get(path) != mark]
        # Role files first, then the newest logs, in case time runs out.
        changed.sort(key=lambda path: (not path.rpartition("/")[2][:1].isdigit(), path))
        changed.reverse()
        settled = True
        for done, path in enumerate(changed):
            if self._deadline and done >= self.least_read and time.monotonic() > self._deadline:
                self.unread, settled = len(changed) - done, False
                for stale in known.keys() & changed[done:]:
                    self._forget(stale)
                break
            settled &= self._update(path, path in known)
            if self._progress:
                self._progress(done + 1, len(changed))
        self.settle()
        self.db.execute("DELETE FROM whole")
        if settled:
            self.db.execute("INSERT INTO whole VALUES (?)", (_checksum(self.listing),))
        self.db.execute("COMMIT")

    def _forget(self, path: str) -> None:
        self.remove(path)
        self.db.execute("DELETE FROM files WHERE path = ?", (path,))
        self.db.execute("DELETE FROM digests WHERE path = ?", (path,))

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
        same = "SELECT 1 FROM digests WHERE path = ? AND digest = ?"
        if not (is_known and self.db.execute(same, (path, digest)).fetchone()):
            if is_known:
                self.remove(path)
            self.add(path, text)
            self.db.execute("REPLACE INTO digests VALUES (?, ?)", (path, digest))
        settled = _is_settled(location, started)
        mark = self.listing[path] if settled else _UNSETTLED
        self.db.execute("REPLACE INTO files VALUES (?, ?)", (path, mark))
        return settled


@cache
def _code_size() -> int:
    """Of the code that fills the stores. An upgrade from git may keep the version number."""
    package = Path(__file__).parents[2]
    folders = [package / name for name in ("store/index", "text", "markdown", "memory")]
    return sum(
        entry.stat().st_size
        for folder in folders
        for entry in os.scandir(folder)
        if entry.is_file()
    )


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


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


def _is_unavailable(error: Exception) -> bool:
    """Locked, read-only or out of space, as against damaged."""
    name = getattr(error, "sqlite_errorname", "")
    causes = ("BUSY", "LOCKED", "READONLY", "CANTOPEN", "FULL", "IOERR", "PERM", "PROTOCOL")
    return isinstance(error, OSError) or name.removeprefix("SQLITE_").startswith(causes)
