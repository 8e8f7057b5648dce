"""Synthetic workspaces: 8 roles, 50 tags, logs of 4 KB, and facts that a brief must keep."""

import os
import random
import re
import subprocess
from collections import Counter
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path
from pydoc_data.topics import topics
from typing import NamedTuple

ROLES = ("build", "qa", "ops", "growth", "gm", "research", "docs", "strategy")
TAGS = 50
LOG_BYTES = 4096
LOGS_A_DAY = 2
TODAY = date(2026, 6, 30)
NOW = f"{TODAY}T10:00"

# Words follow Zipf's law, with these as the commonest.
_COMMON = (
    "the to and of in for a test fix build api error deploy cache retry queue webhook timeout "
    "migration import invoice schema token worker index backoff"
)


class Planted(NamedTuple):
    """Words that the brief of `build` must hold, by kind of fact."""

    p0_items: list[str]
    directives: list[str]
    handoff: list[str]
    stale_warnings: list[str]


class _Writer:
    def __init__(self, seed: int) -> None:
        self.chance = random.Random(seed)
        # Real words, since made-up ones take more tokens than any real text does.
        english = Counter(re.findall(r"\b[a-z]{3,12}\b", " ".join(topics.values())))
        self.words = list(
            dict.fromkeys([*_COMMON.split(), *(word for word, _ in english.most_common())])
        )
        self.weights = list(accumulate(1 / (rank + 2) for rank in range(len(self.words))))

    def sentence(self, fewest: int = 8, most: int = 18) -> str:
        size = self.chance.randint(fewest, most)
        return " ".join(
            self.chance.choices(self.words, cum_weights=self.weights, k=size)
        ).capitalize()

    def bullets(self, number: int, lead: str = "- ") -> str:
        return "".join(f"{lead}{self.sentence()}\n" for _ in range(number))

    def log(self, day: date) -> str:
        """Entries whose boxes are never ticked, as in real workspaces."""
        text, hour = f"# {day}\n", 8
        while len(text) < LOG_BYTES - 500:
            text += f"\n## [{self.chance.choice(ROLES)}] {self.sentence(3, 5)} ({hour:02}:05)\n"
            text += f"\n### ✅ Completed\n{self.bullets(6)}\n### Decisions\n{self.bullets(2)}"
            text += (
                f"\n### Issues\n{self.bullets(1)}\n### ➡️ Next steps\n{self.bullets(1, '- [ ] ')}"
            )
            hour += 1
        return text

    def role(self, name: str, version: str, sprints: int, planted: list[str]) -> str:
        sections = [
            f"## Sprint {number}\n{self.bullets(10, '- [x] ')}" for number in range(sprints)
        ]
        sections += [f"## Conventions\n{self.bullets(5)}", f"## To do\n{self.bullets(4, '- [ ] ')}"]
        for section in planted:
            sections.insert(self.chance.randint(0, len(sections)), section)
        head = f"<!-- L0: {version} | {self.sentence(4, 6)} | healthy -->\n# {name}\n"
        return "\n".join([head, f"## Current state\n{self.sentence(20, 30)}.\n", *sections])


def generate(root: Path, logs: int, seed: int = 0) -> Planted:
    """Role files grow with the logs, from under 2 KB to about 45 KB."""
    writer = _Writer(seed)
    planted = Planted(
        p0_items=[
            "Stop the double charge on retry",
            "Rotate the leaked signing key",
            "Restore the nightly backup",
        ],
        directives=["Verify the refund path before release", "Freeze the public API this week"],
        handoff=[
            "Importer reads quoted fields",
            "Regex parsing of the CSV",
            "Handle the byte order mark",
        ],
        stale_warnings=["build.md says v1.48.0", "ops.md says v1.40.0"],
    )
    sections = {
        "build": [
            f"## Payments\n- [ ] P0 {planted.p0_items[0]}\n",
            f"## P0 incidents\n- 🔲 {planted.p0_items[1]}\n",
        ],
        "qa": [
            f"## Sent\n📡 **S7→BUILD**: 🟡 **{planted.directives[0]}**\n> {writer.sentence()}\n"
        ],
        "strategy": [f"## This week\n- 🟡 {planted.directives[1]}\n"],
    }
    versions = {"build": "v1.48.0", "ops": "v1.40.0"}
    (root / ".muse").mkdir(parents=True)
    (root / "memory").mkdir()
    sprints = min(logs // 20, 50)
    for name in ROLES:
        text = writer.role(
            name, versions.get(name, f"v1.{TAGS - 1}.0"), sprints, sections.get(name, [])
        )
        (root / f".muse/{name}.md").write_text(text, "utf-8")
    (root / ".muse/config.toml").write_text('default_role = "build"\n')
    (root / "AGENTS.md").write_text(f"# Rules\n\n{writer.bullets(20)}", "utf-8")
    (root / "MEMORIES.md").write_text(
        f"# Memories\n\n{writer.bullets(min(logs // 5 + 2, 100))}", "utf-8"
    )
    _write_logs(root, writer, logs, planted)
    _commit_and_tag(root)
    return planted


def _write_logs(root: Path, writer: _Writer, logs: int, planted: Planted) -> None:
    """The last log is three days old, as after a weekend."""
    title, rejected, step = planted.handoff
    extras = {
        0: (
            f"## [build] {title} (18:00)\n\n### ❌ Rejected\n- "
            f"{rejected}\n\n### ➡️ Next steps\n- [ ] {step}\n"
        ),
        logs - 1: f"## [build] Backups (07:00)\n\n- [ ] P0 {planted.p0_items[2]}\n",
    }
    for number in range(logs):
        days, nth = divmod(number, LOGS_A_DAY)
        day = TODAY - timedelta(days + 3)
        text = writer.log(day) + (f"\n{extras[number]}" if number in extras else "")
        (root / f"memory/{day}{f'-{nth}' * bool(nth)}.md").write_text(text, "utf-8")


def _commit_and_tag(root: Path) -> None:
    when = {f"GIT_{who}_DATE": "2026-01-01T00:00:00" for who in ("AUTHOR", "COMMITTER")}

    def git(*arguments: str) -> None:
        identity = (
            "-c",
            "user.name=Benchmark",
            "-c",
            "user.email=benchmark@example.com",
            "-c",
            "gc.auto=0",
        )
        subprocess.run(["git", *identity, *arguments], cwd=root, env=os.environ | when, check=True)

    git("init", "-q")
    git("add", "-A")
    for number in range(TAGS):
        git("commit", "-q", "--allow-empty", "--no-verify", "-m", f"Release 1.{number}")
        git("tag", f"v1.{number}.0")
