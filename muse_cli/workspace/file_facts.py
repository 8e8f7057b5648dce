"""Everything that the catalog keeps of one file."""

import json
from collections.abc import Collection
from typing import Any, NamedTuple

from muse_cli.text.directives import Copy, read_copies
from muse_cli.text.document import Document, parse
from muse_cli.text.entries import Entry, Statement, read_entries, read_statements
from muse_cli.text.item_states import rank_of
from muse_cli.text.items import read_mentions
from muse_cli.text.l0 import L0, read_l0, without_comment
from muse_cli.text.pieces import Piece, cut_into_pieces
from muse_cli.text.tokens import estimate_tokens
from muse_cli.workspace.reading import first_invalid_line
from muse_cli.workspace.sources import SourceKinds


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
    entries = read_entries(document, path, date, roles) if date else []
    faults = _faults(text, document, path)
    l0 = read_l0(text) if owner else None
    if l0:  # the brief shows it with the other roles' lines
        document.lines[l0.line - 1 : l0.end_line] = without_comment(document.lines, l0)
    return FileFacts(
        tokens=estimate_tokens(text),
        fault=json.dumps(faults) if faults else "",
        l0=l0,
        copies=copies,
        pieces=cut_into_pieces(document, mentions, copies)
        if kind in ("role", "constitution")
        else [],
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


def _faults(text: str, document: Document, path: str) -> list[tuple[str, str]]:
    faults = []
    if line := first_invalid_line(text):
        faults.append(("invalid-utf8", f"{path}:{line} is not valid UTF-8. Save it as UTF-8."))
    if line := conflict_line(text, document):
        faults.append(("merge-markers", f"{path}:{line} has merge conflict markers. Resolve them."))
    return faults
