"""`muse stats`: which layer answers, what is fetched again and again, and what to do about it."""

from collections import Counter
from datetime import date, datetime
from typing import Any, NamedTuple

from muse_cli.errors import MuseError, UsageError
from muse_cli.insight.counts import Record, Session, group_sessions, read_records
from muse_cli.insight.pins import mark_kept
from muse_cli.insight.tuning import (
    CALL_TOKENS,
    FEWEST_SESSIONS,
    Advice,
    Targets,
    advise,
    resident_sections,
)
from muse_cli.store.counters import clear_counters, read_counters
from muse_cli.store.drafts import Change, Draft, edit
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.local import LOCAL
from muse_cli.store.roles import known_role
from muse_cli.store.workspace import Workspace

_MOST_REPEATS = 10


class Answers(NamedTuple):
    """Of `ask`."""

    L0: int
    L1: int
    L2: int
    missed: int

    def public(self) -> dict[str, Any]:
        return {"L0": self.L0, "L1": self.L1, "L2": self.L2, "missed": self.missed}


class Fetches(NamedTuple):
    ask: int
    search: int
    search_missed: int
    show: int

    def public(self) -> dict[str, Any]:
        return {
            "ask": self.ask,
            "search": self.search,
            "search_missed": self.search_missed,
            "show": self.show,
        }


class Sent(NamedTuple):
    briefs: int
    fetched: int
    calls: int  # the assumed overhead of those fetches
    full_load: int  # had each session loaded everything

    def public(self) -> dict[str, Any]:
        return {
            "briefs": self.briefs,
            "fetched": self.fetched,
            "calls": self.calls,
            "full_load": self.full_load,
        }


class Repeat(NamedTuple):
    ref: str
    title: str
    tokens: int
    fetches: int
    sessions: int

    def public(self) -> dict[str, Any]:
        return {
            "ref": self.ref,
            "title": self.title,
            "tokens": self.tokens,
            "fetches": self.fetches,
            "sessions": self.sessions,
        }


class Stats(NamedTuple):
    enabled: bool
    role: str | None
    since: str | None
    sessions: int
    answers: Answers
    fetches: Fetches
    tokens: Sent
    call_tokens: int
    repeated: list[Repeat]
    advice: list[Advice]
    too_few_sessions: dict[str, int]  # the roles that get no advice yet

    def public(self) -> dict[str, Any]:
        return {
            "enabled": self.enabled,
            "role": self.role,
            "since": self.since,
            "sessions": self.sessions,
            "answers": self.answers,
            "fetches": self.fetches,
            "tokens": self.tokens,
            "call_tokens": self.call_tokens,
            "repeated": self.repeated,
            "advice": self.advice,
            "too_few_sessions": self.too_few_sessions,
        }


class Applied(NamedTuple):
    pinned: list[Advice]
    displaced: list[str]  # the sections that left the brief to make room; unknown in a dry run
    advice: list[Advice]  # what is left to do by hand
    too_few_sessions: dict[str, int]
    changes: tuple[Change, ...]

    def public(self) -> dict[str, Any]:
        return {
            "pinned": self.pinned,
            "displaced": self.displaced,
            "advice": self.advice,
            "too_few_sessions": self.too_few_sessions,
            "changes": self.changes,
        }


class Reset(NamedTuple):
    forgotten: int

    def public(self) -> dict[str, Any]:
        return {"forgotten": self.forgotten}


