from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from muse_cli.recall.query import parse_query
from muse_cli.text.search_terms import TERM_PUNCTUATION, index_terms
from muse_cli.text.stems import stem


@pytest.mark.parametrize(
    "forms",
    [
        "retry retries retried retrying",
        "cache caches cached caching",
        "decide decided decision decisions",
        "migrate migration migrations migrating",
        "run runs running ran",
        "add adds added adding",
        "use uses used using",
        "status statuses",
        "миграция миграции миграцию",
    ],
)
def test_forms_of_a_word_share_a_stem(forms):
    assert len(set(map(stem, forms.split()))) == 1


@pytest.mark.parametrize(("one", "other"), [("plan", "plane"), ("not", "note"), ("pass", "past")])
def test_different_words_stay_apart(one, other):
    assert stem(one) != stem(other)


def test_every_style_of_identifier_gives_the_same_terms():
    assert index_terms("parseHTTPHeader") == index_terms("parse_http_header")
    assert index_terms("parseHTTPHeader").split()[:3] == index_terms("Parse HTTP header").split()


def test_a_hash_is_one_term():
    assert index_terms("8f3c1a9e").split() == ["8f3c1a9e"]


@given(st.text() | st.text("ab_1.-+#\"*()': 雨用のAß"))
def test_no_term_holds_what_fts5_would_split_or_read_as_syntax(text):
    concepts = parse_query(text, date(2026, 3, 10)).concepts
    for term in index_terms(text).split() + [form.term for one in concepts for form in one.forms]:
        assert term
        assert all(c.isalnum() or c in TERM_PUNCTUATION for c in term if c.isascii())
