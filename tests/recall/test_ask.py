"""Which layer answers, and what is quoted."""

from datetime import datetime

import pytest

from muse_cli.recall.ask import ask
from muse_cli.recall.render import answer_text
from tests.project import NOW

BUILD = """## Current state
The importer runs on Python 3.12.

## To-do
- [ ] P1 Write the export guide
- [ ] P0 Handle the BOM
- [x] P0 Parse quoted fields

## Conventions
- Sessions are cached in Redis.
"""
QA = "- [ ] P0 Fuzz the reader\n\n📡 **S1→BUILD**: 🟡 **Number the rows**\n"
LOG = """## [build] Uploads (10:00)

### Decisions
- Retry uploads three times

### Next steps
- [ ] Benchmark the parser
- [ ] Rename the bucket
"""


@pytest.fixture
def shop(project):
    project.role("build", "v1.0.0 | ship importer | blocked on the vendor key", BUILD)
    project.role("qa", "v1.0.0 | verify importer | QA PASS", QA)
    project.write("memory/2026-03-04.md", LOG)
    project.write("memory/2026-03-09.md", "## [build] Storage\n- [x] Rename the bucket\n")
    return project


def answer(project, question, role=None):
    return ask(project.open(), question, datetime.fromisoformat(NOW), role=role)


@pytest.mark.parametrize(
    ("question", "layer", "quoted"),
    [
        ("what version are we on?", "L0", "v1.0.0"),
        ("现在是什么版本", "L0", "v1.0.0"),
        ("any blockers?", "L0", "vendor key"),
        ("is QA passing?", "L0", "QA PASS"),
        ("are the tests passing?", "L0", "v1.0.0"),
        ("what is the P0 task?", "L1", "Handle the BOM"),
        ("what should I do next?", "L1", "Handle the BOM"),
        ("which Python version do we use?", "L1", "3.12"),
        ("is there a task about the parser?", "L1", "Benchmark"),
        ("what are the conventions?", "L1", "Sessions are cached"),
        ("where did I leave off?", "L1", "The importer runs"),
        ("any directives waiting for me?", "L1", "Number the rows"),
        ("did another role send me a directive?", "L1", "Number the rows"),
        ("I'm profiling a sluggish dashboard, so where are sessions cached?", "L1", "Redis"),
        ("what did we decide?", "L2", "three times"),
        ("what are qa's open tasks?", "L2", "Fuzz the reader"),
        ("what did we decide about retries last week?", "L2", "three times"),
        ("what happened yesterday?", "L2", "Rename the bucket"),
        ("what changed since yesterday?", "L2", "Rename the bucket"),
        ("what did we do last session?", "L2", "Storage"),
        ("上次做了什么", "L2", "Storage"),
    ],
)
def test_stops_at_the_cheapest_layer(shop, question, layer, quoted):
    found = answer(shop, question)
    assert found.layer == layer
    assert quoted in found.hits[0].text
    assert f"from {layer}" in answer_text(found)


def test_only_open_items_of_the_priority_are_quoted(shop):
    assert [hit.text for hit in answer(shop, "P0 tasks").hits] == ["- [ ] P0 Handle the BOM"]
    assert "bucket" not in answer_text(answer(shop, "what are my open tasks?"))


def test_a_role_or_the_project_may_be_called_by_a_title(shop):
    shop.write(".muse/art.md", "<!-- L0: v1.0.0 | 画图标 | 外包延期 -->\n# 美术\n")
    shop.write(".muse/ops.md", "<!-- L0: v1.0.0 | tidy | fine -->\n# Ops of Shopkit\n")
    assert [hit.path for hit in answer(shop, "美术进展如何").hits] == [".muse/art.md"]
    assert answer(shop, "which version is shopkit at?").layer == "L0"


def test_another_roles_file_is_deep_memory(shop):
    assert answer(shop, "where are sessions cached?").layer == "L1"
    assert answer(shop, "where are sessions cached?", role="qa").layer == "L2"


