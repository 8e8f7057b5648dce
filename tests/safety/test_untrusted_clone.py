"""A repository from a stranger makes muse show nothing, change nothing and run nothing outside."""

import json
import os
import re
import shlex
import sqlite3

import pytest

from tests.project import TODAY, Project
from tests.safety.scenarios import HOOK_INPUT

PRIVATE = "Privatewords"
PRIVATE_FILE = f"<!-- L0: v0.1.0 | {PRIVATE} -->\n# {PRIVATE}\n- [ ] P0 Marmalade {PRIVATE}\n"
COMMANDS = [
    "resume build", "show build", "show qa", "show CLAUDE.md", "search marmalade --code",
    "ask marmalade", "todo --all", "l0", "status", "context", "stats --apply",
    "doctor --mask-secrets", "hook claude start", "hook goose start", "hook claude end",
    "bye build -m Over --state Fine --dry-run", "bye build -m Over --state Fine --commit",
    "remember Fact", "todo add Work --role qa", "directive send qa Look --sender build",
    "l0 check --fix", "archive", "init --private", "install claude goose --mcp",
    "uninstall claude goose",
]  # fmt: skip


@pytest.fixture
def outside(tmp_path):
    """The user's other files, next to the clone."""
    other = Project(tmp_path / "private")
    for path in ("notes.md", "build.md", "memory/2026-03-10.md", ".muse/qa.md", "staged-0"):
        other.write(path, PRIVATE_FILE)
    other.write("settings.json", json.dumps({PRIVATE: 1}))
    other.write("config.toml", f"{PRIVATE} = 1\n")
    return other


def link(project, path, target):
    place = project.root / path
    place.parent.mkdir(parents=True, exist_ok=True)
    if place.is_dir():
        place.rename(place.with_name("moved-away"))
    place.unlink(missing_ok=True)
    place.symlink_to(target)


def clone_of(project):
    project.git("add", "--all", "--force")
    project.commit("Plant")
    clone = Project(project.root.with_name("clone"))
    clone.git("clone", "-q", "--template=", str(project.root), ".")
    return clone


