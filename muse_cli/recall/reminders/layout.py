"""A reminder's text, within its limit."""

from muse_cli.text.safe import shorten
from muse_cli.text.tokens import token_weight

MOST_TOKENS = 300

_ESTIMATE_MARGIN = 0.85
_FEWEST_TOKENS = 20  # a shorter stump would say nothing
# Facts, not orders: hosts screen injected text that reads as a command.
_OPENING = "From this project's notes, kept by muse.\n"


class Reminder:
    """Lines are offered most pressing first, and printed most pressing last."""

    def __init__(self, most_tokens: int = MOST_TOKENS) -> None:
        self._parts: dict[str, list[str]] = {}
        self.room = most_tokens * _ESTIMATE_MARGIN - token_weight(_OPENING)

    def add(self, title: str, words: str, tail: str = "", *, most: float = MOST_TOKENS) -> bool:
        """Add a list item under `title`, if it fits. `words` is cut to `most`, `tail` never."""
        frame = token_weight(f"- {tail}\n") + (0 if title in self._parts else _cost(title))
        allowed = min(most, self.room - frame)
        words = shorten(words, 8 * MOST_TOKENS)
        while (cost := token_weight(words)) > allowed:
            if allowed < _FEWEST_TOKENS:
                return False
            words = shorten(words, int(len(words) * allowed / cost) - 1)
        self._parts.setdefault(title, []).append(f"- {words}{tail}\n")
        self.room -= frame + cost
        return True

    def fits(self, title: str, words: str) -> bool:
        return _cost(f"- {words}") + (0 if title in self._parts else _cost(title)) <= self.room

    @property
    def text(self) -> str:
        parts = (f"{title}\n{''.join(lines)}" for title, lines in reversed(self._parts.items()))
        return _OPENING + "".join(parts) if self._parts else ""


def _cost(line: str) -> float:
    return token_weight(line + "\n")
