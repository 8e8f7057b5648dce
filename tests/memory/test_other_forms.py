"""Titles, boxes and file names in the less usual forms that people give them."""

import pytest

from tests.project import TODAY, YESTERDAY, write_later_logs

TITLES = ("Next steps", "*Next steps*", "<h3>Next steps</h3>", ":::note Next steps", "■残タスク")
DENIALS = ("I did not get to these:", "### Could not finish", "### Отложено", "还没做的：")


@pytest.mark.parametrize(
    "log",
    [
        *(f"## Completed\n- Parser\n\n{title}\n" for title in (*TITLES, *DENIALS)),
        "## Completed\n- Parser\n\nThe day was short, so two things slipped.\n\n",
        *(f"## {title}\n" for title in ("Сделано / планы", "✅ Tasks", "Completed (reverted)")),
    ],
)
def test_only_a_list_of_finished_work_closes_an_item(project, log):
    project.write(YESTERDAY, "- [ ] P0 Ship it\n")
    project.write(TODAY, f"{log}- Ship it\n")
    assert [one["priority"] for one in project.items().values()] == ["P0"]


@pytest.mark.parametrize("denial", DENIALS)
def test_a_handoff_leaves_open_what_it_says_was_not_done(project, denial):
    project.muse("todo", "add", "Ship it", "--role", "build")
    handoff = f"## Completed\n- Parser\n\n{denial}\n- Ship it\n"
    project.muse("bye", "build", "--from", "-", stdin=handoff)
    assert list(project.items()) == ["Ship it"]


@pytest.mark.parametrize(
    "log",
    [
        "- [ ] Rotate keys\n  - on production\n- [x] Rotate keys\n  - on staging\n",
        "【API】\n- [ ] Rotate keys\n\n【Web】\n- [x] Rotate keys\n",
        "API\n- [ ] Rotate keys\n\nWeb\n- [x] Rotate keys\n",
    ],
)
def test_a_twins_tick_closes_only_itself(project, log):
    project.write(YESTERDAY, log)
    assert list(project.items()) == ["Rotate keys"]


def test_folders_and_a_handoffs_subheadings_tell_items_apart(project):
    for part in ("api", "web"):
        project.write(f"memory/{part}/todo.md", "- [ ] Bump it\n")
    handoff = "## Next steps\n### API\n- Migrate\n### Web\n- Migrate\n"
    project.muse("bye", "build", "--from", "-", stdin=handoff)
    assert len(project.json("todo", "--all")["items"]) == 4


@pytest.mark.parametrize(
    "line",
    ["- □ Ship it", "#### 1. [ ] Ship it", "[ ] Ship it", "| a | b |\n|-|-|\n| [ ] | Ship it |"],
)
def test_it_is_a_box_that_can_be_ticked_and_unticked(project, line):
    project.role("build", body=f"{line}\n")
    identity = project.items()["Ship it"]["id"]
    project.muse("todo", "done", identity)
    assert project.items() == {}
    project.muse("todo", "reopen", identity)
    assert list(project.items()) == ["Ship it"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (YESTERDAY, "## Blockers\n- All clear\n\n## Next steps\n- None — all done\n"),
        (YESTERDAY, "%% old plan\n- [ ] Hidden\n%%\n"),
        ("memory/todo.bak.md", "- [ ] Old\n"),
    ],
)
def test_it_is_no_work(project, path, text):
    project.write(path, text)
    assert project.items() == {}


@pytest.mark.parametrize(
    "name", ["9 марта 2026", "2026年03月/09日", "2026/March/09", "2026-03", "2026-W11"]
)
def test_the_brief_reads_a_log_of_this_name(project, name):
    project.write(f"memory/{name}.md", "## Importer\n- The parser is half written\n")
    assert "half written" in project.brief()


def test_a_dated_tick_in_a_role_file_gives_way_to_a_later_log(project):
    project.role("build", body="- [x] Run the migration ✅ 2026-01-05\n")
    project.write(YESTERDAY, "- [ ] Run the migration\n")
    assert list(project.items()) == ["Run the migration"]


@pytest.mark.parametrize(
    "facts", [("Stage with git add .", "Stage with git add"), ("分隔符用 ,", "分隔符用 ;")]
)
def test_a_sign_that_stands_alone_tells_facts_apart(project, facts):
    assert not any(project.json("remember", fact)["duplicate"] for fact in facts)


@pytest.mark.parametrize("setting", ['memory_dir = "ntoes"', 'memory_dri = "notes"'])
def test_a_slip_in_the_settings_is_not_taken_for_an_empty_memory(project, setting):
    project.write("notes/2026-03-09.md", "- [ ] Ship it\n")
    project.write(".muse/config.toml", f"{setting}\n")
    assert "nothing pressing" not in project.brief()


def test_a_fence_that_is_closed_too_short_is_named(project):
    handoff = "````\ncode\n```\n## Next steps\n- Ship it\n"
    assert ":1" in project.muse("bye", "build", "--from", "-", stdin=handoff, code=1).stderr


def test_a_repeat_after_other_words_is_no_retry(project):
    for title in ("Down", "Up", "Down"):
        project.muse("bye", "build", "-m", title, "--state", title)
    assert project.read(TODAY).count("] Down") == 2
    project.muse("note", "Staging is down", "--role", "build")
    project.write(TODAY, project.read(TODAY) + "- Staging is back\n")
    assert not project.json("note", "Staging is down", "--role", "build")["duplicate"]


def test_an_item_leaves_an_old_log_with_its_condition_and_all_its_subject(project):
    log = "# Payments\n## Search\n### [ ] Move billing\nAfter the audit.\n"
    project.write("memory/2025-01-01.md", log)
    write_later_logs(project)
    project.muse("archive")
    assert all(
        one in project.read("memory/open-items.md") for one in ("Payments › Search", "audit")
    )
