"""The order numbers, phones, amount and places that a message names, found without a model."""

import re
from dataclasses import dataclass

from core.egypt import phones, places
from core.egypt.arabic import visible, western_digits

_MOST_OF_A_KIND = 3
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


@dataclass(frozen=True)
class Mentions:
    orders: list[str]
    mobiles: list[str]
    amount: str | None
    places: list[places.Match]


def find(written: str) -> Mentions:
    text = _LINK.sub(" ", western_digits(visible(written)))
    named_places = places.mentioned_in(text)[:_MOST_OF_A_KIND]
    mobiles = [digits for digits in _SPACED_DIGITS.findall(text) if phones.mobile(digits)]
    text = _SPACED_DIGITS.sub(" ", text)
    orders, text = _NAMED_ORDER.findall(text), _NAMED_ORDER.sub(" ", text)
    amounts = {(before or after).replace(",", "") for before, after in _AMOUNT.findall(text)}
    bare = _BARE_NUMBER.findall(_AMOUNT.sub(" ", text))
    # Beside a place, a number that nothing explains is as likely to be a total as an order.
    orders += bare if orders or amounts or not named_places else []
    return Mentions(
        orders=list(dict.fromkeys(orders))[:_MOST_OF_A_KIND],
        mobiles=mobiles[:_MOST_OF_A_KIND],
        amount=amounts.pop() if len(amounts) == 1 else None,
        places=named_places,
    )
