"""A log's entries."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from muse_cli.markdown.blocks import Block, Document
from muse_cli.memory.cues import is_routine_title
from muse_cli.memory.headings import (
    date_in,
    heading_role,
    role_tag,
    topic_of,
)
from muse_cli.memory.source import Source
from muse_cli.memory.spans import Span
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable
from muse_cli.text.tokens import rough_tokens

KEPT_MARK = "kept"  # starts the mark of an entry that only keeps words from a role file

REAL_WORK = 3  # an entry with less substance is an afterthought

_LOOKING_AHEAD = ("next", "decision", "rejected", "issue", "state")
_EVENING, _DAWN = "18:00", "06:00"
_MARKER = lazy(
    r"<!-- muse:(?P<by>bye|auto|note|captured)(?: (?P<mark>(?![+-]\d\d:)\S{1,140}))?"
    r"(?: (?P<offset>[+-]\d\d:\d\d))?(?: state=(?P<state>\S{1,80}))?(?P<pending> pending)? -->"
)
_POSITION = lazy(r"Branch: (?:`{1,2} ?(.{1,300}?) ?`{1,2}|detached)(?: at `([0-9a-f]{7,64})`)?$")
_TIME = lazy(r"(?<![\d:])([01]?\d|2[0-3])[:：]([0-5]\d)(?!\d)(?i: ?([ap])\.?m\b)?")
_NAME_TIME = lazy(r"-\d\d[-_T ]([01]\d|2[0-3])-?([0-5]\d)(?:-?\d\d)?(?!\d)")


class Entry(NamedTuple):
    """Lines count from 1, and `end_line` is included."""

    path: str
    line: int
    end_line: int
    role: str  # empty: every role
    date: str
    time: str  # rising down the log, unless that is kept newest first; empty if unknown
    title: str
    kind: str  # written, note, captured, or auto (a bare `bye` or a checkpoint)
    mark: str  # what tells the command that wrote it from another
    branch: str
    head: str
    tokens: int
    moment: str  # its date and time in this machine's zone, by which entries are ordered
    offset: str  # from UTC, if muse wrote it down
    is_by_muse: bool
    substance: int  # about how many lines it has that would be missed
    state_mark: str  # of the "Current state" that it set
    is_pending: bool  # written on a team's branch, and not yet carried into the role file

    @property
    def order(self) -> tuple[str, str, int]:
        return self.moment, self.path[:-3], self.line

    def holds(self, path: str, line: int) -> bool:
        return path == self.path and self.line <= line <= self.end_line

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


def is_journal(document: Document, roles: Collection[str]) -> bool:
    """One file that gains a dated entry in each session."""
    starts = entry_starts(document, roles)
    dated = sum(bool(date_in(heading.text)) for heading in starts)
    return dated > 1 and 2 * dated >= len(starts)


def read_entries(
    document: Document, spans: Sequence[Span], source: Source, roles: Collection[str]
) -> list[Entry]:
    """The entries that hold anything; a heading alone counts only if muse wrote it."""
    starts = {heading.start for heading in entry_starts(document, roles)}
    groups: list[list[Span]] = []
    for span in spans:
        if not groups or (span.block.kind == "heading" and span.block.start in starts):
            groups.append([])
        groups[-1].append(span)
    named = _NAME_TIME.search(source.path.rpartition("/")[2])
    time, date = f"{named[1]}:{named[2]}" if named else "", source.date
    entries = []
    for group, following in zip(groups, [*groups[1:], None], strict=False):
        first, role = group[0].block, group[0].context.role
        title = first.text if first.kind == "heading" else ""
        if not source.date and (own := date_in(title)):
            time, date = time if own == date else "", own
        marker, branch, head = _bookkeeping(group)
        offset = marker.get("offset", "")
        time = time_in(title) if offset else max(time, time_in(title))
        if not (date and (kind := _kind(group, marker.get("by", "")))):
            continue
        stop = following[0].block.start if following else len(document.lines)
        end = document.filled_end(first.start, stop)
        entries.append(
            Entry(
                path=source.path,
                line=first.start + 1,
                end_line=end,
                role=role,
                date=date,
                time=time,
                title=printable(role_tag(title, [role])[1]),
                kind=kind,
                mark=marker.get("mark", ""),
                branch=branch,
                head=head,
                tokens=rough_tokens(document.lines[first.start : end]),
                moment="",
                offset=offset,
                is_by_muse=bool(marker),
                substance=_substance(group, title),
                state_mark=marker.get("state", ""),
                is_pending=bool(marker.get("pending")),
            )
        )
    return _with_moments(_with_own_times(entries))


def _with_moments(entries: list[Entry]) -> list[Entry]:
    """An entry typed by hand is taken to be in the zone of the one above it."""
    offset, placed = "", []
    is_newest_first = bool(entries) and entries[0].date > entries[-1].date
    above: Counter[str] = Counter()
    for entry in entries:
        offset = entry.offset or offset
        moment = f"{entry.date} {entry.time}".rstrip()
        if is_newest_first and not entry.time:  # so that the top one of a day is its last
            moment = f"{entry.date} 00:{max(59 - above[entry.date], 0):02}"
            above[entry.date] += 1
        if offset and entry.time:
            with suppress(ValueError, OverflowError, OSError):
                moment = f"{datetime.fromisoformat(moment + offset).astimezone():%Y-%m-%d %H:%M}"
        placed.append(entry._replace(moment=moment))
    return placed


def _with_own_times(entries: list[Entry]) -> list[Entry]:
    """Some people put each new entry on top. Their times then fall, and not only at midnight."""
    typed = [one for one in entries if one.title and not one.is_by_muse]
    times = [time_in(one.title) for one in typed]
    if len({one.date for one in typed}) > 1:
        return entries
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


def _bookkeeping(group: list[Span]) -> tuple[dict[str, str], str, str]:
    """The fields of muse's marker, the branch, and the commit."""
    marker: dict[str, str] = {}
    branch = head = ""
    for block, context, *_ in group:
        if block.kind == "html" and not marker and (found := _MARKER.match(block.text)):
            marker = found.groupdict("")
        elif block.text.startswith("Branch: ") and block.kind == "item" and not context.ignored:
            found = _POSITION.match(block.text)
            branch, head = (printable(found[1] or ""), found[2] or "") if found else (branch, head)
    return marker, branch, head


def _kind(group: list[Span], writer: str) -> str:
    """Empty for a heading with nothing under it."""
    if writer in ("note", "captured"):
        return writer
    said = [
        context
        for block, context, *_ in group
        if block.kind in ("code", "row") or (block.kind in ("item", "line") and block.text)
    ]
    if writer == "auto":  # until somebody writes a handoff into it
        is_written = any(one.topic in ("done", "next") and not one.ignored for one in said)
        return "written" if is_written else "auto"
    return "written" if writer or said else ""


def _substance(group: list[Span], title: str) -> int:
    """What looks ahead counts for more, and a scheduled job's report for nothing."""
    weights = [
        REAL_WORK if span.context.topic in _LOOKING_AHEAD else 1
        for span in group
        if span.block.kind in ("item", "line", "row")
        and not (span.context.ignored or span.context.topic == "git")
    ]
    return 0 if REAL_WORK not in weights and is_routine_title(title) else sum(weights)
