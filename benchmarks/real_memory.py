"""Measure the brief on memory that people's agents wrote in public repositories.

    python -m benchmarks.real_memory CLONES [--muse PROGRAM]

CLONES holds each repository of real_memory.json as a clone named OWNER+NAME. The labels are
model-labelled, and hold no text: a place is PATH:LINE, and a passage PATH:LINE:COLUMN+LENGTH.
A fact lists the passages that state it. docs/benchmarks.md has the method.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

LABELS = Path(__file__).with_suffix(".json")
_INSTRUCTION_FILES = {"AGENTS.md", "CLAUDE.md", "SOUL.md", "USER.md"}
_LOG_DAY = re.compile(r"memory/(\d{4}-\d\d-\d\d)[^/]*\.md")
_LIST_MARK = re.compile(r"^\s*(?:#+|[-*]|\d+\.)\s+(?:\[.\]\s+|⏳)?")

Case = dict[str, Any]
Marks = Iterator[tuple[str, bool]]  # a measure, and whether one case of it came out right


def bare(text: str) -> str:
    return re.sub(r"[\s*`_#>|]", "", text).lower()


class Clone:
    def __init__(self, clones: Path, case: Case) -> None:
        folder = clones / case["repository"].replace("/", "+")
        if not folder.is_dir():
            sys.exit(f"Clone https://github.com/{case['repository']} to {folder}")
        self._folder = folder / "repo" if (folder / "repo").is_dir() else folder
        self._commit = case["commit"]

    def names(self) -> list[str]:
        listing = self._git("ls-tree", "-z", "--name-only", self._commit, ".", "memory/")
        return listing.decode().split("\0")

    def files(self, names: Iterable[str]) -> dict[str, bytes]:
        return {name: self._git("show", f"{self._commit}:{name}") for name in sorted(names)}

    def _git(self, *arguments: str) -> bytes:
        return subprocess.check_output(["git", *arguments], cwd=self._folder)


class Morning:
    """A new repository of these files, after `muse init`, at nine on the next day."""

    def __init__(self, muse: str, folder: Path, files: dict[str, bytes], last_day: str) -> None:
        self.muse, self.root, self.files = muse, folder / "project", files
        self._environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "TZ": "UTC",
            "MUSE_NOW": f"{date.fromisoformat(last_day) + timedelta(1)}T09:00",
            "GIT_COMMITTER_DATE": f"{last_day}T23:59:00Z",
        }
        for name, data in files.items():
            (self.root / name).parent.mkdir(parents=True, exist_ok=True)
            (self.root / name).write_bytes(data)
        self.run("git", "init", "-q", "-b", "main")
        self.run(muse, "init")
        self.run("git", "add", ".")
        self.run("git", "-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-mStart")

    def run(self, *command: str, stdin: str = "") -> str:
        return subprocess.run(
            command,
            cwd=self.root,
            env=self._environment,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            check=True,
        ).stdout

    def json(self, *arguments: str) -> Any:
        return json.loads(self.run(self.muse, *arguments, "--json"))

    def start_hook(self) -> str:
        self.run(self.muse, "resume")
        payload = json.dumps({"session_id": "one", "source": "startup", "cwd": str(self.root)})
        reply = json.loads(self.run(self.muse, "hook", "claude", "start", stdin=payload))
        return str(reply["hookSpecificOutput"]["additionalContext"])

    def holds(self, text: str, passages: Iterable[str]) -> bool:
        for passage in passages:
            path, line, extent = passage.rsplit(":", 2)
            column, length = map(int, extent.split("+"))
            if bare(self._from_line(path, line)[column - 1 :][:length]) in bare(text):
                return True
        return False

    def words_at(self, places: Iterable[str]) -> list[str]:
        """Copies of an item count as one, so they are compared by their words."""
        pairs = (place.rsplit(":", 1) for place in places)
        lines = (self._from_line(*pair).partition("\n")[0] for pair in pairs)
        return [bare(_LIST_MARK.sub("", line)) for line in lines]

    def words_of(self, items: Iterable[Case]) -> list[str]:
        own = (item for item in items if item["path"] in self.files)
        return self.words_at(f"{item['path']}:{item['line']}" for item in own)

    def _from_line(self, path: str, line: str) -> str:
        return self.files[path].decode(errors="replace").split("\n", int(line) - 1)[-1]


def mark_morning(muse: str, clone: Clone, case: Case, scratch: Path) -> Marks:
    days = {name: found[1] for name in clone.names() if (found := _LOG_DAY.fullmatch(name))}
    logs = clone.files(name for name, day in days.items() if day <= case["last_day"])
    instructions = clone.files(_INSTRUCTION_FILES.intersection(clone.names()))
    alone = Morning(muse, scratch / "logs", logs, case["last_day"])
    whole = Morning(muse, scratch / "whole", logs | instructions, case["last_day"])
    texts = {"the start hook": whole.start_hook()}
    for size in (10_000, 4_000):
        texts[f"{size:,} bytes of brief"] = alone.run(muse, "resume", "--max-bytes", str(size))
        texts[f"{size:,} bytes of tail"] = b"\n".join(logs.values())[-size:].decode(errors="ignore")
    for name, text in texts.items():
        for age in ("fresh", "older"):
            for fact in case[age]:
                yield f"facts in {name}", whole.holds(text, fact)
                yield f"facts in {name}: {age}", whole.holds(text, fact)
    truly_open, not_open = alone.words_at(case["open"]), alone.words_at(case["not_open"])
    for words in alone.words_of(alone.json("resume")["open_items"]):
        if words in truly_open or words in not_open:
            yield "listed items truly open", words in truly_open
    listed = alone.words_of(alone.json("todo", "--all")["items"])
    last_two_days = sorted({days[name] for name in logs})[-2:]
    for place, words in zip(case["open"], truly_open, strict=True):
        if days[place.rpartition(":")[0]] in last_two_days:
            yield "recent open work in todo", words in listed


def mark_layout(muse: str, clone: Clone, case: Case, scratch: Path) -> Marks:
    morning = Morning(muse, scratch, clone.files(case["files"]), case["last_day"])
    brief = morning.json("resume", "--max-bytes", "10000")
    offered = "\n".join(item["text"] for item in brief["open_items"])
    for fact in case["facts"]:
        yield "other layouts: facts", morning.holds(brief["text"], fact)
    for line in case["stale"]:
        yield "other layouts: stale lines not offered", not morning.holds(offered, line)
    kept = ((morning.root / name).read_bytes() == data for name, data in morning.files.items())
    yield "other layouts: projects unchanged", all(kept)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("clones", type=Path)
    parser.add_argument("--muse", default=str(Path(sys.executable).with_name("muse")))
    options = parser.parse_args()
    labels, marks = json.loads(LABELS.read_text("utf-8")), defaultdict(list)
    for kind, mark in (("mornings", mark_morning), ("layouts", mark_layout)):
        for case in labels[kind]:
            with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
                clone = Clone(options.clones, case)
                for measure, is_right in mark(options.muse, clone, case, Path(scratch)):
                    marks[measure].append(is_right)
    for measure, results in sorted(marks.items()):
        print(f"{measure}: {sum(results)} of {len(results)} ({sum(results) / len(results):.0%})")


if __name__ == "__main__":
    main()
