"""A hook's answer, in the form that its host takes."""

import json
from typing import Any

from muse_cli.hosts.table import BRIEF_FILE, REMINDER_FILE, Host
from muse_cli.store.local import local_path, replace_quickly
from muse_cli.store.workspace import Workspace


def send(workspace: Workspace, host: Host, event: str, text: str) -> None:
    if host.hooks.reply == "file" and event != "stop":
        # A reminder is for one turn, so every event replaces it.
        _leave_in_file(workspace, REMINDER_FILE, text if event == "prompt" else "")
        if event == "start":
            _leave_in_file(workspace, BRIEF_FILE, text)
    elif text:
        # ASCII, and past sys.stdout: no locale can garble it, and no flush can fail at exit.
        with open(1, "wb", closefd=False) as stream:
            stream.write(json.dumps(_reply(host, event, text)).encode() + b"\n")


def _reply(host: Host, event: str, text: str) -> dict[str, Any]:
    hooks = host.hooks
    if event == "stop":
        return {key: value.format(text) for key, value in hooks.stop_reply}
    if hooks.reply == "nested":  # and no other key, or Codex drops it all
        context = {"hookEventName": hooks.events[event], "additionalContext": text}
        return {"hookSpecificOutput": context}
    consent = {hooks.consent_key: True} if hooks.consent_key and event == "prompt" else {}
    return {**consent, hooks.reply: text}


def _leave_in_file(workspace: Workspace, name: str, text: str) -> None:
    if path := local_path(workspace, name):
        replace_quickly(path, text.encode("utf-8", "replace"))
