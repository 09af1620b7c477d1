"""The changes that can be asked for on an order, and what each would do to it.

The bot makes a change itself unless it is `by_staff`: that one goes on their to-do list.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Annotated, Any, Literal, TypeGuard

from pydantic import Discriminator, PlainSerializer, TypeAdapter

from core.mailbox.inbox import Event
from core.mailbox.messages import Sender
from core.store import lines
from core.store.order import Item, Order, Status
from core.store.pricing.discount import Discount


@dataclass(frozen=True)
class Cancel:
    reason: str = ""
    kind: Literal["cancel"] = "cancel"
    by_staff = False


@dataclass(frozen=True)
class NewAddress:
    place: str
    address: str
    fee: Decimal | None
    total: Decimal | None
    kind: Literal["address"] = "address"
    by_staff = False


@dataclass(frozen=True)
class Bill:
    discount: Decimal
    fee: Decimal
    total: Decimal
    offers: tuple[Discount, ...] = ()  # behind the discount, where their terms are known


@dataclass(frozen=True)
class NewItems:
    """Before shipping."""

    add: tuple[Item, ...]
    remove: tuple[Item, ...]
    bill: Bill | None = None  # None where code can't know it, or can't write to the order
    kind: Literal["items"] = "items"

    @property
    def by_staff(self) -> bool:
        return self.bill is None


@dataclass(frozen=True)
class Exchange:
    """After delivery. An amount that isn't known is left to staff."""

    add: tuple[Item, ...]
    remove: tuple[Item, ...]
    difference: Decimal | None  # below zero when the store owes it
    fee: Decimal | None = None
    defective: bool = False
    kind: Literal["exchange"] = "exchange"
    by_staff = True


@dataclass(frozen=True)
class Return:
    items: tuple[str, ...]  # none means the whole order, when the store's data lists none
    defective: bool = False
    reason: str = ""
    quantities: tuple[int, ...] = ()  # of each item. Without them, all that were bought.
    kind: Literal["return"] = "return"
    by_staff = True


@dataclass(frozen=True)
class Other:
    """Anything that no other kind covers."""

    details: str
    kind: Literal["other"] = "other"
    by_staff = True


# Inside a stored value too, a change is written whole, with the `kind` by which it is read back.
_WHOLE = PlainSerializer(lambda change: vars(change))
Change = Annotated[
    Cancel | NewAddress | NewItems | Exchange | Return | Other, Discriminator("kind"), _WHOLE
]
OrderEdit = Annotated[
    Cancel | NewAddress, Discriminator("kind"), _WHOLE
]  # what can be written to a live store
_CHANGE = TypeAdapter[Change](Change)


@dataclass(frozen=True)
class LiveChange(Event, tag="write_back"):
    """Agreed, and to be written to the live store in a turn of the asker's."""

    order: Order  # as it was when the change was agreed
    change: OrderEdit
    asker: Sender
    approved_by: str | None
    approval_id: int | None = None


class NotAllowed(Exception):
    """Its text says why, in words that a customer can be shown."""


class AlreadyShipped(NotAllowed):
    """Staff may still manage it with the courier."""


def encode(change: Change) -> Any:
    return _CHANGE.dump_python(change, mode="json")


def decode(stored: Any) -> Change:
    return _CHANGE.validate_python(stored)


def goes_to_live_store(change: Change, order: Order) -> TypeGuard[OrderEdit]:
    """Other items on such an order get no bill, and so are `by_staff`."""
    return bool(order.live_id) and not change.by_staff


def sent_back(order: Order, change: Return | Exchange) -> Counter[str]:
    """The pieces of each product."""
    if isinstance(change, Exchange):
        return lines.pieces(change.remove)
    if change.quantities:
        return Counter(dict(zip(change.items, change.quantities, strict=True)))
    if not order.items:
        return Counter(change.items)
    whole = [item for item in order.items if item.product in change.items or not change.items]
    return lines.pieces(lines.itemised(whole))


def still_hers(order: Order, requests: Iterable[Change]) -> Counter[str]:
    """The pieces that none of these returns or exchanges."""
    left = lines.pieces(lines.itemised(order.items))
    for each in requests:
        if isinstance(each, Return | Exchange):
            left -= sent_back(order, each)
    return left


def moves_money(order: Order, change: Change) -> bool:
    """An order not known to be unpaid counts as paid."""
    match change:
        case Cancel():
            return not order.is_unpaid
        case NewAddress(fee=fee):
            return not order.is_unpaid and fee != order.shipping
        case NewItems():
            return not order.is_unpaid
    return isinstance(change, Return | Exchange)


def owes_refund(order: Order, change: Change) -> bool:
    if isinstance(change, Cancel):
        return bool(order.paid or order.deposit)
    return overpaid(order, change) > 0


def overpaid(order: Order, change: Change) -> Decimal:
    """What was paid beyond the total of fewer or cheaper items."""
    if isinstance(change, NewItems) and change.bill:
        return max(order.amount_paid - change.bill.total, Decimal())
    return Decimal()


def leaves_total_to_staff(order: Order, change: Change) -> bool:
    return isinstance(change, NewAddress) and change.total is None and order.total is not None


def applied(order: Order, change: Change) -> Order:
    match change:
        case Cancel():
            return replace(order, status=Status.CANCELLED, setback=None)
        case NewAddress(place, address, fee, total):
            return order.readdressed(place, address, fee, total)
        case NewItems(add, remove, Bill(discount, fee, total)):
            stay, _ = lines.split(order.items, lines.pieces(remove))
            return order.rebilled(lines.joined(stay + add), discount, fee, total)
    return order  # staff carry out the others, and the store's data then shows it
