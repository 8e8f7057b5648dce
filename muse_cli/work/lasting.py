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
    paths = (lessons_path(workspace), *branch_lesson_paths(workspace))
    return [one for path in paths for one in read_lessons(read(path) or "", path)]


def unlogged_lessons(catalog: Catalog) -> list[Lesson]:
    """Those that hold, and were not made from a statement in the logs."""
    workspace = catalog.workspace
    lessons = all_lessons(
        workspace, lambda path: workspace.read(path) if catalog.tokens(path) else ""
    )
    return [one for one in lessons if one.holds and not catalog.logs.called(one.id)]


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
