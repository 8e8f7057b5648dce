"""Which files are memory, and a signature that changes when one of them does."""

import os
import stat
from contextlib import suppress
from pathlib import Path

from muse_cli.errors import MuseError
from muse_cli.memory.layouts.file_names import is_put_away
from muse_cli.memory.layouts.native import (
    BRANCH_LESSONS,
    CONSTITUTION,
    LESSONS,
    ROLE_ARCHIVE,
)
from muse_cli.store.archived import changed_archives
from muse_cli.store.reading import signature
from muse_cli.store.sparse import hidden_fault, hidden_paths
from muse_cli.store.workspace import Workspace

MAX_FOLDER_DEPTH = 8

_FOLDER_FLAGS = os.O_RDONLY | getattr(os, "O_DIRECTORY", 0)

# Paths from the root, each with its signature. A plain dict, as there may be 10,000.
Listing = dict[str, int]


def list_sources(workspace: Workspace, *, everything: bool = False) -> Listing:
    """The files that the brief draws on; with `everything`, archives and backups too."""
    listing = list_standing_files(workspace)
    _walk(workspace, listing, workspace.memory_dir, everything, set())
    if workspace.config.memory_dir and not os.path.lexists(workspace.memory_dir):
        _name_likely_folder(workspace)
    _walk(workspace, listing, workspace.locate(workspace.captured_folder), everything, set())
    for path in (*workspace.foreign_paths, *changed_archives(workspace)):
        if path not in listing:
            _add(workspace, listing, path)
    if hidden := hidden_paths(workspace):
        workspace.warn_of(hidden_fault(workspace, hidden))
    if everything:
        _walk(workspace, listing, workspace.locate(ROLE_ARCHIVE), True, set())
    return listing


def list_standing_files(workspace: Workspace) -> Listing:
    """The constitution, the role files and the strategy file."""
    listing: Listing = {}
    for path in (*constitution_paths(workspace), *workspace.roles.values()):
        _add(workspace, listing, path)
    if strategy := strategy_source(workspace):
        _add(workspace, listing, strategy)
        if strategy not in listing and not os.path.lexists(workspace.locate(strategy)):
            workspace.warn("missing-file", f"STRATEGY_PATH names {strategy}, which is not there.")
    return listing


def constitution_paths(workspace: Workspace) -> list[str]:
    """The constitution's files in order, in whatever letter case they were saved."""
    try:
        names = set(os.listdir(workspace.root))
    except OSError:
        return []
    by_case = {name.lower(): name for name in sorted(names)}
    found = (name if name in names else by_case.get(name.lower()) for name in CONSTITUTION)
    return [*filter(None, found), *branch_lesson_paths(workspace)]


def branch_lesson_paths(workspace: Workspace) -> list[str]:
    listing: Listing = {}
    if os.path.isdir(folder := workspace.locate(BRANCH_LESSONS)):
        _walk(workspace, listing, folder, False, set())
    return sorted(listing)


def lessons_path(workspace: Workspace) -> str:
    saved = (name for name in constitution_paths(workspace) if name.lower() == LESSONS.lower())
    return next(saved, LESSONS)


def strategy_source(workspace: Workspace) -> str | None:
    return workspace.relative(workspace.strategy_path) if workspace.strategy_path else None


def log_path(workspace: Workspace, day: str) -> str:
    """The log that muse writes on `day`."""
    return workspace.relative(workspace.memory_dir / f"{day}.md")


def _name_likely_folder(workspace: Workspace) -> None:
    """A folder that is only yet to be made has no near namesake."""
    from difflib import get_close_matches

    wanted = workspace.memory_dir
    with suppress(OSError, MuseError):
        folders = [
            one.name for one in workspace.check_inside(wanted.parent).iterdir() if one.is_dir()
        ]
        for name in get_close_matches(wanted.name, folders, 1, 0.75):
            cause = f"memory_dir names {workspace.relative(wanted)}, which is not there."
            workspace.warn("missing-folder", f"{cause} Did you mean {name}?")


def _add(workspace: Workspace, listing: Listing, relative: str) -> None:
    path = workspace.locate(relative)
    try:
        if os.path.lexists(path):
            status = os.stat(workspace.check_markdown(path))
            if not stat.S_ISREG(status.st_mode):
                raise MuseError("unreadable", f"{relative} is not a regular file", "Move it away.")
            listing[relative] = signature(status)
    except MuseError as error:
        workspace.warn_of(error)
    except OSError as error:
        workspace.warn("unreadable", f"{relative} cannot be read: {error.strerror}.")


def _walk(
    workspace: Workspace, listing: Listing, folder: Path, everything: bool, above: set[Path]
) -> None:
    relative = workspace.relative(folder)
    try:
        target = workspace.check_inside(folder)
        if any(parent.is_relative_to(target) for parent in above):
            return  # a link back up the tree
        if len(above) > MAX_FOLDER_DEPTH:
            workspace.warn("too-deep", f"{relative} is nested too deeply, and was skipped.")
            return
        subfolders = _list_folder(workspace, listing, target, f"{relative}/".removeprefix("./"))
    except MuseError as error:
        workspace.warn_of(error)
    except FileNotFoundError:
        pass
    except OSError as error:
        workspace.warn("unreadable", f"{relative} cannot be read: {error.strerror}.")
    else:
        for name in subfolders:
            if everything or not is_put_away(name):
                _walk(workspace, listing, folder / name, everything, above | {target})


def _list_folder(workspace: Workspace, listing: Listing, folder: Path, prefix: str) -> list[str]:
    """Add a folder's files, and return its subfolders. This loop runs for every log."""
    subfolders = []
    # Through a descriptor, each stat skips the walk down from the file system's root.
    handle = os.open(folder, _FOLDER_FLAGS) if os.scandir in os.supports_fd else None
    try:
        with os.scandir(folder if handle is None else handle) as entries:
            for entry in entries:
                name = entry.name
                if name[0] == ".":
                    continue
                if not name.endswith((".md", ".MD", ".Md", ".markdown")):
                    if os.path.isdir(folder / name):
                        subfolders.append(name)
                elif entry.is_file(follow_symlinks=False):
                    try:
                        listing[prefix + name] = signature(entry.stat())
                    except FileNotFoundError:
                        continue  # moved by another process just now
                else:
                    _add(workspace, listing, prefix + name)
    finally:
        if handle is not None:
            os.close(handle)
    return subfolders
