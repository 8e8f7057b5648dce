"""What a session leaves in the log when nobody says bye."""

import pytest

from muse_cli.hosts.install_checks import install_findings
from muse_cli.store.locks import locked
from tests.hooks.agent import Agent
from tests.project import TODAY


@pytest.fixture
def agent(project):
    project.write(".muse/config.toml", 'default_role = "build"\n')
    project.write(
        "memory/2026-03-09.md", "## [build] Importer planned\n\n### Next steps\n- Parse quotes\n"
    )
    project.write("scratch.txt", "from before the session")
    agent = Agent(project)
    agent.fire("start", source="startup")
    return agent


def work(project, name, subject):
    project.write(name, subject)
    project.git("add", name)
    project.git("commit", "-qm", subject)


def test_nothing_is_written_when_nothing_happened(project, agent):
    agent.fire("compact")
    agent.fire("end")
    assert not (project.root / TODAY).exists()


def test_one_entry_grows_and_the_next_brief_tells_of_it(project, agent):
    work(project, "reader.py", "Read CSV")
    agent.fire("compact")
    assert "left no handoff" not in agent.context("start", source="compact")
    work(project, "writer.py", "Write CSV")
    project.write("draft.py", "")
    agent.fire("end")
    log = project.read(TODAY)
    agent.fire("end")
    assert project.read(TODAY) == log and "scratch.txt" not in log
    for text in ("## [build] Checkpoint", "Branch: `main`", "Read CSV", "Write CSV", "`draft.py`"):
        assert log.count(text) == 1
    brief = Agent(project, session="two").context("start")
    assert "left no handoff" in brief and "Write CSV" in brief
    assert "Importer planned" in brief.partition("Last handoff")[2]


def test_after_a_crash_the_next_brief_says_so(project, agent):
    work(project, "reader.py", "Read CSV")
    brief = Agent(project, session="two").context("start")
    assert "ran no `muse bye`" in brief and "Read CSV" in brief


def test_what_a_person_added_stays(project, agent):
    work(project, "reader.py", "Read CSV")
    agent.fire("compact")
    log = (
        project.read(TODAY)
        .replace("Read CSV", "Read CSV (slow!)")
        .replace("\n### ", "\nAbove.\n\n### ")
    )
    log += (
        "- `deadbee` is on the old branch\n\n### Notes\nBelow.\n\n## [qa] Later\n- Changed: `x`\n"
    )
    project.write(TODAY, log.replace("\n", "\r\n"))
    work(project, "writer.py", "Write CSV")
    agent.fire("end")
    after = project.read(TODAY)
    lost = set(log.splitlines()) - set(after.splitlines())
    assert sorted(line[:9] for line in lost) == ["- Branch:", "- Changed"]
    assert after.count("Read CSV") == 1 and "`reader.py`, `writer.py`" in after
    assert after.count("\n") == after.count("\r\n")


@pytest.mark.parametrize("remark", ["", "Mind the BOM.\n"])
def test_bye_replaces_a_checkpoint_that_nobody_touched(project, agent, remark):
    work(project, "reader.py", "Read CSV")
    agent.fire("compact")
    project.write(TODAY, project.read(TODAY) + remark)
    project.muse("bye", "-m", "Reader done")
    log = project.read(TODAY)
    assert ("Checkpoint" in log) == bool(remark) and remark in log
    assert "Read CSV" in log.partition("Reader done")[2]
    project.commit("All the rest")
    agent.fire("start", source="compact")
    agent.fire("end")
    assert project.read(TODAY) == log
    assert "no handoff" not in Agent(project, session="two").context("start")


def test_a_late_bye_still_has_the_sessions_work(project, agent):
    work(project, "reader.py", "Read CSV")
    agent.fire("end")
    project.muse("bye", "-m", "Reader done")
    assert "Checkpoint" not in project.read(TODAY) and "Read CSV" in project.read(TODAY)


def test_past_midnight_it_stays_one_entry(project, agent):
    work(project, "reader.py", "Read CSV")
    agent.fire("compact")
    work(project, "writer.py", "Write CSV")
    agent.fire("end", environment={"MUSE_NOW": "2026-03-11T00:30"})
    assert "Write CSV" in project.read(TODAY)
    assert not (project.root / "memory/2026-03-11.md").exists()


@pytest.mark.needs("git")
def test_undone_work_takes_its_checkpoint_along(project, agent):
    draft = project.write("draft.py", "")
    agent.fire("compact")
    draft.unlink()
    agent.fire("end")
    assert "Checkpoint" not in project.read(TODAY)


def test_it_is_for_the_role_that_the_agent_switched_to(project, agent):
    project.muse("resume", "qa", CLAUDE_CODE_SESSION_ID="one")
    work(project, "test_reader.py", "Test CSV")
    agent.fire("end")
    assert "## [qa] Checkpoint" in project.read(TODAY) and "[build]" not in project.read(TODAY)
    assert "muse bye`" not in Agent(project, session="two").context("start")


def test_it_gives_up_on_a_held_lock_and_the_work_is_still_reported(project, agent):
    work(project, "reader.py", "Read CSV")
    with locked([project.root / ".muse"]):
        agent.fire("end")
    assert [finding.code for finding in install_findings(project.open())] == ["hook-failed"]
    assert "ran no `muse bye`" in Agent(project, session="two").context("start")
