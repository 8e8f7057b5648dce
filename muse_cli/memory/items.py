"""Reading open and closed items from one file."""

from collections.abc import Collection
from typing import NamedTuple

from muse_cli.markdown.document import Block, Document
from muse_cli.markdown.typed import is_label
from muse_cli.memory.headings import (
    Context,
    is_only_topic,
    outside_code,
    priority_in,
    role_tag,
    topic_of,
    walk,
)
from muse_cli.memory.markers import has_marker
from muse_cli.memory.state_words import is_legend, names_a_state
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable
from muse_cli.text.words import short_id, words_key

OPEN_MARKS = "🔲⬜☐"
# Not a link, as in [x](url) or [x][1], nor a type, as in []byte.
BOX = (
    r"[\[［【](?P<box>[ \u00a0\u3000]{1,2}|(?!.[A-Za-z*])|\s?[xXｘＸхХ×✓✔✅√/\-]\ufe0f?\s?)[\]］】]"
    r"(?!\(|(?<![ \u00a0\u3000].)\[)"
)

_BOX = lazy(rf"(?:{BOX})\s*")
_MARK = lazy(r"([*_]{0,3})([🔲⬜☐⏳✅☑✔☒])\ufe0f?\s*")
_STRUCK = lazy(
    r"[*_]{0,3}(?:\W{0,4}|P[0-3]\W{1,3})~~(.+?)~~[*_]{0,3}\s*+(?:$|[^\w\s~]|[已完取]|완료|취소"
    r"|(?i:done|fixed|resolved|cancel|dropped|obsolete|no longer|not needed|готово|сделано|отмен))"
)
_LABELLED = lazy(
    r"([^:：]{0,24}?(?:[Nn]ext [Ss]teps?|Next|TODO|下一步|待办|次のステップ|다음 단계)\**)"
    r"[:：]\**+ ?(\S.*)"
)
_COMMENT = lazy(r"(?<!\s)\s*+<!--.{0,200}?-->")
_NOTHING = lazy(
    r"(?:none|nothing|n a|no (?:open |pending |known |new )?"
    r"(?:items|tasks|issues|problems|blockers|next steps))"
    r"(?: (?:yet|so far|(?:for |right )?now|today|currently|at (?:the moment|this time|present)"
    r"|pending|outstanding|blocking|found|known|identified|encountered|all (?:clear|good))){0,3}"
    r"|tbd"
    r"|暂?无(?:待办|问题|阻塞)?|無し?|(?:暂时)?没有|(?:特に)?(?:なし|無し|ありません)"
    r"|없음|없습니다|(?:пока )?(?:нет|ничего)"
)
_AS_LATIN_1 = {0xDC00 + byte: byte for byte in range(0x80, 0x100)}


class Mention(NamedTuple):
    """One place where an item is written. Lines count from 1, and `end_line` is included."""

    id: str
    key: str
    text: str
    kind: str  # task or next
    role: str  # empty: every role
    is_open: bool
    priority: int | None
    started: bool
    checklist: bool
    ticked_later: bool  # a ✅ later in the line
    date: str
    path: str
    line: int
    end_line: int


class _Reading(NamedTuple):
    state: str  # open, started or closed
    words: str
    kind: str = "task"


def item_id(role: str, key: str) -> str:
    return short_id(role, key)


def item_key(text: str, roles: Collection[str]) -> str:
    """The key of an item whose words were typed, marks and all."""
    return words_key(role_tag(strip_marks(text), roles)[1])


def strip_marks(text: str) -> str:
    """`text` without a leading bullet, box or mark."""
    text = text.strip()
    text = text[2:].lstrip() if text.startswith(("- ", "* ")) else text
    text = text[box.end() :] if (box := _BOX.match(text)) else text
    return _MARK.sub(r"\1", text, 1) if _MARK.match(text) else text


def struck_words(text: str) -> str | None:
    """The words of an item that is struck through, whatever remark follows them."""
    found = _STRUCK.match(text) if "~~" in text else None
    return found[1] if found else None


def is_placeholder(key: str) -> bool:
    return not key or bool(_NOTHING.fullmatch(key))


