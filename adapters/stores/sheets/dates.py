"""Dates as Egyptians and spreadsheets write them: day first, unless a column proves not."""

import re
from collections import defaultdict
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import lru_cache

from adapters.stores.sheets import cells
from adapters.stores.sheets.problems import Unreadable
from adapters.stores.sheets.sheet import Sheet
from core.egypt import cairo
from core.egypt.arabic import normalise, visible, western_digits
from core.wording import importing as words

_EXCEL_DAY_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001
_YEARS = range(2000, 2100)
_SERIAL = re.compile(r"\d{5}(?:\.\d+)?")
_TIME = re.compile(
    r"t?(\d\d?):(\d\d)(?::(\d\d)(?:\.\d+)?)? ?([ap]\.?m\.?|ص\w*|م(?:ساء\S*)?\b)? ?"
    r"(z|utc|[+-]\d\d:?\d\d)?"
)
_MONTH_NAMES = (
    "january يناير", "february فبراير", "march مارس", "april ابريل", "may مايو",
    "june يونيو يونيه", "july يوليو يوليه", "august اغسطس", "september sept سبتمبر",
    "october اكتوبر", "november نوفمبر", "december ديسمبر",
)  # fmt: skip
MONTHS = {
    name: number
    for number, names in enumerate(_MONTH_NAMES, start=1)
    for name in (*names.split(), names[:3])
}
_FILLER = re.compile(
    r"(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|st|nd|rd|th|of|at"
    r"|ال(?:سبت|ا?حد|ا[ثت]نين|[ثت]لا[ثت]اء|اربعاء|خميس|جمعه|ساعه)|يوم"
)
_NUMERIC = re.compile(r"\D*(\d\d?) ?[-/.\\] ?(\d\d?) ?[-/.\\] ?\d{2,4}(?!\d).*")
_SAYS_MONTH_FIRST = re.compile(r"\bmm?\W+dd?\b|شهر\W+يوم", re.IGNORECASE)


class DateColumns:
    """A sheet's date columns. 12/18 proves that one is month first, unless it has an 18/12 too."""

    def __init__(self, sheet: Sheet) -> None:
        self._sheet = sheet
        self._proofs = defaultdict[str, set[str]](set)
        for column, header in sheet.headers.items():
            if _SAYS_MONTH_FIRST.search(header):
                self._proofs[column].add("month")

    def notice(self, column: str, cell: str) -> bool:
        """Learn from a cell, and say whether it can be read before the rest are seen."""
        first = _comes_first(cell)
        if first in ("day", "month"):
            self._proofs[column].add(first)
        return first is None or "day" in self._proofs[column]

    def reader(self, column: str) -> Callable[[str], datetime]:
        def read(cell: str) -> datetime:
            if not _comes_first(cell):
                return moment(cell)
            # A column with no proof of its own goes by the others.
            proofs = self._proofs[column] or set().union(*self._proofs.values())
            if month_first := proofs == {"month"}:
                self._sheet.remarks[words.READ_MONTH_FIRST] = ""
            return moment(cell, month_first)

        return read


@lru_cache(maxsize=4096)
def _comes_first(cell: str) -> str | None:
    """`day`, `month` or `either`, for a date in figures that ends with its year."""
    if not (match := _NUMERIC.fullmatch(western_digits(visible(cell[:100])))):
        return None
    first, second = int(match[1]), int(match[2])
    return "day" if first > 12 >= second else "month" if first <= 12 < second <= 31 else "either"


@lru_cache(maxsize=4096)
def moment(cell: str, month_first: bool = False) -> datetime:
    """In Cairo time unless it has an offset. A day without an hour is its midnight."""
    typed = western_digits(visible(cells.text(cell))).lower()
    try:
        if _SERIAL.fullmatch(typed):
            found = _EXCEL_DAY_ZERO + timedelta(seconds=round(float(typed) * 86400))
        else:
            found = datetime.fromisoformat(
                f"{_day(_TIME.sub(' ', typed), month_first)}T{_hour(typed)}"
            )
    except ValueError:
        raise Unreadable(words.BAD_DATE) from None
    if found.year not in _YEARS:
        raise Unreadable(words.BAD_DATE)
    return cairo.local(found)


def _day(typed: str, month_first: bool) -> str:
    parts = [p for p in re.findall(r"\d+|[^\d ]+", normalise(typed)) if not _FILLER.fullmatch(p)]
    if len(parts) == 1 and len(parts[0]) == 8:
        return str(parts[0])
    day, month, year = parts
    if day in MONTHS or month_first:
        day, month = month, day
    elif len(day) == 4:
        day, year = year, day
    elif month not in MONTHS and int(day) <= 12 < int(month) <= 31:
        raise Unreadable(words.MONTH_FIRST)
    century = "20" if len(year) == 2 else ""
    return f"{century}{year}-{MONTHS.get(month) or int(month):02}-{int(day):02}"


def _hour(typed: str) -> str:
    if not (match := _TIME.search(typed)):
        return "00:00"
    hour, minute, second, half, offset = match.groups("")
    if half and int(hour) <= 12:
        hour = str(int(hour) % 12 + 12 * half.startswith(("p", "م")))
    return f"{hour:0>2}:{minute}:{second or '00'}{'Z' if offset.isalpha() else offset}"
