"""Merging by the kind of file: a log by its entries, and a role file apart from its L0 line."""

from collections import Counter
from typing import NamedTuple

from muse_cli.markdown.document import parse
from muse_cli.memory.entries import entry_starts, time_in
from muse_cli.memory.headings import priority_in, topic_of
from muse_cli.memory.l0 import (
    NO_BLOCKERS,
    NO_PRIORITY,
    Fields,
    fit,
    read_l0,
    split_fields,
    typed_clauses,
    version_of,
    write_l0,
)
from muse_cli.memory.pending import without_flags
from muse_cli.merge.records import further_along, identity
from muse_cli.merge.three_way import Merged, merge_lines
from muse_cli.text.lines import Splice, lines_with_ends, newline_of, splice

_KEPT_LEAD = "Also in the L0 line, before a merge: "


class MergedText(NamedTuple):
    text: str
    conflicts: int


class _Entry(NamedTuple):
    time: str
    lines: list[str]
    gap: list[str]  # the blank lines after it


def merge_plain(base: str, ours: str, theirs: str, *, diary: bool = False) -> MergedText:
    return _joined(merge_lines(*map(lines_with_ends, (base, ours, theirs)), diary=diary), ours)


def _joined(merged: Merged, ours: str) -> MergedText:
    newline = newline_of(ours)
    lines = [line if line.endswith(("\n", "\r")) else line + newline for line in merged.lines]
    return MergedText("".join(lines), merged.conflicts)


def merge_role(base: str, ours: str, theirs: str) -> MergedText:
    old, own, other = map(read_l0, (base, ours, theirs))
    if not (own and other):
        return merge_plain(base, ours, theirs)
    words, lost = _merge_l0(old.text if old else "", own.text, other.text)
    merged = merge_plain(
        write_l0(base, words) if old else base, write_l0(ours, words), write_l0(theirs, words)
    )
    return merged._replace(text=_keep_words(merged.text, lost))


def _merge_l0(base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
    """The line, field by field, and each side's whole line if typed words of it found no room."""
    loser, winner = sorted((ours, theirs), key=_standing)
    fields = [
        lost if won in (old, NO_PRIORITY, NO_BLOCKERS, "") and lost != old else won
        for old, won, lost in zip(*map(split_fields, (base, winner, loser)), strict=True)
    ]
    merged = Fields(split_fields(winner).version, *fields[1:])
    words = next((line for line in (winner, loser) if split_fields(line) == merged), None) or fit(
        merged.join()
    )
    return words, [
        line for line in dict.fromkeys((winner, loser)) if _has_lost_words(line, base, words)
    ]


def _standing(line: str) -> tuple[object, ...]:
    """The higher version wins, then a P0. The rest only makes merge and rebase agree."""
    version = version_of(line)
    return ((version.order,) if version else ()), priority_in(line) == 0, line


def _has_lost_words(line: str, base: str, merged: str) -> bool:
    fields = split_fields(line)
    version = version_of(line)
    beside_version = fields.version.replace(version.text if version else "", "", 1).strip("*` ")
    clauses = [beside_version, *typed_clauses(fields.priority), *typed_clauses(fields.status)]
    return any(clause not in merged and clause not in base for clause in clauses)


def _keep_words(text: str, lost: list[str]) -> str:
    """Under "Current state" if there is one: the next `bye --state` then moves them to the log."""
    new = [line for words in lost if words not in text for line in ("", _KEPT_LEAD + words)]
    l0 = read_l0(text)
    if not (new and l0):
        return text
    document = parse(text)
    states = [heading for heading in document.headings() if topic_of(heading.text) == "state"]
    at = (states or document.headings()[:1])[0].own_end if document.headings() else l0.end_line
    gap = [""] if "".join(document.lines[at : at + 1]).strip() else []
    return splice(text, [Splice(at, at, new + gap)])


def merge_log(base: str, ours: str, theirs: str) -> MergedText:
    """Entries stay whole, each once, in time order."""
    old, own, other = map(_entries, (base, ours, theirs))
    entries: list[_Entry] = []
    conflicts = 0
    for key in {**own, **other}:
        before = old[key].lines if key in old else None
        versions = [side[key] for side in (own, other) if key in side]
        if len(versions) == 1:
            entries += [
                one for one in versions if one.lines != before
            ]  # or the other side removed it
            continue
        first, second = (one.lines for one in versions)
        if before is not None or not key[0]:
            merged = merge_lines(before or _common_start(first, second), first, second, diary=True)
            conflicts += merged.conflicts
            entries.append(versions[0]._replace(lines=merged.lines))
        elif list(map(identity, first)) == list(map(identity, second)):
            entries.append(versions[0]._replace(lines=list(map(further_along, first, second))))
        else:
            entries += versions
    entries.sort(key=lambda entry: entry.time)
    lines: list[str] = []
    for entry in (one for one in entries if one.lines):
        lines += entry.lines + (entry.gap or [""] if entry is not entries[-1] else [])
    return _joined(Merged(lines, conflicts), ours)


def _common_start(first: list[str], second: list[str]) -> list[str]:
    same = [identity(one) == identity(other) for one, other in zip(first, second, strict=False)]
    return first[: [*same, False].index(False)]


def _entries(text: str) -> dict[tuple[str, int], _Entry]:
    """By heading, and which one of that heading it is. What precedes the entries has none."""
    document = parse(text)
    lines = lines_with_ends(text) + ([document.closer] if document.closer else [])
    starts = [
        heading.start
        for heading in entry_starts(document, ())
        if heading.level > 1 or heading.start
    ]
    entries: dict[tuple[str, int], _Entry] = {}
    time, seen = "", Counter[str]()
    for number, (start, end) in enumerate(zip([0, *starts], [*starts, len(lines)], strict=True)):
        filled = max(
            (index + 1 for index in range(start, end) if lines[index].strip()), default=start
        )
        name = ""
        if number:
            marker = "".join(
                line for line in lines[start + 1 : start + 2] if line.startswith("<!-- muse:")
            )
            name = identity(lines[start] + without_flags(marker))
            time = time_in(lines[start].strip()) or time or "0"
        seen[name] += 1
        entries[name, seen[name]] = _Entry(time, lines[start:filled], lines[filled:end])
    return entries
