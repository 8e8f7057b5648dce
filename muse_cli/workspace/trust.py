"""A cloned repository is not trusted: paths outside it need the user's own permission."""

import os
from collections.abc import Iterable
from pathlib import Path

from muse_cli.errors import MuseError
from muse_cli.workspace.reading import read_text


def allow_list_path() -> Path:
    """The user's list: a workspace's root, a tab and an allowed path on each line."""
    folder = os.environ.get("XDG_CONFIG_HOME") or (os.name == "nt" and os.environ.get("APPDATA"))
    return Path(folder or os.path.expanduser("~/.config")) / "muse" / "allowed"


def allowed_paths(root: Path) -> list[Path]:
    try:
        text = read_text(allow_list_path(), "the allow list") or ""
    except MuseError:
        return []
    pairs = (line.rstrip("\r").partition("\t") for line in text.split("\n"))
    return [Path(path) for owner, _, path in pairs if path and owner == str(root)]


def within(target: Path, folders: Iterable[Path]) -> bool:
    """Whether a resolved path lies in one of `folders`, and not among git's own files."""
    return any(
        target.is_relative_to(folder)
        and ".git" not in (part.lower() for part in target.relative_to(folder).parts)
        for folder in folders
    )
