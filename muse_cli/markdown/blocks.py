"""A Markdown file as a flat list of blocks, each with its lines and its parent."""

from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

MAX_LINE_CHARACTERS = 100_000
MAX_NESTING = 40


class Block(NamedTuple):
    """Lines count from 0, and ends are excluded."""

    kind: str  # heading, item, line (of a paragraph), head or row (of a table), code, html, rule
    start: int
    own_end: int  # of the block's own words
    end: int  # with all that it holds: a heading's section, an item's children, a table's rows
    level: int  # a heading's level; otherwise how many list items enclose or are the block
    parent: int  # the index of the enclosing heading, item or table head; -1 for none
    text: str  # without the bullet, hashes or quote marks; a row's cells are joined by " | "


class Unread(NamedTuple):
    """Lines in which an item may have been missed. They count from 0, and `end` is excluded."""

    cause: str  # long-line, too-deep, or unclosed (a fence or comment)
    start: int
    end: int


class Document(NamedTuple):
    lines: list[str]
    blocks: list[Block]
    closer: str  # the line that would end a fence or comment left open at the end
    unread: tuple[Unread, ...] = ()

    def ancestors(self, block: Block) -> Iterator[Block]:
        """The blocks that enclose `block`, nearest first."""
        while block.parent >= 0:
            block = self.blocks[block.parent]
            yield block

    def headings(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == "heading"]

    def body_end(self, heading: Block) -> int:
        """Where the text under `heading` meets the next heading of any level."""
        first = bisect_right(self.blocks, heading.start, key=lambda block: block.start)
        for index in range(first, len(self.blocks)):
            if self.blocks[index].kind == "heading":
                return self.blocks[index].start
        return len(self.lines)

    def filled_end(self, start: int, end: int) -> int:
        """`end`, moved back over blank lines and rules."""
        while end > start and self.lines[end - 1].strip() in ("", "---", "***"):
            end -= 1
        return end
