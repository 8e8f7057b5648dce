"""The rules that carry `<!-- muse:repeat -->`."""

from collections.abc import Sequence

from muse_cli.memory.kinds import OPEN_STATES
from muse_cli.memory.markers import has_marker, without_bookkeeping
from muse_cli.memory.pieces import Piece
from muse_cli.memory.spans import line_state
from muse_cli.text.patterns import lazy

_LEAD = lazy(r"^\s*(?:#{1,6}|[-*+]|\d{1,3}[.)])\s+")
_COMMENT = lazy(r"(?s)<!--.*?-->")


def repeat_rules(pieces: Sequence[Piece]) -> list[str]:
    """Each marked item with its sub-items, and each item or paragraph of a marked section."""
    marked = _marked(pieces)
    parts: dict[int, list[str]] = {}
    rule_of: dict[int, int] = {}
    void: set[int] = set()
    for index, piece in enumerate(pieces):
        words = _words(piece)
        if piece.parent in void or _is_void(words):
            void.add(index)
        elif index in marked or piece.parent in marked:
            marked.add(index)
            has_children = index + 1 < len(pieces) and pieces[index + 1].parent == index
            if words and not (piece.title and has_children):
                rule_of[index] = rule_of.get(piece.parent, index)
                parts.setdefault(rule_of[index], []).append(words)
    return [_joined(*words) for words in parts.values()]


def _is_void(words: str) -> bool:
    """A ticked or struck rule is over. One that starts with ✅ only says "do this"."""
    state = line_state(f"- {words}") if "~~" in words or words.startswith("[") else None
    return bool(state) and state not in OPEN_STATES


def _marked(pieces: Sequence[Piece]) -> set[int]:
    """A marker on a line of its own belongs to the heading or item just above, else to the next."""
    marked = set()
    for index, piece in enumerate(pieces):
        if has_marker(piece.text, "repeat") and not piece.text.lstrip().startswith(("```", "~~~")):
            is_alone = not _words(piece)
            marked.add(
                index - 1 if is_alone and index and piece.parent == index - 1 else index + is_alone
            )
    return marked


def _words(piece: Piece) -> str:
    text = without_bookkeeping(piece.text)
    text = _COMMENT.sub("", text) if "`" not in text else text
    return " ".join(_LEAD.sub("", text).split()).removesuffix("---").strip()


def _joined(first: str, *details: str) -> str:
    return f"{first} {'; '.join(details)}".rstrip()
