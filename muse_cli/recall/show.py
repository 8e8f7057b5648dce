"""`muse show`: any role, section, lines, item, decision or directive, a page at a time."""

from typing import Any, NamedTuple

from muse_cli.errors import MuseError, UsageError, nearest
from muse_cli.markdown.blocks import Block, Document
from muse_cli.markdown.document import parse
from muse_cli.recall.counting import count_shown
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import known_role
from muse_cli.store.workspace import MARKDOWN, Workspace
from muse_cli.text.lines import split_lines
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable, shell_word, shorten
from muse_cli.text.secrets import mask_in_place
from muse_cli.text.tokens import estimate_tokens
from muse_cli.text.words import ID_LENGTH, fold, words_key
from muse_cli.work.finding import find_items, find_threads
from muse_cli.work.lasting import all_lessons

PAGE_BYTES = 9000  # with its framing, within the 10,000 that hosts let through

_LINES = lazy(r"(.+):(\d{1,9})(?:[-–](\d{1,9}))?")


class Place(NamedTuple):
    """Lines count from 1. An `end_line` of 0 is the end of the file."""

    path: str
    line: int = 1
    end_line: int = 0


class Section(NamedTuple):
    ref: str
    title: str
    level: int
    line: int
    end_line: int
    tokens: int

    def public(self) -> dict[str, Any]:
        return {
            "ref": self.ref,
            "title": self.title,
            "level": self.level,
            "line": self.line,
            "end_line": self.end_line,
            "tokens": self.tokens,
        }


class Shown(NamedTuple):
    ref: str
    path: str
    line: int
    end_line: int
    text: str
    tokens: int  # of all pages
    page: int
    pages: int
    sections: list[Section] | None  # with --outline

    def public(self) -> dict[str, Any]:
        return {
            "ref": self.ref,
            "path": self.path,
            "line": self.line,
            "end_line": self.end_line,
            "text": self.text,
            "tokens": self.tokens,
            "page": self.page,
            "pages": self.pages,
            "sections": self.sections,
        }


def show(
    workspace: Workspace, ref: str, *, outline: bool = False, page: int = 1, full: bool = False
) -> Shown:
    place = locate(workspace, ref)
    text = _read(workspace, place.path)
    lines = split_lines(text)
    end = min(place.end_line or len(lines), len(lines))
    if place.line > max(end, 1):
        hint = f"It has {len(lines)} lines. See: muse show {shell_word(place.path)} --outline"
        raise MuseError("unknown-ref", f"{place.path} has no lines {ref.rpartition(':')[2]}", hint)
    body = printable("".join(line + "\n" for line in lines[place.line - 1 : end]))
    tokens = estimate_tokens(body)
    sections = None
    if outline:
        sections = [
            one
            for one in sections_of(workspace, place.path, parse(text))
            if place.line <= one.line <= end
        ]
        body = "".join(_outline_line(place.path, section) for section in sections)
    pages = [body] if full else pages_of(body)
    if not 1 <= page <= len(pages):
        raise UsageError("usage", f"there is no page {page}", f"{ref} has {len(pages)}.")
    wanted = "" if outline or page > 1 else body
    count_shown(workspace, pages[page - 1], place.path, place.line, wanted)
    return Shown(
        ref, place.path, place.line, end, pages[page - 1], tokens, page, len(pages), sections
    )


def _outline_line(path: str, section: Section) -> str:
    title = "  " * (section.level - 1) + shorten(section.title, 80)
    return f"{title} ({section.tokens:,} tokens) {path}:{section.line}-{section.end_line}\n"


def locate(workspace: Workspace, ref: str) -> Place:
    ref = ref.strip()
    name, has_section, title = ref.partition("#")
    if (
        has_section
        and not (_LINES.fullmatch(ref) and ".md:" in title)
        and not title.endswith(".md")
    ):
        path = _path_of(workspace, name)
        return _section(workspace, path, title)
    if found := _LINES.fullmatch(ref):
        line = max(int(found[2]), 1)
        return Place(_path_of(workspace, found[1]), line, int(found[3] or line) or 1)
    is_path = "/" in ref or "\\" in ref or ref.lower().endswith(MARKDOWN)
    if is_path or fold(ref) in workspace.roles or ref in workspace.foreign_paths:
        return Place(_path_of(workspace, ref))
    return _by_id(workspace, ref.strip("[]"))


def sections_of(workspace: Workspace, path: str, document: Document) -> list[Section]:
    """Each with a ref by name, or by lines where the name is taken twice."""
    name = next((role for role, own in workspace.roles.items() if own == path), path)
    headings = document.headings()
    keys = [words_key(heading.text) for heading in headings]
    sections = []
    for heading, key in zip(headings, keys, strict=True):
        title = printable(heading.text.partition("<!--")[0].strip())
        by_lines = f"{path}:{heading.start + 1}-{heading.end}"
        ref = f"{name}#{title}" if key and keys.count(key) == 1 else by_lines
        tokens = estimate_tokens("\n".join(document.lines[heading.start : heading.end]))
        sections.append(Section(ref, title, heading.level, heading.start + 1, heading.end, tokens))
    return sections


