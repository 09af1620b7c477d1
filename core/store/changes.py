"""The changes that can be asked for on an order, and the rules for each."""

from dataclasses import dataclass, replace
from datetime import datetime
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Discriminator, PlainSerializer, TypeAdapter
from sqlalchemy import Connection, insert

from core.db.tables.store import order_changes
from core.egypt import cairo, places
from core.egypt.places import Place
from core.mailbox.inbox import Event
from core.mailbox.messages import Sender
from core.store import orders, shipping
from core.store.order import CHANGEABLE, Order, Status
from core.store.profile import Profile
from core.wording import changes as words
from core.wording.time import in_days


@dataclass(frozen=True)
class Cancel:
    reason: str = ""
    kind: Literal["cancel"] = "cancel"


@dataclass(frozen=True)
class NewAddress:
    place: str
    address: str
    fee: Decimal | None
    total: Decimal | None
    kind: Literal["address"] = "address"


@dataclass(frozen=True)
class Return:
    items: tuple[str, ...]
    defective: bool = False
    reason: str = ""
    kind: Literal["return"] = "return"

    def overlaps(self, other: "Return") -> bool:
        """No items means the whole order, when the store's data lists none."""
        return not self.items or not other.items or bool(set(self.items) & set(other.items))


@dataclass(frozen=True)
class Other:
    """Anything that only staff can carry out."""

    details: str
    kind: Literal["other"] = "other"


# Inside a stored value too, a change is written whole, with the `kind` by which it is read back.
_WHOLE = PlainSerializer(lambda change: vars(change))
Change = Annotated[Cancel | NewAddress | Return | Other, Discriminator("kind"), _WHOLE]
OrderEdit = Annotated[Cancel | NewAddress, Discriminator("kind"), _WHOLE]  # the bot can make these
_CHANGE = TypeAdapter[Change](Change)
_ORDER = TypeAdapter(Order)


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


def encode(change: Change) -> Any:
    return _CHANGE.dump_python(change, mode="json")


def decode(stored: Any) -> Change:
    return _CHANGE.validate_python(stored)


def new_address(tx: Connection, order: Order, place: Place, address: str) -> NewAddress | None:
    """The change with its new fee and total, or None where the store has no rate."""
    rate = shipping.rate_for(tx, place)
    if rate is None:
        return None
    same_zone = order.place and shipping.rate_for(tx, places.by_key(order.place)) == rate
    if same_zone:  # the figures stay as agreed, discounts included
        return NewAddress(place.key, address, order.shipping, order.sure_total)
    goods = order.goods_total
    fee = rate.fee_for(goods or order.total or Decimal())
    # A total with no fee beside it may hold a discount, which adding up the items would drop.
    unsure = order.figures_disagree or (order.total is not None and order.shipping is None)
    return NewAddress(place.key, address, fee, None if goods is None or unsure else goods + fee)


def check(tx: Connection, order: Order, change: Change, store: Profile, asked_at: datetime) -> None:
    """Raises `NotAllowed`. Run when a change is proposed, confirmed and approved."""
    match change:
        case Cancel() | NewAddress() if order.status == Status.CANCELLED:
            raise NotAllowed(words.ALREADY_CANCELLED)
        case Cancel() | NewAddress() if order.status not in CHANGEABLE:
            raise NotAllowed(words.TOO_LATE_TO_CHANGE.format(status=order.status_text))
        case NewAddress(place, address):
            if change != new_address(tx, order, places.by_key(place), address):
                raise NotAllowed(words.FIGURES_CHANGED)
        # Some sources never learn of delivery, so a shipped order may well have arrived.
        case Return() if order.status not in (Status.DELIVERED, Status.SHIPPED):
            raise NotAllowed(words.NOT_RETURNABLE.format(status=order.status_text))
        case Return(defective=defective) if order.delivered_at:
            days = store.returns.defect_days if defective else store.returns.days
            if cairo.days_between(order.delivered_at, asked_at) > days:
                raise NotAllowed(words.RETURN_WINDOW_OVER.format(days=in_days(days)))


def moves_money(order: Order, change: Change) -> bool:
    """An order not known to be unpaid counts as paid."""
    match change:
        case Cancel():
            return not order.is_unpaid
        case NewAddress(fee=fee):
            return not order.is_unpaid and fee != order.shipping
    return isinstance(change, Return)


def owes_refund(order: Order, change: Change) -> bool:
    return isinstance(change, Cancel) and bool(order.paid or order.deposit)


def leaves_total_to_staff(order: Order, change: Change) -> bool:
    return isinstance(change, NewAddress) and change.total is None and order.total is not None


def needs_approval(order: Order, change: Change, store: Profile) -> bool:
    by_hand = isinstance(change, Other) or leaves_total_to_staff(order, change)
    always = store.staff_approve_every_change
    return (
        by_hand or moves_money(order, change) or (not order.live_id if always is None else always)
    )


def applied(order: Order, change: Change) -> Order:
    match change:
        case Cancel():
            return replace(order, status=Status.CANCELLED, setback=None)
        case NewAddress(place, address, fee, total):
            return order.readdressed(place, address, fee, total)
    return order  # staff carry out the others, and the store's data then shows it


def carry_out(
    tx: Connection,
    order: Order,
    change: Change,
    now: datetime,
    asked_by: str,
    approved_by: str | None,
) -> Order:
    after = applied(order, change)
    orders.save(tx, [after], now)
    record(tx, order, after, change, now, asked_by, approved_by)
    return after


def record(
    tx: Connection,
    order: Order,
    after: Order,
    change: Change,
    now: datetime,
    asked_by: str,
    approved_by: str | None,
) -> None:
    tx.execute(
        insert(order_changes).values(
            order_key=order.key,
            change=encode(change),
            asked_by=asked_by,
            approved_by=approved_by,
            made_at=now,
            before=_ORDER.dump_python(order, mode="json"),
            after=_ORDER.dump_python(after, mode="json"),
        )
    )
