"""Text as the terms that the index holds.

A word gives its stem. `camelCase` and `snake_case` give their parts and the joined whole.
Versions, dates, ticket ids and file names also stay whole. Scripts without spaces give every
pair of characters and the last one alone, so that a word of any length can be found in a run.
"""

import unicodedata
from functools import lru_cache
from operator import add
from typing import NamedTuple

from muse_cli.text.patterns import lazy
from muse_cli.text.stems import stem

# The punctuation that a term may hold. FTS5 is told to keep it.
TERM_PUNCTUATION = ".-+#"

_LONGEST_TERM = 80
_ASCII_WORD = lazy(r"\w+")
# Classes are written as what they exclude, which compiles many times faster.
_UNSPACED = lazy(r"((?:[^\W\x00-\u2fff]|[\u0e01-\u0eff])+)")
_WORD = lazy(r"[\w\u0900-\u0963\u0966-\u0dff]+")  # \w leaves out the vowels of Indic scripts
# With the vowel marks of Hebrew and Arabic, which are seldom typed in a search.
_ACCENTS = lazy(r"[\u0300-\u036f\u0591-\u05bd\u05bf-\u05c7\u0610-\u061a\u0640\u064b-\u065f\u0670]")
_PLAIN_LETTERS = str.maketrans("øØłŁđĐı’", "oOlLdDi'")
_PART = lazy(r"[A-Z]{2,}s(?![a-z])|[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
_CODE = lazy(
    r"(?<![a-z0-9])(?:\d{4}-\d\d-\d\d|v?(\d++(?:\.\d++)++)|[a-z]{1,12}-\d++(?!\.\d|-\d\d-)"
    r"|[a-z](?:\+\+|#)(?![a-z])|[a-z0-9]++\.[a-z]{1,4}(?![a-z0-9]))"
)


def index_terms(text: str) -> str:
    """The terms in order, with a space on both sides of each."""
    return f" {' '.join(filter(None, map(_terms_of_chunk, text.split())))} "


def runs(text: str) -> list[tuple[str, bool]]:
    """`text` without accents or width, in runs. True marks a script that has no spaces."""
    if text.isascii():
        return [(text, False)]
    pieces = _UNSPACED.split(unicodedata.normalize("NFKC", text))
    return [
        (piece, True) if index % 2 else (_without_accents(piece), False)
        for index, piece in enumerate(pieces)
        if piece
    ]


def words(run: str) -> list[str]:
    return (_ASCII_WORD if run.isascii() else _WORD).findall(run)


def word_parts(word: str) -> list[str]:
    """`parseHTTPHeader` and `parse_http_header` give the same three parts."""
    if word.isalpha() and word[1:].islower():
        return [word.casefold()]
    if not word.isascii():
        return [part for part in word.casefold().split("_") if part]
    parts = _PART.findall(word)
    is_hash = len(parts) > 3 and "_" not in word and sum(map(str.isdigit, parts)) > 1
    return [word.lower()] if is_hash else [part.lower() for part in parts]


def word_term(*parts: str) -> str:
    return stem("".join(parts)[:_LONGEST_TERM])


def codes(run: str) -> list[tuple[str, int, int]]:
    """Versions, dates, ticket ids, `C++` and file names, each with its span in `run`."""
    return [(found[1] or found[0], *found.span()) for found in _CODE.finditer(run.lower())]


def pairs(run: str) -> list[str]:
    return list(map(add, run, run[1:]))


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return _ACCENTS.sub("", unicodedata.normalize("NFD", text)).translate(_PLAIN_LETTERS)


@lru_cache(maxsize=60_000)  # most words recur, so indexing is mostly look-ups
def _terms_of_chunk(chunk: str) -> str:
    terms: list[str] = []
    for run, is_unspaced in runs(chunk):
        if is_unspaced:
            terms += pairs(run)
            terms.append(run[-1])
            continue
        for word in words(run):
            parts = word_parts(word)
            terms += map(word_term, parts)
            if len(parts) > 1:
                terms.append(word_term(*parts))
        if len(run) > 1 and not run.isalpha():
            terms += [code[:_LONGEST_TERM] for code, _, _ in codes(run)]
    return " ".join(terms)


class Form(NamedTuple):
    """One way to satisfy a concept."""

    term: str
    strength: float = 1.0
    is_prefix: bool = False
    is_fallback: bool = False  # tried only if the concept's own terms occur nowhere

    @property
    def certainty(self) -> float:
        """How far it satisfies the concept."""
        return min(self.strength * 1.25, 1.0)

    @property
    def needle(self) -> str:
        """What to look for in the result of `index_terms`."""
        return f" {self.term}" if self.is_prefix else f" {self.term} "
