"""The usual wordings of each topic that a heading can name, in lower case."""

TOPIC_WORDINGS = {
    "next": (
        r"(?:immediate |suggested |recommended |possible |for (?:the )?(?=next [stw]))?next"
        r"(?:[ -](?:step|action|up|time|week|task|phase|sprint|milestone|focus|[a-z]{4,12}s"
        r"|session(?: goals?| plans?| priorities| tasks| to-?dos?)?))?|up next|what(?:'?s| is) next"
        r"|(?:still )?pending(?: items| tasks| work| actions| follow[ -]?ups?| tomorrow)?"
        r"|(?:open |remaining |pending )?to[ -]?do(?:'?s| list| items)?(?: tomorrow| next)?"
        r"|open (?:items|tasks|work|loops|threads|action items|follow[ -]?ups)"
        r"|remaining(?: work| tasks| items| steps)?|what'?s left(?: to \w+)?|left to do"
        r"|not (?:yet )?started"
        r"|(?:plans? )?(?:for )?tomorrow(?:'s)?(?: focus| plans?| priorities| tasks)?"
        r"|follow[ -]?ups?(?: items| actions| needed| tasks)?"
        r"|action items|still (?:open|to do)|backlog|future work"
        r"|(?:what'?s )?not (?:yet )?done(?: yet)?"
        r"|deferred(?: items| tasks| work)?|postponed|(?:open )?loose ends|current tasks"
        r"|outstanding(?: items| tasks| work)?|unfinished(?: work| tasks| items| business)?"
        r"|(?:下一?步|后续|後續|接下来)"
        r"(?:立即|具体)?(?:计划|計[劃畫]|行[动動]|工作|任[务務]|建[议議]|步[骤驟]|事[项項]|待[办辦]|跟进|安排|要做的?){0,2}"
        r"|(?:今日|明[日天]|当前|剩余|遗留|下次)?待[办辦](?:事项|事項|任务|清单|列表)?"
        r"|(?:待完成|未完成|待[处處]理|待跟[进進]|待(?:优化|解决|确认|修复|改进|验证))(?:的?(?:事[项項]|任[务務]|工作))?|剩余(?:工作|任务)"
        r"|(?:明[日天]|下次|下周)的?\w{0,4}?(?:计划|計[劃畫]|重[点點]|任[务務]|安排|要做的?|继续)"
        r"|(?:次回?|今後|明日)の(?:ステップ|アクション|タスク|予定|作業|todo)"
        r"|次ステップ|未着手|次[に回]\w{1,12}こと"
        r"|ネクスト(?:アクション|ステップ)|(?:次回|次に|明日)?やる(?:べき)?こと(?:リスト)?"
        r"|未完了(?:の?(?:タスク|事項))?|残(?:り?の?|っている)(?:タスク|作業|課題)"
        r"|(?:다음|향후|후속|남은|내일|미완료) ?(?:단계|작업|할 ?일|계획|조치|액션|스텝)"
        r"|(?:해야 )?할 ?일(?: 목록)?"
        r"|(?:следующие|дальнейшие) (?:шаги|действия|задачи)|следующий шаг|(?:что )?дальше"
        r"|(?:планы? |задачи )?на завтра|(?:что )?осталось(?: сделать)?|(?:нужно|надо) сделать"
        r"|открытые задачи"
        r"|отложен[оы]е?|не сделано|перенесено"
        r"|carry[ -]?overs?|carried over|what remains|to be done|not (?:completed|finished)"
        r"|where to (?:pick up|resume|continue)"
        r"|持ち?越し|申し送り(?:事項)?|積み残し|残課題|遗留事项|下週計畫"
        r"|próximos pas+os|nächste schritte|prochaines étapes"
    ),
    "done": (
        r"(?:work |tasks? |recently )?(?:completed?|done|finished|shipped|accomplished)"
        r"(?: today| work| tasks| items| this session)?"
        r"|accomplishments|what (?:was done|(?:i|we) (?:did|finished|completed|shipped))"
        r"|(?:今日|今天|本次)?已?完成(?:的?(?:事项|工作|任务|内容|里程碑))?"
        r"|完了(?:した)?(?:タスク|事項|こと)?"
        r"|(?:今日)?やったこと|(?:오늘 )?(?:완료(?:[된한]? ?(?:작업|항목|사항))?|한 일)"
        r"|(?:что )?(?:сделано|выполнено|завершено)|выполненные задачи|erledigt|terminé"
    ),
    "decision": (
        r"(?:[a-z]{3,13} ){0,2}(?<!pending )(?<!open )(?<!related )decisions(?: made| log)?"
        r"|decided(?! against)"
        r"|(?:key |technical |design |final )?decision(?: made| log| outcome)?"
        r"|(?:关键|重要|技术)?(?:决策|决定|決策)(?:记录)?"
        r"|(?:\w{1,6}な)?決定(?:事項)?|(?:주요 )?결정(?: ?사항)?|(?:принятые |ключевые )?решени[яе]"
    ),
    "rejected": (
        r"(?:tried (?:and|&) )?rejected(?: options| ideas| approaches| alternatives)?"
        r"|ruled out|decided against|dead ends|what didn'?t work|failed approaches"
        r"|[被已]?否[决決](?:的?方案)?|放弃的方案"
        r"|却下(?:した案)?"
        r"|기각|отклонено"
    ),
    "issue": (
        r"(?:(?:known|open|remaining|current|outstanding|unresolved|active) ){0,2}"
        r"(?:issues?|problems?|bugs?|errors?|failures?|blockers?|blocked"
        r"|incidents?|still (?:broken|failing))"
        r"(?: found| encountered| hit)?|gotchas"
        r"|(?:遇到的?|发现的?|已知|遗留|未解决的?|既知の)?(?:问题|問題)(?:记录|点)?"
        r"|踩坑(?:记录)?|阻塞|错误(?:信息)?|故障|課題|문제(?:점)?|이슈|проблем[аы]|ошибк[аи]"
        r"|ブロッカー|卡点|阻塞项|блокеры|(?:открытые|известные|текущие) проблемы"
    ),
    "notes": (
        r"notes?|context|background|references?|links|resources|misc|summary"
        r"|lessons?(?: learned)?|learnings"
        r"|备注|说明|背景|总结|用户反馈|跨对话上下文|メモ|메모|заметки"
    ),
    "git": r"git|files (?:changed|modified)",
    "state": (
        r"(?:current |project |latest )?(?:state|status)(?: at session end| summary)?|now"
        r"|current (?:focus|version|sprint|work|position|phase)"
        r"|in progress|where we are|where (?:things|we) stand"
        r"|(?:当前|目前|项目|最新|當前)?(?:状态|狀態|现状|进度|进展)"
        r"|当前(?:版本|重点)"
        r"|进行中|現在の(?:状態|状況|ステータス|フォーカス|作業)|現状|현재 ?상[태황]"
        r"|текущее состояние|текущий статус|статус"
    ),
}
