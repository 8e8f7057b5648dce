"""Whether the files that a note names have changed since it was written."""

from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from muse_cli.errors import MuseError
from muse_cli.recall.hits import Hit
from muse_cli.recall.named_files import is_name_of, named_files
from muse_cli.store.workspace import Workspace

_MOST_NAMES = 30
_GIT_SECONDS = 1.0


def with_changes(workspace: Workspace, hits: Sequence[Hit]) -> list[Hit]:
    """Git is asked only if a dated hit names a file. Silence says nothing of what is still true."""
    named = [named_files(hit.text)[:_MOST_NAMES] if _is_a_note(hit) else [] for hit in hits]
    if not (workspace.checkout and any(named)):
        return list(hits)
    from muse_cli.store.git import Git

    git = Git(workspace, patience=_GIT_SECONDS)
    since = min(hit.date for hit, names in zip(hits, named, strict=True) if names)
    changes = git.changes_since(
        since, {name.rpartition("/")[2] for names in named for name in names}
    )
    marked = []
    for hit, names in zip(hits, named, strict=True):
        meant = [path for path in changes if any(is_name_of(name, path) for name in names)]
        written = _moment(workspace, hit) if meant else 0.0
        marked.append(
            hit._replace(changed_since=[path for path in meant if changes[path] > written])
        )
    return marked


def _is_a_note(hit: Hit) -> bool:
    return bool(hit.date) and not hit.heading.endswith("🔀 Git")


def _moment(workspace: Workspace, hit: Hit) -> float:
    """The end of its entry's minute or, where that is unknown, of its day."""
    moment = f"{hit.date} 23:59"
    with suppress(MuseError):
        for entry in workspace.memory_file(hit.path).entries:
            if entry.holds(hit.path, hit.line) and entry.time:
                moment = entry.moment
    try:
        return datetime.fromisoformat(moment).timestamp() + 59
    except (ValueError, OverflowError, OSError):
        return float("inf")
