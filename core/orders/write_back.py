"""Writing to the live store, and telling people only what reading it back has shown."""

import asyncio
import logging
from dataclasses import replace

from sqlalchemy import Connection

from core.context import Context, Handler, Response, reply
from core.egypt import places
from core.egypt.arabic import normalise
from core.mailbox import leases
from core.mailbox.messages import Outgoing
from core.orders import approvals, change_text, read_back
from core.store import change_rules, orders
from core.store.changes import Cancel, LiveChange, NotAllowed, OrderEdit
from core.store.order import Order, Status
from core.store.orders import Viewer
from core.store.sync.live import StoreError
from core.store.sync.live_sync import Sync
from core.support import handoff, ratings, support_channel
from core.wording import changes as change_words
from core.wording import sources as words

log = logging.getLogger(__name__)

_READS_AFTER_A_WRITE = 3  # a platform may do it a moment after answering
_SECONDS_BETWEEN_READS = 1


class _NeedsApproval(Exception):
    pass


async def change_order(context: Context, agreed: LiveChange) -> Handler:
    """Safe to run again after a crash: it starts by reading whether the change is there."""
    context, sync = replace(context, sender=agreed.asker), context.services.sync
    try:
        if sync is None:
            raise StoreError("no live store is set up")
        after = await _read(context, sync, agreed)
        if not _shows(after, agreed.change):
            await context.db.write(_check, context, agreed)
            after = await _write(context, sync, agreed)
    except _NeedsApproval:  # it was paid for in the meantime
        return lambda tx, *_: approvals.ask(tx, context, _stored(tx, agreed), agreed.change)
    except NotAllowed as rule:
        why = str(rule)
        return lambda tx, *_: _refused(tx, context, agreed, why)
    except StoreError as error:
        log.warning("A change could not be written to the store: %s", error)
        return lambda tx, *_: _failed(tx, context, agreed)
    asked = change_text.asked(replace(agreed.order, paid=after.paid), agreed.change)
    made = words.MADE_THROUGH_THE_BOT.format(change=asked)
    await _note(sync, after, "\n".join([made, *read_back.to_do(agreed, after)]))
    return lambda tx, *_: _done(tx, context, agreed, after)


async def _read(context: Context, sync: Sync, agreed: LiveChange) -> Order:
    assert agreed.order.live_id is not None
    await sync.read_order(agreed.order.live_id)
    order = await context.db.read(orders.find, context.viewer, agreed.order.number)
    if order is None or order.live_id != agreed.order.live_id:
        raise NotAllowed(change_words.NOT_FOUND)
    return order


def _check(tx: Connection, context: Context, agreed: LiveChange) -> None:
    """The platforms check nothing: WooCommerce will cancel an order that was delivered."""
    leases.check(tx, context.lease)
    order = _stored(tx, agreed)
    change_rules.check(tx, order, agreed.change, context.store, context.now)
    if not agreed.approved_by and change_rules.needs_approval(order, agreed.change, context.store):
        raise _NeedsApproval


async def _write(context: Context, sync: Sync, agreed: LiveChange) -> Order:
    live_id, change = agreed.order.live_id or "", agreed.change
    error = StoreError("the store took the change, but doesn't show it")
    accepted = True
    try:
        await (
            sync.store.cancel(live_id)
            if isinstance(change, Cancel)
            else sync.store.set_address(live_id, change)
        )
    except StoreError as failure:  # it may have happened all the same
        error, accepted = failure, False
    for attempt in range(_READS_AFTER_A_WRITE):
        await asyncio.sleep(_SECONDS_BETWEEN_READS if attempt else 0)
        try:
            if _shows(order := await _read(context, sync, agreed), change, accepted=accepted):
                return order
        except StoreError as failure:
            error = failure
    raise error


async def _note(sync: Sync, order: Order, text: str) -> None:
    try:
        await sync.store.note(order.live_id or "", text)
    except StoreError as error:  # the support channel gets the same record
        log.warning("A note could not be added to an order: %s", error)


def _shows(order: Order, change: OrderEdit, *, accepted: bool = False) -> bool:
    """Once the store has `accepted` a write, a town may read back as its governorate alone."""
    if isinstance(change, Cancel):
        return order.status == Status.CANCELLED
    governorate = places.by_key(change.place).governorate
    there = order.place == change.place or (accepted and order.place == governorate)
    same_words = normalise(order.address) == normalise(change.address)
    return same_words and there


def _done(tx: Connection, context: Context, agreed: LiveChange, after: Order) -> Response:
    before, change = agreed.order, agreed.change
    change_rules.record(tx, before, after, change, context.now, context.person, agreed.approved_by)
    record = approvals.record_of(before, after, approvals.asker(context))
    lines = [record.text, *read_back.to_do(agreed, after)]
    if before.tracking:
        lines.append(words.TELL_THE_COURIER)
    support_channel.post(tx, context, replace(record, text="\n".join(lines)))
    approvals.follow_refund(tx, context, before, change, agreed.approval_id)
    ratings.ask_next(tx, context, context.conversation.id)
    return reply(read_back.told(context, agreed, after))


def _refused(tx: Connection, context: Context, agreed: LiveChange, why: str) -> Response:
    approvals.not_carried_out(tx, context, agreed.approval_id, why)
    return reply(change_words.CANNOT.format(order=agreed.order.number, why=why))


def _failed(tx: Connection, context: Context, agreed: LiveChange) -> Response:
    approvals.not_carried_out(tx, context, agreed.approval_id, words.NOT_CONFIRMED_BY_STORE)
    trouble = words.WRITE_FAILED.format(change=change_text.asked(agreed.order, agreed.change))
    if context.is_staff:
        return Response([Outgoing(trouble)], outcome="failed", cause="store")
    (handed_over,) = handoff.hand_over(tx, context, trouble)
    sorry = words.NOT_WRITTEN.format(order=agreed.order.number)
    return Response([Outgoing(f"{sorry} {handed_over.text}")], outcome="failed", cause="store")


def _stored(tx: Connection, agreed: LiveChange) -> Order:
    return orders.find(tx, Viewer(is_staff=True), agreed.order.number) or agreed.order
