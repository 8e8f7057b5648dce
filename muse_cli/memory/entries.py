"""Reading a log: its entries, and the decisions, rejected options and issues in them."""

from collections.abc import Collection
from typing import NamedTuple

from muse_cli.markdown.document import Block, Document
from muse_cli.markdown.typed import is_label
from muse_cli.memory.headings import (
    Context,
    heading_role,
    is_only_topic,
    priority_in,
    role_tag,
    topic_of,
    walk,
)
from muse_cli.memory.items import is_placeholder, strip_marks, struck_words
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable
from muse_cli.text.tokens import estimate_tokens
from muse_cli.text.words import short_id, words_key

KEPT_MARK = "kept"  # starts the mark of an entry that only keeps words from a role file
STATEMENT_KINDS = ("decision", "rejected", "issue")

_EVENING, _DAWN = "18:00", "06:00"
_MARKER = lazy(r"<!-- muse:(bye|auto|note)(?: (\S{1,64}))? -->")
_POSITION = lazy(r"Branch: (?:`{1,2} ?(.{1,300}?) ?`{1,2}|detached)(?: at `([0-9a-f]{7,64})`)?$")
_TIME = lazy(r"(?<![\d:])([01]?\d|2[0-3])[:：]([0-5]\d)(?!\d)(?i: ?([ap])\.?m\b)?")
_NAME_TIME = lazy(r"-\d\d[-_T ]([01]\d|2[0-3])-?([0-5]\d)(?:\d\d)?(?!\d)")
_FAILURE = lazy(
    r"^(?:❌|🐛|⚠)|\b\w{2,40}(?:Error|Exception)\b|(?i:\b(?:failed"
    r"|fails|crashed|timed out|broke)\b)"
    r"|\b(?:ERROR|FATAL|EPERM|EACCES|ENOENT|ENOSPC|ECONN[A-Z]{4,7}|ETIMEDOUT|EADDRINUSE)\b"
    r"|报错|失败|崩溃|失敗|실패|(?i:\bсбой|\bупал)"
)
_MENDED = lazy(
    r"(?i)^\W*(?:\[[ x/]\]|fix|resolved|修复|修正|исправ)|✅|\b(?:0|no|none|never) fail"
    r"|(?:无|未|没有?|不再)(?:报错|失败|崩溃)"
)
_INLINE_LABEL = lazy(r"(.{2,30}?)(?:[:：]\*{0,2}|\]) ?(.{4,})")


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


class Statement(NamedTuple):
    id: str
    kind: str  # decision, rejected or issue
    text: str
    role: str
    holds: bool  # not struck through
    date: str
    path: str
    line: int
    end_line: int


def statement_id(text: str) -> str:
    """Unlike an item's priority, the "P1" in a fact is part of what it says."""
    level = priority_in(text)
    return short_id("statement", words_key(text) + f" p{level}" * (level is not None))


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


def read_entries(document: Document, path: str, date: str, roles: Collection[str]) -> list[Entry]:
    """The entries that hold anything; a heading alone counts only if muse wrote it."""
    starts = {heading.start for heading in entry_starts(document, roles)}
    groups: list[list[tuple[Block, Context]]] = []
    for block, context in walk(document, roles):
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


def read_statements(
    document: Document, path: str, date: str, roles: Collection[str]
) -> list[Statement]:
    statements = []
    for block, context in walk(document, roles):
        if block.kind not in ("item", "line") or context.ignored:
            continue
        # Under "Decisions", a bullet all in bold is a decision, not a label.
        is_listed = block.kind == "item" and context.topic in STATEMENT_KINDS
        if is_label(block.text) and not (is_listed and not is_only_topic(block.text)):
            continue
        struck = struck_words(strip_marks(block.text))
        kind, text = _classify(block, context, struck or block.text)
        if kind and not is_placeholder(words_key(text)):
            holds = struck is None
            statements.append(
                Statement(
                    statement_id(text),
                    kind,
                    printable(text),
                    context.role,
                    holds,
                    date,
                    path,
                    block.start + 1,
                    block.own_end,
                )
            )
    return statements


def _classify(block: Block, context: Context, text: str) -> tuple[str, str]:
    if context.topic in STATEMENT_KINDS:
        is_own = block.level == context.depth if block.kind == "item" else not block.level
        return (context.topic, text) if is_own else ("", "")
    labelled = _INLINE_LABEL.match(text)
    if labelled and (topic := topic_of(labelled[1])) in STATEMENT_KINDS:
        return topic, labelled[2].strip("* ")
    if context.topic in ("", "notes") and _FAILURE.search(text) and not _MENDED.search(text):
        return "issue", text.lstrip("❌🐛⚠\ufe0f ")
    return "", ""
