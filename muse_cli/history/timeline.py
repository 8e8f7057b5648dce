"""`muse log`: the entries, or the standing statements of one kind, newest first."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

from muse_cli.errors import MuseError, UsageError
from muse_cli.memory.entries import KEPT_MARK, Entry
from muse_cli.memory.kinds import BINDING_KINDS, IN_PASSING, Kind
from muse_cli.memory.lessons import Lesson
from muse_cli.memory.source import SourceKind
from muse_cli.store.git import Git
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import known_role
from muse_cli.store.sources import list_sources
from muse_cli.store.workspace import Workspace
from muse_cli.text.ages import first_day
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import count
from muse_cli.work.lasting import unlogged_lessons

DEFAULT_LIMIT = 20
KINDS = (*BINDING_KINDS, Kind.ISSUE)

_NAMES = lazy(r"[\w./@+-]++|(?<=`)[^`\n]{1,300}+(?=`)")


class Event(NamedTuple):
    date: str
    time: str
    role: str
    title: str
    branch: str
    path: str
    line: int
    id: str = ""

    def public(self) -> dict[str, Any]:
        return {
            "date": self.date or None,
            "role": self.role or None,
            "title": self.title,
            "branch": self.branch or None,
            "path": self.path,
            "line": self.line,
            "id": self.id or None,
        }


class Timeline(NamedTuple):
    entries: list[Event]
    has_more: bool

    def public(self) -> dict[str, Any]:
        return {"entries": self.entries, "more": self.has_more}


def timeline(
    workspace: Workspace,
    now: datetime,
    *,
    role: str | None = None,
    since: str | None = None,
    path: str | None = None,
    kind: str | None = None,
    limit: int | None = None,
) -> Timeline:
    """With a kind there is no limit by default, as the brief promises all of them."""
    kind = kind and kind.strip().lower()
    if kind is not None and kind not in KINDS:
        raise UsageError(
            "usage", f"there is no kind {kind[:40]!r}", f"Use one of: {', '.join(KINDS)}."
        )
    if limit is not None and limit < 1:
        raise UsageError("usage", "--limit must be above 0", "Leave it out for the default.")
    chosen, day = role and known_role(workspace, role), first_day(since, now.date())
    most = limit or (None if kind else DEFAULT_LIMIT)
    with Catalog(workspace) as catalog:
        pairs = _statements(catalog, kind) if kind else _entries(catalog, day)
        touches = _Touches(workspace, path) if path else None
        events = (
            event
            for event, entry in pairs
            if event.date >= day
            and (not chosen or event.role == chosen or (kind and not event.role))
            and (not touches or touches(event, entry))
        )
        listed = list(islice(events, most and most + 1))
    return Timeline(listed[:most], len(listed) > len(listed[:most]))


def _entries(catalog: Catalog, since: str) -> Iterator[tuple[Event, Entry | None]]:
    """The archive is read only if the list reaches that far."""
    for one in chain(catalog.logs.entries(since=since), _archived(catalog.workspace)):
        if not one.mark.startswith(KEPT_MARK):
            title = one.title.removesuffix(f" ({one.time})") or "(no title)"
            yield (
                Event(one.date, one.time, one.role, title, one.branch, one.path, one.line),
                one,
            )


def _archived(workspace: Workspace) -> Iterator[Entry]:
    entries = []
    for path in list_sources(workspace, everything=True):
        with suppress(MuseError):
            if workspace.source(path).kind == SourceKind.ARCHIVE:
                entries += workspace.memory_file(path).entries
    yield from sorted(entries, key=lambda entry: entry.order, reverse=True)


def _statements(catalog: Catalog, kind: str) -> Iterator[tuple[Event, Entry | None]]:
    """An issue stands while its item is open."""
    entries = cache(lambda path: catalog.logs.entries(path=path))
    lines: list[Any] = catalog.logs.standing(kind)
    if kind == Kind.ISSUE:
        items = [one for one in catalog.items.open(kind=kind) if one.footing not in IN_PASSING]
        lines = [*items, *(one for one in lines if not one.is_item)]
    lines += [one for one in unlogged_lessons(catalog) if one.kind == kind]
    lines.sort(key=lambda one: (one.date, one.path[:-3], one.line), reverse=True)
    for one in lines:
        entry = next((each for each in entries(one.path) if each.holds(one.path, one.line)), None)
        branch = entry.branch if entry else ""
        role = "" if isinstance(one, Lesson) else one.role
        yield Event(one.date, "", role, one.text, branch, one.path, one.line, one.id), entry


class _Touches:
    """Whether an entry names a file or folder, or lists a commit that changed it."""

    def __init__(self, workspace: Workspace, path: str) -> None:
        self._lines = cache(lambda log: (workspace.read(log) or "").split("\n"))
        top = workspace.checkout or workspace.root
        given = path.replace("\\", "/").removeprefix("./").rstrip("/")
        located = Path(given).absolute()
        is_here = located.exists() and located.resolve().is_relative_to(top)
        self._name = located.resolve().relative_to(top).as_posix() if is_here else given
        self._commits = set(Git(workspace).commits_that_changed(self._name))

    def __call__(self, event: Event, entry: Entry | None) -> bool:
        text = (
            "\n".join(self._lines(entry.path)[entry.line - 1 : entry.end_line])
            if entry
            else event.title
        )
        names = (name.rstrip(".") for name in _NAMES.findall(text))
        listed = (line[3:].partition("`")[0] for line in text.split("\n") if line.startswith("- `"))
        return any(
            f"/{self._name}/" in f"/{name}/" for name in names
        ) or not self._commits.isdisjoint(listed)


def timeline_text(result: Timeline) -> str:
    lines = []
    for one in result.entries:
        lead = " ".join(filter(None, (one.date, one.time, one.role, one.id and f"[{one.id}]")))
        branch = f"{one.branch}, " if one.branch and not one.id else ""
        lines.append(f"{lead}: {one.title} ({branch}{one.path}:{one.line})".removeprefix(": "))
    if result.has_more:
        lines.append(f"These are the last {count(len(lines), 'line')}. For more, raise --limit.")
    return "\n".join(lines) or "Nothing in the logs matches."
