"""`bye --commit`."""

from collections.abc import Collection

from muse_cli.store.git import Git
from muse_cli.store.workspace import Workspace

COMMIT_PREFIX = "memory: "


def commit_session(
    workspace: Workspace, git: Git, role: str, title: str, paths: Collection[str]
) -> str | None:
    """The commit, if one was made."""
    from muse_cli.store.repository import commit_files

    return commit_files(workspace, sorted(paths), f"{COMMIT_PREFIX}[{role}] {title}", role)
