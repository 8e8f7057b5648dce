"""Measure how soon `muse watch` reacts, what it costs while idle, and what a count costs.

    python -m benchmarks.watching [--logs N]

The idle figure is read from /proc, so it needs Linux.
"""

import argparse
import os
import random
import subprocess
import time
from collections.abc import Callable
from datetime import date, timedelta
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.tuning import NOW, finished_sprints
from muse_cli.recall.counting import count_hits
from muse_cli.recall.search import search
from tests.project import MUSE, Project

ROUNDS = 10
IDLE_SECONDS = 10


def changes(project: Project) -> dict[str, Callable[[int], object]]:
    """Each makes a change whose line in the output holds `9.N.0`."""

    def save_by_rename(number: int) -> None:
        draft = project.write(".muse/.qa.tmp", f"<!-- L0: v9.{number}.0 | saved -->\n")
        draft.replace(project.root / ".muse/qa.md")

    return {
        "edit": lambda number: project.role("build", f"v9.{number}.0 | edited"),
        "save by rename": save_by_rename,
        "tag": lambda number: project.git("tag", f"v9.{number}.0"),
        "branch switch": lambda number: project.git("switch", "-qc", f"b9.{number}.0"),
    }


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")


def measure_watch(project: Project) -> None:
    command = [*MUSE, "watch"]
    with subprocess.Popen(command, cwd=project.root, stdout=subprocess.PIPE, text=True) as watch:
        try:
            watch.stdout.readline()
            for kind, (name, change) in enumerate(changes(project).items()):
                delays = []
                for number in range(kind * ROUNDS, (kind + 1) * ROUNDS):
                    time.sleep(0.5)
                    start = time.perf_counter()
                    change(number)
                    next(line for line in watch.stdout if f"9.{number}.0" in line)
                    delays.append((time.perf_counter() - start) * 1000)
                print(f"{name:16}median {median(delays):4.0f} ms, slowest {max(delays):4.0f} ms")
            time.sleep(2)
            before = cpu_seconds(watch.pid)
            time.sleep(IDLE_SECONDS)
            print(f"idle: {cpu_seconds(watch.pid) - before:.2f} s of CPU in {IDLE_SECONDS} s")
        finally:
            watch.terminate()


def measure_count(project: Project) -> None:
    workspace = project.open()
    hits = search(workspace, "manifest", NOW).hits
    costs = []
    for _ in range(1000):
        start = time.perf_counter()
        count_hits(workspace, "search", hits)
        costs.append(time.perf_counter() - start)
    print(f"counting a search of {len(hits)} hits: median {median(costs) * 1000:.2f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--logs", type=int, default=1000)
    logs, chance = parser.parse_args().logs, random.Random(0)
    with TemporaryDirectory() as folder:
        Path(folder, ".gitconfig").write_text("[user]\nname = Sample\nemail = s@example.com\n")
        os.environ["HOME"] = folder
        project = Project(Path(folder, "shop"))
        for ago in range(logs):
            project.write(f"memory/{date.today() - timedelta(ago)}.md", finished_sprints(chance, 6))
        project.furnish()
        measure_count(project)
        measure_watch(project)


if __name__ == "__main__":
    main()
