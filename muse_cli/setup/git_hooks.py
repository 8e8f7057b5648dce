"""`muse install git`: a pre-commit hook that keeps any hook already there, and the merge driver."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

from muse_cli.errors import MuseError
from muse_cli.memory.layouts.native import LESSONS
from muse_cli.store.drafts import Change, Draft, edit, rename
from muse_cli.store.git import Git
from muse_cli.store.reading import read_text
from muse_cli.store.repository import git_path, set_setting
from muse_cli.store.templates import template
from muse_cli.store.workspace import Workspace, git_folders
from muse_cli.text.lines import split_lines
from muse_cli.text.marked_blocks import set_block
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import shell_word

_SHELL = lazy(r"#!\s*\S*?(?:/env\s+)?(?:/|\b)(?:ba|da|z|k)?sh\b")
_EARLIER = "pre-commit.before-muse"
_NEW_HOOK = "#!/bin/sh\n# Made by muse.\n"
_CHAIN = f"""earlier="$(dirname "$0")/{_EARLIER}"
if [ -x "$earlier" ]; then exec "$earlier" "$@"; fi
"""


class Installed(NamedTuple):
    target: str
    notes: list[str]  # what the user should know, or still has to do
    changes: tuple[Change, ...]


def install_git(workspace: Workspace, *, remove: bool = False, dry_run: bool = False) -> Installed:
    hook = git_path(workspace.checkout, "hooks") / "pre-commit"
    assert workspace.checkout
    in_git_folder = hook.parent.resolve().is_relative_to(git_folders(workspace.checkout)[1])
    notes = []
    if not in_git_folder:
        if hook.is_relative_to(workspace.checkout):
            workspace.check_inside(hook.parent)
        if hook.parent.exists() and not hook.parent.is_dir():
            message = f"core.hooksPath is {hook.parent}, which is no folder, so git runs no hooks"
            raise MuseError("no-hooks", message, "Run: git config --unset core.hooksPath")
        if not remove:
            shared = workspace.relative(hook.parent)
            notes.append(f"core.hooksPath puts the hook in {shared}, which may be shared.")
    block = _block(workspace, private=in_git_folder)
    change = _remove_hook if remove else _add_hook
    changes = change(workspace, hook, block, dry_run) + _set_up_merging(workspace, remove, dry_run)
    if not remove and any(one.path.endswith(".gitattributes") for one in changes):
        notes.append("Commit .gitattributes. Each clone runs `muse install git` once for itself.")
    return Installed("git", notes, changes)


def _this_python() -> tuple[str, str]:
    """For git clients with a bare PATH: a test that this installation is still there, and muse."""
    # -P keeps a muse_cli folder in the repository from being imported instead.
    python = f"{shell_word(Path(sys.executable).as_posix())} -P"
    return f'{python} -c "import muse_cli" 2>/dev/null', f"{python} -m muse_cli"


def _folder(workspace: Workspace, path: Path) -> str:
    folder = path.relative_to(workspace.top_of_root).as_posix()
    if not folder.isprintable():
        raise MuseError("bad-path", "the workspace's path has a control character", "Rename it.")
    return folder


def _block(workspace: Workspace, *, private: bool) -> list[str]:
    """Only a hook that no other clone has may name a path of this machine."""
    is_there, muse = _this_python()
    fallback = f'{is_there} || return 2; {muse} "$@"' if private else "return 2"
    folder = shell_word(_folder(workspace, workspace.root))
    return split_lines(template("pre-commit", folder=folder, fallback=fallback))


def _set_up_merging(workspace: Workspace, remove: bool, dry_run: bool) -> tuple[Change, ...]:
    """The attributes travel with the repository. The driver is each clone's own setting."""
    assert workspace.checkout
    is_private = Git(workspace).is_ignored(_folder(workspace, workspace.root / ".muse/role.md"))
    if is_private and not remove:
        return ()
    is_there, muse = (part.replace("%", "%%") for part in _this_python())
    arguments = "merge-driver -- %O %A %B %P"
    driver = (
        f"if command -v muse >/dev/null 2>&1; then muse {arguments}; "
        f"elif {is_there}; then {muse} {arguments}; "
        "else git merge-file -L ours -L base -L theirs %A %O %B; fi"
    )
    shared = workspace.relative(workspace.checkout / ".gitattributes")
    # In a rebase, git reads the attributes of the other branch, which may have none yet.
    own = workspace.relative(git_path(workspace.checkout, "info/attributes"))
    block = _attributes(workspace)

    def plan(draft: Draft) -> None:
        draft.adopt(shared)
        draft.adopt(own, anywhere=True)
        for path in (shared, own):
            old = draft.read(path)
            if new := set_block(old, path, block, remove=remove, at=0):
                draft.write(path, new)
            elif old:
                draft.delete(path)

    changes = edit(workspace, plan, dry_run=dry_run)[1]
    value = None if remove else driver
    if set_setting(workspace.checkout, "merge.muse.driver", value, dry_run=dry_run):
        config = workspace.relative(git_path(workspace.checkout, "config"))
        diff = (
            f"--- a/{config}\n+++ b/{config}\n{'-' if remove else '+'}merge.muse.driver = {driver}"
        )
        changes += (Change(config, "edited", (diff if dry_run else "")),)
    return changes


