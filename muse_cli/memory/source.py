"""A file of memory, and what is known of it before it is read."""

from enum import StrEnum
from typing import NamedTuple


class SourceKind(StrEnum):
    CONSTITUTION = "constitution"
    ROLE = "role"
    STRATEGY = "strategy"
    LOG = "log"
    NOTE = "note"
    ARCHIVE = "archive"


class Source(NamedTuple):
    path: str
    kind: SourceKind
    role: str = ""  # whose file it is
    date: str = ""  # the day that it tells of
    holds_items: bool = False  # a box in a backup is a copy, not work

    @property
    def is_diary(self) -> bool:
        """It is made of entries, in which a plain next step is an item."""
        return bool(self.date) and self.kind in (SourceKind.LOG, SourceKind.ARCHIVE)
