"""Rules for markdown-it, where CommonMark reads notes otherwise than their writers meant."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from muse_cli.markdown.blocks import MAX_NESTING
from muse_cli.markdown.typed import is_label

NEW_THOUGHT = ("🔲", "⬜", "☐", "✅", "📡")

_MAX_LEVEL = 2 * MAX_NESTING  # a list and its item are a level each
_MOST_TOKENS = 1_000_000  # bounds memory; a flat list of the greatest length stays under it
_BULLET = re.compile(r"(?:[-*+]|\d\d?[.)])[ \t]+\S")
# One line of words at the margin, which another such item, a heading or the end follows.
_PLAIN_ITEM = re.compile(r"- ((?:[^\W\d_]|\[|\*\*\w|`\w).*+)\n++(?:- \S|#{1,6} |\Z)")
_UNDERLINE = re.compile(r"(?:-+|=+)\s*")
_LONGEST_UNDERLINED = 100


def make_parser() -> MarkdownIt:
    """Tables are left to the caller: markdown-it drops extra cells and makes up missing ones."""
    # At its own limit markdown-it silently skips the rest of the file, so ours comes first.
    parser = MarkdownIt("commonmark", {"maxNesting": _MAX_LEVEL + 4})
    rules = parser.block.ruler
    rules.before("code", "too_deep", _too_deep)
    rules.before("code", "plain_item", _plain_item)
    rules.before("code", "indented_list", _indented_list)
    rules.after("heading", "quote_end", _quote_end, {"alt": ["blockquote"]})
    rules.at("paragraph", _paragraph)
    return parser.disable(["inline", "text_join", "reference", "lheading"])


def _words(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]]


def _too_deep(state: StateBlock, line: int, _end: int, _silent: bool) -> bool:
    if state.level <= (_MAX_LEVEL if len(state.tokens) < _MOST_TOKENS else 2):
        return False
    token = state.push("too_deep", "", 0)
    token.map, token.content = [line, line + 1], _words(state, line)
    state.line = line + 1
    return True


def _plain_item(state: StateBlock, line: int, end: int, _silent: bool) -> bool:
    """Most lines of a log are such items, and the rule for lists takes six times as long."""
    found = None if state.level else _PLAIN_ITEM.match(state.src, state.bMarks[line])
    if not found:
        return False
    state.line = min(state.skipEmptyLines(line + 1), end)
    token = state.push("plain_item", "", 0)
    token.map, token.content = [line, state.line], found[1].strip()
    return True


def _indented_list(state: StateBlock, line: int, end: int, _silent: bool) -> bool:
    """Move a list that is indented too far to the margin, for the list rule to take.

    Only an example that blank lines set off from prose stays code.
    """
    indent = state.sCount[line]
    if indent - state.blkIndent < 4 or not _BULLET.match(_words(state, line)):
        return False
    follows_prose = bool(state.tokens) and state.tokens[-1].type == "paragraph"
    if follows_prose and not state.blkIndent and state.isEmpty(line - 1):
        return False
    while line < end and (state.isEmpty(line) or state.sCount[line] >= indent):
        state.sCount[line] = max(state.sCount[line] - indent, 0) + state.blkIndent
        line += 1
    return False


def _quote_end(_state: StateBlock, _line: int, _end: int, silent: bool) -> bool:
    """A line with no `>` ends a quote. Looking further ahead would take quadratic time."""
    return silent


def _paragraph(state: StateBlock, start: int, end: int, _silent: bool) -> bool:
    lines = [_words(state, start)]
    if start + 1 < end and _is_underlined(state, start, lines[0]):
        level = 1 if _words(state, start + 1).startswith("=") else 2
        token = state.push("underlined", f"h{level}", 0)
        state.line = start + 2
    else:
        outer, state.parentType = state.parentType, "paragraph"
        line = start + 1
        while line < end and not state.isEmpty(line) and not _interrupts(state, line, end):
            lines.append(_words(state, line))
            line += 1
        state.parentType, state.line = outer, line
        token = state.push("paragraph", "p", 0)
    token.map, token.content = [start, state.line], "\n".join(lines)
    return True


def _is_underlined(state: StateBlock, line: int, words: str) -> bool:
    """`---` right under a sentence, a task or a table row is a rule, and makes no heading."""
    return (
        not state.level
        and bool(_UNDERLINE.fullmatch(_words(state, line + 1)))
        and len(words) <= _LONGEST_UNDERLINED
        and not words.startswith((*NEW_THOUGHT, "🟡", "|"))
        and not words.rstrip().endswith((".", "。"))
    )


def _interrupts(state: StateBlock, line: int, end: int) -> bool:
    words = _words(state, line)
    if _BULLET.match(words):  # however far it is indented, and whatever number it starts at
        return True
    has_left_item = state.sCount[line] < state.blkIndent
    if has_left_item and (words.startswith((*NEW_THOUGHT, "|")) or is_label(words.rstrip())):
        return True
    if state.sCount[line] - state.blkIndent > 3:
        return False
    return any(rule(state, line, end, True) for rule in state.md.block.ruler.getRules("paragraph"))
