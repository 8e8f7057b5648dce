"""The brief, on logs that muse did not write."""

from tests.project import TODAY, YESTERDAY, write_later_logs

FILLER = "".join(f"The reader of format {n} came over from the old tree.\n\n" for n in range(120))


def test_state_and_next_steps_come_before_a_long_background(project):
    project.write(
        YESTERDAY,
        "## State\nThe importer is half done.\n\n## Next\n- Handle the BOM\n\n"
        f"## Background\n{FILLER}## Preferences\nTabs.\n",
    )
    brief = project.brief("build", "--max-bytes", "1500")
    assert "half done" in brief and "Handle the BOM" in brief.partition("Start here")[2]


def test_a_decision_comes_with_its_subject(project):
    project.write("memory/2026-01-05.md", "## Queue library\n### Decisions\n- Went with option B\n")
    write_later_logs(project)
    (line,) = (one for one in project.brief().split("\n") if "option B" in one)
    assert "Queue library" in line


def test_a_scheduled_jobs_report_is_not_the_handoff(project):
    work = "## Importer (14:00)\n- Wrote the parser\n- Fixed quoting\n- Tests pass\n\n"
    project.write(YESTERDAY, f"{work}## Heartbeat check (23:00)\n- Disk 41%\n- Load 2\n- All ok\n")
    project.write(TODAY, "## Morning\n")
    assert f"Last handoff, yesterday ({YESTERDAY})" in project.brief()


def test_small_decisions_do_not_evict_a_rejection(project):
    project.muse("bye", "build", "--rejected", "Never use floats for money: they lost cents")
    for day in range(11, 17):
        small = ("--decision", f"Name the folder part{day}", "--next", f"Step {day}")
        project.muse("bye", "build", *small, MUSE_NOW=f"2026-03-{day}T10:00")
    for role in ("build", "qa"):
        assert "Never use floats" in project.brief(role, MUSE_NOW="2026-03-17T09:00")


def test_other_roles_get_a_line_and_agents_side_by_side_both_show(project):
    for session in ("api", "web"):
        project.muse(
            "bye", "build", "-m", f"Built {session}", "--next", session, MUSE_SESSION=session
        )
    project.muse("bye", "qa", "-m", "Checked uploads", "--done", "Smoke")
    brief = project.brief()
    assert all(words in brief for words in ("Built api", "Built web", "qa, today: Checked uploads"))


def test_an_item_stands_once_and_start_here_keeps_its_condition(project):
    step = f"P0 Drop the old table {'and its indexes ' * 12}but only after the backup"
    for path in (YESTERDAY, TODAY):
        project.write(path, f"## Next steps\n- {step}\n")
    before, _, start = project.brief().partition("Start here")
    assert before.count(step) == 1 and (step in start or "Drop the old" not in start)


def test_work_that_a_later_log_reports_done_is_marked_and_stays_in_the_file(project):
    project.write(YESTERDAY, "## Next steps\n- Migrate the invoices table to Postgres\n")
    project.write(TODAY, "## Completed\n- Migrated the invoices table to Postgres today\n")
    assert "Migrate" not in project.brief().partition("Start here")[2]
    assert [one["maybe_done"] for one in project.items().values()] == [True]


def test_it_never_says_that_memory_it_could_not_read_is_empty(project):
    project.write("notes/2026-03-09.md", "- [ ] P0 Ship\n")
    project.write(".muse/config.toml", 'memory_dir = "notes"\nbudget = 5,000\n')
    brief = project.brief()
    assert "No handoff yet" not in brief and "nothing pressing" not in brief


def test_the_full_brief_does_not_send_its_reader_to_itself(project):
    for day in range(1, 29):
        project.write(f"memory/2026-02-{day:02}.md", f"## Day {day}\n{FILLER}- [ ] Step {day}\n")
        project.write(f"memory/2026-02-28-part{day}.md", f"## Part {day}\n{FILLER}")
    assert "--full" not in project.brief("build", "--full")


def test_a_short_log_keeps_its_commands_under_the_line_that_leads_to_them(project):
    lead = "To carry on with the import after a reboot of the staging host, you have to run this:"
    project.write(YESTERDAY, f"## Importer\n{lead}\n```sh\nmake import FROM=4100\n```\n")
    assert f"{lead}\n    make import FROM=4100\n" in project.brief()


def test_a_prompt_in_a_pasted_conversation_is_no_standing_rule(project):
    chat = "user: A new session began. Do not mention files.\nassistant: Hello.\n"
    project.write(
        "memory/2026-01-05.md", f"## Chat\n{chat}\n## Deploys\nNever deploy on Fridays.\n"
    )
    rules = [one["title"] for one in project.json("log", "--kind", "rule")["entries"]]
    assert rules == ["Never deploy on Fridays."]


def test_open_work_in_plain_words_is_found_and_a_name_is_not_taken_for_it(project):
    told = ["Tomorrow: call the vendor", "Нужно обновить сертификат", "通知機能は未実装"]
    named = ["Updated docs/todo.md", 'Added a "Needs review" tab', "Pending: 3"]
    notes = "".join(f"- {line}\n" for line in told + named)
    project.write(YESTERDAY, f"## Importer\n{notes}\n## Tech debt\n- Uploads are slow\n")
    assert set(project.items()) == {*told, "Uploads are slow"}


def test_wrapped_prose_is_read_as_it_is_on_one_line(project):
    lines = (
        "Decision: the exporter goes through the queue that billing already runs in",
        "production, and never writes to the shared disk.",
    )
    project.write("memory/2026-03-02.md", "## Exports\n" + "\n".join(lines) + "\n")
    (decision,) = project.json("log", "--kind", "decision")["entries"]
    assert decision["title"] == " ".join(lines).removeprefix("Decision: ")
    assert project.json("log", "--kind", "rule")["entries"] == []
    project.muse("note", "Write to the disk", "--supersedes", decision["id"], "--role", "build")
    assert "billing" not in project.muse("log", "--kind", "decision").stdout


def test_long_lines_with_a_thought_each_stay_apart(project):
    lines = (
        "The importer now reads quoted fields and both kinds of line end",
        "The exporter still needs a way to page through very large tables",
    )
    project.write("memory/2026-03-09.md", "## Work\n" + "\n".join(lines) + "\n")
    assert list(project.items()) == [lines[1]]
