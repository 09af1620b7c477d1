"""What the selling tools do where only the platform's own checkout can price and make an order."""

from collections.abc import Sequence
from decimal import Decimal

from core import Json
from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.egypt import phones
from core.egypt.money import as_number
from core.mailbox.messages import Outgoing
from core.store.catalogue.products import Product
from core.store.changes import NotAllowed
from core.store.pricing import basket
from core.store.pricing.basket import Wanted
from core.store.sync import live_records
from core.store.sync.till import Cart
from core.tools.arguments import Items
from core.tools.shipping import sure_place
from core.wording import live_selling as words

_ONLY_THERE = (
    "Only the site's checkout knows shipping, discounts, tax and the total. Give no total, and "
    "don't say whether a code works."
)
_OFFER_THE_LINK = "place_order sends a link to it."
_LINK_FOLLOWS = (
    "A link to that checkout follows your reply. No order exists until they finish it there, so "
    "don't say that one is placed."
)


def makes_the_orders(context: Context) -> bool:
    return context.services.sync is not None and context.services.sync.store.till is None


async def price(context: Context, wanted: Sequence[Wanted]) -> Json:
    lines = [(p.label, n, p.price_on(context.today)) for p, n in await _lines(context, wanted)]
    return {
        "items": [
            {"product": label, "quantity": pieces, "price": as_number(each)}
            for label, pieces, each in lines
        ],
        "goods": as_number(sum((pieces * each for _, pieces, each in lines), Decimal())),
        "next": f"{_ONLY_THERE} {_OFFER_THE_LINK}",
    }


async def offer(
    context: Context, items: Items, name: str, governorate: str, address: str, code: str, phone: str
) -> WithEffect:
    """With whatever details there are, since the checkout asks for the rest. Code sends the link,
    which is too long for a model to copy."""
    assert context.services.sync is not None
    lines = await _lines(context, [each.wanted for each in items])
    place = sure_place(governorate) if governorate else None
    buyer = phones.mobile(phone) if context.is_staff else context.phone
    link = context.services.sync.store.checkout_link(Cart(lines, place, code, buyer, name, address))
    listed = (words.CHECKOUT_LINE.format(quantity=n, product=each.label) for each, n in lines)
    message = Outgoing(words.CHECKOUT.format(items="\n".join(listed), link=link))
    result = {"order_placed": False, "next": f"{_ONLY_THERE} {_LINK_FOLLOWS}"}
    return WithEffect(result, lambda *_: [message])


async def _lines(context: Context, wanted: Sequence[Wanted]) -> list[tuple[Product, int]]:
    try:
        await context.db.read(basket.on_sale, wanted)
        return await context.db.read(live_records.lines_of, wanted)
    except NotAllowed as why:
        raise ToolError(str(why)) from None
