"""Reading a handoff that is written in Markdown, as a log entry would be."""

from collections import Counter
from collections.abc import Collection
from itertools import takewhile
from typing import Any

from muse_cli.markdown.blocks import Block, Document
from muse_cli.markdown.document import parse
from muse_cli.markdown.fences import fenced, split_fences
from muse_cli.markdown.typed import is_label
from muse_cli.memory.entry_format import SECTION_TITLES
from muse_cli.memory.headings import (
    date_in,
    denies_being_done,
    is_only_topic,
    priority_in,
    role_tag,
    topic_of,
    walk,
)
from muse_cli.memory.kinds import OPEN_STATES
from muse_cli.memory.marks import strip_marks
from muse_cli.memory.spans import own_state
from muse_cli.text.lines import trim_blank
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import shorten
from muse_cli.text.words import fold, words_key

_PLAIN_FIELDS = {"title": "title", "priority": "priority", "status": "status", "优先级": "priority"}
_TRAILING_TIME = lazy(r"\s*\(\d\d?:\d\d(?:-\d\d?:\d\d)?\)$")
_INLINE = lazy(r"([^:：]{2,30})[:：][*_]*\s*(\S.*)")
_IF_LONGER = {"status": "state", "priority": "next"}
_NUMBERED = lazy(r"(?i)^[*_]*+(?:step )?\d\d?[.):、] ?(?!\d)")
_MENDED = lazy(r"(?i)(?<!not )(?<!be )\b(?:resolved|fixed|solved)\b|已(?:解决|修复)")
_FENCE = lazy(r"\s*(`{3,}|~{3,})")
_LABEL_LEVEL = 7  # below every heading
_PROSE_STEPS = "prose"  # under a next-steps heading, but in no list
_CITED_CHARACTERS = 60


def read_fields(document: Document, roles: Collection[str]) -> dict[str, Any]:
    """The fields of a `Handoff`. Every word is kept: what fits no other becomes a note."""
    return _Reader(document, roles).read()


def first_unclosed_line(document: Document) -> int:
    """Of a fence or comment that was left open above a known section or a box; else 0."""
    unclosed = [(start, end) for cause, start, end in document.unread if cause == "unclosed"]
    for block in document.blocks:
        first, *inside = document.lines[block.start : block.own_end] or [""]
        # A later block's last line has ended it, and so that block's first line lies inside.
        fence = _FENCE.match(first) if block.kind == "code" else None
        if fence and any(line.lstrip().startswith(fence[1]) for line in inside[:-1]):
            unclosed.append((block.start, block.own_end))
    for start, end in sorted(unclosed):
        hidden = parse(
            "\n".join(one for one in document.lines[start + 1 : end] if not _FENCE.match(one))
        )
        if any(context.topic or own_state(block) for block, context in walk(hidden, ())):
            return start + 1
    return 0


def split_off_boxes(document: Document) -> tuple[str, list[str], list[str]]:
    """The text without its boxes, and the words of the open and of the ticked ones."""
    boxes = [block for block in document.blocks if _is_task(block)]
    taken = {index for block in boxes for index in range(block.start, block.own_end)}
    rest = [line for index, line in enumerate(document.lines) if index not in taken]
    opened = [strip_marks(one.text) for one in boxes if own_state(one) in OPEN_STATES]
    closed = [strip_marks(one.text) for one in boxes if own_state(one) not in OPEN_STATES]
    return "\n".join(trim_blank(rest)), opened, closed


