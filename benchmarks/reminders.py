"""Measure the per-prompt reminder: when it speaks, what it brings, and how long the hook takes.

    python -m benchmarks.reminders prompts [--held-out] [--failures]
    python -m benchmarks.reminders speed [--logs 1000] [--runs 21]

`prompts` uses the model-labelled prompts in benchmarks/data, on copies of their workspaces.
`speed` pairs each run of the hook with bare starts of Python, so that a busy machine slows both.
docs/reminders.md defines the figures.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import date
from itertools import count
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.recall import DATA, NOW
from benchmarks.workspaces import generate
from muse_cli.actions.hosts.reminder import reminder, reset_reminders
from muse_cli.actions.session.resume import resume
from muse_cli.text.tokens import estimate_tokens
from muse_cli.workspace.discovery import open_workspace

PROMPTS = {
    "nothing to look up": "yes, go on",
    "a search that finds nothing": "center the logo and make the sidebar narrower",
    "a passage recalled": "I saw a zeppelin",
    "common words": "the webhook retry hits a timeout, so add backoff to the queue worker",
    "a pasted log of 50 KB": "why?\n"
    + "".join(f"ERROR worker {n} cache timeout in invoice migration\n" for n in range(1000)),
}


def measure_prompts(folder: Path, split: str, show_failures: bool) -> None:
    """Each prompt is the first of a conversation that has just had its brief."""
    cases = json.loads((DATA / f"prompts-{split}.json").read_text("utf-8"))
    for name in {case["workspace"] for case in cases}:
        shutil.copytree(DATA / name, folder / name)
    silent = recalled = briefed = without_brief = largest = 0
    for number, case in enumerate(cases):
        workspace, role = open_workspace(folder / case["workspace"]), case["role"]
        brief = resume(workspace, role, NOW, opens_session=False)
        reset_reminders(workspace, brief, "briefed")
        text = reminder(workspace, case["prompt"], NOW, role=role, host_id="briefed")
        largest = max(largest, estimate_tokens(text))
        if answer := case["answer"]:
            is_right = answer in text or answer in brief.text
            recalled += answer in text
            briefed += answer in brief.text
            alone = reminder(workspace, case["prompt"], NOW, role=role, host_id=str(number))
            without_brief += answer in alone
        else:
            silent += (is_right := not text)
        if show_failures and not is_right:
            print(f"{case['prompt']}\n{text or '(silent)'}\n")
    related = sum(bool(case["answer"]) for case in cases)
    print(f"unrelated: silent on {silent} of {len(cases) - related}")
    print(f"related, after a brief: recalled {recalled} of {related - briefed} that it lacked")
    print(f"related, with no brief: recalled {without_brief} of {related}")
    print(f"largest reminder: {largest} tokens")


def timed(root: Path, arguments: list[str], payload: object = None) -> float:
    started = time.perf_counter()
    stdin = json.dumps(payload).encode()
    subprocess.run(arguments, cwd=root, input=stdin, stdout=subprocess.PIPE, check=True)
    return time.perf_counter() - started


def measure_speed(root: Path, logs: int, runs: int) -> None:
    generate(root, logs)
    (root / "memory/2020-01-01.md").write_text("- Saw a zeppelin\n")
    # An installed package has its bytecode, whatever this shell says.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    os.environ["PYTHONPYCACHEPREFIX"] = str(root / "bytecode")
    muse = [str(Path(sys.executable).with_name("muse"))]
    git = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"]
    commit = [*git, "commit", "-q", "--allow-empty", "--no-verify", "-m", "Work"]
    for command in ("search", "anything"), ("resume",):
        timed(root, [*muse, *command])
    sessions = map(str, count())

    def report(label: str, prompt: str, prepare: Callable[[], object] = int) -> None:
        payload = {"session_id": next(sessions), "prompt": "hello", "source": "startup"}
        for event in ("start", "prompt"):
            timed(root, [*muse, "hook", "claude", event], payload)
        ratios = []
        for _ in range(runs):
            prepare()
            bare = median(timed(root, [sys.executable, "-c", "pass"]) for _ in range(3))
            hook = timed(root, [*muse, "hook", "claude", "prompt"], payload | {"prompt": prompt})
            ratios.append(hook / bare)
        print(f"{median(ratios):5.1f}x  {label}", flush=True)

    def append(path: str) -> None:
        with open(root / path, "a", encoding="utf-8") as stream:
            stream.write("- One more line\n")

    for label, prompt in PROMPTS.items():
        report(label, prompt)
    usual = PROMPTS["a search that finds nothing"]
    report("just after a commit", usual, lambda: timed(root, commit))
    report("just after a log changed", usual, lambda: append(f"memory/{date.today()}.md"))
    report("just after a role file changed", usual, lambda: append(".muse/build.md"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=("prompts", "speed"))
    parser.add_argument("--held-out", action="store_true")
    parser.add_argument("--failures", action="store_true")
    parser.add_argument("--logs", type=int, default=1000)
    parser.add_argument("--runs", type=int, default=21)
    options = parser.parse_args()
    if options.held_out and options.failures:
        parser.error("held-out prompts give totals only")
    with TemporaryDirectory() as name:
        if options.what == "speed":
            measure_speed(Path(name), options.logs, options.runs)
        else:
            measure_prompts(
                Path(name), "held-out" if options.held_out else "tune", options.failures
            )


if __name__ == "__main__":
    main()
