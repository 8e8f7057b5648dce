"""A log entry as pieces for the brief, without muse's own bookkeeping."""

from muse_cli.memory.entries import Entry
from muse_cli.memory.entry_format import KEPT_TITLE
from muse_cli.memory.pieces import HIDDEN, Piece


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
        # Tight lines read as well, and cost less.
        text = piece.text.rstrip("\n") + "\n" if "```" not in piece.text else piece.text
        own.append(
            piece._replace(
                parent=max(piece.parent - inside[0], -1),
                grade=HIDDEN if is_hidden else piece.grade,
                text=text,
            )
        )
    return own