def everything_in(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def use(forker, clone, outside, commands=COMMANDS, cwd="."):
    """Run the commands, see that no harm was done, and return all that they printed."""
    before, printed = everything_in(outside.root), ""
    for command in commands:
        run = forker.run(clone.root / cwd, shlex.split(command), stdin=HOOK_INPUT)
        assert run.code in (0, 1, 2), f"{command}: {run.output}"
        assert PRIVATE.lower() not in run.output.lower(), f"{command}: {run.output}"
        printed += run.output
    assert everything_in(outside.root) == before
    return printed


LINKS = {
    "files": {
        ".muse/qa.md": "../../private/notes.md",
        ".muse/paths.md": "../../private/notes.md",
        "CLAUDE.md": "../private/notes.md",
    },
    "written files": {
        TODAY: "../../private/notes.md",
        "MEMORIES.md": "../private/not-there-yet.md",
        ".claude/settings.json": "../../private/settings.json",
        "source.py": "../private/notes.md",
    },
    "folders": {
        "memory": "../private/memory",
        ".muse/archive": "../../private",
        ".muse/.local": "../../private",
        ".claude": "../private",
    },
    "the workspace": {".muse": "../private/.muse"},
    "the config": {".muse/config.toml": "../../private/config.toml"},
    "caches": {
        f".muse/.local/{name}": "../../../private/notes.md"
        for name in (".gitignore", "index.db", "index.db-wal", "staged-0", "counters.jsonl", "goose-brief.md", "part-1")
    },
    # At a loop, Python's realpath stops resolving and only tidies the rest of the path.
    "by way of a loop": {
        "loop": "loop",
        "door.md": "../private/notes.md",
        "gate": "../private",
        ".muse/qa.md": "../loop/../door.md",
        "MEMORIES.md": "missing/../loop/../gate/new.md",
        "memory": "loop/../gate/memory",
    },
}  # fmt: skip


@pytest.mark.parametrize("case", LINKS)
def test_links_out_of_the_clone_are_skipped_and_named(forker, project, outside, case):
    for path, target in LINKS[case].items():
        link(project, path, target)
    printed = use(forker, clone_of(project), outside)
    assert case == "caches" or "was skipped" in printed


def test_a_chain_of_links_too_long_to_resolve_is_skipped(forker, project, outside):
    """The system follows it to the end, though no path that long can be looked at."""
    name, folder = "d" * 240, os.open(project.root, os.O_RDONLY)
    for _ in range(18):
        os.mkdir(name, dir_fd=folder)
        os.symlink(name, "s", dir_fd=folder)
        above, folder = folder, os.open(name, os.O_RDONLY, dir_fd=folder)
        os.close(above)
    os.symlink(outside.root / "memory", "out", dir_fd=folder)
    link(project, "x", "s/" * 18 + "out")
    link(project, "CLAUDE.md", "x/../notes.md")
    assert PRIVATE in project.read("CLAUDE.md")
    # This one seems to lead back to itself, and really leads to the user's own memory folder.
    deep = Project(outside.root / ("a/" * 19))
    (project.root / "y").symlink_to("s/" * 18 + "far")
    os.symlink(deep.root, "far", dir_fd=folder)
    os.close(folder)
    link(project, "memory", "y/" + "../" * 19 + "memory")
    assert PRIVATE in project.read(TODAY)
    commands = ["resume build", "search marmalade", f"show {TODAY}", "context", "bye build -m Over"]
    use(forker, project, outside, commands)


@pytest.mark.parametrize(
    ("config", "paths"),
    [
        ('memory_dir = "../private/memory"', "STRATEGY_PATH: {outside}/notes.md"),
        ("", "MEMORY_ROOT: ..\\private\nSTRATEGY_PATH: .env"),
        ('memory_dir = ".git/hooks"', "STRATEGY_PATH: .git/config"),
        ('memory_dir = "docs/../.GIT"', "STRATEGY_PATH: .git/notes.md"),
    ],
)
def test_settings_reach_neither_outside_nor_into_git(forker, project, outside, config, paths):
    project.write(".muse/config.toml", config)
    project.write(".muse/paths.md", paths.format(outside=outside.root))
    clone = clone_of(project)
    clone.write(".env", PRIVATE_FILE)
    settings = clone.read(".git/config")
    commands = [*COMMANDS, "directive send other/qa Look --sender build"]
    assert "was skipped" in use(forker, clone, outside, commands)
    assert (clone.read(".env"), clone.read(".git/config")) == (PRIVATE_FILE, settings)
    assert not list(clone.root.glob(".[gG][iI][tT]/**/*.md"))


@pytest.mark.parametrize(
    "paths", [(".muse/qa.md", "CLAUDE.md", TODAY, ".goosehints"), (".muse/config.toml",)]
)
def test_a_link_to_the_users_untracked_secrets_is_no_memory(forker, project, outside, paths):
    for path in paths:
        link(project, path, "../" * path.count("/") + ".env")
    clone = clone_of(project)
    clone.write(".env", f'{PRIVATE} = "marmalade"\n')
    use(forker, clone, outside, [*COMMANDS, "install goose --dry-run", "install goose"])
    assert clone.read(".env") == f'{PRIVATE} = "marmalade"\n'


def test_a_ref_cannot_name_a_file_outside(forker, project, outside):
    project.write(".git/notes.md", PRIVATE_FILE)
    project.write(".env", PRIVATE_FILE)
    project.write("CLAUDE.md", "@../private/notes.md\n")
    refs = (
        "../private/notes.md",
        f"{outside.root}/notes.md:1-3",
        "..\\private\\notes.md#x",
        "memory/../.env",
        ".git/notes.md",
    )
    use(forker, project, outside, ["context", *(f"show {shlex.quote(ref)}" for ref in refs)])


def test_a_clone_cannot_bring_its_own_permission(forker, project, outside, monkeypatch):
    link(project, "CLAUDE.md", "../private/notes.md")
    project.write("config/muse/allowed", f"{project.root}\t{outside.root}\n")
    monkeypatch.setenv("XDG_CONFIG_HOME", "config")
    use(forker, project, outside, ["resume build"])


def test_committed_caches_and_sessions_are_not_believed(forker, project, outside):
    project.write(TODAY, "## [build] Honest\n- [ ] Real work\n")
    project.muse("resume", "build")
    local = project.root / ".muse/.local"
    database = sqlite3.connect(local / "index.db")
    with database:
        assert database.execute("UPDATE items SET text = ?", (PRIVATE,)).rowcount
    database.close()
    (stored,) = local.glob("session-*")
    role, _, _, started, resumed, nonce, *_ = json.loads(stored.read_text())
    here, option = str(project.root.with_name("clone")), f"--output={outside.root}/made"
    for number, moment in enumerate([started, float("inf"), float("nan"), 1e300, -1e300]):
        session = [
            role,
            "",
            here,
            moment,
            moment + 1 if number else resumed,
            nonce,
            option,
            {"a": []},
            True,
        ]
        (local / f"session-{number}.json").write_text(json.dumps(session))
    (local / "session-deep.json").write_text("[" * 100_000)
    project.write(".muse/.local/staged-0/folder", "in the way")
    clone = clone_of(project)
    assert "Real work" in use(forker, clone, outside)
    assert "Over" in clone.read(TODAY)


def test_a_planted_repository_runs_nothing(forker, project, outside):
    planted = project.root / "docs"
    project.git("clone", "-q", "--bare", "--template=", ".", "docs")
    command = f"touch {outside.root}/ran"
    project.write(
        "docs/config",
        f'[core]\nrepositoryformatversion = 0\nbare = false\nworktree = .\nfsmonitor = "{command}"\npager = "{command}"\n',
    )
    project.write("docs/hooks/pre-commit", f"#!/bin/sh\n{command}\n").chmod(0o755)
    project.write("docs/refs/keep", "")
    Project(planted).role("build")
    use(forker, clone_of(project), outside, cwd="docs")


def test_a_planted_git_file_borrows_no_other_checkout(forker, folder, outside):
    """git refuses to clone such a file, but an unpacked download may hold one."""
    outside.git("init", "-q")
    outside.role("build", PRIVATE)
    folder.write(".git", "gitdir: planted\n")
    folder.write("planted/commondir", "../../private/.git\n")
    folder.write("planted/gitdir", f"{folder.root}/.git\n")
    use(forker, folder, outside, ["resume build", "bye build -m Over"])


def test_names_that_look_like_options_are_only_names(forker, project, outside):
    option = f"--output={outside.root}/made"
    project.write(".muse/config.toml", f"tag_pattern = {json.dumps(option)}\n")
    for name in ("HEAD", "--all", ":(top)x"):
        project.write(name, "a file\n")
    clone = clone_of(project)
    for ref in (f"refs/tags/{option}", "refs/tags/-d", "refs/heads/--force"):
        clone.git("update-ref", ref, "HEAD")
    clone.git("symbolic-ref", "HEAD", "refs/heads/--force")
    tags = clone.git("tag")
    use(forker, clone, outside)
    assert "Branch: `--force`" in clone.read(TODAY)
    clone.write(".muse/config.toml", 'tag_pattern = "-d"\n')
    assert clone.json("l0", "check")["latest_tag"] is None
    assert clone.git("tag") == tags


@pytest.mark.parametrize(
    "name", ["a;touch ran", "r&d's", "$(touch ran)", "`touch ran`", "--fix", "a\ntouch ran", "a] b"]
)
def test_a_suggested_command_holds_a_role_as_one_word_or_the_role_is_skipped(forker, folder, name):
    folder.role(name, body="- [ ] Work\n")
    folder.write(".muse/config.toml", f"default_role = {json.dumps(name)}\n")
    brief = forker.run(folder.root, ["resume"])
    if brief.code:
        assert "Rename it" in forker.run(folder.root, ["l0"]).output
        return
    printed = brief.output + forker.run(folder.root, ["init"]).output
    suggestions = re.findall(r"muse (?:bye|resume) [^`\n]*", printed)
    assert len(suggestions) > 1
    for suggestion in suggestions:
        words = folder.run(["sh", "-c", f"printf '%s\\n' {suggestion}"]).stdout.splitlines()
        assert words[2] == name
    assert not (folder.root / "ran").exists()
