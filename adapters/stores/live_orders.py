"""What is read alike in the orders of every live store."""

import re
from collections.abc import Iterable

from adapters.stores import tidy, vocabulary
from core.egypt.arabic import normalise
from core.store.order import Setback, Status
from core.store.sync.live import Statuses

_ON_DELIVERY = re.compile(r"\bcod\b|cash on delivery|عند (?:ال)?(?:استلام|تسليم|توصيل)")
_PHONE_FIELD = re.compile(r"phone|mobile|whatsapp|هاتف|موبايل|تليفون|واتس", re.IGNORECASE)
_BETWEEN_PHONES = re.compile(r"[^\d\s+().-]+| - |(?<=\d{11})[\s-]+")


def meaning(own: Statuses, *words: str) -> Status | Setback | None:
    """What the owner said that one of her words means, or else what it usually does."""
    said = (own.get(normalise(word)) for word in words)
    usual = (vocabulary.STATUSES.get(tidy.word_key(word)) for word in words)
    return next(filter(None, (*said, *usual)), None)


def held_up(status: Status, setback: Setback | None) -> tuple[Status, Setback | None]:
    """A setback is dropped once the parcel has moved on, since nobody clears the word for it."""
    if setback == Setback.REFUSED and status in (Status.SHIPPED, Status.OUT_FOR_DELIVERY):
        status = Status.DELIVERY_FAILED  # it is moving, but back to the shop
    fits = setback and status == setback.status(has_left=status == Status.DELIVERY_FAILED)
    return status, setback if fits else None


def is_on_delivery(method: str) -> bool:
    """Checkout plugins and apps each have their own name for cash."""
    return vocabulary.is_cash(method) or bool(_ON_DELIVERY.search(normalise(method)))


def second_phone(first: str | None, fields: Iterable[tuple[str, str | None]]) -> str | None:
    """Another mobile number, from whichever of a checkout's named fields ask for a phone."""
    typed = (value for name, value in fields if value and _PHONE_FIELD.search(name))
    parts = (part for value in typed for part in _BETWEEN_PHONES.split(value[: tidy.LONGEST_LINE]))
    return next((phone for phone in map(tidy.phone, parts) if phone not in (None, first)), None)
