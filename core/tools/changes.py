"""Proposing a change to an order. Only a person's press carries one out."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated

from pydantic import Field
from sqlalchemy import Connection

from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.orders import approvals, change_text, order_changes
from core.store import change_rules, changes, item_changes, lines
from core.store.changes import AlreadyShipped, Cancel, Change, NotAllowed, Other, Return
from core.store.order import WITH_COURIER, Order, Status
from core.tools.arguments import Bought, Items, Line, OrderId, PlaceName
from core.tools.orders import visible_order
from core.tools.shipping import NO_RATE, sure_place

AWAITS_A_PRESS = (
    "Nothing has changed yet. The confirmation goes out under your reply, with the details and its "
    "buttons. Lead into it in a few words: don't repeat it, mention a button or say it is done."
)
WITH_THE_COURIER = (
    "The order is with the courier, so its items can't be changed now. Once it is delivered, this "
    "tool offers an exchange. If it has in fact arrived, or they can't wait, call "
    "request_order_change."
)
_ASK_STAFF = "request_order_change asks staff for it."
_OFFER_STAFF = (
    "Say why, and offer staff: only they can make an exception, or amend or withdraw a request "
    "that they have."
)
_DECISION_FOLLOWS = " Once it is pressed, the system tells them of staff's decision here."
_WORTH_IS_UNSEEN = " It doesn't show the worth, which you may give as depending on staff."
NO_SWAP = (
    "The order was delivered, so only an exchange is possible, with both `remove` and `add`. "
    "For money back, call request_return. More pieces are a new order."
)

Reason = Annotated[
    Line, "If they gave one. They read it too, so «المقاس صغير», never «العميلة بتقول»."
]
Defective = Annotated[bool, "True if faulty or not what was ordered."]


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
        if change := change_rules.new_address(tx, order, place, address):
            return change
        raise ToolError(NO_RATE)

    return await _propose(context, order_id, priced)


async def change_items(
    context: Context,
    order_id: OrderId,
    add: Items = (),
    remove: Annotated[tuple[Bought, ...], Field(max_length=20)] = (),
    defective: Defective = False,
) -> WithEffect:
    """Offer to add, remove or swap items before an order ships, or to exchange them after
    delivery. Call it once with the whole change: another size or colour is one `remove` and one
    `add`, and removing everything is cancel_order. It changes nothing itself, and returns the
    confirmation that they will be shown, with the new total or the difference and fee where those
    are known, or an error with the rule that forbids it."""
    if not (add or remove):
        raise ToolError("Give something to add or to remove.")
    wanted = [each.wanted for each in add]

    def priced(tx: Connection, order: Order) -> Change:
        if order.status in WITH_COURIER:
            raise ToolError(WITH_THE_COURIER)
        if order.status != Status.DELIVERED:
            change_rules.check_not_shipped(order)
            going = _pieces(order, remove, earlier=[])
            return item_changes.new_items(tx, order, wanted, going, context.today)
        if not (add and remove):
            raise ToolError(NO_SWAP)
        earlier = _earlier(tx, order)
        going = _pieces(order, remove, earlier)
        change = item_changes.exchange(tx, order, wanted, going, context.today)
        change = replace(change, defective=defective)
        return item_changes.with_fee(change, context.store.returns, earlier)

    return await _propose(context, order_id, priced)


async def request_return(
    context: Context,
    order_id: OrderId,
    items: Annotated[
        tuple[Bought | Line, ...],
        Field(max_length=20),
        "What goes back. A name alone is all its pieces, and an empty list is the whole order.",
    ] = (),
    defective: Defective = False,
    reason: Reason = "",
) -> WithEffect:
    """Offer to ask staff for a return of some or all of a delivered order. Call it when the
    customer wants their money back for something; a defect has a longer time limit. It requests
    nothing itself, and returns the confirmation that they will be shown, or an error with the
    rule that forbids it."""
    named = [Bought(item=each) if isinstance(each, str) else each for each in items if each]

    def counted(tx: Connection, order: Order) -> Change:
        earlier = _earlier(tx, order)
        going = _pieces(order, named, earlier) if named else changes.still_hers(order, earlier)
        is_counted = order.items or any(each.quantity for each in named)
        return Return(tuple(going), defective, reason, tuple(going.values()) if is_counted else ())

    return await _propose(context, order_id, counted)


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
    """Offer to ask staff for a change that no other tool covers. Call it for another phone
    number, a new delivery attempt, cancelling or changing an order that has shipped, or an item
    that search_products doesn't list. It requests nothing itself, and returns the confirmation
    that they will be shown."""
    return await _propose(context, order_id, lambda tx, order: Other(details))


async def _propose(
    context: Context, order_id: str, build: Callable[[Connection, Order], Change]
) -> WithEffect:

    def checked(tx: Connection) -> tuple[Order, Change]:
        order = visible_order(tx, context, order_id)
        try:
            change = build(tx, order)
            order_changes.check(tx, context, order, change)
        except NotAllowed as why:
            refusal = f"The store's rules don't allow it: {why} {_instead(context, order, why)}"
            raise ToolError(refusal.strip()) from None
        return order, change

    order, change = await context.db.read(checked)
    waits = order_changes.waits_for_staff(context, order, change)
    result = {
        "order_id": order.number,
        "confirmation": change_text.to_confirm(order, change, context.store),
        "staff_must_approve": waits,
        "next": AWAITS_A_PRESS + (_DECISION_FOLLOWS if waits else ""),
    }
    if isinstance(change, Return) and (worth := change_text.returned(order, change)):
        result |= {"worth_if_staff_agree": worth, "next": f"{result['next']}{_WORTH_IS_UNSEEN}"}
    return WithEffect(result, partial(order_changes.propose, order=order, change=change))


def _instead(context: Context, order: Order, why: NotAllowed) -> str:
    if isinstance(why, AlreadyShipped) and order.status in WITH_COURIER:
        return _ASK_STAFF
    return "" if context.is_staff else _OFFER_STAFF


def _earlier(tx: Connection, order: Order) -> list[Change]:
    return [each.change for each in approvals.standing(tx, order)]


def _pieces(order: Order, named: Sequence[Bought], earlier: Sequence[Change]) -> Counter[str]:
    """With no quantity, all that she still has. Of none left, one, which the rules then refuse."""
    bought, left = changes.still_hers(order, []), changes.still_hers(order, earlier)
    going: Counter[str] = Counter()
    for each in named:
        if not (products := lines.named(bought, each.item) if bought else [each.item]):
            listed = "; ".join(f"{count} × {product}" for product, count in bought.items())
            raise ToolError(f"Name each item as the order does: {listed}.")
        for product in products:
            going[product] = going[product] + each.quantity if each.quantity else left[product] or 1
    return going
