"""Finding the workspace's root, and the git worktrees around it."""

import os
from contextlib import suppress
from pathlib import Path

from muse_cli.errors import MuseError
from muse_cli.store.reading import read_text

NOT_ROLES = ("paths", "readme")


def role_file_names(root: Path) -> list[str]:
    try:
        names = os.listdir(root / ".muse")
    except OSError:
        return []
    return sorted(filter(is_meant_as_role, names))


def is_meant_as_role(name: str) -> bool:
    is_markdown = name.lower().endswith(".md") and name[0] != "." and "/" not in name
    return is_markdown and name[:-3].lower() not in NOT_ROLES


def find_checkout(start: Path) -> Path | None:
    """The top of the git worktree that holds `start`."""
    return next((top for top in (start, *start.parents) if os.path.exists(top / ".git")), None)


def git_folders(checkout: Path) -> tuple[Path, Path]:
    """A worktree's own git folder, and the one that it shares with the others."""
    own = checkout / ".git"
    try:
        if own.is_file():
            pointer = read_text(own, ".git") or ""
            own = checkout / pointer.removeprefix("gitdir:").strip()
        shared = own / (read_text(own / "commondir", "commondir") or ".").strip()
        return Path(os.path.realpath(own)), Path(os.path.realpath(shared))
    except (MuseError, ValueError):
        return own, own


def _main_checkout(checkout: Path) -> Path | None:
    own, shared = git_folders(checkout)
    # Only git puts a folder there. Any other `commondir` may have come with the files.
    is_linked = shared.name == ".git" and own.parent == shared / "worktrees"
    return shared.parent if is_linked else None


def _sibling_with_memory(checkout: Path) -> Path | None:
    """A bare repository has no main checkout, so its worktrees use the one that has the memory."""
    own, shared = git_folders(checkout)
    pointers = (
        sorted(shared.glob("worktrees/*/gitdir")) if own.parent == shared / "worktrees" else []
    )
    for pointer in pointers if not own.is_relative_to(checkout) else ():
        with suppress(MuseError, ValueError):
            top = (pointer.parent / (read_text(pointer, "gitdir") or "").strip()).resolve().parent
            is_linked = git_folders(top)[0] == pointer.parent
            if is_linked and role_file_names(top) and _is_bare(shared):
                return top
    return None


def _is_bare(shared: Path) -> bool:
    return "bare = true" in (read_text(shared / "config", "git's config") or "")


def find_root(start: Path) -> tuple[Path | None, Path | None, Path | None]:
    """The workspace's root, the worktree's top and, from a linked worktree, the main checkout."""
    checkout = find_checkout(start)
    root = _nearest_root(start, checkout)
    main = _main_checkout(checkout) if checkout else None
    is_unset = not (root and role_file_names(root))
    if (
        checkout
        and is_unset
        and not (main and _nearest_root(main / start.relative_to(checkout), main))
    ):
        main = _sibling_with_memory(checkout) or main
    if checkout and main and is_unset:
        root = _nearest_root(main / start.relative_to(checkout), main) or root
    return root, checkout, main


def _nearest_root(start: Path, top: Path | None) -> Path | None:
    for folder in (start, *start.parents):
        if os.path.isdir(folder / ".muse"):
            return folder
        if folder == top:
            break
    return None
