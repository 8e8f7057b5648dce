"""Commits, history and the hook folder, through GitPython. Import it only where it is used."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from muse_cli.errors import MuseError
from muse_cli.store.git import HOOK_VARIABLES, NO_FETCHING
from muse_cli.store.locks import locked
from muse_cli.store.roots import find_checkout, git_folders
from muse_cli.store.workspace import Workspace

if TYPE_CHECKING:
    import git


@contextmanager
def repository_at(checkout: Path | None, purpose: str) -> Iterator["git.Git"]:
    """git, run at the top of `checkout`. Its failures become errors that name `purpose`."""
    if checkout is None:
        raise MuseError(
            "no-git", f"cannot {purpose}: this is not a git repository", "Run `git init` first."
        )
    for name in HOOK_VARIABLES:
        os.environ.pop(name, None)
    os.environ.setdefault("NoDefaultCurrentDirectoryInExePath", "1")  # no git.exe from the clone
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")  # or the import fails without git
    import git

    try:
        yield git.Git(checkout)
    except git.GitCommandNotFound:
        raise MuseError(
            "no-git", f"cannot {purpose}: git is not installed", "Install git."
        ) from None
    except git.GitCommandError as error:
        said = " ".join(
            f"{error.stderr}\n{error.stdout}".replace("stderr: '", "")
            .replace("stdout: '", "")
            .split(" ")
        )
        raise MuseError(
            "git-failed",
            f"cannot {purpose}: {said.strip().rstrip(chr(39))}",
            "Mend that, then run the same command again.",
        ) from None


def commit_files(workspace: Workspace, paths: Sequence[str], message: str, role: str) -> str | None:
    """Commit these files and nothing else, and return the commit. What was staged stays staged."""
    top = find_checkout(workspace.root)
    targets = [Path(os.path.realpath(workspace.locate(path))) for path in paths]
    with (
        repository_at(top, "commit the memory, which is saved") as git,
        # Not the memory's lock: a commit hook may take long, or run muse itself.
        locked(git_folders(top)[:1] if top else ()),
    ):
        assert top
        inside = [
            target.relative_to(top).as_posix() for target in targets if target.is_relative_to(top)
        ]
        git.update_environment(GIT_LITERAL_PATHSPECS="1", MUSE_ROLE=role)
        status = (
            git.status(
                "--porcelain",
                "-z",
                "--no-renames",
                "--ignored",
                "--untracked-files=all",
                "--",
                *inside,
            )
            if inside
            else ""
        )
        entries = [entry for entry in status.split("\0") if entry]
        wanted = [entry[3:] for entry in entries if not entry.startswith("!!")]
        if len(inside) < len(targets) or len(wanted) < len(entries):
            workspace.warn(
                "not-committed",
                "memory that git ignores, or that lies outside the repository, was not committed.",
            )
        if not wanted:
            return None
        _when_index_is_free(git.add, "--", *wanted)
        _when_index_is_free(git.commit, "--quiet", "--only", "-m", message, "--", *wanted)
        return str(git.rev_parse("--short", "HEAD"))


def _when_index_is_free(command: Callable[..., object], *arguments: str) -> None:
    """git fails at once if an editor or another agent is using its index."""
    from git import GitCommandError

    for pause in (0.05, 0.1, 0.2, 0.4, 0.8, 1.6, 0):
        try:
            command(*arguments)
            return
        except GitCommandError as error:
            if not pause or "index.lock" not in str(error.stderr):
                raise
            time.sleep(pause)


def git_path(checkout: Path | None, name: str) -> Path:
    """Where git keeps `hooks`, `info/exclude` and the like, by its settings and worktrees."""
    with repository_at(checkout, f"find git's {name}") as git:
        assert checkout
        return Path(os.path.normpath(checkout / git.rev_parse("--git-path", name)))


def set_setting(checkout: Path, name: str, value: str | None, *, dry_run: bool = False) -> bool:
    """Set one of this clone's git settings, or with None unset it. True if that is a change."""
    with repository_at(checkout, f"set {name}") as git:
        if git.config("--local", "--default", "", "--get", name) == (value or ""):
            return False
        if not dry_run:
            git.config("--local", *(("--unset-all", name) if value is None else (name, value)))
        return True


def paths_ever_tracked(checkout: Path, candidates: Sequence[str]) -> set[str]:
    """Those of `candidates` that some commit behind HEAD has had."""
    with repository_at(checkout, "read the history") as git:
        git.update_environment(GIT_LITERAL_PATHSPECS="1", **NO_FETCHING)
        seen: set[str] = set()
        for start in range(0, len(candidates), 200):
            batch = candidates[start : start + 200]
            names = git.log(
                "--format=",
                "--name-only",
                "-z",
                "--no-renames",
                "--diff-filter=D",
                "HEAD",
                "--",
                *batch,
            )
            seen.update(name.strip("\n") for name in names.split("\0"))
    return {
        path
        for path in candidates
        if path in seen or any(name.startswith(path + "/") for name in seen)
    }
