"""The brief's sections, for the units that were chosen."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from muse_cli.brief.budget import WHOLE, Unit
from muse_cli.brief.excerpt import Excerpt
from muse_cli.brief.model import Line, Omission, Section
from muse_cli.brief.past import age_of
from muse_cli.brief.plan import Plan
from muse_cli.brief.start import start_here
from muse_cli.brief.wording import directive_line, item_line, item_words, subject_line
from muse_cli.memory.directive_states import Assignment
from muse_cli.memory.item_states import Item
from muse_cli.memory.statements import Statement
from muse_cli.text.safe import count, shell_word, shorten
from muse_cli.text.tokens import estimate_tokens
from muse_cli.text.words import opening_words, rewordings
from muse_cli.work.outline import in_outline

_TIGHT_TOKENS = 700
_SMALL_TOKENS = 1500
_MOST_NAMED_READINGS = 2
_BINDING_TITLES = {
    "Standing decisions": ("decision",),
    "Rejected: do not try again": ("rejected",),
    "Rules and lessons": ("rule", "lesson"),
}


class Layout(NamedTuple):
    sections: list[Section]
    items: list[Item]
    directives: list[Assignment]
    omitted: list[Omission]


def lay_out(plan: Plan) -> Layout:
    return _Writer(plan).layout()


def missing_line(plan: Plan, missing: dict[str, int]) -> str:
    kinds = ", ".join(count(number, name) for name, number in missing.items())
    role = shell_word(plan.material.role)
    return f"⚠️ {sum(missing.values())} must-see missing ({kinds}): muse resume {role} --full\n"


def _part(title: str, *lines: Line | str, path: str = "") -> list[Section]:
    """No section, if there is nothing in it."""
    filled = [one if isinstance(one, Line) else Line(one) for one in lines]
    filled = [line for line in filled if line.text]
    return [Section(title, filled, path)] if filled else []


def _shown(units: Iterable[Unit]) -> list[str]:
    return [unit.shown for unit in units]


def _quoting(place: Item | Statement, unit: Unit) -> Line:
    return Line(
        unit.shown, place.path, place.line, place.end_line, place.text if unit.is_whole else ""
    )


class _Writer:
    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.material = plan.material
        self.role = shell_word(plan.material.role)
        self.is_tight = plan.limits.about_tokens < _TIGHT_TOKENS
        shown = {
            identity: [one for one in units if one.form] for identity, units in plan.copies.items()
        }
        self.in_place = {identity for identity, units in shown.items() if units}
        self.repeats = {unit for units in shown.values() for unit in units[1:]}
        self.logged_lines = {
            (one.path, line) for one in plan.log_excerpts() for line in one.shown_starts()
        }
        self.items = [item for item, unit in plan.items if unit.form or item.id in self.in_place]
        self.directives = [units.assignment for units in plan.directives if units.title.form]

    def layout(self) -> Layout:
        plan = self.plan
        stable = [
            *_part("", f"Project notes for the role {self.material.role}, kept by muse.\n"),
            *(
                part
                for one in plan.constitution
                for part in _part(one.path, *one.lines(), path=one.path)
            ),
            *_part("Status of each role (L0)", *_shown(unit for _, unit in plan.status_lines)),
            *_part(
                plan.role_file.path, *plan.role_file.lines(self.repeats), path=plan.role_file.path
            ),
        ]
        named, by_id = self.cut_passages(), self.cut_entries()
        sections = [
            *(section._replace(is_stable=True) for section in stable),
            *(
                part
                for title, kinds in _BINDING_TITLES.items()
                for part in self.binding(title, kinds)
            ),
            *(
                part
                for one in plan.readings
                for part in _part(one.title, *one.lines(), path=one.reading.path)
            ),
            *self.handoff(),
            *self.since_handoff(),
            *_part("Other roles, since your last entry", *_shown(plan.other_roles)),
            *_part("Results of your directives", *_shown(plan.answers)),
            *self.open_items(),
            *self.waiting_directives(),
            *self.warnings(),
            *self.left_out(named, by_id),
            *self.closing(),
        ]
        return Layout(sections, self.items, self.directives, named + by_id)

    def handoff(self) -> list[Section]:
        plan, entry = self.plan, self.material.past.handoff
        if not entry:
            is_unsure = self.is_tight or plan.readings or self.material.has_unread_memory
            return [] if is_unsure else [Section("No handoff yet", [])]
        title = f"Last handoff, {age_of(entry.date, self.material.today)} ({entry.path})"
        return [
            *_part("Also handed over that day", *self.entries(plan.beside)),
            *_part(title, *self.entries([plan.handoff] if plan.handoff else []), path=entry.path),
        ]

    def entries(self, newest_first: list[Excerpt]) -> list[Line]:
        return [line for one in reversed(newest_first) for line in one.lines(self.repeats)]

    def since_handoff(self) -> list[Section]:
        plan = self.plan
        title = "Since then" if self.material.past.handoff else "So far"
        captured = "Captured from a session that wrote no handoff"
        return [
            *_part(
                title, *self.entries(plan.notes), *_shown(plan.branches), *_shown(plan.git_changes)
            ),
            *_part(captured, *self.entries(plan.captured)),
        ]

    def binding(self, title: str, kinds: tuple[str, ...]) -> list[Section]:
        """Those that the handoff or a note has not shown already, oldest first."""
        own = [(one, unit) for one, unit in self.plan.statements if one.kind in kinds]
        own.sort(key=lambda pair: (pair[0].date, pair[0].path, pair[0].line))
        lines = [
            _quoting(one, unit)
            for one, unit in own
            if unit.form and (one.path, one.line) not in self.logged_lines
        ]
        counts = []
        is_worth_a_line = lines or any(one.is_by_muse for one, _ in own)
        for kind in kinds if is_worth_a_line and not self.is_tight else ():
            total = self.material.digest.totals.get(kind, 0)
            shown = (
                one for one, unit in own if unit.form or (one.path, one.line) in self.logged_lines
            )
            if total > sum(one.kind == kind for one in shown):
                total += self.material.digest.lasting.get(kind, 0)
                counts.append(f"all {total}: muse log --kind {kind}")
        return _part(title, *lines, f"({'; '.join(counts)})\n" if counts else "")

    def open_items(self) -> list[Section]:
        material = self.material
        units = {item.id: unit for item, unit in self.plan.items}
        listed = [item for item in self.items if item.id not in self.in_place]
        alike: dict[tuple[object, ...], list[Item]] = {}
        for item in listed:  # those of one subject and urgency stand together
            urgency = item.priority, item.is_waiting, item.is_doubtful
            alike.setdefault((item.subject or item.id, item.date, urgency), []).append(item)
        listed = [item for group in alike.values() for item in group]
        outline = in_outline(rewordings(listed, lambda one: one.key))
        lines: list[Line | str] = []
        for (about, day), group in groupby(outline, lambda one: (one[0].subject, one[0].date)):
            rows = list(group)
            is_headed = bool(about) and len(rows) > 1  # the subject is then said once
            lines += [subject_line(about, day, material.today)] if is_headed else []
            for item, depth, is_rewording in rows:
                line, bare = _quoting(item, units[item.id]), item._replace(subject="", date="")
                text = line.text
                if is_headed and line.quoted:
                    text = f"  {item_line(bare, item_words(item), material.role, material.today)}\n"
                text = text.replace("-", "≈", 1) if is_rewording else text
                lines.append(line._replace(text="  " * depth + text))
        counts = {
            "not shown": len(material.items) - len(self.items) + material.unlisted_items,
            "for other roles": material.other_roles_items,
            "boxes in nested notes": material.unlisted_boxes,
        }
        if summary := ", ".join(f"{number} {what}" for what, number in counts.items() if number):
            beyond = material.unlisted_items or material.other_roles_items
            lines.append(f"{summary}: muse todo {'--all' if beyond else f'--role {self.role}'}\n")
        return _part("Other open items" if self.in_place else "Open items", *lines)

    def waiting_directives(self) -> list[Section]:
        lines: list[Line | str] = [
            self.directive(index) for index in range(len(self.plan.directives))
        ]
        if self.directives and not self.is_tight:
            lines.append(f"When one is done: muse directive done ID --role {self.role}\n")
        return _part("Directives waiting", *lines)

    def directive(self, index: int) -> Line | str:
        assignment, title, body = self.plan.directives[index]
        if title.form and self.is_in_role_file(assignment):
            return directive_line(assignment, opening_words(assignment.directive.title)) + "\n"
        copy, quoted = (
            assignment.copy,
            f"{assignment.directive.title}\n{assignment.body}" if body.is_whole else "",
        )
        return Line(title.shown + body.shown, copy.path, copy.line, copy.end_line, quoted)

    def is_in_role_file(self, assignment: Assignment) -> bool:
        excerpt, copy = self.plan.role_file, assignment.copy
        pairs = zip(excerpt.pieces, excerpt.units, strict=True)
        return copy.path == excerpt.path and all(
            unit.is_whole
            for piece, unit in pairs
            if piece.end_line >= copy.line and piece.line <= copy.end_line
        )

    def warnings(self) -> list[Section]:
        plan = self.plan
        lines = _shown(unit for _, unit in plan.alerts)
        if any(alert.code == "stale" and unit.form for alert, unit in plan.alerts):
            lines.append("Mend with: muse l0 check --fix\n")
        if self.material.old_state:
            lines.append(f"⚠️ {self.material.old_state}. Trust later entries, and renew it.\n")
        missing = {
            name: sum(not unit.form for unit in units) for name, units in plan.must_see.items()
        }
        if any(missing.values()):
            lines.append(missing_line(plan, {name: gone for name, gone in missing.items() if gone}))
        return _part("Warnings", *lines)

    def cut_passages(self) -> list[Omission]:
        plan = self.plan
        most = min(5, 1 + int(plan.limits.about_tokens // 1000))
        return [
            *(
                omission
                for excerpt in plan.excerpts()
                for omission in excerpt.omissions(most if excerpt is plan.role_file else 1)
            ),
            *(omission for one in reversed(plan.readings) for omission in one.omissions()),
        ]

    def cut_entries(self) -> list[Omission]:
        """Lines that were cut or shortened. Each has an id, a role or a place as its ref."""
        plan = self.plan
        entries = [
            *((f"{line.path}:1", f"L0 of {line.role}", unit) for line, unit in plan.status_lines),
            *(
                (one.id, one.text, unit)
                for one, unit in plan.statements
                if unit.form and (one.path, one.line) not in self.logged_lines
            ),
            *((item.id, item.text, unit) for item, unit in plan.items if unit.form),
            *(
                (
                    assignment.directive.id,
                    assignment.directive.title,
                    title if body.is_whole else body,
                )
                for assignment, title, body in plan.directives
                if not self.is_in_role_file(assignment)
            ),
        ]
        cuts = [
            Omission(ref, shorten(title, 60), estimate_tokens(unit.texts[WHOLE]))
            for ref, title, unit in entries
            if not unit.is_whole
        ]
        notes = self.material.past.earlier_notes
        return cuts + [Omission(one.ref, one.title, one.tokens, one.path) for one in notes]

    def left_out(self, named: list[Omission], by_id: list[Omission]) -> list[Section]:
        everything = f"muse resume {self.role} --full"
        other_cuts = sum(not unit.form for unit in (*self.plan.git_changes, *self.plan.branches))
        if self.is_tight and (named or by_id or other_cuts):
            tokens = sum(one.tokens for one in named + by_id)
            return _part("", f"\nLeft out: {tokens:,} tokens ({everything})\n")
        lines = []
        read = {one.reading.path for one in self.plan.readings}
        files = [one for one in named if one.ref in read]
        for one in (one for one in named if one.ref not in read):
            title = f" {one.title}" if one.ref.startswith(".muse/") else ""
            lines.append(f"- {shell_word(one.ref)} ({one.tokens:,}){title}\n")
        if files:
            refs = ", ".join(
                f"{shell_word(one.ref)} ({one.tokens:,})" for one in files[:_MOST_NAMED_READINGS]
            )
            more = (
                f", and {len(files) - _MOST_NAMED_READINGS} more ({everything})"
                if files[_MOST_NAMED_READINGS:]
                else ""
            )
            lines.append(f"- {refs}{more}\n")
        if by_id:
            refs = ", ".join(shell_word(one.ref) for one in by_id[:4])
            more = f" and {len(by_id) - 4} more ({everything})" if len(by_id) > 4 else ""
            lines.append(f"- all or part of {refs}{more}\n")
        if other_cuts:
            lines.append(f"- {count(other_cuts, 'line')} on git ({everything})\n")
        return _part("Left out (tokens)", *lines)

    def closing(self) -> list[Section]:
        role = self.role
        if self.is_tight:
            commands = f"Close with: muse bye {role}\n"
        else:
            is_small = self.plan.limits.about_tokens < _SMALL_TOKENS
            commands = (
                ""
                if is_small
                else "Look deeper: muse show REF (id or path:lines), muse ask QUESTION\n"
            )
            commands += (
                f"Close with: muse bye {role} -m TITLE --done ID --decision TEXT --next TEXT"
                " --state TEXT\n"
            )
        start = start_here(self.material, self.items, self.directives, self.plan.limits)
        return _part("Now", self.material.position + "\n", commands, start)
