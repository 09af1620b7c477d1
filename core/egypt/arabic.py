"""One spelling for the many ways in which people type the same word or number."""

import re
import unicodedata
from collections.abc import Callable

_DIGITS = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬", "01234567890123456789.,")
_LETTERS = str.maketrans("ٱىیةکڤچ", "اييهكفج", "ـ")
_WORD = re.compile(r"[^\W_]+")


def western_digits(text: str) -> str:
    return text.translate(_DIGITS)


def visible(text: str) -> str:
    """Drop direction marks and other zero-width characters, which ride along with pasted text."""
    if text.isprintable():
        return text
    return _without(text, lambda char: unicodedata.category(char) == "Cf")


def one_line(text: str) -> str:
    """For a card, where a line break could forge a line of ours, and invisible characters would be
    confirmed unread."""
    return " ".join(visible(text).split())


def normalise(text: str) -> str:
    """Lower-case words separated by single spaces, without hamzas, vowel marks or accents."""
    decomposed = unicodedata.normalize("NFKD", visible(text)).casefold()
    bare = _without(decomposed, unicodedata.combining)
    return " ".join(_WORD.findall(western_digits(bare).translate(_LETTERS)))


def _without(text: str, is_unwanted: Callable[[str], object]) -> str:
    unwanted = dict.fromkeys(map(ord, filter(is_unwanted, set(text))))
    return text.translate(unwanted) if unwanted else text
