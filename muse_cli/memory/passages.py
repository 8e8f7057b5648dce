"""Cutting a file into the passages that search ranks: an item, a few lines of prose, a heading.

This is a scan of lines, not markdown-it, which alone would take longer than the whole first
index may. A wrong guess here only moves the edge of a quotation.
"""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from muse_cli.markdown.typed import is_label
from muse_cli.memory.entries import STATEMENT_KINDS
from muse_cli.memory.headings import date_in, heading_role, role_tag, topic_of
from muse_cli.memory.items import strip_marks, struck_words
from muse_cli.memory.markers import without_bookkeeping
from muse_cli.recall.hits import HEADING_BREAK
from muse_cli.text.lines import front_matter_end, split_lines
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable, shorten
from muse_cli.text.search_terms import index_terms

HUGE_LINE = 1200

_WINDOW = 500
_OVERLAP = 80
_LONGEST_PASSAGE = 500
_MOST_CODE_LINES = 6
_HEADING = lazy(r"(#{1,6})(?:\s+|(?<=##)(?=[^#\d]))(.*)")
_OPENS_ITEM = lazy(r"[-*+] |\d{1,3}[.)、]|[|•・🔲⬜☐⏳✅📡]|<!--")
_FENCE = lazy(r"(?:[-*+] +|> ?)*(`{3,}(?!.*`)|~{3,})")
_BULLET = lazy(r"\s*(?:[-*+]|\d{1,3}[.)]) +")
_TIME = lazy(r" ?\(\d\d?:\d\d\)$")
_STRUCK = lazy(r"~~.+?~~")
_DECISION = lazy("[Dd]eci(?:sion|ded)|决[定策]")
_DATE_IN_BRACKETS = lazy(r"\(20\d\d-\d\d-\d\d(?:, id |\)\W*$)")
_SENTENCE_ENDS = tuple(".!?。！？>|")


class Passage(NamedTuple):
    """Lines count from 1, and `end_line` is included."""

    line: int
    end_line: int
    text: str
    gap: str  # what stands between the passage before and this one, line ends included
    kind: str  # text, heading, or window (of a huge line)
    terms: str
    heading_terms: str
    heading: str
    date: str
    role: str  # empty: every role
    topic: str  # as in `headings.Context`
    state: str  # empty, superseded, dropped or replaced


class _Section(NamedTuple):
    """After `level`, the fields that a passage ends with."""

    level: int = 0
    terms: str = " "
    heading: str = ""
    date: str = ""
    role: str = ""
    topic: str = ""
    state: str = ""


def read_passages(
    text: str, roles: Collection[str], *, name: str = "", date: str = "", owner: str = ""
) -> list[Passage]:
    """`name` holds the words of the file's name, `date` is a log's, and `owner` a role file's."""
    lines = split_lines(printable_lines(text))
    sections = [_Section(terms=index_terms("" if owner else name), date=date, role=owner)]
    passages: list[Passage] = []
    previous_end, is_dated, roles = 0, bool(date), tuple(roles)
    carried = name  # words that the next passage is also found by
    for start, end, level, title in _spans(lines):
        body = lines[start] if end == start + 1 else "\n".join(lines[start:end])
        words = without_bookkeeping(body) if "<!--" in body else body
        if not words.strip(" \t-=*_|:>`~"):
            continue
        if level:
            while sections[-1].level >= level:
                sections.pop()
            section = _enter(sections[-1], level, title, roles, is_dated)
            # A role file's title names the role and the project, not what follows.
            sections.append(section._replace(terms=" ") if owner and level == 1 else section)
            if title == date:  # a log's title says no more than its name
                continue
            if _only_labels(title, lines[end : end + 2]):
                carried += "" if section.topic in STATEMENT_KINDS else f" {title}"
                continue
        else:
            section = _refine(sections[-1], words, roles, is_dated)
        gap = "\n".join(["", *lines[previous_end:start], ""]) if start > previous_end else "\n"
        if section.topic in STATEMENT_KINDS:  # so that "what did we decide" finds 决策 too
            carried += f" {section.topic}"
        kind = "window" if len(body) > HUGE_LINE else "heading" if level else "text"
        for piece in _windows(words) if kind == "window" else (body,):
            terms = index_terms(f"{piece if kind == 'window' else words} {carried}")
            passages.append(Passage(start + 1, end, piece, gap, kind, terms, *section[1:]))
        previous_end, carried = end, ""
    return passages


def read_code_passages(text: str, name: str) -> list[Passage]:
    """Source code: runs of a few lines between blank ones."""
    lines = split_lines(printable_lines(text))
    name_terms = index_terms(name)
    passages: list[Passage] = []
    start = previous_end = 0
    while start < len(lines):
        end = _code_end(lines, start)
        body = "\n".join(lines[start:end])
        if body.strip():
            gap = "\n".join(["", *lines[previous_end:start], ""])
            kind = "window" if len(body) > HUGE_LINE else "text"
            for piece in _windows(body) if kind == "window" else (body,):
                terms = index_terms(piece if passages else f"{piece} {name}")
                facts = ("", "", "", "", "")
                passages.append(
                    Passage(start + 1, end, piece, gap, kind, terms, name_terms, *facts)
                )
            previous_end = end
        start = end
    return passages


