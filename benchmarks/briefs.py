"""The brief's tokens against the full load, and the share of must-see facts that it keeps."""

import json
from bisect import bisect_right
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path

from rs_bpe.bpe import openai

from benchmarks.timing import run
from benchmarks.workspaces import TODAY, Planted

BUDGETS = (1200, 2500, 5000)
HEADER = (
    "| Logs | Full load | Budget | Brief | muse | Head of all files | Role file and two days |\n"
    "|---|---|---|---|---|---|---|"
)


def report_briefs(
    muse: str, root: Path, environment: dict[str, str], logs: int, planted: Planted
) -> None:
    """Briefs and baselines are counted with o200k_base, and the full load as muse reports it."""
    count = openai.o200k_base().count
    roles = sorted(root.glob(".muse/*.md"))
    newest = sorted(root.glob("memory/*.md"), reverse=True)[:20]
    two_days = [
        path for age in (0, 1) for path in root.glob(f"memory/{TODAY - timedelta(age)}*.md")
    ]
    baselines = [
        [*sorted(root.glob("*.md")), *roles, *newest],
        [root / ".muse/build.md", *two_days],
    ]
    for budget in BUDGETS:
        brief = json.loads(
            run(
                [muse, "resume", "build", "--budget", str(budget), "--json"], root, environment
            ).output
        )
        size = count(brief["text"])
        texts = [brief["text"], *(_head(paths, size) for paths in baselines)]
        shares = " | ".join(f"{_share(text, planted):.0%}" for text in texts)
        print(
            f"| {logs:,} | {brief['tokens']['full_load']:,} | {budget:,} | {size:,} | {shares} |",
            flush=True,
        )


def _head(paths: Sequence[Path], tokens: int) -> str:
    text = "\n".join(path.read_text("utf-8") for path in paths)[: tokens * 10]
    count = openai.o200k_base().count
    return text[: bisect_right(range(len(text)), tokens, key=lambda end: count(text[:end]))]


def _share(text: str, planted: Planted) -> float:
    facts = [fact for kind in planted for fact in kind]
    return sum(fact in text for fact in facts) / len(facts)
