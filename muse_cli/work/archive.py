"""`muse archive`: finished text is moved, never deleted, and open work stays in sight."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, NamedTuple

from muse_cli.errors import MuseError
from muse_cli.markdown.document import append_lines
from muse_cli.memory.archiving import (
    Needed,
    Part,
    add_to_archive,
    finished_parts,
    live_work,
    split_off,
)
from muse_cli.memory.layouts.native import ROLE_ARCHIVE
from muse_cli.store.archived import record_of
from muse_cli.store.drafts import Change, Draft, edit
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.replacing import EditedMeanwhileError
from muse_cli.store.roles import known_role
from muse_cli.store.sources import list_sources
from muse_cli.store.workspace import Workspace
from muse_cli.text.tokens import estimate_tokens
from muse_cli.work.carrying import carried_lines, items_to_carry
from muse_cli.work.old_logs import old_logs, out_of_use

_ARCHIVE_CHARACTERS = 500_000  # then a new file begins, long before the size limit


class ArchivedRole(NamedTuple):
    role: str
    path: str
    archive: str | None
    tokens_before: int
    tokens_after: int
    moved: list[str]  # the title or first words of each part

    def public(self) -> dict[str, Any]:
        return {
            "role": self.role,
            "path": self.path,
            "archive": self.archive,
            "tokens_before": self.tokens_before,
            "tokens_after": self.tokens_after,
            "moved": self.moved,
        }


class Archived(NamedTuple):
    roles: list[ArchivedRole]
    logs: list[str]  # where each log now is
    logs_kept: int  # old, yet still needed by a brief
    carried_forward: int
    carried_to: str | None
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {
            "roles": self.roles,
            "logs": self.logs,
            "logs_kept": self.logs_kept,
            "carried_forward": self.carried_forward,
            "carried_to": self.carried_to,
            "changes": self.changes,
        }


def archive(
    workspace: Workspace,
    role: str | None,
    now: datetime,
    *,
    received: bool = False,
    dry_run: bool = False,
) -> Archived:
    """Every over-budget role file, or one role's, and the old logs."""
    roles = list(workspace.roles) if role is None else [known_role(workspace, role)]
    branch = Git(workspace).branch

    def plan(draft: Draft) -> Archived:
        with Catalog(workspace) as catalog:
            readable = [one for one in roles if workspace.roles[one] in catalog.summaries]
            results = [_archive_role(catalog, draft, one, now, received) for one in readable]
            return _archive_logs(catalog, draft, now, branch)._replace(roles=results)

    archived, changes = edit(workspace, plan, dry_run=dry_run)
    return archived._replace(changes=changes)


def archivable(catalog: Catalog, role: str, text: str, *, received: bool = False) -> list[Part]:
    workspace = catalog.workspace
    keys = catalog.items.keys_open_anywhere(workspace.roles[role])
    waiting = {copy.id for one in catalog.directives for copy in one.copies if copy.waits}
    return finished_parts(
        workspace.memory_file(workspace.roles[role], text), Needed(keys, waiting), received=received
    )


def carried_path(workspace: Workspace) -> str:
    return workspace.relative(workspace.memory_dir / "open-items.md")


def _archive_role(
    catalog: Catalog, draft: Draft, role: str, now: datetime, received: bool
) -> ArchivedRole:
    workspace = catalog.workspace
    path = workspace.roles[role]
    text = draft.read(path)
    tokens = estimate_tokens(text)
    unchanged = ArchivedRole(role, path, None, tokens, tokens, [])
    if not (parts := archivable(catalog, role, text, received=received)):
        return unchanged
    names = (
        f"{ROLE_ARCHIVE}/{role}{f'-{number}' if number > 1 else ''}.md"
        for number in range(1, 10_000)
    )
    destination = _archive_file(draft, names)
    rest, moved = split_off(text, parts, destination)
    if live_work(workspace.memory_file(path, rest)) != live_work(draft.memory_file(path)):
        workspace.warn(
            "not-archived",
            f"{path} was left as it is: moving its finished "
            f"text would change how its open work reads.",
        )
        return unchanged
    draft.write(
        destination, add_to_archive(draft.read(destination), moved, path, now.date().isoformat())
    )
    draft.write(path, rest)
    return ArchivedRole(
        role, path, destination, tokens, estimate_tokens(rest), [part.title for part in parts]
    )


def _archive_file(draft: Draft, names: Iterator[str]) -> str:
    return next(name for name in names if len(draft.read(name)) < _ARCHIVE_CHARACTERS)


def _archive_logs(catalog: Catalog, draft: Draft, now: datetime, branch: str) -> Archived:
    workspace = catalog.workspace
    old = old_logs(catalog, now.date())
    going = out_of_use(catalog, old, now.date(), branch)
    carried = items_to_carry(catalog, going)
    carried_to = carried_path(workspace)
    places = {
        path: _place_for(workspace, draft, path)
        for path in old
        if path in going and draft.exists(path)
    }
    # Items were chosen from the catalog. One that was typed since must not leave with its log.
    listing = list_sources(workspace) if places else {}
    if any(listing.get(path) != catalog.listing.get(path) for path in places):
        raise EditedMeanwhileError
    if carried:
        title = [] if draft.read(carried_to).strip() else ["# Open items from archived logs", ""]
        draft.write(
            carried_to,
            append_lines(draft.read(carried_to), title + carried_lines(draft, carried, places)),
        )
    if places:
        moved = {
            place: (
                len(draft.read_bytes(path) or b""),
                [one.id for one in catalog.items.mentions(path=path) if one.is_open],
            )
            for path, place in places.items()
        }
        record, text = record_of(workspace, moved)
        draft.adopt(record)
        draft.write(record, text)
    # Oldest first: after a kill, no tick has left while the box that it closes is still here.
    for path, place in places.items():
        draft.move(path, place)
    return Archived(
        [],
        list(places.values()),
        len(old) - len(places),
        len(carried),
        carried_to if carried else None,
    )


def _place_for(workspace: Workspace, draft: Draft, path: str) -> str:
    """The log's own name in the archive, unless another text has it."""
    inside = workspace.locate(path).relative_to(workspace.memory_dir)
    for number in range(1, 1000):
        name = inside.with_stem(inside.stem + (f"-{number}" if number > 1 else ""))
        place = workspace.relative(workspace.memory_dir / "archive" / name)
        if not draft.exists(place) or draft.read(place) == draft.read(path):
            return place
    raise MuseError("in-the-way", f"the archive has no free name for {path}", "Rename that log.")
