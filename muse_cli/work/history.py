"""What the logs say of a role: its last handoff, and the statements that still stand."""

from collections.abc import Sequence
from datetime import date, timedelta
from functools import partial

from muse_cli.errors import MuseError
from muse_cli.memory.entries import Entry, time_in
from muse_cli.memory.source import SourceKind
from muse_cli.memory.statements import Statement
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.sources import list_sources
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
    above = catalog.logs.entries(above=last, limit=_MOST_HEADINGS)
    for one in sorted(above, key=lambda entry: -entry.line):
        tokens = whole.tokens + one.tokens
        if time_in(whole.title) or one.role or one.mark or tokens > _SESSION_TOKENS:
            break
        whole = one._replace(end_line=last.end_line, time=last.time, tokens=tokens)
    return whole


def _last_written(catalog: Catalog, role: str, here: Sequence[str], today: str) -> Entry | None:
    # A teammate's tomorrow may have begun, but a log dated further ahead is a slip.
    tomorrow = (date.fromisoformat(today) + timedelta(days=1)).isoformat()
    last = partial(catalog.logs.entries, author=role, kind="written", limit=1)
    found = last(until=tomorrow, branches=here) or last(until=tomorrow) or last()
    return found[0] if found else None


def entry_order(entry: Entry) -> tuple[str, str, str, int]:
    return entry.date, entry.time, entry.path[:-3], entry.end_line


def standing(catalog: Catalog, role: str, kind: str) -> list[Statement]:
    """The last few that are not struck through, each once."""
    latest: dict[str, Statement] = {}
    for statement in catalog.logs.statements(kind=kind, role=role, limit=200):
        latest.setdefault(statement.id, statement)
    return [statement for statement in latest.values() if statement.holds][:MOST_STATEMENTS]


def archived_statements(workspace: Workspace) -> list[Statement]:
    """The catalog leaves archives out, so these are read when they are asked for."""
    statements = []
    for path in sorted(list_sources(workspace, everything=True)):
        source = workspace.source(path)
        if source.kind == SourceKind.ARCHIVE and source.is_diary:
            try:
                statements += workspace.memory_file(path).statements
            except MuseError as error:
                workspace.warn_of(error)
    return statements
