"""Closing, reopening and adding items, each in the form that it was written in."""

from collections.abc import Iterable, Mapping

from muse_cli.markdown.blocks import Block, Document
from muse_cli.markdown.document import append_lines, parse
from muse_cli.markdown.typed import INVISIBLE, TYPED_BULLET, TYPED_HEADING, is_label, visible
from muse_cli.memory.escaping import inline_text
from muse_cli.memory.headings import is_checklist, topic_of, walk
from muse_cli.memory.items import Mention
from muse_cli.memory.markers import id_marker, without_comments
from muse_cli.memory.marks import BOX, strip_marks, without_closing_stamp
from muse_cli.memory.waits import Wait, split_wait
from muse_cli.text.lines import Splice, splice, split_lines
from muse_cli.text.patterns import lazy

TODO_HEADING = "## To do"

# All that stands before an item's words. The start of "--force" or "#12" is not part of it.
_LEAD = lazy(
    rf"[\s{INVISIBLE}]*+(?:{TYPED_HEADING}|{TYPED_BULLET})?"
    rf"(?:[\s>{INVISIBLE}]|(?:[-+*]|\d{{1,9}}[.)]|#{{1,6}})(?=\0?\s))*+"
)
_BOX = lazy(BOX)
_OPEN_MARK = lazy(r"^(\s*[*_]{0,3})[🔲⬜☐⏳□]\ufe0f?")
_DONE_MARK = lazy(r"^(\s*[*_]{0,3})[✅☑✔☒]\ufe0f?\s*")
_STATUS = lazy(rf"(?:{BOX})?\s*(?:✅\s*)?")
_PRIORITY = lazy(r"(?<![A-Za-z0-9])P[0-3](?![A-Za-z0-9])")
_TAIL = lazy(r"(?:\s?<!--[^<>]{0,200}-->)*(?: \^[\w-]{1,40}| \|)?\s*$")
_DROPPED = lazy(r"(?<=~~) \(dropped\b.{0,400}\)")
_CELL_BREAK = lazy(r"(?<!\\)(\|)")
_BOXED_CELL = lazy(r"^(\s*+)\[ \](?!\S)")
_CELL_STATUS = lazy(r"\s*+(?:(?:\[x\]|[✅☑✔☒]\ufe0f?)\s*+)?")
_LEADING_TAG = lazy(r"\[[^\[\]]{1,40}\] ")


def close_items(text: str, mentions: Iterable[Mention], *, dropped: str | None = None) -> str:
    """Tick each mention. With `dropped`, a reason that may be empty, strike it through too."""
    lines = split_lines(text)
    edits = []
    for start, end in {(mention.line - 1, mention.end_line) for mention in mentions}:
        new = [split_wait(line)[0] for line in lines[start:end]]
        remark = "" if dropped is None else _drop_remark(dropped)
        if _is_row(new[0]) and not _BOX.match(_split_lead(new[0])[1]):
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
    struck[-1] = _after_words(struck[-1], f"~~ {remark}")
    return struck


def _after_words(line: str, addition: str) -> str:
    """Before the comments and a block id, which must stay last. In a row, in the task's cell."""
    if line.lstrip("> \t").startswith("|"):
        cells = _CELL_BREAK.split(line)
        task = _task_cell(cells)
        return "".join([*cells[:task], _after_words(cells[task], addition), *cells[task + 1 :]])
    found = _TAIL.search(line, max(len(line) - 400, 0))
    cut = found.start() if found else len(line)
    return line[:cut] + addition + line[cut:]


def set_remark(text: str, mentions: Iterable[Mention], wait: Wait) -> str:
    """Say what each item waits for; with an empty `wait`, that it waits no longer."""
    lines, edits = split_lines(text), []
    for start, end in {(mention.line - 1, mention.end_line) for mention in mentions}:
        new = [split_wait(line)[0] for line in lines[start:end]]
        if wait.remark:
            new[-1] = _after_words(new[-1], f" {wait.remark}")
        edits.append(Splice(start, end, new))
    return splice(text, edits)


def name_ids(text: str, ids: Mapping[Mention, str]) -> str:
    lines = split_lines(text)
    named = {one.end_line - 1: identity for one, identity in ids.items() if not one.names_id}
    edits = [
        Splice(at, at + 1, [_after_words(lines[at], f" {id_marker(identity)}")])
        for at, identity in named.items()
    ]
    return splice(text, edits)


