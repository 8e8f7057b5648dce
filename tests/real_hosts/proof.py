"""What real clients send to their model after `muse install`. `make hosts` runs this file."""

import json
import socket
import subprocess
import time

import pytest

from tests.hooks.agent import Agent
from tests.project import TODAY
from tests.real_hosts.clients import Codex, Gemini, OpenCode
from tests.real_hosts.mock_model import Answer, MockModel

BRIEF = "Project notes for the role build"
RULE = "Amounts are whole cents"
RECALLED = "the supplier throttles"
QUESTION = "Why does the webhook retry use exponential backoff?"
WORK = Answer("echo code > importer.py")

every_client = pytest.mark.parametrize("client", [Codex, Gemini, OpenCode], indirect=True)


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
        f"## [build] Webhooks\n\nThe webhook retry uses exponential backoff, as {RECALLED} bursts.\n",
    )
    project.write("memory/2026-03-09.md", "## [build] Importer\n\nThe importer reads CSV.\n")
    with MockModel() as model:
        client = request.param(project, tmp_path / "home", model)
        project.muse("install", client.name)
        project.commit("Install muse")
        yield client
        model.shutdown()
    assert not (project.root / ".muse/.local/hook-failures.json").exists()


@every_client
def test_the_model_gets_the_brief_and_a_reminder_once_each(client):
    request = client.say(QUESTION)[-1]
    for text in (BRIEF, "The importer reads CSV", RULE, "Project memory (muse)", RECALLED):
        assert request.count(text) == 1, text
    assert request.index(BRIEF) < request.index(QUESTION) < request.index(RECALLED)
    assert not any(BRIEF in aside for aside in client.model.asides)
    assert not (client.project.root / TODAY).exists()


@every_client
def test_forgotten_work_is_in_the_next_sessions_brief(client):
    assert RECALLED not in client.say("hello", WORK)[-1]
    log = client.project.read(TODAY)
    assert log.count("Checkpoint") == 1 and "`importer.py`" in log
    request = client.say("hello again")[-1]
    assert "left no handoff" in request and "Uncommitted now: importer.py" in request


@every_client
def test_the_agents_bye_leaves_one_entry(client):
    client.say("hello", WORK, Answer("muse bye -m 'Importer begun' --next 'Test it'"))
    log = client.project.read(TODAY)
    assert log.count("\n## ") == 1 and "Importer begun" in log and "`importer.py`" in log


@pytest.mark.parametrize("client", [Codex, OpenCode], indirect=True)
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


@pytest.mark.parametrize("client", [Codex, Gemini], indirect=True)
def test_the_stop_hook_asks_once(client):
    client.project.muse("install", client.name, "--stop")
    requests = client.say("hello", WORK)
    assert [request.count("has written no handoff") for request in requests] == [0, 0, 1]


@pytest.mark.parametrize("client", [OpenCode], indirect=True)
def test_opencode_asks_once_in_a_session_that_outlives_its_turn(client):
    client.project.muse("install", client.name, "--stop")
    with client.serving():
        client.say("hello", WORK)
        deadline = time.monotonic() + 60
        while "has written no handoff" not in client.model.turns[-1]:
            assert time.monotonic() < deadline
            time.sleep(0.2)
        assert client.say("go on", going_on=True)[-1].count("has written no handoff") == 1


@every_client
def test_the_mcp_server_offers_its_tools(client):
    client.project.muse("install", client.name, "--mcp")
    assert "muse_search_memory" in client.say("hello", Answer("sleep 5"))[-1]


@every_client
def test_a_teammate_without_muse_is_not_blocked(client):
    client.project.muse("install", client.name, "--stop")
    client.muse_link.unlink()
    (request,) = client.say(QUESTION)
    assert QUESTION in request and BRIEF not in request