def read_mentions(
    document: Document, path: str, roles: Collection[str], *, owner: str = "", date: str = ""
) -> list[Mention]:
    """`owner` is the role whose file this is. `date` makes it a log, where plain steps count."""
    mentions = []
    for block, context in walk(document, roles):
        reading = _read(block, context, is_log=bool(date)) if block.text else None
        if not reading:
            continue
        is_open = reading.state != "closed"
        if is_open and (context.ignored or has_marker(block.text, "ignore")):
            continue
        words = _COMMENT.sub("", reading.words) if "<!--" in block.text else reading.words
        text = _shown(words)
        tagged, untagged = role_tag(text, roles)
        key = words_key(untagged)
        if is_placeholder(key):
            continue
        role = tagged or owner or context.role
        priority = priority_in(text)
        if priority is None:
            priority = 0 if untagged.lstrip("*_ ").startswith(("🔴", "🚨")) else context.priority
        mentions.append(
            Mention(
                id=item_id(role, key),
                key=key,
                text=text.strip(),
                kind=reading.kind,
                role=role,
                is_open=is_open,
                priority=priority,
                started=reading.state == "started",
                checklist=context.checklist,
                ticked_later=is_open and "✅" in outside_code(text),
                date=date or context.date,
                path=path,
                line=block.start + 1,
                end_line=block.own_end,
            )
        )
    return mentions


def _shown(words: str) -> str:
    """In a file that is not UTF-8, only the invalid bytes may tell one item from another."""
    text = printable(words)
    invalid = text.count("\ufffd")
    if invalid > 1 or (invalid and not words_key(text)):
        return printable(words.translate(_AS_LATIN_1))
    return text


def read_state(block: Block) -> str:
    """What the block's own marks say: open, started, closed, or nothing."""
    reading = _read(block, Context(), is_log=False)
    return reading.state if reading else ""


def _read(block: Block, context: Context, *, is_log: bool) -> _Reading | None:
    if block.kind == "row":
        return _read_row(block.text)
    if block.kind not in ("item", "line", "heading"):
        return None
    text, state = block.text, ""
    if block.kind == "item" and (box := _BOX.match(text)):
        state = {"": "open", "/": "started"}.get(box["box"].strip(), "closed")
        text = text[box.end() :]
    if (mark := _MARK.match(text)) and (mark[2] != "⏳" or block.kind == "item"):
        is_done = mark[2] not in OPEN_MARKS + "⏳"
        if not state and (is_legend(text) or (block.kind != "item" and is_only_topic(text))):
            return None
        if not (state == "open" and is_done):  # an open box keeps its ✅, as a hint
            text = mark[1] + text[mark.end() :]
        state = state or ("closed" if is_done else "open")
    if (struck := struck_words(text)) and (state or block.kind == "item"):
        return _Reading("closed", struck)
    if state:
        return _Reading(state, text)
    return _read_plain(block, context, is_log) if block.kind == "item" else None


def _read_plain(block: Block, context: Context, is_log: bool) -> _Reading | None:
    if context.topic == "done":
        return _Reading("closed", block.text)
    groups_others = (
        block.end > block.own_end
        and is_label(block.text)
        and (topic_of(block.text) or not words_key(block.text))
    )
    if is_log and context.topic == "next" and block.level == context.depth and not groups_others:
        return _Reading("open", block.text, "next")
    if is_log and block.level == 1 and context.topic in ("", "notes") and _is_own_label(block.text):
        return _Reading("open", block.text, "next")
    return None


def _is_own_label(text: str) -> bool:
    """As in "**Next steps**: fix login", and not in "Remaining: 3 hours"."""
    found = _LABELLED.match(text)
    return bool(found and topic_of(found[1]) == "next" and not is_placeholder(words_key(found[2])))


def _read_row(text: str) -> _Reading | None:
    cells = text.split(" | ")
    marks = [found[2] if (found := _MARK.match(cell)) else "" for cell in cells]
    is_open = any(mark and mark in OPEN_MARKS for mark in marks)
    if not is_open and "✅" not in marks:
        return None
    bare = [strip_marks(cell) if mark else cell for cell, mark in zip(cells, marks, strict=True)]
    words = " | ".join(cell for cell in bare if cell.strip("*_"))
    if is_open and names_a_state(words) and not any(map(str.isdigit, words)):
        return None  # a row of a legend
    if is_open and "✅" in marks:
        words = text
    struck = any(struck_words(strip_marks(cell)) for cell in cells[:2] if "~~" in cell)
    return _Reading("open" if is_open and not struck else "closed", words)
