"""Progress on a terminal."""

import sys
import time

_SECONDS_BETWEEN_UPDATES = 0.1


class FileProgress:
    """One line on stderr that counts files, and is gone when they are done."""

    def __init__(self, title: str, quiet_files: int) -> None:
        self._title = title
        self._quiet_files = quiet_files
        self._shown_at = 0.0

    def __call__(self, done: int, total: int) -> None:
        if total < self._quiet_files:
            return
        line = f"{self._title}: {done:,} of {total:,} files"
        if done == total:
            sys.stderr.write(f"\r{' ' * len(line)}\r")
        elif time.monotonic() - self._shown_at > _SECONDS_BETWEEN_UPDATES:
            self._shown_at = time.monotonic()
            sys.stderr.write(f"\r{line}")
        sys.stderr.flush()
