"""Versions in tags and L0 lines."""

import re
from collections.abc import Callable, Iterable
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
_PREFIX = lazy(r"[A-Za-z@][\w./@-]{0,60}?(?:[/@]|[-_](?=v\d))(?=v?\d+\.\d)", re.ASCII)
_SHORT_DATE = lazy(r"[vV]?[2-9]\d\.0[1-9](?!\d)")
_SEMVER_ONLY = -2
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
    """The version that `text` starts with, after any prefix of a monorepo's tag."""
    prefix = _PREFIX.match(text)
    found = _AT_START.match(text) or (prefix and _AT_START.match(text, prefix.end()))
    return Version(found[0]) if found else None


def version_tags(names: Iterable[str], *, prefixed: bool = False) -> list[Tag]:
    """With `prefixed`, `api-v1.2` and `api@1.2` count too."""
    matches = (
        (name, (_AT_END.search if prefixed else _AT_START.fullmatch)(name)) for name in names
    )
    return [Tag(name, Version(found[0])) for name, found in matches if found and _is_release(found)]


def _is_release(found: re.Match[str]) -> bool:
    """`v2-migration-start` is none: SemVer needs three numbers, and PEP 440 a known stage."""
    stage = found["stage"]
    return not stage or found["release"].count(".") > 1 or _stage_order(stage)[0] != _SEMVER_ONLY


def latest_tag(tags: Iterable[Tag]) -> Tag | None:
    return max(tags, key=lambda tag: (tag.version.order, len(tag.name), tag.name), default=None)


def date_test(tags: Iterable[Tag]) -> Callable[[Version], bool]:
    """Tells a date from a version. A year has two digits only if a month such as 03 shows so."""
    first_year = 20 if any(_SHORT_DATE.match(tag.version.text) for tag in tags) else 1900
    return lambda version: bool(version.order[0][:1] >= (first_year,))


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

    # PEP 440 reads `-1` as a later release, and SemVer as an earlier one.
    if not stage.removeprefix("-").isdigit():
        with suppress(version.InvalidVersion):
            staged = version.Version(f"0{stage}")
            return -1 if staged < version.Version("0") else 1, staged
    parts = _STAGE_PART.findall(stage.lower())
    return _SEMVER_ONLY, [
        (False, int(part), "") if part.isdigit() else (True, 0, part) for part in parts
    ]
