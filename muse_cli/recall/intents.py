"""What kind of answer a question wants, where its wording says so and no passage would."""

from collections.abc import Mapping, Sequence
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from muse_cli.recall.everyday_words import CHATTER, SPECIFIC
from muse_cli.recall.prompts import is_character, kind_of
from muse_cli.recall.query import Concept, Query, parse_query
from muse_cli.recall.vocabulary import STOP_WORDS
from muse_cli.text.search_terms import Form, runs, words

ABOUT_THE_PRESENT = ("handoff", "directives", "work", "version", "blockers", "priority", "status")

# The first kind that has a cue wins. Cues are cut out, and what remains is the subject.
_CUES = {
    "history": (
        "why|how come|decide|decided|decision|decisions|reject|rejected|cause|caused|causes"
        "|causing|happened|what did we|what did i"
        "|为什么|为啥|为何|决定|决策|否决|根因|原因|怎么定|当初|なぜ|どうして|왜"
    ),
    "time": "when is|when are|when does|when do|when will|什么时候|何时|哪天",
    "handoff": "leave off|left off|was i doing|were we doing|上次做到|做到哪",
    "directives": "directives|directive|指令",
    "work": (
        "left to do|to do|to-do|to-dos|todo|todos|open items|open item|open tasks|open task|tasks"
        "|task|work on|next steps|next step|next|remaining|remains"
        "|what is left|still open|unfinished|outstanding|pending|backlog"
        "|待办|没做完|没做|未完成|还剩|剩下|还差|下一步|接下来|要做|任务|タスク|할 일"
    ),
    "version": (
        "version|what release|which release|latest release|current release"
        "|版本号|版本|バージョン|버전"
    ),
    "blockers": (
        "blocked|blockers|blocker|blocking|stuck|waiting on|waiting for|what blocks|held up"
        "|holding up|holding us up|holding us back"
        "|阻塞|卡住|卡在|卡点|卡着|挡住|阻碍|在等|ブロッカー"
    ),
    "priority": (
        "top priority|highest priority|priorities|priority|most important|most urgent|urgent|focus"
        "|focused|focusing|working on|p0|p1|最要紧|最重要|最紧急"
        "|最优先|最高优先级|优先级|首要|重点|在忙|在做|優先"
    ),
    "status": (
        "where do we stand|where are we|status|state|healthy|health|passing|passed|pass"
        "|failing|green|ok|okay"
        "|stable|doing|going|stand|progress|状态|状况|进展|进度|怎么样|正常|稳定|通过|过了"
        "|状態|상태"
    ),
    "detail": ("how do|how does|how to|how should|how can|where|who|怎么|如何|在哪|哪些|谁"),
}
_ALSO_CUT = {
    "work": "waiting",
    "directives": _CUES["work"] + "|waiting",
    # Status lines say "QA PASS" or "healthy", seldom of what.
    "status": "tests|test|ci|environment|测试|环境",
}
_LAST_SESSION = "last session|previous session|last handoff|last time|上一次会话|上次会话|上次|上回"
_DOINGS = (
    *("change", "changed", "changes", "done", "finish", "finished", "completed", "accomplished"),
    *("progress", "since", "summary", "summarise", "summarize", "recap", "做", "干", "改"),
)
_DEEDS = {
    "found": "find|found|report|reported|discover|discovered|flag|flagged|say|said|发现|見つけ",
    "did": "did|has done|have done|done|been doing|做了|干了",
}
# They add nothing to a question about the present.
_FILLER = (
    "right now|at the moment|currently|current|now|today|latest|project|overall|things|thing|team"
    "|role|roles|everyone|each|main|top|number|at|running|work|open|still|项目|整体|今天|角色"
)


class Intent(NamedTuple):
    kind: str  # a key of _CUES, or empty
    subject: str  # the question without the cues and the roles
    roles: list[str]  # those that it names


