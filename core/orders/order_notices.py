"""Telling a customer about their order before they ask."""

from dataclasses import replace

from sqlalchemy import Connection

from core.context import Context, Response, ignored, reply
from core.egypt.money import as_number
from core.mailbox import customers
from core.mailbox.inbox import Received
from core.mailbox.messages import FilledForm, Outgoing
from core.orders import cash_asking, parcel_facts, telling
from core.store import orders, parcels
from core.store.order import Order, Status
from core.store.parcels import ParcelState
from core.store.sync.notices import OrderMoved
from core.wording import notices as words
from core.wording import parcels as parcel_words


def tell(tx: Connection, context: Context, news: OrderMoved) -> Response:
    """Everything is checked now, since the news may have waited all night."""
    order = orders.by_keys(tx, [news.order_key]).get(news.order_key)
    if order is None or not order.phone or order.status != news.status:
        return ignored("old_news")
    parcel = parcels.of_orders(tx, [order]).get(order.key)
    if parcel and (parcel.visit > news.visit or parcel.state == ParcelState.RETURNING):
        return ignored("old_news")
    if not orders.find(tx, orders.Viewer(phone=order.phone), order.key):
        return ignored("disowned")
    # It is for whoever has the order's phone, which this account may have left.
    news = replace(news, phone=order.phone)
    if order.status == Status.NEW:
        return cash_asking.ask(tx, context, order, news)

    def word() -> Response:
        text = _worded(order, parcel_facts.of(order, parcel, context.now))
        form = FilledForm("order_news", {"order": order.number, "news": text})
        message = Outgoing(f"{text}\n\n{words.HOW_TO_STOP.format_map(context.commands)}", form=form)
        return Response([message], "The order moved.")

    return telling.tell(tx, context, news, word)


def stop(tx: Connection, context: Context, _: Received) -> Response:
    customers.set_switches(tx, context.conversation.account_id, stopped_news=True)
    return reply(words.STOPPED.format_map(context.commands))


def _worded(order: Order, of_parcel: dict[str, str]) -> str:
    setback = order.status == Status.DELIVERY_FAILED and order.setback
    news = words.SETBACKS[setback] if setback else words.NEWS[order.status]
    unsaid = {"courier_note"}
    if "next_attempt" in of_parcel:  # so there is no visit to arrange
        news = parcel_words.WILL_TRY_AGAIN
    elif setback or order.status != Status.DELIVERY_FAILED:  # the reason is said, or is past
        unsaid.add("last_visit_failed_because")
    lines = [news.format(order=order.number)]
    if order.status in (Status.SHIPPED, Status.OUT_FOR_DELIVERY):
        lines += [words.TRACKING.format(tracking=order.tracking)] if order.tracking else []
        lines += (
            [words.CASH_DUE.format(cash_due=as_number(order.cash_due))] if order.cash_due else []
        )
    if order.status != Status.DELIVERED:
        said = [fact for fact in parcel_words.LINES if fact in of_parcel.keys() - unsaid]
        lines += [parcel_words.LINES[fact].format(of_parcel[fact]) for fact in said]
    return "\n".join(lines)
