"""Where `watch` shows a change: a live screen, lines of text, or lines of JSON."""

import sys
from collections import deque
from collections.abc import Sequence
from datetime import datetime

from muse_cli.insight.changes import Event
from muse_cli.insight.status import Status
from muse_cli.insight.status_screen import status_screen
from muse_cli.output.screen import Line, Size, Span, paragraph, styled, terminal_size
from muse_cli.output.streams import print_json, print_text
from muse_cli.text.safe import one_line

_MOST_RECENT = 8


class View:
    """Plain lines, each flushed at once."""

    def show(self, status: Status | None, events: Sequence[Event], now: datetime) -> None:
        """`status` is None while the workspace cannot be read."""
        for event in events:
            print_text(f"{now:%H:%M:%S} {one_line(event.message)}")
        sys.stdout.flush()

    def redraw(self) -> None:
        """The terminal has a new size."""

    def close(self) -> None:
        """Leave the terminal as it was found."""


class JsonView(View):
    """The last event of each round carries the status that results."""

    def show(self, status: Status | None, events: Sequence[Event], now: datetime) -> None:
        for event in events:
            result = {"status": status} if event is events[-1] else {}
            print_json({"time": now.isoformat(timespec="seconds"), **event.public(), **result})
        sys.stdout.flush()


class ScreenView(View):
    def __init__(self) -> None:
        from rich.console import Console

        self._console = Console(highlight=False)
        self._status: Status | None = None
        self._recent: deque[Line] = deque(maxlen=_MOST_RECENT)
        self._error = ""
        self._console.set_alt_screen(True)
        self._console.show_cursor(False)

    def show(self, status: Status | None, events: Sequence[Event], now: datetime) -> None:
        self._status = status
        for event in events:
            style = {"warning": "yellow", "error": "red"}.get(event.event, "")
            self._error = event.message if event.event == "error" else self._error
            self._recent.append(
                [Span(f"{now:%H:%M:%S} ", "dim"), Span(one_line(event.message), style)]
            )
        self.redraw()

    def redraw(self) -> None:
        size = terminal_size() or Size(80, 24)
        if self._status:
            lines = status_screen(self._status, size._replace(rows=size.rows - 3), scrolls=False)
        else:
            lines = paragraph(self._error, size, "red")
        lines = [*lines[: max(size.rows - 3, 1)], []]
        lines += list(self._recent)[-max(size.rows - len(lines) - 1, 1) :]
        lines.append([Span("q or Ctrl-C stops.", "dim")])
        with self._console:  # one write, so that the screen does not flicker
            self._console.clear()
            self._console.print(styled(lines, size), soft_wrap=True, end="")

    def close(self) -> None:
        self._console.show_cursor(True)
        self._console.set_alt_screen(False)


def choose_view(as_json: bool) -> View:
    if as_json:
        return JsonView()
    if sys.stdout.isatty():
        from rich.console import Console

        if not Console().is_dumb_terminal:
            return ScreenView()
    return View()
