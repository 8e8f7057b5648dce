"""Two things are the same only if their words, subject and parent say so. The later one decides."""

import os

import pytest

from tests.project import TODAY, YESTERDAY, write_later_logs


def listed(project):
    return project.json("todo", "--all")["items"]


def test_the_same_words_under_two_parents_are_two_items(project):
    project.write(YESTERDAY, "- [ ] API\n  - [ ] Write tests\n- [ ] Web\n  - [ ] Write tests\n")
    first, second = (one for one in listed(project) if one["text"] == "Write tests")
    assert first["parent"] != second["parent"]
    project.muse("todo", "done", first["id"])
    assert project.read(YESTERDAY).count("[x]") == 1
    assert second["id"] in [one["id"] for one in listed(project)]


def test_a_tick_under_another_subject_closes_nothing_but_a_carried_copy_does(project):
    project.write(YESTERDAY, "## API\n- [ ] P0 Bump the version\n## Web\n- [x] Bump the version\n")
    assert [one["priority"] for one in listed(project)] == ["P0"]
    project.write(TODAY, "## API\n- [x] Bump the version\n")
    assert not listed(project)


@pytest.mark.parametrize(
    "pair",
    [
        ("Retry after 1.5 s", "Retry after 1-5 s"),
        ("It costs $9", "It costs €9"),
        ("Use git branch -d", "Use git branch -D"),
        ("Triage P1 alerts", "Triage P2 alerts"),
        ("React with ✅ to approve", "React with ❌ to approve"),
        ("Document __init__", "Document init"),
        ("Allow 10⁶ rows", "Allow 106 rows"),
        ("Deploy to prod", "Deploy to !prod"),
        (
            "Always drain the importer search on Fridays",
            "Always back up the export queue parser in staging",
        ),
    ],
)
def test_near_twins_are_both_kept_with_an_id_each(project, pair):
    saved = [project.json("remember", text) for text in pair]
    added = [project.json("todo", "add", text, "--role", "build") for text in pair]
    assert all(text in project.read("MEMORIES.md") for text in pair) and len(listed(project)) == 2
    assert saved[0]["id"] != saved[1]["id"] and added[0]["id"] != added[1]["id"]


def test_an_item_that_is_added_again_is_young_again(project):
    project.write("memory/2026-01-05.md", "## [build] Old\n- [ ] Renew the domain\n")
    project.muse("todo", "add", "Renew the domain", "--role", "build")
    project.muse("todo", "drop", "--older-than", "30d", "--role", "build")
    assert list(project.items()) == ["Renew the domain"]


def test_the_later_event_decides_across_time_zones(project):
    tokyo = {"TZ": "JST-9", "MUSE_NOW": "2026-03-20T08:00+09:00"}
    los_angeles = {"TZ": "PDT7", "MUSE_NOW": "2026-03-19T19:00-07:00"}
    project.muse("bye", "build", "-m", "Start", "--next", "Ship it")
    project.muse("bye", "build", "-m", "In Tokyo", "--done", "Ship it", "--next", "Rest", **tokyo)
    project.muse("bye", "build", "-m", "In LA", "--next", "P0 Ship it", **los_angeles)
    later = {"MUSE_NOW": "2026-03-21T09:00"}
    assert project.items(**later)["P0 Ship it"]["priority"] == "P0"
    assert "memory/2026-03-19.md) ==\n## [build] In LA" in project.brief(**later)


def test_archive_carries_an_item_whole_with_its_subject(project):
    old = "## Billing service\n- [ ] Turn it off\n  - only after the release\n"
    project.write("memory/2025-01-05.md", old)
    write_later_logs(project)
    (before,) = listed(project)
    project.muse("archive")
    (after,) = listed(project)
    carried = project.read(after["path"])
    assert after["id"] == before["id"] and after["path"] != before["path"]
    assert "Billing service" in carried and "only after the release" in carried


@pytest.mark.parametrize("action", ["done", "drop"])
def test_closing_a_parent_names_its_open_children(project, action):
    project.write(YESTERDAY, "- [ ] Ship the API\n  - [ ] Write tests\n")
    said = project.muse("todo", action, project.items()["Ship the API"]["id"])
    assert "Write tests" in said.stdout + said.stderr


def test_a_note_supersedes_several(project):
    note = ("note", "--kind", "decision", "--role", "build")
    first, second = (project.json(*note, text)["id"] for text in ("Use Redis", "Use SQS"))
    project.muse(*note, "Use Postgres", "--supersedes", first, "--supersedes", second)
    assert [one["title"] for one in project.json("log", "--kind", "decision")["entries"]] == [
        "Use Postgres"
    ]


def test_a_retry_has_nothing_written_in_between(project):
    note = ("note", "Staging is down", "--role", "build")
    assert [project.json(*note)["duplicate"] for _ in range(2)] == [False, True]
    project.muse("bye", "build", "--done", "Staging is back")
    assert not project.json(*note)["duplicate"]


def test_code_is_stored_exactly_and_text_is_found_as_typed(project):
    for typed in ("Put `<!-- prettier-ignore -->` above tables", "An arrow <!-- opens a comment"):
        project.muse("remember", typed)
        assert project.json("search", "--literal", typed)["hits"]
    assert "`<!-- prettier-ignore -->`" in project.read("MEMORIES.md")


@pytest.mark.parametrize("action", ["done", "drop"])
def test_closing_what_l0_names_refreshes_it(project, action):
    project.muse("bye", "build", "--next", "P0 Handle the BOM")
    assert "BOM" in project.muse("l0").stdout
    project.muse("todo", action, project.items()["P0 Handle the BOM"]["id"])
    assert "BOM" not in project.muse("l0").stdout


def test_a_hard_link_is_not_parted(project):
    other = project.root / "other.md"
    os.link(project.write("MEMORIES.md", "- One\n"), other)
    result = project.muse("remember", "Two", code=None)
    assert other.read_text() == project.read("MEMORIES.md")
    assert "Two" in other.read_text() or "link" in result.stderr


@pytest.mark.parametrize(
    "form",
    [
        "## {}\n### Testing\n- [{}] Upload the build\n",
        "- {}\n  - Backend\n    - [{}] Upload the build\n",
    ],
)
def test_only_an_outer_subject_may_differ(project, form):
    project.write(YESTERDAY, form.format("iOS", " ") + form.format("Android", "x"))
    (item,) = listed(project)
    project.muse("todo", "done", item["id"])
    assert not listed(project)


def test_a_numbered_sprint_tells_items_apart(project):
    project.write(
        YESTERDAY, "## Sprint 5\n- [ ] Run the retro\n\n## Sprint 4\n- [x] Run the retro\n"
    )
    assert project.items()["Run the retro"]["subject"] == "Sprint 5"


def test_backticks_alone_make_no_other_item(project):
    project.write("memory/2026-03-08.md", "## Next steps\n- Bump `Foo`\n- Fix `parseCSV`\n")
    project.write("memory/2026-03-09.md", "## Completed\n- Bump Foo\n")
    project.muse("bye", "build", "--done", "Fix parseCSV")
    assert project.items() == {}


def test_a_note_about_copy_is_no_backup(project):
    project.write(
        "memory/ad copy.md", "- [ ] P0 Approve the headline\n- [ ] ~~Print it~~ (moved)\n"
    )
    assert list(project.items()) == ["P0 Approve the headline"]
