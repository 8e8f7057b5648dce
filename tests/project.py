"""A user's project, driven as a user drives it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from muse_cli.store.workspace import open_workspace

NOW = "2026-03-10T14:05"
TODAY = "memory/2026-03-10.md"
MUSE = [sys.executable, "-m", "muse_cli"]
YESTERDAY = "memory/2026-03-09.md"
CHECKOUT = Path(__file__).parent.parent
HAS_GIT = bool(shutil.which("git"))


class Project:
    def __init__(self, root):
        self.root = Path(root)
        self.root.mkdir(parents=True, exist_ok=True)

    @staticmethod
    def search_path():
        """A PATH on which git's hooks find the muse under test."""
        return os.path.dirname(sys.executable) + os.pathsep + os.environ["PATH"]

    def furnish(self):
        self.role("build", "v1.0.0 | ship importer | healthy")
        self.role("qa", "v1.0.0 | verify importer | all pass")
        if HAS_GIT:
            self.git("init", "-q")
            self.commit("Start")
            self.git("tag", "v1.0.0")
        return self

    def role(self, name, l0="v1.0.0 | ship importer | healthy", body=""):
        return self.write(f".muse/{name}.md", f"<!-- L0: {l0} -->\n# {name}\n\n{body}")

    def write(self, path, content):
        target = self.root / path
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(content if isinstance(content, bytes) else content.encode())
        return target

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def snapshot(self):
        """Every file's bytes, git's and muse's caches aside."""
        return {
            path.relative_to(self.root).as_posix(): path.read_bytes()
            for path in self.root.rglob("*")
            if path.is_file() and not {".git", ".local"} & set(path.relative_to(self.root).parts)
        }

    def run(self, command, code=0, stdin="", cwd=".", **environment):
        """Run a process, and check its exit code unless `code` is None."""
        result = subprocess.run(
            command,
            cwd=self.root / cwd,
            env={**os.environ, **environment},
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
            check=False,
        )
        assert code is None or result.returncode == code, result.stdout + result.stderr
        return result

    def muse(self, *arguments, **options):
        return self.run([*MUSE, *arguments], **options)

    def json(self, *arguments, **options):
        return json.loads(self.muse(*arguments, "--json", **options).stdout)

    def items(self, **options):
        """Every open item, by its words."""
        return {one["text"]: one for one in self.json("todo", "--all", **options)["items"]}

    def brief(self, role="build", *arguments, **options):
        return self.muse("resume", role, *arguments, **options).stdout

    def codes(self):
        """Of what `doctor` finds."""
        return [one["code"] for one in self.json("doctor", code=None)["findings"]]

    def clone(self, name, *options):
        self.git("clone", "-q", *options, self.root.as_uri(), str(self.root.with_name(name)))
        return Project(self.root.with_name(name))

    def git(self, *arguments, **options):
        if not HAS_GIT:
            pytest.skip("needs git")
        return self.run(["git", *arguments], **options).stdout.strip()

    def commit(self, message):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", message)

    def open(self):
        """The workspace, for calling an action in this process."""
        return open_workspace(self.root)


def write_later_logs(project):
    """A week of work, after which the brief no longer shows a plain note from January."""
    for day in range(1, 8):
        project.write(f"memory/2026-02-0{day}.md", f"## Day\n\nTidied up part {'abcdefgh'[day]}.\n")
