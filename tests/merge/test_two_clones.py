"""Two clones live a random life. No typed word is lost, and no item that nobody closed.

`make fuzz` runs many more seeds.
"""

import os
import random
import re
from datetime import datetime, timedelta
from itertools import count

import pytest

from tests.project import write_later_logs

SEEDS = range(int(os.environ.get("CLONE_SEEDS", "1")))
STEPS = 22
_CONFLICT_MARKER = re.compile(r"(?m)^(?:<{7} .*|={7}|>{7} .*)\n")


class Clone:
    """With what it should hold. Each typed text has a word that no other has."""

    def __init__(self, project):
        self.project, self.words, self.opened, self.closed = project, set(), set(), set()

    def check(self):
        files = self.project.snapshot().values()
        assert not [word for word in self.words if not any(word.encode() in one for one in files)]
        listed = " ".join(self.project.items())
        assert not [word for word in self.opened - self.closed if word not in listed]


class Life:
    def __init__(self, project, seed, monkeypatch):
        self.random, self.numbers, self.monkeypatch = random.Random(seed), count(), monkeypatch
        self.clones = [Clone(project), Clone(project.clone("mate"))]
        self.now = datetime(2026, 3, 10, 9)

    def step(self):
        self.now += timedelta(hours=self.random.choice([0, 1, 1, 5, 24, 24 * 40]))
        self.monkeypatch.setenv("MUSE_NOW", self.now.isoformat())
        self.random.shuffle(self.clones)
        self.clone, self.other = self.clones
        self.muse, self.role = self.clone.project.muse, self.random.choice(["build", "qa"])
        actions = (self.bye, self.note, self.add, self.close, self.remember, self.edit_by_hand)
        self.random.choice([*actions, self.bye, self.archive, self.sync, self.sync])()

    def text(self, *, opens=False):
        word = f"w{next(self.numbers)}x{self.random.randrange(10**6)}z"
        self.clone.words.add(word)
        self.clone.opened |= {word} if opens else set()
        return f"{self.random.choice(['', 'P0 ', 'P2 ']) if opens else ''}Handle {word}"

    def to_close(self):
        items = sorted(self.clone.project.items().items())
        chosen = self.random.sample(items, min(len(items), 1))
        self.clone.closed |= {word for text, _ in chosen for word in text.split()}
        return [item["id"] for _, item in chosen]

    def bye(self):
        done = [word for one in self.to_close() for word in ("--done", one)]
        more = self.random.choice(["--decision", "--state", "--issue", "--priority"])
        steps = ("--next", self.text(opens=True), more, self.text(opens=more == "--issue"))
        self.muse("bye", self.role, "-m", self.text(), *done, *steps)

    def note(self):
        self.muse("note", self.text(), "--role", self.role)

    def add(self):
        self.muse("todo", "add", self.text(opens=True), "--role", self.role)

    def close(self):
        for identity in self.to_close():
            self.muse("todo", self.random.choice(["done", "drop"]), identity)

    def remember(self):
        self.muse("remember", self.text())

    def archive(self):
        self.muse("archive")

    def edit_by_hand(self):
        project = self.clone.project
        logs = sorted(f"memory/{path.name}" for path in project.root.glob("memory/2*.md"))
        path = self.random.choice([f".muse/{self.role}.md", *logs[-2:]])
        project.write(path, f"{project.read(path)}\n## By hand\n- [ ] {self.text(opens=True)}\n")

    def sync(self):
        project = self.clone.project
        for clone in self.clones:
            clone.project.git("add", "-A")
            clone.project.git("commit", "-qm", "Work", code=None)
        way = self.random.choice(["--rebase", "--no-rebase"])
        project.git("pull", "-q", "--no-edit", way, str(self.other.project.root), "main", code=None)
        while conflicts := project.git("diff", "--name-only", "--diff-filter=U").splitlines():
            for path in conflicts:  # as a careful person would: keep both sides
                if (project.root / path).exists():
                    project.write(path, _CONFLICT_MARKER.sub("", project.read(path)))
            project.git("add", "-A")
            command = "rebase" if way == "--rebase" else "merge"
            project.git(command, "--continue", GIT_EDITOR="true", code=None)
        for name in ("words", "opened", "closed"):
            getattr(self.clone, name).update(getattr(self.other, name))
        self.clone.check()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("setup", ["plain", "driver", "team"])
def test_nothing_is_lost(project, monkeypatch, setup, seed):
    write_later_logs(project)
    if setup == "team":
        project.muse("init", "--team")
    project.commit("Logs")
    life = Life(project, f"{setup} {seed}", monkeypatch)
    for clone in life.clones if setup == "driver" else ():
        clone.project.muse("install", "git")
    for _ in range(STEPS):
        life.step()
    life.sync()
    life.other.check()
