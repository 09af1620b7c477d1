"""The price of other items in an order: a new bill before shipping, an exchange after delivery."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from decimal import Decimal

from sqlalchemy import Connection

from core.egypt import places
from core.store import lines, shipping
from core.store.changes import Bill, Change, Exchange, NewItems, NotAllowed
from core.store.order import Item, Order
from core.store.pricing import basket, discounts
from core.store.pricing.basket import Wanted
from core.store.pricing.discount import Saving, worth
from core.store.profile import Returns
from core.wording import changes as words


def new_items(
    tx: Connection, order: Order, add: Sequence[Wanted], remove: Counter[str], day: date
) -> NewItems:
    """Raises `NotAllowed`."""
    added, removed = basket.items_of(tx, add, day), _going(order, remove)
    stay, _ = lines.split(lines.itemised(order.items), remove)
    if order.items and not stay and not added:
        raise NotAllowed(words.NOTHING_WOULD_STAY)
    if lines.as_written(added) == lines.as_written(removed):
        raise NotAllowed(words.SAME_ITEMS)
    change = NewItems(added, removed)
    if order.live_id or not _adds_up(order):
        return change
    given_up = _given_up(added, removed)
    saved = discounts.after_change(tx, order, stay + added, day)
    if saved is None:
        # So she never pays less for dropping what she bought only to reach an offer's minimum.
        saved = Saving(max((order.discount or 0) - given_up, Decimal()))
    goods = worth(stay + added) - saved.amount
    fee = Decimal() if saved.ships_free else _fee(tx, order, goods, shrinks=bool(given_up))
    if fee is None:
        return change
    return replace(change, bill=Bill(saved.amount, fee, goods + fee, saved.discounts))


def exchange(
    tx: Connection, order: Order, add: Sequence[Wanted], remove: Counter[str], day: date
) -> Exchange:
    """Without its fee. Raises `NotAllowed`."""
    added, removed = basket.items_of(tx, add, day), _going(order, remove)
    # What she paid for one piece of a discounted order is for staff to say.
    is_known = _adds_up(order) and not (order.discount and _given_up(added, removed))
    return Exchange(added, removed, worth(added) - worth(removed) if is_known else None)


def with_fee(change: Exchange, terms: Returns, earlier: Sequence[Change]) -> Exchange:
    """`earlier` are the order's standing requests. A defect doesn't use up the free exchange."""
    is_first = not any(isinstance(each, Exchange) and not each.defective for each in earlier)
    is_free = change.defective or (is_first and terms.first_exchange_free)
    return replace(change, fee=Decimal() if is_free else terms.exchange_fee)


def is_current(tx: Connection, order: Order, change: NewItems | Exchange, day: date) -> bool:
    """Whether it still comes to the same. Raises `NotAllowed`, as for a piece that has sold out."""
    add = [Wanted(item.sku, item.quantity) for item in change.add]
    remove = lines.pieces(change.remove)
    if isinstance(change, NewItems):
        return change == new_items(tx, order, add, remove, day)
    now = exchange(tx, order, add, remove, day)
    return change == replace(now, fee=change.fee, defective=change.defective)


def _going(order: Order, remove: Counter[str]) -> tuple[Item, ...]:
    if not order.items:  # its source lists none, so her own words are all that there is
        return tuple(Item(product, quantity) for product, quantity in remove.items())
    items = lines.itemised(order.items)
    bought = lines.pieces(items)
    for product in remove - bought:
        raise NotAllowed(words.FEWER_BOUGHT.format(product=product, count=bought[product]))
    return lines.split(items, remove)[1]


def _adds_up(order: Order) -> bool:
    """Or else it has a tax or a discount that we can't see, and a new total would drop it."""
    if not lines.are_priced(order.items) or order.shipping is None:
        return False
    return order.sure_total == worth(order.items) - (order.discount or 0) + order.shipping


def _given_up(added: Sequence[Item], removed: Sequence[Item]) -> Decimal:
    """The worth of what leaves, less that of other sizes and colours of the same products."""
    lost = defaultdict[str, Decimal](Decimal)
    for sign, items in ((1, removed), (-1, added)):
        for item in items:
            lost[item.product.rsplit(" - ", 1)[0]] += sign * worth([item])
    return sum((each for each in lost.values() if each > 0), Decimal())


def _fee(tx: Connection, order: Order, goods: Decimal, *, shrinks: bool) -> Decimal | None:
    """The agreed fee stays, unless the order earns free shipping, or had it and shrinks."""
    rate = shipping.rate_for(tx, places.by_key(order.place)) if order.place else None
    fee = rate.fee_for(goods) if rate else None
    if order.shipping:
        return fee if fee == 0 else order.shipping
    return fee if shrinks else Decimal()
