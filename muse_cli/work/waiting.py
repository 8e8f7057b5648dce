"""What depends on other items and on the day: an item's parent, and whether it waits."""

from collections.abc import Iterable, Iterator

from muse_cli.memory.directive_states import Directive
from muse_cli.memory.item_states import Item
from muse_cli.memory.items import item_key
from muse_cli.memory.waits import Wait
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.words import words_key
from muse_cli.work.finding import find_items, find_threads


def with_waits(catalog: Catalog, items: Iterable[Item], today: str) -> list[Item]:
    """A part of work that waits, waits too."""
    settled = []
    for item in items:
        above = list(ancestors(catalog, item))
        family = [one.id for one in (item, *above)]  # a parent may wait on its own part
        waiting = (one for one in (item, *above) if one.wait.named_id not in family)
        holder = next((one for one in waiting if _holds(catalog, one.wait, today)), None)
        if holder:
            item = item._replace(is_waiting=True, waits_on=holder.waits_on, until=holder.until)
        settled.append(item._replace(parent=above[0].id) if above else item)
    return settled


def ancestors(catalog: Catalog, item: Item) -> Iterator[Item]:
    """The open items that it stands under, nearest first."""
    seen = {item.id}
    while item.parent_words:
        alike = catalog.items.open(key=item_key(item.parent_words, catalog.workspace.roles))
        above = [one for one in alike if one.path == item.path and one.line < item.line]
        found = (
            max(above, key=lambda one: one.line) if above else alike[0] if len(alike) == 1 else None
        )
        if not found or found.id in seen:
            return
        seen.add(found.id)
        yield (item := found)


def children(catalog: Catalog, parents: Iterable[Item]) -> list[Item]:
    ids = {one.id for one in parents}
    nested = (
        item
        for path in sorted({one.path for one in parents})
        for item in catalog.items.open(path=path)
        if item.parent_words and item.id not in ids
    )
    return [item for item in nested if any(one.id in ids for one in ancestors(catalog, item))]


def waits_for(catalog: Catalog, item: Item, other: str) -> bool:
    """Whether `item` cannot go on before the item `other` is closed, by any chain."""
    seen, ahead = {item.id}, [item]
    while ahead and other not in seen:
        one = ahead.pop()
        waits = (each.wait.named_id for each in (one, *ancestors(catalog, one)))
        found = [each for identity in waits if identity for each in find_items(catalog, identity)]
        ahead += [each for each in found if each.id not in seen]
        seen.update(each.id for each in found)
    return other in seen


def circles(catalog: Catalog, items: Iterable[Item]) -> list[tuple[str, str]]:
    """Pairs of ids whose waits, typed by hand or merged, can never end."""
    waits = ((one.id, one.wait.named_id) for one in items if one.is_waiting)
    pairs = {
        (min(own, other), max(own, other))
        for own, other in waits
        if other and any(waits_for(catalog, one, own) for one in find_items(catalog, other))
    }
    return sorted(pairs)


def failure_lead(directive: Directive) -> str:
    """How the item begins that a failure opens for the sender."""
    return f'{directive.id} "{directive.title}" failed in '


def is_unsettled(catalog: Catalog, directive: Directive) -> bool:
    """Somebody has yet to answer it, or a failure of it is still open."""
    if any(copy.waits for copy in directive.copies):
        return True
    lead = words_key(failure_lead(directive))
    return any(one.key.startswith(lead) for one in catalog.items.open(role=directive.sender))


def _holds(catalog: Catalog, wait: Wait, today: str) -> bool:
    """Words hold until their day, if they have one. An item or a directive holds until closed."""
    if not any(wait) or wait.until > today:
        return any(wait)
    if identity := wait.named_id:
        if find_threads(catalog, identity):
            return bool(find_items(catalog, identity))
        if named := [one for one in catalog.directives if one.is_called(identity)]:
            return any(is_unsettled(catalog, one) for one in named)
        if wait.on != identity:  # it was an item, and has been archived or forgotten
            return False
    return bool(wait.on) and not wait.until
