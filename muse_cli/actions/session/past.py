"""What the logs say of a role's last sessions: the handoff, and what came after it."""

from collections.abc import Sequence
from datetime import date, timedelta

from muse_cli.actions.agenda import recent_days
from muse_cli.errors import MuseError
from muse_cli.text.brief.material import Past, Source
from muse_cli.text.memory.entries import KEPT_MARK, Entry, Statement, read_statements, time_in
from muse_cli.text.memory.pieces import Piece
from muse_cli.workspace.caches.catalog import Catalog
from muse_cli.workspace.discovery import Workspace
from muse_cli.workspace.sources import SourceKinds, list_sources, log_date

MOST_STATEMENTS = 5
_SESSION_TOKENS = 800  # more would cost a small brief the session's end
_MOST_NOTES = 8
_MOST_NAMED_NOTES = 40


def last_handoff(
    catalog: Catalog, role: str, branch: str, today: str, merged: Sequence[str] = ()
) -> Entry | None:
    """The role's last written entry, on this branch if there is one.

    An entry for every role stands in when the role has none, or none among the recent days.
    """
    here = (branch, "", *merged)
    own = _last_written(catalog, role, here, today)
    if own and own.date >= min(recent_days(catalog, role, today), default=""):
        return own
    candidates = [entry for entry in (own, _last_written(catalog, "", here, today)) if entry]
    last = max(candidates, key=_order, default=None)
    return _with_its_session(catalog, last) if last and not last.role else last


def _with_its_session(catalog: Catalog, last: Entry) -> Entry:
    """A log written by hand spreads one session over headings. Only a time starts another."""
    whole = last
    above = catalog.entries("path = ? AND line < ?", (last.path, last.line), _MOST_NAMED_NOTES)
    for one in sorted(above, key=lambda entry: -entry.line):
        tokens = whole.tokens + one.tokens
        if time_in(whole.title) or one.role or one.mark or tokens > _SESSION_TOKENS:
            break
        whole = one._replace(end_line=last.end_line, time=last.time, tokens=tokens)
    return whole


def _last_written(catalog: Catalog, role: str, here: Sequence[str], today: str) -> Entry | None:
    # A teammate's tomorrow may have begun, but a log dated further ahead is a slip.
    tomorrow = (date.fromisoformat(today) + timedelta(days=1)).isoformat()
    written = "kind = 'written' AND role = ?"
    on_branch = f"branch IN ({', '.join('?' * len(here))})"
    found = (
        catalog.entries(f"{written} AND date <= ? AND {on_branch}", (role, tomorrow, *here), 1)
        or catalog.entries(f"{written} AND date <= ?", (role, tomorrow), 1)
        or catalog.entries(written, (role,), 1)
    )
    return found[0] if found else None


def _order(entry: Entry) -> tuple[str, str, str, int]:
    return entry.date, entry.time, entry.path[:-3], entry.end_line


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


def _source(path: str, pieces: list[list[object]]) -> Source:
    return Source(path, list(map(Piece._make, pieces)))


def _read_past(catalog: Catalog, role: str, branch: str, today: str, merged: Sequence[str]) -> Past:
    handoff = last_handoff(catalog, role, branch, today, merged)
    since = catalog.entries(
        "role IN (?, '') AND date >= ?", (role, handoff.date if handoff else ""), 500
    )
    later = [entry for entry in since if not handoff or _order(entry) > _order(handoff)]
    elsewhere = [
        entry
        for entry in later
        if entry.branch not in ("", branch, handoff and handoff.branch, *merged)
    ]
    here = [entry for entry in later if entry not in elsewhere]
    notes = [entry for entry in here if entry.kind != "auto" and entry.date <= today]
    newest_elsewhere = {
        entry.branch: entry
        for entry in sorted(elsewhere, key=lambda one: (one.kind == "written", _order(one)))
    }
    named = notes[_MOST_NOTES:_MOST_NAMED_NOTES]
    if handoff and not handoff.role:  # the rest of a log written by hand
        named += [
            one
            for one in since
            if one.path == handoff.path
            and not one.role
            and _order(one) < _order(handoff)
            and not handoff.line <= one.line <= handoff.end_line
        ]
    tally = (
        "SELECT kind, count(DISTINCT id) FROM statements WHERE "
        "holds AND role IN (?, '') GROUP BY kind"
    )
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
        dict(catalog.rows(tally, (role,))),
    )


def standing(catalog: Catalog, role: str, kind: str) -> list[Statement]:
    """The last few that are not struck through, each once."""
    latest: dict[str, Statement] = {}
    for statement in catalog.statements("kind = ? AND role IN (?, '')", (kind, role), 200):
        latest.setdefault(statement.id, statement)
    return [statement for statement in latest.values() if statement.holds][:MOST_STATEMENTS]


def archived_statements(workspace: Workspace) -> list[Statement]:
    """The catalog leaves archives out, so these are read when they are asked for."""
    from muse_cli.text.markdown.document import parse

    kinds = SourceKinds(workspace)
    statements = []
    for path in sorted(list_sources(workspace, everything=True)):
        if kinds.kind_of(path) == "archive" and (day := log_date(path)):
            try:
                statements += read_statements(
                    parse(workspace.read(path) or ""), path, day, workspace.roles
                )
            except MuseError as error:
                workspace.warn_of(error)
    return statements


class _EntryReader:
    """Cuts each log into pieces once, however many of its entries are wanted."""

    def __init__(self, catalog: Catalog) -> None:
        self.workspace = catalog.workspace
        self.logs: dict[str, list[Piece]] = {}

    def source(self, entry: Entry) -> Source:
        from muse_cli.text.memory.entry_pieces import log_pieces, pieces_of_entry

        if entry.path not in self.logs:
            try:
                text = self.workspace.read(entry.path) or ""
            except MuseError as error:
                self.workspace.warn_of(error)
                text = ""
            self.logs[entry.path] = log_pieces(text, entry.date, self.workspace.roles)
        return Source(entry.path, pieces_of_entry(self.logs[entry.path], entry))
