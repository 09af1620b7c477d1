"""Numbers as Egyptians say them, turned into digits: سبعميت، ألف وخمسمية، a dictated phone."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

_SPELLING = str.maketrans("أإآىةثئ", "ااايهتي")
_STEMS = {3: "تلات تلت", 4: "اربع ربع", 5: "خمس", 6: "ست", 7: "سبع", 8: "تمان تمن", 9: "تسع"}
_HUNDRED = ("ميه", "ميت", "مايه")
_HALF = Decimal("0.5")
_SAID = {
    0: "صفر زيرو zero",
    1: "واحد one",
    2: "اتنين اتنان two",
    3: "تلاته تلات تلت three",
    4: "اربعه اربع four",
    5: "خمسه خمس five",
    6: "سته ست six",
    7: "سبعه سبع seven",
    8: "تمانيه تمنيه تمان تماني eight",
    9: "تسعه تسع nine",
    10: "عشره عشر ten",
    11: "حداشر احداشر eleven",
    12: "اتناشر اطناشر twelve",
    15: "fifteen",
    20: "عشرين twenty",
    30: "thirty",
    40: "forty",
    50: "fifty",
    60: "sixty",
    70: "seventy",
    80: "eighty",
    90: "ninety",
    100: "ميه ميت مايه hundred",
    200: "ميتين متين مايتين مايتان",
    1000: "الف الاف تلاف thousand",
    2000: "الفين الفان",
}
_ENDINGS = {
    **dict.fromkeys(("تاشر", "طاشر", "اشر"), (1, 10)),
    **dict.fromkeys(("ين", "ون"), (10, 0)),
    **dict.fromkeys(_HUNDRED, (100, 0)),
    **dict.fromkeys(("تلاف", "تالاف", "الاف"), (1000, 0)),
}
_VALUES = {word: Decimal(n) for n, words in _SAID.items() for word in words.split()} | {
    stem + ending: Decimal(n * times + plus)
    for n, stems in _STEMS.items()
    for stem in stems.split()
    for ending, (times, plus) in _ENDINGS.items()
    if stem + ending not in ("ربعين", "تلتين", "تمنين")  # two quarters, two thirds, two prices
}
# In a phone, «تلات خمسات» is 555.
_REPEATED = {"اصفار": 0, "زيروهات": 0, "وحايد": 1, "اتنينات": 2} | {
    stems.split()[0] + "ات": n for n, stems in _STEMS.items()
}
_PREFIXES = ("", "و", "ب", "ف", "ل", "ال", "لل", "وب", "وال", "فال", "بال", "ولل")
_WORDS = {  # each way of writing one, with the shortest prefix that explains it
    prefix + word: word for prefix in reversed(_PREFIXES) for word in (*_VALUES, *_REPEATED, "نص")
}
_NUMERAL = re.compile(r"[0-9]{1,3}(?:\.[0-9])?")
_WORD = re.compile(r"[^\W\d_]+|\d+(?:[.,]\d+)*")
_JOINED = re.compile(r"[ -]?(?:(و|and) ?)?")
_TENS_NEXT = re.compile(r" و ?\w{2,5}ين\b")
_PHONE_OPENING = re.compile(r"(?:زيرو|صفر) ميه $")
_PERCENT = re.compile(r"(?<=\d) ?(?:(?:ف[يى]? ?|ب)الم(?:ي|ائ)[هة]|per ?cent)\b")
# Not a half of something else, as in «117 جنيه ونص المبلغ».
_PIASTRES = re.compile(
    r"(?<![\d.])(\d+) (جني[هة]|pounds) (?:و ?|and )(?:(\d\d?) (?:قرش|قروش|piast)\w*"
    r"|(نص|ربع)\b(?! (?:\d|ال|كيلو|لتر|متر|دست|ساع|سعر|تمن)))"
)
_DICTATED = re.compile(r"(?<![\d.,])0[ ،,]{0,2}1(?:[ ،,و]{0,3}\d){9}(?!\d)")
# Alone, these are as often water, a wish or "the one" as a number.
_CURRENCY_NEXT = re.compile(r" ?(?:جني|ج\b|pound|egp|في الم)")
_MONEY_BEFORE = re.compile(r"(?:معا\w+|دفع\w*|ورقه|شحن|خصم|عربون|اجمالي|باقي|زيرو|صفر) ب?$")
_A_WISH = re.compile(r" (?:و?الف|مليون|مبر|سلام|شكر|هنا|خير|حمد|بعد|رحم|مر[هح]|اهلا|عافي|صح|thank)")


class _Part(NamedTuple):
    start: int  # without its prefix
    end: int
    value: Decimal
    joint: str | None  # to the part before: "", "و" or "and". None when it stands apart
    word: str
    leads_tens: bool


def in_digits(text: str) -> str:
    """The text with its number words in digits. It expects Western digits and no vowel marks."""
    plain = text.translate(_SPELLING)
    plain = plain.lower() if len(plain.lower()) == len(text) else plain
    if not _WORDS.keys().isdisjoint(_WORD.findall(plain)):
        text = "".join(_pieces(text, plain))
    return _DICTATED.sub(lambda phone: re.sub(r"\D", "", phone[0]), _PERCENT.sub("%", text))


def with_piastres(text: str) -> str:
    """The text with «117 جنيه ونص» as 117.50. It expects digits."""
    return _PIASTRES.sub(_as_decimal, text)


def _as_decimal(said: re.Match[str]) -> str:
    pounds, currency, piastres, fraction = said.groups()
    return f"{pounds}.{piastres or (50 if fraction == 'نص' else 25):0>2} {currency}"


def _pieces(text: str, plain: str) -> Iterator[str]:
    done = 0
    for parts, digits in _numbers(plain):
        if _is_meant(parts, plain):
            yield text[done : parts[0].start] + digits
            done = parts[-1].end
    yield text[done:]


def _parts(text: str) -> Iterator[_Part]:
    end = 0
    for token in _WORD.finditer(text):
        if word := _WORDS.get(token[0]):
            value = _HALF if word == "نص" else _VALUES.get(word, Decimal())
        elif _NUMERAL.fullmatch(word := token[0]):
            value = Decimal(word)
        else:
            continue
        start = token.end() - len(word)
        joined = _JOINED.fullmatch(text, end, start) if end else None
        joint = (joined[1] or "") if joined else None
        leads_tens = value < 10 and bool(_TENS_NEXT.match(text, token.end()))
        # «زيرو مية» opens a phone, and is whole.
        leads_tens &= not _PHONE_OPENING.search(text, max(0, start - 12), start)
        end = token.end()
        yield _Part(start, end, value, joint, word, leads_tens)


def _numbers(text: str) -> Iterator[tuple[list[_Part], str]]:
    parts: list[_Part] = []
    total = Decimal()
    for part in _parts(text):
        if part.word in _REPEATED:
            if len(parts) == 1 and part.joint == "" and 1 < total < 8:
                yield [*parts, part], str(_REPEATED[part.word]) * int(total)
                parts = []
        elif parts and (grown := _grown(total, parts[-1], part)):
            total = grown
            parts.append(part)
        else:
            if parts:
                yield parts, f"{total.normalize():f}"
            parts, total = [part], part.value
    if parts:
        yield parts, f"{total.normalize():f}"


def _grown(total: Decimal, last: _Part, part: _Part) -> Decimal | None:
    """The number with one more part, if that part can belong to it."""
    value, in_english = part.value, part.word.isascii() and part.word.isalpha()
    if part.joint is None or (not last.word.isalpha() and (value != 1000 or part.joint)):
        return None
    # «ألف ربعمية» and «ميتين خمسة وسبعين» drop a و.
    drops_and = last.value >= 100 and (part.leads_tens or 100 <= value < 1000 <= last.value)
    if part.joint == "" and not drops_and:
        if value == 1000 and total < 1000:
            # Up to ten takes «آلاف», so «الاتنين ألف» is two things for a thousand.
            is_a_count = part.word == "الف" and total <= 10 and last.word.isalpha()
            return None if is_a_count else total * 1000
        if value == 100 and (2 < last.value < 10 or (in_english and last.value < 20)):
            return total + last.value * 99
        if value == 10 and part.word == "عشر" and last.value < 10:
            return total + 10
        if not in_english:
            return None
    if value == _HALF:
        return total + (500 if last.value % 1000 == 0 else _HALF)
    if not part.word.isalpha():  # «ألف و500»
        return total + value if last.value % 1000 == 0 and value >= 50 else None
    room = next((size for size in (1000, 100) if last.value and last.value % size == 0), 0)
    units, tens = (value, last.value) if in_english else (last.value, value)
    return total + value if value < room or (0 < units < 10 and tens in range(20, 91, 10)) else None


def _is_meant(parts: list[_Part], text: str) -> bool:
    first = parts[0]
    if len(parts) > 1:
        return True
    before = text[max(0, first.start - 20) : first.start]
    if not first.word.isalpha() or first.value == _HALF:
        return False
    if first.value == 1000:
        return first.word == "الف" and not _A_WISH.match(text, first.end)
    if first.value == 100:
        is_money = _CURRENCY_NEXT.match(text, first.end) or _MONEY_BEFORE.search(before)
        return bool(is_money) and not before.endswith("ال")
    return first.value != 1 or not before.endswith(("ال", "لل"))
