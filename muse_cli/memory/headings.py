"""What a heading or bold label says about the text under it."""

from collections.abc import Collection, Iterator, Sequence
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from muse_cli.markdown.blocks import Block, Document
from muse_cli.markdown.typed import is_label, visible
from muse_cli.memory.markers import has_marker
from muse_cli.memory.topic_words import TOPIC_WORDINGS
from muse_cli.text.patterns import lazy
from muse_cli.text.safe import printable, shorten
from muse_cli.text.words import fold

# A tag with one of these names is a role's even where that role has no file.
USUAL_ROLES = ("build", "qa", "growth", "gm", "strategy", "ops", "research", "fundraise")

_TAGGED_CHARACTERS = 4000  # how far into a line a tag is looked for
_TOPIC = lazy(
    "(?:"
    + "|".join(f"(?P<{topic}>{wordings})" for topic, wordings in TOPIC_WORDINGS.items())
    + r")(?:$|\s*[(:/&,—–【\[、与和・]| - | (?:for|and) |[^\w\s.'-]| [^\w\s]| \d{4}-)"
)
# "Importer: next steps". The separator tells it from "Reviewed next steps".
_ENDS_IN_NEXT = lazy(
    r"(?:[:/&—–|\]】与和及]| -| and|\d[:-]\d\d) ?"
    r"(?:next (?:steps?|actions)|(?:action|open) items|to-?dos?|future work"
    r"|下一步(?:计划)?|待办(?:事项)?|后续计划|次のステップ|다음 단계|следующие шаги)\W{0,8}$"
)
# "Flagged for next session", "Launch priorities".
_LOOKS_AHEAD = lazy(
    r"(?:\bfor |\()(?:the )?(?:next (?:session|time)|tomorrow)\W{0,8}$|^(?:\S+ ){0,2}priorities\W*$"
    r"|^(?:high|medium|low|top) priority\W*(?:\(.*)?$|\((?:this week|immediate)\b"
)
_ALSO_UNFINISHED = lazy(
    r"(?:[/&,+、与和及・]|\band|\bи) ?(?:in[ -]progress|doing|wip|open|ongoing|block\w+|remaining"
    r"|plan|[进進]行中|未|计划|予定|진행|план|в (?:работе|процессе))"
)
_UNDONE = lazy(
    r"(?i)\b(?:not|never|unable)\b|n't\b|^\W*(?:failed|skipped|partial\w*)\W*$|reverted|rolled back"
    r"|[未没]|できな|\bне\b"
)
_STILL_AHEAD = lazy(r"(?i)\b(?:plans?|criteria|goals?|requirements)\W*$|计划|計画")
_RELEASE = lazy(r"v?\d+\.\d+(?:\.\d+)?")
_JOINED_TOPICS = lazy(r"\s*(?:[/&,+、与和及・]|\band\b|\bи\b)\s*")
# "Follow-up: the outage" is an entry that tells what happened.
_FOLLOWS_UP_ON = lazy(r"(?:follow[ -]?up|后续) ?(?:[:—–]|- ) ?\w")
_ALL_DONE = lazy(r"\((?:all )?(?:done|completed|已完成|完了|완료|сделано)\)\W{0,8}$")
_DECORATION = lazy(
    r"^(?:[\W_]|\d\ufe0f?\u20e3"
    r"|\d\d?(?:\.\d\d?)*+(?:[.)、](?!\d)| )|[一二三四五六七八九十][、.)]|[ivx]{1,4}\. |p[0-3]\b)*+"
)
_LEGEND = lazy(
    r"(?:(?:status|state|mark|icon|emoji|symbol) )?legend|легенда|(?:условные )?обозначения|범례"
    r"|(?:状态|标记)?(?:图例|圖例|凡例)(?:说明)?|(?:标记|符号)说明"
)
# Words that say when or how something was written down, and not what it is about.
_OCCASION = lazy(
    r"\[[^\]]{1,40}\]|\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|to|yester)?day|tonight|tomorrow"
    r"|mon|tues?|wed|thur?s?|fri|sat|sun|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
    r"|morning|afternoon|evening|night|noon|late|later|earlier|early|week|daily|session"
    r"|sprint(?! ?#?\d)"
    r"|january|february|march|april|may|june|july|august|september|october|november|december"
    r"|work|logs?|notes?|memory|journal|entry|handoff|updates?|tasks?|items?|plans?|progress"
    r"|carried|carry|over|forward|continued|again|still|open|other|more|new|old|end|wrap|up"
    r"|high|medium|low|priority|priorities|urgent|p[0-3]|[ap]m|utc|gmt|[a-z]{1,2}[sd]t"
    r"|the|this|last|next|of|for|from|and|s"
    r"|сегодня|завтра|вчера|утро|день|вечер|сессия|задачи|работа|планы?|заметки|дневник)\b"
    r"|[今明昨本][日天]|[上下中]午|[早晚][上间]|凌晨|午[前後]|(?:星期|周).|.曜日|[年月日]志?"
    r"|工作|记录|记忆|任务|会话|计划|[高中低]?优先级|作業|タスク|セッション|ログ|の|오늘|작업"
)
_NOT_SUBJECT = lazy(
    r"<!--.{0,200}?-->|\*\*|[(（\[][^()（）\[\]]{0,30}\d:\d\d[^()（）\[\]]{0,16}[)）\]]"
    r"|[(（]?\d{4}-\d\d-\d\d[)）]?|\d\d?:\d\d(?: (?:[AP]M|UTC|GMT|[A-Z][DS]?T)\b)*"
)
_REMARK = lazy(r"\([^()]*\)|[\W_]")
_MUSE_ENTRY = lazy(r"\[[^\]]{1,40}\] .*\(\d\d:\d\d\)")
_FEW_WORDS = lazy(r"(?![🔲⬜☐✅📡]|\[.?\])(?:[^\s:：.。!！?？,，、]{1,16}(?: |$)){1,3}")
_CLOCK_TIME = lazy(r"\d:\d\d")
_EMPHASIS = lazy(r"<!--.{0,200}?-->|[*`]|__")
_EXPLAINS = lazy(
    r"(?i)\W*(?:rationale|reasons?|why|context|background|consequences|理由|背景|原因"
    r"|причин[аы]|обоснование|контекст)\W*"
)
_BOLD_LEAD = lazy(r"\*\*[^*]{1,40}(?:[:：]\*\*|\*\*[:：])")
_CHECKLIST = lazy(
    r"check[ -]?list|(?<!待办)(?<!任务)清单|检查表|チェックリスト|체크리스트|чек-?лист"
)
_PRIORITY = lazy(r"(?:(?<![A-Za-z0-9])[PＰР]|^\W*p)([0-3０-３])(?![A-Za-z0-9]|\.\d)")
_MAY_BE_RANKED = lazy(r"[PＰРp][0-3０-３]")  # found ten times as quickly
_DATE = lazy(r"(?<!\d)(20\d\d)[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)")
# Not a link, a [[wikilink]], or the end of a word as in `pip install .[docs]`.
_TAG = lazy(r"[\[【［](?<![A-Za-z0-9.\[].)([^\[\]【】［］]{1,40})[\]】］](?![(\[])")
_SESSION = lazy(r"(?i)\W{0,6}([\w-]{1,40}) (?:session\b|会话)")


