"""Writing a log entry."""

from collections.abc import Mapping, Sequence
from datetime import datetime

from muse_cli.markdown.document import append_lines
from muse_cli.markdown.fences import Run, split_fences
from muse_cli.memory.escaping import code_lines, inline_text, list_text
from muse_cli.memory.item_edits import open_box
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
GIT_TITLE = "🔀 Git"
# What stands under these is history, so it must never read as open work.
KEPT_TITLE = "🗄️ Replaced text <!-- muse:ignore -->"

_MAX_COMMITS = 15
_MAX_FILES = 25

Section = tuple[str, Sequence[str]]


def written_sections(texts: Mapping[str, Sequence[str]]) -> list[Section]:
    return [
        (title, [line for text in texts[kind] for line in _lines_of(kind, text)])
        for kind, title in SECTION_TITLES.items()
        if texts.get(kind)
    ]


def _lines_of(kind: str, text: str) -> list[str]:
    if kind == "next":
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
    role: str, title: str, now: datetime, marker: str, sections: Sequence[Section]
) -> list[str]:
    """`marker` is `bye`, `note` or `auto`, and then the mark by which a retry finds the entry."""
    lines = [f"## [{role}] {inline_text(title)} ({now:%H:%M})", f"<!-- muse:{marker} -->"]
    for heading, body in sections:
        if body:
            lines += ["", f"### {heading}", *body]
    return lines


def append_entry(log: str, day: str, lines: list[str]) -> str:
    return append_lines(log, lines if log.strip() else [f"# {day}", "", *lines])
