"""Long lists, shortened for a reader."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from muse_cli.text.grouping import group_by_pattern

Member = TypeVar("Member")
LONG_LIST = 8
_MOST_GROUPS = 12


def condensed(
    members: Sequence[Member], text_of: Callable[[Member], str], line_of: Callable[[Member], str]
) -> list[str]:
    """A short list as it is; a long one by pattern, the commonest first."""
    if len(members) <= LONG_LIST:
        return [f"  {line_of(member)}" for member in members]
    groups = sorted(group_by_pattern(members, text_of), key=lambda group: -len(group.members))
    lines = [
        f"  {line_of(first)}" + (f" (and {len(alike)} like it)" if alike else "")
        for first, *alike in (group.members for group in groups[:_MOST_GROUPS])
    ]
    rest = sum(len(group.members) for group in groups[_MOST_GROUPS:])
    return lines + ([f"  and {rest} more; --json lists all"] if rest else [])
