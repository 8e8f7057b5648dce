"""A checkpoint in a log: finding it, and changing only the lines that muse made."""

from collections.abc import Sequence
from typing import NamedTuple

from muse_cli.memory.entry_format import GIT_TITLE, commit_line
from muse_cli.text.lines import Splice, splice, split_lines
from muse_cli.text.patterns import lazy

TITLE = "Checkpoint"

_SPAN = r"(?:`[^`]+`|`` .+? ``)"
_SUMMARY_LINE = lazy(
    rf"- Branch: (?:{_SPAN}|detached)(?: at `[0-9a-f]+`)?|- and [\d,]+ earlier commits?"
    rf"|- Changed: (?>{_SPAN})(?:, (?>{_SPAN}))*(?: and \d+ more)?"
)
_HEADING = lazy(rf"## \[.+\] {TITLE} \(\d\d:\d\d\)")
_GIT_HEADING = f"### {GIT_TITLE}"

Commits = Sequence[tuple[str, str]]


class _Place(NamedTuple):
    """Lines count from 0, and ends are excluded."""

    marker: int
    end: int  # of the entry
    git: int | None  # its Git heading, unless somebody took that out
    made: list[int]  # the lines under that heading that are as muse wrote them


def has_checkpoint(log: str, mark: str) -> bool:
    return mark in log and _marker_line(split_lines(log), mark) >= 0


def update_checkpoint(log: str, mark: str, commits: Commits, facts: Sequence[str]) -> str:
    """Put `facts` in place of the old ones. Lines that a person added or changed stay."""
    lines = split_lines(log)
    place = _find(lines, mark, commits)
    if place.git is None:
        return splice(log, [Splice(place.end, place.end, ["", _GIT_HEADING, *facts])])
    body = range(place.git + 1, _next_heading(lines, place.git + 1, place.end, "#"))
    theirs = [lines[number] for number in body if number not in place.made]
    # A commit that somebody wrote a remark after is listed already.
    new = [fact for fact in facts if not any(line.startswith(fact + " ") for line in theirs)]
    return splice(log, [Splice(body.start, body.stop, new + theirs)])


def drop_checkpoint(log: str, mark: str, commits: Commits) -> str:
    """`log` without the checkpoint, if that holds nothing but what muse wrote."""
    if not has_checkpoint(log, mark):
        return log
    lines = split_lines(log)
    place = _find(lines, mark, commits)
    body = range(place.marker + 1, place.end)
    if any(lines[number].strip() for number in body if number not in (place.git, *place.made)):
        return log
    start = place.marker - 1
    if start < 0 or not _HEADING.fullmatch(lines[start]):
        return log
    start -= start > 0 and not lines[start - 1].strip()
    return splice(log, [Splice(start, place.end, [])])


def _marker_line(lines: list[str], mark: str) -> int:
    opening = f"<!-- muse:auto {mark} "
    return next((at for at, line in enumerate(lines) if line.lstrip().startswith(opening)), -1)


def _find(lines: list[str], mark: str, commits: Commits) -> _Place:
    marker = _marker_line(lines, mark)
    end = _next_heading(lines, marker, len(lines), ("# ", "## "))
    while not lines[end - 1].strip():
        end -= 1
    git = next((at for at in range(marker, end) if lines[at].rstrip() == _GIT_HEADING), None)
    body = range(0) if git is None else range(git + 1, _next_heading(lines, git + 1, end, "#"))
    listed = {commit_line(sha, subject) for sha, subject in commits}
    made = [at for at in body if lines[at] in listed or _SUMMARY_LINE.fullmatch(lines[at])]
    return _Place(marker, end, git, made)


def _next_heading(lines: list[str], start: int, end: int, opening: str | tuple[str, ...]) -> int:
    return next((at for at in range(start, end) if lines[at].startswith(opening)), end)
