"""A text, read as a log or as a role file."""

from muse_cli.memory.memory_file import MemoryFile
from muse_cli.memory.source import Source, SourceKind

ROLES = ("build", "qa", "strategy")


def as_log(text, date="2026-03-02"):
    """With no date it is a note, in which only a box or a mark makes an item."""
    kind = SourceKind.LOG if date else SourceKind.NOTE
    return MemoryFile(Source("log.md", kind, date=date), text, ROLES)


def as_note(text):
    return as_log(text, "")


def as_role(text):
    return MemoryFile(Source(".muse/build.md", SourceKind.ROLE, "build"), text, ROLES)
