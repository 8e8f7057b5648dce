"""What a release stored opens whole, and what it installed keeps working."""

import json
import re
from pathlib import Path

import pytest

ITEMS = {
    "vhtbt5": "P0 Handle the BOM",
    "vpnzg8": "P1 Rotate the upload keys",
    "xwegvy": "[build] Stream large files",
    "up64ez": "Write the tests",
    "kgprrk": "修复导入 C++ offset -5",
}


@pytest.fixture
def released(folder):
    bundle = (Path(__file__).parent / "releases/0.1.0.txt").read_text("utf-8")
    _, *parts = re.split(r"^==== (.*)\n", bundle, flags=re.M)
    folder.git("init", "-q")
    for path, text in zip(parts[::2], parts[1::2], strict=True):
        folder.write(path, text).chmod(0o755 if path.startswith(".git/hooks") else 0o644)
    folder.git("config", "merge.muse.driver", folder.read(".git/driver").strip())
    folder.commit("As released")
    folder.git("tag", "v1.0.0")
    return folder


def test_reading_changes_nothing_and_finds_everything(released):
    before = released.snapshot()
    brief = released.json("resume", "build")
    assert brief["warnings"] == []
    for words in ("Imports work for UTF-8", "start with a BOM", "Use SQS", "Regex parsing"):
        assert words in brief["text"]
    assert "Use Redis" not in brief["text"]
    directives = released.json("directive", "--all")["directives"]
    assert [(one["id"], one["role"], one["state"]) for one in directives] == [
        ("S1", "qa", "received"),
        ("S2", "build", "pending"),
    ]
    hit = released.json("search", "chose the queue")["hits"][0]
    assert hit["path"] == "memory/archive/2026-01-05.md"
    assert released.snapshot() == before


def test_each_id_names_what_it_named(released):
    items = released.json("todo", "--all")["items"]
    assert {one["id"]: one["text"] for one in items if one["kind"] != "issue"} == ITEMS
    assert "start with a BOM" in released.json("show", "xayz9d")["text"]
    assert "Use SQS" in released.json("show", "pqazzh")["text"]
    assert len(released.json("todo", "done", *ITEMS)["items"]) == len(ITEMS)


@pytest.mark.parametrize("settings", [".claude/settings.json", ".codex/hooks.json"])
def test_the_installed_start_hook_gives_the_brief(released, settings):
    handler = json.loads(released.read(settings))["hooks"]["SessionStart"][0]["hooks"][0]
    reply = released.run(["sh", "-c", handler["command"]], stdin='{"session_id": "a"}').stdout
    assert "Handle the BOM" in json.loads(reply)["hookSpecificOutput"]["additionalContext"]


def test_the_installed_commit_hook_stops_a_stale_line(released):
    released.git("tag", "v1.1.0")
    refusal = released.run(["git", "commit", "--allow-empty", "-m", "Next"], code=1)
    assert "L0 stale" in refusal.stderr


def test_the_installed_driver_merges_two_handoffs(released):
    for branch in ("left", "right"):
        released.git("checkout", "-q", "-b", branch, "main")
        released.muse(
            "bye", "build", "-m", f"On {branch}", "--next", f"Finish {branch}", "--commit"
        )
    released.git("merge", "--no-edit", "left")
    texts = {one["text"] for one in released.json("todo", "--all")["items"]}
    assert {"Finish left", "Finish right"} <= texts


def test_uninstall_takes_out_what_the_release_put_in(released):
    released.muse("uninstall", "git", "claude", "codex", "opencode")
    left = [path for path in released.snapshot() if not path.lower().startswith((".muse", "memor"))]
    assert left == []
    assert not (released.root / ".git/hooks/pre-commit").exists()
