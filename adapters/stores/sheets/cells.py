"""A cell as text, a code or a number, or the reason why it can't be one."""

import re
from decimal import Decimal
from functools import lru_cache

from adapters.stores import tidy
from adapters.stores.sheets.problems import Unreadable
from core.egypt.arabic import visible, western_digits
from core.egypt.money import rounded
from core.wording import importing as words

_LONGEST_NUMBER = 40
_SPREADSHEET_ERROR = re.compile(r"#(?:#+|N/A|[A-Z/0]+[!?])")
_POUNDS = re.compile(
    r"جنيه(?:ا|اً|ات)?(?: مصر[يى])?|جنية|ج\.? ?م\.?|ج\.?|egp|l\.?e\.?|e£|£e|pounds?"
)
_NUMBER = re.compile(r"(.*?)(?:([.,])(\d+))?")
_FREE = frozenset(("مجاني", "مجانا", "شحنمجاني", "free", "freeshipping"))
_NONE = frozenset(map(tidy.word_key, ("لا", "لا يوجد", "مفيش", "بدون", "no", "none", "false")))
_SETTLED = frozenset(map(tidy.word_key, ("خالص", "مدفوع", "تم الدفع", "paid")))


@lru_cache(maxsize=4096)
def text(cell: str) -> str:
    if len(cell) > tidy.LONGEST_LINE:
        raise Unreadable(words.TOO_LONG, most=tidy.LONGEST_LINE)
    if cell.lstrip().startswith("??") and not any(map(str.isalpha, cell)):
        raise Unreadable(words.LOST_LETTERS)
    if _SPREADSHEET_ERROR.fullmatch(cell):
        raise Unreadable(words.RUINED)
    return tidy.line(cell)


def code(cell: str) -> str:
    """An order, tracking or product number, which a spreadsheet may have taken for a quantity."""
    if cell.isascii() and cell.isdecimal() and len(cell) <= _LONGEST_NUMBER:
        return cell
    number = tidy.code(text(cell if cell.isascii() else visible(cell)))
    if tidy.SCIENTIFIC.fullmatch(number):
        raise Unreadable(words.RUINED)
    return number


def order_number(cell: str) -> str:
    number = code(cell).lstrip("# ")
    if len(number) > _LONGEST_NUMBER:
        raise Unreadable(words.TOO_LONG, most=_LONGEST_NUMBER)
    if not any(map(str.isalnum, number)):
        raise Unreadable(words.EMPTY)
    return number


@lru_cache(maxsize=4096)
def money(cell: str) -> Decimal:
    amount = _number(_POUNDS.sub("", visible(text(cell)).lower()))
    if amount is None:
        raise Unreadable(words.BAD_AMOUNT)
    return rounded(amount)


def fee(cell: str) -> Decimal:
    return Decimal() if tidy.word_key(cell) in _FREE else money(cell)


def optional_price(cell: str) -> Decimal:
    return Decimal() if tidy.word_key(cell) in _NONE else money(cell)


def deduction(cell: str) -> Decimal:
    """A discount or a deposit, which some write with a minus."""
    return optional_price(cell.strip("-−"))


def percent(cell: str) -> Decimal:
    if tidy.word_key(cell) in _NONE:
        return Decimal()
    number = _number(visible(text(cell)).strip("-−%٪ "))
    if number is None or number >= 100:
        raise Unreadable(words.BAD_PERCENT)
    return number


def balance(cell: str) -> Decimal:
    return Decimal() if tidy.word_key(cell) in _SETTLED else optional_price(cell)


def is_pounds(currency: str) -> bool:
    return bool(_POUNDS.fullmatch(currency.lower()))


@lru_cache(maxsize=4096)
def count(cell: str) -> int:
    number = _number(re.sub(r"قطع[ةه]?|pcs?|pieces?", "", visible(text(cell)).lower()))
    if number is None or number % 1:
        raise Unreadable(words.BAD_COUNT)
    return int(number)


def _number(typed: str) -> Decimal | None:
    digits = tidy.line(western_digits(typed).replace("،", ","))
    if "٫" not in typed and tidy.GROUPED.fullmatch(digits):
        if digits.count(".") == 1:
            raise Unreadable(words.AMBIGUOUS_NUMBER)
        whole, fraction = digits, ""
    elif match := _NUMBER.fullmatch(digits):
        whole, fraction = match[1], match[3] or ""
        if match[2] and (match[2] in whole or (match[2] == "," and len(fraction) > 2)):
            return None
    if tidy.GROUPED.fullmatch(whole):
        whole = re.sub(r"\D", "", whole)
    if not (whole + fraction).isdecimal() or len(whole) > 9:
        return None
    return Decimal(f"{whole}.{fraction}")
