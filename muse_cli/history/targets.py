"""The lines that an id or a ref given to `forget` stands for."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from muse_cli.errors import MuseError
from muse_cli.memory.markers import without_comments
from muse_cli.memory.marks import strip_marks
from muse_cli.memory.memory_file import MemoryFile
from muse_cli.memory.source import SourceKind
from muse_cli.memory.statements import same_words
from muse_cli.memory.waits import split_wait
from muse_cli.recall.show import locate
from muse_cli.store.drafts import Draft
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.sources import list_sources
from muse_cli.store.workspace import Workspace
from muse_cli.text.safe import shorten
from muse_cli.text.words import ID_LENGTH
from muse_cli.work.finding import find_threads
from muse_cli.work.lasting import all_lessons
from muse_cli.work.superseding import statements_called


class Target(NamedTuple):
    """Lines count from 1, and `end_line` is included."""

    path: str
    line: int
    end_line: int
    words: tuple[str, ...]  # of each line that says something
    session: str = ""  # the one that it is the digest of

    def public(self) -> dict[str, Any]:
        return {"path": self.path, "line": self.line, "end_line": self.end_line}


def targets_of(catalog: Catalog, draft: Draft, name: str) -> list[Target]:
    workspace, identity = catalog.workspace, name.strip().strip("[]").lower()
    if copies := [copy for one in catalog.directives if one.is_called(name) for copy in one.copies]:
        locate(workspace, name)  # refuses an id that several directives have
        titles = tuple(one.title for one in catalog.directives if one.is_called(name))
        targets = (_target(draft.memory_file(one.path), one.line, one.end_line) for one in copies)
        return [one._replace(words=one.words + titles) for one in targets]
    if (
        len(identity) == ID_LENGTH
        and identity.isalnum()
        and (found := _by_id(catalog, draft, identity))
    ):
        return found
    place = locate(workspace, name)
    if place.path not in list_sources(workspace, everything=True):
        raise MuseError(
            "unknown-ref", f"{place.path} is not part of the memory", "Nothing was changed."
        )
    file = draft.memory_file(place.path)
    is_whole = not any(sign in name for sign in ":#")
    if is_whole and file.source.kind != SourceKind.CAPTURED:
        hint = f"Name its lines, as in {place.path}:3-8."
        raise MuseError("ambiguous-ref", f"{shorten(name, 80)} is a whole file", hint)
    if is_whole:
        return [_target(file, one.line, one.end_line) for one in file.entries]
    if place.line > (length := len(file.document.lines)):
        raise MuseError("unknown-ref", f"{place.path} has {length} lines", "Nothing was changed.")
    is_one_line = place.line == place.end_line
    return [_block(file, place.line) if is_one_line else _target(file, place.line, place.end_line)]


def _by_id(catalog: Catalog, draft: Draft, identity: str) -> list[Target]:
    """Every copy, in the archive too."""
    workspace = catalog.workspace
    threads = find_threads(catalog, identity)
    if len(threads) > 1:
        hint = "Nothing was changed. Name its line, as in path:12."
        raise MuseError("ambiguous-id", f"{identity} names several items", hint)
    mentions = [copy for thread in threads for copy in thread.copies]
    statements = statements_called(catalog, identity)
    places = {(one.path, one.line) for one in mentions} | {
        (one.path, one.line) for one in statements
    }
    words = {same_words(one.text) for one in statements}
    for lesson in all_lessons(workspace, draft.read):
        if lesson.id == identity or same_words(lesson.text) in words:
            places.add((lesson.path, lesson.line))
    ids = {identity, *(one.id for one in mentions)}
    for file in _archives(workspace, draft):
        lines = [one.line for one in file.mentions if one.id in ids]
        lines += [one.line for one in file.statements if same_words(one.text) in words]
        places.update((file.source.path, line) for line in lines)
    return [_block(draft.memory_file(path), line) for path, line in places]


def _archives(workspace: Workspace, draft: Draft) -> Iterator[MemoryFile]:
    for path in list_sources(workspace, everything=True):
        source = workspace.source(path)
        if source.kind == SourceKind.ARCHIVE:
            role = path.rpartition("/")[2].removesuffix(".md").rstrip("-0123456789")
            owner = role if role in workspace.roles and not source.date else ""
            yield MemoryFile(source._replace(role=owner), draft.read(path), workspace.roles)


def _block(file: MemoryFile, line: int) -> Target:
    """An entry whole, from its heading; an item with what is under it, but for other items."""
    if entry := next((one for one in file.entries if one.line == line and one.title), None):
        return _target(file, line, entry.end_line)
    document = file.document
    ends = (one.end for one in document.blocks if one.start == line - 1 and one.kind == "item")
    end = document.filled_end(line - 1, max(ends, default=line))
    nested = (one.line - 1 for one in file.mentions if line < one.line <= end and one.is_open)
    return _target(file, line, max(min(nested, default=end), line))


def _target(file: MemoryFile, line: int, end_line: int) -> Target:
    words = [
        split_wait(without_comments(span.work or span.claim or strip_marks(span.block.text)))[0]
        for span in file.spans
        if line <= span.block.start + 1 <= end_line
        and span.block.kind in ("item", "line", "row")
        and span.context.topic != "git"
    ]
    digests = (
        one for one in file.entries if one.kind == "captured" and line <= one.line <= end_line
    )
    session = " ".join(name for one in digests for name in one.mark.split("#")[:-1])
    return Target(file.source.path, line, end_line, tuple(filter(None, words)), session)
