"""What staff can ask to change in the shop's book, and the rules for each. None means "as it is".

Each is worked out when it is proposed and again at the press, and can raise `NotAllowed`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal

from sqlalchemy import Connection

from core import Json
from core.egypt import cairo, places
from core.egypt.money import as_number
from core.store import orders, shipping
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.changes import NotAllowed
from core.store.edits import Edit
from core.store.order import CHANGEABLE, Order, Setback, Status
from core.store.shipping import ELSEWHERE, Rate
from core.wording import edits as words

EVERYWHERE = "everywhere"  # in place of a key: each place that has a rate


def given(**facts: object) -> Json:
    return {name: fact for name, fact in facts.items() if fact is not None}


@dataclass(frozen=True)
class OrderUpdate:
    key: str
    status: Status | Setback | None = None
    tracking: str | None = None
    courier: str | None = None
    expected: datetime | None = None
    amount_paid: Decimal | None = None
    note: str | None = None

    def applied_to(self, tx: Connection, order: Order, now: datetime) -> Edit:
        """A cancellation is left out, since it has rules of its own."""
        facts = given(tracking=self.tracking, courier=self.courier, expected_at=self.expected)
        if self.expected:
            _check_day(cairo.days_between(now, self.expected))
        if self.note and self.note not in order.notes.split(" | "):
            facts["notes"] = " | ".join(filter(None, (order.notes, self.note)))
        if self.status and self.status != Status.CANCELLED:
            facts |= _moved(replace(order, **facts), self.status, now)
        if self.amount_paid is not None:
            facts |= _paid(order, self.amount_paid)
        as_of = now if "status" in facts else order.as_of
        asked = replace(order, as_of=as_of, **facts)
        after = orders.following_courier(asked, orders.couriers_words(tx, [self.key]).get(self.key))
        is_overruled = after.status != asked.status or asked.setback not in (None, after.setback)
        if "status" in facts and is_overruled:
            raise NotAllowed(words.COURIER_KNOWS.format(state=order.status_text))
        return Edit(order, after, facts.keys())


def _check_day(days_ahead: int) -> None:
    if not 0 <= days_ahead <= 366:
        raise NotAllowed(words.DAY_IS_PAST if days_ahead < 0 else words.DAY_IS_FAR)


def _moved(order: Order, to: Status | Setback, now: datetime) -> Json:
    if order.status == Status.CANCELLED:
        raise NotAllowed(words.STAYS_CANCELLED)
    if isinstance(to, Setback):
        has_left = bool(order.tracking) or order.status not in (*CHANGEABLE, Status.UNKNOWN)
        return {"status": to.status(has_left=has_left), "setback": to, "delivered_at": None}
    delivered_at = order.delivered_at if to in (Status.DELIVERED, Status.RETURNED) else None
    if to == Status.DELIVERED != order.status:
        delivered_at = delivered_at or now.replace(second=0, microsecond=0)  # as a sheet has it
    return {"status": to, "setback": None, "delivered_at": delivered_at}


def _paid(order: Order, amount: Decimal) -> Json:
    if order.total is not None and amount > order.total:
        raise NotAllowed(words.MORE_THAN_TOTAL.format(total=as_number(order.total)))
    in_full = amount == order.total
    facts: Json = {
        "paid": in_full,
        "deposit": None if in_full else amount or None,
        "remaining": None,
    }
    if replace(order, **facts).figures_disagree:
        raise NotAllowed(words.FIGURES_DISAGREE)
    return facts


@dataclass(frozen=True)
class ProductUpdate:
    sku: str
    name: str | None = None  # only of a new product
    variant: str | None = None
    price: Decimal | None = None
    sale_price: Decimal | None = None  # 0 ends a sale
    sale_until: date | None = None
    stock: int | None = None
    details: str | None = None
    category: str | None = None

    def applied_to(self, tx: Connection, stored: Product | None, today: date) -> Edit:
        """`stored` is the product that has this sku, if any does."""
        if self.name is not None:
            product = self._new(tx, stored)
        elif stored:
            product = stored
        else:
            raise NotAllowed(words.NO_SUCH_PRODUCT)
        facts = given(price=self.price, details=self.details, category=self.category)
        if self.stock is not None:
            facts |= {"stock": self.stock, "in_stock": None}
        facts |= self._sale(product, today)
        named = ("name", "variant", "sku") if self.name else ()
        return Edit(stored, replace(product, **facts), (*named, *facts), is_new=not stored)

    def _new(self, tx: Connection, stored: Product | None) -> Product:
        new = Product(self.name or "", self.price or Decimal(), self.variant or "", self.sku)
        if not (new.name_key and new.price):
            raise NotAllowed(words.NEEDS_NAME_AND_PRICE)
        siblings = (row for rows in products.variants_of(tx, [new.name_key]) for row in rows)
        has_a_twin = any(row.variant_key == new.variant_key for row in siblings)
        if stored or has_a_twin or products.by_keys(tx, [new.key]):
            raise NotAllowed(words.PRODUCT_EXISTS)
        return new

    def _sale(self, product: Product, today: date) -> Json:
        price = self.price or product.price
        if self.sale_price is None and self.sale_until is None:
            is_overtaken = self.price and product.sale_price and product.sale_price >= price
            return {"sale_price": None, "sale_until": None} if is_overtaken else {}
        sale = product.sale_price if self.sale_price is None else self.sale_price or None
        if sale and sale >= price:
            raise NotAllowed(words.NO_REDUCTION.format(price=as_number(price)))
        if self.sale_until and not sale:
            raise NotAllowed(words.NO_SALE)
        if self.sale_until:
            _check_day((self.sale_until - today).days)
        is_running = product.price_on(today) < product.price
        until = self.sale_until or (product.sale_until if sale and is_running else None)
        return {"sale_price": sale, "sale_until": until}


@dataclass(frozen=True)
class RateUpdate:
    places: tuple[str, ...]  # keys, or `EVERYWHERE` alone
    fee: Decimal | None = None
    free_from: Decimal | None = None  # 0 ends free shipping


def of_rates(tx: Connection, updates: Sequence[RateUpdate]) -> list[Edit]:
    """The widest first, so that a place's own update outranks it and inherits the rest from it."""
    stored = shipping.all_rates(tx)
    rates, touched = dict(stored), dict[str, set[str]]()
    for update in sorted(updates, key=lambda u: (EVERYWHERE not in u.places, -len(u.places))):
        facts = given(fee=update.fee, free_from=update.free_from)
        if update.free_from == 0:
            facts["free_from"] = None
        keys = list(update.places)
        if EVERYWHERE in keys:
            keys = [key for key, rate in rates.items() if rate]
            keys += [ELSEWHERE] if ELSEWHERE not in rates and "fee" in facts else []
        if "fee" not in facts:
            keys = [key for key in keys if _in_force(rates, key)]
        if not keys:
            raise NotAllowed(words.NO_FEE_YET)
        for key in keys:
            rates[key] = replace(_in_force(rates, key) or Rate(key, Decimal()), place=key, **facts)
            touched.setdefault(key, set()).update(facts)
    return [
        Edit(_in_force(stored, key), rate, touched[key], is_new=not stored.get(key))
        for key, rate in rates.items()
        if rate and key in touched
    ]


def _in_force(rates: dict[str, Rate | None], key: str) -> Rate | None:
    return rates.get(key) if key == ELSEWHERE else shipping.narrowest(rates, places.by_key(key))
