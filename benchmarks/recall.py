"""Measure how well `search` and `ask` find things, through the product's own actions.

    python -m benchmarks.recall locomo FOLDER
    python -m benchmarks.recall questions [SET] [--failures]

FOLDER holds LoCoMo conversations (Maharana et al., 2024), each a folder with `memory/` and a
`questions.json`. SET names some of the model-labelled coding questions in benchmarks/data.
docs/recall.md defines the figures. Workspaces are copied first, so nothing is written to them.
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

from muse_cli.recall.ask import ask
from muse_cli.recall.hits import Hit, hit_cost
from muse_cli.recall.search import search
from muse_cli.store.workspace import open_workspace

DATA = Path(__file__).parent / "data"
NOW = datetime(2026, 3, 20, 10, 0)
BUDGET = 2000
# A set's workspaces lie beside its questions.
SETS = {
    "tune": "questions-tune.json",
    "tune-2": "tune-2/questions.json",
    "held-out": "questions-held-out.json",
    "blind": "blind/questions.json",
}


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


def load_questions(name: str) -> list[dict[str, Any]]:
    listing = DATA / SETS[name]
    items = json.loads(listing.read_text("utf-8"))
    return [item | {"workspace": listing.parent / item["workspace"]} for item in items]


def ask_fault(item: dict[str, Any], scratch: Path) -> str:
    """Empty if `ask` stops at the question's layer, with its answer in the quoted text."""
    workspace = open_workspace(copy_workspace(item["workspace"], scratch))
    answer = ask(workspace, item["question"], NOW, role=item["role"])
    is_quoted = not item["answer"] or any(item["answer"] in hit.text for hit in answer.hits)
    if answer.layer == item["layer"] and is_quoted:
        return ""
    fault = f"wanted {item['layer']}, got {answer.layer}{'' if is_quoted else ', not quoted'}"
    return f"{item['question']}: {fault}"


def ask_failures(items: Sequence[dict[str, Any]], scratch: Path) -> list[str]:
    return list(filter(None, (ask_fault(item, scratch) for item in items)))


def print_ask(items: Sequence[dict[str, Any]], scratch: Path, show_failures: bool) -> None:
    faults = [(item["layer"], ask_fault(item, scratch)) for item in items]
    print(f"muse ask: {sum(not fault for _, fault in faults)} of {len(items)} right")
    for layer in ("L0", "L1", "L2", None):
        marks = [not fault for wanted, fault in faults if wanted == layer]
        print(f"  {layer or 'no answer'}: {sum(marks)} of {len(marks)}")
    if show_failures:
        print(*(fault for _, fault in faults if fault), sep="\n")


def print_comparison(cases: Sequence[Case]) -> None:
    print(f"{len(cases)} questions with evidence\n{'':12}{'R@1':>6}{'R@5':>6}{'Ev':>6}")
    for name, find in (("plain BM25", PlainBm25()), ("muse search", muse_search)):
        print(f"{name:12}" + "".join(f"{figure:6.1f}" for figure in measure(cases, find)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    kinds = parser.add_subparsers(dest="kind", required=True)
    kinds.add_parser("locomo").add_argument("folder", type=Path)
    questions = kinds.add_parser("questions")
    questions.add_argument("set", nargs="?", choices=SETS, default="tune")
    questions.add_argument("--failures", action="store_true", help="list a tuning set's failures")
    options = parser.parse_args()
    if options.kind == "questions" and options.failures and not options.set.startswith("tune"):
        parser.error(f"the {options.set} set gives totals only")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        if options.kind == "locomo":
            if not (cases := list(locomo_cases(options.folder, scratch))):
                parser.error(f"{options.folder} holds no questions.json with evidence")
            print_comparison(cases)
            return
        items = load_questions(options.set)
        answered = [one for one in items if one["evidence"]]
        print_comparison([as_case(copy_workspace(x["workspace"], scratch), x) for x in answered])
        print_ask(items, scratch, options.failures)


if __name__ == "__main__":
    main()
