"""Lines, and edits that splice them while every other byte stays."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from muse_cli.text.patterns import lazy

# Not str.splitlines, which also breaks at form feeds and U+2028, unlike editors and Markdown.
_LINE = lazy(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")


class Splice(NamedTuple):
    """Replace lines `start` to `end` (from 0, end excluded) with `lines`, given without ends."""

    start: int
    end: int
    lines: Sequence[str]


def split_lines(text: str) -> list[str]:
    """The lines of `text`, without their ends."""
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def lines_with_ends(text: str) -> list[str]:
    return _LINE.findall(text)


def newline_of(text: str) -> str:
    """The line end that most of `text` uses."""
    crlf = text.count("\r\n")
    counts = {"\n": text.count("\n") - crlf, "\r\n": crlf, "\r": text.count("\r") - crlf}
    return max(counts, key=counts.__getitem__)


def splice(text: str, splices: Iterable[Splice]) -> str:
    """Apply edits that do not overlap. A line replaced one for one keeps its own end."""
    old = lines_with_ends(text)
    newline = newline_of(text)
    result: list[str] = []
    position = 0
    for start, end, lines in sorted(splices, key=lambda edit: edit[:2]):
        result += old[position:start]
        if len(lines) == end - start:
            ends = [line[len(line.rstrip("\r\n")) :] for line in old[start:end]]
        else:
            ends = [newline] * len(lines)
        if lines and result and not result[-1].endswith(("\n", "\r")):
            result[-1] += newline
        if lines and result and result[-1].endswith("\r") and lines[0] + ends[0] == "\n":
            ends = ["\r"] * len(lines)  # or the two line ends would read as one
        result += map(str.__add__, lines, ends)
        position = end
    return "".join(result + old[position:])


def trim_blank(lines: Sequence[str]) -> list[str]:
    """`lines` without blank lines at either end."""
    filled = [index for index, line in enumerate(lines) if line.strip()]
    return list(lines[filled[0] : filled[-1] + 1]) if filled else []


def front_matter_end(lines: Sequence[str]) -> int:
    """The index of the first line after YAML front matter; 0 if there is none."""
    if len(lines) < 2 or lines[0].rstrip() != "---":
        return 0
    for index, line in enumerate(lines[1:200], 1):
        if line.rstrip() in ("---", "..."):
            # Two rules around prose or a list are not front matter.
            return index + 1 if _is_yaml(lines[1:index]) else 0
    return 0


def _is_yaml(lines: Sequence[str]) -> bool:
    if any(line.startswith("## ") for line in lines):
        return False
    first = next((line for line in lines if line.strip() and line[0] != "#"), "")
    return not lines or (":" in first and first[0] not in "-*<>")


def first_invalid_line(text: str) -> int:
    """The first line (from 1) that holds a byte which is not UTF-8; 0 if none does."""
    try:
        text.encode()
    except UnicodeEncodeError as error:
        return text.count("\n", 0, error.start) + 1
    return 0


def margin_of(line: str) -> str:
    return line[: len(line) - len(line.lstrip(" \t"))]
