"""The classifier: what each span of Markdown is, what it is about, and how it stands.

Items, statements, entries, passages and the merge all read spans, and so they agree.
"""

from collections.abc import Collection
from typing import NamedTuple

from muse_cli.markdown.blocks import Block, Document
from muse_cli.markdown.document import parse
from muse_cli.markdown.typed import is_label
from muse_cli.memory.claims import read_claim
from muse_cli.memory.cues import (
    lists_open_work,
    names_unsolved_problems,
    tells_of_ended_work,
    tells_of_open_work,
)
from muse_cli.memory.headings import Context, is_only_topic, subject_in, topic_of, walk
from muse_cli.memory.kinds import OPEN_STATES, VOID_STATES, Kind, State
from muse_cli.memory.markers import has_marker
from muse_cli.memory.marks import (
    LEADING_BOX,
    LEADING_MARK,
    OPEN_BOXES,
    OPEN_MARKS,
    STARTED_BOXES,
    is_only_struck,
    is_placeholder,
    strip_marks,
    struck_words,
)
from muse_cli.memory.state_words import is_legend, names_a_state
from muse_cli.text.patterns import lazy
from muse_cli.text.words import words_key

_BOX_STATES = dict.fromkeys(OPEN_BOXES, State.OPEN) | dict.fromkeys(STARTED_BOXES, State.STARTED)
# Such a bullet tells of the step above it.
_DESCRIBES = lazy(
    r"(?i)\W{0,3}(?:status|impact|reason|why|rationale|effort|context|prerequisites?"
    r"|current(?:ly)?(?: \w+)?|last \w+|状态|原因|影响|理由)\**[:：]"
)
_BOXED_CELLS = {"[ ]": "☐", "[x]": "✅"}
_LIST_MARKS = "⏳□"  # open in a list, and elsewhere an ornament
_HEADING_NUMBER = lazy(r"^\d\d?[.)] (?=\[)")
_LONGEST_REMARK = 160  # a paragraph that mentions a wait is about something else
_SPEAKER = lazy(r"user:|[Aa]ssistant:|[Ss]ystem:")  # "User:" as often leads a note about them
_LEAD = lazy(r"([^:：]{2,30})[:：]\**+ ?([^\W\d].*)")
_LABELLED = lazy(
    r"([^:：]{0,24}?(?:[Nn]ext [Ss]teps?|Next|TODO|下一步|待办|次のステップ|다음 단계)\**)"
    r"[:：]\**+ ?(\S.*)"
)


class Span(NamedTuple):
    block: Block
    context: Context  # its subject, and what else it inherits
    kind: Kind
    state: State
    work: str  # its words as an item, open or closed; empty if it is none
    claim: str  # its words as a statement; empty if it is none
    is_marked: bool  # a box or a mark makes it an item, and not its place or its wording
    is_spoken: bool  # it is part of a pasted conversation


def read_spans(
    document: Document, roles: Collection[str], *, is_diary: bool = False, is_list: bool = False
) -> list[Span]:
    """One for each block, in order. In a file that `is_list`, every plain bullet is a step."""
    spans: list[Span] = []
    is_spoken = False
    for block, context in walk(document, roles):
        if block.kind == "heading" or (block.kind == "line" and _SPEAKER.match(block.text)):
            is_spoken = block.kind == "line"
        if is_list and not context.topic:
            context = context._replace(topic="next")
        state, work = _marked(block)
        is_marked, kind = bool(state), Kind.TASK if state else Kind.TEXT
        struck = None
        if "~~" in block.text and state not in OPEN_STATES:
            struck = struck_words(strip_marks(block.text))
        if not state and block.kind == "item" and not LEADING_MARK.match(block.text):
            kind, state = _unmarked(block, context, is_diary or is_list)
            work = block.text if state else ""
        if state in OPEN_STATES and (context.ignored or has_marker(block.text, "ignore")):
            kind, state, work = Kind.TEXT, State.NONE, ""
        stated, claim = read_claim(block, context, struck or block.text)
        if is_spoken and stated == Kind.RULE and block.kind == "line":
            stated, claim = Kind.TEXT, ""  # such as a host's own prompt: it held for that moment
        above = spans[block.parent].state if block.parent >= 0 else State.NONE
        if struck:
            state = _why_struck(block.text)
        elif block.kind == "heading" and "replaced text" in block.text[:20].lower():
            state = State.REPLACED
        elif above in VOID_STATES and state not in OPEN_STATES:
            state = above
        spans.append(Span(block, context, stated or kind, state, work, claim, is_marked, is_spoken))
    return spans


