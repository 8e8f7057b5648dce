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
    CAPTURED = "captured"  # a private digest of a session
    STATE = "state"  # says how the work stands: rewritten, or added to session by session
    TODO = "todo"
    DECISIONS = "decisions"
    REFERENCE = "reference"


class Source(NamedTuple):
    path: str
    kind: SourceKind
    role: str = ""  # whose file it is
    date: str = ""  # the day that it tells of
    holds_items: bool = False  # a box in a backup is a copy, not work
    is_foreign: bool = False  # another tool's: muse changes it only to close an item
    subject: str = ""  # what all its items are about, by its folder

    @property
    def is_diary(self) -> bool:
        """It is made of entries, in which a plain next step is an item."""
        diaries = (SourceKind.LOG, SourceKind.ARCHIVE, SourceKind.CAPTURED)
        return bool(self.date) and self.kind in diaries
