"""A seeded share of `make fuzz`."""

from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muse_cli.errors import MuseError
from muse_cli.store.reading import decode
from tests.memory.fuzzing import PROPERTIES, nothing_crashes, random_markdown


@pytest.mark.parametrize("check", PROPERTIES)
def test_it_holds_of_random_markdown(check):
    for seed in range(300):
        check(random_markdown(Random(seed)))


@given(st.text())
def test_no_text_crashes_a_parser(text):
    nothing_crashes(text)


@given(st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff", b"a\0b\0"]), st.binary())
def test_any_bytes_are_refused_or_written_back_the_same(start, rest):
    try:
        decoded = decode(start + rest, "a.md")
    except MuseError:
        return
    assert decoded.encode(decoded.text) == start + rest
