"""What a session hands over, from flags, Markdown or JSON."""

import json
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from muse_cli.errors import MuseError, nearest
from muse_cli.markdown.blocks import MAX_LINE_CHARACTERS
from muse_cli.markdown.document import parse
from muse_cli.markdown.fences import split_fences
from muse_cli.memory.marks import is_placeholder
from muse_cli.text.lines import split_lines, trim_blank
from muse_cli.text.patterns import lazy
from muse_cli.text.secrets import mask_in_place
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
_JSON_START = lazy(
    r'(?:\s*+(?://|#|/\*).*+\n){0,20}\s*+\{\s*+["\'“]|\s*+(?:\{|\[\s*+(?:[{"]|\]\s*+$))'
)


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

    def without_placeholders(self) -> "Handoff":
        """A "None" under "Issues" is no blocker. As work done or a note, it may be a finding."""

        def filled(texts: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(text for text in texts if not _says_nothing(text))

        return self._replace(
            decision=filled(self.decision),
            rejected=filled(self.rejected),
            issue=filled(self.issue),
            next=filled(self.next),
        )

    def with_state_boxes_as_work(self) -> "Handoff":
        """A box typed in the state is an item, as it would be in the role file."""
        if not self.state:
            return self
        from muse_cli.handoff.from_markdown import split_off_boxes

        state, opened, closed = split_off_boxes(parse(self.state))
        if not (opened or closed):
            return self
        return self._replace(
            state=state or None, next=(*self.next, *opened), done=(*self.done, *closed)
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


def read_handoff(
    text: str, name: str, roles: Collection[str], mask: Callable[[str], str] = mask_in_place
) -> Handoff:
    text = _without_fence(text)
    if _JSON_START.match(text) or name.lower().endswith(".json"):
        return _from_json(text, name)
    from muse_cli.handoff.from_markdown import first_unclosed_line, read_fields

    document = parse(mask(text))
    for cause, start, _ in document.unread:
        if cause == "long-line":
            limit = f"{name}:{start + 1} is over the limit of {MAX_LINE_CHARACTERS:,} characters"
            raise MuseError("too-large", limit, "Save long text as a note in memory/.")
    if line := first_unclosed_line(document):
        cause = f"{name}:{line} opens a comment or a fence that hides the sections after it"
        raise MuseError("bad-input", cause, "Close it, and run the same command again.")
    return Handoff(**read_fields(document, roles)).without_placeholders()


def _without_fence(text: str) -> str:
    """An agent's answer may come fence and all, with a sentence before or after."""
    lines = trim_blank(split_lines(text))
    if len(lines) > 1 and lines[0].lstrip().startswith("```") and not lines[-1].strip("` "):
        language = lines[0].strip("` ").lower()
        if language in ("json", "markdown", "md", ""):
            return "\n".join(lines[1:-1])
    runs = list(split_fences(lines)) if "```m" in text else []
    if len(runs) == 3 and runs[1].language in ("markdown", "md"):
        before, inside, after = (trim_blank(run.lines) for run in runs)
        if len(before) + len(after) <= 2 and not any(one[:1] == "#" for one in before + after):
            return "\n".join([*inside, "", "# Notes", *before, "", *after])
    return text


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
                "Use a string" + (" or a list of strings" if is_list else "") + ".",
            )
        if is_list:
            fields[key] = (*fields.get(key, ()), *values)
        elif values and fields.setdefault(key, values[0]) != values[0]:
            raise refuse(f"has two values for {key!r}", "Keep one.")
    return Handoff(**fields)


def _says_nothing(text: str) -> bool:
    key = words_key(text) if len(text) < 40 else ""
    return bool(key) and is_placeholder(key)
