"""`muse init`, `muse role add` and `muse allow`. Nothing that exists is overwritten."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from muse_cli.errors import MuseError, UsageError
from muse_cli.markdown.document import append_lines
from muse_cli.memory.directives import EVERYONE
from muse_cli.memory.findings import Finding
from muse_cli.memory.l0 import fresh_l0
from muse_cli.memory.l0_findings import judge_l0
from muse_cli.memory.layouts.native import LESSONS
from muse_cli.setup.finding import Found, find_other_memory
from muse_cli.store import trust
from muse_cli.store.config import CONFIG_FILE, has_setting, with_setting
from muse_cli.store.drafts import Change, Draft, edit, edit_own_file
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import is_role_name
from muse_cli.store.roots import NOT_ROLES, find_root
from muse_cli.store.templates import template
from muse_cli.store.workspace import Workspace
from muse_cli.text.lines import Splice, splice, split_lines
from muse_cli.text.safe import shorten
from muse_cli.text.words import fold

_WINDOWS_DEVICES = (
    "con",
    "prn",
    "aux",
    "nul",
    *(f"{a}{n}" for a in ("com", "lpt") for n in range(10)),
)
_RESERVED = (*NOT_ROLES, EVERYONE, "archive", *_WINDOWS_DEVICES)


class Setup(NamedTuple):
    root: str
    roles: list[str]
    default_role: str | None
    logs: int
    open_items: int
    findings: list[Finding]
    git: str  # committed, ignored, tracked (though --private was asked for), or none
    changes: tuple[Change, ...]
    found: Sequence[Found] = ()  # memory in other layouts
    is_team: bool = False

    def public(self) -> dict[str, Any]:
        return {
            "root": self.root,
            "roles": self.roles,
            "default_role": self.default_role,
            "logs": self.logs,
            "open_items": self.open_items,
            "findings": self.findings,
            "git": self.git,
            "sources": list(self.found),
            "changes": self.changes,
        }


class NewRole(NamedTuple):
    role: str
    path: str
    changes: tuple[Change, ...]

    def public(self) -> dict[str, Any]:
        return {"role": self.role, "path": self.path, "changes": self.changes}


class Allowed(NamedTuple):
    allowed: list[str]
    stored_in: str
    changes: tuple[Change, ...]

    def public(self) -> dict[str, Any]:
        return {"allowed": self.allowed, "stored_in": self.stored_in, "changes": self.changes}


def workspace_for_init(start: Path) -> Workspace:
    """The one that is there; else a new one where the logs are, or at the top of the repository."""
    start = Path(os.path.realpath(start))
    root, checkout, main = find_root(start)
    has_logs = (start / "memory").is_dir() and any((start / "memory").glob("[0-9]*"))
    if root is None or (has_logs and not checkout):
        root = start if has_logs else checkout or start
    return Workspace(root, checkout, main)


def init(
    workspace: Workspace,
    roles: Sequence[str] = (),
    *,
    private: bool = False,
    team: bool = False,
    dry_run: bool = False,
) -> Setup:
    wanted = list(dict.fromkeys(map(_valid_name, roles))) or ([] if workspace.roles else ["build"])
    new = [role for role in wanted if role not in workspace.roles]
    every = [*workspace.roles, *new]
    default = (
        wanted[0] if wanted and not workspace.roles else "build" if "build" in every else every[0]
    )
    git = Git(workspace)
    if team and private:
        raise UsageError(
            "usage", "a team shares its memory through git", "Leave out --private or --team."
        )
    found = [] if workspace.config.sources else find_other_memory(workspace)

    def plan(draft: Draft) -> None:
        if private and workspace.checkout:  # first, so that git never sees the memory
            _exclude(workspace, draft)
        draft.adopt(CONFIG_FILE)
        settings = draft.read(CONFIG_FILE)
        if not draft.exists(CONFIG_FILE):
            settings = template("config.toml", role=json.dumps(default, ensure_ascii=False))
        if has_setting(settings, "sources"):  # an empty list is a choice too
            found.clear()
        if globs := [json.dumps(glob, ensure_ascii=False) for one in found for glob in one.globs]:
            listed = "".join(f"  {glob},\n" for glob in globs)
            settings = with_setting(settings, "sources", f"[\n{listed}]")
        if team and not workspace.config.branch_logs:
            settings = with_setting(settings, "branch_logs", "true")
        draft.write(CONFIG_FILE, settings)
        for role in new:
            _write_role(draft, role, git)

    if not dry_run:
        (workspace.root / ".muse").mkdir(exist_ok=True)
    changes = edit(workspace, plan, dry_run=dry_run)[1]
    if dry_run:
        return Setup(
            str(workspace.root),
            every,
            default,
            0,
            0,
            [],
            _git_status(workspace, git, private),
            changes,
            found,
        )
    if workspace.memory_dir == workspace.root / "memory" and not os.path.lexists(
        workspace.memory_dir
    ):
        workspace.memory_dir.mkdir()
    return _survey(workspace.reopened(), git, private, changes)._replace(found=found, is_team=team)


def _survey(workspace: Workspace, git: Git, private: bool, changes: tuple[Change, ...]) -> Setup:
    with Catalog(workspace) as catalog:
        summaries = catalog.summaries
        foreign = map(workspace.source, workspace.foreign_paths)
        logs = len(catalog.log_files()) + sum(one.is_diary for one in foreign)
        items = catalog.items.count_by_role().total()
        for code, message in catalog.faults():
            workspace.warn(code, message)
    readable = [path for path in workspace.roles.values() if path in summaries]
    findings = [
        one for path in readable for one in judge_l0(summaries[path].l0, path, git.latest_tag)
    ]
    status = _git_status(workspace, git, private)
    default = workspace.config.default_role or None
    return Setup(
        str(workspace.root), list(workspace.roles), default, logs, items, findings, status, changes
    )


def _git_status(workspace: Workspace, git: Git, private: bool) -> str:
    if not workspace.checkout:
        return "none"
    folder = (workspace.root / ".muse").relative_to(workspace.top_of_root).as_posix()
    if git.staged_files(folder):
        return "tracked" if private else "committed"
    return "ignored" if private or git.is_ignored(f"{folder}/role.md") else "committed"


def _exclude(workspace: Workspace, draft: Draft) -> None:
    """In git's own exclude list, so that not even a .gitignore line gives the memory away."""
    from muse_cli.store.repository import git_path

    path = workspace.relative(git_path(workspace.checkout, "info/exclude"))
    draft.adopt(path, anywhere=True)
    own = (workspace.root / ".muse", workspace.memory_dir, workspace.root / LESSONS)
    top = workspace.top_of_root
    names = [
        one.relative_to(top).as_posix() for one in own if one.is_relative_to(top) and one != top
    ]
    escaped = [
        "".join(("\\" if letter in "*?[\\" else "") + letter for letter in name) for name in names
    ]
    patterns = [f"/{name}" + ("/" if not name.endswith(".md") else "") for name in escaped]
    patterns = list(filter(str.isprintable, patterns))  # a line break would start another
    missing = [pattern for pattern in patterns if pattern not in split_lines(draft.read(path))]
    if missing:
        draft.write(path, append_lines(draft.read(path), ["# muse: private memory", *missing]))


