"""Whole processes, each timed in a pair with `python -c pass`. Needs Unix."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple


class Run(NamedTuple):
    seconds: float
    mebibytes: float
    output: str


class Job(NamedTuple):
    label: str
    command: Sequence[str]
    runs: int
    stdin: Callable[[int], str] = lambda _: ""
    prepare: Callable[[int], object] = lambda _: None  # before each run, and not timed
    expect: str = ""  # in the output: a command that fails quickly is not fast


def run(
    command: Sequence[str], folder: Path, environment: Mapping[str, str], stdin: str = ""
) -> Run:
    started = time.perf_counter()
    pipe = subprocess.PIPE
    with subprocess.Popen(
        command,
        cwd=folder,
        env=environment,
        stdin=pipe,
        stdout=pipe,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        assert process.stdin
        assert process.stdout
        process.stdin.write(stdin)
        process.stdin.close()
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    unit = 1 << 20 if sys.platform == "darwin" else 1 << 10
    return Run(time.perf_counter() - started, usage.ru_maxrss / unit, output)


class Subject(NamedTuple):
    """One job, in one workspace."""

    job: Job
    folder: Path


def report(job: Job, folder: Path, environment: Mapping[str, str]) -> None:
    compare([Subject(job, folder)], environment)


def compare(subjects: Sequence[Subject], environment: Mapping[str, str]) -> None:
    """Print each one's median ratio, then the first one's time and memory.

    They take turns, each beside a bare Python of the same moment, so a busy machine slows all.
    """
    first = subjects[0].job
    rounds = [
        [_paired(one, number, environment) for one in subjects] for number in range(first.runs)
    ]
    ratios = (median(ratio for ratio, _ in column) for column in zip(*rounds, strict=True))
    results = [result for (_, result), *_ in rounds]
    milliseconds = 1000 * median(result.seconds for result in results)
    peak = max(result.mebibytes for result in results)
    cells = " | ".join(f"{ratio:,.1f}×" for ratio in ratios)
    print(f"| {first.label} | {cells} | {milliseconds:,.0f} ms | {peak:.0f} MiB |", flush=True)


def _paired(subject: Subject, number: int, environment: Mapping[str, str]) -> tuple[float, Run]:
    job, folder = subject
    job.prepare(number)
    bare = median(
        run([sys.executable, "-c", "pass"], folder, environment).seconds for _ in range(3)
    )
    result = run(job.command, folder, environment, job.stdin(number))
    if job.expect not in result.output:
        raise SystemExit(f"{job.label} did not print {job.expect!r}:\n{result.output}")
    return result.seconds / bare, result
