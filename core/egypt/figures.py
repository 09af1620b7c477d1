"""Finding the figures and links in a text, and telling what kind each is."""

import html
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum, auto
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote

from core.egypt import numbers
from core.egypt.arabic import visible, western_digits


class Sort(Enum):
    LINK = auto()
    PHONE = auto()
    CODE = auto()  # letters and digits, like a tracking number
    FOREIGN = auto()  # an amount in another currency
    PERCENT = auto()
    ORDER = auto()
    MONEY = auto()
    BARE = auto()  # could be either of the last two, or a size
    SMALL = auto()  # too small to be taken for money, unless a sum uses it
    PIECES = auto()
    MEASURE = auto()  # days, a size, an hour


UNCHECKED = (Sort.SMALL, Sort.PIECES, Sort.MEASURE)


class Figure(NamedTuple):
    sort: Sort
    value: str | Decimal  # one spelling for each
    written: str
    before: str = ""  # a number's text since the number before it
    after: str = ""  # and up to the next


_pattern = partial(re.compile, flags=re.IGNORECASE)
_MARKS = re.compile(r"[*~`\\ـ\u064b-\u0652\ufe0f\u20e3]")
_SIGNS = str.maketrans("‐‑‒−➖➕✕✖٪", "-----+××%")
_LATIN = _pattern("[a-z]")
_TIMES = _pattern(
    r"(?<![*\d])(\d{1,6}) ?\* ?(?=\d{1,6}(?![\d*]))"
    r"|(?<![a-z])(?<![a-z]\d)x(?= ?\d)(?!\d+[a-wyz]+\d)|(?<=\d)x\b"
)
_LINK = _pattern(
    r"\b[a-z]{2,8}://[^\s<>()\[\]«»\"،]+"
    r"|(?<![a-z\d.+_-])[a-z\d.+_-]{0,64}@[a-z][a-z\d._-]{3,}"
    r"|(?<![a-z\d.-])(?:[a-z\d-]{1,63}\.){1,5}"
    r"(?:com|net|org|eg|me|shop|store|(?-i:[a-z]{2,}|[A-Z]{3,}))\b(?:[/?][^\s<>()\[\]«»\"،]*)?"
)
_PHONE = _pattern(r"(?<![\da-z.,:/-])(?:\+|(?=0|201))\d(?:[ ().-]{0,2}\d){7,13}(?!\d)")
_MONTH = (
    "يناير|فبراير|مارس|[أاإ]بريل|مايو|يوني[وه]|يولي[وه]|[أا]غسطس|سبتمبر|[أا]كتوبر|نوفمبر|ديسمبر"
    r"|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
)
_CURRENCY = (
    r"جني[هة]|ج\.? ?م\b|ج\b|قرش"
    r"|egp|l\.?e\b(?! ?\d)|e£|£e|(?:egyptian )?pounds?|g[ei]+n[ei]+h?"
)
_FOREIGN = r"(?<!e)£(?!e)|[$€]|\b(?:usd|eur|gbp|sar|aed)(?![a-z])"
_FOREIGN_BEFORE = _pattern(rf"(?:{_FOREIGN}) ?\Z")
_FOREIGN_AFTER = _pattern(
    rf" ?(?:(?:{_FOREIGN})(?! ?\d)|دولار|يورو|ريال|درهم|دينار|جني[هة] [اإ]سترليني"
    r"|(?:us )?dollar|euro|riyal|dirham|british pound|pounds? sterling)"
)
_DATE = _pattern(
    r"(?<![\d.,-])(?:\d{4}[/-]\d\d?[/-]\d\d?(?:T[\d:+.-]+)?|\d\d?[/.-]\d\d?[/.-]\d{4}"
    r"|[0-3]?\d/[01]?\d(?:/\d\d)?|\d\d?:\d\d(?::\d\d)?"
    rf"|[0-3]?\d(?:st|nd|rd|th)? (?:{_MONTH})(?:,? 20\d\d)?"
    rf"|(?:{_MONTH}) (?:[0-3]?\d(?:st|nd|rd|th)?(?:,? 20\d\d)?|20\d\d))(?!\d| ?(?:{_CURRENCY}))"
)
_CODE = _pattern(
    r"(?<![a-z\d])(?:[a-z]-[a-f\d]{10}|\d{3,}-[a-z]|[a-z]{4,12}\d{2,4}"
    r"|(?!(?:egp|le|b|be)-?\d)[a-z]{1,6}[_-]?\d{3,}[a-z\d]*(?:-[a-z\d]+)*"
    r"|(?-i:[A-Z]{1,3}\d\d-\d{1,3})|(?!egp|spf|xxl)(?-i:[A-Z]{3}\d\d)"
    # Freely mixed. Franco has small letters, and seldom three digits apart in one word.
    r"|(?-i:(?:[A-Z]{1,4}-)?(?=[A-Z\d]{0,20}(?:\d[A-Z]+\d|[A-Z]\d\d[A-Z]))[A-Z\d]{5,40})"
    r"|(?=[a-z\d]{8})[a-z]*(?:\d++[a-z]+){2}\d[a-z\d]*)(?![a-z\d])"
)
# Only the word "code" tells one with no digits from a brand.
_CALLED_A_CODE = _pattern(
    r"(?:كود|كوبون|code|coupon|promo|voucher)[^\n.،,]{0,20}?\b((?-i:[A-Z]{4,}|[A-Z]{3,}\d))\b"
    r"|\b((?-i:[A-Z]{4,}))\W{1,3}(?:code|coupon|at checkout)"
)
_COUPON = _pattern(r"[a-z]+\d\d")
_NUMBER = re.compile(r"\d{1,3}(?:[,،]\d{3})+(?:\.\d\d?)?(?!\d)|\d+(?:\.\d+|,\d\d?(?!\d))?")

