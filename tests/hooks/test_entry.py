"""`muse hook` as a process: each host's forms, and never a failure that a host could see."""

import json
import subprocess
import sys
import time

import pytest

from muse_cli.hosts.install_checks import install_findings
from muse_cli.hosts.table import HOSTS
from muse_cli.store.index.passages import SearchIndex
from tests.hooks.agent import Agent
from tests.project import MUSE, TODAY, write_later_logs

BRIEF = "Project notes for the role build"
QUESTION = "Why does the webhook retry use exponential backoff?"
WITH_COMMANDS = [host for host in HOSTS if host != "opencode"]


@pytest.fixture
def shop(project):
    project.write(".muse/config.toml", 'default_role = "build"\n')
    project.write(
        "memory/2026-01-05.md",
        "## [build] Webhooks\n\nThe webhook retry uses exponential backoff, or it fails: "
        "the supplier throttles bursts.\n",
    )
    write_later_logs(project)
    project.write("memory/2026-03-09.md", "## [build] Importer\n\nThe importer reads CSV.\n")
    return project


@pytest.mark.parametrize("host", WITH_COMMANDS)
@pytest.mark.needs("posix")
def test_a_whole_session_through_the_installed_commands(shop, host):
    shop.muse("install", host, "--stop")
    agent = Agent(shop, host)
    assert BRIEF in agent.context("start", installed=True)
    assert "supplier throttles" in agent.context("prompt", installed=True, prompt=QUESTION)
    assert agent.context("prompt", installed=True, prompt=QUESTION) == ""
    for name in ("importer", "reader", "writer", "main"):
        shop.write(f"{name}.py", "")
    reply = agent.fire("stop", installed=True)
    assert "muse bye build" in json.dumps(reply)
    forms = {"claude": ["hookSpecificOutput"], "cursor": ["followup_message"]}
    assert list(reply) == forms.get(host, ["decision", "reason"])
    assert agent.fire("end", installed=True) is None
    assert "`importer.py`" in shop.read(TODAY)
    assert install_findings(shop.open()) == []


@pytest.mark.parametrize("host", WITH_COMMANDS)
@pytest.mark.needs("posix")
def test_a_teammate_without_muse_sees_nothing(shop, host):
    shop.muse("install", host)
    assert Agent(shop, host).fire("prompt", installed=True, environment={"PATH": "/none"}) is None


@pytest.mark.parametrize(
    "words", [[], ["claude"], ["vim", "start"], ["claude", "-x"], ["claude", "end", "now"]]
)
def test_wrong_arguments_are_logged_for_doctor(shop, words):
    result = shop.muse("hook", *words)
    assert result.stdout + result.stderr == ""
    (finding,) = install_findings(shop.open())
    assert finding.code == "hook-failed" and "HOST EVENT" in finding.message


@pytest.mark.parametrize(
    "stdin",
    [
        "",
        "{",
        "[1]",
        "[" * 100_000,
        '{"cwd": 5, "session_id": {}, "workspace_roots": "x"}',
        '{"cwd": "\\u0000", "session_id": "\\ud800"}',
    ],
    ids=range(6),
)
def test_bad_input_still_gets_the_brief(shop, stdin):
    result = shop.muse("hook", "claude", "start", stdin=stdin)
    assert BRIEF in result.stdout and not result.stderr


def test_repeated_failures_are_counted(shop):
    for _ in range(2):
        assert Agent(shop).fire("start", environment={"MUSE_NOW": "soon"}) is None
    (finding,) = install_findings(shop.open())
    assert "2 times" in finding.message and "MUSE_NOW" in finding.message


def test_outside_a_workspace_it_leaves_no_trace(folder):
    for arguments in (
        ["hook", "claude", "start"],
        ["hook"],
        ["-C", "gone", "hook", "codex", "end"],
    ):
        result = folder.muse(*arguments)
        assert result.stdout + result.stderr == ""
    assert not list(folder.root.iterdir())


def test_the_folder_comes_from_the_option_or_the_payload(shop):
    assert BRIEF in shop.muse("-C", "shop", "hook", "codex", "start", cwd="..").stdout
    stdin = json.dumps({"cwd": str(shop.root / "memory")})
    assert BRIEF in shop.muse("hook", "codex", "start", cwd="..", stdin=stdin).stdout


def test_pipes_left_open_or_closed_early_do_no_harm(shop):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen([*MUSE, "hook", "claude", "start"], cwd=shop.root, **pipes) as hook:
        hook.stdout.close()
        assert hook.wait(timeout=120) == 0 and not hook.stderr.read()
    assert install_findings(shop.open()) == []


def test_a_hook_that_fires_twice_at_once_injects_once(shop):
    for event, fields in (("start", {"source": "startup"}), ("prompt", {"prompt": QUESTION})):
        payload = shop.write("../payload", json.dumps(Agent(shop).payload(event, **fields)))
        with payload.open() as first, payload.open() as second:
            command = [*MUSE, "hook", "claude", event]
            hooks = [
                subprocess.Popen(command, cwd=shop.root, stdin=one, stdout=subprocess.PIPE)
                for one in (first, second)
            ]
            assert sorted(bool(hook.communicate()[0]) for hook in hooks) == [False, True]


@pytest.mark.parametrize(
    ("host", "key", "environment"),
    [
        ("cursor", "additional_context", {}),
        ("copilot", "additionalContext", {"COPILOT_CLI": "1", "CLAUDECODE": ""}),
    ],
)
def test_a_host_that_runs_claudes_hooks_too_gets_its_own_form_once(shop, host, key, environment):
    agent = Agent(shop, host)
    borrowed = shop.muse(
        "hook", "claude", "start", stdin=json.dumps(agent.payload("start")), **environment
    )
    assert list(json.loads(borrowed.stdout)) == [key]
    assert agent.fire("start") is None


def test_gemini_s_copy_of_the_brief_is_not_taken_for_the_prompt(shop):
    agent = Agent(shop, "gemini")
    agent.fire("start")
    assert agent.fire("prompt", prompt=f"<hook_context>{QUESTION}</hook_context>\n\nhello") is None


def test_warm_hooks_load_nothing_heavy(shop):
    time.sleep(0.1)  # files written just now are read again
    Agent(shop).fire("start")
    for event in ("start", "prompt"):
        command = [sys.executable, "-X", "importtime", *MUSE[1:], "hook", "claude", event]
        result = shop.run(command, stdin=json.dumps({"prompt": QUESTION}))
        modules = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
        assert result.stdout and not modules & {"typer", "rich", "git", "markdown_it", "tomlkit"}


def test_a_large_memory_is_indexed_after_the_start_hook_has_answered(shop):
    for number in range(80):
        shop.write(f"memory/2025-06-01-{number}.md", f"## [build] Part {number}\n\nDone.\n")
    assert BRIEF in Agent(shop).context("start")
    deadline = time.monotonic() + 120
    while (shop.root / ".muse/.local/indexing").exists():
        assert time.monotonic() < deadline
        time.sleep(0.1)
    with SearchIndex(shop.open(), seconds=0) as index:
        assert not index.unread