def printable_lines(text: str) -> str:
    """SQLite takes no undecodable bytes. Line ends go first, so that none is made visible."""
    return printable(text.replace("\r\n", "\n").replace("\r", "\n"))


def state_of(text: str) -> str:
    """Whether a line is struck through, and why."""
    if "~~" not in text:
        return ""
    words = strip_marks(_BULLET.sub("", text, 1) if _BULLET.match(text) else text)
    is_mostly_struck = len(_STRUCK.sub("", words)) * 2 < len(words)
    if not (is_mostly_struck or "~~ (superseded" in text or struck_words(words)):
        return ""
    return "dropped" if "(dropped" in text else "superseded"


def _spans(lines: list[str]) -> Iterator[tuple[int, int, int, str]]:
    """Each passage's first line and end and, for a heading or label, its level and title."""
    start = front_matter_end(lines)
    yield from ((index, index + 1, 0, "") for index in range(start))
    while start < len(lines):
        line, end = lines[start].strip(), start + 1
        if not line:
            pass
        elif ("```" in line or "~~~" in line) and (fence := _FENCE.match(line)):
            closers = (
                n for n in range(end, len(lines)) if lines[n].strip("> \t").startswith(fence[1])
            )
            end = next(closers, len(lines) - 1) + 1
            while start < end:
                stop = min(_code_end(lines, start), end)
                yield start, stop, 0, ""
                start = stop
        elif line[0] == "#" and (heading := _HEADING.match(line)):
            yield start, end, len(heading[1]), heading[2]
        elif line.startswith("**") and is_label(line) and topic_of(line):
            yield start, end, 7, line.strip("*:： ")
        else:
            size = len(line)
            while (
                end < len(lines)
                and lines[end][:2] not in ("", "- ")
                and _continues(lines[end - 1], lines[end], size)
            ):
                size += len(lines[end])
                end += 1
            yield start, end, 0, ""
        start = end


def _only_labels(title: str, below: list[str]) -> bool:
    """A heading such as "Next steps" is not worth quoting: the text under it stands for it."""
    has_text = "".join(below).lstrip()[:2] not in ("", "##", "# ", "<!", "--", "**")
    return has_text and len(title) < 16 and bool(topic_of(title))


def _continues(above: str, line: str, size: int) -> bool:
    """A wrapped item is indented; wrapped prose follows a line that ends in mid-sentence."""
    words = line.lstrip()
    if not words or words.startswith(("- ", "#", "```", "~~~", "**")) or _OPENS_ITEM.match(words):
        return False
    if size + len(line) > _LONGEST_PASSAGE:
        return False
    is_indented = line[0] in " \t"
    return is_indented or not (above.rstrip().endswith(_SENTENCE_ENDS) or _BULLET.match(above))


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
        yield "…" * bool(start) + line[start:end] + "…"
        start = line.find(" ", end - _OVERLAP, end - _OVERLAP // 2) + 1 or end - _OVERLAP
    yield "…" * bool(start) + line[start:]


def _enter(
    outer: _Section, level: int, title: str, roles: tuple[str, ...], is_dated: bool
) -> _Section:
    _, terms, shown, day, role, topic, state = _read_title(title, roles)
    # A file's title is plain from its path, so a subheading displaces it.
    above = outer.heading.rpartition(HEADING_BREAK)[2] if outer.level > 1 else ""
    return _Section(
        level,
        outer.terms + terms[1:],
        f"{above}{HEADING_BREAK}{shown}" if above and shown else above or shown,
        outer.date if is_dated else day or outer.date,
        role or outer.role,
        topic or outer.topic,
        state or outer.state,
    )


@lru_cache(maxsize=256)
def _read_title(title: str, roles: tuple[str, ...]) -> _Section:
    title = without_bookkeeping(title[:300]).strip(" #")
    day = date_in(title)
    words = "" if title == day else _TIME.sub("", title)
    state = "replaced" if "replaced text" in title[:20].lower() else state_of(title)
    role, topic = heading_role(title, roles), topic_of(title)
    return _Section(0, index_terms(words), shorten(words, 60), day, role, topic, state)


def _refine(section: _Section, text: str, roles: Collection[str], is_dated: bool) -> _Section:
    """What a passage's own words add to what its headings say."""
    if "~~" in text and (state := state_of(text)):
        section = section._replace(state=state)
    if not is_dated and (day := _own_date(text)):
        section = section._replace(date=day)
    if not section.role and "[" in text and (role := role_tag(text[:40], roles)[0]):
        section = section._replace(role=role)
    if not section.topic and _DECISION.search(text, 0, 24):
        section = section._replace(topic="decision")
    return section


def _own_date(text: str) -> str:
    """A date that opens an entry or closes it in brackets. One in mid-sentence is a deadline."""
    closing = _DATE_IN_BRACKETS.search(text) if "(20" in text else None
    return date_in(closing[0] if closing else "") or date_in(text.lstrip("-*+>[(| ")[:11])