# In "45 to 60 pounds" and "3-5 days", the last word speaks for both numbers.
_RANGE = r"(?: ?(?:[-–/،,]|ل|إلى|الى|لحد|أو|او|و|to|or|and|le|l) ?\d[\d.,]*){0,6} ?"
_MONEY_AFTER = _pattern(rf"{_RANGE}(?:{_CURRENCY})")
_THOUSANDS_AFTER = _pattern(r" ?(?:[أا]لف|آلاف|الاف|k)\b")
_PIECES_AFTER = _pattern(r" ?(?:قطع|[أا]زواج|حت[ةهت]|علب|عبو|piece|item|pcs)")
_COUNT_AFTER = _pattern(
    rf"{_RANGE}(?:°|يوم|[أا]يام|ساع[ةها]|دقيق|دقاي|ثاني|ثواني|[أا]سبوع|[أا]سابيع|شهر|شهور|سن[ةهي]"
    r"|مل\b|مللي|لتر|جم\b|وا[تط]\b|ml\b|gm?\b|مرات"
    r"|سم\b|سنتي|متر|كيلو|كجم|جرام|درج[ةه]|شارع|ش\b|محافظ[ةها]|الصبح|بالليل|صباح|مساء"
    r"|(?:business |working )?(?:day|hour|minute|week|month|year)"
    r"|ay+am|yo+u?m|sa3a|[ap]m\b|cm\b|kg\b)"
)
_CURRENCY_BEFORE = _pattern(r"(?:egp|\b(?-i:L\.?E)\.?|e£|£e) ?\Z")
_ORDER_BEFORE = _pattern(
    r"(?:#|(?:[أا]وردر\w*|طلب\w*|\borders?) (?:رقمه?|نمرة|no\.?|number|id)|رقم \w+|رقمه?)[ :]*\Z"
)
_NAMES_AN_ORDER = _pattern(r"(?:[أا]وردر\w*|طلب|\border)(?: بتاع\w+| bta3\w+)? $")
_COUNT_BEFORE = _pattern(
    r"(?:الساع[ةه]|مقاس\w*|شارع|ش\.|عمارة|شقة|الدور|الحي|\bsizes?|\bstreet)"
    r"[ :]*(?:\d\d? ?(?:[-–/،,]|ل|لحد|أو|و|to|or|and)+ ?)*$"
)
_PRICE_BEFORE = _pattern(
    r"(?:(?:شحن|سعر|تمن|ثمن|رسوم|مصاريف|خصم|عربون|[إا]جمالي|تدفع"
    r"|sha7n|fee|price|cost|total|shipping|amount)\w*|\bب)"
    r"(?: is)?[ :]*\Z"
)
_FEE_FOR_A_PLACE = _pattern(r"شحن ل\w+ $")
# Franco spells some letters with digits, as in 7adretak and sa3a.
_FRANCO_DIGIT = _pattern(
    rf"(?<=[a-z])[2-9](?![\d.,]?\d)|(?<![\d.,])[2-9](?=[a-z]{{2}})(?!{_CURRENCY})"
)
_SIZE_OF_A_VARIANT = _pattern(r"[^\W\d] - $")
_AS_AN_AMOUNT_AFTER = _pattern(r" ?(?:[+×]|- ?\d+ ?=|(?:[أا]و |[وف])[أا]ك[تث]ر|or more|والشحن \d)")
_ABOUT_A_YEAR = _pattern(r"سن[ةه]|عام\b|موسم|كولكشن|شتا|صيف\b|year|season|collection")
_MOST_DIGITS = 40
_SMALLEST_PRICE = 10  # that needs no currency beside it
_SMALLEST_BARE = 32  # below it, a number with no word to explain it is a count or a day