class _Reader:
    def __init__(self, document: Document, roles: Collection[str]) -> None:
        self.document = document
        self.roles = roles
        self.title = ""
        self.texts: dict[str, list[list[str]]] = {}  # each text in its parts
        self.state: list[str] = []
        self.topic = "notes"
        self.level = 0  # of the heading that set the topic
        self.prefix = ""  # a heading's other words, until it is known whether text follows
        self.group: list[str] = []  # a note of a label, and of what stands under it
        self.priority: int | None = None  # of the headings above
        self.last: list[str] = []  # the text that a detail or a wrapped line goes on with
        self.is_titled = False  # `last` is a subheading, and all under it is its detail
        self.following: list[Block] = []  # the next two blocks
        self.ranked_prose: list[tuple[list[str], int | None]] = []
        self.nested: list[tuple[list[str], str]] = []  # each nested box, with its parent's words

    def read(self) -> dict[str, Any]:
        previous = None
        for index, (block, context) in enumerate(walk(self.document, self.roles)):
            self.priority = context.priority
            self.following = self.document.blocks[index + 1 : index + 3]
            self.take(block, previous)
            previous = block
        self.flush_prefix(self.topic)
        self.tell_twins_apart()
        # Beside a list of steps, prose only leads in or signs off.
        for parts, priority in [] if "next" in self.texts else self.ranked_prose:
            parts[0] = _ranked(parts[0], priority)
        prose_field = "notes" if "next" in self.texts else "next"
        self.texts.setdefault(prose_field, []).extend(self.texts.get(_PROSE_STEPS, ()))
        texts = {field: list(map("".join, parts)) for field, parts in self.texts.items()}
        fields: dict[str, Any] = {kind: tuple(texts.get(kind, ())) for kind in SECTION_TITLES}
        for key in ("priority", "status"):
            fields[key] = " ".join(texts.get(key, ())) or None
        fields["title"] = " ".join([self.title, *texts.get("title", ())]).strip()
        fields["state"] = "\n".join(trim_blank(self.state)) or None
        return fields

    def take(self, block: Block, previous: Block | None) -> None:
        is_prose = block.kind == "line" and not block.level
        is_title = block.kind == "heading" or (is_prose and self.is_label(block.text))
        if is_title and self.start_section(block):
            return
        is_loose_item = block.kind == "item" and block.level == 1 and not self.level
        inline = _INLINE.fullmatch(block.text) if is_prose or is_loose_item else None
        lines = self.document.lines[block.start : block.own_end]
        if self.topic == "state" and not _is_task(block):
            self.add_state(block, previous, lines)
        elif inline and self.topic != "state" and (field := _field_of(inline[1])):
            self.add(field, inline[2])
        elif inline and is_prose and self.is_another_label(block.text):
            self.topic, self.group = "notes", []
            self.add("notes", block.text)
        elif block.kind == "head":
            self.add_note(block.text)
        elif block.kind in ("item", "line", "row"):
            self.add_text(block, previous)
        elif block.kind == "code":
            self.add_code(lines)
        elif block.kind != "rule" and not block.text.startswith("<!-- muse:"):
            self.add_note(" ".join(lines))

    def is_label(self, text: str) -> bool:
        """Some agents write "Next steps" over a list, with no mark at all."""
        return is_label(text) or (self.is_before_list and len(text) < 30 and is_only_topic(text))

    def is_another_label(self, text: str) -> bool:
        """A bold lead in words that muse does not know, after a section under a bold label."""
        return self.level == _LABEL_LEVEL and self.topic in self.texts and text.startswith("**")

    @property
    def is_before_list(self) -> bool:
        return any(one.kind in ("item", "head") for one in self.following[:1])

    def field_under(self, title: str) -> str:
        """Only one plain line can be a field of the L0 line."""
        field = _field_of(title)
        body = list(takewhile(lambda one: not _ends_section(one), self.following))
        if field in _IF_LONGER and (len(body) > 1 or any(map(_is_task, body))):
            return _IF_LONGER[field]
        return field

    def start_section(self, block: Block) -> bool:
        self.is_titled = False
        is_heading = block.kind == "heading"
        is_within = not is_heading or block.level > self.level
        has_no_title = not self.title or self.title == date_in(self.title)
        is_undone = self.topic == "done" and is_within and denies_being_done(block.text)
        if field := self.field_under(block.text) or ("next" if is_undone else ""):
            self.flush_prefix(self.topic)
            self.topic, self.group = field, []
            self.level = block.level if is_heading else _LABEL_LEVEL
            rest = _INLINE.fullmatch(block.text.strip("*_ "))
            self.prefix = rest[2] if rest and words_key(rest[2]) else ""
            # Notes of several kinds share one section, so each keeps its title.
            is_kind_of_notes = field == "notes" and words_key(block.text) not in ("note", "notes")
            if is_kind_of_notes or _is_named_first(block.text):
                self.prefix = block.text
            elif not self.prefix and (is_undone or _says_more(block.text)):
                self.add_note(block.text)
        elif is_within and self.topic in SECTION_TITLES and self.topic != "notes":
            self.flush_prefix("notes")
            if _NUMBERED.match(block.text) or (is_heading and not self.is_before_list):
                self.start_titled(block.text)
            else:
                self.start_group(block.text)
        elif not is_heading or (self.topic == "state" and is_within):
            return False
        elif has_no_title and self.topic == "notes" and not self.texts:
            self.title = _TRAILING_TIME.sub("", role_tag(block.text, self.roles)[1])
        else:
            self.flush_prefix(self.topic)
            self.topic = self.topic if is_within else "notes"
            self.prefix, self.group = block.text, []
        return True

    def start_titled(self, title: str) -> None:
        """As "### 1. Add the migration", which is itself the step."""
        self.group = []
        if words_key(words := _NUMBERED.sub("", title).strip("*_ ")):
            self.add(self.topic, words)
            self.is_titled = True

    def tell_twins_apart(self) -> None:
        """ "Add tests" under two parents is two steps, but the same words are one item."""
        every = (parts for field in ("next", "done") for parts in self.texts.get(field, ()))
        uses = Counter(words_key(parts[0]) for parts in every)
        for parts, parent in self.nested:
            if uses[words_key(parts[0])] > 1:
                parts[0] += f" ({shorten(parent, _CITED_CHARACTERS)})"

    def start_group(self, label: str) -> None:
        """A note says which texts it headed. Put before their words, it would change their ids."""
        self.group = []
        if words_key(label):  # a bare priority goes to the steps
            self.group = self.add_note(label.strip("*_:： "))

    def add_state(self, block: Block, previous: Block | None, lines: list[str]) -> None:
        if previous and block.start > previous.own_end:
            self.state.append("")
        if block.kind == "heading":  # the role file's state ends at any heading
            lines = [f"**{block.text.strip('*')}**"] if block.text else []
        self.state += lines[max(previous.own_end - block.start, 0) :] if previous else lines

    def add_code(self, lines: list[str]) -> None:
        """It stays line for line, in a note that starts with the words that led to it."""
        lead = "".join(self.last[:1])
        is_in_note = self.last and self.last is self.texts.get("notes", [None])[-1]
        note = self.last if is_in_note else self.add_note(shorten(lead, _CITED_CHARACTERS))
        is_fenced = any(run.language is not None for run in split_fences(lines))
        note.append("\n".join(["", *(lines if is_fenced else fenced(lines)), ""]))

    def add_text(self, block: Block, previous: Block | None) -> None:
        text, topic, state = block.text, self.topic, own_state(block)
        if topic in ("next", "state") and state and state not in OPEN_STATES:
            topic = "notes" if text.startswith(("[-]", "~~")) else "done"
        elif topic in ("done", "notes", "state") and state in OPEN_STATES:
            topic = "next"
        elif (
            topic == "next"
            and block.kind == "line"
            and not (state or block.level or self.is_titled)
        ):
            topic = _PROSE_STEPS
        follows_line = previous and previous.kind == "line" and previous.end == block.start
        wraps = follows_line and block.kind == "line" and not state
        is_nested = block.level > (1 if block.kind == "item" else 0) or self.is_titled
        is_detail = is_nested and topic == self.topic and not (state and topic in ("done", "next"))
        if self.last and (wraps or is_detail):
            self.last.append(f" {text}" if wraps else f"; {text}")
        elif text.strip():
            self.flush_prefix("notes")
            words = strip_marks(text) if topic in ("done", "next") else text
            if self.group and topic != _PROSE_STEPS:
                joint = "; " if self.group[1:] else ": "
                self.group.append(joint + shorten(words, _CITED_CHARACTERS))
            self.add(topic, words)
            if is_nested and block.parent >= 0 and topic in ("next", "done"):
                self.nested.append(
                    (self.last, strip_marks(self.document.blocks[block.parent].text))
                )
            elif self.group and topic in ("next", "done"):
                self.nested.append((self.last, self.group[0]))

    def add(self, field: str, text: str) -> None:
        if field == "state":
            self.state.append(text)
            return
        self.last = [_ranked(text, self.priority) if field == "next" else text]
        self.texts.setdefault(field, []).append(self.last)
        if field == _PROSE_STEPS:
            self.ranked_prose.append((self.last, self.priority))

    def add_note(self, text: str) -> list[str]:
        self.texts.setdefault("notes", []).append(note := [text])
        return note

    def flush_prefix(self, field: str) -> None:
        if self.prefix:
            self.add(field, self.prefix)
        self.prefix = ""


