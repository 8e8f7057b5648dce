"""Codex, in both of its ways to keep a history."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from muse_cli.capture.events import (
    Event,
    Kind,
    Record,
    at,
    prompts,
    texts,
    told,
    tool_call,
)
from muse_cli.store.homes import home_of

_AFTER_THE_EDITORS_CONTEXT = "## My request for Codex:"


def knows(record: Record) -> bool:
    return record.get("type") in ("session_meta", "event_msg", "response_item")


def find(project: Path) -> Iterable[Path]:
    return home_of("codex").glob("*sessions/**/rollout-*.jsonl")


def read(records: Iterable[Record]) -> Iterator[Event]:
    has_meta = False
    for record in records:
        payload, kind = record.get("payload"), at(record, "payload", "type")
        yield from told(Kind.TIME, record.get("timestamp"))
        if record.get("type") == "session_meta" and not has_meta:  # a fork repeats its parent's
            has_meta = True
            yield from told(Kind.SESSION, at(payload, "id"))
            yield from told(Kind.FOLDER, at(payload, "cwd"))
            yield from [Event(Kind.SUBAGENT)] if at(payload, "source", "subagent") else []
        elif record.get("type") == "event_msg":
            yield from _item(at(payload, "item") if kind == "item_completed" else payload)
        elif kind == "function_call":
            with suppress(ValueError, TypeError, RecursionError):
                yield from tool_call(at(payload, "name"), json.loads(at(payload, "arguments")))


def _item(item: object) -> Iterator[Event]:
    kind, words = at(item, "type"), texts(at(item, "message") or at(item, "content"))
    if at(item, "success") is False or at(item, "status") in ("failed", "declined"):
        return
    if kind in ("UserMessage", "user_message"):
        yield from prompts(text.rpartition(_AFTER_THE_EDITORS_CONTEXT)[2] for text in words)
    elif kind == "thread_rolled_back" and isinstance(turns := at(item, "num_turns"), int):
        yield from [Event(Kind.ROLLBACK)] * min(turns, 1000)
    elif kind in ("AgentMessage", "agent_message") and at(item, "phase") != "commentary":
        yield from told(Kind.REPLY, "\n".join(words))
    elif kind == "CommandExecution":
        yield from tool_call("shell", item)
    elif kind in ("FileChange", "patch_apply_end") and isinstance(at(item, "changes"), dict):
        yield from (Event(Kind.EDIT, path) for path in at(item, "changes"))
