"""From the copies in all files to the directives, and whether each still waits for a role."""

from collections.abc import Collection, Iterable
from itertools import islice
from typing import Any, NamedTuple

from muse_cli.memory.directives import EVERYONE, DirectiveCopy, Outcome
from muse_cli.text.words import fold, short_id, similar, terms, words_key

_MOST_COMPARED = 20


class Directive(NamedTuple):
    id: str  # with a suffix, such as S7.k3f, where two branches took the same id
    to: str
    copies: tuple[DirectiveCopy, ...]  # the sender's first

    @property
    def title(self) -> str:
        return self.copies[0].title

    @property
    def sender(self) -> str:
        return next((copy.sender for copy in self.copies if copy.sender), "")

    @property
    def is_shared(self) -> bool:
        return any(copy.is_shared for copy in self.copies)

    def is_called(self, name: str) -> bool:
        return name.strip().strip("[]#").lower() in (self.id.lower(), self.copies[0].id.lower())

    def receivers(self, roles: Collection[str]) -> list[str]:
        if self.to != EVERYONE:
            return [self.to]
        return [role for role in roles if role != self.sender]

    def state_for(self, role: str) -> str:
        """pending, received or done."""
        own = [copy for copy in self.copies if copy.owner == role]
        deciding = list(self.copies)
        if self.is_shared:  # each role answers in its own file
            answered = any(copy.state != "standing" for copy in own)
            deciding = own if answered else [copy for copy in self.copies if copy.is_shared]
        if not any(copy.waits for copy in deciding):
            return "done"
        return (
            "received" if any(copy.state in ("received", "standing") for copy in own) else "pending"
        )

    def assignment(self, role: str) -> "Assignment":
        return Assignment(self, role, self.state_for(role))


class Assignment(NamedTuple):
    """A directive as it stands for one role."""

    directive: Directive
    role: str
    state: str

    @property
    def copy(self) -> DirectiveCopy:
        """The copy to read: a waiting one, with the most to say."""
        copies = [one for one in self.directive.copies if one.to == EVERYONE or one.to == self.role]
        return max(copies or self.directive.copies, key=lambda one: (one.waits, len(one.body)))

    @property
    def body(self) -> str:
        return max((copy.body for copy in self.directive.copies), key=len)

    @property
    def outcome(self) -> Outcome | None:
        copies = (one for one in self.directive.copies if one.to == self.role)
        told = filter(None, (copy.outcome for copy in copies)) if self.state == "done" else ()
        return max(told, key=lambda outcome: outcome.date, default=None)

    @property
    def result(self) -> str:
        return self.outcome.result if self.outcome else ""

    @property
    def failed(self) -> bool:
        return bool(self.outcome and self.outcome.failed)

    def public(self) -> dict[str, Any]:
        directive = self.directive
        return {
            "id": directive.id,
            "title": directive.title,
            "to": directive.to,
            "state": self.state,
            "path": self.copy.path,
            "line": self.copy.line,
            "role": self.role,
            "sender": directive.sender or None,
            "result": self.result or None,
            "failed": self.failed,
        }


def gather(copies: Iterable[DirectiveCopy], project: str) -> list[Directive]:
    """This project's directives, in the order in which they were first seen."""
    ours = [copy for copy in copies if copy.project in ("", fold(project)) or copy.owner == copy.to]
    to_everyone = {copy.id for copy in ours if copy.to == EVERYONE}
    groups: dict[tuple[str, str], list[DirectiveCopy]] = {}
    for copy in ours:
        is_answer = copy.id in to_everyone and copy.owner == copy.to
        groups.setdefault((copy.id, EVERYONE if is_answer else copy.to), []).append(copy)
    directives = []
    for (identity, to), group in groups.items():
        group.sort(key=lambda copy: (copy.owner == copy.to, copy.form == "row"))
        parts = _tell_apart(group)
        for part in parts:
            suffix = f".{short_id(words_key(part[0].title))[:3]}" if len(parts) > 1 else ""
            directives.append(Directive(identity + suffix, to, tuple(part)))
    return directives


def assignments_of(
    directives: Iterable[Directive], roles: Collection[str], role: str | None
) -> list[Assignment]:
    """The assignments of `role`; with None, everybody's."""
    asked = roles if role is None else [role] if role in roles else []
    return [
        directive.assignment(receiver)
        for directive in directives
        for receiver in directive.receivers(asked)
        if role in (None, receiver)
    ]


def answers_to(
    directives: Iterable[Directive], roles: Collection[str], sender: str, since: str
) -> list[Assignment]:
    """What `sender` asked for that was reported on from the day `since` on, newest first."""
    sent = [one for one in directives if one.sender == sender]
    told = [(one.outcome.date, one) for one in assignments_of(sent, roles, None) if one.outcome]
    told.sort(key=lambda pair: pair[0])
    return [assignment for date, assignment in reversed(told) if date >= since]


def _tell_apart(group: list[DirectiveCopy]) -> list[list[DirectiveCopy]]:
    """Two branches may each have sent an S7. Originals with different titles are different."""
    if len(group) == 1:
        return [group]
    parts: dict[str, list[DirectiveCopy]] = {}
    answers = []
    for copy in group:
        if copy.form == "line" and copy.owner != copy.to:
            parts.setdefault(words_key(copy.title), []).append(copy)
        else:
            answers.append(copy)
    if len(parts) < 2:
        return [group]
    for copy in answers:
        key = words_key(copy.title)
        alike = (
            other for other in islice(parts, _MOST_COMPARED) if similar(terms(key), terms(other))
        )
        parts[key if key in parts else next(alike, next(iter(parts)))].append(copy)
    return list(parts.values())
