"""Sheets of shipping prices, with a row for each place, list of places or region."""

import re
from collections.abc import Iterable
from functools import partial

from adapters.stores import tidy
from adapters.stores.sheets import cells
from adapters.stores.sheets.dates import MONTHS
from adapters.stores.sheets.listing import Listing
from adapters.stores.sheets.problems import Unreadable
from adapters.stores.sheets.sheet import Row
from adapters.stores.vocabulary import IN_STOCK, TOTALS
from core.egypt import places
from core.egypt.arabic import normalise, western_digits
from core.egypt.places import Place, lookup
from core.store.shipping import ELSEWHERE, Rate
from core.wording import importing as words

_WHERE = ("place", "city", "area")  # from the widest
_WHOLE = frozenset(
    map(tidy.word_key, ("all", "الكل", "كل المناطق", "جميع المناطق", "باقي المناطق"))
)
_ELSEWHERE = re.compile(
    r"(?:(?:با?قي|بقيه|كل|جميع|اي)(?:باقي)?(?:محافظات|محافظه|مناطق|اماكن|مكان|مدن|جمهوريه|مصر)"
    r"|محافظات(?=.)|مناطق(?=.))(?:مصر|جمهوريه|تانيه?|اخري?)?|باقي|اخري|غيرذلك"
    r"|(?:all)?others?(?:governorates|cities|areas|places)?|(?:every|any)whereelse|elsewhere"
    r"|restof(?:egypt|thecountry|(?:the)?governorates)|allgovernorates|allegypt"
)
_AND = re.compile(r"[&+]| and | و(?!ادي|اح[ةه]|سط)", re.IGNORECASE)
_SEPARATOR = re.compile(rf"[،,/]| - |{_AND.pattern}", re.IGNORECASE)
_DATE_PART = re.compile(r"\d{4,}|\d+/\d+/\d+|" + "|".join(rf"\b{name}\b" for name in MONTHS))


class Rates:
    """A place's own row outranks that of a region which holds it."""

    def __init__(self) -> None:
        self._of_places = Listing[Rate | None]()
        self._of_regions = Listing[Rate | None]()
        self._named: set[str] = set()  # with a row of their own, even a bad one

    @property
    def entries(self) -> dict[str, Rate | None]:
        regions = self._of_regions.entries.items()
        rest = {key: rate for key, rate in regions if key not in self._named}
        return {**self._of_places.entries, **rest}

    @property
    def silent_on(self) -> dict[str, frozenset[str]]:
        return self._of_regions.silent_on | self._of_places.silent_on

    def read(self, rows: Iterable[Row]) -> None:
        unpriced, rest, any_bad = [], [], False
        for row in rows:
            try:
                if row.fault:
                    raise row.fault
                if not row["fee"]:
                    unpriced.append(row)
                elif tidy.word_key(row["place"]) not in TOTALS and ELSEWHERE in self._add(row):
                    rest.append(row)
            except Unreadable as error:
                any_bad = True
                row.sheet.report(error, words.ROW_SKIPPED)
        if any_bad and rest and self._of_places.entries.get(ELSEWHERE):
            del self._of_places.entries[ELSEWHERE]  # or the bad row's places would get this fee
            rest[0].sheet.warn(rest[0].error(words.REST_WAITS, "place"))
        for first in unpriced[:1]:
            first.sheet.warn(first.error(words.NO_FEE, "fee", count=len(unpriced)))

    def _add(self, row: Row) -> list[str]:
        """Gives the keys of the row's places."""
        widest, *narrower = [column for column in _WHERE if row[column]] or ["place"]
        groups = _keys(row, widest, narrower)
        silent_on = frozenset({"free_from", "days"} - row.sheet.headers.keys())
        self._named.update(group[0] for group in groups if len(group) == 1)
        terms = None
        if IN_STOCK.get(tidy.word_key(row["fee"])) is not False:  # غير متاح is "not served"
            fee, free_from = row.need("fee", cells.fee), row.read("free_from", cells.money)
            # Nobody means "free from 0" beside a fee.
            terms = fee, free_from or None, row.read("days", _days) or ""
        for group in groups:
            listing = self._of_regions if len(group) > 1 else self._of_places
            for key in group:
                rate = Rate(key, *terms) if terms else None
                listing.add(key, rate, row, (widest, *narrower)[-1], silent_on)
        return [key for group in groups for key in group]


def _keys(row: Row, widest: str, narrower: list[str]) -> list[list[str]]:
    """Of each place or region that the row names."""
    is_whole = all(tidy.word_key(row[column]) in _WHOLE for column in narrower)
    if is_whole and _ELSEWHERE.fullmatch(tidy.word_key(row[widest])):
        return [[ELSEWHERE]]
    groups = row.need(widest, _groups)
    for column in narrower:
        groups = row.need(column, partial(_within, groups))
    return [[place.key for place in group] for group in groups]


def _groups(cell: str) -> list[list[Place]]:
    """`مطروح وسيوة` is two places, but `فيصل، الجيزة` is one."""
    parts = _parts(cell)
    is_pair = len(parts) == 2 and not _AND.search(cells.text(cell))
    if is_pair and (town := places.resolve(cell).place) and not town.is_governorate:
        governorate = places.by_key(town.governorate)
        if governorate in (places.resolve(part).place for part in parts):
            return [[town]]
    return [_place_or_region(part) for part in parts]


def _within(wider: list[list[Place]], cell: str) -> list[list[Place]]:
    """An unknown area is refused, or its fee would cover the whole governorate."""
    if tidy.word_key(cell) in _WHOLE:
        return wider
    around = [place for group in wider for place in group]
    governorates = {place.governorate for place in around}
    found = []
    for part in _parts(cell):
        alike = (name.place for name in lookup.leniently(normalise(part)))
        named = (places.resolve(part).place, *alike)
        inside = {place for place in named if place and place.governorate in governorates}
        if inside and all(place.is_governorate for place in inside):  # It was the wider column.
            found += [place for place in around if places.by_key(place.governorate) in inside]
        elif len(inside) == 1:
            found += inside
        else:
            raise Unreadable(words.BAD_AREA)
    return [[place] for place in found]


def _parts(cell: str) -> list[str]:
    return [part for part in _SEPARATOR.split(cells.text(cell)) if part.strip()] or [cell]


def _place_or_region(name: str) -> list[Place]:
    if covered := places.covered_by(name):
        return covered
    raise Unreadable(words.BAD_PLACE)


def _days(cell: str) -> str:
    """Excel reads `2-3` as the second of March."""
    days = western_digits(cells.text(cell))
    if _DATE_PART.search(days.lower()):
        raise Unreadable(words.RUINED)
    return days.removesuffix(".0")
