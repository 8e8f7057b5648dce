import pytest

from tests.project import TODAY

SECRET = "ghp_" + "a1B2" * 9


def test_a_fresh_workspace_and_a_day_of_normal_use_get_no_findings(folder):
    folder.git("init", "-q")
    folder.write("src/old.py", "x")
    folder.commit("Start")
    folder.muse("init", "--roles", "build,qa")
    assert folder.json("doctor")["findings"] == []
    folder.write(
        "memory/2026-03-01.md",
        "- [ ] Ticked later\n```\n<<<<<<< an example\n=======\n>>>>>>> b\n```\n",
    )
    folder.muse("resume")
    folder.git("rm", "-q", "src/old.py")
    folder.muse("directive", "send", "all", "Freeze")
    folder.muse(
        "bye",
        "-m",
        "Tidy",
        "--done",
        "Ticked later",
        "--done",
        "Removed src/old.py",
        "--next",
        "Write src/new.py",
    )
    folder.commit("Tidy")
    assert folder.json("doctor")["findings"] == []


@pytest.mark.parametrize(
    ("code", "line", "path", "text"),
    [
        ("stale", 1, ".muse/qa.md", "<!-- L0: v0.1.0 | a -->\n"),
        (
            "over-budget",
            1,
            ".muse/qa.md",
            "## Done\n" + "- [x] Finished one more of the many tasks\n" * 400,
        ),
        ("copies-disagree", 2, ".muse/qa.md", "- [ ] Fix it\n- [x] Fix it\n"),
        (
            "copies-disagree",
            6,
            ".muse/qa.md",
            "## Directives\n| a | b |\n|-|-|\n| S1 Fix | ✅ |\n### S1→QA 🟡\n",
        ),
        ("no-such-role", 2, ".muse/qa.md", "📡 **S1→OPS**: 🟡 **Deploy**\n"),
        ("checklist", 2, ".muse/qa.md", "## Release checklist\n1. [ ] Tag\n2. [ ] Push\n"),
        ("idle", 2, "memory/2026-01-01.md", "## Day\n- [ ] Forgotten\n"),
        ("secret", 2, "memory/archive/2025-01-01.md", f"# Day\nkey {SECRET}\n"),
        ("future-log", 1, "memory/2027-01-01.md", "words\n"),
    ],
)
@pytest.mark.needs("posix")
def test_each_finding_has_its_place_and_a_command_that_mends_it(project, code, line, path, text):
    needs_l0 = path.startswith(".muse") and code != "stale"
    project.write(path, "<!-- L0: v1.0.0 | a -->\n" * needs_l0 + text)
    result = project.muse("doctor", code=None)
    (finding,) = project.json("doctor", code=None)["findings"]
    assert (finding["code"], finding["path"], finding["line"]) == (code, path, line)
    assert result.returncode == (finding["level"] == "error")
    assert finding["fix"] in result.stdout
    assert SECRET not in result.stdout
    project.run(["sh", "-c", finding["fix"]])
    assert project.json("doctor")["findings"] == []


def test_gone_paths_merge_markers_and_bad_settings(project):
    project.write("src/old.py", "x")
    project.commit("Add")
    project.git("mv", "src/old.py", "src/new.py")
    project.commit("Move")
    project.role("build", body="The parser is in `src/old.py`, not src/never.py.\n")
    project.write(TODAY, "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n")
    project.write(".muse/config.toml", "budgte = 3\n")
    found = {
        (one["code"], one["path"], one["line"])
        for one in project.json("doctor", code=1)["findings"]
    }
    assert found == {
        ("path-gone", ".muse/build.md", 4),
        ("merge-markers", TODAY, 1),
        ("unknown-key", ".muse/config.toml", 1),
    }


def test_a_long_list_is_grouped(project):
    project.write("memory/2026-01-01.md", "".join(f"- [ ] Check shard {n}\n" for n in range(200)))
    output = project.muse("doctor").stdout
    assert "(and 199 like it)" in output
    assert len(output.splitlines()) < 6


def test_a_fence_that_hides_open_work_is_reported(project):
    project.write(TODAY, "```\ncode\n- [ ] Hidden\nAKIAIOSFODNN7EXAMPLE\n")
    assert [one["code"] for one in project.json("doctor")["findings"]] == ["unclosed"]
