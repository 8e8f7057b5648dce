"""git is not always in its simplest state."""

import pytest

from tests.project import TODAY, YESTERDAY

BYE = ("bye", "build", "-m", "Kept work", "--done", "Parsing", "--commit")


def said(result):
    return result.stdout + result.stderr


def test_a_handoff_survives_an_aborted_rebase(project):
    project.git("branch", "side")
    for branch in ("main", "side"):
        project.git("checkout", "-q", branch)
        project.write("a.txt", branch)
        project.commit(branch)
    project.git("rebase", "main", code=1)
    result = project.muse(*BYE, code=None)
    project.git("add", "-A")
    project.git("rebase", "--abort")
    assert "rebase" in said(result) and "Kept work" in project.brief()
    project.muse("bye", "build", "--commit")
    assert "Kept work" in project.git("show") and project.git("status", "--porcelain") == ""
    assert not (project.root / "memory/muse-aside").exists()


def test_a_handoff_survives_leaving_a_detached_head(project):
    project.git("checkout", "-q", "--detach")
    result = project.muse(*BYE, code=None)
    project.git("checkout", "-q", "main")
    assert "detached" in said(result) and "Kept work" in project.brief()


def test_conflict_markers_are_not_committed(project):
    project.role("build", body="<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n")
    assert ".muse/build.md" in said(project.muse(*BYE, code=None))
    assert "Kept work" in project.read(TODAY) and project.git("log", "--format=%s") == "Start"


def test_commit_takes_all_that_the_session_wrote(project):
    project.write(YESTERDAY, "### Decisions\n- Use Redis\n")
    project.muse("directive", "send", "build", "Check", "--sender", "qa")
    project.commit("Before")
    project.brief()
    (old,) = project.json("log", "--kind", "decision")["entries"]
    project.muse("remember", "Money is cents")
    project.muse("note", "Use SQS", "--supersedes", old["id"])
    project.muse("directive", "done", "S1")
    project.muse(*BYE)
    assert project.git("status", "--porcelain") == ""


def test_a_teammates_commits_are_not_this_sessions(project):
    mate = project.clone("mate")
    project.brief()
    mate.write("theirs.py", "")
    mate.git("add", ".")
    mate.git("-c", "user.email=mate@example.com", "commit", "-qm", "Their work")
    project.git("pull", "-q", str(mate.root), "main")
    project.muse(*BYE)
    assert "Their work" not in project.read(TODAY) and "theirs.py" not in project.read(TODAY)


@pytest.mark.parametrize(
    ("tags", "latest"),
    [
        (["v1.4.0", "2026.03.01"], "v1.4.0"),
        (["v1.4.0", "v2-migration-start"], "v1.4.0"),
        (["2.0.0rc1.dev3", "2.0.0rc1"], "2.0.0rc1"),
        (["2.0.0RC1"], "2.0.0RC1"),
    ],
)
def test_the_latest_release(project, tags, latest):
    for tag in tags:
        project.git("tag", tag)
    assert project.json("l0", "check", code=None)["latest_tag"] == latest


def test_a_version_comes_down_after_a_mistaken_tag(project):
    project.git("tag", "v14.0.0")
    project.muse(*BYE)
    project.git("tag", "-d", "v14.0.0")
    assert "l0 set build --version v1.0.0" in said(project.muse("l0", "check"))
    project.muse("l0", "set", "build", "--version", "v1.0.0")
    project.muse("l0", "check", "--strict")


def test_a_packages_tag_is_mended_in_place(project):
    project.git("tag", "-d", "v1.0.0")
    project.git("tag", "api/v1.2.3")
    project.role("build", "api/v1.0.0 | ship | ok")
    assert "tag-pattern" in project.codes()
    project.write(".muse/config.toml", 'tag_pattern = "api/*"\n')
    project.muse("l0", "check", "--role", "build", code=1)
    project.muse("l0", "check", "--fix")
    assert project.read(".muse/build.md").startswith("<!-- L0: api/v1.2.3 | ship | ok -->")


def test_memory_that_a_sparse_checkout_hides_is_named_and_never_replaced(project):
    project.write(TODAY, "## [build] Morning\n- [ ] Ship it\n")
    project.commit("Log")
    project.git("sparse-checkout", "set", "src", ".muse")
    assert "sparse" in said(project.muse("todo", "--all"))
    assert "nothing pressing is open" not in project.brief()
    project.muse(*BYE, code=None)
    project.git("sparse-checkout", "disable")
    assert "Ship it" in project.read(TODAY)


def test_a_partial_clone_fetches_nothing(project):
    project.git("config", "uploadpack.allowFilter", "true")
    project.git("checkout", "-qb", "side")
    project.muse(*BYE)
    project.git("checkout", "-q", "main")
    partial = project.clone("partial", "--filter=blob:none")
    partial.git("branch", "side", "origin/side")
    packs = set(partial.root.glob(".git/objects/pack/*"))
    partial.brief()
    assert set(partial.root.glob(".git/objects/pack/*")) == packs


def test_a_folders_name_is_shown_as_typed(project):
    project.write(".muse/config.toml", 'memory_dir = "记忆"\n')
    project.commit("Move")
    project.git("checkout", "-qb", "side")
    project.muse(*BYE)
    project.git("checkout", "-q", "main")
    assert "记忆/2026-03-10.md" in project.brief()


@pytest.mark.needs("git")
def test_a_commit_takes_in_what_an_earlier_plain_bye_left(project):
    project.muse("remember", "Money is cents")
    project.muse("bye", "build", "--done", "Parser")
    project.muse("bye", "build", "--commit")
    assert project.git("status", "--porcelain") == ""


@pytest.mark.needs("git")
def test_a_date_tag_with_a_short_year_is_another_scheme(project):
    project.muse("l0", "set", "build", "--version", "v1.4.0")
    for tag in ("v1.4.0", "26.03.1", "26.10.2"):
        project.git("tag", tag)
    assert project.json("l0", "check", code=None)["latest_tag"] == "v1.4.0"
