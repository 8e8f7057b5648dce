"""Measure the token estimate against o200k_base, or refit its cost tables.

    python -m benchmarks.tokens FOLDER...
    python -m benchmarks.tokens --refit FOLDER...

Each folder holds the UTF-8 `.md` and `.txt` files of one language or kind of text. `--refit`
prints tables to paste into muse_cli/text/tokens.py; measure them on other files than it saw.
Needs `rs-bpe`, which ships the vocabulary.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib import import_module
from itertools import accumulate, cycle
from pathlib import Path
from statistics import fmean

from muse_cli.text.tokens import SCALE, class_pairs, counted_bytes, estimate_tokens, surcharge

Count = Callable[[str], int]
Split = Callable[[str], list[bytes]]

MEASURED_SIZES = (300, 600, 1200, 300, 2500, 600, 5000)
# Small chunks differ more from each other, which tells the costs apart.
FITTED_SIZES = (60, 150, 400, 1000)
PAIRS, LEADS = 256, 64
HAN_AFTER_HAN = class_pairs("漢字".encode())[1]
# How hard each cost is pulled to its first guess. With less, costs cancel each other out in ways
# that suit the fitted text and go wrong on short or unusual lines.
PRIOR_STRENGTH = 2e-3


def chunks(folder: Path, sizes: Sequence[int], count: Count) -> Iterator[tuple[str, int]]:
    """Yield runs of whole lines of about the given sizes, each with its true token count."""
    targets = cycle(sizes)
    target = next(targets)
    for path in sorted(folder.rglob("*")):
        if path.suffix not in (".md", ".txt") or not path.is_file():
            continue
        text, size = "", 0
        for line in path.read_text("utf-8", "replace").splitlines(keepends=True):
            text += line
            size += count(line)
            if size >= target:
                yield text, count(text)
                text, size, target = "", 0, next(targets)
        if size >= min(sizes):
            yield text, count(text)


def measure(folders: Sequence[Path], count: Count) -> None:
    """Print a Markdown table of relative errors. A positive bias is an overestimate."""
    print("| Folder | Chunks | Mean error | Bias | Within 10% | Worst |")
    print("|---|---|---|---|---|---|")
    for folder in folders:
        errors = [
            estimate_tokens(text) / true - 1 for text, true in chunks(folder, MEASURED_SIZES, count)
        ]
        if not errors:
            raise SystemExit(f"{folder}: no .md or .txt file of {min(MEASURED_SIZES)} tokens")
        print(
            f"| {folder.name} | {len(errors)} | {fmean(map(abs, errors)):.1%} "
            f"| {fmean(errors):+.1%} | {fmean(abs(error) <= 0.1 for error in errors):.0%} "
            f"| {max(errors, key=abs):+.0%} |"
        )


def features(text: str) -> list[tuple[int, int]]:
    """Return how often the text pays each cost, by index into the two tables joined."""
    data = counted_bytes(text)
    found = Counter(class_pairs(data))
    found.update(PAIRS + byte - 0xC0 for byte in data if byte >= 0xC0)
    return sorted(found.items())


def first_guess(texts: Sequence[str], split: Split) -> list[float]:
    """Return, for each pair of classes, how many tokens start in its character on average."""
    # One imagined sighting of each pair makes a pair that never occurs cost a whole token.
    seen, starts = [1] * PAIRS, [1] * PAIRS
    for text in texts:
        data = text.encode()
        pairs = class_pairs(data)
        for pair in pairs:
            seen[pair] += 1
        characters = list(accumulate(not 0x80 <= byte < 0xC0 for byte in data))
        offset = 0
        for token in split(text):
            starts[pairs[characters[offset] - 1]] += 1
            offset += len(token)
    leads = {byte for text in texts for byte in text.encode()}
    # A script that the texts lack is probably rare in the vocabulary too.
    extras = [0.0 if 0xC0 + lead in leads else 0.6 for lead in range(LEADS)]
    return [started / times for started, times in zip(starts, seen, strict=True)] + extras


def refit(folders: Sequence[Path], count: Count, split: Split) -> list[int]:
    """Return the costs with the least squared relative error that each fit in a byte."""
    size = PAIRS + LEADS
    gram = [[0.0] * size for _ in range(size)]
    goal = [0.0] * size
    texts = []
    for folder in folders:
        samples = list(chunks(folder, FITTED_SIZES, count))
        for text, true in samples:
            texts.append(text)
            # The square root lets a large folder count for more without drowning a small one.
            weight = len(samples) ** -0.5 * min(1.0, true / 400)
            shares = [(index, times / true) for index, times in features(text)]
            rest = 1 - surcharge(text, counted_bytes(text)) / SCALE / true
            for index, share in shares:
                row, weighted = gram[index], weight * share
                goal[index] += weighted * rest
                for other, other_share in shares:
                    row[other] += weighted * other_share
    costs = first_guess(texts, split)
    for index, prior in enumerate(costs):
        gram[index][index] += PRIOR_STRENGTH
        goal[index] += PRIOR_STRENGTH * prior

    # Coordinate descent. The last sweeps round, so that costs make up for each other's rounding.
    for sweeps_left in range(500, 0, -1):
        for index, row in enumerate(gram):
            slope = goal[index] - sum(map(float.__mul__, row, costs))
            cost = min(255 / SCALE, max(floor(index), costs[index] + slope / row[index]))
            costs[index] = round(cost * SCALE) / SCALE if sweeps_left <= 10 else cost
    return [round(cost * SCALE) for cost in costs]


def floor(index: int) -> float:
    """Return the least that a cost may be."""
    if index == HAN_AFTER_HAN:
        # Left free, the fit makes some Han cheap because they form common words in its text,
        # and then counts names and lists, at a token a character, by half.
        return 0.7
    # No character is free, or a long run of it would fit in any budget.
    return 1 / SCALE if index < PAIRS else 0.0


def print_table(name: str, costs: Sequence[int]) -> None:
    print(f"{name} = bytes((")
    for start in range(0, len(costs), 16):
        print("   " + "".join(f"{cost:4}," for cost in costs[start : start + 16]))
    print("))")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folders", nargs="+", type=Path, metavar="FOLDER")
    parser.add_argument("--refit", action="store_true", help="print new cost tables")
    args = parser.parse_args()
    for folder in args.folders:
        if not folder.is_dir():
            parser.error(f"{folder} is not a folder")
    # Imported by name because the package has no usable type stubs.
    tokenizer = import_module("rs_bpe.bpe").openai.o200k_base()
    count: Count = tokenizer.count
    decode = cache(lambda token: bytes(tokenizer.bpe().decode_tokens([token])))
    if args.refit:
        costs = refit(args.folders, count, lambda text: [*map(decode, tokenizer.encode(text))])
        print_table("PAIR_COSTS", costs[:PAIRS])
        print_table("LEAD_COSTS", costs[PAIRS:])
    else:
        measure(args.folders, count)


if __name__ == "__main__":
    main()
