"""What a write leaves alone, where it lands, and what it does when the system says no."""

import os
import shutil
import stat
import tempfile
from pathlib import Path

import pytest

from muse_cli.store.reading import MAX_FILE_BYTES
from tests.project import TODAY, Project

NOBODY = 65534


@pytest.mark.parametrize(
    "old",
    [
        b"# Day\n- no final newline",
        b"# Day\r\n- crlf",
        b"# Day\n```\nopen fence",
        b"<!-- open comment",
        b"\xff\xfe#\x00 \x00D\x00",
    ],
)
def test_the_old_log_is_a_prefix_and_the_entry_can_be_read(project, old):
    log = project.write(TODAY, old)
    project.muse("bye", "build", "-m", "Over", "--next", "Carry on")
    assert log.read_bytes().startswith(old)
    assert "\n## [build] Over" in project.open().read(TODAY)
    assert [one["text"] for one in project.json("todo")["items"]] == ["Carry on"]


def test_rewriting_l0_keeps_every_other_byte(project):
    form = b"\xef\xbb\xbf<!-- L0: v1.0.0 | ship | %s -->\r\n# build\r\ncaf\xc3\xa9 \t\r\nmixed\nend"
    role = project.write(".muse/build.md", form % b"red")
    project.muse("l0", "set", "build", "--status", "green")
    assert role.read_bytes() == form % b"green"


@pytest.mark.parametrize("mode", [0o644, 0o600, 0o664])
@pytest.mark.needs("posix")
def test_a_link_and_its_files_mode_and_owner_are_kept(project, mode):
    role, real = project.root / ".muse/build.md", project.root / "build-notes.md"
    role.rename(real).chmod(mode)
    role.symlink_to("../build-notes.md")
    owner = NOBODY if os.getuid() == 0 else os.getuid()
    os.chown(real, owner, -1)
    project.muse("bye", "build", "--status", "green")
    assert role.is_symlink() and "green" in real.read_text()
    assert (stat.S_IMODE(real.stat().st_mode), real.stat().st_uid) == (mode, owner)


def test_extended_attributes_are_kept(project):
    role = project.root / ".muse/build.md"
    try:
        os.setxattr(role, "user.label", b"mine")
    except (AttributeError, OSError):
        pytest.skip("this file system has none")
    project.muse("bye", "build", "--status", "green")
    assert os.getxattr(role, "user.label") == b"mine"


@pytest.mark.parametrize("kind", ["binary", "full", "fifo", "folder", "loop"])
@pytest.mark.needs("posix")
def test_a_log_that_cannot_take_the_handoff_is_left_alone_and_the_handoff_is_saved(project, kind):
    log = project.write(TODAY, bytes(range(256)) * 20)
    if kind == "full":
        log.write_bytes(b"x" * (MAX_FILE_BYTES - 10))
    elif kind != "binary":
        log.unlink()
        {"fifo": os.mkfifo, "folder": os.mkdir, "loop": lambda path: path.symlink_to(path)}[kind](
            log
        )
    before = log.lstat()
    project.muse("resume", "build")
    project.write("importer.py", "pass\n")
    project.muse("hook", "claude", "compact")
    for _ in range(2):
        result = project.json("bye", "build", "-m", "Precious", "--status", "green")
    assert result["path"] == "memory/2026-03-10-2.md" and result["retry"]
    assert project.read(result["path"]).count("\n## ") == 1
    assert (log.lstat().st_ino, log.lstat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)
    assert "Precious" in project.muse("resume", "build").stdout


def test_a_real_limit_on_space_changes_nothing(forker, project):
    project.role("build", body="Words.\n" * 2000)
    before, command = project.snapshot(), ["bye", "build", "-m", "Over", "--status", "green"]
    run = forker.run(project.root, command, largest_file=4096)
    assert run.code == 1 and "cannot write .muse/build.md" in run.output
    assert project.snapshot() == before and not (project.root / "memory").exists()
    assert forker.run(project.root, command).code == 0


