"""Merges as a hosting site makes them, with no driver, and merges that cross in time."""

import pytest

from muse_cli.merge.memory_files import merge_plain
from tests.project import YESTERDAY, write_later_logs


def on_branch(project, name, *commands, start="main", **environment):
    project.git("checkout", "-qB", name, start)
    for command in commands:
        project.muse(*command, **environment)
    project.commit(name)


@pytest.mark.parametrize("order", [("api", "web"), ("web", "api")])
def test_two_pull_requests_of_one_day_merge_with_plain_git(project, order):
    project.muse(
        "bye", "build", "--next", "Do api", "--next", "Do web", MUSE_NOW="2026-03-09T10:00"
    )
    project.role("build", body="## To do\n- [ ] Check api\n- [ ] Check web\n")
    project.muse("init", "--team")
    project.commit("Team")
    for name in order:
        handoff = ("-m", f"Work on {name}", "--done", f"Do {name}", "--next", f"P0 Test {name}")
        more = ("--issue", f"{name} is slow", "--state", f"{name} works.", "--decision", name)
        on_branch(
            project,
            name,
            ("todo", "add", f"Document {name}", "--role", "build"),
            ("todo", "done", project.items()[f"Check {name}"]["id"]),
            ("bye", "build", *handoff, *more),
        )
    project.git("checkout", "-q", "main")
    for name in order:
        project.git("merge", "--no-edit", name)
    brief = project.brief()
    for name in order:
        assert all(f"{words} {name}" in brief for words in ("Work on", "Test"))
        assert f"Do {name}" not in project.items() and f"Document {name}" in project.items()
    assert "P0 Test" in brief.partition("== Role")[0] and "Check" not in " ".join(project.items())
    project.muse("bye", "build", "-m", "Merged")
    role_file = project.read(".muse/build.md")
    assert role_file.count("[x] Check") == role_file.count("[ ] Document") == 2


def test_what_two_branches_remember_merges_and_ends_in_one_file(project):
    project.muse("remember", "Money is cents")
    project.muse("init", "--team")
    project.commit("Team")
    for name in ("api", "web"):
        better = ("remember", f"The {name} port is 81", "--supersedes", f"The {name} port is 80")
        on_branch(project, name, ("remember", f"The {name} port is 80"), better)
    project.git("checkout", "-q", "main")
    for name in ("api", "web"):
        project.git("merge", "--no-edit", name)
    assert "already" in project.muse("remember", "The api port is 81").stdout.lower()
    for day in (10, 20, 21):
        brief = project.brief()
        assert brief.count("port is 81") == 2 and "port is 80" not in brief
        project.muse("bye", "build", "-m", "Merged", MUSE_NOW=f"2026-03-{day}T12:00")
    assert project.read("MEMORIES.md").count("\n- ") == 5
    assert not list(project.root.glob(".muse/remembered/2*"))


def test_an_untracked_log_does_not_stop_a_pull(project):
    project.muse("init", "--team")
    project.commit("Team")
    mate = project.clone("mate")
    mate.muse("bye", "build", "-m", "Theirs", "--done", "A", "--commit")
    project.muse("note", "Mine", "--role", "build")
    project.git("pull", "-q", str(mate.root), "main")
    assert "Theirs" in project.brief() and "Mine" in project.brief()


@pytest.mark.needs("git")
def test_a_tick_does_not_pass_to_other_words(project):
    project.muse("install", "git")
    project.write(YESTERDAY, "- [ ] Back up the users table\n")
    project.commit("Log")
    project.git("branch", "side")
    sides = {"side": "[x] Back up the users", "main": "[ ] Back up the invoices"}
    for branch, line in sides.items():
        project.git("checkout", "-q", branch)
        project.write(YESTERDAY, f"- {line} table\n")
        project.commit(branch)
    project.git("merge", "--no-edit", "side", code=None)
    assert "Back up the invoices table" in project.items()


@pytest.mark.needs("git")
def test_an_old_tick_does_not_hide_what_was_reopened_since(project):
    project.muse("install", "git")
    project.muse("bye", "build", "--next", "Rotate keys", "--commit", MUSE_NOW="2026-02-20T10:00")
    on_branch(
        project, "side", ("bye", "build", "--done", "Rotate keys"), MUSE_NOW="2026-02-28T10:00"
    )
    on_branch(project, "main", ("bye", "build", "--next", "P0 Rotate keys"))
    project.git("merge", "--no-edit", "side")
    assert [one["priority"] for one in project.items().values()] == ["P0"]


