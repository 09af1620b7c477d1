"""What a customer wants to buy, and its price. Code prices every order, and the model none."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from sqlalchemy import Connection

from core.egypt import places
from core.egypt.money import as_number
from core.egypt.places import Place
from core.store import shipping
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.changes import NotAllowed
from core.store.order import Item
from core.store.pricing import discounts, written_offers
from core.store.pricing.discount import Discount, saving, worth
from core.store.profile import Profile, Selling
from core.wording import discounts as reasons
from core.wording import selling as words


class CodeRefused(NotAllowed):
    """The basket can be had without the code."""


class UnknownCode(CodeRefused):
    """The one refusal that counts as a guess."""

    def __init__(self) -> None:
        super().__init__(reasons.UNKNOWN_CODE)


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
    discounts: tuple[Discount, ...] = ()  # those of Hader's own that it gets

    @property
    def wanted(self) -> list[Wanted]:
        return [Wanted(item.sku, item.quantity) for item in self.items]

    @property
    def destination(self) -> Place | None:
        return places.by_key(self.place) if self.place else None

    @property
    def goods(self) -> Decimal:
        return worth(self.items)

    @property
    def total(self) -> Decimal:
        return self.goods - self.discount + (self.shipping or 0) + self.tax

    def with_deposit(self, selling: Selling) -> "Basket":
        return replace(self, deposit=selling.deposit_on(self.total))


def pieces_of(wanted: Iterable[Wanted]) -> Counter[str]:
    pieces: Counter[str] = Counter()
    for each in wanted:
        pieces[each.sku] += each.quantity
    return pieces


def on_sale(tx: Connection, wanted: Iterable[Wanted]) -> list[tuple[Product, int]]:
    """Each product once, with its pieces. Raises `NotAllowed` unless they can all be had."""
    pieces = pieces_of(wanted)
    found = products.by_skus(tx, pieces)
    for sku, quantity in pieces.items():
        if not (product := found.get(sku)):
            raise NotAllowed(words.NOT_SOLD)
        if product.available is False:
            raise NotAllowed(words.SOLD_OUT.format(product=product.label))
        if 0 < (product.stock or 0) < quantity:
            raise NotAllowed(words.TOO_FEW.format(product=product.label, stock=product.stock))
    return [(found[sku], quantity) for sku, quantity in pieces.items()]


def still_on_sale(tx: Connection, items: Sequence[Item]) -> tuple[Item, ...]:
    """As many of these pieces as can be had."""
    found = products.by_skus(tx, [item.sku for item in items])
    return tuple(
        replace(item, quantity=min(item.quantity, max(product.stock or 0, 0) or item.quantity))
        for item in items
        if (product := found.get(item.sku)) and product.available is not False
    )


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
    items = items_of(tx, wanted, day)
    offers = [each for each in discounts.automatic(tx, day) if discounts.is_for(tx, each, phone)]
    offers = discounts.aimed_at(tx, items, offers)
    coded = _accepted(tx, code, items, phone, day) if code else None
    saved = saving(items, [*offers, coded] if coded else offers)
    if coded and coded not in saved.discounts:
        raise CodeRefused(reasons.ADDS_NOTHING)
    basket = Basket(
        items,
        code=coded.code if coded else "",
        discount=saved.amount,
        offer=" + ".join(each.name for each in saved.discounts),
        discounts=saved.discounts,
    )
    if place:
        if not (rate := shipping.rate_for(tx, place)):
            raise NotAllowed(words.NOT_SERVED.format(place=place.arabic))
        fee = Decimal() if saved.ships_free else rate.fee_for(basket.goods - basket.discount)
        basket = replace(basket, place=place.key, shipping=fee)
    return basket.with_deposit(store.selling)


def _accepted(
    tx: Connection, code: str, items: Sequence[Item], phone: str | None, day: date
) -> Discount:
    if not (found := discounts.by_code(tx, code)):
        raise _not_stored(tx, code, day)
    (found,) = discounts.aimed_at(tx, items, [found])
    if found.until and found.has_ended(day):
        raise CodeRefused(reasons.ENDED.format(day=reasons.day(found.until)))
    if discounts.is_used_up(tx, found):
        raise CodeRefused(reasons.USED_UP)
    if not discounts.is_for(tx, found, phone):
        raise CodeRefused(reasons.FIRST_ORDER_ONLY)
    if not any(map(found.covers, items)):
        raise CodeRefused(reasons.OTHER_PRODUCTS)
    if found.quantity and not found.has_its_pieces(items):
        raise CodeRefused(reasons.TOO_FEW_PIECES.format(pieces=reasons.pieces(found.quantity)))
    if found.minimum and not found.reaches_minimum(items):
        minimum, missing = as_number(found.minimum), as_number(found.minimum - worth(items))
        raise CodeRefused(reasons.BELOW_MINIMUM.format(minimum=minimum, missing=missing))
    return found


def _not_stored(tx: Connection, code: str, day: date) -> CodeRefused:
    """A code that the owner published is no guess, though she has yet to confirm it."""
    written = written_offers.naming(tx, code)
    if any(not each.has_ended(day) for each in written):
        return CodeRefused(reasons.NEEDS_STAFF)
    if last_day := max((each.until for each in written if each.until), default=None):
        return CodeRefused(reasons.ENDED.format(day=reasons.day(last_day)))
    return UnknownCode()
