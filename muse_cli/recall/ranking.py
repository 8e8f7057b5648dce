"""Scoring passages: BM25 on a passage's own words, helped by its heading, neighbours and file."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from math import log
from typing import NamedTuple

from muse_cli.memory.passage import Passage
from muse_cli.recall.query import Concept, Query
from muse_cli.text.search_terms import Form

REACH = 2  # the neighbours on each side that count
UNDER_A_HEADING = 8  # the passages that a matching heading brings along

_SATURATION = 1.2
_LENGTH_PENALTY = 0.3
# The share of a term's worth that a passage gets when the term is only near it.
_FROM_HEADING = 0.7
_FROM_NEIGHBOUR = {-2: 0.45, -1: 0.65, 1: 0.5, 2: 0.4}
_FROM_FILE = 0.25
_REPEATED_NEARBY = 0.2
_ADJACENT_WORDS = 0.15
_WHOLE_PHRASE = 1.25
_NAMED_DATE = 1.5
_RECENCY = 0.06
_HALF_LIFE_DAYS = 60
_NAMED_TOPIC = 1.15
_OUTDATED = 0.5
_ONLY_A_HEADING = 0.8
_UNDER_ITS_HEADING = 0.9


class Evidence(NamedTuple):
    """What the index knows of one concept of the query."""

    concept: Concept
    frequency: int  # the passages that hold the concept's own word
    weight: float  # its importance times its rarity
    forms: list[tuple[Form, float]]  # those that occur, each with its worth, best first


class Match(NamedTuple):
    row: Passage
    score: float
    own: Sequence[
        float
    ]  # for each concept, from 0 to 1: how well the passage or its heading has it
    near: Sequence[float]  # the same, with its neighbours' help
    is_direct: bool  # it does not owe its place to its neighbours alone


class Ranking(NamedTuple):
    matches: list[Match]  # best first
    evidence: list[Evidence]
    passages: int  # in the whole index
    query: Query

    @property
    def needles(self) -> list[str]:
        """The index terms that matched, for highlighting."""
        return [form.needle for one in self.evidence for form, _ in one.forms]


def weigh(concept: Concept, frequencies: Mapping[Form, int], passages: int) -> Evidence:
    def rarity(frequency: int) -> float:
        return concept.importance * log(1 + (passages - frequency + 0.5) / (frequency + 0.5))

    found = [form for form in concept.forms if frequencies.get(form)]
    frequency = min((frequencies[form] for form in found if form.strength == 1), default=0)
    weight = rarity(frequency or min(passages, 1))
    worths = [(form, form.strength * min(weight, rarity(frequencies[form]))) for form in found]
    return Evidence(concept, frequency, weight, sorted(worths, key=lambda pair: -pair[1]))


def date_factor(query: Query, day: date | None, today: date) -> float:
    """Undated text, such as a role file's, counts as half-way recent."""
    if day is None:
        return 1 + _RECENCY / 2
    recency: float = 1 + _RECENCY * 0.5 ** (max((today - day).days, 0) / _HALF_LIFE_DAYS)
    return recency * (1 + _NAMED_DATE * query.period.closeness(day)) if query.period else recency


