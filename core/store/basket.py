"""What a customer wants to buy, and its price. Code prices every order, and the model none."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal

from sqlalchemy import Connection

from core.egypt.places import Place
from core.store import shipping
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.changes import NotAllowed
from core.store.order import Item
from core.store.profile import Profile
from core.wording import selling as words


@dataclass(frozen=True)
class Wanted:
    sku: str  # a lasting one
    quantity: int = 1


@dataclass(frozen=True)
class Basket:
    items: tuple[Item, ...]  # each with its sku and today's price
    place: str | None = None  # a `Place.key`. Shipping is unknown without it.
    code: str = ""  # the one that she gave, if it was accepted
    discount: Decimal = Decimal()
    offer: str = ""  # the discount's name
    shipping: Decimal | None = None
    tax: Decimal = Decimal()  # only a live store adds any
    deposit: Decimal | None = None  # of the total, what is asked for before shipping

    @property
    def wanted(self) -> list[Wanted]:
        return [Wanted(item.sku, item.quantity) for item in self.items]

    @property
    def goods(self) -> Decimal:
        return sum(((item.price or Decimal()) * item.quantity for item in self.items), Decimal())

    @property
    def total(self) -> Decimal:
        return self.goods - self.discount + (self.shipping or 0) + self.tax


def on_sale(tx: Connection, wanted: Iterable[Wanted]) -> list[tuple[Product, int]]:
    """Each product once, with its pieces. Raises `NotAllowed` unless they can all be had."""
    pieces: Counter[str] = Counter()
    for each in wanted:
        pieces[each.sku] += each.quantity
    found = products.by_skus(tx, pieces)
    for sku, quantity in pieces.items():
        if not (product := found.get(sku)):
            raise NotAllowed(words.NOT_SOLD)
        if product.available is False:
            raise NotAllowed(words.SOLD_OUT.format(product=product.label))
        if 0 < (product.stock or 0) < quantity:
            raise NotAllowed(words.TOO_FEW.format(product=product.label, stock=product.stock))
    return [(found[sku], quantity) for sku, quantity in pieces.items()]


def items_of(tx: Connection, wanted: Iterable[Wanted], day: date) -> tuple[Item, ...]:
    return tuple(
        Item(product.label, quantity, product.price_on(day), product.lasting_sku or "")
        for product, quantity in on_sale(tx, wanted)
    )


def price(
    tx: Connection,
    wanted: Sequence[Wanted],
    place: Place | None,
    code: str,
    phone: str | None,
    store: Profile,
    day: date,
) -> Basket:
    """By the store's own tables. Raises `NotAllowed`."""
    basket = Basket(items_of(tx, wanted, day))
    if place is None:
        return basket
    if not (rate := shipping.rate_for(tx, place)):
        raise NotAllowed(words.NOT_SERVED.format(place=place.arabic))
    return Basket(basket.items, place.key, shipping=rate.fee_for(basket.goods))
