"""Items that later words show as finished or given up. They are marked, and never closed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from muse_cli.memory.item_states import Item
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.words import similar, terms, words_key

_MOST_HOLDERS = 60
_MOST_TICKS = 300
_MOST_FILES = 12
_TOLD_SHARE = 0.75  # of an item's terms, in a longer line that tells of its end
_FEWEST_TOLD_TERMS = 3


class _Ending(NamedTuple):
    key: str
    text: str
    role: str
    path: str
    line: int
    order: tuple[bool, str]
    date: str
    subject: str = ""


def with_hints(
    catalog: Catalog, items: Sequence[Item], today: str, most_ticks: int = _MOST_TICKS
) -> list[Item]:
    wanted = [terms(item.key) for item in items]
    holders: dict[str, list[int]] = {}
    for index, item_terms in enumerate(wanted):
        for term in item_terms:
            holders.setdefault(term, []).append(index)
    # A word that very many items share points to none of them, and would take quadratic time.
    holders = {term: found for term, found in holders.items() if len(found) <= _MOST_HOLDERS}
    hinted = list(items)
    for ending in _endings(catalog, items, today, most_ticks):
        done = terms(ending.key)
        shared = Counter(chain.from_iterable(filter(None, map(holders.get, done))))
        for index in [index for index, number in shared.items() if number >= 2]:
            item = hinted[index]
            if not item.maybe_done and _may_end(ending, item) and _tells_of(done, wanted[index]):
                hinted[index] = item._replace(
                    hint_path=ending.path, hint_line=ending.line, hint_text=ending.text
                )
    return hinted


def _endings(catalog: Catalog, items: Sequence[Item], today: str, most: int) -> Iterator[_Ending]:
    if not items:
        return
    since = min(one.date for one in items)
    # An item for every role can be done by any, but not in the undated past of its role file.
    for tick in catalog.items.ticks({item.role for item in items} | {""}, since, most):
        order = bool(tick.in_role_file), tick.rank
        yield _Ending(
            tick.key, tick.text, tick.role, tick.path, tick.line, order, tick.date, tick.subject
        )
    entries = catalog.logs.entries(since=since, until=today, limit=200)
    by_hand = dict.fromkeys(one.path for one in entries if not one.is_by_muse)
    for path in list(by_hand)[:_MOST_FILES]:
        for quote in catalog.quotes(path):
            if quote.ends_work:
                text, rank = quote.text.lstrip("- "), f"{quote.date:16}"
                yield _Ending(
                    words_key(text[:400]),
                    text,
                    quote.role,
                    path,
                    quote.line,
                    (False, rank),
                    quote.date,
                )


def _may_end(ending: _Ending, item: Item) -> bool:
    """The same words in another place of one file are another item, and say nothing of this one."""
    is_later = ending.order > (bool(item.in_role_file), item.rank) or (
        item.in_role_file and (ending.order[0] or ending.date >= item.date)
    )
    is_elsewhere = ending.path != item.path and ending.subject not in ("", item.subject)
    is_twin = ending.key == item.key and not (is_elsewhere and item.subject)
    is_other_roles = ending.role and item.role not in ("", ending.role)
    is_itself = (ending.path, ending.line) == (item.path, item.line)
    return bool(is_later and not (is_twin or is_other_roles or is_itself))


def _tells_of(ending: frozenset[str], item: frozenset[str]) -> bool:
    if similar(ending, item):
        return True
    numbers = (term for term in item - ending if not term.isalpha())
    shared = len(ending & item)
    return shared >= max(_FEWEST_TOLD_TERMS, _TOLD_SHARE * len(item)) and not any(numbers)
