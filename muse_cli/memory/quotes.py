"""Notes that muse did not write, as single lines that can each be shown with their subject."""

from bisect import bisect_right
from collections.abc import Sequence
from operator import mul
from typing import NamedTuple

from muse_cli.markdown.blocks import Block
from muse_cli.markdown.typed import is_label
from muse_cli.memory.cues import tells_of_ended_work
from muse_cli.memory.entries import Entry
from muse_cli.memory.headings import date_in
from muse_cli.memory.items import Mention
from muse_cli.memory.kinds import VOID_STATES
from muse_cli.memory.markers import without_comments
from muse_cli.memory.spans import Span
from muse_cli.memory.worth import fading_by_session, is_lead_in, worth_of
from muse_cli.text.safe import printable, shorten

_TITLE_CHARACTERS = 140
_MOST_CODE_LINES = 40


class Quote(NamedTuple):
    """Lines count from 1, and `end_line` is included."""

    line: int
    end_line: int
    text: str  # as it is shown
    above: list[tuple[int, str]]  # the line and text of each heading, label or item over it
    kind: str
    worth: float
    date: str
    role: str
    is_open_item: bool
    ends_work: bool  # it tells that something was finished or given up


def read_quotes(
    spans: Sequence[Span],
    entries: Sequence[Entry],
    mentions: Sequence[Mention],
    lines: Sequence[str],
) -> list[Quote]:
    starts = [entry.line for entry in entries]
    open_lines = {one.line for one in mentions if one.is_open}
    quotes: list[Quote] = []
    label: tuple[int, str] | None = None
    worths = worth_of(spans)
    if not entries:
        worths = list(map(mul, worths, fading_by_session(spans)))
    for index, (span, worth) in enumerate(zip(spans, worths, strict=True)):
        block, context = span.block, span.context
        place = bisect_right(starts, block.start + 1)
        entry = entries[place - 1] if place else None
        is_prose = block.kind == "line" and not block.level
        if is_prose and (is_label(block.text) or _opens_a_list(spans, index)):
            label = block.start + 1, shorten(_words(block.text), _TITLE_CHARACTERS)
            if _heads_text(spans, index):
                continue
        elif not context.label and (is_prose or block.kind in ("heading", "rule")):
            label = None
        if block.kind == "heading" and block.level > 1 and not _heads_text(spans, index):
            worth = 0.5 if len(block.text.split()) > 4 else 0  # a sentence set as a heading
        if not worth or span.state in VOID_STATES or (entry and entry.is_by_muse):
            continue
        if not (words := _code(block, lines) if block.kind == "code" else _words(block.text)):
            continue
        quotes.append(
            Quote(
                line=block.start + 1,
                end_line=block.own_end,
                text=words if block.kind == "code" else _shown(span),
                above=_above(spans, span, label if label and label[0] <= block.start else None),
                kind=span.kind,
                worth=worth,
                date=entry.date if entry else "",
                role=context.role,
                is_open_item=block.start + 1 in open_lines,
                ends_work=block.start + 1 not in open_lines and tells_of_ended_work(block.text),
            )
        )
    return quotes


def _opens_a_list(spans: Sequence[Span], index: int) -> bool:
    following = [one.block.kind for one in spans[index + 1 : index + 2]]
    return is_lead_in(spans[index].block.text) and following in (["item"], ["code"], ["head"])


def _heads_text(spans: Sequence[Span], index: int) -> bool:
    block = spans[index].block
    if block.kind == "heading":
        return index + 1 < len(spans) and spans[index + 1].block.start < block.end
    following = spans[index + 1].block if index + 1 < len(spans) else None
    return bool(following and following.kind not in ("heading", "rule"))


def _above(
    spans: Sequence[Span], span: Span, label: tuple[int, str] | None
) -> list[tuple[int, str]]:
    """Outermost first. A title that only gives the day says no more than the file's name."""
    titles, holders = [], []
    while span.block.parent >= 0:
        span = spans[span.block.parent]
        block = span.block
        if block.kind != "heading":
            holders.append((block.start + 1, _shown(span)))
        elif block.level > 1 or not date_in(block.text) or len(block.text) > 40:
            titles.append((block.start + 1, _shown(span)))
    return [*reversed(titles[:2]), *([label] if label else []), *reversed(holders)]


def _shown(span: Span) -> str:
    block, words = span.block, _words(span.block.text)
    if block.kind == "heading":
        return f"{'#' * block.level} {shorten(words, _TITLE_CHARACTERS)}"
    if block.kind in ("head", "row"):
        return f"| {words}"
    indent = "  " * max(block.level - (block.kind == "item"), 0)
    return f"{indent}- {words}" if block.kind == "item" else indent + words


def _code(block: Block, lines: Sequence[str]) -> str:
    """Indented in place of its fence, so that no cut can leave one open."""
    own = (printable(line.rstrip()) for line in lines[block.start : block.end][:_MOST_CODE_LINES])
    inside = [line for line in own if line and not line.lstrip().startswith(("```", "~~~"))]
    more = ["…"] if block.end - block.start > _MOST_CODE_LINES else []
    return "\n".join(f"    {line}" for line in (*inside, *more))


def _words(text: str) -> str:
    """Without bold marks, which cost room. In code they may be a power or a glob."""
    parts = printable(without_comments(text)).split("`")
    parts[::2] = [part.replace("**", "") for part in parts[::2]]
    return "`".join(parts).strip()
