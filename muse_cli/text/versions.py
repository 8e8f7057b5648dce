"""Versions in tags and L0 lines."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from muse_cli.text.patterns import lazy

_VERSION = (
    r"(?:[vV]|(?=\d+\.\d))(?P<release>\d{1,18}(?:\.\d{1,18}){0,9})"
    r"(?P<stage>(?:-|\.?(?=(?:a|b|rc|alpha|beta|dev|post)\.?\d))[0-9A-Za-z]++(?:[.-][0-9A-Za-z]++)*+)?"
    r"(?:\+[0-9A-Za-z]++(?:[.-][0-9A-Za-z]++)*+)?(?![0-9A-Za-z%]|\.\w)"
)
_AT_START = lazy(_VERSION, re.ASCII)
_AT_END = lazy(rf"(?<![0-9A-Za-z.]){_VERSION}$", re.ASCII)
_STAGE_PART = lazy(r"\d{1,18}|[a-z]+")
_STAGE_ORDER = {"dev": "", "a": "alpha", "b": "beta"}


class Version(NamedTuple):
    text: str
    order: tuple[tuple[int, ...], int, tuple[tuple[bool, int, str], ...]]


class Tag(NamedTuple):
    name: str
    version: Version


def leading_version(text: str) -> Version | None:
    """The version that `text` starts with."""
    found = _AT_START.match(text)
    return _version(found) if found else None


def latest_tag(names: Iterable[str], *, prefixed: bool = False) -> Tag | None:
    """The highest version among tags. With `prefixed`, `api-v1.2` and `api@1.2` count too."""
    matches = (
        (name, (_AT_END.search if prefixed else _AT_START.fullmatch)(name)) for name in names
    )
    tags = [Tag(name, _version(found)) for name, found in matches if found]
    return max(tags, key=lambda tag: (tag.version.order, len(tag.name), tag.name), default=None)


def _version(found: re.Match[str]) -> Version:
    release = [int(number) for number in found["release"].split(".")]
    while release and release[-1] == 0:
        release.pop()
    parts = _STAGE_PART.findall(found["stage"].lower()) if found["stage"] else []
    stage = tuple(
        (False, int(part), "") if part.isdigit() else (True, 0, _STAGE_ORDER.get(part, part))
        for part in parts
    )
    maturity = 0 if not parts else 1 if parts[0] == "post" else -1
    return Version(found[0], (tuple(release), maturity, stage))
