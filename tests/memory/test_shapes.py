"""Logs and role files as people and agents really write them."""

import pytest

from muse_cli.markdown.document import parse
from muse_cli.memory.directive_edits import directive_lines, mark_done
from muse_cli.memory.directives import read_copies
from muse_cli.memory.headings import topic_of
from muse_cli.memory.item_edits import add_to_do, close_items
from tests.memory.reading import as_log, as_note

ROLES = ["build", "qa", "strategy"]
DAY = "2026-03-02"


def open_items(text):
    return [one for one in as_log(text, DAY).mentions if one.is_open]


def waiting(text, owner="build"):
    return [one for one in read_copies(parse(text), "", owner, ROLES) if one.waits]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("**Done:**\n- Parse\n**Next:**\n- Fix it", "Fix it"),
        ("**Next:**\n- Fix it\n**Notes:**\n- A remark", "Fix it"),
        ("> A quote\n**Next:**\n- Fix it", "Fix it"),
        ("| a | b |\n|-|-|\n| 1 | 2 |\n**Next:**\n- Fix it", "Fix it"),
        ("**Next:**\n3. Fix it", "Fix it"),
        ("## Next\n\n\t- Fix it\n\t\t- A detail", "Fix it"),
        ("Tasks:\n    - [ ] Fix it", "Fix it"),
        ("- Parent\n        - [ ] Fix it", "Fix it"),
        ("Some words\n🔲 Fix it\n---", "Fix it"),
        ("Next steps\n----------\n- Fix it", "Fix it"),
        ("## Next\n– Fix it", "Fix it"),
        ("## 下一步\n① 修复", "修复"),
        ("## 下一步\n（1）修复", "修复"),
        ("## Next\n-Fix it", "Fix it"),
        ("## Что дальше\n1.Починить", "Починить"),
        ("| Fix it | ⬜ |", "Fix it"),
        ("| Fix it | **🔲** |", "Fix it"),
        ("| a | b | c |\n|-|-|\n| Fix it | ⬜ |", "Fix it"),
        ("| a | b |\n|-|-|\n| Fix | it | ⬜ |", "Fix | it"),
        ("🔲 Follow-up: call Ana", "Follow-up: call Ana"),
        ("- ⬜ x=5 crashes", "x=5 crashes"),
        ("## Next\n- [ ][QA] Fix it", "[QA] Fix it"),
        ("## Next\n- --force is ignored", "--force is ignored"),
        ("## Next\n- #12 needs a test", "#12 needs a test"),
        ("<!-- L0: v1 | a —>\n- [ ] Fix it", "Fix it"),
        ("<!-- L0: v1 | a\n\n- [ ] Fix it", "Fix it"),
        ("---\nNote: a\n## Next\n- Fix it\n---", "Fix it"),
    ],
)
def test_an_item_is_found_and_can_be_closed(text, words):
    (item,) = open_items(text)
    assert item.text == words
    assert open_items(close_items(text, [item])) == []
    assert open_items(close_items(text, [item], dropped="moot")) == []


@pytest.mark.parametrize(
    "text",
    [
        "An example:\n\n    - [ ] Fix it",
        "<!--\n<details>\n- [ ] Fix it\n-->",
        "- []byte is copied",
        "## 下一步\n*重要*：说明",
        "## Legend\n- 🔲 nobody has it yet",
        "🔲 to do / ✅ done",
        "| Mark | Means |\n|-|-|\n| ⬜ | Not started |",
        "### ⬜ To do (3)",
        "## Follow-up: the outage\n- Restarted it",
        "## Reviewed next steps\n- With Ana",
        "## Next\n- ~~Fix it~~ cancelled",
        "## 다음 단계\n- 없습니다",
    ],
)
def test_what_only_looks_like_an_item(text):
    assert open_items(text) == []


@pytest.mark.parametrize(
    "title",
    [
        "4.2 Next steps",
        "18:30 TODO",
        "Importer — next steps",
        "[build] Next steps",
        "Summary & Next Steps",
        "（三）后续工作计划",
        "总结与下一步",
        "今後の予定",
        "향후 계획",
        "Что осталось",
    ],
)
def test_next_steps_headings(title):
    assert topic_of(title) == "next"


def test_a_dated_status_is_not_the_current_state():
    assert topic_of("2026-01-05 Status") == ""


