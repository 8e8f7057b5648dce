"""Records, such as items and directives, whose state merges apart from their words."""

from muse_cli.memory.headings import priority_in
from muse_cli.memory.kinds import OPEN_STATES
from muse_cli.memory.spans import line_state
from muse_cli.memory.state_words import state_in
from muse_cli.memory.waits import split_wait
from muse_cli.text.lines import margin_of
from muse_cli.text.patterns import lazy
from muse_cli.text.words import exact_key

_REMARK = r"\((?:dropped|superseded by|received)\b.{0,400}\)"
_STATE = lazy(rf"\[[ xX/~!>?-]\](?!\()|✅ done\b|[🔲⬜☐⏳□✅🟡\ufe0f]|~~|{_REMARK}")
_REMARKS = lazy(_REMARK)
_OPEN = lazy(r"\[[ /~!>?]\](?!\()|[🔲⬜☐⏳□🟡]")
_RECORD = lazy(r"\s*+(?:[-*+]\s|\d{1,9}[.)]\s|[🔲⬜☐✅📡|])")


def identity(line: str) -> str:
    """A line without its state, so that a tick is not a change of words."""
    indent = margin_of(line) if line.strip() else ""
    return indent + " ".join(_STATE.sub(" ", line).split())


def is_closed(line: str) -> bool:
    """As an item or, failing that, as a directive."""
    state = line_state(line)
    return state not in OPEN_STATES if state else state_in(line) in ("done", "standing")


def further_along(one: str, other: str) -> str:
    """Of two states of one line, the more finished, with the remarks of both."""
    loser, winner = sorted(
        (one, other), key=lambda line: (is_closed(line), len(line.rstrip()), "[/]" in line)
    )
    words = winner.rstrip()
    extra = [
        remark
        for remark in _REMARKS.findall(loser)
        if remark not in winner and "received" not in remark
    ]
    return " ".join([words, *extra]) + winner[len(words) :]


def carry_tick(ticked: str, lines: list[str]) -> list[str]:
    """One side ticked a line that the other changed into `lines`, or took out.

    The tick goes along only with the very same words. Other words may be other work, and a higher
    priority says that the work is not done.
    """
    wanted, level = _same_words(ticked), priority_in(ticked)
    for index, line in enumerate(lines):
        if _RECORD.match(line) and _same_words(line) == wanted:
            if (raised := priority_in(line)) is not None and (level is None or raised < level):
                return lines
            closed = _OPEN.sub(lambda mark: "[x]" if mark[0][0] == "[" else "✅", line, 1)
            remarks = " ".join(_REMARKS.findall(ticked))
            if remarks or not is_closed(closed):
                break  # its reason, or its tick, has no place in the new line
            return [*lines[:index], closed, *lines[index + 1 :]]
    return [*lines, ticked]


def _same_words(line: str) -> str:
    return exact_key(split_wait(identity(line))[0].lstrip(" \t-*+"))


def are_records(lines: list[str]) -> bool:
    """Whether `lines` are only headings, and records with their details."""
    in_record = False
    for line in filter(str.strip, lines):
        if _RECORD.match(line) or line.startswith("#"):
            in_record = not line.startswith("#")
        elif not (in_record and line.startswith((" ", "\t", ">"))):
            return False
    return True


def union(ours: list[str], theirs: list[str]) -> list[str]:
    """What both sides added at one place: each record once, under its own heading."""
    sections = _sections(ours)
    for heading, records in _sections(theirs).items():
        own = sections.setdefault(heading, [])
        places = {_words(record): index for index, record in enumerate(own)}
        for record in records:
            if (index := places.get(_words(record))) is None:
                own.append(record)
            elif len(own[index]) == len(record):
                own[index] = list(map(further_along, own[index], record))
    merged = [line for records in sections.values() for record in records for line in record]
    # The gap before whatever follows, where either side left one.
    return merged + [line for line in (ours[-1:] + theirs[-1:]) if not line.strip()][:1]


def _words(record: list[str]) -> tuple[str, ...]:
    return tuple(identity(line) for line in record if line.strip())


def _sections(lines: list[str]) -> dict[str, list[list[str]]]:
    """A record is a line with the gap before it and the details under it."""
    sections: dict[str, list[list[str]]] = {"": []}
    records, gap = sections[""], []
    for line in lines:
        if not line.strip():
            gap.append(line)
            continue
        if line.startswith("#"):
            key = line.strip()
            records = sections.setdefault(key + (str(len(sections)) if key in sections else ""), [])
        if records and line.startswith((" ", "\t", ">")):
            records[-1] += [*gap, line]
        else:
            records.append([*gap, line])
        gap = []
    return sections
