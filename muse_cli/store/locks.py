"""Writers take turns. The system holds each lock, so a dead process leaves none behind."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from muse_cli.errors import MuseError

PATIENCE_SECONDS = 120.0


@contextmanager
def locked(folders: Iterable[Path], patience: float = PATIENCE_SECONDS) -> Iterator[None]:
    """Hold every folder that exists. All take them in one order, so none can deadlock."""
    deadline = time.monotonic() + patience
    with ExitStack() as held:
        for folder in sorted({os.path.realpath(folder) for folder in folders}):
            if os.path.isdir(folder) and not _lock_folder(folder, deadline, held):
                _lock_file(folder, deadline, held)
        yield


def _lock_folder(folder: str, deadline: float, held: ExitStack) -> bool:
    """Lock the folder itself: no lock file to leave or delete, and no slow import."""
    if sys.platform == "win32":
        return False
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    held.callback(os.close, descriptor)
    pause = 0.002
    while True:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() > deadline:
                raise _busy(folder) from None
            time.sleep(pause)
            pause = min(pause * 2, 0.05)
        except OSError:
            return False  # NFS locks only files that are open for writing
        else:
            return True


def _lock_file(folder: str, deadline: float, held: ExitStack) -> None:
    from filelock import FileLock, Timeout

    path, cache = os.path.join(folder, ".muse.lock"), os.path.join(folder, ".local")
    if os.path.basename(folder) == ".muse":  # out of git's sight, if that can be
        with suppress(OSError):
            os.mkdir(cache)
        if os.path.isdir(cache) and not os.path.islink(cache):
            path = os.path.join(cache, "write.lock")
    if os.path.islink(path):  # planted: opening it would empty the file that it leads to
        os.unlink(path)
    lock = FileLock(path)
    try:
        held.enter_context(lock.acquire(timeout=max(deadline - time.monotonic(), 0)))
    except Timeout:
        raise _busy(folder) from None


def _busy(folder: str) -> MuseError:
    message = f"another process has been writing to {folder} for too long"
    return MuseError("busy", message, "Nothing was changed. Try again.")
