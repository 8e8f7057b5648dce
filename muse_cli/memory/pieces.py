"""A file as the pieces at which it may be cut, each graded by how much it is missed."""

from bisect import bisect_right
from collections.abc import Container, Sequence
from typing import NamedTuple

from muse_cli.markdown.blocks import Block, Document
from muse_cli.markdown.typed import is_label
from muse_cli.memory.directives import DirectiveCopy
from muse_cli.memory.headings import date_in, priority_in, topic_of
from muse_cli.memory.items import Mention
from muse_cli.memory.markers import has_marker
from muse_cli.memory.marks import strip_marks, struck_words
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable, shorten
from muse_cli.text.tokens import token_weight

# Grades, the first kept longest.
KEEP, STATE, OPEN, MORE_STATE, RULES, STANDING, PLAIN, DOUBTFUL, DATED, HISTORY, HIDDEN = range(11)

ROLE_FILE_TOKENS = 2000  # the size that a role file should keep to

_CHUNK_CHARACTERS = 500
_JOINED_CHARACTERS = 1500
_FIRST_STATE_CHARACTERS = 700
_HISTORY = lazy(
    r"(?i)^\W*(?:change ?log|release notes|(?:session|work|activity|daily) logs?|log)\W*$"
    r"|\b(?:history|archived?|past (?:work|sprints|sessions))\b"
    r"|\b(?:completed|finished|shipped)\b(?! (?!work|tasks"
    r"|items|milest|feat|sprint|in\b|on\b)[a-z])"
    r"|历史|已完成|归档|更新日志|履歴|이력|история|архив"
)
_RULES = lazy(
    r"(?i)\b(?:rules?|conventions?|constraints?|never|must|principles?|guardrails|gotchas|lessons)\b"
    r"|definition of done|^\W*(?:do(?:'?s|n'?ts?)?|always|allowed|good|推荐|应该)\W*$"
    r"|规则|铁律|约定|规范|原则|禁止|ルール|규칙|правила"
)
_UNFINISHED = lazy(
    r"(?i)in progress|\bwip\b|ongoing|underway|\bpartial|\bblocked|paused|on hold"
    r"|(?<![\d.])\d\d? ?%"
    r"|\b(?:not|half|mostly|almost|nearly) (?:yet )?(?:done|complete|finished|shipped)"
    r"|[🚧🔄⏳]|进行中|進行中|部分完成|未完成|暂停|진행 ?중|в процессе|в работе"
)
_REMARK = lazy(r"[(（][^()（）]{0,60}[)）]|[:：—–] ?[^:：—–]{0,24}$| - .{0,24}$|^\W{1,4}|\W{1,4}$")
_REPORT = lazy(r"(?i)\breport\b|报告|\bv\d+\.\d")
_SHORT_DATE = r"[(（](\d\d?[/-]\d\d?)[)）]"
_MONTH_AND_DAY = lazy(_SHORT_DATE)
_NUMBERED_PERIOD = r"(?:session|sprint|week|day) \d"
_DIARY = lazy(rf"(?i)\b{_NUMBERED_PERIOD}|{_SHORT_DATE}")
_DATED = lazy(rf"(?i)^\W*(?:v\d+\.\d|{_NUMBERED_PERIOD})|{_SHORT_DATE}")


class Piece(NamedTuple):
    """Lines count from 1, and `end_line` is included."""

    line: int
    end_line: int
    parent: int  # the index of the heading, item or table head that must be shown with it
    grade: int
    title: str  # its own, for a heading
    date: str
    item_line: int  # of the open item in it; 0 if it has none
    text: str
    tokens: float


class StatePlace(NamedTuple):
    """Where a role file's "Current state" stands, and a mark that changes with its words."""

    mark: str
    line: int
    end_line: int


