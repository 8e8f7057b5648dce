"""The order in which the brief's units claim room."""

from collections.abc import Iterable

from muse_cli.brief.budget import SHORT, WHOLE, Lane, Step, Unit
from muse_cli.brief.excerpt import Excerpt
from muse_cli.brief.plan import Plan, best_first
from muse_cli.memory import pieces as grades
from muse_cli.memory.entry_format import GIT_TITLE

_HANDOFF_SHARE = 0.6
_STATE_SHARE = 0.45
_HANDOFF_GIST = 6  # this many of its lines rank with what must be seen
_OPENING_PIECES = 3
_STEPS_SHARE = 0.3


def phases_of(plan: Plan) -> list[list[Lane]]:
    must_see, material = plan.must_see, plan.material
    in_handoff = set(material.handoff_steps)
    items = [(item, plan.unit_of(item, unit)) for item, unit in plan.items]
    next_steps = [unit for item, unit in items if item.id in in_handoff or item.kind == "issue"]
    listed = [unit for item, unit in items if item.path != material.role_file.path]
    pressing = [*must_see["status line"], *must_see["P0 item"], *must_see["directive"]]
    others = [unit for _, unit in plan.status_lines]
    bodies = [units.body for units in plan.directives]
    scores = {one: score for score, one in material.digest.binding}
    recorded = [unit for one, unit in plan.statements if one.is_by_muse]
    lines = best_first(
        [(scores[one], unit) for one, unit in plan.statements if not one.is_by_muse]
        + [pair for one in plan.readings for pair in one.scored]
    )
    handoff = _entry_steps(plan.handoff)
    live, history = _role_file_steps(plan)
    role_file = plan.role_file
    state = role_file.steps(
        index for index in role_file.contents if role_file.pieces[index].grade == grades.STATE
    )
    kept = [
        Step(unit)
        for excerpt in plan.excerpts()
        for piece, unit in zip(excerpt.pieces, excerpt.units, strict=True)
        if piece.grade == grades.KEEP
    ]
    notes = [step for note in plan.notes for step in note.reading_steps(note.contents)]
    news = [*plan.answers, *plan.other_roles]
    rest = [*others, *news, *plan.git_changes, *plan.branches]
    rest += [*must_see["warning"], *must_see["stale warning"]]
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
            Lane(_steps(next_steps, SHORT), 1, _STEPS_SHARE),
            Lane(_steps(pressing), 1, 0.5),
            Lane(_steps(bodies, SHORT), 1, 0.2),
            Lane(_steps(others, SHORT), 1, 0.3),
            Lane(_steps(news, SHORT), 1, 0.15),
            Lane(kept, 1, 0.75),
        ],
        [
            *(
                Lane(_instruction_steps(one), 2 / len(plan.constitution))
                for one in plan.constitution
            ),
            Lane(kept + live, 6),
            Lane(state, 3, _STATE_SHARE),  # or a long backlog would crowd it out
            Lane(handoff + _steps(plan.branches, SHORT) + _steps(plan.git_changes, SHORT)),
            *(Lane(_entry_steps(one), 1.5) for one in (*plan.beside, *plan.captured)),
            Lane(notes, 1.5),
            Lane(_each_whole(recorded), 2),
            Lane(_each_whole(listed), 2),
            Lane(_each_whole(lines), 9),
            Lane(_steps(bodies, SHORT) + _steps(bodies) + _steps(pressing), 1.5),
        ],
        [Lane(_steps(rest))],
        [Lane(history + [step for excerpt in plan.excerpts() for step in excerpt.last_steps()])],
    ]


def _role_file_steps(plan: Plan) -> tuple[list[Step], list[Step]]:
    """Current state and open work first, wherever they stand; finished history apart."""
    excerpt = plan.role_file
    by_grade: dict[int, list[int]] = {grade: [] for grade in range(grades.HIDDEN)}
    for index in excerpt.contents:
        if index not in excerpt.empty_headings:
            by_grade[excerpt.pieces[index].grade].append(index)
    urgency = {item.id: place for place, item in enumerate(plan.material.items)}
    ids = {
        index: plan.material.item_ids.get((excerpt.path, excerpt.pieces[index].item_line), "")
        for index in by_grade[grades.OPEN]
    }
    work = sorted(ids, key=lambda index: urgency.get(ids[index], len(urgency)))
    first = by_grade[grades.STATE] + work
    more_state = by_grade[grades.MORE_STATE]
    live = excerpt.steps(first, SHORT) + excerpt.steps(work)
    live += excerpt.steps(more_state[:12], SHORT) + excerpt.section_steps(by_grade[grades.RULES])
    live += excerpt.steps(by_grade[grades.STATE]) + excerpt.section_steps(more_state)
    live += excerpt.section_steps(_newest_first(excerpt, by_grade[grades.STANDING]))
    live += excerpt.section_steps(by_grade[grades.PLAIN] + by_grade[grades.DOUBTFUL])
    history = excerpt.reading_steps(_newest_first(excerpt, by_grade[grades.DATED]))
    history += excerpt.section_steps(_newest_first(excerpt, by_grade[grades.HISTORY]), "history")
    empty = [excerpt.units[index] for index in sorted(excerpt.empty_headings)]
    return live, history + [Step(one, WHOLE, None, empty) for one in empty[:1]]


def _entry_steps(excerpt: Excerpt | None) -> list[Step]:
    """A little of each section before all of any; what git recorded comes last."""
    if not excerpt:
        return []
    seen: dict[int, int] = {}
    order = {}
    for index in excerpt.contents:
        piece = excerpt.pieces[index]
        seen[piece.parent] = seen.get(piece.parent, 0) + 1
        from_git = piece.parent >= 0 and excerpt.pieces[piece.parent].title == GIT_TITLE
        order[index] = (from_git, not piece.item_line, seen[piece.parent])
    indexes = sorted(order, key=order.__getitem__)
    written = [index for index in indexes if not order[index][0]]
    return excerpt.steps(written, SHORT) + excerpt.steps(indexes)


def _each_whole(units: Iterable[Unit]) -> list[Step]:
    """No line stays clipped so that a lesser one can come in."""
    return [Step(unit, form) for unit in units for form in (SHORT, WHOLE)]


def _steps(units: Iterable[Unit], form: int = WHOLE) -> list[Step]:
    return [Step(unit, form) for unit in units]


def _newest_first(excerpt: Excerpt, indexes: list[int]) -> list[int]:
    return sorted(indexes, key=lambda index: excerpt.pieces[index].date, reverse=True)


def _instruction_steps(excerpt: Excerpt) -> list[Step]:
    """Instruction files keep their start and their rules; MEMORIES.md keeps its newest entries."""
    if excerpt.path.upper() != "MEMORIES.MD":
        rules = [index for index in excerpt.contents if excerpt.pieces[index].grade == grades.RULES]
        first = excerpt.reading_steps(excerpt.contents[:_OPENING_PIECES])
        return first + excerpt.steps(rules) + excerpt.reading_steps(excerpt.contents)
    # An entry with no date is taken to be as new as the newest above it.
    newest, order = "", {}
    for index in excerpt.contents:
        piece = excerpt.pieces[index]
        newest = max(newest, piece.date)
        order[index] = (piece.date or newest, index)
    return excerpt.reading_steps(sorted(order, key=order.__getitem__, reverse=True))
