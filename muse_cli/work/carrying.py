"""Open items on their way out of a log that is archived: whole, and with the same ids."""

from collections.abc import Mapping
from functools import cache
from itertools import groupby
from textwrap import dedent

from muse_cli.memory.escaping import inline_text, list_text
from muse_cli.memory.headings import Context, date_in, subject_in
from muse_cli.memory.item_edits import open_box
from muse_cli.memory.item_states import Item, open_item
from muse_cli.memory.items import Mention, item_id, item_words
from muse_cli.memory.kinds import Kind
from muse_cli.memory.markers import id_marker
from muse_cli.memory.memory_file import MemoryFile
from muse_cli.memory.threads import Thread, in_order, threads_of
from muse_cli.store.drafts import Draft
from muse_cli.store.index.catalog import Catalog


def items_to_carry(catalog: Catalog, going: set[str]) -> list[Item]:
    """A log whose leaving would change an item in any other way is taken out of `going`."""
    families = {one.key for one in catalog.items.mentions_of_keys_ever_open() if one.path in going}
    threads = {key: catalog.items.threads(key) for key in families}
    while True:
        carried: list[Item] = []
        needed: set[str] = set()
        for family in threads.values():
            lost = _lost_with(family, going)
            if lost is None:
                needed.update(one.path for thread in family for one in thread.copies)
            else:
                carried += lost
        if going.isdisjoint(needed):
            return sorted(carried, key=lambda item: (item.date, item.path, item.line))
        going -= needed


def _lost_with(family: list[Thread], going: set[str]) -> list[Item] | None:
    """The items that must be carried; None if carrying would not keep all as it is."""
    before = [(thread, item) for thread in family if (item := open_item(thread))]
    lost = [(thread, item) for thread, item in before if item.path in going]
    staying = {one for thread in family for one in thread.copies if one.path not in going}
    staying.update(_as_carried(thread, item) for thread, item in lost)
    after = map(open_item, threads_of(sorted(staying, key=in_order)) if staying else ())
    is_same = {_state(item) for item in after if item} == {_state(item) for _, item in before}
    return [item for _, item in lost] if is_same else None


def _as_carried(thread: Thread, item: Item) -> Mention:
    copy = next(one for one in thread.copies if (one.path, one.line) == (item.path, item.line))
    return copy._replace(
        id=item.id,
        names_id=item.id != item_id(item.role, item.key),
        role=item.role,
        priority=item.priority,
        waits_on=item.waits_on,
        until=item.until,
    )


def _state(item: Item) -> tuple[object, ...]:
    return item.id, item.priority, item.wait


def carried_lines(draft: Draft, items: list[Item], places: Mapping[str, str]) -> list[str]:
    """Under headings that give each item the same role, date, priority and subject."""
    file_at = cache(draft.memory_file)
    contexts = cache(lambda path: {one.block.start + 1: one.context for one in file_at(path).spans})
    items = [_with_whole_subject(item, contexts(item.path)[item.line]) for item in items]
    lines: list[str] = []
    for (headings, path), group in groupby(items, lambda item: (_headings(item), item.path)):
        lines += ["", headings[0], f"From `{places[path]}`", "", *headings[1:]]
        above: list[str] = []  # the words of the items that the next one may stand under
        for item in group:
            file = file_at(path)
            if item.parent_words in above:
                del above[above.index(item.parent_words) + 1 :]
            else:
                above = [item.parent_words] if item.parent_words else []
                lines += [f"- {list_text(words)}" for words in above]
            lines += ("  " * len(above) + line for line in _whole(file, item))
            above.append(item_words(item.text, ()))
    return lines[1:]


def _with_whole_subject(item: Item, context: Context) -> Item:
    """It leaves its file, and so needs what the title and the outer headings said."""
    titles = (
        one
        for one in (context.title, *context.headings)
        if item.text not in one and not date_in(one)
    )
    outer = [one for one in map(subject_in, titles) if one and one not in item.subject]
    return item._replace(subject=" › ".join(filter(None, (*outer, item.subject))))


def _headings(item: Item) -> tuple[str, ...]:
    role = f"[{item.role}] " if item.role else ""
    priority = f" P{item.priority}" if item.priority is not None else ""
    first = f"## {role}{item.date}{priority}" + (" checklist" if item.checklist else "")
    label = ": ".join(filter(None, ("Issues" if item.kind == Kind.ISSUE else "", item.subject)))
    return (first, f"**{inline_text(label).replace('*', '')}**") if label else (first,)


def _whole(file: MemoryFile, item: Item) -> list[str]:
    """Its box, and all under it but other open items, which are carried in their own right."""
    box = open_box(item.text).replace("[ ]", "[/]" if item.started else "[ ]", 1)
    own_id = id_marker(item.id) if item.id != item_id(item.role, item.key) else ""
    blocks = file.document.blocks
    block = next(one for one in blocks if one.start == item.line - 1)
    end = file.document.body_end(block) if block.kind == "heading" else block.end
    under = dict.fromkeys(range(block.own_end, end))
    others = {one.line - 1 for one in file.mentions if one.is_open and one.line - 1 in under}
    for nested in (one for one in blocks if one.start in others) if others else ():
        for line in range(nested.start, nested.end):
            under.pop(line, None)
    details = dedent("\n".join(file.document.lines[line] for line in under)).split("\n")
    first = " ".join(filter(None, (box, item.wait.remark, own_id)))
    return [first, *(f"  {line}" for line in details if line.strip())]
