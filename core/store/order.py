"""What an order is, and what is due on it."""

import re
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from decimal import Decimal
from enum import StrEnum

from core.egypt.arabic import normalise
from core.store.extras import Extras
from core.wording import parcels as parcel_words
from core.wording.orders import HEADLINE, SETBACK, STATUS


class Status(StrEnum):
    NEW = "new"
    CONFIRMED = "confirmed"
    SHIPPED = "shipped"
    OUT_FOR_DELIVERY = "out_for_delivery"
    DELIVERY_FAILED = "delivery_failed"
    DELIVERED = "delivered"
    CANCELLED = "cancelled"
    RETURNED = "returned"
    UNKNOWN = "unknown"  # the source said something that we won't guess at


class Setback(StrEnum):
    """What holds an order up, beside its status."""

    POSTPONED = "postponed"
    REFUSED = "refused"
    NO_ANSWER = "no_answer"

    def status(self, *, has_left: bool) -> Status:
        """Stores use one word for a visit that failed and for a call before shipping."""
        return Status.DELIVERY_FAILED if has_left or self == Setback.REFUSED else Status.NEW


CHAT_PREFIX = "H"  # keeps the numbers that Hader gives apart from those of her sheet
FIRST_CHAT_NUMBER = 90_001  # far above a small shop's own, for whoever leaves the letter out
CHANGEABLE = (Status.NEW, Status.CONFIRMED)
WITH_COURIER = (Status.SHIPPED, Status.OUT_FOR_DELIVERY, Status.DELIVERY_FAILED)
FINISHED = (Status.DELIVERED, Status.CANCELLED, Status.RETURNED)
_NOT_COMING = ("returning", "called_off", "lost", "damaged")  # of a parcel's states


@dataclass(frozen=True)
class Item:
    product: str
    quantity: int = 1
    price: Decimal | None = None  # of one
    sku: str = ""  # a lasting one, only where these pieces were taken from its stock


@dataclass(frozen=True)
class Order:
    number: str
    phone: str | None  # in international form
    status: Status
    name: str = ""
    place: str | None = None  # a `Place.key`
    address: str = ""
    items: tuple[Item, ...] = ()
    shipping: Decimal | None = None
    total: Decimal | None = None
    paid: bool | None = None
    deposit: Decimal | None = None  # all that was paid so far, if that is not the whole total
    confirmation: str = ""  # Shopify shows customers this, often in place of the number
    courier: str = ""
    tracking: str = ""
    placed_at: datetime | None = None
    expected_at: datetime | None = None
    delivered_at: datetime | None = None
    as_of: datetime | None = field(default=None, compare=False)  # when its source last gave it
    live_id: str | None = None  # a live store's own id for it
    modified_at: datetime | None = None  # by that store's clock
    goods: Decimal | None = None  # before the discount, where the source adds them up itself
    discount: Decimal | None = None
    remaining: Decimal | None = None  # as the source has it. `cash_due` is what to quote.
    phone2: str | None = None  # to call, and no proof of who owns the order
    notes: str = ""  # for staff
    setback: Setback | None = None
    extras: Extras = ()
    parcel_state: str | None = None  # the courier's, while `status` follows it

    @property
    def key(self) -> str:
        return key_of(self.number)

    @property
    def headline(self) -> str:
        return HEADLINE.format(order_id=self.number, status_text=self.status_text)

    @property
    def status_text(self) -> str:
        own = SETBACK.get((self.status, self.setback or ""), STATUS[self.status])
        return parcel_words.STATES.get(self.parcel_state or "", own)

    @property
    def is_unpaid(self) -> bool:
        """Whether it is known that no money has come."""
        return self.paid is False and not self.deposit

    @property
    def amount_paid(self) -> Decimal:
        """As far as is known."""
        return (self.total if self.paid else self.deposit) or Decimal()

    @property
    def figures_disagree(self) -> bool:
        """Then neither its total nor what is due is quoted."""
        total, deposit = self.total, self.deposit or 0
        if total is None:
            return False
        if self.goods is not None and self.shipping is not None:
            discount = self.discount or 0
            # Some stores write the goods' price with the discount already taken off.
            if total - self.shipping not in (self.goods - discount, self.goods):
                return True
        elif self._total_is_short:
            return True
        may_remain = (None, total - deposit, 0) if self.paid else (None, total - deposit)
        return deposit > total or (self.remaining not in may_remain and self.status not in FINISHED)

    @property
    def _total_is_short(self) -> bool:
        """By just the shipping or the deposit, which some sheets leave out of their total.

        Any other gap may be a discount that has no column.
        """
        items = self._items_total
        if self.live_id or items is None or self.shipping is None or self.total is None:
            return False
        gap = items + self.shipping - self.total
        return gap > 0 and gap in (self.shipping, self.deposit)

    @property
    def sure_total(self) -> Decimal | None:
        return None if self.figures_disagree else self.total

    @property
    def goods_total(self) -> Decimal | None:
        """After any discount."""
        if self.total is not None and self.shipping is not None:
            return self.total - self.shipping
        return self._items_total

    @property
    def _items_total(self) -> Decimal | None:
        prices = [item.price * item.quantity for item in self.items if item.price is not None]
        if not prices or len(prices) < len(self.items):
            return None
        return sum(prices, Decimal()) - (self.discount or 0)

    @property
    def cash_due(self) -> Decimal | None:
        if self.paid or self.status in FINISHED:
            return Decimal()
        if self.figures_disagree or self.setback == Setback.REFUSED:
            return None
        if self.parcel_state in _NOT_COMING:
            return None
        if self.total is None:
            return self.remaining
        if self.deposit:
            return self.total - self.deposit
        return None if self.paid is None else self.total

    def readdressed(
        self, place: str, address: str, fee: Decimal | None, total: Decimal | None
    ) -> "Order":
        remaining = self.remaining if total == self.total else None  # it was of the old total
        moved = replace(self, place=place, address=address, shipping=fee, total=total)
        return replace(moved, remaining=remaining)

    def rebilled(
        self, items: tuple[Item, ...], discount: Decimal, fee: Decimal, total: Decimal
    ) -> "Order":
        """What was paid counts towards the new total."""
        goods = self.goods and total - fee + discount
        order = replace(self, items=items, goods=goods, shipping=fee, total=total)
        if self.discount or discount:
            order = replace(order, discount=discount)
        if total == self.total:
            return order
        if paid := self.amount_paid:
            order = replace(order, paid=paid >= total, deposit=paid if paid < total else None)
        return replace(order, remaining=None)


FACTS = tuple(each.name for each in fields(Order))


def key_of(number: str) -> str:
    """`١٠٢٤` and `#1024` are one order, as are `EN-1001` and `en1001`, but not `10-24`."""
    if number.isascii() and number.isdecimal():  # most are, and an import asks for each row
        return number
    return re.sub(r"(?<=\D) | (?=\D)", "", normalise(number))


def chat_key_of(number: str) -> str | None:
    """What `٩٠٠٠١` or `ح90001` may stand for, from someone with no Latin letters at hand."""
    typed = re.fullmatch(r"(?:ح|ه|اتش)?(\d{5,7})", key_of(number))
    return key_of(CHAT_PREFIX + typed[1]) if typed and int(typed[1]) >= FIRST_CHAT_NUMBER else None


def owners_phones(*buyers: str | None, recipient: str | None) -> str:
    """Of the phones typed at a checkout, those that may own the order, the likeliest first.

    The recipient may be getting a present, so even a buyer's unusable number keeps theirs out.
    """
    return " / ".join(filter(None, buyers)) or recipient or ""
