"""What real clients send to their model after `muse install`. `make hosts` runs this file."""

import json
import socket
import subprocess
import time

import pytest

from tests.hooks.agent import Agent
from tests.project import TODAY, write_later_logs
from tests.real_hosts.clients import Claude, Codex, Copilot, Gemini, OpenCode, OpenCode2
from tests.real_hosts.mock_model import Answer, MockModel

BRIEF = "Project notes for the role build"
RULE = "Amounts are whole cents"
RECALLED = "the supplier throttles"
QUESTION = "Why does the webhook retry use exponential backoff?"
WORK = Answer("echo code > importer.py")
MUCH_WORK = Answer("; ".join(f"echo code > part{number}.py" for number in range(4)))

GOAL = "Make the importer read tab-separated files"
CLIENTS = [Claude, Codex, Gemini, OpenCode, OpenCode2, Copilot]

every_client = pytest.mark.parametrize("client", CLIENTS, indirect=True)


@pytest.fixture(scope="session", autouse=True)
def only_loopback():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "run this through `make hosts`"
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)


@pytest.fixture
def client(request, project, tmp_path):
    project.write(".muse/config.toml", 'default_role = "build"\n')
    project.write("GEMINI.md" if request.param is Gemini else "AGENTS.md", f"# Shop\n\n{RULE}.\n")
    project.write(
        "memory/2026-01-05.md",
        f"## [build] Webhooks\n\nThe webhook retry uses exponential backoff, or it fails as {RECALLED} bursts.\n",
    )
    write_later_logs(project)
    project.write("memory/2026-03-09.md", "## [build] Importer\n\nThe importer reads CSV.\n")
    with MockModel() as model:
        client = request.param(project, tmp_path / "home", model)
        client.muse("install", client.name)
        project.commit("Install muse")
        yield client
        model.shutdown()
    assert not (project.root / ".muse/.local/hook-failures.json").exists()


@every_client
def test_the_model_gets_the_brief_and_a_reminder_once_each(client):
    request = client.say(QUESTION)[-1]
    for text in (BRIEF, "The importer reads CSV", RULE, "Project memory (muse)", RECALLED):
        assert request.count(text) == 1, text
    assert max(request.index(BRIEF), request.index(QUESTION)) < request.index(RECALLED)
    assert not any(BRIEF in aside for aside in client.model.asides)
    assert not (client.project.root / TODAY).exists()


@every_client
def test_forgotten_work_is_in_the_next_sessions_brief(client):
    assert RECALLED not in client.say(GOAL, WORK)[-1]
    log = client.project.read(TODAY)
    assert log.count("Checkpoint") == 1 and "`importer.py`" in log
    request = client.say("hello again")[-1]
    assert "Captured from a session" in request and request.count(GOAL) == 1
    assert "Uncommitted now: importer.py" in request
    assert "captured" not in client.project.git("status", "--porcelain", "-uall")


@every_client
def test_an_install_for_the_user_serves_alone_and_comes_once_beside_a_projects(client):
    client.muse("install", client.name, "--user")
    assert client.say(QUESTION)[-1].count(BRIEF) == 1
    client.muse("uninstall", client.name)
    request = client.say(QUESTION)[-1]
    assert (request.count(BRIEF), request.count(RECALLED)) == (1, 1)
    client.muse("uninstall", client.name, "--user")
    assert BRIEF not in client.say(QUESTION)[-1]


@pytest.mark.parametrize("client", [Claude, Codex, Copilot], indirect=True)
def test_a_note_on_a_file_comes_with_its_edit(client):
    client.project.write("src/main.py", "")
    client.say("hello")
    note = "src/ledger.py keeps amounts as integers"
    waiting = Answer(f"muse note '{note}' --kind decision > /dev/null")
    _, before, after = client.say("go on", waiting, Answer(tool=client.edit("src/ledger.py")))
    assert "Notes that name" not in before and after.count("Notes that name src/ledger.py") == 1
    assert (client.project.root / "src/ledger.py").exists()


