"""`muse install` and `muse uninstall`: the hosts, all or nothing, and git."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from importlib.util import find_spec
from shutil import which
from typing import Any, NamedTuple

from muse_cli import PROGRAM
from muse_cli.errors import MuseError, UsageError, nearest
from muse_cli.hosts.facts import Host
from muse_cli.hosts.install_parts import HostParts, Part
from muse_cli.hosts.originals import Originals
from muse_cli.hosts.settings import ALLOWED_COMMANDS
from muse_cli.hosts.table import HOSTS
from muse_cli.hosts.user_parts import UserParts, in_home
from muse_cli.setup.git_hooks import install_git
from muse_cli.store.config import CONFIG_FILE
from muse_cli.store.drafts import Change, Draft, edit, remove_empty_folders
from muse_cli.store.homes import user_home
from muse_cli.store.roots import git_folders
from muse_cli.store.workspace import Workspace, project_folder
from muse_cli.text.marked_blocks import set_block
from muse_cli.text.safe import shorten

TARGETS = ("git", *HOSTS)
NOT_ON_PATH = f"`{PROGRAM}` is not on the PATH, so the hooks will do nothing"
PUT_ON_PATH = "Install it with pipx or `uv tool`, or start your agent where it is on the PATH."
NO_SDK = "the MCP server cannot start without its SDK"
GET_SDK = "pip install '/path/to/muse[mcp]'"


class Installation(NamedTuple):
    targets: list[str]
    notes: list[str]  # what the user should know, or still has to do
    changes: tuple[Change, ...]

    def public(self) -> dict[str, Any]:
        return {"targets": self.targets, "notes": self.notes, "changes": self.changes}


def known_targets(names: Sequence[str]) -> list[str]:
    for name in names:
        if name.lower() not in TARGETS:
            hint = f"The nearest is {nearest(name, TARGETS)[0]}. All: {', '.join(TARGETS)}."
            raise UsageError("usage", f"there is no target {shorten(name, 40)!r}", hint)
    return [target for target in TARGETS if target in map(str.lower, names)]


def install(
    workspace: Workspace,
    targets: Sequence[str],
    *,
    remove: bool = False,
    for_user: bool = False,
    mcp: bool | None = None,
    stop: bool | None = None,
    dry_run: bool = False,
) -> Installation:
    """With None for `mcp` or `stop`, that stays as it is."""
    targets = known_targets(targets)
    hosts = [HOSTS[name] for name in targets if name in HOSTS]
    if not hosts and (mcp or stop):
        raise UsageError("usage", "--mcp and --stop are for agents", "Name one, as in: claude")
    if for_user and "git" in targets:
        raise UsageError("usage", "--user is for agents", "Run `muse install git` in each clone.")

    def plan(draft: Draft) -> _Installer:
        installer = _Installer(workspace, draft, for_user)
        if remove:
            installer.remove(hosts)
        else:
            installer.add(hosts, mcp, stop)
        return installer

    notes: list[str] = []
    changes: tuple[Change, ...] = ()
    if "git" in targets:
        edit(workspace, plan, dry_run=True)  # if a host refuses, git's hook stays as it is too
        git = install_git(workspace, remove=remove, dry_run=dry_run)
        notes, changes = list(git.notes), git.changes
    if hosts:
        installer, host_changes = edit(workspace, plan, dry_run=dry_run, automatic=for_user)
        notes, changes = notes + installer.notes, changes + host_changes
        if not dry_run:
            installer.originals.save()
            gone = [change.path for change in host_changes if change.action == "deleted"]
            top = user_home() if for_user else project_folder(workspace)
            remove_empty_folders(map(workspace.locate, gone), top)
    return Installation(targets, list(dict.fromkeys(notes)), changes)


class _Installer:
    def __init__(self, workspace: Workspace, draft: Draft, for_user: bool) -> None:
        self.workspace = workspace
        self.draft = draft
        self.for_user = for_user
        self.parts_of = partial(UserParts if for_user else HostParts, workspace, draft)
        self.originals = Originals(workspace, for_user)
        self.notes: list[str] = []

    def add(self, hosts: Sequence[Host], mcp: bool | None, stop: bool | None) -> None:
        for host in hosts:
            parts = self.parts_of(host)
            before = parts.read(parts.hook_path)
            for part in parts.standard(stop=parts.has_stop() if stop is None else stop):
                self.put(parts, part)
            server = parts.server()
            if mcp is not None or (self.may_hold(parts, server) and parts.has_own_server()):
                (self.take if mcp is False else self.put)(parts, server)
            self.keep_out_of_git(parts, remove=False)
            if parts.read(parts.hook_path) != before:
                self.notes += [f"{host.title}: {note}" for note in self.notes_on(parts)]
        self.drop_spare_blocks()
        if not which(PROGRAM):
            self.notes.append(f"{NOT_ON_PATH}. {PUT_ON_PATH}")
        if mcp and not find_spec("mcp"):
            self.notes.append(f"Run `{GET_SDK}`: {NO_SDK}.")

    def notes_on(self, parts: HostParts) -> Iterator[str]:
        host = parts.host
        if host.hooks.allow_rule:
            names = ", ".join(ALLOWED_COMMANDS)
            yield f"The agent may run these commands of muse without asking: {names}."
        if host.transcripts and self.workspace.config.capture != "off":
            kept = "in the logs" if self.workspace.config.capture == "shared" else "out of git"
            yield (
                f"When a session ends with no handoff, muse reads its transcript in "
                f"{in_home(host, host.transcripts)} and keeps a digest {kept}. "
                f'To stop that, set capture = "off" in {CONFIG_FILE}.'
            )
        if not (self.for_user or parts.block_path()):
            yield "No instruction file was made, as it would hide yours. The brief explains muse."
        yield from host.steps

    def keep_out_of_git(self, parts: HostParts, *, remove: bool) -> None:
        """The host's local settings are each user's own."""
        workspace, name = self.workspace, parts.host.hooks.local_path
        if name and workspace.checkout:
            path = workspace.relative(git_folders(workspace.checkout)[1] / "info" / "exclude")
            self.draft.adopt(path, anywhere=True)
            block = [f"# >>> muse {parts.host.name}", f"**/{name}", "# <<< muse"]
            if not (remove and self.draft.exists(parts.path(name))):
                old = self.draft.read(path)
                if (new := set_block(old, path, block, remove=remove)) != old:
                    self.draft.write(path, new)

    def drop_spare_blocks(self) -> None:
        """Unless some host reads that file, and not its imports."""
        every = (self.parts_of(host) for host in HOSTS.values())
        spares = [(parts, parts.spare_block()) for parts in every if parts.is_installed()]
        needed = {parts.real_path(parts.block_path() or "") for parts, spare in spares if not spare}
        for parts, spare in spares:
            if spare and parts.real_path(spare.path) not in needed:
                self.take(parts, spare)

    def remove(self, hosts: Sequence[Host]) -> None:
        """Hosts share skills and instruction files. Those stay while another host needs them."""
        needed = set()
        for other in HOSTS.values():
            parts = self.parts_of(other)
            if other not in hosts and parts.is_installed():
                needed |= {parts.real_path(part.path) for part in parts.standard(stop=False)}
        for host in hosts:
            parts = self.parts_of(host)
            every = [*parts.without_block(stop=False), *parts.blocks_anywhere()]
            for part in (parts.server(), *every):
                if parts.real_path(part.path) not in needed and self.may_hold(parts, part):
                    self.take(parts, part)
            with suppress(MuseError):
                self.keep_out_of_git(parts, remove=True)

    def may_hold(self, parts: HostParts, part: Part) -> bool:
        """A fault in a file that muse never wrote to is no reason to refuse."""
        with suppress(MuseError):
            return part.path == parts.hook_path or "muse" in parts.read(part.path)
        return False

    def put(self, parts: HostParts, part: Part) -> None:
        old = parts.read(part.path)
        new = part.put(old)
        if new != old:
            if part.take(old) == old:
                original = old if self.draft.exists(part.path) else None
                self.originals.remember(parts.real_path(part.path), part.take(new), original)
            self.draft.write(part.path, new)
        self.mention_users_own(part, new)

    def take(self, parts: HostParts, part: Part) -> None:
        old = parts.read(part.path)
        new = part.take(old)
        if new != old:
            restored = self.originals.restore(parts.real_path(part.path), new)
            # Deleting would take away the user's link, and leave what it leads to.
            if restored is None and not self.workspace.locate(part.path).is_symlink():
                self.draft.delete(part.path)
            else:
                blank = "{}\n" if part.path.endswith(".json") else ""
                self.draft.write(part.path, blank if restored is None else restored)
        self.mention_users_own(part, new)

    def mention_users_own(self, part: Part, text: str) -> None:
        if part.is_users(text):
            self.notes.append(f"{part.path} has your own version of {part.what}, which stays.")
