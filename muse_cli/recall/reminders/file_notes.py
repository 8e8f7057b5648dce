"""What still binds about a file, for an agent that is about to edit it."""

from collections.abc import Sequence

from muse_cli.memory.passage import Passage
from muse_cli.recall.named_files import is_name_of, named_files
from muse_cli.store.index.background import SearchIndexSoFar
from muse_cli.store.workspace import Workspace
from muse_cli.text.search_terms import Form, index_terms

MOST_TOKENS = 200

_MOST_FILES = 10
_MOST_CANDIDATES = 300
_MOST_NOTES = 3
_NOTE_TOKENS = 70
_KINDS = ("issue", "decision", "rejected")  # the most pressing first


def file_notes(workspace: Workspace, paths: Sequence[str], *, host_id: str) -> str:
    """Empty for most files. `paths` start at the top of the worktree."""
    if not workspace.config.reminders:
        return ""
    with SearchIndexSoFar(workspace) as index:
        rows = {path: _naming(index, path) for path in paths[:_MOST_FILES]}
    return _untold(workspace, rows, host_id) if any(rows.values()) else ""


def _naming(index: SearchIndexSoFar, path: str) -> list[Passage]:
    terms = index_terms(path.rpartition("/")[2]).split()
    candidates = index.holding([[Form(term)] for term in terms], _MOST_CANDIDATES) if terms else []
    return [
        row
        for row in index.passages(candidates)
        if row.topic in _KINDS
        and not row.state
        and row.kind != "heading"
        and any(is_name_of(name, path) for name in named_files(row.text))
    ]


def _untold(workspace: Workspace, rows: dict[str, list[Passage]], host_id: str) -> str:
    from muse_cli.recall.reminders import state
    from muse_cli.recall.reminders.layout import Reminder
    from muse_cli.recall.reminders.quotations import add_quotations, key_of

    if not state.can_save(workspace):  # or every edit would get the same
        return ""
    told = state.load_reminder_state(workspace, host_id) or state.blank_reminder_state("")
    out, recalled = Reminder(MOST_TOKENS), list(told.recalled)
    for path, named in rows.items():
        new = {
            key_of(row): row for row in _standing(workspace, named) if key_of(row) not in recalled
        }
        first = sorted(new.values(), key=lambda row: _KINDS.index(row.topic))[:_MOST_NOTES]
        add_quotations(out, workspace, f"Notes that name {path}:", first, _NOTE_TOKENS)
        recalled += new  # once for a file, even where it has more than fit
    if recalled != told.recalled and len(told.recalled) < state.MOST_RECALLED:
        state.save_reminder_state(workspace, host_id, told._replace(recalled=recalled))
        return out.text
    return ""


def _standing(workspace: Workspace, rows: list[Passage]) -> list[Passage]:
    """An issue stands only while its item is open."""
    issues = [row for row in rows if row.topic == "issue"]
    if not issues:
        return rows
    from muse_cli.store.index.catalog import Catalog

    with Catalog(workspace, seconds=1.0) as catalog:
        open_lines = {
            (path, line)
            for path in {row.path for row in issues}
            for line, _ in catalog.items.open_lines(path)
        }
    return [row for row in rows if row.topic != "issue" or (row.path, row.line) in open_lines]
