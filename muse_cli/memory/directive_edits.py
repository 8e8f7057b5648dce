"""Writing directives, and changing their state where they stand."""

from muse_cli.markdown.document import append_lines, parse
from muse_cli.memory.directives import DirectiveCopy, Outcome, is_numbered
from muse_cli.memory.escaping import inline_text, prose_lines
from muse_cli.memory.state_words import (
    RECEIVED,
    STILL_TO_DO,
    deciding_mark,
    is_state_only,
    state_in,
)
from muse_cli.text.lines import Splice, splice, split_lines
from muse_cli.text.patterns import lazy

SENT_HEADING = "Directives sent"
RECEIVED_HEADING = "Directives received"

_NUMBER = lazy(r"(?i)(?<![A-Za-z0-9])S-?(\d{1,6})[*\s]{0,4}(?:→|-{1,2}>)")


def directive_lines(
    identity: str, target: str, status: str, title: str, body: str = ""
) -> list[str]:
    """`status` is the mark, and any remark to go after the title."""
    mark, _, remark = status.partition(" ")
    source = identity if is_numbered(identity) else f"#{identity}"
    words = inline_text(title).replace("**", "").strip("* ")
    first = f"📡 **{source}→{target.upper()}**: {mark} **{words}** {remark}".rstrip()
    return [first, *(f"> {line}".rstrip() for line in prose_lines(body))]


def add_directive(text: str, heading: str, lines: list[str]) -> str:
    """At the end of the section `heading`, which is made if need be."""
    document = parse(text)
    section = next((one for one in document.headings() if one.text == heading), None)
    if section is None:
        return append_lines(text, [f"## {heading}", "", *lines])
    end = document.body_end(section)
    if end == len(document.lines):
        return append_lines(text, lines)
    end = document.filled_end(section.own_end, end)
    gap = [""] if document.lines[end].strip() else []
    return splice(text, [Splice(end, end, ["", *lines, *gap])])


def next_id(texts: list[str], known: list[str]) -> str:
    """One past the highest S number anywhere, padded as that one is."""
    numbers = [
        number
        for text in [*texts, *(f"{one}→" for one in known)]
        for number in _NUMBER.findall(text)
    ]
    highest = max(numbers, key=int, default="0")
    return f"S{int(highest) + 1:0{len(highest)}}"


def outcome_words(role: str, outcome: Outcome) -> str:
    said = f": {inline_text(outcome.result)}" if outcome.result else ""
    return f"{'Failed' if outcome.failed else 'Result'} ({role}, {outcome.date}){said}"


def add_outcome(text: str, copy: DirectiveCopy, role: str, outcome: Outcome) -> str:
    return splice(
        text, [Splice(copy.end_line, copy.end_line, [f"> {outcome_words(role, outcome)}"])]
    )


def mark_received(text: str, copy: DirectiveCopy) -> str:
    line = split_lines(text)[copy.mark_line - 1]
    words = line.rstrip()
    return _with_line(text, copy, f"{words} (received){line[len(words) :]}")


def mark_done(text: str, copy: DirectiveCopy) -> str:
    """The mark becomes ✅. Words which say that it still waits are struck through, not removed."""
    line = split_lines(text)[copy.mark_line - 1]
    if copy.form != "row":
        return _with_line(text, copy, _finished(line, _wrapped_rest(text, copy)))
    cells = line.split("|")
    return _with_line(
        text, copy, "|".join(_finished(cell) if state_in(cell) else cell for cell in cells)
    )


def _wrapped_rest(text: str, copy: DirectiveCopy) -> str:
    """The lines that the marked one wraps into, which may say that the work is still to do."""
    document = parse(text)
    ends = (one.own_end for one in document.blocks if one.start < copy.mark_line <= one.own_end)
    return " ".join(["", *document.lines[copy.mark_line : max(ends, default=0)]])


def _finished(text: str, rest: str = "") -> str:
    mark = deciding_mark(text)
    if mark is None:
        return text
    before, after = text[: mark.start()], text[mark.end() :].removeprefix("\ufe0f")
    if state_in(f"✅{after}{rest}") == "done":
        return f"{before}✅{after}"
    if after.rstrip().endswith("(received)") and not STILL_TO_DO.search(after + rest):
        return f"{before}✅{after.replace('(received)', '(received, done)')}"
    words = after.strip().rstrip("*")
    if is_state_only(words) or RECEIVED.match(words):
        after = after.replace(words, f"~~{words}~~", 1)
    return f"{before}✅ done{'' if after.startswith(' ') else ' '}{after}"


def _with_line(text: str, copy: DirectiveCopy, line: str) -> str:
    return splice(text, [Splice(copy.mark_line - 1, copy.mark_line, [line])])