def reword(text: str, mention: Mention, words: str) -> str:
    """Its bullet, box, wait and comments stay."""
    lines = split_lines(text)[mention.line - 1 : mention.end_line]
    new = inline_text(strip_marks(words))
    if _is_row(lines[0]):
        line = _reworded_row(lines[0], new)
    else:
        lead, old = _split_lead(lines[0])
        mark = _BOX.match(old) or _OPEN_MARK.match(old)
        tail = _TAIL.search(lines[-1], max(len(lines[-1]) - 400, 0))
        status = f"{mark[0].replace('*', '').replace('_', '')} " if mark else "[ ] "
        line = lead + status + new + (tail[0] if tail else "")
    text = splice(text, [Splice(mention.line - 1, mention.end_line, [line])])
    typed = split_wait(new)[1]
    wait = typed if any(typed) else Wait(mention.waits_on, mention.until)
    return set_remark(text, [mention._replace(end_line=mention.line)], wait)


def _reworded_row(row: str, words: str) -> str:
    """Only the task's cell changes, though `words` may repeat the others."""
    cells = _CELL_BREAK.split(row)
    task = _task_cell(cells)
    others = [_cell_words(cell) for index, cell in enumerate(cells) if index != task]
    tag = _LEADING_TAG.match(words)
    parts = words[tag.end() if tag else 0 :].split(" | ")
    own = [part for part in parts if part.strip() not in others] or parts
    mark = _BOXED_CELL.match(cells[task]) or _OPEN_MARK.match(cells[task])
    tail = _TAIL.search(cells[task][-400:])
    new = (tag[0] if tag else "") + " / ".join(own).replace("|", "/")
    cells[task] = f"{mark[0] if mark else ''} {new}{tail[0].rstrip() if tail else ''} "
    return "".join(cells)


def _task_cell(cells: list[str]) -> int:
    """The one with most words. `cells` has the bars too."""
    return max(range(0, len(cells), 2), key=lambda index: len(_cell_words(cells[index])))


def _cell_words(cell: str) -> str:
    return strip_marks(split_wait(without_comments(cell))[0]).strip()


def reopen_items(text: str, mentions: Iterable[Mention]) -> str:
    lines = split_lines(text)
    places = {(mention.line - 1, mention.end_line) for mention in mentions}
    return splice(text, [Splice(start, end, _reopened(lines[start:end])) for start, end in places])


def _reopened(lines: list[str]) -> list[str]:
    lead, words = _split_lead(lines[0])
    box = _BOX.match(words)
    if _is_row(lines[0]) or not (box or lead.strip("> \t#")):
        first = lines[0].replace("✅", "🔲", 1).replace("[x]", "[ ]", 1)
    else:
        first = f"{lead}[ ] " + _DONE_MARK.sub(r"\1", words[box.end() :].lstrip() if box else words)
    new = [without_closing_stamp(line) for line in (first, *lines[1:])]
    return [_DROPPED.sub("", line).replace("~~", "") for line in new] if "~~" in first else new


def set_priorities(text: str, levels: Mapping[Mention, int]) -> str:
    lines = split_lines(text)
    edits = []
    for mention, level in levels.items():
        line = lines[mention.line - 1]
        new, replaced = _PRIORITY.subn(f"P{level}", line, 1)
        new = new if replaced else _after_words(line, f" P{level}")
        edits.append(Splice(mention.line - 1, mention.line, [new]))
    return splice(text, edits)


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
        gap = " " if visible(rest).startswith("[") else ""  # [x][QA] would be a link
        return f"{lead}{words[0]}x{words[box.end() - 1]}{gap}{rest}"
    ticked, marks = _OPEN_MARK.subn(r"\1✅", words)
    return lead + (ticked if marks else f"✅ {words}")


def _close_row(line: str, remark: str) -> str:
    lead, row = _split_lead(line)
    cells = [
        _OPEN_MARK.sub(r"\1✅", _BOXED_CELL.sub(r"\1[x]", cell)) for cell in _CELL_BREAK.split(row)
    ]
    if remark:
        task = _task_cell(cells)
        status = _CELL_STATUS.match(cells[task])
        cut = status.end() if status else 0
        struck = _after_words(f"~~{cells[task][cut:]}", f"~~ {remark}")
        cells[task] = cells[task][:cut] + struck
    return lead + "".join(cells)
