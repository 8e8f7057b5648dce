import re
import tempfile
from contextlib import suppress
from datetime import timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from muse_cli.errors import MuseError
from muse_cli.handoff.bye import bye
from muse_cli.handoff.fields import Handoff
from muse_cli.handoff.status_lines import check_l0, set_l0
from muse_cli.store import clock
from muse_cli.work import directives, notes, todo
from muse_cli.work.archive import archive
from muse_cli.work.todo_closing import close_todo, drop_older
from muse_cli.work.todo_opening import add_todo
from tests.project import Project


def ticked(name, count):
    return "".join(
        f"- [x] Finished the {name} task number {n} with its tests\n" for n in range(count)
    )


BODY = f"""## Current state
- ✅ The importer works

## Done
{ticked("old", 150)}
## After a run
- ✅ PASS means ship it
- ❌ FAIL means mend it

## ✅ Do
- Use UTC everywhere

## Completed orders API
Returns a page of orders.

## Verdicts
Prose that still holds.

More of it.

- [x] One tick

## Sprint <!-- muse:keep -->
{ticked("kept", 3)}
## To do
{ticked("new", 150)}- [ ] Still open
  - [x] its first half
- [x] Ticked here, open in a log

### S1→BUILD ✅ 已接收
> A standing order.

📡 **S2→BUILD**: ✅ **Answered for all**
"""


def open_work(project):
    items = [
        (one["id"], one["priority"], one["date"]) for one in project.json("todo", "--all")["items"]
    ]
    shares = project.json("directive", "--all")["directives"]
    return sorted(items, key=str), [
        (one["id"], one["role"]) for one in shares if one["state"] != "done"
    ]


def test_finished_text_moves_and_everything_live_stays(project):
    project.role("build", body=BODY)
    project.role("qa", body="📡 **S2→ALL**: 🟡 **Answered for all**\n")
    project.write("memory/2026-03-01.md", "- [ ] Ticked here, open in a log\n")
    assert "muse archive --role build" in project.muse("bye", "build").stdout
    before, lines = open_work(project), project.read(".muse/build.md").splitlines()
    (result, _) = project.json("archive")["roles"]
    role, archived = project.read(".muse/build.md"), project.read(".muse/archive/build.md")
    assert result["tokens_after"] <= 2000 < result["tokens_before"]
    assert all((role + archived).splitlines().count(line) == 1 for line in lines if line)
    for words in (
        ".muse/archive/build.md",
        "The importer works",
        "PASS means",
        "Use UTC",
        "page of orders",
        "Prose that still",
        ticked("kept", 3),
        "its first half",
        "A standing order",
    ):
        assert words in role
    assert open_work(project) == before
    assert project.json("archive")["changes"] == []


def test_a_retry_after_a_kill_archives_nothing_twice(project):
    project.role("build", body=BODY)
    project.muse("archive")
    finished = project.snapshot()
    project.role("build", body=BODY)
    project.muse("archive")
    assert project.snapshot() == finished


def test_old_logs_move_whole_and_their_open_items_keep_id_age_and_priority(project):
    old = b"\xef\xbb\xbf## [qa] Day\r\n### P1 Next\r\n- Plain step \xff\r\n## Other\r\n- [ ] For all\r\n- [ ] Closed later"
    project.write("memory/2025/2025-01-01.md", old)
    project.write("memory/2025-01-02.md", "- [x] Closed later\n")
    project.write(
        "memory/2025-01-03.md", "## [qa] Last words of QA\n- [ ] Ticked in the next log\n"
    )
    project.write("memory/2025-01-04.md", "## [build] Tick\n- [x] [qa] Ticked in the next log\n")
    project.write("memory/archive/2025-01-02.md", "Another text of that name\n")
    for day in range(1, 8):
        project.write(f"memory/2025-02-0{day}.md", "## Recent, though long ago\nwords\n")
    before = open_work(project)
    result = project.json("archive")
    assert result["logs"] == ["memory/archive/2025/2025-01-01.md", "memory/archive/2025-01-02-2.md"]
    assert (project.root / result["logs"][0]).read_bytes() == old
    assert open_work(project) == before
    assert "Plain step" in project.muse("show", "memory/2025/2025-01-01.md:3").stdout


