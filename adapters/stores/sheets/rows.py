"""The rows under a sheet's headers, by column."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import chain

from adapters.stores import tidy
from adapters.stores.sheets import cells, columns
from adapters.stores.sheets.grids import Grid
from adapters.stores.sheets.problems import Unreadable
from adapters.stores.sheets.sheet import Row, Sheet
from core.wording import importing as words

_EXAMPLE = "مثال:"  # starts each example row of the template
_BLANKS = frozenset(("-", "--", "—", "–", "n/a", "N/A", "NA", "null", "NULL", "NaN", "nan", "None"))
_RULE = re.compile(r"[-=_*`~ـ ]+")  # drawn between rows
_LABELLED = ("details", "terms")
_NEEDS_NO_LABEL = frozenset(map(tidy.word_key, ("details", "التفاصيل", "تفاصيل المنتج", "terms")))
_MEASURES = ("variant", "size", "days")  # where 30 under الحجم (مل) is 30 مل
_PERCENTAGES = (
    "percent_off",
    "percent",
    "discount",
    "terms",
    "amount",
)  # where a workbook gives 10% as 0.1
_FRACTION = re.compile(r"0\.0*[1-9]\d*")
_METAFIELD = re.compile(r" *\(product\.metafields.*")


def read(
    sheet: Sheet,
    top: list[list[str]],
    rest: Grid,
    header_at: int,
    positions: Mapping[str, list[int]],
    extras: Mapping[int, str],
) -> Iterator[Row]:
    header, first_rows = top[header_at], top[header_at + 1 :]
    # Some programs end each row with a separator. Any cell beyond that comes of a stray comma.
    width = min((len(row) for row in first_rows if len(row) >= len(header)), default=len(header))
    sources = [
        (column, at, _label(column, header[at]), _unit(column, header[at]))
        for column, several in positions.items()
        for at in several
    ]
    for number, values in enumerate(chain(first_rows, rest), start=header_at + 2):
        filled: dict[str, str] = {}
        size = len(values)
        for column, at, label, unit in sources:
            if at < size and (text := tidy.trimmed(values[at])) and text not in _BLANKS:
                if column in _PERCENTAGES and _FRACTION.fullmatch(text):
                    text = f"{float(text) * 100:g}%"
                text = label + text + (unit if unit and text[-1].isdigit() else "")
                if column in filled:
                    text = filled[column] + (" / " if column == "variant" else "\n") + text
                filled[column] = text
        if all(map(_RULE.fullmatch, filled.values())) or values == header:
            continue
        row = Row(sheet, number, filled)
        if extras:
            row.extras = tuple(
                _extra(name, values[at] if at < size else "") for at, name in extras.items()
            )
        if size > width or any(map(str.strip, values[len(header) :])):
            row.fault = Unreadable(words.SHIFTED, row=number)
        elif row["currency"] and not cells.is_pounds(row["currency"]):
            row.fault = row.error(words.BAD_AMOUNT, "currency")
        if not row[next(iter(sheet.layout.required), "name")].startswith(_EXAMPLE):
            yield row


def _label(column: str, header: str) -> str:
    if column not in _LABELLED or tidy.word_key(header) in _NEEDS_NO_LABEL:
        return ""
    return _METAFIELD.sub("", tidy.line(tidy.trimmed(header))) + ": "


def _unit(column: str, header: str) -> str:
    unit = columns.parse(header).unit
    return f" {unit}" if unit and column in _MEASURES else ""


@lru_cache(maxsize=4096)
def _extra(header: str, cell: str) -> tuple[str, str]:
    """Most such columns repeat a few values, and their rows then share one copy."""
    text = tidy.line(tidy.trimmed(cell[: tidy.LONGEST_LINE]))
    return header, "" if text in _BLANKS else text
