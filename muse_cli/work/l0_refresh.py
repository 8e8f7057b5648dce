"""What a command makes of an L0 line: current, yet in a person's words while those still hold."""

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
_ROOM_BESIDE_AN_ALARM = 20  # a status may be cut to about twice this

_ISSUE_COUNT = lazy(r"^\d+ issues: ")
_BLOCKS = lazy(r"(?i)\bblock(?:ed|er|s|ing)\b|阻塞|卡住|ブロック|차단|блокир")


class Work(NamedTuple):
    """The role's work as it stands after the handoff."""

    open_items: Sequence[tuple[int | None, str]]  # priority and words, most pressing first
    just_done: Sequence[str]
    is_closed: Callable[[str], bool]  # takes a key, which may be cut short
    issues: Sequence[tuple[int | None, str]]  # those that are open, as `open_items`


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
        _status(before.status, work) if status is None else _given_status(status, work),
    )
    new = fit(current if after == before else after.join())
    own_words = "" if work and _repeats_an_item(before.priority, work) else before.priority
    typed = [*typed_clauses(own_words), *typed_clauses(before.status)]
    kept = [old] if any(words not in new for words in [*typed, before.version]) else []
    kept += [words for words in (priority, status) if words and field_text(words) not in new]
    return new, kept


def _repeats_an_item(field: str, work: Work) -> bool:
    """Then the item has the words, and a second copy would outlive its editing or forgetting."""
    items = (*work.just_done, *(text for _, text in work.open_items))
    return any(_names(field, text, exactly=True) for text in items)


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
    still_open = (*work.open_items, *work.issues)
    if not key or any(_names(words, text, exactly=True) for _, text in still_open):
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


def names_any(line: str, items: Sequence[str]) -> bool:
    fields = split_fields(line)
    parts = (fields.priority.removeprefix(NEXT_LEAD), _blocker_of(fields.status))
    clauses = [*parts, *CLAUSE_BREAK.split(parts[0], _MOST_CLAUSES)[::2]]
    return any(_names(clause, item) for clause in clauses if clause for item in items)


def _blocker_of(status: str) -> str:
    return _ISSUE_COUNT.sub("", status.partition(BLOCKER_LEAD)[2].strip("; "))


def _given_status(status: str, work: Work | None) -> str:
    """No words hide an open P0 issue."""
    words = field_text(status)
    alarm = next((text for level, text in (work.issues if work else ()) if level == 0), None)
    if not alarm or BLOCKER_LEAD in words:
        return words
    named = BLOCKER_LEAD + field_text(alarm.replace("**", ""))
    return (
        named
        if words in ("", NO_BLOCKERS) or len(words) > _ROOM_BESIDE_AN_ALARM
        else f"{words}; {named}"
    )


def _status(field: str, work: Work | None) -> str:
    """The most pressing open issue, after a person's words unless a P0 belies them."""
    if work is None:
        return field
    typed, blocker = field.partition(BLOCKER_LEAD)[0].strip("; "), _blocker_of(field)
    standing = "" if typed == NO_BLOCKERS else typed
    issues = list(work.issues)
    if (
        blocker
        and not _is_done(blocker, work)
        and not any(_names(blocker, one) for _, one in issues)
    ):
        key = terms(words_key(blocker))  # it is no item: typed by hand, or from an old log
        if not any(similar(key, terms(words_key(done))) for done in work.just_done):
            issues.insert(0, (priority_in(blocker), blocker))
    if not issues:
        return standing or NO_BLOCKERS if blocker else field
    level, words = min(issues, key=lambda one: (one[0] != 0, not _BLOCKS.search(one[1])))
    more = f"{len(issues)} issues: " if issues[1:] else ""
    named = BLOCKER_LEAD + more + field_text(words.replace("**", ""))
    return named if level == 0 or not standing else f"{standing}; {named}"
