"""Versions in tags and L0 lines."""

import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any, NamedTuple

from muse_cli.text.patterns import lazy

_VERSION = (
    r"(?:[vV]|(?=\d+\.\d))(?P<release>\d{1,18}(?:\.\d{1,18}){0,9})"
    r"(?P<stage>(?:-|\.?(?=(?i:a|b|rc|alpha|beta|dev|post)\.?\d))[0-9A-Za-z]++(?:[.-][0-9A-Za-z]++)*+)?"
    r"(?:\+[0-9A-Za-z]++(?:[.-][0-9A-Za-z]++)*+)?(?![0-9A-Za-z%]|\.\w)"
)
_AT_START = lazy(_VERSION, re.ASCII)
_AT_END = lazy(rf"(?<![0-9A-Za-z.]){_VERSION}$", re.ASCII)
_STAGE_PART = lazy(r"\d{1,18}|[a-z]+")


class Version(NamedTuple):
    text: str

    @property
    def order(self) -> tuple[Any, ...]:
        return _order(self.text)


class Tag(NamedTuple):
    name: str
    version: Version


def leading_version(text: str) -> Version | None:
    """The version that `text` starts with."""
    found = _AT_START.match(text)
    return Version(found[0]) if found else None


def latest_tag(names: Iterable[str], *, prefixed: bool = False) -> Tag | None:
    """The highest version among tags. With `prefixed`, `api-v1.2` and `api@1.2` count too."""
    matches = (
        (name, (_AT_END.search if prefixed else _AT_START.fullmatch)(name)) for name in names
    )
    tags = [Tag(name, Version(found[0])) for name, found in matches if found]
    return max(tags, key=lambda tag: (tag.version.order, len(tag.name), tag.name), default=None)


@cache
def _order(text: str) -> tuple[Any, ...]:
    """The release's numbers, and then its stage."""
    found = _AT_START.match(text)
    assert found
    release = [int(number) for number in found["release"].split(".")]
    while release and release[-1] == 0:
        release.pop()
    return tuple(release), _stage_order(found["stage"]) if found["stage"] else (0,)


def _stage_order(stage: str) -> tuple[Any, ...]:
    """PEP 440's. Any other SemVer pre-release comes before those, in the order of its parts."""
    from packaging import version

    if not stage[1:].isdigit():  # PEP 440 reads `-1` as a later release, and SemVer as an earlier
        with suppress(version.InvalidVersion):
            staged = version.Version(f"0{stage}")
            return -1 if staged < version.Version("0") else 1, staged
    parts = _STAGE_PART.findall(stage.lower())
    return -2, [(False, int(part), "") if part.isdigit() else (True, 0, part) for part in parts]
