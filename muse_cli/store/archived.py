"""Archived logs that have changed since `archive` moved them.

git follows a move, so what another branch added to such a log lands in the archive. Each run of
`archive` therefore leaves a record of what it moved, and what is open beyond that is live work.
"""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache

from muse_cli.errors import MuseError
from muse_cli.store.reading import read_text
from muse_cli.store.workspace import Workspace
from muse_cli.text.words import short_id

_PREFIX = ".moved-"


def record_of(workspace: Workspace, moved: Mapping[str, tuple[int, list[str]]]) -> tuple[str, str]:
    """A path and a text. `moved` has each log's new path, size and the ids that are open in it."""
    folder = workspace.relative(workspace.memory_dir / "archive")
    text = json.dumps({path.removeprefix(f"{folder}/"): facts for path, facts in moved.items()})
    return f"{folder}/{_PREFIX}{short_id(text)}.json", f"{text}\n"


@lru_cache(maxsize=1)
def changed_archives(workspace: Workspace) -> dict[str, list[str]]:
    """By path, the ids that were open in it when it was moved."""
    folder, changed = workspace.memory_dir / "archive", {}
    with suppress(OSError, MuseError):
        names = os.listdir(workspace.check_inside(folder))
        for name in (one for one in names if one.startswith(_PREFIX)):
            with suppress(MuseError, ValueError, TypeError, AttributeError, RecursionError):
                record = json.loads(read_text(workspace.check_same_kind(folder / name), name) or "")
                for log, (size, ids) in record.items():
                    with suppress(OSError):
                        if ".." not in log and os.stat(f"{folder}/{log}").st_size != size:
                            changed[workspace.relative(f"{folder}/{log}")] = list(ids)
    return changed
