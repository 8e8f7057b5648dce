"""Every command that writes, on a workspace where it has several files to change."""

import json
import shlex
from collections.abc import Callable
from typing import NamedTuple

from muse_cli.memory.items import item_id, item_key
from muse_cli.memory.statements import statement_id

HOOK_INPUT = '{"session_id": "one", "source": "startup"}'
BOM = item_id("build", item_key("Handle the BOM", ()))
LEDGER = item_id("build", item_key("Reconcile the ledger", ()))
BUILD = """## Current state
Quoted fields parse, semicolons don't.

## To do
- [ ] P0 Handle the BOM
- [x] Benchmark the reader

## Directives
📡 **S1→QA**: 🟡 **Verify the importer**

📡 **S2→ALL**: 🟡 **Freeze the schema**

📡 **S3→QA**: 🟡 **Smoke the exporter**
"""


def furnish(project):
    project.git("init", "-q", "--template=")
    project.role("build", "v0.9.0 | handwritten priorities | wobbly", BUILD)
    project.role(
        "qa",
        "v0.9.0 | " + "lengthy " * 20 + "tailword",
        "📡 **S1→QA**: 🟡 (received) **Verify the importer**\n",
    )
    project.write(
        "memory/2026-03-02.md",
        "## [build] Monday\n- [ ] Handle the BOM\n- [ ] Reconcile the ledger\n### Decisions\n- Use the csv module\n",
    )
    project.write(
        "memory/2026-03-03.md",
        "## [build] Tuesday\n- [ ] Reconcile the ledger\n- [x] Benchmark the reader\n",
    )
    project.write("MEMORIES.md", "# Memories\n\n- Use the csv module\n")
    project.write(".muse/config.toml", 'default_role = "build"\n')
    project.commit("Start")
    project.git("tag", "v1.0.0")


def _at_work(project, muse):
    muse("hook claude start")
    project.write("importer.py", "pass\n")


def _checkpointed_yesterday(project, muse):
    _at_work(project, muse)
    muse("hook claude compact")
    (project.root / "memory/2026-03-10.md").rename(project.root / "memory/2026-03-09.md")


def _old_history(project, _):
    done = "".join(f"- [x] Finished chore{n} with all of its many tests\n" for n in range(220))
    project.role("build", body=f"{BUILD}\n## Done\n{done}")
    project.write(
        "memory/2025-01-01.md", "## Ancient\n- [ ] Carry me forward\n- [ ] Closed later\n"
    )
    project.write(
        "memory/2025/2025-01-02.md", "## Older\n- [x] Closed later\n- [ ] P1 Carry me too\n"
    )
    project.write(
        "memory/2025-01-03.md", "## Bygone\n- [ ] Carry me forward\nUnrepeatable prose.\n"
    )
    for day in range(1, 8):
        project.write(f"memory/2026-02-2{day}.md", "## Recent\nwords\n")


def _nearly_full_archive(project, muse):
    _old_history(project, muse)
    project.write(".muse/archive/build.md", ("x" * 999 + "\n") * 499 + "y" * 900 + "\n")


def _secrets(project, _):
    for path in ("memory/2026-03-04.md", "memory/keys.md"):
        project.write(path, f"Deploy with ghp_{'a1B2' * 9} today\n")


def _no_workspace(project, _):
    project.git("rm", "-qr", ".muse")


def _own_hook(project, _):
    project.write(".git/hooks/pre-commit", "#!/usr/bin/env python3\nprint('mine')\n").chmod(0o755)


def _own_settings(project, _):
    project.write(".claude/settings.json", '{\n  "model": "chosen",\n  "hooks": {}\n}\n')
    project.write("CLAUDE.md", "# Rules\nBe terse.\n")


def _installed(target, before):
    return lambda project, muse: (before(project, muse), muse(f"install {target}"))


def _after(command):
    return lambda _, muse: muse(command)


def _transcript(project, _):
    said = {"type": "user", "sessionId": "one", "message": {"content": "Parse semicolons too"}}
    project.write("../chat.jsonl", json.dumps({**said, "timestamp": "2026-03-09T10:00:00Z"}))


def _often_fetched(project, muse):
    filler = "- The worker validates the manifest before it commits anything.\n" * 8
    topics = "".join(f"## Topic {n}\n\nAll about {n}.\n\n{filler}\n" for n in range(20))
    project.role("build", body=f"{topics}## Release\n\n{filler}\nSign the wheel.\n")
    for number in range(5):
        muse("resume build --budget 1200", session=str(number))
        muse("show build#Release", session=str(number))