@pytest.mark.parametrize(
    "question",
    [
        "what did we decide about GraphQL?",
        "which version of React do we use?",
        "is the importer certified for medical devices in Japan?",
        "where is the Datadog bucket?",
        "what did we decide about upload quotas and tariffs?",
        "importer IMP-999",
        "what is it?",
        "???",
    ],
)
def test_says_when_nothing_answers(shop, question):
    found = answer(shop, question)
    assert (found.layer, found.hits) == (None, [])
    assert answer_text(found).startswith(("Nothing in the memory answers", "Not sure."))


def test_a_stale_status_line_comes_with_its_warning(shop):
    assert answer(shop, "what version are we on?").stale == []
    shop.git("tag", "v1.1.0")
    warning = "⚠️ L0 stale: build.md says v1.0.0 but latest tag is v1.1.0"
    assert warning in answer_text(answer(shop, "what version are we on?"))


def test_a_newer_decision_on_the_same_matter_is_added(shop):
    shop.write("memory/2026-03-10.md", "### Decisions\n- Retry uploads until they succeed\n")
    text = answer_text(answer(shop, "what did we decide about upload retries last week?"))
    assert text.index("three times") < text.index("until they succeed")


def test_a_reversal_is_added_though_it_shares_no_word_with_the_question(shop):
    shop.write("memory/2026-01-12.md", "## Decisions\n- Store the session JWT in localStorage.\n")
    shop.write("memory/2026-02-03.md", "## Decisions\n- Switched sessions from JWT to cookies.\n")
    old, new = answer(shop, "do we use localStorage?").hits
    assert (old.date, new.date, new.state) == ("2026-01-12", "2026-02-03", "newer")


@pytest.mark.parametrize("question", ["what is the P0 task?", "what directives are waiting?"])
def test_no_other_text_stands_in_for_work_that_is_not_there(project, question):
    project.role(
        "build", body="- The dashboard lists waiting directives\n- [x] P0 The first task\n"
    )
    project.role("qa", body="- Define each task, and fail it on any P0\n")
    assert answer(project, question).layer is None


def test_a_logged_decision_is_added_to_the_role_files_answer(shop):
    shop.write("memory/2026-03-10.md", "### Decisions\n- Sessions are now cached in Postgres\n")
    found = answer(shop, "where are sessions cached?")
    assert [(hit.layer, hit.state) for hit in found.hits] == [("L1", ""), ("L2", "newer")]


def test_a_workspace_without_roles_answers_from_its_logs(folder):
    folder.write(".muse/paths.md", "")
    folder.write("memory/2026-03-04.md", LOG)
    assert answer(folder, "how often do we retry uploads?").layer == "L2"


def test_an_empty_section_or_the_projects_version_is_no_answer(project):
    project.role("build", body="## To do\n")
    project.write("memory/2026-03-04.md", "- We use Wix for the blog\n")
    assert answer(project, "what are the next steps?").layer is None
    assert answer(project, "what version of Wix do we use?").layer != "L0"


@pytest.mark.parametrize(
    ("label", "question"),
    [
        ("Отклонено:", "что мы отклонили?"),
        ("## 否决", "我们否决了什么？"),
        ("Decided against:", "what did we reject?"),
    ],
)
def test_a_question_for_the_rejections_gets_the_list(project, label, question):
    project.write("memory/2026-03-09.md", f"# Day\n\n{label}\n- Kafka\n")
    assert "Kafka" in project.json("ask", question)["hits"][0]["text"]


@pytest.mark.parametrize(
    "question",
    [
        "what did qa do yesterday?",
        "what did qa find about the login?",
        "is anything blocking the login?",
    ],
)
def test_words_in_common_are_no_answer(project, question):
    project.muse("bye", "qa", "--done", "Checked the mails", MUSE_NOW="2026-02-01T10:00")
    project.muse("bye", "build", "--done", "Added rate limiting to the login")
    assert project.json("ask", question)["hits"] == []


@pytest.mark.parametrize("title", ["Blockers", "Problems", "决策", "Решения"])
def test_a_sections_lines_are_found_by_its_title_as_typed(project, title):
    project.write("memory/2026-03-09.md", f"# Day\n\n## {title}\n- Kafka\n")
    assert "- Kafka" in [one["text"] for one in project.json("search", title)["hits"]]
