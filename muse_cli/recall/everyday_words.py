"""Words that any prompt to a coding agent may hold, whatever the project.

A small memory cannot tell by its own counts that "function" says less than "invoice": both may
occur once.
"""

from functools import cache

from muse_cli.text.stems import english_stems, stem

CHATTER, COMMON, SPECIFIC = range(3)

# Talk to the agent, and the routine of editing.
_CHATTER = """
 actually add ahead almost already alright always annoy another answer anyway apply ask away
 awesome back bad begin below best better bit bug call cannot carry change check clean clear code
 come comment commit continue cool correct could create current describe diff difference different
 directory do done easier easy edit else enough even every everything exactly example explain few
 file fine finish first fix folder full function get git give go gonna good got great guess happen
 hello help here hey hi hmm idea implement instead keep kind know last later leave less let like
 line little look lot make maybe mean meant method mind more most move name need never new next
 nice nope nothing now ok okay old once one only open out over perfect please pls pr pretty
 previous probably problem proceed push put question quick quickly quite rather read ready really
 remove rest right run same say second see seem several show similar simple since small someone
 sorry sound start step still stop stuff suggest summarise summarize summary sure take tell test
 thank thing think third though three through tidy today tomorrow top try two typo undo unused up
 update use variable wait want way well work write wrong yeah yep yes yesterday
 好的 继续 可以 谢谢 看看 看下 一下 一点 帮我 帮忙 麻烦 这样 那样 这里 那里 这段 刚才 然后 另外
 直接 好像 不对 不错 不行 意思 问题 代码 文件 函数 方法 变量 注释 测试 提交 推送 修改 改成 改为
 改回 加上 添加 增加 删除 删掉 去掉 运行 执行 检查 解释 说明 总结 完成 做完 开始 实现 处理 区别
 例子 简单 清楚 看起 起来 以后 记得 两个 三个 几个 一次 再试 试试 知道 觉得 感觉 怎么 什么 目录
 当前 今天 明天 昨天 修复 更新 一直 一些 所有 全部 这么 没有 不要 不是 不能 出来 回去 效果 单测
 新的 里面 上面 下面 顺便 先别 稍等 辛苦
"""

# Plain English and Chinese, and the terms that all programs share.
_COMMON = """
 able accept access across action active allow alone along app appear application approach argument
 around array assert async available avoid await base basic behavior behaviour behind big block
 blue body bold boolean bottom box branch break bring broken build bullet bump button case catch
 cause center centre character class click client close color colour column command compare compile
 complete component condition config configuration console const constant contain content context
 convert copy corner count cover crash css cut dark data date day debug decide default define
 delete dependency design detail develop dict dictionary disable display doc docstring document
 double down draft drop due duplicate early edge element empty enable end english entry environment
 error event ever exception exist expect extra extract fail failure false far fast feature feel
 field figure fill filter final find five flag follow font form format forward found four free
 front further general generate global green group half hand handle handler hard head header
 heading helper hide high hint hold home hour html icon id ignore image import important improve
 include increase indent indentation index info information inline input inside install int integer
 interface issue item join json key label language large late latest layout lead learn left length
 level library light limit link lint linter list load local lock log logic long loop low lunch main
 major manual many map mark markdown match matter max merge message middle minor minute miss
 mistake mode model module moment month morning multiple near nest night none normal note null
 number object off often operator option order original output outside own package padding page
 paragraph parameter parse part pass paste path pattern people person pick piece place plain plan
 play point possible prefer present print private process program project proper property provide
 public pull python query random range raw reach readable readme real reason rebase recent red
 reduce refactor reference regex release rename repeat replace repo report repository request
 require reset resolve response restart result retry return revert review rewrite root round row
 rule safe save screen script search section select send sense sentence separate server service set
 setting setup shell short side simplify single size skip slow sort source space special spell
 split stack standard stash state statement status stay stick store string structure style suite
 support switch syntax system tab table tag task team template temporary ten terminal text throw
 time tiny title todo together tool total touch trace track translate true tuple turn twice type
 under understand unit until usage user usual util valid value version view warn warning watch week
 whole wide width window within without word wrap yaml year zero
 用户 数据 接口 页面 显示 列表 标题 按钮 颜色 样式 字体 图片 链接 格式 配置 参数 返回 类型 字段
 对象 数组 字符 循环 逻辑 模块 组件 依赖 版本 分支 合并 命令 脚本 日志 错误 报错 失败 成功 异常
 结果 输出 输入 时间 状态 内容 信息 文档 项目 功能 服务 系统 环境 安装 启动 重启 重构 优化 命名
 名字 替换 代替 保留 保持 保存 拆成 拆分 生成 创建 设置 设计 使用 调用 支持 默认 正常 最大 最小
 大小 多个 每个 第一 提前 英文 中文 翻译 缩进 错别 别字 打印 请求 查询 查看 确认 发现 出现 导致
 因为 所以 如果 但是 或者 而且 通过 进行 自动 手动 重新 部分 完整 小时 分钟 导入 撤销 回滚 冲突
 警告 编译 构建 本地 工具 方案 方式 注意 地方 一样 其中 有点 左边 右边 位置 空格 空行 排序 算法
 复杂 结构 构体 模式 工作 任务 开发 开关 仓库 常量 消息 回答 理解 仔细 比较 简洁 公共 一行 一段
 一条 两边 选择 建议 考虑 希望 要求 提供 包括 包含 进入 打开 关闭 读取 写入 获取 判断 计算 转换
 匹配 正则 解析 解决 分析 原来 原因 本来 其他 别的 各种 非常 特别 可能 肯定 确定 一定 必须 只有
 只是 就是 不用 不会 不了 不太 有些 上面 之后 之间 中间 前面 后面 下午 上午 晚上 早上 下周 本周
 马上 尽快 暂时 临时 正在 不同 相同 类似 基本 主要 重要
 换成 图标 缩短 遍历 日期 年月 圆形 圆角 灰色 蓝色 红色 间距 加粗 底部 顶部 单独 移到 对比 差异
 提示 文案 补全 拼错 线程 进程 太长 太短 大写 小写 括号 引号 逗号 句子 段落 表格 截图 最新
"""

# Tidying, and questions about programming at large: no history bears on these.
_ROUTINE = (
    *("typo", "spelling", "misspel", "docstring", "a comment", "type hint", "reformat", "indent"),
    *("variable", "wording", "difference between", "what is a ", "what's a ", "translate"),
    *("错别字", "拼错", "拼写", "注释", "变量", "缩进", "措辞", "区别", "什么是", "翻译"),
)
# A request to look changes nothing, so it cannot run into a decision.
_ONLY_TO_LOOK = (
    *("explain", "show", "print", "list ", "describe", "summari", "draw", "count", "find me"),
    *(
        "tell me",
        "what does",
        "how much",
        "how many",
        "解释",
        "列出",
        "显示",
        "总结",
        "покажи",
        "объясни",
    ),
)


def is_routine(prompt: str) -> bool:
    lowered = prompt.lower()
    return lowered.lstrip().startswith(_ONLY_TO_LOOK) or any(cue in lowered for cue in _ROUTINE)


def commonness(word: str) -> int:
    """`word` is in lower case; in a script without spaces, it is a pair of characters."""
    return _kinds().get(stem(word), SPECIFIC)


@cache
def _kinds() -> dict[str, int]:
    lists = ((COMMON, _COMMON), (CHATTER, _CHATTER))
    return {word: kind for kind, listed in lists for word in english_stems(listed.split())}
