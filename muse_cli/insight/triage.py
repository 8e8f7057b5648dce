"""`muse triage`: the problems in the logs, grouped by pattern."""

from datetime import datetime
from typing import Any, NamedTuple

from muse_cli.errors import MuseError
from muse_cli.memory.statements import Statement
from muse_cli.store.index.catalog import Catalog
from muse_cli.store.roles import known_role
from muse_cli.store.workspace import Workspace
from muse_cli.text.ages import first_day
from muse_cli.text.grouping import Group, group_by_pattern
from muse_cli.text.safe import count, shell_word, shorten
from muse_cli.text.secrets import mask_secrets
from muse_cli.text.words import terms, words_key
from muse_cli.work.history import archived_statements
from muse_cli.work.lasting import all_lessons

_RECURRING_COUNT = 3
_MOST_ONE_OFFS = 20


class Problem(NamedTuple):
    text: str
    date: str
    path: str
    line: int

    def public(self) -> dict[str, Any]:
        return {"text": self.text, "date": self.date, "path": self.path, "line": self.line}


class Pattern(NamedTuple):
    pattern: str
    times: int
    dates: list[str]
    samples: list[Problem]  # the first and the latest
    suggestion: str | None  # a command, if it keeps recurring and no lesson covers it

    def public(self) -> dict[str, Any]:
        return {
            "pattern": self.pattern,
            "count": self.times,
            "dates": self.dates,
            "samples": self.samples,
            "suggestion": self.suggestion,
        }


class Triage(NamedTuple):
    total: int
    groups: list[Pattern]  # the commonest first
    needs_review: list[Problem]  # one-offs, newest first

    def public(self) -> dict[str, Any]:
        return {"total": self.total, "groups": self.groups, "needs_review": self.needs_review}


def triage(
    workspace: Workspace, now: datetime, *, role: str | None = None, since: str | None = None
) -> Triage:
    day = first_day(since, now.date())
    roles = (known_role(workspace, role), "") if role is not None else None
    with Catalog(workspace) as catalog:
        statements = catalog.logs.statements(kind="issue")
    statements += [one for one in archived_statements(workspace) if one.kind == "issue"]
    problems = [
        _problem(one)
        for one in statements
        if one.holds and one.date >= day and (not roles or one.role in roles)
    ]
    problems.sort(key=lambda problem: problem.date, reverse=True)
    groups = group_by_pattern(problems, lambda problem: problem.text)
    lessons = _lesson_terms(workspace)
    patterns = [_pattern(group, lessons) for group in groups if len(group.members) > 1]
    one_offs = [group.members[0] for group in groups if len(group.members) == 1]
    return Triage(len(problems), sorted(patterns, key=lambda pattern: -pattern.times), one_offs)


def _problem(statement: Statement) -> Problem:
    return Problem(mask_secrets(statement.text)[0], statement.date, statement.path, statement.line)


def _lesson_terms(workspace: Workspace) -> list[frozenset[str]]:
    try:
        lessons = all_lessons(workspace, workspace.read)
    except MuseError as error:
        workspace.warn_of(error)
        return []
    return [terms(words_key(lesson.text)) for lesson in lessons if lesson.holds]


def _pattern(group: Group[Problem], lessons: list[frozenset[str]]) -> Pattern:
    members = group.members
    dates = sorted({problem.date for problem in members})
    latest = members[0]
    first = next((one for one in reversed(members) if one.text != latest.text), members[-1])
    common = frozenset.intersection(*(terms(words_key(one.text)) for one in (first, latest)))
    is_known = any(len(common & lesson) >= 0.75 * len(common) > 0 for lesson in lessons)
    suggestion = None
    if len(members) >= _RECURRING_COUNT and not is_known:
        suggestion = (
            f"muse remember --kind lesson {shell_word('Recurs: ' + shorten(latest.text, 120))}"
        )
    return Pattern(group.pattern, len(members), dates, [first, latest], suggestion)


def triage_text(triage: Triage) -> str:
    if not triage.total:
        return "The logs record no problems."
    lines = [
        f"{count(triage.total, 'problem')}: {count(len(triage.groups), 'pattern')}, "
        f"{count(len(triage.needs_review), 'one-off')}."
    ]
    for group in triage.groups[:_MOST_ONE_OFFS]:
        lines += _pattern_lines(group)
    if triage.needs_review:
        lines += ["", "Needs review:"]
        lines += [
            f"  {shorten(one.text, 160)} ({one.path}:{one.line})"
            for one in triage.needs_review[:_MOST_ONE_OFFS]
        ]
    if max(len(triage.groups), len(triage.needs_review)) > _MOST_ONE_OFFS:
        lines.append(
            f"Each list stops at {_MOST_ONE_OFFS}; --json has all, and --since narrows them."
        )
    return "\n".join(lines)


def _pattern_lines(group: Pattern) -> list[str]:
    dates = (
        ", ".join(group.dates)
        if len(group.dates) < 4
        else f"{len(group.dates)} days, {group.dates[0]} to {group.dates[-1]}"
    )
    lines = ["", f"{group.times}× {shorten(group.pattern, 160)} ({dates})"]
    lines += [f"  {shorten(one.text, 160)} ({one.path}:{one.line})" for one in group.samples]
    return lines + (
        [f"  Keep the lesson, with its cure: {group.suggestion}"] if group.suggestion else []
    )
