"""When a change to an order is allowed, who must approve it, and making it."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal

from sqlalchemy import Connection, insert

from core.db.tables.store import order_changes
from core.egypt import cairo, places
from core.egypt.places import Place
from core.store import changes, item_changes, lines, orders, sales, shipping, stock
from core.store.changes import (
    AlreadyShipped,
    Cancel,
    Change,
    Exchange,
    NewAddress,
    NewItems,
    NotAllowed,
    Return,
)
from core.store.order import CHANGEABLE, Order, Status
from core.store.pricing import discounts
from core.store.profile import Profile, Selling
from core.wording import changes as words
from core.wording.time import in_days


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
    if order.shipping == 0 and any(d.free_shipping for d in discounts.of_order(tx, order.key)):
        fee = Decimal()
    # A total with no fee beside it may hold a discount, which adding up the items would drop.
    unsure = order.figures_disagree or (order.total is not None and order.shipping is None)
    return NewAddress(place.key, address, fee, None if goods is None or unsure else goods + fee)


def check(tx: Connection, order: Order, change: Change, store: Profile, asked_at: datetime) -> None:
    """Raises `NotAllowed`. Run when a change is proposed, confirmed and approved."""
    if isinstance(change, Cancel | NewAddress | NewItems):
        check_not_shipped(order)
    match change:
        case NewAddress(place, address):
            if change != new_address(tx, order, places.by_key(place), address):
                raise NotAllowed(words.FIGURES_CHANGED)
        # Some sources never learn of delivery, so a shipped order may well have arrived.
        case Return() if order.status not in (Status.DELIVERED, Status.SHIPPED):
            raise NotAllowed(words.NOT_RETURNABLE.format(status=order.status_text))
        case Exchange() if order.status != Status.DELIVERED:
            raise NotAllowed(words.NOT_EXCHANGEABLE.format(status=order.status_text))
        case Return(defective=defective) | Exchange(defective=defective) if order.delivered_at:
            days = store.returns.defect_days if defective else store.returns.days
            if cairo.days_between(order.delivered_at, asked_at) > days:
                over = words.DEFECT_WINDOW_OVER if defective else words.RETURN_WINDOW_OVER
                raise NotAllowed(over.format(days=in_days(days)))
    day = cairo.local(asked_at).date()  # a sale that ends while staff decide keeps its price
    if isinstance(change, NewItems | Exchange) and not item_changes.is_current(
        tx, order, change, day
    ):
        raise NotAllowed(words.FIGURES_CHANGED)


def check_not_shipped(order: Order) -> None:
    if order.status == Status.CANCELLED:
        raise NotAllowed(words.ALREADY_CANCELLED)
    if order.status not in CHANGEABLE:
        raise AlreadyShipped(words.TOO_LATE_TO_CHANGE.format(status=order.status_text))


def check_pieces(order: Order, change: Return | Exchange, earlier: Sequence[Change]) -> None:
    """No piece goes back twice. `earlier` are the order's requests that weren't declined."""
    gone = [each for each in earlier if isinstance(each, Return | Exchange)]
    asked = changes.sent_back(order, change)
    if not order.items:  # then only names can be compared, and no name means the whole order
        others = [changes.sent_back(order, each) for each in gone]
        if any(not asked or not other or asked & other for other in others):
            raise NotAllowed(words.ALREADY_REQUESTED)
        return
    bought, left = lines.pieces(lines.itemised(order.items)), changes.still_hers(order, gone)
    for product in asked - left:
        if left[product] == bought[product]:
            raise NotAllowed(words.FEWER_BOUGHT.format(product=product, count=bought[product]))
        fewer = words.FEWER_LEFT.format(product=product, count=left[product])
        raise NotAllowed(fewer if left[product] else words.ALREADY_REQUESTED)


def needs_approval(order: Order, change: Change, store: Profile) -> bool:
    always = store.staff_approve_every_change
    return (
        change.by_staff
        or changes.leaves_total_to_staff(order, change)
        or changes.moves_money(order, change)
        or grows_large(order, change, store.selling)
        or (not order.live_id if always is None else always)
    )


def grows_large(order: Order, change: Change, selling: Selling) -> bool:
    """Or a small order that is added to would get round what a large one is asked for."""
    if not (isinstance(change, NewItems) and change.bill):
        return False
    is_large = change.bill.total > max(order.total or 0, selling.staff_approve_above)
    return is_large or bool(first_deposit(order, change, selling))


def first_deposit(order: Order, change: Change, selling: Selling) -> Decimal | None:
    """What other items bring an order that was too small for a deposit, and has none paid."""
    if not (isinstance(change, NewItems) and change.bill) or order.amount_paid:
        return None
    had_one = selling.deposit_on(order.total or Decimal())
    return None if had_one else selling.deposit_on(change.bill.total)


def carry_out(
    tx: Connection,
    order: Order,
    change: Change,
    now: datetime,
    asked_by: str,
    approved_by: str | None,
) -> Order:
    """Raises `NotAllowed`, with nothing changed, if a piece has just been sold."""
    if isinstance(change, NewItems) and change.bill:
        stock.move(tx, take=change.add, give_back=change.remove)
        discounts.record(tx, order.key, change.bill.offers)
        sales.follow_deposit(tx, order, change.bill.total)
    after = changes.applied(order, change)
    if isinstance(change, Cancel):
        stock.follow(tx, order, after)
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
            change=changes.encode(change),
            asked_by=asked_by,
            approved_by=approved_by,
            made_at=now,
            before=orders.SHAPE.dump_python(order, mode="json"),
            after=orders.SHAPE.dump_python(after, mode="json"),
        )
    )
