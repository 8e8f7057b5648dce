"""A handoff written as Markdown."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from muse_cli.handoff.fields import Handoff, read_handoff


def test_a_fence_is_no_next_step():
    handoff = read_handoff("## Next steps\n- Run it\n\n```sh\nmake test\n```\n", "stdin", [])
    assert (handoff.next, "make test" in handoff.notes[0]) == (("Run it",), True)


@pytest.mark.parametrize(
    ("markdown", "fields"),
    [
        ("### Next steps (P0)\n- Fix it\n", {"next": ("P0 Fix it",)}),
        ("### Next\n#### P0\n- a\n- P1 b\n#### P2\n- c\n", {"next": ("P0 a", "P1 b", "P2 c")}),
        (
            "### Next\n- [ ] Migrate\n  - slowly\n  - [ ] P0 backfill\n    - twice\n  - [x] plan\n",
            {"next": ("Migrate; slowly", "P0 backfill; twice"), "done": ("plan",)},
        ),
        (
            "### Next\nIn order:\n1. a\n2. b\n\nThat is all.\n",
            {"next": ("a", "b"), "notes": ("In order: a; b", "That is all.")},
        ),
        (
            "### Next\n**Backend**\n- a\n\n**Not yet**\n- b\n",
            {"next": ("a", "b"), "notes": ("Backend: a", "Not yet: b")},
        ),
        ("### Next\nFinish the\nimporter.\n", {"next": ("Finish the importer.",)}),
        (
            "### Decisions\n| What | Why |\n|---|---|\n| CSV | simple |\n",
            {"decision": ("CSV | simple",), "notes": ("What | Why",)},
        ),
        (
            "### Current state\nHalf way.\n- [x] CSV\n- [ ] P0 XLSX\n- ✅ CI is green\n",
            {"state": "Half way.\n- ✅ CI is green", "done": ("CSV",), "next": ("P0 XLSX",)},
        ),
    ],
)
def test_markdown_input_reads_as_a_log_would(markdown, fields):
    assert read_handoff(markdown, "stdin", []) == Handoff(**fields)


@pytest.mark.parametrize(
    ("markdown", "fields"),
    [
        ("## Status\n- [x] a\n- [ ] b\n", {"done": ("a",), "next": ("b",)}),
        ("## Status\n- API is up\n- UI is not\n", {"state": "- API is up\n- UI is not"}),
        (
            "## Next\n### 1. Migrate (P0)\n- takes 2h\n### 2. Document\nCover install.\n",
            {"next": ("Migrate (P0); takes 2h", "Document; Cover install.")},
        ),
        ("## Decisions\n### Use SQLite\nNo ops.\n", {"decision": ("Use SQLite; No ops.",)}),
        (
            "# T\n## Files deleted\n- a.py\n## Files modified\n- b.py\n",
            {"title": "T", "notes": ("Files deleted", "a.py", "Files modified", "b.py")},
        ),
        (
            "**Done:**\n- a\n\n**Worth knowing:** it is slow\n\n**Tried and rejected:** Lucene\n",
            {"done": ("a",), "notes": ("**Worth knowing:** it is slow",), "rejected": ("Lucene",)},
        ),
        ("## Blockers\nNo blockers at the moment.\n\n- None — all clear.\n", {}),
        ("## Issues (resolved)\n- A cycle\n", {"notes": ("Issues (resolved)", "A cycle")}),
        (
            "## Next\n- [ ] a\n  - [ ] Test\n- [ ] b\n  - [ ] Test\n",
            {"next": ("a", "Test (a)", "b", "Test (b)")},
        ),
        ("Here:\n\n```markdown\n## Next steps\n- a\n```\n", {"next": ("a",), "notes": ("Here:",)}),
        ("Did x.\n\nNext steps\n- a\n", {"next": ("a",), "notes": ("Did x.",)}),
        ("## Next\n### P0\n- a\n\nThat is all.\n", {"next": ("P0 a",), "notes": ("That is all.",)}),
    ],
)
def test_handoffs_as_agents_write_them(markdown, fields):
    assert read_handoff(markdown, "stdin", []) == Handoff(**fields)


SHAPES = ["## Next steps", "## Status", "## Done (@)", "## Decisions for @", "## Current state", "## @", "### @", "### 1. @", "**Issues**", "**@**", "**@:** @", "Next: @", "@", "", "- @", "  - @", "- [ ] @", "  - [x] @", "```\n@\n```", "| @ | @ |\n|---|---|\n| @ | @ |"]  # fmt: skip


@settings(max_examples=400)
@given(st.lists(st.sampled_from(SHAPES), max_size=10))
def test_every_word_of_a_markdown_handoff_is_kept(shapes):
    *parts, last = "\n".join(shapes).split("@")
    markdown = "".join(f"{part}word{n}z" for n, part in enumerate(parts)) + last
    read = repr(read_handoff(markdown, "stdin", []))
    assert [n for n in range(len(parts)) if f"word{n}z" not in read] == []