def is_loose_end(span: Span) -> bool:
    """Whether plain words, in notes written by hand, leave something to do."""
    block, context = span.block, span.context
    if span.state or context.ignored or block.kind not in ("item", "line") or block.level > 1:
        return False
    if context.topic in ("done", "git", "decision", "rejected") or is_label(block.text):
        return False
    if has_marker(block.text, "ignore") or span.kind in (Kind.RULE, Kind.LESSON):
        return False
    if block.kind == "line" and (block.text[:1] in "|[" or LEADING_BOX.match(block.text)):
        return False  # a tick has no place there
    if _leads_with_next(block.text):
        return True
    if block.kind == "line":
        is_remark = len(block.text) < _LONGEST_REMARK and not span.is_spoken
        return labels_itself(block.text) or (is_remark and tells_of_open_work(block.text))
    title = context.label or "".join(context.headings[-1:])
    is_listed = (
        names_unsolved_problems(title) if context.topic == "issue" else lists_open_work(title)
    )
    if (is_listed or block.text.startswith("⚠")) and not tells_of_ended_work(block.text):
        return True
    return tells_of_open_work(block.text)


def _leads_with_next(text: str) -> bool:
    """As in "Tomorrow: call the vendor", and not in "Pending: 3"."""
    found = _LEAD.match(text)
    words = found[2] if found and topic_of(found[1]) == "next" else ""
    return bool(subject_in(words)) and not is_placeholder(words_key(words))


def own_state(block: Block) -> State:
    """What its own marks say, whatever it stands under."""
    return _marked(block)[0]


def line_state(line: str) -> State:
    """Of a line that is known apart from its file."""
    states = map(own_state, parse(line.strip()).blocks)
    return next(filter(None, states), State.NONE)


def _why_struck(text: str) -> State:
    return State.DROPPED if "(dropped" in text else State.SUPERSEDED


def _marked(block: Block) -> tuple[State, str]:
    """The state that a box, a mark or a strike gives, and the words without them."""
    if block.kind == "row":
        return _marked_row(block.text)
    if block.kind not in ("item", "line", "heading"):
        return State.NONE, ""
    text, state = block.text, State.NONE
    text = _HEADING_NUMBER.sub("", text) if block.kind == "heading" else text
    is_bare = block.kind == "line" and not text.startswith(("[ ] ", "[x] "))
    if not is_bare and (box := LEADING_BOX.match(text)):
        state = _BOX_STATES.get(box["box"].strip(), State.CLOSED)
        text = text[box.end() :]
    if (mark := LEADING_MARK.match(text)) and (mark[2] not in _LIST_MARKS or block.kind == "item"):
        is_done = mark[2] not in OPEN_MARKS + _LIST_MARKS
        if not state and (is_legend(text) or (block.kind != "item" and is_only_topic(text))):
            return State.NONE, ""
        if not (state == State.OPEN and is_done):  # an open box keeps its ✅, as a hint
            text = mark[1] + text[mark.end() :]
        state = state or (State.CLOSED if is_done else State.OPEN)
    struck = struck_words(text) if state or block.kind == "item" else None
    if struck and (state not in OPEN_STATES or is_only_struck(text)):
        return _why_struck(text), struck
    return state, text if state else ""


def _marked_row(text: str) -> tuple[State, str]:
    cells = [
        _BOXED_CELLS[cell[:3]] + cell[3:] if cell[:4].rstrip() in _BOXED_CELLS else cell
        for cell in text.split(" | ")
    ]
    marks = [found[2] if (found := LEADING_MARK.match(cell)) else "" for cell in cells]
    is_open = any(mark and mark in OPEN_MARKS for mark in marks)
    if not is_open and "✅" not in marks:
        return State.NONE, ""
    bare = [strip_marks(cell) if mark else cell for cell, mark in zip(cells, marks, strict=True)]
    words = " | ".join(cell for cell in bare if cell.strip("*_"))
    if is_open and names_a_state(words) and not any(map(str.isdigit, words)):
        return State.NONE, ""  # a row of a legend
    if is_open and "✅" in marks:
        words = text
    if any(struck_words(strip_marks(cell)) for cell in cells[:2] if "~~" in cell):
        return _why_struck(text), words
    return State.OPEN if is_open else State.CLOSED, words


def _unmarked(item: Block, context: Context, is_diary: bool) -> tuple[Kind, State]:
    """A plain bullet is work by where it stands."""
    if context.topic == "done":
        return Kind.TASK, State.CLOSED
    if context.topic == "next":
        is_step = item.level == context.depth and not _groups_others(item)
        is_step = is_step and not _DESCRIBES.match(item.text)
    else:
        is_free = context.topic in ("", "notes", "state")
        is_step = item.level == 1 and is_free and labels_itself(item.text)
    return (Kind.STEP, State.OPEN) if is_step and is_diary else (Kind.TEXT, State.NONE)


def _groups_others(item: Block) -> bool:
    is_title = item.end > item.own_end and is_label(item.text)
    return is_title and bool(topic_of(item.text) or not words_key(item.text))


def labels_itself(text: str) -> bool:
    """As in "**Next steps**: fix login", and not in "Remaining: 3 hours"."""
    found = _LABELLED.match(text)
    is_next = bool(found and topic_of(found[1]) == "next" and subject_in(found[2]))
    return is_next and not is_placeholder(words_key(found[2] if found else ""))
