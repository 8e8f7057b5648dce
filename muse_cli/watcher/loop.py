"""Sleep until something changes, look again, and say what differs."""

import os
import signal
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path
from queue import Empty, SimpleQueue

from muse_cli.errors import MuseError
from muse_cli.insight.changes import (
    Event,
    Snapshot,
    changes_between,
    list_watched,
    warm_index,
)
from muse_cli.insight.status import status as read_status
from muse_cli.store import clock
from muse_cli.store.workspace import Workspace, open_workspace
from muse_cli.text.safe import count
from muse_cli.watcher.alarms import Alarms, folders_of, only_entry
from muse_cli.watcher.keys import quitting_on_q
from muse_cli.watcher.views import View, choose_view

_QUIET_SECONDS = 0.06  # an editor's save is several events, with the file missing between them
_LONGEST_BURST_SECONDS = 0.3
_INDEX_SECONDS = 0.25  # at a time, so that a first index delays no change
_SIGNALS = {"SIGINT": "stop", "SIGTERM": "stop", "SIGHUP": "stop", "SIGWINCH": "redraw"}
_POLLING = "the system has no file watches left, so muse looks twice a second"


def watch(start: Path, as_json: bool) -> None:
    root = open_workspace(start).root
    clock.now()  # a bad MUSE_NOW is wrong usage, to be reported before the screen is taken
    calls: SimpleQueue[str] = SimpleQueue()  # the one queue that a signal handler may use
    with (
        _signals_to(calls),
        quitting_on_q(lambda: calls.put("stop")),
        closing(Alarms(lambda: calls.put("change"))) as alarms,
        closing(choose_view(as_json)) as view,
    ):
        watcher = _Watcher(start, root, alarms, view)
        reasons = {"change"}
        while "stop" not in reasons:
            if "change" in reasons:
                watcher.look()
            if "redraw" in reasons:
                view.redraw()
            reasons = _wait(calls, 0 if watcher.index_some() else _until_midnight())


class _Watcher:
    def __init__(self, start: Path, root: Path, alarms: Alarms, view: View) -> None:
        self._start, self._root, self._alarms, self._view = start, root, alarms, view
        self._workspace: Workspace | None = None
        self._last: Snapshot | None = None
        self._troubles: list[Event] = []
        self._unindexed: float = 0

    def look(self) -> None:
        now = clock.now()
        try:
            self._workspace, snapshot = self._read(now)
        except (MuseError, OSError) as error:  # a branch may have no workspace; the next one may
            is_new = self._alarms.cover(only_entry(self._root / ".muse"))
            if is_new and getattr(error, "code", "") == "no-workspace":
                self.look()  # it may have come back before the watch was set
                return
            self._workspace = None
            message = f"{error}. {getattr(error, 'hint', '')}".rstrip()
            self._view.show(None, self._new([Event("error", f"error: {message}")]), now)
            return
        status = snapshot.status
        if self._last:
            events = changes_between(self._last, snapshot)
        else:
            sizes = f"{count(len(status.roles), 'role')}, {count(len(snapshot.files), 'file')}"
            events = [Event("start", f"watching {status.project}: {sizes}")]
        warnings = [notice.message for notice in self._workspace.notices]
        warnings += [_POLLING] if self._alarms.is_polling else []
        events += self._new([Event("warning", f"warning: {text}") for text in warnings])
        if not self._last or self._last.files != snapshot.files:
            self._unindexed = float("inf")
        self._last = snapshot
        self._view.show(status, events, now)

    def index_some(self) -> bool:
        """True if there is more to do. An index that cannot be written makes no headway."""
        before, self._unindexed = self._unindexed, 0
        if self._workspace and before:
            with suppress(MuseError, OSError):  # a search makes its own index if need be
                left = warm_index(self._workspace, _INDEX_SECONDS)
                self._unindexed = left if left < before else 0
        return bool(self._unindexed)

    def _read(self, now: datetime) -> tuple[Workspace, Snapshot]:
        """The watches are set before the files are read, so no change falls between the two."""
        while True:
            workspace = open_workspace(self._start)
            files = list_watched(workspace)
            if not self._alarms.cover(folders_of(workspace, files)):
                return workspace, Snapshot(files, read_status(workspace, now))

    def _new(self, troubles: list[Event]) -> list[Event]:
        """Each trouble is told once, for as long as it lasts."""
        new = [trouble for trouble in troubles if trouble not in self._troubles]
        self._troubles = troubles
        return new


def _wait(calls: SimpleQueue[str], seconds: float) -> set[str]:
    """Why the loop was woken, once a burst of events is over."""
    deadline = time.monotonic() + seconds
    reasons: set[str] = set()
    while not reasons:
        left = max(deadline - time.monotonic(), 0)
        try:
            # On Windows, Ctrl-C does not interrupt a wait.
            reasons.add(calls.get(timeout=min(left, 1) if os.name == "nt" else left))
        except Empty:
            if time.monotonic() >= deadline:
                return {"change"} if seconds else set()
    end = time.monotonic() + _LONGEST_BURST_SECONDS
    with suppress(Empty):
        while "stop" not in reasons and time.monotonic() < end:
            reasons.add(calls.get(timeout=_QUIET_SECONDS))
    return reasons


def _until_midnight() -> float:
    """Ages and the sparkline move on with the date."""
    now = datetime.now()
    midnight = datetime.combine(now.date() + timedelta(1), datetime.min.time())
    return (midnight - now).total_seconds() + 1


@contextmanager
def _signals_to(calls: SimpleQueue[str]) -> Iterator[None]:
    reasons = {
        getattr(signal, name): why for name, why in _SIGNALS.items() if hasattr(signal, name)
    }
    if signal.getsignal(hangup := getattr(signal, "SIGHUP", signal.SIGINT)) is signal.SIG_IGN:
        del reasons[hangup]  # under nohup
    before = {one: signal.signal(one, lambda got, _: calls.put(reasons[got])) for one in reasons}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
