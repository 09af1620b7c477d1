"""Which column each header stands for. What it says in brackets, or of a unit, counts."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import count
from typing import NamedTuple

from adapters.stores import tidy
from adapters.stores.sheets.sheet import Layout
from core.egypt.arabic import normalise
from core.store.extras import is_private, may_stand_for

MOST_COLUMNS = 1000
FIGURES = frozenset(
    ("price", "sale_price", "regular_price", "goods", "discount", "shipping", "total", "deposit",
     "remaining", "fee", "free_from", "quantity", "stock", "minimum", "bundle_price")
)  # fmt: skip

_LONGEST_HEADER = 80
_WITH_BRACKETS = 1_000_000  # added to the rank of a header that is known only without them
_BRACKET = re.compile(r"[(\[]")


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:(?:in|per) )?(?:بال|لل|ال|ب)?({pattern})\b")


_OTHER_MONEY = _words(
    "usd|eur|gbp|sar|aed|kwd|qar|(?:us )?dollars?|euros?|riyals?|dirhams?|cents?|piast(?:re|er)s?"
    "|thousands?|000s?|دولار(?:ات)?|يورو|ريال|درهم|دينار|(?:جنيه )?(?:ال)?استرليني|ر س|قرش|قروش"
    "|الف|الاف"
)
_UNIT = _words(
    "ml|kg|g|gm|grams?|kilos?|cm|met(?:er|re)s?|dozens?|cartons?|box(?:es)?|hours?|weeks?|percent"
    "|مل|ملي|لتر|جرام|جم|كجم|كيلو|سم|متر|دسته|كرتونه|ساعه|ساعات|اسبوع|اسابيع"
)
_PLAIN = _words("egp|le|l e|pounds?|جنيه(?: (?:ال)?مصري)?|ج م|ج|pcs|pieces?|قطعه|عدد")


class Header(NamedTuple):
    key: str
    bare_key: str = ""  # without its brackets, unit and currency
    aside: str = ""  # what else the brackets say
    unit: str = ""
    in_other_money: bool = False


@lru_cache(maxsize=4096)
def parse(header: str) -> Header:
    if len(header) >= _LONGEST_HEADER:
        return Header("")
    name, *asides = map(normalise, _BRACKET.split(header))
    whole = normalise(header)
    unit = found[1] if (found := _UNIT.search(whole)) else "%" * bool(re.search("[%٪]", header))
    in_other_money = bool(_OTHER_MONEY.search(whole) or re.search("[$€﷼]", header))
    bare, aside = (
        _UNIT.sub("", _PLAIN.sub("", _OTHER_MONEY.sub("", text))).strip()
        for text in (name, " ".join(asides))
    )
    key = tidy.word_key
    # سعر القطعة is known as it is, so a name is cut only once its brackets have been.
    return Header(key(header), key(name) if asides else key(bare), aside, unit, in_other_money)


@dataclass
class Columns:
    """One row, taken for a layout's headers. Each number is a position in it."""

    layout: Layout
    found: dict[str, list[int]] = field(default_factory=dict)
    known: set[int] = field(default_factory=set)  # even if a likelier header took its column
    tied: dict[str, list[int]] = field(default_factory=dict)
    in_other_units: dict[str, int] = field(default_factory=dict)
    unsure: list[int] = field(default_factory=list)  # figures whose brackets say something else

    @property
    def missing(self) -> list[str]:
        return [column for column in self.layout.required if column not in self.found]

    @property
    def score(self) -> int:
        """A point for each column that it has, less one for each that it lacks."""
        if self.layout.mark and self.layout.mark not in self.found:
            return -MOST_COLUMNS
        return len(self.found | self.in_other_units) - len(self.missing)

    @property
    def used(self) -> set[int]:
        return {at for positions in self.found.values() for at in positions}


class Vocabulary:
    """A layout's usual headers, and the owner's own."""

    def __init__(self, layout: Layout, own: Mapping[str, str]) -> None:
        self.layout = layout
        self._usual = usual(layout)
        # Her latest word for a column outranks her earlier ones.
        self._own = {
            parse(header).key: [(rank, column)]
            for rank, (header, meaning) in zip(count(-1, -1), own.items(), strict=False)
            if (column := meaning.removeprefix(f"{layout.kind}.")) in layout.headers
            and may_stand_for(header, column)
            and parse(header).key
            and not layout.translate
        }

    def match(self, row: Sequence[str]) -> Columns:
        columns, ranks = Columns(self.layout), {}
        for _, rank, at, column in sorted(self._candidates(row, columns)):
            if at in columns.used:
                continue
            if column in self.layout.joined or column not in columns.found:
                columns.found[column] = sorted([*columns.found.get(column, ()), at])
                ranks[column] = rank
                if rank > _WITH_BRACKETS / 2 and column in FIGURES:
                    columns.unsure.append(at)
            elif rank == ranks[column]:
                columns.tied.setdefault(column, [*columns.found[column]]).append(at)
        for column, required in self.layout.stand_ins.items():
            if column in columns.found and required not in columns.found:
                columns.found[required] = columns.found.pop(column)
        return columns

    def _candidates(
        self, row: Sequence[str], columns: Columns
    ) -> Iterator[tuple[int, int, int, str]]:
        """Each header's first meaning sorts before any header's second."""
        for at, header in enumerate(map(parse, row[:MOST_COLUMNS])):
            meanings, penalty = self._own.get(header.key) or self._usual.get(header.key), 0
            if not meanings and not is_private(header.aside):
                meanings = self._own.get(header.bare_key) or self._usual.get(header.bare_key)
                penalty = _WITH_BRACKETS * bool(header.aside)
            for choice, (rank, column) in enumerate(meanings or ()):
                # Beside an amount, جم is pounds and not grams.
                has_unit = header.unit not in ("", "جم") and header.key not in self._own
                if column in FIGURES and (header.in_other_money or has_unit):
                    columns.in_other_units[column] = at
                else:
                    columns.known.add(at)
                    yield choice, rank + penalty, at, column


@cache
def usual(layout: Layout) -> Mapping[str, list[tuple[int, str]]]:
    """By a header's key, the columns that list it, each with its rank there."""
    meanings = defaultdict(list)
    for column, headers in layout.headers.items():
        for rank, key in enumerate(dict.fromkeys(map(tidy.word_key, headers.split(", ")))):
            meanings[key].append((rank, column))
    return dict(meanings)
