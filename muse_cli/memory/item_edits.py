"""Closing, reopening and adding items, each in the form that it was written in."""

from collections.abc import Iterable

from muse_cli.markdown.blocks import Block, Document
from muse_cli.markdown.document import append_lines, parse
from muse_cli.markdown.typed import INVISIBLE, TYPED_BULLET, TYPED_HEADING, is_label, visible
from muse_cli.memory.escaping import inline_text
from muse_cli.memory.headings import is_checklist, topic_of, walk
from muse_cli.memory.items import Mention
from muse_cli.memory.marks import BOX, strip_marks
from muse_cli.text.lines import Splice, splice, split_lines
from muse_cli.text.patterns import lazy

TODO_HEADING = "## To do"

# All that stands before an item's words. The start of "--force" or "#12" is not part of it.
_LEAD = lazy(
    rf"[\s{INVISIBLE}]*+(?:{TYPED_HEADING}|{TYPED_BULLET})?"
    rf"(?:[\s>{INVISIBLE}]|(?:[-+*]|\d{{1,9}}[.)]|#{{1,6}})(?=\0?\s))*+"
)
_BOX = lazy(BOX)
_OPEN_MARK = lazy(r"^(\s*[*_]{0,3})[🔲⬜☐⏳]\ufe0f?")
_DONE_MARK = lazy(r"^(\s*[*_]{0,3})[✅☑✔☒]\ufe0f?\s*")
_STATUS = lazy(rf"(?:{BOX})?\s*(?:✅\s*)?")
_PRIORITY = lazy(r"(?<![A-Za-z0-9])P[0-3](?![A-Za-z0-9])")
_CELL_BREAK = lazy(r"(?<!\\)(\|)")


def close_items(text: str, mentions: Iterable[Mention], *, dropped: str | None = None) -> str:
    """Tick each mention. With `dropped`, a reason that may be empty, strike it through too."""
    lines = split_lines(text)
    edits = []
    for start, end in {(mention.line - 1, mention.end_line) for mention in mentions}:
        new = lines[start:end]
        remark = "" if dropped is None else _drop_remark(dropped)
        if _is_row(new[0]):
            new[0] = _close_row(new[0], remark)
        else:
            new[0] = _tick(new[0])
            if remark:
                new = strike(new, remark)
        edits.append(Splice(start, end, new))
    return splice(text, edits)


def strike(lines: list[str], remark: str) -> list[str]:
    """One item's lines with its words struck through, and `remark` after them."""
    lead, words = _split_lead(lines[0])
    status = _STATUS.match(words)
    cut = status.end() if status else 0
    struck = [f"{lead}{words[:cut]}~~{words[cut:]}", *lines[1:]]
    last = struck[-1].rstrip()
    struck[-1] = f"{last}~~ {remark}{struck[-1][len(last) :]}"
    return struck


def reopen_item(text: str, mention: Mention) -> str:
    line = split_lines(text)[mention.line - 1]
    lead, words = _split_lead(line)
    if _is_row(line) or not lead.strip("> \t#"):
        line = line.replace("✅", "🔲", 1)
    else:
        box = _BOX.match(words)
        line = f"{lead}[ ] " + _DONE_MARK.sub(r"\1", words[box.end() :].lstrip() if box else words)
    new = [line, *split_lines(text)[mention.line : mention.end_line]]
    if "~~" in line:
        new = [part.replace("~~", "") for part in new]
    return splice(text, [Splice(mention.line - 1, mention.end_line, new)])


def set_priority(text: str, mention: Mention, priority: int) -> str:
    line = split_lines(text)[mention.line - 1]
    new, replaced = _PRIORITY.subn(f"P{priority}", line, 1)
    if not replaced:
        new = f"{line.rstrip().removesuffix('|').rstrip()} P{priority}" + (
            " |" if _is_row(line) else ""
        )
    return splice(text, [Splice(mention.line - 1, mention.line, [new])])


def open_box(words: str) -> str:
    """A line for a new open item."""
    plain = inline_text(strip_marks(words))
    return "- [ ] " + (plain.replace("~~", "\\~\\~") if "~~" in plain[:12] else plain)


