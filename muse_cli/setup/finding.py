"""Looking for memory that a project already keeps in other layouts."""

import glob
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from muse_cli.errors import MuseError
from muse_cli.memory.layouts.file_names import is_template, log_date
from muse_cli.memory.layouts.foreign import NEEDS_DATES, USUAL_GLOBS
from muse_cli.memory.source import SourceKind
from muse_cli.store.globs import MOST_FILES
from muse_cli.store.workspace import Workspace


class Found(NamedTuple):
    what: str
    globs: list[str]
    files: int

    def public(self) -> dict[str, Any]:
        return {"kind": self.what, "globs": self.globs, "files": self.files}


def find_other_memory(workspace: Workspace) -> list[Found]:
    found, seen = [], set()
    for what, patterns in USUAL_GLOBS.items():
        by_glob: dict[str, set[str]] = {}
        for pattern in patterns:
            for path in _matches(workspace, pattern):
                if path not in seen:
                    by_glob.setdefault(_glob_for(path, pattern), set()).add(path)
                    seen.add(path)
        if what == NEEDS_DATES:
            by_glob = {name: paths for name, paths in by_glob.items() if _are_logs(name, paths)}
        if by_glob:
            found.append(Found(what, sorted(by_glob), sum(map(len, by_glob.values()))))
    return found


def _matches(workspace: Workspace, pattern: str) -> Iterator[str]:
    folder, _, name = pattern.rpartition("/")
    any_case = "".join(f"[{one}{one.upper()}]" if one.isalpha() else one for one in name)
    for path in islice(workspace.root.glob(f"{folder}/{any_case}".lstrip("/")), MOST_FILES):
        relative = workspace.relative(path)
        is_own = (
            path.is_relative_to(workspace.memory_dir) and workspace.memory_dir != workspace.root
        )
        with suppress(MuseError):
            is_usable = workspace.check_inside(path).is_file() and relative.isprintable()
            is_form = is_template(relative) and not pattern.endswith("/*.md")
            if (
                is_usable
                and not (is_own or is_form)
                and workspace.source(relative).kind == SourceKind.NOTE
            ):
                yield relative


def _glob_for(path: str, pattern: str) -> str:
    """A folder's glob takes in what is added to it later. A single file is named as it is."""
    if not pattern.endswith("/*.md"):
        return glob.escape(path)
    fixed = pattern.removesuffix("/*.md").removesuffix("/**")
    folder = "/".join(Path(path).parts[: fixed.count("/") + 1])
    return glob.escape(folder) + pattern.removeprefix(fixed)


def _are_logs(name: str, paths: set[str]) -> bool:
    return "handoff" in name or 2 * sum(map(bool, map(log_date, paths))) >= len(paths)
