"""What the next writer does with a killed one's work, and the paths that only Windows takes."""

import json
import os
import shutil
from pathlib import PureWindowsPath

import pytest

from muse_cli.store import clock, local, trust
from muse_cli.store.index.catalog import Catalog
from muse_cli.work.archive import archive
from tests.project import TODAY, Project

BYE = ["bye", "build", "-m", "Over", "--state", "Newstate"]
NOTE = ["note", "Later", "--role", "qa"]


@pytest.fixture
def killed(forker, project):
    """Between the log and the role file."""
    project.role("build", body="## Current state\nOldstate\n")
    twin = shutil.copytree(project.root, project.root.with_name("twin"))
    steps = forker.run(twin, BYE).steps
    at = max(at for at, step in enumerate(steps) if step.endswith("build.md'"))
    forker.run(project.root, BYE, fault="kill", at=at)
    assert "Oldstate" in project.read(TODAY) and "Oldstate" in project.read(".muse/build.md")
    return project


def test_any_writer_finishes_the_job_and_says_so_but_no_reader_does(killed):
    before = killed.snapshot()
    killed.muse("resume", "build")
    killed.muse(*NOTE, "--dry-run")
    assert killed.snapshot() == before
    assert "finished an interrupted write to .muse/build.md" in killed.muse(*NOTE).stderr
    assert "Newstate" in killed.read(".muse/build.md")


@pytest.mark.parametrize("path", [TODAY, ".muse/build.md"])
def test_the_job_is_given_up_once_a_person_has_changed_any_of_its_files(killed, path):
    killed.write(path, killed.read(path).replace("Oldstate", "Typed"))
    role = killed.read(".muse/build.md")
    killed.muse(*NOTE)
    assert killed.read(".muse/build.md") == role
    assert not list(killed.root.glob(".muse/.local/staged-*"))


def test_with_the_cache_folder_deleted_a_retry_still_finishes(killed):
    shutil.rmtree(killed.root / ".muse/.local")
    killed.muse(*BYE)
    assert "Newstate" in killed.read(".muse/build.md")
    assert killed.read(TODAY).count("Oldstate") == 1


def test_a_journal_that_came_with_a_clone_is_not_carried_out(killed):
    clone = Project(shutil.copytree(killed.root, killed.root.with_name("clone")))
    before = killed.snapshot()
    assert json.loads(clone.read(".muse/.local/staged-journal.json"))  # it names the other's files
    clone.muse(*NOTE)
    assert killed.snapshot() == before


def test_an_item_typed_into_an_old_log_during_archive_is_carried_forward(project, monkeypatch):
    project.write("memory/2025-01-01.md", "## Ancient\nwords\n")
    for day in range(1, 8):
        project.write(f"memory/2026-03-0{day}.md", "## Recent\nwords\n")
    log_files = Catalog.log_files

    def type_meanwhile(catalog, **days):
        monkeypatch.setattr(Catalog, "log_files", log_files)
        project.write("memory/2025-01-01.md", "## Ancient\n- [ ] Just typed\n")
        return log_files(catalog, **days)

    monkeypatch.setattr(Catalog, "log_files", type_meanwhile)
    assert archive(project.open(), None, clock.now()).carried_forward == 1
    assert "Just typed" in project.read("memory/open-items.md")


def test_a_live_process_survives_the_clearing_of_its_part(project, monkeypatch):
    workspace, replace = project.open(), os.replace
    local.save_json(workspace, "value.json", 1)

    def cleared_meanwhile(source, target):
        monkeypatch.setattr(os, "replace", replace)
        project.muse(*NOTE)
        assert not source.exists()
        replace(source, target)

    monkeypatch.setattr(os, "replace", cleared_meanwhile)
    local.save_json(workspace, "value.json", 2)
    assert local.load_json(workspace, "value.json") == 2


def test_a_rename_waits_out_a_windows_sharing_violation(folder, monkeypatch):
    source, target = folder.write("new", "new"), folder.write("old", "old")
    refusals, replace = [PermissionError() for _ in range(3)], os.replace

    def in_use(*paths):
        if refusals:
            refusals[-1].winerror = 32
            raise refusals.pop()
        replace(*paths)

    monkeypatch.setattr(os, "replace", in_use)
    local.replace_patiently(source, target)
    assert target.read_text() == "new"


def test_a_lock_file_is_never_a_planted_link(forker, project, tmp_path):
    (private := tmp_path / "private.txt").write_text("mine")
    (project.root / ".muse/.local").mkdir()
    (project.root / ".muse/.local/write.lock").symlink_to(private)
    assert forker.run(project.root, NOTE, system="plain").code == 0
    assert private.read_text() == "mine"


def test_only_a_network_share_that_the_user_chose_is_looked_at():
    own = [PureWindowsPath("C:/shop"), PureWindowsPath("//team/notes/shop")]
    paths = ["//stranger/x/a.md", "//TEAM/notes/shop/a.md", "D:/a.md"]
    assert [trust.is_foreign_share(PureWindowsPath(one), own) for one in paths] == [
        True,
        False,
        False,
    ]


@pytest.mark.parametrize("name", ["con", "COM1", "lpt9"])
def test_no_role_is_named_after_a_windows_device(forker, folder, name):
    assert "cannot name a role" in forker.run(folder.root, ["init", "--roles", name]).output
