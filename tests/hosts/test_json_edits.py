import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muse_cli.hosts.json_edits import add, read_settings, remove

words = st.text('ab"\\/*,{}] \n中', max_size=5)
values = st.recursive(
    st.integers() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=3),
    max_leaves=6,
)


@given(
    st.dictionaries(words, values, min_size=1, max_size=4),
    st.sampled_from([None, 0, 2, "\t"]),
    st.sampled_from(["\n", "\r\n"]),
)
def test_adding_and_removing_keeps_every_byte(settings, indent, newline):
    text = json.dumps(settings, indent=indent, ensure_ascii=False).replace("\n", newline)
    once = add(text, ["hooks", "start"], {"n": 1}, append=True)
    twice = add(once, ["hooks", "start"], {"n": 2}, append=True)
    assert json.loads(twice) == {**settings, "hooks": {"start": [{"n": 1}, {"n": 2}]}}
    assert remove(twice, ["hooks", "start", 1]) == once
    assert remove(remove(twice, ["hooks", "start", 0]), ["hooks", "start", 0]) == text


@pytest.mark.parametrize(
    "text",
    [
        '{\n  "a": 1 // b, c\n}',
        '{\n  "a": 1,\n}',
        "{\n  // none yet\n}",
        '{"a": 1, /* } */}',
        '// {\n{"a": 1}',
        "{ /* none */ }",
    ],
)
def test_comments_and_last_commas_stay(text):
    added = add(text, ["x", "y"], 2)
    assert read_settings(added, "", comments=True)["x"] == {"y": 2}
    assert remove(added, ["x", "y"]) == text


def test_a_comment_before_a_removed_member_swallows_nothing():
    text = remove('{"a": 1, // note\n "x": 2, "b": 3}', ["x"])
    assert read_settings(text, "", comments=True) == {"a": 1, "b": 3} and "// note" in text
