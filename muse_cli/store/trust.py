"""A cloned repository is not trusted: paths outside it need the user's own permission."""

import os
from collections.abc import Iterable
from pathlib import Path, PurePath

from muse_cli.errors import MuseError
from muse_cli.store.reading import read_text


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


def real_path(path: Path, steps: int = 64) -> Path:
    """Where the system would go for `path`, which need not exist. OSError if that is unsure.

    Unless strict, `realpath` gives up silently at a loop or an overlong path, with links left
    unresolved. On Windows it asks the system, and strictness only fails on some drives.
    """
    try:
        return Path(os.path.realpath(path, strict=os.name != "nt"))
    except (FileNotFoundError, NotADirectoryError):
        if not steps or path.name == "..":
            raise
    folder = real_path(path.parent, steps - 1)
    if os.path.islink(folder / path.name):
        return real_path(folder / os.readlink(folder / path.name), steps // 2)
    return folder / path.name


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
