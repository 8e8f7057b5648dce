"""A seeded part of the fault campaign. `make faults` runs all of it."""

import os
import random

import pytest

from tests.safety.campaign import FAULTS, Trials
from tests.safety.scenarios import SCENARIOS

IS_FULL = bool(os.environ.get("ALL_FAULTS"))
CASES = [(name, "") for name in SCENARIOS]
ON_MOUNTS = ("bye", "todo-done", "remember", "l0-fix", "init", "install-claude", "hook-end")
CASES += [(name, "mounts") for name in (ON_MOUNTS if IS_FULL else ON_MOUNTS[:1])]


@pytest.mark.parametrize(("name", "system"), CASES)
def test_a_fault_at_a_write_step_loses_nothing(forker, tmp_path, record_property, name, system):
    trials = Trials(forker, tmp_path, SCENARIOS[name], system)
    failures = []
    every = IS_FULL and not system
    for fault in FAULTS if every else ("kill", *random.Random(name).sample(FAULTS[1:], 1)):
        for at in trials.places(fault, None if IS_FULL else 1):
            try:
                trials.check(fault, at)
            except AssertionError as error:
                failures.append(f"{fault} at step {at}, {trials.steps[at]}: {error}")
    record_property("faults", dict(trials.injected))
    if failures:
        pytest.fail("\n".join(failures), pytrace=False)
