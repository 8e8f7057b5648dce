"""Markdown's marks as people type them: full width, autocorrected, or with no space after."""

# Never seen in an editor: NUL, a DOS end of file, a zero-width space and a stray byte-order mark.
INVISIBLE = "\0\x1a\u200b\ufeff"

_WIDE = r"[^\x00-\u2e7f]"
_SENTENCE = r"[A-Z][a-z]|[А-Яа-я]"
_MARK = r"[\[［【][ xX/]?[\]］】]|[🔲⬜☐⏳✅]"
TYPED_BULLET = (
    r"(?:[•・●◦▪－＊①-⑳]|[–—](?=\s)|（\d\d?）"
    rf"|-(?={_MARK}|{_WIDE}|{_SENTENCE})|\*(?={_MARK}|{_WIDE})(?!.*\*)"  # *重要* is emphasis
    rf"|\d{{1,3}}(?:[、）]|．(?!\d)|[.)](?={_WIDE}|{_SENTENCE}|\[)))(?=\s*+\S)"
)
TYPED_HEADING = r"(?:#{2,6}(?=[^#\s\d])|＃{1,6})"


def visible(text: str) -> str:
    for character in INVISIBLE:
        text = text.replace(character, "")
    return text