def add_to_do(text: str, lines: list[str]) -> str:
    """Put `lines` at the end of the role file's to-do section, which is made if need be."""
    document = parse(text)
    section = _to_do_section(document)
    if not section:
        return _add_to_do_section(text, lines)
    end = max(block.end if block.kind != "heading" else block.own_end for block in section)
    if end == len(document.lines) and document.closer:
        return append_lines(text, lines)
    end = document.filled_end(section[-1].own_end, end)
    before = [] if section[-1].kind == "item" else [""]
    after = [""] if end < len(document.lines) and document.lines[end].strip() else []
    return splice(text, [Splice(end, end, before + lines + after)])


def _to_do_section(document: Document) -> list[Block]:
    """The first to-do section, as far as a new item there would inherit no priority or marker."""
    section: list[Block] = []
    for block, context in walk(document, ()):
        is_plain = context.priority is None and not (
            context.date or context.role or context.checklist or context.ignored
        )
        if len(section) == 1 and block.kind == "html" and context.ignored:
            section = []
        elif section and (block.kind == "heading" or (block.level <= 1 and not is_plain)):
            break
        elif section:
            if block.kind != "rule" and not (block.kind == "line" and is_label(block.text)):
                section.append(block)
        elif block.kind == "heading" and is_plain and topic_of(block.text) == "next":
            is_message = any("📡" in one.text for one in (block, *document.ancestors(block)))
            section = [] if is_message else [block]
    return section


def _add_to_do_section(text: str, lines: list[str]) -> str:
    longer = append_lines(text, [TODO_HEADING, "", *lines])
    if "<!--" in text and list(walk(parse(longer), ()))[-1][1].ignored:
        # The marker is on the file's title, which only another title ends.
        return append_lines(text, [TODO_HEADING.removeprefix("#"), "", *lines])
    return longer


def ignore_around(text: str, mention: Mention) -> str:
    """Put the ignore marker on the label or heading over an item; with neither, on the item."""
    document = parse(text)
    above = [
        block
        for block in document.blocks
        if (block.start < mention.line - 1 and not block.level)
        or (block.kind == "heading" and block.start < mention.line)
    ]
    titles = [
        block
        for block in above
        if block.kind == "heading" or (is_label(block.text) and is_checklist(block.text))
    ]
    at = titles[-1].start if titles else mention.line - 1
    line = document.lines[at].rstrip()
    return splice(text, [Splice(at, at + 1, [f"{line} <!-- muse:ignore -->"])])


def _drop_remark(reason: str) -> str:
    reason = inline_text(reason).replace("|", "/")
    return f"(dropped: {reason})" if reason else "(dropped)"


def _split_lead(line: str) -> tuple[str, str]:
    found = _LEAD.match(line)
    cut = found.end() if found else 0
    return line[:cut], line[cut:]


def _is_row(line: str) -> bool:
    lead, words = _split_lead(line)
    return "|" in words and not visible(lead).replace(">", "").strip()


def _tick(line: str) -> str:
    lead, words = _split_lead(line)
    if box := _BOX.match(words):
        rest = _OPEN_MARK.sub(r"\1✅", words[box.end() :])
        gap = " " if rest.startswith("[") else ""  # [x][QA] would be a link
        return f"{lead}{words[0]}x{words[box.end() - 1]}{gap}{rest}"
    ticked, marks = _OPEN_MARK.subn(r"\1✅", words)
    return lead + (ticked if marks else f"✅ {words}")


def _close_row(line: str, remark: str) -> str:
    lead, row = _split_lead(line)
    cells = [_OPEN_MARK.sub(r"\1✅", cell) for cell in _CELL_BREAK.split(row)]
    if remark:
        longest = max(range(len(cells)), key=lambda index: len(cells[index].strip()))
        cell = cells[longest]
        status = _DONE_MARK.match(cell)
        cut = status.end() if status and not status[1].strip() else len(cell) - len(cell.lstrip())
        words = cell[cut:].rstrip()
        cells[longest] = f"{cell[:cut]}~~{words}~~ {remark}{cell[cut + len(words) :]}"
    return lead + "".join(cells)
