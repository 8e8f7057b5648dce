import re

import pytest

from muse_cli.brief.resume import resume
from muse_cli.recall.show import show
from muse_cli.store import clock
from muse_cli.store.index.catalog import Catalog
from muse_cli.work.history import last_handoff
from tests.project import TODAY
from tests.tokenizer import count_tokens


def brief(project, role="build", **options):
    return resume(project.open(), role, clock.now(), **options)


def without_ids(text):
    return re.sub(r" \[\w{6}\]\n", "\n", text)


def filler(name, lines):
    return "".join(
        f"- [x] Finished {name} task number {n} with all of its tests\n" for n in range(lines)
    )


@pytest.fixture
def overgrown(project):
    statuses = "".join(
        f"> **2026-02-{day:02}** " + "Shipped more of the importer. " * 300 + "\n>\n"
        for day in range(20, 1, -1)
    )
    history = "".join(f"## Sprint {n}\n{filler(n, 30)}\n" for n in range(20))
    project.role(
        "build",
        "v0.9.0 | importer | ok",
        f"{statuses}\n{history}## To do\n- [ ] P0 Stop the leak in the upload worker pool\n- [ ] Tidy the docs\n",
    )
    project.role(
        "qa",
        body="Private to QA.\n\n📡 **S7→BUILD**: 🟡 **Add retries to uploads**\n> - [ ] with backoff\n",
    )
    project.write(
        "CLAUDE.md",
        "# Rules\n\nNever push to main.\n\n"
        + "".join(f"Rule {n} says a little more.\n\n" for n in range(3000)),
    )
    project.write(
        "MEMORIES.md", "".join(f"- Lesson number {n} of the project\n" for n in range(300))
    )
    project.write(
        "memory/2026-01-05.md",
        "## [build] Parsed quotes (10:00)\n### Rejected\n- Regex parsing\n### Next steps\n- Handle the BOM\n",
    )
    return project


@pytest.mark.parametrize("budget", [1200, 2500, 5000])
@pytest.mark.needs("git")
def test_what_must_be_seen_survives_any_size(overgrown, budget):
    result = brief(overgrown, budget=budget)
    for words in (
        "build: v0.9.0 | importer | ok",
        "⚠️ L0 stale: build.md says v0.9.0 but latest tag is v1.0.0",
        "Add retries to uploads",
        "with backoff",
        "Stop the leak",
        "Tidy the docs",
        "Parsed quotes",
        "Regex parsing",
        "Handle the BOM",
        "Never push to main",
        "Lesson number 299",
        "2026-02-20",
    ):
        assert words in result.text
    assert "Private to QA" not in result.text
    assert result.text.partition("Start here")[0].count("worker pool") == 1
    assert 0.6 * budget < count_tokens(result.text) <= 1.1 * budget


def test_every_cut_line_is_one_show_away(overgrown):
    result = brief(overgrown, budget=2000)
    fetched = "".join(show(overgrown.open(), one.ref, full=True).text for one in result.omitted)
    seen = set(without_ids(result.text).split("\n")) | set(fetched.split("\n"))
    for path in (".muse/build.md", "CLAUDE.md", "MEMORIES.md"):
        assert set(overgrown.read(path).split("\n")[1:]) <= seen
    assert all(one.ref in result.text for one in result.omitted)


@pytest.mark.parametrize("size", [1, 40, 300, 900, 3000, 10000])
def test_the_byte_limit_is_exact(overgrown, size):
    overgrown.write("AGENTS.md", "中文规则，每个字三个字节。\n\n" * 2000)
    assert len(brief(overgrown, max_bytes=size).text.encode()) <= size


def test_what_cannot_fit_is_counted(project):
    project.role(
        "build", body="".join(f"- [ ] P0 Mend the broken part number {n}\n" for n in range(300))
    )
    result = brief(project, budget=1200)
    assert f"({300 - len(result.open_items)} P0 items)" in result.text


def test_what_fits_is_whole_and_the_framing_is_small(project):
    body = "## Done\n" + filler("old", 40) + "\n## To do\n- [ ] One thing\n"
    project.role("build", body=body)
    result = brief(project)
    assert body in without_ids(result.text)
    assert result.omitted == []
    assert "<!-- L0" not in result.text
    assert count_tokens(without_ids(result.text).replace(body, "")) < 250


def test_keep_is_cut_last(overgrown):
    text = overgrown.read(".muse/build.md").replace(
        "## Sprint 11\n", "## Sprint 11 <!-- muse:keep -->\n"
    )
    overgrown.write(".muse/build.md", text)
    assert filler(11, 30) in brief(overgrown, budget=2000).text


