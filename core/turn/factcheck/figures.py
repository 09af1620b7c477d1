"""Finding the figures and links in a text, and telling what kind each is."""

import html
import re
import unicodedata
from collections.abc import Iterator
from decimal import Decimal
from enum import Enum, auto
from typing import NamedTuple
from urllib.parse import unquote

from core.egypt.arabic import visible, western_digits


class Sort(Enum):
    LINK = auto()
    PHONE = auto()
    CODE = auto()  # letters and digits, like a tracking number
    ORDER = auto()
    MONEY = auto()
    BARE = auto()  # could be any of the last three
    COUNT = auto()  # days, pieces, a size, an hour: not checked


class Figure(NamedTuple):
    sort: Sort
    value: str | Decimal  # one spelling for each
    written: str


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE)


_MARKS = re.compile(r"[*~`\\ـ\u064b-\u0652\ufe0f\u20e3]")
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
    r"جني[هة]|ج\.? ?م\b|ج\b|قرش|دولار"
    r"|egp|l\.?e\b(?! ?\d)|e£|£|\$|pounds?|g[ei]+n[ei]+h?"
)
_DATE = _pattern(
    r"(?<![\d.,-])(?:\d{4}[/-]\d\d?[/-]\d\d?(?:T[\d:+]+)?|\d\d?[/.-]\d\d?[/.-]\d{4}"
    r"|[0-3]?\d/[01]?\d(?:/\d\d)?|\d\d?:\d\d(?::\d\d)?"
    rf"|[0-3]?\d(?:st|nd|rd|th)? (?:{_MONTH})(?:,? 20\d\d)?"
    rf"|(?:{_MONTH}) (?:[0-3]?\d(?:st|nd|rd|th)?(?:,? 20\d\d)?|20\d\d))(?!\d| ?(?:{_CURRENCY}))"
)
_CODE = _pattern(
    r"(?<![a-z\d])(?!(?:egp|le|b|be)-?\d)[a-z]{1,6}[_-]?\d{3,}[a-z\d]*(?:-[a-z\d]+)*"
    r"|(?<![a-z\d])\d{3,}-[a-z](?![a-z])"
)
_NUMBER = re.compile(r"\d{1,3}(?:[,،]\d{3})+(?:\.\d\d?)?(?!\d)|\d+(?:\.\d+|,\d\d?(?!\d))?")

# In "45 to 60 pounds" and "3-5 days", the last word speaks for both numbers.
_RANGE = r"(?: ?(?:[-–/،,]|ل|إلى|الى|لحد|أو|او|و|to|or|and|le|l) ?\d[\d.,]*){0,6} ?"
_MONEY_AFTER = _pattern(rf"{_RANGE}(?:{_CURRENCY})")
_THOUSANDS_AFTER = _pattern(r" ?(?:[أا]لف|آلاف|الاف|k)\b")
_COUNT_AFTER = _pattern(
    rf"{_RANGE}(?:[%٪×]|°|يوم|[أا]يام|ساع[ةها]|دقيق|دقاي|ثاني|ثواني|[أا]سبوع|[أا]سابيع|شهر|شهور|سن[ةهي]"
    r"|قطع|[أا]زواج|سم\b|سنتي|متر|كيلو|كجم|جرام|درج[ةه]|شارع|ش\b|محافظ|الصبح|بالليل|صباح|مساء"
    r"|(?:business |working )?(?:day|hour|minute|week|month|year)"
    r"|ay+am|yo+u?m|sa3a|piece|item|[ap]m\b|cm\b|kg\b)"
)
_CURRENCY_BEFORE = _pattern(r"(?:egp|\b(?-i:L\.?E)\.?|£|\$) ?$")
_ORDER_BEFORE = _pattern(
    r"(?:#|(?:[أا]وردر\w*|طلب\w*|\borders?) (?:رقمه?|نمرة|no\.?|number|id)|رقم \w+|رقمه?)[ :]*$"
)
_NAMES_AN_ORDER = _pattern(r"(?:[أا]وردر\w*|طلب[ك]?|\border)(?: بتاع\w+| bta3\w+)? $")
_COUNT_BEFORE = _pattern(
    r"(?:الساع[ةه]|مقاس\w*|شارع|ش\.|عمارة|شقة|الدور|الحي|\bsizes?|\bstreet)"
    r"[ :]*(?:\d\d? ?(?:[-–/،,]|ل|لحد|أو|و|to|or|and)+ ?)*$|\S - $"
)
_PRICE_BEFORE = _pattern(
    r"(?:(?:شحن|سعر|تمن|ثمن|رسوم|مصاريف|خصم|[إا]جمالي|تدفع|sha7n|fee|price|cost|total|shipping)\w*|\bب)"
    r"(?: is)?[ :]*$"
)
_FEE_FOR_A_PLACE = _pattern(r"شحن ل\w+ $")
# Franco spells some letters with digits, as in 7adretak and sa3a.
_FRANCO_DIGIT = _pattern(
    rf"(?<=[a-z])[2-9](?![\d.,]?\d)|(?<![\d.,])[2-9](?=[a-z]{{2}})(?!{_CURRENCY})"
)
_QUANTITY_WORDS = {
    2: r"\wين\b|\b(?:two|both|pair|[ei]tn[ei]+n)\b",
    3: r"[تث]لا[تث]|\b(?:three|talat)",
    4: r"[أا]ربع|\b(?:four|arba3)",
    5: r"خمس|\b(?:five|khamas|khamsa)",
    6: r"\b(?:ال)?ست[ةه]?\b|\bsix",
    10: r"عشر|\bten\b",
}
_ABOUT_A_YEAR = _pattern(r"سن[ةه]|عام\b|موسم|كولكشن|شتا|صيف\b|year|season|collection")
_SMALLEST_BARE = 32  # below it, a number with no word to explain it is a count or a day


