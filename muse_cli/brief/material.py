"""All that a brief could say, before any of it is cut."""

from typing import NamedTuple

from muse_cli.brief.model import Alert
from muse_cli.memory.directive_states import Assignment
from muse_cli.memory.entries import Entry
from muse_cli.memory.item_states import Item
from muse_cli.memory.l0 import StatusLine
from muse_cli.memory.pieces import Piece
from muse_cli.memory.statements import Statement


class Extract(NamedTuple):
    """A file, or one entry of a log."""

    path: str
    pieces: list[Piece]


class Past(NamedTuple):
    """What the logs say of the role's last sessions."""

    handoff: Entry | None
    handoff_text: Extract | None
    notes: list[Extract]  # written since the handoff, newest first
    earlier_notes: list[Entry]  # since the handoff too, but only named
    other_branches: list[Entry]
    checkpoints: list[Entry]  # since the handoff, newest first
    statements: list[Statement]  # standing decisions and rejected options, newest first
    statement_totals: dict[str, int]  # by kind, of any age


class Material(NamedTuple):
    role: str
    constitution: list[Extract]
    status_lines: list[StatusLine]
    role_file: Extract
    past: Past
    handoff_age: str
    git_changes: list[str]
    items: list[Item]  # most pressing first
    handoff_steps: list[str]  # ids
    unlisted_items: int
    other_roles_items: int
    directives: list[Assignment]
    alerts: list[Alert]
    position: str  # the time, branch and tag
