"""Whether a passage clearly bears on a prompt, or merely shares some words with it.

Search must put something first; a reminder must mostly stay silent. So this is no rank but an
amount of evidence, in which 1 is a word that is rare both in general and in this memory.
"""

from collections.abc import Sequence
from itertools import pairwise
from math import log

from muse_cli.memory.passage import Passage
from muse_cli.recall.everyday_words import SPECIFIC
from muse_cli.recall.prompts import is_character, kind_of
from muse_cli.recall.ranking import Evidence, Match, Ranking
from muse_cli.text.patterns import lazy
from muse_cli.text.search_terms import Form, index_terms, word_term

_ENOUGH = 0.91
_ENOUGH_TO_OVERRULE = 1.5
_AS_GOOD = 0.72  # the share of the best passage's evidence that another needs
_FEWEST_PASSAGES = 100  # in a tiny memory, a word that occurs three times is still rare
# Chance gives a longer prompt, a longer passage and a larger memory more words in common.
_USUAL_PROMPT = 5.0
_PER_LONGER_PROMPT = 0.35
_USUAL_PASSAGE = 200
_PER_LONGER_PASSAGE = 0.25
_USUAL_MEMORY = 300
_PER_LARGER_MEMORY = 0.03
# The share of a word's worth that counts when it is not quite there.
_LONE_CHARACTER = 0.5
_FROM_HEADING = 0.7
_FROM_NEIGHBOUR = 0.4
# Added for a name, and for two words that stand together.
_NAME = 0.2
_PHRASE = 0.15
# One ordinary word in common is too often another sense of it.
_ONE_WORD = 0.8
_SECOND_WORD = 0.12  # the least evidence that counts as one
_RARE_NAME = 0.75
_RARE_SUBJECT = 0.8
_SUBJECT_WORDS = 2

_SUBJECT = lazy(
    r"[\W\d]*+(?:rejected|decided|decision|lesson|fact|rule|problem|否决|决定|教训)"
    r"[*\]:：]++ ?([^;,(；，（]+)"
)

_REFUSALS = (
    *("never", "n't ", "do not", "cannot", "must not", "no longer", "said no", "ruled out"),
    *("rejected", "dropped", "avoid", "instead of", "not use", "banned", "forbid", "deprecated"),
    *("不要", "不能", "不再", "不用", "不接", "不许", "禁止", "没有采用", "放弃", "否决", "避免"),
    *("ない", "却下", "廃止", "不採用", "やめ", "금지"),
    *("нельзя", "никогда", "запрещ", "отказал", "не использ", "вместо", "больше не"),
)
_OVERRULINGS = (
    *("replac", "supersed", "overrul", "overturn", "revers", "no longer", "switched"),
    *("moved away", "推翻", "取代", "作废", "改用", "不再", "改为", "换成"),
)
_BINDS = lazy(
    r"(?i)\b(?:must|always|mandatory|requires?|required|needs?|decid\w+|decisions?|chose|skip(?:ped)?|disabled"
    r"|removed|switched|fail\w*|errors?|bugs?|broken?|breaks?|blocked|problems?|issues?"
    r"|workaround|caused?|crash\w*|time(?:d )?outs?|denied|warning"
    r"|реш(?:ил|ен)\w*|ошибк\w+|проблем\w+|сбой|баг\w*|всегда|обязательно|нуж(?:ен|н\w+)"
    r"|не (?:работа|уда)\w+|\w*блокир\w+|убрал\w*|отключ\w+)\b"
    r"|[❌⚠]|必须|只能|一律|务必|决定|失败|报错|不可|无法|问题|根因|禁用|删[除掉]"
    r"|必ず|必[須要]|決定|失敗|問題|エラー|不具合|原因|注意|실패|결정"
)


def bearing_on(ranking: Ranking) -> list[Passage]:
    """Best first, and among equals the newer."""
    scored = sorted(
        ((round(weight_of(match, ranking), 2), match.row) for match in ranking.matches),
        key=lambda pair: (pair[0], pair[1].date),
        reverse=True,
    )
    return [row for weight, row in scored if weight >= max(_ENOUGH, _AS_GOOD * scored[0][0])]


def overruling(decision: Passage, ranking: Ranking) -> Passage | None:
    """The latest decision that says it replaces one like this. `ranking` is for its words."""
    later = [
        match.row
        for match in ranking.matches
        if match.row.topic == "decision"
        and match.row.date > decision.date
        and says_it_overrules(match.row)
        and weight_of(match, ranking) >= _ENOUGH_TO_OVERRULE
    ]
    return max(later, key=lambda row: row.date, default=None)


def rules_out(text: str) -> bool:
    """Whether it decides, refuses, demands or reports a failure, in its own words."""
    lowered = text.lower()
    return any(cue in lowered for cue in _REFUSALS) or bool(_BINDS.search(text))


