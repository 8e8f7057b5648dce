"""What search ranks and quotes."""

from typing import NamedTuple

HEADING_BREAK = " › "


class Passage(NamedTuple):
    """Lines count from 1, and `end_line` is included."""

    id: int  # given by the index: passages that follow each other have following ids
    path: str
    layer: str
    line: int
    end_line: int
    text: str
    gap: str  # what stands between the passage before and this one, line ends included
    kind: str  # text, heading, or window (of a huge line)
    terms: str
    heading_terms: str
    heading: str = ""
    date: str = ""
    role: str = ""  # empty: every role
    topic: str = ""  # a statement's kind, or as in `headings.Context`
    state: str = ""  # empty, or one of `spans.VOID_STATES`
