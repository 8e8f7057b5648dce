"""The days that a question names: "in March", "yesterday", "last week", "上周"."""

import re
from collections.abc import Callable
from datetime import date, timedelta
from typing import NamedTuple

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august", "september"),
    *("october", "november", "december"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_NUMBERS = {
    word: number
    for words in (
        ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
        ("a", "couple of", "few"),
        "一二三四五六七八九十",
        "壹两几",
    )
    for number, word in enumerate(words, 1)
}
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_UNITS = {"天": "day", "日": "day", "周": "week", "星期": "week", "月": "month", "年": "year"}
# A unit of the calendar, and how many of them back.
_NAMED = {
    ("day", 2): "day before yesterday|前天|一昨日|그저께|позавчера",
    ("day", 1): "yesterday|last night|昨天|昨日|昨晚|어제|вчера",
    ("day", 0): "today|this morning|this afternoon|tonight|今天|今日|오늘|сегодня",
    ("week", 2): "week before last|上上周",
    (
        "week",
        1,
    ): "last week|last weekend|previous week|上周|上週|上个星期|上星期|先週|지난주|지난 주",
    ("week", 0): "this week|本周|这周|这个星期|本週|今週|이번 주|이번주",
    ("month", 1): "last month|previous month|上个月|上個月|上月|先月|지난달|지난 달",
    ("month", 0): "this month|这个月|本月|今月|이번 달",
    ("year", 1): "last year|去年|昨年|작년",
    ("year", 0): "this year|今年|올해",
}
_SHORT_MONTHS = [month[:3] for month in _MONTHS]
_MONTH = rf"(?P<month>{'|'.join((*_MONTHS, 'sept', *_SHORT_MONTHS))})\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?\b"
_YEAR = r"(?:,? ?(?P<year>(?:19|20)\d\d)\b)"
_COUNT = r"(\d{1,3}|(?:a )?(?:couple of|few)|[a-z]{1,5})"
_DAYS_TO_REPORT = 7


class Period(NamedTuple):
    first: date
    last: date
    phrase: str
    is_relative: bool = True  # then its words mean nothing in a passage of another day
    any_year: bool = False

    def closeness(self, day: date) -> float:
        """1 inside; less just after, as things are often written down some days later."""
        first, last = self.first.toordinal(), self.last.toordinal()
        number = day.toordinal()
        if self.any_year and number < first - 1:
            return 0.9 * self.closeness(day + timedelta(_years_in_days(first - number)))
        if first <= number <= last:
            return 1.0
        reach = 1 if self.is_relative else _DAYS_TO_REPORT
        return 0.5 if first - 1 <= number <= last + reach else 0.0


def find_period(text: str, today: date) -> Period | None:
    """The first kind of date phrase that `text` has. Its `phrase` is in lower case."""
    text = text.lower()
    for pattern, read in _patterns_worth_trying(text):
        if found := re.search(pattern, text):
            try:
                if period := read(found, today):
                    return period
            except (ValueError, OverflowError):  # 31 February
                continue
    for (unit, back), phrases in _NAMED.items():
        for phrase in phrases.split("|"):
            if phrase in text and (not phrase.isascii() or re.search(rf"\b{phrase}\b", text)):
                return Period(*_calendar_unit(unit, back, today), phrase)
    return None


_Reader = Callable[[re.Match[str], date], Period | None]


def _patterns_worth_trying(text: str) -> list[tuple[str, _Reader]]:
    """Compiling them all would take longer than the search."""
    patterns: list[tuple[str, _Reader]] = []
    has_digits = any(map(str.isdigit, text))
    words = {word.strip(".,?!;:'\"()") for word in text.split()}
    if has_digits:
        numeric = r"(?<![\w.-])(?P<year>(?:19|20)\d\d)[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?"
        patterns.append((rf"(?a){numeric}(?!\d)", _written))
    if "月" in text or "월" in text:
        month = r"(?P<month>\d\d?|十[一二]?|[一二三四五六七八九]) ?[月월]份?"
        day = r"(?: ?(?P<day>\d\d?) ?[日号號일])?"
        patterns.append((rf"(?:(?P<year>\d{{4}}) ?[年년] ?)?{month}{day}", _written))
    if words & {"sept", *_MONTHS, *_SHORT_MONTHS}:
        if has_digits:
            patterns.append((rf"\b{_DAY} (?:of )?{_MONTH}{_YEAR}?", _written))
            patterns.append((rf"\b{_MONTH} {_DAY}{_YEAR}?", _written))
            patterns.append((rf"\b{_MONTH}{_YEAR}", _written))
        # "May" and "march" are verbs too.
        lead = "in|during|of|from|since|last|this|early|late|mid|around"
        patterns.append((rf"(?:\b(?:{lead})[ -]|^(?=\w+$)|\b(?!ma|dec\b)){_MONTH}(?!-)", _written))
    if "ago" in words:
        patterns.append((rf"\b{_COUNT} (day|week|month|year)s? ago", _ago))
    if words & {"last", "past"}:
        patterns.append((rf"\b(?:last {_COUNT} |past (?:{_COUNT} )?)(day|week|month)s?\b", _span))
    if not text.isascii():
        amount = r"(\d{1,3}|[一二两三四五六七八九十几]) ?个?(天|日|周|星期|月|年)"
        patterns += (
            [(rf"{amount}前", _ago)]
            if "前" in text and "月" not in text.replace("个月", "")
            else []
        )
        patterns += (
            [(rf"(?:最近|过去|近|这) ?{amount}", _span)] if any(c in text for c in "近去这") else []
        )
        weekday = r"(上|本|这)?个?(?:周|星期)([一二三四五六日天])(?![起共般些直下])"
        patterns += [(weekday, _weekday)] if "周" in text or "星期" in text else []
    if words.intersection(_WEEKDAYS):
        patterns.append((rf"\b(last|on|this|since) ({'|'.join(_WEEKDAYS)})", _weekday))
    if has_digits:
        patterns.append(
            (r"(?:\b(?:in|during|of) |(?=\d{4} ?年))((?:19|20)\d\d)(?![\d.-]\d)", _year)
        )
    return patterns


def _number(word: str) -> int:
    if word.isdigit():
        return int(word)
    if word in ("十一", "十二"):
        return 10 + _NUMBERS[word[1]]
    if word[:3] in _SHORT_MONTHS:
        return _SHORT_MONTHS.index(word[:3]) + 1
    return _NUMBERS.get(word.removeprefix("a "), 0)


def _written(found: re.Match[str], today: date) -> Period:
    fields = found.groupdict()
    month, day = _number(fields["month"]), int(fields.get("day") or 0)
    year = int(fields.get("year") or today.year - ((month, day) > (today.month, today.day)))
    first = date(year, month, day or 1)
    last = first if day else _calendar_unit("month", 0, first)[1]
    return Period(first, last, found[0], is_relative=False, any_year=not fields.get("year"))


def _year(found: re.Match[str], today: date) -> Period:
    return Period(*_calendar_unit("year", 0, date(int(found[1]), 1, 1)), found[0], False)


def _ago(found: re.Match[str], today: date) -> Period | None:
    back, unit = _number(found[1]), _UNITS.get(found[2], found[2])
    return Period(*_calendar_unit(unit, back, today), found[0]) if back else None


def _span(found: re.Match[str], today: date) -> Period | None:
    *counts, unit = found.groups()
    days = _number(next(filter(None, counts), "1")) * _UNIT_DAYS[_UNITS.get(unit, unit)]
    return Period(today - timedelta(days), today, found[0]) if days else None


def _weekday(found: re.Match[str], today: date) -> Period:
    name = found[2]
    index = _WEEKDAYS.index(name) if name.isascii() else min("一二三四五六日天".index(name), 6)
    back = (today.weekday() - index) % 7
    if found[1] == "上":
        back = today.weekday() + 7 - index
    day = today - timedelta(back or (7 if found[1] == "last" else 0))
    return Period(day, today if found[1] == "since" else day, found[0])


def _calendar_unit(unit: str, back: int, today: date) -> tuple[date, date]:
    if unit == "day":
        return today - timedelta(back), today - timedelta(back)
    if unit == "week":
        monday = today - timedelta(today.weekday() + 7 * back)
        return monday, monday + timedelta(6)
    if unit == "year":
        return date(today.year - back, 1, 1), date(today.year - back, 12, 31)
    year, month = divmod(today.year * 12 + today.month - 1 - back, 12)
    first = date(year, month + 1, 1)
    return first, (first + timedelta(31)).replace(day=1) - timedelta(1)


def _years_in_days(days: int) -> int:
    """The fewest whole years that span `days`."""
    return round(-(-(days - 1) // 365.25) * 365.25)
