"""What to try after a weak or empty result: the headings and terms that the memory does have."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from muse_cli.memory.passage import HEADING_BREAK
from muse_cli.recall.coverage import Coverage
from muse_cli.recall.ranking import Match, Ranking
from muse_cli.store.index.passages import SearchIndex
from muse_cli.text.safe import shorten
from muse_cli.text.search_terms import words

_STRONG = 0.5  # of a wording, in one of the first passages
_FIRST = 5
_MOST_HEADINGS = 5
_MOST_TERMS = 6
_MOST_UNKNOWN = 3
_LIKENESS = 0.75


class Advice(NamedTuple):
    is_weak: bool = False
    headings: Sequence[str] = ()
    terms: Sequence[str] = ()

    def public(self) -> dict[str, Any]:
        nearest = {"headings": list(self.headings), "terms": list(self.terms)}
        return {"weak": self.is_weak, "nearest": nearest}


def advice_for(index: SearchIndex, rankings: Sequence[Ranking], matches: Sequence[Match]) -> Advice:
    for ranking in rankings:
        coverage = Coverage(ranking)
        if any(coverage.near(match) >= _STRONG for match in ranking.matches[:_FIRST]):
            return Advice()
    return nearest_words(index, rankings, matches)


def nearest_words(
    index: SearchIndex, rankings: Sequence[Ranking], matches: Sequence[Match]
) -> Advice:
    """With no match at all, the newest headings show what the memory is about."""
    from muse_cli.memory.headings import subject_in

    rows = [match.row for match in matches[:40]] or index.passages(index.holding([], 200))
    titles = (one for row in rows for one in row.heading.split(HEADING_BREAK) if subject_in(one))
    headings = [shorten(title, 50) for title in dict.fromkeys(titles)]
    unknown = (one.concept for ranking in rankings for one in ranking.evidence if not one.frequency)
    spelt = [one.word.lower() for one in unknown if len(one.word) > 3][:_MOST_UNKNOWN]
    terms = dict.fromkeys(term for word in spelt for term in _spelt_like(index, word))
    return Advice(True, headings[:_MOST_HEADINGS], list(terms)[:_MOST_TERMS])


def _spelt_like(index: SearchIndex, word: str) -> list[str]:
    from difflib import get_close_matches

    from muse_cli.text.search_terms import Form

    if not word.isalpha():
        return []
    rows = index.passages(index.holding([[Form(word[:3], is_prefix=True)]], 100))
    known = {one for row in rows for one in words(row.text.lower()) if one[:2] == word[:2]}
    return get_close_matches(word, sorted(known), 2, _LIKENESS)


def advice_text(advice: Advice, also: str) -> str:
    lines = [f"Try again with {also}, in the words that the note would have used."]
    lines += [f"Terms that the memory has: {', '.join(advice.terms)}"] if advice.terms else []
    lines += [f"Nearest headings: {'; '.join(advice.headings)}"] if advice.headings else []
    return "\n".join(lines)
