"""The price of a basket, from whoever will charge it."""

import asyncio
import logging
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager

from core.context import Context
from core.egypt.places import Place
from core.store.catalogue.products import Product
from core.store.changes import NotAllowed
from core.store.pricing import basket, code_tries
from core.store.pricing.basket import Basket, CodeRefused, UnknownCode, Wanted
from core.store.sync import live_records, stale
from core.store.sync.live import StoreError
from core.store.sync.till import Cart, Till
from core.wording import discounts as words
from core.wording import live_selling

log = logging.getLogger(__name__)

PATIENCE_SECONDS = 9  # within a tool's time, so that she hears why there is no price


async def quote(
    context: Context, wanted: Sequence[Wanted], place: Place | None, code: str, phone: str | None
) -> Basket:
    """`phone` is the buyer's. Raises `NotAllowed`, which is `CodeRefused` if the code is why."""
    async with _limiting_guesses(context, code):
        priced = await _priced(context, wanted, place, code, phone)
    return priced.with_deposit(context.store.selling)


async def _priced(
    context: Context, wanted: Sequence[Wanted], place: Place | None, code: str, phone: str | None
) -> Basket:
    """Whoever prices it raises `UnknownCode` for a code that doesn't exist."""
    if (sync := context.services.sync) and (till := sync.store.till):
        lines = await context.db.read(live_records.lines_of, wanted)
        return await _from_the_store(context, till, Cart(lines, place, code, phone))
    store, today = context.store, context.today
    return await context.db.read(basket.price, wanted, place, code, phone, store, today)


async def _from_the_store(context: Context, till: Till, cart: Cart) -> Basket:
    """What it prices differently or refuses is read again, so that searches and captions agree."""

    async def read_again(doubted: Iterable[Product]) -> None:
        if ids := {product.product_id for product in doubted}:
            await context.db.write(stale.add, "product", ids, put_off=False)

    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            priced = await till.quote(cart)
    except (StoreError, TimeoutError) as error:
        log.warning("The store could not price a basket: %r", error)
        raise NotAllowed(live_selling.CANNOT_PRICE) from None
    except NotAllowed as why:
        if not isinstance(why, CodeRefused):
            await read_again(product for product, _ in cart.lines)
        raise
    prices = {item.sku: item.price for item in priced.items}
    await read_again(
        product
        for product, _ in cart.lines
        if product.available is False
        or product.price_on(context.today) != prices[product.lasting_sku or ""]
    )
    return priced


@asynccontextmanager
async def _limiting_guesses(context: Context, code: str) -> AsyncIterator[None]:
    """It writes at once, unlike an effect: the answer must wait for the count."""
    if not code or context.is_staff:
        yield
        return
    customer, is_a_guess = context.phone or context.person, False
    if not await context.db.write(code_tries.take, customer, code, context.now):
        raise CodeRefused(words.TOO_MANY_TRIES)
    try:
        yield
    except UnknownCode:
        is_a_guess = True
        raise
    finally:
        if not is_a_guess:
            await context.db.write(code_tries.give_back, customer, code)
