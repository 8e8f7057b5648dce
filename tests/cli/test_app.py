import os
import subprocess

import pytest

from tests.project import MUSE


def test_outside_a_workspace_nothing_is_made(folder):
    assert folder.json("bye", "-m", "x", code=2)["error"]["code"] == "no-workspace"
    assert list(folder.root.iterdir()) == []


def test_the_search_for_a_root_stops_at_the_top_of_the_repository(project):
    project.git("init", "-q", "vendor")
    assert "muse init" in project.muse("resume", cwd="vendor", code=2).stderr


@pytest.mark.parametrize(
    "arguments",
    [["resum"], ["resume", "--nope"], ["resume", "--budget", "0"], ["-C", "nowhere", "l0"]],
)
def test_wrong_usage_exits_2_in_json_too(project, arguments):
    assert project.json(*arguments, code=2)["error"]["code"] == "usage"


@pytest.mark.parametrize("role", ["biuld", "../x"])
def test_an_unknown_role_gets_the_nearest_names(project, role):
    result = project.muse("resume", role, code=1)
    assert (result.stdout, "build" in result.stderr) == ("", True)


def test_a_closed_pipe_is_quiet(project):
    project.role("build", body="words\n" * 50000)
    reader, writer = os.pipe()
    os.close(reader)
    for arguments in (["show", "build", "--full"], ["l0"]):
        result = subprocess.run(
            [*MUSE, *arguments], cwd=project.root, stdout=writer, stderr=subprocess.PIPE
        )
        assert (result.returncode, result.stderr) == (0, b"")
    os.close(writer)


def test_text_is_utf8_whatever_the_locale(project):
    ascii_only = {
        "LC_ALL": "C",
        "PYTHONCOERCECLOCALE": "0",
        "PYTHONUTF8": "0",
        "PYTHONIOENCODING": "cp1252",
    }
    project.muse("bye", "build", "--next", "修复 → [/x]", **ascii_only)
    assert "修复 → [/x]" in project.muse("resume", "build", **ascii_only).stdout


@pytest.mark.needs("git")
def test_it_works_with_no_git_installed(project):
    assert "git is not installed" in project.muse("resume", "build", PATH="/nowhere").stdout
    assert project.json("bye", "-m", "Saved", PATH="/nowhere")["line"] == 3
