"""Words that carry little of a question's meaning."""

from muse_cli.text.stems import stem


def _listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


STOP_WORDS = _listed("""
    a about above after again ago all also am an and any anything are aren as at be because been
    before being between both but by can could couldn d did didn do does doesn doing don during
    each either else ever for from had has hasn have haven having he her here hers herself him
    himself his how i if in into is isn it its itself just ll m many me might mine much must my no
    nor not of on onto or other our ours please re s shall she should shouldn so some something
    such t than that the their theirs them then there these they this those to too until us ve
    very was wasn we were weren what whats when where whether which while who whom whose why will
    with would wouldn yet you your yours
    across against along among anybody anyone around per somebody someone though toward upon via
    и в на с по о об к у из за для не что как где когда почему кто мы я это ли
    el la los las de del que por para una le les des du est une pour und der die das ist wir
""")

# They frame a question ("which library do we use"), and an answer seldom repeats them.
LIGHT_WORDS = frozenset(
    map(
        stem,
        _listed("""
        actually already anymore approach bad big come current currently end exactly find found get
        give go good handle happen instead kind know last latest library like likely live long look
        make mean mention need new now often old one option out over put reason recent recently
        remember remind right run same say see set show sort still stuff supposed take tell thing
        think time today tool try type up use usually want way work
        command detail format method name number place policy process provider result rule service
        status stop strategy system url value vendor version wrong
        """),
    )
)

# Longest first where one starts another. They are cut out of a run before it is paired.
UNSPACED_STOP_WORDS = """
    为什么 為什麼 什么时候 怎么样 怎么办 是不是 有没有 能不能 要不要 可不可以 多长时间 什么 什麼
    怎么 怎麼 怎样 如何 为啥 为何 哪些 哪个 哪里 哪儿 哪家 哪种 哪天 多少 多久 几点 几个
    是否 我们 咱们 你们 他们 这个 那个 这些 那些 这次 那次 一下 关于 现在 目前 当前 当初
    当时 以前 之前 后来 最后 最近 已经 还有 还是 可以 应该 需要 请问 到底 一般 时候 事情
    东西 告诉 这边 那边 自己 手头 眼下 有啥 哪一
    について ですか ますか でした ました どうして なぜ 무엇 어떻게 언제 어디
""".split()  # noqa: SIM905
# Alone they mean little, but they also occur in words (用户, 目的), so they stay in pairs.
UNSPACED_STOP_CHARACTERS = frozenset(
    "的了吗呢吧啊呀么是在有和与或及把被给对从到我你他她它们这那哪谁啥个些就都也还又再才不没要能会该"
    "一两张条次种点带用做着过得地上下里中为让去来很最几多事何"
    "은는이가을를의에도로"
)
UNSPACED_LIGHT_WORDS = """
    方案 办法 方式 方法 信息 情况 内容 原因 命令 规则 工具 遇到 发现 保证 处理 使用 采用
    出现 发生 一起 问题 功能 服务 具体 相关
    结果 策略 流程 机制 系统 地方 名字 标准
""".split()  # noqa: SIM905
