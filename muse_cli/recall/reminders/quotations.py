"""A passage as a reminder quotes it."""

from collections.abc import Sequence

from muse_cli.memory.kinds import BINDING_KINDS, Kind
from muse_cli.memory.markers import without_bookkeeping
from muse_cli.memory.passage import HEADING_BREAK, Passage
from muse_cli.recall.ground import with_changes
from muse_cli.recall.hits import as_hit, changes_remark
from muse_cli.recall.ranking import Match
from muse_cli.recall.relevance import rules_out
from muse_cli.recall.reminders.layout import Reminder
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import one_line, shell_word
from muse_cli.text.words import short_id

MOST_TOKENS = 100

_MARKUP = str.maketrans("", "", "*_`~#>|[] \t\n")
_BULLETS = ("- ", "* ", "+ ")


def binds(row: Passage) -> bool:
    """A decision, rejection, rule, lesson or problem that is not struck through or ticked."""
    if row.state or row.kind == "heading" or row.layer == "L0" or row.text.startswith("- [x]"):
        return False
    is_kept_for_good = row.path.lower() in ("memories.md", "memory.md")
    return (
        row.topic in (*BINDING_KINDS, Kind.ISSUE)
        or is_kept_for_good
        or rules_out(f"{row.heading.rpartition(HEADING_BREAK)[2]} {row.text}")
    )


def source_of(row: Passage, changed: Sequence[str]) -> str:
    """The heading gives its subject, and the place is a ref for `show`."""
    lines = f"{row.line}-{row.end_line}" if row.end_line > row.line else row.line
    day = "" if row.date in row.path + row.text else row.date
    parts = (row.heading, day, shell_word(f"{row.path}:{lines}"), changes_remark(changed))
    return f" ({one_line(', '.join(filter(None, parts)))})"


def add_quotations(
    out: Reminder,
    workspace: Workspace,
    title: str,
    rows: Sequence[Passage],
    most: float = MOST_TOKENS,
) -> list[str]:
    """The keys of those that found room."""
    hits = with_changes(workspace, [as_hit([Match(row, 1.0, (), (), True)]) for row in rows])
    return [
        key_of(row)
        for row, hit in zip(rows, hits, strict=True)
        if out.add(title, words_of(row), source_of(row, hit.changed_since), most=most)
    ]


def words_of(row: Passage) -> str:
    words = one_line(without_bookkeeping(row.text))
    return words[2:] if words.startswith(_BULLETS) else words


def bare(text: str) -> str:
    """What stays the same when the brief lists a line in its own way."""
    return text.translate(_MARKUP).casefold()


def key_of(row: Passage) -> str:
    """The same for every copy of a line, wherever it is moved."""
    return short_id(bare(words_of(row)))
