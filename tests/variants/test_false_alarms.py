"""What merely looks like work is not listed, and what only looks finished is."""


def test_boxes_in_a_fence_a_comment_or_code_are_no_items(folder):
    examples = "```\n- [ ] a\n```\n<!--\n- [ ] b\n-->\n- `[ ] c`\n\n`🔲 d`\n"
    folder.role("build", body=examples)
    folder.write("memory/2026-03-09.md", examples)
    assert folder.json("todo", "--all")["items"] == []


def test_a_directive_whose_copies_disagree_waits_and_doctor_shows_both_lines(folder):
    folder.role("build", body="| Id | State |\n|-|-|\n| S9 Retry | ✅ |\n\n### S9→BUILD 🟡 Retry\n")
    assert [one["id"] for one in folder.json("resume")["directives"]] == ["S9"]
    report = folder.muse("doctor", code=None).stdout
    assert ".muse/build.md:6" in report
    assert ".muse/build.md:8" in report
