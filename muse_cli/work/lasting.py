"""The lasting entries: those in MEMORIES.md, and those that a team's branches hold for it."""

from collections.abc import Callable
from datetime import date, timedelta

from muse_cli.markdown.document import append_lines
from muse_cli.memory.layouts.file_names import log_date
from muse_cli.memory.layouts.native import BRANCH_LESSONS
from muse_cli.memory.lessons import Lesson, read_lessons
from muse_cli.store.drafts import Draft
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.sources import branch_lesson_paths, lessons_path
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import split_lines, trim_blank

_TITLE = "# Memories"
_SETTLING_DAYS = 7
_PLACEHOLDER = f"{BRANCH_LESSONS}/.keep.md"


def all_lessons(workspace: Workspace, read: Callable[[str], str | None]) -> list[Lesson]:
    return [one for path in _paths(workspace) for one in read_lessons(read(path) or "", path)]


def unlogged_lessons(catalog: Catalog) -> list[Lesson]:
    """Those that hold and name their kind, but were not made from a statement in the logs."""
    workspace = catalog.workspace

    def read(path: str) -> list[Lesson]:
        stored = catalog.memo(
            "lessons", lambda: read_lessons(workspace.memory_file(path).masked_text, path), of=path
        )
        return list(map(Lesson._make, stored))

    lessons = (one for path in _paths(workspace) if catalog.tokens(path) for one in read(path))
    return [one for one in lessons if one.kind and one.holds and not catalog.logs.called(one.id)]


def _paths(workspace: Workspace) -> list[str]:
    return [lessons_path(workspace), *branch_lesson_paths(workspace)]


def add_lessons(draft: Draft, path: str, lines: list[str]) -> None:
    text = draft.read(path)
    ends_in_list = text.rstrip().rpartition("\n")[2].startswith("- ")
    new = lines if text.strip() else [_TITLE, "", *lines]
    draft.write(path, append_lines(text, new, gap=not ends_in_list))


def gather_lessons(workspace: Workspace, draft: Draft, today: date) -> None:
    """Move into MEMORIES.md what branches remembered, once they are unlikely to go on."""
    target, settled = lessons_path(workspace), f"{today - timedelta(_SETTLING_DAYS)}"
    for path in (one for one in branch_lesson_paths(workspace) if log_date(one) <= settled):
        known = {(one.id, one.text) for one in read_lessons(draft.read(target), target)}
        twice = {
            line
            for one in read_lessons(draft.read(path), path)
            if one.holds and (one.id, one.text) in known
            for line in range(one.line, one.end_line + 1)
        }
        numbered = enumerate(split_lines(draft.read(path)), 1)
        if lines := trim_blank([one for at, one in numbered if at not in twice and one != _TITLE]):
            add_lessons(draft, target, lines)
        draft.delete(path)
        draft.write(_PLACEHOLDER, "Keeps git from taking this folder for renamed.\n")
