"""Closing and reopening every copy of an item."""

from collections.abc import Iterable
from typing import NamedTuple

from muse_cli.memory.headings import role_tag
from muse_cli.memory.item_edits import close_items, reopen_item
from muse_cli.memory.item_states import in_order
from muse_cli.memory.items import Mention, item_key
from muse_cli.store.drafts import Draft
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.safe import shell_word
from muse_cli.text.words import ID_LENGTH
from muse_cli.work.agenda import find_items
from muse_cli.work.writing import new_text


class Done(NamedTuple):
    words: str
    item: tuple[str, str] | None  # the role and key of the item that it names


def resolve_done(catalog: Catalog, role: str, text: str) -> Done:
    """An item's id or exact words name it. Other words are simply logged."""
    roles = catalog.workspace.roles
    identity = text.strip("[]").lower()
    if len(identity) == ID_LENGTH and identity.isalnum():
        items = find_items(catalog, identity)
        mine = [item for item in items if item.role in (role, "")] or items
        found = mine or catalog.items.mentions(identity=identity)
        if len({(one.role, one.key) for one in found}) == 1:
            one = found[0]
            needs_tag = one.role not in (role, "") and not role_tag(one.text, roles)[0]
            words = new_text(catalog.workspace, (f"[{one.role}] " if needs_tag else "") + one.text)
            return Done(words, (one.role, one.key))
        if any(character.isdigit() for character in identity):
            catalog.workspace.warn(
                "unknown-id", f"{text} is no item's id, so it was logged as words."
            )
    if len(text) < 16 and any(one.is_called(text) for one in catalog.directives):
        close = f"muse directive done {shell_word(text)} --role {shell_word(role)}"
        catalog.workspace.warn(
            "directive", f"{text} is a directive. If it still waits, run: {close}"
        )
    key, owner = item_key(text, roles), role_tag(text, roles)[0] or role
    is_item = any(one.is_open for one in catalog.items.mentions(key=key, role=owner))
    return Done(text, (owner, key) if is_item else None)


def close_everywhere(
    catalog: Catalog, draft: Draft, wanted: Iterable[tuple[str, str]], *, dropped: str | None = None
) -> None:
    """Close every open copy of each (role, key).

    The deciding copies go last, so that an item stays open, and findable, until all are closed.
    """
    roles_by_key: dict[str, set[str]] = {}
    for role, key in wanted:
        roles_by_key.setdefault(key, {""}).add(role)

    def is_wanted(mention: Mention) -> bool:
        return bool(mention.is_open) and mention.role in roles_by_key.get(mention.key, ())

    copies = [
        one for key in roles_by_key for one in catalog.items.mentions(key=key) if is_wanted(one)
    ]
    for path in reversed(dict.fromkeys(one.path for one in sorted(copies, key=in_order)[::-1])):
        found = filter(is_wanted, draft.memory_file(path).mentions)
        draft.write(path, close_items(draft.read(path), found, dropped=dropped))


def reopen_in_role_files(catalog: Catalog, draft: Draft, role: str, key: str) -> bool:
    """A role file overrules the logs, so an item that it has ticked must be unticked there."""
    paths = {one.path for one in catalog.items.mentions(key=key, role=role, in_role_file=True)}
    copies = [
        one
        for path in sorted(paths)
        for one in draft.memory_file(path).mentions
        if (one.key, one.role) == (key, role)
    ]
    if not copies or any(copy.is_open for copy in copies):
        return False
    draft.write(copies[-1].path, reopen_item(draft.read(copies[-1].path), copies[-1]))
    return True
