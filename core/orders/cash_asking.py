"""Asking about a new cash order unprompted, and what came of it, for the call list."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from enum import StrEnum

from sqlalchemy import Connection, delete, exists, select, update

from core.context import Context, Response, ignored, reply
from core.db.tables.history import entries, turns
from core.db.tables.live import cash_confirmations
from core.db.tables.mailbox import outbox as outbox_table
from core.egypt.money import as_number
from core.mailbox import customers, quota, reach
from core.mailbox.first_contact import WroteFirst
from core.mailbox.inbox import Received
from core.mailbox.messages import Button, FilledForm, Outgoing
from core.mailbox.outbox import SendOutcome
from core.orders import cash_orders, telling
from core.store import orders
from core.store.order import Order
from core.store.sync.notices import OrderMoved
from core.support import support_channel
from core.wording import forms
from core.wording import notices as words
from core.wording.customer import STALE_BUTTON, THE_STORE

_MAY_BE_MISTYPED = (
    "The phone on that order may be mistyped. If they say that they didn't order, give none of "
    "its details, and point them to the message's last button."
)


class Asking(StrEnum):
    NOT_ASKED = "not_asked"
    NO_ANSWER = "no_answer"
    IN_DOUBT = "may_not_have_arrived"
    UNREACHABLE = "unreachable"
    HELD_BACK = "waits_until_she_writes"
    OVER_LIMIT = "over_the_daily_limit"
    WRONG_PHONE = "wrong_phone"


_OF_OUTCOME = {
    SendOutcome.DELIVERED: Asking.NO_ANSWER,
    SendOutcome.UNCONFIRMED: Asking.IN_DOUBT,
    SendOutcome.WAITING: Asking.HELD_BACK,
    SendOutcome.STALLED: Asking.IN_DOUBT,
    SendOutcome.FAILED: Asking.UNREACHABLE,
}


@dataclass(frozen=True)
class QuestionSent(telling.NoticeSent, tag="cash_question_sent"):
    asked_id: int


def ask(tx: Connection, context: Context, order: Order, news: OrderMoved) -> Response:
    here, phone = context.conversation, order.phone or ""
    is_stranger = here.account_id is None
    if is_stranger and not reach.heard_from(tx, [phone]):
        if not context.channel.writes_first or here.address != phone:
            return ignored("no_chat")
        if customers.left_unwilling(tx, phone):
            return ignored("not_wanted")
        news = replace(news, phone=None)

    def word() -> Response:
        if not (cards := cash_orders.ask(tx, context, [order])):
            return Response()
        asked = update(cash_confirmations).filter_by(order_key=order.key)
        asked_id = tx.execute(
            asked.values(asked_at=context.now, outcome=None).returning(cash_confirmations.c.id)
        ).scalar_one()
        receipt = QuestionSent(news.encode(), asked_id)
        # A phone that was mistyped once may be again.
        if is_stranger or tx.scalar(
            select(exists().where(cash_confirmations.c.disowned_by == phone))
        ):
            card = replace(_naming_nobody(context, order, asked_id), card=cards[0].card)
            return Response([card], _MAY_BE_MISTYPED, receipt=receipt)
        return Response(cards, receipt=receipt)

    return telling.tell(tx, context, news, word)


def note_sent(tx: Connection, context: Context, sent: QuestionSent) -> Response:
    card = {"conversation_id": context.conversation.id, "card": f"cash:{sent.asked_id}"}
    did_not_fit = tx.scalar(select(outbox_table.c.id).filter_by(**card, cause=quota.USED_UP))
    outcome = Asking.OVER_LIMIT if did_not_fit else _OF_OUTCOME[sent.outcome or SendOutcome.FAILED]
    tx.execute(update(cash_confirmations).filter_by(id=sent.asked_id).values(outcome=outcome))
    return telling.try_elsewhere(tx, context, sent)


def recall(tx: Connection, context: Context, earlier: WroteFirst) -> Response:
    return Response(note=f"The system sent them this, unasked: {earlier.texts} {_MAY_BE_MISTYPED}")


def disown(tx: Connection, context: Context, pressed: Received) -> Response:
    asked = tx.execute(select(cash_confirmations).filter_by(id=pressed.number)).first()
    order = orders.find(tx, context.viewer, asked.order_key, lock=True) if asked else None
    if not (asked and order and context.phone and order.phone == context.phone):
        return reply(STALE_BUTTON)
    hers = update(cash_confirmations).filter_by(id=asked.id)
    tx.execute(hers.values(disowned_by=order.phone, confirmed_at=None))
    if asked.asked_at:  # or the model could repeat what it was told of the order meanwhile
        since = select(turns.c.id).filter_by(conversation_id=context.conversation.id)
        since = since.where(turns.c.started_at >= asked.asked_at, turns.c.finished_at.is_not(None))
        tx.execute(delete(entries).where(entries.c.turn_id.in_(since)))
    support_channel.alert(tx, context.desk, words.DISOWNED.format(order=order.number), context.now)
    return reply(words.SORRY_TO_BOTHER, "They were asked about an order that is not theirs.")


def how_it_went(tx: Connection, waiting: Collection[Order]) -> dict[str, Asking]:
    """By the orders' keys. A phone's "not mine" says nothing of the one that replaced it."""
    phones = {order.key: order.phone for order in waiting}
    found = dict.fromkeys(phones, Asking.NOT_ASKED)
    for row in tx.execute(
        select(cash_confirmations).where(cash_confirmations.c.order_key.in_(phones))
    ):
        if row.disowned_by:
            is_same = row.disowned_by == phones[row.order_key]
            found[row.order_key] = Asking.WRONG_PHONE if is_same else Asking.NOT_ASKED
        elif row.outcome:
            found[row.order_key] = Asking(row.outcome)
    return found


def _naming_nobody(context: Context, order: Order, asked_id: int) -> Outgoing:
    form, total = forms.FORMS["first_word"], order.sure_total
    values = {
        "store": context.store.name or THE_STORE,
        "order": order.number,
        "payment": words.TO_PAY.format(total=as_number(total)) if total else words.ON_DELIVERY,
    }
    buttons = tuple(Button(label, action, str(asked_id)) for action, label in form.buttons.items())
    # Outside a form, each channel has its own way to stop.
    body = form.body.replace(forms.HOW_TO_STOP, words.HOW_TO_STOP)
    text = body.format(**values, **context.commands)
    return Outgoing(text, buttons=buttons, form=FilledForm("first_word", values))
