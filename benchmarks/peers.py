"""grep, and qmd and basic-memory where they are on the PATH, each on a copy of the files."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Job, report, run

QUERY = "webhook retry backoff"

_OFFLINE = {
    "BASIC_MEMORY_AUTO_UPDATE": "false",
    "BASIC_MEMORY_CLOUD_PROMO_OPT_OUT": "true",
    "BASIC_MEMORY_DEFAULT_SEARCH_TYPE": "text",
    "BASIC_MEMORY_LOGFIRE_ENABLED": "false",
    "BASIC_MEMORY_NO_PROMOS": "1",
    "DO_NOT_TRACK": "1",
    "HF_HUB_OFFLINE": "1",
    "NODE_LLAMA_CPP_SKIP_DOWNLOAD": "true",
}


def time_grep(root: Path, environment: dict[str, str], runs: int) -> None:
    report(
        Job("`grep -rniF`", ["grep", "-rniF", "webhook retry", "memory"], runs, expect="memory/"),
        root,
        environment,
    )


def time_peers(root: Path, scratch: Path, runs: int) -> None:
    for name, jobs in (("qmd", _qmd), ("basic-memory", _basic_memory)):
        if not shutil.which(name):
            print(f"| {name} | not installed | | |")
            continue
        home = scratch / name
        notes = Path(shutil.copytree(root / "memory", home / "notes"))
        environment = {"HOME": str(home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8", **_OFFLINE}
        version = run([name, "--version"], home, environment).output.strip()
        print(f"| {version} | | | |")
        for job in jobs(notes, environment, runs):
            report(job, home, environment)


def _qmd(notes: Path, _environment: dict[str, str], runs: int) -> Iterator[Job]:
    yield Job(
        "qmd: first index",
        ["qmd", "collection", "add", str(notes), "--name", "notes"],
        1,
        expect="created successfully",
    )
    yield Job("qmd: search", ["qmd", "search", QUERY], runs, expect="notes/")


def _basic_memory(notes: Path, environment: dict[str, str], runs: int) -> Iterator[Job]:
    run(
        ["basic-memory", "project", "add", "notes", str(notes), "--default", "--no-wait"],
        notes.parent,
        environment,
    )
    yield Job(
        "basic-memory: first index",
        ["basic-memory", "reindex", "--search", "-p", "notes"],
        1,
        expect="index rebuilt",
    )
    tool = ["basic-memory", "tool"]
    yield Job(
        "basic-memory: search",
        [*tool, "search-notes", QUERY, "--project", "notes"],
        min(runs, 3),
        expect="2026-",
    )
    yield Job(
        "basic-memory: recent activity",
        [*tool, "recent-activity", "--project", "notes"],
        min(runs, 3),
    )
