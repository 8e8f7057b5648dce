"""Sessions that `resume` opened on this machine, and where in git each began."""

import os
import time
from contextlib import suppress
from datetime import datetime
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from muse_cli.errors import MuseError
from muse_cli.store.caller import caller_id
from muse_cli.store.local import load_json, local_names, remove_local, save_json
from muse_cli.store.reading import signature
from muse_cli.store.workspace import Workspace
from muse_cli.text.words import short_id

if TYPE_CHECKING:  # most prompts need no git
    from muse_cli.store.git import Git

CURRENT_SECONDS = 12 * 3600
_MAX_SESSIONS = 40
_MAX_DIRTY_FILES = 2000
_LAST_MOMENT = 1e11  # a clone may bring a session with any number for a time
_PREFIX = "session-"
_HANDED_OVER = "handed-over.json"
_MOST_HANDED_OVER = 500


class Session(NamedTuple):
    role: str
    host_id: str  # the host's id for the conversation; empty if it gives none
    worktree: str
    started: float
    resumed: float  # the latest `resume`; 0 if there was none
    nonce: str  # new at each `resume`, which is how `bye` tells a retry
    head: str
    dirty: dict[str, int]  # files that were already uncommitted, with their signatures
    is_open: bool

    @property
    def file_name(self) -> str:
        return f"{_PREFIX}{short_id(self.role, self.host_id, self.worktree)}.json"

    @property
    def mark(self) -> str:
        """Names its checkpoint in the log. `bye` moves the starting point, and so changes it."""
        start = f"{self.worktree} {self.started} {self.head} {self.dirty}"
        return short_id(self.role, start) + short_id(self.host_id, start)


_SHAPE = [str, str, str, float, float, str, str, dict, bool]


def load_sessions(workspace: Workspace) -> list[Session]:
    """This worktree's sessions and the caller's own, the latest resumed first. Read only once."""
    if workspace.sessions is None:
        workspace.sessions = _read_sessions(workspace)
    return workspace.sessions


def _save(workspace: Workspace, session: Session) -> None:
    workspace.sessions = None
    save_json(_home(workspace), session.file_name, session)


def _read_sessions(workspace: Workspace) -> list[Session]:
    stored = (load_json(_home(workspace), name) for name in local_names(_home(workspace), _PREFIX))
    sessions = [
        Session(*fields)
        for fields in stored
        if isinstance(fields, list) and list(map(type, fields)) == _SHAPE
    ]
    here = [
        session
        for session in sessions
        if (session.worktree == _worktree(workspace) or session.host_id == (caller_id() or None))
        and all(0 <= moment < _LAST_MOMENT for moment in (session.started, session.resumed))
    ]
    return sorted(here, key=lambda session: (session.resumed, session.nonce), reverse=True)


def own_sessions(sessions: list[Session], host_id: str) -> list[Session]:
    """Those that may be the caller's: with its id if any has it, else not known to be another's."""
    if not host_id:
        return sessions
    exact = [session for session in sessions if session.host_id == host_id]
    return exact or [session for session in sessions if not session.host_id]


def find_session(workspace: Workspace, role: str, host_id: str) -> Session | None:
    """The caller's session in `role`, an open one if there is any."""
    mine = own_sessions([one for one in load_sessions(workspace) if one.role == role], host_id)
    return next((session for session in mine if session.is_open), mine[0] if mine else None)


def open_session(
    workspace: Workspace, git: "Git", role: str, host_id: str, now: datetime
) -> Session:
    """Resuming an open session again keeps its starting point."""
    session = find_session(workspace, role, host_id)
    if not (session and session.is_open):
        session = _starting_now(workspace, git, role, host_id, now)
    elif host_id and not session.host_id:
        remove_local(_home(workspace), session.file_name)
        session = session._replace(host_id=host_id)
    session = session._replace(resumed=now.timestamp(), nonce=f"{time.time_ns():x}", is_open=True)
    for old in load_sessions(workspace)[_MAX_SESSIONS - 1 :]:
        remove_local(_home(workspace), old.file_name)
    _save(workspace, session)
    return session


def close_session(
    workspace: Workspace, git: "Git", role: str, host_id: str, now: datetime, *, has_handoff: bool
) -> None:
    """Move the starting point to now, so that the next entry records only newer work."""
    closed = _starting_now(workspace, git, role, host_id, now)
    if old := find_session(workspace, role, host_id):
        if old.worktree != closed.worktree:
            remove_local(_home(workspace), old.file_name)
        closed = closed._replace(host_id=old.host_id, resumed=old.resumed, nonce=old.nonce)
    _save(workspace, closed)
    if has_handoff and closed.host_id:
        handed = {**handed_over(workspace), closed.host_id: now.timestamp()}
        save_json(_home(workspace), _HANDED_OVER, dict(list(handed.items())[-_MOST_HANDED_OVER:]))


def handed_over(workspace: Workspace) -> dict[str, float]:
    """The conversations that wrote a handoff, each with the time of its last."""
    stored = load_json(_home(workspace), _HANDED_OVER)
    pairs = stored.items() if isinstance(stored, dict) else ()
    return {host_id: moment for host_id, moment in pairs if isinstance(moment, float)}


def restore_session(workspace: Workspace, role: str, host_id: str, fields: Any) -> None:
    """As it was before a `bye` that has been taken back. `fields` is None if there was none."""
    if closed := find_session(workspace, role, host_id):
        remove_local(_home(workspace), closed.file_name)
        handed = handed_over(workspace)
        handed.pop(closed.host_id, None)
        save_json(_home(workspace), _HANDED_OVER, handed)
    if fields:
        _save(workspace, Session(*fields))


def end_session(workspace: Workspace, session: Session) -> None:
    """The host has left. The starting point stays, for a `bye` that comes late."""
    _save(workspace, session._replace(is_open=False))


def files_changed_since(workspace: Workspace, git: "Git", session: Session | None) -> list[str]:
    """Uncommitted files, without those that have not changed since the session began."""
    before = session.dirty if session else {}
    now = dirty_signatures(workspace, git)
    return [path for path in now if before.get(path) != now[path]]


def has_new_work(workspace: Workspace, git: "Git", session: Session) -> bool:
    changed = files_changed_since(workspace, git, session)
    since = session.head, f"@{int(session.started)}"
    return bool(changed or git.made_here(git.commits_since(*since)))


def dirty_signatures(workspace: Workspace, git: "Git") -> dict[str, int]:
    signatures = {}
    for path in git.uncommitted[:_MAX_DIRTY_FILES]:
        try:
            signatures[path] = signature(os.lstat(os.path.join(_worktree(workspace), path)))
        except OSError:
            signatures[path] = 0
    return signatures


def _starting_now(
    workspace: Workspace, git: "Git", role: str, host_id: str, now: datetime
) -> Session:
    dirty = dirty_signatures(workspace, git)
    return Session(
        role, host_id, _worktree(workspace), now.timestamp(), 0.0, "", git.head, dirty, False
    )


def _worktree(workspace: Workspace) -> str:
    return str(workspace.checkout or workspace.root)


@lru_cache(maxsize=1)
def _home(workspace: Workspace) -> Workspace:
    """All worktrees keep their sessions in one place, since an agent may move between them."""
    main = workspace.main_root
    if main != workspace.root and os.path.isdir(main / ".muse"):
        with suppress(MuseError):
            return Workspace(main, None)
    return workspace
