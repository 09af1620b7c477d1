"""What the core needs from a store platform in order to sell through it."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from core.egypt.places import Place
from core.store.catalogue.products import Product
from core.store.pricing.basket import Basket

# Awaited just before each write to the store. It raises if another process has the sale.
GoOn = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class Cart:
    lines: Sequence[tuple[Product, int]]  # each product once, with its pieces
    place: Place | None = None
    code: str = ""
    phone: str | None = None  # the buyer's
    name: str = ""
    address: str = ""


class PriceMoved(Exception):
    def __init__(self, basket: Basket) -> None:
        self.basket = basket


class Till(Protocol):
    """Every method can raise `StoreError`. A `reference` names one sale, through all its tries."""

    async def quote(self, cart: Cart) -> Basket:
        """Raises `NotAllowed`."""

    async def sell(self, reference: str, cart: Cart, agreed: Basket, go_on: GoOn) -> str:
        """The id of the unpaid cash order that has this reference, made now if there is none.

        After `PriceMoved` or `NotAllowed`, call `clear`.
        """

    async def clear(self, reference: str, phone: str, go_on: GoOn) -> str | None:
        """Removes what a failed sale left half made. Gives its order's id, if it did make one."""
