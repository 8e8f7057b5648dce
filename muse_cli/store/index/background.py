"""Filling the caches while nobody waits. Run as a module, this is the process that does it."""

import gc
import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from muse_cli.store.index.passages import SearchIndex
from muse_cli.store.local import local_path, remove_local
from muse_cli.store.sources import Listing, list_sources
from muse_cli.store.workspace import Workspace, open_workspace

# So few files are read in less time than a second process would take to start on them.
FEW_FILES = 64

_SECONDS = 0.1
_SECONDS_FOR_FEW = 1.0
_BUILDING = "indexing"  # a file that the process touches while it works
_ROUND_SECONDS = 1.0
_MOST_ROUNDS = 300
_GIVEN_UP_AFTER_SECONDS = 60


class SearchIndexSoFar(SearchIndex):
    """For a caller that cannot wait. What is left is read in the background."""

    def __init__(self, workspace: Workspace) -> None:
        self._listed: Listing | None = list_sources(workspace, everything=True)
        is_small = len(self._listed) <= FEW_FILES
        super().__init__(workspace, seconds=_SECONDS_FOR_FEW if is_small else _SECONDS)
        if self.unread:
            fill_caches_later(workspace)

    def list_files(self) -> Listing:
        listed, self._listed = self._listed, None
        return super().list_files() if listed is None else listed


def fill_caches_later(workspace: Workspace) -> None:
    """Start the process, unless one is at work."""
    flag = local_path(workspace, _BUILDING)
    with suppress(OSError):
        if not flag or (
            flag.exists() and abs(time.time() - flag.stat().st_mtime) < _GIVEN_UP_AFTER_SECONDS
        ):
            return
        from muse_cli.store.index.helpers import start_filling

        flag.touch()
        start_filling(workspace)


def _fill_caches(root: Path) -> None:
    """In rounds, each of which is saved, so that hooks can use the newest logs meanwhile."""
    from muse_cli.store.index.catalog import Catalog

    if hasattr(os, "nice"):
        os.nice(10)
    unfinished: list[type[SearchIndex | Catalog]] = [SearchIndex, Catalog]
    for _ in range(_MOST_ROUNDS):
        workspace = open_workspace(root)
        with unfinished[0](workspace, seconds=_ROUND_SECONDS) as store:
            if not store.unread:
                del unfinished[0]
        if not unfinished:
            break
        if flag := local_path(workspace, _BUILDING):
            flag.touch()
    remove_local(workspace, _BUILDING)


def _help(root: Path, name: str, start: float) -> None:
    from muse_cli.store.index.catalog import Catalog

    for tables in (Catalog, SearchIndex):
        if tables.name == name:
            tables(open_workspace(root), start=start).db.close()


if __name__ == "__main__":
    if sys.argv[2:]:
        gc.disable()  # as in the command that it helps
        _help(Path(sys.argv[1]), sys.argv[2], float(sys.argv[3]))
    else:
        _fill_caches(Path(sys.argv[1]))
