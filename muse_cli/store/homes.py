"""Where each host keeps the user's own settings and transcripts."""

import os
from pathlib import Path

# The variable that moves a host's folder, what is added to it, and the usual place.
_HOMES = {
    "claude": ("CLAUDE_CONFIG_DIR", "", ".claude"),
    "codex": ("CODEX_HOME", "", ".codex"),
    "gemini": ("GEMINI_CLI_HOME", ".gemini", ".gemini"),
    "opencode": ("XDG_CONFIG_HOME", "opencode", ".config/opencode"),
    "cursor": ("CURSOR_CONFIG_DIR", "", ".cursor"),
    "copilot": ("COPILOT_HOME", "", ".copilot"),
    "goose": ("XDG_CONFIG_HOME", "goose", ".config/goose"),
}


def user_home() -> Path:
    return Path(os.path.expanduser("~"))


def home_of(host: str) -> Path:
    variable, below, usual = _HOMES[host]
    if host == "opencode" and (own := _folder_in("OPENCODE_CONFIG_DIR")):
        return own
    return moved / below if (moved := _folder_in(variable)) else user_home() / usual


def data_home() -> Path:
    return _folder_in("XDG_DATA_HOME") or user_home() / ".local/share"


def slug_of(project: Path) -> str:
    """How hosts name a project's folder among their own."""
    return "".join(one if one.isascii() and one.isalnum() else "-" for one in str(project))


def _folder_in(variable: str) -> Path | None:
    value = os.environ.get(variable, "").strip()
    return Path(os.path.abspath(os.path.expanduser(value))) if value else None
