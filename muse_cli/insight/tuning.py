"""Whether a text costs less in every brief, or fetched in the sessions that need it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from muse_cli.brief.budget import Limits
from muse_cli.brief.resume import resume
from muse_cli.errors import MuseError
from muse_cli.insight.counts import Record, Session
from muse_cli.insight.pins import Parts
from muse_cli.markdown.blocks import Block
from muse_cli.markdown.document import parse
from muse_cli.memory import pieces as grades
from muse_cli.memory.pieces import Piece
from muse_cli.recall.show import sections_of
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.sources import constitution_paths
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import one_line, shorten

# An assumption: 100 tokens for the call and its framing, and a further request that reads a
# context of 4,000 tokens from the prompt cache at a tenth of the price.
CALL_TOKENS = 500
FEWEST_SESSIONS = 5
FEWEST_FETCHING_SESSIONS = 3
RECENT_SESSIONS = 50  # older ones would outweigh what the work needs now

_PINNED_SHARE = 0.4  # of a brief, so that pins cannot push out the work in hand
_SMALLEST_MOVE = 100  # tokens
_MOST_MOVES = 5


class Target(NamedTuple):
    """A section or an item, as the file is now."""

    path: str
    block: Block
    ref: str
    title: str
    tokens: int

    def overlaps(self, other: "Target") -> bool:
        one, two = self.block, other.block
        return self.path == other.path and one.start < two.end and two.start < one.end


class Advice(NamedTuple):
    # pin; no-room (a pin that would pay, but does not fit); copy (into the role file, as no
    # brief reads the place where it is); or move-out
    action: str
    role: str
    target: Target
    sessions: int
    fetching_sessions: int
    call_tokens: int

    @property
    def resident_cost(self) -> int:
        return self.target.tokens * self.sessions

    @property
    def fetched_cost(self) -> int:
        return (self.target.tokens + self.call_tokens) * self.fetching_sessions

    @property
    def break_even(self) -> float:
        """The share of sessions that must need the text for it to pay in the brief."""
        return self.target.tokens / max(self.target.tokens + self.call_tokens, 1)

    def public(self) -> dict[str, Any]:
        target, is_seen = self.target, self.action != "move-out"
        return {
            "action": self.action,
            "role": self.role,
            "ref": target.ref,
            "title": target.title,
            "path": target.path,
            "line": target.block.start + 1,
            "tokens": target.tokens,
            "sessions": self.sessions,
            "fetching_sessions": self.fetching_sessions if is_seen else None,
            "resident_cost": self.resident_cost,
            "fetched_cost": self.fetched_cost if is_seen else None,
            "break_even": round(self.break_even, 2),
        }


class Targets:
    """Turns the places in the counters into the sections that they are now."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._files: dict[str, tuple[Parts, dict[int, str]]] = {}
        self._found: dict[tuple[str, int, tuple[int, ...]], list[Target]] = {}

    def of(self, fetch: Record) -> list[Target]:
        if not fetch.prints or fetch.layer == "L0":
            return []
        place = (fetch.path, fetch.line, fetch.prints)
        if place not in self._found:
            blocks = self._file(fetch.path)[0].fetched(fetch.line, fetch.prints)
            self._found[place] = [self._target(fetch.path, block) for block in blocks]
        return self._found[place]

    def sections(self, path: str) -> list[Target]:
        return [self._target(path, block) for block in self._file(path)[0].sections]

    def fetching_sessions(self, sessions: Iterable[Session]) -> Counter[Target]:
        """Once fetched, a text is in the conversation: a session counts once."""
        return Counter(
            target
            for session in sessions
            for target in dict.fromkeys(one for fetch in session.fetches for one in self.of(fetch))
        )

    def call_shares(self, sessions: Iterable[Session]) -> dict[Target, float]:
        """The mean share of a call that each costs: one call may fetch several."""
        shares: dict[Target, list[float]] = {}
        for fetch in (one for session in sessions for one in session.fetches):
            for target in self.of(fetch):
                shares.setdefault(target, []).append(1 / len(self.of(fetch)))
        return {target: sum(own) / len(own) for target, own in shares.items()}

    def _target(self, path: str, block: Block) -> Target:
        parts, refs = self._file(path)
        end = parts.document.filled_end(block.start, block.end)
        ref = refs.get(block.start + 1, f"{path}:{block.start + 1}-{end}")
        title = shorten(one_line(block.text.partition("<!--")[0]), 60)
        return Target(path, block, ref, title, parts.tokens(block))

    def _file(self, path: str) -> tuple[Parts, dict[int, str]]:
        if path not in self._files:
            try:
                document = parse(self._workspace.read(path) or "")
            except (MuseError, ValueError):  # source code, or no longer memory
                document = parse("")
            refs = {one.line: one.ref for one in sections_of(self._workspace, path, document)}
            self._files[path] = Parts(document), refs
        return self._files[path]


