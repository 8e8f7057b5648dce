"""Words that carry little of a question's meaning, and words that stand for each other."""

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

# One group a line. A word matches the others of its group, at a discount.
_SYNONYMS = """
    decide choose pick agree settle 决定 决策 选择 选定 敲定 決定 결정
    reject discard abandon decline 否决 放弃 拒绝 排除 却下 기각
    remove delete drop erase purge 删除 删掉 移除 去掉 清理 下线
    rollback revert undo 回滚 回退 撤销
    deploy release ship rollout 部署 发布 上线 发版
    bug defect 缺陷
    issue problem trouble 问题
    error exception fail 错误 报错 异常 失败
    incident outage downtime 故障 事故 宕机
    fix repair resolve solve mend 修复 解决 修好
    cause culprit 原因 根因
    flaky intermittent unstable 不稳定 偶发 偶现
    slow latency sluggish 耗时 延迟 很慢
    fast quick speed
    big large biggest largest huge
    small smallest tiny
    limit cap maximum max quota 上限 限制 最多 最大
    minimum min least 下限 最少 最小
    threshold 阈值 门槛
    duplicate twice double 重复 两次
    customer client 客户
    database db 数据库
    config configuration setting 配置 设置
    auth authentication login signin 登录 认证 鉴权
    secret credential password 密钥 凭据 密码
    doc documentation 文档
    repo repository 仓库
    prod production 线上 生产
    staging preprod 预发
    env environment 环境
    dependency dep package 依赖
    cert certificate 证书
    kubernetes k8s
    postgres postgresql
    javascript js
    typescript ts
    url address domain hostname 地址 域名 网址
    directory folder dir 目录 文件夹
    store save keep persist retain 存储 保存 保留 存放
    start begin launch 开始 启动
    finish complete 完成 做完
    deadline due 截止 期限
    stop halt pause 停止 暂停
    change switch replace migrate move 改用 换成 替换 迁移
    upgrade update bump 升级 更新
    create add 新增 添加 创建
    check verify validate 检查 验证 校验
    alert alarm notify 告警 报警 通知
    cost price fee 费用 价格 成本
    buy purchase
    owner responsible maintainer 负责
    vendor provider supplier 供应商 服务商
    allow permit 允许
    forbid ban prohibit 禁止 不许
    expire expiry ttl timeout 过期 超时 到期
    email mail 邮件
    image picture photo pic 图片 照片
    convention guideline 约定 规范 惯例
    argument arg
    parameter param 参数
    performance perf 性能
    crash panic 崩溃 闪退
    hang freeze stall 卡死
    enable activate 开启 启用
    disable deactivate 关闭 禁用
    reduce decrease lower 降低 减少
    increase raise 提高 增加
    reproduce repro 复现 重现
    child kid
    mother mom mum
    father dad
    movie film
    trip travel journey
    job career
"""


def synonyms(word: str) -> list[str]:
    """Other words for `word`, in its own language and the others."""
    start, wanted = " " + stem(word)[:3], stem(word)
    return [
        other
        for line in _SYNONYMS.split("\n")
        if (start in line or f" {word}" in line) and wanted in map(stem, line.split())
        for other in line.split()
        if stem(other) != wanted
    ]


def unspaced_words_with_synonyms(run: str) -> list[str]:
    return [word for word in _SYNONYMS.split() if word in run]
