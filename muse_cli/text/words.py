"""What makes two wordings the same item, or similar ones."""

import unicodedata
import zlib
from collections.abc import Callable, Iterable
from typing import TypeVar

from muse_cli.text.patterns import lazy
from muse_cli.text.stems import stem

_ASIDE = lazy(
    r"(?i)<!--.{0,200}?-->|\((?:dropped|superseded by)\b[^|]{0,400}\)"
    r"|(?<![a-z0-9])p[0-3](?![a-z0-9])=?"
)
# \w leaves out the combining vowels of Indic scripts and Thai.
_NOT_WORD = lazy(r"(?:[^\w\u0300-\u1fff<>=+#−]|_)+")
_ASCII_WORDS = bytes(one if chr(one).isalnum() or one in b"<>=+#" else 32 for one in range(256))
_MAY_HAVE_ASIDE = lazy(r"[<(0-3]")
_MINUS = lazy(r"(?<=[ (=])-(?=\d)")
_SPACE_BY_CJK = lazy(r" (?=[^\x00-\u2e7f])|(?<=[^\x00-\u2e7f]) ")
_TERM = lazy(r"[^\x00-\u2e7f]+|[!-\u2e7f]+")
_PAIRED_EMPHASIS = lazy(
    r"(?<![A-Za-z0-9*_])(\*{1,3}|_{1,3})(?=[^\s*_])(.{1,400}?)\1(?![A-Za-z0-9])"
)
_PICTURES = r"[\u2300-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff\ufe0f\u200d\s*_]"
_DECORATION = lazy(rf"^{_PICTURES}++|(?<!{_PICTURES}){_PICTURES}++$")
# Between words, "P1" is one of them. It is kept, as are a power and a name such as __init__.
_LEVEL_AS_A_WORD = lazy(r"(?<=[^\W\d] )([Pp])(?=[0-3] [^\W\d])")
_DUNDER = lazy(r"__([a-z]++)__")
_POWER = lazy(r"(?=[²³¹⁰⁴-⁹])")
_NO_MEANING = lazy(
    r"\*\*|~~|\\(?=[!-/:-@\[-`{-~])|[\"“”„«»‘’'、。「」『』【】—–…()\[\]]|(?<=[^\W\d]{2})-(?=[^\W\d])"
    r"|[\u200b-\u200d\ufe0f]"
    r"|[,;:!?.](?=[^\x00-\u2e7f])|(?<=[^\x00-\u2e7f])[,;:!?]"
)
# A stop that stands alone or is quoted is a word. Which words are struck matters too.
_TELLING_SIGNS = lazy(r"(?<=[ 「\"'“])[,;.、。](?=$|[ 」\"'”])|~~[^~]{1,80}~~")
_FILLER = frozenset(
    {"a", "an", "the", "to", "of", "for", "in", "on", "and", "or", "is", "it", "with", "at", "by"}
)
_ID_LETTERS = "abcdefghjkmnpqrstuvwxyz"
_ID_CHARACTERS = _ID_LETTERS + "23456789"
ID_LENGTH = 6
_OPENING_BYTES = 44
_FOLDED_AT_ONCE = 4000  # normalising a run of accents takes quadratic time
_MOST_COMPARED = 20

Member = TypeVar("Member")


def fold(name: str) -> str:
    """A name without case, width or the way that its accents were composed."""
    return _normalised(name).casefold()


def _normalised(text: str) -> str:
    if len(text) <= _FOLDED_AT_ONCE:
        return unicodedata.normalize("NFKC", text)
    starts = range(0, len(text), _FOLDED_AT_ONCE)
    return "".join(_normalised(text[start : start + _FOLDED_AT_ONCE]) for start in starts)


def words_key(text: str) -> str:
    """The words of `text`, with case, emphasis, marks and priority aside."""
    plain = fold(text)
    if _MAY_HAVE_ASIDE.search(plain):
        plain = _ASIDE.sub(" ", plain)
    if " -" in plain or "=-" in plain or "(-" in plain:  # "offset -5" is not "offset 5"
        plain = _MINUS.sub("−", plain)
    if plain.isascii():
        return b" ".join(plain.encode().translate(_ASCII_WORDS).split()).decode()
    return _SPACE_BY_CJK.sub("", _NOT_WORD.sub(" ", plain).strip())


