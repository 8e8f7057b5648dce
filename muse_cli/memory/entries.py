"""A log's entries."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from muse_cli.markdown.blocks import Block, Document
from muse_cli.memory.headings import (
    Context,
    heading_role,
    role_tag,
    topic_of,
)
from muse_cli.memory.source import Source
from muse_cli.memory.spans import Span
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable
from muse_cli.text.tokens import estimate_tokens

KEPT_MARK = "kept"  # starts the mark of an entry that only keeps words from a role file

_EVENING, _DAWN = "18:00", "06:00"
_MARKER = lazy(r"<!-- muse:(bye|auto|note)(?: (\S{1,64}))? -->")
_POSITION = lazy(r"Branch: (?:`{1,2} ?(.{1,300}?) ?`{1,2}|detached)(?: at `([0-9a-f]{7,64})`)?$")
_TIME = lazy(r"(?<![\d:])([01]?\d|2[0-3])[:：]([0-5]\d)(?!\d)(?i: ?([ap])\.?m\b)?")
_NAME_TIME = lazy(r"-\d\d[-_T ]([01]\d|2[0-3])-?([0-5]\d)(?:\d\d)?(?!\d)")


class Entry(NamedTuple):
    """Lines count from 1, and `end_line` is included."""

    path: str
    line: int
    end_line: int
    role: str  # empty: every role
    date: str
    time: str  # rising down the log, unless that is kept newest first; empty if unknown
    title: str
    kind: str  # written, note, or auto (a bare `bye` or a checkpoint)
    mark: str  # what tells the command that wrote it from another
    branch: str
    head: str
    tokens: int

    @property
    def ref(self) -> str:
        return f"{self.path}:{self.line}-{self.end_line}"


def time_in(title: str) -> str:
    """The HH:MM of an entry's heading, its last if it ends in one; empty if it has none."""
    found = _TIME.search(title[-8:]) or _TIME.search(title)
    return _clock_time(*found.groups()) if found else ""


def entry_starts(document: Document, roles: Collection[str]) -> list[Block]:
    """The headings that begin an entry. `## Next steps` and the like go on with the one above."""
    headings = document.headings()
    # Some logs have a title and then only third-level headings.
    level = 2 if any(heading.level == 2 for heading in headings) else 3
    starts: list[Block] = []
    for heading in headings:
        if heading_role(heading.text, roles):
            is_start = heading.level <= level or not (
                starts and starts[-1].end > heading.start and starts[-1].level > 1
            )
        else:
            topic = topic_of(heading.text)
            is_section = topic == "next" or (topic and not time_in(heading.text))
            is_start = heading.level <= level and not (is_section and starts)
        if is_start:
            starts.append(heading)
    return starts


def read_entries(
    document: Document, spans: Sequence[Span], source: Source, roles: Collection[str]
) -> list[Entry]:
    """The entries that hold anything; a heading alone counts only if muse wrote it."""
    path, date = source.path, source.date
    starts = {heading.start for heading in entry_starts(document, roles)}
    groups: list[list[tuple[Block, Context]]] = []
    for block, context, *_ in spans:
        if not groups or (block.kind == "heading" and block.start in starts):
            groups.append([])
        groups[-1].append((block, context))
    named = _NAME_TIME.search(path.rpartition("/")[2])
    time = f"{named[1]}:{named[2]}" if named else ""
    entries = []
    for group, following in zip(groups, [*groups[1:], None], strict=False):
        first, context = group[0]
        title = first.text if first.kind == "heading" else ""
        time = max(time, time_in(title))
        kind, mark, branch, head = _describe(group)
        if kind:
            end = document.filled_end(
                first.start, following[0][0].start if following else len(document.lines)
            )
            title = printable(role_tag(title, [context.role])[1])
            entries.append(
                Entry(
                    path,
                    first.start + 1,
                    end,
                    context.role,
                    date,
                    time,
                    title,
                    kind,
                    mark,
                    branch,
                    head,
                    estimate_tokens("\n".join(document.lines[first.start : end])),
                )
            )
    return _with_own_times(entries)


def _with_own_times(entries: list[Entry]) -> list[Entry]:
    """Some people put each new entry on top. Their times then fall, and not only at midnight."""
    typed = [one for one in entries if one.title and not one.mark and one.kind == "written"]
    times = [time_in(one.title) for one in typed]
    if len(times) < 2 or not all(times) or times != sorted(times, reverse=True):
        return entries
    if len(times) == 2 and times[0] >= _EVENING and times[1] < _DAWN:
        return entries
    own = {one.line: time for one, time in zip(typed, times, strict=True)}
    return [one._replace(time=own.get(one.line, one.time)) for one in entries]


def _clock_time(hour: str, minute: str, half: str | None) -> str:
    hours = int(hour)
    if half:
        hours = hours % 12 + (12 if half.lower() == "p" else 0)
    return f"{hours:02}:{minute}"


def _describe(group: list[tuple[Block, Context]]) -> tuple[str, str, str, str]:
    marker = mark = branch = head = ""
    has_text = has_sections = False
    for block, context in group:
        if block.kind == "html" and not marker and (found := _MARKER.match(block.text)):
            marker, mark = found[1], found[2] or ""
        elif (
            block.kind == "item" and not context.ignored and (found := _POSITION.match(block.text))
        ):
            branch, head = printable(found[1] or ""), found[2] or ""
        elif block.kind in ("code", "row") or (block.kind in ("item", "line") and block.text):
            has_text = True
            has_sections |= context.topic in ("done", "next") and not context.ignored
    if marker == "auto":  # until somebody writes a handoff into it
        return "written" if has_sections else "auto", mark, branch, head
    kind = "note" if marker == "note" else "written" if marker or has_text else ""
    return kind, mark, branch, head