def _attributes(workspace: Workspace) -> list[str]:
    top, root = workspace.top_of_root, workspace.root
    places = {root / ".muse": "/**/*.md", workspace.memory_dir: "/**/*.md", root / LESSONS: ""}
    lines = []
    for path, rest in places.items():
        if path.is_relative_to(top) and path != top:
            # A pattern ends at a space, and has wildcards of its own.
            name = "".join("?" if one in " *?[\\" else one for one in _folder(workspace, path))
            lines.append(f"/{name}{rest} merge=muse")
    return [f"# >>> muse {_folder(workspace, root)}", *lines, "# <<< muse"]


def _can_take_block(hook: Path) -> bool:
    """A live shell script takes the block itself, since hook managers go by its file name."""
    if hook.is_symlink() or not os.access(hook, os.X_OK):
        return False
    try:
        return bool(_SHELL.match(read_text(hook, hook.name) or ""))
    except MuseError:
        return False


def _add_hook(
    workspace: Workspace, hook: Path, block: list[str], dry_run: bool
) -> tuple[Change, ...]:
    path, earlier = workspace.relative(hook), hook.with_name(_EARLIER)
    moved: tuple[Change, ...] = ()
    if os.path.lexists(hook) and not _can_take_block(hook):
        moved = (rename(workspace, hook, earlier, dry_run=dry_run),)
        if dry_run:
            return (*moved, Change(path, "created", "\n".join(f"+{line}" for line in block)))

    def plan(draft: Draft) -> None:
        draft.adopt(path, anywhere=True)
        text = draft.read(path) or _NEW_HOOK + (_CHAIN if os.path.lexists(earlier) else "")
        # Right under the first line, before the script can exit.
        draft.write(
            path, set_block(text, path, block, at=1), mode=None if draft.exists(path) else 0o755
        )

    return moved + edit(workspace, plan, dry_run=dry_run)[1]


def _remove_hook(
    workspace: Workspace, hook: Path, block: list[str], dry_run: bool
) -> tuple[Change, ...]:
    path, earlier = workspace.relative(hook), hook.with_name(_EARLIER)

    def plan(draft: Draft) -> None:
        draft.adopt(path, anywhere=True)
        text = set_block(draft.read(path), path, block, remove=True)
        if text in (_NEW_HOOK, _NEW_HOOK + _CHAIN):
            draft.delete(path)
        else:
            draft.write(path, text)

    changes = edit(workspace, plan, dry_run=dry_run)[1] if _can_take_block(hook) else ()
    is_free = not os.path.lexists(hook) or any(one.action == "deleted" for one in changes)
    if is_free and os.path.lexists(earlier):
        changes += (rename(workspace, earlier, hook, dry_run=dry_run),)
    return changes
