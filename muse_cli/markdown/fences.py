"""Fenced code in text that is on its way into a file, where it must stay line for line."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from muse_cli.markdown.typed import visible
from muse_cli.text.patterns import lazy

_OPENING = lazy(r"( *+)(`{3,}+|~{3,}+) *+([\w+#.-]{0,30}+) *+")
_BACKTICKS = lazy(r"`{3,}")


class Run(NamedTuple):
    lines: list[str]  # of code: without the fence's own lines and indent
    language: str | None = None  # None for prose


def split_fences(lines: Sequence[str]) -> Iterator[Run]:
    """A fence that is never closed counts as prose, with all that follows it."""
    start = opened_at = 0
    opening = None
    for index, line in enumerate(lines):
        if opening is None:
            opening, opened_at = _OPENING.fullmatch(line), index
        elif line.strip().startswith(opening[2]) and not line.strip().strip(opening[2][0]):
            yield Run(list(lines[start:opened_at]))
            code = [one.removeprefix(opening[1]) for one in lines[opened_at + 1 : index]]
            yield Run(code, opening[3])
            start, opening = index + 1, None
    yield Run(list(lines[start:]))


def fenced(code: Sequence[str], language: str = "") -> list[str]:
    """In a fence that no line of `code` can close."""
    longest = max(map(len, _BACKTICKS.findall(visible("\n".join(code)))), default=2)
    fence = "`" * (longest + 1)
    return [fence + language, *code, fence]
