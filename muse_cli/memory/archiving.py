"""Which parts of a role file are finished, and the text that is left when they go."""

from collections.abc import Collection
from typing import NamedTuple

from muse_cli.markdown.document import append_lines, parse
from muse_cli.memory import pieces as grades
from muse_cli.memory.directives import DirectiveCopy
from muse_cli.memory.escaping import inline_text
from muse_cli.memory.l0 import read_l0
from muse_cli.memory.memory_file import MemoryFile
from muse_cli.memory.pieces import ROLE_FILE_TOKENS, Piece
from muse_cli.text.lines import Splice, front_matter_end, splice, split_lines, trim_blank
from muse_cli.text.patterns import lazy
from muse_cli.text.tokens import estimate_tokens

_POINTER = "Finished work is archived in "
_POINTER_TOKENS = 25
# A date at the end of a heading may only say when its rules were set.
_IS_DIARY = lazy(r"(?i)\W*(?:20\d\d\D\d|(?:session|sprint|week|day) \d)")


class Part(NamedTuple):
    """A run of lines (from 1, `end_line` included) that moves as one."""

    line: int
    end_line: int
    title: str  # its heading, or its first words
    under: str  # the headings above it
    tokens: float


class Needed(NamedTuple):
    """Finished text that still has a job: without it, something would be open again."""

    item_keys: Collection[str]
    directive_ids: Collection[str]


def finished_parts(file: MemoryFile, needed: Needed, *, received: bool = False) -> list[Part]:
    """What to move, in file order: the oldest finished parts, until the file is within budget."""
    excess = estimate_tokens(file.text) - ROLE_FILE_TOKENS
    if excess <= 0:
        return []
    pieces, mentions, copies = file.pieces, file.mentions, file.directives
    movable = _movable(pieces, _pinned_lines(file, needed, received), received)
    candidates = _runs(pieces, movable, {mention.line for mention in mentions}, copies)
    candidates.sort(key=lambda run: (pieces[run[0]].grade == grades.STANDING, pieces[run[0]].date))
    parts = []
    remaining: float = excess + _POINTER_TOKENS
    for run in candidates:
        if remaining > 0:
            parts.append(_part(pieces, run))
            remaining -= parts[-1].tokens
    # A few lines are not worth a pointer, and are missed where they stood.
    return sorted(parts) if sum(part.tokens for part in parts) > 3 * _POINTER_TOKENS else []


def _pinned_lines(file: MemoryFile, needed: Needed, received: bool) -> set[int]:
    pinned = {one.line for one in file.mentions if one.is_open or one.key in needed.item_keys}
    for block, context, *_ in file.spans:
        if context.ignored or context.checklist:
            pinned.add(block.start + 1)
    if l0 := file.l0:
        pinned.update((l0.line, *l0.others))
    pinned.update(number for number, line in enumerate(file.document.lines, 1) if _POINTER in line)
    for copy in file.directives:
        lines = range(copy.line, copy.end_line + 1)
        stays = (
            copy.waits
            or (copy.state == "standing" and not received)
            or copy.id in needed.directive_ids
        )
        if stays or not pinned.isdisjoint(lines):
            pinned.update(lines)
    return pinned


def _movable(pieces: list[Piece], pinned: set[int], received: bool) -> list[bool]:
    """For each piece, whether it and all that is under it may go."""
    finished: list[bool] = []
    for piece in pieces:
        if piece.grade == grades.DATED:
            above = piece.parent >= 0 and pieces[piece.parent].grade == grades.DATED
            finished.append(
                finished[piece.parent]
                if above
                else not piece.title or bool(_IS_DIARY.match(piece.title))
            )
        else:
            finished.append(
                piece.grade == grades.HISTORY or (received and piece.grade == grades.STANDING)
            )
    movable = [
        is_finished and pinned.isdisjoint(range(piece.line, piece.end_line + 1))
        for piece, is_finished in zip(pieces, finished, strict=True)
    ]
    for index in reversed(range(len(pieces))):
        if not movable[index] and pieces[index].parent >= 0:
            movable[pieces[index].parent] = False
    # The details of an open item stay with it, ticked or not.
    for index, piece in enumerate(pieces):
        if piece.parent >= 0 and not movable[piece.parent] and not pieces[piece.parent].title:
            movable[index] = False
    return movable


def _runs(
    pieces: list[Piece], movable: list[bool], item_lines: set[int], copies: list[DirectiveCopy]
) -> list[list[int]]:
    """Whole sections, items, directives and old statuses. Prose beside what stays, stays."""
    directive_ends = {copy.line: copy.end_line for copy in copies}
    runs: list[list[int]] = []
    inside: set[int] = set()
    until = 0
    for index, piece in enumerate(pieces):
        if not movable[index]:
            continue
        if piece.parent in inside or (piece.line <= until and index - 1 in inside):
            runs[-1].append(index)
        elif (
            piece.title
            or piece.line in item_lines
            or piece.line in directive_ends
            or piece.grade == grades.DATED
        ):
            runs.append([index])
            until = directive_ends.get(piece.line, 0)
        else:
            continue
        inside.add(index)
    return runs


def _part(pieces: list[Piece], run: list[int]) -> Part:
    first = pieces[run[0]]
    above, parent = [], first.parent
    while parent >= 0:
        above.append(pieces[parent].title)
        parent = pieces[parent].parent
    title = first.title or first.text.strip().partition("\n")[0][:200]
    tokens = sum(pieces[index].tokens for index in run)
    return Part(first.line, pieces[run[-1]].end_line, title, " > ".join(reversed(above)), tokens)


def split_off(text: str, parts: list[Part], archive_path: str) -> tuple[str, list[str]]:
    """The role file without `parts` but with a pointer, and the lines for the archive."""
    document = parse(text)
    lines = document.lines
    moved: list[str] = []
    under = None
    edits = []
    for part in parts:
        if part.under != under and part.under:
            gap = [""] if moved and moved[-1].strip() else []
            moved += [*gap, f"*From {inline_text(part.under)}:*", ""]
        under = part.under
        moved += lines[part.line - 1 : part.end_line]
        # A blank line that parted the list from what follows must not leave with its last item.
        end = part.end_line
        if part.line > 1 and lines[part.line - 2].strip() and not lines[end - 1].strip():
            end -= 1
        edits.append(Splice(part.line - 1, end, []))
    if document.closer and parts[-1].end_line == len(lines):
        moved.append(document.closer)
    return _with_pointer(splice(text, edits), archive_path), trim_blank(moved)


def _with_pointer(text: str, archive_path: str) -> str:
    if _POINTER in text:
        return text
    document, l0 = parse(text), read_l0(text)
    at = l0.end_line if l0 and l0.is_placed else front_matter_end(document.lines)
    first = next((block for block in document.blocks if block.start >= at), None)
    if first and first.kind == "heading" and first.level == 1:
        at = first.own_end
    pointer = ["", f"{_POINTER}`{archive_path}`."]
    if at < len(document.lines) and document.lines[at].strip():
        pointer.append("")
    return splice(text, [Splice(at, at, pointer)])


def add_to_archive(archive: str, moved: list[str], source: str, day: str) -> str:
    """After a kill the archive may already end with these lines."""
    if trim_blank(split_lines(archive))[-len(moved) :] == moved:
        return archive
    return append_lines(archive, [f"# Archived from {source} on {day}", "", *moved])


def live_work(file: MemoryFile) -> tuple[object, object]:
    """What archiving must leave exactly as it is."""
    items = [(one.id, one.priority) for one in file.mentions if one.is_open]
    return items, [(one.id, one.to) for one in file.directives if one.waits]