def find(text: str) -> Iterator[Figure]:
    # What the customer will see: formatting can't split a number.
    text = western_digits(unicodedata.normalize("NFKC", visible(html.unescape(text))))
    text = text.translate(_SIGNS)
    if has_latin := _LATIN.search(text):
        yield from (Figure(Sort.LINK, _link(link), link) for link in _LINK.findall(text))
        text = _LINK.sub(" ¦ ", text)
    text = numbers.in_digits(_DATE.sub(" ¦ ", _MARKS.sub("", _TIMES.sub(r"\1×", text))))
    yield from (Figure(Sort.PHONE, phone_digits(phone), phone) for phone in _PHONE.findall(text))
    text = _PHONE.sub(" ¦ ", text)
    if has_latin:
        for code in _CODE.findall(text) + [a or b for a, b in _CALLED_A_CODE.findall(text)]:
            yield Figure(Sort.CODE, re.sub("[_-]", "", code).upper(), code)
        # Where a coupon stood, the working still needs to see that one was used.
        text = _CODE.sub(lambda code: " coupon " if _COUPON.fullmatch(code[0]) else " ¦ ", text)
        text = _FRANCO_DIGIT.sub("a", text)
    yield from _numbers(numbers.with_piastres(text))


def _numbers(text: str) -> Iterator[Figure]:
    gaps = _NUMBER.split(text)
    for at, number in enumerate(_NUMBER.finditer(text)):
        before, end = text[max(0, number.start() - 40) : number.start()], number.end()
        value = _value(number[0])
        if thousands := _THOUSANDS_AFTER.match(text, end):
            value, end = value * 1000, thousands.end()
        sort = _sort(value, before, text[end : end + 60])
        if sort == Sort.FOREIGN:
            yield Figure(sort, f"{value} abroad", f"{number[0]} in another currency")
        else:
            yield Figure(sort, value, number[0], gaps[at], gaps[at + 1])


def phone_digits(phone: str) -> str:
    """Without the country's code or the leading zero."""
    return re.sub(r"^(?:00)?(?:20)?0?", "", re.sub(r"\D", "", phone))


def _link(link: str) -> str:
    bare = re.sub(r"^(?:https?://)?(?:www\.)?", "", unquote(link), flags=re.IGNORECASE)
    host, slash, path = bare.rstrip(".,;:!?؟؛*_`'/").partition("/")
    return host.lower() + slash + path


def _value(written: str) -> Decimal:
    whole = re.sub(r"[,،](?=\d{3})|\.(?=\d{3}$)", "", written)
    return Decimal(whole.replace(",", ".")[:_MOST_DIGITS])


def _sort(value: Decimal, before: str, after: str) -> Sort:
    if _FOREIGN_BEFORE.search(before) or _FOREIGN_AFTER.match(after):
        return Sort.FOREIGN
    if after.lstrip().startswith("%") or before.endswith("%"):
        return Sort.PERCENT
    if _ORDER_BEFORE.search(before) and value >= 100:
        return Sort.ORDER
    if value >= _SMALLEST_PRICE and _MONEY_AFTER.match(after) and not _COUNT_BEFORE.search(before):
        return Sort.MONEY
    if _CURRENCY_BEFORE.search(before) or re.match(rf" ?(?:{_CURRENCY})", after, re.IGNORECASE):
        return Sort.MONEY
    if value < 1000 and _PIECES_AFTER.match(after):
        return Sort.PIECES
    is_priced = _PRICE_BEFORE.search(before) or _FEE_FOR_A_PLACE.search(before)
    if value < (_SMALLEST_BARE if is_priced else 1000) and _COUNT_AFTER.match(after):
        return Sort.MEASURE
    is_a_variant = _SIZE_OF_A_VARIANT.search(before) and "=" not in after
    if value < 60 and (is_a_variant or _COUNT_BEFORE.search(before)):
        return Sort.MEASURE
    if (order := _NAMES_AN_ORDER.search(before)) and value >= 100:
        # "The order's total 615" is the one other thing that it can mean.
        is_total = _PRICE_BEFORE.search(before[: order.start()].removesuffix("ال").rstrip("ل"))
        return Sort.BARE if is_total or _AS_AN_AMOUNT_AFTER.match(after) else Sort.ORDER
    if is_priced and value >= _SMALLEST_PRICE:
        return Sort.BARE
    if 2020 <= value < 2040 and _ABOUT_A_YEAR.search(before[-15:] + after[:15]):
        return Sort.MEASURE
    return Sort.SMALL if value < _SMALLEST_BARE else Sort.BARE
