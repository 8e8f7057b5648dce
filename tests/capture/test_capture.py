"""Digests of sessions that wrote no handoff."""

import json
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from muse_cli.store.homes import slug_of
from tests.capture.samples import CORRECTION, GOAL, NOISE, OUTCOME, SAMPLES, as_lines, claude
from tests.hooks.agent import Agent
from tests.project import YESTERDAY, Project


def saved_by_claude(root, records=None, name="one"):
    home = Project(Path.home())
    lines = as_lines(records or claude(str(root)))
    return str(home.write(f".claude/projects/{slug_of(root)}/{name}.jsonl", lines))


def digests(project, *arguments):
    return [one["text"] for one in project.json("capture", *arguments)["sessions"]]


@pytest.mark.parametrize("sample", SAMPLES)
def test_each_hosts_transcript_gives_the_story_and_no_noise(project, sample):
    lines = as_lines(sample(str(project.root))) + '{"type": "unheard-of"}\n[1]\n{"type": "us'
    (session,) = project.json("capture", str(project.write("../chat.jsonl", lines)))["sessions"]
    text = session["text"]
    assert session["host"] == sample.__name__ and NOISE not in text
    assert all(words in text for words in (GOAL, CORRECTION, "reads tabs", "importer.py"))


def test_past_sessions_are_found_searched_kept_out_of_git_and_added_once(project):
    saved_by_claude(project.root)
    assert len(digests(project)) == 1
    before = project.snapshot()
    project.muse("capture")
    assert project.snapshot() == before and project.git("status", "--porcelain") == ""
    assert "Captured" in project.brief() and GOAL in project.brief()
    assert project.json("search", "pandas")["hits"]


def test_a_forgotten_digest_stays_forgotten(project):
    saved_by_claude(project.root)
    (session,) = project.json("capture")["sessions"]
    project.muse("forget", f"{session['path']}:3")
    assert digests(project) == [] and GOAL not in project.brief()


def test_another_projects_sessions_are_never_read(project, tmp_path):
    other = Project(tmp_path / "shop-two").furnish()
    path = saved_by_claude(other.root)
    assert digests(project) == []
    assert project.json("capture", path, code=1)["error"]["code"] == "other-project"


def test_shared_digests_go_to_the_log_and_off_reads_nothing(project):
    path = saved_by_claude(project.root)
    project.write(".muse/config.toml", 'capture = "off"\n')
    project.muse("capture", code=1)
    Agent(project).fire("end", transcript_path=path)
    assert GOAL not in project.brief()
    project.write(".muse/config.toml", 'capture = "shared"\n')
    project.muse("capture", TZ="UTC")
    assert GOAL in project.read(YESTERDAY)


def test_secrets_and_home_paths_stay_out(project):
    records = claude(str(project.root))
    records[1]["message"]["content"] = f"Use ghp_{'a1B2' * 9} from /Users/someone/keys/deploy.txt"
    (text,) = digests(project, saved_by_claude(project.root, records))
    assert "a1B2" not in text and "someone" not in text and "deploy.txt" in text


@pytest.mark.parametrize("event", ["end", "compact", "crash"])
def test_the_next_brief_has_the_digest_beside_the_handoff(project, event):
    project.muse("bye", "build", "-m", "Written", "--next", "Ship", MUSE_NOW="2026-03-08T10:00")
    project.write(".muse/config.toml", 'default_role = "build"\n')
    path = {"transcript_path": saved_by_claude(project.root)}
    agent = Agent(project)
    agent.fire("start", **path)
    if event != "crash":
        agent.fire(event, **path)
    brief = Agent(project, session="two").context("start")
    assert "Last handoff" in brief and "Written" in brief and brief.count(GOAL) == 1


def test_a_session_that_said_bye_gets_no_digest(project):
    path = {"transcript_path": saved_by_claude(project.root)}
    agent = Agent(project)
    agent.fire("start", **path)
    project.muse("bye", "build", "-m", "Written", "--done", "Tabs", CLAUDE_CODE_SESSION_ID="one")
    agent.fire("end", **path)
    assert GOAL not in project.brief()


def test_quick_questions_do_not_bury_a_days_work(project):
    saved_by_claude(project.root)
    for hour in (11, 12, 13):
        asked = claude(str(project.root))[5] | {"timestamp": f"2026-03-09T{hour}:00:00Z"}
        saved_by_claude(project.root, [asked | {"sessionId": str(hour)}], str(hour))
    project.muse("capture")
    assert GOAL in project.brief()


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory as Linux reports it")
def test_a_large_transcript_costs_little_memory(project):
    *opening, last = claude(str(project.root))
    path = saved_by_claude(project.root, opening)
    with open(path, "a") as transcript:
        transcript.write(json.dumps({"type": "user", "toolUseResult": ""})[:-2])
        transcript.truncate(os.path.getsize(path) + (200 << 20))
        transcript.write(f'"}}\n{as_lines([last])}')
    script = (
        "import atexit, sys; from muse_cli.__main__ import main;"
        "atexit.register(lambda: print(open('/proc/self/status').read(), flush=True)); main()"
    )
    output = project.run([sys.executable, "-c", script, "capture", path, "--json"]).stdout
    assert OUTCOME[:25] in output and int(output.split("VmHWM:")[1].split()[0]) < 100 << 10


