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


def report(job: Job, folder: Path, environment: Mapping[str, str]) -> None:
    """Print the median ratio. A pair shares its moment, so a busy machine slows both."""
    ratios, results = [], []
    for number in range(job.runs):
        job.prepare(number)
        bare = median(
            run([sys.executable, "-c", "pass"], folder, environment).seconds for _ in range(3)
        )
        result = run(job.command, folder, environment, job.stdin(number))
        if job.expect not in result.output:
            raise SystemExit(f"{job.label} did not print {job.expect!r}:\n{result.output}")
        ratios.append(result.seconds / bare)
        results.append(result)
    milliseconds = 1000 * median(result.seconds for result in results)
    peak = max(result.mebibytes for result in results)
    print(
        f"| {job.label} | {median(ratios):,.1f}× | {milliseconds:,.0f} ms | {peak:.0f} MiB |",
        flush=True,
    )
