import pytest
from hypothesis import given
from hypothesis import strategies as st

from muse_cli.memory.l0 import Fields, field_text, fit, read_l0, version_of, write_l0
from muse_cli.text.versions import latest_tag, version_tags


@pytest.mark.parametrize(
    ("tags", "latest"),
    [
        (["v2.9.0", "v2.10.0", "latest", "nightly"], "v2.10.0"),
        (["v2.10.0-rc.1", "v2.10.0"], "v2.10.0"),
        (["v1.0.0-rc.2", "v1.0.0-rc.10", "v1.0.0-beta.3"], "v1.0.0-rc.10"),
        (["v1.0.0-nightly.3", "0.9"], "v1.0.0-nightly.3"),
        (["1.0rc1", "1.0", "1.0.post1"], "1.0.post1"),
        (["v0.9", "v1.0a1", "v1.0b2"], "v1.0b2"),
        (["2024-01-01", "build-77", "api-v9.0"], None),
    ],
)
def test_latest_tag(tags, latest):
    tag = latest_tag(version_tags(tags))
    assert (tag and tag.name) == latest


def test_a_version_counts_only_as_the_first_word():
    assert version_of("2.1.0 | a").order == version_of("v2.1|a").order
    assert [version_of(text) for text in ("QA PASS (10/10 v2.3)", "3 bugs", "99.5% up")] == [
        None
    ] * 3


@pytest.mark.parametrize(
    "text",
    [
        "<!-- L0: v1 | a -->",
        "<!--l0：v1 | a-->  ",
        "---\nname: x\n---\n<!-- L0: v1 | a -->",
        "<!-- L0: v1\n | a -->",
    ],
)
def test_the_line_is_read_leniently(text):
    l0 = read_l0(text + "\n# Title\n```\n<!-- L0: an example -->\n```\n")
    assert (l0.text, l0.is_placed, l0.others) == ("v1 | a", True, ())


@given(st.text(max_size=300), st.text(max_size=300))
def test_any_words_fit_and_read_back(priority, status):
    words = fit(Fields("v1.0", field_text(priority + "-->"), field_text(status)).join())
    text = write_l0("<!-- L0: old -->\r\nbody\n", words)
    assert len(words) <= 120
    assert read_l0(text).text == words
    assert text.endswith(" -->\r\nbody\n")
