"""A prompt as a query. Unlike a question, most of its words are not what it is about."""

from datetime import date

from muse_cli.text.everyday_words import CHATTER, COMMON, SPECIFIC, commonness
from muse_cli.text.query import Concept, Query, parse_query

# How much a word says of the subject, by its commonness.
_TELLING = (0.15, 0.45, 1.0)
_AS_A_LOAN_WORD = 0.8
_FEWEST_TELLING = 0.85
_MOST_CONCEPTS = 24
_END_CHARACTERS = 400


def prompt_query(prompt: str, today: date) -> Query | None:
    """None if nothing could bear on `prompt`, as with "yes, go on": then no file need be read."""
    is_unspaced = sum(character > "\u2e7f" for character in prompt[:200]) * 2 > len(prompt[:200])
    concepts = [
        concept._replace(importance=_importance(concept, is_unspaced))
        for part in _own_words(prompt)
        for concept in parse_query(part, today, keep_stop_words=False).concepts
    ]
    concepts = list({one.forms: one for one in concepts}.values())
    kept = sorted(concepts, key=lambda one: -one.importance)[:_MOST_CONCEPTS]
    if sum(one.importance for one in kept if kind_of(one) != CHATTER) < _FEWEST_TELLING:
        return None
    return Query("\0", [one for one in concepts if one in kept], None)


def kind_of(concept: Concept) -> int:
    if is_character(concept):
        pairs = [form.term for form in concept.forms[:2] if concept.word in form.term]
        return min(map(commonness, pairs), default=SPECIFIC)
    if concept.word.isdigit() and len(concept.word) < 3:
        return CHATTER
    return commonness(concept.word.lower())


def is_character(concept: Concept) -> bool:
    return len(concept.word) == 1 and not concept.word.isascii()


def _importance(concept: Concept, is_among_unspaced: bool) -> float:
    kind = kind_of(concept)
    if is_character(concept):
        return min(concept.importance, _TELLING[kind] / 2)
    if is_among_unspaced and kind == COMMON:  # in a Chinese sentence, "moment" is a library
        return min(concept.importance, _AS_A_LOAN_WORD)
    return min(concept.importance, _TELLING[kind])


def _own_words(prompt: str) -> list[str]:
    """People type their request before or after what they paste."""
    if len(prompt) <= 2 * _END_CHARACTERS:
        return [prompt]
    return [prompt[:_END_CHARACTERS], prompt[-_END_CHARACTERS:]]
