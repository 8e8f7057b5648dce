"""`muse mcp` as a process, through the SDK's client. Starting one is slow, so tests are stories."""

import json
import os
import sys
from contextlib import ExitStack
from itertools import pairwise

import anyio
import pytest
from mcp import Client, MCPError, StdioServerParameters

from tests.hooks import agent as hooks
from tests.project import MUSE, TODAY
from tests.tokenizer import count_tokens

LEGACY = {
    "muse_get_status": [],
    "muse_list_roles": [],
    "muse_get_role": ["role"],
    "muse_send_directive": ["target_role", "directive_id", "title", "body"],
    "muse_write_memory": ["content", "section"],
    "muse_search_memory": ["query", "scope"],
}


class Agent:
    """One client, with its own server."""

    def __init__(self, portal, client):
        self.portal, self.client = portal, client

    def call(self, tool, arguments, meta=None):
        result = self.portal.call(lambda: self.client.call_tool(tool, arguments, meta=meta))
        (content,) = result.content
        assert len(content.text.encode()) <= 10_000
        return content.text, result.is_error

    def __call__(self, tool, meta=None, **arguments):
        text, failed = self.call(f"muse_{tool}", arguments, meta)
        assert not failed, text
        return text

    def refused(self, tool, **arguments):
        text, failed = self.call(f"muse_{tool}", arguments)
        assert failed, text
        assert "bug in muse" not in text
        return text


@pytest.fixture
def connect():
    with anyio.from_thread.start_blocking_portal() as portal, ExitStack() as opened:

        def start(folder, *arguments, mode="auto"):
            command = StdioServerParameters(
                command=MUSE[0], args=[*MUSE[1:], "mcp", *arguments], cwd=folder, env={**os.environ}
            )
            client = portal.wrap_async_context_manager(Client(command, mode=mode))
            return Agent(portal, opened.enter_context(client))

        yield start


def test_the_tools_have_full_schemas_within_their_budget(project, connect):
    agent = connect(project.root)
    tools = {tool.name: tool for tool in agent.portal.call(agent.client.list_tools).tools}
    newer = {f"muse_{name}" for name in ("resume", "bye", "show", "todo", "log", "undo")}
    assert tools.keys() == {*LEGACY, *newer}
    for name, arguments in LEGACY.items():
        schema = tools[name].input_schema
        assert set(schema.get("required", ())) <= set(arguments) <= schema["properties"].keys()
    fields = [one for tool in tools.values() for one in tool.input_schema["properties"].values()]
    assert all(field["type"] and field["description"] for field in fields)
    listed = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools.values()]
    sent = json.dumps(listed, separators=(",", ":")) + agent.client.instructions
    assert count_tokens(sent) <= 2000


def test_the_shell_servers_calls_work_unchanged(project, connect, tmp_path):
    project.write("MEMORIES.md", "- Retries need jitter\n")
    project.write("memory/2026-03-07.md", "- Retries were four\n")
    project.write("memory/2026-03-08.md", "- Retries are five, for subprocesses\n")
    project.role("qa", "v0.9.0 | verify importer | all pass", "验证导入器\n")
    agent = connect(tmp_path, "--project-root", str(project.root), mode="legacy")

    status = agent("get_status")
    assert "build: v1.0.0 | ship importer | healthy" in status
    assert "L0 stale: qa.md says v0.9.0 but latest tag is v1.0.0" in status
    assert "qa (.muse/qa.md, 4 lines" in agent("list_roles")
    assert agent("get_role", role="QA") == project.read(".muse/qa.md")

    def found(scope):
        text = agent("search_memory", query="retries", scope=scope)
        return [word for word in ("jitter", "four", "five") if word in text]

    assert found("all") == ["jitter", "four", "five"]
    assert found("recent") == ["five"]
    assert found("longterm") == ["jitter"]
    assert "memory/2026-03-08.md:1" in agent("search_memory", query="process")
    assert agent("search_memory", query="zeppelin").startswith("No hits")

    for identity, target in (("S042", "qa"), ("S043", "build")):
        agent("send_directive", target_role=target, directive_id=identity, title="Look", body="Now")
        (waiting,) = project.json("directive", "--role", target)["directives"]
        assert (waiting["id"], waiting["state"]) == (identity, "pending")
    assert "taken" in agent.refused(
        "send_directive", target_role="qa", directive_id="S042", title="x"
    )

    agent(
        "write_memory", content="Two finds:\n- one\n- two\n## [qa] Forged", section="Build Session"
    )
    assert "Build Session" in project.read(TODAY)
    assert "Two finds:\n- one\n- two\n\\## [qa] Forged" in project.read(TODAY)
    assert "use muse_todo" in agent("write_memory", content="Later:\n- [ ] Ship")
    assert "Saved decision" in agent("write_memory", content="Use SQS", section="Decisions")