class Context(NamedTuple):
    """What a block inherits from the headings and label above it."""

    topic: str = ""  # next, done, decision, rejected, issue, notes, git, state, or none
    depth: int = 1  # the list depth at which the topic's items stand
    role: str = ""
    priority: int | None = None
    date: str = ""
    checklist: bool = False
    ignored: bool = False
    title: str = ""  # the first-level heading
    headings: tuple[str, ...] = ()  # the others, outermost first
    label: str = ""
    subject: str = ""  # the nearest of those that says what the text is about, as "Billing" does


def _title_words(title: str) -> str:
    plain = fold(_EMPHASIS.sub("", visible(title[:200]))).replace("’", "'")
    return _DECORATION.sub("", " ".join(plain.split()))


@lru_cache(maxsize=4096)
def topic_of(title: str) -> str:
    words = _title_words(title)
    found = _TOPIC.match(words)
    topic = found.lastgroup or "" if found else ""
    if topic in ("done", "next"):
        joined = map(_TOPIC.match, _JOINED_TOPICS.split(words))
        if {"done", "next"} <= {one.lastgroup for one in joined if one}:
            return "notes"  # it says both, so a plain bullet under it may be either
    if topic == "done" and (_ALSO_UNFINISHED.search(words) or denies_being_done(words)):
        return "notes"
    if topic in ("", "notes", "state") and _ENDS_IN_NEXT.search(words):
        return "next"
    if not topic and len(words) < 50 and _LOOKS_AHEAD.search(words):
        return "next"
    if topic == "next" and _ALL_DONE.search(words):
        return "done"
    return "" if topic == "next" and _FOLLOWS_UP_ON.match(words) else topic


