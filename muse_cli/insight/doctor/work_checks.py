"""Items and directives that no longer tell the truth."""

from collections.abc import Iterator, Mapping
from datetime import datetime

from muse_cli.errors import nearest
from muse_cli.memory.directives import EVERYONE
from muse_cli.memory.findings import Finding
from muse_cli.memory.item_states import Item
from muse_cli.memory.items import Mention
from muse_cli.memory.source import SourceKind
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.safe import shell_word, shorten
from muse_cli.work.archive import carried_path
from muse_cli.work.tidying import IDLE_DAYS
from muse_cli.work.todo import idle_items


def disagreeing_items(catalog: Catalog) -> Iterator[Finding]:
    """Logs that differ among themselves are history. A role file that differs is a fault."""
    in_files = (one for one in catalog.items.mentions(in_role_file=True) if not one.checklist)
    keys = dict.fromkeys(one.key for one in in_files)
    for thread in (thread for key in keys for thread in catalog.items.threads(key)):
        copies = [one for one in thread.copies if not (one.checklist or one.is_pending)]
        filed = [one for one in copies if one.in_role_file]
        logged = [one for one in copies if not one.in_role_file]
        opened = [one for one in filed + logged[-1:] if one.is_open]
        closed = [one for one in filed + logged[-1:] if not one.is_open]
        if filed and opened and closed:
            yield _disagreement(opened[0], closed[0], thread.id)


def ticked_in_the_archive(catalog: Catalog, texts: Mapping[str, str]) -> Iterator[Finding]:
    """One branch archived a log and carried its items forward, while another ticked one there."""
    workspace = catalog.workspace
    items = catalog.items.open(path=carried_path(workspace))
    carried = {(item.date, item.role, item.key): item for item in items}
    days = {item.date for item in items if item.date}
    by_day: dict[tuple[str, str, str], list[Mention]] = {}
    for path, text in texts.items():
        source = workspace.source(path)
        if source.date in days and source.kind == SourceKind.ARCHIVE:
            for one in workspace.memory_file(path, text).mentions:
                by_day.setdefault((source.date, one.role, one.key), []).append(one)
    for name, copies in by_day.items():
        if name in carried and not any(one.is_open for one in copies):
            yield _disagreement(carried[name], copies[0], carried[name].id)


def _disagreement(opened: Item | Mention, closed: Mention, identity: str) -> Finding:
    message = (
        f'"{shorten(opened.text, 60)}" is open at {opened.path}:{opened.line} '
        f"but closed at {closed.path}:{closed.line}"
    )
    fix = f"muse todo done {identity}"
    return Finding("copies-disagree", "warning", opened.path, opened.line, message, fix)


def directive_faults(catalog: Catalog) -> Iterator[Finding]:
    roles = catalog.workspace.roles
    for directive in catalog.directives:
        waiting = [copy for copy in directive.copies if copy.waits]
        if not waiting:
            continue
        one = waiting[0]
        # A shared strategy file may well speak to roles that only other projects have.
        if directive.to not in (*roles, EVERYONE) and (one.owner or one.project):
            near = f"; the nearest is {nearest(directive.to, roles)[0]}" if roles else ""
            message = f"{directive.id} is sent to {directive.to}, which is no role{near}"
            yield Finding(
                "no-such-role",
                "error",
                one.path,
                one.line,
                message,
                f"muse role add {shell_word(directive.to)}",
            )
        for role in directive.receivers(roles):
            copies = [
                copy for copy in directive.copies if not directive.is_shared or copy.owner == role
            ]
            waits, done = (
                [copy for copy in copies if copy.waits],
                [copy for copy in copies if copy.state == "done"],
            )
            if waits and done:
                one, other = waits[0], done[0]
                message = (
                    f"{directive.id} waits at {one.path}:{one.line} "
                    f"but is done at {other.path}:{other.line}"
                )
                fix = f"muse directive done {shell_word(directive.id)} --role {shell_word(role)}"
                yield Finding("copies-disagree", "warning", one.path, one.line, message, fix)


def idle(catalog: Catalog, now: datetime) -> Iterator[Finding]:
    roles = catalog.workspace.roles
    for item in idle_items(catalog, now, IDLE_DAYS):
        scope = (
            f"--role {shell_word(item.role or next(iter(roles)))}"
            if roles and item.role in ("", *roles)
            else "--all"
        )
        is_foreign = catalog.workspace.source(item.path).is_foreign  # closed only by its id
        which = item.id if is_foreign else f"--older-than {IDLE_DAYS}d {scope}"
        message = f"idle since {item.date}: {shorten(item.text, 80)}"
        yield Finding("idle", "warning", item.path, item.line, message, f"muse todo drop {which}")


def unmarked_checklists(catalog: Catalog) -> Iterator[Finding]:
    """A checklist with ticks in it is in use. One with none is a form to be used again."""
    for path in catalog.workspace.roles.values():
        boxes = {item.line: item for item in catalog.items.open(path=path) if item.checklist}
        if not boxes:
            continue
        ticks = {one.line for one in catalog.items.mentions(path=path) if not one.is_open}
        pieces = catalog.pieces(path)
        sections: dict[int, list[Item | None]] = {}
        heading = 1
        for piece in pieces:
            heading = piece.line if piece.title else heading
            if piece.line in boxes or piece.line in ticks:
                sections.setdefault(heading, []).append(boxes.get(piece.line))
        for line, items in sections.items():
            if len(items) > 1 and all(items) and items[0]:
                message = (
                    f"this looks like a reusable checklist, but its "
                    f"{len(items)} boxes count as open work"
                )
                yield Finding(
                    "checklist", "warning", path, line, message, f"muse todo ignore {items[0].id}"
                )
