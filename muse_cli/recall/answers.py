"""Whether ranked passages answer a question, or merely share some words with it."""

from collections.abc import Callable, Sequence
from math import log10

from muse_cli.memory.passage import Passage
from muse_cli.recall.coverage import Coverage
from muse_cli.recall.hits import Hit
from muse_cli.recall.ranking import Match, Ranking
from muse_cli.recall.wordings import fuse
from muse_cli.text.patterns import lazy

# Shares of the question, as `Coverage` counts them.
_ENOUGH = 0.45
_PER_TENFOLD = 0.13
_PLENTY = 0.7
_SMALL_MEMORY = 100  # passages
_FIRST_FUSED = 6
_AS_A_DECISION = 1.2
_WITH_A_REASON = 1.15
_OWN_TITLE = lazy(
    r"## \[[^\]]+\] (?:Note|Handoff|Session|Checkpoint|Reopened|Reworded|Words kept .*) \("
)
_ENOUGH_FOR_L0 = 0.6
_ABOUT = 0.55
# A cheaper layer answers if it covers this share of what the best passage anywhere covers.
_AS_GOOD = 0.85
_WORTH_QUOTING = 0.65  # of the best passage's score
_MOST_RIVALS = 4
_MOST_NEWER = 2


def answering(rankings: Sequence[Ranking]) -> tuple[Ranking, list[Match]]:
    """Of the wording that is answered best, the matches that hold most of it. None, if unsure."""
    fused = [one.row for one in fuse([ranking.matches for ranking in rankings]) if is_answer(one)]
    answered = [(ranking, _holding_most(ranking)) for ranking in rankings]
    sure = [pair for pair in answered if pair[1] and _is_sure(*pair, fused)]
    return min(sure, key=lambda pair: fused.index(pair[1][0].row), default=(rankings[0], []))


def _holding_most(ranking: Ranking) -> list[Match]:
    """And every id or identifier in the wording."""
    coverage = Coverage(ranking)
    concepts = enumerate(ranking.query.concepts)
    names = [index for index, concept in concepts if concept.is_name and not concept.is_optional]
    found = [
        match
        for match in ranking.matches
        if is_answer(match)
        and coverage.near(match) >= _ENOUGH
        and all(match.near[index] for index in names)
    ]
    # The label of a quotation has its heading, and a heading alone seldom answers.
    return [match for match in found if match.row.kind != "heading"] or found


def _is_sure(ranking: Ranking, found: Sequence[Match], fused: Sequence[Passage]) -> bool:
    """The larger the memory, the likelier it is that some passage shares most words by chance."""
    needed = min(_ENOUGH + _PER_TENFOLD * log10(max(ranking.passages / _SMALL_MEMORY, 1)), _PLENTY)
    coverage = Coverage(ranking)
    return any(
        coverage.near(one) >= needed and one.row in fused[:_FIRST_FUSED]
        for one in found[:_MOST_RIVALS]
    )


def is_answer(match: Match) -> bool:
    """Never a bare label such as "Rejected:", a question, or what muse itself put in a log."""
    from muse_cli.memory.headings import is_only_topic

    row = match.row
    if row.kind == "heading" or (
        len(row.text) < 40 and "\n" not in row.text and row.text[0] not in "-*"
    ):
        is_label = is_only_topic(row.text) or _OWN_TITLE.match(row.text)
        return match.is_direct and not is_label
    is_question = row.text.rstrip("* ").endswith(("?", "？")) and row.topic not in ("issue", "next")
    return match.is_direct and not (is_question or row.heading.endswith("🔀 Git"))


def with_reasons_first(found: Sequence[Match]) -> list[Match]:
    """For a question that asks why: a decision, and above all one that says why."""
    from muse_cli.memory.cues import gives_a_reason

    def weighed(match: Match) -> Match:
        is_decision = match.row.topic in ("decision", "rejected")
        factor = (_AS_A_DECISION if is_decision else 1) * (
            _WITH_A_REASON if gives_a_reason(match.row.text) else 1
        )
        return match._replace(score=match.score * factor)

    return sorted(map(weighed, found), key=lambda match: -match.score)


def about(ranking: Ranking) -> list[Match]:
    """The matches whose own words hold the subject of a question about the present."""
    coverage = Coverage(ranking)
    return [match for match in ranking.matches if coverage.own(match) >= _ABOUT]


def cheapest_layer(
    ranking: Ranking, found: Sequence[Match], layer_of: Callable[[Passage], str], intent: str
) -> tuple[str | None, list[Match]]:
    """The layer to stop at, and what to quote from it."""
    if not found:
        return None, []
    coverage = Coverage(ranking)
    best_own = max(coverage.own(match) for match in found)
    best_near = max(coverage.near(match) for match in found)

    def answers_in_l0(match: Match) -> bool:
        """A status line is too terse to repeat every word, or to tell why, how or where."""
        needed = min(max(_ENOUGH_FOR_L0, best_own * _AS_GOOD), best_own)
        is_rival = coverage.own(match) >= needed and match in _leading(found)
        return is_rival and intent not in ("history", "detail")

    def answers_in_l1(match: Match) -> bool:
        """On what was decided or what happened, the logs win unless this is the best of all."""
        is_close = match.score >= found[0].score * _AS_GOOD
        if intent == "history":
            return match is found[0] and match.row.layer == "L1"
        if coverage.own(match) >= best_own * _AS_GOOD:
            return is_close or (match.row.topic != "next" and match in _leading(found))
        return is_close and coverage.near(match) >= best_near

    def rivals(chosen: Sequence[Match]) -> list[Match]:
        """Coverage tells whether a layer answers, but rank is the better guide to where."""
        layers = {layer_of(match.row) for match in _leading(chosen)}
        return [
            match
            for match in ranking.matches[:_MOST_RIVALS]
            if match not in chosen
            and is_answer(match)
            and match.row.kind != "heading"
            and match.score >= _AS_GOOD * chosen[0].score
            and layer_of(match.row) in layers
        ]

    current = [match for match in found if not match.row.state]
    if lines := [one for one in current if one.row.layer == "L0" and answers_in_l0(one)]:
        return "L0", _leading(lines)
    if own := [one for one in current if answers_in_l1(one) and layer_of(one.row) == "L1"]:
        return "L1", _leading(own) + rivals(own)
    deep = _leading([one for one in found if one.row.layer != "L0"] or found)
    in_role_files = all(one.row.layer != "L2" for one in deep)
    return max(layer_of(one.row) for one in deep) if in_role_files else "L2", deep + rivals(deep)


def newer_decisions(ranking: Ranking, quoted: Sequence[Hit]) -> list[Match]:
    """Decisions on the same matter, made after the best quotation. An undated one may be old."""
    coverage = Coverage(ranking)
    newer = [
        match
        for match in ranking.matches
        if match.row.topic == "decision"
        and match.row.kind != "heading"
        and not match.row.state
        and match.row.date > quoted[0].date
        and coverage.own(match) >= _ENOUGH_FOR_L0
        and not any(quotes(hit, match.row) for hit in quoted)
    ]
    return sorted(newer, key=lambda match: match.row.date, reverse=True)[:_MOST_NEWER]


def _leading(matches: Sequence[Match]) -> list[Match]:
    return [match for match in matches if match.score >= _WORTH_QUOTING * matches[0].score]


def quotes(hit: Hit, row: Passage) -> bool:
    return hit.path == row.path and hit.line <= row.line <= hit.end_line
