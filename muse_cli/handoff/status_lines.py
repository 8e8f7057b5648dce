"""`muse l0`: listing, setting, checking and mending the status lines."""

import os
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from muse_cli.errors import MuseError, UsageError
from muse_cli.memory.findings import Finding
from muse_cli.memory.l0 import (
    L0,
    StatusLine,
    fit,
    fresh_l0,
    read_l0,
    remove_extra_l0,
    set_version,
    status_line,
    with_version,
    write_l0,
)
from muse_cli.memory.l0_findings import judge_l0
from muse_cli.store.drafts import Change, Draft, edit
from muse_cli.store.git import Git
from muse_cli.store.reading import decode
from muse_cli.store.roles import implied_role, known_role
from muse_cli.store.roots import find_root
from muse_cli.store.workspace import Workspace, is_role_file, open_workspace
from muse_cli.text.safe import shell_word
from muse_cli.text.versions import Tag, leading_version
from muse_cli.text.words import fold


class Lines(NamedTuple):
    l0: list[StatusLine]

    def public(self) -> dict[str, Any]:
        return {"l0": self.l0}


class Rewrite(NamedTuple):
    role: str
    before: str | None
    after: str
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {
            "role": self.role,
            "before": self.before,
            "after": self.after,
            "changes": self.changes,
        }


class Check(NamedTuple):
    ok: bool
    latest_tag: str | None
    findings: list[Finding]
    remedies: list[str]  # the commands that mend a refusal, in order
    fixed: tuple[Rewrite, ...] = ()
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "latest_tag": self.latest_tag,
            "findings": self.findings,
            "remedies": self.remedies,
            "fixed": self.fixed,
            "changes": self.changes,
        }


def list_l0(workspace: Workspace, now: datetime) -> Lines:
    if workspace.config.branch_logs:
        from muse_cli.store.index.catalog import Catalog
        from muse_cli.work.lagging import current_l0

        with Catalog(workspace) as catalog:
            current = {
                role: current_l0(catalog, role, f"{now:%Y-%m-%d}") for role in workspace.roles
            }
    else:
        current = {role: _read(workspace, path) for role, path in workspace.roles.items()}
    return Lines([status_line(role, path, current[role]) for role, path in workspace.roles.items()])


def _read(workspace: Workspace, path: str) -> L0 | None:
    try:
        return read_l0(workspace.read(path) or "")
    except MuseError as error:
        workspace.warn_of(error)
        return None


def set_l0(
    workspace: Workspace,
    name: str,
    now: datetime,
    priority: str | None,
    status: str | None,
    *,
    version: str | None = None,
    dry_run: bool = False,
) -> Rewrite:
    """With no `version`, it rises to the latest tag. Words that go are kept in today's log."""
    from muse_cli.work.l0_refresh import refresh_l0
    from muse_cli.work.writing import keep_in_log, kept_l0_lines, new_text

    role = known_role(workspace, name)
    path, tag = workspace.roles[role], Git(workspace).latest_tag
    priority, status = (text and new_text(workspace, text) for text in (priority, status))
    wanted = None if version is None else leading_version(version.strip())
    if version is not None and not (wanted and version.strip().endswith(wanted.text)):
        raise UsageError("usage", f"{version[:40]!r} is not a version", "Write it like v1.4.0.")

    def plan(draft: Draft) -> Rewrite:
        old = read_l0(draft.read(path))
        text = (old and old.text) or fresh_l0(tag)
        floor = tag.version if tag and not wanted else None
        text = set_version(text, wanted) if wanted else text
        words, kept = refresh_l0(text, floor, priority, status, None)
        keep_in_log(workspace, draft, now, role, kept_l0_lines(kept))
        draft.write(path, write_l0(draft.read(path), words))
        return Rewrite(role, old.text if old else None, words)

    rewrite, changes = edit(workspace, plan, dry_run=dry_run)
    return rewrite._replace(changes=changes)


def workspaces_to_commit(start: Path) -> list[Workspace]:
    """A hook runs at the top of the repository. The workspace may be below that, or gone."""
    root, checkout, main = find_root(start.resolve())
    if root or not checkout:
        return [open_workspace(start)]
    roles = Git(Workspace(checkout, checkout, main)).files_named(".muse/*.md")
    return [
        open_workspace(folder)
        for folder in sorted({one.parent.parent for one in roles if one.exists()})
    ]


def check_l0(
    workspace: Workspace,
    now: datetime,
    *,
    only: str | None = None,
    staged: bool = False,
    strict: bool = False,
    fix: bool = False,
    dry_run: bool = False,
) -> Check:
    if dry_run and not fix:
        raise UsageError("usage", "--dry-run goes with --fix", "The check alone changes nothing.")
    git = Git(workspace)
    roles = {
        role: workspace.roles[role]
        for role in ([known_role(workspace, only)] if only else workspace.roles)
    }
    tag = git.latest_tag
    fixed, changes = _fix(workspace, roles, tag, now, dry_run) if fix else ((), ())
    if staged:
        findings, remedies = _check_staged(workspace, git, roles, now, strict)
    else:
        findings = [one for path in roles.values() for one in _judge_disk(workspace, path, tag)]
        if dry_run:
            findings = [one for one in findings if one.code in ("ahead", "unreadable")]
        if not tag and roles and git.is_shallow:
            cause = (
                "cannot tell whether L0 is stale: this shallow clone has no version tag in reach"
            )
            first = next(iter(roles.values()))
            findings.append(
                Finding("shallow", "error", first, 1, cause, "git fetch --unshallow --tags")
            )
        remedies = list(
            dict.fromkeys(
                one.fix for one in findings if one.fix and (strict or one.level == "error")
            )
        )
    ok = not any(strict or finding.level == "error" for finding in findings)
    return Check(ok, tag.name if tag else None, findings, remedies, fixed, changes)


