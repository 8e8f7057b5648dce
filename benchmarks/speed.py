"""How fast muse is, and how much its brief keeps, on synthetic workspaces. `make bench` runs it.

    python -m benchmarks.speed [--logs 100 1000 10000] [--runs 15] [--release MUSE] [--peers]

It times the `muse` that is installed beside this Python, and in turn with it an earlier release.
"""

import argparse
import json
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import peers
from benchmarks.timing import Job, Subject, compare, run
from benchmarks.workspaces import NOW, generate

MUSE = str(Path(sys.executable).with_name("muse"))
QUESTION = "what did we decide about the cache timeout last week?"
PROMPTS = {
    "nothing to look up": "yes, go on",
    "a search": "Can you check why the nightly backup was never restored?",
    "the memory's commonest words": (
        "The webhook worker hits a timeout during the invoice migration, can you add a backoff?"
    ),
}
_SMALL_SIZES = (2, 10)


def jobs(muse: str, root: Path, environment: dict[str, str], runs: int) -> Iterator[Job]:
    def payload(session: str, **fields: object) -> str:
        return json.dumps({"session_id": session, "cwd": str(root), **fields})

    def prompting(session: str, prompt: str) -> Callable[[int], str]:
        return lambda number: payload(f"{session} {number}", prompt=prompt)

    def briefed(session: str) -> Callable[[int], object]:
        """Each prompt is the first of a new conversation, so nothing has been recalled yet."""
        start = [muse, "hook", "claude", "start"]
        return lambda number: run(start, root, environment, payload(f"{session} {number}"))

    def clear_caches(_: int) -> None:
        shutil.rmtree(root / ".muse/.local", ignore_errors=True)

    def new_session(_: int) -> None:
        time.sleep(0.05)  # a file written within the clock's last tick is read again
        run([muse, "resume", "build"], root, environment)

    def edit_a_log(number: int) -> None:
        with open(max(root.glob("memory/*.md")), "a") as log:
            log.write(f"- One more line, number {number}\n")

    def touch_every_file(_: int) -> None:
        for path in root.glob("memory/*.md"):
            path.touch()
        time.sleep(0.05)

    builds = 1 if len(os.listdir(root / "memory")) > 1000 else 3
    search, hook = [muse, "search", peers.QUERY], [muse, "hook", "claude"]
    for command, expect in (("resume", "Start here"), ("todo", "P0")):
        yield Job(
            f"first `{command}`, as in a fresh clone",
            [muse, command],
            builds,
            prepare=clear_caches,
            expect=expect,
        )
    yield Job("first `search`", search, builds, prepare=clear_caches, expect="memory/")
    for command in ("resume", "todo"):
        run([muse, command], root, environment)
    briefed("warming")(0)
    while (root / ".muse/.local/indexing").exists():  # the hook's background process
        time.sleep(0.1)
    yield Job("`--version` (Typer alone)", [muse, "--version"], runs, expect="muse")
    yield Job(
        "`hook … start`",
        [*hook, "start"],
        runs,
        lambda n: payload(f"s{n}", source="startup"),
        expect="Start here",
    )
    for label, prompt in PROMPTS.items():
        yield Job(
            f"`hook … prompt`: {label}",
            [*hook, "prompt"],
            runs,
            prompting(label, prompt),
            briefed(label),
        )
    edit = {"tool_name": "Edit", "tool_input": {"file_path": str(root / "src/importer.py")}}
    yield Job("`hook … edit`", [*hook, "edit"], runs, lambda _: payload("s0", **edit))
    yield Job("`resume`", [muse, "resume", "build"], runs, expect="Start here")
    yield Job("`l0 check`", [muse, "l0", "check"], runs, expect="stale")
    yield Job("`todo`", [muse, "todo"], runs, expect="P0")
    yield Job("`search`", search, runs, expect="memory/")
    also = ["--also", "webhook backoff", "--also", "invoice worker gave up"]
    if "--also" not in run([muse, "search", "--help"], root, environment).output:
        also = []  # a release may be too old for it
    yield Job("`search` with two rewordings", [*search, *also], runs, expect="memory/")
    yield Job("`ask`", [muse, "ask", QUESTION], runs)
    yield Job("`search` just after an edit", search, runs, prepare=edit_a_log, expect="memory/")
    yield Job(
        "`resume` just after an edit",
        [muse, "resume"],
        runs,
        prepare=edit_a_log,
        expect="Start here",
    )
    yield Job(
        "`hook … prompt` just after an edit",
        [*hook, "prompt"],
        runs,
        prompting("a search", PROMPTS["a search"]),
        edit_a_log,
    )
    yield Job(
        "`resume` after every file was touched",
        [muse, "resume"],
        runs,
        prepare=touch_every_file,
        expect="Start here",
    )
    bye = [muse, "bye", "build", "-m", "Tuned it", "--done", "Profiled", "--next", "Tune again"]
    yield Job("`bye`", bye, runs, prepare=new_session, expect="Saved")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--logs", type=int, nargs="+", default=[100, 1000, 10000])
    parser.add_argument("--runs", type=int, default=15)
    parser.add_argument(
        "--peers", action="store_true", help="also qmd and basic-memory, at 1,000 logs"
    )
    parser.add_argument("--release", help="the `muse` of an earlier release, to time beside this")
    parser.add_argument("--only", choices=["speed", "briefs"])
    options = parser.parse_args()
    # Generated elsewhere: a child's peak memory starts from its parent's.
    with TemporaryDirectory() as name, get_context("spawn").Pool(1) as pool:
        scratch = Path(name)
        environment = {"PATH": os.environ["PATH"], "HOME": name, "LANG": "C.UTF-8", "MUSE_NOW": NOW}
        for logs in options.logs if options.only != "briefs" else ():
            programs = [MUSE, *([os.path.abspath(options.release)] if options.release else [])]
            roots = [scratch / f"speed-{logs}-{number}" for number in range(len(programs))]
            pool.starmap(generate, [(root, logs) for root in roots])
            titles = [f"{logs:,} logs", *["Ratio", "Release"][: len(roots)], "Time", "Peak memory"]
            print(f"\n| {' | '.join(titles)} |\n{'|---' * len(titles)}|")
            each = (
                jobs(muse, root, environment, options.runs)
                for muse, root in zip(programs, roots, strict=True)
            )
            for alike in zip(*each, strict=True):
                compare(list(map(Subject, alike, roots)), environment)
            root = roots[0]
            peers.time_grep(root, environment, options.runs)
            if options.peers and logs == 1000:
                peers.time_peers(root, scratch, options.runs)
        if options.only != "speed":
            from benchmarks.briefs import HEADER, report_briefs

            print(f"\n{HEADER}")
            for logs in (*_SMALL_SIZES, *options.logs):
                root = scratch / f"briefs-{logs}"
                report_briefs(MUSE, root, environment, logs, generate(root, logs))


if __name__ == "__main__":
    main()