def cut_into_pieces(
    document: Document, mentions: Sequence[Mention] = (), copies: Sequence[DirectiveCopy] = ()
) -> list[Piece]:
    """Pieces that cover every line, in order."""
    grades = grade_blocks(document, mentions, copies)
    items = {mention.line - 1 for mention in mentions if mention.is_open}
    starts: list[int] = []  # for each piece, its first block
    piece_of = {-1: -1}
    size = 0
    for index, block in enumerate(document.blocks):
        first = document.blocks[starts[-1]] if starts else None
        length = sum(map(len, document.lines[block.start : block.own_end]))
        joins = first and (
            block.start == first.start
            or block.kind == "rule"
            or (
                block.kind == first.kind == "line"
                and block.start == document.blocks[index - 1].own_end
                and (block.parent, grades[index]) == (first.parent, grades[starts[-1]])
                and not (block.start in items or first.start in items)
                and size + length < _CHUNK_CHARACTERS
            )
        )
        if not joins:
            starts.append(index)
            size = 0
        size += length
        piece_of[index] = len(starts) - 1
    if not starts:
        return []
    bounds = [0, *(document.blocks[index].start for index in starts[1:]), len(document.lines)]
    pieces: list[Piece] = []
    year = max((date_in(heading.text) for heading in document.headings()), default="")[:4]
    for number, index in enumerate(starts):
        block, (start, end) = document.blocks[index], bounds[number : number + 2]
        text = printable("\n".join(document.lines[start:end]) + "\n")
        parent = piece_of[block.parent]
        date = (
            date_in(text[:300])
            or date_in(text[-80:])
            or (pieces[parent].date if parent >= 0 else "")
        )
        if block.kind == "heading" and (short := _MONTH_AND_DAY.search(block.text)):
            date = date_in(block.text) or date_in(f"{year or 2000}-{short[1]}") or date
        title = (
            printable(shorten(block.text.partition("<!--")[0].strip(), 60))
            if block.kind == "heading"
            else ""
        )
        own = block.start + 1 if block.start in items else 0
        pieces.append(
            Piece(start + 1, end, parent, grades[index], title, date, own, text, token_weight(text))
        )
    return pieces


def with_history_joined(pieces: list[Piece]) -> list[Piece]:
    """Finished lines in a row as one piece. A large file is mostly those, and packs sooner."""
    parents = {piece.parent for piece in pieces}
    joined: list[Piece] = []
    places = {-1: -1}
    can_grow = False
    for index, piece in enumerate(pieces):
        piece = piece._replace(parent=places[piece.parent])
        is_plain = piece.grade == HISTORY and not (piece.title or index in parents)
        if is_plain and can_grow and joined[-1].parent == piece.parent:
            last = joined.pop()
            piece = last._replace(
                end_line=piece.end_line,
                text=last.text + piece.text,
                tokens=last.tokens + piece.tokens,
            )
        places[index] = len(joined)
        joined.append(piece)
        can_grow = is_plain and len(piece.text) < _JOINED_CHARACTERS
    return joined


def grade_blocks(
    document: Document, mentions: Sequence[Mention], copies: Sequence[DirectiveCopy]
) -> list[int]:
    by_line = {mention.line - 1: mention for mention in mentions}
    directives = {copy.line - 1: copy for copy in copies}
    tally = _Tally(document, mentions, copies)
    grades: list[int] = []
    state_shown = 0
    has_sections = False
    for index, block in enumerate(document.blocks):
        grade = grades[block.parent] if block.parent >= 0 else MORE_STATE
        mention, copy = by_line.get(block.start), directives.get(block.start)
        if block.kind == "heading":
            is_title = block.level == 1 and not has_sections and not topic_of(block.text)
            has_sections = True
            if not is_title:
                grade = _grade_section(
                    block, grade if block.parent >= 0 else PLAIN, tally, document
                )
        elif grade in (STATE, OPEN):
            grade = MORE_STATE  # the details under an open item
        if grade != KEEP:
            if copy:
                grade = {"done": HISTORY, "standing": STANDING}.get(copy.state, DOUBTFUL)
            elif mention and mention.is_open:
                grade = DOUBTFUL if mention.checklist or mention.ticked_later else OPEN
            elif mention and block.kind in ("item", "heading") and grade not in (STANDING, RULES):
                grade = grade if _is_remark(document, index, by_line) else HISTORY
        if has_marker(block.text, "keep"):
            grade = KEEP
            if block.kind == "html" and block.parent == index - 1 and index:
                grades[-1] = KEEP
        elif (
            block.kind == "item"
            and "(superseded by" in block.text
            and struck_words(strip_marks(block.text))
        ):
            grade = HIDDEN
        if (
            grade == MORE_STATE
            and block.kind in ("line", "item", "row")
            and _is_state(document, block)
        ):
            grade = STATE if state_shown < _FIRST_STATE_CHARACTERS else grade
            state_shown += len(block.text)
        grades.append(grade)
    _grade_preamble(document, grades, has_state=state_shown > 0)
    for copy in copies:
        _grade_body(document, grades, copy)
    return grades


def _is_remark(document: Document, index: int, items: Container[int]) -> bool:
    """A ✅ bullet under "Current state", or beside plain bullets, is no finished task."""
    block = document.blocks[index]
    if block.kind != "item" or not block.text.startswith("✅"):
        return False
    if block.parent >= 0 and topic_of(document.blocks[block.parent].text) == "state":
        return True
    nearby = document.blocks[max(index - 1, 0) : index + 2]
    return any(
        one.kind == "item" and one.parent == block.parent and one.start not in items
        for one in nearby
    )


