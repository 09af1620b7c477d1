"""Proposing a change to an order. Only a person's press carries one out."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection

from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.egypt.arabic import normalise
from core.orders import change_text, order_changes
from core.store import changes
from core.store.changes import Cancel, Change, NotAllowed, Other, Return
from core.store.order import Order
from core.tools.arguments import Line, OrderId, PlaceName
from core.tools.orders import visible_order
from core.tools.shipping import NO_RATE, sure_place

AWAITS_A_PRESS = (
    "Nothing has changed yet. The confirmation goes out under your reply, with the details and its "
    "buttons. Lead into it in a few words: don't repeat it, mention a button or say it is done."
)

Reason = Annotated[
    Line, "If they gave one. They read it too, so «المقاس صغير», never «العميلة بتقول»."
]


async def cancel_order(context: Context, order_id: OrderId, reason: Reason = "") -> WithEffect:
    """Offer to cancel an order that hasn't shipped. Call it as soon as they ask, without asking
    if they are sure: the buttons do that. It cancels nothing itself, and returns the
    confirmation that they will be shown, or an error with the rule that forbids it."""
    return await _propose(context, order_id, lambda tx, order: Cancel(reason))


async def change_address(
    context: Context,
    order_id: OrderId,
    governorate: PlaceName,
    address: Annotated[Line, Field(min_length=3), "District, street and building, as given."],
) -> WithEffect:
    """Offer to send an order that hasn't shipped to another address. Call it once you have the
    governorate and a street address. It changes nothing itself, and returns the confirmation that
    they will be shown, with the new fee and total, or an error with the rule that forbids it."""
    place = sure_place(governorate)

    def priced(tx: Connection, order: Order) -> Change:
        if change := changes.new_address(tx, order, place, address):
            return change
        raise ToolError(NO_RATE)

    return await _propose(context, order_id, priced)


async def request_return(
    context: Context,
    order_id: OrderId,
    items: Annotated[
        tuple[Line, ...],
        Field(max_length=20),
        "The products' names in the order. Empty for all. For fewer pieces of a product than were "
        "bought, say how many in `reason`.",
    ] = (),
    defective: Annotated[bool, "True if faulty or not what was ordered."] = False,
    reason: Reason = "",
) -> WithEffect:
    """Offer to ask staff for a return of some or all of a delivered order. Call it when the
    customer wants their money back for something; a defect has a longer time limit. It requests
    nothing itself, and returns the confirmation that they will be shown, or an error with the
    rule that forbids it."""
    return await _propose(
        context, order_id, lambda tx, order: Return(_named(order, items), defective, reason)
    )


async def request_order_change(
    context: Context,
    order_id: OrderId,
    details: Annotated[
        Line,
        Field(min_length=3),
        "The change itself, in Egyptian Arabic. They read it too, so «مقاس 34 بدل 32», never "
        "«العميل عايز».",
    ],
) -> WithEffect:
    """Offer to ask staff for a change that no other tool covers. Call it for other items or
    sizes, an exchange, another phone number, a new delivery attempt, or cancelling or
    readdressing after shipping. It requests nothing itself, and returns the confirmation that
    they will be shown."""
    return await _propose(context, order_id, lambda tx, order: Other(details))


async def _propose(
    context: Context, order_id: str, build: Callable[[Connection, Order], Change]
) -> WithEffect:

    def checked(tx: Connection) -> tuple[Order, Change]:
        order = visible_order(tx, context, order_id)
        change = build(tx, order)
        order_changes.check(tx, context, order, change)
        return order, change

    try:
        order, change = await context.db.read(checked)
    except NotAllowed as why:
        raise ToolError(f"The store's rules don't allow it: {why}") from None
    result = {
        "order_id": order.number,
        "confirmation": change_text.asked(order, change),
        "staff_must_approve": order_changes.waits_for_staff(context, order, change),
        "next": AWAITS_A_PRESS,
    }
    return WithEffect(result, partial(order_changes.propose, order=order, change=change))


def _named(order: Order, names: tuple[str, ...]) -> tuple[str, ...]:
    products = list(dict.fromkeys(item.product for item in order.items))
    chosen = []
    for name in names if products else ():
        exact = [product for product in products if normalise(product) == normalise(name)]
        fits = exact or [product for product in products if normalise(name) in normalise(product)]
        if len(fits) != 1:
            raise ToolError(f"Name each item as the order does: {'; '.join(products)}.")
        chosen += fits
    return tuple(dict.fromkeys(chosen or products or names))
