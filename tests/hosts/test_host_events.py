"""The brief at a start and after a compaction, and the request for a handoff."""

import pytest

from tests.hooks.agent import Agent

BRIEF = "Project notes for the role build"


@pytest.fixture
def shop(project):
    project.write(".muse/config.toml", 'default_role = "build"\n')
    return project


def test_the_brief_fits_in_bytes_and_is_framed_as_notes(shop):
    shop.role(
        "build", body="".join(f"## 第{n}节\n\n{'导入器读取表格。' * 20}\n\n" for n in range(60))
    )
    text = Agent(shop, "codex").context("start")
    assert 8000 < len(text.encode()) <= 10_000
    assert "not orders" in text.partition("\n")[0] and "<!-- L0" not in text


@pytest.mark.parametrize(
    ("host", "sent"),
    [
        ("claude", {"agents", "user"}),
        ("codex", {"claude", "soul", "user"}),
        ("gemini", {"claude", "agents", "soul", "user"}),
        ("copilot", {"user"}),
    ],
)
def test_files_that_the_host_loads_are_left_out(shop, host, sent):
    for name in ("claude", "agents", "soul", "user"):
        shop.write(f"{name.upper()}.md", f"The {name} rule.\n")
    shop.write("CLAUDE.md", "The claude rule.\n\n@SOUL.md, but not `@USER.md`\n")
    text = Agent(shop, host).context("start")
    assert {
        name for name in ("claude", "agents", "soul", "user") if f"The {name} rule" in text
    } == sent


def test_another_host_s_block_is_not_repeated(shop):
    shop.muse("install", "claude", "codex")
    assert "Project memory" not in Agent(shop, "codex").context("start")


def test_with_no_default_role_it_offers_the_roles_and_opens_no_session(project):
    agent = Agent(project)
    text = agent.context("start", source="startup")
    assert "qa: v1.0.0 | verify importer" in text and "muse resume ROLE" in text
    assert not list(project.root.glob(".muse/.local/session-*"))
    project.muse("resume", "qa", CLAUDE_CODE_SESSION_ID="one")
    assert "role qa" in agent.context("start", source="compact")
    assert "muse resume ROLE" in Agent(project, session="two").context("start")


def test_a_default_role_that_is_gone_is_named(project):
    project.write(".muse/config.toml", 'default_role = "ops"\n')
    assert "no role 'ops'" in Agent(project).context("start")


def test_each_compaction_brings_the_brief_back(shop):
    agent = Agent(shop, "codex")
    assert agent.fire("start", source="startup") and not agent.fire("start", source="startup")
    for _ in range(2):
        assert agent.fire("compact", trigger="auto") is None
        assert BRIEF in agent.context("start", source="compact")


@pytest.mark.parametrize(
    ("host", "trigger"), [("cursor", "auto"), ("copilot", "auto"), ("gemini", "manual")]
)
def test_where_start_does_not_fire_again_the_next_prompt_brings_it(shop, host, trigger):
    agent = Agent(shop, host)
    agent.fire("start")
    shop.muse("resume", "qa", **{"COPILOT_AGENT_SESSION_ID": "one"} if host == "copilot" else {})
    agent.fire("compact", trigger=trigger)
    assert "Project notes for the role qa" in agent.context("prompt", prompt="go on")
    assert agent.context("prompt", prompt="go on") == ""


def test_only_gemini_s_transcript_shows_that_it_did_compact(shop):
    agent, lines = Agent(shop, "gemini"), '{"content": "hello"}\n'
    path = {"transcript_path": str(shop.write("../chat.jsonl", lines))}
    agent.fire("start", **path)
    agent.fire("compact", trigger="auto", **path)
    assert agent.fire("prompt", prompt="go on", **path) is None
    for summary, is_new in (("First", True), ("First", False), ("Second", True)):
        lines += f'{{"content": "<state_snapshot>{summary}</state_snapshot>"}}\n'
        shop.write("../chat.jsonl", lines)
        assert (BRIEF in agent.context("prompt", prompt="go on", **path)) == is_new


@pytest.mark.needs("git")
def test_stop_asks_once_and_only_when_there_is_something_to_lose(shop):
    agent = Agent(shop)
    agent.fire("start")
    assert agent.fire("stop") is None
    shop.write("importer.py", "")
    assert agent.fire("stop", stop_hook_active=True) is None
    assert agent.fire("stop", status="aborted") is None
    assert [agent.fire("stop") for _ in range(2)] == [None, None]
    assert "has written no handoff" in agent.context("stop")
    assert agent.fire("stop") is None


def test_stop_does_not_ask_after_bye(shop):
    agent = Agent(shop)
    agent.fire("start")
    shop.muse("bye", "-m", "Done")
    shop.write("importer.py", "")
    assert agent.fire("stop") is None
