"""The L0 line: reading it leniently, and rewriting it in place."""

import re
from typing import Any, NamedTuple

from muse_cli.markdown.document import parse
from muse_cli.text.lines import Splice, front_matter_end, splice, split_lines
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import one_line, printable, shorten
from muse_cli.text.secrets import mask_in_place
from muse_cli.text.versions import Tag, Version, leading_version

MAX_LENGTH = 120
NO_VERSION_YET = "v0.0.0"
NO_PRIORITY = "no priority set"
NO_BLOCKERS = "no blockers"

_OPENING = lazy(r"[\s\0\ufeff\u200b]*+<!(?:--|[—–]-?)\s*+[LＬ][0０]\s*+[:：]", re.IGNORECASE)
_CLOSING = lazy(r"--!?>|-?[—–]>")
_FIELD_BREAK = lazy(r"[|｜]")
_MAX_WRAPPED_LINES = 5

# muse's own additions start with these, which is how it knows that it may replace them.
NEXT_LEAD = "next: "
BLOCKER_LEAD = "⚠ "
CLAUSE_BREAK = lazy(r"(,\s+|;\s*|[，；]\s*)")


class L0(NamedTuple):
    """Lines count from 1."""

    text: str  # as written, invalid bytes and all
    line: int
    end_line: int
    is_placed: bool  # on line 1, or the first line after front matter
    others: tuple[int, ...]  # the lines of any further L0 comments

    @property
    def version(self) -> Version | None:
        return version_of(self.text)


class Fields(NamedTuple):
    version: str  # the first field, if it starts with a version
    priority: str
    status: str

    def join(self) -> str:
        priority = self.priority or (NO_PRIORITY if self.status else "")
        return " | ".join(field for field in (self.version, priority, self.status) if field)


class StatusLine(NamedTuple):
    """A role's line as it is reported."""

    role: str
    path: str
    text: str | None
    version: str | None

    def public(self) -> dict[str, Any]:
        return {"role": self.role, "path": self.path, "text": self.text, "version": self.version}


def status_line(role: str, path: str, l0: L0 | None) -> StatusLine:
    version = l0.version if l0 else None
    text = printable(mask_in_place(l0.text)) if l0 else None
    return StatusLine(one_line(role), path, text, version.text if version else None)


def fresh_l0(tag: Tag | None) -> str:
    return f"{tag.version.text if tag else NO_VERSION_YET} | {NO_PRIORITY} | {NO_BLOCKERS}"


def version_of(text: str) -> Version | None:
    return leading_version(text.lstrip("*`"))


def read_l0(text: str) -> L0 | None:
    lines = split_lines(text)
    starts = [index for index, line in enumerate(lines) if "<!" in line and _OPENING.match(line)]
    home = _home(lines)
    if starts and starts != [home] and ("```" in text or "~~~" in text):
        fences = [block for block in parse(text).blocks if block.kind == "code"]
        examples = {line for block in fences for line in range(block.start, block.end)}
        starts = [index for index in starts if index not in examples or index == home]
    if not starts:
        return None
    words, end, _ = _extent(lines, starts[0])
    others = tuple(index + 1 for index in starts[1:])
    return L0(words, starts[0] + 1, end, starts[0] == home, others)


def write_l0(text: str, words: str, *, move_home: bool = False) -> str:
    """Set the line's words, or add the line. With `move_home`, lift it to the top as well."""
    lines = split_lines(text)
    comment = f"<!-- L0: {words} -->"
    home = _home(lines)
    current = read_l0(text)
    if current is None:
        return splice(text, [Splice(home, home, [comment])])
    start = current.line - 1
    _, end, trailing = _extent(lines, start)
    if move_home and not current.is_placed:
        rest = [trailing] if trailing.strip() else []
        return splice(text, [Splice(home, home, [comment]), Splice(start, end, rest)])
    if words == current.text:
        return text
    if end == current.line and current.text and lines[start].count(current.text) == 1:
        line = lines[start].replace(current.text, words)
        if _CLOSING.search(line):
            return splice(text, [Splice(start, end, [line])])
    return splice(text, [Splice(start, end, [comment + trailing])])


def without_comment(lines: list[str], l0: L0) -> list[str]:
    """The L0's lines, with only what follows the comment."""
    return [""] * (l0.end_line - l0.line) + [_extent(lines, l0.line - 1)[2].strip()]


def remove_extra_l0(text: str) -> tuple[str, list[str]]:
    """`text` without its further L0 comments, and their words."""
    current, lines = read_l0(text), split_lines(text)
    edits, removed = [], []
    for line in current.others if current else ():
        words, end, trailing = _extent(lines, line - 1)
        edits.append(Splice(line - 1, end, [trailing] if trailing.strip() else []))
        removed.append(words)
    return splice(text, edits), removed


def split_fields(text: str) -> Fields:
    has_version = version_of(text) is not None
    parts = [part.strip() for part in _FIELD_BREAK.split(text, 2 if has_version else 1)]
    return Fields(*(([""] if not has_version else []) + parts + ["", ""])[:3])


def field_text(text: str) -> str:
    """Typed words, unable to end the comment or to start another field."""
    line = _FIELD_BREAK.sub("/", one_line(text)).replace("<!--", "<!-")
    return _CLOSING.sub("→", line)


def with_version(text: str, version: Version) -> str:
    """`text` raised to `version`, and otherwise the same. A version is never lowered."""
    current = version_of(text)
    return set_version(text, version) if not current or current.order < version.order else text


def set_version(text: str, version: Version) -> str:
    if current := version_of(text):
        return text.replace(current.text, version.text, 1)
    return f"{version.text} | {text}" if text else version.text


def fit(text: str) -> str:
    """At most MAX_LENGTH characters: the longer field gives way first."""
    if len(text) <= MAX_LENGTH:
        return text
    fields = split_fields(text)
    if not fields.priority or len(fields.version) > 60:
        return shorten(text, MAX_LENGTH)
    room = MAX_LENGTH - (len(fields.join()) - len(fields.priority) - len(fields.status))
    status = shorten(fields.status, max(room - len(fields.priority), room * 2 // 5))
    return fields._replace(
        priority=shorten(fields.priority, room - len(status)), status=status
    ).join()


def _home(lines: list[str]) -> int:
    home = front_matter_end(lines)
    after_gap = home and home + 1 < len(lines) and not lines[home].strip()
    return home + 1 if after_gap and _OPENING.match(lines[home + 1]) else home


def _extent(lines: list[str], start: int) -> tuple[str, int, str]:
    """The comment's words, where it ends, and what follows it on its last line."""
    parts = [_OPENING.sub("", lines[start], 1)]
    for index in range(start, min(start + _MAX_WRAPPED_LINES, len(lines))):
        if index > start:
            if not lines[index].strip() or lines[index].startswith("#") or "<!" in lines[index]:
                break
            parts.append(lines[index])
        if closing := _CLOSING.search(parts[-1]):
            trailing = parts[-1][closing.end() :]
            parts[-1] = parts[-1][: closing.start()]
            return " ".join(part.strip() for part in parts).strip(), index + 1, trailing
    return parts[0].strip(), start + 1, ""


def typed_clauses(field: str) -> list[str]:
    typed = field.partition(BLOCKER_LEAD)[0].rstrip("; ")
    if typed in (NO_PRIORITY, NO_BLOCKERS) or typed.startswith(NEXT_LEAD):
        return []
    return [clause for clause in CLAUSE_BREAK.split(typed)[::2] if clause]
