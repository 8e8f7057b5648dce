"""`make fuzz`: random Markdown against every property, then a hunt for quadratic time."""

import argparse
import gc
import time
from random import Random

from tests.memory.fuzzing import FRAGMENTS, LEADS, MARKS, PROPERTIES, READERS, random_markdown

SMALL = 6_000  # characters
GROWTH = 8
WORST_RATIO = 3 * GROWTH  # linear time gives GROWTH, and quadratic its square
OPENINGS = ["", "- ", "- [ ] ", "- [ ] <!-- -->", "## ", "## Next\n- a\n", "<!-- L0: ", "- ~~a"]
OPENINGS += ["📡 S7→QA 🟡 ", "S7→QA\n", "|a|b|\n|-|-|\n", "- Branch: ", "## Current state\n"]


def failure(check, text):
    try:
        check(text)
    except Exception as error:
        return type(error)
    return None


def shrink(check, text):
    """A shorter text that fails in the same way."""
    kind = failure(check, text)
    for size in (32, 8, 3, 2, 1, 1):
        for start in reversed(range(0, len(text), size)):
            if failure(check, shorter := text[:start] + text[start + size :]) is kind:
                text = shorter
    return text


def check_properties(random, seconds):
    deadline, texts, faults = time.monotonic() + seconds, 0, set()
    while time.monotonic() < deadline:
        text = random_markdown(random)
        texts += 1
        for check in PROPERTIES:
            if kind := failure(check, text):
                faults.add(f"{check.__name__}: {kind.__name__} on {shrink(check, text)!r}")
    return f"{texts:,} random texts", faults


def seconds_for(reader, opening, unit, size):
    text = opening + unit * (size // len(unit)) + "x"
    gc.collect(0)
    started = time.process_time()
    reader(text)
    return time.process_time() - started


def grows_too_fast(reader, opening, unit):
    small = seconds_for(reader, opening, unit, SMALL)
    if small < 0.004:  # quadratic time would show by now
        return False
    return all(
        seconds_for(reader, opening, unit, SMALL * GROWTH) > WORST_RATIO * small for _ in range(2)
    )


def check_scaling(random, seconds):
    """Each text is an opening and then one short unit, many times over."""
    deadline, shapes, faults = time.monotonic() + seconds, 0, set()
    while time.monotonic() < deadline:
        unit = "".join(random.choices(FRAGMENTS, k=random.choice([1, 1, 2, 3])))
        if random.random() < 0.25:
            unit = f"{random.choice(LEADS)}{random.choice(['', *MARKS])}{unit}\n"
        opening = random.choice(OPENINGS)
        shapes += 1
        for reader in READERS:
            if grows_too_fast(reader, opening, unit):
                faults.add(f"{reader.__name__} is slow on {opening!r} + {unit!r} * n")
    return f"{shapes:,} repeated shapes", faults


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120, help="for each of the two parts")
    parser.add_argument("--seed", type=int, default=time.time_ns() % 10**6)
    options = parser.parse_args()
    print(f"seed {options.seed}")
    failed = False
    for part in (check_properties, check_scaling):
        tried, faults = part(Random(options.seed), options.seconds)
        print(f"{tried}: {len(faults)} faults", *sorted(faults), sep="\n  ", flush=True)
        failed = failed or bool(faults)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
