"""muse's own layout: role files in `.muse/`, the constitution beside it, and dated logs."""

from collections.abc import Mapping
from datetime import date

from muse_cli.memory.source import Source, SourceKind
from muse_cli.text.patterns import lazy

CONSTITUTION = ("CLAUDE.md", "AGENTS.md", "SOUL.md", "USER.md", "MEMORIES.md", "MEMORY.md")
LESSONS = "MEMORIES.md"
ROLE_ARCHIVE = ".muse/archive"
_LOG_NAME = lazy(r"(\d{4})[-_.](\d\d?)[-_.](\d\d?)(?!\d)")
DATED_FOLDER = lazy(r"\d{4}(?:-\d\d)?|\d\d")


def log_date(path: str) -> str:
    """The date in a file's name, as YYYY-MM-DD; empty if it has none."""
    found = _LOG_NAME.match(path.rpartition("/")[2])
    try:
        return date(*map(int, found.groups())).isoformat() if found else ""
    except ValueError:
        return ""


class NativeLayout:
    def __init__(self, roles: Mapping[str, str], memory_dir: str, strategy: str | None) -> None:
        self._roles = {path: role for role, path in roles.items()}
        self._memory = f"{memory_dir}/".removeprefix("./")
        self._strategy = strategy

    def source_at(self, path: str) -> Source:
        if role := self._roles.get(path):
            return Source(path, SourceKind.ROLE, role, holds_items=True)
        if path == self._strategy:
            return Source(path, SourceKind.STRATEGY)
        if "/" not in path and path[:-3].upper() + ".md" in CONSTITUTION:
            return Source(path, SourceKind.CONSTITUTION)
        day = log_date(path)
        if path.startswith((ROLE_ARCHIVE + "/", self._memory + "archive/")):
            return Source(path, SourceKind.ARCHIVE, date=day)
        folders = path.removeprefix(self._memory).split("/")[:-1]
        if day and all(map(DATED_FOLDER.fullmatch, folders)):
            return Source(path, SourceKind.LOG, date=day, holds_items=True)
        return Source(path, SourceKind.NOTE, date=day, holds_items=not folders)
