"""Which mentions are copies of one item. When in doubt, two things stay two."""

from bisect import insort
from collections.abc import Collection, Container, Sequence
from typing import NamedTuple

from muse_cli.memory.items import Mention, item_id
from muse_cli.text.words import exact_key, short_id, terms, words_key

# Words this many name the same work under any heading. "Write tests" does not.
_TELLING_TERMS = 5


class Thread(NamedTuple):
    """One item's copies, the earliest first and a role file's last."""

    id: str
    alias: str  # an id that no other has, which names it whoever holds the plain one
    role: str
    copies: list[Mention]

    @property
    def key(self) -> str:
        return self.copies[0].key


def in_order(mention: Mention) -> tuple[bool, str]:
    return bool(mention.in_role_file), mention.rank


def threads_of(family: Sequence[Mention], taken: Collection[str] = ()) -> list[Thread]:
    """From all mentions of one key, in order. `taken` has the ids that other words hold."""
    ticks = [one for one in family if _is_bare_tick(one)]
    others = [one for one in family if one not in ticks] if ticks else family
    by_role: dict[str, dict[Mention, list[Mention]]] = {}
    for role in sorted({one.role for one in family} - {""}) or [""]:
        for copies in _tell_apart([one for one in others if one.role in (role, "")]):
            owner = role if any(one.role == role for one in (*copies, *ticks)) else ""
            by_role.setdefault(owner, {}).setdefault(copies[0], copies)
    taken_up = {
        one for role in by_role if role for group in by_role[role].values() for one in group
    }
    threads = []
    for role, groups in by_role.items():
        own = [copies for first, copies in groups.items() if role or first not in taken_up]
        threads += _named(own, role, {*taken, *(one.id for one in ticks)})
    for tick in ticks:  # it says by its id which of several it closes
        if home := next((one for one in threads if tick.id in (one.id, one.alias)), None):
            insort(home.copies, tick, key=in_order)
        else:
            threads.append(Thread(tick.id, "", tick.role, [tick]))
    return threads


def _is_bare_tick(one: Mention) -> bool:
    return bool(one.names_id) and not (one.is_open or one.parent or one.subject)


def twin_id(role: str, words: str, parent: str = "", subject: str = "") -> str:
    return short_id("twin", role, exact_key(words), exact_key(parent), words_key(subject))


def _named(groups: list[list[Mention]], role: str, taken: Container[str]) -> list[Thread]:
    """The plain id goes to the first that is open, unless one names it as its own."""
    named = [next((one.id for one in copies if one.names_id), "") for copies in groups]
    plain = item_id(role, groups[0][0].key) if groups else ""
    free = [number for number, identity in enumerate(named) if not identity]
    if free and plain not in named and plain not in taken:
        named[min(free, key=lambda number: _claim(groups[number]))] = plain
    threads, seen = [], set()
    for identity, copies in zip(named, groups, strict=True):
        first = copies[0]
        alias = twin_id(role, first.words, first.parent, first.subject) if len(groups) > 1 else ""
        if not identity or identity in seen:
            identity = alias or twin_id(role, first.words)
        seen.add(identity)
        threads.append(Thread(identity, alias, role, copies))
    return threads


def _claim(copies: list[Mention]) -> tuple[bool, bool]:
    return not copies[-1].is_open, not copies[-1].in_role_file


def unquoted(words: str) -> str:
    """Backticks make case count, but the very same letters are the same without them."""
    return words.replace("`", "")


def _tell_apart(mentions: list[Mention]) -> list[list[Mention]]:
    if len({(one.words, one.parent, one.subject) for one in mentions}) < 2:
        return [mentions] if mentions else []
    by_words: dict[str, list[list[Mention]]] = {}
    by_place: dict[tuple[str, str], list[Mention]] = {}
    bare: dict[str, list[Mention]] = {}  # no copy of these has a parent or a subject
    spellings: dict[str, str] = {}
    groups: list[list[Mention]] = []
    for mention in mentions:
        words = spellings.setdefault(unquoted(mention.words), exact_key(mention.words))
        alike = by_words.setdefault(words, [])
        place = f"{exact_key(mention.parent)}\n{words_key(mention.subject)}".strip()
        home = by_place.get((words, place)) if place else bare.get(words)
        if home is None:
            home = _carried_from(alike, mention)
        if home is None:
            groups.append(home := [])
            alike.append(home)
            if not place:
                bare[words] = home
        elif place and bare.get(words) is home:
            del bare[words]
        home.append(mention)
        by_place[words, place] = home
    return groups


def _carried_from(alike: list[list[Mention]], mention: Mention) -> list[Mention] | None:
    """The item that `mention` repeats in another place, if only one can be meant."""
    if mention.parent:
        parent = exact_key(mention.parent)
        alike = [group for group in alike[-20:] if exact_key(group[0].parent) == parent]
    elif len(alike) > 1 and mention.is_open:
        alike = [group for group in alike[-20:] if group[-1].is_open]
    if len(alike) != 1:
        return None
    placed = [one for one in alike[0][-20:] if one.subject]
    if not (mention.subject and placed):
        return alike[0]
    if any(one.path == mention.path for one in placed):
        return None
    own, other = terms(words_key(mention.subject)), terms(words_key(placed[-1].subject))
    is_same = own <= other or other <= own or len(terms(mention.key)) >= _TELLING_TERMS
    return alike[0] if is_same else None
