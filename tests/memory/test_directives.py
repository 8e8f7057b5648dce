import pytest

from muse_cli.markdown.document import parse
from muse_cli.memory.directive_edits import mark_done
from muse_cli.memory.directive_states import assignments_of, gather
from muse_cli.memory.directives import read_copies

ROLES = ["build", "qa", "strategy"]


def waiting(role, **files):
    copies = [
        copy
        for owner, text in files.items()
        for copy in read_copies(parse(text), owner, owner, ROLES)
    ]
    return [
        share
        for share in assignments_of(gather(copies, "Shop"), ROLES, role)
        if share.state != "done"
    ]


@pytest.mark.parametrize(
    ("owner", "text", "title"),
    [
        ("qa", "📡 **S7→BUILD**: 🟡 **Add retries**\n> The body.", "Add retries"),
        ("qa", "📡 S7 -> build: 🟡 Add retries", "Add retries"),
        ("strategy", "### S8→SHOP/BUILD (3/14) 🟡 待执行\n> **Add retries**", "Add retries"),
        ("build", "### S8→OTHER/BUILD (3/14) 🟡 待执行\n> **Add retries**", "Add retries"),
        ("build", "### S8→BUILD ✅ 已接收 — 待执行\nAdd retries", "Add retries"),
        (
            "build",
            "### 📡 QA→BUILD 通知 (2026-03-13 04:25)\n> ✅ **Add retries**\n\n🟡 待 BUILD 处理",
            "Add retries",
        ),
        (
            "build",
            "## Directives\n| a | b |\n|-|-|\n| **S9 Add retries** | 🟡 received, not started |",
            "Add retries",
        ),
        ("strategy", "- 🟡 Freeze the API", "Freeze the API"),
        ("qa", "📡 **S7→ALL**: 🟡 **Freeze**", "Freeze"),
    ],
)
def test_each_form_waits(owner, text, title):
    assert [share.directive.title for share in waiting("build", **{owner: text})] == [title]


@pytest.mark.parametrize(
    ("owner", "text"),
    [
        ("qa", "📡 **S7→BUILD**: ✅ **Fix pending payments**\n> 🟡 was the old state"),
        ("qa", "📡 **S7→OTHER/BUILD**: 🟡 **Another project's**"),
        ("qa", "```\n📡 **S7→BUILD**: 🟡 **An example**\n```"),
        ("build", "### S8→BUILD ✅ 已接收 3/14"),
        ("build", "### 📡 QA→BUILD\n**🟡 P1 fixed**\n\n✅ BUILD 已处理"),
        ("build", "- 🟡 Freeze the API"),
        ("strategy", "- 🟡 P1 speed up the tests\n- 🟡 = waiting\n\nWe mark these 🟡 when late."),
        ("strategy", "We go T3→T2 🟡 soon"),
    ],
)
def test_what_does_not_wait(owner, text):
    assert waiting("build", **{owner: text}) == []


def test_a_waiting_copy_outweighs_a_finished_one():
    (share,) = waiting("qa", build="📡 **S7→QA**: ✅ **Verify**", qa="### S7→QA 🟡 received")
    assert (share.directive.id, share.state) == ("S7", "received")


def test_each_role_answers_a_directive_to_all_for_itself():
    files = {"strategy": "📡 **S1→ALL**: 🟡 **Freeze**", "qa": "📡 **S1→QA**: ✅ **Freeze**"}
    assert [len(waiting(role, **files)) for role in ROLES] == [1, 0, 0]


def test_one_id_taken_on_two_branches_stays_two_directives():
    shares = waiting(
        "qa", build="📡 **S1→QA**: 🟡 **Verify CSV**\n\n📡 **S1→QA**: 🟡 **Load test**"
    )
    assert len({share.directive.id for share in shares}) == 2


def test_a_bullet_whose_words_start_on_its_next_line_closes():
    text = "-\n  🟡 Freeze the API\n"
    (copy,) = read_copies(parse(text), "", "strategy", ROLES)
    assert mark_done(text, copy) == "-\n  ✅ Freeze the API\n"


def test_a_wrapped_directive_closes_though_its_next_line_says_to_do():
    text = "- **S7→BUILD**: ✅ 已接收，重试\n  待执行\n"
    (copy,) = read_copies(parse(text), "", "qa", ROLES)
    (closed,) = read_copies(parse(mark_done(text, copy)), "", "qa", ROLES)
    assert (copy.waits, closed.waits) == (True, False)
