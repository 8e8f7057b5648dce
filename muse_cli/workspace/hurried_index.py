"""The search index for a caller that cannot wait. What is left to read is read in the background.

Run as a module, with a workspace's folder, this is that background process.
"""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from muse_cli.workspace.discovery import Workspace, open_workspace
from muse_cli.workspace.local import local_path, remove_local
from muse_cli.workspace.search_index import SearchIndex
from muse_cli.workspace.sources import Listing, list_sources

BUILDING = "indexing"  # a file that the background process touches while it works

_SECONDS = 0.1
# So few files are read in less time than a second process would take to start on them.
_FEW_FILES = 64
_SECONDS_FOR_FEW = 1.0
_ROUND_SECONDS = 1.0
_MOST_ROUNDS = 300
_GIVEN_UP_AFTER_SECONDS = 60


class HurriedIndex(SearchIndex):
    def __init__(self, workspace: Workspace) -> None:
        self._listed: Listing | None = list_sources(workspace, everything=True)
        is_small = len(self._listed) <= _FEW_FILES
        super().__init__(workspace, seconds=_SECONDS_FOR_FEW if is_small else _SECONDS)
        if self.unread:
            _start_building(workspace)

    def list_files(self) -> Listing:
        listed, self._listed = self._listed, None
        return super().list_files() if listed is None else listed


def _start_building(workspace: Workspace) -> None:
    flag = local_path(workspace, BUILDING)
    with suppress(OSError):
        if not flag or (
            flag.exists() and abs(time.time() - flag.stat().st_mtime) < _GIVEN_UP_AFTER_SECONDS
        ):
            return
        from subprocess import DEVNULL, Popen

        flag.touch()
        # -P: a `muse_cli` folder that came with the clone must not be imported. No stream is
        # inherited, or the host would wait for it to close.
        Popen(
            [sys.executable, "-P", "-m", __name__, str(workspace.root)],
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=DEVNULL,
            start_new_session=True,
        )


def _build(root: Path) -> None:
    """In rounds, each of which is saved, so that prompts can use the newest logs meanwhile."""
    if hasattr(os, "nice"):
        os.nice(10)
    for _ in range(_MOST_ROUNDS):
        workspace = open_workspace(root)
        with SearchIndex(workspace, seconds=_ROUND_SECONDS) as index:
            if not index.unread:
                remove_local(workspace, BUILDING)
                return
        if flag := local_path(workspace, BUILDING):
            flag.touch()


if __name__ == "__main__":
    _build(Path(sys.argv[1]))
