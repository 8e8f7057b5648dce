import pytest

from muse_cli.markdown.document import append_lines
from muse_cli.memory.headings import topic_of
from muse_cli.memory.item_edits import close_items, reopen_items
from tests.memory.reading import as_log


def mentions(text, date="2026-03-02"):
    return as_log(text, date).mentions


def open_texts(text, **options):
    return [one.text for one in mentions(text, **options) if one.is_open]


OPEN_FORMS = [
    "- [ ] Fix it",
    "* [/] Fix it",
    "1. [ ] Fix it",
    "- parent\n  - [ ] Fix it",
    "> - [ ] Fix it",
    "- 🔲 Fix it",
    "⬜ Fix it",
    "### ☐ Fix it",
    "- ⏳ Fix it",
    "- [ ] 🔲 Fix it",
    "-[ ] Fix it",
    "- [] Fix it",
    "－ ［ ］ Fix it",
    "-\u00a0[\u00a0] Fix it",
    "- [ ] Fix\n  it",
    "| a | b |\n|---|---|\n| Fix it | ⬜ |",
    "<details>\n<summary>x</summary>\n- [ ] Fix it\n</details>",
    "## Next steps\n- Fix it",
    "**Next:**\n1. Fix it",
    "- **TODO:**\n  - Fix it",
    "##下一步：\n1、Fix it",
]


@pytest.mark.parametrize("text", OPEN_FORMS)
def test_each_form_is_open(text):
    assert open_texts(text) == ["Fix it"]


@pytest.mark.parametrize("dropped", [None, "", "not needed (any more)"])
@pytest.mark.parametrize("text", OPEN_FORMS)
def test_each_form_closes_as_the_same_item(text, dropped):
    (item,) = mentions(text)
    closed = close_items(text, [item], dropped=dropped)
    assert [(one.key, one.is_open) for one in mentions(closed)] == [("fix it", False)]
    assert closed.count("\n") == text.count("\n")


@pytest.mark.parametrize(
    "text", ["- [x] Fix it", "- ✅ Fix it", "- ~~Fix it~~", "## Done\n- Fix it", "✅ Fix it"]
)
def test_closed_forms_reopen(text):
    (item,) = mentions(text)
    assert not item.is_open
    assert open_texts(reopen_items(text, [item])) == ["Fix it"]


@pytest.mark.parametrize(
    "text",
    [
        "```\n- [ ] Fix it\n```",
        "<!--\n- [ ] Fix it\n-->",
        "- `[ ] Fix it`",
        "- [-] Fix it",
        "- [ ]",
        "⏳ Fix it",
        "🔲 = open, ✅ = done",
        "## Next.js upgrade\n- Fix it",
        "## Next steps\n- None",
        "## Release <!-- muse:ignore -->\n- [ ] Fix it\n### More\n- [ ] And this",
        "## Release\n<!-- muse:ignore -->\n- [ ] Fix it",
        "---\ntodo: x\n- [ ] Fix it\n---\n",
    ],
)
def test_what_is_no_open_item(text):
    assert open_texts(text) == []


def test_plain_steps_count_only_in_logs_and_only_at_the_top():
    text = "## Next\n- Fix it\n  - a detail\n\n**Notes:**\n- a remark\n"
    assert open_texts(text) == ["Fix it"]
    assert open_texts(text, date="") == []


@pytest.mark.parametrize(
    "wording",
    [
        "Next",
        "Next steps",
        "Next actions",
        "Next up",
        "Pending",
        "TODO",
        "To do",
        "Open items",
        "Remaining",
        "Tomorrow's focus",
        "Follow-ups",
        "下一步",
        "下一步计划",
        "待办",
        "待办事项",
        "待完成",
        "明日计划",
        "明天计划",
        "次のステップ",
        "次回やること",
        "未完了タスク",
        "다음 단계",
        "할 일",
        "Следующие шаги",
    ],
)
def test_next_steps_wordings(wording):
    assert {topic_of(form) for form in (wording, f"➡️ {wording}:", f"3. **{wording}**")} == {"next"}


def test_id_ignores_case_emphasis_marks_and_priority():
    ids = {
        one.id
        for one in mentions("- [ ] P1 **Fix** the BOM\n- 🔲 fix the bom.\n- [x] 🔴 FIX THE `BOM`")
    }
    assert ids == {"exf8f5"}  # stored in users' notes and scripts, so it may never change


def test_priority_and_role_come_from_the_item_or_its_heading():
    text = (
        "## [qa] Day\n### P1 soon\n- [ ] a\n- [ ] P3 b\n- [ ] 🚨 [BUILD] c\n## Other\n- [ ] [WIP] d"
    )
    assert [(one.priority, one.role) for one in mentions(text)] == [
        (1, "qa"),
        (3, "qa"),
        (0, "build"),
        (None, ""),
    ]


@pytest.mark.parametrize(
    "log", ["text", "```py\ncode", "~~~~\ncode\n", "<!-- open", "- a\n  ```\n  b", "a\r\nb"]
)
def test_an_append_reads_back_whatever_the_log_ends_in(log):
    longer = append_lines(log, ["## Entry", "- [ ] Fix it"])
    assert longer.startswith(log)
    assert open_texts(longer) == ["Fix it"]


@pytest.mark.parametrize(
    "rest",
    [
        "\n**Decisions:** two today\n- Use Redis",
        "\nWhat we finished:\n- the parser",
        "### To do (done)\n- Old",
    ],
)
def test_next_steps_end_where_another_topic_begins(rest):
    assert open_texts(f"### Next steps\n**Note:** in order\n- Call the bank\n{rest}") == [
        "Call the bank"
    ]


def test_a_minus_sign_tells_items_apart():
    assert len({one.id for one in mentions("- [ ] Set nice to -10\n- [ ] Set nice to 10")}) == 2


def test_an_item_with_a_label_of_its_own_is_a_next_step_and_closes():
    text = "## Work\n- **Next steps**: fix login\n- Next: none\n- Remaining: 3 hours\n- Next.js: slow\n"
    (item,) = mentions(text)
    assert (item.text, item.is_open) == ("**Next steps**: fix login", True)
    assert [(one.id, one.is_open) for one in mentions(close_items(text, [item]))] == [
        (item.id, False)
    ]
