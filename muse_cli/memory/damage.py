"""Faults in a file that keep some of it from being read as meant."""

from muse_cli.markdown.blocks import MAX_LINE_CHARACTERS, MAX_NESTING, Document
from muse_cli.memory.headings import topic_of
from muse_cli.memory.marks import OPEN_MARKS
from muse_cli.text.lines import first_invalid_line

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
_SIGNS_OF_WORK = ("[ ]", "[/]", "[~]", "[!]", "[>]", "[?]", "⏳", "□", "🟡", *OPEN_MARKS)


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


def faults_of(text: str, document: Document, path: str) -> list[tuple[str, str]]:
    """The code and message of each."""
    faults = []
    if line := first_invalid_line(text):
        faults.append(("invalid-utf8", f"{path}:{line} is not valid UTF-8. Save it as UTF-8."))
    if line := conflict_line(text, document):
        faults.append(("merge-markers", f"{path}:{line} has merge conflict markers. Resolve them."))
    for code, line, problem, cure in unread_places(text, document):
        faults.append((code, f"{path}:{line} {problem}. {cure}."))
    return faults
