"""After a session's start: getting the caches ready for the hooks that follow."""

import os
from pathlib import Path

from muse_cli.store.index.database import INDEX_FILE
from muse_cli.store.local import local_path, save_json
from muse_cli.store.sources import list_sources
from muse_cli.store.workspace import Workspace

_STAMP = "warmed.json"  # only its time matters


def warm_caches(workspace: Workspace) -> None:
    """Do nothing unless the index has seen a change since the last time."""
    stamp = local_path(workspace, _STAMP)
    if stamp is None or not os.access(stamp.parent, os.W_OK):
        return
    if _changed_at(stamp) > _changed_at(stamp.with_name(INDEX_FILE)):
        return
    from muse_cli.store.index.background import FEW_FILES, SearchIndexSoFar, fill_caches_later

    # A headless host sends its prompt at once, so a small memory is indexed before that.
    if len(list_sources(workspace, everything=True)) <= FEW_FILES:
        with SearchIndexSoFar(workspace):
            pass
    else:
        fill_caches_later(workspace)
    save_json(workspace, _STAMP, True)


def _changed_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0.0
