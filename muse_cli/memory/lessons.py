"""The entries of MEMORIES.md."""

from typing import NamedTuple

from muse_cli.markdown.blocks import Block
from muse_cli.markdown.document import parse
from muse_cli.memory.escaping import inline_text
from muse_cli.memory.markers import without_comments
from muse_cli.memory.marks import strip_marks, struck_words
from muse_cli.memory.statements import statement_id
from muse_cli.text.patterns import lazy

LESSON_KINDS = ("fact", "decision", "lesson")

_KIND = lazy(r"(?i)^\**\[(fact|decision|lesson)\]\**\s*")
_STAMP = lazy(r"\s?\((?P<date>\d{4}-\d\d-\d\d)(?:, id (?P<id>[a-z0-9]{6}))?\)$")


class Lesson(NamedTuple):
    """Lines count from 1, and `end_line` is included."""

    id: str  # as written, or for an entry typed by hand, from its words
    text: str
    kind: str  # empty if it was typed without one
    date: str
    holds: bool
    path: str
    line: int
    end_line: int


def lesson_line(text: str, kind: str, day: str, identity: str) -> str:
    return f"- [{kind}] {inline_text(text)} ({day}, id {identity})"


def read_lessons(text: str, path: str) -> list[Lesson]:
    return [_lesson(one, path) for one in parse(text).blocks if one.kind == "item" and one.text]


def _lesson(block: Block, path: str) -> Lesson:
    struck = struck_words(strip_marks(block.text))
    words = without_comments(struck or block.text)
    kind, stamp = _KIND.match(words), _STAMP.search(words)
    words = words[kind.end() if kind else 0 : stamp.start() if stamp else None]
    return Lesson(
        id=(stamp and stamp["id"]) or statement_id(words),
        text=words,
        kind=kind[1].lower() if kind else "",
        date=stamp["date"] if stamp else "",
        holds=struck is None,
        path=path,
        line=block.start + 1,
        end_line=block.own_end,
    )
