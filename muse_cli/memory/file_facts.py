"""Everything that the catalog keeps of one file."""

import json
from collections.abc import Collection
from typing import Any, NamedTuple

from muse_cli.markdown.document import MAX_LINE_CHARACTERS, MAX_NESTING, Document, parse
from muse_cli.memory.directives import Copy, read_copies
from muse_cli.memory.entries import Entry, Statement, read_entries, read_statements
from muse_cli.memory.headings import topic_of
from muse_cli.memory.item_states import rank_of, with_steps_handed_over
from muse_cli.memory.items import OPEN_MARKS, read_mentions
from muse_cli.memory.l0 import L0, read_l0, without_comment
from muse_cli.memory.pieces import Piece, cut_into_pieces, with_history_joined
from muse_cli.store.reading import first_invalid_line
from muse_cli.store.sources import SourceKinds
from muse_cli.text.tokens import estimate_tokens

_UNREAD = {
    "long-line": (
        f"is over {MAX_LINE_CHARACTERS:,} characters long, and only search reads the rest",
        "Break it into lines",
    ),
    "too-deep": (
        f"is nested over {MAX_NESTING} levels deep, and is not read as an item",
        "Flatten the list",
    ),
    "unclosed": (
        "opens a fence or comment that is never closed, which hides the open work under it",
        "Close it",
    ),
}
_SIGNS_OF_WORK = ("[ ]", "[/]", "⏳", "🟡", *OPEN_MARKS)


class FileFacts(NamedTuple):
    tokens: int
    fault: str  # JSON: a code and a message for each; empty if there is none
    l0: L0 | None
    copies: list[Copy]
    pieces: list[Piece]
    ranked_mentions: list[tuple[Any, ...]]
    entries: list[Entry]
    statements: list[Statement]


def read_facts(
    text: str, path: str, date: str, kinds: SourceKinds, roles: Collection[str]
) -> FileFacts:
    kind, owner = kinds.kind_of(path), kinds.role_of(path)
    document = parse(text)
    mentions = (
        read_mentions(document, path, roles, owner=owner, date=date)
        if kinds.holds_items(path)
        else []
    )
    copies = read_copies(document, path, owner, roles) if kind in ("role", "strategy") else []
    mentions = with_steps_handed_over(mentions, copies, roles)
    entries = read_entries(document, path, date, roles) if date else []
    faults = _faults(text, document, path)
    l0 = read_l0(text) if owner else None
    if l0:  # the brief shows it with the other roles' lines
        document.lines[l0.line - 1 : l0.end_line] = without_comment(document.lines, l0)
    pieces = cut_into_pieces(document, mentions, copies) if kind in ("role", "constitution") else []
    return FileFacts(
        tokens=estimate_tokens(text),
        fault=json.dumps(faults) if faults else "",
        l0=l0,
        copies=copies,
        pieces=with_history_joined(pieces) if kind == "role" else pieces,
        ranked_mentions=[(*one, rank_of(one, kind, entries)) for one in mentions],
        entries=entries,
        statements=read_statements(document, path, date, roles) if date else [],
    )


def conflict_line(text: str, document: Document) -> int:
    """The first line (from 1) of a merge conflict outside a fence; 0 if there is none."""
    if "<<<<<<<" not in text or ">>>>>>>" not in text:
        return 0
    starts = (block.start for block in document.blocks if block.kind == "html")
    return next((start + 1 for start in starts if document.lines[start].startswith("<<<<<<<")), 0)


def unread_places(text: str, document: Document) -> list[tuple[str, int, str, str]]:
    """The code, first line (from 1), cause and cure of each way in which work may be missed."""
    places: dict[str, tuple[str, int, str, str]] = {}
    for cause, start, end in document.unread:
        if cause != "unclosed" or any(map(_may_be_work, document.lines[start:end])):
            places.setdefault(cause, (cause, start + 1, *_UNREAD[cause]))
    if "\0\n\0" in text:
        line = text.count("\n", 0, text.index("\0\n\0")) + 1
        problem = "is UTF-16, in a file that is otherwise UTF-8"
        places["mixed"] = ("mixed-encoding", line, problem, "Save it as UTF-8, without the NULs")
    return list(places.values())


def _may_be_work(line: str) -> bool:
    is_next_steps = line.startswith("##") and topic_of(line) == "next"
    return is_next_steps or any(sign in line for sign in _SIGNS_OF_WORK)


def _faults(text: str, document: Document, path: str) -> list[tuple[str, str]]:
    faults = []
    if line := first_invalid_line(text):
        faults.append(("invalid-utf8", f"{path}:{line} is not valid UTF-8. Save it as UTF-8."))
    if line := conflict_line(text, document):
        faults.append(("merge-markers", f"{path}:{line} has merge conflict markers. Resolve them."))
    for code, line, problem, cure in unread_places(text, document):
        faults.append((code, f"{path}:{line} {problem}. {cure}."))
    return faults
