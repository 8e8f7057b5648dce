import json
import shutil
import signal
import sqlite3
import subprocess
import threading
from contextlib import closing
from queue import Queue

import pytest

from tests.project import MUSE, Project
from tests.terminal import Terminal

pytestmark = pytest.mark.needs("posix")


class Watch:
    def __init__(self, root, *arguments):
        self.process = subprocess.Popen(
            [*MUSE, "watch", *arguments],
            cwd=root,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            encoding="utf-8",
        )
        self._lines = Queue()
        threading.Thread(target=lambda: [*map(self._lines.put, self.process.stdout)]).start()

    def until(self, text):
        """The lines up to the one that holds `text`."""
        lines = []
        while not lines or text not in lines[-1]:
            lines.append(self._lines.get(timeout=60))
        return lines

    def stop(self, number=signal.SIGINT):
        self.process.send_signal(number)
        return self.process.wait(60), self.process.stderr.read()


@pytest.fixture
def start():
    started = []

    def start(project, *arguments):
        started.append(Watch(project.root, *arguments))
        started[-1].until("watching")
        return started[-1]

    yield start
    for watch in started:
        watch.process.kill()
        watch.process.wait()


def test_edits_and_saves_by_rename_each_get_a_line(project, start):
    watch = start(project)
    project.role("build", body="- [ ] Handle the BOM\n")
    watch.until("edited .muse/build.md")
    watch.until("build: 1 open item (was 0)")
    for status in ("first save", "second save"):
        draft = project.write(".muse/.qa.md.tmp", f"<!-- L0: v1.0.0 | x | {status} -->\n")
        draft.replace(project.root / ".muse/qa.md")
        assert ".tmp" not in "".join(watch.until(status))
    project.write("AGENTS.md", "Be brief.\n")
    watch.until("created AGENTS.md")


def test_tags_and_branches(project, start):
    watch = start(project)
    project.git("tag", "v1.1.0")
    watch.until("latest tag is v1.1.0")
    watch.until("build: L0 stale")
    project.git("pack-refs", "--all")
    project.git("tag", "-d", "v1.1.0")
    watch.until("latest tag is v1.0.0")
    project.git("switch", "-qc", "feature/bom")
    watch.until("on branch feature/bom")


def test_a_linked_worktree_has_its_own_branch_and_shared_tags(project, start, tmp_path):
    project.git("worktree", "add", "-q", str(tmp_path / "side"))
    side = Project(tmp_path / "side")
    watch = start(side)
    side.git("switch", "-qc", "other")
    watch.until("on branch other")
    project.git("tag", "v2.0.0")
    watch.until("latest tag is v2.0.0")


def test_folders_that_come_and_go_stay_watched(project, start):
    watch = start(project)
    for _ in range(2):
        project.write("memory/2026/2026-03-09.md", "- one\n")
        watch.until("created memory/2026/2026-03-09.md")
        shutil.rmtree(project.root / "memory")
        watch.until("deleted memory/2026/2026-03-09.md")
    (project.root / ".muse").rename(project.root / "away")
    watch.until("error: there is no .muse/ folder")
    (project.root / "away").rename(project.root / ".muse")
    project.role("qa", "v1.0.0 | back again")
    watch.until("back again")


def test_an_edit_behind_a_symlink_is_seen(project, start):
    project.write("docs/rules.md", "One.\n")
    (project.root / "AGENTS.md").symlink_to("docs/rules.md")
    watch = start(project)
    project.write("docs/rules.md", "Two.\n")
    watch.until("edited AGENTS.md")


def test_reading_and_other_files_wake_nothing(project, start, tmp_path, monkeypatch):
    trace = tmp_path / "trace"
    with monkeypatch.context() as patch:
        patch.setenv("GIT_TRACE", str(trace))  # each look asks git for the tags
        watch = start(project)
    looks = trace.read_text().count("git tag")
    before = project.snapshot()
    for command in (["resume"], ["search", "importer"], ["status"]):
        project.muse(*command)
    assert project.snapshot() == before
    project.write("main.py", "pass\n")
    project.write("README.md", "# Shop\n")
    project.muse("l0")
    assert trace.read_text().count("git tag") == looks
    project.write("SOUL.md", "Kind.\n")
    assert len(watch.until("created SOUL.md")) == 1


def test_the_index_is_kept_warm(project, start):
    watch = start(project)
    project.write("memory/2026-03-09.md", "- The quokka sleeps.\n")
    watch.until("created memory/2026-03-09.md")
    project.git("tag", "v3.0.0")  # the index is brought up to date before the next look
    watch.until("v3.0.0")
    with closing(sqlite3.connect(project.root / ".muse/.local/index.db")) as index:
        assert index.execute("SELECT 1 FROM passages WHERE text LIKE '%quokka%'").fetchall()


def test_a_broken_setting_is_named_and_outlived(project, start):
    watch = start(project, "--json")
    project.write(".muse/config.toml", "budget = [")
    assert json.loads(watch.until("is not TOML")[-1])["event"] == "warning"
    project.write(".muse/config.toml", "budget = 900\n")
    event = json.loads(watch.until('"budget": 900')[-1])
    assert (event["schema"], event["path"]) == (1, ".muse/config.toml")


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_it_stops_cleanly(project, start, name):
    assert start(project).stop(getattr(signal, name)) == (0, "")


def test_a_terminal_gets_the_live_screen_and_is_left_as_found(project):
    terminal = Terminal(project.root, "watch")
    try:
        terminal.read_until("ship importer")
        project.role("build", "v1.0.0 | 修复 [/x] | healthy")
        terminal.read_until("\n  v1.0.0 | 修复 [/x]")
    finally:
        terminal.process.send_signal(signal.SIGINT)
    assert terminal.finish().endswith("\x1b[?25h\x1b[?1049l")


def test_outside_a_workspace_it_does_not_start(folder):
    assert folder.json("watch", code=2)["error"]["code"] == "no-workspace"
