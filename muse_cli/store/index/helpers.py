"""Other processes that fill the index. `background` is what they run."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from subprocess import DEVNULL, Popen

from muse_cli.store.workspace import Workspace

_MOST_PROCESSES = 4  # they take turns to write, so more would only wait


def start_filling(workspace: Workspace, *arguments: str) -> "Popen[bytes]":
    # -P: a `muse_cli` folder that came with the clone must not be imported. No stream is
    # inherited, or a host would wait for it to close.
    return Popen(
        [sys.executable, "-P", "-m", f"{__package__}.background", str(workspace.root), *arguments],
        stdin=DEVNULL,
        stdout=DEVNULL,
        stderr=DEVNULL,
        start_new_session=True,
    )


@contextmanager
def helping(workspace: Workspace, tables: str) -> Iterator[None]:
    """Each spare processor works at its own part of a first build. None is relied on."""
    processes = min(os.cpu_count() or 1, _MOST_PROCESSES)
    helpers = []
    try:
        with suppress(OSError):
            for number in range(1, processes):
                helpers.append(start_filling(workspace, tables, str(number / processes)))
        yield
    finally:
        for helper in helpers:
            helper.kill()
            helper.wait()