def _path_of(workspace: Workspace, name: str) -> str:
    name = name.replace("\\", "/")
    is_file = name.lower().endswith(MARKDOWN) and (
        "/" in name or fold(name[:-3]) not in workspace.roles or workspace.locate(name).exists()
    )
    if is_file or "/" in name or name in workspace.foreign_paths:
        path = workspace.locate(name)
        if not path.exists() and path.is_relative_to(workspace.memory_dir):
            archived = workspace.memory_dir / "archive" / path.relative_to(workspace.memory_dir)
            path = archived if archived.exists() else path
        return workspace.relative(path)
    return workspace.roles[known_role(workspace, name)]


def _read(workspace: Workspace, path: str) -> str:
    text = workspace.read(path)
    if text is None:
        hint = "Paths start at the workspace's root."
        raise MuseError("unknown-ref", f"there is no file {path}", hint)
    return mask_in_place(text)


def _section(workspace: Workspace, path: str, title: str) -> Place:
    headings = parse(_read(workspace, path)).headings()
    key = words_key(title)
    found: list[Block] = (
        [one for one in headings if fold(one.text) == fold(title.strip())]
        or [one for one in headings if key and words_key(one.text) == key]
        or [one for one in headings if fold(title.strip()) in fold(one.text)]
        or [one for one in headings if key and key in words_key(one.text)]
    )
    if len(found) == 1:
        return Place(path, found[0].start + 1, found[0].end)
    if found:
        refs = ", ".join(f"{path}:{one.start + 1}-{one.end}" for one in found[:8])
        raise MuseError(
            "ambiguous-ref", f"{len(found)} sections match {title!r}", f"Show one of: {refs}"
        )
    names = "; ".join(nearest(title, [shorten(one.text, 60) for one in headings])[:3])
    hint = (f"Nearest: {names}. " if names else "") + f"All: muse show {shell_word(path)} --outline"
    raise MuseError("unknown-ref", f"{path} has no section {title!r}", hint)


def _by_id(workspace: Workspace, ref: str) -> Place:
    identity = ref.lower()
    with Catalog(workspace) as catalog:
        named = [one for one in catalog.directives if one.is_called(ref)]
        if len({one.id for one in named}) > 1:
            hint = f"Show one of: {', '.join(one.id for one in named)}"
            raise MuseError("ambiguous-ref", f"several directives have the id {ref}", hint)
        if named:
            copy = max(
                (copy for one in named for copy in one.copies),
                key=lambda one: (len(one.body), one.waits),
            )
            return Place(copy.path, copy.line, copy.end_line)
        if len(identity) == ID_LENGTH:
            closed = [thread.copies[-1] for thread in find_threads(catalog, identity)]
            for one in find_items(catalog, identity) or closed:
                return _with_details(workspace, one.path, one.line)
            for statement in catalog.logs.called(identity):
                return _with_details(workspace, statement.path, statement.line)
    for lesson in all_lessons(workspace, workspace.read):
        if lesson.id == identity:
            return _with_details(workspace, lesson.path, lesson.line)
    roles = ", ".join(nearest(ref, workspace.roles)[:5])
    hint = f"A ref is a role ({roles}), role#Section, path:10-24, or an id from the brief."
    raise MuseError("unknown-ref", f"nothing is called {shorten(ref, 80)!r}", hint)


def _with_details(workspace: Workspace, path: str, line: int) -> Place:
    """An item with all that is nested under it."""
    document = parse(_read(workspace, path))
    end = max((block.end for block in document.blocks if block.start == line - 1), default=line)
    return Place(path, line, max(document.filled_end(line - 1, end), line))


def pages_of(text: str) -> list[str]:
    """Pages end at a line's end, unless one line is longer than a page."""
    data = text.encode()
    pages, start = [], 0
    while len(data) - start > PAGE_BYTES:
        end = (
            data.rfind(b"\n", start + PAGE_BYTES // 2, start + PAGE_BYTES) + 1 or start + PAGE_BYTES
        )
        while data[end] & 0xC0 == 0x80:  # not inside a character
            end -= 1
        pages.append(data[start:end].decode())
        start = end
    return [*pages, data[start:].decode()]


def shown_text(shown: Shown) -> str:
    if shown.sections == []:
        return f"{shown.ref} has no headings ({shown.tokens:,} tokens)."
    if shown.pages == 1:
        return shown.text
    again = f"muse show {shell_word(shown.ref)}" + (
        " --outline" if shown.sections is not None else ""
    )
    more = f" Next: {again} --page {shown.page + 1}" if shown.page < shown.pages else ""
    return f"{shown.text.removesuffix(chr(10))}\n[Page {shown.page} of {shown.pages}.{more}]"
