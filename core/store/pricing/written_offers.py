"""Offers that the owner wrote as prose, which no price follows until she confirms them.

Nothing here works out what an offer means. It only notices the figures that a passage promises,
and whether the store's discounts, rates and deposit hold them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from sqlalchemy import Connection

from core.egypt.arabic import normalise, western_digits
from core.store import profile, shipping
from core.store.catalogue import policies
from core.store.catalogue.policies import Passage
from core.store.pricing import discounts
from core.store.pricing.discount import Discount, code_key
from core.store.shipping import Rate
from core.store.sync import free_shipping
from core.wording.importing import OFFER_TITLE

ABOUT_OFFERS = re.compile(
    r"\b[وبف]?(?:ال)?(?:خصم|خصومات|عرض|عروض|تخفيض|تخفيضات|كود|اكواد|كوبون|كوبونات|اوفر|بروموكود)\b"
    r"|\b(?:discount|offer|coupon|promo|code|sale|deal|off)s?\b"
)
ABOUT_DEPOSITS = re.compile(r"عربون|ديبوزيت|deposit")

_SENTENCE = re.compile(r"(?:[^.\n!؟]|\.(?=\d))+")
_NOT_AN_OFFER = re.compile(r"رجاع|مرتجع|استرداد|استبدال|الغاء|رسوم|refund|return|exchange")
_A_GIFT = re.compile(r"بسعر (?:ال)?(?:واحد|قطعه)|اشتري.{1,40}(?:هديه|مجانا|ببلاش)|\bbuy .{1,20}get")
_N = r"(\d+(?:,\d{3})*(?:\.\d+)?)"
_PERCENT = re.compile(rf"{_N} ?[%٪]|[%٪] ?{_N}")
_AMOUNT_OFF = re.compile(rf"خصم:? {_N} ?(?:ج|egp)|{_N} (?:جنيه خصم|(?:egp|pounds) off)")
_BUNDLE = re.compile(rf"(?:\b[أا]ي|\bany) \d+ \D{{0,40}}(?:\bبـ*|بسعر|\bfor) ?{_N}")
_DEPOSIT = re.compile(rf"(?:عربون|ديبوزيت|deposit)\D{{0,12}}{_N}")
_WORD = re.compile(r"[\w-]+")

_Promise = tuple[str, Decimal | None]  # a `Discount`'s field or "deposit", with its figure


@dataclass(frozen=True)
class Charged:
    """What prices really follow."""

    running: Sequence[Discount]
    rates: Sequence[Rate]
    deposit: Decimal | None

    def published(self, passages: Sequence[Passage]) -> list[Discount]:
        """Those that need no code, and those whose code she gave away in one of these offers."""
        codes = {code for each in passages if is_offer(each) for code in _possible_codes(each)}
        return [each for each in self.running if not each.code or each.key in codes]

    def keeps(self, passage: Passage) -> bool:
        """Whether its promises, if it makes any, are all kept."""
        published = self.published([passage])
        kept: set[_Promise] = {("deposit", self.deposit)}
        for each in published:
            kept |= {(name, vars(each)[name]) for name in ("percent", "amount", "bundle_price")}
        figures = set(_figures(re.compile(_N), western_digits(passage.text)))
        if any(each.free_shipping for each in published) or any(
            rate.free_from in figures if figures else not rate.fee for rate in self.rates
        ):
            kept.add(("free_shipping", None))
        if promised := set(_promises(passage)):
            return promised <= kept
        named = (each.code or each.key in passage.title_key for each in published)
        return not is_offer(passage) or any(named)


def charged(tx: Connection, today: date) -> Charged:
    rates = [rate for rate in shipping.all_rates(tx).values() if rate]
    return Charged(discounts.running(tx, today), rates, profile.load(tx).selling.deposit)


def current(tx: Connection, today: date) -> list[Passage]:
    return [p for p in policies.in_force(tx) if is_offer(p) and not p.has_ended(today)]


def unconfirmed(tx: Connection, today: date) -> list[Passage]:
    offers = current(tx, today)
    prices = charged(tx, today) if offers else None
    return [each for each in offers if prices and not prices.keeps(each)]


def expected_by_all(tx: Connection, today: date) -> list[str]:
    """The names of the unconfirmed ones that need no code, which any buyer may be counting on."""
    names = (
        each.title.removeprefix(OFFER_TITLE.format(name=""))
        for each in unconfirmed(tx, today)
        if not _possible_codes(each) and {name for name, _ in _promises(each)} != {"deposit"}
    )
    return list(dict.fromkeys(names))


def naming(tx: Connection, code: str) -> list[Passage]:
    """The offers that publish this code."""
    offers = filter(is_offer, policies.in_force(tx))
    return [each for each in offers if code_key(code) in _possible_codes(each)]


def is_offer(passage: Passage) -> bool:
    is_a_gift = bool(_A_GIFT.search(normalise(passage.text)))
    return _is_from_their_sheet(passage) or is_a_gift or any(_promises(passage))


def _is_from_their_sheet(passage: Passage) -> bool:
    return passage.title.startswith(OFFER_TITLE.format(name=""))


def _promises(passage: Passage) -> Iterator[_Promise]:
    has_the_title = bool(ABOUT_OFFERS.search(passage.title_key))
    for sentence in _SENTENCE.findall(western_digits(f"{passage.title}\n{passage.text}").lower()):
        plain = normalise(sentence)
        if _NOT_AN_OFFER.search(plain) and not _is_from_their_sheet(passage):
            continue
        patterns = {"amount": _AMOUNT_OFF, "bundle_price": _BUNDLE, "deposit": _DEPOSIT}
        if has_the_title or ABOUT_OFFERS.search(plain):
            patterns["percent"] = _PERCENT
        for name, pattern in patterns.items():
            yield from ((name, figure) for figure in _figures(pattern, sentence))
        if free_shipping.is_promised(Passage("", sentence)):
            yield "free_shipping", None


def _figures(pattern: re.Pattern[str], text: str) -> Iterable[Decimal]:
    return (Decimal("".join(m.groups("")).replace(",", "")) for m in pattern.finditer(text))


def _possible_codes(passage: Passage) -> set[str]:
    """Its Latin words, and any word that it calls a code."""
    words = _WORD.findall(f"{passage.title} {passage.text}")
    pairs = zip(["", *words], words, strict=False)
    return {
        code_key(word)
        for before, word in pairs
        if re.match("[A-Za-z]|[0-9]+[A-Za-z]", word) or re.search("كود|كوبون|الخصم", before)
    }
