"""From an id, or from typed words, to the item that is meant."""

from muse_cli.errors import MuseError
from muse_cli.memory.item_states import Item, open_item
from muse_cli.memory.items import item_id, item_key, item_words
from muse_cli.memory.threads import Thread, in_order, twin_id, unquoted
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.safe import shorten
from muse_cli.text.words import ID_LENGTH, exact_key, words_key

_SHORTEST_PREFIX = 3


def find_threads(catalog: Catalog, identity: str) -> list[Thread]:
    """Open or closed. An item for every role keeps its id when a role takes it up."""
    identity = identity.strip().strip("[],").lower()
    keys = catalog.items.keys_called(identity)
    threads = [thread for key in keys for thread in catalog.items.threads(key)]
    if named := [one for one in threads if identity in (one.id, one.alias)]:
        # An item that was reworded leaves its old ticks behind, with the same id.
        return [one for one in named if open_item(one)] or [max(named, key=_last_said)]
    if taken_up := [one for one in threads if any(copy.id == identity for copy in one.copies)]:
        return taken_up
    stated = catalog.logs.statements(identity=identity, kind="issue", limit=1)
    return [thread for one in stated for thread in threads_worded(catalog, one.role, one.text)]


def find_items(catalog: Catalog, identity: str) -> list[Item]:
    return list(filter(None, map(open_item, find_threads(catalog, identity))))


def threads_worded(catalog: Catalog, role: str, text: str) -> list[Thread]:
    """Those of `role`, or of every role, that have exactly these words."""
    words = item_words(text, catalog.workspace.roles)
    return [
        thread
        for thread in catalog.items.threads(words_key(words))
        if thread.role in (role, "")
        and (
            exact_key(thread.copies[0].words) == exact_key(words)
            or unquoted(thread.copies[0].words) == unquoted(words)
        )
    ]


def own_id_for(catalog: Catalog, role: str, text: str) -> str:
    """For a new item whose words would give it the id of another; else empty."""
    roles = catalog.workspace.roles
    words = item_words(text, roles)
    holders = catalog.items.open(id_prefix=item_id(role, words_key(words)))
    is_taken = any(
        (one.key, exact_key(item_words(one.text, roles)))
        != (item_key(text, roles), exact_key(words))
        for one in holders
    )
    return twin_id(role, words) if is_taken else ""


def one_thread(catalog: Catalog, identity: str, role: str | None = None) -> Thread:
    """By its id, or an open one by the start of it."""
    wanted = identity.strip().strip("[],").lower()
    found = find_threads(catalog, wanted)
    if not found and wanted.isalnum() and len(wanted) < ID_LENGTH:
        begun = catalog.items.open(id_prefix=wanted)
        found = [thread for item in begun[:7] for thread in find_threads(catalog, item.id)]
    found = [one for one in found if open_item(one)] or found
    found = [one for one in found if one.role == role] or found
    if len(found) == 1 and len(wanted) >= _SHORTEST_PREFIX:
        return found[0]
    if found:
        choices = "; ".join(f"{one.id} ({shorten(one.copies[-1].text, 40)})" for one in found[:6])
        message = f"{identity!r} does not name one item for sure"
        raise MuseError("ambiguous-id", message, f"Use one of: {choices}")
    message = f"there is no item {shorten(identity, 40)!r}"
    raise MuseError("unknown-id", message, "Nothing was changed. See: muse todo --all")


def one_open_item(catalog: Catalog, identity: str, role: str | None = None) -> tuple[Thread, Item]:
    thread = one_thread(catalog, identity, role)
    if item := open_item(thread):
        return thread, item
    raise MuseError("closed", f"{thread.id} is closed", f"To open it: muse todo reopen {thread.id}")


def _last_said(thread: Thread) -> tuple[bool, str]:
    return in_order(thread.copies[-1])