def _ranked(step: str, priority: int | None) -> str:
    return step if priority is None or priority_in(step) is not None else f"P{priority} {step}"


def _ends_section(block: Block) -> bool:
    is_line = block.kind == "line" and not block.level
    return block.kind in ("heading", "rule") or (is_line and is_label(block.text))


def _is_task(block: Block) -> bool:
    """In a state, "✅ The importer works" is no task, but a box is one."""
    return own_state(block) in OPEN_STATES or (
        block.kind == "item" and block.text[:3].lower() == "[x]" and bool(own_state(block))
    )


def _field_of(title: str) -> str:
    word = fold(title).strip("*_:： ")
    topic = topic_of(title)
    is_past = topic == "git" or (topic == "issue" and _MENDED.search(title))
    return _PLAIN_FIELDS.get(word) or ("notes" if is_past else topic)


def _says_more(title: str) -> bool:
    """As "Decisions (not yet reviewed)" and "Next steps for the importer" do."""
    remark = words_key(title.replace("（", "(").partition("(")[2])
    return any(map(str.isalpha, remark)) or bool(topic_of(title) and not is_only_topic(title))


def _is_named_first(title: str) -> bool:
    """As in "Importer: next steps", where the words to keep come before the topic's."""
    found = _INLINE.fullmatch(title.strip("*_ "))
    return bool(found and not _field_of(found[1]))
