"""muse's own layout: role files in `.muse/`, the constitution beside it, and dated logs."""

from collections.abc import Mapping

from muse_cli.memory.layouts.file_names import is_backup_name, is_put_away, log_date, purpose_of
from muse_cli.memory.source import Source, SourceKind

CONSTITUTION = ("CLAUDE.md", "AGENTS.md", "SOUL.md", "USER.md", "MEMORIES.md", "MEMORY.md")
LESSONS = "MEMORIES.md"
BRANCH_LESSONS = ".muse/remembered"  # on their way from a team's branches to LESSONS
ROLE_ARCHIVE = ".muse/archive"
CAPTURED = ".muse/captured"


class NativeLayout:
    def __init__(
        self, roles: Mapping[str, str], memory_dir: str, strategy: str | None, captured: str
    ) -> None:
        self._roles = {path: role for role, path in roles.items()}
        self._memory = f"{memory_dir}/".removeprefix("./")
        self._strategy = strategy
        self._captured = f"{captured}/"

    def source_at(self, path: str) -> Source:
        if role := self._roles.get(path):
            return Source(path, SourceKind.ROLE, role, holds_items=True)
        if path == self._strategy:
            return Source(path, SourceKind.STRATEGY)
        if path[:-3].upper() + ".md" in CONSTITUTION or path.startswith(BRANCH_LESSONS + "/"):
            return Source(path, SourceKind.CONSTITUTION)
        day = log_date(path)
        if path.startswith((ROLE_ARCHIVE + "/", self._memory + "archive/")):
            return Source(path, SourceKind.ARCHIVE, date=day)
        if path.startswith(self._captured):
            return Source(path, SourceKind.CAPTURED, date=day)
        *folders, name = path.removeprefix(self._memory).split("/")
        if not path.startswith(self._memory) or any(map(is_put_away, folders)):
            return Source(path, SourceKind.NOTE, date=day)
        if day:
            return Source(path, SourceKind.LOG, date=day, holds_items=True)
        is_live = not folders or purpose_of(name) in (SourceKind.TODO, SourceKind.STATE)
        is_copy = is_backup_name(name)
        return Source(
            path, SourceKind.NOTE, holds_items=is_live and not is_copy, subject="/".join(folders)
        )
