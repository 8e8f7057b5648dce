import os
import shutil
import sys

import pytest

from tests.project import Project

HOOK = ".git/hooks/pre-commit"


def try_commit(project, code, *flags, **options):
    return project.run(["git", "commit", "--allow-empty", "-m", "x", *flags], code=code, **options)


@pytest.mark.needs("posix")
def test_a_stale_line_stops_the_commit_and_the_printed_commands_mend_it(project):
    project.muse("install", "git")
    assert try_commit(project, 0).stderr == ""
    project.git("tag", "v1.1.0")
    refusal = try_commit(project, 1).stderr
    assert "⚠️ L0 stale: build.md says v1.0.0 but latest tag is v1.1.0" in refusal
    project.run(["sh", "-ec", refusal.partition("To mend it:")[2]])
    try_commit(project, 0)


@pytest.mark.needs("posix")
def test_commit_all_is_judged_as_git_will_commit_it(project):
    project.muse("install", "git")
    project.git("tag", "v1.1.0")
    project.muse("l0", "check", "--fix")
    try_commit(project, 1)
    try_commit(project, 0, "-a")


@pytest.mark.parametrize(
    "script",
    [
        "#!/bin/sh\nset -eu\necho theirs >&2\nexit 0",
        f"#!{sys.executable}\nimport sys\nprint('theirs', file=sys.stderr)\n",
    ],
)
@pytest.mark.needs("posix")
def test_an_earlier_hook_keeps_running_and_comes_back(project, script):
    project.write(HOOK, script).chmod(0o755)
    project.muse("install", "git")
    assert project.json("install", "git")["changes"] == []
    assert "theirs" in try_commit(project, 0).stderr
    project.git("tag", "v1.1.0")
    try_commit(project, 1)
    project.muse("uninstall", "git")
    assert project.read(HOOK) == script
    try_commit(project, 0)


def test_hooks_path_and_a_teammate_without_muse(project):
    project.git("config", "core.hooksPath", ".githooks")
    project.muse("install", "git")
    project.git("tag", "v1.1.0")
    try_commit(project, 1)
    assert sys.executable not in project.read(".githooks/pre-commit")
    try_commit(project, 0, PATH=os.path.dirname(shutil.which("git")))
    project.muse("uninstall", "git")
    assert not (project.root / ".githooks/pre-commit").exists()


def test_worktrees_share_the_hook_and_a_branch_with_no_workspace_passes(project, tmp_path):
    project.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Project(tmp_path / "linked")
    linked.muse("install", "git")
    linked.commit("Release")
    linked.git("tag", "v2.0.0")
    try_commit(linked, 1)
    try_commit(project, 0)
    project.git("rm", "-rq", ".muse")
    shutil.rmtree(project.root / ".muse", ignore_errors=True)
    assert try_commit(project, 0).stderr == ""


def test_the_pre_commit_framework_installs_and_runs_the_check(project, published, tmp_path):
    revision = published.git("rev-parse", "HEAD")
    project.write(
        ".pre-commit-config.yaml",
        f"repos:\n- repo: {published.root}\n  rev: {revision}\n  hooks:\n  - id: muse-l0-check\n",
    )
    cache = {"PRE_COMMIT_HOME": str(tmp_path / "cache")}
    project.run(["pre-commit", "install"], **cache)
    project.git("add", "-A")
    try_commit(project, 0, **cache)
    project.git("tag", "v1.1.0")
    assert "L0 stale" in try_commit(project, 1, **cache).stderr


def test_installed_from_a_git_url_it_has_its_templates(published, tmp_path):
    user = Project(tmp_path / "user")
    site = str(tmp_path / "site")
    user.run(
        [
            sys.executable,
            "-m",
            "pip",
            "install",
            "-q",
            "--no-deps",
            "--target",
            site,
            f"git+{published.root.as_uri()}",
        ]
    )
    where = user.run(
        [sys.executable, "-c", "import muse_cli; print(muse_cli.__file__)"], PYTHONPATH=site
    )
    assert where.stdout.startswith(site)
    user.muse("init", PYTHONPATH=site)
    assert "## Current state" in user.muse("resume", PYTHONPATH=site).stdout
