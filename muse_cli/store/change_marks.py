"""Numbers that change when the role files or git's tags may have, at the cost of a few stats."""

import os
import time
from collections.abc import Iterable
from pathlib import Path

from muse_cli.store.config import CONFIG_FILE
from muse_cli.store.reading import signature
from muse_cli.store.roots import git_folders
from muse_cli.store.workspace import Workspace

UNKNOWN = 0  # equal to no mark of files at rest


def files_mark(workspace: Workspace, *, at_rest_for: float = 0.0) -> int:
    """Of the files that hold directives and L0 lines. UNKNOWN if one changed too lately."""
    paths = [workspace.root / path for path in (*workspace.roles.values(), CONFIG_FILE)]
    return _mark([*paths, *filter(None, [workspace.strategy_path])], at_rest_for)


def git_mark(workspace: Workspace, *, at_rest_for: float = 0.0) -> int:
    """Of all that the latest tag depends on. git renames refs into place, so folders show it."""
    if not workspace.checkout:
        return _mark([], at_rest_for)
    own, shared = git_folders(workspace.checkout)
    paths = [own / "HEAD", own / "reftable", shared / "reftable", shared / "packed-refs"]
    paths += [workspace.root / CONFIG_FILE, *_branch_file(own, shared)]
    tag_folders = (folder for folder, _, _ in os.walk(shared / "refs" / "tags"))
    return _mark([*paths, *tag_folders], at_rest_for)


def _branch_file(own: Path, shared: Path) -> list[Path]:
    try:
        with open(own / "HEAD", "rb") as head:
            _, _, name = head.read(1000).partition(b"ref:")
    except OSError:
        return []
    return [shared / os.fsdecode(name.strip())] if name else []


def _mark(paths: Iterable[str | Path], at_rest_for: float) -> int:
    marks = []
    for path in paths:
        try:
            status = os.stat(path)
        except (OSError, ValueError):
            marks.append(0)
            continue
        if abs(time.time() - status.st_mtime) < at_rest_for:
            return UNKNOWN
        marks.append(signature(status))
    return hash(tuple(marks))
