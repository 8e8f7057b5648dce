"""markdown-it decides what is a heading, list item, table or fence."""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.token import Token

from muse_cli.text.document import Block
from muse_cli.text.lines import front_matter_end

MAX_NESTING = 40

_OPAQUE = "<!-- -->"
# Without this, one <details> line would swallow the list under it, and ======= make a heading.
_TAG_OR_CONFLICT = re.compile(
    r"( *)(?:</?[A-Za-z][A-Za-z0-9-]*+(?:[\s>/]|$)|<\?|<!(?!--))|(?:<{7}|>{7}|\|{7})(?: |$)"
)
_TYPED_BULLET = re.compile(
    r"^([ \t]*+)(?:[•・●－＊] ?|[-*](?=[\[［【][ xX/]?[\]］】]|[🔲⬜☐⏳✅]|[^\x00-\u2e7f])"
    r"|\d{1,3}(?:[、．）] ?|\.(?=[^\x00-\u2e7f]|\[)))"
)
_TYPED_HEADING = re.compile(r"^(?:(#{2,6})(?=[^#\s\d])|(＃{1,6}) ?)")
_ODD_SPACES = re.compile("[\u00a0\u2002-\u200a\u202f\u3000]")
_NEW_THOUGHT = ("🔲", "⬜", "☐", "✅", "📡")
_LEAVES = {"fence": "code", "code_block": "code", "html_block": "html", "hr": "rule"}


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"maxNesting": 2 * MAX_NESTING + 4}).enable("table")
    return parser.disable(["inline", "text_join", "reference"])


def read_blocks(lines: list[str]) -> tuple[list[Block], str]:
    """The blocks of `lines`, and the line that would close a fence or comment left open."""
    source = _as_meant(lines)
    tokens = _parser().parse("\n".join(source) + "\n")
    builder = _Builder(source)
    for index, token in enumerate(tokens):
        builder.take(token, tokens, index)
    builder.close_sections(0, len(lines))
    return builder.blocks, _closer(tokens[-1], source) if tokens else ""


def _as_meant(lines: list[str]) -> list[str]:
    """A copy, line for line, with the slips of hand-typed Markdown mended."""
    skipped = front_matter_end(lines)
    source = [_OPAQUE] * skipped
    in_conflict = False
    for line in lines[skipped:]:
        if not line.isascii():
            line = _ODD_SPACES.sub(" ", line).replace("\ufeff", "").replace("\u200b", "")
        if found := _TAG_OR_CONFLICT.match(line):
            in_conflict = line.startswith("<<<<<<<") or (in_conflict and line[0] != ">")
            line = (found[1] or "") + _OPAQUE
        elif in_conflict and line.rstrip() == "=======":
            line = _OPAQUE
        elif line.startswith(("#", "＃")):
            line = _TYPED_HEADING.sub(lambda typed: "#" * len(typed[1] or typed[2]) + " ", line)
        elif found := _TYPED_BULLET.match(line):
            line = f"{found[1]}- {line[found.end() :]}"
        source.append(line)
    return source


def _closer(last: Token, source: list[str]) -> str:
    if last.level or not last.map:
        return ""
    if last.type == "fence" and last.content.count("\n") == last.map[1] - last.map[0] - 1:
        return last.markup
    return "-->" if last.type == "html_block" and "-->" not in source[last.map[1] - 1] else ""


class _Builder:
    """Turns markdown-it's stream of opening and closing tokens into blocks."""

    def __init__(self, source: list[str]) -> None:
        self.source = source
        self.blocks: list[Block] = []
        self.sections: list[int] = []
        self.items: list[int] = []
        self.table = -1

    def take(self, token: Token, tokens: list[Token], index: int) -> None:
        kind = token.type
        if kind == "list_item_close":
            self.items.pop()
        if not token.map or kind == "inline":
            return
        start, end = token.map
        if kind == "heading_open" and not token.level:
            level = int(token.tag[1])
            self.close_sections(level, start)
            self.add("heading", start, end, " ".join(tokens[index + 1].content.split()), level)
            self.sections.append(len(self.blocks) - 1)
        elif kind in ("paragraph_open", "heading_open"):
            opens_item = tokens[index - 1].type == "list_item_open"
            self.paragraph(start, tokens[index + 1].content.split("\n"), opens_item)
        elif kind == "list_item_open":
            self.add("item", start, start + 1, "", len(self.items) + 1, end)
            self.items.append(len(self.blocks) - 1)
        elif kind == "table_open":
            self.add("head", start, start + 2, _cells(tokens, index), len(self.items), end)
            self.table = len(self.blocks) - 1
        elif kind == "tr_open" and start > self.blocks[self.table].start:
            cells = _cells(tokens, index)
            self.blocks.append(Block("row", start, end, end, len(self.items), self.table, cells))
        elif kind in _LEAVES:
            text = token.content.strip() if kind == "html_block" else ""
            self.add(_LEAVES[kind], start, end, text, len(self.items))

    def add(self, kind: str, start: int, own_end: int, text: str, level: int, end: int = 0) -> None:
        parent = (self.items or self.sections or [-1])[-1]
        self.blocks.append(Block(kind, start, own_end, max(end, own_end), level, parent, text))

    def paragraph(self, start: int, lines: list[str], opens_item: bool) -> None:
        taken = 0
        if opens_item:
            taken = 1
            while taken < len(lines) and self.continues_item(start + taken):
                taken += 1
            text = " ".join(line.strip() for line in lines[:taken])
            self.blocks[-1] = self.blocks[-1]._replace(own_end=start + taken, text=text)
        for offset in range(taken, len(lines)):
            line = start + offset
            self.add("line", line, line + 1, lines[offset].strip(), len(self.items))

    def continues_item(self, index: int) -> bool:
        """A wrapped item is indented. A label typed right under a list is not part of it."""
        line = self.source[index].lstrip(">")
        return line.startswith(("  ", "\t")) and not line.lstrip().startswith(_NEW_THOUGHT)

    def close_sections(self, level: int, end: int) -> None:
        while self.sections and self.blocks[self.sections[-1]].level >= level:
            index = self.sections.pop()
            self.blocks[index] = self.blocks[index]._replace(end=end)


def _cells(tokens: list[Token], index: int) -> str:
    cells = []
    while tokens[index].type != "tr_close":
        if tokens[index].type == "inline":
            cells.append(tokens[index].content)
        index += 1
    return " | ".join(cells)
