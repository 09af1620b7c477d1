"""Selling through a live store: an order in WooCommerce, and a link to Shopify's checkout."""

import asyncio
import re
from itertools import repeat
from urllib.parse import parse_qs, urlsplit

import pytest

from adapters.stores.woocommerce import api
from core.orders.selling import live_sale, quotes
from core.wording import live_selling as words
from core.wording import placing
from tests.standins.anthropic import call, say, use
from tests.standins.server import eventually
from tests.standins.shopify import FakeShopify
from tests.standins.woocommerce import FakeWooCommerce
from tests.world import AHMED, SALMA

WHERE = {"name": "منى حسن", "governorate": "Cairo", "address": "٥ شارع النصر"}


@pytest.fixture
def platform():
    return FakeWooCommerce


@pytest.fixture
async def shop(stopped_world, platform, monkeypatch):
    """The live store of a running bot, with three shirts at 400."""
    world = stopped_world
    monkeypatch.setattr(live_sale, "PAUSES", (0, 0))
    async with platform() as shop:
        shop.clock = lambda: world.now
        shop.shirt = shop.add_product("قميص", {"M": (400, 3)})
        await world.start(sample=False, HADER_LEASE_SECONDS="1", **shop.environment())
        await eventually(lambda: world.rows("select * from settings where name like 'trouble%'"))
        ((shop.sku,),) = await world.rows("select lasting_sku from products")
        yield shop
        await world.crash()


@pytest.fixture
def world(stopped_world, shop):
    return stopped_world


def shirts(shop, quantity=1):
    return [{"sku": shop.sku, "quantity": quantity}]


async def summary(customer, shop, quantity=1, **more):
    used = await customer.uses("place_order", items=shirts(shop, quantity), **WHERE, **more)
    assert not used.error
    return used.sent[-1]


async def test_a_press_makes_one_cash_order_at_the_price_last_shown(world, shop):
    shop.add_coupon("EID10")
    ahmed = await world.customer(AHMED)
    world.model.script(say("تمام"))
    await ahmed.says("معايا كود EID10")
    priced = await ahmed.uses("price_basket", items=shirts(shop), discount_code="NOPE")
    assert priced.data["total"] == 400 and "مش موجود" in priced.data["code_refused"]
    first = await summary(ahmed, shop, 2, discount_code="EID10")
    shop.put_on_sale(shop.shirt, 300)

    *_, second = said = await ahmed.presses(first, "confirm")
    assert placing.MOVED in said[0].text and "585" in second.text and shop.orders == {}
    shop.fail_write(None, None, None, "drop_after")
    (told,) = await ahmed.presses(second, "confirm")
    await world.program.sync.catch_up()
    await world.idle()

    (order,) = shop.orders.values()
    assert (order["status"], order["total"], order["date_paid"]) == ("processing", "585.00", None)
    assert order["number"] in told.text and ahmed.messages[-1] is told and len(world.cards) == 1
    assert "2 × قميص - المقاس: M" in world.cards[0].visible
    assert await world.rows("select order_key from chat_orders") == [(order["number"],)]
    assert await world.rows("select stock from products") == [(1,)]


async def test_the_last_pieces_are_sold_once_when_two_press_together(world, shop):
    buyers = [await world.customer(phone) for phone in (AHMED, SALMA)]
    cards = [await summary(buyer, shop, 3) for buyer in buyers]

    answers = await asyncio.gather(*map(lambda b, c: b.presses(c, "confirm"), buyers, cards))

    assert len(shop.orders) == 1 and sum("خلص" in said.text for (said,) in answers) == 1
    assert sum(method == "POST" for method, *_ in shop.writes) == 1


async def test_a_large_order_reaches_the_shop_only_once_approved(world, shop):
    shop.put_on_sale(shop.shirt, 2000)
    ahmed = await world.customer(AHMED)
    await ahmed.presses(await summary(ahmed, shop, 3), "confirm")
    assert shop.writes == []

    await world.in_slack(world.slack.press(world.cards[0], "approve"))

    (order,) = shop.orders.values()
    assert order["total"] == "6000.00" and order["number"] in ahmed.messages[-1].text


async def test_an_order_placed_just_before_a_crash_is_told_once(stopped_world, world, shop):
    ahmed = await world.customer(AHMED)
    card = await summary(ahmed, shop, 3)
    before = len(ahmed.messages)
    shop.fail_write(None, None, "hang_after")
    await ahmed.deliver(world.telegram.press(card, next(iter(card.buttons.values()))))
    await eventually(lambda: shop.mails)
    await world.program.sync.catch_up()  # which sees it first
    assert await world.rows("select * from order_notices") == []

    await world.crash()
    await world.start(sample=False, HADER_LEASE_SECONDS="1", **shop.environment())
    await eventually(lambda: len(ahmed.messages) > before, patience=40)
    await world.idle()

    (order_id,), (told,) = shop.orders, ahmed.messages[before:]
    assert order_id in told.text and len(world.cards) == 1


