"""How much of a question a passage holds.

A small memory's counts cannot tell "suggested" from "flock": both are rare in it. So a word that
a passage lacks counts against it only as far as an answer would be likely to repeat that word.
"""

from collections.abc import Sequence

from muse_cli.recall.everyday_words import CHATTER, SPECIFIC
from muse_cli.recall.prompts import is_character, kind_of
from muse_cli.recall.ranking import Evidence, Match, Ranking

# Factors on a word's weight.
_IF_LACKING = (0.3, 0.65, 1.0)  # by its commonness
_UNKNOWN_NAME = 3.0
_FRAMING = 0.4
_PREAMBLE = 0.4
_STRAY_CHARACTER = 0.4
_PART_OF_A_WORD = 0.5


class Coverage:
    """Shares of a question, from 0 to 1."""

    def __init__(self, ranking: Ranking) -> None:
        self._evidence = ranking.evidence
        asked = _last_clause(ranking.query.text)
        self._stakes = []
        for one in ranking.evidence:
            gain, loss = _stakes(one, ranking)
            is_preamble = one.concept.word.lower() not in asked
            self._stakes.append((gain, loss * (_PREAMBLE if is_preamble else 1.0)))

    def own(self, match: Match) -> float:
        """What the passage and its heading hold."""
        return self._share(match, match.own)

    def near(self, match: Match) -> float:
        """The same, with its neighbours' help."""
        return self._share(match, match.near)

    def _share(self, match: Match, strengths: Sequence[float]) -> float:
        held = lacking = 0.0
        for one, (gain, loss), strength in zip(
            self._evidence, self._stakes, strengths, strict=True
        ):
            if one.concept.word.lower() == match.row.role and match.row.layer != "L2":
                strength = 1.0  # the docs role's file need not say "docs"
            elif _is_stray(one) and len(one.concept.forms) > 1:
                strength *= _PART_OF_A_WORD
            held += gain * strength
            lacking += loss * (1 - strength)
        return held / (held + lacking) if lacking else 1.0


def _stakes(one: Evidence, ranking: Ranking) -> tuple[float, float]:
    """What a passage gains by holding this concept, and loses by lacking it."""
    concept, weight, kind = one.concept, one.weight, kind_of(one.concept)
    if concept.is_optional:
        return 0.0, 0.0
    if concept.is_name:
        return weight, weight
    if concept.is_proper and kind != CHATTER:
        return weight, weight * (1.0 if one.forms else _UNKNOWN_NAME)
    if concept.is_light:
        return weight, weight * _FRAMING
    if concept.topic:  # being a decision says little of what a passage is about
        weight *= _FRAMING if ranking.query.has_subject else 1.0
        return weight, weight
    # Two stray characters together are a word new to the memory. One alone is mostly grammar.
    if _is_stray(one) and not any(_is_stray(x) and _are_paired(one, x) for x in ranking.evidence):
        return weight, weight * _STRAY_CHARACTER
    return weight, weight * _IF_LACKING[kind]


def _is_stray(one: Evidence) -> bool:
    """A character that forms no known word with either neighbour."""
    return (
        is_character(one.concept.word)
        and all(len(form.term) == 1 for form, _ in one.forms)
        and kind_of(one.concept) == SPECIFIC
    )


def _are_paired(one: Evidence, other: Evidence) -> bool:
    first, second = one.concept.word, other.concept.word
    return any(form.term in (first + second, second + first) for form in one.concept.forms)


def _last_clause(text: str) -> str:
    """People say what they are doing, and then ask."""
    text = text.lower().rstrip(" ?？.。!！")
    for mark in (", ", ". ", "; ", "，", "。", "；"):
        text = text.rpartition(mark)[2]
    return text
