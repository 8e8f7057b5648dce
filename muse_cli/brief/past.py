"""What the logs say of a role's last sessions: the handoff, and what came after it."""

from collections.abc import Sequence

from muse_cli.brief.material import Extract, Past
from muse_cli.errors import MuseError
from muse_cli.memory.entries import KEPT_MARK, Entry
from muse_cli.memory.pieces import Piece
from muse_cli.memory.statements import Statement
from muse_cli.store.index.catalog import Catalog
from muse_cli.work.history import entry_order, last_handoff, standing

_MOST_NOTES = 8
_MOST_NAMED_NOTES = 40


def past_of(
    catalog: Catalog, role: str, branch: str, today: str, merged: Sequence[str] = ()
) -> Past:
    """Entries from the `merged` branches count as this one's."""
    stored = catalog.memo(
        f"past {role} {branch} {today} {merged}",
        lambda: _read_past(catalog, role, branch, today, merged),
    )
    handoff, text, notes, earlier, branches, checkpoints, statements, totals = stored
    return Past(
        Entry(*handoff) if handoff else None,
        _source(*text) if text else None,
        [_source(*note) for note in notes],
        [Entry(*entry) for entry in earlier],
        [Entry(*entry) for entry in branches],
        [Entry(*entry) for entry in checkpoints],
        [Statement(*statement) for statement in statements],
        totals,
    )


def _source(path: str, pieces: list[list[object]]) -> Extract:
    return Extract(path, list(map(Piece._make, pieces)))


def _read_past(catalog: Catalog, role: str, branch: str, today: str, merged: Sequence[str]) -> Past:
    handoff = last_handoff(catalog, role, branch, today, merged)
    since = catalog.logs.entries(role=role, since=handoff.date if handoff else "", limit=500)
    later = [entry for entry in since if not handoff or entry_order(entry) > entry_order(handoff)]
    elsewhere = [
        entry
        for entry in later
        if entry.branch not in ("", branch, handoff and handoff.branch, *merged)
    ]
    here = [entry for entry in later if entry not in elsewhere]
    notes = [entry for entry in here if entry.kind != "auto" and entry.date <= today]
    newest_elsewhere = {
        entry.branch: entry
        for entry in sorted(elsewhere, key=lambda one: (one.kind == "written", entry_order(one)))
    }
    named = notes[_MOST_NOTES:_MOST_NAMED_NOTES]
    if handoff and not handoff.role:  # the rest of a log written by hand
        named += [
            one
            for one in since
            if one.path == handoff.path
            and not one.role
            and entry_order(one) < entry_order(handoff)
            and not handoff.line <= one.line <= handoff.end_line
        ]
    reader = _EntryReader(catalog)
    return Past(
        handoff,
        reader.source(handoff) if handoff else None,
        [reader.source(entry) for entry in notes[:_MOST_NOTES]],
        named,
        list(newest_elsewhere.values()),
        [entry for entry in here if entry.kind == "auto" and not entry.mark.startswith(KEPT_MARK)][
            :3
        ],
        standing(catalog, role, "decision") + standing(catalog, role, "rejected"),
        catalog.logs.standing_by_kind(role),
    )


class _EntryReader:
    """Cuts each log into pieces once, however many of its entries are wanted."""

    def __init__(self, catalog: Catalog) -> None:
        self.workspace = catalog.workspace
        self.logs: dict[str, list[Piece]] = {}

    def source(self, entry: Entry) -> Extract:
        from muse_cli.memory.entry_pieces import pieces_of_entry

        if entry.path not in self.logs:
            try:
                text = self.workspace.read(entry.path) or ""
            except MuseError as error:
                self.workspace.warn_of(error)
                text = ""
            self.logs[entry.path] = self.workspace.memory_file(entry.path, text).pieces
        return Extract(entry.path, pieces_of_entry(self.logs[entry.path], entry))
