"""What the hooks remember of one conversation in a host, from one call to the next."""

import os
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import NamedTuple

from muse_cli.errors import MuseError
from muse_cli.store.local import (
    MOST_CONVERSATIONS,
    keep_newest,
    load_json,
    local_path,
    save_json,
)
from muse_cli.store.locks import locked
from muse_cli.store.workspace import Workspace
from muse_cli.text.words import short_id

_PREFIX = "conversation-"
_PATIENCE_SECONDS = 1.0
_SUMMARY = b"<state_snapshot>"  # how Gemini's summary of a compacted history begins
_TRANSCRIPT_BYTES = 8 << 20


class Conversation(NamedTuple):
    briefed_at: float = 0.0  # 0 once anything else has happened since
    briefed_for: str = ""  # the cause that the host gave
    brief_is_due: bool = False
    asked_for_handoff: bool = False
    transcript_read: int = 0  # in bytes
    summary: int = 0  # a checksum of the last summary in the transcript
    has_begun: bool = False
    has_prompted: bool = False
    turns_with_work: int = 0


class Turn:
    """Set `state` to have it stored."""

    def __init__(self, state: Conversation) -> None:
        self.state = state


@contextmanager
def taking_turns(workspace: Workspace, host_id: str) -> Iterator[Turn]:
    """Hosts run a hook that is registered twice in parallel. The second must see the first."""
    name = f"{_PREFIX}{short_id(host_id)}.json"
    with ExitStack() as held:
        if path := local_path(workspace, name):
            with suppress(MuseError, OSError):  # better twice than never
                held.enter_context(locked([path.parent], _PATIENCE_SECONDS))
        stored = load_json(workspace, name)
        shape = list(map(type, Conversation()))
        is_known = isinstance(stored, list) and list(map(type, stored)) == shape
        before = Conversation(*stored) if is_known else Conversation()
        turn = Turn(before)
        try:
            yield turn
        finally:
            if turn.state != before:
                save_json(workspace, name, turn.state)
                if not is_known:
                    keep_newest(workspace, _PREFIX, MOST_CONVERSATIONS)


def started_for(workspace: Workspace, host_id: str) -> str:
    with taking_turns(workspace, host_id) as turn:
        return turn.state.briefed_for


def after_reading(state: Conversation, transcript: str) -> Conversation:
    """`state`, with the brief due if the transcript has gained a new summary."""
    if not os.path.isfile(transcript):
        return state
    with suppress(OSError), open(transcript, "rb") as stream:
        size = os.fstat(stream.fileno()).st_size
        start = state.transcript_read if state.transcript_read <= size else 0
        stream.seek(max(start, size - _TRANSCRIPT_BYTES))
        _, found, rest = stream.read(_TRANSCRIPT_BYTES).rpartition(_SUMMARY)
        words, closed, _ = rest.partition(b"</state_snapshot>")
        # The host writes old messages out again now and then, so only new words count.
        summary = zlib.crc32(words) + 1 if found and closed else state.summary
        is_due = state.brief_is_due or summary != state.summary
        return state._replace(transcript_read=size, summary=summary, brief_is_due=is_due)
    return state
