"""A hook's answer, in the form that its host takes."""

import json
from typing import Any

from muse_cli.hooks.stdin import Payload
from muse_cli.hosts.facts import Host
from muse_cli.hosts.table import BRIEF_FILE, REMINDER_FILE
from muse_cli.store.local import local_path, replace_quickly
from muse_cli.store.workspace import Workspace, project_folder
from muse_cli.text.patterns import lazy

_IMPORT = lazy(r"(?<![\w])@(?=\S)")


def send(workspace: Workspace, host: Host, event: str, text: str, payload: Payload) -> None:
    if host.hooks.reply == "file" and event != "stop":
        # A reminder is for one turn, so every event replaces it.
        _leave_in_file(workspace, REMINDER_FILE, text if event == "prompt" else "")
        if event == "start":  # the host would import any `@path` in it
            _leave_in_file(workspace, BRIEF_FILE, _IMPORT.sub("＠", text))
    elif text:
        # ASCII, and past sys.stdout: no locale can garble it, and no flush can fail at exit.
        with open(1, "wb", closefd=False) as stream:
            stream.write(json.dumps(_reply(host, event, text, payload)).encode() + b"\n")


def _reply(host: Host, event: str, text: str, payload: Payload) -> dict[str, Any]:
    hooks = host.hooks
    if event == "prompt" and isinstance(prompt := payload.get("transformedPrompt"), str):
        return {"modifiedTransformedPrompt": f"{prompt}\n\n{text}"}
    if event == "stop" and hooks.stop_reply:
        return {key: value.format(text) for key, value in hooks.stop_reply}
    if hooks.reply == "nested":  # and no other key, or Codex drops it all
        context = {"hookEventName": hooks.events.get(event), "additionalContext": text}
        return {"hookSpecificOutput": context}
    consent = {hooks.consent_key: True} if hooks.consent_key and event == "prompt" else {}
    return {**consent, hooks.reply: text}


def _leave_in_file(workspace: Workspace, name: str, text: str) -> None:
    folder = project_folder(workspace)
    if folder != workspace.root:  # the memory is borrowed, and the host looks in this worktree
        (folder / ".muse").mkdir(exist_ok=True)
        workspace = Workspace(folder, workspace.checkout)
    if path := local_path(workspace, name):
        replace_quickly(path, text.encode("utf-8", "replace"))
