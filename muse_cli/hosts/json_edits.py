"""Edits to somebody's JSON settings that keep every other byte, comments included."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from muse_cli.errors import MuseError
from muse_cli.text.lines import margin_of, newline_of
from muse_cli.text.patterns import lazy

_STRING = r'"(?:[^"\\]|\\.)*+"'
_STRING_OR_COMMENT = lazy(rf"{_STRING}|(//[^\r\n]*|/\*(?s:.*?)\*/)")
_STRING_OR_LAST_COMMA = lazy(rf"{_STRING}|(,)(?=\s*[\]}}])")
_GAP = lazy(r"[\s,:]*")
_LAST_COMMA = lazy(r"\s*,")
_INDENT = lazy(r'[\r\n]([ \t]+)"')

Keys = Sequence[str | int]


class _Member(NamedTuple):
    """One member of an object, or element of an array."""

    key: str | int
    start: int
    value_start: int
    end: int


def read_settings(text: str, name: str, *, comments: bool = False) -> dict[str, Any]:
    """The object that `text` holds; an empty one for a blank file. Errors call the file `name`."""
    hint = "Mend it, then run the same command again."
    try:
        settings = json.loads(_plain(text) if comments else text) if text.strip() else {}
    except (ValueError, RecursionError) as error:
        raise MuseError("bad-settings", f"{name} is not valid JSON: {error}", hint) from None
    if not isinstance(settings, dict):
        raise MuseError("bad-settings", f"{name} does not hold a JSON object", hint)
    return settings


def value_at(settings: Any, keys: Sequence[str]) -> Any:
    """None if a key on the way is missing."""
    for key in keys:
        settings = settings.get(key) if isinstance(settings, dict) else None
    return settings


def add(text: str, keys: Sequence[str], value: Any, *, append: bool = False) -> str:
    """Set a key that is not there, or append to the array at `keys`. Parents are made."""
    text = text if text.strip() else "{}\n"
    plain = _plain(text)
    opening = plain.index("{")
    for depth, key in enumerate(keys):
        if not (member := _find(_members(plain, opening)[0], key)):
            value = [value] if append else value
            for inner in reversed(keys[depth + 1 :]):
                value = {inner: value}
            return _insert(text, plain, opening, f"{json.dumps(key)}: ", value)
        opening = member.value_start
    return _insert(text, plain, opening, "", value)


def remove(text: str, keys: Keys) -> str:
    """Take out the value at `keys`, and each parent that this leaves with nothing in it."""
    plain = _plain(text)
    opening = plain.index("{")
    for key in keys:
        members, closing = _members(plain, opening)
        member = _find(members, key)
        assert member
        inside, opening = opening + 1, member.value_start
    assert member
    start = len(text[: member.start].rstrip())
    if member is not members[-1]:
        comma = plain.index(",", member.end)
        return _rejoin(text[:start], text[member.end : comma] + text[comma + 1 :])
    if len(members) > 1 and (last_comma := _LAST_COMMA.match(text, member.end)):
        return _rejoin(text[:start], text[last_comma.end() :])
    if len(members) > 1:
        comma = plain.index(",", members[-2].end)
        return _rejoin(text[:comma] + text[comma + 1 : start], text[member.end :])
    rest = text[member.end : closing]
    rest = rest.lstrip()[1:] if rest.lstrip().startswith(",") else rest
    if (text[inside:start] + rest).strip():  # a comment
        return _rejoin(text[:start], rest + text[closing:])
    return remove(text, keys[:-1]) if len(keys) > 1 else text[:inside] + text[closing:]


def _rejoin(before: str, after: str) -> str:
    """A line comment at the end of `before` must not swallow what follows."""
    swallows = _plain(before + "x")[-1] == " " and after.lstrip(" \t")[:1] not in "\r\n"
    return before + (newline_of(before) if swallows else "") + after


def _plain(text: str) -> str:
    """Strict JSON of the same length: comments and trailing commas become spaces."""
    for pattern in (_STRING_OR_COMMENT, _STRING_OR_LAST_COMMA):
        text = pattern.sub(lambda found: " " * len(found[0]) if found[1] else found[0], text)
    return text


def _members(plain: str, opening: int) -> tuple[list[_Member], int]:
    """What stands in the bracket at `opening`, and where that closes."""
    decode = json.JSONDecoder().raw_decode
    members: list[_Member] = []
    position = _skip_gap(plain, opening + 1)
    while plain[position] not in "]}":
        key, value_start = len(members), position
        if plain[opening] == "{":
            key, key_end = decode(plain, position)
            value_start = _skip_gap(plain, key_end)
        members.append(_Member(key, position, value_start, decode(plain, value_start)[1]))
        position = _skip_gap(plain, members[-1].end)
    return members, position


def _skip_gap(plain: str, position: int) -> int:
    gap = _GAP.match(plain, position)
    return gap.end() if gap else position


def _find(members: list[_Member], key: str | int) -> _Member | None:
    """Of a repeated key the last counts, as it does for the hosts."""
    return next((member for member in reversed(members) if member.key == key), None)


def _insert(text: str, plain: str, opening: int, label: str, value: Any) -> str:
    members, closing = _members(plain, opening)
    last = members[-1].end if members else opening + 1
    comma = "," if members else ""
    is_compact = "\n" not in (text[opening:closing] if members else text.strip())
    if is_compact and plain.strip() != "{}":
        return f"{text[:last]}{', ' if members else ''}{label}{json.dumps(value)}{text[last:]}"
    newline, indented = newline_of(text), _INDENT.search(plain)
    step = indented[1] if indented else "  "
    line = text[text.rfind("\n", 0, opening) + 1 :]
    margin = margin_of(line)
    body = f"\n{label}{json.dumps(value, indent=step)}".replace("\n", newline + margin + step)
    # A comment after the last member stays on that member's line.
    end = len(text[:closing].rstrip())
    if "," in _STRING_OR_COMMENT.sub("", text[last:end]):
        comma, body = "", body + ","
    tail = text[end:] if "\n" in text[end:closing] else newline + margin + text[closing:]
    return text[:last] + comma + text[last:end] + body + tail
