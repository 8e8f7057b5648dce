"""What was sent and fetched, one JSON line a command, for `muse stats`.

A line holds numbers, a role and a place, never a query or the memory's words. Every reading
command passes through here, so there is no lock, no database and no record class to build.
"""

import json
import os
import zlib
from collections.abc import Collection
from contextlib import suppress
from typing import Any

from muse_cli.errors import MuseError
from muse_cli.store import clock
from muse_cli.store.host_session import host_session_id
from muse_cli.store.local import LOCAL, local_path, remove_local
from muse_cli.store.reading import read_bytes
from muse_cli.store.workspace import Workspace

MAX_BYTES = 256 * 1024  # of each of the two files

_NEWER, _OLDER = "counters.jsonl", "counters-older.jsonl"
_APPEND = os.O_WRONLY | os.O_APPEND | os.O_CREAT | getattr(os, "O_BINARY", 0)


def count_brief(
    workspace: Workspace,
    role: str,
    host_id: str,
    tokens: tuple[int | None, int, int],
    max_bytes: int | None,
    loaded: Collection[str],
) -> None:
    """`tokens` is the budget, what was used of it, and the full load."""
    budget, used, full_load = tokens
    limits = {"budget": budget or 0, "max_bytes": max_bytes or 0, "loaded": sorted(loaded)}
    count_command(
        workspace, "brief", host_id, role=role, tokens=used, full_load=full_load, **limits
    )


def read_counters(workspace: Workspace) -> list[Any]:
    """Oldest first. Callers check each one's shape: anyone may have written it."""
    records = []
    for name in (_OLDER, _NEWER):
        path = workspace.root / LOCAL / name
        if path.is_symlink() or path.parent.is_symlink():
            continue
        with suppress(MuseError):
            for line in (read_bytes(path, name) or b"").splitlines():
                with suppress(ValueError, RecursionError):  # torn by a full disk
                    records.append(json.loads(line))
    return records


def clear_counters(workspace: Workspace) -> None:
    for name in (_OLDER, _NEWER):
        remove_local(workspace, name)


def count_command(
    workspace: Workspace, kind: str, host_id: str | None = None, **fields: Any
) -> None:
    # A config.toml that cannot be read may be the one that says `stats = false`.
    if not workspace.config.stats or workspace.config_fault:
        return
    with suppress(OSError, ValueError, MuseError):
        host_id = host_session_id() if host_id is None else host_id
        host = zlib.crc32(host_id.encode("utf-8", "replace"))
        record = {"kind": kind, "at": int(clock.now().timestamp()), "host": host, **fields}
        kept = {name: value for name, value in record.items() if value}
        if path := local_path(workspace, _NEWER):
            # One appending write is whole even beside other writers. The newline goes first,
            # so that a torn line spoils no other.
            descriptor = os.open(path, _APPEND, 0o666)
            try:
                os.write(descriptor, b"\n" + json.dumps(kept, separators=(",", ":")).encode())
                is_full = os.fstat(descriptor).st_size > MAX_BYTES
            finally:
                os.close(descriptor)
            if is_full and path.stat().st_size > MAX_BYTES:  # another may have just turned it over
                os.replace(path, path.with_name(_OLDER))