def test_the_prefix_holds_no_clock_or_git_state_and_reading_changes_nothing(project):
    project.write("CLAUDE.md", "Be brief in all that you write.\n")
    project.write("AGENTS.md", "Be brief in all that you write.\n")
    project.commit("Rules")
    before = project.snapshot()
    first = project.json("resume", "build")
    assert project.muse("resume", "build").stdout == first["text"]
    project.git("tag", "v2.0.0")
    later = project.json("resume", "build", MUSE_NOW="2027-01-01T09:00")
    assert later["prefix_sha256"] == first["prefix_sha256"]
    assert [warning["code"] for warning in later["warnings"]] == ["stale", "stale"]
    assert first["text"].count("Be brief") == 1
    assert project.snapshot() == before


def test_the_newest_mention_decides_and_a_role_file_overrules(project):
    def state():
        return [(item.text, item.maybe_done) for item in brief(project).open_items]

    project.write("memory/2026-03-01.md", "- [ ] Fix it\n")
    project.write("memory/2026-03-02-api.md", "- [x] fix **it**\n")
    assert state() == []
    project.write("memory/2026/2026-03-03.md", "- [ ] Fix it\n")
    assert state() == [("Fix it", False)]
    project.role("build", body="- [x] Fix it\n")
    assert state() == []
    project.role("build", body="- [ ] Fix it\n")
    project.write("memory/2026-03-04.md", "- [x] Fix it\n")
    assert state() == [("Fix it", True)]


def test_similar_words_only_suggest(project):
    project.write(
        "memory/2026-03-01.md", "- [ ] Add retries to the uploader\n- [ ] Migrate shard 3\n"
    )
    project.write("memory/2026-03-02.md", "## Done\n- Added uploader retries\n- Migrated shard 4\n")
    assert [(item.text[:3], item.maybe_done) for item in brief(project).open_items] == [
        ("Mig", False),
        ("Add", True),
    ]


def test_other_roles_and_backups_are_not_listed(project):
    project.write(TODAY, "## Work\n- 🔲 [GROWTH] post the launch\n- 🔲 mine\n")
    project.write("memory/backups/2026-03-01.md", "- [ ] a copy\n")
    result = brief(project)
    assert [item.text for item in result.open_items] == ["mine"]
    assert "post the launch" not in result.text
    assert "1 for other roles" in result.text


def test_old_items_are_counted_but_urgent_ones_listed(project):
    project.write("memory/2025-01-01.md", "- [ ] P1 Ancient and urgent\n- [ ] Ancient and idle\n")
    for day in range(1, 9):
        project.write(
            f"memory/2025-06-0{day}.md", "".join(f"- [ ] Task {day} {n}\n" for n in range(3))
        )
    result = brief(project)
    assert len(result.open_items) == 15
    assert result.open_items[0].text == "P1 Ancient and urgent"
    assert "11 not shown" in result.text


def test_the_handoff_is_the_last_entry_that_says_anything(project):
    project.write(
        "memory/2026-03-01.md",
        "# Day\n## Importer work\nStopped at quoting.\n" + "## [build] Empty\n" * 40,
    )
    assert "Stopped at quoting." in brief(project).text
    assert "9 days ago" in brief(project).text


def test_the_handoff_is_this_branchs_and_later_changes_follow_it(project):
    project.muse("bye", "build", "-m", "On main", "--decision", "Use csv")
    project.git("checkout", "-qb", "feature")
    project.muse(
        "bye", "build", "-m", "On feature", "--next", "Elsewhere", MUSE_NOW="2026-03-10T15:00"
    )
    project.git("checkout", "-q", "main")
    for number in range(3):
        project.write(f"src/{number}.py", "x")
        project.commit(f"Bump the parser to 1.{number}")
    project.muse("bye", "build", MUSE_NOW="2026-03-10T16:00")
    text = brief(project).text
    assert "Last handoff, today (memory/2026-03-10.md) ==\n## [build] On main" in text
    assert "Newer on branch feature: On feature" in text
    assert "Bump the parser to 1.2 (and 2 like it)" in text


@pytest.mark.needs("git")
def test_a_session_that_never_said_bye_is_reported(project):
    brief(project)
    project.write("src/a.py", "x")
    result = brief(project)
    assert [warning.code for warning in result.warnings] == ["no-handoff"]
    assert "Uncommitted now: src/a.py" in result.text


