"""Memory in other layouts is read where it is."""

import pytest

NOTES = "# Notes\n\n## Current state\nThe parser reads quoted fields.\n\n## Next steps\n- [ ] Handle the BOM\n"


@pytest.mark.parametrize(
    "path",
    [
        "memory-bank/activeContext.md",
        ".kilocode/rules/memory-bank/context.md",
        ".planning/STATE.md",
        ".planning/phases/02-import/.continue-here.md",
        ".serena/memories/current_status.md",
        "HANDOFF.md",
        "docs/PROGRESS.md",
        "TODO.md",
        "NEXT.md",
        "開発日記.md",
        "交接文档.md",
        "docs/handoffs/2026-03-09-parser.md",
    ],
)
def test_init_finds_it_and_it_feeds_everything(folder, path):
    folder.write(path, NOTES)
    assert path.split("/")[0] in folder.muse("init").stdout
    assert "sources" in folder.read(".muse/config.toml")
    assert "reads quoted fields" in folder.brief()
    assert folder.json("search", "parser")["hits"][0]["path"] == path
    assert folder.read(path) == NOTES
    folder.muse("todo", "done", folder.items()["Handle the BOM"]["id"])
    assert folder.read(path) == NOTES.replace("[ ]", "[x]")


def test_each_accepted_decision_record_binds_and_no_other(folder):
    statuses = {"Postgres": "Accepted", "Redis": "Accepted", "Kafka": "Proposed", "Mongo": "廃止"}
    for name, status in statuses.items():
        record = f"# Use {name}\n\n## Status\n{status}\n\n## Decision\nWe will use {name}.\n"
        folder.write(f"docs/adr/0001-{name}.md", record)
    folder.muse("init")
    brief = folder.brief()
    assert [name for name in statuses if name in brief] == ["Postgres", "Redis"]


def test_archive_leaves_such_files_alone(folder):
    folder.write("docs/handoffs/2024-01-09.md", NOTES)
    folder.muse("init")
    folder.muse("archive")
    assert folder.read("docs/handoffs/2024-01-09.md") == NOTES


def test_a_glob_can_leave_a_file_out(project):
    project.write(".muse/config.toml", 'sources = ["plans/*.md", "!plans/old*"]\n')
    project.write("plans/todo.md", "- [ ] New\n")
    project.write("plans/old-todo.md", "- [ ] Old\n")
    assert list(project.items()) == ["New"]


def test_a_glob_outside_the_repository_waits_for_permission(project):
    project.write("../notes/TODO.md", "- [ ] Private\n")
    project.write(".muse/config.toml", 'sources = ["../notes/*.md"]\n')
    assert "muse allow" in project.brief() and not project.items()
    project.muse("allow", "../notes")
    assert list(project.items()) == ["Private"]


@pytest.mark.parametrize("files", [0, 2500])
def test_a_glob_that_matches_nothing_or_thousands_is_named(project, files):
    project.write(".muse/config.toml", 'sources = ["plans/*.md"]\n')
    for number in range(files):
        project.write(f"plans/{number}.md", "")
    assert "plans/*.md" in project.brief()


def test_a_numbered_record_gives_its_decision_and_not_its_forces(folder):
    parts = {
        "Decision Drivers": "- Orders must never be lost",
        "Decision": "We will use a queue.\n\n### Rationale\n- It is cheap to run",
        "Related Decisions": "- [Storage](0001-storage.md)",
    }
    body = "".join(f"## {title}\n{text}\n\n" for title, text in parts.items())
    folder.write("docs/adr/0002-orders.md", f"# Orders\n\n{body}")
    folder.muse("init")
    decisions = folder.json("log", "--kind", "decision")["entries"]
    assert [one["title"] for one in decisions] == ["We will use a queue."]
    assert "Orders: We will use a queue." in folder.brief() and "never" not in folder.brief()
    assert folder.json("search", "lost")["hits"]


def test_an_archived_handoff_is_searched_and_is_not_the_latest(folder):
    folder.write("docs/handoffs/2026-03-09.md", NOTES)
    folder.write("docs/handoffs/archive/2026-03-09.md", NOTES.replace("the BOM", "tabs"))
    folder.write("docs/HANDOFF_TEMPLATE.md", NOTES.replace("the BOM", "something"))
    folder.muse("init")
    assert list(folder.items()) == ["Handle the BOM"]
    assert "(docs/handoffs/2026-03-09.md)" in folder.brief()
    assert folder.json("search", "tabs")["hits"]


@pytest.mark.parametrize("numbers", [range(1, 31), range(30, 0, -1)])
def test_of_numbered_sessions_the_last_comes_first(folder, numbers):
    def session(number):
        name = "".join(chr(ord("a") + int(digit)) for digit in f"{number:02}")
        steps = ("parser", "writer", "cache", "queue")
        return f"## Session {number}\n" + "".join(
            f"- Built the {one} of part {name}\n" for one in steps
        )

    folder.write("progress.txt", "\n".join(map(session, numbers)))
    folder.muse("init")
    assert folder.muse("resume", "--max-bytes", "1500").stdout.count("of part da") == 4