@pytest.fixture
def unprivileged():
    """A workspace, and the options that run muse there as a user whom permissions bind."""
    project = Project(tempfile.mkdtemp())  # pytest's own folders let no other user in
    project.role("build")
    project.write(TODAY, "# Day\n")
    options = {"uid": NOBODY} if os.getuid() == 0 else {}
    paths = [project.root, *project.root.rglob("*")]
    for path in paths if options else ():
        os.chown(path, NOBODY, NOBODY)
    yield project, options
    for path in paths:
        path.chmod(0o700)
    shutil.rmtree(project.root)


@pytest.mark.parametrize("path", [".muse/build.md", TODAY, "memory", ".muse"])
def test_a_read_only_file_or_folder_is_a_refusal_that_changes_nothing(forker, unprivileged, path):
    project, options = unprivileged
    assert forker.run(project.root, ["resume"], **options).code == 0
    (project.root / path).chmod(0o555)
    before, command = project.snapshot(), ["bye", "-m", "Over", "--status", "green"]
    run = forker.run(project.root, command, **options)
    assert (
        run.code == 1 and "Permission denied" in run.output and "Nothing was changed" in run.output
    )
    assert project.snapshot() == before
    assert forker.run(project.root, ["resume"], **options).code == 0
    (project.root / path).chmod(0o755)
    assert forker.run(project.root, command, **options).code == 0


def test_a_log_that_may_not_be_read_is_not_replaced(forker, unprivileged):
    project, options = unprivileged
    (project.root / TODAY).chmod(0o200)
    run = forker.run(project.root, ["bye", "-m", "Over"], **options)
    (project.root / TODAY).chmod(0o600)
    assert run.code == 0 and "cannot be read" in run.output
    assert project.read(TODAY) == "# Day\n" and "Over" in project.read("memory/2026-03-10-2.md")


def test_reading_twice_gives_the_same_brief_and_changes_nothing(project):
    project.muse("bye", "build", "-m", "Over", "--next", "Carry on")
    before = project.snapshot()
    assert project.muse("resume", "build").stdout == project.muse("resume", "build").stdout
    assert project.snapshot() == before


def test_the_day_is_local_and_a_session_may_cross_midnight(project):
    shanghai = {"TZ": "CST-8"}
    project.muse("resume", "build", MUSE_NOW="2026-04-11T15:50Z", **shanghai)
    saved = project.json("bye", "-m", "Late work", MUSE_NOW="2026-04-11T19:53Z", **shanghai)
    assert saved["path"] == "memory/2026-04-12.md"
    assert "Late work (03:53)" in project.read(saved["path"])
    assert "Late work" in project.muse("resume", MUSE_NOW="2026-04-11T19:54Z", **shanghai).stdout


def test_an_entry_outlives_the_worktree_that_wrote_it(folder, tmp_path):
    folder.git("init", "-q")
    folder.write(".gitignore", ".muse/\nmemory/\n")
    folder.commit("Start")
    folder.role("build")
    folder.git("worktree", "add", "-q", "-b", "feature", "../linked")
    Project(tmp_path / "linked").muse("bye", "-m", "Before the move")
    Path(tmp_path / "linked").rename(tmp_path / "moved")
    Project(tmp_path / "moved").muse("bye", "-m", "After the move")
    shutil.rmtree(tmp_path / "moved")
    assert folder.read(TODAY).count("Branch: `feature`") == 2


def test_from_a_subfolder_only_the_roots_files_change(project):
    project.write("src/a/b/code.py", "pass\n")
    before = project.snapshot()
    for command in (
        ["resume", "build"],
        ["bye", "-m", "Over"],
        ["remember", "Fact"],
        ["search", "x"],
    ):
        project.muse(*command, cwd="src/a/b")
    assert project.snapshot().keys() - before.keys() == {TODAY, "MEMORIES.md"}
    assert [path.name for path in (project.root / "src").rglob("*")] == ["a", "b", "code.py"]


def test_a_windows_code_page_changes_neither_disk_nor_output(project):
    words, legacy = "🔲 修复 →", {"PYTHONIOENCODING": "cp1252"}
    project.muse("bye", "build", "--from", "-", stdin=f'{{"title": "Fix {words}"}}', **legacy)
    assert words in project.read(TODAY)
    assert words in project.muse("resume", "build", **legacy).stdout
