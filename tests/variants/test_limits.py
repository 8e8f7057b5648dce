"""Within a limit everything works. Past one comes a refusal or a named skip, never a hang."""

import json
import os
import sys

import pytest

from muse_cli.cli.bye import MAX_INPUT_BYTES
from muse_cli.markdown.blocks import MAX_LINE_CHARACTERS, MAX_NESTING
from muse_cli.markdown.document import parse
from muse_cli.store.reading import MAX_FILE_BYTES, MAX_FILE_LINES
from tests.memory.reading import as_note
from tests.project import MUSE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs ulimit -v and FIFOs")

CAPPED = ["sh", "-c", 'ulimit -v 1000000 && ulimit -t 30 && exec "$@"', "sh", *MUSE]


def capped(project, *arguments, **options):
    """With 1 GB of address space and 30 seconds of processor time."""
    return json.loads(project.run([*CAPPED, *arguments, "--json"], **options).stdout)


def nested(depth):
    return "".join(f"{'  ' * level}- [ ] Level {level + 1}\n" for level in range(depth))


def test_a_role_file_of_one_megabyte_works(folder):
    steps = "".join(f"- [x] Step {n}: {'parsed one more kind of file, ' * 6}\n" for n in range(25))
    history = "".join(f"## Sprint {n}\n{steps}\n" for n in range(210))
    role = folder.role("build", body=f"{history}## To do\n- [ ] P0 Stop the leak\n")
    assert role.stat().st_size > 1_000_000
    assert "Stop the leak" in capped(folder, "resume")["text"]
    assert "Stop the leak" in str(capped(folder, "show", "build#To do"))
    assert "over-budget" in [one["code"] for one in capped(folder, "doctor")["findings"]]
    capped(folder, "bye", "--state", "Leaking", "--next", "Retest")
    assert len(capped(folder, "todo")["items"]) == 2
    capped(folder, "archive")
    assert role.stat().st_size < 20_000


def test_each_file_past_a_limit_is_named_and_the_rest_is_read(folder):
    folder.role("build")
    texts = {
        "01": "a" * (MAX_FILE_BYTES + 1),
        "02": "-\n" * (MAX_FILE_LINES + 1),
        "03": bytes(range(256)) * 20,
        "04": "word " * (MAX_LINE_CHARACTERS // 4) + "zebra\n- [ ] After a long line\n",
        "05": "- " * 5000 + "a\n" + ">" * 5000 + " a\n\n- [ ] After a deep list\n",
        "06": "- [ ] Before a fence\n```\n- [ ] Hidden\n",
        "07": "<!-- a remark\n- [ ] Hidden\n<!-- muse:bye abc -->\n",
    }
    for day, text in texts.items():
        folder.write(f"memory/2026-03-{day}.md", text)
    os.mkfifo(folder.root / "memory/2026-03-08.md")
    (folder.root / "memory/2026-03-09.md").symlink_to("2026-03-09.md")
    brief = capped(folder, "resume", "--full")
    for day in range(1, 10):
        assert f"2026-03-0{day}.md" in str(brief["warnings"])
    assert {item["text"] for item in brief["open_items"]} == {
        "After a long line",
        "After a deep list",
        "Before a fence",
    }
    assert capped(folder, "search", "zebra")["hits"]


def test_a_list_is_read_to_the_limit_and_again_after_it():
    document = parse(nested(MAX_NESTING + 2) + "- [ ] After\n")
    texts = [one.text for one in as_note("\n".join(document.lines)).mentions]
    assert texts[-2:] == [f"Level {MAX_NESTING}", "After"]
    assert document.unread[0] == ("too-deep", MAX_NESTING, MAX_NESTING + 1)


def test_an_open_fence_that_hides_nothing_is_no_fault(folder):
    folder.role("build")
    folder.write("memory/2026-03-09.md", "## Work\n```sh\nmake test")
    assert folder.json("resume")["warnings"] == []


def test_input_past_a_limit_is_refused_and_changes_nothing(folder):
    folder.role("build")
    os.mkfifo(folder.root / "pipe.md")
    before = folder.snapshot()
    for source, stdin, code in (
        ("-", "a\n" * MAX_INPUT_BYTES, "too-large"),
        ("-", "a" * (MAX_LINE_CHARACTERS + 1), "too-large"),
        ("-", '{"done":' + "[" * 100_000, "bad-input"),
        ("pipe.md", "", "bad-input"),
    ):
        assert capped(folder, "bye", "--from", source, stdin=stdin, code=1)["error"]["code"] == code
    assert folder.snapshot() == before
