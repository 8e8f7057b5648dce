"""Measure `search` on LoCoMo (Maharana et al., 2024), beside plain BM25.

    python -m benchmarks.locomo FOLDER

FOLDER holds the conversations, each a folder with `memory/` and a `questions.json`. They are
copied first, so nothing is written to them. docs/benchmarks.md defines the figures.
"""

import argparse
import json
import re
import shutil
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from muse_cli.recall.hits import Hit, hit_cost
from muse_cli.recall.search import search
from muse_cli.store.workspace import open_workspace

NOW = datetime(2026, 3, 20, 10, 0)
BUDGET = 2000


class Case(NamedTuple):
    root: Path
    question: str
    evidence: list[tuple[str, int]]


class Figures(NamedTuple):
    recall_at_1: float
    recall_at_5: float
    evidence: float


def muse_search(case: Case) -> list[Hit]:
    return search(open_workspace(case.root), case.question, NOW, budget=BUDGET).hits


class PlainBm25:
    """The baseline: FTS5 with Porter stems, one row a line, the question's words joined by OR."""

    def __init__(self) -> None:
        self._indexes: dict[Path, sqlite3.Connection] = {}

    def __call__(self, case: Case) -> list[Hit]:
        words = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", case.question))
        query = "SELECT path, line, text FROM lines WHERE lines MATCH ? ORDER BY rank"
        hits, spent = [], 0.0
        for path, line, text in self._index(case.root).execute(query, (words,)):
            hit = Hit(path, line, line, text, "", "L2", 0.0)
            if (spent := spent + hit_cost(hit)) > BUDGET:
                break
            hits.append(hit)
        return hits

    def _index(self, root: Path) -> sqlite3.Connection:
        if root not in self._indexes:
            db = self._indexes[root] = sqlite3.connect(":memory:")
            columns = "path UNINDEXED, line UNINDEXED, text, tokenize=porter"
            db.execute(f"CREATE VIRTUAL TABLE lines USING fts5 ({columns})")
            for path in sorted(root.rglob("*.md")):
                name, lines = path.relative_to(root).as_posix(), path.read_text("utf-8").split("\n")
                rows = [(name, number, text) for number, text in enumerate(lines, 1) if text]
                db.executemany("INSERT INTO lines VALUES (?, ?, ?)", rows)
        return self._indexes[root]


def measure(cases: Sequence[Case], find: Callable[[Case], list[Hit]]) -> Figures:
    results = []
    for case in cases:
        hits = find(case)
        files = list(dict.fromkeys(hit.path for hit in hits))
        wanted = {path for path, _ in case.evidence}
        quoted = {(hit.path, line) for hit in hits for line in range(hit.line, hit.end_line + 1)}
        share = fmean(place in quoted for place in case.evidence)
        results.append((bool(wanted & set(files[:1])), bool(wanted & set(files[:5])), share))
    return Figures(*(100 * fmean(column) for column in zip(*results, strict=True)))


def copy_workspace(source: Path, scratch: Path) -> Path:
    root = scratch / source.name
    if not root.exists():
        shutil.copytree(source, root, copy_function=shutil.copyfile)
        root.chmod(0o755)
        (root / ".muse").mkdir(exist_ok=True)
    return root


def as_case(root: Path, item: dict[str, Any]) -> Case:
    return Case(root, item["question"], [(path, line) for path, line in item["evidence"]])


def locomo_cases(folder: Path, scratch: Path) -> Iterator[Case]:
    for listing in sorted(folder.rglob("questions.json")):
        root = copy_workspace(listing.parent, scratch)
        for item in json.loads(listing.read_text("utf-8")):
            if item["category"] in (1, 2, 3, 4) and item["evidence"]:
                yield as_case(root, item)


def print_comparison(cases: Sequence[Case]) -> None:
    print(f"{len(cases)} questions with evidence\n{'':12}{'R@1':>6}{'R@5':>6}{'Ev':>6}")
    for name, find in (("plain BM25", PlainBm25()), ("muse search", muse_search)):
        print(f"{name:12}" + "".join(f"{figure:6.1f}" for figure in measure(cases, find)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        if not (cases := list(locomo_cases(options.folder, Path(scratch)))):
            parser.error(f"{options.folder} holds no questions.json with evidence")
        print_comparison(cases)


if __name__ == "__main__":
    main()
