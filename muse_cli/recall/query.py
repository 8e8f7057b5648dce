"""A question as the things it asks for, each with the index terms that would satisfy it."""

from datetime import date
from typing import NamedTuple

from muse_cli.recall import vocabulary
from muse_cli.text.date_phrases import Period, find_period
from muse_cli.text.search_terms import Form, codes, pairs, runs, word_parts, word_term, words

MOST_CONCEPTS = 48

_PART_OF_NAME = 0.5
_PREFIX = 0.6
_LONE_CHARACTER = 0.4
_LIGHT = 0.4
_KINDS_OF_PASSAGE = {
    **dict.fromkeys(("decid", "реш", "решен", "决定", "決定", "決め"), "decision"),
    **dict.fromkeys(("reject", "отклон", "否决", "却下"), "rejected"),
    "issu": "issue",
}
_CHARACTER = 0.5  # two make a word


class Concept(NamedTuple):
    """A word of the question, or one character of a script that has no spaces."""

    word: str
    forms: tuple[Form, ...]
    importance: float = 1.0
    is_optional: bool = False  # it helps a passage to rank, but an answer need not have it
    is_name: bool = False  # an id or identifier, which no other word can stand for
    is_light: bool = False  # an answer seldom repeats it
    is_proper: bool = False  # written with a capital, so seldom a paraphrase

    @property
    def topic(self) -> str:
        """The kind of section that it names, if any."""
        return next(filter(None, (_KINDS_OF_PASSAGE.get(form.term) for form in self.forms)), "")

    @property
    def is_framing(self) -> bool:
        """It says what kind of passage is wanted, not what about."""
        return self.is_light or bool(self.topic)


class Query(NamedTuple):
    text: str
    concepts: list[Concept]
    period: Period | None

    @property
    def has_subject(self) -> bool:
        return not all(concept.is_framing or concept.is_optional for concept in self.concepts)


def parse_query(text: str, today: date, *, keep_stop_words: bool = True) -> Query:
    """Stop words count only in a query that has nothing else, and with `keep_stop_words`."""
    text = " ".join(text.split())
    period = find_period(text[:2000], today)
    start = text.lower().find(period.phrase) if period else 0
    rest = f"{text[:start]} , {text[start + len(period.phrase) :]}" if period else text
    concepts = _concepts(rest, keep_all=False)
    if period and not (period.is_relative and (concepts or rest.strip(" ,"))):
        concepts += [
            concept._replace(is_optional=True, importance=1.0 if concept.is_name else _LIGHT)
            for concept in _concepts(period.phrase, keep_all=False)
        ]
    if keep_stop_words and not concepts and not period:
        concepts = _concepts(text, keep_all=True)
    distinct = list({(one.word, one.forms): one for one in concepts}.values())
    return Query(text, list(map(_with_its_kind, distinct[:MOST_CONCEPTS])), period)


def _with_its_kind(concept: Concept) -> Concept:
    """The index marks a decision with the English word, in whatever language it is written."""
    kind = Form(word_term(concept.topic)) if concept.topic else None
    if kind is None or kind in concept.forms:
        return concept
    return concept._replace(forms=(*concept.forms, kind))


def _concepts(text: str, keep_all: bool) -> list[Concept]:
    concepts = []
    for run, is_unspaced in runs(text[:4000]):
        concepts += _unspaced(run, keep_all) if is_unspaced else _spaced(run, keep_all)
    return concepts


def _spaced(run: str, keep_all: bool) -> list[Concept]:
    concepts = []
    for code, start, end in codes(run) if any(mark in run for mark in ".-+#") else ():
        is_file_name = "." in code and code[-1].isalpha()
        concepts.append(_code(code, is_file_name))
        if not is_file_name:
            run = run[:start] + " " * (end - start) + run[end:]
    found = words(run)
    for index, word in enumerate(found):
        parts = word_parts(word)
        if len(parts) > 1:
            concepts += _identifier(word, parts)
        elif parts and (keep_all or not _is_stop_word(word, run)):
            concept = _word(parts[0], found[max(index - 1, 0) : index], found[index + 1 :])
            is_proper = word[1:2].isupper() or (word[0].isupper() and index > 0)
            concepts.append(
                concept._replace(is_proper=is_proper and len(word) > 2 and not run.isupper())
            )
    return concepts


