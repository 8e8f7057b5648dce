"""A hook must not show its failures to the host, so it leaves them here for `muse doctor`."""

import time
from typing import NamedTuple

from muse_cli.errors import MuseError
from muse_cli.store.local import LOCAL, load_json, save_json
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import one_line, shorten
from muse_cli.text.secrets import mask_secrets

_FILE = "hook-failures.json"
FAILURES_PATH = f"{LOCAL}/{_FILE}"
_MOST_FAILURES = 20
_RECENT_SECONDS = 7 * 24 * 3600


class Failure(NamedTuple):
    arguments: str
    cause: str
    times: int
    latest: float  # by the system's clock, since MUSE_NOW may be the very fault


def log_failure(workspace: Workspace, arguments: str, error: Exception) -> None:
    what = _tidy(arguments, 60), _tidy(_describe(error), 300)
    failures = recent_failures(workspace)
    times = 1 + sum(one.times for one in failures if one[:2] == what)
    others = [one for one in failures if one[:2] != what]
    save_json(workspace, _FILE, [Failure(*what, times, time.time()), *others][:_MOST_FAILURES])


def recent_failures(workspace: Workspace) -> list[Failure]:
    """The latest first."""
    stored = load_json(workspace, _FILE)
    failures = (
        Failure(*fields)
        for fields in (stored if isinstance(stored, list) else ())
        if isinstance(fields, list) and list(map(type, fields)) == [str, str, int, float]
    )
    return [one for one in failures if abs(time.time() - one.latest) < _RECENT_SECONDS]


def _tidy(text: str, limit: int) -> str:
    return shorten(one_line(mask_secrets(text[:10_000])[0]), limit)


def _describe(error: Exception) -> str:
    if isinstance(error, MuseError):
        return f"{error.message}. {error.hint}"
    from traceback import extract_tb

    places = [f"{frame.name}:{frame.lineno}" for frame in extract_tb(error.__traceback__)[-3:]]
    return f"{type(error).__name__}: {error} (in {' > '.join(places)})"
