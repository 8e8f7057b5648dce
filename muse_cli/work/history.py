"""What the logs say of a role: its last handoff, and the statements that still stand."""

from collections.abc import Sequence
from datetime import date, timedelta

from muse_cli.errors import MuseError
from muse_cli.memory.entries import Entry, Statement, read_statements, time_in
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.sources import SourceKinds, list_sources, log_date
from muse_cli.store.workspace import Workspace
from muse_cli.work.agenda import recent_days

MOST_STATEMENTS = 5
_MOST_HEADINGS = 40  # of one session
_SESSION_TOKENS = 800  # more would cost a small brief the session's end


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
    last = max(candidates, key=entry_order, default=None)
    return _with_its_session(catalog, last) if last and not last.role else last


def _with_its_session(catalog: Catalog, last: Entry) -> Entry:
    """A log written by hand spreads one session over headings. Only a time starts another."""
    whole = last
    above = catalog.entries("path = ? AND line < ?", (last.path, last.line), _MOST_HEADINGS)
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


def entry_order(entry: Entry) -> tuple[str, str, str, int]:
    return entry.date, entry.time, entry.path[:-3], entry.end_line


def standing(catalog: Catalog, role: str, kind: str) -> list[Statement]:
    """The last few that are not struck through, each once."""
    latest: dict[str, Statement] = {}
    for statement in catalog.statements("kind = ? AND role IN (?, '')", (kind, role), 200):
        latest.setdefault(statement.id, statement)
    return [statement for statement in latest.values() if statement.holds][:MOST_STATEMENTS]


def archived_statements(workspace: Workspace) -> list[Statement]:
    """The catalog leaves archives out, so these are read when they are asked for."""
    from muse_cli.markdown.document import parse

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