def _is_stop_word(word: str, run: str) -> bool:
    is_acronym = len(word) > 1 and word.isupper() and not run.isupper()
    return word.lower() in vocabulary.STOP_WORDS and (
        not is_acronym or word in ("AND", "OR", "NOT")
    )


def _code(code: str, is_file_name: bool) -> Concept:
    forms = [Form(code)]
    letters, _, number = code.partition("-")
    if letters.isalpha() and number:  # BILL-482 is also written BILL482 and #482
        forms += [Form(letters + number), Form(number, _PART_OF_NAME, is_fallback=True)]
    elif code[0].isdigit() and not number:
        forms.append(Form(code + ".", 0.8, is_prefix=True))
    return Concept(code, tuple(forms), is_optional=is_file_name, is_name=not is_file_name)


def _identifier(word: str, parts: list[str]) -> list[Concept]:
    whole = Form(word_term(*parts))
    meaningful = [part for part in parts if len(part) > 1 and part not in vocabulary.STOP_WORDS]
    if len(meaningful) < 2:  # P0, e2e, iOS: the parts alone say nothing
        partial = [Form(word_term(part), _PART_OF_NAME) for part in meaningful if len(part) > 2]
        return [Concept(word, (whole, *partial), is_name=len(word) > 4)]
    importance = max(1.5 / len(meaningful), 0.5)
    return [
        Concept(word, (whole, Form(word_term(part), _PART_OF_NAME)), importance, is_name=True)
        for part in meaningful
    ]


def _word(word: str, before: list[str], after: list[str]) -> Concept:
    term = word_term(word)
    forms = [Form(term)]
    # "Roll back" is also written "rollback".
    joined = [other + word for other in before] + [word + other for other in after[:1]]
    forms += [Form(word_term(both.lower()), 0.9) for both in joined if both.isalpha()]
    if len(term) > 3:
        forms.append(Form(term, _PREFIX, is_prefix=True, is_fallback=True))
    if term.isalpha():  # "signature" finds "sign", and a slip late in a word does no harm
        sizes = range(max(4, len(term) - 4), len(term) - 1)
        forms += [Form(term[:size], _PART_OF_NAME, is_fallback=True) for size in sizes]
    if term in vocabulary.LIGHT_WORDS or (len(term) == 1 and term.isdigit()):
        return Concept(word, tuple(forms), _LIGHT, is_light=True)
    return Concept(word, tuple(forms), is_name=word.isdigit() and len(word) > 2)


def _unspaced(run: str, keep_all: bool) -> list[Concept]:
    """There is no dictionary: a character is satisfied by the pair on either side of it."""
    for word in () if keep_all else vocabulary.UNSPACED_STOP_WORDS:
        run = run.replace(word, " ")
    return [concept for piece in run.split() for concept in _characters(piece, keep_all)]


def _characters(run: str, keep_all: bool) -> list[Concept]:
    def places(word: str) -> range:
        return range(run.find(word), run.find(word) + len(word)) if word in run else range(0)

    light = {index for word in vocabulary.UNSPACED_LIGHT_WORDS for index in places(word)}
    meaningful = {
        index
        for index, character in enumerate(run)
        if keep_all or index in light or not _is_stop_character(character)
    }
    concepts = []
    for index in sorted(meaningful):
        # A pair with a particle in it is seldom a word.
        forms = [
            Form(pair, 1.0 if {start, start + 1} <= meaningful or len(run) == 2 else 0.8)
            for start, pair in enumerate(pairs(run))
            if start in (index - 1, index)
        ]
        if index in light:
            pass  # part of a known word, so it means nothing alone
        elif meaningful & {index - 1, index + 1}:
            forms.append(Form(run[index], _LONE_CHARACTER, is_prefix=True, is_fallback=True))
        elif len(run) == 2:
            forms.append(Form(run[index], 0.8, is_prefix=True, is_fallback=True))
        else:
            forms.append(Form(run[index], 0.8 if forms else 1.0, is_prefix=True))
        importance = _CHARACTER * (_LIGHT if index in light else 1.0)
        concepts.append(Concept(run[index], tuple(forms), importance, is_light=index in light))
    return concepts


def _is_stop_character(character: str) -> bool:
    is_hiragana = "\u3041" <= character <= "\u3096"
    return is_hiragana or character in vocabulary.UNSPACED_STOP_CHARACTERS
