"""OpenCode's own database, read only. It holds credentials too, so few tables are ever named."""

import json
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

from muse_cli.store.homes import data_home

_MOST_ROW_BYTES = 1 << 20
_SESSION_TABLES = ("session", "session_v2")
_PARTS_OF_VERSION_1 = (
    "SELECT message.id, message.data, part.data "
    "FROM message JOIN part ON part.message_id = message.id "
    f"WHERE message.session_id = ? AND length(part.data) < {_MOST_ROW_BYTES} "
    "ORDER BY message.rowid, part.rowid"
)
_MESSAGES_OF_VERSION_2 = (
    "SELECT id, type, data FROM session_message WHERE session_id = ? "
    f"AND type IN ('user', 'assistant') AND length(data) < {_MOST_ROW_BYTES} ORDER BY seq"
)


def databases() -> list[Path]:
    return sorted(data_home().glob("opencode/opencode*.db"))


def sessions(database: Path) -> list[tuple[str, str]]:
    """The id and the folder of each, but for subagents'."""
    query = "SELECT id, directory FROM {} WHERE parent_id IS NULL"
    return [row for table in _SESSION_TABLES for row in _rows(database, query.format(table))]


def records(database: Path, session: str) -> Iterator[dict[str, Any]]:
    """The session, and then each of its messages with its parts."""
    for table in _SESSION_TABLES:
        for (folder,) in _rows(database, f"SELECT directory FROM {table} WHERE id = ?", session):
            yield {"info": {"id": session, "directory": folder}}
    for _, message, part in _not_undone(database, _PARTS_OF_VERSION_1, session):
        with suppress(ValueError, TypeError, RecursionError):
            yield {"info": json.loads(message), "parts": [json.loads(part)]}
    todos = _rows(database, "SELECT content, status FROM todo WHERE session_id = ?", session)
    if plan := [{"content": content, "status": status} for content, status in todos]:
        call = {"type": "tool", "tool": "todowrite", "state": {"input": {"todos": plan}}}
        yield {"info": {"role": "assistant"}, "parts": [call]}
    for _, role, data in _not_undone(database, _MESSAGES_OF_VERSION_2, session):
        with suppress(ValueError, TypeError, AttributeError, RecursionError):
            message = json.loads(data)
            parts = message.get("content") or [{"type": "text", "text": message.get("text")}]
            yield {"info": {**message, "role": role}, "parts": parts}


def _not_undone(database: Path, query: str, session: str) -> Iterator[Any]:
    """The rows before the message that the user went back to."""
    marks = "SELECT json_extract(revert, '$.messageID') FROM {} WHERE id = ?"
    tables = (_rows(database, marks.format(table), session) for table in _SESSION_TABLES)
    undone = {identity for rows in tables for (identity,) in rows}
    return takewhile(lambda row: row[0] not in undone, _rows(database, query, session))


def _rows(database: Path, query: str, *values: str) -> Iterator[Any]:
    with (
        suppress(sqlite3.Error),
        closing(
            sqlite3.connect(f"{database.absolute().as_uri()}?mode=ro", uri=True, timeout=0.5)
        ) as connection,
    ):
        yield from connection.execute(query, values)
