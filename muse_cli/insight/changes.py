"""What `watch` sees of a workspace at one moment, and what differs between two moments."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from muse_cli.insight.status import RoleStatus, Status
from muse_cli.store.config import CONFIG_FILE, PATHS_FILE
from muse_cli.store.index.passages import SearchIndex
from muse_cli.store.reading import signature
from muse_cli.store.sources import Listing, list_sources
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import count


class Snapshot(NamedTuple):
    files: Listing
    status: Status


class Event(NamedTuple):
    event: str
    message: str
    path: str | None = None
    role: str | None = None

    def public(self) -> dict[str, Any]:
        return {"event": self.event, "message": self.message, "path": self.path, "role": self.role}


def list_watched(workspace: Workspace) -> Listing:
    files = list_sources(workspace, everything=True)
    for path in (CONFIG_FILE, PATHS_FILE):
        with suppress(OSError):
            files[path] = signature(workspace.locate(path).stat())
    return files


def warm_index(workspace: Workspace, seconds: float) -> int:
    """Index for about `seconds`, and return how many files are left."""
    with SearchIndex(workspace, seconds=seconds) as index:
        return index.unread


def changes_between(old: Snapshot, new: Snapshot) -> list[Event]:
    events = [*_git_changes(old.status, new.status), *_file_changes(old.files, new.files)]
    before = {role.role: role for role in old.status.roles}
    for role in new.status.roles:
        if role.role in before:
            events += _role_changes(before[role.role], role)
    return events


def _git_changes(old: Status, new: Status) -> Iterator[Event]:
    if new.branch != old.branch:
        yield Event("branch", f"on branch {new.branch}" if new.branch else "on no branch")
    elif new.head and new.head != old.head:
        yield Event("commit", f"at commit {new.head[:7]}")
    if new.latest_tag != old.latest_tag:
        yield Event("tag", f"latest tag is {new.latest_tag or 'none'}")


def _file_changes(old: Listing, new: Listing) -> Iterator[Event]:
    for path in sorted(path for path in {*old, *new} if old.get(path) != new.get(path)):
        kind = "created" if path not in old else "deleted" if path not in new else "edited"
        yield Event(kind, f"{kind} {path}", path)


def _role_changes(old: RoleStatus, new: RoleStatus) -> Iterator[Event]:
    def event(kind: str, message: str) -> Event:
        return Event(kind, f"{new.role}: {message}", new.path, new.role)

    if (new.l0, new.freshness) != (old.l0, old.freshness):
        yield event("l0", f"L0 {new.freshness}" + (f": {new.l0}" if new.l0 else ""))
    if new.open_items != old.open_items:
        yield event("items", f"{count(new.open_items, 'open item')} (was {old.open_items})")
    if new.directives != old.directives:
        waiting = count(new.directives, "waiting directive")
        yield event("directives", f"{waiting} (was {old.directives})")
