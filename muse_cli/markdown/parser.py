"""markdown-it decides what is a heading, list item, quote or fence."""

import re
from functools import cache

from markdown_it.token import Token

from muse_cli.markdown.as_meant import OPAQUE, as_meant
from muse_cli.markdown.blocks import MAX_LINE_CHARACTERS, Block, Document, Unread
from muse_cli.markdown.rules import NEW_THOUGHT, make_parser
from muse_cli.markdown.wrapping import wrapped_lines

_TABLE_RULE = re.compile(r"(?=.*\|)[\s|:]*+-[\s|:-]*+")
_CELL_BREAK = re.compile(r"(?<!\\)\|")
_LEAVES = {"fence": "code", "code_block": "code", "html_block": "html", "hr": "rule"}

_parser = cache(make_parser)


def read_document(lines: list[str]) -> Document:
    source = as_meant(lines)
    tokens = _parser().parse("\n".join(source) + "\n")
    builder = _Builder(source)
    for index, token in enumerate(tokens):
        builder.take(token, tokens, index)
    builder.close_sections(0, len(lines))
    closer = _closer(tokens[-1], source) if tokens else ""
    too_long = [
        Unread("long-line", index, index + 1)
        for index, line in enumerate(lines)
        if len(line) > MAX_LINE_CHARACTERS
    ]
    if closer:
        builder.unread.append(Unread("unclosed", builder.blocks[-1].start, len(lines)))
    return Document(lines, builder.blocks, closer, (*too_long, *builder.unread))


def _closer(last: Token, source: list[str]) -> str:
    """The line that would close a fence or comment left open."""
    if last.level or not last.map:
        return ""
    if last.type == "fence" and last.content.count("\n") == last.map[1] - last.map[0] - 1:
        return last.markup
    is_comment = last.type == "html_block" and last.content.lstrip().startswith("<!--")
    return "-->" if is_comment and "-->" not in source[last.map[1] - 1] else ""


class _Builder:
    """Turns markdown-it's stream of opening and closing tokens into blocks."""

    def __init__(self, source: list[str]) -> None:
        self.source = source
        self.blocks: list[Block] = []
        self.unread: list[Unread] = []
        self.sections: list[int] = []
        self.items: list[int] = []

    def take(self, token: Token, tokens: list[Token], index: int) -> None:
        kind = token.type
        if kind == "list_item_close":
            self.items.pop()
        if not token.map or kind == "inline":
            return
        start, end = token.map
        if kind == "plain_item":
            self.add("item", start, start + 1, token.content, 1, end)
            return
        text = tokens[index + 1].content if kind == "heading_open" else token.content
        if kind in ("heading_open", "underlined") and not token.level:
            level = int(token.tag[1])
            self.close_sections(level, start)
            self.add("heading", start, end, " ".join(text.split()), level)
            self.sections.append(len(self.blocks) - 1)
        elif kind in ("paragraph", "heading_open"):
            self.paragraph(start, text.split("\n"), tokens[index - 1].type == "list_item_open")
        elif kind == "list_item_open":
            self.add("item", start, start + 1, "", len(self.items) + 1, end)
            self.items.append(len(self.blocks) - 1)
        elif kind == "too_deep":
            self.add("code", start, end, "", len(self.items))
            self.unread.append(Unread("too-deep", start, end))
        elif kind in _LEAVES:
            text = text.strip().replace(OPAQUE, "<!-- -->") if kind == "html_block" else ""
            self.add(_LEAVES[kind], start, end, text, len(self.items))
            if text.startswith("<!--") and "<!--" in self.source[end - 1] and end > start + 1:
                self.unread.append(Unread("unclosed", start, end))  # a later comment's end ended it

    def add(self, kind: str, start: int, own_end: int, text: str, level: int, end: int = 0) -> None:
        parent = (self.items or self.sections or [-1])[-1]
        self.blocks.append(Block(kind, start, own_end, max(end, own_end), level, parent, text))

    def paragraph(self, start: int, lines: list[str], opens_item: bool) -> None:
        taken = self.item_words(start, lines) if opens_item else 0
        while taken < len(lines):
            words, line = lines[taken].strip(), start + taken
            if _heads_table(lines, taken):
                taken = self.table(start, lines, taken)
                continue
            if words.startswith("|") and words.count("|") > 2 and not _TABLE_RULE.fullmatch(words):
                self.add("row", line, line + 1, _cells(words), len(self.items))  # it has no head
                taken += 1
                continue
            size = wrapped_lines(lines, taken)
            words = " ".join(one.strip() for one in lines[taken : taken + size])
            self.add("line", line, line + size, words, len(self.items))
            taken += size

    def item_words(self, start: int, lines: list[str]) -> int:
        """Give the item its words, and say how many lines they take."""
        taken = 1
        while taken < len(lines) and self.continues_item(start + taken):
            taken += 1
        text = " ".join(line.strip() for line in lines[:taken])
        self.blocks[-1] = self.blocks[-1]._replace(own_end=start + taken, text=text)
        return taken

    def continues_item(self, index: int) -> bool:
        """A wrapped item is indented. A remark typed right under a list is not part of it."""
        line = self.source[index].lstrip(">")
        return line.startswith(("  ", "\t")) and not line.lstrip().startswith((*NEW_THOUGHT, "|"))

    def table(self, start: int, lines: list[str], first: int) -> int:
        """Add the table whose head is `lines[first]`, and say where it ends."""
        end = first + 2
        while end < len(lines) and "|" in lines[end]:
            end += 1
        level, head, top = len(self.items), len(self.blocks), start + first
        self.add("head", top, top + 2, _cells(lines[first]), level, start + end)
        for line, row in enumerate(lines[first + 2 : end], top + 2):
            self.blocks.append(Block("row", line, line + 1, line + 1, level, head, _cells(row)))
        return end

    def close_sections(self, level: int, end: int) -> None:
        while self.sections and self.blocks[self.sections[-1]].level >= level:
            index = self.sections.pop()
            self.blocks[index] = self.blocks[index]._replace(end=end)


def _heads_table(lines: list[str], index: int) -> bool:
    has_cells = "|" in lines[index] and index + 1 < len(lines)
    return has_cells and bool(_TABLE_RULE.fullmatch(lines[index + 1]))


def _cells(row: str) -> str:
    cells = _CELL_BREAK.split(row.strip().removeprefix("|"))
    if not cells[-1]:
        cells.pop()
    return " | ".join(cell.strip().replace("\\|", "|") for cell in cells)
