"""Cutting a file into the passages that search ranks: an item, a few lines of prose, a heading."""

from collections.abc import Iterator
from functools import lru_cache

from muse_cli.markdown.typed import is_label
from muse_cli.memory.headings import Context, date_in, role_tag, topic_of
from muse_cli.memory.kinds import STATEMENT_KINDS, VOID_STATES
from muse_cli.memory.markers import without_bookkeeping
from muse_cli.memory.memory_file import MemoryFile
from muse_cli.memory.passage import HEADING_BREAK, Passage
from muse_cli.memory.spans import Span
from muse_cli.text.lines import split_lines
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable, shorten
from muse_cli.text.search_terms import index_terms

HUGE_LINE = 1200

_WINDOW = 500
_OVERLAP = 80
_LONGEST_PASSAGE = 500
_MOST_CODE_LINES = 6
_TIME = lazy(r" ?\(\d\d?:\d\d[^()]{0,8}\)$")
_DATE_IN_BRACKETS = lazy(r"\(20\d\d-\d\d-\d\d(?:, id |\)\W*$)")
_SENTENCE_ENDS = tuple(".!?。！？>|")


def read_passages(file: MemoryFile, name: str) -> list[Passage]:
    """`name` holds the words of the file's name."""
    source, lines = file.source, [printable(line) for line in file.document.lines]
    l0_line = file.l0.line if file.l0 else 0
    passages: list[Passage] = []
    previous_end, carried = 0, name  # words that the next passage is also found by
    for start, end, span in _extents(file.spans, lines):
        body, context = "\n".join(lines[start:end]), span.context
        words, title = without_bookkeeping(body), _title_of(span)
        # A log's title says no more than its name.
        if not words.strip(" \t\n-=*_|:>`~") or (title and title == source.date):
            continue
        if title and _only_labels(title, lines[end : end + 2]):
            carried += "" if _is_its_kind(title) else f" {title}"
            continue
        topic = span.kind if span.claim else topic_of(title) or context.topic
        if topic in STATEMENT_KINDS:  # so that "what did we decide" finds 决策 too
            carried += f" {topic}"
        if title and span.block.kind != "heading":
            context = context._replace(label=title)
        # A role file's name and title tell of the role and the project, not of what follows.
        heading, heading_terms = _subject(context, None if source.role else name)
        kind = "window" if len(body) > HUGE_LINE else "heading" if title else "text"
        passages += [
            Passage(
                id=0,
                path=source.path,
                layer="L2" if not source.role else "L0" if start + 1 == l0_line else "L1",
                line=start + 1,
                end_line=end,
                text=piece,
                gap="\n".join(["", *lines[previous_end:start], ""]),
                kind=kind,
                terms=index_terms(f"{piece if kind == 'window' else words} {carried}"),
                heading_terms=heading_terms,
                heading=heading,
                date=source.date or _own_date(words) or context.date,
                role=source.role or context.role or role_tag(words[:40], file.roles)[0],
                topic=topic,
                state=span.state if span.state in VOID_STATES else "",
            )
            for piece in (_windows(words) if kind == "window" else (body,))
        ]
        previous_end, carried = end, ""
    return passages


def read_code_passages(path: str, text: str) -> list[Passage]:
    """Source code: runs of a few lines between blank ones."""
    lines = split_lines(printable_lines(text))
    passages: list[Passage] = []
    previous_end = 0
    for start, end in _code_runs(lines, 0, len(lines)):
        body, gap = "\n".join(lines[start:end]), "\n".join(["", *lines[previous_end:start], ""])
        kind = "window" if len(body) > HUGE_LINE else "text"
        for piece in _windows(body) if kind == "window" else (body,):
            terms = index_terms(piece if passages else f"{piece} {path}")
            passages.append(
                Passage(0, path, "L2", start + 1, end, piece, gap, kind, terms, index_terms(path))
            )
        previous_end = end
    return passages


