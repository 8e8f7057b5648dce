"""Conversations that have begun and not ended. After a crash, the next start captures them."""

import os
from datetime import datetime

from muse_cli.errors import MuseError
from muse_cli.hosts.table import HOSTS
from muse_cli.store.homes import home_of
from muse_cli.store.local import MOST_CONVERSATIONS, load_json, local_stamp, save_json
from muse_cli.store.sessions import load_sessions
from muse_cli.store.workspace import Workspace

_MOST_AT_A_START = 3


def note_transcript(workspace: Workspace, host: str, host_id: str, transcript: str) -> None:
    known = _load(workspace)
    if host_id and workspace.config.capture != "off" and (transcript or host_id not in known):
        _save(workspace, {**known, host_id: [host, transcript]})


def digest_session(
    workspace: Workspace, host: str, host_id: str, transcript: str, now: datetime
) -> bool:
    """False if it is worth another try, as when the host has yet to write its transcript."""
    if workspace.config.capture == "off":
        return True
    from muse_cli.capture.sessions import capture_session

    own = (one.role for one in load_sessions(workspace) if one.host_id == host_id)
    transcript = transcript or _load(workspace).get(host_id, ["", ""])[1]
    try:
        return capture_session(workspace, host, host_id, transcript, next(own, ""), now)
    except (MuseError, OSError) as error:
        from muse_cli.hosts.hook_failures import log_failure

        log_failure(workspace, f"{host} capture", error)
        return False


def note_finished(workspace: Workspace, host_id: str) -> None:
    if (known := _load(workspace)).pop(host_id, None):
        _save(workspace, known)


def capture_unfinished(workspace: Workspace, own_id: str, now: datetime) -> None:
    """One that is in fact still running is captured again when it ends."""
    others = [(name, one) for name, one in _load(workspace).items() if name != own_id]
    for host_id, (host, transcript) in others[-_MOST_AT_A_START:]:
        if os.path.exists(transcript or (home_of(host) if host in HOSTS else "")):
            digest_session(workspace, host, host_id, transcript, now)
        note_finished(workspace, host_id)


def _name(workspace: Workspace) -> str:
    """The stamp is in it, so that a list which came with a clone never names a file to read."""
    return f"unfinished-{abs(local_stamp(workspace)):x}.json"


def _load(workspace: Workspace) -> dict[str, list[str]]:
    stored = load_json(workspace, _name(workspace)) if local_stamp(workspace) else None
    pairs = stored.items() if isinstance(stored, dict) else ()
    return {
        name: one
        for name, one in pairs
        if isinstance(one, list) and list(map(type, one)) == [str, str]
    }


def _save(workspace: Workspace, known: dict[str, list[str]]) -> None:
    save_json(workspace, _name(workspace), dict(list(known.items())[-MOST_CONVERSATIONS:]))