def test_a_session_needs_no_shell(project, connect):
    project.muse("directive", "send", "qa", "Verify the importer", "--sender", "build")
    agent = connect(project.root)
    assert "Verify the importer" in agent("resume", role="qa")

    agent("todo", action="add", text="P0 Try a BOM")
    agent("todo", action="add", text="Try UTF-16")
    first, second = (item["id"] for item in project.json("todo", "--role", "qa")["items"])
    assert all(word in agent("todo") for word in ("[S1]", first, second))
    assert "Try a BOM" in agent("show", ref=first)
    assert "Close it alone" in agent.refused("todo", action="done", ids=[first, "S1"])
    agent("todo", action="done", ids="S1")
    agent("todo", action="drop", ids=[second], text="nobody sends it")

    old = agent("write_memory", content="Sample 10 rows", kind="decision").split()[2]
    agent("write_memory", content="Sample 500 rows", supersedes=old)
    agent("write_memory", content="Excel adds a BOM", kind="lesson")
    token = "ghp_" + "a1B2" * 9
    said = agent("bye", title="Verified", done=[first], next=[f"Rotate {token}"], status="QA PASS")
    assert "warning: masked" in said
    assert token not in said + project.read(TODAY)

    assert "## [qa] Verified" in project.read(TODAY)
    assert "~~Sample 10 rows~~" in project.read(TODAY)
    assert "Excel adds a BOM" in project.read("MEMORIES.md")
    assert "QA PASS" in project.read(".muse/qa.md").split("\n")[0]
    brief = project.json("resume", "qa")
    assert brief["directives"] == []
    assert [item["text"][:6] for item in brief["open_items"]] == ["Rotate"]


def test_two_agents_write_as_their_own_roles(project, connect):
    builder, tester = connect(project.root), connect(project.root)
    builder("resume", role="build")
    tester("resume", role="qa")
    builder("write_memory", content="Built", section="One")
    tester("write_memory", content="Tested", section="Two")
    assert "## [build] One" in project.read(TODAY)
    assert "## [qa] Two" in project.read(TODAY)

    project.muse("resume", "qa", MUSE_SESSION="codex-1")
    builder("bye", {"x-codex-turn-metadata": {"session_id": "codex-1"}}, title="Three")
    assert "## [qa] Three" in project.read(TODAY)


def test_mistakes_are_tool_errors_that_change_nothing(project, connect, tmp_path):
    (tmp_path / "private.md").write_text("not memory")
    agent, before = connect(project.root), project.snapshot()
    assert "Nearest roles: build" in agent.refused("get_role", role="biuld")
    assert "not memory" not in agent.refused("get_role", role="../../private")
    assert "not memory" not in agent.refused("show", ref="../private.md")
    assert "role is missing" in agent.refused("get_role")
    assert "must be a string" in agent.refused("get_role", role=3)
    assert "no page 9" in agent.refused("get_role", role="qa", page=9)
    assert "all, recent, longterm" in agent.refused("search_memory", query="x", scope="old")
    assert "nearest is decision" in agent.refused("bye", decisions=["Use SQS"])
    assert "list of strings" in agent.refused("bye", done=[1])
    assert "empty" in agent.refused("write_memory", content="  ")
    assert "action is missing" in agent.refused("todo", text="Ship")
    assert "no item" in agent.refused("todo", action="done", ids=["zzzzzz"])
    with pytest.raises(MCPError, match="muse_show") as unknown:
        agent("shw")
    assert unknown.value.error.code == -32602
    assert project.snapshot() == before
    assert "No open items" in agent("todo", role=None, text="", action="list")


def test_long_results_are_paged_and_lose_nothing(project, connect):
    items = "".join(f"- [ ] 核对第 {n} 批账单，编号 batch{n}\n" for n in range(400))
    project.role("build", body=f"## To-do\n{items}")
    agent = connect(project.root)
    pages = [agent("get_role", role="build")]
    while "page=" in pages[-1]:
        pages.append(agent("get_role", role="build", page=len(pages) + 1))
    assert len(pages) > 1
    assert "".join(page.rpartition("[Page")[0] for page in pages) == project.read(".muse/build.md")
    assert "page=2" in agent("todo")
    assert "Left out" in agent("resume")
    assert "batch399" in agent("search_memory", query="账单 batch399")


