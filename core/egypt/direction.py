"""Making phones and codes read in order inside Arabic.

Right-to-left text lays groups of digits out from the right: 0100 123 4567 shows as 4567 123 0100.
"""

import re

from core.egypt import phones

_LEFT_TO_RIGHT = "\N{LEFT-TO-RIGHT MARK}"
_RIGHT_TO_LEFT = "\N{RIGHT-TO-LEFT MARK}"
ARABIC_LETTER = re.compile("[\u0621-\u064a]")

_FIGURES = re.compile(
    r"""
      (?:https?://|www\.)\S+ | ```.*?```            # left as they are
    | (?<![\dA-Za-z_/.,@`\u200e-]) (?P<tick>`?)
      (?: (?P<phone> (?:\(?\+\d | \(?[0٠]) (?:(?:\)?[ \u00a0-]|\)|\ \(|\ -\ )?\d){7,40} )
        | (?P<code> \d[\dA-Za-z]{0,30} (?:[_-][\dA-Za-z]{1,30}){1,8} )
      ) (?![\dA-Za-z@] | \ ?=)                      # before "=", it is a subtraction
    """,
    re.VERBOSE | re.DOTALL,
)
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?-\d\d?(?:-\d{4})?")
_RANGE = re.compile(r"(\d+)-(\d+)[A-Za-z]*")
_GROUP = re.compile(r"\d+")
_FIRST_LETTER = re.compile(r"[^\W\d_]")


def in_reading_order(text: str) -> str:
    """A phone loses its spaces. A code gets a mark before it, so that a copy of it holds none."""
    return _FIGURES.sub(_mended, text) if ARABIC_LETTER.search(text) else text


def _mended(found: re.Match[str]) -> str:
    written = found["phone"] or found["code"]
    if not written or written.isdecimal() or _reads_either_way(written):
        return found[0]
    if found["phone"] and (joined := _joined(written)):
        return found["tick"] + joined
    text, start = found.string, found.start()
    follows_a_letter = _FIRST_LETTER.search(text, text.rfind("\n", 0, start) + 1, start)
    # Or the mark would turn its whole line round. Of two marks that touch, only one is kept.
    return ("" if follows_a_letter else f"{_RIGHT_TO_LEFT} ") + _LEFT_TO_RIGHT + found[0]


def _joined(digits: str) -> str | None:
    """The phones that these groups start with, and whatever number follows them."""
    for group in reversed(list(_GROUP.finditer(digits))):
        if phone := phones.unbroken(digits[: group.end()]):
            rest = digits[group.end() :]
            following = rest.lstrip(" -")
            return phone + rest.removesuffix(following) + (_joined(following) or following)
    return None


def _reads_either_way(figures: str) -> bool:
    """A date, or a range like 3-4, which Arabic rightly starts from the right."""
    ends = _RANGE.fullmatch(figures)
    return bool(
        _DATE.fullmatch(figures)
        or (ends and 0 < int(ends[1]) < int(ends[2]) and ends[1][0] not in "0٠")
    )
