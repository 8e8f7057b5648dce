"""The reminder, through the action that the prompt hook calls."""

import sqlite3
import time
from contextlib import closing
from datetime import date, timedelta

import pytest

from muse_cli.brief.resume import resume
from muse_cli.recall.reminders import state as reminder_state
from muse_cli.recall.reminders.reminder import PROMPTS_BETWEEN_RULES, reminder, reset_reminders
from muse_cli.store import clock
from tests.project import write_later_logs
from tests.tokenizer import count_tokens

OLD_LOG = "memory/2026-01-05.md"
POOL = "PgBouncer breaks prepared statements, so asyncpg needs `statement_cache_size=0`."
ABOUT_THE_POOL = "asyncpg says the prepared statement already exists"


class Chat:
    def __init__(self, project, role="build", host_id="one"):
        self.project, self.role, self.host_id = project, role, host_id

    def start(self, **limits):
        limits = {"budget": 250, **limits}  # so that the brief leaves the older notes out
        brief = resume(self.project.open(), self.role, clock.now(), opens_session=False, **limits)
        reset_reminders(self.project.open(), brief, self.host_id)
        return self

    def say(self, prompt="go on"):
        workspace = self.project.open()
        text = reminder(workspace, prompt, clock.now(), role=self.role, host_id=self.host_id)
        assert count_tokens(text) <= 300
        return text


@pytest.fixture
def chat(project):
    """Its brief holds the last handoff, and nothing of the old log."""
    project.write(
        OLD_LOG, f"## Pool\n\n{POOL}\n\n## Looks\n\n- Renamed a function, and fixed the tests\n"
    )
    write_later_logs(project)
    project.write("memory/2026-03-09.md", "## [build] Importer (10:00)\n\n- Parse quoted fields\n")
    return Chat(project)


def test_a_related_prompt_gets_the_passage_and_a_ref_that_works(chat, project):
    text = chat.start().say(ABOUT_THE_POOL)
    assert f"- {POOL} (Pool, {OLD_LOG}:3)" in text
    assert project.muse("show", f"{OLD_LOG}:3").stdout.strip() == POOL


@pytest.mark.parametrize(
    "prompt",
    [
        "",
        "yes",
        "rename this function and fix the tests",
        "are you prepared?",
        "fix the typo in pgbouncer",
        '" OR * NEAR(',
        "\ud83d\0",
        "好的，继续",
    ],
)
def test_other_prompts_get_nothing(chat, prompt):
    assert chat.start().say(prompt) == ""


def test_chinese_is_recalled(chat, project):
    project.write("memory/2026-01-06.md", "- 仓库只能用 GBK 编码的拣货单\n- 给函数加了注释\n")
    chat.start()
    assert chat.say("给这个函数加上注释") == ""
    assert "GBK" in chat.say(
        "客服那边又来催了，说有用户一直在群里抱怨。" * 4 + "把拣货单的编码改掉"
    )


def test_a_request_is_found_after_a_long_paste(chat):
    assert POOL in chat.start().say("at line 7 of main\n" * 5000 + ABOUT_THE_POOL)


def test_the_name_of_what_was_ruled_out_is_enough(chat, project):
    project.write("memory/2026-01-06.md", "We tried Meilisearch and said no: it lost writes.\n")
    assert "lost writes" in chat.start().say("set up meilisearch")


def test_a_passage_comes_once_between_compactions(chat, project):
    project.write("memory/2026-01-02.md", f"- {POOL}\n")
    assert chat.start().say(ABOUT_THE_POOL).count(POOL) == 1
    project.write(OLD_LOG, "## Moved down\n\n" + project.read(OLD_LOG))
    assert chat.say(ABOUT_THE_POOL) == ""
    assert POOL in Chat(project, host_id="two").start().say(ABOUT_THE_POOL)
    project.muse("resume", "build", MUSE_SESSION="one")
    assert chat.say(ABOUT_THE_POOL) == ""
    assert POOL in chat.start().say(ABOUT_THE_POOL)


