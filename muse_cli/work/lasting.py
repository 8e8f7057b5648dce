"""The lasting entries: those in MEMORIES.md, and those that a team's branches hold for it."""

from collections.abc import Callable

from muse_cli.markdown.document import append_lines
from muse_cli.memory.lessons import Lesson, read_lessons
from muse_cli.store.drafts import Draft
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.sources import branch_lesson_paths, lessons_path
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import split_lines, trim_blank

_TITLE = "# Memories"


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


def gather_lessons(workspace: Workspace, draft: Draft) -> None:
    """Move what merged branches remembered into MEMORIES.md."""
    target = lessons_path(workspace)
    for path in branch_lesson_paths(workspace):
        if lines := trim_blank([one for one in split_lines(draft.read(path)) if one != _TITLE]):
            add_lessons(draft, target, lines)
        draft.delete(path)
