import pytest

from tests.project import TODAY


def ids(project, *flags):
    return {item["text"]: item["id"] for item in project.json("todo", *flags)["items"]}


def test_add_goes_to_the_to_do_section_once(project):
    project.role("build", body="## 待办\n- [ ] First\n\n## Notes\ntext\n")
    project.muse("todo", "add", "P1 Second\n## Forged")
    assert project.json("todo", "--role", "build", "add", "second forged")["id"]
    assert "- [ ] First\n- [ ] P1 Second ## Forged\n" in project.read(".muse/build.md")
    assert project.json("todo", "add", "first")["changes"] == []
    project.muse("todo", "--role", "qa", "add", "Theirs")
    assert project.read(".muse/qa.md").endswith("## To do\n\n- [ ] Theirs\n")


def test_closing_changes_every_copy_in_its_own_form(project):
    project.role("build", body="| task | state |\n|---|---|\n| Fix it | ⬜ |\n")
    project.write("memory/2026-03-01.md", "1. [/] Fix it\r\n- 🔲 [QA] Fix it\r\n")
    project.write("memory/2026-03-02.md", "## [build] Day\n### Next\n- Fix it")
    project.muse("todo", "drop", ids(project)["Fix it"], "--reason", "moot")
    assert "| ~~Fix it~~ (dropped: moot) | ✅ |" in project.read(".muse/build.md")
    assert (
        project.read("memory/2026-03-01.md")
        == "1. [x] ~~Fix it~~ (dropped: moot)\r\n- 🔲 [QA] Fix it\r\n"
    )
    assert project.read("memory/2026-03-02.md").endswith("- ✅ ~~Fix it~~ (dropped: moot)")
    assert list(ids(project, "--all")) == ["[QA] Fix it"]


@pytest.mark.parametrize("wrong", ["zzzzzz", "a", "%", ""])
def test_an_unknown_or_ambiguous_id_changes_nothing(project, wrong):
    project.role("build", body="".join(f"- [ ] Task {n}\n" for n in range(80)))
    before = project.snapshot()
    project.muse("todo", "done", ids(project)["Task 1"], wrong, code=1)
    assert project.snapshot() == before


def test_an_item_added_again_is_open_beyond_doubt(project):
    project.muse("todo", "add", "Rotate keys")
    project.muse("bye", "-m", "Rotated", "--done", "Rotate keys")
    project.muse("todo", "add", "Rotate keys")
    assert [item["maybe_done"] for item in project.json("todo")["items"]] == [False]
    assert project.json("doctor")["findings"] == []


def test_drop_by_age_spares_the_recent_the_undated_and_other_roles(project):
    project.role("build", body="- [ ] Undated\n")
    project.write(
        "memory/2026-01-01.md",
        "".join(f"- [ ] Check shard {n}\n" for n in range(20))
        + "- [ ] [QA] Theirs\n- [ ] Repeated\n",
    )
    project.write(TODAY, "- [ ] Repeated\n")
    assert "(and 19 like it)" in project.muse("todo", "drop", "--older-than", "30d").stdout
    assert set(ids(project, "--all")) == {"Undated", "Repeated", "[QA] Theirs"}


def test_the_list_shows_age_source_hints_and_rewordings(project):
    project.write(
        "memory/2026-03-01.md",
        "- [ ] Add retries to the uploader\n- [ ] Write the guide\n- [ ] Add uploader retries\n",
    )
    project.write("memory/2026-03-02.md", "## Done\n- Wrote the guide: write guide\n")
    lines = [line.split("] ")[-1] for line in project.muse("todo").stdout.splitlines()]
    assert lines == [
        "Add retries to the uploader (9d, memory/2026-03-01.md:1)",
        "Add uploader retries (9d, memory/2026-03-01.md:3)",
        "Write the guide (9d, memory/2026-03-01.md:2)",
        "    maybe done: Wrote the guide: write guide (memory/2026-03-02.md:2)",
    ]


def test_adding_an_item_again_sets_its_priority(project):
    for text in ("Deploy", "P1 Deploy", "P0 Deploy"):
        project.muse("todo", "add", text)
    assert [item["priority"] for item in project.json("todo")["items"]] == ["P0"]


def test_a_directives_steps_are_the_receivers_work(project):
    project.role("build", body="📡 **S1→QA**: 🟡 **Verify**\n> - [ ] Run the smoke tests\n")
    assert ids(project, "--role", "build") == {}
    assert "muse directive done S1" in project.muse("bye", "qa", "--done", "S1").stderr
    project.muse("todo", "done", ids(project, "--role", "qa")["Run the smoke tests"])
    assert "> - [x] Run" in project.read(".muse/build.md")


def test_an_underlined_item_keeps_its_underline(project):
    project.write("memory/2026-03-09.md", " [ ] Ship a | b\n---\n")
    project.muse("todo", "drop", project.items()["Ship a | b"]["id"])
    assert project.read("memory/2026-03-09.md") == " [x] ~~Ship a | b~~ (dropped)\n---\n"