def test_what_the_context_holds_is_not_recalled(chat, project):
    project.write("MEMORIES.md", "- Renaming a **Celery** task strands queued messages\n")
    project.write("CLAUDE.md", "Terraform plans need the Vault token.\n")
    project.write("memory/2026-01-06.md", "- [ ] **P1** Rotate the Postmark sandbox credentials\n")
    chat.start(loaded=["CLAUDE.md"], budget=5000)
    assert chat.say("rename the celery task") == ""
    assert chat.say("does terraform need a vault token?") == ""
    assert chat.say("rotate the postmark credentials") == ""


def test_what_the_brief_cut_is_recalled(chat, project):
    filler = "".join(f"- Remark {number} on the way we work here\n" for number in range(400))
    project.write("AGENTS.md", f"{filler}- Terraform plans need the Vault token\n")
    assert "Vault token" in chat.start(budget=600).say("does terraform need a vault token?")


def test_superseded_text_and_other_roles_files_are_never_recalled(chat, project):
    project.write(OLD_LOG, f"- ~~{POOL}~~ (superseded by k3f9qa)\n  - asyncpg prepared it\n")
    project.role("qa", body="Playwright traces are kept in Backblaze.\n")
    assert chat.start().say(ABOUT_THE_POOL) == ""
    assert chat.say("where are the playwright traces kept?") == ""


def test_an_index_that_lags_recalls_nothing_that_was_struck_since(chat, project):
    assert POOL in chat.say(ABOUT_THE_POOL)
    project.write(OLD_LOG, project.read(OLD_LOG).replace(POOL, f"~~{POOL}~~"))
    project.write(".muse/.local/indexing", "")
    with closing(sqlite3.connect(project.root / ".muse/.local/index.db")) as writer:
        writer.execute("BEGIN IMMEDIATE")
        assert chat.start().say(ABOUT_THE_POOL) == ""


def test_a_decision_gives_way_to_a_later_one_that_reverses_it(chat, project):
    project.write(
        OLD_LOG, "### Decisions\n- Retry webhook deliveries at a fixed 60 second interval\n"
    )
    project.write(
        "memory/2026-02-01.md",
        "### Decisions\n- Webhook retries use jitter. This reverses the fixed interval.\n",
    )
    text = chat.say("how many seconds between webhook deliveries?")
    assert "jitter" in text
    assert "60 second" not in text


def test_a_plain_report_of_work_is_never_recalled(chat, project):
    project.write(OLD_LOG, "Wrote the Alembic migration for invoice_lines.\n")
    assert chat.start().say("write an alembic migration for invoice_lines") == ""


def test_a_new_directive_is_told_once_and_last(chat, project):
    project.muse("directive", "send", "build", "Old request", "--sender", "qa")
    assert chat.start().say() == ""
    project.muse("directive", "send", "build", "Fix the BOM", "--sender", "qa", "--body", "Excel")
    project.muse("directive", "send", "qa", "Not for build", "--sender", "build")
    *before, last = chat.say(ABOUT_THE_POOL).splitlines()
    assert last == "- Directive S2 from qa waits for build: Fix the BOM — Excel (muse show S2)"
    assert not any("Directive" in line for line in before)
    project.muse("directive", "ack", "S2")
    assert chat.say() == ""


def test_a_new_tag_is_told_once(chat, project):
    assert chat.start().say() == ""
    project.commit("Work")
    assert chat.say() == ""
    project.git("tag", "v1.1.0")
    assert "build.md says v1.0.0 but latest tag is v1.1.0 (and 1 other role)" in chat.say()
    project.git("pack-refs", "--all")
    assert chat.say() == ""


def test_a_merge_that_brings_a_tag_is_told(chat, project):
    project.git("switch", "-qc", "next")
    project.git("commit", "-qm", "Release", "--allow-empty")
    project.git("tag", "v2.0.0")
    project.git("switch", "-q", "main")
    assert chat.start().say() == ""
    project.git("merge", "-q", "next")
    assert "latest tag is v2.0.0" in chat.say()


def test_a_brief_that_the_agent_fetched_counts_as_shown(project):
    project.muse("directive", "send", "qa", "Verify it", "--sender", "build")
    project.muse("resume", "qa")
    assert Chat(project, "qa").say() == ""


@pytest.mark.needs("git")
def test_a_flood_of_news_is_counted_within_the_limit(chat, project):
    chat.start()
    sent = (
        f"📡 **S{n}→BUILD**: 🟡 **核对第 {n} 批**\n> {'很长的说明，' * 200}\n\n"
        for n in range(1, 30)
    )
    project.role("qa", "v0.1.0 | behind", "".join(sent))
    text = chat.say(ABOUT_THE_POOL)
    assert "L0 stale: qa.md" in text
    assert f"{29 - text.count('waits for')} more directives: muse directive --role build" in text
    assert chat.say() == ""


