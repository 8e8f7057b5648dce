"""Time `muse search` on generated logs, as whole-process ratios to `python -c pass`.

    python -m benchmarks.recall_speed [--logs 1000] [--runs 15]

Each run of muse is paired with a bare start of Python, so that a busy machine slows both.
Words follow Zipf's law, and the queries range from rare words to the commonest. Needs Unix.
"""

import argparse
import os
import random
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import date, timedelta
from itertools import accumulate
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

LOG_BYTES = 4096
VOCABULARY = 20_000
COMMONEST = (
    "the to and of in for a test fix build api error deploy cache retry queue webhook timeout "
    "migration import invoice schema token worker index backoff"
)
QUERIES = (
    "zeppelin",
    "webhook retry backoff",
    "what did we decide about the cache timeout last week?",
    "test fix build api error deploy",
)


def write_logs(root: Path, logs: int) -> None:
    chance = random.Random(0)
    syllables = [first + second for first in "bcdfghklmnprstvw" for second in "aeiou"]
    words = COMMONEST.split()
    words += ["".join(chance.choices(syllables, k=chance.randint(2, 4))) for _ in range(VOCABULARY)]
    weights = list(accumulate(1 / (rank + 2) for rank in range(len(words))))

    def sentence(size: int) -> str:
        return " ".join(chance.choices(words, cum_weights=weights, k=size)).capitalize()

    (root / ".muse").mkdir()
    (root / ".muse/build.md").write_text("<!-- L0: v1.0.0 | ship it | healthy -->\n# Build\n")
    (root / "memory").mkdir()
    for number in range(logs):
        day = date.today() - timedelta(number)
        text = f"# {day}\n" + "\n- Saw a zeppelin\n" * (number == logs // 2)
        while len(text) < LOG_BYTES - 400:
            text += f"\n## [build] {sentence(4)} (14:05)\n"
            for section in ("✅ Completed", "Decisions", "➡️ Next steps"):
                items = (f"- {sentence(chance.randint(8, 20))}.\n" for _ in range(3))
                text += f"\n### {section}\n{''.join(items)}"
        (root / f"memory/{day}.md").write_text(text, "utf-8")


def run(root: Path, *arguments: str) -> tuple[float, float]:
    """A process's seconds, and its peak memory in MiB."""
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], cwd=root, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"{' '.join(arguments)} failed")
    unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
    return time.perf_counter() - started, usage.ru_maxrss / unit


def report(
    root: Path, label: str, command: list[str], runs: int, prepare: Callable[[], object] = int
) -> None:
    ratios, peaks = [], []
    for _ in range(runs):
        prepare()
        bare = median(run(root, "-c", "pass")[0] for _ in range(3))
        seconds, peak = run(root, "-m", "muse_cli", *command)
        ratios.append(seconds / bare)
        peaks.append(peak)
    print(f"{median(ratios):7.1f}x {max(peaks):4.0f} MiB  {label}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--logs", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=15)
    options = parser.parse_args()
    with TemporaryDirectory() as name:
        root = Path(name)
        write_logs(root, options.logs)
        # An installed package has its bytecode, whatever this shell says.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(root / "bytecode")
        run(root, "-m", "muse_cli", "ask", "anything")
        index, today = root / ".muse/.local/search.db", root / f"memory/{date.today()}.md"
        builds = 3 if options.logs <= 1000 else 1
        report(root, "first index", ["search", "x"], builds, lambda: index.unlink(missing_ok=True))
        report(root, "start-up alone (--version)", ["--version"], options.runs)
        for query in QUERIES:
            report(root, f"search {query}", ["search", query], options.runs)
        report(root, f"ask {QUERIES[2]}", ["ask", QUERIES[2]], options.runs)

        def edit() -> None:
            today.write_bytes(today.read_bytes() + b"- One more line\n")

        report(root, "search just after an edit", ["search", QUERIES[1]], options.runs, edit)


if __name__ == "__main__":
    main()
