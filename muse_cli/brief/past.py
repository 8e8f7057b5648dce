"""What the logs say of a role's last sessions: the handoff, and what came after it."""

from collections.abc import Sequence
from datetime import date
from itertools import takewhile

from muse_cli.brief.material import Extract, Past
from muse_cli.errors import MuseError
from muse_cli.memory.entries import KEPT_MARK, Entry
from muse_cli.memory.pieces import Piece
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.safe import count, shorten
from muse_cli.work.history import last_handoff

_MOST_NOTES = 8
_MOST_NAMED_NOTES = 40
_MOST_BESIDE = 3
_RECENT_CAPTURES = 6
_MOST_ENTRIES = 500


def past_of(
    catalog: Catalog, role: str, branch: str, today: str, merged: Sequence[str] = ()
) -> Past:
    """Entries from the `merged` branches count as this one's."""
    stored = catalog.memo(
        f"past {role} {branch} {today} {merged}",
        lambda: _read_past(catalog, role, branch, today, merged),
    )
    handoff, text, beside, notes, captured, earlier, branches, checkpoints, other_roles = stored
    return Past(
        Entry(*handoff) if handoff else None,
        _extract(*text) if text else None,
        [_extract(*one) for one in beside],
        [_extract(*one) for one in notes],
        [_extract(*one) for one in captured],
        [Entry(*entry) for entry in earlier],
        [Entry(*entry) for entry in branches],
        [Entry(*entry) for entry in checkpoints],
        other_roles,
    )


def age_of(day: str, today: str) -> str:
    days = (date.fromisoformat(today) - date.fromisoformat(day)).days
    return (
        f"dated {day}" if days < 0 else {0: "today", 1: "yesterday"}.get(days, f"{days} days ago")
    )


def _extract(path: str, pieces: list[list[object]]) -> Extract:
    return Extract(path, list(map(Piece._make, pieces)))


def _read_past(catalog: Catalog, role: str, branch: str, today: str, merged: Sequence[str]) -> Past:
    handoff = last_handoff(catalog, role, branch, today, merged)
    later = catalog.logs.entries(role=role, after=handoff, limit=_MOST_ENTRIES)
    on_this_branch = ("", branch, handoff and handoff.branch, *merged)
    elsewhere = [entry for entry in later if entry.branch not in on_this_branch]
    here = [entry for entry in later if entry.branch in on_this_branch and entry.is_by_muse]
    notes = [
        entry
        for entry in here
        if entry.kind in ("written", "note") or (entry.is_pending and entry.substance)
    ]
    newest_elsewhere = {
        entry.branch: entry
        for entry in sorted(elsewhere, key=lambda one: (one.kind == "written", one.order))
    }
    digests = [entry for entry in here if entry.kind == "captured"]
    captured = digests[:_RECENT_CAPTURES]
    if handoff:  # a session that ran beside the last one is in no handoff either, so it is named
        that_day = catalog.logs.entries(
            role=role, kind="captured", since=handoff.date, limit=_MOST_NAMED_NOTES
        )
        digests += [one for one in that_day if one.order < handoff.order]
    # The latest, and the fullest before it: a few quick questions do not bury a day's work.
    captured[1:] = sorted(captured[1:], key=lambda one: -one.substance)[:1]
    unsaid = takewhile(lambda entry: entry.kind != "written", here)
    checkpoints = [
        one for one in unsaid if one.kind == "auto" and not one.mark.startswith(KEPT_MARK)
    ]
    reader = _EntryReader(catalog)
    return Past(
        handoff,
        reader.extract(handoff) if handoff and handoff.is_by_muse else None,
        list(map(reader.extract, _beside(catalog, handoff, on_this_branch))) if handoff else [],
        list(map(reader.extract, notes[:_MOST_NOTES])),
        list(map(reader.extract, captured)),
        [*notes[_MOST_NOTES:], *(one for one in digests if one not in captured)][
            :_MOST_NAMED_NOTES
        ],
        list(newest_elsewhere.values()),
        checkpoints[:3],
        _other_roles(catalog, role, today),
    )


def _beside(catalog: Catalog, handoff: Entry, branches: Sequence[object]) -> list[Entry]:
    """Agents that work side by side each write one, and the last to finish is not the only."""
    same_day = catalog.logs.entries(author=handoff.role, since=handoff.date, limit=_MOST_ENTRIES)
    is_team = catalog.workspace.config.branch_logs
    earlier = [one for one in same_day if one.is_by_muse and one.order < handoff.order]
    written = (
        one for one in earlier if one.kind == "written" and (is_team or one.branch in branches)
    )
    # A teammate's handoff knows nothing of the notes in another log.
    noted = (one for one in earlier if is_team and one.path != handoff.path)
    noted = (one for one in noted if one.kind == "note" and not one.is_pending)
    return [*written, *noted][:_MOST_BESIDE]


def _other_roles(catalog: Catalog, role: str, today: str) -> list[str]:
    own = next(iter(catalog.logs.entries(author=role, kind="written", limit=1)), None)
    lines = []
    for other in (name for name in catalog.workspace.roles if name != role):
        done = catalog.logs.entries(author=other, kind="written", after=own, limit=_MOST_ENTRIES)
        if done:
            more = f", after {count(len(done) - 1, 'other')}" if done[1:] else ""
            title = shorten(done[0].title, 120)
            lines.append(f"{other}, {age_of(done[0].date, today)}{more}: {title} ({done[0].ref})")
    return lines


class _EntryReader:
    """Cuts each log into pieces once, however many of its entries are wanted."""

    def __init__(self, catalog: Catalog) -> None:
        self.workspace = catalog.workspace
        self.logs: dict[str, list[Piece]] = {}

    def extract(self, entry: Entry) -> Extract:
        from muse_cli.memory.entry_pieces import pieces_of_entry

        if entry.path not in self.logs:
            try:
                text = self.workspace.read(entry.path) or ""
            except MuseError as error:
                self.workspace.warn_of(error)
                text = ""
            self.logs[entry.path] = self.workspace.memory_file(entry.path, text).pieces
        return Extract(entry.path, pieces_of_entry(self.logs[entry.path], entry))
