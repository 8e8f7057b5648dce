"""One question's way up the layers, to the cheapest that answers it."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date
from functools import cached_property
from typing import TYPE_CHECKING

from muse_cli.memory.kinds import Footing, Kind
from muse_cli.memory.passage import Passage
from muse_cli.recall.advice import Advice, nearest_words
from muse_cli.recall.answers import (
    about,
    answering,
    cheapest_layer,
    is_answer,
    newer_decisions,
    quotes,
    with_reasons_first,
)
from muse_cli.recall.everyday_words import CHATTER, COMMON
from muse_cli.recall.hits import Hit, as_hit, choose_hits
from muse_cli.recall.intents import (
    ABOUT_THE_PRESENT,
    as_about_its_period,
    asks_for_last_session,
    asks_what_a_role_did,
    has_cue,
    read_intent,
    subject_kind,
    whose_deed,
)
from muse_cli.recall.overruling import overruled_by
from muse_cli.recall.query import Query, parse_query
from muse_cli.recall.ranking import Match, Ranking
from muse_cli.recall.relevance import rules_out
from muse_cli.recall.retrieval import rank_passages
from muse_cli.recall.successors import with_successors
from muse_cli.recall.wordings import fuse
from muse_cli.store.index.passages import Scope, SearchIndex
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable

if TYPE_CHECKING:  # most questions need no catalog, and its parsers are slow to import
    from muse_cli.store.index.catalog import Catalog

MOST_ITEMS = 8
_MOST_OWN_PASSAGES = 2000
_MOST_LEADS = 3
_LEAD_BUDGET = 350
_MOST_ENTRIES = 20
_SECONDS_FOR_ITEMS = 3.0
_LAST_LINE = 1 << 30
_VERSIONED = lazy(r"\d\.\d|[A-Za-z][ @-]?\d")
_USED = lazy(r"(?i)\bversion of .{1,40} (?:use|using)\b")
_MARKS = ("[ ]", "[/]", "[]", "🔲", "⬜", "☐", "⏳", "□")


class Climb:
    def __init__(
        self,
        index: SearchIndex,
        catalog: Callable[[float | None], "Catalog"],
        question: str,
        also: Sequence[str],
        role: str,
        today: date,
    ) -> None:
        """`catalog` is called only if open items matter, as it may have files to parse."""
        self._index, self._catalog, self._role, self._today = index, catalog, role, today
        self._intent = read_intent(question, self._titles)
        self._query = as_about_its_period(parse_query(question, today))
        self._meant_role = next(iter(self._intent.roles), role)
        self._also = [parse_query(printable(one), today) for one in also]
        self._rankings: list[Ranking] = []  # the one that answers first
        self.needles: list[str] = []
        self.passed_over = False  # some passage that answers too is not among the matches

    def answer(self) -> tuple[str | None, list[Match]]:
        kind, period = self._intent.kind, self._query.period
        if asks_for_last_session(self._query.text, self._today) and (told := self._handoff()):
            return "L2", told
        deed = asks_what_a_role_did(self._query.text, self._intent.roles, self._today)
        if deed:
            told = self._deeds(only_findings=deed == "found")
            if period and not told:  # what it did on other days is no answer
                return None, []
            told = told or self._results()
            return ("L2", told) if told else self._beyond_status_lines()
        if kind not in ABOUT_THE_PRESENT or (period and period.last < self._today):
            return self._by_words()
        subject = parse_query(self._intent.subject, self._today, keep_stop_words=False)
        words = [one for one in subject.concepts if one.word.upper() != f"P{self._priority}"]
        whole, kind_of_words = subject._replace(concepts=[]), subject_kind(words)
        has_subject = not all(one.is_light for one in words)
        if has_subject and (found := self._by_intent(subject._replace(concepts=words))):
            return found
        # "Did another role send me a directive?" asks for them all, as none is about sending.
        is_vague = kind_of_words == CHATTER or (kind_of_words == COMMON and kind == "directives")
        if is_vague and (found := self._by_intent(whole)):
            return found
        layer, matches = self._by_words()
        if kind == "blockers" and not any(_tells_of_a_block(one.row) for one in matches):
            return None, []
        if not has_subject and not self._is_what_was_named(matches):
            return None, []
        # What the memory knows, but by no version of its own, is taken for the project itself.
        is_project = kind == "version" and layer and not _VERSIONED.search(matches[0].row.text)
        is_unanswered = not layer and kind_of_words == COMMON and kind in ("work", "handoff")
        if (is_unanswered or is_project) and not _USED.search(self._query.text):
            return self._by_intent(whole) or (layer, matches)
        return layer, matches

    def leads(self) -> tuple[list[Hit], Advice]:
        matches = [one for one in fuse([each.matches for each in self._rankings]) if is_answer(one)]
        leads = choose_hits(matches, _MOST_LEADS, _LEAD_BUDGET)[0]
        return leads, nearest_words(self._index, self._rankings, matches)

    def _deeds(self, *, only_findings: bool) -> list[Match]:
        """What a role found are its open issues; what it did is in its last entry."""
        if only_findings and (issues := self._issues([self._meant_role])):
            return issues
        period = self._query.period
        days = (period.first.isoformat(), period.last.isoformat()) if period else (None, None)
        entries = self._catalog(None).logs.entries(
            author=self._meant_role, since=days[0], until=days[1], limit=_MOST_ENTRIES
        )
        said = [one for one in entries if one.kind != "auto"]
        last = [one for one in said if period or one.date == said[0].date]
        self.passed_over = len(said) > len(last)
        return [one for one in self._at(entry[:3] for entry in last) if is_answer(one)]

    def _results(self) -> list[Match]:
        """Of the last directive that the role answered."""
        copies = (copy for one in self._catalog(None).directives for copy in one.copies)
        lines = self._at((copy.path, copy.line, copy.end_line) for copy in copies)
        return [one for one in lines if f" ({self._meant_role}, 2" in one.row.text][-1:]

    def _beyond_status_lines(self) -> tuple[str | None, list[Match]]:
        layer, matches = self._by_words()
        return (None, []) if layer == "L0" else (layer, matches)

    def _issues_about(self, subject: Query) -> list[Match]:
        issues = self._issues(self._intent.roles)
        if not (issues and subject.concepts):
            return issues
        rows = [one.row for one in issues]
        return [
            one for one in about(self._rank(subject, [row.id for row in rows])) if one.row in rows
        ]

    def _issues(self, roles: Sequence[str]) -> list[Match]:
        from muse_cli.work.agenda import agenda_of, ranked

        catalog, today = self._catalog(None), self._today.isoformat()
        kept = [one for one in catalog.items.open(kind=Kind.ISSUE) if one.footing == Footing.KEPT]
        issues = kept or [
            one for one in agenda_of(catalog, self._role, today).items if one.kind == Kind.ISSUE
        ]
        own = [
            one
            for one in ranked(issues)
            if not roles
            or one.role in roles
            or (one.priority == 0 and self._intent.kind == "blockers")
        ]
        self.passed_over = len(own) > MOST_ITEMS
        return self._at((one.path, one.line, one.end_line) for one in own[:MOST_ITEMS])

    def _is_what_was_named(self, matches: Sequence[Match]) -> bool:
        """With no P0 open or directive waiting, a passage that has "task" in it is no answer."""
        if self._priority is None:
            return self._intent.kind != "directives"
        return any(
            row.role == self._meant_role
            and f"P{self._priority}" in row.text + row.heading
            and not any(tick in row.text + row.heading for tick in ("[x]", "✅"))
            for row in (match.row for match in matches[:1])
        )

    def _handoff(self) -> list[Match]:
        from muse_cli.store.git import Git
        from muse_cli.work.history import last_handoff

        branch, today = Git(self._index.workspace).branch, self._today.isoformat()
        entry = last_handoff(self._catalog(None), self._meant_role, branch, today)
        return [one for one in self._at([entry[:3]] if entry else []) if is_answer(one)]

    def _by_intent(self, subject: Query) -> tuple[str, list[Match]] | None:
        """Questions about the present, such as the version, name a field instead of its words."""
        kind = self._intent.kind
        if kind == "blockers" and (issues := self._issues_about(subject)):
            return "L1", issues
        if kind not in ("handoff", "directives", "work") and (lines := self._status_lines(subject)):
            self.passed_over = bool(subject.concepts)
            return "L0", lines
        matches = self._open_work(subject) if kind in ("work", "priority") else []
        if not (matches or subject.concepts):
            matches = self._directives() if kind == "directives" else self._section(kind)
        if matches:
            return "L1" if self._meant_role == self._role else "L2", matches
        if kind == "handoff" and not subject.concepts and (told := self._handoff()):
            return "L2", told
        is_ranked = kind == "work" and self._priority is not None
        lines = self._status_lines(subject) if is_ranked else []
        return ("L0", lines) if lines else None

    def _by_words(self) -> tuple[str | None, list[Match]]:
        queries = [self._query, *(one for one in self._also if one.concepts)]
        rankings = [self._rank(query, self._own_ids) for query in queries]
        ranking, found = answering(rankings)
        if role := whose_deed(self._query.text, self._intent.roles):
            found = [one for one in found if one.row.layer != "L0" and one.row.role in (role, "")]
        self._rankings = [ranking, *(one for one in rankings if one is not ranking)]
        self.needles = [needle for one in rankings for needle in one.needles]
        found = with_reasons_first(found) if has_cue(self._query.text, "history") else found
        period = self._query.period
        is_past = period and (period.last < self._today or not self._query.has_subject)
        kind = "history" if period and period.is_relative and is_past else self._intent.kind
        layer, matches = cheapest_layer(ranking, found, self._layer_of, kind)
        self.passed_over = len(found) > len(matches)
        return layer, with_successors(self._index, matches, Scope())

    def newer_than(self, hits: Sequence[Hit], matches: Sequence[Match]) -> list[Hit]:
        if not (self._rankings and hits and self._query.has_subject):
            return []
        newer = newer_decisions(self._rankings[0], hits)
        best = matches[0].row
        if not newer and (row := overruled_by(self._index, best, self._today, _holds)):
            newer = [] if any(quotes(hit, row) for hit in hits) else [_whole(row)]
        return [as_hit([match])._replace(state="newer") for match in newer]

    def _rank(self, query: Query, also: Sequence[int]) -> Ranking:
        ranking = rank_passages(self._index, query, self._today, also=also)
        self.needles = ranking.needles
        return ranking

    def _status_lines(self, subject: Query) -> list[Match]:
        from muse_cli.memory.l0 import NO_BLOCKERS, NO_PRIORITY, read_l0

        kind, named = self._intent.kind, self._intent.roles
        rows = [row for row in self._l0_rows if not named or row.role in named]
        # A line that nobody has filled in knows nothing, whatever the logs may say.
        unset = f"| {NO_PRIORITY} | {NO_BLOCKERS}"
        rows = [row for row in rows if kind in ("version", "blockers") or unset not in row.text]
        if kind == "version":
            if subject.concepts:  # of Python, or of Postgres
                return []
            rows = [row for row in rows if (l0 := read_l0(row.text)) and l0.version]
        elif self._priority is not None:
            rows = [row for row in rows if f"P{self._priority}" in row.text]
        if kind == "blockers":
            rows = [row for row in rows if has_cue(row.text, "blockers")] or rows
        elif kind in ("version", "priority", "work") and not (named or subject.concepts):
            rows = [row for row in rows if row.role == self._role] or rows
        if not subject.concepts:
            return list(map(_whole, rows))
        ranking = self._rank(subject, [row.id for row in rows])
        return [match for match in about(ranking) if match.row in rows]

    def _open_work(self, subject: Query) -> list[Match]:
        role, priority = self._meant_role, self._priority
        if subject.concepts:
            ranking = self._rank(subject, self._own_ids)
            return [match for match in about(ranking) if self._is_open_item(match.row, role)]
        from muse_cli.work.agenda import agenda_of

        items = agenda_of(self._catalog(None), role, self._today.isoformat()).items
        wanted = [
            item for item in items if priority in (None, item.priority) and not item.is_waiting
        ]
        self.passed_over = len(wanted) > MOST_ITEMS
        return self._at((item.path, item.line, item.end_line) for item in wanted[:MOST_ITEMS])

    def _directives(self) -> list[Match]:
        shares = self._catalog(None).waiting_directives(self._meant_role)
        return self._at((one.copy.path, one.copy.line, one.copy.end_line) for one in shares)

    def _section(self, kind: str) -> list[Match]:
        """A role file's plain words on its state or its next steps, where nothing shorter tells."""
        if self._priority is not None:
            return []
        topics = ("next",) if kind in ("work", "priority") else ("state", Kind.STATUS)
        path = self._index.workspace.roles.get(self._meant_role, "")
        section = [one for one in self._at([(path, 1, _LAST_LINE)]) if one.row.topic in topics]
        if all(
            one.row.kind == "heading" and ":" not in one.row.text.replace("：", ":")
            for one in section
        ):
            return []  # empty, unless it says something, as "Status: green" does
        return [one for one in section if kind != "version" and "[x]" not in one.row.text]

    def _at(self, places: Iterable[tuple[str, int, int]]) -> list[Match]:
        return [_whole(row) for place in places for row in self._index.passages_at(*place)]

    def _layer_of(self, row: Passage) -> str:
        if row.layer == "L0" or (row.layer == "L1" and row.role == self._role):
            return row.layer
        return "L1" if self._is_open_item(row, self._role, is_kept=True) else "L2"

    def _is_open_item(self, row: Passage, role: str, *, is_kept: bool = False) -> bool:
        if row.topic != "next" and not any(mark in row.text for mark in _MARKS):
            return False
        # Cut short, the catalog still has the newest logs. An older item is then quoted as L2.
        catalog = self._catalog(_SECONDS_FOR_ITEMS)
        return any(
            row.line <= one.line <= row.end_line and (one.footing == Footing.KEPT or not is_kept)
            for one in catalog.items.open(path=row.path, role=role)
        )

    @cached_property
    def _priority(self) -> int | None:
        from muse_cli.memory.headings import priority_in

        return priority_in(self._query.text.upper())

    @property
    def _own_ids(self) -> list[int]:
        """The cheap layers are scored whole, however many logs would crowd them out."""
        return [row.id for row in (*self._l0_rows, *self._role_file[:_MOST_OWN_PASSAGES])]

    @cached_property
    def _role_file(self) -> list[Passage]:
        path = self._index.workspace.roles.get(self._role, "")
        return self._index.passages_at(path, 1, _LAST_LINE)

    @property
    def _l0_rows(self) -> list[Passage]:
        return [row for rows in self._openings.values() for row in rows if row.layer == "L0"]

    @property
    def _titles(self) -> dict[str, str]:
        return {
            role: next((row.text for row in rows if row.text.startswith("# ")), "")
            for role, rows in self._openings.items()
        }

    @cached_property
    def _openings(self) -> dict[str, list[Passage]]:
        """The top of each role's file, the asking role's first."""
        roles = sorted(self._index.workspace.roles.items(), key=lambda pair: pair[0] != self._role)
        return {role: self._index.opening_of(path, 3) for role, path in roles}


def _holds(row: Passage) -> bool:
    return not row.state and row.kind != "heading"


def _tells_of_a_block(row: Passage) -> bool:
    from muse_cli.memory.cues import tells_of_open_work

    is_open = row.topic in ("issue", "next") or any(mark in row.text for mark in _MARKS)
    return (
        is_open
        or has_cue(row.text, "blockers")
        or tells_of_open_work(row.text)
        or rules_out(row.text)
    )


def _whole(row: Passage) -> Match:
    return Match(row, 1.0, (), (), is_direct=True)