def score_rows(
    query: Query,
    evidence: Sequence[Evidence],
    rows: Sequence[Passage],
    file_worths: Mapping[str, float],
    mean_length: float,
    today: date,
) -> list[Match]:
    """Best first, and among equals the newer."""
    needles = [
        [(form.needle, worth, form.certainty) for form, worth in one.forms] for one in evidence
    ]
    found = {row.id: (row, _find(row.terms, needles, mean_length)) for row in rows}
    in_heading = {terms: _find(terms, needles, 0) for terms in {row.heading_terms for row in rows}}
    by_date = {
        day: date_factor(query, date.fromisoformat(day) if day else None, today)
        for day in {row.date for row in rows}
    }
    adjacent = _adjacent_pairs(evidence)
    phrase = query.text.strip("\"'`?？ ").lower() if len(evidence) > 1 else ""
    total = sum(one.weight for one in evidence) or 1.0
    topics = {concept.topic for concept in query.concepts if concept.topic}
    # In "what did we decide about retries?", a decision about something else is no hit.
    subjects = {
        index
        for index, concept in enumerate(query.concepts)
        if not (concept.is_framing and query.has_subject)
    }
    matches = []
    for row, held in found.values():
        sources = [(1.0, held), (_FROM_HEADING, in_heading[row.heading_terms])]
        own = [0.0] * len(evidence)
        for share, source in sources:
            for index, _, strength in source:
                own[index] = max(own[index], share * strength)
        # A heading is found by its own words. What it inherits, the lines under it have too.
        direct = held if row.kind == "heading" else held + sources[1][1]
        is_direct = any(index in subjects for index, _, _ in direct)
        for offset, share in _FROM_NEIGHBOUR.items():
            other = found.get(row.id + offset)
            if (
                other
                and other[1]
                and other[0].heading == row.heading
                and other[0].kind != "heading"
            ):
                sources.append((share, other[1]))
        worth, near = _combine(sources, len(evidence))
        if not worth:
            continue
        worth += _FROM_FILE * file_worths.get(row.path, 0.0)
        if row.topic in topics and not query.has_subject:
            worth = 1.5 * total  # "what was rejected?": all are as good, so the newest come first
        elif len(held) > 1:
            worth += sum(bonus for pair, bonus in adjacent if pair in row.terms)
            worth *= _WHOLE_PHRASE if phrase in row.text.lower() else 1.0
        worth *= (_OUTDATED if row.state else 1.0) * by_date[row.date]
        worth *= _ONLY_A_HEADING if row.kind == "heading" else 1.0
        worth *= _NAMED_TOPIC if row.topic in topics else 1.0
        matches.append(Match(row, worth / total, own, list(map(max, own, near)), is_direct))
    return in_rank_order(_lift_sections(matches))


def in_rank_order(matches: list[Match]) -> list[Match]:
    matches.sort(key=lambda match: (match.row.date, match.row.path, -match.row.line), reverse=True)
    matches.sort(key=lambda match: -round(match.score, 9))
    return matches


_Found = list[tuple[int, float, float]]  # a concept's index, with its worth and strength here


def _find(terms: str, needles: list[list[tuple[str, float, float]]], mean_length: float) -> _Found:
    found = []
    for index, forms in enumerate(needles):
        for needle, worth, strength in forms:
            if needle in terms:
                if mean_length:
                    length = 1 - _LENGTH_PENALTY + _LENGTH_PENALTY * len(terms) / mean_length
                    count = terms.count(needle)
                    worth *= count * (_SATURATION + 1) / (count + _SATURATION * length)
                found.append((index, worth, strength))
                break
    return found


def _combine(sources: list[tuple[float, _Found]], size: int) -> tuple[float, list[float]]:
    """Each concept counts in full once, where it is worth most."""
    best, near = [0.0] * size, [0.0] * size
    everything = 0.0
    for share, source in sources:
        for index, worth, strength in source:
            everything += share * worth
            if share * worth > best[index]:
                best[index], near[index] = share * worth, share * strength
    return sum(best) + _REPEATED_NEARBY * (everything - sum(best)), near


def _lift_sections(matches: list[Match]) -> list[Match]:
    """A heading is no answer by itself, so the text under it ranks right behind it."""
    by_id = {match.row.id: match for match in matches}
    for head in (one for one in matches if one.row.kind == "heading" and one.is_direct):
        for number in range(head.row.id + 1, head.row.id + 1 + UNDER_A_HEADING):
            below = by_id.get(number)
            if not (below and below.is_direct and _is_under(below.row, head.row)):
                break
            share = _UNDER_ITS_HEADING * (_OUTDATED if below.row.state else 1.0)
            near = list(map(max, below.near, head.own))
            by_id[number] = below._replace(score=max(below.score, head.score * share), near=near)
    return list(by_id.values())


def _is_under(row: Passage, heading: Passage) -> bool:
    is_subheading = row.heading_terms != heading.heading_terms
    is_inside = row.heading_terms.startswith(heading.heading_terms)
    return is_inside and (row.kind != "heading" or is_subheading)


def _adjacent_pairs(evidence: Sequence[Evidence]) -> list[tuple[str, float]]:
    return [
        (
            f" {one.concept.forms[0].term} {other.concept.forms[0].term} ",
            _ADJACENT_WORDS * (one.weight + other.weight),
        )
        for one, other in pairwise(evidence)
        if one.frequency and other.frequency
    ]
