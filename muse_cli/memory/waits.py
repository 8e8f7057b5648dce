"""What an item waits for, written after its words: `(waits on k3f9qa, until 2026-04-01)`."""

from typing import NamedTuple

from muse_cli.memory.escaping import inline_text
from muse_cli.text.patterns import lazy

_WAIT = lazy(
    r" ?[(（](?i:waits)(?: (?:on|for|until(?! \d{4}-\d)):? "
    r"(?P<on>(?:[^()（）]|\([^()]{0,200}\)){1,400}?))?"
    r"(?:,? until (?P<until>\d{4}-\d\d?-\d\d?))?[)）]"
)
_NAMED_ID = lazy(r"\[?([a-z][a-z0-9]{5}|S\d{1,6})\]?(?:$|: )")


class Wait(NamedTuple):
    on: str = ""  # words, or an id and then the words of what it names
    until: str = ""

    @property
    def named_id(self) -> str:
        found = _NAMED_ID.match(self.on)
        return found[1] if found else ""

    @property
    def words(self) -> str:
        on = f" on {self.on}" if self.on else ""
        until = f"{',' if on else ''} until {self.until}" if self.until else ""
        return f"waits{on}{until}"

    @property
    def remark(self) -> str:
        """For the end of an item's line. A bracket in the words would end it early."""
        on = inline_text(self.on).replace("(", "[").replace(")", "]").replace("|", "/")
        on = on.replace("（", "[").replace("）", "]")
        return f"({self._replace(on=on).words})" if any(self) else ""


def split_wait(text: str) -> tuple[str, Wait]:
    """An item's words, and what it waits for."""
    found = _WAIT.search(text) if "aits " in text else None
    if not found or not (found["on"] or found["until"]):
        return text, Wait()
    day = "-".join(part.zfill(2) for part in found["until"].split("-")) if found["until"] else ""
    return text[: found.start()] + text[found.end() :], Wait(found["on"] or "", day)
