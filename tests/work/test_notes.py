import pytest

from tests.project import TODAY


def test_a_note_follows_the_handoff_without_displacing_it(project):
    project.muse("bye", "-m", "The handoff")
    project.muse("note", "The cache is the suspect")
    assert project.json("note", "The cache is the suspect")["duplicate"]
    handoff, _, since = project.muse("resume").stdout.partition("== Since then ==")
    assert "The handoff" in handoff
    assert since.count("The cache is the suspect") == 1


def test_the_brief_shows_only_what_holds_and_history_keeps_both(project):
    old = project.json("note", "Store dates as text", "--kind", "decision")["id"]
    assert project.json("remember", "Store dates as text", "--kind", "decision")["id"] == old
    new = project.json("note", "Keep epoch seconds", "--supersedes", old)["id"]
    brief = project.muse("resume").stdout
    assert "Keep epoch seconds" in brief
    assert "Store dates" not in brief
    assert f"- ~~Store dates as text~~ (superseded by {new})" in project.read(TODAY)
    assert f"~~ (superseded by {new})" in project.read("MEMORIES.md")
    assert "Store dates" in project.muse("show", old).stdout


def test_remember_adds_no_duplicates_even_of_what_was_typed_by_hand(project):
    project.write("MEMORIES.md", "# Notes\n- Deploys need the **VPN**")
    assert project.json("remember", "deploys need the VPN.")["duplicate"]
    saved = project.json("remember", "Anyone can deploy", "--supersedes", "Deploys need the VPN")
    assert project.read("MEMORIES.md") == (
        f"# Notes\n- ~~Deploys need the **VPN**~~ (superseded by {saved['id']})\n- [fact] Anyone can deploy (2026-03-10, id {saved['id']})\n"
    )


def test_superseding_nothing_saves_nothing(project):
    before = project.snapshot()
    for command in ("note", "remember"):
        project.muse(command, "New", "--supersedes", "zzzzzz", code=1)
    assert project.snapshot() == before


@pytest.mark.needs("sh")
def test_triage_groups_by_pattern_and_keeps_the_direction(project):
    for day, (got, path) in enumerate(
        [(3, "src/a.py"), (4, "src/b/c.py"), (1, "d.py"), (9, "src/a.py")], 1
    ):
        project.write(
            f"memory/2026-03-0{day}.md",
            f"## Work\n### Issues\n- Passage count in {path}: got {got}, expected 5 at `a{day}`\n",
        )
    project.write(
        "memory/archive/2025-01-01.md", "- KeyError in the exporter\n- Fixed the test that failed\n"
    )
    result = project.json("triage")
    (group,) = result["groups"]
    assert (group["count"], len(group["dates"]), len(group["samples"])) == (3, 3, 2)
    assert [one["text"][-24:] for one in result["needs_review"]] == [
        "ot 9, expected 5 at `a4`",
        "KeyError in the exporter",
    ]
    totals = [project.json("triage", "--since", since)["total"] for since in ("2026-03-02", "1w")]
    assert totals == [3, 2]
    project.run(["sh", "-c", group["suggestion"]])
    assert project.json("triage")["groups"][0]["suggestion"] is None


def test_facts_that_differ_in_a_priority_are_both_kept(project):
    project.muse("remember", "The checkout outage is P1")
    second = project.muse("remember", "The checkout outage is P3")
    assert "--supersedes" in second.stderr
    assert project.read("MEMORIES.md").count("outage") == 2


def test_good_news_is_no_problem(project):
    project.write("memory/2026-03-02.md", "- 测试通过，无报错\n\n## Issues\n- No blockers today\n")
    assert project.json("triage")["total"] == 0
