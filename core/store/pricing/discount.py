"""What a discount is, and what several of them take off a basket.

A piece gets one automatic offer at most, and the offer that saves most chooses first. A code then
works on what is left to pay. Free shipping goes with any of them.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from itertools import chain

from core.egypt.arabic import normalise
from core.egypt.money import rounded
from core.store.order import Item
from core.wording import importing as words

GIFTS = ("percent", "amount", "bundle_price", "free_shipping")


@dataclass(frozen=True)
class Discount:
    name: str
    code: str = ""  # one with none applies by itself
    percent: Decimal | None = None
    amount: Decimal | None = None
    free_shipping: bool = False
    minimum: Decimal | None = None  # of all the goods, at today's prices and before any discount
    until: date | None = None  # its last day, in Cairo
    first_order_only: bool = False
    most_uses: int | None = None  # by all customers together
    skus: tuple[str, ...] = ()  # or names of products or categories. With none, it is for all.
    quantity: int | None = None  # the pieces that it needs, which `bundle_price` is the price of
    bundle_price: Decimal | None = None

    @property
    def key(self) -> str:
        return code_key(self.code) if self.code else normalise(self.name)

    @property
    def fault(self) -> words.Text | None:
        """Why these terms make no discount."""
        reductions = sum(map(bool, (self.percent, self.amount, self.bundle_price)))
        if not reductions and not self.free_shipping:
            return words.GIVES_NOTHING
        if reductions > 1:
            return words.GIVES_TWICE
        if self.bundle_price and not self.quantity:
            return words.BUNDLE_OF_NONE
        return None if normalise(self.code or self.name) else words.NO_LETTERS

    def has_ended(self, today: date) -> bool:
        return self.until is not None and self.until < today

    def covers(self, item: Item) -> bool:
        return not self.skus or item.sku in self.skus

    def has_its_pieces(self, items: Iterable[Item]) -> bool:
        return sum(item.quantity for item in items if self.covers(item)) >= (self.quantity or 1)

    def reaches_minimum(self, items: Iterable[Item]) -> bool:
        return worth(items) >= (self.minimum or 0)


@dataclass(frozen=True)
class Saving:
    amount: Decimal = Decimal()  # off the goods
    discounts: tuple[Discount, ...] = ()  # those that gave something

    @property
    def ships_free(self) -> bool:
        return any(each.free_shipping for each in self.discounts)


def code_key(code: str) -> str:
    """`nour 10`, `NOUR-10` and `Nour١٠` are one code."""
    return "#" + normalise(code).replace(" ", "")


def worth(items: Iterable[Item]) -> Decimal:
    return sum(((item.price or Decimal()) * item.quantity for item in items), Decimal())


def saving(items: Sequence[Item], discounts: Iterable[Discount]) -> Saving:
    """Whether each is still running, and is for this buyer, is the caller's to check."""
    fitting = [d for d in discounts if d.reaches_minimum(items) and d.has_its_pieces(items)]
    offers = [each for each in fitting if not each.code]
    untouched, reduced, used = list(items), list[Item](), []
    while offers:
        best = min(offers, key=lambda each: worth(chain(*_applied(each, untouched))))
        offers.remove(best)
        taken, untouched = _applied(best, untouched)
        reduced += taken
        used += [best] if taken else []
    left = reduced + untouched
    for code in (each for each in fitting if each.code):
        taken, rest = _applied(code, left)
        left = taken + rest
        used += [code] if taken else []
    if not any(each.free_shipping for each in used):
        used += [each for each in fitting if each.free_shipping][:1]
    return Saving(rounded(worth(items) - worth(left)), tuple(used))


def _applied(discount: Discount, items: list[Item]) -> tuple[list[Item], list[Item]]:
    """The pieces that it makes cheaper, each with its share taken off, and the other pieces."""
    if not discount.has_its_pieces(items):
        return [], items
    taken = [item for item in items if discount.covers(item)]
    rest = [item for item in items if not discount.covers(item)]
    if discount.bundle_price is not None:
        taken, spare, off = _bundled(taken, discount.quantity or 1, discount.bundle_price)
        rest += spare
    else:
        off = discount.amount or worth(taken) * (discount.percent or 0) / 100
    if not off or not (before := worth(taken)):
        return [], items
    after = max(before - rounded(off), Decimal())
    return [replace(item, price=(item.price or 0) * after / before) for item in taken], rest


def _bundled(
    items: list[Item], size: int, price: Decimal
) -> tuple[list[Item], list[Item], Decimal]:
    """The pieces in bundles, the spare ones, and the saving. The dearest go in first, for as long
    as a bundle costs less than its pieces do."""
    items = sorted(items, key=lambda item: item.price or 0, reverse=True)
    prices = [item.price or Decimal() for item in items for _ in range(item.quantity)]
    sums = (sum(prices[at : at + size]) for at in range(0, len(prices) - size + 1, size))
    savings = [each - price for each in sums if each > price]
    room, taken, spare = len(savings) * size, [], []
    for item in items:
        fits = min(item.quantity, room)
        room -= fits
        taken.append(replace(item, quantity=fits))
        spare.append(replace(item, quantity=item.quantity - fits))
    return taken, spare, sum(savings, Decimal())
