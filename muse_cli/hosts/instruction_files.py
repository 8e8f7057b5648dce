"""Which instruction files a host loads by itself here, with their imports."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from muse_cli.errors import MuseError
from muse_cli.hosts.facts import Host, Slot
from muse_cli.hosts.imports import imported_paths
from muse_cli.store.homes import home_of, slug_of, user_home
from muse_cli.store.reading import read_text
from muse_cli.store.workspace import Workspace, project_folder

_OWN_MEMORY_LINES, _OWN_MEMORY_BYTES = 200, 25_000


class HostFile(NamedTuple):
    path: Path
    text: str  # as on disk, with comments and unexpanded imports
    scope: str  # global or project
    imported_by: Path | None
    cut_bytes: int  # how much of its end the host drops; all of it, for a file that it skips


def host_files(workspace: Workspace, host: Host, start: Path | None = None) -> list[HostFile]:
    """In the order of loading, for a host that runs in `start` (default: the project's folder).

    A link or an import in the repository is not followed out of it, unless the user allowed that.
    """
    loader = _Loader(workspace, host)
    for slot in host.instructions.global_files:
        for path in _first_present(user_home(), tuple(_in_own_folder(host, name) for name in slot)):
            loader.load(path, "global")
    if own := host.instructions.own_memory:
        path = home_of(host.name) / own.format(project=slug_of(workspace.main_root))
        loader.load_start(path, _OWN_MEMORY_LINES, _OWN_MEMORY_BYTES)
    slots = tuple((name,) for name in renamed_files(workspace, host))
    for folder in _folders(workspace, host, start):
        for slot in slots or host.instructions.project_files:
            for path in _first_present(folder, slot):
                loader.load(path, "project")
    return loader.files


def _in_own_folder(host: Host, name: str) -> str:
    """The host's folder may have been moved."""
    folder, _, file = name.rpartition("/")
    return str(home_of(host.name) / file) if folder.endswith(host.name) else name


def renamed_files(workspace: Workspace, host: Host) -> list[str]:
    """The instruction files that the host's settings name in place of the usual ones, if any."""
    keys = host.instructions.names_setting
    for folder in (project_folder(workspace), Path(os.path.expanduser("~"))) if keys else ():
        with suppress(MuseError):
            text = read_text(folder / host.hooks.path, host.hooks.path) or ""
            if keys[-1] in text:
                from muse_cli.hosts.json_edits import read_settings, value_at

                names = value_at(read_settings(text, host.hooks.path, comments=True), keys)
                names = names if isinstance(names, list) else [names]
                if found := [name for name in names if _is_markdown_name(name)]:
                    return found
    return []


def _is_markdown_name(name: object) -> bool:
    is_text = isinstance(name, str) and name.isprintable()
    return is_text and str(name).lower().endswith(".md") and not set(str(name)) & set("/\\*")


def _folders(workspace: Workspace, host: Host, start: Path | None) -> list[Path]:
    start = Path(os.path.realpath(start)) if start else project_folder(workspace)
    top = workspace.checkout or workspace.root
    return [
        folder
        for folder in (*reversed(start.parents), start)
        if host.instructions.above_repository or folder.is_relative_to(top)
    ]


def _first_present(folder: Path, slot: Slot) -> Iterator[Path]:
    for name in slot:
        if "*" in name:
            if os.path.isdir(folder / name.partition("*")[0]):
                yield from sorted(folder.glob(name))
        elif os.path.isfile(folder / name):
            yield folder / name
            return


class _Loader:
    def __init__(self, workspace: Workspace, host: Host) -> None:
        self.workspace = workspace
        self.rules = host.instructions
        self.files: list[HostFile] = []
        self.seen: set[str] = set()
        self.project_bytes = 0

    def load(self, path: Path, scope: str, chain: tuple[Path, ...] = ()) -> None:
        text = self.read(path, chain)
        if text is None or not _is_always_loaded(path, text):
            return
        cut = self.cut_bytes(len(text.encode("utf-8", "replace")), scope)
        self.files.append(HostFile(path, text, scope, chain[-1] if chain else None, cut))
        if len(chain) < self.rules.import_depth and not cut:
            for name in imported_paths(text):
                if name.isprintable():
                    target = Path(os.path.normpath(path.parent / os.path.expanduser(name)))
                    self.load(target, scope, (*chain, path))

    def load_start(self, path: Path, most_lines: int, most_bytes: int) -> None:
        if text := self.read(path, ()):
            data = text.encode("utf-8", "replace")
            kept = min(len(b"".join(data.splitlines(keepends=True)[:most_lines])), most_bytes)
            self.files.append(HostFile(path, text, "global", None, len(data) - kept))

    def read(self, path: Path, chain: tuple[Path, ...]) -> str | None:
        real = os.path.realpath(path)
        if real in self.seen or not os.path.isfile(real):
            return None
        self.seen.add(real)
        top = self.workspace.checkout or self.workspace.root
        with suppress(MuseError):
            if any(one.is_relative_to(top) for one in (*chain, path)):
                self.workspace.check_inside(path)
            return read_text(real, path.name)
        return None

    def cut_bytes(self, size: int, scope: str) -> int:
        if self.rules.file_bytes and size > self.rules.file_bytes:
            return size
        if scope != "project" or not self.rules.total_bytes:
            return 0
        self.project_bytes += size
        return min(size, max(self.project_bytes - self.rules.total_bytes, 0))


def _is_always_loaded(path: Path, text: str) -> bool:
    """A rule's front matter can keep it back until a matching file is opened."""
    front = text[3:].partition("\n---")[0] if text.startswith("---") else ""
    if path.suffix == ".mdc":
        return "alwaysApply:true" in front.replace(" ", "")
    return "rules" not in path.parts or "\npaths:" not in front


def kept_part(text: str, cut_bytes: int) -> str:
    data = text.encode("utf-8", "replace")
    return data[: len(data) - cut_bytes].decode("utf-8", "ignore") if cut_bytes else text
