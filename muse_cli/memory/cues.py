"""The words by which a line or a heading says what it is: a rule, a lesson, a problem."""

from functools import lru_cache

from muse_cli.memory.kinds import Kind
from muse_cli.text.patterns import lazy

# What a heading or label calls the lines under it.
_TITLES = {
    Kind.RULE: (
        r"\b(?:rules?|polic(?:y|ies)|conventions?|constraints?|principles?|guardrails?|governance"
        r"|preferences?|corrections?|non-negotiables?|standing orders?|don'?ts|user feedback)\b"
        r"|规则|規則|铁律|约定|约束|规范|原则|禁止|偏好|纠正|用户反馈|ルール|方針|制約|규칙|원칙"
        r"|правил|принцип|предпочтени|ограничени"
    ),
    Kind.LESSON: (
        r"\b(?:lessons?|learn(?:ings?|ed|t)|takeaways?|pitfalls?|gotchas?|insights?|root cause)\b"
        r"|教训|教訓|经验|根因|根本原因|学び|学んだ|気づき|注意点|교훈|배운|урок|вывод"
    ),
}
# What a line says of itself.
_RULE = lazy(
    r"(?i)(?:^\W*|[:.;!—–→] |\*\* ?|, )(?:never|always|do not|don'?t|avoid)\b"
    r"(?! (?:have|know|need))"
    r"|\b(?:must|mandatory|forbidden|not allowed|from now on|going forward|prefers|corrected me"
    r"|should (?:always|never)|(?:asked|told|said)(?: me| us)? (?:not|never) to)\b"
    r"|必须|必須|禁止|不得|不要|不许|严禁|不允许|不可(?![用能以达])|一律|务必|今后|永远|明确要求|纠正"
    r"|必ず|しないこと|すること\W*$|てはいけ|今後は|반드시|금지|하지 ?[마말]|항상"
    r"|\b(?:никогда|всегда|нельзя|обязательно|запрещ\w+|впредь|предпочитает)\b"
)
_LEAD = lazy(r"([^:：]{2,30})[:：]\**\s*\S")


@lru_cache(maxsize=4096)
def titled_kind(title: str) -> Kind:
    """As in "Lessons learned", or "Rules for deploys"."""
    found = _TITLE.search(title[:120])
    return Kind(found.lastgroup or "") if found else Kind.TEXT


def worded_kind(text: str) -> Kind:
    """As in "Lesson: warm the cache first", or "Never push to main"."""
    lead = _LEAD.match(text)
    if lead and (kind := titled_kind(lead[1])):
        return kind
    return Kind.RULE if _RULE.search(text[:600]) else Kind.TEXT


_TITLE = lazy("(?i)" + "|".join(f"(?P<{kind}>{words})" for kind, words in _TITLES.items()))
