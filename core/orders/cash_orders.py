"""Confirming cash-on-delivery orders, which stores otherwise do by phone."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import Decimal

from sqlalchemy import Connection, select

from core import confirmations
from core.confirmations import Proposal
from core.context import Context, Handler, Response, ignored, reply, send
from core.db.sql import upsert
from core.db.tables.live import cash_confirmations
from core.db.tables.store import orders as orders_table
from core.mailbox import conversations, inbox
from core.mailbox.inbox import Event, Received
from core.mailbox.messages import Button, FilledForm, Outgoing
from core.mailbox.outbox import Rewrite
from core.orders import change_text, order_changes
from core.store import orders
from core.store.changes import Cancel, NotAllowed
from core.store.order import CHANGEABLE, Order, Status
from core.store.sync import notices
from core.store.sync.live import StoreError
from core.support import support_channel
from core.wording import notices as words
from core.wording.changes import CANNOT
from core.wording.customer import ALREADY_PRESSED, SHARE_PHONE, STALE_BUTTON

log = logging.getLogger(__name__)

INVITED = "confirm"  # the payload of the link that staff send. Anybody can type it.
_WORTH_A_CALL = timedelta(days=14)
_BUTTONS = {
    "keep_order": words.KEEP_BUTTON,
    "move_order": words.MOVE_BUTTON,
    "drop_order": words.DROP_BUTTON,
}


@dataclass(frozen=True)
class KeepOrder(Event, tag="note_order"):
    """The customer has confirmed a live store's order."""

    live_id: str
    order_number: str


@dataclass(frozen=True)
class ConfirmedByPhone(Proposal, tag="confirmed_by_phone"):
    """Staff have called her, so the order leaves the call list."""

    order: str  # its number

    def propose(self, tx: Connection, context: Context) -> list[Outgoing]:
        text = words.CONFIRM_BY_PHONE.format(order=self.order)
        return confirmations.draft(tx, context, f"confirm:{self.order}", text, self)

    def carry_out(self, tx: Connection, context: Context) -> Response:
        order = orders.find(tx, context.viewer, self.order, lock=True)
        if not order:
            return reply(STALE_BUTTON)
        if order.status not in CHANGEABLE:
            return reply(words.NO_LONGER_NEW.format(order=order.number, status=order.status_text))
        mark_confirmed(tx, order, context.now)
        record = words.CONFIRMED_BY_PHONE.format(order=order.number, name=context.sender.name)
        support_channel.alert(tx, context.desk, record, context.now)
        return reply(words.OFF_THE_CALL_LIST.format(order=order.number))


def ask(tx: Connection, context: Context, candidates: Sequence[Order]) -> list[Outgoing]:
    cards = []
    for order in filter(notices.awaits_confirmation, candidates):
        # Buttons carry the row's id, since an order's number may not fit in one.
        row = upsert(tx, cash_confirmations).values(order_key=order.key).on_conflict_do_nothing()
        tx.execute(row)
        asked = tx.execute(select(cash_confirmations).filter_by(order_key=order.key)).one()
        if asked.confirmed_at is None:
            buttons = tuple(
                Button(label, action, str(asked.id)) for action, label in _BUTTONS.items()
            )
            summary = change_text.summary(order)
            text = f"{words.PLEASE_CONFIRM}\n\n{summary}"
            form = FilledForm("confirm_order", {"order": order.number, "summary": summary})
            cards.append(Outgoing(text, buttons=buttons, card=f"cash:{asked.id}", form=form))
    return cards


def welcome_invited(tx: Connection, context: Context) -> list[Outgoing]:
    """The link proves nothing about who opened it, so their phone comes first."""
    if not context.phone:
        conversations.await_phone(tx, context.conversation.id, context.turn_id)
        return [Outgoing(SHARE_PHONE, contact_button="show")]
    theirs = orders.owned_by(tx, context.viewer, most=5)
    return ask(tx, context, theirs) or [Outgoing(words.NOTHING_TO_CONFIRM, contact_button="hide")]


def answer(tx: Connection, context: Context, pressed: Received) -> Response:
    key = tx.scalar(select(cash_confirmations.c.order_key).filter_by(id=pressed.number))
    order = orders.find(tx, context.viewer, key) if key else None
    if not order:
        return reply(STALE_BUTTON)
    if order.status not in CHANGEABLE:
        return _too_late(tx, context, order)
    if pressed.action == "move_order":
        return reply(words.WHICH_ADDRESS.format(order=order.number))
    if pressed.action == "drop_order":
        return _propose_cancelling(tx, context, order)
    if order.live_id:  # the answer waits until it has been read again
        event = KeepOrder(order.live_id, order.number)
        inbox.post(tx, context.conversation.id, event, context.now)
        return Response()
    return confirm(tx, context, order.number)


