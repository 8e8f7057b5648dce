"""The brief's units, and the order in which they claim room."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from muse_cli.brief.budget import SHORT, WHOLE, Lane, Limits, Step, Unit
from muse_cli.brief.excerpt import Excerpt
from muse_cli.brief.material import Extract, Material
from muse_cli.brief.model import Alert
from muse_cli.memory import pieces as grades
from muse_cli.memory.directive_states import Assignment
from muse_cli.memory.entry_format import GIT_TITLE
from muse_cli.memory.item_states import Item
from muse_cli.memory.l0 import StatusLine
from muse_cli.memory.pieces import Piece
from muse_cli.memory.statements import Statement
from muse_cli.text.safe import shorten
from muse_cli.text.tokens import token_weight

_MOST_CITED_ITEMS = 15
_ROLE_FILE_SHARE = 0.45  # a role file within this stays whole, however large the rest
_HANDOFF_SHARE = 0.6
_STATE_SHARE = 0.45
_HANDOFF_GIST = 6  # this many of its lines rank with what must be seen
_TOKENS_PER_STALE_LINE = 120  # of the limit, so that they take about a fifth
_STEP_MARKS = ("[ ]", "[/]", "🔲", "⬜", "☐", "⏳")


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
        self.role_file = Excerpt(material.role_file, limits)
        self.handoff = self._log_excerpt(past.handoff_text) if past.handoff_text else None
        self.notes = [self._log_excerpt(source) for source in past.notes]
        self.git_changes = [self._line(text) for text in material.git_changes]
        self.branches = [
            self._line(f"Newer on branch {entry.branch}: {shorten(entry.title, 80)} ({entry.ref})")
            for entry in past.other_branches
        ]
        self.statements = [
            (one, self._line(statement_line(one, one.text))) for one in past.statements
        ]
        self.items = [(item, self._item_unit(item)) for item in self._listed_items()]
        self.directives = [self._directive_units(assignment) for assignment in material.directives]
        self.alerts = [(alert, self._line(_alert_line(alert), 300)) for alert in self._alerts()]
        self.must_see = self._must_see()
        self.phases = self._phases()
        steps = (step for lanes in self.phases for lane in lanes for step in lane.steps)
        self.units = list(
            {
                *(step.unit for step in steps),
                *(unit for one in self.excerpts() for unit in one.units),
            }
        )

    def excerpts(self) -> list[Excerpt]:
        return [*self.constitution, self.role_file, *self.log_excerpts()]

    def log_excerpts(self) -> list[Excerpt]:
        return [*([self.handoff] if self.handoff else []), *self.notes]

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
            "handoff": self.handoff.units[:1] if self.handoff else [],
            "P0 item": [unit for item, unit in self.items if item.priority == 0],
            "directive": [units.title for units in self.directives],
            "warning": [unit for alert, unit in self.alerts if alert.code != "stale"],
        }

    def _phases(self) -> list[list[Lane]]:
        must_see = self.must_see
        in_handoff = set(self.material.handoff_steps)
        next_steps = [unit for item, unit in self.items if item.id in in_handoff]
        pressing = [*must_see["status line"], *must_see["P0 item"], *must_see["directive"]]
        others = [unit for _, unit in self.status_lines]
        bodies = [units.body for units in self.directives]
        statements = [unit for _, unit in self.statements]
        items = [unit for _, unit in self.items]
        handoff = self._handoff_steps()
        live, history = self._role_file_steps()
        if self.role_file.cost <= _ROLE_FILE_SHARE:
            live, history = live + history, []
        role_file = self.role_file
        state = role_file.steps(
            index for index in role_file.contents if role_file.pieces[index].grade == grades.STATE
        )
        kept = [
            Step(unit)
            for excerpt in self.excerpts()
            for piece, unit in zip(excerpt.pieces, excerpt.units, strict=True)
            if piece.grade == grades.KEEP
        ]
        notes = [step for note in self.notes for step in note.reading_steps(note.contents)]
        rest = [
            *others,
            *self.git_changes,
            *self.branches,
            *must_see["warning"],
            *must_see["stale warning"],
        ]
        return [
            [
                *(
                    Lane(_steps(units, SHORT), 0.3 if name == "warning" else 1)
                    for name, units in must_see.items()
                ),
                Lane(handoff[:_HANDOFF_GIST], 0.5, 0.25),
            ],
            [
                Lane(handoff, 3, _HANDOFF_SHARE),
                Lane(_steps(next_steps, SHORT), 1, 0.3),
                Lane(_steps(pressing), 1, 0.3),
                Lane(_steps(bodies, SHORT), 1, 0.2),
                Lane(_steps(others, SHORT), 1, 0.3),
                Lane(kept, 1, 0.75),
            ],
            [
                *(
                    Lane(_instruction_steps(one), 3 / len(self.constitution))
                    for one in self.constitution
                ),
                Lane(kept + live, 6),
                Lane(state, 3, _STATE_SHARE),  # or a long backlog would crowd it out
                Lane(handoff + _steps(self.branches, SHORT) + _steps(self.git_changes, SHORT)),
                Lane(notes),
                Lane(_steps(statements, SHORT) + _steps(statements), 1.5),
                Lane(_steps(items, SHORT) + _steps(items), 2),
                Lane(_steps(bodies, SHORT) + _steps(bodies) + _steps(pressing), 1.5),
            ],
            [Lane(_steps(rest))],
            [
                Lane(
                    history + [step for excerpt in self.excerpts() for step in excerpt.last_steps()]
                )
            ],
        ]

    def _role_file_steps(self) -> tuple[list[Step], list[Step]]:
        """Current state and open work first, wherever they stand; finished history apart."""
        excerpt = self.role_file
        by_grade: dict[int, list[int]] = {grade: [] for grade in range(grades.HIDDEN)}
        for index in excerpt.contents:
            by_grade[excerpt.pieces[index].grade].append(index)
        urgency = {item.key: place for place, item in enumerate(self.material.items)}
        work = sorted(
            by_grade[grades.OPEN],
            key=lambda index: min(
                (urgency.get(key, len(urgency)) for key in excerpt.pieces[index].keys), default=0
            ),
        )
        first = by_grade[grades.STATE] + work
        more_state = by_grade[grades.MORE_STATE]
        live = excerpt.steps(first, SHORT) + excerpt.steps(work)
        live += excerpt.steps(more_state[:12], SHORT) + excerpt.section_steps(
            by_grade[grades.RULES]
        )
        live += excerpt.steps(by_grade[grades.STATE]) + excerpt.section_steps(more_state)
        live += excerpt.section_steps(_newest_first(excerpt, by_grade[grades.STANDING]))
        live += excerpt.section_steps(by_grade[grades.PLAIN] + by_grade[grades.DOUBTFUL])
        history = excerpt.reading_steps(_newest_first(excerpt, by_grade[grades.DATED]))
        history += excerpt.section_steps(
            _newest_first(excerpt, by_grade[grades.HISTORY]), "history"
        )
        return live, history

    def _handoff_steps(self) -> list[Step]:
        """A little of each section before all of any; what git recorded comes last."""
        excerpt = self.handoff
        if not excerpt:
            return []
        seen: dict[int, int] = {}
        order = {}
        for index in excerpt.contents:
            piece = excerpt.pieces[index]
            seen[piece.parent] = seen.get(piece.parent, 0) + 1
            from_git = piece.parent >= 0 and excerpt.pieces[piece.parent].title == GIT_TITLE
            order[index] = (from_git, not piece.keys, seen[piece.parent])
        indexes = sorted(order, key=order.__getitem__)
        written = [index for index in indexes if not order[index][0]]
        return excerpt.steps(written, SHORT) + excerpt.steps(indexes)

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

    def _log_excerpt(self, source: Extract) -> Excerpt:
        """Items and decisions get their ids. Items closed since, and other roles', are left out."""
        ids = {item.key: item.id for item in self.material.items}
        stated = {
            one.line: one.id for one in self.material.past.statements if one.path == source.path
        }
        pieces = []
        for piece in source.pieces:
            if identity := ids.get(piece.keys[0]) if piece.keys else stated.get(piece.line):
                text = piece.text.replace("\n", f" [{identity}]\n", 1)
                piece = piece._replace(text=text, tokens=token_weight(text))
            pieces.append(piece)
        gone = {piece.line for piece in pieces[1:] if piece.keys and piece.keys[0] not in ids}
        holders = {piece.parent for piece in pieces if piece.line not in gone}
        gone |= {
            piece.line
            for index, piece in enumerate(pieces)
            if index and piece.title and not piece.keys and index not in holders
        }
        return Excerpt(Extract(source.path, pieces), self.limits, _on_lines(gone))

    def _listed_items(self) -> list[Item]:
        """The role file shows its own items, so only the pressing ones are listed again."""
        listed, cited = [], 0
        for item in self.material.items:
            is_own = item.path == self.role_file.path and item.id not in self.material.handoff_steps
            if (
                not is_own
                or item.priority == 0
                or (cited < _MOST_CITED_ITEMS and not item.checklist)
            ):
                listed.append(item)
                cited += is_own
        return listed

    def _line(self, text: str, short: int = 160) -> Unit:
        return Unit(
            self.limits, text + "\n", shorten(text, short) + "\n" if len(text) > short else ""
        )

    def _status_unit(self, line: StatusLine) -> Unit:
        return self._line(
            f"{line.role}: {line.text or '(no L0 line)'}",
            200 + 200 * (line.role == self.material.role),
        )

    def _item_unit(self, item: Item) -> Unit:
        short = shorten(item.text, 140 if item.text.isascii() else 70)
        return Unit(self.limits, item_line(item, item.text) + "\n", item_line(item, short) + "\n")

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


