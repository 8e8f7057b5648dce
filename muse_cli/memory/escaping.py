"""Users' text on its way into a memory file, unable to forge a heading, an item or a comment."""

from muse_cli.markdown.fences import Run, fenced, split_fences
from muse_cli.markdown.typed import TYPED_BULLET, visible
from muse_cli.text.lines import split_lines, trim_blank
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import one_line, printable

_COMMENT = lazy(r"<!--(?! muse:(?:keep|repeat) -->)")
_OWN_COMMENT = lazy(r"(?i)<!--(?=\W{0,20}+(?:[lＬ][0０]|muse|$))")
_CODE_SPAN = lazy(r"((?<![`\\])`[^`]++`(?!`))")
_ESCAPE = lazy(r"\\(?=[^\w\s\\])")
_OPENS_TAG = lazy(r"[^<A-Za-z]{0,200}+<")
_MARKS_IN_CELLS = (*"🔲⬜☐🟡", "[ ]")
_STRUCTURE = (
    r"#{1,6}(?:\s|$)|#{2}|＃|%%|:::|!!!|\[!|(?:\[|=).{0,160}20\d\d-\d\d-\d\d.{0,160}[\]=]$|<(?i:/?details|summary|h[1-6])|```|~~~|[*_]*(?:[\[［【][\sxX/\-~!>?]{0,2}[\]］】]|[🔲⬜☐⏳□📡🟡])"
    r"|[-=_*][-=_* ]*$|<{7}|>{7}|\W{0,12}\w{1,60}+[*\s]{0,4}(?:→|--?>).{0,400}🟡"
    r"|\|(?=.*(?:[🔲⬜☐🟡]|\[[ x]\]))"
)
_BULLET = rf"(?:[-*+]|\d{{1,9}}[.)]|{TYPED_BULLET})"
_OPENS_BLOCK = lazy(rf"{_STRUCTURE}|>|[-*+]\s|(?<=\d)[.)]\s")
_NUMBERED = lazy(r"^(\d{1,9})([.)]\s)")
_FORGED_LINE = lazy(rf"^((?:[\s>]++|{_BULLET}(?![-=_* ]*+$)){{0,200}}+)(?={_STRUCTURE})")
_BEFORE_WORDS = lazy(r"^[\W\d_]+")
_TABLE_RULE = lazy(r"^(?=[\s|:]*+-[\s|:-]*+$)(?=.*\|)")


def inline_text(text: str) -> str:
    """`text` on one line, unable to open a comment. Code opens none, and so stays exact."""
    parts = _CODE_SPAN.split(one_line(text))
    return "".join(
        (_OWN_COMMENT if index % 2 else _COMMENT).sub(r"<\\!--", part)
        for index, part in enumerate(parts)
    )


def as_typed(line: str) -> str:
    """A saved line without the backslashes that kept it from being markup."""
    return _ESCAPE.sub("", line) if "\\" in line else line


def list_text(text: str) -> str:
    """`text` as the words of one list item, unable to be a box, a heading or a fence."""
    line = _NUMBERED.sub(r"\1\\\2", inline_text(_without_hidden_start(text)))
    return "\\" + line if _OPENS_BLOCK.match(line) else line


def prose_lines(text: str) -> list[str]:
    """`text` with its line breaks, plain bullets and whole fences, but no heading or item."""
    lines: list[str] = []
    may_hold_work = any(mark in text for mark in _MARKS_IN_CELLS)
    runs = list(split_fences(split_lines(text)))
    if any(_OPENS_TAG.match(line) for run in runs if run.language is None for line in run.lines):
        runs = [Run(split_lines(text))]  # in a quote, the tag would swallow a fence's first line
    for run in runs:
        if run.language is not None:
            lines += code_lines(run)
        else:
            prose = map(_prose_line, run.lines)
            lines += (_TABLE_RULE.sub(r"\\", line) if may_hold_work else line for line in prose)
    return trim_blank(lines)


def code_lines(run: Run) -> list[str]:
    """muse's own comments are found without a parser, so they are disarmed even in a fence."""
    code = [_OWN_COMMENT.sub(r"<\\!--", printable(line)) for line in run.lines]
    return fenced(code, run.language or "")


def _prose_line(line: str) -> str:
    line = _COMMENT.sub(r"<\\!--", printable(_without_hidden_start(line)).rstrip())
    return _FORGED_LINE.sub(r"\1\\", line)


def _without_hidden_start(text: str) -> str:
    """The parser does not see a zero-width character, so one must not hide a mark from us."""
    return _BEFORE_WORDS.sub(lambda start: visible(start[0]), text)
