"""Parcels, and what the core needs from a courier."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Protocol

from sqlalchemy import Connection, bindparam, select

from core.db.tables.parcels import parcels
from core.db.tables.store import orders
from core.store.order import Order, Status, key_of
from core.store.sync.live import StoreError


class ParcelState(StrEnum):
    AT_SHOP = "at_shop"
    COLLECTED = "collected"
    AT_WAREHOUSE = "at_warehouse"
    BETWEEN_HUBS = "between_hubs"
    OUT_FOR_DELIVERY = "out_for_delivery"
    VISIT_FAILED = "visit_failed"
    DELIVERED = "delivered"
    RETURNING = "returning"
    RETURNED = "returned"
    CALLED_OFF = "called_off"
    LOST = "lost"
    DAMAGED = "damaged"
    HELD = "held"
    UNCLEAR = "unclear"

    @property
    def status(self) -> Status | None:
        """None while the courier doesn't have the parcel, and so knows no better than the shop."""
        return None if self == ParcelState.AT_SHOP else _STATUSES.get(self, Status.UNKNOWN)


# The rest need staff. Even a shipment that was called off cancels no order: it may be sent again.
_STATUSES = {
    ParcelState.COLLECTED: Status.SHIPPED,
    ParcelState.AT_WAREHOUSE: Status.SHIPPED,
    ParcelState.BETWEEN_HUBS: Status.SHIPPED,
    ParcelState.OUT_FOR_DELIVERY: Status.OUT_FOR_DELIVERY,
    ParcelState.VISIT_FAILED: Status.DELIVERY_FAILED,
    ParcelState.RETURNING: Status.DELIVERY_FAILED,
    ParcelState.DELIVERED: Status.DELIVERED,
    ParcelState.RETURNED: Status.RETURNED,
}


class Reason(StrEnum):
    """Why a visit failed. The first three are also an order's `Setback`."""

    POSTPONED = "postponed"
    REFUSED = "refused"
    NO_ANSWER = "no_answer"
    ABSENT = "absent"
    ADDRESS_CHANGED = "address_changed"
    WANTS_TO_OPEN = "wants_to_open"
    UNCLEAR_ADDRESS = "unclear_address"
    UNCLEAR_DETAILS = "unclear_details"
    WRONG_PHONE = "wrong_phone"
    NOT_COVERED = "not_covered"
    SHOP_CANCELLED = "shop_cancelled"
    WEATHER = "weather"


@dataclass(frozen=True)
class Parcel:
    state: ParcelState
    link: str
    failed_visits: int = 0
    reason: Reason | None = None  # of the last of those
    next_attempt_at: datetime | None = None
    delivered_at: datetime | None = None
    read_at: datetime | None = None

    @property
    def visit(self) -> int:
        """Which visit its state is about, counted from one."""
        if self.state == ParcelState.OUT_FOR_DELIVERY:
            return self.failed_visits + 1
        return max(self.failed_visits, 1) if self.state == ParcelState.VISIT_FAILED else 1


@dataclass(frozen=True)
class Reading:
    """A parcel as the courier has it now, with what shows whose it is."""

    parcel: Parcel
    changed_at: datetime | None
    waits_for_shop: bool
    phone: str | None  # the receiver's
    order_number: str
    store_id: str  # the order's id in a live store

    def belongs_to(self, order: Order) -> bool:
        """A mistyped tracking number may well be another customer's."""
        if self.phone and self.phone in (order.phone, order.phone2):
            return True
        if self.store_id:
            return self.store_id == (order.live_id or order.key)
        return bool(self.order_number) and key_of(self.order_number) == order.key


class TooManyRequests(StoreError):
    def __init__(self, courier: str, wait: timedelta) -> None:
        super().__init__(f"{courier} has had too many requests, and asks us to wait.")
        self.wait = wait


class Courier(Protocol):
    name: str

    def is_called(self, name: str) -> bool:
        """Whether this is how an order's source writes the courier's name."""

    def may_carry(self, courier: str, tracking: str) -> bool:
        """From what an order says, and without asking."""

    async def read(self, tracking: str) -> Reading | None:
        """None for an unknown number. `UnreadableRecord` is about this parcel alone."""


OF_ITS_ORDER = (parcels.c.order_key == orders.c.key) & (parcels.c.tracking == orders.c.tracking)


_KNOWN = (
    select(parcels)
    .join(orders, OF_ITS_ORDER)
    .where(parcels.c.state.is_not(None), parcels.c.order_key.in_(bindparam("keys")))
)


def of_orders(tx: Connection, found: Collection[Order]) -> dict[str, Parcel]:
    """By the order's key, and only those known to be the order's own."""
    keys = [order.key for order in found if order.tracking]
    if not keys:
        return {}
    return {
        row.order_key: Parcel(
            ParcelState(row.state),
            row.link,
            row.failed_visits,
            row.reason and Reason(row.reason),
            row.next_attempt_at,
            row.delivered_at,
            row.read_at,
        )
        for row in tx.execute(_KNOWN, {"keys": keys})
    }