@pytest.mark.parametrize(
    "typed",
    [
        "Fix login bug",
        "别用正则",
        "ok but never touch the billing table",
        "Rename the <skill> tag and keep the old files",
        "Add GET /users/me and fix src/pages/home/index.tsx",
    ],
)
def test_what_was_typed_is_kept_as_typed(project, typed):
    records = claude(str(project.root))
    records[5]["message"]["content"] = typed
    (text,) = digests(project, saved_by_claude(project.root, records))
    assert typed in text


@pytest.mark.parametrize(
    ("command", "has_failed"),
    [("muse bye --typo x", True), ("git commit -m 'On muse bye -m'", False)],
)
def test_only_a_bye_that_ran_is_a_handoff(project, command, has_failed):
    *records, last = claude(str(project.root))
    call = {"type": "tool_use", "id": "c", "name": "Bash", "input": {"command": command}}
    result = {"type": "tool_result", "tool_use_id": "c", "is_error": has_failed}
    records += [
        last | {"message": {"content": [call]}},
        records[1] | {"message": {"content": [result]}},
    ]
    assert GOAL in digests(project, saved_by_claude(project.root, records))[0]


def test_a_fork_that_added_nothing_is_saved_once(project):
    for name in ("one", "two"):
        records = [one | {"sessionId": name} for one in claude(str(project.root))]
        saved_by_claude(project.root, records, name)
    assert len(digests(project)) == 1


def test_work_that_was_undone_in_opencode_stays_out(project, tmp_path):
    (tmp_path / "opencode").mkdir()
    with closing(sqlite3.connect(tmp_path / "opencode/opencode.db")) as database, database:
        database.executescript(
            "CREATE TABLE session (id, directory, parent_id, revert);"
            "CREATE TABLE message (id, session_id, data); CREATE TABLE part (message_id, data)"
        )
        session = (str(project.root), json.dumps({"messageID": "m2"}))
        database.execute("INSERT INTO session VALUES ('s', ?, NULL, ?)", session)
        for name, words in (("m1", "Add the CSV importer"), ("m2", "No, delete the exporter")):
            message = json.dumps({"role": "user", "time": {"created": 1773100000000}})
            database.execute("INSERT INTO message VALUES (?, 's', ?)", (name, message))
            part = json.dumps({"type": "text", "text": words})
            database.execute("INSERT INTO part VALUES (?, ?)", (name, part))
    (session,) = project.json("capture", XDG_DATA_HOME=str(tmp_path))["sessions"]
    assert "CSV importer" in session["text"] and "exporter" not in session["text"]


def test_a_fork_does_not_bring_back_what_was_forgotten(project):
    saved_by_claude(project.root)
    (session,) = project.json("capture")["sessions"]
    project.muse("forget", session["path"])
    fork = [{**one, "sessionId": "two"} for one in claude(str(project.root))]
    saved_by_claude(project.root, fork, "two")
    assert digests(project) == []


@pytest.mark.needs("git")
def test_a_digest_outlives_its_worktree(project, tmp_path):
    project.git("worktree", "add", "-q", str(tmp_path / "side"))
    side = Project(tmp_path / "side")
    side.muse("capture", saved_by_claude(side.root))
    assert GOAL in side.brief() and side.git("status", "--porcelain") == ""
    project.git("worktree", "remove", str(side.root))
    assert GOAL in project.brief()


def test_a_handoff_that_was_undone_is_none(project):
    records = claude(str(project.root))
    for command in ("muse bye build -m Done", "muse undo"):
        call = {"type": "tool_use", "name": "Bash", "input": {"command": command}}
        records.append({**records[2], "message": {"content": [call]}})
    (text,) = digests(project, saved_by_claude(project.root, records))
    assert GOAL in text and CORRECTION in text


def test_a_prompt_stays_whole_beside_a_picture_and_while_there_is_room(project):
    records = claude(str(project.root))
    picture = {"type": "image", "source": {"type": "base64", "data": "iVBO" * 1_300_000}}
    records[1]["message"]["content"] = [picture, {"type": "text", "text": GOAL}]
    long = "Я посмотрел результат, в целом всё нормально. " * 4 + "Но не добавляй зависимостей."
    records[5]["message"]["content"] = f"{long} ログは/home/tanaka/a.txt"
    (text,) = digests(project, saved_by_claude(project.root, records))
    assert GOAL in text and long in text and "tanaka" not in text