def test_an_entrys_title_does_not_rank_its_next_steps():
    (item,) = open_items("## [build] Fixed the P0 checklist (14:05)\n### Next steps\n- Tidy up")
    assert (item.priority, item.checklist, item.role) == (None, False, "build")


def test_entries_with_a_time_stand_alone():
    log = "## Setup (9:15 AM)\na\n## Bug: login (2:30 PM)\n### Decisions\n- **Use cookies**\n"
    entries = as_log(log).entries
    assert [entry.time for entry in entries] == ["09:15", "14:30"]
    assert "**Use cookies**" in [one.text for one in as_log(log).statements]


@pytest.mark.parametrize(
    "text",
    [
        "## To do\n- [ ] a\n\n**P0:**\n- [ ] b\n",
        "## To do\n<!-- muse:ignore -->\n- [ ] a\n",
        "## Session 2026-01-05\n### Next\n- [ ] a\n",
        "## To do (P0)\n",
        "## To do\n```\nopen",
    ],
)
def test_a_new_item_inherits_nothing(text):
    items = as_note(add_to_do(text, ["- [ ] New"])).mentions
    assert [(one.priority, one.date) for one in items if one.text == "New"] == [(None, "")]


@pytest.mark.parametrize(
    ("owner", "text"),
    [
        ("qa", directive_lines("S7", "build", "🟡", "P1 Add retries")[0]),
        ("qa", directive_lines("S7", "build", "🟡", "Medium post")[0]),
        ("qa", directive_lines("S7", "build", "🟡", "→ ✅ icons")[0]),
        ("qa", "📡 S7→BUILD: **Check the ✅ icons** 🟡"),
        ("qa", "📡 S7→BUILD: ~~✅~~ 🟡 Reopened"),
        ("qa", "S7→BUILD Add retries 🟡"),
        ("qa", "- S7→BUILD: Add retries\n  🟡 pending"),
        ("qa", "> S6→BUILD: ✅ Old\n> S7→BUILD: 🟡 New"),
        ("qa", "📡 S7→BUILD: 🟡 Add retries\nThe body\n---"),
        ("build", "### S8→BUILD ✅ 已接收 — **待执行**"),
        ("build", "### S8→BUILD ✅ 受領 — 未着手"),
        ("build", "### S8→BUILD ✅ 접수, 진행 중"),
        ("build", "### S8→BUILD ✅ получено, не выполнено"),
        ("build", "| **S9 Add retries** | 🟡 received, not started |"),
        ("build", "| a | b | c |\n|-|-|-|\n| S9 Add retries | 🟡 received | tests ✅ |"),
        ("qa", "## Directives sent\n| a | b | c | d |\n|-|-|-|-|\n| S9 | BUILD | Retry | 🟡 |"),
    ],
)
def test_a_directive_waits_until_it_is_closed(owner, text):
    (copy,) = waiting(text, owner)
    assert copy.to == "build"
    assert waiting(mark_done(text, copy), owner) == []


@pytest.mark.parametrize(
    ("owner", "text"),
    [
        ("build", "### S8→BUILD 🟡 待执行 → ✅ 已完成"),
        ("build", "### S8→BUILD ~~🟡~~ ✅"),
        ("build", "### S8→BUILD ✅ 已接收 — 修复待办同步"),
        ("build", "### S8→BUILD ✅ received, nothing pending"),
        ("build", "### 📡 QA→BUILD\n🟡 = waiting"),
        ("build", "### Design → Build 🟡"),
        ("build", "Strategy → Build → QA 🟡"),
        ("build", "build → qa handoffs stay 🟡 until somebody looks"),
        ("build", "- S3 → Glacier 🟡 half moved"),
        ("build", "| Sprint | State |\n|-|-|\n| S1 | 🟡 in progress |"),
        ("build", "## Directives\n| a | b |\n|-|-|\n| P1 | 🟡 soon |"),
        ("build", "### 📡 QA→BUILD\n| a | b |\n|-|-|\n| AC1 | 🟡 partly |"),
        ("strategy", "- 🟡 待执行\n- ✅ 已完成"),
        ("strategy", "Legend:\n- 🟡 somebody must pick it up"),
        ("strategy", "## Risks\n- 🟡 The vendor may raise prices"),
    ],
)
def test_what_only_looks_like_a_waiting_directive(owner, text):
    assert waiting(text, owner) == []
