"""The id of the host's conversation. It stands apart from `sessions`, which loads git."""

import os

HOST_SESSION_VARIABLES = (
    "MUSE_SESSION",
    "CLAUDE_CODE_SESSION_ID",
    "CODEX_SESSION_ID",
    "CODEX_THREAD_ID",
    "GEMINI_SESSION_ID",
    "COPILOT_AGENT_SESSION_ID",
    "OPENCODE_SESSION_ID",
    "AGENT_SESSION_ID",
)


def host_session_id() -> str:
    return next(filter(None, map(os.environ.get, HOST_SESSION_VARIABLES)), "")