def says_it_overrules(row: Passage) -> bool:
    return any(cue in row.text.lower() for cue in _OVERRULINGS)


def overruling_forms() -> list[Form]:
    """Index terms, of which any passage that says that it replaces another holds one."""
    words = (cue.split()[-1] for cue in _OVERRULINGS)
    return [Form(word_term(word) if word.isascii() else word, is_prefix=True) for word in words]


def weight_of(match: Match, ranking: Ranking) -> float:
    row, evidence = match.row, ranking.evidence
    size = max(ranking.passages, _FEWEST_PASSAGES)
    own = [_worth(one, row.terms, size) for one in evidence]
    if not any(own):
        return 0.0
    worths = [
        max(
            worth,
            _worth(one, row.heading_terms, size) * _FROM_HEADING,
            _rarity(one, size) * near * _FROM_NEIGHBOUR,
        )
        for one, worth, near in zip(evidence, own, match.near, strict=True)
    ]
    held = [(one, worth) for one, worth in zip(evidence, own, strict=True) if worth]
    name = max((worth for one, worth in held if _is_name(one, row)), default=0.0)
    weight = sum(worths) + _NAME * name + _PHRASE * _phrases(evidence, row)
    text = row.text.lower()
    refuses = row.topic == "rejected" or any(cue in text for cue in _REFUSALS)
    if not name and sum(worths) - _best_word(evidence, worths) < _SECOND_WORD:
        weight *= _ONE_WORD
    weight /= (
        1
        + _PER_LONGER_PROMPT
        * _excess(sum(one.concept.importance for one in evidence), _USUAL_PROMPT)
        + _PER_LONGER_PASSAGE * _excess(len(row.terms), _USUAL_PASSAGE)
        + _PER_LARGER_MEMORY * _excess(size, _USUAL_MEMORY)
    )
    # To ask for something that was ruled out by name takes no second word.
    is_named = refuses and name >= _RARE_NAME
    return max(weight, _ENOUGH) if is_named or _is_its_subject(held, row) else weight


def _is_its_subject(held: Sequence[tuple[Evidence, float]], row: Passage) -> bool:
    """As "brotli" is of "rejected: brotli; too slow", and "license" of "fact: license is MIT"."""
    rare = [one for one, worth in held if worth >= _RARE_SUBJECT]
    found = _SUBJECT.match(row.text.lower()[:160]) if rare else None
    opening = index_terms(" ".join(found[1].split()[:_SUBJECT_WORDS])) if found else ""
    return any(one.forms[0][0].needle in opening for one in rare)


def _best_word(evidence: Sequence[Evidence], worths: Sequence[float]) -> float:
    """Two characters are taken for a word."""
    pairs = zip(evidence, worths, strict=True)
    characters = sorted(worth for one, worth in pairs if is_character(one.concept.word))
    return max(*worths, sum(characters[-2:]))


def _excess(amount: float, usual: float) -> float:
    return log(max(amount / usual, 1.0))


def _rarity(evidence: Evidence, passages: int) -> float:
    """The word's importance, less the more passages hold it."""
    return evidence.concept.importance * (1 - log(max(evidence.frequency, 1)) / log(passages))


def _worth(evidence: Evidence, terms: str, passages: int) -> float:
    for form, worth in evidence.forms:
        if form.needle in terms:
            share = worth / evidence.weight
            if is_character(form.term):
                share *= _LONE_CHARACTER
            return share * _rarity(evidence, passages)
    return 0.0


def _phrases(evidence: Sequence[Evidence], row: Passage) -> int:
    """Words that stand together in both. Characters do so in every word, so they do not count."""
    words = (one.concept for one in evidence if one.forms and not is_character(one.concept.word))
    terms = (concept.forms[0].term for concept in words)
    return sum(f" {first} {second} " in row.terms for first, second in pairwise(terms))


def _is_name(evidence: Evidence, row: Passage) -> bool:
    """Of a tool or product, by how the passage writes it."""
    concept = evidence.concept
    word = concept.word.lower()
    start = row.text.lower().find(word)
    if is_character(word) or len(word) < 3 or word.isdigit() or start < 0:
        return False
    before, written = row.text[:start].rstrip(" "), row.text[start : start + len(word)]
    is_among_unspaced = before[-1:] > "\u2e7f"
    if kind_of(concept) != SPECIFIC:
        return is_among_unspaced
    opens_sentence = not before.strip("-*+>") or before[-1] in ".:!?"
    is_capitalised = not written.islower() and (
        not opens_sentence or row.topic == "rejected" or not written.istitle()
    )
    is_set_apart = before.endswith(("`", "**")) or any(map(str.isdigit, word))
    return is_among_unspaced or is_capitalised or is_set_apart
