"""`undo`, `forget` and `log`."""

import pytest

from tests.project import TODAY, YESTERDAY


def test_undo_takes_back_one_command_at_a_time(project):
    states = [project.snapshot()]
    for command in (("remember", "Money is cents"), ("bye", "qa", "--next", "P0 Wrong role")):
        project.muse(*command)
        states.append(project.snapshot())
    project.muse("undo", "--dry-run")
    assert project.snapshot() == states.pop()
    for name in ("bye", "remember"):
        assert name in project.muse("undo").stdout and project.snapshot() == states.pop()
    project.muse("undo", code=1)


def test_undo_keeps_a_later_hand_edit_or_names_it(project):
    project.role("build", body="First\n\nSecond\n\n## To do\n- [ ] One\n")
    project.muse("todo", "add", "Two", "--role", "build")
    project.write(".muse/build.md", project.read(".muse/build.md").replace("First", "Edited"))
    project.muse("undo")
    assert project.read(".muse/build.md").endswith("Edited\n\nSecond\n\n## To do\n- [ ] One\n")
    project.muse("todo", "add", "Three", "--role", "build")
    project.write(".muse/build.md", project.read(".muse/build.md").replace("Three", "Three soon"))
    assert ".muse/build.md" in project.muse("undo", code=1).stderr
    assert "Three soon" in project.read(".muse/build.md")


@pytest.mark.needs("git")
def test_forget_leaves_no_copy_and_says_if_git_has_one(project):
    project.muse("bye", "build", "--next", "P0 Call Zebulon", "--next", "Keep this", "--commit")
    project.brief()
    project.muse("search", "zebulon")
    said = project.muse("forget", project.items()["P0 Call Zebulon"]["id"]).stdout
    files = (one for one in project.root.rglob("*") if one.is_file() and ".git" not in one.parts)
    assert [one.name for one in files if b"zebulon" in one.read_bytes().lower()] == []
    assert "git" in said and list(project.items()) == ["Keep this"]


def test_forget_takes_an_entry_by_its_first_line_or_just_some_lines(project):
    project.write(YESTERDAY, "## One\n- a\n- b\n\n## Two\n- c\n- d\n")
    assert "7 lines" in project.muse("forget", f"{YESTERDAY}:99", code=1).stderr
    project.muse("forget", f"{YESTERDAY}:7")
    project.muse("forget", f"{YESTERDAY}:1")
    assert project.read(YESTERDAY).strip() == "## Two\n- c"


def test_log_by_role_day_file_and_kind(project):
    def titles(*options):
        return [one["title"].partition(" (")[0] for one in project.json("log", *options)["entries"]]

    project.write("src/app.py", "")
    project.muse("bye", "build", "-m", "App", "--decision", "Use SQS", MUSE_NOW="2026-03-02T10:00")
    project.commit("App")
    project.muse("resume", "qa")
    project.muse("bye", "qa", "-m", "Checks", "--issue", "Slow", "--rejected", "Mocks")
    assert titles() == ["Checks", "App"] and titles("--limit", "1") == ["Checks"]
    assert titles("--role", "qa") == titles("--since", "3d") == ["Checks"]
    assert titles("--path", "src/app.py") == titles("--path", "src") == ["App"]
    kinds = [titles("--kind", kind) for kind in ("decision", "rejected", "issue")]
    assert kinds == [["Use SQS"], ["Mocks"], ["Slow"]]


def test_a_decision_can_be_made_to_last(project):
    saved = project.json("note", "Use SQS", "--kind", "decision", "--role", "build")
    project.muse("remember", "--from", saved["id"])
    assert "Use SQS" in project.read("MEMORIES.md") and "Use SQS" in project.read(TODAY)


def test_forget_leaves_no_earlier_wording(project):
    project.muse("bye", "build", "--next", "P0 Call Zebulon")
    identity = project.items()["P0 Call Zebulon"]["id"]
    project.muse("todo", "edit", identity, "Ring the vendor")
    project.muse("forget", identity)
    assert not any(b"Zebulon" in one.read_bytes() for one in project.root.rglob("*.md"))


def test_the_standing_decisions_take_in_lasting_ones_once(project):
    logged = project.json("note", "Use Postgres", "--kind", "decision", "--role", "build")["id"]
    project.muse("remember", "--from", logged)
    project.muse("remember", "Money is cents", "--kind", "decision")
    project.muse("remember", "The office is in Oslo")
    titles = [one["title"] for one in project.json("log", "--kind", "decision")["entries"]]
    assert sorted(titles) == ["Money is cents", "Use Postgres"]


def test_a_forgotten_items_parts_get_no_other_parent(project):
    project.role("build", body="- [ ] Update docs\n- [ ] Drop the table\n  - [ ] Run DROP\n")
    assert "sub-items" in project.muse("forget", project.items()["Drop the table"]["id"]).stderr
    assert project.items()["Run DROP"]["parent"] is None


def test_forgetting_a_failure_names_the_result_that_it_repeated(project):
    project.muse("directive", "send", "qa", "Check", "--sender", "build")
    project.muse("directive", "done", "S1", "--role", "qa", "--failed", "--result", "A card leaked")
    (failure,) = project.items().values()
    assert project.json("forget", failure["id"])["also_in"]


@pytest.mark.needs("git")
def test_a_commit_takes_in_what_was_forgotten(project):
    project.muse("remember", "Call the vendor")
    project.muse("bye", "build", "--done", "One", "--commit")
    project.muse("forget", "MEMORIES.md:3")
    project.muse("bye", "build", "--done", "Two", "--commit")
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize("is_closed", [False, True])
def test_a_forgotten_items_twin_does_not_inherit_its_id(project, is_closed):
    project.role("build", body="## Billing\n- [ ] Turn it off\n\n## Search\n- [ ] Turn it off\n")
    items = project.json("todo", "--all")["items"]
    billing, search = (one["id"] for one in sorted(items, key=lambda one: one["line"]))
    if is_closed:
        project.muse("todo", "done", billing)
    project.muse("forget", billing)
    project.muse("forget", billing, code=1)
    assert [one["id"] for one in project.items().values()] == [search]
