"""Problems stay open, work can wait, and a directive has a result."""

import pytest

from tests.project import YESTERDAY


def start_here(project, role="build", **options):
    return project.brief(role, **options).partition("Start here")[2]


def add(project, text):
    return project.json("todo", "add", text, "--role", "build")["id"]


def test_an_issue_is_open_until_it_is_closed_and_sets_l0(project):
    project.muse("bye", "build", "--issue", "Uploads time out")
    project.muse("bye", "build", "--issue", "Logs are noisy", MUSE_NOW="2026-03-11T10:00")
    later = {"MUSE_NOW": "2026-05-01T10:00"}
    issues = project.items(**later)
    assert [one["kind"] for one in issues.values()] == ["issue"] * 2
    assert "Uploads time out" in project.brief(**later) and "⚠" in project.muse("l0").stdout
    project.muse("todo", "done", issues["Uploads time out"]["id"], **later)
    project.muse("bye", "build", "--done", issues["Logs are noisy"]["id"], **later)
    assert not project.items(**later) and "⚠" not in project.muse("l0").stdout


def test_a_p0_issue_reaches_every_role_whole(project):
    alarm = f"P0 The import loses rows {'in some files ' * 60}so do not release"
    project.muse("bye", "build", "--next", "Release 1.1")
    project.muse("note", alarm, "--kind", "issue", "--role", "qa")
    assert alarm in project.brief() and "Release 1.1" not in start_here(project)


def test_issues_in_the_logs_of_the_first_release_do_not_flood_the_list(project):
    for day in range(1, 29):
        entry = f"## [build] Day (10:00)\n<!-- muse:bye {day:012} -->\n\n### ⚠️ Issues\n"
        project.write(f"memory/2026-02-{day:02}.md", f"{entry}- Job {'x' * day} failed\n")
    assert len(project.json("todo", "--role", "build")["items"]) <= 3


def test_work_waits_on_an_item_and_comes_back(project):
    release, fix = add(project, "P0 Release"), add(project, "Fix the crash")
    project.muse("todo", "wait", release, "--on", fix)
    assert project.items()["P0 Release"]["state"] == "waiting"
    assert "Release" not in start_here(project) and "waits on" in project.brief()
    assert project.json("todo", "wait", fix, "--on", release, code=1)["error"]["code"] == "circle"
    project.muse("todo", "done", fix)
    assert project.items()["P0 Release"]["state"] == "open" and "Release" in start_here(project)


def test_work_waits_until_a_day_or_on_words(project):
    project.muse("todo", "wait", add(project, "Renew"), "--until", "2026-04-01")
    project.muse("todo", "wait", sign := add(project, "Sign"), "--on", "the lawyer")
    assert "all open work is waiting" in start_here(project)
    assert "Renew" in start_here(project, MUSE_NOW="2026-04-01T09:00")
    project.muse("todo", "reopen", sign)
    assert "Sign" in start_here(project)


@pytest.mark.parametrize(
    "wait", ["(waits on Legal)", "（waits on 律师）", "(waits until 2026-4-1)", "(waits until May)"]
)
def test_a_wait_can_be_typed_by_hand(project, wait):
    project.role("build", body=f"- [ ] Sign {wait}\n")
    assert project.items()["Sign"]["state"] == "waiting"


def test_a_p0_issue_that_waits_still_blocks(project):
    add(project, "P0 Release")
    alarm = project.json("note", "P0 Loses rows", "--kind", "issue", "--role", "qa")["id"]
    project.muse("todo", "wait", alarm, "--on", "the vendor")
    assert "Release" not in start_here(project)


def test_a_day_adds_to_a_wait_whose_words_follow_an_edit(project):
    ship, fix = add(project, "Ship"), add(project, "Fix it")
    project.muse("todo", "wait", ship, "--on", fix[:-1] + "z", code=1)
    project.muse("todo", "wait", ship, "--on", fix)
    project.muse("todo", "wait", ship, "--until", "2026-03-12")
    project.muse("todo", "edit", fix, "Fix the crash")
    later = project.items(MUSE_NOW="2026-03-13T09:00")["Ship"]
    assert later["state"] == "waiting" and "Fix it" not in project.read(".muse/build.md")


def test_a_parent_may_wait_on_its_own_part(project):
    project.role("build", body="- [ ] Parent\n  - [ ] Child\n")
    parent, child = (project.items()[name]["id"] for name in ("Parent", "Child"))
    project.muse("todo", "wait", parent, "--on", child)
    assert child in start_here(project) and parent not in start_here(project)


