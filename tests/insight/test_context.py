import os
from pathlib import Path

import pytest

from muse_cli.hosts.table import HOSTS
from muse_cli.insight.context_findings import sent_by_host, volatile_lines
from muse_cli.text.tokens import estimate_tokens
from tests.hooks.agent import Agent

RULE = "- Write the commit subject in the imperative mood.\n"


def filler(lines):
    return "".join(f"- Convention {n} concerns the module of that number.\n" for n in range(lines))


def context(project, host, **options):
    return project.json("context", "--host", host, **options)


def flagged(found, code):
    return [f"{one['path']}:{one['line']}" for one in found["findings"] if one["code"] == code]


def paths(found, kind):
    return [segment["path"] for segment in found["segments"] if segment["kind"] == kind]


def test_files_come_in_the_hosts_order_with_what_muse_cannot_see(project):
    own = Path(os.environ["HOME"], ".claude/CLAUDE.md")
    own.parent.mkdir()
    own.write_text("Answer briefly.\n")
    project.write("CLAUDE.md", "See @docs/style.md\n")
    project.write("docs/style.md", RULE)
    project.write("api/CLAUDE.md", "Use REST.\n")
    project.write("SOUL.md", "Be kind.\n")
    before = project.snapshot()
    found = context(project, "claude", cwd="api")
    names = ["~/.claude/CLAUDE.md", "CLAUDE.md", "docs/style.md", "api/CLAUDE.md"]
    assert paths(found, "instructions") == names
    assert "SOUL.md" in paths(found, "brief")
    unseen = [(one["zone"], one["kind"]) for one in found["segments"] if one["tokens"] is None]
    assert unseen == [("front", "system"), ("middle", "conversation"), ("end", "prompt")]
    assert paths(context(project, "codex"), "instructions") == []
    assert (project.snapshot(), project.json("stats")["sessions"]) == (before, 0)


def test_codex_cuts_at_a_byte_count_over_all_files(project):
    project.write("AGENTS.md", "x" * 767 + "\n")
    project.write("api/AGENTS.md", ("规" * 33 + "\n") * 330)
    assert flagged(context(project, "codex", cwd="api"), "cut-off") == ["api/AGENTS.md:321"]
    assert flagged(context(project, "codex"), "cut-off") == []
    assert "api/AGENTS.md:321: cut-off" in project.muse("context", cwd="api").stdout


def test_a_brief_too_long_for_the_hosts_shell_is_flagged(project):
    project.role("build", body=filler(600))
    project.write(".muse/config.toml", "budget = 20000\n")
    assert flagged(context(project, "copilot"), "cut-off") == [".muse/build.md:1"]


def test_text_that_is_loaded_twice(project):
    project.write(".goosehints", "# Hints\n\n" + RULE.replace("- ", "* "))
    project.write("AGENTS.md", "# Hints\n" + RULE)
    found = context(project, "goose")
    assert flagged(found, "duplicate") == [".goosehints:3", "AGENTS.md:2"]
    assert "also at AGENTS.md:2" in found["findings"][0]["message"]
    assert "muse install goose" in found["findings"][1]["fix"]
    assert flagged(context(project, "gemini"), "duplicate") == []


def test_only_deep_rules_that_nothing_repeats_are_buried(project):
    deep = "- Never force-push.\n- You must sign. <!-- muse:repeat -->\n- 禁止直接部署\n\n```\nmust\n```\n"
    project.write("CLAUDE.md", "- You must test.\n" + filler(150) + deep + filler(100))
    assert flagged(context(project, "claude"), "buried-rule") == ["CLAUDE.md:152", "CLAUDE.md:154"]
    project.write("CLAUDE.md", filler(20) + deep)
    assert flagged(context(project, "claude"), "buried-rule") == []


def test_volatile_text_ends_the_cached_prefix_unless_the_host_strips_it(project):
    text = filler(10) + "\n<!-- Last updated: 2026-03-10 -->\n\n" + "Plain words.\n" * 50
    project.write("AGENTS.md", text)
    project.write(".claude/CLAUDE.md", text)
    cut, whole = context(project, "codex"), context(project, "claude")
    assert flagged(cut, "volatile") == ["AGENTS.md:12"] == [cut["cached_prefix"]["ends_at"]]
    assert ".claude/CLAUDE.md:12" not in flagged(whole, "volatile")
    assert 0 < cut["cached_prefix"]["tokens"] < whole["cached_prefix"]["tokens"]


@pytest.mark.parametrize(
    ("line", "is_volatile"),
    [
        ("**Last updated:** March 10, 2026", True),
        ("Today's date is 2026-03-10.", True),
        ("Generated at 2026-03-10T14:05:09Z", True),
        ("Current commit: 3f2a9c1", True),
        ("最后更新：2026年3月10日", True),
        ("We chose Postgres on 2026-01-02.", False),
        ("Write times like `2026-03-10T14:05:09`.", False),
        ("Keep the changelog updated.", False),
    ],
)
def test_a_date_in_prose_is_not_volatile(line, is_volatile):
    file = sent_by_host("AGENTS.md", line, 0, strips_comments=False)
    assert bool(list(volatile_lines(file))) == is_volatile


@pytest.mark.parametrize("host", HOSTS)
def test_once_installed_the_brief_comes_by_hook_and_nothing_twice(project, host):
    project.write("AGENTS.md", "# Shop\n\n" + RULE)
    assert context(project, host)["brief_lands"] == "command"
    project.muse("install", host)
    found = project.json("context")
    assert (found["host"], found["installed"], found["findings"]) == (host, True, [])
    zones = {one["zone"] for one in found["segments"] if one["kind"] == "brief"}
    assert zones == {"front" if host in ("goose", "opencode") else "middle"}
    assert found["segments"][-1]["kind"] == "reminder"


def test_an_unknown_host_gets_the_names(project):
    assert "claude" in project.muse("context", "--host", "cluade", code=2).stderr


def test_the_brief_has_only_the_end_that_the_host_cuts_off(project):
    rules = "".join(
        f"- Module m{n} handles topic number {n} of the system in some detail here.\n"
        for n in range(500)
    )
    project.write("AGENTS.md", f"# Rules\n{rules}- NEVER push to main\n")
    project.write(".muse/config.toml", 'default_role = "build"\n')
    project.muse("install", "codex")
    brief = Agent(project, "codex").context("start")
    assert "NEVER push to main" in brief
    assert "Module m300 " not in brief
    assert flagged(context(project, "codex"), "duplicate") == []


def test_with_no_role_to_go_by_the_map_shows_the_menu_that_is_sent(project):
    project.muse("install", "claude")
    found = context(project, "claude")
    (menu,) = [one for one in found["segments"] if one["kind"] == "brief"]
    assert found["role"] is None
    assert menu["tokens"] == estimate_tokens(Agent(project).context("start"))


@pytest.mark.parametrize("own", [None, "@AGENTS.md\n"])
@pytest.mark.parametrize("steps", [["claude codex"], ["claude", "codex"], ["codex", "claude"]])
def test_two_hosts_share_one_block_through_an_import(project, own, steps):
    project.write("AGENTS.md", "# Shop\n\nUse pnpm\n")
    if own:
        project.write("CLAUDE.md", own)
    before = project.snapshot()
    for hosts in steps:
        project.muse("install", *hosts.split())
    assert flagged(context(project, "claude"), "duplicate") == []
    assert project.json("install", "claude", "codex")["changes"] == []
    project.muse("uninstall", "codex")
    assert "muse:begin" in project.read("AGENTS.md")
    project.muse("uninstall", "claude")
    assert project.snapshot() == before