def confirm(tx: Connection, context: Context, number: str) -> Response:
    order = orders.find(tx, context.viewer, number, lock=True)
    if not order:
        return reply(STALE_BUTTON)
    if order.status not in CHANGEABLE:
        return _too_late(tx, context, order)
    if is_confirmed(tx, order):
        return ignored("already_confirmed", "" if context.channel.can_rewrite else ALREADY_PRESSED)
    mark_confirmed(tx, order, context.now)
    _remove_buttons(tx, context, order)
    if not order.live_id:  # a sheet can't be written to
        record = words.CONFIRMED_BY_CUSTOMER.format(order=order.number)
        support_channel.alert(tx, context.desk, record, context.now)
    return reply(words.CONFIRMED.format(order=order.number))


async def note_in_store(context: Context, kept: KeepOrder) -> Handler:
    """When the store is down, the tables decide the answer."""
    number, trouble = kept.order_number, ""
    try:
        if sync := context.services.sync:
            await sync.read_order(kept.live_id)
            if await context.db.read(_can_confirm, context, number):
                note = words.CONFIRMED_BY_CUSTOMER.format(order=number)
                await sync.store.note(kept.live_id, note)
    except StoreError as error:
        log.warning("A confirmation could not be noted in the store: %s", error)
        trouble = words.NOTE_FAILED.format(order=number)

    def respond(tx: Connection, *_: object) -> Response:
        if trouble:
            support_channel.alert(tx, context.desk, trouble, context.now)
        return confirm(tx, context, number)

    return respond


def _can_confirm(tx: Connection, context: Context, number: str) -> bool:
    order = orders.find(tx, context.viewer, number)
    return order is not None and order.status in CHANGEABLE and not is_confirmed(tx, order)


def mark_confirmed(tx: Connection, order: Order, now: datetime) -> None:
    """Nobody is asked about it again, and it leaves the call list."""
    row = upsert(tx, cash_confirmations).values(order_key=order.key, confirmed_at=now)
    tx.execute(row.on_conflict_do_update(index_elements=["order_key"], set_={"confirmed_at": now}))


def is_confirmed(tx: Connection, order: Order) -> bool:
    asked = select(cash_confirmations.c.confirmed_at).filter_by(order_key=order.key)
    return tx.scalar(asked) is not None


def unconfirmed(tx: Connection, context: Context, most: int) -> list[Order]:
    """Oldest first, leaving out those too old to be waiting for a call."""
    placed, deposit = orders_table.c["placed_at", "deposit"]
    confirmed = select(cash_confirmations.c.order_key).where(
        cash_confirmations.c.confirmed_at.is_not(None)
    )
    keys = tx.scalars(
        select(orders_table.c.key)
        .filter_by(status=Status.NEW, paid=False)
        .where(orders_table.c.phone.is_not(None), orders_table.c.key.not_in(confirmed))
        .where(deposit.is_(None) | (deposit == Decimal()))
        .where(placed.is_(None) | (placed > context.now - _WORTH_A_CALL))
        .order_by(placed.nulls_last(), orders_table.c.key)
        .limit(most)
    ).all()
    found = orders.by_keys(tx, keys)
    return [found[key] for key in keys if key in found]


def _propose_cancelling(tx: Connection, context: Context, order: Order) -> Response:
    """It sits beside the button that confirms, so one slip of the thumb must not be final."""
    try:
        order_changes.check(tx, context, order, Cancel())
    except NotAllowed as why:
        return reply(CANNOT.format(order=order.number, why=why))
    return Response(order_changes.propose(tx, context, order, Cancel()))


def _too_late(tx: Connection, context: Context, order: Order) -> Response:
    _remove_buttons(tx, context, order)
    return reply(words.NO_LONGER_NEW.format(order=order.number, status=order.status_text))


def _remove_buttons(tx: Connection, context: Context, order: Order) -> None:
    number = tx.scalar(select(cash_confirmations.c.id).filter_by(order_key=order.key))
    card = Outgoing(change_text.summary(order), card=f"cash:{number}")
    send(tx, context, context.conversation.id, Rewrite(card))
