"""A prompt as a query. Unlike a question, most of its words are not what it is about."""

from datetime import date
from itertools import accumulate

from muse_cli.recall.everyday_words import CHATTER, COMMON, SPECIFIC, commonness, is_routine
from muse_cli.recall.query import Concept, Query, parse_query
from muse_cli.text.search_terms import Form

# How much a word says of the subject, by its commonness.
_TELLING = (0.15, 0.45, 1.0)
_AS_A_LOAN_WORD = 0.8
_IN_ROUTINE = 0.5
_ONE_REQUEST = 120  # characters: a longer prompt may ask for a chore and for real work
_FEWEST_TELLING = 0.85
_MOST_WORDS = 24
_END_CHARACTERS = 300


def prompt_query(prompt: str, today: date) -> Query | None:
    """None if nothing could bear on `prompt`, as with "yes, go on": then no file need be read."""
    opening = prompt[:_END_CHARACTERS]
    is_unspaced = sum(map(is_character, opening)) * 2 > len(opening)
    # A query keeps only its first few dozen words, so each sentence is read as one.
    queries = (parse_query(one, today, keep_stop_words=False) for one in _sentences(prompt))
    distinct = {_identity(one): one for query in queries for one in query.concepts}
    concepts = [one._replace(importance=_importance(one, is_unspaced)) for one in distinct.values()]
    telling = [one for one in concepts if kind_of(one) != CHATTER]
    if sum(one.importance for one in telling) < _FEWEST_TELLING:
        return None
    wanted = _most_telling(telling)
    share = _IN_ROUTINE if is_routine(opening) and len(prompt) <= _ONE_REQUEST else 1.0
    # The others stay, with nothing to look up: they are part of the prompt's length.
    concepts = [
        one._replace(
            forms=_close_forms(one) if one in wanted else (), importance=one.importance * share
        )
        for one in concepts
    ]
    return Query(opening, concepts, None)


def kind_of(concept: Concept) -> int:
    if is_character(concept.word):
        pairs = [form.term for form in concept.forms[:2] if concept.word in form.term]
        return min(map(commonness, pairs), default=SPECIFIC)
    if concept.word.isdigit():
        return CHATTER if len(concept.word) < 3 else COMMON if len(concept.word) < 5 else SPECIFIC
    return commonness(concept.word.lower())


def is_character(word: str) -> bool:
    """Of a script that has no spaces, where two or so make a word."""
    return len(word) == 1 and (word > "\u2fff" or "\u0e01" <= word <= "\u0eff")


def _identity(concept: Concept) -> object:
    """A word counts once, however often and in whatever inflection the prompt has it."""
    return concept.forms if concept.is_name or is_character(concept.word) else concept.forms[0]


def _importance(concept: Concept, is_among_unspaced: bool) -> float:
    kind = kind_of(concept)
    if is_character(concept.word):
        return min(concept.importance, _TELLING[kind] / 2)
    if is_among_unspaced and kind == COMMON:  # in a Chinese sentence, "moment" is a library
        return min(concept.importance, _AS_A_LOAN_WORD)
    return min(concept.importance, _TELLING[kind])


def _close_forms(concept: Concept) -> tuple[Form, ...]:
    """A word's beginning helps a search along, but is no ground for speaking up."""
    return tuple(
        form
        for form in concept.forms
        if form.strength > 0.7 or concept.is_name or is_character(form.term)
    )


def _sentences(prompt: str) -> list[str]:
    """Of its two ends: people type their request before or after what they paste."""
    if len(prompt) > 2 * _END_CHARACTERS:
        prompt = f"{prompt[:_END_CHARACTERS]}\n{prompt[-_END_CHARACTERS:]}"
    for end in (". ", "? ", "。", "？", "！"):
        prompt = prompt.replace(end, "\n")
    return list(dict.fromkeys(prompt.split("\n")))


def _most_telling(concepts: list[Concept]) -> list[Concept]:
    """Each look-up takes time. Among equals, those from the end of the prompt are kept."""
    ranked = sorted(concepts, key=kind_of)[::-1]
    spent = accumulate(0.5 if is_character(one.word) else 1.0 for one in ranked)
    return [one for one, words in zip(ranked, spent, strict=True) if words <= _MOST_WORDS]
