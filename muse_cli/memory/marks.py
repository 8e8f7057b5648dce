"""Boxes, ticks and strikes, and words that only fill a gap."""

from muse_cli.text.patterns import lazy

OPEN_MARKS = "🔲⬜☐"
# Not a link, as in [x](url) or [x][1], nor a type, as in []byte.
BOX = (
    r"[\[［【](?P<box>[ \u00a0\u3000]{1,2}|(?!.[A-Za-z*])"
    r"|\s?[xXｘＸхХ×✓✔✅√/\-~!>?]\ufe0f?\s?)[\]］】]"
    r"(?!\(|(?<![ \u00a0\u3000].)\[)"
)
LEADING_BOX = lazy(rf"(?:{BOX})\s*")
LEADING_MARK = lazy(r"([*_]{0,3})([🔲⬜☐⏳□✅☑✔☒])\ufe0f?\s*")
OPEN_BOXES = ("", "!", ">", "?")
STARTED_BOXES = ("/", "~")
_CLOSING_WORD = (
    r"[已完取]|완료|취소|不要|放弃|中止|[✅❌]|(?i:done|fixed|resolved|cancel|dropped|obsolete|superseded"
    r"|no longer|not needed|won'?t|out of scope|(?:re)?moved|skipped|duplicate|abandoned"
    r"|готово|сделано|отмен)"
)
# An arrow leads to the words that took their place, and those hold.
_STRUCK = lazy(
    r"[*_]{0,3}(?:\W{0,4}|P[0-3]\W{1,3}|\[(?:fact|decision|lesson)\] )"
    r"~~((?:(?!~~).|~~ ?~~)+?)~~[*_]{0,3}"
    rf"\s*+(?:$|\W{{0,4}}(?:{_CLOSING_WORD})|(?![→⇒➡]|[-=]+>)[^\w\s~])"
)
_AFTER_STRIKE = lazy(rf"[\W\d_]*+$|.{{0,60}}?(?:{_CLOSING_WORD})")
_CLOSING_STAMP = lazy(
    r"\s?(?:[✅❌] ?\d{4}-\d\d-\d\d|[\[(](?:completion|done|cancelled)::[^\])]{1,30}[\])]"
    r"|@(?:done|cancelled)(?:\([^)]{1,30}\))?(?!\w))"
)
_NOTHING = lazy(
    r"(?:none|nothing|n a|no (?:open |pending |known |new )?"
    r"(?:items|tasks|issues|problems|blockers|next steps))"
    r"(?: (?:yet|so far|(?:for |right )?now|today|currently|at (?:the moment|this time|present)"
    r"|pending|outstanding|blocking|found|known|identified|encountered|all (?:clear|good))){0,3}"
    r"|tbd|(?:none |nothing )?all (?:clear|good|done)"
    r"|(?:目前|当前|暂时)?(?:没有|暂无)(?:阻塞|问题|待办)项?"
    r"|暂?无(?:待办|问题|阻塞)?|無し?|(?:暂时)?没有|(?:特に)?(?:なし|無し|ありません)"
    r"|없음|없습니다|(?:пока )?(?:нет|ничего)"
)


def strip_marks(text: str) -> str:
    """`text` without a leading bullet, box or mark."""
    text = text.strip()
    text = text[2:].lstrip() if text.startswith(("- ", "* ")) else text
    text = text[box.end() :] if (box := LEADING_BOX.match(text)) else text
    return LEADING_MARK.sub(r"\1", text, 1) if LEADING_MARK.match(text) else text


def struck_words(text: str) -> str | None:
    """The words of an item that is struck through, whatever remark follows them."""
    found = _STRUCK.match(text) if "~~" in text else None
    return found[1] if found else None


def is_only_struck(text: str) -> bool:
    """Whether nothing follows the strike but a remark that ends the matter."""
    return bool(_AFTER_STRIKE.match(text.rpartition("~~")[2]))


def without_closing_stamp(text: str) -> str:
    """Task plugins add the day to an item when it is ticked."""
    return _CLOSING_STAMP.sub("", text)


def is_placeholder(key: str) -> bool:
    return not key or bool(_NOTHING.fullmatch(key))
