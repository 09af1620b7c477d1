"""The price of a basket, from whoever will charge it."""

from collections.abc import Sequence

from core.context import Context
from core.egypt.places import Place
from core.store import basket
from core.store.basket import Basket, Wanted


async def quote(
    context: Context, wanted: Sequence[Wanted], place: Place | None, code: str, phone: str | None
) -> Basket:
    """`phone` is the buyer's. Raises `NotAllowed`."""
    store, today = context.store, context.today
    return await context.db.read(basket.price, wanted, place, code, phone, store, today)
