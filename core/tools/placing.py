"""Proposing a new order. Only a person's press places one."""

from functools import partial
from typing import Annotated

from pydantic import Field

from core import Json
from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.egypt import phones
from core.egypt.money import as_number
from core.orders.selling import placing, quotes
from core.store import orders
from core.store.changes import NotAllowed
from core.store.pricing.basket import CodeRefused
from core.store.sales import Sale
from core.tools import checkout
from core.tools.arguments import Items, Line, PlaceName
from core.tools.changes import AWAITS_A_PRESS
from core.tools.orders import ask_for_phone, last_delivery
from core.tools.prices import offers_left_out
from core.tools.shipping import sure_place

NOT_SELLING = "This store takes no orders in the chat. Give the product's link, or offer staff."
UNVERIFIED = (
    "An order needs a verified phone. A share-phone button goes out with your reply: ask them to "
    "tap it. A typed number doesn't count."
)
NEEDS_A_MOBILE = "Give the buyer's mobile number as `phone`."
ASK_WHERE = "Not offered yet. Ask for what is missing of: name, governorate, street address."
OFFER_THE_LAST = "Not offered yet. Ask if it goes to the name and address of their last order."
ASK_WITHOUT_CODE = "Not offered yet. Tell them why, and ask whether to go without it."
_SHORTEST_ADDRESS = 3


async def place_order(
    context: Context,
    items: Annotated[Items, Field(min_length=1)],
    name: Annotated[Line, Field(max_length=100), "Who receives it."] = "",
    governorate: PlaceName = "",
    address: Annotated[Line, "District, street, building and any recipient's phone."] = "",
    discount_code: Annotated[Line, Field(max_length=60)] = "",
    phone: Annotated[str, Field(max_length=40), "From staff only, and required: the buyer's."] = "",
) -> Json | WithEffect:
    """Offer a new cash-on-delivery order. Call it once you have the items, and a name and address
    that they gave or agreed to, or at once if they aren't verified. It places nothing itself, and
    returns the summary that they will be shown, or what stands in the way."""
    if not context.store.selling.enabled:
        raise ToolError(NOT_SELLING)
    if checkout.makes_the_orders(context):
        return await checkout.offer(
            context, items, name, governorate, address, discount_code, phone
        )
    buyer = _buyer(context, phone)
    if not (name and governorate and len(address) >= _SHORTEST_ADDRESS):
        return await _ask_where(context, buyer)
    place, wanted = sure_place(governorate), [each.wanted for each in items]
    try:
        basket = await quotes.quote(context, wanted, place, discount_code, buyer)
        sale = Sale(basket, name, buyer, address)
        text = await context.db.read(placing.worded, context, sale)
    except CodeRefused as why:
        # Not an error, whose figures the fact check wouldn't let the reply repeat.
        return {"code_refused": str(why), "next": ASK_WITHOUT_CODE}
    except NotAllowed as why:
        raise ToolError(f"Not offered. {why}") from None
    result = {"confirmation": text, "total": as_number(basket.total), "next": AWAITS_A_PRESS}
    result |= await offers_left_out(context)
    return WithEffect(result, partial(placing.propose, sale=sale, text=text))


def _buyer(context: Context, given: str) -> str:
    if phone := phones.mobile(given) if context.is_staff else context.phone:
        return phone
    raise ToolError(NEEDS_A_MOBILE) if context.is_staff else ToolError(UNVERIFIED, ask_for_phone)


async def _ask_where(context: Context, phone: str) -> Json:
    theirs = await context.db.read(orders.owned_by, orders.Viewer(phone=phone), 5)
    last = last_delivery(theirs, phone)
    return {"last_delivery": last, "next": OFFER_THE_LAST} if last else {"next": ASK_WHERE}
