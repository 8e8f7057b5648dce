"""The source and docs that git tracks, indexed apart from the memory and only on request."""

import os
import stat

from muse_cli.errors import MuseError
from muse_cli.memory.passage import Passage
from muse_cli.store.git import Git
from muse_cli.store.index.passages import SearchIndex
from muse_cli.store.reading import decode, signature
from muse_cli.store.sources import Listing, list_sources
from muse_cli.store.workspace import MARKDOWN, Workspace
from muse_cli.text.secrets import mask_in_place

MAX_SOURCE_BYTES = 1024 * 1024

_GENERATED = (".lock", "-lock.json", "-lock.yaml", ".min.js", ".min.css", ".map", ".svg", ".sum")
_BINARY = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".ico", ".pdf", ".zip", ".gz", ".woff2")


def list_code(workspace: Workspace) -> Listing:
    """Tracked regular files, the memory's own aside. A link could lead anywhere, so none counts."""
    if not workspace.checkout:
        workspace.warn("no-git", "--code searches what git tracks, and this is no git repository.")
        return {}
    top = os.path.realpath(workspace.checkout)
    memory = list_sources(workspace, everything=True)
    prefixes: dict[str, str | None] = {}
    listing: Listing = {}
    too_large = []
    for tracked in Git(workspace).tracked_files():
        folder, _, name = tracked.rpartition("/")
        if folder not in prefixes:
            location = os.path.normpath(os.path.join(top, folder))
            is_real = os.path.realpath(location) == location and ".muse" not in folder.split("/")
            prefixes[folder] = f"{workspace.relative(location)}/" if is_real else None
        prefix = prefixes[folder]
        if prefix is None or name.lower().endswith(_GENERATED + _BINARY):
            continue
        path = (prefix + name).removeprefix("./")
        try:
            status = os.lstat(os.path.join(top, tracked))
        except OSError:
            continue  # deleted, and not yet committed
        if not stat.S_ISREG(status.st_mode) or path in memory or tracked in memory:
            continue
        if status.st_size > MAX_SOURCE_BYTES:
            too_large.append(path)
        else:
            listing[path] = signature(status)
    if too_large:
        more = f" and {len(too_large) - 1} more" if too_large[1:] else ""
        workspace.warn("too-large", f"--code skipped files over 1 MiB: {too_large[0]}{more}.")
    return listing


def source_text(data: bytes, path: str) -> str:
    """A binary file is no fault in a repository: it just has no text."""
    try:
        return decode(data, path).text
    except MuseError:
        return ""


def cut_code(workspace: Workspace, path: str, text: str) -> list[Passage]:
    from muse_cli.memory.passage_cutting import read_code_passages, read_passages

    if path.lower().endswith(MARKDOWN):
        return read_passages(workspace.memory_file(path, text), path)
    return read_code_passages(path, mask_in_place(text))


class CodeIndex(SearchIndex):
    name = "code"

    def list_files(self) -> Listing:
        return list_code(self.workspace)

    def text_of(self, data: bytes, path: str) -> str:
        return source_text(data, path)

    def parse(self, path: str, text: str) -> list[Passage]:
        return cut_code(self.workspace, path, text)
