"""Each host's payload, read into one shape."""

import json
import os
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from muse_cli.hooks.stdin import Payload
from muse_cli.hosts.events import Call
from muse_cli.hosts.facts import Host
from muse_cli.hosts.table import HOSTS
from muse_cli.store.host_session import host_session_id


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
        transcript=text("transcript_path", "transcriptPath"),
        files=_edited_files(payload.get("tool_input") or payload.get("toolArgs")),
        is_subagent=bool(payload.get("agent_id")),
        may_continue=not (
            payload.get("stop_hook_active") or payload.get("loop_count") or was_cut_short
        ),
    )


def _edited_files(arguments: Any) -> list[str]:
    """A tool names its file, or is given a patch that names several."""
    if isinstance(arguments, str) and arguments.startswith("{"):
        with suppress(ValueError, RecursionError):
            arguments = json.loads(arguments)
    fields = arguments if isinstance(arguments, dict) else {"patch": arguments}
    named = [fields.get(key) for key in ("file_path", "filePath", "path", "notebook_path")]
    patches = (str(fields.get(key) or "") for key in ("command", "patch", "input", "patchText"))
    headers = (line for patch in patches for line in patch.split("\n") if line.startswith("*** "))
    named += [line.partition(" File: ")[2].strip() for line in headers]
    return [name for name in named if isinstance(name, str) and name and name.isprintable()]
