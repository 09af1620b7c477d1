"""Buying in the chat from a shop with no platform. The Arabic is model-written."""

import asyncio

from core.store.catalogue import products
from core.wording import placing as words
from tests.core.steps import TO_ASWAN, order, proposed
from tests.world import AHMED

TEE = "NW-101-M"  # 220 pounds, 24 in stock


def basket(quantity=2, sku=TEE, **more):
    return {"items": [{"sku": sku, "quantity": quantity}], "name": "أحمد", **TO_ASWAN, **more}


async def in_stock(world, sku=TEE):
    return (await world.program.db.read(products.by_skus, [sku]))[sku].stock


async def test_a_press_places_the_order_once_and_staff_get_its_card(world):
    ahmed = await world.customer(AHMED)
    summary = await proposed(ahmed, "place_order", **basket())
    assert words.TOTAL.format(amount=515) in summary.text
    assert await in_stock(world) == 24

    yes = next(iter(summary.buttons.values()))
    await asyncio.gather(*(ahmed.deliver(world.telegram.press(summary, yes)) for _ in range(2)))
    await world.idle()

    assert words.PLACED.format(order="H90001") in ahmed.messages[-1].text
    assert (await order(world, "H90001")).cash_due == 515
    assert await in_stock(world) == 22
    (card,) = world.cards
    assert "H90001" in card.visible
    assert AHMED in card.visible
