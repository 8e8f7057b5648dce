import json
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muse_cli.handoff.bye import bye
from muse_cli.handoff.fields import Handoff, read_handoff
from muse_cli.markdown.document import parse
from muse_cli.memory.entry_format import Marker, entry_lines, written_sections
from muse_cli.memory.escaping import prose_lines
from muse_cli.store import clock
from tests.memory.reading import as_log
from tests.project import TODAY


def close(project, **fields):
    handoff = Handoff(
        **{key: tuple(value) if isinstance(value, list) else value for key, value in fields.items()}
    )
    return bye(project.open(), "build", clock.now(), handoff)


def open_texts(project):
    return [item["text"] for item in project.json("resume", "build")["open_items"]]


def test_the_entry_has_its_sections_and_the_sessions_work(project):
    project.write("old.txt", "dirty before the session")
    project.muse("resume", "build")
    project.write("src/a.py", "x")
    project.git("add", "src")
    project.git("commit", "-qm", "Add the reader")
    project.muse("resume", "build")
    project.write("src/b.py", "x")
    output = project.muse(
        "bye",
        "-m",
        "Importer reads CSV",
        "--done",
        "Parse quoted fields",
        "--next",
        "P0 Handle the BOM",
    ).stdout
    log = project.read(TODAY)
    assert log.startswith("# 2026-03-10\n\n## [build] Importer reads CSV (14:05)\n")
    assert (
        "### ✅ Completed\n- Parse quoted fields\n\n### ➡️ Next steps\n- [ ] P0 Handle the BOM\n"
        in log
    )
    assert "Add the reader\n- Changed: `src/a.py`, `src/b.py`\n" in log
    assert "Decisions" not in log
    assert (
        "L0 before: v1.0.0 | ship importer | healthy\nL0 after:  v1.0.0 | P0 Handle the BOM | healthy"
        in output
    )
    assert "ship importer" in log


def test_nothing_to_record_writes_nothing(project):
    before = project.snapshot()
    project.muse("resume", "build")
    assert project.json("bye")["path"] is None
    assert project.snapshot() == before


def test_done_ticks_every_copy_by_id_or_words(project):
    project.role("build", body="- [ ] Write docs\n- 🔲 Fix the BOM\n")
    project.write("memory/2026-03-01.md", "## Next\n- fix the bom\n")
    (identity,) = (
        item["id"] for item in project.json("resume")["open_items"] if "BOM" in item["text"]
    )
    assert close(project, done=[identity, "write docs", "Write more docs"]).closed == [
        "Fix the BOM",
        "Write docs",
    ]
    assert "- [x] Write docs\n- ✅ Fix the BOM\n" in project.read(".muse/build.md")
    assert project.read("memory/2026-03-01.md") == "## Next\n- ✅ fix the bom\n"
    assert open_texts(project) == []


def test_what_muse_is_told_to_open_is_open(project):
    project.role("build", body="- [x] Rotate keys\n")
    for step, expected in (("next", ["Rotate keys"]), ("done", []), ("next", ["Rotate keys"])):
        close(project, **{step: ["Rotate keys"]})
        assert open_texts(project) == expected


@pytest.mark.needs("git")
def test_a_retry_gives_one_entry_until_the_next_resume(project):
    command = ("bye", "build", "-m", "Same", "--state", "New", "--commit")
    project.muse(*command)
    before = project.snapshot()
    assert project.json(*command)["retry"]
    assert project.snapshot() == before
    project.muse("resume", "build")
    project.muse(*command)
    assert project.read(TODAY).count("## [build] Same") == 2


def test_a_retry_finishes_an_interrupted_bye(project):
    project.role("build", body="## Current state\nOld.\n\n## To do\n- [ ] Fix it\n")
    untouched = project.read(".muse/build.md")
    close(project, done=["Fix it"], state="New.", status="green")
    finished = project.snapshot()
    project.write(".muse/build.md", untouched)
    close(project, done=["Fix it"], state="New.", status="green")
    assert project.snapshot() == finished


def test_state_is_replaced_but_open_work_stays_and_old_words_move(project):
    project.role(
        "build",
        body="## Current state\nOld  words.\n**Next:**\n- plain\n- [ ] Still open\n### Sub\nUntouched\n",
    )
    close(project, state="New words.\n## Forged")
    role = project.read(".muse/build.md")
    assert role.endswith(
        "## Current state\n\nNew words.\n\\## Forged\n\n- [ ] Still open\n\n### Sub\nUntouched\n"
    )
    assert "Old  words.\n**Next:**\n- plain\n" in project.read(TODAY)
    assert open_texts(project) == ["Still open"]
    assert "Old  words" not in project.muse("resume").stdout


