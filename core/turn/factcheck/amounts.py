"""A reply's amounts, and what the words around each say of it."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum
from functools import cached_property

from core.egypt.figures import UNCHECKED, Figure, Sort

_NEAR = 300  # characters on each side of an amount
_SPELLING = str.maketrans("أإآىة", "ااايه")
_CURRENCY = re.compile(r"جنيه(?: مصري)?|\bج\.? ?م\b|\bج\b|egp|\bl\.?e\b|(?:egyptian )?pounds?|e£")
_CLAUSE_END = re.compile(r"[\n،,؛;!?؟]|\.(?!\d)")
_SENTENCE_END = re.compile(r"[!?؟]|\.(?!\d)|\n\s*\n")
_NEXT_THING = re.compile(r"[\n،,؛;!?؟.:=+(]| و(?!احد)| and | يعني| \w?يبق| so ")
_NUMBERING = re.compile(r"\n ?\d\d?[.)-] ")
_DAYS = re.compile(r" ?(?:(?:[-–]|ل|to) ?$|يوم|[أا]يام|ساع|(?:\w+ )?days)")
_QUANTITY = re.compile(r"(?<![\d.])\d{1,3}(?![\d%]|\.\d| %)")
_TWO = re.compile(r"(?<!\w)(?!فيتامين|الفيتامين)\w{3,}ين\b|\b(?:both|pair|couple|[ei]tn[ei]+n)\b")

_FILLER = (
    r"(?:[ :(]|\b(?:ب|ال|هو|كده|كلهم?|حوالي|بس|[لعم]\w*كي?|للمندوب|كاش|عند الاستلام"
    r"|of|is|w(?:ill|ould)|be|to|just|only|about)\b)*$"
)
_TOTAL = (
    r"اجمالي|مجموع|توتال|حساب|المطلوب|\b[وف]?(?:الكل|كله|كلهم)\b|مع بعض|علي بعض|سوا\b"
    r"|total|altogether|together|in all|egmal"
)


class Cue(Enum):
    """Words that give an amount its part in a sum, in a plain spelling."""

    TOTAL = re.compile(_TOTAL)
    RESULT = re.compile(
        rf"(?:(?:{_TOTAL})\w*(?: [^\W\d]+){{0,3}}|[=→←⬅➡]|يعني|[يت]بق[يو]ا?|[يت](?:طلع|عمل)\w*"
        r"|هتدفع\w*|توصلك|بعد ال(?:خصم|كود)|بالشحن|(?:شامل|مع) الشحن"
        r"|comes?|makes?|that.s|works out|bring\w* it|you(?:.ll| will|.d)? pay|[yt]eb2a|ya.ni"
        rf"|after (?:the )?discount|with (?:shipping|delivery)){_FILLER}"
    )
    REST = re.compile(
        r"(?:باقي(?!ي?ن)|متبقي|فرق|فاضل|ناقص[كل]|[يت]تبقي|[يت]فضل|وفر[تي]|توفي?ر|[يت]رجع ?ل"
        r"|تسترد|change|remaining|leav(?:es|ing)|difference|balance|sav(?:e|ing)|refund"
        r"|fadel|ba2[iy])\w*"
        rf"(?: (?:من|from)[^¦]{{0,9}}¦)?{_FILLER}"
    )
    CHANGE = re.compile(r"باقي|تبقي ?[لم]|متبقي|فكه|[يت]رجع ?ل|[يت]فضل|change|remain|leav")
    GAP = re.compile(r"فرق|اغلي|ارخص|differen|cheaper|more|far2")
    SAVING = re.compile(r"وفر|توفير|\bsav[ei]")
    DIFFERENCE = re.compile(
        r"باقي|تبقي|فرق|فاضل|ناقص|فضل|وفر|توفير|رجع|ستر[دج]|فكه|زود|زياد|زيد|ضيف|ضفت|كمان|كمل|محتاج"
        r"|اغلي|ارخص|اقل|اكتر|اعلي|خصم|تخفيض|نزل|استلام|مندوب"
        r"|change|remain|left|differen|balance|sav[ei]"
        r"|short|more|less|away|another|\badd|extra|cheaper|back|refund|\boff\b|rest\b|\bdue|\bowe"
        r"|discount|over\b|under\b|on delivery|leav|need|ba2[iy]|fadel|na2e?s|far2|rag+a3|zaw+ed"
    )
    FEE = re.compile(r"شحن|توصيل|تغليف|رسوم|shipping|delivery|wrap|\bfee|sha.n")
    WITH_FEE = re.compile(
        r"(?:بال|(?:مع|شامل\w*|بعد|زائد|\+) (?:مصاريف )?ال)(?:شحن|توصيل)|واصل|توصلك|delivered"
        r"|(?:with|including|incl|plus) (?:the )?(?:shipping|delivery)|bel sha.n"
    )
    NO_FEE = re.compile(
        r"مجان|ببلاش|علينا|(?:قبل|غير|بدون) (?:ال)?(?:شحن|توصيل)|المنتجات|الحاج|free|subtotal"
        r"|(?:before|without|excluding) (?:shipping|delivery)|items|goods"
    )
    FREE = re.compile(r"مجان|ببلاش|علينا|free|\bفري\b|magg?an|balash")
    DISCOUNT = re.compile(
        r"خصم|كود|كوبون|تخفيض|استخدم|discount|deduct|code|coupon|\boff\b|5asm|khasm"
    )
    DEPOSIT = re.compile(r"عربون|مقدم|دفعت|مدفوع|حولت|اتدفع|deposit|paid|upfront|advance")
    REMOVED = re.compile(
        r"شيل|شلت|شلنا|(?:من غير|بدون) (?!ال(?:شحن|خصم))|رجع|لغي|remov|without|drop|return|-"
    )
    ALTERED = re.compile(
        r"شيل|شلت|شلنا|غير|بدون|لغي|بدل|زود|زياد|زيد|نقص|ضيف|ضف[تن]|اضاف|جديد"
        r"|remov|without|drop|\badd|instead|new|swap|chang"
    )
    MINUS = re.compile(r"(?:^ *-|ناقص\b|minus|\bless)(?: ?[^\W\d]+){0,2} *$")
    INSTEAD = re.compile(
        rf"(?:بدل(?:ا? من| ما)?|كان\w*(?: سعر\w+)?|instead of|was|down from){_FILLER}"
    )
    ASIDE = re.compile(
        r"(?:فوق|[يت]?عد[يت]\w*|[يت]?وصل\w*|من(?: اول)?|عن|لحد|حدود|الادني|معاك\w*|ميزاني\w+|ورقه"
        rf"|\bلل?|over|above|from|than|under|reach\w*|minimum|budget|have|your){_FILLER}"
    )
    CAP = re.compile(r"اقصي|سقف|اخره|خصم لحد|off up to|\bcap|\bmax|limit")
    OFFER = re.compile(r"عرض|باكدج|offer|bundle|deal|sale")
    EACH = re.compile(r"واحد|القطعه|للقطعه|\bكل |each|\bper\b|apiece")
    OR = re.compile(r"\b(?:او|ولا|or)\b")
    NEW_CASE = re.compile(r"\b(?:و?لو|اما|if|while|whereas)\b")
    HALF = re.compile(r"\b\w{0,3}نص(?:ف|ه|هم)?\b|half")
    QUARTER = re.compile(r"\b[وف]?(?:ال)?ربع\b|quarter")

    def within(self, text: str) -> bool:
        return bool(self.value.search(text))


@dataclass(frozen=True)
class Amount:
    """Its texts keep quantities, percentages and order numbers, and have no sizes or currencies."""

    figure: Figure
    value: Decimal
    lead: str  # from the amount before it
    trail: str  # up to the next
    opening: str  # its sentence so far, with ¦ for each amount
    sizes: set[Decimal]  # the pieces, months and weights on either side of it

    @cached_property
    def label(self) -> str:
        """The words that lead up to it."""
        return _CLAUSE_END.split(self.lead.rstrip())[-1][-100:] + " "

    @cached_property
    def tail(self) -> str:
        """The words after it that are still about it."""
        return _NEXT_THING.split(self.trail)[0]

    @cached_property
    def clause(self) -> str:
        return f"{self.label}¦{self.tail}"

    @cached_property
    def sentence(self) -> str:
        """From its start, and as far as the next amount."""
        return f"{self.opening}¦{_SENTENCE_END.split(self.trail)[0]}"

    @property
    def opens_a_sentence(self) -> bool:
        return bool(_SENTENCE_END.search(self.lead))

    @cached_property
    def counts(self) -> set[Decimal]:
        """The quantities beside it, or else earlier in its clause, as in «2 بـ 130 للواحد: 260»."""
        return quantities(self.clause) or quantities(_CLAUSE_END.split(self.opening)[-1])

    @property
    def is_a_result(self) -> bool:
        is_called_one = re.match(r" *(?:in total|in all|altogether|total *$)", self.tail)
        return Cue.RESULT.within(self.label) or bool(is_called_one)

    @property
    def is_an_operand(self) -> bool:
        return bool(re.match(r"[^\n،,.=]{0,15}[+×÷]| *(?:-|ناقص|minus) *$", self.trail))

    @property
    def may_lack_the_fee(self) -> bool:
        return Cue.NO_FEE.within(self.label + self.trail[:40]) or Cue.FREE.within(self.sentence)

    @property
    def is_a_charge(self) -> bool:
        """Called a fee itself, rather than a total that has or lacks one."""
        is_total = any(c.within(self.clause) for c in (Cue.WITH_FEE, Cue.NO_FEE, Cue.TOTAL))
        return Cue.FEE.within(self.label) and not is_total and "=" not in self.label


def among(found: Iterable[Figure], is_amount: Callable[[Figure], bool]) -> list[Amount]:
    chosen: list[Figure] = []
    gaps: list[list[str]] = [[]]
    sizes: list[set[Decimal]] = [set()]
    last = ""
    for figure in (each for each in found if isinstance(each.value, Decimal)):
        gaps[-1].append(figure.before)
        if is_amount(figure):
            chosen.append(figure)
            gaps.append([])
            sizes.append(set())
        elif figure.sort not in (Sort.MEASURE, Sort.BARE) or "×" in figure.before + figure.after:
            gaps[-1].append(str(figure.value))
        if figure.sort in UNCHECKED and figure.value and not _DAYS.match(figure.after):
            sizes[-1].update([] if chosen[-1:] == [figure] else [Decimal(figure.value)])
        last = figure.after
    gaps[-1].append(last)
    texts = [_NUMBERING.sub("\n", plain("".join(gap))) for gap in gaps]
    texts[0] = _NUMBERING.sub("\n", f"\n{texts[0]}")
    every, opening = [], ""
    for at, figure in enumerate(chosen):
        lead, trail, near = texts[at][-_NEAR:], texts[at + 1][:_NEAR], sizes[at] | sizes[at + 1]
        opening = _SENTENCE_END.split(f"{opening}¦{lead}"[-_NEAR:])[-1]
        every.append(Amount(figure, Decimal(figure.value), lead, trail, opening, near))
    return every


def plain(text: str) -> str:
    return _CURRENCY.sub("", text.lower().translate(_SPELLING))


def quantities(text: str) -> set[Decimal]:
    """The first few numbers in an amount's text that a price might be multiplied by."""
    text = re.sub(r"دسته|dozen", "12", re.sub(r"نص دسته|half a dozen", "6", text))
    counts = [*_QUANTITY.findall(text), *(["2"] if _TWO.search(text) else [])]
    return {Decimal(count) for count in counts[:4] if int(count) > 1}


def is_offer(before: str, after: str) -> bool:
    """As in «بـ 375 بدل 450»."""
    is_replacing = re.match(r" *\(?(?:بس )?(?:بدل|instead)", plain(after[:30]))
    return bool(is_replacing or Cue.OFFER.within(plain(before[-30:])))
