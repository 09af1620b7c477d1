"""The way of a new order: summed up, confirmed by a press, then placed or sent to staff."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from core import confirmations
from core.confirmations import Proposal
from core.context import Context, Response, reply
from core.egypt.money import as_number
from core.mailbox import inbox
from core.mailbox.messages import Outgoing, Quote
from core.orders import approvals, cash_orders, change_text
from core.orders.selling import large_orders, sale_text
from core.orders.selling.large_orders import SaleApproved
from core.store import edits, sales
from core.store.changes import NotAllowed
from core.store.order import Order
from core.store.pricing import basket, written_offers
from core.store.pricing.basket import CodeRefused
from core.store.sales import LiveSale, Sale
from core.store.sync import notices
from core.store.sync.merge_outcome import Move
from core.support import support_channel
from core.wording import placing as words


@dataclass(frozen=True)
class PlaceOrder(Proposal, tag="place_order"):
    sale: Sale
    shown: str  # its confirmation's text

    def carry_out(self, tx: Connection, context: Context) -> Response:
        """Only if it would still be worded as it was shown."""
        edits.lock_lists(tx)  # so that prices, stock and limits hold until it is placed
        try:
            sale, why = _nearest(tx, context, self.sale)
            if (text := worded(tx, context, sale)) != self.shown:
                moved = Outgoing("\n".join([*why, words.MOVED]))
                return Response([moved, *propose(tx, context, sale, text)])
            if large_orders.must_wait(context, sale):
                return large_orders.ask(tx, context, sale)
            return _place(tx, context, sale, shown=text)
        except NotAllowed as why:
            return reply(words.CANNOT.format(why=why))


def place_approved(tx: Connection, context: Context, approved: SaleApproved) -> Response:
    """Days may have passed, and she is charged nothing but the total that she agreed to."""
    context = replace(context, sender=approved.asker)
    edits.lock_lists(tx)
    try:
        sale = repriced(tx, context, approved.sale)
        _check(context, sale, sales.open_on(tx, sale.phone))
        if sale_text.summary(sale) != sale_text.summary(approved.sale):
            raise NotAllowed(words.PRICE_MOVED.format(amount=as_number(sale.basket.total)))
        return _place(tx, context, sale, approved.approval_id)
    except NotAllowed as why:
        return refused(tx, context, approved.approval_id, str(why))


def refused(tx: Connection, context: Context, approval_id: int | None, why: str) -> Response:
    approvals.not_carried_out(tx, context, approval_id, why)
    return reply(words.CANNOT.format(why=why))


def _place(
    tx: Connection, context: Context, sale: Sale, approval_id: int | None = None, shown: str = ""
) -> Response:
    asker = approvals.asker(context)
    if context.services.sync:
        agreed = LiveSale(sale, secrets.token_hex(8), asker, approval_id, shown=shown)
        inbox.post(tx, context.conversation.id, agreed, context.now, sender_id=context.sender.id)
        return Response()
    return reply(placed(tx, context, sales.book(tx, sale, context.now), sale, asker))


def worded(tx: Connection, context: Context, sale: Sale) -> str:
    """The text of its confirmation. Raises `NotAllowed`."""
    theirs = sales.open_on(tx, sale.phone)
    _check(context, sale, theirs)
    if waits := large_orders.must_wait(context, sale):
        large_orders.check(tx, context, sale)
    question = change_text.question(needs_approval=waits, to_staff=context.is_staff)
    twins = [words.REPEATS.format(order=order.number) for order in theirs if sale.repeats(order)]
    written = [] if context.services.sync else written_offers.expected_by_all(tx, context.today)
    left_out = [words.OFFER_LEFT_OUT.format(names="»، «".join(written[:3]))] if written else []
    return "\n".join([words.TITLE, sale_text.summary(sale), *left_out, *twins[-1:], question])


def _check(context: Context, sale: Sale, theirs: Sequence[Order]) -> None:
    rules = context.store.selling
    if not rules.enabled:
        raise NotAllowed(words.NOT_SELLING)
    if not context.is_staff and sale.phone != context.phone:
        raise NotAllowed(words.PHONE_CHANGED)
    unpaid = [order.number for order in theirs if not order.paid]
    if not context.is_staff and len(unpaid) >= rules.most_open_orders:
        raise NotAllowed(words.TOO_MANY_OPEN.format(orders="، ".join(unpaid)))


def propose(tx: Connection, context: Context, sale: Sale, text: str) -> list[Outgoing]:
    """Within a turn, a second basket for one buyer corrects the first."""
    return confirmations.draft(tx, context, f"sale:{sale.phone}", text, PlaceOrder(sale, text))


def repriced(tx: Connection, context: Context, sale: Sale) -> Sale:
    """By the store's own tables, as they are now. Raises `NotAllowed`."""
    if context.services.sync:  # which prices it again itself, as it places it
        return sale
    was, place = sale.basket, sale.basket.destination
    now = basket.price(tx, was.wanted, place, was.code, sale.phone, context.store, context.today)
    return replace(sale, basket=now)


def _nearest(tx: Connection, context: Context, sale: Sale) -> tuple[Sale, list[str]]:
    """Without the pieces or the code that can no longer be had, and why. Raises `NotAllowed`."""
    was = sale.basket
    try:
        return repriced(tx, context, sale), []
    except NotAllowed as why:
        if isinstance(why, CodeRefused):
            less = replace(was, code="")
        else:
            less = replace(was, items=basket.still_on_sale(tx, was.items))
        if less == was or not less.items:
            raise
        nearest, more = _nearest(tx, context, replace(sale, basket=less))
        return nearest, [str(why), *more]


def placed(tx: Connection, context: Context, order: Order, sale: Sale, asker: Quote) -> str:
    """All that follows a stored order, wherever it was made. Returns the words for its asker."""
    sales.record(tx, order, sale.basket, context.now)
    support_channel.post(tx, context, sale_text.staff_card(order, sale.basket, asker))
    news = sale_text.announcement(order, sale.basket.deposit)
    if context.is_staff:  # the buyer has pressed nothing, so she is asked as for any cash order
        notices.spread(tx, [Move(order, was=None)], context.now)
        return news
    cash_orders.mark_confirmed(tx, order, context.now)
    return f"{news}\n{sale_text.how_to_pay(context.store)}" if sale.basket.deposit else news
