"""What a session hands over, from flags, Markdown or JSON."""

import json
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from muse_cli.errors import MuseError, nearest
from muse_cli.text.lines import split_lines, trim_blank
from muse_cli.text.markdown.document import MAX_LINE_CHARACTERS, Block, Document, parse
from muse_cli.text.memory.entry_format import SECTION_TITLES
from muse_cli.text.memory.headings import date_in, is_label, role_tag, topic_of
from muse_cli.text.memory.items import is_placeholder, read_state, strip_marks
from muse_cli.text.patterns import lazy
from muse_cli.text.words import fold, words_key

_JSON_KEYS = {
    "m": "title",
    "message": "title",
    "decisions": "decision",
    "issues": "issue",
    "completed": "done",
    "next_steps": "next",
    "current_state": "state",
    "note": "notes",
}
_PLAIN_FIELDS = {"title": "title", "priority": "priority", "status": "status", "优先级": "priority"}
_JSON_START = lazy(
    r'(?:\s*+(?://|#|/\*).*+\n){0,20}\s*+\{\s*+["\'“]|\s*+(?:\{|\[\s*+(?:[{"]|\]\s*+$))'
)
_TRAILING_TIME = lazy(r"\s*\(\d\d?:\d\d(?:-\d\d?:\d\d)?\)$")
_INLINE = lazy(r"([^:：]{2,30})[:：][*_]*\s*(\S.*)")


class Handoff(NamedTuple):
    title: str = ""
    done: tuple[str, ...] = ()
    decision: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()
    issue: tuple[str, ...] = ()
    next: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # text under no known heading
    state: str | None = None
    priority: str | None = None
    status: str | None = None

    @property
    def is_written(self) -> bool:
        return any(self[:7])

    def map_text(self, change: Callable[[str], str]) -> "Handoff":
        """With every text changed, and blank list entries dropped."""
        return Handoff._make(
            tuple(dict.fromkeys(change(text) for text in value if text.strip()))
            if isinstance(value, tuple)
            else value and change(value)
            for value in self
        )

    def over(self, base: "Handoff") -> "Handoff":
        """Flags add to a file's lists, and replace its single values."""
        merged: list[Any] = []
        for old, new in zip(base, self, strict=True):
            if isinstance(old, tuple) and isinstance(new, tuple):
                merged.append(old + new)
            else:
                merged.append(old if new is None else new)
        return Handoff._make(merged)._replace(title=self.title or base.title)


def read_handoff(text: str, name: str, roles: Collection[str]) -> Handoff:
    text = _without_fence(text)
    if _JSON_START.match(text) or name.lower().endswith(".json"):
        return _from_json(text, name)
    document = parse(text)
    for cause, start, _ in document.unread:
        if cause == "long-line":
            limit = f"{name}:{start + 1} is over the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise MuseError("too-large", limit, "Save long text as a note in memory/.")
    return _MarkdownReader(document, roles).read()


def _without_fence(text: str) -> str:
    """An agent's answer may come fence and all."""
    lines = trim_blank(split_lines(text))
    if len(lines) < 2 or not lines[0].lstrip().startswith("```") or lines[-1].strip("` "):
        return text
    language = lines[0].strip("` ").lower()
    return "\n".join(lines[1:-1]) if language in ("json", "markdown", "md", "") else text


def _from_json(text: str, name: str) -> Handoff:
    keys = ", ".join(Handoff._fields)

    def refuse(cause: str, hint: str = f"Give one object with any of: {keys}.") -> MuseError:
        return MuseError("bad-input", f"{name} {cause}", hint)

    try:
        # As pairs, since a repeated key would otherwise lose its first value.
        pairs = json.loads(text, object_pairs_hook=tuple, strict=False)
    except (ValueError, RecursionError) as error:
        raise refuse(f"is not valid JSON: {error}") from None
    if not isinstance(pairs, tuple):
        raise refuse("is not a JSON object")
    fields: dict[str, Any] = {}
    for written, value in pairs:
        key = "_".join(fold(written).replace("-", " ").split())
        key = _JSON_KEYS.get(key, key)
        if key not in Handoff._fields:
            raise refuse(
                f"has the unknown key {written!r}",
                f"The nearest is {nearest(key, Handoff._fields)[0]}. Keys: {keys}.",
            )
        is_list = Handoff._field_defaults[key] == ()
        values = value if isinstance(value, list) and is_list else [] if value is None else [value]
        if not all(isinstance(one, str) for one in values):
            raise refuse(
                f"has a value for {written!r} that is not text",
                "Use a string" + " or a list of strings" * is_list + ".",
            )
        if is_list:
            fields[key] = (*fields.get(key, ()), *values)
        elif values and fields.setdefault(key, values[0]) != values[0]:
            raise refuse(f"has two values for {key!r}", "Keep one.")
    return Handoff(**fields)


