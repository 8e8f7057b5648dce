"""How far an option reaches: an age such as `30d`, a first day, or a day to come."""

from datetime import date, timedelta

from muse_cli.errors import UsageError
from muse_cli.text.date_phrases import find_period
from muse_cli.text.safe import shorten

_DAYS_IN = {"d": 1, "w": 7, "m": 30, "y": 365}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_MOST_DAYS = 36_500


def age_in_days(age: str) -> int:
    """A bare number counts days."""
    text = age.strip().lower()
    days = _days(f"{text}d" if text.isdecimal() else text)
    if days is None:
        raise UsageError("usage", f"{age!r} is not an age", "Use days or weeks, as in 30d or 6w.")
    return days


def first_day(since: str | None, today: date) -> str:
    """The value of `--since` as an ISO date, or "" with none."""
    if since is None:
        return ""
    text = " ".join(since.lower().split())
    if (days := _days(text)) is not None:
        return (today - timedelta(days)).isoformat()
    for phrase in (text, f"in {text}", f"on {text}", text.partition("t")[0]):
        if (period := find_period(phrase, today)) and period.phrase == phrase:
            return period.first.isoformat()
    hint = 'Write it like 2026-03-02, 7d, yesterday or "last week".'
    raise UsageError("usage", f"--since is not a date: {shorten(since, 60)!r}", hint)


def day_ahead(until: str, today: date) -> date:
    """The value of `--until`."""
    text = " ".join(until.lower().split())
    if text in _WEEKDAYS:
        return today + timedelta((_WEEKDAYS.index(text) - today.weekday() - 1) % 7 + 1)
    if (days := 1 if text == "tomorrow" else _days(text)) is not None:
        return today + timedelta(days)
    try:
        return date.fromisoformat(text)
    except ValueError:
        hint = "Write it like 2026-03-02, 3d, tomorrow or friday."
        raise UsageError("usage", f"--until is not a date: {shorten(until, 60)!r}", hint) from None


def _days(text: str) -> int | None:
    number, unit = text[:-1], text[-1:]
    if number.isdecimal() and len(number) <= 4 and unit in _DAYS_IN:
        return min(int(number) * _DAYS_IN[unit], _MOST_DAYS)
    return None
