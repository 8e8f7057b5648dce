"""What a heading or bold label says about the text under it."""

from collections.abc import Collection, Iterator
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from muse_cli.text.document import Block, Document, has_marker
from muse_cli.text.patterns import lazy
from muse_cli.text.words import fold

# A tag with one of these names is a role's even where that role has no file.
USUAL_ROLES = ("build", "qa", "growth", "gm", "strategy", "ops", "research", "fundraise")

_TOPIC_WORDINGS = {
    "next": (
        r"(?:immediate |suggested |recommended |possible )?next"
        r"(?:[ -](?:steps?|actions?|up|time|session|tasks?|priorities))?|up next|what'?s next"
        r"|pending(?: items| tasks| work)?|(?:open |remaining )?to[ -]?do(?:'?s| list| items)?"
        r"|open (?:items|tasks|work|loops|threads)|remaining(?: work| tasks| items)?"
        r"|(?:plans? )?(?:for )?tomorrow(?:'s)?(?: focus| plans?| priorities| tasks)?"
        r"|follow[ -]?ups?(?: items| actions| needed)?|action items|still (?:open|to do)|backlog"
        r"|outstanding(?: items| tasks| work)?|unfinished(?: work)?"
        r"|(?:下一?步|后续|後續|接下来)(?:计划|計劃|行动|工作|任务|建议|步骤|事项|待办)?"
        r"|(?:今日|明日|当前)?待[办辦](?:事项|事項|任务|清单|列表)?"
        r"|(?:待完成|未完成|待处理|待跟进)(?:事项|任务)?"
        r"|明[日天](?:计划|計劃|重点|任务)"
        r"|次の(?:ステップ|アクション|タスク)|(?:次回|次に|明日)?やること"
        r"|未完了(?:タスク)?|残タスク|明日の予定"
        r"|다음 ?(?:단계|작업|할 ?일)|(?:내일 )?할 ?일|남은 작업"
        r"|(?:следующие|дальнейшие) шаги|что дальше|планы? на завтра"
        r"|próximos pas+os|nächste schritte|prochaines étapes"
    ),
    "done": (
        r"(?:work |tasks? |recently )?(?:completed?|done|finished|shipped|accomplished)"
        r"(?: today| work| tasks| items| this session)?"
        r"|accomplishments|what (?:was done|(?:i|we) did)"
        r"|(?:今日|今天|本次)?已?完成(?:的?(?:事项|工作|任务|内容|里程碑))?"
        r"|完了(?:した)?(?:タスク|事項|こと)?"
        r"|やったこと|완료(?:된? ?(?:작업|항목))?|сделано|выполнено|завершено|erledigt|terminé"
    ),
    "decision": (
        r"(?:key |technical |design )?decisions?(?: made| log)?|decided"
        r"|(?:关键|重要|技术)?(?:决策|决定|決策)(?:记录)?"
        r"|決定(?:事項)?|결정(?: ?사항)?|решения|решение"
    ),
    "rejected": (
        r"rejected(?: options| ideas| approaches| alternatives)?|ruled out|dead ends"
        r"|what didn'?t work|failed approaches|[被已]?否[决決](?:的?方案)?|放弃的方案"
        r"|却下(?:した案)?"
        r"|기각|отклонено"
    ),
    "issue": (
        r"(?:known |open )?(?:issues?|problems?|bugs?|errors?|failures?|blockers?|blocked"
        r"|incidents?)"
        r"(?: found| encountered| hit)?|gotchas"
        r"|(?:遇到的?|发现的?|已知|遗留)?(?:问题|問題)(?:记录|点)?"
        r"|踩坑(?:记录)?|阻塞|错误|故障|課題|문제(?:점)?|이슈|проблемы|ошибки"
    ),
    "notes": (
        r"notes?|context|background|references?|summary|lessons?(?: learned)?|learnings"
        r"|备注|说明|背景|总结|用户反馈|跨对话上下文|メモ|메모|заметки"
    ),
    "git": r"git|files (?:changed|modified)",
    "state": (
        r"(?:current |project |latest )?(?:state|status)|current (?:focus|version|sprint|work)|now"
        r"|in progress|where we are|(?:当前|目前|项目|最新|當前)?(?:状态|狀態|现状|进度|进展)"
        r"|当前(?:版本|重点)"
        r"|进行中|現在の(?:状態|状況)|現状|현재 ?상[태황]|текущее состояние|текущий статус|статус"
    ),
}
_TOPIC = lazy(
    "(?:"
    + "|".join(f"(?P<{topic}>{wordings})" for topic, wordings in _TOPIC_WORDINGS.items())
    + r")(?:$|\s*[(:/&,—–【\[、与和]| - | (?:for|and) |[^\w\s.'-]| [^\w\s]| \d{4}-)"
)
_DECORATION = lazy(
    r"^(?:[\W_]|\d{1,2}[.)、](?!\d)|\d\ufe0f?\u20e3"
    r"|[一二三四五六七八九十]、|p[0-3]\b)*+"
)
_EMPHASIS = lazy(r"<!--.{0,200}?-->|[*`]|__")
_LABEL = lazy(r"[^\w*]{0,6}(?:(\*\*|__)(?:(?!\1).){1,80}\1[\s:：]*(?:\(.{0,60}\):?)?|.{1,40}[:：])")
_CHECKLIST = lazy(
    r"check[ -]?list|(?<!待办)(?<!任务)清单|检查表|チェックリスト|체크리스트|чек-?лист"
)
_PRIORITY = lazy(r"(?:(?<![A-Za-z0-9])[PＰ]|^\W*p)([0-3０-３])(?![A-Za-z0-9]|\.\d)")
_DATE = lazy(r"(?<!\d)(20\d\d)[-/.年](\d\d?)[-/.月](\d\d?)(?!\d)")
_TAG = lazy(r"[\[【［]([^\[\]【】［］]{1,40})[\]】］](?![(\[])")
_SESSION = lazy(r"(?i)\W{0,6}([\w-]{1,40}) (?:session|会话)\b")


