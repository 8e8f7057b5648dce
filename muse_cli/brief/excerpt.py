"""One file or log entry in the brief: what is shown of it, and refs for the rest."""

from collections.abc import Callable, Container, Iterable
from itertools import pairwise

from muse_cli.brief.budget import SHORT, WHOLE, Limits, Step, Unit
from muse_cli.brief.material import Extract
from muse_cli.brief.model import Line, Omission
from muse_cli.memory.pieces import HIDDEN, MORE_STATE, STATE, Piece
from muse_cli.text.safe import shorten

GAP = Line("[…]\n")

_LARGE_SECTION = 0.3  # of the limit
_LONG_CHARACTERS = 480
_SHORT_CHARACTERS = 280


class Excerpt:
    def __init__(
        self, source: Extract, limits: Limits, hide: Callable[[Piece], bool] | None = None
    ) -> None:
        """Hidden pieces no longer hold or are shown elsewhere, so they are not reported as cut."""
        self.path = source.path
        self.pieces: list[Piece] = []
        self.units: list[Unit] = []
        kept: dict[int, int] = {-1: -1}
        for index, piece in enumerate(source.pieces):
            if piece.grade == HIDDEN or piece.parent not in kept or (hide and hide(piece)):
                continue
            kept[index] = len(self.pieces)
            parent = kept[piece.parent]
            above = self.units[parent] if parent >= 0 else None
            self.pieces.append(piece._replace(parent=parent))
            short = "" if piece.item_line else _short(piece.text)  # its end may be a condition
            self.units.append(Unit(limits, piece.text, short, above, piece.tokens))
        # A heading comes in with the first thing under it, never on its own.
        parents = {piece.parent for piece in self.pieces}
        self.contents = [
            index
            for index, piece in enumerate(self.pieces)
            if piece.item_line or not (piece.title and index in parents) or _states_a_fact(piece)
        ]
        self.empty_headings = {
            index
            for index, piece in enumerate(self.pieces)
            if piece.title and not (index in parents or piece.item_line or _states_a_fact(piece))
        }
        self._holders = sorted(set(range(len(self.units))) - set(self.contents))

    @property
    def cost(self) -> float:
        return sum(unit.costs[WHOLE] for unit in self.units)

    def steps(self, indexes: Iterable[int], form: int = WHOLE, run: object = None) -> list[Step]:
        return [Step(self.units[index], form, run) for index in indexes]

    def section_steps(self, indexes: Iterable[int], run: object = None) -> list[Step]:
        """A section whole or not at all, since scraps mislead; a large one from its beginning."""
        sections: dict[int, list[Unit]] = {}
        for index in indexes:
            sections.setdefault(self._section(index), []).append(self.units[index])
        steps = []
        for section, units in sections.items():
            if sum(unit.costs[WHOLE] for unit in units) < _LARGE_SECTION:
                steps.append(Step(units[0], WHOLE, run, units[1:]))
            else:
                steps += [Step(unit, WHOLE, run or (self, section)) for unit in units]
        return steps

    def reading_steps(self, indexes: Iterable[int]) -> list[Step]:
        """In the given order, until a piece does not fit. A long piece may come shortened."""
        units = (self.units[index] for index in indexes)
        return [
            step for unit in units for step in (Step(unit, SHORT, self), Step(unit, WHOLE, self))
        ]

    def last_steps(self) -> list[Step]:
        """Long headings that come in shortened, as parents."""
        return self.steps(
            index
            for index in self._holders
            if self.units[index].texts[SHORT] != self.units[index].texts[WHOLE]
        )

    def shown_starts(self) -> list[int]:
        """The first line of each piece that is shown."""
        return [
            piece.line for piece, unit in zip(self.pieces, self.units, strict=True) if unit.form
        ]

    def item_units(self) -> dict[int, Unit]:
        """By the line of the open item that each holds."""
        pairs = zip(self.pieces, self.units, strict=True)
        return {piece.item_line: unit for piece, unit in pairs if piece.item_line}

    def lines(self, without: Container[Unit] = ()) -> list[Line]:
        """A heading goes too, if all under it is among those left `without` a trace."""
        lines: list[Line] = []
        pairs = list(zip(self.pieces, self.units, strict=True))
        emptied = {unit.parent for _, unit in pairs if unit in without}
        emptied -= {unit.parent for _, unit in pairs if unit not in without}
        for index, (piece, unit) in enumerate(pairs):
            if (
                unit in without
                or unit in emptied
                or (index in self.empty_headings and not unit.form)
            ):
                continue
            if unit.form and (lines or unit.shown.strip()):
                text = unit.shown if lines else unit.shown.lstrip("\n")
                quoted = piece.text if unit.is_whole else ""
                lines.append(Line(text, self.path, piece.line, piece.end_line, quoted))
            elif piece.text.strip() and lines[-1:] != [GAP]:
                lines.append(GAP)
        if lines in ([], [GAP]):
            return []
        return [*lines[:-1], lines[-1]._replace(text=lines[-1].text.rstrip("\n") + "\n")]

    def omissions(self, most: int) -> list[Omission]:
        """A ref for each run of cuts. Beyond `most`, the runs nearest each other share one."""
        cut = [
            index
            for index, unit in enumerate(self.units)
            if not (unit.is_whole or index in self.empty_headings)
            and self.pieces[index].text.strip()
        ]
        if all(self.pieces[index].title for index in cut):
            return []
        gaps = [
            (self._distance(before, after), position)
            for position, (before, after) in enumerate(pairwise(cut), 1)
        ]
        widest = sorted((gap for gap in gaps if gap[0] > 1), reverse=True)[: most - 1]
        bounds = [0, *sorted(position for _, position in widest), len(cut)]
        return [self._omission(cut[start:end]) for start, end in pairwise(bounds) if cut]

    def _distance(self, before: int, after: int) -> int:
        """The rest of a shortened state is worth a ref of its own."""
        is_state = self.pieces[before].grade == STATE and self.units[before].form
        return len(self.pieces) if is_state else after - before

    def _omission(self, run: list[int]) -> Omission:
        pieces = [self.pieces[index] for index in run]
        sections = list(dict.fromkeys(self._section(index) for index in run))
        inside = {index for index in sections if index in run}
        outermost = [
            index for index in sections if index >= 0 and self.pieces[index].parent not in inside
        ]
        titles = list(dict.fromkeys(shorten(self.pieces[index].title, 28) for index in outermost))
        more = f" and {len(titles) - 2} more" if len(titles) > 2 else ""
        ref = f"{self.path}:{pieces[0].line}-{pieces[-1].end_line}"
        tokens = round(sum(piece.tokens for piece in pieces))
        return Omission(ref, "; ".join(titles[:2]) + more or self.path, tokens, self.path)

    def _section(self, index: int) -> int:
        while index >= 0 and not self.pieces[index].title:
            index = self.pieces[index].parent
        return index


def _states_a_fact(heading: Piece) -> bool:
    """As "Current version: v2.1" does, whatever is cut under it."""
    value = heading.title.replace("：", ":").partition(":")[2]
    return heading.grade == MORE_STATE and bool(value.strip())


def _short(text: str) -> str:
    """Empty where the text is short already, or a cut would leave a fence or comment open."""
    if len(text) < _LONG_CHARACTERS // (1 if text.isascii() else 2):
        return ""
    head = shorten(text, _SHORT_CHARACTERS // (1 if text.isascii() else 2))
    return (
        ""
        if "```" in head or "~~~" in head or head.count("<!--") > head.count("-->")
        else head + "\n"
    )
