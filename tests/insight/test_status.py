import re

import pytest
from rich.cells import cell_len

from tests.terminal import Terminal, without_escapes

posix = pytest.mark.needs("posix")
WIDE_L0 = "v1.0.0 | [/x] [bold]" + "修复支付回调的重试✅⚠️👨‍👩‍👧" * 5 + " | \x1b[2J🚀"


def test_each_role_has_its_freshness_size_and_work(project):
    project.git("tag", "v1.1.0")
    directive = "📡 **S1→QA**: 🟡 **Verify the importer**\n"
    project.role("build", "v1.1.0 | ship", "- [ ] P0 Handle the BOM\n- [ ] Tidy\n\n" + directive)
    project.role("docs", "v2.0.0 | write", "Some words here.\n" * 800)
    project.role("ops", "on call")
    project.write(".muse/new.md", "# new\n")
    project.write(
        "memory/2026-03-08.md", "## [build] One (09:00)\n- a\n\n## [qa] Two (10:00)\n- b\n"
    )
    status = project.json("status")
    roles = {role["role"]: role for role in status["roles"]}
    assert {name: role["freshness"] for name, role in roles.items()} == {
        "build": "fresh",
        "docs": "ahead",
        "new": "missing",
        "ops": "unknown",
        "qa": "stale",
    }
    build = roles["build"]
    assert (build["open_items"], build["p0_items"], build["last_handoff"]) == (2, 1, "2026-03-08")
    assert (build["directives"], roles["qa"]["directives"]) == (0, 1)
    assert [day["entries"] for day in status["activity"][-3:]] == [2, 0, 0]
    text = project.muse("status").stdout
    assert "L0 to mend (new, qa): muse l0 check --fix" in text
    assert "Over budget (docs): muse archive --role docs" in text


def test_the_cost_is_the_real_briefs_and_looking_leaves_no_trace(project):
    before = project.snapshot()
    tokens = project.json("status", "--role", "qa")["tokens"]
    assert project.snapshot() == before
    assert project.json("stats")["sessions"] == 0
    assert not list((project.root / ".muse/.local").glob("session-*"))
    assert tokens == {"role": "qa", **project.json("resume", "qa")["tokens"]}


def test_plain_muse_is_the_status_in_a_workspace_and_help_elsewhere(folder):
    assert "Usage" in folder.muse().stdout
    folder.furnish()
    assert folder.muse().stdout == folder.muse("status").stdout


def test_it_needs_neither_git_nor_a_role_called_build(folder):
    (folder.root / ".muse").mkdir()
    assert "muse role add build" in folder.muse("status").stdout
    folder.role("ops")
    folder.role("qa")
    assert "no git · no version tag" in folder.muse("status").stdout
    assert folder.json("status", "--role", "nobody", code=1)["error"]["code"] == "unknown-role"


def test_a_pipe_gets_whole_lines_without_loading_rich(project):
    project.role("测试", WIDE_L0)
    result = project.muse("status", PYTHONPROFILEIMPORTTIME="1")
    assert f"  {WIDE_L0}\n".replace("\x1b", "␛") in result.stdout
    assert not re.search(r"\| +(rich|watchdog)\b", result.stderr)


@posix
@pytest.mark.parametrize("command", ["status", "context", "stats"])
@pytest.mark.parametrize("columns", [80, 50])
def test_a_terminal_is_never_overrun(project, command, columns):
    for name in ("测试", "品質保証とリリース管理のための長い名前"):
        project.role(name, WIDE_L0, "- [ ] P0 修\n")
    project.write("CLAUDE.md", "更新时间：2026-03-10 " + "规则🚀" * 40 + "\n")
    project.muse("resume", "测试")
    output = Terminal(project.root, command, columns=columns).finish()
    assert "\x1b[" in output and "\x1b[2J" not in output
    lines = without_escapes(output).splitlines()
    assert max(map(cell_len, lines)) <= columns
    if command == "status":
        assert len(lines) < 24 and "[/x] [bold]" in without_escapes(output)


@posix
def test_no_color_holds(project):
    colour = re.compile(r"\x1b\[(?:\d+;)*[349]\d")
    assert colour.search(Terminal(project.root, "status").finish())
    assert not colour.search(Terminal(project.root, "status", NO_COLOR="1").finish())
