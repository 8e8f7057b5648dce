"""`muse todo`: listing, adding and closing open items."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from muse_cli.errors import MuseError, UsageError
from muse_cli.memory.item_states import Item
from muse_cli.memory.items import Mention, item_id, item_key
from muse_cli.memory.marks import strip_marks
from muse_cli.store.drafts import Change, Draft, edit
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import choose_role, known_role
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import one_line, shorten
from muse_cli.text.words import ID_LENGTH, rewordings
from muse_cli.work.agenda import agenda_of, find_items, ranked, with_hints
from muse_cli.work.history import last_handoff

_SHORTEST_PREFIX = 3


class TodoList(NamedTuple):
    role: str | None  # None: every role
    today: str
    groups: list[list[Item]]  # most pressing first; a group is an item and its rewordings
    older: int
    other_roles: int

    def public(self) -> dict[str, Any]:
        items = [
            {**item.public(), "rewording_of": None if item is group[0] else group[0].id}
            for group in self.groups
            for item in group
        ]
        return {
            "role": self.role,
            "items": items,
            "older": self.older,
            "other_roles": self.other_roles,
        }


class Added(NamedTuple):
    id: str
    text: str
    role: str
    path: str
    line: int
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {
            "id": self.id,
            "text": self.text,
            "role": self.role,
            "path": self.path,
            "line": self.line,
            "changes": self.changes,
        }


class Closed(NamedTuple):
    action: str  # done, dropped or ignored
    items: list[Item]
    already_closed: list[str]  # ids
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {
            "action": self.action,
            "items": self.items,
            "already_closed": self.already_closed,
            "changes": self.changes,
        }


def list_todo(
    workspace: Workspace, role: str | None, now: datetime, *, everything: bool = False
) -> TodoList:
    """The role file's items and the recent ones; with `everything`, every role's, of any age."""
    today = now.date().isoformat()
    chosen = choose_role(workspace, role, now) if role is not None or not everything else None
    with Catalog(workspace) as catalog:
        if everything or chosen is None:
            groups = rewordings(
                ranked(with_hints(catalog, catalog.items.open())), lambda item: item.key
            )
            return TodoList(None, today, groups, 0, 0)
        handoff = last_handoff(catalog, chosen, Git(workspace).branch, today)
        agenda = agenda_of(catalog, chosen, today, handoff, every_recent=True)
        keys = [item.key for item in agenda.items]
        places = catalog.memo(
            f"rewordings {chosen} {[item.id for item in agenda.items]}",
            lambda: rewordings(range(len(keys)), keys.__getitem__),
        )
    groups = [[agenda.items[place] for place in group] for group in places]
    return TodoList(chosen, today, groups, agenda.unlisted, agenda.other_roles)


def add_todo(
    workspace: Workspace, text: str, role: str | None, now: datetime, *, dry_run: bool = False
) -> Added:
    """An item that the role file already has is opened where it stands, not written twice."""
    from muse_cli.memory.entry_format import written_sections
    from muse_cli.memory.headings import priority_in, role_tag
    from muse_cli.memory.item_edits import add_to_do, open_box, set_priority
    from muse_cli.work import writing
    from muse_cli.work.closing import reopen_in_role_files

    role = choose_role(workspace, role, now, writing=True)
    text = one_line(strip_marks(writing.required_text(workspace, text, "item")))
    tagged = role_tag(text, workspace.roles)[0]
    owner = tagged or role
    path = workspace.roles.get(owner, workspace.roles[role])
    key = item_key(open_box(text), workspace.roles)

    def find(draft: Draft) -> Mention | None:
        found = draft.memory_file(path).mentions
        return next(
            (one for one in found if (one.key, one.role, one.is_open) == (key, owner, True)), None
        )

    def plan(draft: Draft) -> Added:
        with Catalog(workspace) as catalog:
            logged = catalog.items.mentions(key=key, role=owner, in_role_file=False)
            if logged and not logged[-1].is_open:  # or that tick would mark it "maybe done"
                writing.log_entry(
                    workspace,
                    draft,
                    now,
                    role,
                    "Reopened",
                    "note",
                    written_sections({"next": [text]}),
                )
            reopen_in_role_files(catalog, draft, owner, key)
        present, priority = find(draft), priority_in(text)
        if present and priority is not None and priority != present.priority:
            draft.write(path, set_priority(draft.read(path), present, priority))
        if not present:
            draft.write(path, add_to_do(draft.read(path), [open_box(text)]))
        if not (mention := find(draft)):
            raise MuseError(
                "empty",
                f"{shorten(text, 60)!r} would not read back as an item",
                "Say what is to be done, in words.",
            )
        return Added(item_id(owner, key), mention.text, owner, path, mention.line)

    added, changes = edit(workspace, plan, dry_run=dry_run)
    return added._replace(changes=changes)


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
    from muse_cli.work.closing import close_everywhere
    from muse_cli.work.writing import new_text

    if not ids:
        raise UsageError("usage", "no item was named", "Give the ids that `muse todo` lists.")
    dropped = new_text(workspace, reason) if drop else None
    chosen = role and known_role(workspace, role)

    def plan(draft: Draft) -> Closed:
        with Catalog(workspace) as catalog:
            named = list(dict.fromkeys(_resolve(catalog, identity, chosen) for identity in ids))
            close_everywhere(
                catalog, draft, [(one.role, one.key) for one in named], dropped=dropped
            )
        items = [one for one in named if isinstance(one, Item)]
        earlier = [one.id for one in named if not isinstance(one, Item)]
        return Closed("dropped" if drop else "done", items, earlier)

    closed, changes = edit(workspace, plan, dry_run=dry_run)
    return closed._replace(changes=changes)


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
    """Drop what was last mentioned over `days` ago. An item with no date has no age, and stays."""
    from muse_cli.work.closing import close_everywhere
    from muse_cli.work.writing import new_text

    chosen = None if everything else choose_role(workspace, role, now, writing=True)
    dropped = new_text(workspace, reason) or f"older than {days} days"

    def plan(draft: Draft) -> Closed:
        with Catalog(workspace) as catalog:
            items = [
                one
                for one in idle_items(catalog, now, days)
                if chosen is None or one.role in (chosen, "")
            ]
            close_everywhere(
                catalog, draft, [(item.role, item.key) for item in items], dropped=dropped
            )
        return Closed("dropped", items, [])

    closed, changes = edit(workspace, plan, dry_run=dry_run)
    return closed._replace(changes=changes)


def idle_items(catalog: Catalog, now: datetime, days: int) -> list[Item]:
    cutoff = (now.date() - timedelta(days=days)).isoformat()
    idle = (
        one for one in catalog.items.open(before=cutoff) if not (one.checklist and one.in_role_file)
    )
    return sorted(idle, key=lambda item: (item.date, item.path, item.line))


def ignore_section(workspace: Workspace, identity: str, *, dry_run: bool = False) -> Closed:
    """Mark the heading over an item, so that its section holds no open items."""
    from muse_cli.memory.item_edits import ignore_around

    def plan(draft: Draft) -> Closed:
        with Catalog(workspace) as catalog:
            item = _resolve(catalog, identity)
            before = [one for one in draft.memory_file(item.path).mentions if one.is_open]
            for mention in [one for one in before if one.key == item.key][:1]:
                draft.write(item.path, ignore_around(draft.read(item.path), mention))
            left = {one.key for one in draft.memory_file(item.path).mentions if one.is_open}
            gone = [one for one in catalog.items.open(path=item.path) if one.key not in left]
        return Closed("ignored", gone, [] if gone else [item.id])

    closed, changes = edit(workspace, plan, dry_run=dry_run)
    return closed._replace(changes=changes)


def _resolve(catalog: Catalog, identity: str, role: str | None = None) -> Item | Mention:
    """An open item, by its id or the start of it; else a closed one, which a retry may name."""
    wanted = identity.strip().strip("[],").lower()
    found: Sequence[Item | Mention] = find_items(catalog, wanted)
    if not found and wanted.isalnum() and len(wanted) < ID_LENGTH:
        found = catalog.items.open(id_prefix=wanted)
    if not found and len(wanted) == ID_LENGTH:
        found = catalog.items.mentions(identity=wanted)[-1:]
    found = [one for one in found if one.role == role] or found
    if len(found) == 1 and len(wanted) >= _SHORTEST_PREFIX:
        return found[0]
    if found:
        choices = "; ".join(f"{one.id} ({shorten(one.text, 40)})" for one in found[:6])
        raise MuseError(
            "ambiguous-id",
            f"{identity!r} does not name one item for sure",
            f"Use one of: {choices}",
        )
    raise MuseError(
        "unknown-id",
        f"there is no item {shorten(identity, 40)!r}",
        "Nothing was changed. See: muse todo --all",
    )
