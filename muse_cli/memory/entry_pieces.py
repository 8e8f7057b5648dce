"""A log entry as pieces for the brief, without muse's own bookkeeping."""

from muse_cli.memory.entries import Entry
from muse_cli.memory.entry_format import KEPT_TITLE, SECTION_TITLES
from muse_cli.memory.markers import without_bookkeeping
from muse_cli.memory.pieces import HIDDEN, HISTORY, Piece

_OPEN_WORK = (SECTION_TITLES["next"], SECTION_TITLES["issue"])


def pieces_of_entry(pieces: list[Piece], entry: Entry) -> list[Piece]:
    inside = [
        index
        for index, piece in enumerate(pieces)
        if piece.end_line >= entry.line and piece.line <= entry.end_line
    ]
    own = []
    for index in inside:
        piece = pieces[index]
        is_hidden = piece.text.startswith(("<!-- muse:", f"### {KEPT_TITLE}"))
        is_listed = piece.parent >= 0 and pieces[piece.parent].title in _OPEN_WORK
        is_closed_since = is_listed and piece.grade == HISTORY and piece.text.startswith("- [x]")
        # Tight lines read as well, and cost less.
        text = piece.text.rstrip("\n") + "\n" if "```" not in piece.text else piece.text
        own.append(
            piece._replace(
                parent=max(piece.parent - inside[0], -1),
                grade=HIDDEN if is_hidden or is_closed_since else piece.grade,
                text=without_bookkeeping(text),
            )
        )
    return own
