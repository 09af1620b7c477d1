"""The price of a basket, from whoever will charge it."""

import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from core.context import Context
from core.egypt.places import Place
from core.store import basket, code_tries
from core.store.basket import Basket, CodeRefused, UnknownCode, Wanted
from core.store.changes import NotAllowed
from core.store.sync import live_records
from core.store.sync.live import StoreError
from core.store.sync.till import Cart
from core.wording import discounts as words
from core.wording import live_selling

log = logging.getLogger(__name__)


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
        try:
            return await till.quote(Cart(lines, place, code, phone))
        except StoreError as error:
            log.warning("The store could not price a basket: %s", error)
            raise NotAllowed(live_selling.CANNOT_PRICE) from None
    store, today = context.store, context.today
    return await context.db.read(basket.price, wanted, place, code, phone, store, today)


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