def _judge_disk(workspace: Workspace, path: str, tag: Tag | None) -> list[Finding]:
    try:
        return judge_l0(read_l0(workspace.read(path) or ""), path, tag)
    except MuseError as error:
        return [_unreadable(path, error)]


def _unreadable(path: str, error: MuseError) -> Finding:
    return Finding("unreadable", "error", path, 1, error.message, error.hint)


def _check_staged(
    workspace: Workspace, git: Git, roles: dict[str, str], now: datetime, strict: bool
) -> tuple[list[Finding], list[str]]:
    """Judge what is about to be committed. Nobody is blocked by a colleague's role."""
    folder = (workspace.root / ".muse").relative_to(workspace.top_of_root).as_posix()
    blobs = {
        f".muse/{name}": blob
        for path, blob in git.staged_files(folder).items()
        if is_role_file(name := path.removeprefix(folder + "/"))
    }
    changed = {".muse/" + path.removeprefix(folder + "/") for path in git.staged_changes(folder)}
    current = fold(implied_role(workspace, now) or "build")
    on_index_only = blobs.keys() - workspace.roles.values()
    findings, remedies, to_add = [], [], []
    is_here = Path.cwd().resolve().is_relative_to(workspace.root) or folder == ".muse"
    elsewhere = "" if is_here else f" -C {shell_word(folder.removesuffix('/.muse'))}"
    for path in sorted({*roles.values(), *on_index_only}):
        role = fold(path.removeprefix(".muse/")[:-3])
        if path in blobs:
            found = _judge_blob(git, path, blobs[path])
        else:
            found = _judge_disk(workspace, path, git.latest_tag)
        # A team's branch leaves the line alone, and it catches up after the merge.
        may_lag = found and workspace.config.branch_logs and not git.is_on_default_branch
        if (role != current or may_lag) and path not in changed:
            found = [finding._replace(level="warning") for finding in found]
        findings += found
        if any(one.fix and (strict or one.level == "error") for one in found):
            on_disk = _judge_disk(workspace, path, git.latest_tag)
            remedies += [one.fix for one in on_disk if one.code == "ahead" and strict]
            if any(one.code != "ahead" for one in on_disk):
                remedies.append(f"muse{elsewhere} l0 check --fix --role {shell_word(role)}")
            if path in blobs:
                to_add.append(
                    shell_word(os.path.relpath(workspace.locate(path)).replace(os.sep, "/"))
                )
    # `git commit FILE` builds an index of its own, without what was added before.
    is_partial = "next-index" in os.environ.get("GIT_INDEX_FILE", "")
    adding = "git commit --include YOUR-FILES" if is_partial else "git add"
    return findings, remedies + ([f"{adding} {' '.join(to_add)}"] if to_add else [])


def _judge_blob(git: Git, path: str, blob: str) -> list[Finding]:
    try:
        text = decode(git.run("cat-file", "blob", blob) or b"", path).text
    except MuseError as error:
        return [_unreadable(path, error)]
    return judge_l0(read_l0(text), path, git.latest_tag)


def _fix(
    workspace: Workspace, roles: dict[str, str], tag: Tag | None, now: datetime, dry_run: bool
) -> tuple[tuple[Rewrite, ...], tuple[Change, ...]]:
    from muse_cli.work.writing import keep_in_log, kept_l0_lines

    def plan(draft: Draft) -> tuple[Rewrite, ...]:
        mended = {}
        if workspace.config.branch_logs and Git(workspace).is_on_default_branch:
            from muse_cli.store.index.catalog import Catalog
            from muse_cli.work.catching_up import catch_up

            with Catalog(workspace) as catalog:
                catch_up(catalog, draft, now)
        for role, path in roles.items():
            if all(
                one.code in ("ahead", "unreadable") for one in _judge_disk(workspace, path, tag)
            ):
                continue
            old = read_l0(draft.read(path))
            text, kept = remove_extra_l0(draft.read(path))
            whole = (old and old.text) or fresh_l0(tag)
            whole = with_version(whole, tag.version) if tag else whole
            words = fit(whole)
            keep_in_log(
                workspace,
                draft,
                now,
                role,
                kept_l0_lines(([old.text] if words != whole else []) + kept if old else []),
            )
            mended[path] = (
                write_l0(text, words, move_home=True),
                Rewrite(role, old.text if old else None, words),
            )
        for path, (text, _) in mended.items():
            draft.write(path, text)
        return tuple(rewrite for _, rewrite in mended.values())

    return edit(workspace, plan, dry_run=dry_run)
