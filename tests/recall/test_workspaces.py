"""Two invented workspaces, with model-labelled questions. They catch a fall; they prove little."""

import json
from pathlib import Path

import pytest

from benchmarks import locomo
from muse_cli.recall.ask import ask
from muse_cli.store.workspace import open_workspace

WORKSPACES = Path(__file__).parent / "workspaces"


@pytest.fixture
def questions(tmp_path):
    listed = json.loads((WORKSPACES / "questions.json").read_text("utf-8"))
    return [(locomo.copy_workspace(WORKSPACES / one["workspace"], tmp_path), one) for one in listed]


def test_search_finds_the_evidence(questions):
    cases = [locomo.as_case(root, one) for root, one in questions if one["evidence"]]
    figures = locomo.measure(cases, locomo.muse_search)
    assert figures.recall_at_1 >= 85 and figures.recall_at_5 >= 94


def test_ask_stops_at_the_layer_that_answers(questions):
    missed = []
    for root, one in questions:
        answer = ask(open_workspace(root), one["question"], locomo.NOW, role=one["role"])
        is_quoted = not one["answer"] or any(one["answer"] in hit.text for hit in answer.hits)
        if answer.layer != one["layer"] or not is_quoted:
            missed.append(one["question"])
    assert len(missed) <= 8, missed
