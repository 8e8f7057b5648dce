"""Simulate whether `muse stats --apply` saves tokens and fetches.

    python -m benchmarks.tuning [--seeds N] [--skew S] [--call-tokens N] [--in-notes SHARE]

No model takes part. A scripted agent starts each session with the real `resume`, and runs the real
`ask` (then `show`, if that missed) for each fact that it has not been sent yet. Pins are learned
on one stream of questions and measured on another.
"""

import argparse
import os
import random
from datetime import datetime, timedelta
from itertools import product
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from muse_cli.brief.resume import resume
from muse_cli.insight.stats import apply_advice, reset_counters, stats
from muse_cli.insight.tuning import CALL_TOKENS
from muse_cli.recall.ask import Answer, ask
from muse_cli.recall.counting import count_hits
from muse_cli.recall.render import answer_text
from muse_cli.recall.show import show
from muse_cli.store.counters import count_brief
from muse_cli.store.host_session import HOST_SESSION_VARIABLES
from muse_cli.store.workspace import open_workspace
from muse_cli.text.tokens import estimate_tokens

NOW = datetime(2026, 3, 20, 10, 0).astimezone()
ROLE = "build"
QUESTIONS_PER_SESSION = 6
LOG_DAYS = 60
POLICIES = ("load everything", "default", "tuned once", "tuned twice")

_AREAS = (
    "billing search catalog checkout invoice shipping refund coupon profile ledger review stock"
)
_PARTS = "cache queue exporter scheduler webhook gateway migration throttle archive sampler"
_SETTINGS = ("timeout", "batch size", "retry limit", "port", "pool size")
_SUBJECTS = (
    "The worker",
    "Each request",
    "The nightly job",
    "Staging",
    "A failed run",
    "The client",
)
_VERBS = ("reads", "validates", "replays", "compresses", "rotates", "signs", "skips", "counts")
_OBJECTS = ("old records", "the manifest", "partial uploads", "its own output", "the audit trail")
_CLAUSES = (
    "before it commits",
    "once an hour",
    "unless it is paused",
    "after a restart",
    "in order",
)


class Topic(NamedTuple):
    ref: str
    question: str
    fact: str  # the one sentence that answers it


class Cost(NamedTuple):
    """Means for a session."""

    text: float  # tokens of the brief and of what was fetched
    fetches: float
    pins: float = 0

    def total(self, call_tokens: int) -> float:
        return self.text + self.fetches * call_tokens


def sentences(chance: random.Random, fewest: int, most: int) -> str:
    words = (_SUBJECTS, _VERBS, _OBJECTS, _CLAUSES)
    number = chance.randint(fewest, most)
    return "".join(f"- {' '.join(map(chance.choice, words))}.\n" for _ in range(number))


def finished_sprints(chance: random.Random, number: int) -> str:
    return "".join(
        f"## Sprint {n} (completed)\n\n{sentences(chance, 8, 16)}\n" for n in range(number)
    )


