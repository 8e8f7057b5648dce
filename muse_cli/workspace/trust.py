"""A cloned repository is not trusted: paths outside it need the user's own permission."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path, PurePath

from muse_cli.errors import MuseError
from muse_cli.workspace.reading import read_text


def allow_list_path() -> Path:
    """The user's list: a workspace's root, a tab and an allowed path on each line."""
    folder = os.environ.get("XDG_CONFIG_HOME") or (os.name == "nt" and os.environ.get("APPDATA"))
    is_usable = folder and os.path.isabs(folder)  # a relative one would be the clone's
    return Path(str(folder) if is_usable else os.path.expanduser("~/.config")) / "muse" / "allowed"


def allowed_paths(root: Path) -> list[Path]:
    try:
        text = read_text(allow_list_path(), "the allow list") or ""
    except MuseError:
        return []
    pairs = (line.rstrip("\r").partition("\t") for line in text.split("\n"))
    return [Path(path) for owner, _, path in pairs if path and Path(owner) == root]


def real_path(path: Path) -> Path | None:
    """Where the system would go for `path`; None if that cannot be told for sure.

    `realpath` gives up silently at a loop or an overlong path, with links left unresolved.
    """
    target = os.path.realpath(path)
    if target == str(path):
        return None if os.path.islink(path) else path
    for _ in range(3):  # a writer may replace the file between the two looks
        with suppress(OSError):
            if os.path.realpath(target) == target and _identity(path) == _identity(target):
                return Path(target)
    return None


def _identity(path: str | Path) -> tuple[int, int] | None:
    try:
        status = os.stat(path)
    except (FileNotFoundError, NotADirectoryError):
        return None
    return status.st_dev, status.st_ino


def is_foreign_share(path: PurePath, folders: Iterable[PurePath]) -> bool:
    """Even a look at `\\\\host\\share` makes Windows log in to that host as the user."""
    return path.drive.startswith("\\\\") and not within(path, folders)


def within(target: PurePath, folders: Iterable[PurePath]) -> bool:
    """Whether a resolved path lies in one of `folders`, and not among git's own files."""
    return any(
        target.is_relative_to(folder)
        and ".git" not in (part.lower() for part in target.relative_to(folder).parts)
        for folder in folders
    )
