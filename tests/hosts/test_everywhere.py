"""One install serves every project, and follows the agent wherever it goes."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from muse_cli.hosts.table import HOSTS
from muse_cli.store.homes import slug_of
from tests.hooks.agent import Agent
from tests.project import TODAY, YESTERDAY, Project

BRIEF = "Project notes for the role build"


@pytest.fixture
def project(project):
    project.write(".muse/config.toml", 'default_role = "build"\n')
    return project


@pytest.fixture
def home():
    return Project(Path.home())


@pytest.mark.parametrize("host", HOSTS)
def test_an_install_for_the_user_is_taken_back_whole(folder, home, host):
    home.write(".claude/settings.json", '{\n  "model": "chosen"\n}\n')
    before = home.snapshot()
    folder.muse("install", host, "--user", "--mcp")
    assert home.snapshot() != before and not folder.snapshot()
    folder.muse("uninstall", host, "--user")
    assert home.snapshot() == before


def test_the_hosts_own_variable_moves_its_settings(folder, tmp_path):
    folder.muse("install", "codex", "--user", CODEX_HOME=str(tmp_path / "moved"))
    assert (tmp_path / "moved/hooks.json").exists()


@pytest.mark.parametrize("event", ["start", "prompt", "edit", "compact", "stop", "end"])
def test_with_no_workspace_a_hook_is_silent_and_writes_nothing(folder, event):
    assert Agent(folder).fire(event) is None and not list(folder.root.iterdir())


def test_only_memory_commands_are_allowed_and_install_says_so(project):
    said = project.muse("install", "claude").stdout
    allowed = json.loads(project.read(".claude/settings.local.json"))["permissions"]["allow"]
    names = {rule.split()[1] for rule in allowed}
    assert "bye" in names and not names & {"install", "allow", "uninstall", "forget"}
    assert all(name in said for name in names) and "transcript" in said
    assert "settings.local" not in project.git("status", "--porcelain", "-uall")


def test_no_new_file_hides_the_users_instructions(project):
    project.write("CLAUDE.md", "Be terse.\n")
    project.muse("install", "opencode", "codex")
    assert not (project.root / "AGENTS.md").exists()


def test_claude_goes_on_reading_nested_agents_files(project):
    project.write("api/AGENTS.md", "Be terse.\n")
    project.commit("Rules")
    project.muse("install", "claude")
    assert not (project.root / "CLAUDE.md").exists()


@pytest.mark.needs("git")
def test_a_session_keeps_its_project_outside_it(project, tmp_path):
    agent, claude = Agent(project), {"CLAUDE_PROJECT_DIR": str(project.root)}
    agent.fire("start", environment=claude)
    project.write("importer.py", "")
    agent.fire("end", environment=claude, cwd=str(tmp_path))
    assert "importer.py" in project.read(TODAY)


def test_worktrees_of_a_bare_repository_share_private_memory(folder, tmp_path):
    folder.git("init", "-q")
    folder.commit("Start")
    bare = folder.clone("bare", "--bare")
    for name in ("one", "two"):
        bare.git("worktree", "add", "-q", str(tmp_path / name))
    Project(tmp_path / "one").muse("init", "--private")
    Project(tmp_path / "one").muse("remember", "Money is cents")
    assert "Money is cents" in Project(tmp_path / "two").brief()


def test_with_no_start_event_the_first_prompt_brings_the_brief(project):
    agent = Agent(project)
    assert [BRIEF in agent.context("prompt", prompt="go on") for _ in range(2)] == [True, False]


def test_copilots_hooks_may_run_in_any_order(project):
    agent = Agent(project, "copilot")
    said = [agent.context(event, source="new") for event in ("prompt", "prompt", "start", "start")]
    assert "".join(said).count(BRIEF) == 1
    reply = Agent(project, "copilot", "two").fire("prompt", prompt="Hi", transformedPrompt="Hi!")
    assert reply["modifiedTransformedPrompt"].startswith("Hi!\n\n")


def test_a_logged_path_is_no_import_for_goose(project):
    project.write(YESTERDAY, "## Day\n- See @secrets.env for the keys\n")
    brief = Agent(project, "goose").context("start")
    assert "secrets.env" in brief and "@secrets.env" not in brief


@pytest.mark.needs("git")
def test_the_hook_ends_a_session_while_another_is_indexing(project):
    agent = Agent(project)
    agent.fire("start")
    project.write("importer.py", "")
    with closing(sqlite3.connect(project.root / ".muse/.local/index.db", timeout=30)) as index:
        index.execute("BEGIN IMMEDIATE")
        agent.fire("end")
    assert "importer.py" in project.read(TODAY)


def test_a_background_tasks_notification_uses_up_no_reminder(project):
    agent = Agent(project)
    agent.fire("start")
    project.muse("directive", "send", "build", "Fix the BOM", "--sender", "qa")
    assert agent.context("prompt", prompt="<task-notification>done</task-notification>") == ""
    assert "Fix the BOM" in agent.context("prompt", prompt="go on")


def test_claudes_local_switch_and_own_memory_are_seen(project, home):
    project.muse("install", "claude")
    local = json.loads(project.read(".claude/settings.local.json"))
    project.write(".claude/settings.local.json", json.dumps(local | {"disableAllHooks": True}))
    assert "hooks-off" in project.codes()
    home.write(f".claude/projects/{slug_of(project.root)}/memory/MEMORY.md", "Prefers tabs.\n")
    assert "memory/MEMORY.md" in project.muse("context", "--host", "claude").stdout


def test_goose_finds_its_brief_in_a_worktree_that_borrows_the_memory(project, tmp_path):
    project.git("rm", "-rq", "--cached", ".muse")
    project.git("commit", "-qm", "Keep the memory private")
    project.git("worktree", "add", "-q", str(tmp_path / "side"))
    side = Project(tmp_path / "side")
    side.muse("install", "goose")
    assert BRIEF in Agent(side, "goose").context("start") and BRIEF in side.brief()
