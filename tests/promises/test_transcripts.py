"""Whole scenarios, word for word. `make transcripts` rewrites them; read the diff."""

import os
from pathlib import Path

import pytest

from tests.promises.transcript import replay

TRANSCRIPTS = sorted((Path(__file__).parent / "transcripts").glob("*.txt"))


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: path.stem)
@pytest.mark.needs("posix")
def test_a_scenario_reads_as_recorded(folder, path):
    recorded = path.read_text("utf-8")
    replayed = replay(folder, recorded)
    if os.environ.get("REWRITE_TRANSCRIPTS"):
        path.write_text(recorded := replayed, "utf-8")
    assert replayed == recorded
