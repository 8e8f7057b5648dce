"""Prose that was wrapped at a fixed width, as against notes of one thought a line."""

from collections.abc import Sequence

from muse_cli.text.patterns import lazy

_SHORTEST_WRAPPED = 56  # a shorter line was ended on purpose
_LONGEST_WRAPPED = 130
_MOST_LINES = 20
_ENDS = lazy(r"[.!?:。！？：>|\\][*_`\"')）」”]{0,3}$")
# A mark makes a record of its line, and a label such as "Next:" opens another thought.
_STANDS_ALONE = lazy(r"[🔲⬜☐□⏳✅📡🟡]|^\W{0,3}\[[ xX]\]|^\||<!--")
_OPENS_A_THOUGHT = lazy(r"[*_]{0,3}(?:[\w-]++ ?){1,3}+[*_]{0,3}[:：](?!//)|[^\w`*_\"'“(\[]")


def wrapped_lines(lines: Sequence[str], first: int) -> int:
    """How many lines of a paragraph, from `first`, belong together."""
    last = first
    while last + 1 < min(len(lines), first + _MOST_LINES) and _runs_on(lines, last):
        last += 1
    pairs = zip(lines[first:last], lines[first + 1 : last + 1], strict=True)
    is_prose = any(
        above.rstrip().endswith((",", "，", "、")) or below.lstrip()[:1].islower()
        for above, below in pairs
    )
    return last + 1 - first if is_prose else 1


def _runs_on(lines: Sequence[str], index: int) -> bool:
    above, below = lines[index].strip(), lines[index + 1].strip()
    return (
        _SHORTEST_WRAPPED <= len(above) <= _LONGEST_WRAPPED
        and not (_ENDS.search(above[-4:]) or _OPENS_A_THOUGHT.match(below))
        and not (_STANDS_ALONE.search(above) or _STANDS_ALONE.search(below))
    )