@pytest.mark.needs("git")
def test_work_added_to_a_log_that_another_branch_archived_stays_in_sight(project):
    old = "memory/2025-01-05.md"
    project.muse("install", "git")
    project.write(old, "## Old\n" + "".join(f"- Remark {number}\n" for number in range(20)))
    write_later_logs(project)
    project.commit("Logs")
    on_branch(project, "side", ("archive",))
    project.git("checkout", "-q", "main")
    project.write(old, project.read(old) + "- [ ] P0 Rotate keys\n")
    project.commit("Add")
    project.git("merge", "--no-edit", "side")
    assert "P0 Rotate keys" in project.items() and "Rotate keys" in project.brief()


def test_a_merged_branch_that_still_exists_has_the_last_handoff(project):
    project.muse("init", "--team")
    project.muse("bye", "build", "-m", "Base", "--next", "Docs", MUSE_NOW="2026-03-02T10:00")
    project.commit("Team")
    on_branch(project, "side", ("bye", "build", "-m", "Moved", "--next", "Check the move"))
    project.git("checkout", "-q", "main")
    project.git("merge", "--no-ff", "--no-edit", "side")
    assert "Check the move" in project.brief().partition("Last handoff, today")[2]


def test_a_tick_does_not_pass_to_an_item_whose_second_line_changed():
    base = "- [ ] Back up the\n  users table\n"
    ticked, changed = base.replace("[ ]", "[x]"), base.replace("users", "invoices")
    assert merge_plain(base, ticked, changed) == merge_plain(base, changed, ticked) == (changed, 0)


@pytest.fixture
def team(project):
    project.muse("todo", "add", "P2 Fix login", "--role", "build")
    project.muse("init", "--team")
    project.commit("Team")
    return project


@pytest.mark.parametrize("later", [("edit", "P0 Fix login"), ("add", "P2 Fix login")])
def test_an_older_tick_on_a_branch_gives_way_to_later_words(team, later):
    identity = team.items()["P2 Fix login"]["id"]
    on_branch(team, "side", ("todo", "done", identity))
    verb, words = later
    command = ("todo", verb, *([identity] if verb == "edit" else []), words, "--role", "build")
    on_branch(team, "main", command, MUSE_NOW="2026-03-19T10:00")
    team.git("merge", "--no-edit", "side")
    assert list(team.items()) == [words]


def test_a_priority_that_a_branch_raised_reaches_the_role_file(team):
    on_branch(team, "side", ("todo", "add", "P0 Fix login", "--role", "build"))
    team.git("checkout", "-q", "main")
    team.git("merge", "--no-edit", "side")
    team.muse("bye", "build", "-m", "Merged")
    assert "[ ] P0 Fix login" in team.read(".muse/build.md")


def test_a_branch_can_go_on_remembering_after_its_merge(team):
    on_branch(team, "side", ("remember", "One"))
    on_branch(team, "main", ("bye", "build", "-m", "Merged"), start="side")
    on_branch(team, "side", ("remember", "Two"), start="side")
    team.git("checkout", "-q", "main")
    team.git("merge", "--no-edit", "side")
    assert "One" in team.brief() and "Two" in team.brief()


def test_a_new_tag_does_not_block_a_branchs_commit(team):
    team.muse("install", "git")
    team.git("tag", "v9.0.0")
    team.git("checkout", "-qb", "side")
    assert team.json("bye", "build", "--done", "Work", "--commit")["commit"]


def test_undo_names_the_branch_that_has_the_change(team):
    on_branch(team, "side", ("remember", "One"))
    team.git("checkout", "-q", "main")
    assert "side" in team.muse("undo", code=1).stderr
    team.git("checkout", "-q", "side")
    team.muse("undo")
    assert "One" not in team.brief()


@pytest.mark.parametrize(
    ("above", "renamed", "keeps_tick"),
    [
        ("## Users table\n", "## Invoices table\n", False),
        ("- [ ] Move the users\n  ", "- [ ] Move the invoices\n  ", False),
        ("- [ ] Move the users\n  ", "- [ ] P1 Move the users on Friday\n  ", True),
        ("## To do\n", "## Next steps\n", True),
    ],
)
def test_a_tick_does_not_pass_to_another_subject(above, renamed, keeps_tick):
    item = "- [ ] Back it up\n"
    tick = item.replace("[ ]", "[x]")
    base, ticked, changed = above + item, above + tick, renamed + item
    merged = (renamed + (tick if keeps_tick else item), 0)
    assert merge_plain(base, ticked, changed) == merge_plain(base, changed, ticked) == merged


def test_undo_passes_over_a_deleted_branch(team):
    on_branch(team, "main", ("todo", "add", "Renew the cert", "--role", "build"))
    on_branch(team, "side", ("todo", "add", "Fix the menu", "--role", "build"))
    team.git("checkout", "-q", "main")
    team.git("branch", "-D", "side")
    assert "Renew the cert" in team.muse("undo").stdout
