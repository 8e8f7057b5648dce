"""Whether ranked passages answer a question, or merely share some words with it."""

from collections.abc import Callable, Sequence

from muse_cli.text.hits import Hit
from muse_cli.text.query import Query
from muse_cli.text.ranking import Match, Ranking, Row

# Shares of the question's weight, in which a word that the memory never uses weighs most.
_ENOUGH = 0.45
_ENOUGH_FOR_L0 = 0.6
# A cheaper layer answers if it covers this share of what the best passage anywhere covers.
_AS_GOOD = 0.85
_WORTH_QUOTING = 0.65  # of the best passage's score
_MOST_NEWER = 2


def answering(ranking: Ranking, query: Query) -> list[Match]:
    """The matches that hold most of the question, and every id or identifier in it."""
    names = [
        index
        for index, concept in enumerate(query.concepts)
        if concept.is_name and not concept.is_optional
    ]
    return [
        match
        for match in ranking.matches
        if match.is_direct
        and ranking.coverage(match.near) >= _ENOUGH
        and all(match.near[index] for index in names)
    ]


def cheapest_layer(
    ranking: Ranking, found: Sequence[Match], layer_of: Callable[[Row], str], intent: str
) -> tuple[str | None, list[Match]]:
    """The layer to stop at, and what to quote from it."""
    if not found:
        return None, []
    best = max(ranking.coverage(match.own) for match in found)
    # A status line or a to-do names the matter, but seldom holds the reason or what happened.
    wants_history = intent == "history" or found[0].row.state
    needed = best * _AS_GOOD
    rivals = [one for one in found if ranking.coverage(one.own) >= needed and not one.row.state]
    for layer, least in (("L0", _ENOUGH_FOR_L0), ("L1", _ENOUGH)):
        here = [
            match
            for match in rivals
            if ranking.coverage(match.near) >= least and layer_of(match.row) == layer
        ]
        if here and not (wants_history and (layer == "L0" or here[0] is not found[0])):
            return layer, _leading(here)
    return "L2", _leading(found)


def newer_decisions(ranking: Ranking, quoted: Sequence[Hit]) -> list[Match]:
    """Decisions on the same matter, made after the best quotation. An undated one may be old."""
    newer = [
        match
        for match in ranking.matches
        if match.row.topic == "decision"
        and match.row.kind != "heading"
        and not match.row.state
        and match.row.date > quoted[0].date
        and ranking.coverage(match.own) >= _ENOUGH_FOR_L0
        and not any(_quotes(hit, match.row) for hit in quoted)
    ]
    return sorted(newer, key=lambda match: match.row.date, reverse=True)[:_MOST_NEWER]


def _leading(matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if match.score >= _WORTH_QUOTING * matches[0].score]


def _quotes(hit: Hit, row: Row) -> bool:
    return hit.path == row.path and hit.line <= row.line <= hit.end_line
