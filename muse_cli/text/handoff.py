"""What a session hands over, from flags, Markdown or JSON."""

import json
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from muse_cli.errors import MuseError, nearest
from muse_cli.text.document import Block, Document, parse
from muse_cli.text.entry_format import SECTION_TITLES
from muse_cli.text.headings import is_label, role_tag, topic_of
from muse_cli.text.items import strip_marks
from muse_cli.text.lines import trim_blank
from muse_cli.text.patterns import lazy
from muse_cli.text.words import fold

_JSON_KEYS = {
    "m": "title",
    "message": "title",
    "decisions": "decision",
    "issues": "issue",
    "completed": "done",
    "next_steps": "next",
}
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
        return any(self[:7]) or self.state is not None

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
        merged: list[Any] = [
            old + new
            if isinstance(old, tuple) and isinstance(new, tuple)
            else old
            if new is None
            else new
            for old, new in zip(base, self, strict=True)
        ]
        return Handoff._make(merged)._replace(title=self.title or base.title)


def read_handoff(text: str, name: str, roles: Collection[str]) -> Handoff:
    start = text.lstrip()
    if start.startswith("```"):  # an agent's answer, fence and all
        inner = start.rstrip().split("\n")
        if inner[-1].strip() == "```" and inner[0].strip("`\r ") in ("json", "markdown", "md", ""):
            start = "\n".join(inner[1:-1]).lstrip()
            text = start
    is_json = start.startswith("{") or (
        start[1:].lstrip().startswith(("{", '"', "]")) and start[0] == "["
    )
    if is_json or name.lower().endswith(".json"):
        return _from_json(text, name)
    return _MarkdownReader(parse(text), roles).read()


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
        self.texts: dict[str, list[str]] = {}
        self.topic = "notes"
        self.level = 0  # of the heading that set the topic
        self.prefix = ""  # an unknown heading's words, for the next text

    def read(self) -> Handoff:
        previous = None
        for block in self.document.blocks:
            self.take(block, previous)
            previous = block
        self.flush_prefix()
        texts = self.texts
        lists: dict[str, Any] = {kind: tuple(texts.get(kind, ())) for kind in SECTION_TITLES}
        single: dict[str, Any] = {
            key: " ".join(texts[key]) for key in ("priority", "status") if texts.get(key)
        }
        state = "\n".join(trim_blank(texts.get("state", []))) or None
        return Handoff(self.title, state=state, **lists, **single)

    def take(self, block: Block, previous: Block | None) -> None:
        lines = self.document.lines[block.start : block.own_end]
        is_title = block.kind == "heading" or (
            block.kind == "line" and not block.level and is_label(block.text)
        )
        if is_title and self.start_section(block):
            return
        inline = _INLINE.fullmatch(block.text) if block.kind == "line" and not block.level else None
        if inline and self.topic != "state" and (field := _field_of(inline[1])):
            self.texts.setdefault(field, []).append(inline[2])
        elif self.topic == "state":
            gap = [""] * bool(previous and block.start > previous.own_end)
            self.texts.setdefault("state", []).extend(
                gap + lines * (not previous or block.start != previous.start)
            )
        elif block.kind != "rule" and not block.text.startswith("<!-- muse:"):
            self.add_text(
                block,
                previous,
                block.text if block.kind in ("item", "line", "row", "head") else " ".join(lines),
            )

    def start_section(self, block: Block) -> bool:
        is_heading = block.kind == "heading"
        if field := _field_of(block.text):
            self.flush_prefix()
            self.topic, self.level = field, block.level if is_heading else 7
            rest = _INLINE.fullmatch(block.text.strip("*_ "))
            self.prefix = rest[2] if rest and rest[2].strip("*_ ") else ""
        elif not is_heading or (self.topic == "state" and block.level > self.level):
            return False
        elif not self.title and self.topic == "notes" and not self.texts:
            self.title = _TRAILING_TIME.sub("", role_tag(block.text, self.roles)[1])
        else:
            self.flush_prefix()
            self.topic = self.topic if block.level > self.level else "notes"
            self.prefix = block.text
        return True

    def add_text(self, block: Block, previous: Block | None, text: str) -> None:
        topic = self.topic
        if topic == "next" and block.kind == "item" and text.lower().startswith(("[x]", "✅")):
            topic = "done"
        elif (
            topic in ("done", "notes")
            and block.kind == "item"
            and text.startswith(("[ ]", "🔲", "⬜"))
        ):
            topic = "next"
        texts = self.texts.setdefault(topic, [])
        wraps = previous and block.kind == previous.kind == "line" and block.start == previous.end
        is_detail = block.level > (block.kind == "item") and topic == self.topic
        if texts and (wraps or is_detail):
            texts[-1] += f" {text}" if wraps else f"; {text}"
        elif text.strip():
            self.flush_prefix(into_notes=True)
            texts.append(strip_marks(text) if topic in ("done", "next") else text)

    def flush_prefix(self, *, into_notes: bool = False) -> None:
        if self.prefix:
            self.texts.setdefault("notes" if into_notes else self.topic, []).append(self.prefix)
        self.prefix = ""


def _field_of(title: str) -> str:
    word = fold(title).strip("*_:： ")
    plain = {"priority": "priority", "status": "status", "优先级": "priority"}
    return plain.get(word) or topic_of(title).replace("git", "notes")