def _extents(spans: list[Span], lines: list[str]) -> list[tuple[int, int, Span]]:
    """Each passage's first line and end. A wrapped sentence is one, and long code is several."""
    extents: list[tuple[int, int, Span]] = []
    size = 0
    for span in spans:
        start = max(span.block.start, extents[-1][1] if extents else 0)
        end = span.block.own_end
        length = sum(map(len, lines[start:end]))
        if extents and size + length <= _LONGEST_PASSAGE and _wraps(extents[-1], span, lines):
            extents[-1] = (extents[-1][0], end, extents[-1][2])
            size += length
        elif span.block.kind in ("code", "html") or length > _LONGEST_PASSAGE:
            extents += [(first, last, span) for first, last in _code_runs(lines, start, end)]
            size = length
        elif start < end:
            extents.append((start, end, span))
            size = length
    return extents


def _wraps(above: tuple[int, int, Span], span: Span, lines: list[str]) -> bool:
    _, end, first = above
    is_prose = first.block.kind == span.block.kind == "line" and end == span.block.start
    if not is_prose or span.work or span.block.text.startswith(("**", "📡")) or _title_of(first):
        return False
    return not lines[end - 1].rstrip().endswith(_SENTENCE_ENDS)


def _code_runs(lines: list[str], start: int, stop: int) -> Iterator[tuple[int, int]]:
    while start < stop:
        end = min(_code_end(lines, start), stop)
        if lines[start].strip():
            yield start, end
        start = end


def _title_of(span: Span) -> str:
    """Of a heading, or of a label that names a topic."""
    block = span.block
    if block.kind == "heading":
        return block.text
    is_title = block.kind == "line" and not block.level and is_label(block.text)
    return block.text if is_title and topic_of(block.text) else ""


def _only_labels(title: str, below: list[str]) -> bool:
    """A heading such as "Next steps" is not worth quoting: the text under it stands for it."""
    has_text = "".join(below).lstrip()[:2] not in ("", "##", "# ", "<!", "--", "**")
    return has_text and len(title.strip("*:： ")) < 16 and bool(topic_of(title))


def _is_its_kind(title: str) -> bool:
    """Each line under "Decisions" is found by its kind anyway. "Blockers" is another word."""
    kind = topic_of(title)
    return kind in STATEMENT_KINDS and index_terms(title).split() == index_terms(kind).split()


@lru_cache(maxsize=256)
def _subject(context: Context, name: str | None) -> tuple[str, str]:
    """The nearest titles as they are shown, and the terms of all of them."""
    label = context.label.strip("*:： ") if topic_of(context.label) else ""
    title, *below = map(_title_words, (context.title, *context.headings, label))
    shown = [shorten(words, 60) for words in below if words][-2:] or [shorten(title, 60)]
    searched = below if name is None else [name, title, *below]
    return HEADING_BREAK.join(shown), index_terms(" ".join(searched)).replace("  ", " ")


def _title_words(title: str) -> str:
    title = printable(without_bookkeeping(title[:300])).strip(" #")
    return "" if title == date_in(title) else _TIME.sub("", title)


def printable_lines(text: str) -> str:
    """SQLite takes no undecodable bytes. Line ends go first, so that none is made visible."""
    return printable(text.replace("\r\n", "\n").replace("\r", "\n"))


def _code_end(lines: list[str], start: int) -> int:
    end, size = start + 1, len(lines[start])
    while lines[start].strip() and end < min(start + _MOST_CODE_LINES, len(lines)):
        size += len(lines[end])
        if not lines[end].strip() or size > _LONGEST_PASSAGE:
            break
        end += 1
    return end


def _windows(line: str) -> Iterator[str]:
    """They overlap, so that a word at the edge of one is whole in the next."""
    start = 0
    while start + _WINDOW + _OVERLAP < len(line):
        end = start + _WINDOW
        end = max(line.rfind(" ", end - _OVERLAP // 2, end), 0) or end
        yield ("…" if start else "") + line[start:end] + "…"
        start = line.find(" ", end - _OVERLAP, end - _OVERLAP // 2) + 1 or end - _OVERLAP
    yield ("…" if start else "") + line[start:]


def _own_date(text: str) -> str:
    """A date that opens an entry or closes it in brackets. One in mid-sentence is a deadline."""
    closing = _DATE_IN_BRACKETS.search(text) if "(20" in text else None
    return date_in(closing[0] if closing else "") or date_in(text.lstrip("-*+>[(| ")[:11])
