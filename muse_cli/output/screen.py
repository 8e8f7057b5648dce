"""Screens as lines of styled spans: coloured on a terminal, the same words in a pipe."""

import os
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from muse_cli.text.safe import printable

if TYPE_CHECKING:
    from rich.text import Text

_SPARKS = "▁▂▃▄▅▆▇█"
_EMOJI_FORM = "\ufe0f"
_WIDEST = 100


class Span(NamedTuple):
    """A style is given beside the text, so users' text is never read as markup."""

    text: str
    style: str = ""


Line = list[Span]


class Size(NamedTuple):
    columns: int
    rows: int


def terminal_size() -> Size | None:
    """None for a pipe, where nothing is wrapped or cut."""
    if not sys.stdout.isatty():
        return None
    try:
        columns, rows = os.get_terminal_size(sys.stdout.fileno())
    except OSError:
        columns = rows = 0
    return Size(min(columns or 80, _WIDEST), rows or 24)


def cells(text: str) -> int:
    """The most columns that `text` can take. Terminals disagree on joined emoji."""
    return len(text) if text.isascii() else sum(map(_cells_of, text))


def _cells_of(character: str) -> int:
    if character == _EMOJI_FORM:  # it widens the character before it
        return 1
    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _fitting(text: str, room: int) -> int:
    """How many characters fit."""
    for index, character in enumerate(text):
        room -= _cells_of(character)
        if room < 0:
            return index - (character == _EMOJI_FORM and index > 0)
    return len(text)


def clip(text: str, room: int) -> str:
    if cells(text) <= room:
        return text
    return text[: _fitting(text, room - 1)].rstrip() + ("…" if room > 0 else "")


def pad(text: str, room: int) -> str:
    return text + " " * (room - cells(text))


def wrap(text: str, room: int, most: int = 1000) -> list[str]:
    """Lines broken between words. Line number `most` is cut short."""
    lines: list[str] = []
    while cells(text) > room and len(lines) < most - 1:
        end = max(_fitting(text, room), 1)
        space = text.rfind(" ", 0, end + 1)
        is_unspaced = cells(text[end - 1 : end]) > 1  # such scripts break anywhere
        end = space if space > (end // 2 if is_unspaced else 0) else end
        lines.append(text[:end].rstrip())
        text = text[end:].lstrip()
    return [*lines, clip(text, room)]


def paragraph(
    text: str, size: Size | None, style: str = "", indent: str = "", most: int = 1000
) -> list[Line]:
    text = printable(" ".join(text.split()))
    lines = wrap(text, max(size.columns - len(indent), 10), most) if size else [text]
    return [[Span(indent), Span(line, style)] for line in lines]


def bar(value: float, whole: float, length: int, style: str) -> Line:
    """Anything above nothing shows, and only the whole fills the bar."""
    filled = length if value >= whole > 0 else min(int(length * value / (whole or 1)), length - 1)
    filled = max(filled, value > 0)
    return [Span("█" * filled, style), Span("░" * (length - filled), "dim")]


def sparkline(values: Sequence[int], style: str) -> Line:
    top = max(values, default=0)
    return [
        Span(_SPARKS[-(-value * len(_SPARKS) // top) - 1], style) if value else Span("·", "dim")
        for value in values
    ]


def plain(lines: Iterable[Line]) -> str:
    return "\n".join(printable("".join(span.text for span in line)).rstrip() for line in lines)


def styled(lines: Iterable[Line], size: Size) -> "Text":
    from rich.text import Text

    return Text("\n").join(Text.assemble(*_within(line, size.columns)) for line in lines)


def _within(line: Line, room: int) -> Line:
    kept = []
    for text, style in line:
        whole = printable(text).replace("\t", " ")
        kept.append(Span(clip(whole, room), style))
        if (room := room - cells(whole)) <= 0:
            break
    return kept


def print_screen(lines: Sequence[Line], size: Size | None) -> None:
    if size is None:
        sys.stdout.write(plain(lines) + "\n")
        return
    from rich.console import Console

    Console(highlight=False).print(styled(lines, size), soft_wrap=True)
