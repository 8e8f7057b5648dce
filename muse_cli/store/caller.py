"""Who is running which command. A front end says so, and `undo` speaks of it that way."""

from collections.abc import Sequence
from contextvars import ContextVar

from muse_cli.store.host_session import host_session_id

_caller: ContextVar[tuple[Sequence[str], str | None]] = ContextVar("caller", default=((), None))


def name_command(words: Sequence[str], host_id: str | None = None) -> None:
    _caller.set((words, host_id))


def command_words() -> Sequence[str]:
    return _caller.get()[0]


def caller_id() -> str:
    host_id = _caller.get()[1]
    return host_session_id() if host_id is None else host_id
