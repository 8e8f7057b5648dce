"""Memory that other tools and habits keep, which is read where it lies."""

from muse_cli.memory.layouts.file_names import is_put_away, log_date, purpose_of
from muse_cli.memory.source import Source, SourceKind

_PLACES = ("", "docs/", "doc/", "notes/", "tasks/", ".claude/", ".cursor/", ".ai/", ".agent*/")
_LOG_FOLDERS = ("session*", "handoff*", "handover*", "dev*log*", "work*log*", "journal*", "daily*")


def _anywhere(*names: str) -> tuple[str, ...]:
    return tuple(place + name for place in _PLACES for name in names)


def _outside_docs(*names: str) -> tuple[str, ...]:
    """Among a product's docs, such a name is more likely a page of its manual."""
    return tuple(glob for glob in _anywhere(*names) if not glob.startswith("doc"))


# What `muse init` looks for, by the name under which it reports it. Case is ignored.
USUAL_GLOBS = {
    "a memory bank": (
        *_anywhere("memory-bank/*.md", "memory_bank/*.md"),
        "cline_docs/*.md",
        ".kilocode/rules/memory-bank/*.md",
        ".roo/memory-bank/*.md",
    ),
    "planning files": (
        ".planning/*.md",
        "plan.md",
        ".planning/todos/pending/*.md",
        ".planning/phases/*/.continue-here.md",
    ),
    "Serena's memories": (".serena/memories/**/*.md",),
    "handoff and progress notes": (
        *_anywhere("*handoff*.md", "*handover*.md", "*progress.md", "*progress.txt", "dev*log.md"),
        ".continue-here.md",
        *_anywhere("session[-_]notes*.md", "session[-_]log*.md", "work*log.md", "scratchpad.md"),
        *_anywhere("active*context.md", "current[-_]stat*.md", "project[-_]stat*.md"),
        *_anywhere("交接*.md", "引*継*.md", "开发日志.md", "開発日?.md", "进度.md", "進捗.md"),
        *_outside_docs("status.md", "state.md", "session*.md", "current[-_]*.md", "journal.md"),
        *_outside_docs("notes.md", "lessons*.md", "learnings.md", "progress[-_]*.md"),
    ),
    "to-do files": (
        *_anywhere("todo.md", "todos.md", "todo.txt", "backlog.md", "next*steps.md"),
        *_outside_docs("next.md"),
        *_outside_docs("tasks.md", "*[-_]tasks.md", "待办*.md", "タスク.md", "задачи.md"),
    ),
    "dated logs": (
        *_anywhere(*(f"{folder}/**/*.md" for folder in _LOG_FOLDERS)),
        "thoughts/*/handoffs/**/*.md",
    ),
    "decision records": _anywhere(
        "adr/*.md",
        "adrs/*.md",
        "decisions/*.md",
        "architecture/decisions/*.md",
        "architecture/adr/*.md",
        "decisions.md",
        "decision*log.md",
    ),
}
# Their names are common in source trees too, so they count only with dated files in them.
NEEDS_DATES = "dated logs"


def foreign_source(path: str) -> Source:
    *folders, name = path.split("/")
    own, day = purpose_of(name.rpartition(".")[0]), log_date(path)
    around = next(filter(None, map(purpose_of, reversed(folders))), None)
    if ".kilocode" in folders and own == SourceKind.TODO:  # there, the recipes for recurring tasks
        own = None
    if day and folders and is_put_away(folders[-1]):  # searched, but no longer the latest word
        return Source(path, SourceKind.REFERENCE, date=day, holds_items=False, is_foreign=True)
    if around == SourceKind.DECISIONS and name.lower() != "readme.md":
        kind = SourceKind.DECISIONS
    elif day and around != SourceKind.TODO:
        kind = SourceKind.LOG
    else:
        kind = own or SourceKind.REFERENCE
    return Source(path, kind, date=day, holds_items=kind != SourceKind.DECISIONS, is_foreign=True)
