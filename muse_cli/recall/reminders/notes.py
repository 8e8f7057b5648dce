"""The reminder's recall: the few passages that clearly bear on a prompt, and are new to it."""

from datetime import date

from muse_cli.errors import MuseError
from muse_cli.memory.passage import Passage
from muse_cli.recall.overruling import overruled_by
from muse_cli.recall.query import Query
from muse_cli.recall.relevance import bearing_on
from muse_cli.recall.reminders.layout import Reminder
from muse_cli.recall.reminders.quotations import add_quotations, bare, binds, key_of, words_of
from muse_cli.recall.reminders.state import ReminderState
from muse_cli.recall.retrieval import rank_passages
from muse_cli.store.index.background import SearchIndexSoFar
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import split_lines

_TITLE = "Earlier notes that may bear on this prompt (muse show PATH:LINES has more):"
_MOST_PASSAGES = 3
_DEPTH = 12
# The host loads these itself, or else the brief shows them.
_INSTRUCTIONS = ("claude.md", "agents.md")


def add_recalled(
    out: Reminder, workspace: Workspace, told: ReminderState, query: Query, today: date
) -> ReminderState:
    recalled = list(told.recalled)
    with SearchIndexSoFar(workspace) as index:
        best = _best_passages(index, query, told.role, today)
        context = bare(told.quoted + out.text) if best else ""

        def is_new(row: Passage) -> bool:
            is_loaded = row.path.lower() in _INSTRUCTIONS and row.path not in told.cut_files
            is_told = is_loaded or key_of(row) in recalled or _is_among(row, context)
            return not is_told and (not index.unread or _is_on_disk(workspace, row))

        # What was told is dropped only now, so that lesser matches do not move up in its place.
        new = list(filter(is_new, best))
    return told._replace(recalled=recalled + add_quotations(out, workspace, _TITLE, new))


def _best_passages(index: SearchIndexSoFar, query: Query, role: str, today: date) -> list[Passage]:
    ranking = rank_passages(index, query, today, depth=_DEPTH)
    eligible = [match for match in ranking.matches if _may_recall(match.row, role)]
    distinct: dict[str, Passage] = {}
    for row in bearing_on(ranking._replace(matches=eligible)):
        if len(distinct) < _MOST_PASSAGES:
            distinct.setdefault(key_of(row), row)
    return [
        overruled_by(index, row, today, lambda other: _may_recall(other, role)) or row
        for row in distinct.values()
    ]


def _may_recall(row: Passage, role: str) -> bool:
    return binds(row) and not (row.layer == "L1" and row.role != role)


def _is_among(row: Passage, context: str) -> bool:
    """The brief lists an open item without its box, and with its priority moved to the front."""
    words = words_of(row).lstrip("[ /]🔲⬜☐⏳□")
    return bare(words[2:] if words[:2] in ("P0", "P1", "P2", "P3") else words) in context


def _is_on_disk(workspace: Workspace, row: Passage) -> bool:
    """An index that lags may hold text that has since been struck out."""
    try:
        lines = split_lines(workspace.read(row.path) or "")[row.line - 1 : row.end_line]
    except MuseError:
        return False
    return " ".join(lines).split() == row.text.split()
