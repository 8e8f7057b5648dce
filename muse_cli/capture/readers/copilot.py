"""Copilot CLI."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from muse_cli.capture.events import (
    Calls,
    Event,
    Kind,
    Record,
    at,
    prompts,
    told,
    tool_call,
)
from muse_cli.store.homes import home_of


def knows(record: Record) -> bool:
    return "data" in record and "." in str(record.get("type"))


def find(project: Path) -> Iterable[Path]:
    return home_of("copilot").glob("session-state/*/events.jsonl")


def read(records: Iterable[Record]) -> Iterator[Event]:
    calls = Calls()
    for record in (one for one in records if not one.get("agentId")):
        kind, data = record.get("type"), record.get("data")
        yield from told(Kind.TIME, record.get("timestamp"))
        if kind == "session.start":
            yield from told(Kind.SESSION, at(data, "sessionId"))
            yield from told(Kind.FOLDER, at(data, "context", "cwd"))
        elif kind == "user.message" and at(data, "source") in (None, "user"):
            yield from prompts([at(data, "content")])
        elif kind in ("assistant.message", "session.task_complete"):
            yield from told(Kind.REPLY, at(data, "content") or at(data, "summary"))
        elif kind == "tool.execution_start":
            events = tool_call(at(data, "toolName"), at(data, "arguments"))
            calls.begin(at(data, "toolCallId"), events)
        elif kind == "tool.execution_complete":
            has_failed = at(data, "success") is False or at(data, "shellExecution", "exitCode")
            yield from calls.end(at(data, "toolCallId"), has_failed=bool(has_failed))
    yield from calls.unanswered()