def stats(
    workspace: Workspace, now: datetime, *, role: str | None = None, call_tokens: int | None = None
) -> Stats:
    call_tokens = CALL_TOKENS if call_tokens is None else call_tokens
    if call_tokens < 0:
        raise UsageError("usage", f"--call-tokens is {call_tokens}", "Give 0 or more.")
    role = None if role is None else known_role(workspace, role)
    every, strays = _sessions(workspace)
    sessions = _of_role(every, role)
    fetches = [fetch for session in sessions for fetch in session.fetches]
    fetches += [fetch for fetch in strays if role in (None, fetch.role)]
    briefs = [session.brief for session in sessions]
    by_role = {name: _of_role(sessions, name) for name in workspace.roles}
    targets = Targets(workspace)
    with Catalog(workspace) as catalog:
        advice = [
            one
            for own in by_role.values()
            for one in advise(catalog, targets, own, now, call_tokens)
        ]
    first = min((record.at for record in (*briefs, *fetches)), default=None)
    kinds = Counter(fetch.kind for fetch in fetches)
    layers = Counter((fetch.kind, fetch.layer) for fetch in fetches)
    return Stats(
        enabled=workspace.config.stats,
        role=role,
        since=None if first is None else date.fromtimestamp(first).isoformat(),
        sessions=len(sessions),
        answers=Answers(*(layers["ask", layer] for layer in ("L0", "L1", "L2", ""))),
        fetches=Fetches(kinds["ask"], kinds["search"], layers["search", ""], kinds["show"]),
        tokens=Sent(
            briefs=sum(brief.tokens for brief in briefs),
            fetched=sum(fetch.tokens for fetch in fetches),
            calls=len(fetches) * call_tokens,
            full_load=sum(brief.full_load for brief in briefs),
        ),
        call_tokens=call_tokens,
        repeated=_repeated(targets, sessions, fetches),
        advice=advice,
        too_few_sessions={
            name: len(own) for name, own in by_role.items() if 0 < len(own) < FEWEST_SESSIONS
        },
    )


def _repeated(targets: Targets, sessions: list[Session], fetches: list[Record]) -> list[Repeat]:
    times = Counter(target for fetch in fetches for target in targets.of(fetch))
    spread = targets.fetching_sessions(sessions)
    repeats = [
        Repeat(target.ref, target.title, target.tokens, number, spread[target])
        for target, number in times.items()
        if number > 1
    ]
    return sorted(repeats, key=lambda one: (-one.sessions, -one.fetches))[:_MOST_REPEATS]


def apply_advice(
    workspace: Workspace, found: Stats, now: datetime, *, dry_run: bool = False
) -> Applied:
    """Only pins are applied: they add a comment, and move nothing."""
    pins = [one for one in found.advice if one.action == "pin"]

    def plan(draft: Draft) -> None:
        for path, block, *_ in (pin.target for pin in pins):
            if draft.exists(path):
                draft.write(path, mark_kept(draft.read(path), block))

    roles = [] if dry_run else list(dict.fromkeys(pin.role for pin in pins))
    before = _resident(workspace, roles, now)
    changes = edit(workspace, plan, dry_run=dry_run)[1] if pins else ()
    after = _resident(workspace, roles, now)
    displaced = list(dict.fromkeys(ref for role, ref in before if (role, ref) not in after))
    rest = [one for one in found.advice if one.action != "pin"]
    return Applied(pins, displaced, rest, found.too_few_sessions, changes)


def _resident(workspace: Workspace, roles: list[str], now: datetime) -> list[tuple[str, str]]:
    if not roles:
        return []
    sessions = _sessions(workspace)[0]
    with Catalog(workspace) as catalog:
        return [
            (role, ref)
            for role in roles
            if (own := _of_role(sessions, role))
            for ref in resident_sections(catalog, own, now)
        ]


def _sessions(workspace: Workspace) -> tuple[list[Session], list[Record]]:
    return group_sessions(read_records(read_counters(workspace)))


def _of_role(sessions: list[Session], role: str | None) -> list[Session]:
    return [session for session in sessions if role in (None, session.brief.role)]


def reset_counters(workspace: Workspace) -> Reset:
    forgotten = len(read_counters(workspace))
    clear_counters(workspace)
    if read_counters(workspace):
        raise MuseError("write-failed", "cannot delete the counters", f"Make {LOCAL} writable.")
    return Reset(forgotten)
