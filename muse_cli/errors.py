"""Failures that a user can act on. Each front end handles them once."""

import errno
import sys
from collections.abc import Iterable


class MuseError(Exception):
    """A refused request: its cause, and the way out."""

    exit_code = 1

    def __init__(self, code: str, message: str, hint: str = "") -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.hint = hint


class UsageError(MuseError):
    """Wrong usage, or no workspace."""

    exit_code = 2


def nearest(name: str, known: Iterable[str]) -> list[str]:
    """The known names, most like `name` first."""
    from difflib import SequenceMatcher

    wanted = name.casefold()[:200]
    return sorted(known, key=lambda other: -SequenceMatcher(None, wanted, other.casefold()).ratio())


def is_closed_pipe(error: BaseException | None) -> bool:
    """The reader has seen enough. Windows calls that an invalid argument."""
    is_invalid = isinstance(error, OSError) and error.errno == errno.EINVAL and not error.filename
    return isinstance(error, BrokenPipeError) or (is_invalid and sys.platform == "win32")
