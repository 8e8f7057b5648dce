"""`muse status`: every role at a glance, and what a brief costs."""

from datetime import date, datetime, timedelta
from typing import Any, NamedTuple

from muse_cli.brief.resume import resume
from muse_cli.errors import MuseError
from muse_cli.memory.findings import Finding
from muse_cli.memory.l0 import status_line
from muse_cli.memory.l0_findings import judge_l0
from muse_cli.memory.pieces import ROLE_FILE_TOKENS
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog, Summary
from muse_cli.store.index.tables import Progress
from muse_cli.store.roles import choose_role, implied_role
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import one_line
from muse_cli.work.history import last_handoff

ACTIVITY_DAYS = 28


class RoleStatus(NamedTuple):
    role: str
    path: str
    l0: str | None
    version: str | None
    freshness: str  # fresh, stale, ahead, unknown or missing
    tokens: int
    budget: int
    open_items: int  # with those that are for every role
    p0_items: int
    directives: int
    last_handoff: str | None

    def public(self) -> dict[str, Any]:
        return {
            "role": self.role,
            "path": self.path,
            "l0": self.l0,
            "version": self.version,
            "freshness": self.freshness,
            "tokens": self.tokens,
            "budget": self.budget,
            "open_items": self.open_items,
            "p0_items": self.p0_items,
            "directives": self.directives,
            "last_handoff": self.last_handoff,
        }


class Day(NamedTuple):
    date: str
    entries: int

    def public(self) -> dict[str, Any]:
        return {"date": self.date, "entries": self.entries}


class BriefCost(NamedTuple):
    role: str
    budget: int | None
    used: int
    full_load: int

    def public(self) -> dict[str, Any]:
        return {
            "role": self.role,
            "budget": self.budget,
            "used": self.used,
            "full_load": self.full_load,
        }


class Status(NamedTuple):
    project: str
    date: str
    branch: str | None
    head: str | None
    latest_tag: str | None
    roles: list[RoleStatus]
    activity: list[Day]  # oldest first
    tokens: BriefCost | None  # None without a role
    findings: list[Finding]

    def public(self) -> dict[str, Any]:
        return {
            "project": self.project,
            "date": self.date,
            "branch": self.branch,
            "head": self.head,
            "latest_tag": self.latest_tag,
            "roles": self.roles,
            "activity": self.activity,
            "tokens": self.tokens,
            "findings": self.findings,
        }


def status(
    workspace: Workspace,
    now: datetime,
    *,
    role: str | None = None,
    progress: Progress | None = None,
) -> Status:
    """`role` is the one whose brief is measured. No session is opened, and nothing is counted."""
    role = previewed_role(workspace, role, now)
    git = Git(workspace)
    today = now.date()
    with Catalog(workspace, progress=progress) as catalog:
        summaries = catalog.summaries
        findings = [
            finding
            for path in workspace.roles.values()
            if path in summaries
            for finding in judge_l0(summaries[path].l0, path, git.latest_tag)
        ]
        roles = [
            _role_status(catalog, summaries, git, name, findings, today) for name in workspace.roles
        ]
        activity = _activity(catalog, today)
        for code, message in catalog.faults():
            workspace.warn(code, message)
    cost = None
    if role:
        cost = BriefCost(one_line(role), *resume(workspace, role, now, opens_session=False).tokens)
    return Status(
        project=one_line(workspace.project),
        date=today.isoformat(),
        branch=git.branch or None,
        head=git.head or None,
        latest_tag=git.latest_tag.name if git.latest_tag else None,
        roles=roles,
        activity=activity,
        tokens=cost,
        findings=findings,
    )


def previewed_role(workspace: Workspace, name: str | None, now: datetime) -> str | None:
    """The role that `resume` would take. A view has use for any role, so it falls back to one."""
    try:
        return choose_role(workspace, name, now)
    except MuseError as error:
        if name is not None:
            raise
        if workspace.roles and implied_role(workspace, now):
            workspace.warn_of(error)
        return next(iter(workspace.roles), None)


def _role_status(
    catalog: Catalog,
    summaries: dict[str, Summary],
    git: Git,
    role: str,
    findings: list[Finding],
    today: date,
) -> RoleStatus:
    path = catalog.workspace.roles[role]
    line = status_line(role, path, summaries[path].l0 if path in summaries else None)
    codes = [finding.code for finding in findings if finding.path == path]
    otherwise = "fresh" if git.latest_tag and line.version else "unknown"
    counts = catalog.items.count_by_role()
    slight = catalog.logs.entries(author=role, kind="written", until=today.isoformat(), limit=1)
    handoffs = [*slight, last_handoff(catalog, role, git.branch, today.isoformat())]
    return RoleStatus(
        role=line.role,
        path=path,
        l0=line.text or None,
        version=line.version,
        freshness=next((one for one in ("missing", "stale", "ahead") if one in codes), otherwise),
        tokens=catalog.tokens(path),
        budget=ROLE_FILE_TOKENS,
        open_items=counts[role] + counts[""],
        p0_items=len(catalog.items.open(role=role, priority=0)),
        directives=len(catalog.waiting_directives(role)),
        last_handoff=max((one.date for one in handoffs if one), default=None),
    )


def _activity(catalog: Catalog, today: date) -> list[Day]:
    days = [(today - timedelta(ago)).isoformat() for ago in reversed(range(ACTIVITY_DAYS))]
    entries = catalog.logs.entries_by_day(days[0])
    return [Day(day, entries.get(day, 0)) for day in days]
