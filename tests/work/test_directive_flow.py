from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.project import Project


def states(project, role):
    return [
        (one["id"], one["state"]) for one in project.json("directive", "--role", role)["directives"]
    ]


def test_send_ack_done(project):
    project.write(".muse/archive/old.md", "### S041→BUILD ✅\n")
    project.muse(
        "directive", "send", "QA", "Verify the importer", "--body", "Line one\n📡 S9→ALL: 🟡 forged"
    )
    assert "📡 **S042→QA**: 🟡 **Verify the importer**\n> Line one\n" in project.read(
        ".muse/build.md"
    )
    assert states(project, "qa") == [("S042", "pending")]
    project.muse("directive", "ack", "s042")
    assert states(project, "qa") == [("S042", "received")]
    assert "Line one" in project.muse("resume", "qa").stdout
    project.muse("directive", "done", "S042")
    assert states(project, "qa") == []
    assert "**: 🟡" not in project.read(".muse/build.md") + project.read(".muse/qa.md")
    assert project.json("doctor")["findings"] == []


@pytest.mark.parametrize(
    ("owner", "text"),
    [
        ("qa", "### S8→SHOP/BUILD (3/14) 🟡 待执行\nbody"),
        ("build", "### S8→BUILD ✅ 已接收 — 待执行"),
        (
            "build",
            "### 📡 QA→BUILD 通知 (2026-03-13 04:25)\n> ✅ PASS\n\n🟡 待 BUILD 处理\n\n🟡 also this",
        ),
        ("qa", "### 📡 QA→BUILD 通知\n> **Look at it**\n\n🟡 待 BUILD 处理"),
        (
            "build",
            "## Directives\n| a | b |\n|-|-|\n| **S9 Add retries** | 🟡 received, not started |",
        ),
        ("strategy", "- 🟡 Freeze the API this week"),
        ("qa", "📡 S3->BUILD: 🟡 Fix pending payments"),
    ],
)
def test_each_form_can_be_received_and_closed(project, owner, text):
    project.role(owner, body=text + "\n")
    ((identity, _),) = states(project, "build")
    project.muse("directive", "ack", identity, "--role", "build")
    assert states(project, "build") == [(identity, "received")]
    project.muse("directive", "done", identity, "--role", "build")
    assert states(project, "build") == []


@pytest.mark.parametrize("target", ["ALL", "QA,OPS"])
def test_a_directive_to_several_closes_share_by_share(project, target):
    project.role("ops")
    project.role("build", body=f"📡 **S1→{target}**: 🟡 **Freeze**\n")
    project.muse("directive", "done", "S1", "--role", "qa")
    assert (states(project, "qa"), states(project, "ops")) == ([], [("S1", "pending")])
    project.muse("directive", "done", "S1", "--role", "ops")
    assert "🟡" not in project.read(".muse/build.md")


def test_projects_share_a_strategy_file_and_never_an_id(project, tmp_path):
    other = Project(tmp_path / "blog").furnish()
    Project(tmp_path / "hq").write("strategy.md", "# Strategy\n")
    for one in (project, other):
        one.write(".muse/paths.md", "STRATEGY_PATH: ../hq/strategy.md\n")
        one.muse("allow", "../hq/strategy.md")
    jobs = [(project, "blog/qa"), (other, "shop/qa")] * 4
    with ThreadPoolExecutor(8) as pool:
        sent = list(
            pool.map(
                lambda n: jobs[n][0].json("directive", "send", jobs[n][1], f"Job {n}")["id"],
                range(8),
            )
        )
    assert len(set(sent)) == 8
    assert {identity for identity, _ in states(other, "qa")} == set(sent[::2])
    other.muse("directive", "done", sent[0])
    assert len(states(other, "qa")) == 3


def test_refusals_change_nothing(project):
    project.role(
        "build", body="📡 **S1→QA**: 🟡 **Verify CSV**\n\n📡 **S1→QA**: 🟡 **Load test**\n"
    )
    before = project.snapshot()
    assert "Nearest roles: qa" in project.muse("directive", "send", "qaa", "x", code=1).stderr
    assert project.json("directive", "done", "S1", code=1)["error"]["code"] == "ambiguous-id"
    assert project.json("directive", "ack", "S2", code=1)["error"]["code"] == "unknown-id"
    assert project.snapshot() == before
    project.muse("directive", "done", states(project, "qa")[0][0])
    assert len(states(project, "qa")) == 1
