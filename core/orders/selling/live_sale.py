"""Placing an agreed order in the live store, and telling people only what reading it back shows."""

import asyncio
import logging
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy import Connection

from core.context import Context, Handler, Response, ignored, reply
from core.egypt.money import as_number
from core.mailbox import inbox, leases
from core.mailbox.leases import Postponed
from core.mailbox.messages import Outgoing, Quote
from core.orders import approvals
from core.orders.selling import placing, sale_text
from core.store import orders, settings
from core.store.catalogue import products
from core.store.changes import NotAllowed
from core.store.order import Status
from core.store.pricing.basket import Basket
from core.store.sales import LiveSale
from core.store.sync import live_records, stale
from core.store.sync.live import LiveOrder, StoreError
from core.store.sync.live_sync import Sync
from core.store.sync.till import Cart, PriceMoved, Till
from core.support import cases, handoff, support_channel
from core.wording import live_selling as words
from core.wording import placing as placing_words
from core.wording.changes import THE_ORDER

log = logging.getLogger(__name__)

PAUSES = (0, 1, 3)  # before each try. The store may still be at work on the last one.
_SECONDS_A_TRY = 90
_TILL = "till_held_by"
_HELD_FOR = timedelta(minutes=3)  # longer than a try, or a restart
_SECONDS_IN_LINE = 0.5
_LOOK_EVERY = timedelta(minutes=5)
_MOST_LOOKS = 288  # a day's


async def place(context: Context, agreed: LiveSale) -> Handler:
    """Safe to run again after a crash: the till finds by the reference what is there already."""
    sync = context.services.sync
    if not (sync and (till := sync.store.till)):  # it was disconnected since the press
        return lambda tx, *_: _failed(tx, context, agreed, is_sure=True)
    ending = await (_look_again if agreed.looks else _sell)(context, sync, till, agreed)

    def finish(tx: Connection, *_: object) -> Response:
        if settings.lock(tx, _TILL).startswith(agreed.reference):
            settings.put(tx, _TILL, "")
        sold = products.by_skus(tx, [item.sku for item in agreed.sale.basket.items]).values()
        stale.add(tx, "product", {each.product_id for each in sold} - {""}, put_off=False)
        match ending:
            case LiveOrder():
                return _done(tx, context, agreed, ending)
            case Basket():
                return _price_moved(tx, context, agreed, ending)
            case NotAllowed():
                return placing.refused(tx, context, agreed.approval_id, str(ending))
        return _failed(tx, context, agreed, is_sure=ending is None)

    return finish


async def _sell(
    context: Context, sync: Sync, till: Till, agreed: LiveSale
) -> LiveOrder | Basket | NotAllowed | StoreError | None:
    hold_till = partial(context.db.write, _hold_till, context, agreed.reference)
    for pause in PAUSES:
        await asyncio.sleep(pause)
        await hold_till()
        try:
            cart = await context.db.read(_cart, context, agreed)
            async with asyncio.timeout(_SECONDS_A_TRY):
                order_id = await till.sell(agreed.reference, cart, agreed.sale.basket, hold_till)
            return await _read_back(sync, order_id)
        except (PriceMoved, NotAllowed) as why:
            if left := await _look_again(context, sync, till, agreed):
                return left
            return why.basket if isinstance(why, PriceMoved) else why
        except (StoreError, TimeoutError) as error:
            log.warning("An order could not be placed in the store: %r", error)
    return await _look_again(context, sync, till, agreed)


async def _look_again(
    context: Context, sync: Sync, till: Till, agreed: LiveSale
) -> LiveOrder | StoreError | None:
    """None once it is sure that the sale has left nothing in the store."""
    go_on = partial(context.db.write, leases.check, context.lease)
    try:
        order_id = await till.clear(agreed.reference, agreed.sale.phone, go_on)
        return await _read_back(sync, order_id) if order_id else None
    except StoreError as error:
        log.warning("What a sale left in the store is not known: %s", error)
        return error


