"""Waking the loop when a file that matters changes, and for no other file."""

import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver, ObservedWatch
from watchdog.observers.polling import PollingObserver

from muse_cli.errors import MuseError
from muse_cli.memory.layouts.native import BRANCH_LESSONS, CONSTITUTION, ROLE_ARCHIVE
from muse_cli.store.roots import git_folders
from muse_cli.store.sources import Listing
from muse_cli.store.workspace import MARKDOWN, Workspace

# Opening and closing a file are events too, and muse's own reads would wake it for ever.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]
_POLL_SECONDS = 0.5


class Folder(NamedTuple):
    path: str
    inode: int  # a folder that was removed and made again needs a new watch
    recursive: bool
    names: frozenset[str]  # in lower case: the entries that matter, besides Markdown
    any_markdown: bool

    def matters(self, path: str, is_folder: bool) -> bool:
        name = os.path.basename(path).lower()
        if name in self.names or path == self.path:
            return True
        if not self.any_markdown:  # git's refs have any name
            return self.recursive and not name.endswith(".lock")
        return name[:1] != "." and (name.endswith(MARKDOWN) or (is_folder and self.recursive))


def folders_of(workspace: Workspace, listing: Listing) -> set[Folder]:
    """`.muse/` and the root are watched flat: below them are muse's caches and the user's code."""
    muse = workspace.root / ".muse"
    wanted = _Wanted()
    wanted.add(muse, any_markdown=True)
    wanted.add(workspace.locate(ROLE_ARCHIVE), any_markdown=True, recursive=True)
    wanted.add(workspace.locate(BRANCH_LESSONS), any_markdown=True)
    with suppress(MuseError):  # an untrusted folder was named when the files were listed
        memory = workspace.check_inside(workspace.memory_dir)
        is_own_folder = not workspace.root.is_relative_to(memory)
        wanted.add(memory, any_markdown=True, recursive=is_own_folder)
    files = [muse / "config.toml", *(workspace.root / name for name in CONSTITUTION)]
    for path in (*files, workspace.root / ".git", workspace.memory_dir, workspace.strategy_path):
        if path:
            wanted.add_entry(path)
    for path in _linked(workspace, listing):
        wanted.add_entry(path)
    if workspace.checkout:
        own, shared = git_folders(workspace.checkout)
        wanted.add_entry(own / "HEAD")
        wanted.add_entry(shared / "packed-refs")
        for folder in (shared / "refs", shared / "reftable", own / "reftable"):
            wanted.add(folder, recursive=True)
    return wanted.folders()


def only_entry(path: Path) -> set[Folder]:
    """For a workspace that cannot be opened: its own folder, and its place in the parent."""
    wanted = _Wanted()
    wanted.add(path, any_markdown=True)
    wanted.add_entry(path / "config.toml")
    return wanted.folders()


def _linked(workspace: Workspace, listing: Listing) -> list[Path]:
    """Where the memory's symlinks lead. An edit there shows in no folder of the workspace."""
    root = str(workspace.root)
    paths = [os.path.join(root, name) for name in listing]
    folders = {os.path.dirname(path) for path in paths}
    linked = {folder for folder in folders if os.path.realpath(folder) != os.path.normpath(folder)}
    return [
        Path(os.path.realpath(path))
        for path in paths
        if os.path.dirname(path) in linked or os.path.islink(path)
    ]


class _Wanted:
    def __init__(self) -> None:
        self._names: dict[str, set[str]] = {}
        self._kinds: dict[str, tuple[bool, bool]] = {}

    def add(self, folder: Path, *, any_markdown: bool = False, recursive: bool = False) -> None:
        self.add_entry(folder)
        self._kinds[os.path.realpath(folder)] = (recursive, any_markdown)

    def add_entry(self, path: Path) -> None:
        """If its folder is not there yet, wait for the folder."""
        while not os.path.isdir(path.parent) and path.parent != path:
            path = path.parent
        self._names.setdefault(os.path.realpath(path.parent), set()).add(path.name.lower())

    def folders(self) -> set[Folder]:
        folders = set()
        for path in {*self._names, *self._kinds}:
            recursive, any_markdown = self._kinds.get(path, (False, False))
            names = frozenset(self._names.get(path, ()))
            with suppress(OSError):
                if os.path.isdir(path):
                    folders.add(Folder(path, os.stat(path).st_ino, recursive, names, any_markdown))
        return folders


class _Handler(events.FileSystemEventHandler):
    def __init__(self, folder: Folder, ring: Callable[[], None]) -> None:
        self._folder, self._ring = folder, ring
        self.is_lost = False  # the folder went, and one made in its place may reuse the inode

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        paths = [os.fsdecode(path) for path in (event.src_path, event.dest_path) if path]
        self.is_lost |= paths[0] == self._folder.path and event.event_type == "deleted"
        if any(self._folder.matters(path, event.is_directory) for path in paths):
            self._ring()


class Alarms:
    def __init__(self, ring: Callable[[], None]) -> None:
        self.is_polling = False
        self._ring = ring
        self._watches: dict[Folder, tuple[ObservedWatch, _Handler]] = {}
        self._observer: BaseObserver = Observer()
        self._observer.start()

    def cover(self, folders: set[Folder]) -> bool:
        """Watch exactly `folders`. True if one is new: it may have changed before its watch."""
        for folder, (watch, handler) in list(self._watches.items()):
            if folder not in folders or handler.is_lost:
                with suppress(KeyError, OSError):
                    self._observer.unschedule(watch)
                del self._watches[folder]
        new = folders - self._watches.keys()
        for folder in new:
            handler = _Handler(folder, self._ring)
            try:
                watch = self._observer.schedule(
                    handler, folder.path, recursive=folder.recursive, event_filter=_CHANGES
                )
            except (FileNotFoundError, NotADirectoryError, PermissionError):
                new = new - {folder}  # its parent's watch tells when it is back
            except OSError:  # the system has no watches left
                if self.is_polling:
                    raise
                self._start_polling()
                return self.cover(folders)
            else:
                self._watches[folder] = watch, handler
        return bool(new)

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()

    def _start_polling(self) -> None:
        self.close()
        self._watches.clear()
        self._observer, self.is_polling = PollingObserver(timeout=_POLL_SECONDS), True
        self._observer.start()
