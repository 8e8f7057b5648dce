"""Users' text stays text: in a terminal, and in a command."""

from muse_cli.text.patterns import lazy

_UNPRINTABLE = lazy("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` with terminal escapes made visible and undecodable bytes as U+FFFD."""
    if text.replace("\n", " ").isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: _stand_in(found[0]), text.replace("\r\n", "\n"))


def _stand_in(character: str) -> str:
    return chr(0x2400 + ord(character)) if character < " " else "\ufffd"


def one_line(text: str) -> str:
    return printable(" ".join(text.split()))


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters, cut at a word's end where one is near."""
    if len(text) <= limit:
        return text
    head = text[: max(limit - 1, 0)]
    space = text.rfind(" ", 0, limit)
    if space > limit * 0.6:
        head = head[:space]
    return head.rstrip(" ,;:，、") + "…"


def shell_word(word: str) -> str:
    """`word` as one argument of a suggested command."""
    if word and all(character.isalnum() or character in "-_./:#@+=," for character in word):
        return word
    return "'" + word.replace("'", "'\\''") + "'"


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
