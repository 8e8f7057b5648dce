"""What an entry keeps for the role file, where writing it there at once would not be safe."""

from typing import NamedTuple

from muse_cli.memory.entries import Entry
from muse_cli.memory.entry_format import L0_TITLE, STATE_TITLE, Section
from muse_cli.memory.escaping import inline_text, prose_lines
from muse_cli.text.lines import Splice, splice, split_lines, trim_blank

_FLAG = " pending -->"


class Pending(NamedTuple):
    state: list[str] | None = None
    priority: str | None = None
    status: str | None = None


def pending_sections(state: str | None, priority: str | None, status: str | None) -> list[Section]:
    fields = {"Priority": priority, "Status": status}
    given = [f"- {name}: {inline_text(text)}" for name, text in fields.items() if text is not None]
    return [(STATE_TITLE, prose_lines(state or "")), (L0_TITLE, given)]


def read_pending(log: str, entry: Entry) -> Pending:
    sections: dict[str, list[str]] = {}
    lines: list[str] = []
    in_fence = False
    for line in split_lines(log)[entry.line : entry.end_line]:
        in_fence ^= line.startswith("```")
        if line.startswith("### ") and not in_fence:
            lines = sections.setdefault(line[4:].strip(), [])
        else:
            lines.append(line)
    pairs = (line.removeprefix("- ").partition(":") for line in sections.get(L0_TITLE, ()))
    fields = {name: text.strip() for name, _, text in pairs}
    state = trim_blank(sections[STATE_TITLE]) if STATE_TITLE in sections else None
    return Pending(state, fields.get("Priority"), fields.get("Status"))


def without_flags(log: str) -> str:
    edits = [
        Splice(at, at + 1, [line.replace(_FLAG, " -->")])
        for at, line in enumerate(split_lines(log))
        if line.startswith("<!-- muse:") and line.rstrip().endswith(_FLAG)
    ]
    return splice(log, edits)