def find(text: str) -> Iterator[Figure]:
    # What the customer will see: formatting can't split a number.
    text = western_digits(unicodedata.normalize("NFKC", visible(html.unescape(text))))
    yield from (Figure(Sort.LINK, _link(link), link) for link in _LINK.findall(text))
    text = _DATE.sub(" ¦ ", _MARKS.sub("", _LINK.sub(" ¦ ", text)))
    yield from (Figure(Sort.PHONE, phone_digits(phone), phone) for phone in _PHONE.findall(text))
    text = _PHONE.sub(" ¦ ", text)
    for code in _CODE.findall(text):
        yield Figure(Sort.CODE, re.sub("[_-]", "", code).upper(), code)
    text = _FRANCO_DIGIT.sub("a", _CODE.sub(" ¦ ", text))
    for number in _NUMBER.finditer(text):
        before, after = text[max(0, number.start() - 40) : number.start()], number.end()
        value = _value(number[0])
        if thousands := _THOUSANDS_AFTER.match(text, after):
            value, after = value * 1000, thousands.end()
        yield Figure(_sort(value, before, text[after : after + 60]), value, number[0])


def quantities(text: str) -> set[Decimal]:
    """The numbers in a text that a price might be multiplied by."""
    in_words = {Decimal(n) for n, word in _QUANTITY_WORDS.items() if re.search(word, text, re.I)}
    counts = (figure.value for figure in find(text) if figure.sort in (Sort.COUNT, Sort.BARE))
    return in_words | {n for n in counts if isinstance(n, Decimal) and 1 < n < 100}


def phone_digits(phone: str) -> str:
    """Without the country's code or the leading zero."""
    return re.sub(r"^(?:00)?(?:20)?0?", "", re.sub(r"\D", "", phone))


def _link(link: str) -> str:
    bare = re.sub(r"^(?:https?://)?(?:www\.)?", "", unquote(link), flags=re.IGNORECASE)
    host, slash, path = bare.rstrip(".,;:!?؟؛*_`'/").partition("/")
    return host.lower() + slash + path


def _value(written: str) -> Decimal:
    whole = re.sub(r"[,،](?=\d{3})|\.(?=\d{3}$)", "", written)
    return Decimal(whole.replace(",", "."))


def _sort(value: Decimal, before: str, after: str) -> Sort:
    if _ORDER_BEFORE.search(before) and value >= 100:
        return Sort.ORDER
    if _MONEY_AFTER.match(after) and not _COUNT_BEFORE.search(before):
        return Sort.MONEY
    if _CURRENCY_BEFORE.search(before) or re.match(rf" ?(?:{_CURRENCY})", after, re.IGNORECASE):
        return Sort.MONEY
    is_priced = _PRICE_BEFORE.search(before) or _FEE_FOR_A_PLACE.search(before)
    if after.lstrip()[:1] in ("%", "٪"):
        return Sort.COUNT
    if value < (_SMALLEST_BARE if is_priced else 1000) and _COUNT_AFTER.match(after):
        return Sort.COUNT
    if value < 60 and _COUNT_BEFORE.search(before):
        return Sort.COUNT
    if (order := _NAMES_AN_ORDER.search(before)) and value >= 100:
        # "The order's total 615" is the one other thing that it can mean.
        is_total = _PRICE_BEFORE.search(before[: order.start()].removesuffix("ال").rstrip("ل"))
        return Sort.BARE if is_total else Sort.ORDER
    if is_priced:
        return Sort.BARE
    is_year = 2020 <= value < 2040 and _ABOUT_A_YEAR.search(before[-15:] + after[:15])
    return Sort.COUNT if is_year or value < _SMALLEST_BARE else Sort.BARE
