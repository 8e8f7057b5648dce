import pytest
from hypothesis import given
from hypothesis import strategies as st

from muse_cli.memory.passage_cutting import read_passages
from tests.memory.reading import as_log


def read(text, date=""):
    return read_passages(as_log(text, date), "")


def test_a_wrapped_item_or_sentence_is_one_passage():
    text = "- one\n  goes on\n- two\n\nA sentence that\nwraps.\nAnother.\n"
    assert [(one.line, one.end_line) for one in read(text)] == [(1, 2), (3, 3), (5, 6), (7, 7)]


def test_a_comment_in_a_fence_is_no_heading():
    *_, last = read("## Setup\n```sh\n# install\nmake\n```\nAfter\n")
    assert (last.text, last.heading) == ("After", "Setup")


def test_a_passage_knows_its_entry():
    *_, last = read(
        "# 2026-03-02\n## [qa] Load test (14:05)\n### 决策\n- Use k6\n", date="2026-03-02"
    )
    assert (last.heading, last.role, last.topic) == ("[qa] Load test › 决策", "qa", "decision")


@pytest.mark.parametrize(
    ("line", "day"),
    [
        ("- [decision] Use X (2026-03-10, id abc234)", "2026-03-10"),
        ("- 2026-01-08: Numbers are gapless", "2026-01-08"),
        ("- [ ] Renew the certificate by 2026-09-01", ""),
    ],
)
def test_an_entry_has_its_own_date_but_a_deadline_is_none(line, day):
    assert read(line)[0].date == day


@pytest.mark.parametrize(
    ("text", "state"),
    [
        ("- ~~Use Redis~~ (superseded by abc234)", "superseded"),
        ("- [decision] ~~Use Redis~~ (superseded by abc234) (2026-03-01, id k)", "superseded"),
        ("~~We use Redis for the queue.~~", "superseded"),
        ("- [x] ~~Port to Go~~ (dropped: no time)", "dropped"),
        ("### Replaced text\nOn the old branch", "replaced"),
        ("- The timeout is now ~~30~~ 60 seconds", ""),
    ],
)
def test_outdated_text(text, state):
    assert read(text)[-1].state == state


PIECES = ["# A", "## Next", "- b", "  c", "", "```", "d.", "---", "<!-- muse:keep -->", "**Done:**"]


@given(st.lists(st.sampled_from(PIECES)))
def test_neighbours_and_their_gap_are_the_lines_of_the_file(lines):
    passages = read("\n".join(lines))
    if passages:
        joined = passages[0].text + "".join(one.gap + one.text for one in passages[1:])
        assert joined == "\n".join(lines[passages[0].line - 1 : passages[-1].end_line])
