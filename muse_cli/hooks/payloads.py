"""What hosts write to a hook's stdin, read into one shape."""

import json
import os
import sys
from datetime import datetime
from pathlib import Path
from typing import Any

from muse_cli.errors import MuseError
from muse_cli.hosts.events import Call
from muse_cli.hosts.table import HOSTS, Host
from muse_cli.store.host_session import host_session_id

Payload = dict[str, Any]

_SILENCE_SECONDS = 0.5
_MOST_BYTES = 32 << 20


def read_payload() -> tuple[Payload, MuseError | None]:
    """Without a usable payload a hook still does what it can, and the fault is logged."""
    try:
        data = _read_stdin()
        payload = (
            json.loads(data.decode("utf-8", "replace").lstrip("\ufeff")) if data.strip() else {}
        )
    except (OSError, ValueError, RecursionError):
        payload = None
    if isinstance(payload, dict):
        return payload, None
    return {}, MuseError("bad-payload", "its input was not a JSON object")


def _read_stdin() -> bytes:
    """Until its end, or a silence: a caller may hold the pipe open."""
    if sys.stdin is None or sys.stdin.isatty():
        return b""
    if sys.platform == "win32":
        return sys.stdin.buffer.read(_MOST_BYTES)
    from select import select

    data = bytearray()
    while len(data) < _MOST_BYTES and select([0], [], [], _SILENCE_SECONDS)[0]:
        if not (chunk := os.read(0, 1 << 16)):
            break
        data += chunk
    return bytes(data)


def working_folders(payload: Payload) -> list[str]:
    """Where the agent works. That need not be where its hooks are run."""
    roots = payload.get("workspace_roots")
    named = [
        payload.get("cwd"),
        payload.get("working_dir"),
        *(roots if type(roots) is list else ()),
    ]
    return [name for name in named if isinstance(name, str) and os.path.isdir(name)] or ["."]


def real_host(named: Host, payload: Payload) -> Host:
    """Cursor and Copilot also run the hooks that were written for Claude Code."""
    if named.name == "claude":
        if "cursor_version" in payload:
            return HOSTS["cursor"]
        if os.environ.get("COPILOT_CLI") and not os.environ.get("CLAUDECODE"):
            return HOSTS["copilot"]
    return named


def read_call(host: Host, payload: Payload, folder: Path, now: datetime) -> Call:
    def text(*keys: str) -> str:
        found = (payload.get(key) for key in keys)
        value = next((one for one in found if one and isinstance(one, str)), "")
        return value.encode("utf-8", "replace").decode()  # JSON can hold half a surrogate pair

    prompt = text("prompt", "message")
    if prompt.startswith("<hook_context>"):  # headless Gemini puts the brief before the prompt
        prompt = prompt.partition("</hook_context>")[2].lstrip()
    was_cut_short = text("status") in ("aborted", "error")
    return Call(
        host=host,
        host_id=text("conversation_id", "session_id", "sessionId") or host_session_id(),
        folder=folder,
        now=now,
        cause=text("source", "trigger", "reason"),
        prompt=prompt,
        transcript=text("transcript_path"),
        may_continue=not (
            payload.get("stop_hook_active") or payload.get("loop_count") or was_cut_short
        ),
    )
