"""Staff's edits to the shop's book. Each call adds to the turn's confirmation."""

import re
from dataclasses import replace
from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, Field
from sqlalchemy import Connection

from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.egypt import places
from core.egypt.arabic import normalise, visible, western_digits
from core.egypt.money import as_number, rounded
from core.mailbox.messages import Outgoing
from core.orders import edit_batch
from core.orders.edit_batch import EditBatch
from core.store.edits import move_is_money
from core.store.order import Setback, Status
from core.store.shipping import ELSEWHERE
from core.store.updates import EVERYWHERE, OrderUpdate, ProductUpdate, RateUpdate
from core.tools.arguments import Line, Moment, OrderId, PlaceName, Pounds
from core.tools.orders import visible_order
from core.tools.shipping import sure_place
from core.wording import edits as words

_ADDED = (
    "Nothing has changed yet. This joins the turn's other edits in one confirmation under your "
    "reply, and money in one of its own. Lead into it in a few words and name anything that was "
    "refused: don't repeat it, mention a button or say it is done."
)
POLICIES_TOO = " Only if a policy quotes the old figure, say that it doesn't change by itself."


# A customer reads these two, and a message to her needs an approver.
def _code(tracking: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9#/_ -]{0,40}", code := western_digits(tracking)):
        raise ValueError("give only the waybill's number")
    return code


def _couriers_name(name: str) -> str:
    if len(name) > 30 or re.search(r"\d{4}|/", name):
        raise ValueError("give only the courier's name")
    return name


def _tidied(details: str) -> str:
    """As a sheet would give them, and with nothing that a confirmation can't show."""
    lines = (" ".join(line.split()) for line in visible(details).splitlines())
    return "\n".join(filter(None, lines))


_Amount = Annotated[Pounds, AfterValidator(rounded)]
_Details = Annotated[str, Field(max_length=1_500), AfterValidator(_tidied)]
_Stage = Literal[
    "new", "confirmed", "shipped", "out_for_delivery", "delivery_failed", "delivered", "cancelled",
    "returned", "postponed", "no_answer", "refused",
]  # fmt: skip
_STAGES: dict[str, Status | Setback] = {each: each for kind in (Status, Setback) for each in kind}


async def update_order(
    context: Context,
    order_id: OrderId,
    status: _Stage | None = None,
    tracking: Annotated[Line, AfterValidator(_code)] | None = None,
    courier: Annotated[Line, AfterValidator(_couriers_name)] | None = None,
    expected: Annotated[Moment | None, "The day it should arrive, in ISO 8601."] = None,
    amount_paid: Annotated[_Amount | None, "All that was paid so far, in pounds."] = None,
    paid_in_full: Annotated[bool, "If they say it is paid and name no amount."] = False,
    note: Annotated[Line | None, "Added to the notes that only staff see."] = None,
) -> WithEffect:
    """Offer to record what staff tell you about an order. Call it once for each order, with only
    what they said. It changes nothing itself: they confirm the turn's edits together. A
    payment needs an approver."""
    order = await context.db.read(visible_order, context, order_id)
    if paid_in_full:
        if order.total is None:
            raise ToolError("Its total is not known. Ask how much was paid.")
        if amount_paid not in (None, order.total):
            raise ToolError(f"Its total is {as_number(order.total)}. Ask how much was paid.")
        amount_paid = order.total
    stage = _STAGES[status] if status else None
    rest = OrderUpdate(order.key, stage, tracking, courier, expected, note=note)
    money = OrderUpdate(order.key, amount_paid=amount_paid)
    if move_is_money(order, stage):
        rest, money = replace(rest, status=None), replace(money, status=stage)
    if order.parcel_state and tracking and move_is_money(order, Status.SHIPPED):  # it is sent again
        rest, money = replace(rest, tracking=None), replace(money, tracking=tracking)
    if money != OrderUpdate(order.key) and rest == OrderUpdate(order.key, note=note):
        rest, money = replace(rest, note=None), replace(money, note=note)  # it is about the money
    parts = ((False, rest), (True, money))
    return await _offer(
        context, [EditBatch(m, orders=(u,)) for m, u in parts if u != OrderUpdate(order.key)]
    )


async def update_product(
    context: Context,
    sku: Annotated[Line, "A variant's, from search_products. For a new one, its code or empty."],
    price: Annotated[_Amount | None, "The regular one, in pounds."] = None,
    sale_price: Annotated[_Amount | None, "0 ends a sale."] = None,
    sale_until: Annotated[date | None, "The sale's last day."] = None,
    stock: Annotated[int | None, Field(ge=0, lt=10**9), "All there is now. 0 is sold out."] = None,
    details: Annotated[_Details | None, "For customers, in place of all the old details."] = None,
    category: Line | None = None,
    name: Annotated[Line | None, "Only to add a new product or variant, with its price."] = None,
    variant: Annotated[Line | None, "The new one's colour or size."] = None,
) -> WithEffect:
    """Offer to change a product's price, sale, stock or details, or to add a product. Search for it
    first, then call this once for each variant, with only what staff said. It changes nothing
    itself: they confirm the turn's edits together. All but stock needs an approver."""
    if price == 0:
        raise ToolError("A price must be above 0.")
    money = ProductUpdate(sku, price=price, sale_price=sale_price, sale_until=sale_until)
    rest = ProductUpdate(sku, stock=stock, details=details, category=category)
    if name:
        new = replace(money, name=name, variant=variant, stock=stock)
        return await _offer(
            context, [EditBatch(True, products=(replace(new, details=details, category=category),))]
        )
    parts = ((False, rest), (True, money))
    return await _offer(
        context, [EditBatch(m, products=(u,)) for m, u in parts if u != ProductUpdate(sku)]
    )


async def set_shipping(
    context: Context,
    place: Annotated[
        PlaceName,
        'One place, a region such as الصعيد, "everywhere", or "elsewhere" for all with no fee of '
        "their own.",
    ],
    fee: Annotated[_Amount | None, "In pounds."] = None,
    free_from: Annotated[
        _Amount | None, "The goods' price from which shipping is free. 0 ends that."
    ] = None,
) -> WithEffect:
    """Offer to set a shipping fee, or the amount from which shipping is free. Call it once for each
    place or region, with only what staff said. It changes nothing itself: an approver confirms
    the turn's edits together."""
    asked = EditBatch(True, rates=(RateUpdate(_keys(place), fee, free_from),))
    return await _offer(context, [] if fee is None and free_from is None else [asked], POLICIES_TOO)


def _keys(place: str) -> tuple[str, ...]:
    for key, names in ((EVERYWHERE, words.EVERYWHERE), (ELSEWHERE, words.ELSEWHERE)):
        if normalise(place) in map(normalise, names):
            return (key,)
    return tuple(each.key for each in places.covered_by(place) or [sure_place(place)])


async def _offer(context: Context, parts: list[EditBatch], advice: str = "") -> WithEffect:
    """The rules are checked in the effect, which alone sees the step's other calls."""
    if not parts:
        raise ToolError("Give at least one thing to change.")

    def propose(tx: Connection, context: Context) -> list[Outgoing]:
        return edit_batch.propose(tx, context, *parts)

    added = await context.db.read(edit_batch.preview, context, parts)
    return WithEffect({"confirmation": added, "next": _ADDED + advice}, propose)