def build_workspace(root: Path, chance: random.Random, in_notes: float) -> list[Topic]:
    """A role file that has outgrown the brief, two other roles, a note, and two months of logs."""

    def role_file(name: str, sprints: int, reference: str = "") -> str:
        work = "".join(f"- [ ] P1 Finish step {step} of the {name} plan\n" for step in range(8))
        return (
            f"<!-- L0: v1.0.0 | P1 the {name} plan | healthy -->\n# {name}\n\n"
            f"## Current state\n\n{sentences(chance, 5, 5)}\n## To do\n\n{work}\n"
            f"{reference}{finished_sprints(chance, sprints)}"
        )

    names = [" ".join(pair) for pair in product(_AREAS.split(), _PARTS.split())]
    chance.shuffle(names)
    topics, sections = [], {ROLE: "", "memory/handbook.md": ""}
    for number, name in enumerate(names):
        setting = chance.choice(_SETTINGS)
        fact = f"The {setting} of the {name} is {1000 + number}."
        home = "memory/handbook.md" if chance.random() < in_notes else ROLE
        body = f"{sentences(chance, 2, 8)}- {fact}\n{sentences(chance, 2, 8)}"
        sections[home] += f"## {name.capitalize()}\n\n{body}\n"
        topics.append(Topic(f"{home}#{name}", f"what is the {setting} of the {name}?", fact))
    files = {
        "AGENTS.md": f"# Shop\n\n{sentences(chance, 30, 30)}",
        f".muse/{ROLE}.md": role_file(ROLE, 30, sections[ROLE]),
        ".muse/qa.md": role_file("qa", 20),
        ".muse/ops.md": role_file("ops", 20),
        "memory/handbook.md": f"# Handbook\n\n{sections['memory/handbook.md']}",
    }
    for ago in range(1, LOG_DAYS + 1):
        entry = f"## [{ROLE}] Day {ago} (17:00)\n\n### Completed\n{sentences(chance, 10, 20)}"
        files[f"memory/{NOW - timedelta(ago):%Y-%m-%d}.md"] = entry
    for path, text in files.items():
        (root / path).parent.mkdir(exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    chance.shuffle(topics)  # how often a topic is asked for has nothing to do with its place
    return topics


def stream(
    topics: list[Topic], sessions: int, skew: float, chance: random.Random
) -> list[list[Topic]]:
    """The topic of rank r is asked for in proportion to 1 / r ** skew."""
    weights = [1 / rank**skew for rank in range(1, len(topics) + 1)]
    return [chance.choices(topics, weights, k=QUESTIONS_PER_SESSION) for _ in range(sessions)]


class Agent:
    """A repeated command would give the same result, so it is counted again but not run again."""

    def __init__(self, root: Path) -> None:
        self._workspace = open_workspace(root)
        self._answers: dict[Topic, Answer] = {}

    def replay(self, sessions: list[list[Topic]], *, everything: bool = False) -> Cost:
        brief = resume(self._workspace, ROLE, NOW, full=everything, opens_session=False)
        tokens = len(sessions) * (brief.tokens.full_load if everything else brief.tokens.used)
        fetches = 0
        for questions in sessions:
            count_brief(self._workspace, ROLE, "", brief.tokens, None, ())
            seen = brief.text
            for topic, fetch in product(questions, (self._ask, self._show)):
                if topic.fact not in seen:
                    text = fetch(topic)
                    seen += text
                    tokens += estimate_tokens(text)
                    fetches += 1
            assert all(topic.fact in seen for topic in questions)
        return Cost(tokens / len(sessions), fetches / len(sessions))

    def _ask(self, topic: Topic) -> str:
        if answer := self._answers.get(topic):
            count_hits(self._workspace, "ask", answer.hits, ROLE, answer.layer)
        else:
            answer = self._answers[topic] = ask(self._workspace, topic.question, NOW, role=ROLE)
        return answer_text(answer)

    def _show(self, topic: Topic) -> str:
        return show(self._workspace, topic.ref).text


def simulate(
    seed: int, sessions: int, skew: float, call_tokens: int = CALL_TOKENS, in_notes: float = 0.0
) -> list[Cost]:
    """One cost for each of POLICIES."""
    chance = random.Random(seed)
    with TemporaryDirectory() as folder:
        root = Path(folder)
        topics = build_workspace(root, chance, in_notes)
        agent = Agent(root)
        earlier, later, meanwhile = (stream(topics, sessions, skew, chance) for _ in range(3))

        def measure(*, everything: bool = False) -> Cost:
            cost = agent.replay(later, everything=everything)
            reset_counters(open_workspace(root))  # nothing is learned from the measured stream
            return cost

        def tune(questions: list[list[Topic]]) -> int:
            agent.replay(questions)
            learned = stats(open_workspace(root), NOW, call_tokens=call_tokens)
            return len(apply_advice(open_workspace(root), learned, NOW).pinned)

        costs = [measure(everything=True), measure()]
        pins = tune(earlier)
        costs.append(measure()._replace(pins=pins))
        pins += tune(meanwhile)
        return [*costs, measure()._replace(pins=pins)]


def print_table(outcomes: list[list[Cost]], call_tokens: int) -> None:
    by_policy = list(zip(*outcomes, strict=True))
    means = [Cost(*map(fmean, zip(*costs, strict=True))) for costs in by_policy]
    print("a session           text  fetches  with calls  saving  pins  fewer fetches (by seed)")
    for policy, cost, costs in zip(POLICIES, means, by_policy, strict=True):
        total = cost.total(call_tokens)
        row = f"{policy:16}{cost.text:8,.0f}{cost.fetches:9.2f}{total:12,.0f}"
        row += f"{means[0].total(call_tokens) / total:7.1f}x{cost.pins:6.1f}"
        if policy.startswith("tuned"):
            pairs = zip(costs, by_policy[1], strict=True)
            fewer = [1 - tuned.fetches / default.fetches for tuned, default in pairs]
            row += f"  {1 - cost.fetches / means[1].fetches:.0%}"
            row += f" ({min(fewer):.0%} to {max(fewer):.0%})"
        print(row)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--sessions", type=int, default=50, help="in each stream")
    parser.add_argument("--skew", type=float, default=1.0, help="the Zipf exponent")
    parser.add_argument("--call-tokens", type=int, default=CALL_TOKENS)
    parser.add_argument(
        "--in-notes", type=float, default=0.0, help="the share of topics outside the role file"
    )
    options = parser.parse_args()
    for name in ("MUSE_NOW", *HOST_SESSION_VARIABLES):
        os.environ.pop(name, None)
    settings = (options.sessions, options.skew, options.call_tokens, options.in_notes)
    print_table([simulate(seed, *settings) for seed in range(options.seeds)], options.call_tokens)


if __name__ == "__main__":
    main()
