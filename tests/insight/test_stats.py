import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks import tuning
from muse_cli.brief.resume import resume
from muse_cli.insight.pins import mark_kept
from muse_cli.markdown.document import parse
from muse_cli.recall.ask import ask
from muse_cli.recall.counting import count_shown
from muse_cli.recall.show import show
from muse_cli.store import clock, counters

COUNTERS = ".muse/.local/counters.jsonl"
FILLER = "- The worker validates the manifest before it commits anything.\n"
DEPLOYS = f"## Deploys\n\n{FILLER * 12}\nThe staging password rotates each Friday.\n"


@pytest.fixture
def overgrown(project):
    topics = "".join(f"## Topic {n}\n\nAll about number {n}.\n\n{FILLER * 8}\n" for n in range(40))
    project.role("build", body=f"## To do\n\n- [ ] P0 Handle the BOM\n\n{topics}{DEPLOYS}")
    project.write(".muse/config.toml", "budget = 1500\n")
    return project


def work(project, sessions, *refs, role="build", **limits):
    for _ in range(sessions):
        resume(project.open(), role, clock.now(), **limits)
        for ref in refs:
            show(project.open(), ref)


def advice(project, *options):
    return [(one["action"], one["ref"]) for one in project.json("stats", *options)["advice"]]


def test_layers_misses_and_tokens_are_counted_without_any_words(overgrown):
    overgrown.write("memory/2026-03-02.md", "- We chose exponential backoff for retries.\n")
    brief = overgrown.json("resume", "build", MUSE_SESSION="private-id")["tokens"]
    for question in ("what version are we on?", "what is the P0 task?", "backoff", "zanzibar"):
        overgrown.muse("ask", question)
    overgrown.muse("search", "zanzibar")
    overgrown.muse("show", "build#Deploys")
    stats = overgrown.json("stats")
    assert stats["answers"] == {"L0": 1, "L1": 1, "L2": 1, "missed": 1}
    assert stats["fetches"] == {"ask": 4, "search": 1, "search_missed": 1, "show": 1}
    tokens = stats["tokens"]
    assert (tokens["briefs"], tokens["full_load"]) == (brief["used"], brief["full_load"])
    stored = overgrown.read(COUNTERS).lower()
    assert not any(word in stored for word in ("zanzibar", "backoff", "deploys", "private-id"))


def test_a_section_fetched_in_most_sessions_is_pinned_into_the_brief(overgrown):
    path = overgrown.root / ".muse/build.md"
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    work(overgrown, 6, "build#Deploys", "build#Deploys")
    (pin,) = overgrown.json("stats")["advice"]
    size = pin["tokens"]
    assert (pin["resident_cost"], pin["fetched_cost"]) == (size * 6, (size + 500) * 6)
    assert f"resident {size} × 6 sessions = {size * 6:,}" in overgrown.muse("stats").stdout
    before = overgrown.snapshot()
    assert (
        "+## Deploys <!-- muse:keep -->" in overgrown.muse("stats", "--apply", "--dry-run").stdout
    )
    assert overgrown.snapshot() == before
    overgrown.muse("stats", "--apply")
    before[".muse/build.md"] = before[".muse/build.md"].replace(
        b"## Deploys", b"## Deploys <!-- muse:keep -->"
    )
    assert overgrown.snapshot() == before
    assert "rotates each Friday" in overgrown.muse("resume", "build").stdout
    assert overgrown.json("stats", "--apply")["changes"] == []


def test_fetches_by_lines_and_by_question_add_up_though_the_file_shifts(overgrown):
    for session in range(6):
        text = overgrown.read(".muse/build.md").replace("BOM\n", f"BOM\n- [ ] Step {session}\n")
        overgrown.write(".muse/build.md", text)
        last = text.count("\n")
        work(overgrown, 1, *[f".muse/build.md:{last - 2}-{last}"] * (session % 2))
        if session % 2 == 0:
            ask(overgrown.open(), "when does the staging password rotate?", clock.now())
    assert overgrown.json("stats")["advice"][0]["fetching_sessions"] == 6


def test_thin_evidence_gets_no_advice(overgrown):
    work(overgrown, 2, *["build#Deploys"] * 10)
    assert "Too little evidence" in overgrown.muse("stats", "--apply").stdout
    work(overgrown, 4)
    stats = overgrown.json("stats")
    assert (stats["advice"], stats["repeated"][0]["fetches"]) == ([], 20)
    assert "never whether text in the brief was used" in overgrown.muse("stats").stdout


def test_what_is_cheaper_to_fetch_or_already_resident_is_left_alone(overgrown):
    work(overgrown, 3, "build#Topic 39", "build#To do", "build", ".muse/build.md:200-400")
    work(overgrown, 27)
    assert advice(overgrown) == []
    assert advice(overgrown, "--call-tokens", "5000") == [("pin", "build#Topic 39")]


