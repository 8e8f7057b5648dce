"""Grouping lines that differ only in what varies: numbers, quoted strings, hashes and paths."""

import re
from collections.abc import Callable, Iterable
from typing import Generic, NamedTuple, TypeVar

from muse_cli.text.patterns import lazy

Member = TypeVar("Member")

_MAX_CHARACTERS = 400
_VARYING = lazy(
    r"(?P<str>`[^`]*`|\"[^\"]*\"|(?<!\w)'[^']*'(?!\w)|“[^”]*”|「[^」]*」)"
    r"|(?P<url>\b[a-z]+://\S+)"
    r"|(?P<path>(?<![\w./\\~-])(?:(?:[a-z]:)?[\w.~-]*(?:[/\\][\w.@-]+)+/?"
    r"|[\w-]+\.(?:py|[jt]sx?|go|rs|md|json|ya?ml|toml|csv|txt|log|sql|sh|java|rb|html|css))"
    r"(?![\w])(?::\d+)*)"
    r"|(?P<hash>\b(?:0x[0-9a-f]+|[0-9a-f]{8}(?:-[0-9a-f]{4,12}){4}|(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,})\b)"
    r"|(?P<n>\d+(?:[.,:-]\d+)*)",
    re.ASCII,
)
_GOT = lazy(
    r"(?:\b(?:got|received|actual|returned|was)|得到|实际(?:是|为)?|返回了?)[:：]?\s*([^\s,;，]{1,60})"
)
_EXPECTED = lazy(
    r"(?:\b(?:expected|wanted|want|instead of)|期望|预期|应为)[:：]?\s*([^\s,;，]{1,60})"
)
_NOT_PATHS = ("and/or", "i/o", "read/write", "n/a", "ci/cd")
_NUMBER = lazy(r"-?\d+(?:\.\d+)?")


class Group(NamedTuple, Generic[Member]):
    pattern: str
    members: list[Member]


def pattern_of(text: str) -> str:
    """`text` without what varies. Word order stays, so "got A, expected B" is not its reverse."""
    plain = " ".join(text[:_MAX_CHARACTERS].casefold().replace("**", "").split()).rstrip(".。!")
    got, expected = _GOT.search(plain), _EXPECTED.search(plain)
    direction = ""
    if got and expected:
        values = [found[1].strip("`'\".") for found in (got, expected)]
        numbers = [float(found[0]) for value in values if (found := _NUMBER.match(value))]
        if len(numbers) == 2 and numbers[0] != numbers[1]:
            direction = " (too high)" if numbers[0] > numbers[1] else " (too low)"
        elif all(value.isalpha() for value in values):  # kinds of value, such as 'str' and 'int'
            for value in values:
                plain = re.sub(f"[`'\"]{value}[`'\"]", value, plain)
    return _VARYING.sub(_placeholder, plain) + direction


def _placeholder(found: re.Match[str]) -> str:
    return found[0] if found[0] in _NOT_PATHS else f"<{found.lastgroup}>"


def group_by_pattern(
    members: Iterable[Member], text_of: Callable[[Member], str]
) -> list[Group[Member]]:
    """Groups in the order of their first members."""
    groups: dict[str, list[Member]] = {}
    for member in members:
        groups.setdefault(pattern_of(text_of(member)), []).append(member)
    return [Group(pattern, alike) for pattern, alike in groups.items()]
