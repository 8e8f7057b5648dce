"""Memory that git has, and that a sparse checkout keeps off the disk."""

import os
from functools import lru_cache

from muse_cli.errors import MuseError
from muse_cli.store.roots import git_folders
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import count, shell_word


@lru_cache(maxsize=1)
def hidden_paths(workspace: Workspace) -> list[str]:
    top = workspace.checkout
    if not top or not os.path.exists(git_folders(top)[0] / "info" / "sparse-checkout"):
        return []
    from muse_cli.store.git import Git

    git = Git(workspace)
    paths = (top / path for path in git.skipped_files() if git.is_memory(path))
    return [workspace.relative(path) for path in paths if not os.path.lexists(path)]


def hidden_fault(workspace: Workspace, paths: list[str]) -> MuseError:
    more = f" and {count(len(paths) - 1, 'more file')}" if paths[1:] else ""
    folder = workspace.locate(paths[-1]).parent.relative_to(workspace.top_of_root).as_posix()
    if folder == ".":  # only patterns can hide a file at the top
        folder = f"/{paths[-1]}"
    return MuseError(
        "hidden",
        f"{paths[-1]}{more} of the memory cannot be read in this sparse checkout",
        f"Run: git sparse-checkout add {shell_word(folder)}",
    )
