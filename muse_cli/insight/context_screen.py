"""The screen of `context`."""

from itertools import groupby

from muse_cli.insight.context import ContextMap, Segment
from muse_cli.memory.findings import Finding
from muse_cli.output.screen import Line, Size, Span, bar, cells, clip, pad, paragraph

_ZONES = {
    "front": "Front: sent on every turn, and afresh after a compaction",
    "middle": "Middle: the conversation, which fades and is compacted",
    "end": "End: read last",
}
_LANDS = {
    "system": "The brief is part of the system prompt",
    "conversation": "The brief opens the conversation",
    "command": "The brief lands where the agent runs muse resume",
}
_AFTER_COMPACTION = {
    "start": "is sent again after a compaction",
    "prompt": "comes again with the first prompt after a compaction",
    "transcript": "comes again with the first prompt after a compaction",
    "kept": "outlasts a compaction",
    "lost": "a compaction drops it",
}
_COLOURS = {"instructions": "blue", "brief": "green", "reminder": "cyan"}
_CACHED = {"yes": "cached", "partly": "partly", "no": ""}
_LABEL_COLUMNS = 36
_FIGURE_COLUMNS = 20
_MOST_ALIKE = 5


def context_screen(found: ContextMap, size: Size | None) -> list[Line]:
    role = f" · role {found.role}" if found.role else ""
    lines = [
        [Span(found.title, "bold"), Span(f"{role} · {found.tokens:,} tokens that muse can see")]
    ]
    label_room = max(cells(_label(segment)) for segment in found.segments)
    label_room = min(label_room, _LABEL_COLUMNS, size.columns // 2) if size else label_room
    bar_room = max(min(size.columns - label_room - _FIGURE_COLUMNS, 24), 3) if size else 24
    most = max(segment.tokens or 0 for segment in found.segments)
    for zone, segments in groupby(found.segments, key=lambda segment: segment.zone):
        lines += [[], *paragraph(_ZONES[zone], size, "bold")]
        lines += [_row(segment, most, label_room, bar_room) for segment in segments]
    lines += [[], *(line for note in _notes(found) for line in paragraph(note, size)), []]
    return lines + (_findings(found.findings, size) or [[Span("Nothing to flag.", "green")]])


def _label(segment: Segment) -> str:
    lead = "brief: " if segment.kind == "brief" else "  @" if segment.imported_by else ""
    return lead + segment.label


def _row(segment: Segment, most: int, label_room: int, bar_room: int) -> Line:
    label = f"  {pad(clip(_label(segment), label_room), label_room)}  "
    if segment.tokens is None:
        return [Span(label, "dim"), Span("muse cannot see this", "dim")]
    return [
        Span(label),
        *bar(segment.tokens, most, bar_room, _COLOURS[segment.kind]),
        Span(f"{segment.tokens:8,}"),
        Span(f"  {_CACHED[segment.cached]}", "green" if segment.cached == "yes" else "yellow"),
    ]


def _notes(found: ContextMap) -> list[str]:
    tokens, ends_at = found.cached_prefix
    until = f"up to {ends_at}" if ends_at else "while those files stay the same"
    notes = [f"{_LANDS[found.brief_lands]}, and {_AFTER_COMPACTION[found.after_compaction]}."]
    if not found.installed:
        notes.append(f"To have it sent by a hook, run: muse install {found.host}")
    if tokens or ends_at:
        notes.append(f"A prompt cache can keep {tokens:,} tokens between sessions, {until}.")
    return notes


def _findings(findings: list[Finding], size: Size | None) -> list[Line]:
    lines = []
    for (_, fix), group in groupby(findings, key=lambda finding: (finding.code, finding.fix)):
        alike = list(group)
        for one in alike[:_MOST_ALIKE]:
            style = "red" if one.level == "error" else "yellow"
            text = f"{one.path}:{one.line}: {one.code}: {one.message}"
            first, *rest = paragraph(text, size, style, "  ")
            lines += [first[1:], *rest]  # a hanging indent
        if len(alike) > _MOST_ALIKE:
            more = f"and {len(alike) - _MOST_ALIKE:,} more; --json lists them all"
            lines += paragraph(more, size, indent="  ")
        lines += paragraph(fix, size, "dim", "  ")
    return lines
