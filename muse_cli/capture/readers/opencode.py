"""OpenCode: the shape that `opencode export` prints, which its database is read into too."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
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
from muse_cli.store.index import opencode


def knows(record: Record) -> bool:
    return isinstance(record.get("info"), dict)


def find(project: Path) -> Iterable[Path]:
    """A session in the database is named as if it were a file in it."""
    for database in opencode.databases():
        sessions = opencode.sessions(database)
        yield from (
            database / name for name, folder in sessions if Path(folder).is_relative_to(project)
        )


def read(records: Iterable[Record]) -> Iterator[Event]:
    for record in records:
        if at(record, "info", "role"):
            yield from _message(record)
            continue
        yield from told(Kind.SESSION, at(record, "info", "id"))
        yield from told(Kind.FOLDER, at(record, "info", "directory"))
        yield from [Event(Kind.SUBAGENT)] if at(record, "info", "parentID") else []
        for message in listed(record.get("messages")):
            if at(message, "info", "id") == (at(record, "info", "revert", "messageID") or ""):
                break
            yield from _message(message)


def _message(message: object) -> Iterator[Event]:
    if isinstance(created := at(message, "info", "time", "created"), int) and 0 < created < 1e14:
        yield Event(Kind.TIME, datetime.fromtimestamp(created / 1000, UTC).isoformat())
    parts = listed(at(message, "parts"))
    said = [
        one
        for one in parts
        if at(one, "type") == "text" and not (one.get("synthetic") or one.get("ignored"))
    ]
    if at(message, "info", "role") == "user":
        yield from prompts(texts(said))
    elif at(message, "info", "summary") is not True:
        yield from told(Kind.REPLY, "\n".join(texts(said)))
    for part in parts:
        if at(part, "type") == "tool" and at(part, "state", "status") != "error":
            yield from tool_call(part.get("tool") or part.get("name"), at(part, "state", "input"))
        for path in listed(at(part, "files")) if at(part, "type") == "patch" else ():
            yield from told(Kind.EDIT, path)
    for path in listed(at(message, "info", "snapshot", "files")):
        yield from told(Kind.EDIT, path)