def test_an_item_keeps_its_id_when_reworded_handed_over_and_reopened(project):
    identity = add(project, "P1 Test uploads")
    project.muse("todo", "edit", identity, "Test large uploads", "--to", "qa")
    project.muse("todo", "done", identity)
    project.muse("todo", "reopen", identity)
    (item,) = project.items().values()
    assert (item["id"], item["role"], item["priority"]) == (identity, "qa", "P1")


def test_a_sub_item_shows_under_its_parent(project):
    project.write(YESTERDAY, "- [ ] Ship the API\n  - [ ] P1 Write tests\n- [ ] P2 Other\n")
    parent, child, _ = project.muse("todo", "--role", "build").stdout.splitlines()
    assert "Ship the API" in parent and child.startswith("  ") and "Write tests" in child


@pytest.mark.parametrize("failed", [False, True])
def test_a_result_reaches_the_sender(project, failed):
    project.muse("directive", "send", "qa", "Check uploads", "--sender", "build")
    flags = ["--failed"] if failed else []
    project.muse("directive", "done", "S1", "--role", "qa", "--result", "Nine of ten", *flags)
    assert "Nine of ten" in project.brief() and len(project.items()) == failed
    assert "Nine of ten" in project.muse("ask", "what did qa find?").stdout
    shown = project.json("directive", "--all")["directives"][0]
    assert (shown["state"], shown["result"], shown["failed"]) == ("done", "Nine of ten", failed)


def test_the_state_shows_its_age_until_it_is_renewed(project):
    later = {"MUSE_NOW": "2026-03-25T10:00"}
    project.muse("bye", "build", "--state", "Half done.")
    project.git("tag", "v1.1.0")
    assert "--state" in project.muse("bye", "build", "--done", "Released", **later).stdout
    assert "15 days old" in project.brief(**later)
    project.muse("bye", "build", "--state", "Released.", **later)
    assert "days old" not in project.brief(**later)


@pytest.mark.parametrize(
    "command",
    ["todo wait ID --on x", "todo reopen ID", "todo edit ID x", "forget ID", "remember --from ID"],
)
def test_an_unknown_id_changes_nothing(project, command):
    before = project.snapshot()
    project.muse(*command.replace("ID", "zzzzz9").split(), code=1)
    assert project.snapshot() == before


def test_a_circle_of_waits_that_was_typed_by_hand_is_named(project):
    project.role("build", body="## To do\n- [ ] Pack\n- [ ] Ship\n")
    pack, ship = (project.items()[words]["id"] for words in ("Pack", "Ship"))
    project.muse("todo", "wait", pack, "--on", ship)
    waiting = project.read(".muse/build.md")
    remark = waiting.partition("- [ ] Pack")[2].partition("\n")[0].replace(ship, pack)
    assert "wait for each other" not in project.brief()
    project.write(".muse/build.md", waiting.replace("- [ ] Ship", f"- [ ] Ship{remark}"))
    assert project.brief().count("wait for each other") == 1


def test_work_that_waited_on_a_check_waits_on_its_failure(project):
    project.muse("bye", "build", "--next", "P0 Release")
    project.muse("directive", "send", "qa", "Verify it", "--sender", "build")
    project.muse("todo", "wait", project.items()["P0 Release"]["id"], "--on", "S1")
    project.muse("directive", "done", "S1", "--role", "qa", "--failed", "--result", "Rows lost")
    start = project.brief().partition("Start here")[2]
    assert "Rows lost" in start and "Release" not in start


def test_no_status_line_hides_a_p0_issue(project):
    project.muse("l0", "set", "build", "--status", "no blockers")
    project.muse("bye", "qa", "--issue", "P0 Rows lost. Do not release.", "--status", "QA PASS")
    assert "Rows lost" in project.read(".muse/qa.md").partition("\n")[0]
    assert "but see the P0 issue" in project.brief()
    hits = project.json("ask", "is the release blocked?", "--role", "build")["hits"]
    assert [one for one in hits if "Rows lost" not in one["text"]] == [] and hits


def test_an_item_is_handed_over_with_its_parts(project):
    project.role("build", body="## To do\n- [ ] Release\n  - [ ] Tag it\n")
    project.muse("todo", "edit", project.items()["Release"]["id"], "--to", "qa")
    assert all(words in project.brief("qa") for words in ("Release", "Tag it"))
    assert "nothing pressing" in project.brief()


