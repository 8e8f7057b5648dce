"""The keyboard, while the live screen is up."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress


@contextmanager
def quitting_on_q(quit_: Callable[[], None]) -> Iterator[None]:
    if not (os.isatty(0) and sys.stdout.isatty()):
        yield
        return
    with _single_keys() as next_key:

        def listen() -> None:
            with suppress(OSError):
                if any(key in b"qQ" for key in iter(next_key, b"")):
                    quit_()

        threading.Thread(target=listen, daemon=True).start()
        yield


@contextmanager
def _single_keys() -> Iterator[Callable[[], bytes]]:
    """Each key as it is pressed, with no echo."""
    if sys.platform == "win32":
        import msvcrt

        yield msvcrt.getch
        return
    import termios
    import tty

    try:
        is_in_front = os.tcgetpgrp(0) == os.getpgrp()
    except OSError:  # the terminal controls no job
        is_in_front = True
    if not is_in_front:  # a job in the background would be stopped for touching the terminal
        yield lambda: b""
        return
    settings = termios.tcgetattr(0)
    tty.setcbreak(0, termios.TCSANOW)
    try:
        yield lambda: os.read(0, 1)
    finally:
        with suppress(termios.error):  # it may have been closed
            termios.tcsetattr(0, termios.TCSANOW, settings)
