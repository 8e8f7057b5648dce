from datetime import date

import pytest

from muse_cli.text.date_phrases import find_period

FRIDAY = date(2026, 3, 20)


@pytest.mark.parametrize(
    ("text", "first", "last"),
    [
        ("what broke yesterday?", "2026-03-19", "2026-03-19"),
        ("the day before yesterday", "2026-03-18", "2026-03-18"),
        ("retries last week", "2026-03-09", "2026-03-15"),
        ("Last Month", "2026-02-01", "2026-02-28"),
        ("in March", "2026-03-01", "2026-03-31"),
        ("in December", "2025-12-01", "2025-12-31"),
        ("in May 2023", "2023-05-01", "2023-05-31"),
        ("on 7th June, 2023", "2023-06-07", "2023-06-07"),
        ("on Jan 5", "2026-01-05", "2026-01-05"),
        ("2026-02-03", "2026-02-03", "2026-02-03"),
        ("3 days ago", "2026-03-17", "2026-03-17"),
        ("two weeks ago", "2026-03-02", "2026-03-08"),
        ("in the last 10 days", "2026-03-10", "2026-03-20"),
        ("on Tuesday", "2026-03-17", "2026-03-17"),
        ("last Friday", "2026-03-13", "2026-03-13"),
        ("during 2024", "2024-01-01", "2024-12-31"),
        ("上周定了什么", "2026-03-09", "2026-03-15"),
        ("上周三的故障", "2026-03-11", "2026-03-11"),
        ("3月5日的决定", "2026-03-05", "2026-03-05"),
        ("去年", "2025-01-01", "2025-12-31"),
        ("十二月", "2025-12-01", "2025-12-31"),
        ("三天前", "2026-03-17", "2026-03-17"),
        ("最近两周", "2026-03-06", "2026-03-20"),
        ("先週の決定", "2026-03-09", "2026-03-15"),
        ("어제", "2026-03-19", "2026-03-19"),
    ],
)
def test_phrases(text, first, last):
    period = find_period(text, FRIDAY)
    assert (period.first.isoformat(), period.last.isoformat()) == (first, last)


@pytest.mark.parametrize(
    "text", ["we may retry", "DEC-0054", "v2.10.1", "2026-13-45", "port 2024", "long days ago"]
)
def test_other_words_are_no_date(text):
    assert find_period(text, FRIDAY) is None


def test_a_month_without_a_year_means_the_latest_but_fits_any():
    closeness = find_period("in January", FRIDAY).closeness
    assert closeness(date(2026, 1, 9)) > closeness(date(2023, 1, 9)) > closeness(date(2025, 7, 9))
    assert closeness(date(2025, 7, 9)) == 0