@pytest.mark.parametrize("client", [Claude], indirect=True)
def test_claude_works_from_a_subfolder_and_a_nested_repository(client):
    client.project.write("src/lib/a.py", "")
    client.project.git("init", "-q", "src/lib")
    script = Answer("cd lib"), Answer("muse bye -m 'From inside' --next 'Test it'")
    assert client.say("hello", *script, cwd="src")[0].count(BRIEF) == 1
    assert client.project.read(TODAY).count("## [build] From inside") == 1


@pytest.mark.parametrize("client", [Claude], indirect=True)
def test_claude_may_not_forget_without_asking(client):
    client.say("hello", Answer("muse forget memory/2026-03-09.md:1"))
    assert "reads CSV" in client.project.read("memory/2026-03-09.md")


@every_client
def test_the_agents_bye_leaves_one_entry(client):
    client.say("hello", WORK, Answer("muse bye -m 'Importer begun' --next 'Test it'"))
    log = client.project.read(TODAY)
    assert log.count("\n## ") == 1 and "Importer begun" in log and "`importer.py`" in log
    assert not list(client.project.root.glob(".muse/captured/*.md"))


@pytest.mark.parametrize("client", [Codex, OpenCode, OpenCode2], indirect=True)
def test_the_brief_comes_back_after_a_compaction(client):
    first, *_, last = client.say("hello", WORK._replace(context_tokens=99_999))
    assert "The user said hello" in last  # the summary: it did compact
    assert last.count(BRIEF) == 1 and "left no handoff" not in last
    assert "Uncommitted now: importer.py" in last and "importer.py" not in first


@pytest.mark.parametrize("client", [Gemini], indirect=True)
def test_geminis_own_transcript_shows_its_compaction(client):
    """Headless, it takes one prompt a process. So the test plays the prompt that would follow."""
    client.say("hello")  # it cuts the history only between prompts
    requests = client.say("go on", WORK._replace(context_tokens=900_000), going_on=True)
    assert "The user said hello" in requests[-1]
    path = max(client.home.glob(".gemini/tmp/*/chats/*.jsonl"), key=lambda one: one.stat().st_mtime)
    agent = Agent(
        client.project, "gemini", json.loads(path.read_text().split("\n")[0])["sessionId"]
    )
    assert BRIEF in agent.context("prompt", prompt="go on", transcript_path=str(path))
    assert agent.context("prompt", prompt="go on", transcript_path=str(path)) == ""


@pytest.mark.parametrize("client", [Claude, Codex, Gemini, Copilot], indirect=True)
def test_the_stop_hook_asks_once(client):
    client.project.muse("install", client.name, "--stop")
    requests = client.say("hello", MUCH_WORK)
    assert [request.count("has written no handoff") for request in requests] == [0, 0, 1]


@pytest.mark.parametrize("client", [OpenCode], indirect=True)
def test_opencode_asks_once_in_a_session_that_outlives_its_turn(client):
    client.project.muse("install", client.name, "--stop")
    with client.serving():
        client.say("hello", MUCH_WORK)
        deadline = time.monotonic() + 60
        while "has written no handoff" not in client.model.turns[-1]:
            assert time.monotonic() < deadline
            time.sleep(0.2)
        assert client.say("go on", going_on=True)[-1].count("has written no handoff") == 1


@every_client
def test_the_mcp_server_offers_its_tools(client):
    client.project.muse("install", client.name, "--mcp")
    if client.name == "codex":  # to a model that it knows, it offers tools only through a search
        settings = client.home / ".codex/config.toml"
        settings.write_text(settings.read_text().replace("gpt-5.5", "mock"))
    assert "muse_search_memory" in client.say("hello", Answer("sleep 5"))[-1]


@every_client
def test_a_teammate_without_muse_is_not_blocked(client):
    client.project.muse("install", client.name, "--stop")
    for link in client.muse_links:
        link.unlink()
    (request,) = client.say(QUESTION)
    assert QUESTION in request and BRIEF not in request