STEPS = st.lists(
    st.tuples(
        st.sampled_from(
            [
                "add",
                "done",
                "drop",
                "old",
                "send",
                "ack",
                "close",
                "note",
                "remember",
                "bye",
                "state",
                "l0",
                "archive",
                "wait",
            ]
        ),
        st.sampled_from(["build", "qa"]),
        st.integers(0, 5),
    ),
    min_size=4,
    max_size=14,
)


def apply(workspace, now, step, words, ids):
    action, role, pick = step
    items = [
        item.id
        for group in todo.list_todo(workspace, None, now, everything=True).groups
        for item in group
    ]
    chosen = items[pick % len(items) :][:1] if items else []
    old = [ids[pick % len(ids)]] if ids and pick % 2 else []
    match action:
        case "add":
            add_todo(workspace, words, role, now)
        case "drop":
            close_todo(workspace, chosen, now, drop=True, reason=words)
        case "send":
            directives.send_directive(workspace, ["qa", "all"][pick % 2], words, now, sender=role)
        case "note":
            ids.append(
                notes.note(workspace, words, now, role=role, kind="decision", supersedes=old).id
            )
        case "remember":
            ids.append(notes.remember(workspace, words, now, supersedes=old).id)
        case "bye":
            bye(workspace, role, now, Handoff(done=tuple(chosen), next=(f"P{pick % 3} {words}",)))
        case "state":
            bye(workspace, role, now, Handoff(state=words))
        case "l0":
            set_l0(workspace, role, now, "long words " * 4 * pick + words, None)
        case _:
            return tidy(workspace, now, step, chosen)
    return words


def tidy(workspace, now, step, chosen):
    action, role, pick = step
    if action == "done":
        close_todo(workspace, chosen, now)
    elif action == "old":
        drop_older(workspace, 30, role, now)
    elif action == "archive":
        archive(workspace, None, now, received=pick > 3)
        check_l0(workspace, now, fix=True)
    elif action != "wait":
        directives.answer_directive(workspace, f"S{pick}", role, now, done=action == "close")
    return ""


@settings(max_examples=25)
@given(STEPS)
def test_no_sequence_of_commands_loses_a_users_words(steps):
    def words_on_disk():
        return set(re.findall(r"\w+", b"\n".join(project.snapshot().values()).decode()))

    with tempfile.TemporaryDirectory() as root:
        project = Project(root)
        project.role("build", body=BODY)
        project.role("qa", "v1.0.0 | " + "wordy " * 30 + "ending")
        for day in range(1, 10):
            project.write(f"memory/2026-01-0{day}.md", f"## Day\n- [ ] chore{day} waits\n")
        expected, now, ids = words_on_disk(), clock.now(), []
        for number, step in enumerate(steps):
            now += timedelta(days=40 if step[0] == "wait" else 0)
            with suppress(MuseError):
                expected.update(
                    apply(project.open(), now, step, f"unique{number} words{number}", ids).split()
                )
            assert expected <= words_on_disk()


@pytest.mark.parametrize(
    "section",
    [
        "## Migration (in progress)\n{ticks}\nBackfill is running\n",
        "## Migration (50% completed)\n{ticks}\nBackfill is running\n",
        "## 迁移（部分完成）\n{ticks}\nBackfill is running\n",
        "## Migration\n{ticks}- Backfill is running\n",
        "## Release v1 ✅\n{ticks}### Known issues\n- Backfill is running\n",
    ],
)
def test_only_the_ticks_leave_a_section_with_work_left(project, section):
    project.role("build", body=section.format(ticks=ticked("table", 200)))
    project.muse("archive")
    assert "Backfill is running" in project.read(".muse/build.md")
    assert "task number 0 " in project.read(".muse/archive/build.md")