def exact_key(text: str, *, every_case: bool = False) -> str:
    """As `words_key`, but with the signs and the case that can carry meaning.

    "1.5" is not "1-5", nor "$9" "€9", nor "-d" "-D". Case counts in code, flags, paths and units;
    with `every_case`, in all but a word's first letter. Emphasis and a sentence's stops never do,
    and a picture at either end only with `every_case`.
    """
    plain = _normalised(text if text.isascii() else _POWER.sub("^", text))
    plain = _ASIDE.sub(" ", _DUNDER.sub(r"\1§", _LEVEL_AS_A_WORD.sub("P§", plain)))
    plain = _PAIRED_EMPHASIS.sub(r"\2", plain)
    if not (every_case or plain.isascii()):
        plain = _DECORATION.sub("", plain)
    words: list[str] = []
    for index, part in enumerate(plain.split("`")):
        for token in _TERM.findall(_NO_MEANING.sub(" ", part)):
            word = token.rstrip(",;:!?.") or (token if index % 2 else "")
            is_unit = len(word) < 5 and bool(words) and words[-1][-1].isdigit()
            if not index % 2 and word.isalpha() and not is_unit:
                word = word[0].lower() + word[1:] if every_case else word.casefold()
            if word.strip("-|") or word == "--":
                words.append(word)
    key = " ".join(words + (_TELLING_SIGNS.findall(plain) if every_case else []))
    return key if key.isascii() else _SPACE_BY_CJK.sub("", key)


def short_id(*parts: str) -> str:
    """A short id that is the same on any day and machine. It starts with a letter."""
    number = zlib.crc32("\n".join(parts).encode("utf-8", "replace"))
    number, first = divmod(number, len(_ID_LETTERS))
    characters = [_ID_LETTERS[first]]
    for _ in range(ID_LENGTH - 1):
        number, digit = divmod(number, len(_ID_CHARACTERS))
        characters.append(_ID_CHARACTERS[digit])
    return "".join(characters)


def terms(key: str) -> frozenset[str]:
    """The stems of a `words_key`, and pairs of characters where words have no spaces."""
    found: set[str] = set()
    for word in key.split() if key.isascii() else _TERM.findall(key):
        if word[0] > "\u2e7f":
            found.update(word[index : index + 2] for index in range(max(len(word) - 1, 1)))
        elif word not in _FILLER:
            found.add(stem(word))
    return frozenset(found)


def similar(first: frozenset[str], second: frozenset[str]) -> bool:
    """Whether two sets of terms probably name the same work."""
    shared = len(first & second)
    smaller, larger = sorted((len(first), len(second)))
    if shared < 2 or shared < 0.75 * smaller or shared < 0.4 * larger:
        return False
    # "Migrate shard 3" is not "migrate shard 4".
    return not all(
        any(not term.isalpha() for term in only) for only in (first - second, second - first)
    )


def rewordings(members: Iterable[Member], key_of: Callable[[Member], str]) -> list[list[Member]]:
    """Each member in a group with the first one that has similar words."""
    groups: list[tuple[frozenset[str], list[Member]]] = []
    holders: dict[str, list[int]] = {}
    for member in members:
        own = terms(key_of(member))
        # Only its rarer terms are looked up, and not far, or a long list would take quadratic time.
        rare = sorted((holders[term] for term in sorted(own) if term in holders), key=len)[:3]
        nearby = sorted({number for numbers in rare for number in numbers[:_MOST_COMPARED]})
        home = next((number for number in nearby if similar(own, groups[number][0])), None)
        if home is None:
            for term in own:
                holders.setdefault(term, []).append(len(groups))
            groups.append((own, [member]))
        else:
            groups[home][1].append(member)
    return [group for _, group in groups]


def opening_words(text: str) -> str:
    """Enough of `text` to recognise it where it was already shown."""
    words = text.replace("**", "").split()
    head = ""
    for word in words[: min(6, len(words) - 1)]:
        if len((head + word).encode()) > _OPENING_BYTES:
            break
        head += word + " "
    if len(head) < 8:  # a script with no spaces, or one long word
        whole = " ".join(words)
        cut = whole.encode()[:_OPENING_BYTES].decode(errors="ignore")[: len(whole) - 1]
        head = head if whole.isascii() and head and len(words) < 4 else cut
    return text if len(text.encode()) <= 12 else head.rstrip(" ,;:") + "…"
