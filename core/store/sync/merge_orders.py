"""Taking in orders from any source, without undoing what was changed through the bot."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import product

from sqlalchemy import Connection, select

from core.db.tables.store import order_changes
from core.egypt.arabic import normalise
from core.store import changes, extras, lines, orders, sales, stock
from core.store.changes import Bill, Cancel, NewAddress, NewItems
from core.store.edits import Source
from core.store.order import CHANGEABLE, WITH_COURIER, Order, Status
from core.store.sync import notices
from core.store.sync.edited import Edited
from core.store.sync.merge_outcome import Conflict, MergeOutcome, Move

_BILL = ("goods", "discount", "shipping", "total")
_NOT_SENT = (*CHANGEABLE, Status.UNKNOWN)


@dataclass
class _History:
    """What was done to one order through the bot."""

    cancelled: bool = False
    new_address: NewAddress | None = None
    before_moving: list[Order] = field(default_factory=list)
    new_items: list[tuple[Order, Order]] = field(default_factory=list)  # before and after each
    earlier: list[Order] = field(default_factory=list)  # before each change of any kind


def merge(
    tx: Connection,
    batch: Iterable[Order],
    now: datetime,
    *,
    silent_on: Collection[str] = (),
    source: Source = "files",
    is_live: bool = False,
    quietly: bool = False,
    first_load: bool = False,
    dry_run: bool = False,
) -> MergeOutcome:
    """`silent_on` names the fields that this source doesn't have, which stay as they are.

    A live store is never stale, since changes are written to it. Nothing is news that is loaded
    `quietly`, and in a `first_load` only the moves of orders that were made in the chat are.
    """
    incoming = {order.key: order for order in batch}
    stored = orders.by_keys(tx, incoming, lock=not dry_run)
    histories = {} if is_live else _histories(tx, stored)
    edited = Edited(tx, "orders", source, () if is_live else stored)
    said = orders.couriers_words(tx, stored)
    ours = sales.numbered_here(tx, stored)
    outcome, different, same = MergeOutcome(), [], []
    for key, order in incoming.items():
        if old := stored.get(key):
            if old.live_id and not is_live:
                outcome.conflicts.append(Conflict(old, "live_kept"))
                continue
            if key in ours and not is_live and _is_another(order, old):
                outcome.conflicts.append(Conflict(old, "number_taken"))
                continue
            is_paid_there, order = order.paid, _keeping_skus(order, old)
            order = _keeping_edits(order, old, silent_on, edited, outcome)
            if history := histories.get(key):
                order = _keeping_cancellation(order, old, history, outcome.conflicts)
                order = _keeping_items(order, old, history, outcome.conflicts)
                order = _keeping_address(order, old, history, outcome.conflicts)
            if edited.has(key, "paid") and not is_paid_there:
                order = _keeping_amount_paid(order, old)
        elif (filled := extras.updated((), order.extras)) is not order.extras:
            order = replace(order, extras=filled)
        order = orders.following_courier(order, said.get(key))  # or it would seem to have moved
        if old and (short := stock.follow(tx, old, order, dry_run=dry_run)):
            order = _without_skus(order, short)
            outcome.conflicts.append(Conflict(order, "stock_short"))
        if old and stock.awaits_counting(old, order):
            outcome.conflicts.append(Conflict(order, "return_uncounted"))
        if order.figures_disagree:
            outcome.conflicts.append(Conflict(order, "figures_disagree"))
        if not outcome.compare("orders", order.number, old, order):
            same.append(key)
            continue
        different.append(replace(order, as_of=now))
        if old is None or old.status != order.status:
            outcome.moves.append(Move(order, old.status if old else None))
    if not dry_run:
        edited.save(tx)
        if first_load and not stored:
            different = sales.adopt(tx, different, now)
        orders.save(tx, different, now)
        orders.mark_current(tx, same, now)
        moves = [move for move in outcome.moves if move.was or not first_load]
        notices.spread(tx, [] if quietly else moves, now)
    return outcome


def _is_another(order: Order, old: Order) -> bool:
    """A row with a chat order's number, but with neither its buyer nor its date."""
    return order.phone not in (None, old.phone) and order.placed_at != old.placed_at


def _keeping_skus(order: Order, old: Order) -> Order:
    """A sheet's rows only name their products, and the sku says whose stock they hold."""
    skus = {item.product: item.sku for item in old.items if item.sku}
    if not skus:
        return order
    items = (replace(item, sku=item.sku or skus.get(item.product, "")) for item in order.items)
    return replace(order, items=tuple(items))


def _without_skus(order: Order, short: Collection[str]) -> Order:
    """Or cancelling it again would put back pieces that were never there."""
    items = (replace(item, sku="") if item.sku in short else item for item in order.items)
    return replace(order, items=tuple(items))


