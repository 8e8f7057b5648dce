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
        r"\b(?:lessons?|learn(?:ings|ed|t)|key learning|takeaways?|pitfalls?|gotchas?|root cause)\b"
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
_GIVES_A_REASON = lazy(
    r"(?i)\b(?:because|since|instead of|rather than|so that|otherwise|unless|until|only)\b"
    r"|→|因为|否则|改为|而不是|ため|때문|потому|вместо"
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
    return Kind.RULE if is_command(text) else Kind.TEXT


def gives_a_reason(text: str) -> bool:
    """Or a condition, or what it takes the place of."""
    return bool(_GIVES_A_REASON.search(text[:600]))


def is_command(text: str) -> bool:
    return bool(_RULE.search(text[:600]))


_TITLE = lazy("(?i)" + "|".join(f"(?P<{kind}>{words})" for kind, words in _TITLES.items()))

_STILL_OPEN = lazy(
    r"(?i)\b(?:still (?:to-?do|needs?|open|pending|waiting|blocked|broken|fail\w+|missing|un\w+ed"
    r"|(?:does|is|ca|wo)n'?t)|not (?:yet \w+ed|implemented)|(?:has|have)n'?t [^.]{1,40} yet"
    r"|awaiting|waiting (?:for|on)|standing by for|blocked (?:on|by)|(?:is|are) pending"
    r"|pending (?:after|until|approval|review)|needs (?:an? |to be )?"
    r"(?:updat|review|investigat|verif|follow|decision|approval|fixing|fixed)\w*)\b"
    r"|(?:^|[.,;—(] ?|- )[Nn]eeds? \S|^\W*remaining \w[^:.]{0,30}:\W+\w|\b(?-i:TODO|TBD)\b(?!\.\w)"
    r"|^\W*(?:fix|action|follow-up) (?:needed|required)"
    r"|等待\w|待\w{0,6}(?:确认|提供|处理|修复|补充)|需要?\w{0,6}(?:提供|处理|配置|确认|安装|重新)"
    r"|尚未|还没有?(?:配|完成|解决)|未(?:配置|解决|实现)"
    r"|未(?:対応|着手|実装|解決|確認|設定)|要(?:対応|確認|調査|修正)|待ち|保留中|(?:する|の)予定|が必要"
    r"|대기 ?중|ожида(?:ет|ем|ние)|\bжд[её][мт]|\b(?:ещ[её]|пока) не\b"
    r"|(?<!не )\b(?:нужно|надо|осталось|требуется) \w+(?:ть|ти|чь)"
)
_CITED = lazy(r'`[^`]*+`|"[^"]{1,40}"')  # names a thing, and tells nothing
_OUTSTANDING_TITLE = lazy(
    r"(?i)\bto (?:fix|investigate|verify)\b|\btech(?:nical)? debt|\bactionable\b|^\W*deferred\b"
    r"|技术债|技術的負債|техдолг|блокиру"
)
_UNSOLVED_TITLE = lazy(
    r"(?i)known|open|remaining|outstanding|unresolved|block|已知|遗留|未解决|阻塞|既知|известн"
    r"|ブロッカー|卡点|блок|открыт"
)
_FINISHED = lazy(
    r"(?i)(?<!not )(?<!be )(?<!n't )(?<!yet )\b(?:done|fixed|merged|shipped|deployed|completed?"
    r"|finished|resolved|implemented|added|abandoned|dropped|cancell?ed|scrapped|gave up"
    r"|no longer need\w*|not needed|won'?t do|decided (?:against|not to)"
    r"|(?<!не )(?:сдела[лн]|исправ(?:ил|лен)|заверш|готово|отмен|отказал)\w*)\b"
    r"|✅|已(?:完成|修复|解决|部署|上线|合并|取消)|(?<![未待])完成|放弃|不再需要|(?<!未)完了|済み|中止"
    r"|(?<!미)완료|취소"
)


def tells_of_open_work(text: str) -> bool:
    """As in "Still waiting for the vendor's key"."""
    return bool(_STILL_OPEN.search(_CITED.sub("…", text[:600]))) and "✅" not in text[:600]


def names_unsolved_problems(title: str) -> bool:
    """As "Known issues" does. Under a bare "Issues", most were met and mended."""
    return bool(_UNSOLVED_TITLE.search(title[:120]))


def lists_open_work(title: str) -> bool:
    """As "Still waiting" or "Tech debt" does."""
    return tells_of_open_work(title) or bool(_OUTSTANDING_TITLE.search(title[:120]))


def tells_of_ended_work(text: str) -> bool:
    """Finished or given up."""
    return bool(_FINISHED.search(text[:600])) and not tells_of_open_work(text)


_ROUTINE_TITLE = lazy(
    r"(?i)^[\W\d]*(?:\w+ ){0,2}(?:heartbeats?|cron(?: job| run| output)?|health[ -]?checks?"
    r"|auto(?:matic|mated)?[ -]?(?:backup|sync|save|report)|(?:hourly|nightly|scheduled) \w+)"
    r"(?: checks?| logs?| report)?(?:$|\s*[^\w\s]|\s\d)"
    r"|心跳|(?:增量|自动|定时)备份|巡检|定期(?:実行|チェック)|ハートビート"
)


@lru_cache(maxsize=4096)
def is_routine_title(title: str) -> bool:
    """Of a report that a scheduled job writes."""
    return bool(_ROUTINE_TITLE.search(title[:120]))
