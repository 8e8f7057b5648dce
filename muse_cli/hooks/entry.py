"""One hook call. Whatever goes wrong, it returns: an exit code would block the user's prompt."""

import os
from contextlib import suppress
from pathlib import Path

from muse_cli.hooks.stdin import Payload, read_payload
from muse_cli.store.roots import find_root

_Found = tuple[Path, Path | None, Path | None]


def run(arguments: list[str]) -> None:
    """`arguments` are `[-C DIR] hook HOST EVENT`. With no workspace, little is even imported."""
    with suppress(BaseException):
        folder, words = None, arguments[1:]
        if arguments[0] == "-C":
            folder, words = arguments[1], arguments[3:]
        payload, fault = read_payload()
        places = [
            Path(os.path.realpath(one)) for one in ([folder] if folder else _folders(payload))
        ]
        began_in = "" if folder else os.environ.get("CLAUDE_PROJECT_DIR", "")
        project = _workspace_at(Path(os.path.realpath(began_in))) if began_in else None
        for here in places:
            if found := _choose(_workspace_at(here), project):
                from muse_cli.hooks.answering import answer

                answer(found, here, words, payload, fault)
                return


def _folders(payload: Payload) -> list[str]:
    """Where the agent works. That need not be where its hooks are run."""
    roots = payload.get("workspace_roots")
    named = [
        payload.get("cwd"),
        payload.get("working_dir"),
        *(roots if type(roots) is list else ()),
    ]
    return [name for name in named if isinstance(name, str) and os.path.isdir(name)] or ["."]


def _workspace_at(folder: Path) -> _Found | None:
    root, checkout, main = find_root(folder)
    return (root, checkout, main) if root and folder.is_dir() else None


def _choose(here: _Found | None, project: _Found | None) -> _Found | None:
    """A session keeps its project wherever the agent goes, and follows it into a worktree."""
    if not (here and project):
        return here or project
    return here if (here[2] or here[1]) == (project[2] or project[1]) and here[1] else project