class _MarkdownReader:
    """Every word is kept: what stands under no known heading becomes a note."""

    def __init__(self, document: Document, roles: Collection[str]) -> None:
        self.document = document
        self.roles = roles
        self.title = ""
        self.texts: dict[str, list[list[str]]] = {}  # each text in its parts
        self.state: list[str] = []
        self.topic = "notes"
        self.level = 0  # of the heading that set the topic
        self.prefix = ""  # an unknown heading's words, for the next text

    def read(self) -> Handoff:
        previous = None
        for block in self.document.blocks:
            self.take(block, previous)
            previous = block
        self.flush_prefix(self.topic)
        texts = {field: list(map("".join, parts)) for field, parts in self.texts.items()}
        fields: dict[str, Any] = {
            kind: tuple(text for text in texts.get(kind, ()) if not _says_nothing(text))
            for kind in SECTION_TITLES
        }
        for key in ("priority", "status"):
            fields[key] = " ".join(texts.get(key, ())) or None
        title = " ".join([self.title, *texts.get("title", ())]).strip()
        return Handoff(title, state="\n".join(trim_blank(self.state)) or None, **fields)

    def take(self, block: Block, previous: Block | None) -> None:
        lines = self.document.lines[block.start : block.own_end]
        is_prose = block.kind == "line" and not block.level
        is_title = block.kind == "heading" or (is_prose and is_label(block.text))
        if is_title and self.start_section(block):
            return
        is_loose_item = block.kind == "item" and block.level == 1 and not self.level
        inline = _INLINE.fullmatch(block.text) if is_prose or is_loose_item else None
        if inline and self.topic != "state" and (field := _field_of(inline[1])):
            self.add(field, inline[2])
        elif self.topic == "state":
            if previous and block.start > previous.own_end:
                self.state.append("")
            if block.kind == "heading":  # the role file's state ends at any heading
                lines = [f"**{block.text.strip('*')}**"] * bool(block.text)
            self.state += lines[max(previous.own_end - block.start, 0) :] if previous else lines
        elif block.kind in ("item", "line", "row", "head"):
            self.add_text(block, previous, block.text)
        elif block.kind != "rule" and not block.text.startswith("<!-- muse:"):
            self.add_aside(block, previous, " ".join(lines))

    def add_aside(self, block: Block, previous: Block | None, text: str) -> None:
        """A fence or a comment is no step of its own."""
        topic = self.topic
        self.topic = topic if block.level else "notes"
        self.add_text(block, previous, text)
        self.topic = topic

    def start_section(self, block: Block) -> bool:
        is_heading = block.kind == "heading"
        has_no_title = not self.title or self.title == date_in(self.title)
        if field := _field_of(block.text):
            self.flush_prefix(self.topic)
            self.topic, self.level = field, block.level if is_heading else 7
            rest = _INLINE.fullmatch(block.text.strip("*_ "))
            self.prefix = rest[2] if rest and rest[2].strip("*_ ") else ""
            if _is_named_first(block.text):
                self.prefix = block.text
        elif not is_heading or (self.topic == "state" and block.level > self.level):
            return False
        elif has_no_title and self.topic == "notes" and not self.texts:
            self.title = _TRAILING_TIME.sub("", role_tag(block.text, self.roles)[1])
        else:
            self.flush_prefix(self.topic)
            self.topic = self.topic if block.level > self.level else "notes"
            self.prefix = block.text
        return True

    def add_text(self, block: Block, previous: Block | None, text: str) -> None:
        topic = self.topic
        state = read_state(block)
        if topic == "next" and state == "closed":
            is_dropped = text.startswith(("[-]", "~~"))
            topic = "notes" if is_dropped else "done"
        elif topic in ("done", "notes") and state in ("open", "started"):
            topic = "next"
        texts = self.texts.get(topic)
        follows_line = previous and previous.kind == "line" and previous.end == block.start
        wraps = follows_line and block.kind == "line" and not state
        is_detail = block.level > (1 if block.kind == "item" else 0) and topic == self.topic
        if texts and (wraps or is_detail):
            texts[-1].append(f" {text}" if wraps else f"; {text}")
        elif text.strip():
            self.flush_prefix("notes")
            self.add(topic, strip_marks(text) if topic in ("done", "next") else text)

    def add(self, field: str, text: str) -> None:
        if field == "state":
            self.state.append(text)
        else:
            self.texts.setdefault(field, []).append([text])

    def flush_prefix(self, field: str) -> None:
        if self.prefix:
            self.add(field, self.prefix)
        self.prefix = ""


def _field_of(title: str) -> str:
    word = fold(title).strip("*_:： ")
    return _PLAIN_FIELDS.get(word) or topic_of(title).replace("git", "notes")


def _is_named_first(title: str) -> bool:
    """As in "Importer: next steps", where the words to keep come before the topic's."""
    found = _INLINE.fullmatch(title.strip("*_ "))
    return bool(found and not _field_of(found[1]))


def _says_nothing(text: str) -> bool:
    """A "None" under "Issues" is no blocker."""
    key = words_key(text) if len(text) < 40 else ""
    return bool(key) and is_placeholder(key)