class _Tally:
    """Counts the open and the closed work in a range of lines."""

    def __init__(
        self, document: Document, mentions: Sequence[Mention], copies: Sequence[DirectiveCopy]
    ) -> None:
        live = [copy.line for copy in copies if copy.state != "done"]
        self.open = sorted([one.line for one in mentions if one.is_open] + live)
        self.closed = sorted(one.line for one in mentions if not one.is_open)
        known = {one.line - 1 for one in mentions} | {copy.line - 1 for copy in copies}
        self.plain = [
            block.start
            for block in document.blocks
            if block.kind == "item"
            and block.level == 1
            and block.start not in known
            and not is_label(block.text)
        ]

    def has_plain_bullet(self, heading: Block) -> bool:
        """Among ticks, a bullet without one may well be what is left to do."""
        return bisect_right(self.plain, heading.end - 1) > bisect_right(self.plain, heading.start)

    def within(self, start: int, end: int) -> tuple[int, int]:
        open_count, closed = (
            bisect_right(lines, end) - bisect_right(lines, start)
            for lines in (self.open, self.closed)
        )
        return open_count, closed


def _grade_section(heading: Block, outer: int, tally: _Tally, document: Document) -> int:
    title, topic = heading.text, topic_of(heading.text)
    is_under_title = heading.parent < 0 or document.blocks[heading.parent].level == 1
    if outer == KEEP:
        return KEEP
    if outer == HISTORY and topic in ("next", "issue") and _is_release(heading, document):
        return PLAIN  # what a finished piece of work left open
    if outer in (HISTORY, DATED) and not (is_under_title and outer == DATED):
        return HISTORY if topic == "done" else outer
    if topic in ("state", "next"):
        return MORE_STATE
    if _RULES.search(title):
        return RULES
    other = PLAIN if is_under_title and outer == MORE_STATE else outer
    if "✅" not in title and _UNFINISHED.search(" ".join(_REMARK.findall(title[:400]))):
        return other
    if topic == "done" or "✅" in title or _HISTORY.search(title):
        return HISTORY
    open_count, closed = tally.within(heading.start, heading.end)
    ticks = sum(
        "[x]" in line[:12].lower() for line in document.lines[heading.own_end : heading.end]
    )
    is_plan = (outer == MORE_STATE and not is_under_title) or priority_in(title) is not None
    is_mostly_ticks = ticks * 4 > heading.end - heading.own_end
    is_ticked_off = (is_plan or is_mostly_ticks) and not tally.has_plain_bullet(heading)
    if not open_count and closed and ticks and (is_ticked_off or _REPORT.search(title)):
        return HISTORY
    if not open_count and (date_in(title) or _DATED.search(title)):
        return DATED
    return other


def _is_release(heading: Block, document: Document) -> bool:
    """Whether it stands right under a ✅ heading that is no diary entry and no directive."""
    title = document.blocks[heading.parent].text[:400]
    is_passing = date_in(title) or _DIARY.search(title) or "→" in title or "->" in title
    return "✅" in title and not is_passing


def _is_state(document: Document, block: Block) -> bool:
    headings = (outer for outer in document.ancestors(block) if outer.kind == "heading")
    return any(topic_of(heading.text) == "state" for heading in headings)


def _grade_preamble(document: Document, grades: list[int], *, has_state: bool) -> None:
    """Some files have no state section, and prepend each new status under the title instead."""
    preamble: list[tuple[str, str, int]] = []
    date = "9"  # an undated line goes with the dated one above it; those above any date come first
    for index, block in enumerate(document.blocks):
        if block.kind == "heading" and (block.level > 1 or preamble):
            break
        if grades[index] == MORE_STATE and block.kind not in ("heading", "html", "rule"):
            own = date_in(block.text[:200])
            date = own or date
            preamble.append((date, own, index))
    shown = 0
    for _, own, index in sorted(preamble, key=lambda line: line[0], reverse=True):
        if shown >= _FIRST_STATE_CHARACTERS:
            grades[index] = DATED if own else PLAIN
        elif not has_state:
            grades[index] = STATE
        shown += len(document.blocks[index].text)


def _grade_body(document: Document, grades: list[int], copy: DirectiveCopy) -> None:
    """A quoted body is no child of its first line, yet shares its fate."""
    if copy.form != "line":
        return
    first = bisect_right(document.blocks, copy.line - 1, key=lambda block: block.start) - 1
    for index in range(first + 1, len(grades)):
        if document.blocks[index].start >= copy.end_line:
            break
        if grades[index] not in (KEEP, OPEN):
            grades[index] = grades[first]