def test_an_old_item_that_is_reworded_is_not_idle(project):
    project.muse("bye", "build", "--next", "Renew cert", MUSE_NOW="2026-01-05T10:00")
    identity = project.items()["Renew cert"]["id"]
    project.muse("todo", "edit", identity, "Renew the TLS cert")
    project.muse("todo", "drop", "--older-than", "30d", "--role", "build")
    assert [one["id"] for one in project.json("todo", "--all")["items"]] == [identity]


def test_a_step_that_is_handed_over_again_shows_its_wait(project):
    project.muse("bye", "build", "--next", "Release", MUSE_NOW="2026-03-09T10:00")
    project.muse("todo", "wait", project.items()["Release"]["id"], "--on", "legal sign-off")
    project.muse("bye", "build", "-m", "Again", "--next", "Release")
    assert "legal sign-off" in project.brief()


@pytest.mark.parametrize(
    "row", ["| Update DNS | Ann | [ ] |", "| [ ] | Update DNS | Ann |", "| ☐ Update DNS | Ann | |"]
)
def test_a_row_changes_only_in_its_tasks_cell(project, row):
    project.role("build", body=f"| A | B | C |\n|---|---|---|\n{row}\n")
    (item,) = project.items().values()
    project.muse("todo", "wait", item["id"], "--on", "the registrar")
    project.muse("todo", "edit", item["id"], "--to", "qa")
    project.muse("todo", "edit", item["id"], "Update MX")
    (edited,) = project.items().values()
    assert (edited["id"], edited["role"], edited["state"]) == (item["id"], "qa", "waiting")
    line = next(one for one in project.read(".muse/build.md").splitlines() if "| Ann |" in one)
    assert line.count("|") == 4 and line.count("Ann") == 1 and "Update MX" in line
    project.muse("todo", "drop", item["id"])
    assert project.items() == {}


def test_rewording_one_twin_leaves_the_other_its_id(project):
    project.role("build", body="## Billing\n- [ ] Turn it off\n\n## Search\n- [ ] Turn it off\n")
    items = project.json("todo", "--all")["items"]
    billing, search = (one["id"] for one in sorted(items, key=lambda one: one["line"]))
    project.muse("todo", "edit", billing, "Turn billing off")
    for _ in ("once", "again"):
        project.muse("todo", "done", billing)
        assert [one["id"] for one in project.items().values()] == [search]


def test_a_handover_takes_every_depth_and_keeps_every_id(project):
    parts = "  - [ ] Write tests\n    - [ ] Check totals\n"
    project.role("build", body=f"- [ ] Move invoices\n{parts}- [ ] Move users\n{parts}")

    def roles():
        items = sorted(project.json("todo", "--all")["items"], key=lambda one: one["line"])
        return {one["id"]: one["role"] for one in items}

    ids = list(roles())
    project.muse("todo", "edit", ids[0], "--to", "qa")
    assert roles() == dict(zip(ids, ["qa"] * 3 + ["build"] * 3, strict=True))


def test_a_handover_ends_no_wait(project):
    project.muse("bye", "build", "--next", "P0 Release", "--next", "P1 Fix rows")
    release, fix = (project.items()[words]["id"] for words in ("P0 Release", "P1 Fix rows"))
    project.muse("todo", "wait", release, "--on", fix)
    project.muse("todo", "edit", fix, "--to", "qa")
    assert "Release" not in project.read(".muse/build.md").partition("\n")[0]


def test_a_long_status_hides_no_p0_issue(project):
    long = "All checks are green on staging and on production, ready to release"
    project.muse("bye", "qa", "--issue", "P0 Data loss", "--priority", long, "--status", long)
    assert "⚠ P0 Data loss" in project.read(".muse/qa.md").partition("\n")[0]


def test_a_wait_on_all_lasts_until_each_has_answered_and_each_failure_is_closed(project):
    project.muse("role", "add", "ops")
    project.muse("bye", "build", "--next", "P0 Release")
    project.muse("directive", "send", "all", "Sign off", "--sender", "build")
    wait = ("todo", "wait", project.items()["P0 Release"]["id"], "--on", "S1")
    project.muse(*wait)
    for role in ("qa", "ops"):
        assert project.items()["P0 Release"]["state"] == "waiting"
        project.muse("directive", "done", "S1", "--role", role, "--failed", "--result", "Broken")
        project.muse(*wait)
        assert project.items()["P0 Release"]["state"] == "waiting"
        (failure,) = (one for words, one in project.items().items() if "Broken" in words)
        project.muse("todo", "done", failure["id"])
    assert project.items()["P0 Release"]["state"] == "open"
    assert "S1 is done" in project.muse(*wait, code=1).stderr