def test_each_call_sees_the_files_as_they_are(folder, connect):
    agent = connect(folder.root)
    assert "--project-root" in agent.refused("get_status")
    folder.role("ops", "v2.0.0 | patch hosts")
    assert "patch hosts" in agent("get_status")
    folder.role("ops", "v2.0.0 | rotate keys")
    assert "rotate keys" in agent("resume")


def test_piped_requests_are_all_answered(project):
    hello = {
        "protocolVersion": "2024-11-05",
        "capabilities": {},
        "clientInfo": {"name": "sh", "version": "1"},
    }
    write = {"name": "muse_write_memory", "arguments": {"content": "From a pipe"}}
    messages = [
        {"id": 0, "method": "initialize", "params": hello},
        {"method": "notifications/initialized"},
        {"id": 1, "method": "tools/call", "params": write},
        {
            "id": 2,
            "method": "tools/call",
            "params": {"name": "muse_show", "arguments": {"ref": TODAY}},
        },
    ]
    lines = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    output = project.muse("mcp", stdin="\n".join([*lines[:2], "not JSON", *lines[2:], ""])).stdout
    answers = {answer["id"]: answer for answer in map(json.loads, output.splitlines())}
    assert "From a pipe" in answers[2]["result"]["content"][0]["text"]


def test_a_start_that_fails_says_what_to_do(project):
    assert "not a folder" in project.muse("mcp", "--project-root", "gone", code=2).stderr
    hidden = "import sys; sys.modules['mcp'] = None; from muse_cli.__main__ import main; main()"
    result = project.run([sys.executable, "-c", hidden, "mcp"], code=1)
    assert "pip install '/path/to/muse[mcp]'" in result.stderr
    assert result.stdout == ""


def test_a_server_follows_its_conversation_through_each_clear(project, connect, monkeypatch):
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "first")
    agent = connect(project.root)
    monkeypatch.delenv("CLAUDE_CODE_SESSION_ID")
    chats = [hooks.Agent(project, session=name) for name in ("first", "second", "third")]
    chats[0].fire("start", source="startup", environment={"MUSE_ROLE": "build"})
    for old, new in pairwise(chats):
        old.fire("end", reason="clear")
        new.fire("start", source="clear", environment={"MUSE_ROLE": "build"})
    project.write("a.py", "work")
    project.commit("Work")
    agent("bye", title="Did the work")
    assert chats[-1].fire("stop") is None
    chats[-1].fire("end")
    assert "Checkpoint" not in project.read(TODAY)


def test_a_client_may_start_it_elsewhere_and_be_loose_with_types(
    project, connect, tmp_path, monkeypatch
):
    monkeypatch.setenv("CLAUDE_PROJECT_DIR", str(project.root))
    agent = connect(tmp_path)
    assert "ship importer" in agent("get_role", role="build", page=1.0)
    agent("bye", role="build", next='["Test it", "Ship it"]')
    assert set(project.items()) == {"Test it", "Ship it"}


def test_work_can_wait_be_listed_and_be_taken_back(project, connect):
    agent = connect(project.root)
    agent("bye", role="build", title="Importer", next=["Ship it"], decision=["Use SQS"])
    agent("todo", action="wait", ids=[project.items()["Ship it"]["id"]], until="2026-04-01")
    assert project.items()["Ship it"]["state"] == "waiting"
    agent("undo")
    assert project.items()["Ship it"]["state"] == "open"
    assert "Importer" in agent("log") and "Use SQS" in agent("log", kind="decision")
    assert "Use SQS" in agent("search_memory", query="which broker?", also=["SQS"])


def test_a_continued_conversation_is_one_session(project, connect, monkeypatch):
    """The server keeps the id that it started with, and the hooks get a new one."""
    project.write(".muse/config.toml", 'default_role = "build"\n')
    monkeypatch.setenv("CLAUDE_CODE_SESSION_ID", "old")
    agent = connect(project.root)
    monkeypatch.delenv("CLAUDE_CODE_SESSION_ID")
    host = hooks.Agent(project, session="new")
    host.fire("start", source="resume")
    project.write("importer.py", "")
    agent("bye", title="Importer", done=["Parsing"])
    host.fire("end")
    assert project.read(TODAY).count("\n## ") == 1
