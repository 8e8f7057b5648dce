"""Markdown's marks as people type them: full width, autocorrected, or with no space after."""

from muse_cli.text.patterns import lazy

# Never seen in an editor: NUL, a DOS end of file, a zero-width space and a stray byte-order mark.
INVISIBLE = "\0\x1a\u200b\ufeff"

_WIDE = r"[^\x00-\u2e7f]"
_SENTENCE = r"[A-Z][a-z]|[А-Яа-я]"
_MARK = r"[\[［【][ xX/]?[\]］】]|[🔲⬜☐⏳□✅]"
TYPED_BULLET = (
    r"(?:[•・●◦▪－＊①-⑳]|[–—](?=\s)|（\d\d?）"
    rf"|-(?={_MARK}|{_WIDE}|{_SENTENCE})|\*(?={_MARK}|{_WIDE})(?!.*\*)"  # *重要* is emphasis
    rf"|\d{{1,3}}(?:[、）]|．(?!\d)|[.)](?={_WIDE}|{_SENTENCE}|\[)))(?=\s*+\S)"
)
TYPED_HEADING = r"(?:#{2,6}(?=[^#\s\d])|＃{1,6})"
_LABEL_ENDS = tuple("*_:：)")
_LABEL = lazy(r"[^\w*]{0,6}(?:(\*\*|__)(?:(?!\1).){1,80}\1[\s:：]*(?:\(.{0,60}\):?)?|.{1,40}[:：])")


def visible(text: str) -> str:
    for character in INVISIBLE:
        text = text.replace(character, "")
    return text


def is_label(text: str) -> bool:
    """A line that acts as a heading: all bold, or short and ending in a colon."""
    words = text.partition("<!--")[0].rstrip() if len(text) < 160 else ""
    return words.endswith(_LABEL_ENDS) and bool(_LABEL.fullmatch(words))