def test_a_bad_file_is_named_and_costs_nothing_else(project):
    project.write(".muse/qa.md", "<!-- L0: v1.0.0 | from Notepad -->\r\n".encode("utf-16"))
    project.write(".muse/ops.md", b"")
    project.write(".muse/config.toml", "budget = \n")
    project.write("memory/2026-03-01.md", b"- [ ] caf\xe9 \x1b[31m[/x]\n")
    project.write(
        "memory/2026-03-02.md", "<<<<<<< HEAD\n- [ ] ours\n=======\n- [ ] theirs\n>>>>>>> b\n"
    )
    project.write("memory/2026-03-03.md", bytes(range(256)) * 20)
    for _ in ("cold", "warm"):
        text = project.muse("resume", "build", PYTHONIOENCODING="cp1252").stdout
        for words in (
            "from Notepad",
            "config.toml is not TOML",
            "01.md:1 is not valid UTF-8",
            "02.md:1 has merge",
            "03.md",
            "ours",
            "theirs",
            "caf\ufffd ␛[31m[/x]",
        ):
            assert words in text


def test_show_takes_sections_ids_and_pages(overgrown):
    workspace = overgrown.open()
    item = brief(overgrown).open_items[0]
    assert show(workspace, item.id).text == "- [ ] P0 Stop the leak in the upload worker pool\n"
    assert show(workspace, "BUILD#to do").text.startswith("## To do\n")
    assert "with backoff" in show(workspace, "s7").text
    assert len(show(workspace, "build", outline=True).sections) == 22
    pages = [
        show(workspace, "build", page=n + 1).text for n in range(show(workspace, "build").pages)
    ]
    assert "".join(pages) == overgrown.read(".muse/build.md")
    assert "Next: muse show build --page 2" in overgrown.muse("show", "build").stdout


@pytest.mark.parametrize(
    "ref", ["../x.md", "/etc/passwd", ".git/config:1-2", "build#Nope", "build:90-99", "zzzzzz"]
)
def test_show_refuses_what_is_not_memory(project, ref):
    project.write("../x.md", "outside")
    assert project.json("show", ref, code=1)["error"]["hint"]


@pytest.mark.needs("git")
def test_a_committed_handoff_on_another_branch_is_named_and_counts_once_merged(project):
    project.muse("bye", "build", "-m", "On main", "--commit")
    project.git("checkout", "-qb", "feature")
    project.muse("bye", "build", "-m", "On feature", "--commit", MUSE_NOW="2026-03-10T15:00")
    project.git("checkout", "-q", "main")
    assert (
        f"Newer on branch feature: On feature (15:00) (git show feature:{TODAY})"
        in brief(project).text
    )
    project.git("merge", "-q", "feature")
    project.git("branch", "-qd", "feature")
    text = brief(project).text
    assert "## [build] On feature" in text
    assert "Newer on branch" not in text


@pytest.mark.needs("git")
def test_many_stale_roles_starve_nothing(project):
    for number in range(40):
        project.role(f"role{number}", "v0.9.0 | a | b")
    project.muse("bye", "build", "-m", "Importer", "--rejected", "pandas", "--state", "CSV works")
    result = brief(project, budget=1200)
    assert all(words in result.text for words in ("pandas", "CSV works", "31 more roles"))
    assert len(result.warnings) == 40


def test_a_long_backlog_leaves_room_for_the_newest_status(project):
    statuses = "".join(
        f"> 2026-03-0{day} " + "Shipped more. " * 400 + f"Ends {day}.\n>\n" for day in (9, 8, 7)
    )
    project.role(
        "build",
        body=statuses
        + "\n## To do\n"
        + "".join(f"- [ ] P3 Tidy up the part number {n}\n" for n in range(400)),
    )
    text = brief(project).text
    assert ("Ends 9." in text, "Ends 8." in text, "part number 50 " in text) == (True, False, True)


def test_a_heading_that_states_a_fact_outlives_the_history_under_it(project):
    project.role(
        "build",
        body=f"## Current version: v2.22\n### Done\n{filler('old', 20)}## Shipped\n{filler('more', 400)}",
    )
    assert "Current version: v2.22" in brief(project, budget=300).text


@pytest.mark.parametrize(
    ("times", "newest"),
    [(["18:00", "13:00", "09:00"], 0), (["09:00", "13:00"], 1), (["23:30", "01:15"], 1)],
)
def test_the_handoff_is_the_newest_entry_at_either_end(project, times, newest):
    entries = (f"## {time} Work\n- Part {number}\n\n" for number, time in enumerate(times))
    project.write("memory/2026-03-09.md", "".join(entries))
    with Catalog(project.open()) as catalog:
        assert last_handoff(catalog, "build", "main", "2026-03-10").title == f"{times[newest]} Work"
