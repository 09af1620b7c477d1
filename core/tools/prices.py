"""The price of a basket."""

from typing import Annotated

from pydantic import Field

from core import Json
from core.agent.toolbox import ToolError
from core.context import Context
from core.egypt.money import as_number
from core.orders.selling import quotes
from core.store import shipping
from core.store.changes import NotAllowed
from core.store.pricing import written_offers
from core.store.pricing.basket import Basket, CodeRefused
from core.tools import checkout
from core.tools.arguments import Items, Line, PlaceName
from core.tools.shipping import sure_place

_MOST_TITLES = 10
_NO_SHIPPING = "The total is without shipping, which needs a governorate."
_ONLY_WRITTEN = (
    "This price leaves out what the policies with these titles promise: {titles}. If one would "
    "apply, say that staff must add it, and hand over to order with it."
)
_BELOW_FREE = "Shipping is charged since the discount takes the goods below its free_from: say so."
_IF_FIRST = "The discount holds only if this is the buyer's first order: say so."


async def price_basket(
    context: Context,
    items: Annotated[Items, Field(min_length=1)],
    governorate: PlaceName = "",
    discount_code: Annotated[Line, "Only one that they gave or a policy names. Never guess."] = "",
) -> Json:
    """Price a new order. Call it for a total when a code or an offer may apply, but not before
    place_order or change_items, which give their own. It orders nothing, and returns the goods,
    discount, shipping, total and any deposit, which is part of the total. A refused code is left
    out, with the reason."""
    wanted = [each.wanted for each in items]
    if checkout.makes_the_orders(context):
        return await checkout.price(context, wanted)
    place = sure_place(governorate) if governorate else None
    phone, refusal = None if context.is_staff else context.phone, {}
    try:
        try:
            basket = await quotes.quote(context, wanted, place, discount_code, phone)
        except CodeRefused as why:
            basket = await quotes.quote(context, wanted, place, "", phone)
            refusal = {"code_refused": str(why)}
    except NotAllowed as why:
        raise ToolError(str(why)) from None
    notes = [_NO_SHIPPING] if basket.shipping is None else []
    notes += [_IF_FIRST] if not phone and any(d.first_order_only for d in basket.discounts) else []
    if place and basket.discount and basket.shipping and not context.services.sync:
        rate = await context.db.read(shipping.rate_for, place)
        notes += [_BELOW_FREE] if rate and not rate.fee_for(basket.goods) else []
    advice = {"next": " ".join(notes)} if notes else {}
    return _view(basket) | refusal | await offers_left_out(context) | advice


async def offers_left_out(context: Context) -> Json:
    """For beside a price. A live store's own offers are not known here."""
    if context.services.sync:
        return {}
    written = await context.db.read(written_offers.unconfirmed, context.today)
    titles = "; ".join(each.title for each in written[:_MOST_TITLES])
    return {"left_out": _ONLY_WRITTEN.format(titles=titles)} if written else {}


def _view(basket: Basket) -> Json:
    lines = [
        {"product": item.product, "quantity": item.quantity, "price": as_number(item.price)}
        for item in basket.items
        if item.price is not None
    ]
    amounts = {
        "goods": basket.goods,
        "discount": basket.discount,
        "goods_total": basket.goods - basket.discount if basket.discount else None,
        "shipping": basket.shipping,
        "tax": basket.tax or None,
        "total": basket.total,
        "deposit": basket.deposit,
        "cash_due": basket.deposit and basket.total - basket.deposit,
    }
    view: Json = {name: as_number(each) for name, each in amounts.items() if each is not None}
    return {"items": lines} | view | ({"offer": basket.offer} if basket.offer else {})
