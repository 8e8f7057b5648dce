import pytest

from tests.project import TODAY


def codes(project, *flags, code):
    return [
        (one["code"], one["level"])
        for one in project.json("l0", "check", *flags, code=code)["findings"]
    ]


@pytest.mark.parametrize(
    ("content", "finding"),
    [
        ("<!-- L0: v0.9.0 | a -->\n", ("stale", "error")),
        ("# No line\n", ("missing", "error")),
        (f"<!-- L0: v1.0.0 | {'字' * 112} -->\n", ("too-long", "error")),
        ("<!-- L0: QA PASS (10/10 v0.3) -->\n", ("no-version", "warning")),
        ("# Title\n<!-- L0: 1.0.0 | a -->\n", ("misplaced", "warning")),
        ("<!-- L0: v1.0.0 | a -->\n<!-- L0: v0.1 | b -->\n", ("misplaced", "warning")),
    ],
)
@pytest.mark.needs("git")
def test_each_fault_is_found_and_mended(project, content, finding):
    project.write(".muse/build.md", content)
    assert codes(project, code=int(finding[1] == "error")) == [finding]
    assert codes(project, "--strict", code=1) == [finding]
    assert codes(project, "--fix", "--strict", code=0) == []


@pytest.mark.needs("git")
def test_a_line_of_120_characters_or_ahead_of_the_tag_passes(project):
    project.role("build", f"v1.1.0 | {'字' * 111}")
    assert codes(project, "--fix", code=0) == [("ahead", "warning")]


@pytest.mark.needs("git")
def test_fix_changes_the_version_alone_and_keeps_cut_words(project):
    before = b"\xef\xbb\xbf<!--  L0: v0.9.0 |caf\xc3\xa9| ok-->\r\nbody \nend"
    path = project.write(".muse/build.md", before)
    long = "v1.0.0 | " + "many words " * 20 + "last"
    project.role("qa", long)
    project.muse("l0", "check", "--fix")
    assert path.read_bytes() == before.replace(b"v0.9.0", b"v1.0.0")
    assert long in project.read(TODAY)


def test_only_reachable_matching_tags_count(project):
    project.git("checkout", "-qb", "side")
    project.commit("Side")
    project.git("tag", "v9.0.0")
    project.git("checkout", "-q", "--detach", "main")
    project.git("tag", "api-v2.0.0")
    assert project.json("l0", "check")["latest_tag"] == "v1.0.0"
    project.write(".muse/config.toml", 'tag_pattern = "api-v*"\n')
    assert project.json("l0", "check", code=1)["latest_tag"] == "api-v2.0.0"


def test_a_shallow_clone_with_no_tag_cannot_tell_but_may_commit(project, tmp_path):
    project.git("tag", "v5.0.0")
    project.commit("Later")
    project.git("clone", "-q", "--depth", "1", project.root.as_uri(), str(tmp_path / "shallow"))
    shallow = ("-C", str(tmp_path / "shallow"), "l0", "check")
    said = project.muse(*shallow, code=1).stdout
    assert "cannot tell" in said and "git fetch --unshallow --tags" in said
    project.muse(*shallow, "--staged")


def test_staged_judges_the_index_and_spares_colleagues(project):
    project.git("tag", "v1.1.0")
    assert codes(project, "--staged", code=1) == [("stale", "error"), ("stale", "warning")]
    project.muse("l0", "set", "build", "--status", "released")
    assert project.json("l0", "check", "--staged", code=1)["remedies"] == ["git add .muse/build.md"]
    project.git("add", ".muse/build.md")
    assert codes(project, "--staged", code=0) == [("stale", "warning")]
    project.role("qa", body="changed")
    project.git("add", ".muse/qa.md")
    assert codes(project, "--staged", code=1) == [("stale", "error")]
    assert project.muse("l0").stdout.startswith("build: v1.1.0 | ship importer | released\n")
