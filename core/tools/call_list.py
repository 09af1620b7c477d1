"""Confirming cash orders, and the list of those that somebody has to phone about."""

from functools import partial
from urllib.parse import quote

from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.egypt import phones
from core.mailbox.messages import Outgoing
from core.orders import cash_asking, cash_orders
from core.orders.cash_asking import Asking
from core.store.order import Order
from core.store.sync.notices import awaits_confirmation
from core.tools.arguments import OrderId
from core.tools.changes import AWAITS_A_PRESS
from core.tools.orders import visible_order
from core.wording import notices as words
from core.wording.customer import THE_STORE

_MOST = 30


async def confirm_order(context: Context, order_id: OrderId) -> WithEffect:
    """Offer the button that confirms a new cash-on-delivery order. Call it when a customer says
    that they confirm an order that has a number, or staff say that she confirmed by phone. It
    confirms nothing itself, and gives an error for an order that needs no confirming."""
    order = await context.db.read(visible_order, context, order_id)
    if not awaits_confirmation(order):
        raise ToolError(f"Only a new, unpaid order needs confirming. {order.headline}")
    if await context.db.read(cash_orders.is_confirmed, order):
        raise ToolError("It is confirmed already, and there is nothing more to do. Say so.")
    result = {"order_id": order.number, "next": AWAITS_A_PRESS}
    if context.is_staff:
        return WithEffect(result, cash_orders.ConfirmedByPhone(order.number).propose)
    return WithEffect(result, partial(cash_orders.ask, candidates=[order]))


async def call_list(context: Context) -> WithEffect:
    """List the new cash-on-delivery orders that nobody has confirmed. Call it when staff ask whom
    to phone or for the call list. It returns up to 30 order numbers, oldest first. The list itself
    follows your reply, with each phone, what came of asking by message, and a link that invites
    the customer to the bot, so don't repeat it."""
    waiting = await context.db.read(cash_orders.unconfirmed, context, _MOST + 1)
    link = await context.services.start_link(cash_orders.INVITED) if waiting else None
    went = await context.db.read(cash_asking.how_it_went, waiting)
    store = context.store.name or THE_STORE
    # Sent by code: the model would take minutes to copy thirty such links, and might slip.
    lines = [_line(order, went[order.key], store, link) for order in waiting[:_MOST]]
    say = [Outgoing("\n\n".join(lines), markdown=True)] if lines else []
    result = {"orders": [order.number for order in waiting[:_MOST]], "more": len(waiting) > _MOST}
    return WithEffect(result, lambda *_: say)


def _line(order: Order, went: Asking, store: str, link: str | None) -> str:
    phone = order.phone or ""
    sentence = words.INVITATION if link else words.INVITATION_WITHOUT_BOT
    invitation = quote(sentence.format(store=store, order=order.number, link=link), safe="")
    by_hand = words.INVITE_BY_HAND.format(digits=phone.removeprefix("+"), text=invitation)
    # The key, unlike the number as it was typed, holds nothing that Markdown would read.
    facts = [order.key, phones.dialled(phone), words.HOW_ASKING_WENT[went]]
    return " · ".join(facts if went == Asking.WRONG_PHONE else [*facts, by_hand])
