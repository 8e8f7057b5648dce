"""What a file's path says: the day that it tells of, and what it is for."""

from contextlib import suppress
from datetime import date
from itertools import chain

from muse_cli.memory.source import SourceKind
from muse_cli.text.patterns import lazy

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_RUSSIAN = ("янв", "фев", "мар", "апр", "мая", "июн", "июл", "авг", "сен", "окт", "ноя", "дек")
_MONTH_NUMBERS = {
    name: number for names in (_MONTHS, _RUSSIAN) for number, name in enumerate(names, 1)
}
_MONTH = rf"(?P<month>{'|'.join(_MONTH_NUMBERS)})[a-zа-я]{{0,6}}"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_GAP = r"[-_., ]{0,2}"
_SPELLINGS = [
    lazy(rf"(?i)(?<!\d){spelling}(?!\d)")
    for spelling in (
        r"(?P<year>\d{4})[-_. 年](?P<month>\d\d?)[-_. 月](?P<day>\d\d?)",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"{_MONTH}{_GAP}(?P<day>\d\d?)(?:st|nd|rd|th)?[-_., ]{{1,2}}{_YEAR}",
        rf"(?P<day>\d\d?){_GAP}{_MONTH}{_GAP}{_YEAR}",
        rf"{_YEAR}{_GAP}{_MONTH}{_GAP}(?P<day>\d\d?)",
        # With the year last, only dots or a number over 12 tell the day from the month.
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        rf"(?P<day>1[3-9]|[23]\d)[-_](?P<month>\d\d?)[-_]{_YEAR}",
        rf"(?P<month>\d\d?)[-_](?P<day>1[3-9]|[23]\d)[-_]{_YEAR}",
    )
]
_IN_FOLDERS = lazy(
    rf"(?i)(?:^|/)(?P<year>\d{{4}})年?[-/]?(?:{_MONTH}|(?P<number>\d\d?)月?)[-/]"
    r"(?P<day>\d\d?)日?(?:/|[-_.][^/]*$)"
)
_PERIOD = lazy(r"(?:^|/)20\d\d[-_年](?:[Ww]\d\d?|\d\d?月?)\.\w+$")
_PUT_AWAY = lazy(
    r"(?i)(?:^|[\W_])(?:back-?ups?|bak|old|archived?s?|trash|cop(?:y|ies)|snapshots?|templates?"
    r"|te?mp|备份|归档)(?:$|[\W\d_])"
)
_BACKUP = lazy(r"(?i)(?:\.(?:bak|old|orig|backup)|[-_](?:bak|old)|(?P<copy> copy(?: \d)?))\.md$")
_PURPOSES = {
    SourceKind.DECISIONS: r"decisions?(?:[-_ ]?(?:log|records?))?|adrs?",
    SourceKind.REFERENCE: r"check-?lists?|guide|templates?|readme|plans?|requirements|roadmap",
    SourceKind.TODO: r"to-?dos?|tasks|action(?:s|[-_]items)|backlog|next[-_ ]?steps|open[-_]items"
    r"|^next$|待[办辦]\w*|タスク|задачи",
    SourceKind.STATE: (
        r"hand[-_]?o(?:ff|ver)s?|active[-_]?context|progress|stat(?:e|us)|checkpoint|current"
        r"|continue[-_]here"
        r"|sessions?|(?:dev|work|agent)[-_]?log|journal|diary|scratchpad|^context$"
        r"|交接\w*|引き?継ぎ?\w*|\w*日[志誌記记]|进度|進捗"
    ),
}
_PURPOSE = {
    kind: lazy(rf"(?i)(?:^|[\W_])(?:{words})(?:$|[\W\d_])") for kind, words in _PURPOSES.items()
}


def log_date(path: str) -> str:
    """The date in a file's name or in its folders, as YYYY-MM-DD; empty if it has none."""
    name = path.rpartition("/")[2]
    spellings = _SPELLINGS if any(map(str.isdigit, name)) else ()
    for found in chain((one.search(name) for one in spellings), map(_IN_FOLDERS.search, [path])):
        if found:
            month = (found["month"] or found["number"]).lower()
            with suppress(ValueError):
                number = _MONTH_NUMBERS.get(month) or int(month)
                return date(int(found["year"]), number, int(found["day"])).isoformat()
    return ""


def names_a_period(path: str) -> bool:
    """As a month's or a week's log does."""
    return bool(_PERIOD.search(path))


def is_put_away(folder: str) -> bool:
    """What such a folder holds is a copy of the memory, or was once."""
    return bool(_PUT_AWAY.search(folder))


def is_backup_name(name: str) -> bool:
    """As "todo.bak.md" and "todo copy.md" are, and "backup-plan.md" and "ad copy.md" are not."""
    found = _BACKUP.search(name)
    return bool(found and (not found["copy"] or purpose_of(name[: found.start()])))


def is_template(path: str) -> bool:
    return "template" in path.rpartition("/")[2].lower()


def purpose_of(name: str) -> SourceKind | None:
    """Of a file or a folder, by its name alone."""
    return next((kind for kind, words in _PURPOSE.items() if words.search(name)), None)
