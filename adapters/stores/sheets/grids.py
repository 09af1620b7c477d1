"""From a text file's bytes to rows of text, whatever saved it."""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from statistics import median, mode

from bs4.dammit import EncodingDetector

from adapters.stores.sheets.limits import MOST_ROWS
from adapters.stores.sheets.problems import Unreadable
from core.wording import importing as words

Grid = Iterator[list[str]]

HEADER_WITHIN = 50  # rows from the top
_SEPARATORS = ",;\t|؛"
_BLOCK = 100_000  # characters
_MOST_WORDS = 4  # in a table's usual cell
_LINE = re.compile(r"[^\r\n]*(?:\r*\n|\r)|[^\r\n]+")


def decode(data: bytes) -> str:
    return "".join(_blocks(data))


def of_text(data: bytes, score: Callable[[list[str]], int]) -> Grid:
    """Split at the separator under which some row gets the best `score` as a header."""
    if max(sum(block.count(end) for block in _blocks(data)) for end in "\n\r") > MOST_ROWS:
        raise Unreadable(words.TOO_MANY_ROWS, most=MOST_ROWS)
    splits = _splits(data)

    def fit(separator: str) -> tuple[int, bool]:
        rows = splits[separator]
        return max([0, *map(score, rows)]), _are_columns(rows)

    return _split(data, max(splits, key=fit))


def is_table(data: bytes, is_header: Callable[[list[str]], bool]) -> bool:
    """Even under headers that aren't known, or customers would be read a list of orders."""
    return any(_are_columns(rows) or any(map(is_header, rows)) for rows in _splits(data).values())


def _splits(data: bytes) -> dict[str, list[list[str]]]:
    """The first lines, under each separator."""
    top = [line[: csv.field_size_limit()] for line in islice(_lines(data), HEADER_WITHIN)]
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


def _lines(data: bytes) -> Iterator[str]:
    return (line[0] for block in _blocks(data) for line in _LINE.finditer(block))


def _blocks(data: bytes) -> Iterator[str]:
    """Whole lines, a few at a time, since all of them would take twice the file's size."""
    body, marked = EncodingDetector.strip_byte_order_mark(data[:8])
    start = len(data[:8]) - len(body)

    def read_as(encoding: str) -> Iterator[str]:
        file = io.BytesIO(data)
        file.seek(start)
        text = io.TextIOWrapper(file, encoding, newline="\n")
        while block := text.read(_BLOCK):
            yield block + text.readline()

    for encoding in filter(None, (marked, "utf-8")):
        with suppress(UnicodeError):
            deque(read_as(encoding), maxlen=0)
            return read_as(encoding)
    return read_as("cp1256")  # which has a letter for every byte


def _split(data: bytes, separator: str) -> Grid:
    read = 0
    try:
        # Unless it is strict, one unclosed quote swallows every row after it.
        for row in csv.reader(
            _lines(data), delimiter=separator, skipinitialspace=True, strict=True
        ):
            read += 1
            yield row
    except csv.Error:
        raise Unreadable(words.BROKEN_QUOTES, row=read + 1) from None
