"""Getting the catalog and the search index ready for later hooks, while nobody waits."""

import os
import sys
import time
from pathlib import Path

from muse_cli.workspace.catalog import Catalog
from muse_cli.workspace.discovery import Workspace, open_workspace
from muse_cli.workspace.local import local_path, save_json
from muse_cli.workspace.sources import list_sources

_STAMP = "warmed.json"  # whether the last warming has finished; its own time says when
_FEW_FILES = 60
_FEW_FILES_SECONDS = 1.0
_REST_SECONDS = 60
_LONGEST_SECONDS = 120.0


def warm_stores(workspace: Workspace) -> None:
    """Do nothing unless the catalog has seen a change since the last time."""
    stamp = local_path(workspace, _STAMP)
    if stamp is None or not os.access(stamp.parent, os.W_OK):
        return
    warmed = _changed_at(stamp)
    if warmed > _changed_at(stamp.with_name(Catalog.file_name)):
        return
    # A headless host sends its prompt at once, so a small memory is indexed before that.
    is_small = len(list_sources(workspace, everything=True)) <= _FEW_FILES
    if is_small and _index(workspace, _FEW_FILES_SECONDS):
        save_json(workspace, _STAMP, True)
    elif time.time() - warmed > _REST_SECONDS:
        save_json(workspace, _STAMP, False)
        _detach(workspace)


def _changed_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0


def _index(workspace: Workspace, seconds: float) -> bool:
    """What the prompt hook reads. False if time ran out."""
    from muse_cli.workspace.role_catalog import RoleCatalog
    from muse_cli.workspace.search_index import SearchIndex

    RoleCatalog(workspace, seconds=seconds).db.close()
    with SearchIndex(workspace, seconds=seconds) as index:
        return not index.unread


def _detach(workspace: Workspace) -> None:
    """With none of the hook's pipes, or the host would wait for it."""
    from subprocess import DEVNULL, Popen

    # -P keeps a muse_cli folder in the repository from being imported instead.
    Popen(
        [sys.executable, "-P", "-m", __name__, str(workspace.root)],
        stdin=DEVNULL,
        stdout=DEVNULL,
        stderr=DEVNULL,
        start_new_session=True,
    )


def _main(root: str) -> None:
    if hasattr(os, "nice"):
        os.nice(10)
    workspace = open_workspace(Path(root))
    with Catalog(workspace, seconds=_LONGEST_SECONDS) as catalog:
        is_whole = not catalog.unread
    if _index(workspace, _LONGEST_SECONDS) and is_whole:
        save_json(workspace, _STAMP, True)


if __name__ == "__main__":
    _main(sys.argv[1])