class Scenario(NamedTuple):
    command: str
    prepare: Callable = lambda project, muse: None
    refuses_repeat: bool = False
    moves: str = ""  # a file that is renamed, and so is briefly away
    may_leave_folders: bool = False
    follows: str = ""  # a command that runs in each copy, as its record is good in no other

    @property
    def arguments(self):
        return shlex.split(self.command)


_HANDOFF = "-m Importer --decision 'Stream rows' --next 'Benchmark the reader' --state 'Semicolons parse.' --priority 'ship it'"

SCENARIOS = {
    "bye": Scenario(f"bye build {_HANDOFF} --done {BOM} --done {LEDGER}", _at_work),
    "bye-words": Scenario("bye build --done 'Handle the BOM' --done 'Reconcile the ledger'"),
    "bye-commit": Scenario(f"bye build {_HANDOFF} --done 'Reconcile the ledger' --commit", _at_work),
    "bye-bare": Scenario("bye build", _at_work),
    "bye-checkpoint": Scenario("bye build -m Over --done Parsing --commit", _checkpointed_yesterday),
    "note": Scenario("note 'Halfway there' --role build"),
    "note-done": Scenario(f"note {LEDGER} --kind done --role build"),
    "note-supersedes": Scenario(f"note 'Use polars' --supersedes {statement_id('Use the csv module')} --role build"),
    "remember": Scenario("remember 'Use polars' --supersedes 'Use the csv module'"),
    "todo-add": Scenario("todo add 'Benchmark the reader' --role build"),
    "todo-done": Scenario(f"todo done {BOM} {LEDGER}"),
    "todo-drop": Scenario(f"todo drop {BOM} {LEDGER} --reason moot"),
    "todo-drop-old": Scenario("todo drop --older-than 3d --role build"),
    "todo-ignore": Scenario(f"todo ignore {item_id('qa', 'smoke')}", lambda project, _: project.role("qa", body="## Each run\n- [ ] Smoke\n"), refuses_repeat=True),
    "todo-wait": Scenario(f"todo wait {BOM} --on {LEDGER}"),
    "todo-reopen": Scenario(f"todo reopen {BOM}", _after(f"todo done {BOM}")),
    "todo-edit": Scenario(f"todo edit {BOM} 'Handle the BOM in UTF-16' --to qa"),
    "note-issue": Scenario("note 'P0 Rows are lost' --kind issue --role build"),
    "remember-from": Scenario(f"remember --from {statement_id('Stream rows')}", _after("note 'Stream rows' --kind decision")),
    "directive-failed": Scenario("directive done S1 --role qa --failed --result 'Loses rows'"),
    "undo": Scenario("undo", follows=f"todo done {BOM} {LEDGER}", refuses_repeat=True),
    "forget": Scenario(f"forget {BOM}", refuses_repeat=True),
    "capture": Scenario("capture ../chat.jsonl", _transcript),
    "init-team": Scenario("init --team"),
    "directive-send": Scenario("directive send qa 'Load test' --body Thoroughly --sender build"),
    "directive-ack": Scenario("directive ack S3 --role qa"),
    "directive-done": Scenario("directive done S1 --role qa"),
    "directive-done-all": Scenario("directive done S2 --role qa"),
    "archive": Scenario("archive", _old_history),
    "archive-rollover": Scenario("archive", _nearly_full_archive),
    "l0-set": Scenario("l0 set build --priority 'ship it' --status green"),
    "l0-fix": Scenario("l0 check --fix"),
    "doctor": Scenario("doctor --mask-secrets", lambda project, muse: (muse("l0 check --fix"), _secrets(project, muse))),
    "init": Scenario("init --roles qa,build --private", _no_workspace),
    "role-add": Scenario("role add ops", refuses_repeat=True),
    "allow": Scenario("allow ../notes"),
    "install-git": Scenario("install git", _own_hook, moves="/pre-commit"),
    "uninstall-git": Scenario("uninstall git", _installed("git", _own_hook), moves="/pre-commit"),
    "install-claude": Scenario("install claude", _own_settings),
    "uninstall-claude": Scenario("uninstall claude", _installed("claude", _own_settings), may_leave_folders=True),
    "hook-end": Scenario("hook claude end", _at_work),
    "stats-apply": Scenario("stats --apply", _often_fetched),
}  # fmt: skip
