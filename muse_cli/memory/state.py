"""The "Current state" section of a role file."""

from muse_cli.markdown.blocks import Block, Document
from muse_cli.markdown.document import append_lines
from muse_cli.memory.headings import topic_of
from muse_cli.memory.markers import has_marker
from muse_cli.memory.memory_file import MemoryFile
from muse_cli.memory.pieces import StatePlace
from muse_cli.text.lines import Splice, splice, split_lines, trim_blank
from muse_cli.text.patterns import lazy
from muse_cli.text.words import short_id

STATE_HEADING = "## Current state"

_EXACT = lazy(r"(?i)current\s+stat(?:e|us)|[当當目]前[状狀][态態]|現在の状[態況]|현재 ?상|текущ")
_OTHER_PURPOSE = lazy(r"(?i)version|版本|progress|进行中|sprint|focus|重点|now|work")


def replace_state(file: MemoryFile, state: list[str]) -> tuple[str, list[str]]:
    """The file with its new state, and the lines that were replaced. Open work stays."""
    text, document = file.text, file.document
    heading = _state_heading(document)
    if heading is None:
        return _add_section(text, document, state), []
    start, end = heading.own_end, document.body_end(heading)
    is_open_ended = end == len(document.lines) and document.closer
    end = document.filled_end(start, end)
    staying = _staying_lines(file, range(start, end))
    old = trim_blank([document.lines[index] for index in range(start, end) if index not in staying])
    if old == state:
        return text, []
    as_written = split_lines(text)  # the document's lines have their secrets masked
    kept = trim_blank([as_written[index] for index in sorted(staying)])
    new = ["", *state, *([""] if state and kept else []), *kept]
    if end < len(document.lines) and document.lines[end].strip():
        new.append("")
    if is_open_ended:
        old.append(document.closer)
    return splice(text, [Splice(start, end, new)]), old


def current_state(file: MemoryFile) -> StatePlace | None:
    heading = _state_heading(file.document)
    if heading is None:
        return None
    body = range(heading.own_end, file.document.body_end(heading))
    staying = _staying_lines(file, body)
    told = [at for at in body if at not in staying and file.document.lines[at].strip()]
    lines = [file.document.lines[at] for at in told]
    return StatePlace(state_mark(lines), told[0] + 1, told[-1] + 1) if told else None


def state_mark(lines: list[str]) -> str:
    """Recognises a state by its words, and so notices when somebody rewrites it by hand."""
    return short_id(*" ".join(lines).split())


def _state_heading(document: Document) -> Block | None:
    states = [heading for heading in document.headings() if topic_of(heading.text) == "state"]
    exact = [heading for heading in states if _EXACT.search(heading.text)]
    loose = [one for one in states if one.level == 2 and not _OTHER_PURPOSE.search(one.text)]
    return next(iter(exact + loose), None)


def _add_section(text: str, document: Document, state: list[str]) -> str:
    section = [STATE_HEADING, "", *state]
    first = next((heading for heading in document.headings() if heading.level == 2), None)
    if first is None:
        return append_lines(text, section)
    gap = [""] if first.start and document.lines[first.start - 1].strip() else []
    return splice(text, [Splice(first.start, first.start, [*gap, *section, ""])])


def _staying_lines(file: MemoryFile, body: range) -> set[int]:
    """Open items with what encloses and follows them, directives, and marked lines."""
    document = file.document
    starts = {one.line - 1 for one in file.mentions if one.is_open}
    staying: set[int] = set()
    for block in document.blocks:
        if block.start in body and (block.start in starts or has_marker(block.text, "keep")):
            staying.update(range(block.start, block.end))
            for outer in document.ancestors(block):
                if outer.kind != "heading":
                    staying.update(range(outer.start, outer.own_end))
            is_before_gap = not "".join(document.lines[block.end : block.end + 1]).strip()
            if block.kind in ("line", "row") and is_before_gap:
                staying.add(block.end)
    for copy in file.directives:
        if copy.line - 1 in body:
            staying.update(range(copy.line - 1, copy.end_line))
    if l0 := file.l0:
        staying.update(line - 1 for line in (*range(l0.line, l0.end_line + 1), *l0.others))
    return staying.intersection(body)
