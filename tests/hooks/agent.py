"""A host as its documentation describes it: it runs the installed commands with its payloads."""

import json

from muse_cli.hosts.table import HOSTS
from tests.project import MUSE

_EVENT_NAMES = {
    "claude": ("SessionStart", "UserPromptSubmit", "PreCompact", "Stop", "SessionEnd"),
    "codex": ("SessionStart", "UserPromptSubmit", "PreCompact", "Stop", "SessionEnd"),
    "gemini": ("SessionStart", "BeforeAgent", "PreCompress", "AfterAgent", "SessionEnd"),
    "cursor": ("sessionStart", "beforeSubmitPrompt", "preCompact", "stop", "sessionEnd"),
    "copilot": ("sessionStart", "userPromptTransformed", "preCompact", "agentStop", "sessionEnd"),
    "goose": ("SessionStart", "UserPromptSubmit", None, "Stop", "SessionEnd"),
}
_EVENTS = ("start", "prompt", "compact", "stop", "end")


class Agent:
    def __init__(self, project, host="claude", session="one"):
        self.project, self.host, self.session = project, host, session

    def event_name(self, event):
        if event == "edit":
            return "preToolUse" if self.host == "copilot" else "PreToolUse"
        return _EVENT_NAMES.get(self.host, _EVENTS)[_EVENTS.index(event)]

    def payload(self, event, **fields):
        name, root = self.event_name(event), str(self.project.root)
        if self.host == "goose":
            return {"event": name, "session_id": self.session, "message": fields.get("prompt")}
        if self.host == "copilot":
            return {"sessionId": self.session, "timestamp": 1, "cwd": root, **fields}
        if self.host == "cursor":
            own = {"conversation_id": self.session, "cursor_version": "3", "transcript_path": None}
            return {"hook_event_name": name, "workspace_roots": [root], **own, **fields}
        return {"hook_event_name": name, "session_id": self.session, "cwd": root, **fields}

    def installed_commands(self, event):
        settings = json.loads(self.project.read(HOSTS[self.host].hooks.path))
        entries = settings["hooks"].get(self.event_name(event), [])
        return [one["command"] for entry in entries for one in entry.get("hooks", [entry])]

    def fire(self, event, *, installed=False, environment=None, **fields):
        """The hook's reply; None if it is silent."""
        command = [*MUSE, "hook", self.host, event]
        if installed:
            (line,) = self.installed_commands(event)
            command = ["/bin/sh", "-c", line]
        stdin = json.dumps(self.payload(event, **fields))
        result = self.project.run(command, stdin=stdin, **environment or {})
        assert not result.stderr
        return json.loads(result.stdout) if result.stdout else None

    def context(self, event, **options):
        """What reaches the model. The reply must have just the keys that this host knows."""
        reply = self.fire(event, **options)
        if self.host == "goose":
            assert reply is None
            return self.project.read(
                f".muse/.local/goose-{'brief' if event == 'start' else 'reminder'}.md"
            )
        if reply is None:
            return ""
        if self.host in ("claude", "codex", "gemini"):
            inner = reply.pop("hookSpecificOutput")
            assert not reply and inner.pop("hookEventName") == self.event_name(event)
            reply = inner
        if self.host == "cursor" and event == "prompt":
            assert reply.pop("continue") is True
        key = {"cursor": "additional_context", "opencode": "text"}.get(
            self.host, "additionalContext"
        )
        assert list(reply) == [key]
        return reply[key]
