"""The counters read back: which fetches followed which brief."""

from collections.abc import Iterable
from typing import Any, NamedTuple

_SESSION_SECONDS = 12 * 3600
_KINDS = ("brief", "ask", "search", "show")
_LAST_MOMENT = 1 << 35


class Record(NamedTuple):
    """One command. A field that was not written has its default."""

    kind: str = ""
    at: int = 0
    host: int = 0  # a hash of the host's id for the conversation
    role: str = ""
    tokens: int = 0
    # Of a brief:
    full_load: int = 0
    budget: int = 0
    max_bytes: int = 0
    loaded: tuple[str, ...] = ()
    # Of a fetch:
    layer: str = ""
    path: str = ""
    line: int = 0
    prints: tuple[int, ...] = ()  # of its first line, its last line, and the heading above it


class Session(NamedTuple):
    """A brief and what was fetched after it."""

    brief: Record
    fetches: list[Record]


def read_records(stored: Iterable[Any]) -> list[Record]:
    """Those that have the right shape."""
    return [record for record in map(_as_record, stored) if record]


def _as_record(fields: Any) -> Record | None:
    if not isinstance(fields, dict) or fields.get("kind") not in _KINDS:
        return None
    values: dict[str, Any] = {}
    for name, default in Record._field_defaults.items():
        value = fields.get(name, default)
        values[name] = value = tuple(value) if isinstance(value, list) else value
        if type(value) is not type(default) or (
            type(value) is int and not 0 <= value < _LAST_MOMENT
        ):
            return None
    record = Record(**values)
    is_sound = all(type(name) is str for name in record.loaded) and (
        list(map(type, record.prints)) in ([], [int] * 3)
    )
    return record if is_sound else None


def group_sessions(records: Iterable[Record]) -> tuple[list[Session], list[Record]]:
    """The sessions, oldest first, and the fetches that followed no brief."""
    sessions: list[Session] = []
    strays = []
    for record in records:
        if record.kind == "brief":
            sessions.append(Session(record, []))
        elif session := _session_of(record, sessions):
            session.fetches.append(record)
        else:
            strays.append(record)
    return sessions, strays


def _session_of(fetch: Record, sessions: list[Session]) -> Session | None:
    """The one with the same host id; else the latest of the role that asked, or of any role."""
    current = []
    for session in reversed(sessions):
        brief = session.brief
        if fetch.host and brief.host == fetch.host:
            return session
        is_anothers = fetch.host and brief.host
        if not is_anothers and fetch.at - brief.at < _SESSION_SECONDS:
            current.append(session)
        elif not fetch.host:
            break
    same_role = (session for session in current if session.brief.role == fetch.role)
    return next(same_role, current[0] if current else None)
