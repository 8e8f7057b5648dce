import os
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muse_cli.merge.memory_files import merge_log, merge_plain, merge_role
from tests.project import TODAY, Project

BODY = "## Notes\nOne line of prose.\n\n## To do\n- [ ] First\n- [ ] Second\n- [ ] Third\n"


@pytest.fixture
def clones(project, tmp_path):
    project.role("build", body=BODY)
    project.muse("install", "git")
    project.commit("Set up muse")
    project.git("clone", "-q", "--bare", ".", str(tmp_path / "hub.git"))
    pair = []
    for name in ("one", "two"):
        project.git("clone", "-q", str(tmp_path / "hub.git"), str(tmp_path / name))
        pair.append(Project(tmp_path / name))
        pair[-1].muse("install", "git")
    return pair


def at(time):
    return {"MUSE_NOW": f"2026-03-10T{time}"}


def diverge(one, two):
    for clone, name, times in ((one, "one", ("09:00", "13:00")), (two, "two", ("11:00", "15:00"))):
        clone.muse(
            "bye",
            "-m",
            f"Early {name}",
            "--done",
            "First" if clone is one else "Second",
            "--commit",
            **at(times[0]),
        )
        clone.muse("todo", "add", f"Added in {name}")
        clone.muse("directive", "send", "qa", f"Sent from {name}")
        clone.muse("remember", f"Learned in {name}")
        clone.muse("bye", "-m", f"Late {name}", "--status", f"typed in {name}", **at(times[1]))
        clone.commit("Memory")
    one.git("tag", "v1.1.0")
    one.muse("l0", "check", "--fix")
    one.commit("Release")
    one.git("push", "-q")


@pytest.mark.parametrize("how", ["--no-rebase", "--rebase"])
@pytest.mark.needs("git")
def test_two_clones_that_each_ran_bye_merge_by_themselves(clones, how):
    one, two = clones
    diverge(one, two)
    two.git("pull", "-q", "--no-edit", how)
    titles = [line[11:-8] for line in two.read(TODAY).splitlines() if line.startswith("## ")]
    assert titles == ["Early one", "Early two", "Late one", "Late two"]
    assert two.read(TODAY).count("# 2026-03-10") == 1
    role = two.read(".muse/build.md")
    assert role.startswith("<!-- L0: v1.1.0 | ship importer | typed in one -->")
    assert "typed in two" in role
    assert "- [x] First\n- [x] Second\n- [ ] Third\n- [ ] Added in " in role
    assert sorted(item["text"] for item in two.json("todo")["items"]) == [
        "Added in one",
        "Added in two",
        "Third",
    ]
    directives = two.json("directive", "--role", "qa")["directives"]
    assert len({directive["id"] for directive in directives}) == 2
    assert two.read("MEMORIES.md").count("Learned in") == 2


@pytest.mark.needs("git")
def test_a_real_conflict_in_prose_is_still_one(clones):
    for clone in clones:
        clone.write(
            ".muse/build.md",
            clone.read(".muse/build.md").replace("of prose", f"by {clone.root.name}"),
        )
        clone.commit("Reword")
    clones[0].git("push", "-q")
    clones[1].git("pull", "-q", "--no-rebase", code=1)
    assert "<<<<<<< ours\nOne line by two.\n=======\nOne line by one.\n>>>>>>> theirs\n" in clones[
        1
    ].read(".muse/build.md")


@pytest.mark.parametrize("setting", ["never made", "muse is gone"])
@pytest.mark.needs("git")
def test_a_clone_without_muse_gets_gits_ordinary_merge(clones, setting):
    one, two = clones
    diverge(one, two)
    driver = two.git("config", "merge.muse.driver").replace(
        "import muse_cli", "import muse_is_gone"
    )
    two.git(
        "config",
        *(
            ("--unset", "merge.muse.driver")
            if setting == "never made"
            else ("merge.muse.driver", driver)
        ),
    )
    two.git("pull", "-q", "--no-rebase", code=1, PATH=os.path.dirname(shutil.which("git")))
    assert all(words in two.read(TODAY) for words in ("<<<<<<<", "Late one", "Late two"))


@pytest.mark.needs("git")
def test_uninstall_leaves_git_as_it_was(project):
    project.write(".gitattributes", "*.png binary")
    before = project.snapshot(), project.read(".git/config")
    project.muse("install", "git")
    project.muse("uninstall", "git")
    assert (project.snapshot(), project.read(".git/config")) == before


