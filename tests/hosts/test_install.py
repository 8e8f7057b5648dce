"""`muse install` and `muse uninstall` for agents, and what `doctor` makes of them."""

import json
import shutil
import tomllib

import pytest

from muse_cli.hosts.install_checks import install_findings
from muse_cli.hosts.made_files import stamped
from muse_cli.hosts.table import HOSTS
from tests.project import Project

BLOCK = "<!-- muse:begin -->"
SKILL = ".agents/skills/muse-bye/SKILL.md"
OWN_HOOK = {"matcher": "startup", "hooks": [{"type": "command", "command": "echo 你好"}]}
USERS_FILES = {
    ".claude/settings.json": json.dumps(
        {"hooks": {"SessionStart": [OWN_HOOK]}, "model": "x"}, indent="\t"
    ),
    ".mcp.json": '{"mcpServers":{"db":{"command":"db"}}}',
    ".codex/config.toml": '# mine\nmodel = "x"\n\n[mcp_servers.db]\ncommand = "db"\n',
    ".gemini/settings.json": '\ufeff{\r\n  // mine\r\n  "ui": {"theme": "a//b"} // last\r\n}\r\n',
    "opencode.jsonc": '{\n    "share": "disabled", /* mine */\n}\n',
    ".cursor/hooks.json": '{\n  "version": 1,\n  "hooks": {\n    "stop": [{ "command": "x" }]\n  }\n}\n',
    "CLAUDE.md": "@AGENTS.md\n",
    "AGENTS.md": "---\ntitle: x\n---\n# Shop\r\n\r\nUse tabs.",
    ".goosehints": "Be brief.\n",
}
EMPTY_FILES = {
    ".claude/settings.json": '{"hooks": {"Stop": [ ]}}',
    ".codex/hooks.json": "{ }",
    ".codex/config.toml": 'model = "x"',
    ".cursor/hooks.json": '{"hooks": {}}',
    ".gemini/settings.json": "",
    "CLAUDE.md": "",
    "GEMINI.md": "# Title alone",
}


def codes(project):
    return [(finding.code, finding.path) for finding in install_findings(project.open())]


@pytest.mark.parametrize("files", [{}, USERS_FILES, EMPTY_FILES], ids=["none", "filled", "empty"])
def test_installing_twice_and_removing_leaves_every_byte(project, files):
    for path, text in files.items():
        project.write(path, text)
    before, names = project.snapshot(), set(project.root.iterdir())
    assert "+" + BLOCK in project.muse("install", *HOSTS, "--mcp", "--dry-run").stdout
    assert project.snapshot() == before
    project.muse("install", *HOSTS, "--mcp", "--stop")
    assert project.json("install", *HOSTS)["changes"] == [] == codes(project)
    if files is USERS_FILES:  # as in a teammate's clone
        shutil.rmtree(project.root / ".muse/.local")
    project.muse("uninstall", *HOSTS)
    assert project.snapshot() == before and set(project.root.iterdir()) == names


def test_it_merges_in_each_hosts_form(project):
    for path, text in USERS_FILES.items():
        project.write(path, text)
    assert "/hooks" in project.muse("install", *HOSTS, "--mcp").stdout
    claude = json.loads(project.read(".claude/settings.json"))["hooks"]
    assert claude["SessionStart"][0] == OWN_HOOK and "Stop" not in claude
    assert list(json.loads(project.read(".mcp.json"))["mcpServers"]) == ["db", "muse"]
    codex = tomllib.loads(project.read(".codex/config.toml"))
    assert codex["mcp_servers"]["muse"] == {"command": "muse-memory", "args": ["mcp"]}
    gemini = project.read(".gemini/settings.json")
    assert '"timeout": 5000' in gemini and "matcher" not in gemini and "}, // last\r\n" in gemini
    copilot = json.loads(project.read(".github/hooks/muse.json"))
    assert copilot["version"] == 1 and copilot["hooks"]["sessionEnd"][0]["timeoutSec"] == 3
    assert "@.muse/.local/goose-brief.md" in project.read(".goosehints")
    agents = project.read("AGENTS.md")
    assert agents.index("# Shop") < agents.index(BLOCK) < agents.index("Use tabs")
    assert project.read(SKILL).startswith("---\nname: muse-bye\ndescription: ")


@pytest.mark.parametrize(
    ("host", "path", "text"),
    [
        ("claude", ".claude/settings.json", '{"hooks": {} // no comments here\n}'),
        ("claude", ".claude/settings.json", '{"hooks": {"SessionStart": "x"}}'),
        ("claude", ".mcp.json", "[]"),
        ("codex", ".codex/config.toml", "model = "),
        ("codex", ".codex/config.toml", 'mcp_servers = { db = { command = "db" } }\n'),
        ("cursor", "AGENTS.md", f"{BLOCK}\nMine.\n"),
    ],
)
def test_a_file_that_it_cannot_parse_stops_everything(project, host, path, text):
    project.write(path, text)
    before = project.snapshot()
    assert path in project.muse("install", "git", "gemini", host, "--mcp", code=1).stderr
    assert project.snapshot() == before and not (project.root / ".git/hooks/pre-commit").exists()


