"""What a tool knows of the call that it answers."""

import os
from datetime import datetime
from typing import NamedTuple

from muse_cli.store.roles import choose_role, implied_role
from muse_cli.store.workspace import Workspace


class Request(NamedTuple):
    workspace: Workspace  # opened for this call, so it is as the files are now
    now: datetime
    host_id: str  # empty if the client does not say which conversation is calling
    resumed: dict[str, str]  # by host id, the role last resumed through this server

    def role(self, name: str | None, *, writing: bool = False) -> str:
        """As for a command. But where no id tells two agents apart, each has its own server."""
        if name is None and not os.environ.get("MUSE_ROLE", "").strip():
            own = self.resumed.get(self.host_id)
            name = own if own in self.workspace.roles else None
        return choose_role(self.workspace, name, self.now, writing=writing, host_id=self.host_id)

    @property
    def has_role(self) -> bool:
        """Whether anything says which role is calling."""
        implied = implied_role(self.workspace, self.now, host_id=self.host_id)
        return bool(implied or self.resumed.get(self.host_id) in self.workspace.roles)
