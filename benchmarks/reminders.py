"""Measure the per-prompt reminder: when it speaks, and what it brings.

    python -m benchmarks.reminders [SET] [--failures]

It uses the model-labelled prompts in benchmarks/data, on copies of their workspaces.
docs/reminders.md defines the figures.
"""

import argparse
import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.recall import DATA, NOW
from muse_cli.brief.resume import resume
from muse_cli.recall.reminders.reminder import reminder, reset_reminders
from muse_cli.store.workspace import open_workspace
from muse_cli.text.tokens import estimate_tokens

SETS = {
    "tune": "prompts-tune.json",
    "tune-2": "tune-2/prompts.json",
    "held-out": "prompts-held-out.json",
    "blind": "blind/prompts.json",
}


def measure_prompts(folder: Path, split: str, show_failures: bool) -> None:
    """Each prompt is the first of a conversation that has just had its brief."""
    listing = DATA / SETS[split]
    cases = json.loads(listing.read_text("utf-8"))
    for name in {case["workspace"] for case in cases}:
        shutil.copytree(listing.parent / name, folder / name)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("set", nargs="?", choices=SETS, default="tune")
    parser.add_argument("--failures", action="store_true")
    options = parser.parse_args()
    if options.failures and not options.set.startswith("tune"):
        parser.error(f"the {options.set} set gives totals only")
    with TemporaryDirectory() as name:
        measure_prompts(Path(name), options.set, options.failures)


if __name__ == "__main__":
    main()