@pytest.mark.parametrize(
    ("ours", "theirs", "merged"),
    [
        ("- [x] Add upload retries", "* [ ] Add upload retries", "* [x] Add upload retries"),
        ("- [x] Add upload retries", "- [/] Add upload retries", "- [x] Add upload retries"),
        ("- [x] Add upload retries", "", "- [x] Add upload retries"),
        (
            "- [x] ~~Add upload retries~~ (dropped: a)",
            "- [x] ~~Add upload retries~~ (dropped: bb)",
            "- [x] ~~Add upload retries~~ (dropped: bb) (dropped: a)",
        ),
    ],
)
def test_a_tick_survives_whatever_the_other_side_did(ours, theirs, merged):
    base, *sides = (
        f"# T\n{line}\n".replace("\n\n", "\n")
        for line in ("- [ ] Add upload retries", ours, theirs)
    )
    assert (
        merge_plain(base, *sides) == merge_plain(base, *reversed(sides)) == (f"# T\n{merged}\n", 0)
    )


def test_a_log_that_ends_in_an_open_fence_keeps_the_other_entry_readable():
    merged = merge_log(
        "",
        "# Day\r\n\r\n## [a] One (09:00)\r\n```\r\ncode",
        "# Day\r\n\r\n## [a] Two (10:00)\r\n- x\r\n",
    )
    assert (
        merged.text
        == "# Day\r\n\r\n## [a] One (09:00)\r\n```\r\ncode\r\n```\r\n\r\n## [a] Two (10:00)\r\n- x\r\n"
    )


FORMS = [
    "- [ ] {}",
    "{} in prose",
    "## {} (10:00)",
    "",
    "📡 **S1→QA**: 🟡 **{}**",
    "> {}",
    "  - {}",
]
EDITS = st.lists(
    st.tuples(
        st.sampled_from(["add", "cut", "tick", "change"]),
        st.integers(0, 12),
        st.sampled_from(FORMS),
    ),
    max_size=5,
)


@given(
    st.lists(st.sampled_from(FORMS), max_size=10),
    EDITS,
    EDITS,
    st.sampled_from([merge_log, merge_role, merge_plain]),
)
def test_no_merge_loses_what_a_side_wrote_or_both_kept(forms, our_edits, their_edits, merge):
    base = [form.format(f"base{number}x") for number, form in enumerate(forms)]
    sides = []
    for name, edits in (("ours", our_edits), ("theirs", their_edits)):
        lines = list(base)
        for number, (action, place, form) in enumerate(edits):
            new = {
                "cut": [],
                "tick": [line.replace("[ ]", "[x]") for line in lines[place : place + 1]],
            }
            lines[place : place + (action != "add")] = new.get(
                action, [form.format(f"{name}{number}x")]
            )
        sides.append(lines)
    merged = merge(
        *("".join(f"{line}\n" for line in ["<!-- L0: v1 -->", *lines]) for lines in (base, *sides))
    ).text
    for line in {*sides[0], *sides[1]}:
        if line not in base or (line in sides[0] and line in sides[1]):
            assert line in merged


@pytest.mark.parametrize("swapped", [False, True])
def test_finished_work_does_not_land_under_the_other_sides_next_steps(swapped):
    sides = ["# Tue\n\n- wrote parser\n\nNext steps:\n- add tests\n", "# Tue\n\n- fixed login\n"]
    merged = merge_log("", *(sides[::-1] if swapped else sides)).text
    assert merged.endswith("\n\nNext steps:\n- add tests\n")
    assert "- fixed login\n" in merged


@pytest.mark.needs("git")
def test_doctor_finds_a_tick_that_crossed_with_archiving(clones):
    one, two = clones
    one.write("memory/2025-01-05.md", "- [ ] Ship the exporter\n")
    for day in range(1, 9):
        one.write(f"memory/2026-03-0{day}.md", "- Worked\n")
    one.commit("Logs")
    one.git("push", "-q")
    two.git("pull", "-q")
    one.muse("archive")
    one.commit("Archive")
    one.git("push", "-q")
    two.write("memory/2025-01-05.md", "- [x] Ship the exporter\n")
    two.commit("Tick")
    two.git("pull", "-q", "--rebase")
    assert "copies-disagree" not in one.muse("doctor").stdout
    (finding,) = [f for f in two.json("doctor")["findings"] if f["code"] == "copies-disagree"]
    assert finding["path"] == "memory/open-items.md"
