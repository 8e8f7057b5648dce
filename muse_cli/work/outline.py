"""How items stand in a list: under their parents, and beside their rewordings."""

from collections.abc import Iterator, Sequence

from muse_cli.memory.item_states import Item
from muse_cli.memory.kinds import Kind
from muse_cli.text.safe import shorten


def in_outline(groups: Sequence[Sequence[Item]]) -> Iterator[tuple[Item, int, bool]]:
    """Each item, its depth, and if it rewords the one above. A parent is as urgent as any part."""
    items = {item.id: item for group in groups for item in group}
    under: dict[str, list[tuple[Item, bool]]] = {}
    for first, *others in groups:
        for item in (first, *others):
            is_rewording = item is not first and not (item.parent_words or first.parent_words)
            if item.parent in items or is_rewording:
                under.setdefault(first.id if is_rewording else item.parent, []).append(
                    (item, is_rewording)
                )
    above = {item.id: holder for holder, held in under.items() for item, _ in held}
    seen: set[str] = set()
    for identity in items:
        climbed = {identity}
        while above.get(identity, identity) not in climbed:
            climbed.add(identity := above[identity])
        ahead = [(items[identity], 0, False)]
        while ahead:
            item, depth, is_rewording = ahead.pop()
            if item.id not in seen:
                seen.add(item.id)
                yield item, depth, is_rewording
                ahead += [(one, depth + 1, flag) for one, flag in reversed(under.get(item.id, ()))]


def item_remarks(item: Item) -> list[str]:
    """What its own words do not say."""
    remarks = [
        "issue" if item.kind == Kind.ISSUE else "",
        item.wait.words if item.is_waiting else "",
        "started" if item.started else "",
        f"under {shorten(item.about.replace('**', '').rstrip(':'), 40)}" if item.about else "",
    ]
    return list(filter(None, remarks))
