"""Which part of a file a fetch was after, and marking that part `muse:keep`."""

from collections.abc import Sequence

from muse_cli.markdown.blocks import Block, Document
from muse_cli.markdown.document import parse
from muse_cli.memory.markers import has_marker
from muse_cli.text.fingerprints import fingerprint
from muse_cli.text.lines import Splice, splice
from muse_cli.text.patterns import lazy
from muse_cli.text.tokens import token_weight

KEEP_MARKER = "<!-- muse:keep -->"

_LARGE_SECTION_TOKENS = 500  # in a larger one, an item stands for itself
_MOST_SECTIONS = 3  # a fetch of more does not tell which of them was wanted
_LINE_ENDING = lazy(r"(?:[ \t]+#+)?[ \t]*$")


class Parts:
    """A file's sections and items, found again by the fingerprints that a fetch left."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._lines: dict[int, list[int]] = {}
        for number, line in enumerate(document.lines):
            self._lines.setdefault(fingerprint(line), []).append(number)
        self._lines.pop(0, None)
        headings = document.headings()
        has_title = bool(headings) and headings[0].end == len(document.lines)
        # A title's section is the whole file.
        self.sections = headings[has_title and headings[0].level == 1 :]
        self._items = [one for one in document.blocks if one.kind == "item" and one.level == 1]

    def fetched(self, line: int, prints: Sequence[int]) -> list[Block]:
        """Empty if the text is gone. `line` is where it stood then, from 1."""
        first, last, heading = (self._lines.get(one, []) for one in prints)
        start = min(first or heading, key=lambda number: abs(number + 1 - line), default=None)
        if start is None:
            return []
        end = next((number for number in last if number >= start), start) if first else start
        holders = [one for one in self.sections if one.start <= start and end < one.end]
        if holders and self.tokens(holders[-1]) <= _LARGE_SECTION_TOKENS:
            return holders[-1:]
        if items := [one for one in self._items if one.start <= start and end < one.end]:
            return items
        touched = [one for one in self.sections if one.start <= end and start < one.end]
        inner = [one for one in touched if one not in holders]
        if not inner or (holders and holders[-1].start == start):
            return holders[-1:]
        top = min(one.level for one in inner)
        outermost = [one for one in inner if one.level == top]
        filled = [
            one for one in outermost if self.document.filled_end(one.own_end, one.end) > one.own_end
        ]
        return filled if len(outermost) <= _MOST_SECTIONS else []

    def tokens(self, part: Block) -> int:
        return round(token_weight("\n".join(self.document.lines[part.start : part.end]) + "\n"))


def mark_kept(text: str, part: Block) -> str:
    """Mark the heading or item with the words of `part`, wherever an edit has moved it."""
    document = parse(text)
    same = [one for one in document.blocks if (one.kind, one.text) == (part.kind, part.text)]
    block = min(same, key=lambda one: abs(one.start - part.start), default=None)
    if block is None or has_marker(block.text, "keep"):
        return text
    number = block.start if block.kind == "heading" else block.own_end - 1
    line = document.lines[number]
    ending = _LINE_ENDING.search(line) if block.kind == "heading" else None
    at = ending.start() if ending else len(line.rstrip())
    return splice(text, [Splice(number, number + 1, [f"{line[:at]} {KEEP_MARKER}{line[at:]}"])])
