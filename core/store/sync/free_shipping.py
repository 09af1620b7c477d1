"""An offer of free shipping, which must show in the fees or Hader would contradict itself."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from sqlalchemy import Connection

from core.egypt.arabic import normalise, western_digits
from core.store.catalogue import policies
from core.store.catalogue.policies import Passage

_FREE_SHIPPING = re.compile(r"(?:شحن|توصيل) (?:ال)?(?:مجان[يا]|ببلاش)|free (?:shipping|delivery)")
_AMOUNT = re.compile(r"\d+(?:,\d{3})*")
_FROM = frozenset(("فوق", "من", "over", "above", "from"))
# Any other word may be a condition, such as a place or a code.
_PLAIN_WORDS = _FROM | frozenset(
    normalise(
        "العروض عرض شحن الشحن توصيل التوصيل مجاني المجاني مجانا ببلاش على أي لأي لكل كل أوردر "
        "للأوردر الأوردرات للأوردرات طلب للطلب الطلبات للطلبات أكتر أكثر أول جنيه ج م "
        "free shipping delivery on for any all order orders egp le pounds"
    ).split()
)


class Offer(NamedTuple):
    """The amount from which shipping is free, before an import and after it."""

    before: Decimal | None
    after: Decimal | None


def is_promised(passage: Passage) -> bool:
    return bool(_FREE_SHIPPING.search(normalise(f"{passage.title} {passage.text}")))


def starts_at(passage: Passage) -> Decimal | None:
    """Only where the amount is the offer's one condition, and it has no last day."""
    if passage.until or not is_promised(passage):
        return None
    said = western_digits(f"{passage.title} {passage.text}")
    amounts = {Decimal(each.replace(",", "")) for each in _AMOUNT.findall(said)}
    others = set(normalise(_AMOUNT.sub(" ", said)).split())
    is_plain = others <= _PLAIN_WORDS and others & _FROM and len(amounts) == 1
    return amounts.pop() if is_plain else None


def offer(tx: Connection, incoming: Mapping[str, Sequence[Passage]]) -> Offer:
    """`incoming` has the passages that are about to replace those of their sources."""
    stored = policies.by_source(tx)
    return Offer(_lowest(stored.values()), _lowest({**stored, **incoming}.values()))


def _lowest(sources: Iterable[Sequence[Passage]]) -> Decimal | None:
    amounts = (starts_at(passage) for passages in sources for passage in passages)
    return min(filter(None, amounts), default=None)