class _UsualBrief:
    """The role's brief as it would be now, under the limits that its sessions mostly had."""

    def __init__(self, catalog: Catalog, sessions: Sequence[Session], now: datetime) -> None:
        workspace, role = catalog.workspace, sessions[0].brief.role
        briefs = (session.brief for session in reversed(sessions))
        budget, size, self.loaded = Counter(
            (brief.budget, brief.max_bytes or None, brief.loaded) for brief in briefs
        ).most_common(1)[0][0]
        brief = resume(
            workspace,
            role,
            now,
            budget=budget or None,
            max_bytes=size,
            full=not budget,
            loaded=self.loaded,
            opens_session=False,
        )
        self.shown = {(one.path, one.line) for one in brief.quotations}
        self.shown_files = {section.path for section in brief.sections}
        self.role_file = workspace.roles[role]
        self.pieces = {
            path: catalog.pieces(path)
            for path in (self.role_file, *constitution_paths(workspace))
            if path not in self.loaded
        }
        every = (piece for pieces in self.pieces.values() for piece in pieces)
        pinned = sum(piece.tokens for piece in every if piece.grade == grades.KEEP)
        self.room_for_pins = Limits(budget, size).about_tokens * _PINNED_SHARE - pinned

    def pieces_of(self, target: Target) -> list[Piece]:
        return [
            piece
            for piece in self.pieces.get(target.path, ())
            if target.block.start < piece.end_line
            and piece.line <= target.block.end
            and piece.grade != grades.HIDDEN
        ]

    def holds(self, target: Target) -> bool:
        if target.path in self.pieces:
            return all(
                (target.path, piece.line) in self.shown
                for piece in self.pieces_of(target)
                if piece.text.strip()
            )
        # Of the logs, a brief has the last handoff and its notes.
        return target.path in self.loaded or target.path in self.shown_files


def advise(
    catalog: Catalog, targets: Targets, sessions: Sequence[Session], now: datetime, call_tokens: int
) -> list[Advice]:
    """For the sessions of one role, oldest first. Too few of them get no advice."""
    sessions = sessions[-RECENT_SESSIONS:]
    if len(sessions) < FEWEST_SESSIONS:
        return []
    brief = _UsualBrief(catalog, sessions, now)
    fetched, shares = targets.fetching_sessions(sessions), targets.call_shares(sessions)

    def weigh(action: str, target: Target) -> Advice:
        role = sessions[0].brief.role
        overhead = round(call_tokens * shares.get(target, 1))
        return Advice(action, role, target, len(sessions), fetched[target], overhead)

    often = (target for target, number in fetched.items() if number >= FEWEST_FETCHING_SESSIONS)
    pins = [weigh("pin", target) for target in often if not brief.holds(target)]
    history = _resident_history(brief, targets.sections(brief.role_file), fetched)
    return [
        *_within_room(brief, [pin for pin in pins if pin.fetched_cost > pin.resident_cost]),
        *(weigh("move-out", target) for target in history[:_MOST_MOVES]),
    ]


def resident_sections(catalog: Catalog, sessions: Sequence[Session], now: datetime) -> list[str]:
    """The refs of the sections that the role's usual brief holds whole."""
    brief, targets = (
        _UsualBrief(catalog, sessions[-RECENT_SESSIONS:], now),
        Targets(catalog.workspace),
    )
    sections = (section for path in brief.pieces for section in targets.sections(path))
    return [section.ref for section in sections if brief.holds(section)]


def _within_room(brief: _UsualBrief, pins: list[Advice]) -> Iterator[Advice]:
    """Those that save most for each token of the brief go first."""
    room = brief.room_for_pins
    taken: list[Target] = []
    for pin in sorted(pins, key=lambda pin: -pin.fetched_cost / max(pin.resident_cost, 1)):
        target = pin.target
        if target.path not in brief.pieces:
            yield pin._replace(action="copy")
        elif not any(map(target.overlaps, taken)):
            is_marked = all(piece.grade == grades.KEEP for piece in brief.pieces_of(target))
            if is_marked or target.tokens > room:
                yield pin._replace(action="no-room")
            else:
                room -= target.tokens
                taken.append(target)
                yield pin


def _resident_history(
    brief: _UsualBrief, sections: list[Target], fetched: Iterable[Target]
) -> list[Target]:
    """Nothing shows whether resident text was used, so only finished work is a candidate."""
    found: list[Target] = []
    for section in sections:
        is_finished = all(one.grade >= grades.DATED for one in brief.pieces_of(section))
        if (
            is_finished
            and section.tokens >= _SMALLEST_MOVE
            and brief.holds(section)
            and not any(map(section.overlaps, (*fetched, *found)))
        ):
            found.append(section)
    return sorted(found, key=lambda section: -section.tokens)