def _keeping_edits(
    order: Order, old: Order, silent_on: Collection[str], edited: Edited, outcome: MergeOutcome
) -> Order:
    key = old.key
    if old.status == Status.CANCELLED:  # which has a rule of its own
        edited.forget(key, "status", "setback", "delivered_at")
    if order.status == Status.UNKNOWN and edited.has(key, "status"):
        silent_on = {*silent_on, "status", "setback"}  # a mistake in the row is not news
    given = _keeping_facts(order, edited.as_imported(key, old), silent_on)
    return edited.laid_over(key, old.number, old, given, outcome)


def _keeping_amount_paid(order: Order, old: Order) -> Order:
    """Staff recorded an amount, which doesn't cover a total that has grown since."""
    if order.paid and old.paid and order.total and old.total and order.total > old.total:
        return replace(order, paid=False, deposit=old.total)
    return order


def _keeping_facts(order: Order, old: Order, silent_on: Collection[str]) -> Order:
    kept = {fact: getattr(old, fact) for fact in (*silent_on, "as_of")}
    if old.paid is None:
        kept.pop("paid", None)  # What remains may show it, but doesn't outrank a word on payment.
    if order.setback and (kept.get("tracking") or old.status in WITH_COURIER):
        kept.setdefault("status", order.setback.status(has_left=True))
    kept.setdefault("extras", extras.updated(old.extras, order.extras))
    return replace(order, **kept)


def _histories(tx: Connection, keys: Collection[str]) -> dict[str, _History]:
    histories = defaultdict[str, _History](_History)
    made = select(order_changes).where(order_changes.c.order_key.in_(keys))
    for row in tx.execute(made.order_by(order_changes.c.id)):
        history, before = histories[row.order_key], orders.SHAPE.validate_python(row.before)
        history.earlier.append(before)
        match changes.decode(row.change):
            case Cancel():
                history.cancelled = True
            case NewAddress() as change:
                history.new_address = change
                history.before_moving.append(before)
            case NewItems(bill=Bill(fee=fee, total=total)):
                history.new_items.append((before, orders.SHAPE.validate_python(row.after)))
                if history.new_address:
                    history.new_address = replace(history.new_address, fee=fee, total=total)
    return histories


def _keeping_cancellation(
    order: Order, old: Order, history: _History, conflicts: list[Conflict]
) -> Order:
    """A parcel that has left is news, not staleness, and the customer must hear the truth."""
    if not history.cancelled or order.status == Status.CANCELLED:
        return order
    if order.status in _NOT_SENT:
        order = replace(order, status=Status.CANCELLED, setback=None)
        conflicts.append(Conflict(order, "cancellation_kept"))
    elif old.status == Status.CANCELLED:
        conflicts.append(Conflict(order, "sent_anyway"))
    return order


def _keeping_items(order: Order, old: Order, history: _History, conflicts: list[Conflict]) -> Order:
    """A source is stale while it gives items, or a total, that the order has already left."""
    given, ours = lines.as_written(order.items), lines.as_written(old.items)
    if not history.new_items or ours != lines.as_written(history.new_items[-1][1].items):
        return order  # a sheet has had the last word since
    earlier = history.earlier
    if given and given not in [ours, *(lines.as_written(each.items) for each in earlier)]:
        conflicts.append(Conflict(order, "items_replaced"))
        return order
    order = replace(order, items=old.items)  # which know whose stock they took
    is_stale = order.total != old.total and order.total in [each.total for each in earlier]
    if given == ours and not is_stale:
        return order
    kept = replace(order, remaining=None, **{fact: getattr(old, fact) for fact in _BILL})
    fee, goods = order.shipping, old.goods_total
    if fee is not None and goods is not None and all(fee != each.shipping for each in earlier):
        kept = replace(kept, shipping=fee, total=goods + fee)  # staff have set it since
    for (before, after), fact in product(history.new_items, ("paid", "deposit")):
        if getattr(order, fact) == getattr(before, fact) != getattr(after, fact):
            kept = replace(kept, **{fact: getattr(old, fact)})  # its "paid" is of the old total
    conflicts.append(Conflict(kept, "items_kept"))
    return kept


def _keeping_address(
    order: Order, old: Order, history: _History, conflicts: list[Conflict]
) -> Order:
    """A source is stale while it gives an address that the order has already left."""
    moved, earlier = history.new_address, history.before_moving
    if moved is None:
        return order
    addresses = {"", normalise(moved.address), *(normalise(each.address) for each in earlier)}
    places = {None, moved.place, *(each.place for each in earlier)}
    if normalise(order.address) not in addresses or order.place not in places:
        if (old.place, old.address) == (moved.place, moved.address):
            conflicts.append(Conflict(order, "address_replaced"))
        return order
    fee, total = order.shipping, order.total
    if fee in [each.shipping for each in earlier]:
        fee = moved.fee
    if total in [moved.total, *(each.total for each in earlier)]:
        total = moved.total
    elif total is not None and fee is not None and order.shipping is not None:
        total += fee - order.shipping  # staff have edited the goods since
    kept = order.readdressed(moved.place, moved.address, fee, total)
    if kept != order:
        conflicts.append(Conflict(kept, "address_kept"))
    return kept
