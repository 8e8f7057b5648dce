"""The brief's material as units, each of which is shown whole, shortened or not at all."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from muse_cli.brief.budget import Limits, Unit
from muse_cli.brief.excerpt import Excerpt
from muse_cli.brief.material import Extract, Material, Reading
from muse_cli.brief.model import Alert
from muse_cli.brief.past import age_of
from muse_cli.brief.readings import ReadingUnits
from muse_cli.brief.start import is_alarm
from muse_cli.brief.wording import (
    alert_line,
    answer_line,
    directive_line,
    item_line,
    item_tag,
    item_words,
    statement_line,
)
from muse_cli.memory import pieces as grades
from muse_cli.memory.directive_states import Assignment
from muse_cli.memory.item_states import Item
from muse_cli.memory.l0 import NO_BLOCKERS, StatusLine
from muse_cli.memory.pieces import Piece
from muse_cli.memory.statements import Statement
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import shorten
from muse_cli.text.tokens import token_weight

_TOKENS_PER_STALE_LINE = 120  # of the limit, so that they take about a fifth
_LONG_ITEM = 600  # characters
_LASTING_ID = lazy(r"id ([a-z0-9]{6})\)")
_STEP_MARKS = ("[ ]", "[/]", "🔲", "⬜", "☐", "⏳", "□")


class DirectiveUnits(NamedTuple):
    assignment: Assignment
    title: Unit
    body: Unit


class Plan:
    def __init__(self, material: Material, limits: Limits) -> None:
        self.material = material
        self.limits = limits
        past = material.past
        self.constitution = self._constitution_once()
        self.status_lines = [(line, self._status_unit(line)) for line in material.status_lines]
        self._by_id = {item.id: item for item in material.items}
        self.role_file = Excerpt(self._with_ids(material.role_file), limits)
        self.handoff = self._log_excerpt(past.handoff_text) if past.handoff_text else None
        self.beside = [self._log_excerpt(source) for source in past.beside]
        self.notes = [self._log_excerpt(source) for source in past.notes]
        self.captured = [self._log_excerpt(source) for source in past.captured]
        self.readings = [
            ReadingUnits(reading, self._title_of(reading), limits)
            for reading in material.digest.readings
        ]
        self.other_roles = [self._line(text, 300) for text in past.other_roles]
        self.answers = [self._line(answer_line(one), 600) for one in material.answers]
        self.git_changes = [self._line(text) for text in material.git_changes]
        self.branches = [
            self._line(f"Newer on branch {entry.branch}: {shorten(entry.title, 80)} ({entry.ref})")
            for entry in past.other_branches
        ]
        self.statements = [(one, self._statement_unit(one)) for one in self._binding()]
        self.copies = self._copies()
        self.items = [(item, self._item_unit(item)) for item in material.items]
        self.directives = [self._directive_units(assignment) for assignment in material.directives]
        self.alerts = [(alert, self._line(alert_line(alert), 300)) for alert in self._alerts()]
        self.must_see = self._must_see()

    def units(self) -> list[Unit]:
        pairs = (*self.status_lines, *self.statements, *self.items, *self.alerts)
        return [
            *(unit for _, unit in pairs),
            *(unit for units in self.directives for unit in (units.title, units.body)),
            *(*self.other_roles, *self.answers, *self.git_changes, *self.branches),
            *(unit for one in self.excerpts() for unit in one.units),
            *(unit for one in self.readings for unit in (one.frame, *one.by_line.values())),
        ]

    def excerpts(self) -> list[Excerpt]:
        return [*self.constitution, self.role_file, *self.log_excerpts()]

    def log_excerpts(self) -> list[Excerpt]:
        handoff = [self.handoff] if self.handoff else []
        return [*reversed(self.notes), *handoff, *self.beside, *self.captured]

    def _title_of(self, reading: Reading) -> str:
        handoff, today = self.material.past.handoff, self.material.today
        if handoff and handoff.path == reading.path and not handoff.is_by_muse:
            return f"Last handoff, {age_of(handoff.date, today)} ({reading.path})"
        return f"From {reading.path}"

    def _binding(self) -> list[Statement]:
        """Without those that were made to last, and so stand in MEMORIES.md."""
        lasting = "".join(
            one.text for source in self.material.constitution for one in source.pieces
        )
        made_last = set(_LASTING_ID.findall(lasting))
        return [one for _, one in self.material.digest.binding if one.id not in made_last]

    def _copies(self) -> dict[str, list[Unit]]:
        """By id, the places outside the list where an item may stand. The first shown counts."""
        copies: dict[str, list[Unit]] = {}
        for excerpt in (self.role_file, *self.log_excerpts()):
            for line, unit in excerpt.item_units().items():
                if identity := self.material.item_ids.get((excerpt.path, line)):
                    copies.setdefault(identity, []).append(unit)
        return copies

    def unit_of(self, item: Item, listed: Unit) -> Unit:
        """Its own line, where the brief has the file that it stands in; else the list's."""
        return self.copies.get(item.id, [listed])[0]

    def _alerts(self) -> list[Alert]:
        """The role's own stale line first. Those of very many other roles share one."""
        own = f" {self.role_file.path.rpartition('/')[2]} "
        stale = [alert for alert in self.material.alerts if alert.code == "stale"]
        stale.sort(key=lambda alert: own not in alert.message)
        most = max(int(self.limits.about_tokens / _TOKENS_PER_STALE_LINE), 2)
        if len(stale) > most:
            message = f"⚠️ L0 stale: {len(stale) - most + 1} more roles, listed by: muse l0 check"
            stale[most - 1 :] = [Alert("stale", message)]
        return stale + [alert for alert in self.material.alerts if alert.code != "stale"]

    def _must_see(self) -> dict[str, list[Unit]]:
        """What is cut last, by the name under which a missing one is counted."""
        role = self.material.role
        return {
            "status line": [unit for line, unit in self.status_lines if line.role == role],
            "stale warning": [unit for alert, unit in self.alerts if alert.code == "stale"],
            "handoff": self.handoff.units[:1] if self.handoff else self._best_of_handoff()[:1],
            "P0 item": [self.unit_of(*pair) for pair in self.items if pair[0].priority == 0],
            "directive": [units.title for units in self.directives],
            "warning": [unit for alert, unit in self.alerts if alert.code != "stale"],
        }

    def _best_of_handoff(self) -> list[Unit]:
        handoff = self.material.past.handoff
        own = (one for one in self.readings if handoff and one.reading.path == handoff.path)
        return best_first(pair for one in own for pair in one.scored)

    def _constitution_once(self) -> list[Excerpt]:
        """Text that an earlier file has is left out of a later one."""
        seen: set[str] = set()
        excerpts = []
        for source in self.material.constitution:
            texts = {piece.text.strip() for piece in source.pieces}
            parents = {piece.parent for piece in source.pieces}
            own = [piece for index, piece in enumerate(source.pieces) if index not in parents]
            repeated = {
                piece.line for piece in own if piece.text.strip() in seen and len(piece.text) > 20
            }
            if not texts <= seen:
                excerpts.append(Excerpt(source, self.limits, _on_lines(repeated)))
            seen |= texts
        return excerpts

    def _with_ids(self, source: Extract) -> Extract:
        """Items and decisions get their ids."""
        material = self.material
        stated = {
            one.line: f" [{one.id}]"
            for _, one in material.digest.binding
            if one.path == source.path
        }
        pieces = []
        for piece in source.pieces:
            item = self._by_id.get(material.item_ids.get((source.path, piece.item_line), ""))
            if tag := item_tag(item, piece.text) if item else stated.get(piece.line):
                words = piece.text.rstrip("\n")
                text = words + tag + piece.text[len(words) :]
                piece = piece._replace(text=text, tokens=piece.tokens + token_weight(tag))
            pieces.append(piece)
        return source._replace(pieces=pieces)

    def _log_excerpt(self, source: Extract) -> Excerpt:
        """Items that were closed since, and other roles', are left out."""
        pieces, ids = self._with_ids(source).pieces, self.material.item_ids
        gone = {
            piece.line
            for piece in pieces[1:]
            if piece.item_line and ids.get((source.path, piece.item_line)) not in self._by_id
        }
        holders = {
            one.parent for one in pieces if one.line not in gone and one.grade != grades.HIDDEN
        }
        gone |= {
            piece.line
            for index, piece in enumerate(pieces)
            if index and piece.title and not piece.item_line and index not in holders
        }
        return Excerpt(Extract(source.path, pieces), self.limits, _on_lines(gone))

    def _line(self, text: str, short: int = 160) -> Unit:
        return Unit(
            self.limits, text + "\n", shorten(text, short) + "\n" if len(text) > short else ""
        )

    def _status_unit(self, line: StatusLine) -> Unit:
        is_own, words = line.role == self.material.role, line.text or "(no L0 line)"
        seems_clear = is_own and words.endswith(NO_BLOCKERS)
        if seems_clear and (alarm := next(filter(is_alarm, self.material.items), None)):
            words += f" of its own, but see the P0 issue [{alarm.id}]"
        return self._line(f"{line.role}: {words}", 400 if is_own else 200)

    def _item_unit(self, item: Item) -> Unit:
        role, today, words = self.material.role, self.material.today, item_words(item)
        short = item_line(item, shorten(words, _LONG_ITEM // 2), role, today) + "\n"
        is_long = len(words) > _LONG_ITEM and item.priority != 0
        return Unit(
            self.limits, item_line(item, words, role, today) + "\n", short if is_long else ""
        )

    def _statement_unit(self, statement: Statement) -> Unit:
        return self._line(
            statement_line(statement, self.material.role, self.material.today), _LONG_ITEM
        )

    def _directive_units(self, assignment: Assignment) -> DirectiveUnits:
        title = assignment.directive.title
        head = Unit(
            self.limits,
            directive_line(assignment, title) + "\n",
            directive_line(assignment, shorten(title, 100)) + "\n",
        )
        lines = [
            line
            for line in (line.lstrip("> ").rstrip() for line in assignment.body.split("\n"))
            if line
        ]
        lines = lines[1:] if lines and lines[0].strip("*: ") == title else lines
        steps = [
            shorten(line, 140) for line in lines if any(mark in line[:10] for mark in _STEP_MARKS)
        ]
        short = steps[:10] or [shorten(" ".join(lines), 200)]
        whole_text, short_text = (
            "".join(f"  > {line}\n" for line in part) for part in (lines, short)
        )
        return DirectiveUnits(
            assignment,
            head,
            Unit(
                self.limits,
                whole_text,
                (short_text if len(short_text) < len(whole_text) else ""),
                head,
            ),
        )


def best_first(scored: Iterable[tuple[float, Unit]]) -> list[Unit]:
    return [unit for _, unit in sorted(scored, key=lambda pair: -pair[0])]


def _on_lines(lines: set[int]) -> Callable[[Piece], bool]:
    return lambda piece: piece.line in lines
