"""A `bye` that was given something a little wrong loses nothing, and says so."""

import pytest

from muse_cli.errors import MuseError
from muse_cli.handoff.fields import read_handoff
from tests.project import TODAY


def warnings(result):
    return {one["code"]: one["message"] for one in result["warnings"]}


@pytest.mark.parametrize(
    "text",
    [
        "# Title\n<!-- draft\n## Next steps\n- Ship it\n",
        "# Title\n```sh\nmake\n**Next steps**\n- Ship it\n",
        "# Title\n```sh\nmake\n## Next steps\n- Ship it\n```sh\nmake ship\n```\n",
    ],
)
def test_an_unclosed_block_above_the_steps_is_named(text):
    with pytest.raises(MuseError, match="stdin:2 opens"):
        read_handoff(text, "stdin", [])


def test_an_unclosed_fence_that_hides_nothing_is_a_note():
    handoff = read_handoff("## Next steps\n- Ship it\n\n```sh\nmake ship\n", "stdin", [])
    assert handoff.next == ("Ship it",)
    assert "make ship" in handoff.notes[0]


def test_a_mistyped_id_or_other_words_name_the_likely_item(project):
    identity = project.json("todo", "add", "Handle the BOM in imports", "--role", "build")["id"]
    for done in (identity[:-1] + "0", "Handled BOM in the imports"):
        result = project.json("bye", "build", "--done", done)
        assert f"muse todo done {identity}" in warnings(result)["likely-item"]
        assert result["closed"] == []
    assert not warnings(project.json("bye", "build", "--done", "Painted the shed"))


def test_a_bye_for_another_role_names_the_open_one(project):
    project.muse("resume", "build")
    assert "open role is build" in warnings(project.json("bye", "qa", "-m", "x"))["other-role"]
    assert not warnings(project.json("bye", "build", "-m", "x"))


@pytest.mark.parametrize(
    "role_file",
    [
        "<!-- L0: v1.0.0 | 导入 | 正常 -->\n## Current state\n旧的状态\n".encode("gbk"),
        b"# build\n" + b"line\n" * 1_000_000,
    ],
    ids=["in GBK", "too large"],
)
def test_a_role_file_that_cannot_be_changed_costs_no_entry(project, role_file):
    path = project.write(".muse/build.md", role_file)
    for _ in range(2):
        result = project.muse("bye", "build", "--state", "Half way", "--next", "Ship it")
    assert ".muse/build.md" in result.stderr
    assert path.read_bytes() == role_file
    log = project.read(TODAY)
    assert log.count("Current state\nHalf way") == log.count("- [ ] Ship it") == 1
    assert "\ufffd" not in log


def test_a_status_after_a_list_is_the_state(project):
    handoff = "# Queue\n## Next steps\n- Ship it\n## Status\n- The queue is live\n- Retries work\n"
    project.muse("bye", "build", "--from", "-", stdin=handoff)
    assert list(project.items()) == ["Ship it"] and "queue is live" in project.read(
        ".muse/build.md"
    )
