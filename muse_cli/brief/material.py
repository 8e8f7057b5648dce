"""All that a brief could say, before any of it is cut."""

from typing import NamedTuple

from muse_cli.brief.model import Alert
from muse_cli.memory.directive_states import Assignment
from muse_cli.memory.entries import Entry
from muse_cli.memory.item_states import Item
from muse_cli.memory.l0 import StatusLine
from muse_cli.memory.pieces import Piece
from muse_cli.memory.statements import Statement

_UNREAD_CODES = (
    "bad-config",
    "unknown-key",
    "missing-folder",
    "unreadable",
    "outside",
    "hidden",
    "unread",
    "too-many-sources",
)


class Extract(NamedTuple):
    """A file, or one entry of a log."""

    path: str
    pieces: list[Piece]


class Past(NamedTuple):
    """What the logs say of the role's last sessions."""

    handoff: Entry | None
    handoff_text: Extract | None  # if muse wrote it; else it is among the readings
    beside: list[Extract]  # the role's other handoffs of that day, newest first
    notes: list[Extract]  # written since the handoff, newest first
    captured: list[Extract]  # sessions since then that wrote none, newest first
    earlier_notes: list[Entry]  # since the handoff too, but only named
    other_branches: list[Entry]
    checkpoints: list[Entry]  # since the handoff, newest first
    other_roles: list[str]  # what each has done since


class Pick(NamedTuple):
    """A line of a reading."""

    score: float
    line: int
    end_line: int
    text: str
    above: list[tuple[int, str]]  # as in `Quote`
    tokens: float


class Reading(NamedTuple):
    """The best lines of a file that muse did not write, in the file's order."""

    path: str
    date: str
    picks: list[Pick]
    tokens: int  # of the whole file
    is_whole: bool  # no line that says anything was passed over


class Digest(NamedTuple):
    readings: list[Reading]  # the latest last
    binding: list[tuple[float, Statement]]  # with its score, the highest first
    totals: dict[str, int]  # of the standing statements, by kind
    lasting: dict[str, int]  # how many more of each kind only MEMORIES.md has


class Material(NamedTuple):
    role: str
    constitution: list[Extract]
    status_lines: list[StatusLine]
    role_file: Extract
    past: Past
    digest: Digest
    today: str
    item_ids: dict[tuple[str, int], str]  # by the path and line of each open copy
    old_state: str  # how old it is, if the work has moved past it
    git_changes: list[str]
    items: list[Item]  # most pressing first
    handoff_steps: list[str]  # ids
    unlisted_items: int
    other_roles_items: int
    unlisted_boxes: int
    directives: list[Assignment]
    answers: list[Assignment]  # to the role's own directives
    alerts: list[Alert]
    position: str  # the time, branch and tag

    @property
    def has_unread_memory(self) -> bool:
        return any(alert.code in _UNREAD_CODES for alert in self.alerts)
