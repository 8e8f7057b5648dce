"""The codes of findings and errors, and the exit code of each."""

import pytest

OLD_BOX = "## [build] Old (10:00)\n- [ ] Renew the domain\n"
FINDINGS = {
    "stale": ("error", {".muse/qa.md": "<!-- L0: v0.9.0 | a | b -->\n"}),
    "missing": ("error", {".muse/qa.md": "# qa\n"}),
    "too-long": ("error", {".muse/qa.md": f"<!-- L0: v1.0.0 | {'a ' * 70}| b -->\n"}),
    "ahead": ("warning", {".muse/qa.md": "<!-- L0: v2.0.0 | a | b -->\n"}),
    "no-version": ("warning", {".muse/qa.md": "<!-- L0: a | b -->\n"}),
    "misplaced": ("warning", {".muse/qa.md": "# qa\n\n<!-- L0: v1.0.0 | a | b -->\n"}),
    "secret": ("error", {"memory/a.md": "ghp_" + "a1" * 18}),
    "merge-markers": ("error", {"memory/a.md": "<<<<<<< a\nx\n=======\ny\n>>>>>>> b\n"}),
    "unreadable": ("error", {"memory/a.md": "x" * (9 << 20)}),
    "bad-config": ("error", {".muse/config.toml": "budget = \n"}),
    "no-such-role": ("error", {".muse/build.md": "📡 **S1→OPS**: 🟡 **Deploy**\n"}),
    "unknown-role": ("error", {".muse/config.toml": 'default_role = "ops"\n'}),
    "over-budget": ("warning", {".muse/qa.md": "Some words.\n\n" * 2000}),
    "copies-disagree": (
        "warning",
        {".muse/build.md": "- [x] Renew the domain\n", "memory/2026-03-09.md": OLD_BOX},
    ),
    "idle": ("warning", {"memory/2026-01-05.md": OLD_BOX}),
    "checklist": ("warning", {".muse/qa.md": "## Release checklist\n- [ ] Tag\n- [ ] Push\n"}),
    "future-log": ("warning", {"memory/2027-01-05.md": "Hello\n"}),
    "invalid-utf8": ("warning", {"memory/a.md": b"caf\xe9\n"}),
    "unclosed": ("warning", {"memory/a.md": "```\n- [ ] Hidden\n"}),
    "unknown-key": ("warning", {".muse/config.toml": "budgit = 3\n"}),
    "outside": ("warning", {".muse/config.toml": 'memory_dir = "../elsewhere"\n'}),
}
ERRORS = {
    "resume nobody": ("unknown-role", 1),
    "todo done zzzzzz": ("unknown-id", 1),
    "show build#Nothing": ("unknown-ref", 1),
    "role add qa": ("role-exists", 1),
    "role add all": ("bad-role-name", 1),
    "bye build --from nothing.md": ("bad-input", 1),
    "resume --budget 0": ("usage", 2),
    "nonsense": ("usage", 2),
}


@pytest.mark.parametrize("code", FINDINGS)
@pytest.mark.needs("git")
def test_doctor_names_a_fault_by_its_code(project, code):
    level, files = FINDINGS[code]
    for path, content in files.items():
        project.write(path, content)
    findings = project.json("doctor", code=1 if level == "error" else None)["findings"]
    assert (code, level) in [(one["code"], one["level"]) for one in findings]


def test_a_path_that_git_saw_go_is_only_a_warning(project):
    project.write("src/old.py", "")
    project.commit("Add")
    project.git("rm", "-q", "src/old.py")
    project.role("qa", body="The parser is in src/old.py\n")
    project.commit("Remove")
    assert [one["code"] for one in project.json("doctor")["findings"]] == ["path-gone"]


@pytest.mark.parametrize("command", ERRORS)
def test_a_refusal_has_its_code_and_changes_nothing(project, command):
    code, exit_code = ERRORS[command]
    before = project.snapshot()
    assert project.json(*command.split(), code=exit_code)["error"]["code"] == code
    assert project.snapshot() == before


def test_no_workspace_is_exit_2(folder):
    assert folder.json("resume", code=2)["error"]["code"] == "no-workspace"
