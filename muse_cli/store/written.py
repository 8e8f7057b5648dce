"""The memory files that muse has changed since the caller's last `bye --commit`."""

from collections.abc import Iterable

from muse_cli.store.caller import caller_id
from muse_cli.store.local import (
    MOST_CONVERSATIONS,
    keep_newest,
    load_json,
    local_stamp,
    remove_local,
    save_json,
)
from muse_cli.store.workspace import Workspace
from muse_cli.text.words import short_id

_PREFIX = "written-"


def note_written(workspace: Workspace, paths: Iterable[str]) -> None:
    known = written_paths(workspace)
    if new := [path for path in paths if path not in known]:
        save_json(workspace, _name(workspace), known + new)
        keep_newest(workspace, _PREFIX, MOST_CONVERSATIONS)


def written_paths(workspace: Workspace) -> list[str]:
    stored = load_json(workspace, _name(workspace))
    return [path for path in stored if isinstance(path, str)] if isinstance(stored, list) else []


def forget_written(workspace: Workspace) -> None:
    remove_local(workspace, _name(workspace))


def _name(workspace: Workspace) -> str:
    """The stamp is in it, so a list that came with a clone is never read."""
    return f"{_PREFIX}{short_id(caller_id(), str(local_stamp(workspace)))}.json"
