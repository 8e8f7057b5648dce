"""Marks such as 🟡 and ✅, and the words beside them that say how work stands."""

import re

from muse_cli.text.patterns import lazy

# A 🟡 before P1 or a severity is a label, unless it stands where muse writes a directive's state.
MARK = lazy(
    r"✅|(?<=\*\*: )🟡(?= \*\*)"
    r"|🟡(?![\ufe0f\s*(\[]*+(?:P[0-3]|(?i:medium)|中(?:\W|优|等|$))(?![A-Za-z0-9]))"
)
STILL_TO_DO = lazy(
    r"(?i)(?<![无没])(?:[待未](?:执行|執行|处理|處理|完成|开始|实现|实施|开发)|待办(?!\w)|执行中|进行中"
    r"|待 ?\w{1,20} ?处理)|未対応|未着手|未完了|対応中|対応待ち|대기 ?중|미완료|진행 ?중"
    r"|ожидает|в работе|не (?:начато|выполнено|сделано)"
    r"|\bnot (?:yet )?(?:started|done|implemented|executed)\b|\bstill (?:to[ -]?do|pending|open)\b"
    r"|(?<!\bno )(?<!nothing )\b(?:to[ -]?do|pending|in progress|waiting|awaiting)\b"
    r"(?! (?!for|on|review|exec|impl)[a-z])"
)
RECEIVED = lazy(
    r"(?i)已接收|已拉取|已收到|受領|受信済|수신|접수"
    r"|\b(?:received|pulled|acknowledged|acked|получено|принято)\b"
)
DONE = lazy(
    r"(?i)已完成|已处理|已执行|已验证|已修复|无需操作|(?<!未)完了|対応済|(?<!미)완료"
    r"|\b(?:done|completed?|handled|resolved|(?<!не )(?:выполнено|сделано|готово))\b"
)

_ANY_MARK = lazy("[🔲⬜☐⏳□✅🟡🟢🔴❌🚧🔄]")
_EXPLAINED_MARK = lazy(
    r"[*_]{0,3}[🔲⬜☐⏳□✅🟡][\ufe0f\s*]*+(?:[=＝]|(?:means|indicates)\b|表示|代表)"
)
_OTHER_STATES = lazy(r"(?i)\b(?:open|blocked|failed|closed)\b|完成|待定|阻塞|失败")
_CODE_OR_STRUCK = lazy(r"`[^`]*+`|~~.{0,400}?~~")
_BOLD = lazy(r"\*\*(.{1,400}?)\*\*")
_MOVED_ON = lazy(r"🟡(?! \*\*)([^🟡✅→]{0,30})(?:→|->)(?=[\s*]*+✅)")
_MARKED_CHARACTERS = 4000  # how far into a line its mark is looked for


def is_state_only(text: str) -> bool:
    """Whether `text` says how work stands, and nothing of what it is."""
    rest = DONE.sub("", RECEIVED.sub("", STILL_TO_DO.sub("", text)))
    return not any(character.isalpha() for character in rest)


def names_a_state(text: str) -> bool:
    """Whether `text` is a legend's words for a mark, such as "not started"."""
    return len(text) < 80 and is_state_only(_OTHER_STATES.sub("", STILL_TO_DO.sub("", text)))


def is_legend(text: str) -> bool:
    """A line that explains the marks instead of using one."""
    marks = len(set(_ANY_MARK.findall(text)))
    return bool(
        _EXPLAINED_MARK.match(text)
        or (marks > 2 and len(text) < 20 * marks)
        or (marks == 2 and names_a_state(text))
    )


def deciding_mark(text: str) -> re.Match[str] | None:
    """The first mark that is not code, struck out, moved on from, or part of a title in bold."""
    if "✅" not in text and "🟡" not in text:
        return None
    live = _CODE_OR_STRUCK.sub(_blank, text[:_MARKED_CHARACTERS])
    live = _MOVED_ON.sub(lambda old: _blank(old) if is_state_only(old[1]) else old[0], live)
    titles = [bold.span() for bold in _BOLD.finditer(live) if _is_title(bold[1])]
    marks = list(MARK.finditer(live))
    outside = (one for one in marks if not any(start < one.start() < end for start, end in titles))
    return next(outside, marks[0] if marks else None)


def state_in(text: str) -> str:
    """The state that a line's mark gives: pending, received, standing, done, or none."""
    mark = deciding_mark(text)
    if not mark:
        return ""
    # A title in bold may well hold a word such as "pending".
    remark = _CODE_OR_STRUCK.sub("", text[mark.end() : mark.end() + 700])
    remark = _BOLD.sub(lambda bold: bold[1] if is_state_only(bold[1]) else "", remark)[:300]
    received = RECEIVED.search(remark)
    if mark[0] == "🟡":
        return "received" if received else "pending"
    done, to_do = DONE.search(remark), STILL_TO_DO.search(remark)
    if to_do and not (done and done.start() < min(4, to_do.start())):
        return "received" if received else "pending"
    return "standing" if received and not done else "done"


def _is_title(bold: str) -> bool:
    return not (
        MARK.match(bold) or bold.endswith(("✅", "🟡")) or "→" in bold or is_state_only(bold)
    )


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])
