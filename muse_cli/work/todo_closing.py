"""`muse todo done`, `drop` and `ignore`."""

from collections.abc import Sequence
from datetime import datetime

from muse_cli.errors import UsageError
from muse_cli.memory.entry_format import Marker, written_sections
from muse_cli.memory.item_edits import ignore_around
from muse_cli.memory.item_states import open_item
from muse_cli.memory.threads import Thread
from muse_cli.store.drafts import Draft, edit
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import choose_role, known_role
from muse_cli.store.workspace import Workspace
from muse_cli.work.catching_up import must_defer
from muse_cli.work.closing import Done, close_everywhere, ids_to_log
from muse_cli.work.finding import find_threads, one_thread
from muse_cli.work.outlook import refresh_status_lines
from muse_cli.work.todo import Closed, idle_items
from muse_cli.work.waiting import children
from muse_cli.work.writing import log_entry, new_text


def close_todo(
    workspace: Workspace,
    ids: Sequence[str],
    now: datetime,
    *,
    role: str | None = None,
    drop: bool = False,
    reason: str = "",
    dry_run: bool = False,
) -> Closed:
    """Close every open copy. One unknown or ambiguous id, and nothing changes."""
    require_ids(ids)
    dropped = new_text(workspace, reason) if drop else None
    chosen = role and known_role(workspace, role)

    def plan(draft: Draft) -> Closed:
        with Catalog(workspace) as catalog:
            named = {one.id: one for one in (one_thread(catalog, name, chosen) for name in ids)}
            return _close(catalog, draft, now, list(named.values()), dropped)

    closed, changes = edit(workspace, plan, dry_run=dry_run)
    return closed._replace(changes=changes)


def require_ids(ids: Sequence[str]) -> None:
    if not ids:
        raise UsageError("usage", "no item was named", "Give the ids that `muse todo` lists.")


def drop_older(
    workspace: Workspace,
    days: int,
    role: str | None,
    now: datetime,
    *,
    everything: bool = False,
    reason: str = "",
    dry_run: bool = False,
) -> Closed:
    """Another tool's files are left alone: an item in one is closed only by its id."""
    chosen = None if everything else choose_role(workspace, role, now, writing=True)
    dropped = new_text(workspace, reason) or f"older than {days} days"

    def plan(draft: Draft) -> Closed:
        with Catalog(workspace) as catalog:
            threads = [
                thread
                for item in idle_items(catalog, now, days)
                if chosen is None or item.role in (chosen, "")
                for thread in find_threads(catalog, item.id)
                if not any(workspace.source(one.path).is_foreign for one in thread.copies)
            ]
            return _close(catalog, draft, now, threads, dropped)

    closed, changes = edit(workspace, plan, dry_run=dry_run)
    return closed._replace(changes=changes)


def _close(
    catalog: Catalog, draft: Draft, now: datetime, threads: Sequence[Thread], dropped: str | None
) -> Closed:
    items = list(filter(None, map(open_item, threads)))
    if dropped is None and must_defer(catalog, Git(catalog.workspace)):
        _log_as_done(catalog, draft, now, threads)
    else:
        close_everywhere(draft, threads, dropped=dropped)
    refresh_status_lines(catalog, draft, now, items)
    gone = {item.id for item in items} if dropped is not None else set()
    for one in catalog.items.open(has_wait=True) if gone else ():
        if one.wait.named_id in gone and one.id not in gone:
            cause = f"{one.id} waited on {one.wait.named_id}, and is now ready to start."
            catalog.workspace.warn(
                "wait-ended", f"{cause} If it is off too: muse todo drop {one.id}"
            )
    earlier = [one.id for one in threads if not open_item(one)]
    action = "done" if dropped is None else "dropped"
    return Closed(action, items, earlier, children(catalog, items))


def _log_as_done(catalog: Catalog, draft: Draft, now: datetime, threads: Sequence[Thread]) -> None:
    """Another tool reads its own file, and no log. So its boxes are ticked at once."""
    workspace = catalog.workspace
    for thread, item in zip(threads, map(open_item, threads), strict=True):
        if any(workspace.source(one.path).is_foreign for one in thread.copies):
            close_everywhere(draft, [thread])
        elif item:
            role = thread.role or choose_role(workspace, None, now)
            done = Done(new_text(workspace, item.text), thread)
            sections = written_sections({"done": [done.words]}, ids_to_log([done]))
            log_entry(
                workspace, draft, now, role, "Done", Marker("note", is_pending=True), sections
            )


def ignore_section(workspace: Workspace, identity: str, *, dry_run: bool = False) -> Closed:
    """Mark the heading over an item, so that its section holds no open items."""

    def plan(draft: Draft) -> Closed:
        with Catalog(workspace) as catalog:
            thread = one_thread(catalog, identity)
            place = open_item(thread) or thread.copies[-1]
            for mention in draft.memory_file(place.path).mentions:
                if mention.is_open and mention.line == place.line:
                    draft.write(place.path, ignore_around(draft.read(place.path), mention))
            left = {one.line for one in draft.memory_file(place.path).mentions if one.is_open}
            gone = [one for one in catalog.items.open(path=place.path) if one.line not in left]
        return Closed("ignored", gone, [] if gone else [thread.id])

    closed, changes = edit(workspace, plan, dry_run=dry_run)
    return closed._replace(changes=changes)