async def test_a_failure_opens_a_case_with_the_whole_order_and_is_settled_later(world, shop):
    ahmed = await world.customer(AHMED)
    card = await summary(ahmed, shop)
    shop.fail_write(None, 500, None, None, 500)

    (told,) = await ahmed.presses(card, "confirm")

    in_thread = "\n".join(post.visible for post in world.slack.posted if post.thread)
    assert words.NOT_PLACED in told.text and shop.orders == {}
    assert all(part in in_thread for part in ("قميص", "445", AHMED, WHERE["name"], "النصر"))

    card = await summary(ahmed, shop)
    shop.fail_write(None, None, lambda: setattr(shop, "broken", {"orders"}) or shop.fail(400))
    (told,) = await ahmed.presses(card, "confirm")
    assert words.NOT_SURE in told.text
    shop.broken = set()
    await world.wait(minutes=6)
    (order_id,) = shop.orders
    assert order_id in ahmed.messages[-1].text


async def test_a_late_answer_about_its_draft_does_not_remove_the_order(world, shop, monkeypatch):
    ahmed, sync = await world.customer(AHMED), world.program.sync
    card = await summary(ahmed, shop)

    async def slowly_nothing(*_):
        monkeypatch.delattr(sync.store, "order")
        await ahmed.presses(card, "confirm")

    monkeypatch.setattr(sync.store, "order", slowly_nothing)
    shop._ids = repeat(7000)
    await sync.read_order("7000")

    assert await world.rows("select live_id from orders") == [("7000",)]


async def test_she_hears_when_an_unknown_outcome_turns_out_to_be_no_order(world, shop, monkeypatch):
    ahmed = await world.customer(AHMED)
    card = await summary(ahmed, shop)
    shop.broken = {"orders"}
    monkeypatch.setattr(api, "PAUSES", ())
    assert words.NOT_SURE in (await ahmed.presses(card, "confirm"))[0].text
    before = len(ahmed.messages)

    await world.wait(minutes=6)
    shop.broken = set()
    for _ in range(2):
        await world.wait(minutes=6)

    (told,) = ahmed.messages[before:]
    assert words.NOT_THERE in told.text and shop.orders == {}
    assert sum(words.NEVER_PLACED in post.visible for post in world.slack.posted) == 1


async def test_one_basket_pressed_in_two_chats_is_not_ordered_twice_unawares(world, shop):
    chats = [await world.customer(AHMED) for _ in range(2)]
    cards = [await summary(chat, shop) for chat in chats]

    await asyncio.gather(*map(lambda b, c: b.presses(c, "confirm"), chats, cards))

    (order_id,) = shop.orders
    warning = placing.REPEATS.format(order=order_id)
    assert sum(warning in chat.messages[-1].text for chat in chats) == 1


async def test_a_quote_corrects_stale_stock_and_a_webhook_brings_the_news(world, shop, monkeypatch):
    ahmed = await world.customer(AHMED)
    ((medium_id, medium),) = shop.variations.items()
    shop.put_on_sale(shop.shirt, 300)
    assert (await ahmed.uses("price_basket", items=shirts(shop))).data["total"] == 300
    await eventually(lambda: world.rows("select 1 from products where sale_price = 30000"))

    medium.update(stock_quantity=0, stock_status="outofstock")
    assert "خلص" in (await ahmed.uses("price_basket", items=shirts(shop))).error
    await eventually(lambda: world.rows("select 1 from products where stock = 0"))
    assert not (await ahmed.uses("notify_when_in_stock", sku=shop.sku)).error

    medium.update(stock_quantity=2, stock_status="instock")
    await shop.webhook("product", medium_id, f"{world.url}/woocommerce")
    await eventually(lambda: "رجع تاني، وسعره 300" in ahmed.messages[-1].text)

    monkeypatch.setattr(quotes, "PATIENCE_SECONDS", 0.05)
    shop.fail("hang_after")
    assert (await ahmed.uses("price_basket", items=shirts(shop))).error == words.CANNOT_PRICE


@pytest.mark.parametrize("platform", [FakeShopify])
async def test_shopify_gets_a_link_and_no_total_or_order_is_claimed(world, shop):
    ahmed = await world.customer(AHMED)
    priced = await ahmed.uses("price_basket", items=shirts(shop, 2), discount_code="EID10")
    assert priced.data.keys() == {"items", "goods", "next"} and priced.data["goods"] == 800
    street = "٥ شارع _النصر_ &discount=FREE#x *1*."
    order = call(
        "place_order", items=shirts(shop, 2), **WHERE | {"address": street}, discount_code="A_1"
    )
    world.model.script(use(order), say("تمام، الأوردر اتسجّل"), say("اتفضل اللينك"))

    said, offer = await ahmed.says("اطلبه")

    (link,) = re.findall(r"http\S+", offer.text)
    (variant,) = shop.products[shop.shirt]["variants"]
    query = parse_qs(urlsplit(link).query)
    assert said.text == "اتفضل اللينك" and not offer.buttons
    assert urlsplit(link).path == f"/cart/{variant['legacyResourceId']}:2"
    assert query["discount"] == ["A_1"] and query["checkout[shipping_address][address1]"] == [
        street
    ]
    assert query["checkout[shipping_address][phone]"] == [f"+2{AHMED}"]
    world.model.script(say(f"ده اللينك تاني: {link}"))
    assert link in (await ahmed.says("اللينك تاني"))[0].text