async def _read_back(sync: Sync, order_id: str) -> LiveOrder:
    if live := await sync.store.order(order_id, await sync.statuses()):
        return live
    raise StoreError("the store took the order, but doesn't show it")


def _hold_till(tx: Connection, context: Context, reference: str) -> None:
    """One sale at a time, since the store would sell its last piece twice. It outlasts a crash."""
    leases.check(tx, context.lease)
    holder, _, until = settings.lock(tx, _TILL).partition(" ")
    if holder not in ("", reference) and context.now < datetime.fromisoformat(until):
        raise Postponed(_SECONDS_IN_LINE)
    settings.put(tx, _TILL, f"{reference} {(context.now + _HELD_FOR).isoformat()}")


def _cart(tx: Connection, context: Context, agreed: LiveSale) -> Cart:
    """A sale that was ahead in line may have been hers too, so her limit and twins are seen now."""
    sale, basket = agreed.sale, agreed.sale.basket
    if agreed.shown and placing.worded(tx, context, sale) != agreed.shown:
        raise PriceMoved(basket)
    lines = live_records.lines_of(tx, basket.wanted)
    return Cart(lines, basket.destination, basket.code, sale.phone, sale.name, sale.address)


def _done(tx: Connection, context: Context, agreed: LiveSale, live: LiveOrder) -> Response:
    live_records.take_orders(tx, [live], context.now, quietly=True)
    (order,) = orders.by_live_ids(tx, [live.id])
    if order.status == Status.CANCELLED:  # by staff or a plugin, before she was told
        return placing.refused(tx, context, agreed.approval_id, words.CANCELLED_THERE)
    if agreed.looks:
        _tell_staff(tx, context, Outgoing(words.FOUND_LATE.format(order=order.number), loud=True))
    return reply(placing.placed(tx, context, order, agreed.sale, agreed.asker))


def _price_moved(tx: Connection, context: Context, agreed: LiveSale, basket: Basket) -> Response:
    sale = replace(agreed.sale, basket=basket.with_deposit(context.store.selling))
    if agreed.approval_id:
        why = placing_words.PRICE_MOVED.format(amount=as_number(basket.total))
        return placing.refused(tx, context, agreed.approval_id, why)
    try:
        text = placing.worded(tx, context, sale)
    except NotAllowed as rule:
        return placing.refused(tx, context, agreed.approval_id, str(rule))
    return Response([Outgoing(placing_words.MOVED), *placing.propose(tx, context, sale, text)])


def _failed(tx: Connection, context: Context, agreed: LiveSale, *, is_sure: bool) -> Response:
    if not is_sure and agreed.looks < _MOST_LOOKS:
        again, here = replace(agreed, looks=agreed.looks + 1), context.conversation.id
        inbox.post(tx, here, again, context.now, due_at=context.now + _LOOK_EVERY)
    if agreed.looks and not is_sure:
        return ignored("not_placed")
    if agreed.looks:
        news, to_do = words.NOT_THERE, words.NEVER_PLACED
    else:
        news = words.NOT_PLACED if is_sure else words.NOT_SURE
        to_do = words.TO_PLACE if is_sure else words.TO_LOOK_FOR
        approvals.not_carried_out(tx, context, agreed.approval_id, to_do)
    whole_order = (Quote(THE_ORDER, sale_text.summary(agreed.sale)),)
    said = Outgoing(to_do, quotes=whole_order, loud=not context.is_staff)
    if not context.is_staff:
        (handed_over,) = handoff.hand_over(tx, context, to_do)
        _tell_staff(tx, context, said)  # a card has no room for it, and may be an older case's
        said = Outgoing(f"{news} {handed_over.text}")
    return Response([said], outcome="failed", cause="store")


def _tell_staff(tx: Connection, context: Context, message: Outgoing) -> None:
    case = None if context.is_staff else cases.of(tx, context.conversation)
    if case and not case.deferred:
        cases.tell_staff(tx, context, case, message)
    else:
        support_channel.post(tx, context, message)
