"""Several files changed as one: taken back after an error, and finished after a kill."""

import errno
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from muse_cli.errors import MuseError
from muse_cli.store.local import (
    PART,
    load_json,
    local_names,
    local_path,
    local_stamp,
    remove_local,
    save_json,
)
from muse_cli.store.reading import content_mark, read_bytes
from muse_cli.store.replacing import (
    EditedMeanwhileError,
    Write,
    check_unchanged,
    discard,
    put_in_place,
    stage,
)
from muse_cli.store.workspace import Workspace

_STAGED = "staged-"
_JOURNAL = f"{_STAGED}journal.json"


def save(workspace: Workspace, writes: Sequence[Write], placed: list[Write]) -> None:
    """Stage every file before replacing any. `placed` gains one for each that stays changed."""
    staged: dict[Path, Path] = {}
    write, is_stuck = None, False
    try:
        for number, write in enumerate(writes):
            if write.old is not None and not os.access(write.target, os.W_OK):
                raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
            if write.new is not None and (place := local_path(workspace, f"{_STAGED}{number}")):
                with suppress(PermissionError):  # the cache folder may be another user's
                    staged[write.target] = stage(write, place)
        for write in writes:
            check_unchanged(write)
        if len(writes) > 1:
            _write_journal(workspace, writes)
        for write in writes:
            placed.append(_reversed(write))  # first: Ctrl-C may come just after the rename
            put_in_place(write, staged.get(write.target))
    except BaseException as error:
        if isinstance(error, OSError) and write:
            error.filename = workspace.locate(write.name)
        _take_back(placed)
        # A full disk has no room for the old bytes either. The journal then serves the retry.
        is_stuck = bool(placed) and not isinstance(error, EditedMeanwhileError)
        raise
    finally:
        if not is_stuck:
            if len(writes) > 1:
                remove_local(workspace, _JOURNAL)
            for temporary in staged.values():
                discard(temporary)


def _reversed(write: Write) -> Write:
    mode = None
    with suppress(OSError):
        mode = os.stat(write.target).st_mode & 0o7777
    return write._replace(old=write.new, new=write.old, mode=mode)


def _take_back(placed: list[Write]) -> None:
    """The last first, and none past one that fails: moved text is always in one of its places."""
    with suppress(OSError, MuseError, EditedMeanwhileError):
        if placed and _never_landed(placed[-1]):
            placed.pop()
        while placed:
            put_in_place(placed[-1], None)
            placed.pop()


def _never_landed(undo: Write) -> bool:
    return read_bytes(undo.target, undo.name) != undo.old


def finish_interrupted(workspace: Workspace) -> None:
    """Under the lock: complete what a killed writer began, and clear away what it left."""
    names = local_names(workspace, (_STAGED, PART))
    if _JOURNAL in names:
        # What cannot be finished is given up, or it would block every later write.
        with suppress(OSError, MuseError, EditedMeanwhileError):
            pending = _pending(workspace)
            for write, temporary in pending:
                put_in_place(write, temporary)
                workspace.written.append(write.name)
            if pending:
                paths = ", ".join(write.name for write, _ in pending[:5])
                workspace.warn("interrupted", f"finished an interrupted write to {paths}.")
    for name in names:
        remove_local(workspace, name)


def _write_journal(workspace: Workspace, writes: Sequence[Write]) -> None:
    records = [(one.name, str(one.target), _digest(one.old), _digest(one.new)) for one in writes]
    save_json(workspace, _JOURNAL, [local_stamp(workspace), records])


def _pending(workspace: Workspace) -> list[tuple[Write, Path | None]]:
    """The rest of the job; nothing if it had not begun, or if any of its files has moved on."""
    stored, stamp = load_json(workspace, _JOURNAL), local_stamp(workspace)
    if not (stamp and isinstance(stored, list) and stored[:1] == [stamp]):
        return []
    pending = []
    for number, (name, target, old, new) in enumerate(stored[1]):
        present = read_bytes(target, name)
        if _digest(present) == new:
            continue
        temporary = local_path(workspace, f"{_STAGED}{number}") if new else None
        data = read_bytes(temporary, name) if temporary else None
        is_in_place = os.path.realpath(target) == target  # no link has come in since
        if (_digest(present), _digest(data)) != (old, new) or not is_in_place:
            return []
        pending.append((Write(name, Path(target), present, data), temporary))
    return pending if len(pending) < len(stored[1]) else []


def _digest(data: bytes | None) -> str:
    return "" if data is None else content_mark(data)
