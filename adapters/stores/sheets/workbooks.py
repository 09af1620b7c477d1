"""From a workbook's bytes to rows of text."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import islice

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from adapters.stores.sheets import slices
from adapters.stores.sheets.grids import Grid
from adapters.stores.sheets.limits import MEGABYTE, MOST_CELLS, MOST_ROWS, MOST_UNPACKED_BYTES
from adapters.stores.sheets.problems import Unreadable
from core.wording import importing as words

_FILLED_CELL = re.compile(rb"""r=["']([A-Za-z]{1,3})(\d{1,7})["'][^<>/]*>""")
# What zipfile raises for a broken, encrypted or oddly compressed archive.
BAD_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError)


def tabs(data: bytes) -> Iterator[tuple[str, Grid]]:
    """Each visible sheet, with its name."""
    with _unless_damaged():
        _check_size(data)
        for tab in _open(data).sheets_metadata:
            if tab.typ == SheetTypeEnum.WorkSheet and tab.visible == SheetVisibleEnum.Visible:
                parts = slices.of(data, tab.name)
                yield tab.name, _rows(_open(part).get_sheet_by_name(tab.name) for part in parts)


def _open(data: bytes) -> CalamineWorkbook:
    return CalamineWorkbook.from_filelike(io.BytesIO(data))


@contextmanager
def _unless_damaged() -> Iterator[None]:
    try:
        yield
    except (CalamineError, *BAD_ARCHIVE):
        raise Unreadable(words.DAMAGED) from None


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


def _rows(parts: Iterable[CalamineSheet]) -> Grid:
    """Of one sheet. A cell that is merged downwards counts for each of its rows."""
    merged: dict[int, tuple[int, str]] = {}
    number, first_column, width = 0, 0, 0
    with _unless_damaged():
        for part in parts:
            if not part.start:
                continue
            if not number:  # A part has only the columns that it fills. The first has the headers.
                first_column, width = part.start[1], part.width
            shift = part.start[1] - first_column
            ends = {(top, left): end for (top, left), (end, _) in part.merged_cell_ranges or ()}
            for values in islice(part.iter_rows(), number, None):
                row = [value if type(value) is str else _as_text(value) for value in values]
                row = ([""] * shift + row[max(0, -shift) :] + [""] * width)[:width]
                for column in range(width) if ends else ():
                    if last_row := ends.get((number, column + first_column)):
                        merged[column] = last_row, row[column]
                    elif column in merged and number <= merged[column][0]:
                        row[column] = merged[column][1]
                number += 1
                yield row


def _as_text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as Excel keeps, and no ".0"
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    return str(value)
