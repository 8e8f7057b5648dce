"""Other wordings, notes on a file, and ground that has moved."""

import pytest

from tests.hooks.agent import Agent
from tests.project import YESTERDAY
from tests.tokenizer import count_tokens


@pytest.mark.parametrize("command", ["search", "ask"])
def test_another_wording_finds_the_note(project, command):
    project.write(YESTERDAY, "## Webhooks\n- The supplier throttles bursts, so we back off\n")
    question = "is the vendor rate limited?"
    assert "--also" in project.muse(command, question).stdout
    (hit,) = project.json(command, question, "--also", "supplier throttles bursts")["hits"]
    assert "back off" in hit["text"]


@pytest.mark.parametrize("wordings", [[" "], ["more"] * 200])
def test_an_empty_wording_or_hundreds_are_refused(project, wordings):
    also = [word for one in wordings for word in ("--also", one)]
    assert "wording" in project.muse("search", "retries", *also, code=2).stderr


def test_what_a_role_found_is_its_issues_and_not_its_status_line(project):
    project.muse("bye", "qa", "-m", "Checks", "--issue", "Uploads lose rows", "--status", "fine")
    for question in ("what did qa find?", "any blockers?"):
        assert "lose rows" in project.json("ask", question)["hits"][0]["text"]


def test_a_hit_names_the_files_that_changed_since(project):
    project.write("src/pool.py", "1")
    project.write("src/same.py", "1")
    project.git("add", ".")
    project.git("commit", "-qm", "Add", GIT_COMMITTER_DATE="2026-03-01T10:00:00Z")
    project.write(YESTERDAY, "- The limit in src/pool.py and src/same.py is ten\n")
    assert project.json("search", "limit")["hits"][0]["changed_since"] == []
    project.write("src/pool.py", "2")
    assert project.json("search", "limit")["hits"][0]["changed_since"] == ["src/pool.py"]


def test_an_edit_brings_what_binds_that_file_once_and_decides_nothing(project):
    def edit(name):
        return agent.context("edit", tool_input={"file_path": str(project.root / name)})

    agent = Agent(project)
    agent.fire("start")
    for number in range(20):
        rule = f"src/pool.py must not open connection number {number} before the fork"
        project.write(f"memory/2026-01-{number + 1:02}.md", f"### Decisions\n- {rule}\n")
    project.write(YESTERDAY, "## Done\n- Tidied src/other.py\n")
    project.muse("search", "pool")
    first = edit("src/pool.py")
    assert "before the fork" in first and count_tokens(first) < 200
    assert edit("src/pool.py") == edit("src/other.py") == edit("lib/pool.py") == ""


def test_a_file_may_be_named_in_any_script(project):
    project.muse("note", "保持src/数据.py纯净", "--kind", "decision", "--role", "build")
    assert "纯净" in Agent(project).context("edit", tool_input={"file_path": "src/数据.py"})
