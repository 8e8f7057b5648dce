"""Which role a command is for."""

import os
from datetime import datetime

from muse_cli.errors import MuseError, nearest
from muse_cli.store.host_session import host_session_id
from muse_cli.store.sessions import (
    CURRENT_SECONDS,
    load_sessions,
    own_sessions,
)
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import shell_word, shorten
from muse_cli.text.words import fold


def known_role(workspace: Workspace, name: str) -> str:
    """The role that `name` means, or an error with the nearest names."""
    role = fold(name.strip()).removesuffix(".md")
    if role in workspace.roles:
        return role
    if not workspace.roles:
        raise MuseError("unknown-role", "this workspace has no roles", "Run: muse role add build")
    hint = f"Nearest roles: {', '.join(nearest(role, workspace.roles)[:5])}."
    if is_role_name(role):
        hint += f" To make it, run: muse role add {shell_word(role)}"
    raise MuseError("unknown-role", f"there is no role {shorten(name, 80)!r}", hint)


def is_role_name(name: str) -> bool:
    """Letters of any script, digits, `-` and `_`: safe in a path, a tag and a command."""
    from unicodedata import category

    legal = all(category(character)[0] in "LMN" or character in "-_" for character in name)
    return legal and name[:1].isalnum() and len(name) <= 40


def choose_role(
    workspace: Workspace,
    name: str | None,
    now: datetime,
    *,
    writing: bool = False,
    host_id: str | None = None,
) -> str:
    """`name`, else MUSE_ROLE, the role that this session resumed, the default, or the only one."""
    chosen = (
        implied_role(workspace, now, writing=writing, host_id=host_id) if name is None else name
    )
    return known_role(workspace, "build" if chosen is None else chosen)


def implied_role(
    workspace: Workspace, now: datetime, *, writing: bool = False, host_id: str | None = None
) -> str | None:
    """The role to use when none is named; None if nothing points to one."""
    only = next(iter(workspace.roles)) if len(workspace.roles) == 1 else None
    return (
        os.environ.get("MUSE_ROLE", "").strip()
        or _resumed_role(workspace, now, writing, host_session_id() if host_id is None else host_id)
        or workspace.config.default_role
        or only
    )


def _resumed_role(workspace: Workspace, now: datetime, writing: bool, host_id: str) -> str | None:
    sessions = [
        session
        for session in own_sessions(load_sessions(workspace), host_id)
        if session.role in workspace.roles and session.resumed
    ]
    if host_id and sessions and sessions[0].host_id == host_id:
        return sessions[0].role
    current = [one for one in sessions if now.timestamp() - one.resumed < CURRENT_SECONDS]
    roles = list(dict.fromkeys(session.role for session in current if session.is_open))
    if writing and len(roles) > 1:
        raise MuseError(
            "ambiguous-role",
            f"several roles have open sessions: {', '.join(sorted(roles))}",
            "Name your role in the command, or set MUSE_ROLE.",
        )
    return roles[0] if roles else current[0].role if current else None
