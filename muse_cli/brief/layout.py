"""The brief's sections, for the units that were chosen."""

from collections.abc import Iterable
from typing import NamedTuple

from muse_cli.brief.budget import WHOLE, Unit
from muse_cli.brief.model import Line, Omission, Section
from muse_cli.brief.plan import Plan, directive_line, item_line
from muse_cli.memory.directive_states import Assignment
from muse_cli.memory.item_states import Item
from muse_cli.memory.statements import Statement
from muse_cli.text.safe import count, shell_word, shorten
from muse_cli.text.tokens import estimate_tokens
from muse_cli.text.words import opening_words

_TIGHT_TOKENS = 700
_BRIEF_BYTES = 36  # words this few are their own opening words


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
        self.in_role_file = plan.role_file.shown_keys()
        self.in_logs = {key for excerpt in plan.log_excerpts() for key in excerpt.shown_keys()}
        self.logged_lines = {
            (one.path, line) for one in plan.log_excerpts() for line in one.shown_starts()
        }
        listed = {item.key for item, unit in plan.items if unit.form}
        visible = self.in_role_file | self.in_logs | listed
        self.items = [item for item in self.material.items if item.key in visible]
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
            *_part(plan.role_file.path, *plan.role_file.lines(), path=plan.role_file.path),
        ]
        named, by_id = self.cut_passages(), self.cut_entries()
        sections = [
            *(section._replace(is_stable=True) for section in stable),
            *self.handoff(),
            *self.since_handoff(),
            *self.statements("decision", "Standing decisions"),
            *self.statements("rejected", "Rejected: do not try again"),
            *self.open_items(),
            *self.waiting_directives(),
            *self.warnings(),
            *self.left_out(named, by_id),
            *self.closing(),
        ]
        return Layout(sections, self.items, self.directives, named + by_id)

    def handoff(self) -> list[Section]:
        entry, excerpt = self.material.past.handoff, self.plan.handoff
        if not (entry and excerpt):
            return [] if self.is_tight else [Section("No handoff yet", [])]
        title = f"Last handoff, {self.material.handoff_age} ({entry.path})"
        return _part(title, *excerpt.lines(), path=entry.path)

    def since_handoff(self) -> list[Section]:
        plan = self.plan
        title = "Since then" if plan.handoff else "So far"
        notes = [line for note in reversed(plan.notes) for line in note.lines()]
        return _part(title, *notes, *_shown(plan.branches), *_shown(plan.git_changes))

    def statements(self, kind: str, title: str) -> list[Section]:
        """Those that the handoff or a note has not shown already."""
        own = [(one, unit) for one, unit in self.plan.statements if one.kind == kind]
        lines = [
            _quoting(one, unit)
            for one, unit in own
            if (one.path, one.line) not in self.logged_lines
        ]
        earlier = self.material.past.statement_totals.get(kind, 0) - len(own)
        if earlier > 0 and not self.is_tight:
            lines.append(Line(f"{earlier} earlier: muse search WORDS --role {self.role}\n"))
        return _part(title, *lines)

    def open_items(self) -> list[Section]:
        lines: list[Line | str] = [
            item_line(item, opening_words(item.text)) + "\n"
            if item.key in self.in_role_file
            else _quoting(item, unit)
            for item, unit in self.plan.items
            if unit.form and item.key not in self.in_logs
        ]
        material = self.material
        with_id = {item.key for item, unit in self.plan.items if unit.form} | self.in_logs
        counts = {
            "more in the role file above": sum(item.key not in with_id for item in self.items),
            "not shown": len(material.items) - len(self.items) + material.unlisted_items,
            "for other roles": material.other_roles_items,
        }
        if summary := ", ".join(f"{number} {what}" for what, number in counts.items() if number):
            beyond = material.unlisted_items or material.other_roles_items
            lines.append(f"{summary}: muse todo --role {self.role}{' --all' if beyond else ''}\n")
        return _part("Other open items" if self.in_logs else "Open items", *lines)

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
            omission
            for excerpt in plan.excerpts()
            for omission in excerpt.omissions(most if excerpt is plan.role_file else 1)
        ]

    def cut_entries(self) -> list[Omission]:
        """Lines that were cut or shortened. Each has an id, a role or a place as its ref."""
        plan = self.plan
        shown = self.in_role_file | self.in_logs
        entries = [
            *((f"{line.path}:1", f"L0 of {line.role}", unit) for line, unit in plan.status_lines),
            *(
                (one.id, one.text, unit)
                for one, unit in plan.statements
                if (one.path, one.line) not in self.logged_lines
            ),
            *((item.id, item.text, unit) for item, unit in plan.items if item.key not in shown),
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
        for one in named:
            title = f" {one.title}" if one.ref.startswith(".muse/") else ""
            lines.append(f"- {shell_word(one.ref)} ({one.tokens:,}){title}\n")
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
            commands = (
                f"Look deeper: muse show REF (id or path:lines), muse ask QUESTION --role {role}\n"
                f"Close with: muse bye {role} -m TITLE --done ID --decision TEXT --next TEXT\n"
            )
        return _part("Now", self.material.position + "\n", commands, self.start_here())

    def start_here(self) -> str:
        """P0 items, then directives, then P1 items and the handoff's next steps."""
        steps = self.material.handoff_steps
        sure = [item for item in self.items if not (item.checklist or item.maybe_done)]
        doubtful = [item for item in self.items if item.priority == 0 and item not in sure]
        urgent = [item for item in sure if item.priority == 0]
        others = [item for item in sure if item.priority != 0]
        others.sort(key=lambda item: (item.priority != 1, item.id not in steps))
        pressing = [(item.id, item.with_priority(item.text)) for item in urgent[:3]]
        pressing += [
            (assignment.directive.id, assignment.directive.title)
            for assignment in self.directives[:3]
        ]
        pressing += [(item.id, item.with_priority(item.text)) for item in (others + doubtful)[:3]]
        if not pressing:
            is_idle = all(item.checklist or item.maybe_done for item in self.material.items)
            return (
                "Start here: nothing pressing is open.\n"
                if is_idle and not self.plan.directives
                else ""
            )
        lines = ["Start here:\n"]
        for place, (ref, text) in enumerate(pressing[:3], 1):
            words = text if len(text.encode()) <= _BRIEF_BYTES else opening_words(text)
            lines.append(f"{place}. [{ref}] {words}\n")
        return "".join(lines)
