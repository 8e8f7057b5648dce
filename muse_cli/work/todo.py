"""`muse todo`: the list, and the results of its subcommands."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from muse_cli.memory.item_states import Item
from muse_cli.store.drafts import Change
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import choose_role
from muse_cli.store.workspace import Workspace
from muse_cli.text.words import rewordings
from muse_cli.work.agenda import agenda_of, ranked
from muse_cli.work.history import last_handoff


class TodoList(NamedTuple):
    role: str | None  # None: every role
    today: str
    groups: list[list[Item]]  # most pressing first; a group is an item and its rewordings
    older: int
    other_roles: int
    unlisted_boxes: dict[str, int]  # by path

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
            "unlisted": [{"path": path, "boxes": n} for path, n in self.unlisted_boxes.items()],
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
    children: Sequence[Item] = ()  # they stay open
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {
            "action": self.action,
            "items": self.items,
            "already_closed": self.already_closed,
            "children": list(self.children),
            "changes": self.changes,
        }


class Changed(NamedTuple):
    action: str  # waiting, reopened or edited
    items: list[Item]  # as they now are
    changes: tuple[Change, ...] = ()

    def public(self) -> dict[str, Any]:
        return {"action": self.action, "items": self.items, "changes": self.changes}


def list_todo(
    workspace: Workspace, role: str | None, now: datetime, *, everything: bool = False
) -> TodoList:
    """The role file's items and the recent ones; with `everything`, every role's, of any age."""
    today = now.date().isoformat()
    chosen = choose_role(workspace, role, now) if role is not None or not everything else None
    with Catalog(workspace) as catalog:
        boxes = catalog.unlisted_boxes()
        if everything or chosen is None:
            from muse_cli.work.hints import with_hints
            from muse_cli.work.waiting import with_waits

            items = with_waits(catalog, with_hints(catalog, catalog.items.open(), today, -1), today)
            return TodoList(
                None, today, rewordings(ranked(items), lambda one: one.key), 0, 0, boxes
            )
        handoff = last_handoff(catalog, chosen, Git(workspace).branch, today)
        agenda = agenda_of(catalog, chosen, today, handoff, every_recent=True)
        keys = [item.key for item in agenda.items]
        places = catalog.memo(
            f"rewordings {chosen} {[item.id for item in agenda.items]}",
            lambda: rewordings(range(len(keys)), keys.__getitem__),
        )
    groups = [[agenda.items[place] for place in group] for group in places]
    return TodoList(chosen, today, groups, agenda.unlisted, agenda.other_roles, boxes)


def idle_items(catalog: Catalog, now: datetime, days: int) -> list[Item]:
    """Last mentioned over `days` ago. An undated item has no age, and none that waits is idle."""
    cutoff = (now.date() - timedelta(days=days)).isoformat()
    idle = (
        one
        for one in catalog.items.open(before=cutoff)
        if not (one.checklist and one.in_role_file) and one.until <= cutoff and not one.waits_on
    )
    return sorted(idle, key=lambda item: (item.date, item.path, item.line))