def item_line(item: Item, words: str) -> str:
    notes = ", ".join(
        filter(
            None,
            (
                ("started" if item.started else ""),
                ("maybe done" if item.maybe_done else ""),
                item.date,
            ),
        )
    )
    return f"- [{item.id}] {item.with_priority(words)}" + (f" ({notes})" if notes else "")


def statement_line(statement: Statement, words: str) -> str:
    return f"- [{statement.id}] {words} ({statement.date})"


def directive_line(assignment: Assignment, words: str) -> str:
    sender = f"from {assignment.directive.sender}, " if assignment.directive.sender else ""
    return f"- [{assignment.directive.id}] {words} ({sender}{assignment.state})"


def _alert_line(alert: Alert) -> str:
    return alert.message if alert.message.startswith("⚠") else f"⚠️ {alert.message}"


def _steps(units: Iterable[Unit], form: int = WHOLE) -> list[Step]:
    return [Step(unit, form) for unit in units]


def _on_lines(lines: set[int]) -> Callable[[Piece], bool]:
    return lambda piece: piece.line in lines


def _newest_first(excerpt: Excerpt, indexes: list[int]) -> list[int]:
    return sorted(indexes, key=lambda index: excerpt.pieces[index].date, reverse=True)


def _instruction_steps(excerpt: Excerpt) -> list[Step]:
    """Instruction files keep their beginning, and MEMORIES.md its newest entries."""
    if excerpt.path.upper() != "MEMORIES.MD":
        return excerpt.reading_steps(excerpt.contents)
    # An entry with no date is taken to be as new as the newest above it.
    newest, order = "", {}
    for index in excerpt.contents:
        piece = excerpt.pieces[index]
        newest = max(newest, piece.date)
        order[index] = (piece.date or newest, index)
    return excerpt.reading_steps(sorted(order, key=order.__getitem__, reverse=True))
