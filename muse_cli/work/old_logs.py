"""Which logs are old enough for the archive, and which of those no brief needs."""

from datetime import date, timedelta

from muse_cli.memory.kinds import BINDING_KINDS
from muse_cli.store.index.catalog import Catalog
from muse_cli.work.agenda import RECENT_DAYS, recent_days
from muse_cli.work.history import last_handoff

LOG_DAYS = 30

_MANY = 30  # with fewer, every day's handoff would ask for archiving again
_MOST_DAYS_IN_A_BRIEF = RECENT_DAYS + 2
_MOST_BINDING = 40  # about as many as a brief has room for


def old_logs(catalog: Catalog, today: date) -> dict[str, str]:
    """Each one's day by its path, oldest first."""
    cutoff = (today - timedelta(days=LOG_DAYS)).isoformat()
    return {log.path: log.date for log in catalog.log_files(before=cutoff)}


def out_of_use(catalog: Catalog, logs: dict[str, str], today: date, branch: str) -> set[str]:
    days, paths = _in_briefs(catalog, today.isoformat(), branch)
    return {
        path
        for path, day in logs.items()
        if not (day in days or path in paths or catalog.workspace.locate(path).is_symlink())
    }


def are_many_out_of_use(catalog: Catalog, today: date, branch: str) -> bool:
    old = old_logs(catalog, today)
    most_needed = len(catalog.workspace.roles) * _MOST_DAYS_IN_A_BRIEF + _MOST_BINDING
    if len(old) < _MANY or len(set(old.values())) >= _MANY + most_needed:
        return len(old) >= _MANY  # with no need to ask what each role's brief draws on
    return len(out_of_use(catalog, old, today, branch)) >= _MANY


def _in_briefs(catalog: Catalog, today: str, branch: str) -> tuple[set[str], set[str]]:
    """The days and the logs that some role's brief draws on."""
    days: set[str] = set()
    paths = {one.path for one in catalog.logs.weightiest(BINDING_KINDS, today, _MOST_BINDING)}
    for role in catalog.workspace.roles:
        days.update(recent_days(catalog, role, today))
        handoff = last_handoff(catalog, role, branch, today)
        own = catalog.logs.entries(author=role, kind="written", limit=1)
        paths.update(one.path for one in (*own, handoff) if one)
    return days, paths
