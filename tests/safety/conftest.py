import os
from collections import Counter

import pytest

from tests.safety.wrapper import Forker


@pytest.fixture(scope="session")
def forker():
    if not hasattr(os, "fork"):
        pytest.skip("needs fork")
    with Forker() as server:
        yield server


def pytest_terminal_summary(terminalreporter):
    """How many faults were injected, of each kind."""
    counts = Counter()
    for outcome in ("passed", "failed"):
        for report in terminalreporter.stats.get(outcome, ()):
            counts.update(dict(report.user_properties).get("faults", {}))
    if counts:
        terminalreporter.line("faults: " + ", ".join(f"{n} {kind}" for kind, n in counts.items()))