@pytest.mark.needs("posix")
def test_a_link_out_of_the_project_is_refused(project, tmp_path):
    outside = Project(tmp_path / "elsewhere")
    (project.root / ".claude").symlink_to(outside.root)
    assert "outside" in project.muse("install", "claude", code=1).stderr
    assert not outside.snapshot()


def test_an_unknown_target_gets_the_nearest(project):
    assert "nearest is claude" in project.muse("install", "cluade", code=2).stderr


def test_a_new_file_never_hides_the_users_instructions(project):
    project.write("CLAUDE.md", "Mine.\n")
    project.muse("install", "opencode")
    assert BLOCK in project.read("CLAUDE.md") and not (project.root / "AGENTS.md").exists()
    project.muse("uninstall", "opencode")
    (project.root / "CLAUDE.md").rename(project.root / "AGENTS.md")
    project.muse("install", "claude")
    assert "\n@AGENTS.md\n" in project.read("CLAUDE.md")
    project.muse("uninstall", "claude")
    assert not (project.root / "CLAUDE.md").exists()


def test_gemini_s_setting_picks_the_instruction_file(project):
    project.write(".gemini/settings.json", '{"context": {"fileName": ["AGENTS.md"]}}')
    project.muse("install", "gemini")
    assert BLOCK in project.read("AGENTS.md") and not (project.root / "GEMINI.md").exists()


@pytest.mark.parametrize("bridge", ["link", "import"])
@pytest.mark.needs("posix")
def test_what_hosts_share_stays_until_the_last_one_goes(project, bridge):
    project.write("AGENTS.md", "Mine.\n")
    claude = project.root / "CLAUDE.md"
    claude.symlink_to("AGENTS.md") if bridge == "link" else claude.write_text("@AGENTS.md\n")
    before = project.snapshot()
    project.muse("install", "codex", "cursor")
    project.muse("install", "claude")
    for host in ("codex", "cursor"):
        assert (project.root / SKILL).exists()
        project.muse("uninstall", host)
        assert project.read("AGENTS.md").count(BLOCK) == 1 and not codes(project)
    project.muse("uninstall", "claude")
    assert project.snapshot() == before and claude.is_symlink() == (bridge == "link")


def test_the_users_own_versions_stay(project):
    project.write(".mcp.json", '{"mcpServers": {"muse": {"command": "./server.sh"}}}')
    project.muse("install", "claude")
    settings, skill = ".claude/settings.json", ".claude/skills/muse-bye/SKILL.md"
    project.write(
        settings,
        project.read(settings).replace(
            "muse-memory hook claude end", "uv run muse hook claude end"
        ),
    )
    project.write(skill, project.read(skill).replace("Write for", "Always write for"))
    again = project.json("install", "claude", "--mcp")
    assert not again["changes"] and len(again["notes"]) == 3
    project.muse("uninstall", "claude")
    assert list(json.loads(project.read(settings))["hooks"]) == ["SessionEnd"]
    assert "Always" in project.read(skill) and "server.sh" in project.read(".mcp.json")


def test_options_can_be_taken_back(project):
    project.muse("install", *HOSTS)
    plain = project.snapshot()
    project.muse("install", *HOSTS, "--mcp", "--stop")
    project.muse("install", *HOSTS, "--no-mcp", "--no-stop")
    assert project.snapshot() == plain


def test_a_worktree_that_borrows_the_memory_gets_its_own_files(project, tmp_path):
    project.git("rm", "-rq", "--cached", ".muse")
    project.git("commit", "-qm", "Keep the memory private")
    project.git("worktree", "add", "-q", str(tmp_path / "side"))
    Project(tmp_path / "side").muse("install", "codex")
    assert (tmp_path / "side/.codex/hooks.json").exists() and not (project.root / ".codex").exists()


def test_doctor_finds_what_installing_again_mends(project):
    project.write(".cursor/hooks.json", "not JSON, and not muse's")
    assert codes(project) == []
    project.muse("install", "codex")
    project.write(SKILL, stamped("What an older version wrote.\n", SKILL))
    project.write("AGENTS.md", "No block.\n")
    project.write(".codex/hooks.json", project.read(".codex/hooks.json").replace("PreCompact", "X"))
    assert set(codes(project)) == {
        ("install-outdated", path) for path in (".codex/hooks.json", SKILL, "AGENTS.md")
    }
    project.muse("install", "codex")
    assert codes(project) == []


def test_doctor_finds_why_no_hook_runs(project, monkeypatch):
    path = ".claude/settings.json"
    project.write(path, '{"disableAllHooks": true}')
    project.muse("install", "claude")
    assert codes(project) == [("hooks-off", path)]
    project.write(path, project.read(path) + ",")
    monkeypatch.setenv("PATH", "/none")
    assert codes(project) == [("install-broken", path), ("not-on-path", path)]
