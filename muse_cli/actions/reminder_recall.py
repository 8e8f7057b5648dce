"""The reminder's recall: the few passages that clearly bear on a prompt, and are new to it."""

from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING

from muse_cli.errors import MuseError
from muse_cli.text.prompts import prompt_query
from muse_cli.text.reminder_layout import Reminder
from muse_cli.text.safe import one_line, shell_word
from muse_cli.text.words import short_id
from muse_cli.workspace.discovery import Workspace
from muse_cli.workspace.reminder_state import MOST_RECALLED, Told

if TYPE_CHECKING:
    from muse_cli.text.ranking import Row

_TITLE = "Earlier notes that may bear on this prompt (more: muse show REF):"
_MOST_PASSAGES = 2
_PASSAGE_TOKENS = 100
_DEPTH = 16
# The host loads these itself, or else the brief shows them.
_INSTRUCTIONS = ("claude.md", "agents.md")
_MARKUP = str.maketrans("", "", "*_`~#>|[] \t\n")


def add_recalled(out: Reminder, workspace: Workspace, told: Told, prompt: str, today: date) -> Told:
    # To forget a passage would be to risk repeating it, so a full record ends the recall.
    query = prompt_query(prompt, today) if len(told.recalled) < MOST_RECALLED else None
    if query is None:
        return told
    from muse_cli.text.relevance import bearing_on
    from muse_cli.workspace.hurried_index import HurriedIndex
    from muse_cli.workspace.retrieval import rank_passages

    with HurriedIndex(workspace) as index:
        ranking = rank_passages(index, query, today, depth=_DEPTH)
    eligible = [one for one in ranking.matches if _may_recall(one.row, told)]
    # What is in the context competes too: if it is the best there is, the second best stays out.
    rows = bearing_on(ranking._replace(matches=eligible))
    recalled = list(told.recalled)
    for row, words in _unseen(rows, told, out):
        if index.unread and not _is_on_disk(workspace, row):
            continue
        key = short_id(_bare(words))
        if key not in recalled and out.add(_TITLE, words, _source(row), most=_PASSAGE_TOKENS):
            recalled.append(key)
    return told._replace(recalled=recalled)


def _may_recall(row: "Row", told: Told) -> bool:
    is_others = row.layer == "L1" and row.role != told.role
    is_status = row.layer == "L0" or row.heading.endswith("🔀 Git")
    return not (row.state or row.kind == "heading" or is_others or is_status)


def _unseen(rows: "list[Row]", told: Told, out: Reminder) -> "Iterator[tuple[Row, str]]":
    context = _bare(told.brief + out.text) if rows else ""
    distinct = {_bare(words := _words(row)): (row, words) for row in reversed(rows)}
    order = dict.fromkeys(_bare(_words(row)) for row in rows)
    for bare in list(order)[:_MOST_PASSAGES]:
        row, words = distinct[bare]
        is_loaded = row.path.lower() in _INSTRUCTIONS and row.path not in told.cut_files
        if not (is_loaded or bare in context):
            yield row, words


def _words(row: "Row") -> str:
    from muse_cli.text.hits import without_bookkeeping

    words = one_line(without_bookkeeping(row.text))
    return words[2:] if words[:2] in ("- ", "* ", "+ ") else words


def _bare(text: str) -> str:
    """What stays the same when the brief lists a line in its own way."""
    return text.translate(_MARKUP).casefold()


def _source(row: "Row") -> str:
    lines = f"{row.line}-{row.end_line}" if row.end_line > row.line else row.line
    day = "" if row.date in row.path + row.text else row.date
    label = ", ".join(filter(None, (row.heading, day, shell_word(f"{row.path}:{lines}"))))
    return f" ({one_line(label)})"


def _is_on_disk(workspace: Workspace, row: "Row") -> bool:
    """An index that lags may hold text that has since been struck out."""
    try:
        lines = (workspace.read(row.path) or "").split("\n")[row.line - 1 : row.end_line]
    except MuseError:
        return False
    return " ".join(lines).split() == row.text.split()
