"""What the logs say of a role's last handoff, and the statements that were archived."""

from collections.abc import Sequence
from datetime import date
from functools import partial

from muse_cli.errors import MuseError
from muse_cli.memory.entries import REAL_WORK, Entry
from muse_cli.memory.source import SourceKind
from muse_cli.memory.statements import Statement
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.sources import list_sources
from muse_cli.store.workspace import Workspace
from muse_cli.work.agenda import recent_days

_MOST_PASSED_OVER = 200


def last_handoff(
    catalog: Catalog, role: str, branch: str, today: str, merged: Sequence[str] = ()
) -> Entry | None:
    """The role's last entry of real work, on this branch if there is one.

    An entry for every role stands in when the role has none, or none among the recent days.
    """
    here = (branch, "", *merged)
    own = _last_written(catalog, role, here, today)
    if own and own.date >= min(recent_days(catalog, role, today), default=""):
        return own
    candidates = filter(None, (own, _last_written(catalog, "", here, today)))
    return max(candidates, key=lambda entry: entry.order, default=None)


def _last_written(catalog: Catalog, role: str, here: Sequence[str], today: str) -> Entry | None:
    # A teammate's tomorrow may have begun, but a log dated further ahead is a slip.
    tomorrow = _day_after(today, 1)
    last = partial(catalog.logs.entries, author=role, kind="written", limit=_MOST_PASSED_OVER)
    found = last(until=tomorrow, branches=here) or last(until=tomorrow) or last()
    said = [entry for entry in found if entry.substance] or found
    # An afterthought follows its work closely. After a day, even one line is the latest work.
    close = (one for one in said if one.date >= _day_after(said[0].date, -1))
    return next((one for one in close if one.substance >= REAL_WORK), said[0] if said else None)


def _day_after(day: str, days: int) -> str:
    return date.fromordinal(max(date.fromisoformat(day).toordinal() + days, 1)).isoformat()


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
