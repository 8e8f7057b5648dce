"""Word stems: Snowball's, after a table of English irregular forms."""

from functools import cache, lru_cache
from typing import Any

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


@lru_cache(maxsize=1 << 16)
def stem(word: str) -> str:
    """`word` is in lower case, without accents."""
    language = "russian" if "а" <= word[:1] <= "я" else "english"
    return str(_stemmer(language).stemWord(_IRREGULAR.get(word, word)))


def english_stems(words: list[str]) -> list[str]:
    return list(_stemmer("english").stemWords([_IRREGULAR.get(word, word) for word in words]))


@cache
def _stemmer(language: str) -> Any:
    from Stemmer import Stemmer

    return Stemmer(language, 0)
