"""Failures that a user can act on. Each front end handles them once."""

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