def denies_being_done(title: str) -> bool:
    """As "Could not finish" does, under "Completed"."""
    return bool(_UNDONE.search(title[:200]))


def is_only_topic(title: str) -> bool:
    """True of "To do (3)", and not of "To do: call Ana"."""
    words = _title_words(title)
    found = _TOPIC.match(words)
    return bool(found and not _REMARK.sub("", words[found.end(found.lastgroup or 0) :]))


@lru_cache(maxsize=4096)
def subject_in(title: str) -> str:
    """What a heading is about: nothing, for "Next steps", "Tuesday" or "Session 2 (14:05)"."""
    title = _EMPHASIS.sub("", title[:200]).strip(":： ")
    if _MUSE_ENTRY.fullmatch(title):
        return ""
    if _RELEASE.fullmatch(title) and not _DATE.match(title):
        return title
    words = _title_words(title)
    if found := _TOPIC.match(words):
        words = _REMARK.sub(" ", words[found.end(found.lastgroup or 0) :])
        words = "" if _TOPIC.match(words.strip().removeprefix("and ")) else words
    return title if any(map(str.isalpha, _OCCASION.sub("", words))) else ""


def plain_subject(title: str) -> str:
    """For showing: without its date, time and marks."""
    words = _NOT_SUBJECT.sub("", title[:400])
    when, dash, rest = words.partition(" - ")
    return printable(
        shorten((rest if dash and not subject_in(when) else words).strip(" :：-–—|"), 80)
    )


def is_legend_title(title: str) -> bool:
    return len(title) < 40 and bool(_LEGEND.fullmatch(_title_words(title).rstrip(": ")))


def is_checklist(title: str) -> bool:
    return topic_of(title) != "next" and bool(_CHECKLIST.search(fold(title[:400])))


def outside_code(text: str) -> str:
    return " ".join(text.split("`")[::2]) if "`" in text else text


def priority_in(text: str) -> int | None:
    found = _MAY_BE_RANKED.search(text) and _PRIORITY.search(outside_code(text))
    return int(found[1]) if found else None


def date_in(text: str) -> str:
    found = _DATE.search(text)
    try:
        return date(*map(int, found.groups())).isoformat() if found else ""
    except ValueError:
        return ""


def role_tag(
    text: str, roles: Collection[str], others: Collection[str] = USUAL_ROLES
) -> tuple[str, str]:
    """The role that a `[role]` tag in `text` names, and the text without the tag."""
    for found in _TAG.finditer(text, 0, _TAGGED_CHARACTERS):
        role = fold(found[1].strip("* "))
        if (role in roles or role in others) and not text.count("`", 0, found.start()) % 2:
            return role, (text[: found.start()] + text[found.end() :]).strip()
    return "", text


def heading_role(title: str, roles: Collection[str]) -> str:
    """The role of `## [build] …` or `## BUILD Session 2: …`."""
    if role := role_tag(title, roles)[0]:
        return role
    if (found := _TAG.match(title)) and title.endswith(")") and title[-4:-3] == ":":
        return fold(found[1])  # muse wrote this, for a role whose file is gone or private
    session = _SESSION.match(title)
    return role_tag(f"[{session[1]}]", roles)[0] if session else ""


