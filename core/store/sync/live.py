"""What the core needs from a store platform."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal, Protocol

from core.store.catalogue.products import Product
from core.store.changes import NewAddress
from core.store.order import Order, Setback, Status
from core.store.sync.till import Cart, Till

# What the owner says that her platform's statuses mean, by their normalised names.
Statuses = Mapping[str, Status | Setback]

# A webhook only says what to read again, so a late or repeated one can do no harm. This returns
# once that is committed.
MarkStale = Callable[[Literal["order", "product"], str], Awaitable[None]]


class StoreError(Exception):
    """Its text is logged and shown to staff. After a write, the write may have happened."""


class UnreadableRecord(StoreError):
    """The store answered, so asking again won't help."""


@dataclass(frozen=True)
class LiveOrder:
    id: str  # the platform's own, which is not the order's number
    order: Order
    modified_at: datetime
    status_word: str  # the platform's own
    courier_state: str = ""  # one that we can't read, and that the owner can't give a meaning
    is_from_the_chat: bool = False


@dataclass(frozen=True)
class LiveProduct:
    id: str
    variants: Sequence[Product]  # none when it is not on sale


@dataclass(frozen=True)
class Page:
    orders: Sequence[LiveOrder] = ()
    products: Sequence[LiveProduct] = ()
    total: int | None = None  # of this page's kind, on all pages, if the platform says
    unreadable: Sequence[str] = ()  # the ids of records that were left out
    failed: Sequence[str] = ()  # the ids of products whose own requests failed, to try again


class LiveStore(Protocol):
    """It checks no rule of ours. Every method can raise `StoreError`, and none repeats a write."""

    name: str
    hides_orders_after: timedelta | None  # an older one may look deleted when it isn't

    @property
    def till(self) -> Till | None:
        """None where only the platform's own checkout makes orders."""

    def checkout_link(self, cart: Cart) -> str:
        """Opens that checkout with the cart in it. Empty where there is a till."""

    def orders(self, since: datetime | None, statuses: Statuses) -> AsyncIterator[Page]:
        """Those modified since then, or all of them."""

    def products(self, since: datetime | None) -> AsyncIterator[Page]: ...

    async def order(self, order_id: str, statuses: Statuses) -> LiveOrder | None:
        """None if it was deleted, or is a draft."""

    async def product(self, product_id: str) -> LiveProduct: ...

    def admin_link(self, kind: Literal["order", "product"], live_id: str) -> str:
        """Where the owner edits it. With no id, where she adds a product."""

    async def subscribe(self, public_url: str) -> None:
        """Asks for whichever webhooks are missing, where the platform leaves that to us."""

    async def cancel(self, order_id: str) -> None:
        """Refunds nothing."""

    async def set_address(self, order_id: str, change: NewAddress) -> None:
        """Also sets the fee, where the platform allows it. The caller reads back what happened."""

    async def note(self, order_id: str, text: str) -> None:
        """Adds a private note, keeping those already there."""


def require_pounds(currency: str) -> None:
    """Every price is quoted as pounds, so one in another currency must never be loaded."""
    if currency != "EGP":
        raise StoreError(f"The store's prices are in {currency}, not EGP.")
