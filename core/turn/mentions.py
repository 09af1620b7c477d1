"""The orders, phones, amount, places and subjects that a message names, found without a model."""

import re
from dataclasses import dataclass

from core.egypt import phones, places
from core.egypt.arabic import normalise, visible, western_digits
from core.store.pricing.written_offers import ABOUT_DEPOSITS, ABOUT_OFFERS

_MOST_OF_A_KIND = 3
_READ_FOR_PLACES = 600  # characters: every word is matched by sound, which holds up other chats
_LINK = re.compile(r"https?://\S+")
_SPACED_DIGITS = re.compile(r"\+?\b(?:0|20)(?:[ -]?\d){9,13}\b")
_NUMBER = r"(?:\d{1,3}(?:,\d{3})+|\d{1,7}(?:\.\d\d?)?)(?!\d)"
_ORDER_NUMBER = r"(?:[a-z]{1,4}-?)?\d{1,9}(?:-[a-z\d])?(?![\da-z])"
_NAMED_ORDER = re.compile(
    rf"(?:#|[أا]وردر\w*?|order)[ .:-]*(?:(?:رقم|no|number)[ .:#]*)?({_ORDER_NUMBER})"
    r"(?!,\d{3}\b| *(?:جني|ج\b|egp|قطع))",
    re.IGNORECASE,
)
_AMOUNT = re.compile(
    rf"(?<![\d.,])({_NUMBER}) *(?:جني[هة]?|ج\b|egp|le\b|pound|g[ei]n[ei]+h?)"
    rf"|\b(?:بـ*|b|be) *({_NUMBER})",
    re.IGNORECASE,
)
_BARE_NUMBER = re.compile(rf"(?<![\da-z])(?=[a-z-]*\d{{3}}){_ORDER_NUMBER}", re.IGNORECASE)

# These read normalised text. "An order" is one to place, so only "my" or "the" counts.
_MY_ORDER = re.compile(
    r"\b[وف]?(?:(?:او?ردر|ا?وردر|طلب)(?:ات)?|شحنت|طلبيت|حاجت|حاجات)(?:ي|نا)\b"
    r"|\b(?:او?ردر|طلب|شحنه|الاو?ردر|الطلب|الشحنه|الحاجه) بتاعت?ي\b"
    r"|\b(?:(?:order|ordar|awrdar|talab)(?:at)?|sh[ou]?[7h]ne?t|[7h]ag+e?t)(?:i|y|ee)\b"
    r"|\bmy (?:order|package|parcel|shipment)s?\b|\border b[ei]?ta3[iy]\b"
)
_THE_ORDER = re.compile(
    r"\b[وف]?ال(?:او?ردر|وردر|طلب|طلبيه|شحنه|مندوب)(?:ات)?\b"
    r"|\b(?:el|al|il|l|the) ?(?:order|ordar|talab|sh[ou]?[7h]na|mando+u?b)\b"
    r"|^(?:فين او?ردر|او?ردر فين|fe+i?n order|order fe+i?n)$"
)
_WHERE = re.compile(
    r"فين|امتي|وصل|تاخر|اتشحن|مجا[شت]|\b(?:و?لسه|اين|حاله|اخبار|اتابع|تتبع|جاي|جايه|هيجي|هييجي)\b"
    r"|\b(?:f[ei]+n|fain|[ei]mta|les+a|where|when|status|track|late)\b|w[aeo]?s+[ae]?l|t[a2]+(?:5|kh)"
)
_OFFERS_IN_FRANCO = re.compile(r"(?:5|kh)[aeo]?s[ou]*m|\b3[ao]?r[ou]+d\b")
_DEPOSITS_IN_FRANCO = re.compile(r"3a?rb[ou]+n")


@dataclass(frozen=True)
class Mentions:
    orders: list[str]
    mobiles: list[str]
    amount: str | None
    places: list[places.Match]
    asks_for_orders: bool  # as in «أوردري فين؟»
    is_about_an_order: bool  # that, or it calls a number an order's
    may_be_about_an_order: bool  # any word for one, or any number
    is_about_offers: bool
    is_about_deposits: bool


def find(written: str) -> Mentions:
    text = _LINK.sub(" ", western_digits(visible(written)))
    named_places = places.mentioned_in(text[:_READ_FOR_PLACES])[:_MOST_OF_A_KIND]
    mobiles = [digits for digits in _SPACED_DIGITS.findall(text) if phones.mobile(digits)]
    text = _SPACED_DIGITS.sub(" ", text)
    orders, text = _NAMED_ORDER.findall(text), _NAMED_ORDER.sub(" ", text)
    names_an_order = bool(orders)
    amounts = {(before or after).replace(",", "") for before, after in _AMOUNT.findall(text)}
    bare = _BARE_NUMBER.findall(_AMOUNT.sub(" ", text))
    # Beside a place, a number that nothing explains is as likely to be a total as an order.
    orders += bare if orders or amounts or not named_places else []
    said = normalise(text)
    asks_for_orders = _asks_for_orders(said, beside_a_place=bool(named_places))
    return Mentions(
        orders=list(dict.fromkeys(orders))[:_MOST_OF_A_KIND],
        mobiles=mobiles[:_MOST_OF_A_KIND],
        amount=amounts.pop() if len(amounts) == 1 else None,
        places=named_places,
        asks_for_orders=asks_for_orders,
        is_about_an_order=names_an_order or asks_for_orders,
        may_be_about_an_order=bool(
            orders or mobiles or _MY_ORDER.search(said) or _THE_ORDER.search(said)
        ),
        is_about_offers=bool(ABOUT_OFFERS.search(said) or _OFFERS_IN_FRANCO.search(said)),
        is_about_deposits=bool(ABOUT_DEPOSITS.search(said) or _DEPOSITS_IN_FRANCO.search(said)),
    )


def _asks_for_orders(said: str, *, beside_a_place: bool) -> bool:
    """Beside a place, "when does the order arrive" is about shipping."""
    order = _MY_ORDER.search(said) or (not beside_a_place and _THE_ORDER.search(said))
    return bool(_MY_ORDER.fullmatch(said) or (order and _WHERE.search(said)))