class Context(NamedTuple):
    """What a block inherits from the headings and label above it."""

    topic: str = ""  # next, done, decision, rejected, issue, notes, git, state, or none
    depth: int = 1  # the list depth at which the topic's items stand
    role: str = ""
    priority: int | None = None
    date: str = ""
    checklist: bool = False
    ignored: bool = False


@lru_cache(maxsize=4096)
def topic_of(title: str) -> str:
    words = _DECORATION.sub("", fold(_EMPHASIS.sub("", title[:200])).replace("’", "'"))
    found = _TOPIC.match(" ".join(words.split()))
    return found.lastgroup or "" if found else ""


def is_label(text: str) -> bool:
    """A line that acts as a heading: all bold, or short and ending in a colon."""
    return len(text) < 160 and bool(_LABEL.fullmatch(text.partition("<!--")[0].rstrip()))


def is_checklist(title: str) -> bool:
    return topic_of(title) != "next" and bool(_CHECKLIST.search(title.lower()))


def outside_code(text: str) -> str:
    return " ".join(text.split("`")[::2]) if "`" in text else text


def priority_in(text: str) -> int | None:
    found = _PRIORITY.search(outside_code(text))
    return int(found[1]) if found else None


def date_in(text: str) -> str:
    found = _DATE.search(text)
    try:
        return date(*map(int, found.groups())).isoformat() if found else ""
    except ValueError:
        return ""


def role_tag(text: str, roles: Collection[str]) -> tuple[str, str]:
    """The role that a `[role]` tag in `text` names, and the text without the tag."""
    for found in _TAG.finditer(text):
        role = fold(found[1].strip("* "))
        if (role in roles or role in USUAL_ROLES) and not text.count("`", 0, found.start()) % 2:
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
            context = _under(context, block.text, 1)
            context = context._replace(role=heading_role(block.text, roles) or context.role)
            inner[index], label = context, None
        elif block.kind == "html" and not block.level and _marks_heading(document, index):
            context = inner[block.parent] = context._replace(ignored=True)
        elif block.kind == "line" and not block.level and is_label(block.text):
            label, after_list = _under(context, block.text, 1, is_heading=False), False
        elif block.kind == "rule" or (block.kind == "line" and not block.level and after_list):
            label = None
        elif label and (block.parent < 0 or document.blocks[block.parent].kind == "heading"):
            context = label
        if block.kind in ("item", "head"):
            after_list = True
            inner[index] = _inside_item(context, block)
        yield block, context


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
    priority = priority_in(title)
    topic = topic_of(title)
    if not topic and is_heading and title.startswith("✅"):
        topic = "done"
    return outer._replace(
        topic=topic or outer.topic,
        depth=depth,
        priority=outer.priority if priority is None else priority,
        date=date_in(title) or outer.date,
        checklist=outer.checklist or is_checklist(title),
        ignored=outer.ignored or has_marker(title, "ignore"),
    )