def walk(document: Document, roles: Collection[str]) -> Iterator[tuple[Block, Context]]:
    """Each block with its context. A heading's own words count toward its own."""
    inner = {-1: Context()}
    label: Context | None = None
    after_list = False
    for index, block in enumerate(document.blocks):
        context = inner.get(block.parent, inner[-1])
        if block.kind == "heading":
            if _MUSE_ENTRY.fullmatch(block.text):
                context = Context()  # what muse appends owes nothing to the log's title
            is_ranked = context.priority is not None or context.checklist
            if is_ranked and _tells_a_story(document.blocks[block.parent], roles):
                context = context._replace(priority=None, checklist=False)
            context = _under(context, block.text, 1)._replace(
                role=heading_role(block.text, roles) or context.role,
                title=block.text if block.level == 1 else context.title,
                headings=() if block.level == 1 else (*context.headings, block.text),
            )
            inner[index], label = context, None
        elif block.kind == "html" and not block.level and _marks_heading(document, index):
            context = inner[block.parent] = context._replace(ignored=True)
        elif _is_title_line(document.blocks, index):
            label, after_list = _under(context, block.text, 1, is_heading=False), False
        elif context.topic == "next" and (lead := _lead_of_other_topic(block)):
            label, after_list = _under(context, lead, 1, is_heading=False), False
        elif block.kind == "rule" or (block.kind == "line" and not block.level and after_list):
            label = _after_aside(context, block)
        elif label and (block.parent < 0 or document.blocks[block.parent].kind == "heading"):
            context = label
        if block.kind in ("item", "head"):
            after_list = True
            inner[index] = _inside_item(context, block)
        yield block, context


def _is_title_line(blocks: Sequence[Block], index: int) -> bool:
    """A label; or a few words, in any decoration or none, alone over a list."""
    block = blocks[index]
    if block.kind != "line" or block.level:
        return False
    if is_label(block.text):
        return True
    is_alone = not (
        index and blocks[index - 1].kind == "line" and blocks[index - 1].end == block.start
    )
    is_over_list = index + 1 < len(blocks) and blocks[index + 1].kind == "item"
    return is_alone and is_over_list and bool(_FEW_WORDS.fullmatch(block.text))


def _after_aside(context: Context, block: Block) -> Context | None:
    """Once prose has broken into a list of finished work, what follows may be anything."""
    return context._replace(topic="notes") if context.topic == "done" and block.text else None


def _lead_of_other_topic(block: Block) -> str:
    """As in "**Decisions:** two today". A note or a status may well lead in to the steps."""
    found = _BOLD_LEAD.match(block.text) if block.kind == "line" and not block.level else None
    return found[0] if found and topic_of(found[0]) in ("done", "decision", "rejected") else ""


def _tells_a_story(heading: Block, roles: Collection[str]) -> bool:
    """An entry's title, such as "Fixed the P0 crash", says nothing of the sections under it."""
    title = heading.text[:400]
    return bool(_CLOCK_TIME.search(title) or heading_role(title, roles))


def _marks_heading(document: Document, index: int) -> bool:
    """The ignore marker on a line of its own, right under a heading."""
    block = document.blocks[index]
    return index > 0 and block.parent == index - 1 and has_marker(block.text, "ignore")


def _inside_item(context: Context, block: Block) -> Context:
    if has_marker(block.text, "ignore"):
        return context._replace(ignored=True)
    is_group = block.end > block.own_end and block.kind == "item" and is_label(block.text)
    if is_group and (topic_of(block.text) or priority_in(block.text) is not None):
        return _under(context, block.text, block.level + 1, is_heading=False)
    return context


def _under(outer: Context, title: str, depth: int, *, is_heading: bool = True) -> Context:
    own = _set_by(title)
    # With no subject, as in "✅ Tasks", the tick is an ornament.
    is_ticked = is_heading and title[:1] == "✅" and own.subject and not _STILL_AHEAD.search(title)
    is_aside = (outer.topic == "done" and denies_being_done(title)) or (
        outer.topic == "decision" and _EXPLAINS.fullmatch(title[:40])
    )
    inherited = "notes" if is_aside else outer.topic
    return outer._replace(
        topic=own.topic or ("done" if is_ticked else inherited),
        depth=depth,
        label="" if is_heading else title,
        subject=own.subject or outer.subject,
        priority=outer.priority if own.priority is None else own.priority,
        date=own.date or outer.date,
        checklist=outer.checklist or own.checklist,
        ignored=outer.ignored or own.ignored,
    )


@lru_cache(maxsize=4096)
def _set_by(title: str) -> Context:
    return Context(
        topic=topic_of(title),
        subject=subject_in(title),
        # "P0+P1 pipeline" names parts, and ranks nothing.
        priority=priority_in(title) if len(set(_PRIORITY.findall(title))) < 2 else None,
        date=date_in(title),
        checklist=is_checklist(title),
        ignored=has_marker(title, "ignore") or is_legend_title(title),
    )