@pytest.mark.parametrize(
    ("before", "fields", "after"),
    [
        ("v0.9 | polish | ok", {"next": ["P1 Docs"]}, "v1.0.0 | polish | ok"),
        ("v3.0 | polish | ok", {"status": "a --> b | c"}, "v3.0 | polish | a → b / c"),
        (
            "v1.0.0 | P0=ship importer, P1 clear | ok",
            {"done": ["Ship importer"]},
            "v1.0.0 | P1 clear | ok",
        ),
        (
            "v1.0.0 | P0=ship | ok",
            {"next": ["P0 Stop leak"]},
            "v1.0.0 | P0 Stop leak, P0=ship | ok",
        ),
        (
            "v1.0.0 | no priority set | no blockers",
            {"next": ["Docs"], "issue": ["CI is red"]},
            "v1.0.0 | next: Docs | ⚠ CI is red",
        ),
        (
            "v1.0.0 | polish | ok; ⚠ CI is red",
            {"title": "Other"},
            "v1.0.0 | polish | ok; ⚠ CI is red",
        ),
        (
            "v1.0.0 | polish | ok; ⚠ CI is red",
            {"done": ["Fixed the red CI"]},
            "v1.0.0 | polish | ok",
        ),
        ("QA PASS (10/10 v2.3)", {"title": "x"}, "v1.0.0 | QA PASS (10/10 v2.3)"),
    ],
)
@pytest.mark.needs("git")
def test_the_l0_line(project, before, fields, after):
    project.role("build", before)
    qa = project.read(".muse/qa.md")
    assert close(project, **fields).l0_after == after
    assert project.read(".muse/build.md").startswith(f"<!-- L0: {after} -->\n")
    assert project.read(".muse/qa.md") == qa


def test_shortened_words_are_kept_whole(project):
    long = " ".join(f"word{n}" for n in range(40))
    assert len(close(project, priority=long).l0_after) <= 120
    assert long in project.read(TODAY)


def test_secrets_are_masked_and_hashes_are_not(project):
    secret, sha = "ghp_" + "a1B2" * 9, "0123456789abcdef" * 2 + "01234567"
    result = project.muse(
        "bye",
        "build",
        "-m",
        secret,
        "--issue",
        f"{secret} at {sha}",
        "--status",
        "sk-ant-" + "x1" * 20,
    )
    everything = result.stdout + result.stderr + str(project.snapshot())
    assert secret not in everything
    assert "sk-ant" not in everything
    assert sha in project.read(TODAY)
    assert "masked" in result.stderr


def test_commit_takes_only_the_memory(project):
    project.write("staged.py", "x")
    project.git("add", "staged.py")
    project.muse("bye", "build", "-m", "Done", "--status", "green", "--commit")
    assert project.git("show", "--name-only", "--format=").split() == [".muse/build.md", TODAY]
    assert project.git("status", "--porcelain") == "A  staged.py"


def test_dry_run_prints_the_diff(project):
    before = project.snapshot()
    assert "+- [ ] Later" in project.muse("bye", "build", "--next", "Later", "--dry-run").stdout
    assert project.snapshot() == before


def test_markdown_and_json_input_mean_the_same_as_flags(project):
    markdown = "# [build] Title (10:00)\n## 完成\n- [x] a\n\n**Decisions:**\n- b\n  - because\n## Next steps\n1. c\n## Current state\nGood.\n## Status\ngreen\n## Musings\nKept too.\n"
    fields = {
        "title": "Title",
        "done": ["a"],
        "decision": "b; because",
        "next": ["c"],
        "state": "Good.",
        "status": "green",
        "notes": ["Musings", "Kept too."],
    }
    assert read_handoff(markdown, "stdin", ["build"]) == read_handoff(
        json.dumps(fields), "stdin", []
    )
    project.muse("bye", "build", "--from", "-", "--next", "d", stdin=markdown)
    assert open_texts(project) == ["c", "d"]


@pytest.mark.parametrize("text", ['{"nxet": ["a"]}', '{"done": [1]}', '{"done": ', '["a"]'])
def test_bad_input_changes_nothing(project, text):
    before = project.snapshot()
    assert (
        project.json("bye", "build", "--from", "-", stdin=text, code=1)["error"]["code"]
        == "bad-input"
    )
    assert project.snapshot() == before


def test_two_open_sessions_need_a_role_unless_the_host_tells_them_apart(project):
    project.muse("resume", "build", CODEX_SESSION_ID="one")
    project.muse("resume", "qa", CODEX_SESSION_ID="two")
    assert "build, qa" in project.muse("bye", "-m", "x", code=1).stderr
    assert project.json("bye", "-m", "x", CODEX_SESSION_ID="two")["role"] == "qa"
    assert project.json("bye", "-m", "y")["role"] == "build"


