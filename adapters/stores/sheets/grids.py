"""From a file's bytes to rows of text, whatever saved it."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from datetime import datetime
from itertools import islice
from statistics import median, mode

from bs4 import UnicodeDammit
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from adapters.stores.sheets.limits import MEGABYTE, MOST_CELLS, MOST_ROWS, MOST_UNPACKED_BYTES
from adapters.stores.sheets.problems import Unreadable
from core.wording import importing as words

Grid = Iterator[list[str]]

HEADER_WITHIN = 50  # rows from the top
_SEPARATORS = ",;\t|؛"
_MOST_WORDS = 4  # in a table's usual cell
_LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")
_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,3})(\d{1,7})["'][^<>/]*>""")
# What zipfile raises for a broken, encrypted or oddly compressed archive.
BAD_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


def decode(data: bytes) -> str:
    return UnicodeDammit(data, user_encodings=["utf-8", "cp1256"]).unicode_markup or ""


def of_text(text: str, score: Callable[[list[str]], int]) -> Grid:
    """Split at the separator under which some row gets the best `score` as a header."""
    if max(text.count("\n"), text.count("\r")) > MOST_ROWS:
        raise Unreadable(words.TOO_MANY_ROWS, most=MOST_ROWS)
    splits = _splits(text)

    def fit(separator: str) -> tuple[int, bool]:
        rows = splits[separator]
        return max([0, *map(score, rows)]), _are_columns(rows)

    return _split(text, max(splits, key=fit))


def is_table(text: str, is_header: Callable[[list[str]], bool]) -> bool:
    """Even under headers that aren't known, or customers would be read a list of orders."""
    return any(_are_columns(rows) or any(map(is_header, rows)) for rows in _splits(text).values())


def of_workbook(data: bytes) -> Iterator[tuple[str, Grid]]:
    """Each visible sheet, with its name."""
    try:
        _check_size(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for tab in workbook.sheets_metadata:
            if tab.typ == SheetTypeEnum.WorkSheet and tab.visible == SheetVisibleEnum.Visible:
                yield tab.name, _rows(workbook.get_sheet_by_name(tab.name))
    except (CalamineError, *BAD_ARCHIVE):
        raise Unreadable(words.DAMAGED) from None


def _splits(text: str) -> dict[str, list[list[str]]]:
    """The first lines, under each separator."""
    top = [line[: csv.field_size_limit()] for line in islice(_lines(text), HEADER_WITHIN)]
    return {
        separator: [next(csv.reader([line], delimiter=separator)) for line in top if line.strip()]
        for separator in _SEPARATORS
    }


def _are_columns(rows: list[list[str]]) -> bool:
    """Most rows have the same number of short cells, as sentences with commas don't."""
    width = mode(map(len, rows)) if rows else 0
    alike = [row for row in rows if len(row) == width]
    if width < 2 or len(alike) < max(2, len(rows) * 0.6):
        return False
    return median(len(cell.split()) for row in alike for cell in row) <= _MOST_WORDS


def _lines(text: str) -> Iterator[str]:
    """StringIO would hold a second copy, at four bytes a character."""
    return (line[0] for line in _LINE.finditer(text))


def _split(text: str, separator: str) -> Grid:
    read = 0
    try:
        # Unless it is strict, one unclosed quote swallows every row after it.
        for row in csv.reader(
            _lines(text), delimiter=separator, skipinitialspace=True, strict=True
        ):
            read += 1
            yield row
    except csv.Error:
        raise Unreadable(words.BROKEN_QUOTES, row=read + 1) from None


def _check_size(data: bytes) -> None:
    """Calamine takes memory for every cell up to the farthest filled one, so look first."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MOST_UNPACKED_BYTES:
            raise Unreadable(words.TOO_BIG_UNPACKED, most=MOST_UNPACKED_BYTES // MEGABYTE)
        rows = cells = 0
        for part in archive.infolist():
            height = width = 0
            with archive.open(part) as xml:
                tail = b""
                while chunk := xml.read(MEGABYTE):
                    if found := _FILLED_CELL.findall(tail + chunk):
                        columns, numbers = map(set, zip(*found, strict=True))
                        width = max(width, *map(_column_number, columns))
                        height = max(height, *map(int, numbers))
                    tail = chunk[-200:]
                    if rows + height > MOST_ROWS:
                        raise Unreadable(words.TOO_MANY_ROWS, most=MOST_ROWS)
                    if cells + height * width > MOST_CELLS:
                        raise Unreadable(words.TOO_MANY_CELLS, most=MOST_CELLS)
            rows, cells = rows + height, cells + height * width


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(letters.upper()[::-1]))


def _rows(sheet: CalamineSheet) -> Grid:
    """A cell that is merged downwards counts for each of its rows."""
    first_column = sheet.start[1] if sheet.start else 0
    last_rows = {(top, left): end for (top, left), (end, _) in sheet.merged_cell_ranges or ()}
    merged: dict[int, tuple[int, str]] = {}
    for number, values in enumerate(sheet.iter_rows()):
        row = [value if type(value) is str else _as_text(value) for value in values]
        for column in range(len(row)) if last_rows else ():
            if last_row := last_rows.get((number, column + first_column)):
                merged[column] = last_row, row[column]
            elif column in merged and number <= merged[column][0]:
                row[column] = merged[column][1]
        yield row


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as Excel keeps, and no ".0"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return str(value)
