"""Cursor."""

from collections.abc import Iterable, Iterator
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
from muse_cli.store.homes import home_of, slug_of


def knows(record: Record) -> bool:
    return "role" in record and "message" in record


def find(project: Path) -> Iterable[Path]:
    """Its transcripts name no folder, so only this very one's are taken."""
    return home_of("cursor").glob(
        f"projects/{slug_of(project).strip('-')}/agent-transcripts/**/*.jsonl"
    )


def read(records: Iterable[Record]) -> Iterator[Event]:
    for record in records:
        content = at(record, "message", "content")
        if record.get("role") == "user":
            parts = (text.partition("</user_query>")[0] for text in texts(content))
            yield from prompts(text.rpartition("<user_query>")[2] for text in parts)
        elif record.get("role") == "assistant":
            yield from told(Kind.REPLY, "\n".join(texts(content)))
            for block in (one for one in listed(content) if at(one, "type") == "tool_use"):
                yield from tool_call(block.get("name"), block.get("input"))
