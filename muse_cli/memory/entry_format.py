"""Writing a log entry."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from muse_cli.markdown.document import append_lines
from muse_cli.markdown.fences import Run, split_fences
from muse_cli.memory.escaping import code_lines, inline_text, list_text
from muse_cli.memory.item_edits import open_box
from muse_cli.memory.markers import id_marker
from muse_cli.text.lines import split_lines
from muse_cli.text.safe import count, shorten

SECTION_TITLES = {
    "done": "✅ Completed",
    "decision": "🧭 Decisions",
    "rejected": "❌ Rejected",
    "issue": "⚠️ Issues",
    "notes": "📝 Notes",
    "next": "➡️ Next steps",
}
# What an entry holds for the role file, while that cannot be changed.
STATE_TITLE = "📌 Current state"
L0_TITLE = "🏷️ For the L0 line"
TO_DO_TITLE = "To do"  # of a whole entry
GIT_TITLE = "🔀 Git"
# What stands under these is history, so it must never read as open work.
KEPT_TITLE = "🗄️ Replaced text <!-- muse:ignore -->"

_MAX_COMMITS = 15
_MAX_FILES = 25

Section = tuple[str, Sequence[str]]


class Marker(NamedTuple):
    """What the comment under an entry's heading says. `entries.Entry` has the meanings."""

    writer: str  # bye, note, auto or captured
    mark: str = ""
    state: str = ""
    is_pending: bool = False


def written_sections(
    texts: Mapping[str, Sequence[str]], ids: Mapping[str, str] | None = None
) -> list[Section]:
    """`ids` has the texts that need an id of their own."""
    sections = []
    for kind, title in SECTION_TITLES.items():
        lines = []
        for text in texts.get(kind, ()):
            lines += _lines_of(kind, text)
            if ids and text in ids and kind != "notes":
                lines[-1] += f" {id_marker(ids[text])}"
        sections.append((title, lines))
    return [section for section in sections if section[1]]


def _lines_of(kind: str, text: str) -> list[str]:
    if kind in ("next", "issue"):
        return [open_box(text)]
    lines = []
    for run in split_fences(split_lines(text)) if kind == "notes" else [Run([text])]:
        if run.language is not None:
            lines += code_lines(run)
        elif words := " ".join(run.lines).strip():
            lines.append(f"- {list_text(words.removeprefix('- '))}")
    return lines


def code_span(text: str) -> str:
    text = inline_text(text)
    return f"`` {text.replace('``', '`')} ``" if "`" in text else f"`{text}`"


def commit_line(sha: str, subject: str) -> str:
    return f"- `{sha}` {inline_text(shorten(subject, 200))}"


def git_section(
    branch: str, head: str, commits: Sequence[tuple[str, str]], files: Sequence[str]
) -> Section:
    lines = []
    if branch or head:
        at = f" at `{head[:12]}`" if head else ""
        lines.append(f"- Branch: {code_span(branch) if branch else 'detached'}{at}")
    lines += [commit_line(*commit) for commit in commits[:_MAX_COMMITS]]
    if len(commits) > _MAX_COMMITS:
        lines.append(f"- and {count(len(commits) - _MAX_COMMITS, 'earlier commit')}")
    if files:
        more = f" and {len(files) - _MAX_FILES} more" if len(files) > _MAX_FILES else ""
        lines.append(f"- Changed: {', '.join(map(code_span, files[:_MAX_FILES]))}{more}")
    return GIT_TITLE, lines


def entry_lines(
    role: str, title: str, now: datetime, marker: Marker, sections: Sequence[Section]
) -> list[str]:
    offset = f"{now:%z}"
    fields = (
        marker.writer,
        marker.mark,
        offset and f"{offset[:3]}:{offset[3:5]}",
        marker.state and f"state={marker.state}",
        "pending" if marker.is_pending else "",
    )
    comment = f"<!-- muse:{' '.join(filter(None, fields))} -->"
    tag = f"[{role}] " if role else ""
    lines = [f"## {tag}{inline_text(title)} ({now:%H:%M})", comment]
    for heading, body in sections:
        if body:
            lines += ["", f"### {heading}", *body]
    return lines


def append_entry(log: str, day: str, lines: list[str]) -> str:
    return append_lines(log, lines if log.strip() else [f"# {day}", "", *lines])
