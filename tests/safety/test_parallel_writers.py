"""Many agents at once, and a person typing among them."""

import os
import shlex
import sqlite3
import subprocess
import sys

import pytest

from muse_cli.errors import MuseError
from muse_cli.store import repository
from muse_cli.store.drafts import edit
from tests.project import TODAY, Project


def run_together(forker, commands, **options):
    runs = forker.run_together([(one.root, shlex.split(text)) for one, text in commands], **options)
    assert [run.output for run in runs if run.code] == []
    return runs


def all_text(project):
    return b"".join(project.snapshot().values()).decode()


def test_64_processes_lose_and_repeat_nothing(forker, project):
    done = "".join(f"- [x] Finished chore{n}x with all of its many tests\n" for n in range(220))
    open_items = "".join(f"- [ ] Open job{n}x\n" for n in range(8))
    project.role("build", body=f"## To do\n{open_items}\n## Done\n{done}")
    project.write("memory/2025-01-01.md", "## Ancient\n- [ ] Carry me\n")
    for day in range(1, 8):
        project.write(f"memory/2026-03-0{day}.md", "## Recent\nwords\n")
    ids = [one["id"] for one in project.json("todo")["items"] if "job" in one["text"]]
    commands = []
    for n, identity in enumerate(ids):
        commands += [
            f"bye build -m Handoff{n}x --state State{n}x",
            f"bye qa -m Verdict{n}x",
            f"note Remark{n}x --role build",
            f"todo add Task{n}x --role build",
            f"todo done {identity}",
            f"directive send qa Order{n}x --sender build",
            "archive",
            "search chore7x",
        ]
    runs = run_together(forker, [(project, command) for command in commands])
    assert len(runs) == 64 and all("chore7x" in run.output for run in runs[7::8])
    text = all_text(project)
    names = [
        f"{kind}{n}x"
        for kind in ("Handoff", "State", "Verdict", "Remark", "Order", "job")
        for n in range(8)
    ]
    names += [f"chore{n}x" for n in range(220)]
    assert {name: text.count(name) for name in names if text.count(name) != 1} == {}
    items = [one["text"] for one in project.json("todo", "--all")["items"]]
    assert sorted(items) == ["Carry me", *(f"Task{n}x" for n in range(8))]
    assert len({one["id"] for one in project.json("directive", "--all")["directives"]}) == 8
    assert project.read("memory/open-items.md").count("Carry me") == 1


@pytest.mark.parametrize("system", ["", "plain"])
def test_20_byes_give_20_whole_entries_one_title_and_one_l0(forker, project, system):
    """`plain` has no folder locks, hard links or owners, and so takes the paths that Windows does."""
    commands = [(project, f"bye build -m Title{n} --decision Choice{n}") for n in range(20)]
    run_together(forker, commands, system=system)
    title, *entries = project.read(TODAY).split("\n## [build] Title")
    assert title == "# 2026-03-10\n"
    numbers = [int(entry.split()[0]) for entry in entries]
    assert sorted(numbers) == list(range(20))
    assert all(f"- Choice{n}\n" in entry for n, entry in zip(numbers, entries, strict=True))
    assert project.read(".muse/build.md").count("<!-- L0:") == 1
    assert set(project.snapshot()) == {".muse/build.md", ".muse/qa.md", TODAY}


def test_commits_take_turns_too(forker, project):
    run_together(forker, [(project, f"bye build -m Title{n}x --commit") for n in range(8)])
    assert project.git("status", "--porcelain") == ""
    assert project.git("show", f"HEAD:{TODAY}").count("## [build] Title") == 8


@pytest.mark.needs("git")
def test_a_commit_waits_for_gits_index(project, monkeypatch):
    project.write(TODAY, "# Day\n")
    lock = project.write(".git/index.lock", "")
    monkeypatch.setattr(repository.time, "sleep", lambda _: lock.unlink(missing_ok=True))
    assert repository.commit_files(project.open(), [TODAY], "Save", "build")


@pytest.mark.needs("posix")
def test_a_commit_hook_may_itself_write_to_the_memory(project):
    hook = f"#!/bin/sh\nexec {sys.executable} -c '{_TRY_THE_LOCK}'\n"
    project.write(".git/hooks/pre-commit", hook).chmod(0o755)
    assert project.json("bye", "build", "-m", "Over", "--commit")["commit"]


_OPEN = "from pathlib import Path; from muse_cli.store import drafts, workspace; here = workspace.open_workspace(Path())"
_TRY_THE_LOCK = f"{_OPEN}; drafts.edit(here, print, patience=0)"
_HOLD_THE_LOCK = f"{_OPEN}; drafts.edit(here, lambda _: (print(flush=True), input()))"


def test_a_dead_process_leaves_no_lock(project):
    command, pipe = [sys.executable, "-c", _HOLD_THE_LOCK], subprocess.PIPE
    with subprocess.Popen(command, cwd=project.root, stdin=pipe, stdout=pipe) as holder:
        holder.stdout.readline()
        with pytest.raises(MuseError, match="another process"):
            edit(project.open(), print, patience=0)
        assert "ship importer" in project.muse("resume", "build").stdout  # readers do not wait
        holder.kill()
    edit(project.open(), print, patience=0)


def test_projects_that_share_files_share_a_lock(forker, project, tmp_path):
    """One of them holds the files, and the other reaches in from outside."""
    other = Project(tmp_path / "other")
    other.role("build")
    project.write("docs/strategy.md", "# Strategy\n")
    project.write(".muse/paths.md", "STRATEGY_PATH: docs/strategy.md\n")
    other.write(".muse/paths.md", "STRATEGY_PATH: ../shop/docs/strategy.md\nMEMORY_ROOT: ../shop\n")
    other.muse("allow", str(project.root))

    def plan(_):
        with pytest.raises(MuseError, match="another process"):
            edit(other.open(), print, patience=0)

    edit(project.open(), plan)
    commands = [
        (one, f"directive send far/qa Order{one.root.name}{n} --sender build")
        for n in range(6)
        for one in (project, other)
    ]
    run_together(forker, commands)
    lines = [
        line
        for line in project.read("docs/strategy.md").splitlines()
        if "📡" in line and "Order" in line
    ]
    assert len({line.partition("→")[0] for line in lines}) == len(lines) == 12


def test_a_busy_catalog_never_makes_a_writer_wrong(project):
    project.muse("note", "Once only", "--role", "build")
    holder = sqlite3.connect(project.root / ".muse/.local/index.db", isolation_level=None)
    holder.execute("BEGIN IMMEDIATE")
    assert project.json("note", "Once only", "--role", "build")["duplicate"]
    holder.close()


def test_an_edit_to_a_later_file_takes_back_the_earlier_ones(project, monkeypatch):
    """Or the first file would keep what was planned from the old text."""
    replace = os.replace

    def replace_then_type(source, target):
        replace(source, target)
        if str(target).endswith("qa.md"):
            monkeypatch.undo()
            project.role("build", body="Typed\n")

    def plan(draft):
        draft.write(".muse/qa.md", draft.read(".muse/qa.md") + draft.read(".muse/build.md"))
        draft.write(".muse/build.md", "Moved\n")

    workspace, before = project.open(), project.read(".muse/qa.md")
    monkeypatch.setattr(os, "replace", replace_then_type)
    edit(workspace, plan)
    assert project.read(".muse/qa.md").count("# build") == 1
    assert project.read(".muse/qa.md").startswith(before)
    assert project.read(".muse/qa.md").endswith("Typed\n")