def add_role(workspace: Workspace, name: str, *, dry_run: bool = False) -> NewRole:
    role = _valid_name(name)

    def plan(draft: Draft) -> str:
        if taken := workspace.reopened().roles.get(role):  # as it is now, under the lock
            message = f"the role {role} exists: {taken}"
            raise MuseError("role-exists", message, f"Start with: muse resume {role}")
        return _write_role(draft, role, Git(workspace))

    path, changes = edit(workspace, plan, dry_run=dry_run)
    return NewRole(role, path, changes)


def _valid_name(name: str) -> str:
    role = fold(name.strip())
    if role in _RESERVED or not is_role_name(role):
        hint = f"Use up to 40 letters, digits, - and _, and none of: {', '.join(_RESERVED[:4])}."
        raise MuseError("bad-role-name", f"{shorten(name, 80)!r} cannot name a role", hint)
    return role


def _write_role(draft: Draft, role: str, git: Git) -> str:
    path = f".muse/{role}.md"
    if not draft.exists(path):
        draft.write(path, template("role.md", role=role, l0=fresh_l0(git.latest_tag)))
    return path


def allow(root: Path, path: str | None, *, remove: bool = False, dry_run: bool = False) -> Allowed:
    """Let the workspace at `root` use `path`. With no path, only list what it may use."""
    store = trust.allow_list_path()
    changes: tuple[Change, ...] = ()
    if path is not None:
        target = os.path.realpath(os.path.expanduser(path))
        if not f"{root}{target}".isprintable():
            raise MuseError("bad-path", "that path has a control character in it", "Rename it.")
        if not remove and not os.path.exists(os.path.dirname(target)):
            raise MuseError(
                "bad-path",
                f"there is nothing at {target}",
                "Check the path, or make the folder first.",
            )
        line = f"{root}\t{target}"

        def change(text: str) -> str:
            lines = split_lines(text)
            if remove:
                return splice(
                    text, [Splice(at, at + 1, []) for at, one in enumerate(lines) if one == line]
                )
            return text if line in lines else splice(text, [Splice(len(lines), len(lines), [line])])

        changes = edit_own_file(store, change, dry_run=dry_run)
    return Allowed([str(one) for one in trust.allowed_paths(root)], str(store), changes)
