"""Word stems: Porter's rules for English, its irregular forms, and Russian endings.

They are computed here, not by SQLite, so that the index, the fallback without FTS5 and the
highlighter all agree on what matches.
"""

# Forms that are also other common words (left, saw, found, lit, bit) are deliberately absent.
_IRREGULAR = dict(
    pair.split(":")
    for pair in """
    ate:eat eaten:eat became:become began:begin begun:begin bought:buy broke:break broken:break
    brought:bring built:build came:come caught:catch children:child chose:choose chosen:choose
    choice:choose choices:choose decision:decide decisions:decide drew:draw drawn:draw
    drove:drive driven:drive failure:fail failures:fail fed:feed feet:foot fell:fall felt:feel
    flew:fly flown:fly forgot:forget forgotten:forget froze:freeze frozen:freeze gave:give
    given:give goes:go going:go gone:go went:go got:get gotten:get grew:grow grown:grow heard:hear
    held:hold hid:hide hidden:hide hung:hang indices:index kept:keep knew:know known:know led:lead
    lost:lose made:make meant:mean men:man met:meet paid:pay ran:run rebuilt:rebuild rode:ride
    rewrote:rewrite rewritten:rewrite said:say sang:sing seen:see sent:send shown:show slept:sleep
    sold:sell spent:spend spoke:speak spoken:speak stood:stand swam:swim taken:take took:take
    taught:teach thought:think threw:throw thrown:throw told:tell tries:try tried:try using:use
    used:use understood:understand women:woman won:win wore:wear wrote:write written:write
    """.split()  # noqa: SIM905
)
_DERIVED = (
    {"ational": "ate", "tional": "tion", "enci": "ence", "anci": "ance", "izer": "ize"}
    | {"bli": "ble", "alli": "al", "entli": "ent", "eli": "e", "ousli": "ous", "ization": "ize"}
    | {"ation": "ate", "ator": "ate", "alism": "al", "iveness": "ive", "fulness": "ful"}
    | {"ousness": "ous", "aliti": "al", "iviti": "ive", "biliti": "ble", "logi": "log"},
    {"icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ful": "", "ness": ""},
)
_DERIVED_STEPS = [(endings, tuple(endings)) for endings in _DERIVED]
_RESIDUAL = (
    *("ement", "ance", "ence", "able", "ible", "ment", "ant", "ent", "ion", "ism", "ate", "iti"),
    *("ous", "ive", "ize", "al", "er", "ic", "ou"),
)
_RUSSIAN = (
    *("иями", "ями", "ами", "ого", "его", "ому", "ему", "ыми", "ими", "или", "али", "ить", "ать"),
    *("ия", "ии", "ию", "ие", "ые", "ая", "ое", "ои", "еи", "ыи", "ов", "ев", "ах", "ях", "ам"),
    *("ом", "ем", "ую", "ых", "их", "ил", "ал", "а", "я", "ы", "и", "у", "ю", "е", "о", "ь"),
)
_SHAPES = str.maketrans("aeiouybcdfghjklmnpqrstvwxz", "v" * 6 + "c" * 20)


def stem(word: str) -> str:
    """`word` is in lower case, without accents."""
    if not word.isascii():
        ending = next((ending for ending in _RUSSIAN if word.endswith(ending)), "")
        return word.removesuffix(ending) if len(word) - len(ending) >= 3 else word
    word = _IRREGULAR.get(word, word)
    if len(word) < 3 or not word.isalpha():
        return word
    return _without_derivation(_without_inflection(word))


def _syllables(word: str) -> int:
    return word.translate(_SHAPES).count("vc")


def _ends_short(word: str) -> bool:
    return word.translate(_SHAPES).endswith("cvc") and word[-1] not in "wx"


def _without_inflection(word: str) -> str:
    if word.endswith(("sses", "ies")):
        word = word[:-2]
    elif word[-1] == "s" and not word.endswith(("ss", "us")):
        word = word[:-1]
    if word.endswith("eed"):
        word = word[:-1] if _syllables(word[:-3]) else word
    elif word.endswith(("ed", "ing")):
        base = word[: -2 if word[-1] == "d" else -3]
        if "v" in base.translate(_SHAPES) and len(base) > 1:
            word = base
            if base.endswith(("at", "bl", "iz")) or (_syllables(base) == 1 and _ends_short(base)):
                word += "e"
            elif base[-1] == base[-2] and base[-1] not in "lszeo" and len(base) > 3:
                word = base[:-1]
    return word[:-1] + "i" if word[-1] == "y" and len(word) > 3 else word


def _without_derivation(word: str) -> str:
    for endings, listed in _DERIVED_STEPS:
        if word.endswith(listed):
            ending = max(filter(word.endswith, listed), key=len)
            if _syllables(word[: -len(ending)]):
                word = word[: -len(ending)] + endings[ending]
    if word.endswith(_RESIDUAL):
        ending = next(ending for ending in _RESIDUAL if word.endswith(ending))
        base = word[: -len(ending)]
        if _syllables(base) > 1 and (ending != "ion" or base[-1] in "st"):
            word = base
    if word[-1] == "e":
        size = _syllables(word[:-1])
        if size > 1 or (size == 1 and not _ends_short(word[:-1])):
            word = word[:-1]
    return word[:-1] if word.endswith("ll") and _syllables(word) > 1 else word
