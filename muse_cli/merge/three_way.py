"""A three-way merge of lines, in which only changes to the same words conflict."""

from difflib import SequenceMatcher
from typing import NamedTuple

from muse_cli.markdown.blocks import Document
from muse_cli.markdown.document import parse
from muse_cli.markdown.typed import is_label
from muse_cli.memory.headings import subject_in, topic_of
from muse_cli.memory.spans import line_state
from muse_cli.memory.waits import split_wait
from muse_cli.merge.records import (
    are_records,
    carry_tick,
    further_along,
    identity,
    is_closed,
    union,
)
from muse_cli.text.words import terms, words_key

OURS, THEIRS = 0, 1


class Merged(NamedTuple):
    lines: list[str]  # with their ends
    conflicts: int


class _Hunk(NamedTuple):
    start: int
    end: int
    side: int
    lines: list[str]


class _Side:
    """What one branch did: new words in hunks, and each other base line as it now stands."""

    def __init__(self, base: list[str], lines: list[str], side: int) -> None:
        self.hunks: list[_Hunk] = []
        self.kept: dict[int, str] = {}
        matcher = SequenceMatcher(None, list(map(identity, base)), list(map(identity, lines)))
        for change, start, end, new_start, new_end in matcher.get_opcodes():
            if change == "equal":
                self.kept.update(zip(range(start, end), lines[new_start:new_end], strict=True))
            else:
                self.hunks.append(_Hunk(start, end, side, lines[new_start:new_end]))

    def take_back_ticks_over(self, hunks: list[_Hunk], base: list[str]) -> None:
        """An item whose later lines the other side changed may now be other work."""
        for hunk in (one for one in hunks if one.start < one.end and one.lines):
            first = hunk.start
            while first and base[first].startswith((" ", "\t")) and not line_state(base[first]):
                first -= 1
            if first < hunk.start and first in self.kept and _is_tick(self.kept[first]):
                self.kept[first] = base[first]

    def take_back_ticks_under(self, hunks: list[_Hunk], base: list[str]) -> None:
        """So may one whose parent or subject the other side put other words for."""
        ticked = {at for at, line in self.kept.items() if line != base[at] and _is_tick(line)}
        reworded = {at for hunk in hunks if ticked for at in _reworded(hunk, base)}
        if not reworded:
            return
        document = _parsed(base)
        for block in (one for one in document.blocks if one.start in ticked):
            above = (one for one in document.ancestors(block) if one.start in reworded)
            if any(one.kind == "item" or subject_in(one.text) for one in above):
                self.kept[block.start] = base[block.start]

    def text_of(self, start: int, end: int, hunks: list[_Hunk]) -> list[str]:
        lines = []
        for hunk in hunks:
            lines += [self.kept[index] for index in range(start, hunk.start)] + hunk.lines
            start = hunk.end
        return lines + [self.kept[index] for index in range(start, end)]


def _parsed(lines: list[str]) -> Document:
    return parse("\n".join(line.rstrip("\r\n") for line in lines))


def _is_tick(line: str) -> bool:
    """A dropped item carries its reason, which must stay."""
    return is_closed(line) and "(dropped" not in line


def _reworded(hunk: _Hunk, base: list[str]) -> list[int]:
    """The lines that lost some of their words. One that only gained some is still the same."""
    new = terms(words_key(" ".join(map(identity, hunk.lines))))
    replaced = range(hunk.start, hunk.end) if hunk.lines else ()
    return [at for at in replaced if not terms(words_key(split_wait(identity(base[at]))[0])) <= new]


def merge_lines(
    base: list[str], ours: list[str], theirs: list[str], *, diary: bool = False
) -> Merged:
    """In a `diary`, prose that both sides added at one place is kept too, and is no conflict."""
    if ours == theirs or base in (ours, theirs):
        return Merged(theirs if ours == base else ours, 0)
    sides = _Side(base, ours, OURS), _Side(base, theirs, THEIRS)
    for side, other in (sides, sides[::-1]):
        side.take_back_ticks_over(other.hunks, base)
        side.take_back_ticks_under(other.hunks, base)
    lines: list[str] = []
    conflicts = position = 0
    for cluster in [*_clusters(sides[OURS].hunks + sides[THEIRS].hunks), []]:
        start = cluster[0].start if cluster else len(base)
        lines += [
            _merge_state(base[index], *(side.kept[index] for side in sides))
            for index in range(position, start)
        ]
        position = max((hunk.end for hunk in cluster), default=start)
        texts = [
            side.text_of(start, position, [hunk for hunk in cluster if hunk.side == number])
            for number, side in enumerate(sides)
        ]
        if len({hunk.side for hunk in cluster}) == 2:
            settled = _both_changed(base[start:position], texts[OURS], texts[THEIRS], diary)
        else:
            changed = cluster[0].side if cluster else OURS
            settled = _one_changed(base[start:position], texts[changed], texts[1 - changed])
        if settled is None:
            conflicts += 1
            settled = ["<<<<<<< ours", *texts[OURS], "=======", *texts[THEIRS], ">>>>>>> theirs"]
        lines += settled
    return Merged(lines, conflicts)


def _clusters(hunks: list[_Hunk]) -> list[list[_Hunk]]:
    """Hunks that overlap, or that add at the same place. Neighbours stay apart."""
    clusters: list[list[_Hunk]] = []
    end = -1
    for hunk in sorted(hunks):
        same_place = clusters and hunk.start == hunk.end == clusters[-1][-1].start
        if hunk.start < end or same_place:
            clusters[-1].append(hunk)
        else:
            clusters.append([hunk])
        end = max(end, hunk.end)
    return clusters


def _merge_state(base: str, ours: str, theirs: str) -> str:
    if base.rstrip() in (ours.rstrip(), theirs.rstrip()):
        return ours if theirs.rstrip() == base.rstrip() else theirs
    return further_along(ours, theirs)


def _one_changed(base: list[str], changed: list[str], other: list[str]) -> list[str] | None:
    """One side changed the words. The other can only have changed states."""
    for old, new in zip(base, other, strict=True):
        if old.split() != new.split():
            if not is_closed(new):
                return None
            changed = carry_tick(new, changed)
    return changed


def _both_changed(
    base: list[str], ours: list[str], theirs: list[str], diary: bool
) -> list[str] | None:
    if list(map(identity, ours)) == list(map(identity, theirs)):
        return list(map(further_along, ours, theirs))
    if not any(map(str.strip, base)):
        if are_records(ours) and are_records(theirs):
            return union(ours, theirs)
        return _one_after_another(ours, theirs) if diary else None
    if {*ours, *theirs} <= set(base):  # both only took lines out, as archiving does
        return [line for line in ours if line in theirs]
    return None


def _one_after_another(ours: list[str], theirs: list[str]) -> list[str]:
    """Neither side's opening lines may land under the other's "Next steps:" or the like."""
    own, other = _first_section(ours), _first_section(theirs)
    return ours[:own] + theirs[:other] + ours[own:] + theirs[other:]


def _first_section(lines: list[str]) -> int:
    """Where it begins, with the blank lines before it; the end if there is none."""
    for block in _parsed(lines).blocks:
        is_prose = block.kind == "line" and not block.level
        is_title = block.kind == "heading" or (is_prose and is_label(block.text))
        if is_title and topic_of(block.text):
            filled = (index for index in range(block.start) if lines[index].strip())
            return max(filled, default=-1) + 1
    return len(lines)
