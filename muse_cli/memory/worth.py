"""How much a line would be missed, by what it is and where it stands. Its age is weighed later."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

from muse_cli.memory.cues import gives_a_reason, is_command, is_routine_title
from muse_cli.memory.headings import priority_in
from muse_cli.memory.kinds import BINDING_KINDS, Kind
from muse_cli.memory.spans import Span
from muse_cli.text.patterns import lazy

_BY_KIND = {
    Kind.DECISION: 2.2,
    Kind.REJECTED: 2.2,
    Kind.RULE: 2.0,
    Kind.LESSON: 1.7,
    Kind.STATUS: 1.9,
    Kind.ISSUE: 1.7,
}
_BY_TOPIC = {"next": 1.9, "state": 1.9, "issue": 1.3, "decision": 1.3, "git": 0.2}
_SUMS_UP = lazy(
    r"(?i)\b(?:summary|tl;?dr|outcome|results?|conclusions?|status|state|key|goal|scope|focus"
    r"|continuity|risks?|blockers?|choices)\b"
    r"|总结|结论|结果|关键|状态|まとめ|結論|結果|요약|결론|итог|результат"
)
_STRESSED = lazy(
    r"(?i)[⚠🚨❗⭐🔴]|\b(?:critical|important|remember|urgent|warning|caution|permanent\w*|locked)\b"
    r"|重要|重大|注意|记住|永久|紧急|중요|важн|критич"
)
_MACHINE_MADE = lazy(
    r"(?i)\[\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d [^\]]{1,12}\]"
    r"|^\W*(?:system|assistant|tool)\b[^:]{0,20}:"
    r"|^\W*\"?\w+\": |[0-9a-f]{8}-[0-9a-f]{4}-[0-9a-f]{4}|^\W*(?:time ?stamp|date|session \w+)\W+\S"
)
_NAMES_ITS_SUBJECT = lazy(r"[^:：]{2,30}[:：](?!//)")  # and so can stand alone
_NOT_PROSE = lazy(r"`[^`]*+`|https?://\S++|\S*+/\S++|[\W\d_]++")
_SPEAKERS = ("user:", "assistant:", "User:", "Assistant:")  # of a pasted conversation
_SESSION = lazy(r"(?i)(?:\bsession|\biteration|セッション|会话|сессия) ?#?(\d{1,4})(?![\d:-])")
_MOST_FADED = 0.2
_CODE_WORTH = 0.4
_LEAD_IN_WORTH = 0.2  # alone it says nothing, and it comes along with any line under it
_LONGEST_LEAD_IN = 140
_FULL_THOUGHT = 36  # bytes of words; a line with fewer says little apart from its list


def worth_of(spans: Sequence[Span]) -> list[float]:
    """One for each span. An ordinary line has about 1."""
    worths = []
    sizes = Counter(map(_place, spans))
    seen: Counter[tuple[int, str]] = Counter()
    is_chat = sum(span.block.text.startswith(_SPEAKERS) for span in spans) > 1
    for span in spans:
        # A list opens with its point, and the longer it is, the less any one line of it says.
        place = _place(span)
        weight = (1.0 if seen[place] else 1.25) * (sizes[place] / 4) ** -0.25
        worths.append(line_worth(span) * weight * (0.6 if is_chat else 1.0))
        seen[place] += bool(worths[-1])
    return worths


def fading_by_session(spans: Sequence[Span]) -> list[float]:
    """One for each span, in a file with no dates that numbers its sessions: the newest has 1."""
    numbers, current = [], None
    for span in spans:
        found = _SESSION.search(span.block.text[:120]) if span.block.kind == "heading" else None
        current = int(found[1]) if found else current
        numbers.append(current)
    newest_first = sorted({one for one in numbers if one is not None}, reverse=True)
    fading = {one: max((1 + age) ** -0.8, _MOST_FADED) for age, one in enumerate(newest_first)}
    return [1.0 if one is None else fading[one] for one in numbers]


def _place(span: Span) -> tuple[int, str]:
    return span.block.parent, span.context.label


def line_worth(span: Span) -> float:
    block, context = span.block, span.context
    if block.kind not in ("item", "line", "row") or context.ignored:
        return _CODE_WORTH if block.kind == "code" and not context.ignored else 0.0
    if is_lead_in(block.text):
        return _LEAD_IN_WORTH
    text = block.text[:600]
    title = context.label or "".join(context.headings[-1:])
    worth = max(_BY_KIND.get(span.kind, 0), _BY_TOPIC.get(context.topic, 1.0))
    worth *= _title_weight(title, "".join(context.headings[:1]))
    if _STRESSED.search(text) or priority_in(text) == 0:
        worth *= 1.25
    if span.kind in BINDING_KINDS and is_command(text):
        worth *= 1.6
    if gives_a_reason(text):
        worth *= 1.4
    if _NAMES_ITS_SUBJECT.match(text):
        worth *= 1.3
    if "`" in text:  # a detail that the code itself has
        worth *= 0.8
    if _MACHINE_MADE.search(text):
        worth *= 0.2
    if block.kind == "row" or block.level > 1:
        worth *= 0.7
    words = len(_NOT_PROSE.sub("", text).encode(errors="replace"))
    return worth * min(1.0, 0.35 + 0.65 * words / _FULL_THOUGHT)


def is_lead_in(text: str) -> bool:
    return text.rstrip("*").endswith((":", "：")) and len(text) < _LONGEST_LEAD_IN


@lru_cache(maxsize=1024)
def _title_weight(title: str, entry_title: str) -> float:
    weight = 1.2 if _STRESSED.search(title) or _SUMS_UP.search(title) else 1.0
    return weight * (0.7 if is_routine_title(entry_title) else 1.0)
