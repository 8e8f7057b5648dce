"""Whether the work, or a release, has moved past a role's "Current state"."""

from datetime import date, datetime
from typing import NamedTuple

from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.text.safe import count
from muse_cli.text.versions import Tag
from muse_cli.text.words import short_id

_MANY_HANDOFFS = 3
_MANY_DAYS = 7


class StateAge(NamedTuple):
    days: int
    handoffs: int  # since it was written
    release: str  # one that came after it

    @property
    def words(self) -> str:
        since = [count(self.handoffs, "handoff")] if self.handoffs else []
        since += [f"the release {self.release}"] if self.release else []
        age = f"is {count(self.days, 'day')} old" if self.days else "is from today"
        return f'"Current state" {age}, from before {" and ".join(since)}'


def state_stamp(mark: str, tag: Tag | None) -> str:
    """For the marker of the entry that sets a state."""
    return f"{mark}@{short_id(tag.name) if tag else ''}"


def state_age(
    catalog: Catalog, git: Git, role: str, today: date, *, more: int = 0
) -> StateAge | None:
    """None while it is current, or if its age cannot be told. `more` handoffs are on their way."""
    summary = catalog.summaries.get(catalog.workspace.roles[role])
    if not (summary and summary.state):
        return None
    tag, stated = git.latest_tag, catalog.logs.entries(author=role, sets_state=True, limit=1)
    if stated and (stated[0].is_pending or stated[0].state_mark.startswith(summary.state.mark)):
        day = stated[0].date
        later = catalog.logs.entries(author=role, kind="written", after=stated[0])
        sessions = len({one.ref if one.is_by_muse else one.date for one in later})
        is_passed = stated[0].state_mark != state_stamp(stated[0].state_mark.partition("@")[0], tag)
    elif written := _written_by_hand(catalog, git, role):
        day, is_passed = written
        sessions = catalog.logs.sessions_after(role, day)
    else:
        return None
    days, handoffs = max((today - date.fromisoformat(day)).days, 0), sessions + more
    release = tag.name if tag and is_passed else ""
    is_old = release or (days and handoffs >= _MANY_HANDOFFS) or (handoffs and days >= _MANY_DAYS)
    return StateAge(days, handoffs, release) if is_old else None


def _written_by_hand(catalog: Catalog, git: Git, role: str) -> tuple[str, bool] | None:
    """The day that git gives it, and whether the latest tag came after."""
    workspace, tag = catalog.workspace, git.latest_tag
    path = workspace.roles[role]
    state = catalog.summaries[path].state

    def ask_git() -> tuple[str, bool] | None:
        location = str(workspace.locate(path))
        change = git.last_change(location, state.line, state.end_line) if state else None
        if not change:
            return None
        is_passed = bool(tag and not git.is_ancestor(f"refs/tags/{tag.name}", change[0]))
        return datetime.fromtimestamp(change[1]).date().isoformat(), is_passed

    found = catalog.memo(f"state {role} {git.head} {tag}", ask_git, of=path) if git.head else None
    return (found[0], found[1]) if found else None
