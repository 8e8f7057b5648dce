"""`muse search` and `muse ask` as processes: through a pipe, as JSON and on a terminal."""

import sys

import pytest

from tests.project import MUSE, TODAY
from tests.terminal import Terminal


def on_a_terminal(project, *arguments, **environment):
    return Terminal(project.root, *arguments, **environment).finish()


def test_a_pipe_gets_plain_text_and_no_markdown_changes(project):
    project.write("MEMORIES.md", "## Zoo\n- [/x] zebra \x1b[2J (2026-03-01, id abc234)\n")
    before = project.snapshot()
    result = project.muse("search", "the", "zebra")
    assert result.stdout == (
        "MEMORIES.md:2 · 2026-03-01 · Zoo\n- [/x] zebra ␛[2J (2026-03-01, id abc234)\n"
    )
    assert (result.stderr, project.snapshot()) == ("", before)


def test_json(project):
    project.write(TODAY, "- zebra\n")
    (hit,) = project.json("search", "zebra")["hits"]
    assert hit.pop("score") > 0
    assert hit == {
        "path": TODAY,
        "line": 1,
        "end_line": 1,
        "text": "- zebra",
        "changed_since": [],
        "date": "2026-03-10",
        "layer": "L2",
        "heading": None,
        "state": None,
        "superseded": False,
    }
    assert project.json("ask", "what version are we on?")["layer"] == "L0"
    assert project.json("ask", "who is the CEO?")["layer"] is None


def test_no_hits_is_no_failure(project):
    assert project.muse("search", "zebra").stdout.startswith("No hits.")


@pytest.mark.parametrize(
    ("arguments", "code", "words"),
    [
        (["search", " "], 2, "empty"),
        (["ask", ""], 2, "empty"),
        (["search", "x", "--limit", "0"], 2, "--limit"),
        (["search", "x", "--budget", "-5"], 2, "--budget"),
        (["search", "x", "--since", "2026-02-31"], 2, "--since"),
        (["search", "x", "--role", "biuld"], 1, "build"),
        (["ask", "x", "--role", "biuld"], 1, "build"),
    ],
)
def test_bad_input_is_explained(project, arguments, code, words):
    assert words in project.muse(*arguments, code=code).stderr


@pytest.mark.needs("posix")
def test_a_terminal_gets_progress_and_highlights(project):
    for number in range(60):
        project.write(f"memory/note-{number}.md", "- hay\n")
    project.write(TODAY, "- [bold]Retried[/x] 新用户\n")
    output = on_a_terminal(project, "search", "retry 用户")
    assert "Indexing: 1 of 63 files" in output
    assert "[bold]\x1b[1;31mRetried\x1b[0m[/x] 新\x1b[1;31m用户\x1b[0m" in output
    again = on_a_terminal(project, "search", "retry", NO_COLOR="1")
    assert "Indexing" not in again
    assert "31m" not in again


def test_a_warm_search_imports_no_parser_and_no_styling(project):
    project.muse("search", "importer")
    command = [sys.executable, "-X", "importtime", *MUSE[1:], "search", "importer"]
    imported = {line.split("|")[-1].strip() for line in project.run(command).stderr.splitlines()}
    assert not imported & {"markdown_it", "rich", "git", "filelock"}
