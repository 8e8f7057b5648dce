"""Gemini CLI."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import takewhile
from pathlib import Path

from muse_cli.capture.events import (
    Event,
    Kind,
    Record,
    at,
    listed,
    prompts,
    texts,
    told,
    tool_call,
)
from muse_cli.store.homes import home_of

_PASTED_FILES = "--- Content from referenced files ---"
_MOST_MESSAGES = 5000
_MOST_CHARACTERS = 4000


def knows(record: Record) -> bool:
    return "projectHash" in record or record.get("type") == "gemini"


def find(project: Path) -> Iterable[Path]:
    """Its transcripts name no folder, but the folder that holds them does."""
    for folder in home_of("gemini").glob("tmp/*"):
        is_own = folder.name == sha256(bytes(project)).hexdigest()
        with suppress(OSError, ValueError):
            is_own = (
                is_own or Path((folder / ".project_root").read_text("utf-8").strip()) == project
            )
        yield from folder.glob("chats/session-*.json*") if is_own else ()


def read(records: Iterable[Record]) -> Iterator[Event]:
    """A message is written again as it grows, and may be taken back, so the last word counts."""
    messages: dict[str, list[Event]] = {}
    for record in records:
        yield from told(Kind.SESSION, record.get("sessionId"))
        yield from [Event(Kind.SUBAGENT)] if record.get("kind") == "subagent" else []
        if (name := str(record.get("$rewindTo"))) in messages:
            messages = dict(list(messages.items())[: list(messages).index(name)])
        for message in listed(record.get("messages") or at(record, "$set", "messages")) or [record]:
            if events := list(_message(message)):
                short = [one._replace(text=one.text[:_MOST_CHARACTERS]) for one in events]
                messages[str(at(message, "id") or len(messages))] = short
            if len(messages) > _MOST_MESSAGES:
                yield from messages.pop(next(iter(messages)))
    yield from (event for events in messages.values() for event in events)


def _message(message: object) -> Iterator[Event]:
    kind, content = at(message, "type"), at(message, "displayContent") or at(message, "content")
    if kind not in ("user", "gemini") or any("<state_snapshot>" in one for one in texts(content)):
        return
    yield from told(Kind.TIME, at(message, "timestamp"))
    if kind == "user":
        yield from prompts(takewhile(lambda text: _PASTED_FILES not in text, texts(content)))
    else:
        yield from told(Kind.REPLY, "".join(texts(content)))
    for call in listed(at(message, "toolCalls")):
        if at(call, "status") in ("success", None):
            yield from tool_call(at(call, "name"), at(call, "args"))