def read_intent(question: str, titles: Mapping[str, str]) -> Intent:
    """`titles` has each role file's title, which may name the role or the project."""
    text = _spaced(question)
    if text.endswith("如何 "):  # at the end it asks how a thing is, not how to do it
        text = text.removesuffix("如何 ") + "怎么样 "
    named = [role for role in titles if _cue(role) in text]
    kind = next((kind for kind, cues in _CUES.items() if _without(text, cues) != text), "")
    if kind not in ABOUT_THE_PRESENT:
        return Intent(kind, question, named)
    if kind == "status" and has_cue(_without(text, _CUES[kind]), "detail"):
        return Intent("detail", question, named)  # "how do I mark a test as passing?"
    cues = [_CUES[kind], _ALSO_CUT.get(kind, _CUES["status"]), _FILLER, *named]
    subject = _without(text, "|".join(cues))
    aliases = {role: _named_in(subject, title) for role, title in titles.items()}
    called = [role for role, names in aliases.items() if names]
    if called:
        subject = _without(subject, "|".join(name for role in called for name in aliases[role]))
    return Intent(kind, subject, named or (called if len(called) == 1 else []))


def subject_kind(subject: Sequence[Concept]) -> int:
    """The commonness of its most telling word. Everyday words may be only a way of asking."""
    telling = [one for one in subject if not one.is_light]
    kinds = [
        SPECIFIC if one.is_proper else kind_of(one) for one in telling if not is_character(one.word)
    ]
    # One character alone is seldom a subject.
    kinds += [
        min(kind_of(one), kind_of(other))
        for one, other in pairwise(telling)
        if is_character(one.word) and Form(one.word + other.word) in one.forms
    ]
    return max(kinds, default=CHATTER)


def asks_for_last_session(question: str, today: date) -> bool:
    text = _spaced(question)
    rest = _without(text, _LAST_SESSION)
    return rest != text and _asks_only_what_happened(
        parse_query(rest, today, keep_stop_words=False)
    )


def asks_what_a_role_did(question: str, roles: Sequence[str], today: date) -> str:
    """ "found" or "did", if it names one role and asks no more than that; else empty."""
    text = _spaced(question)
    deed = next((deed for deed, cues in _DEEDS.items() if _without(text, cues) != text), "")
    if len(roles) != 1 or not deed:
        return ""
    rest = _without(
        text, "|".join([*_DEEDS.values(), roles[0], _FILLER, "issues|problems|bugs|问题"])
    )
    return deed if _asks_only_what_happened(parse_query(rest, today, keep_stop_words=False)) else ""


def whose_deed(question: str, roles: Sequence[str]) -> str:
    """The role of "what did qa find about the importer?"; else empty."""
    text = _spaced(question)
    return roles[0] if len(roles) == 1 and _without(text, _DEEDS["found"]) != text else ""


def as_about_its_period(query: Query) -> Query:
    """ "What changed yesterday?" asks for that day, not for the word "changed"."""
    if query.period and query.period.is_relative and _asks_only_what_happened(query):
        return query._replace(concepts=[one._replace(is_light=True) for one in query.concepts])
    return query


def _asks_only_what_happened(query: Query) -> bool:
    return all(
        one.is_light or one.is_optional or one.word.lower() in _DOINGS for one in query.concepts
    )


def has_cue(text: str, kind: str) -> bool:
    spaced = _spaced(text)
    return _without(spaced, _CUES[kind]) != spaced


def _named_in(text: str, title: str) -> list[str]:
    names = (word for run, _ in runs(title.lower()) for word in words(run))
    return [
        name for name in names if len(name) > 1 and name not in STOP_WORDS and _cue(name) in text
    ]


def _spaced(text: str) -> str:
    """In lower case, with a space on both sides of every word and run."""
    text = text.replace("’", "'").replace("'s ", " is ")
    chunks = (chunk.strip("?!.,:;\"'()") for run, _ in runs(text.lower()) for chunk in run.split())
    return f" {' '.join(filter(words, chunks))} ".replace("=", " ")


def _cue(cue: str) -> str:
    return f" {cue} " if cue.isascii() else cue


def _without(text: str, cues: str) -> str:
    for cue in cues.split("|"):
        text = text.replace(_cue(cue), " ")
    return text
