"""`.muse/.local/`: this machine's caches and sessions. Failing to use it never fails a command."""

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from muse_cli.errors import MuseError
from muse_cli.store.reading import read_bytes, signature
from muse_cli.store.workspace import Workspace

LOCAL = ".muse/.local"
MOST_CONVERSATIONS = 40  # whose state is kept
PART = "part-"

_TRIES = 8
_OWNER_ALONE = 0o700


def local_path(workspace: Workspace, name: str) -> Path | None:
    """A safe place for the file `name`, or None. A clone may have planted links here."""
    folder = workspace.root / LOCAL
    path = folder / name
    try:
        if folder.is_symlink():
            return None
        ignore = folder / ".gitignore"
        if not os.path.lexists(ignore):
            folder.mkdir(mode=_OWNER_ALONE, exist_ok=True)
            replace_quickly(ignore, b"*\n")
        if os.name != "nt" and folder.stat().st_mode & 0o077:  # it holds copies of private logs
            with suppress(OSError):
                folder.chmod(_OWNER_ALONE)
        if os.path.lexists(path) and (path.is_symlink() or not path.is_file()):
            path.unlink()
    except OSError:
        return None
    return path


def local_stamp(workspace: Workspace) -> int:
    """No clone can know it, so a journal or a history that came with one is never believed."""
    try:
        return signature(os.lstat(workspace.root / LOCAL / ".gitignore"))
    except OSError:
        return 0


def local_names(workspace: Workspace, prefix: str | tuple[str, ...]) -> list[str]:
    try:
        return sorted(
            name for name in os.listdir(workspace.root / LOCAL) if name.startswith(prefix)
        )
    except OSError:
        return []


def load_json(workspace: Workspace, name: str) -> Any:
    """What `save_json` stored, or None. Callers check its shape: anyone may have written it."""
    folder = os.path.join(workspace.root, LOCAL)
    path = os.path.join(folder, name)
    if os.path.islink(path) or os.path.islink(folder):
        return None
    try:
        return json.loads(read_bytes(path, name) or b"null")
    except (MuseError, ValueError, RecursionError):
        return None


def save_json(workspace: Workspace, name: str, value: Any) -> None:
    if path := local_path(workspace, name):
        with suppress(OSError):
            replace_quickly(path, json.dumps(value).encode())


def keep_newest(workspace: Workspace, prefix: str, most: int) -> None:
    names = local_names(workspace, prefix)
    if len(names) > most:
        with suppress(OSError):  # another process is at it too
            names.sort(key=lambda name: os.lstat(workspace.root / LOCAL / name).st_mtime_ns)
            for name in names[:-most]:
                remove_local(workspace, name)


def remove_local(workspace: Workspace, name: str) -> None:
    if path := local_path(workspace, name):
        with suppress(OSError):
            path.unlink()


def replace_quickly(path: Path, data: bytes) -> None:
    """Atomic but not durable, which is enough for what can be made again."""
    for tries_left in reversed(range(_TRIES)):
        temporary = path.with_name(f"{PART}{os.getpid()}-{os.urandom(4).hex()}")
        try:
            with open(temporary, "xb") as stream:
                stream.write(data)
            replace_patiently(temporary, path)
            return
        except OSError as error:
            temporary.unlink(missing_ok=True)
            # A writer clears away the parts of killed processes, and cannot tell ours from those.
            if not (tries_left and isinstance(error, FileNotFoundError)):
                raise


def replace_patiently(source: Path, target: Path) -> None:
    """Windows refuses while a reader, an indexer or a virus scanner has either file open."""
    for attempt in range(_TRIES):
        try:
            os.replace(source, target)
            return
        except PermissionError as error:
            if not hasattr(error, "winerror") or attempt == _TRIES - 1:
                raise
            time.sleep(0.005 * 2**attempt)
