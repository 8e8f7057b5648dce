"""Logs that are written while git is stopped in a rebase or a merge.

An abort takes back whatever git tracks or was told to add. So they lie in a folder that git
ignores, until the first `bye` after that.
"""

from itertools import count
from pathlib import Path

from muse_cli.store.drafts import Draft, edit, remove_empty_folders
from muse_cli.store.git import Git
from muse_cli.store.workspace import Workspace

ASIDE = "muse-aside"


def is_at_risk(git: Git) -> bool:
    """Whether git is stopped in something whose abort would take back edits to the memory."""
    return bool(git.stopped_in) and git.tracks_memory


def hide_from_git(workspace: Workspace, draft: Draft) -> None:
    ignore = workspace.relative(workspace.memory_dir / ASIDE / ".gitignore")
    draft.adopt(ignore)
    draft.write(ignore, "*\n")


def bring_in(workspace: Workspace, git: Git) -> None:
    folder = workspace.memory_dir / ASIDE
    logs = sorted(folder.glob("*.md"))
    if not logs or is_at_risk(git):
        return

    def plan(draft: Draft) -> None:
        for log in filter(Path.exists, logs):
            names = (workspace.memory_dir / f"{log.stem}-{number}.md" for number in count(1))
            free = next(name for name in names if not name.exists())
            draft.move(workspace.relative(log), workspace.relative(free))
        ignore = workspace.relative(folder / ".gitignore")
        draft.adopt(ignore)
        draft.delete(ignore)

    edit(workspace, plan, automatic=True)
    remove_empty_folders(logs, workspace.memory_dir)
