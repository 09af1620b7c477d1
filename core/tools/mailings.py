"""Writing to customers, for approvers."""

from typing import Annotated

from pydantic import Field, StringConstraints
from sqlalchemy import Connection

from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.egypt import phones
from core.mailbox import conversations
from core.mailbox.messages import Outgoing
from core.orders import recipients
from core.orders.mailings import MOST_ORDERS, MessageCustomers
from core.orders.recipients import Outcome
from core.store import orders
from core.store.listing import Stage
from core.store.order import key_of
from core.tools.arguments import OrderStage
from core.tools.changes import AWAITS_A_PRESS
from core.tools.desk import record_disclosures


async def message_customers(
    context: Context,
    text: Annotated[
        str,
        StringConstraints(strip_whitespace=True, min_length=1, max_length=1000),
        "Exactly what they will read: plain, polite Egyptian Arabic that suits a woman or a man.",
    ],
    order_ids: Annotated[
        tuple[Annotated[str, Field(max_length=40)], ...], Field(max_length=50)
    ] = (),
    status: OrderStage = None,
    phone: Annotated[str, Field(max_length=40), "One customer's, in place of orders."] = "",
) -> WithEffect:
    """Offer to send one message to the customers of these orders, of all orders in a status, or
    with a phone. Call it only when an approver asks you to tell customers something. It sends
    nothing itself: they are shown the text and how many it will reach, with two buttons, and
    later hear who wasn't reached. In `will_not`, no_chat never shared that phone with the bot."""
    if not context.is_approver:
        raise ToolError("Only an approver can message customers. Anyone can use open_case.")
    if bool(phone) == bool(order_ids or status):
        raise ToolError("Say who it is for: order_ids or status, or else a phone alone.")

    def read(tx: Connection) -> WithEffect:
        named: list[str] = []
        if phone:
            message = MessageCustomers(text, phone=_mobile(phone))
        else:
            keys, named = _chosen(tx, order_ids, status)
            message = MessageCustomers(text, keys, status)
        everyone = message.recipients(tx)
        counts = {why.value: len(group) for why, group in recipients.by_outcome(everyone).items()}
        if not (reached := counts.pop(Outcome.PENDING, 0)):
            raise ToolError(
                f"It would reach nobody: {counts}. no_chat never shared that phone with the bot, "
                "and stopped asked for no notices."
            )
        # Only a confirmation by phone shows anything of a customer's but an order's number.
        shown = [conversations.load(tx, r.conversation_id or 0) for r in everyone] if phone else []

        def propose(tx: Connection, context: Context) -> list[Outgoing]:
            record_disclosures(tx, context, shown)
            return message.propose(tx, context, named)

        result = {"will_reach": reached, "will_not": counts, "next": AWAITS_A_PRESS}
        return WithEffect(result, propose)

    return await context.db.read(read)


def _mobile(typed: str) -> str:
    if phone := phones.mobile(typed):
        return phone
    raise ToolError("That is not a mobile number.")


def _chosen(
    tx: Connection, numbers: tuple[str, ...], status: Stage | None
) -> tuple[tuple[str, ...], list[str]]:
    """The keys of the orders that fit, and the numbers of those among them that were named."""
    found = orders.by_keys(tx, [key_of(number) for number in numbers])
    if unknown := [number for number in numbers if key_of(number) not in found]:
        raise ToolError(f"No order has these numbers: {', '.join(unknown)}.")
    keys = recipients.matching(tx, list(found), status, MOST_ORDERS + 1)
    if not keys:
        raise ToolError("No such order has that status.")
    if len(keys) > MOST_ORDERS:
        raise ToolError(f"One message covers at most {MOST_ORDERS} orders, and more than that fit.")
    return tuple(keys), [order.number for key, order in found.items() if key in keys]