FORGERIES = st.lists(
    st.sampled_from(
        [
            "\n",
            "\r",
            " ",
            "a",
            "## ",
            "- ",
            "[ ] ",
            "🔲 ",
            "```",
            "\n```\n",
            "\n~~~\n",
            "\u200b",
            "<!--",
            "---",
            "> ",
            "1. ",
            "| ⬜ x |",
            "|-|",
            "===",
            "**",
        ]
    ),
    max_size=8,
).map("".join)


@given(FORGERIES)
def test_typed_text_cannot_forge_a_heading_or_an_item(text):
    sections = written_sections(
        {"decision": [text + " x"], "notes": [text + " x"], "next": ["real"]}
    )
    entry = entry_lines("build", text, datetime(2026, 3, 2, 10), Marker("bye", "x"), sections)
    document = parse("\n".join([*prose_lines(text + " x"), "", *entry]))
    assert len(document.headings()) == 4
    assert [one.text for one in as_log("\n".join(document.lines)).mentions if one.is_open] == [
        "real"
    ]


def test_upkeep_of_the_role_file_is_no_handoff_and_no_crash(project):
    project.role("build", "v1.0.0 | " + "many words " * 20, "## Current state\nOld.\n")
    close(project, title="The real one")
    close(project, state="New.")
    project.muse("l0", "set", "build", "--priority", "other")
    brief = project.json("resume", "build")
    assert "## [build] The real one" in brief["text"]
    assert brief["warnings"] == []


@pytest.mark.needs("git")
def test_a_retry_commits_no_later_hand_edit(project):
    command = ("bye", "build", "-m", "Same", "--commit")
    project.muse(*command)
    project.role("build", body="half a thought")
    project.muse(*command)
    assert project.git("status", "--porcelain") == "M .muse/build.md"


def test_a_subheading_of_the_state_becomes_a_label(project):
    text = "## Current state\n### Backend\n- API is live\n  - on staging\n"
    for _ in range(2):
        project.muse("bye", "build", "--from", "-", stdin=text)
    assert project.read(".muse/build.md").endswith("\n**Backend**\n- API is live\n  - on staging\n")
    assert project.read(".muse/build.md").count("Backend") == 1


@pytest.mark.parametrize("grown", ["role file", "logs"])
def test_archiving_is_due_until_it_is_done(project, grown):
    def is_due():
        return "Archiving is due" in project.muse("bye", "build", "-m", "Work").stdout

    assert not is_due()
    if grown == "logs":
        for number in range(60):
            project.write(
                f"memory/2025-{number // 20 + 1:02}-{number % 20 + 1:02}.md", "- Worked\n"
            )
    else:
        done = "".join(f"- [x] Shipped part {number} of the importer\n" for number in range(400))
        project.role("build", body=f"## Completed\n{done}")
    assert is_due()
    project.muse("archive")
    assert not is_due()


def test_code_stays_line_for_line(project):
    code = "cd app\n# use staging\n- [ ] no item\n  make test"
    inside = "".join(f"  {line}\n" for line in ["```sh", *code.split("\n"), "```"])
    text = f"## Issues\n- Reproduce with:\n{inside}## Current state\n```\n{code}\n```\n"
    project.muse("bye", "build", "--from", "-", stdin=text)
    assert f"- Reproduce with:\n```sh\n{code}\n```\n" in project.read(TODAY)
    assert f"```\n{code}\n```\n" in project.read(".muse/build.md")
    assert open_texts(project) == ["Reproduce with:"]


def test_a_placeholder_is_no_blocker(project):
    assert close(project, title="x", issue=["No blockers"], next=["无"]).l0_after.endswith(
        "healthy"
    )
    assert "Issues" not in project.read(TODAY)


def test_a_box_in_the_state_is_an_item(project):
    close(project, state="Half way.\n- [ ] XLSX\n- [x] CSV")
    assert open_texts(project) == ["XLSX"]
    assert project.read(".muse/build.md").endswith("## Current state\n\nHalf way.\n")
    assert "- CSV\n" in project.read(TODAY)


@pytest.mark.parametrize("text", ["token ntn_" + "aB3" * 15, "**API Key:** `kw_" + "x7" * 16 + "`"])
def test_more_shapes_of_secret_are_masked(project, text):
    close(project, decision=[text, "commit: " + "4be1c07a" * 5])
    assert project.read(TODAY).count("[masked secret]") == 1


def test_finding_nothing_is_a_result(project):
    close(project, done=["No issues found"], notes=["Nothing outstanding"])
    assert "- No issues found\n" in project.read(TODAY)
    assert "- Nothing outstanding\n" in project.read(TODAY)
