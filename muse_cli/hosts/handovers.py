"""Which conversation took over from which, in one running host.

After `/clear` Claude Code's hooks get a new id, but its MCP server keeps the one it started with.
"""

from muse_cli.hosts.conversations import started_for
from muse_cli.store.local import MOST_CONVERSATIONS, load_json, save_json
from muse_cli.store.sessions import load_sessions
from muse_cli.store.workspace import Workspace

_FILE = "handovers.json"
_SECONDS_BETWEEN = 30

# By the old id: when it ended, and its heir's id, which is empty until that starts.
_Handovers = dict[str, tuple[float, str]]


def note_end(workspace: Workspace, host_id: str, moment: float) -> None:
    known = {**_load(workspace), host_id: (moment, "")}
    newest = sorted(known.items(), key=lambda pair: pair[1][0])[-MOST_CONVERSATIONS:]
    save_json(workspace, _FILE, dict(newest))


def note_start(workspace: Workspace, host_id: str, moment: float) -> None:
    known = _load(workspace)
    waiting = [
        (ended, old)
        for old, (ended, heir) in known.items()
        if not heir and abs(moment - ended) < _SECONDS_BETWEEN
    ]
    left = max(waiting)[1] if waiting else None
    if left or host_id in known:
        updated = {
            old: (ended, host_id if left in (old, heir) else heir)
            for old, (ended, heir) in known.items()
            if old != host_id
        }
        save_json(workspace, _FILE, updated)


def present_id(workspace: Workspace, host_id: str, server_started: float) -> str:
    """A host that continues a conversation gives its server an id that no hook ever sees."""
    if heir := _load(workspace).get(host_id, (0.0, ""))[1]:
        return heir
    open_sessions = [one for one in load_sessions(workspace) if one.is_open and one.host_id]
    if not host_id or any(one.host_id == host_id for one in open_sessions):
        return host_id
    continued = [
        one.host_id
        for one in open_sessions
        if abs(one.resumed - server_started) < _SECONDS_BETWEEN
        and started_for(workspace, one.host_id) == "resume"
    ]
    return continued[0] if len(continued) == 1 else host_id


def _load(workspace: Workspace) -> _Handovers:
    stored = load_json(workspace, _FILE)
    return {
        old: (fields[0], fields[1])
        for old, fields in (stored.items() if isinstance(stored, dict) else ())
        if isinstance(fields, list) and list(map(type, fields)) == [float, str]
    }
