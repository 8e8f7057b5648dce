"""A passage as a reminder quotes it."""

from collections.abc import Mapping
from typing import NamedTuple

from muse_cli.memory.markers import without_bookkeeping
from muse_cli.memory.passage import Passage
from muse_cli.text.safe import one_line, shell_word
from muse_cli.text.tokens import token_weight
from muse_cli.text.words import short_id

MOST_TOKENS = 100
REACH = 6  # passages on each side that a quotation may take in

_MARKUP = str.maketrans("", "", "*_`~#>|[] \t\n")
_BULLETS = ("- ", "* ", "+ ")


class Quotation(NamedTuple):
    rows: list[Passage]  # that follow each other

    @property
    def words(self) -> str:
        is_list = all(row.text.startswith(_BULLETS) for row in self.rows)
        return (" · " if is_list else " ").join(map(words_of, self.rows))

    @property
    def source(self) -> str:
        """The heading tells a decision from a rejected option; the place is a ref for `show`."""
        first, end = self.rows[0], self.rows[-1].end_line
        lines = f"{first.line}-{end}" if end > first.line else first.line
        day = "" if first.date in first.path + first.text else first.date
        parts = (first.heading, day, shell_word(f"{first.path}:{lines}"))
        return f" ({one_line(', '.join(filter(None, parts)))})"


def quote(row: Passage, around: Mapping[int, Passage]) -> Quotation:
    """With the lines beside it in its paragraph: one tells what broke, the next what to do."""
    if section := _short_section(row, around):
        return section
    rows = [row]
    for other in (around.get(row.id + 1), around.get(row.id - 1)):
        if other:
            wider = sorted([*rows, other])
            is_short = token_weight(Quotation(wider).words) <= MOST_TOKENS
            if is_short and _is_one_paragraph(*sorted((row, other))):
                rows = wider
    return Quotation(rows)


def _short_section(row: Passage, around: Mapping[int, Passage]) -> Quotation | None:
    """Terse bullets under one subject, such as "## locking", only make sense together."""

    def is_sibling(other: Passage | None) -> bool:
        is_bullet = other and other.text.startswith(_BULLETS) and not other.state
        return bool(other and is_bullet and (other.path, other.heading) == (row.path, row.heading))

    is_logged = row.date and row.date in row.path
    if not (is_logged and row.heading and is_sibling(row)):
        return None
    first = last = row.id
    while is_sibling(around.get(first - 1)):
        first -= 1
    while is_sibling(around.get(last + 1)):
        last += 1
    rows = [around.get(number, row) for number in range(first, last + 1)]
    is_one_subject = len({one.topic for one in rows}) > 1 or not row.topic
    section = Quotation(rows)
    return section if is_one_subject and token_weight(section.words) <= MOST_TOKENS else None


def words_of(row: Passage) -> str:
    words = one_line(without_bookkeeping(row.text))
    return words[2:] if words.startswith(_BULLETS) else words


def bare(text: str) -> str:
    """What stays the same when the brief lists a line in its own way."""
    return text.translate(_MARKUP).casefold()


def key_of(row: Passage) -> str:
    """The same for every copy of a line, wherever it is moved."""
    return short_id(bare(words_of(row)))


def _is_one_paragraph(first: Passage, second: Passage) -> bool:
    is_prose = all(
        row.kind == "text" and not row.state and (row.text[0].isalpha() or row.text[0] in '`"“')
        for row in (first, second)
    )
    return is_prose and second.gap == "\n"
