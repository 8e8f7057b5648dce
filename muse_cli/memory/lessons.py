"""The entries of MEMORIES.md."""

from typing import NamedTuple

from muse_cli.markdown.document import parse
from muse_cli.memory.escaping import inline_text
from muse_cli.memory.markers import without_comments
from muse_cli.memory.marks import strip_marks, struck_words
from muse_cli.memory.statements import statement_id
from muse_cli.text.patterns import lazy

LESSON_KINDS = ("fact", "decision", "lesson")

_KIND = lazy(r"(?i)^\**\[(fact|decision|lesson)\]\**\s*")
_STAMP = lazy(r"\s?\(\d{4}-\d\d-\d\d(?:, id ([a-z0-9]{6}))?\)$")


class Lesson(NamedTuple):
    """Lines count from 1, and `end_line` is included."""

    id: str  # as written, or for an entry typed by hand, from its words
    text: str
    holds: bool
    line: int
    end_line: int


def lesson_line(text: str, kind: str, day: str, identity: str) -> str:
    return f"- [{kind}] {inline_text(text)} ({day}, id {identity})"


def read_lessons(text: str) -> list[Lesson]:
    lessons = []
    for block in parse(text).blocks:
        if block.kind == "item" and block.text:
            struck = struck_words(strip_marks(block.text))
            words = _KIND.sub("", without_comments(struck or block.text))
            stamp = _STAMP.search(words)
            words = words[: stamp.start()] if stamp else words
            identity = (stamp and stamp[1]) or statement_id(words)
            lessons.append(Lesson(identity, words, struck is None, block.start + 1, block.own_end))
    return lessons
