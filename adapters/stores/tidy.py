"""Tidying what people type and spreadsheets leave, alike for a live store and for its export."""

import re
from functools import lru_cache

from bs4 import BeautifulSoup

from core.egypt import phones
from core.egypt.arabic import normalise, visible, western_digits

LONGEST_LINE = 500
SCIENTIFIC = re.compile(r"(\d)(?:[.,](\d+))?E\+(\d\d?)", re.IGNORECASE)
GROUPED = re.compile(r"[1-9]\d{0,2}(?:([,. '’])\d{3})(?:\1\d{3})*")

_LONGEST_DESCRIPTION = 5000
_PADDING = " \t\r\n\xa0\u200b\u200e\u200f\u061c\u202a\u202b\u202c\u202f\ufeff"
_AS_TEXT = re.compile(r"""'(?=[\d+#-])(.*)|="(.*)\"""")  # how exports keep Excel from converting
_CONTROL = re.compile(r"[\x00-\x1f]")
_PHONE_SEPARATOR = re.compile(r"[/\\,،;|\n]| - |\s+(?:or|[اأ]?و)\s*|(?<=\d{11})[\s-]+")


def trimmed(cell: str) -> str:
    cell = cell.strip(_PADDING)
    if cell.startswith(("'", "=")) and (match := _AS_TEXT.fullmatch(cell)):
        return match[1] or match[2] or ""
    return cell


@lru_cache(maxsize=4096)
def word_key(text: str) -> str:
    """One spelling for a header or a status: no case, spaces, punctuation or `ال`."""
    return "".join(word.removeprefix("ال") for word in normalise(text[:LONGEST_LINE]).split())


def line(cell: str) -> str:
    return " ".join(_CONTROL.sub(" ", cell).split())


def description(text: str) -> str:
    return line(text[:_LONGEST_DESCRIPTION])


def lines(text: str) -> str:
    """A description that keeps its line breaks."""
    return "\n".join(filter(None, map(line, text[:_LONGEST_DESCRIPTION].splitlines())))


def plain_text(html: str) -> str:
    # Wrapped, or Beautiful Soup warns about text that looks like a link or a file's name.
    return BeautifulSoup(f"<div>{html}</div>", "html.parser").get_text(" ", strip=True)


def code(cell: str) -> str:
    """Undoes a spreadsheet's taking it for a quantity. One that lost digits stays `SCIENTIFIC`."""
    cell = western_digits(line(cell if cell.isascii() else visible(cell)))
    if (match := SCIENTIFIC.fullmatch(cell)) and len(match[2] or "") >= int(match[3]):
        cell = match[1] + (match[2] or "")
    whole = re.sub(r"(?<=\d)[.,]00?$", "", cell)
    digits = re.sub("[, ]", "", whole) if GROUPED.fullmatch(whole) else whole
    return digits if digits.isdecimal() else cell


@lru_cache(maxsize=4096)
def phone(cell: str) -> str | None:
    """The first mobile number in the cell."""
    parts = (cell, *_PHONE_SEPARATOR.split(cell[:LONGEST_LINE]))
    codes = (code(trimmed(part)) for part in parts if len(part) <= LONGEST_LINE)
    whole = (each for each in codes if not SCIENTIFIC.fullmatch(each))
    return next(filter(None, map(phones.mobile, whole)), None)
