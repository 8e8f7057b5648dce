"""What `bye` makes of an L0 line: current, yet in a person's words while those still hold."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from muse_cli.memory.headings import priority_in
from muse_cli.memory.l0 import (
    BLOCKER_LEAD,
    CLAUSE_BREAK,
    NEXT_LEAD,
    NO_BLOCKERS,
    NO_PRIORITY,
    Fields,
    field_text,
    fit,
    split_fields,
    typed_clauses,
    with_version,
)
from muse_cli.text.patterns import lazy
from muse_cli.text.versions import Version
from muse_cli.text.words import similar, terms, words_key

_MOST_CLAUSES = 60  # no more fit in a line, and each is compared with every item

_BLOCKS = lazy(r"(?i)\bblock(?:ed|er|s|ing)\b|阻塞|卡住|ブロック|차단|блокир")


class Work(NamedTuple):
    """The role's work as it stands after the handoff."""

    open_items: Sequence[tuple[int | None, str]]  # priority and words, most pressing first
    just_done: Sequence[str]
    is_closed: Callable[[str], bool]  # takes a key, which may be cut short
    issues: Sequence[str]


def refresh_l0(
    old: str, version: Version | None, priority: str | None, status: str | None, work: Work | None
) -> tuple[str, list[str]]:
    """The new words, and whole copies of any typed words that went or were shortened."""
    current = with_version(old, version) if version else old
    before = split_fields(current)
    after = Fields(
        before.version,
        _priority(before.priority, work)
        if priority is None
        else field_text(priority) or NO_PRIORITY,
        _status(before.status, work) if status is None else field_text(status),
    )
    new = fit(current if after == before else after.join())
    typed = [*typed_clauses(before.priority), *typed_clauses(before.status)]
    kept = [old] if any(words not in new for words in [*typed, before.version]) else []
    kept += [words for words in (priority, status) if words and field_text(words) not in new]
    return new, kept


def _priority(field: str, work: Work | None) -> str:
    if work is None:
        return field
    if field == NO_PRIORITY or (
        field.startswith(NEXT_LEAD) and _is_item(field[len(NEXT_LEAD) :], work)
    ):
        standing = ""
    else:
        standing = _without_closed(field, work)
    if not work.open_items:
        return standing or (NO_PRIORITY if field else "")
    level, words = work.open_items[0]
    label = f"P{level} " if level is not None and priority_in(words) is None else ""
    top = label + field_text(words.replace("**", ""))
    if not standing:
        return top if level == 0 else NEXT_LEAD + top
    urgent = [text for rank, text in work.open_items if rank == 0]
    clauses = [standing, *CLAUSE_BREAK.split(standing, _MOST_CLAUSES)[::2]]
    if not urgent or any(_names(clause, text) for clause in clauses for text in urgent):
        return standing
    # A P0 that a person wrote is not outranked by another.
    return f"{top}, {standing}" if priority_in(standing) == 0 and "clear" not in standing else top


def _is_item(words: str, work: Work) -> bool:
    return _is_done(words, work) or any(_names(words, text) for _, text in work.open_items)


def _without_closed(field: str, work: Work) -> str:
    if _is_done(field, work, exactly=True):
        return ""
    parts = ["", *CLAUSE_BREAK.split(field, _MOST_CLAUSES)]
    kept: list[str] = []
    for comma, clause in zip(parts[::2], parts[1::2], strict=True):
        if not _is_done(clause, work):
            kept.append(comma + clause if kept else clause)
    return "".join(kept)


def _is_done(words: str, work: Work, *, exactly: bool = False) -> bool:
    key = words_key(words)
    if not key or any(_names(words, text, exactly=True) for _, text in work.open_items):
        return False
    if any(_names(words, text, exactly=exactly) for text in work.just_done):
        return exactly or not any(_names(words, text) for _, text in work.open_items)
    return work.is_closed(key + ("…" if words.endswith("…") else ""))


def _names(words: str, item: str, *, exactly: bool = False) -> bool:
    """Whether words of an L0 line, which are terse and may be cut short, mean `item`."""
    short, whole = words_key(words), words_key(item)
    if short == whole or (short and words.endswith("…") and whole.startswith(short)):
        return True
    own, other = terms(short), terms(whole)
    return not exactly and own <= other and similar(own, other)


def _status(field: str, work: Work | None) -> str:
    """A blocker stays until it is done, another replaces it, or a flag does."""
    if work is None:
        return field
    typed, _, blocker = (part.strip("; ") for part in field.partition(BLOCKER_LEAD))
    standing = "" if typed == NO_BLOCKERS else typed
    blockers = [issue for issue in work.issues if _BLOCKS.search(issue)]
    if named := blockers or ([] if standing else work.issues):
        blocker = field_text(named[0])
    elif not blocker:
        return field
    elif any(
        similar(terms(words_key(blocker)), terms(words_key(done))) or _names(blocker, done)
        for done in work.just_done
    ):
        return standing or NO_BLOCKERS
    return "; ".join(filter(None, (standing, BLOCKER_LEAD + blocker)))
