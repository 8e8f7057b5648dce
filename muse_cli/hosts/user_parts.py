"""What `muse install --user` gives a host: the same parts, among the user's own settings."""

import os
from pathlib import Path

from muse_cli.hosts.facts import Host
from muse_cli.hosts.install_parts import HostParts, Part
from muse_cli.hosts.instruction_block import with_block, without_block
from muse_cli.hosts.table import GOOSE_HINTS, GOOSE_PLUGIN
from muse_cli.store import trust
from muse_cli.store.drafts import Draft
from muse_cli.store.homes import home_of, user_home
from muse_cli.store.workspace import Workspace

_HINT = "If the project has a `.muse/` folder, start with `muse resume`, and end with `muse bye`."


def user_workspace() -> Workspace:
    """muse's own config folder stands in for a project, and no project's rules apply."""
    return Workspace(Path(os.path.realpath(trust.allow_list_path().parent)), None)


def in_home(host: Host, name: str) -> Path:
    home = home_of(host.name)
    if name.startswith("../") and home != user_home() / f".{host.name}":
        name = name[3:]  # what lies beside the usual folder lies inside one that was moved
    return Path(os.path.normpath(user_home() / name[2:] if name[:2] == "~/" else home / name))


class UserParts(HostParts):
    """It writes no instruction block, which every project would have to read."""

    def __init__(self, workspace: Workspace, draft: Draft, host: Host) -> None:
        files = host.user_files
        own = host._replace(
            hooks=host.hooks._replace(path=files.hooks, local_path=""),
            server=host.server._replace(paths=(files.server,)),
            skills=files.skills,
        )
        super().__init__(workspace, draft, own)

    def path(self, name: str) -> str:
        name = f"~/{name}" if name.startswith(GOOSE_PLUGIN) else name
        return in_home(self.host, name).as_posix()

    def read(self, path: str) -> str:
        self.draft.adopt(path, anywhere=True)
        return self.draft.read(path)

    def block_path(self) -> None:
        return None

    def blocks_anywhere(self) -> list[Part]:
        return []

    def spare_block(self) -> None:
        return None

    def hints(self) -> Part:
        path = self.path(GOOSE_HINTS)
        return Part(
            "a hint",
            path,
            lambda text: with_block(text, path, _HINT),
            lambda text: without_block(text, path),
        )
