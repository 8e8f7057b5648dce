import pytest

from muse_cli.text.safe import shell_word
from tests.project import TODAY, Project


def test_a_fresh_workspace_works_without_git_and_has_no_items(folder):
    folder.muse("init", "--roles", "build,测试")
    assert set(folder.snapshot()) == {".muse/build.md", ".muse/测试.md", ".muse/config.toml"}
    brief = folder.json("resume")
    assert (brief["role"], brief["open_items"], brief["warnings"]) == ("build", [], [])
    assert folder.json("l0", "check", "--strict")["ok"]


@pytest.mark.needs("git")
def test_init_adopts_and_changes_nothing(project):
    project.role("qa", "v0.1 | old")
    project.write("memory/2026-03-01.md", "- [ ] one\n- [ ] two")
    before = project.snapshot()
    output = project.muse("init", cwd="memory").stdout
    assert "Roles: build, qa. Found 1 log, 2 open items, 1 L0 fault." in output
    assert "will be committed" in output
    assert before.items() <= project.snapshot().items()
    assert project.json("init")["changes"] == []


def test_private_memory_stays_out_of_git_even_from_a_worktree(folder, tmp_path):
    folder.git("init", "-q")
    folder.muse("init", "--private")
    folder.muse("bye", "-m", "Before any commit")
    assert folder.git("status", "--porcelain") == ""
    folder.commit("Start")
    folder.git("worktree", "add", "-qb", "feature", str(tmp_path / "linked"))
    Project(tmp_path / "linked").muse("bye", "-m", "From the worktree")
    folder.git("worktree", "remove", str(tmp_path / "linked"))
    assert "- Branch: `feature`" in folder.read(TODAY).partition("From the worktree")[2]


@pytest.mark.parametrize("name", ["../x", "BUILD", "paths", "a b", ""])
def test_a_bad_or_taken_role_name_is_refused(project, name):
    before = project.snapshot()
    project.muse("role", "add", name, code=1)
    assert project.snapshot() == before


def test_memory_outside_the_repository_waits_for_permission(project, tmp_path):
    shared = Project(tmp_path / "notes")
    shared.write("memory/2026-03-01.md", "- [ ] Kept elsewhere\n")
    project.write(".muse/paths.md", "```\n# MEMORY_ROOT: /nowhere\nMEMORY_ROOT: ../notes\n```\n")
    text = project.muse("resume", "build").stdout
    assert "Kept elsewhere" not in text
    assert f"muse allow {shell_word(str(shared.root / 'memory'))}" in text
    project.muse("bye", "build", "-m", "Refused", code=1)
    project.muse("allow", "../notes")
    assert "Kept elsewhere" in project.muse("resume", "build").stdout
    project.muse("bye", "build", "-m", "Saved")
    assert "Saved" in shared.read(TODAY)
    assert project.json("allow", "../notes", "--remove")["allowed"] == []