def test_pins_never_crowd_out_the_work_and_what_they_displace_is_named(overgrown):
    work(overgrown, 5, *(f"build#Topic {n}" for n in range(25, 40)))
    applied = overgrown.json("stats", "--apply")
    assert 0 < sum(pin["tokens"] for pin in applied["pinned"]) <= 600
    assert {one["action"] for one in applied["advice"]} == {"no-room"}
    brief = overgrown.muse("resume", "build").stdout
    assert "P0 Handle the BOM" in brief and applied["displaced"]
    assert not any(f"## {ref.partition('#')[2]}\n" in brief for ref in applied["displaced"])


def test_a_hooks_smaller_brief_is_the_one_that_is_tuned(overgrown):
    overgrown.write(".muse/config.toml", "budget = 50000\n")
    work(overgrown, 5, "build#Topic 39", max_bytes=9000)
    assert advice(overgrown) == [("pin", "build#Topic 39")]


def test_a_note_is_to_be_copied_and_history_moved_out_but_neither_is_touched(project):
    project.role("build", body=f"## Rules\n\n{FILLER * 20}\n## Completed\n\n{FILLER * 20}")
    project.write("memory/handbook.md", f"# Handbook\n\n{DEPLOYS}")
    work(project, 5, "memory/handbook.md#Deploys")
    assert advice(project) == [
        ("copy", "memory/handbook.md#Deploys"),
        ("move-out", "build#Completed"),
    ]
    assert project.json("stats", "--apply")["changes"] == []


def test_a_lesson_in_a_long_list_is_pinned_by_itself(overgrown):
    overgrown.write("MEMORIES.md", "# Lessons\n\n- Quokkas need\n  shade.\n" + FILLER * 200)
    work(overgrown, 5, "MEMORIES.md:3-4")
    overgrown.muse("stats", "--apply")
    assert "  shade. <!-- muse:keep -->\n" in overgrown.muse("resume", "build").stdout


def test_sessions_side_by_side_keep_their_own_fetches(overgrown, monkeypatch):
    for number in range(5):
        work(overgrown, 1, host_id=f"build-{number}")
        work(overgrown, 1, role="qa", host_id=f"qa-{number}")
        monkeypatch.setenv("MUSE_SESSION", f"build-{number}")
        show(overgrown.open(), "build#Deploys")
    assert advice(overgrown) == [("pin", "build#Deploys")]
    assert overgrown.json("stats", "--role", "qa")["fetches"]["show"] == 0


@pytest.mark.parametrize(
    ("text", "marked"),
    [("## A ##\n", "## A <!-- muse:keep --> ##\n"), ("C#\n---\n", "C# <!-- muse:keep -->\n---\n")],
)
def test_a_marked_heading_is_still_a_heading(text, marked):
    assert mark_kept(text, parse(text).blocks[0]) == marked


@pytest.mark.parametrize("setting", ["stats = false\n", "stats = false\nbudget = ["])
def test_a_setting_turns_counting_off(project, setting):
    project.write(".muse/config.toml", setting)
    work(project, 1, "build")
    assert not (project.root / COUNTERS).exists()


def test_damaged_counters_fail_nothing_and_reset_deletes_them(project):
    junk = b'\xff\x00\n[1]\n{"kind":"brief","at":1e99}\n{"kind":"show","path":"../x","prints":[1,2,3]}\n{"ki'
    project.write(COUNTERS, junk)
    project.muse("resume", "build")
    assert project.json("stats")["sessions"] == 1
    project.muse("stats", "--reset")
    assert "Nothing counted" in project.muse("stats").stdout
    (project.root / COUNTERS).mkdir()
    project.muse("show", "build")


def test_the_store_is_bounded_and_keeps_the_newest(project):
    workspace = project.open()
    for number in range(12_000):
        count_shown(workspace, "text", ".muse/build.md", number, "text")
    files = (project.root / ".muse/.local").glob("counters*")
    assert sum(map(os.path.getsize, files)) < 2 * counters.MAX_BYTES + 1000
    assert counters.read_counters(workspace)[-1]["line"] == 11_999


def test_commands_at_once_lose_no_count(project):
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda _: project.muse("show", "build"), range(6)))
    assert project.json("stats")["fetches"]["show"] == 6


def test_the_simulation_learns_on_one_stream_and_gains_on_another():
    everything, default, tuned, _ = tuning.simulate(seed=1, sessions=8, skew=2.0)
    assert tuned.fetches < default.fetches
    assert tuned.text < 5500 < everything.text


def test_sections_share_the_call_that_fetched_them_and_empty_ones_get_no_advice(project):
    project.role("qa", body="## Plan\nFuzz it.\n\n## To do\n\n## Rules\nNo flakes.\n")
    work(project, 5, "qa")
    found = project.json("stats")["advice"]
    assert [one["ref"] for one in found] == ["qa#Plan", "qa#Rules"]
    assert sum(one["fetched_cost"] - one["resident_cost"] for one in found) == 5 * 500
