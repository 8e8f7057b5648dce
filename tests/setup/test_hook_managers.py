"""The commit hook and the merge driver beside other tools."""

import os
import shutil

import pytest

pytestmark = pytest.mark.needs("posix")


def test_with_husky_it_goes_where_husky_keeps_hooks(project):
    project.write(".husky/_/pre-commit", "#!/bin/sh\nsh -e .husky/pre-commit\n").chmod(0o755)
    project.write(".husky/pre-commit", "true\n")
    project.git("config", "core.hooksPath", ".husky/_")
    project.muse("install", "git")
    assert "muse" not in project.read(".husky/_/pre-commit")
    project.git("tag", "v2.0.0")
    project.git("commit", "--allow-empty", "-m", "Stale", code=1)
    project.muse("uninstall", "git")
    assert project.read(".husky/pre-commit") == "true\n"


def test_doctor_sees_a_lost_hook(project):
    project.muse("install", "git")
    project.write(".git/hooks/pre-commit", "#!/bin/sh\n")
    assert "hook-lost" in project.codes()


def test_another_program_called_muse_is_never_run(project, tmp_path):
    project.muse("install", "git", "claude")
    project.write("../bin/muse", f"#!/bin/sh\ntouch {tmp_path}/ran; exit 3\n").chmod(0o755)
    path = {"PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
    project.commit("Install")
    project.git("branch", "side")
    for branch in ("side", "main"):
        project.git("checkout", "-q", branch)
        project.muse("bye", "build", "-m", f"On {branch}", "--done", branch, "--commit", **path)
    project.git("merge", "--no-edit", "side", **path)
    assert project.read("memory/2026-03-10.md").count("## [build] On") == 2
    assert not (tmp_path / "ran").exists()


def test_a_deleted_workspace_blocks_neither_commits_nor_uninstall(project):
    project.muse("install", "git", "claude")
    shutil.rmtree(project.root / ".muse")
    project.commit("Remove")
    project.muse("uninstall", "git", "claude")
    assert not (project.root / ".git/hooks/pre-commit").exists()
    assert not (project.root / ".claude/settings.json").exists()


def test_a_commit_of_named_files_is_told_to_include_the_role_file(project):
    project.muse("install", "git")
    project.git("tag", "v2.0.0")
    project.muse("l0", "check", "--fix")
    project.write("a.txt", "")
    project.git("add", ".")
    refusal = project.run(["git", "commit", "-m", "Work", "a.txt"], code=1).stderr
    assert ".muse/build.md" in refusal and "git add" not in refusal


def test_the_check_finds_a_workspace_in_a_subfolder_from_the_top(folder):
    """The pre-commit framework runs it there."""
    folder.git("init", "-q")
    folder.write("api/.muse/build.md", "<!-- L0: v1.0.0 | a | b -->\n")
    folder.commit("Start")
    folder.git("tag", "v1.0.0")
    folder.muse("l0", "check", "--staged", PRE_COMMIT="1")
    folder.git("tag", "v1.1.0")
    assert "stale" in folder.muse("l0", "check", "--staged", PRE_COMMIT="1", code=1).stdout