def test_rules_come_now_and_then(chat, project):
    project.write(
        "CLAUDE.md",
        "- Never push to main <!-- muse:repeat -->\n- Tabs are fine\n"
        "- Mark one with `<!-- muse:repeat -->`\n\n```\n- Fenced <!-- muse:repeat -->\n```\n",
    )
    project.role(
        "build",
        body="## Rules <!-- muse:repeat -->\n- Run make\n  - twice\n- ~~Use tox~~\n\n## More\n- Else\n",
    )
    project.role("qa", body="- Only for qa <!-- muse:repeat -->\n")
    chat.start()
    texts = [chat.say() for _ in range(2 * PROMPTS_BETWEEN_RULES)]
    assert [bool(text) for text in texts] == ([False] * (PROMPTS_BETWEEN_RULES - 1) + [True]) * 2
    assert texts[-1].endswith("Standing rules:\n- Never push to main\n- Run make twice\n")


def test_rules_that_do_not_fit_together_take_turns(chat, project):
    rules = [f"Rule {n} says that a migration must be reviewed before it runs" for n in range(30)]
    project.write(
        "AGENTS.md", "## Rules\n<!-- muse:repeat -->\n" + "".join(f"- {one}\n" for one in rules)
    )
    said = "".join(chat.say() for _ in range(4 * PROMPTS_BETWEEN_RULES))
    assert all(rule in said for rule in rules)


def test_the_setting_turns_it_all_off(chat, project):
    project.write(".muse/config.toml", "reminders = false\n")
    chat.start()
    project.git("tag", "v2.0.0")
    assert chat.say(ABOUT_THE_POOL) == ""


def test_state_is_bounded_and_holds_no_prompt(chat, project):
    before = project.snapshot()
    for number in range(reminder_state.MOST_CONVERSATIONS + 5):
        Chat(project, host_id=f"../{number}").say(ABOUT_THE_POOL + " hunter2secret")
    local = project.root / ".muse/.local"
    assert len(list(local.glob("told-*"))) == reminder_state.MOST_CONVERSATIONS
    assert not any(b"hunter" in path.read_bytes() for path in local.iterdir())
    assert project.snapshot() == before


@pytest.mark.parametrize("damage", ["{", "[1]", '["build","",0.0,[[]],0,0,"",[],[],0,0]'])
def test_damaged_state_is_made_anew(chat, project, damage):
    chat.start()
    (state,) = (project.root / ".muse/.local").glob("told-*")
    state.write_text(damage)
    assert POOL in chat.say(ABOUT_THE_POOL)
    assert chat.say(ABOUT_THE_POOL) == ""


def test_with_nowhere_to_keep_state_it_is_silent(chat, project):
    project.write(".muse/.local", "a file, where the folder should be")
    assert chat.say(ABOUT_THE_POOL) == ""


def test_a_first_index_is_finished_in_the_background(chat, project):
    for age in range(400):
        lines = "".join(f"- Batch {age}x{n} of the ledger was checked\n" for n in range(80))
        project.write(f"memory/{date(2026, 1, 4) - timedelta(age)}.md", lines)
    project.write("memory/2020-01-01.md", "Zeppelin moorings need Kevlar ropes.\n")
    assert chat.say("which ropes for the zeppelin moorings?") == ""
    deadline = time.monotonic() + 240
    while (project.root / ".muse/.local/indexing").exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    assert "Kevlar" in chat.say("which ropes for the zeppelin moorings?")


def test_one_word_recalls_the_note_whose_subject_it_is(project):
    project.write(
        "memory/2026-01-10.md",
        "## compression\n- decided: zstd level 9\n- rejected: brotli; too slow to unpack\n\n"
        "## config\n- rejected: comments; trailing ones break the parser\n",
    )
    chat = Chat(project)
    assert chat.say("strip the trailing whitespace") == ""
    text = chat.say("add brotli as a codec")
    assert "- rejected: brotli; too slow to unpack (compression, " in text
    assert "comments" not in text
