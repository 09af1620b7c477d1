"""Telling a customer about their order before they ask."""

from datetime import datetime, time, timedelta

from sqlalchemy import Connection

from core.context import Context, Response, ignored, reply
from core.egypt import cairo
from core.egypt.money import as_number
from core.mailbox import conversations, inbox
from core.mailbox.inbox import Received
from core.orders import cash_orders
from core.store import orders
from core.store.orders import Order, Status
from core.store.sync.notices import OrderMoved
from core.wording import notices as words

_MORNING, _NIGHT = time(9), time(22)


def tell(tx: Connection, context: Context, news: OrderMoved) -> Response:
    """Everything is checked now, since the news may have waited all night."""
    order, here = orders.find(tx, context.viewer, news.order_key), context.conversation
    if order is None or order.status != news.status:
        return ignored("old_news")
    if here.muted or here.stopped_news:
        return ignored("not_wanted")
    if morning := end_of_night(context.now):
        inbox.post(tx, here.id, news, context.now, due_at=morning)
        return ignored("night")
    if order.status == Status.NEW:
        return Response(cash_orders.ask(tx, context, [order]))
    return reply(_worded(order), "The order moved.")


def stop(tx: Connection, context: Context, _: Received) -> Response:
    conversations.set_switches(tx, context.conversation.account_id, stopped_news=True)
    return reply(words.STOPPED)


def _worded(order: Order) -> str:
    setback = order.status == Status.DELIVERY_FAILED and order.setback
    news = words.SETBACKS[setback] if setback else words.NEWS[order.status]
    lines = [news.format(order=order.number)]
    if order.status in (Status.SHIPPED, Status.OUT_FOR_DELIVERY):
        lines += [words.TRACKING.format(tracking=order.tracking)] if order.tracking else []
        lines += (
            [words.CASH_DUE.format(cash_due=as_number(order.cash_due))] if order.cash_due else []
        )
    return "\n".join([*lines, "", words.HOW_TO_STOP])


def end_of_night(now: datetime) -> datetime | None:
    here = cairo.local(now)
    if _MORNING <= here.time() < _NIGHT:
        return None
    day = here.date() + timedelta(days=here.time() >= _NIGHT)
    return cairo.local(datetime.combine(day, _MORNING))
