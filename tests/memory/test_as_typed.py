"""Markdown as people and their editors write it means what they meant."""

import pytest

from tests.project import TODAY, YESTERDAY


@pytest.mark.parametrize(
    "text",
    [
        "## Deferred / flagged for next session\n- Move billing\n",
        "## 明日执行计划\n- Move billing\n",
        "### [ ] Move billing\n",
        "## Completed\n<details>\n<summary>Next steps</summary>\n\n- Move billing\n\n</details>\n",
        "## Completed\n> [!todo] Next steps\n> - Move billing\n",
        "\x1b[1m## Next steps\x1b[0m\n- Move billing\n",
        "## Next steps\n- Move billing\n\n## Status\n- The queue is live\n",
        *(f"- [{mark}] Move billing\n" for mark in "~!>?"),
    ],
)
def test_it_is_open(project, text):
    project.write(YESTERDAY, text)
    assert list(project.items()) == ["Move billing"]


@pytest.mark.parametrize("text", ["**Issues:** None.\n", "%%\n- [ ] Move billing\n%%\n"])
def test_it_is_no_work(project, text):
    project.write(YESTERDAY, f"## Day\n\n{text}")
    assert not project.items() and not project.json("triage")["total"]


@pytest.mark.parametrize(
    "heading",
    [
        "Completed and next steps",
        "Done / Next",
        "Done / WIP",
        "已完成 / 进行中",
        "Done\n### Reverted",
        "✅ Approved plan",
    ],
)
def test_a_heading_that_says_both_closes_nothing(project, heading):
    project.write(YESTERDAY, "- [ ] Move billing\n")
    project.write(TODAY, f"## {heading}\n- Move billing\n")
    assert list(project.items()) == ["Move billing"]


@pytest.mark.parametrize("words", ["→ use Postgres", "use Postgres, not ~~Mongo~~"])
def test_a_corrected_item_is_open(project, words):
    project.write(YESTERDAY, f"- [ ] ~~Use Redis~~ {words}\n")
    assert len(project.items()) == 1


def test_a_task_plugins_stamp_is_not_part_of_the_words(project):
    project.write(YESTERDAY, "- [ ] Renew the domain\n")
    project.write(TODAY, "- [x] Renew the domain ✅ 2026-03-10\n")
    assert not project.items()


def test_a_block_id_stays_last(project):
    project.write(YESTERDAY, "- [ ] Call the vendor ^v1\n")
    (item,) = project.items().values()
    project.muse("todo", "drop", item["id"])
    assert project.read(YESTERDAY).endswith(" ^v1\n") and not project.items()


def test_a_version_is_no_directive(project):
    rows = "| a | b | c |\n|---|---|---|\n| **v2.17.0** | notes | 🟡 new point |\n"
    project.role("build", body=f"### 📡 BUILD→QA\n\n{rows}")
    assert project.json("directive", "--all")["directives"] == []


def test_only_a_roles_name_in_single_brackets_hands_an_item_over(project):
    project.write(YESTERDAY, "## [build] Day\n- [ ] Check [[QA]] for the colours\n")
    project.muse("bye", "build", "--next", "[infra] rotate keys", "--next", "pip install .[docs]")
    assert [one["role"] for one in project.items().values()] == ["build"] * 3


@pytest.mark.parametrize(
    "name", ["daily/2026-03-09", "log-2026-03-09", "2026_03_09", "20260309", "2026/03/09"]
)
def test_a_date_anywhere_in_its_path_makes_a_log(project, name):
    project.write(f"memory/{name}.md", "## Importer\n- [ ] Move billing\n")
    assert project.items()["Move billing"]["date"] == "2026-03-09"


def test_a_live_list_under_memory_is_listed_and_its_backup_is_not(project):
    project.write("memory/work/actions.md", "- [ ] Move billing\n")
    project.write("memory/backups/actions.md", "- [ ] Long gone\n")
    assert list(project.items()) == ["Move billing"]


@pytest.mark.parametrize("label", ["Rejected:\n", "Rejected\n--------\n"])
def test_a_label_is_no_answer_but_its_list_is(project, label):
    project.write(YESTERDAY, f"## Queue\n\n{label}- Kafka, too heavy\n")
    assert "Kafka" in project.muse("ask", "what did we reject?").stdout


def test_vowel_marks_need_not_be_typed(project):
    project.write(YESTERDAY, "- كَتَبَ التقرير\n")
    assert project.json("search", "كتب")["hits"]


def test_a_path_on_another_machine_has_not_gone(project):
    project.write(YESTERDAY, "- Edited /srv/app/main.py and C:\\app\\main.py\n")
    assert project.codes() == []


def test_words_that_look_like_an_option_are_saved_or_explained(project):
    result = project.muse("note", "--force breaks the cache", "--role", "build", code=None)
    assert (
        "--force breaks" in project.read(TODAY) if not result.returncode else "-- " in result.stderr
    )


@pytest.mark.parametrize(
    "name", ["build.sync-conflict-20260301-120000-ABCDEFG", "build (conflicted copy 2026-03-01)"]
)
def test_a_sync_tools_copy_is_no_role(project, name):
    project.role(name)
    assert [one["role"] for one in project.json("l0")["l0"]] == ["build", "qa"]
    assert name in project.muse("doctor", code=None).stdout
