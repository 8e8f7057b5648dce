"""A reading in the brief: each line comes whole, and brings the headings over it along."""

from muse_cli.brief.budget import Limits, Unit
from muse_cli.brief.material import Reading
from muse_cli.brief.model import Line, Omission
from muse_cli.text.safe import shorten

_LONG_CHARACTERS = 900
_SHORT_CHARACTERS = 500


class ReadingUnits:
    def __init__(self, reading: Reading, title: str, limits: Limits) -> None:
        self.reading = reading
        self.title = title
        self.frame = Unit(limits, f"\n== {title} ==\n")
        self.by_line: dict[int, Unit] = {}
        self.scored: list[tuple[float, Unit]] = []
        for pick in reading.picks:
            parent = self.frame
            for line, text in pick.above:
                if line not in self.by_line:
                    self.by_line[line] = Unit(limits, f"{text}\n", _short(text), parent)
                parent = self.by_line[line]
            unit = Unit(limits, f"{pick.text}\n", _short(pick.text), parent, pick.tokens)
            self.by_line[pick.line] = unit
            self.scored.append((pick.score, unit))

    def lines(self) -> list[Line]:
        ends = {pick.line: pick.end_line for pick in self.reading.picks}
        return [
            Line(
                unit.shown,
                self.reading.path,
                line,
                ends.get(line, line),
                unit.shown if unit.is_whole else "",
            )
            for line, unit in sorted(self.by_line.items())
            if unit.form
        ]

    def omissions(self) -> list[Omission]:
        reading = self.reading
        pairs = zip(reading.picks, self.scored, strict=True)
        shown = [pick.tokens for pick, (_, unit) in pairs if unit.is_whole]
        if reading.is_whole and len(shown) == len(reading.picks):
            return []
        return [
            Omission(
                reading.path, reading.path, max(reading.tokens - round(sum(shown)), 1), reading.path
            )
        ]


def _short(text: str) -> str:
    return f"{shorten(text, _SHORT_CHARACTERS)}\n" if len(text) > _LONG_CHARACTERS else ""
