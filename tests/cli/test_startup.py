"""What every command needs: a light start, help, and completion."""

import sys

import pytest

from muse_cli.cli.app import COMMANDS
from tests.project import MUSE

HEAVY = {"rich", "markdown_it", "git", "watchdog", "mcp", "filelock", "tomlkit", "pydantic"}


@pytest.mark.parametrize(
    "command", ["resume", "l0 check", "todo", "search importer", "ask importer"]
)
def test_a_warm_command_imports_nothing_heavy(project, command):
    project.muse("bye", "-m", "Importer reads CSV", "--next", "Handle the BOM")
    project.muse(*command.split())
    report = project.run([sys.executable, "-X", "importtime", *MUSE[1:], *command.split()]).stderr
    modules = {line.rpartition("|")[2].strip() for line in report.splitlines()}
    assert "typer" in modules
    assert modules & HEAVY == set()


def test_help_groups_every_command_and_shows_examples(folder):
    text = folder.muse("--help").stdout
    for panel, names in COMMANDS.items():
        assert all(words in text for words in (panel, *names))
    assert "muse resume build" in text


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("muse resu", ["resume"]),
        ("muse resume ", ["build", "qa"]),
        ("muse todo add x --role q", ["qa"]),
        ("muse directive send b", ["build"]),
    ],
)
@pytest.mark.needs("posix")
def test_completion_offers_commands_and_role_names(project, typed, offered):
    shell = {
        "_MUSE_COMPLETE": "complete_bash",
        "COMP_WORDS": typed,
        "COMP_CWORD": str(typed.count(" ")),
    }
    assert project.run(["muse"], **shell).stdout.split() == offered
