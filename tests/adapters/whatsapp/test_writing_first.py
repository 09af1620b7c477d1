"""Asking about a new cash order of someone who never wrote. The Arabic here is model-written."""

import asyncio

import pytest

from adapters.stores import sheets
from adapters.whatsapp.channel import WhatsAppChannel
from core.orders import recipients
from core.privacy import erasure, retention
from core.wording import notices
from tests.core.steps import press
from tests.standins.anthropic import say, text_of
from tests.standins.server import eventually
from tests.standins.shopify import FakeShopify
from tests.standins.whatsapp import Late
from tests.standins.woocommerce import FakeWooCommerce

PHONES = [f"0100000010{n}" for n in range(8)]


@pytest.fixture
def start(stopped_world):
    async def start(*, sample=False, **variables):
        on = stopped_world.whatsapp.environment() | {"WHATSAPP_WRITE_FIRST": "true"}
        await stopped_world.start(sample=sample, **on | variables)
        return stopped_world

    return start


async def load(shop, *rows, status="new", day="2026-12-21"):
    """Each row is an order's number, and whose of `PHONES` it is."""
    lines = ["order,phone,status,date,total,payment,name,address"]
    lines += [f"{n},{PHONES[who]},{status},{day},685,cash,هالة,شارع النيل" for n, who in rows]
    files = [("orders.csv", "\n".join(lines).encode())]
    await sheets.import_files(shop.program.db, files, shop.now, dry_run=False)
    await shop.idle()


async def call_list(shop):
    """What it says came of asking, by order."""
    text = (await shop.staff_use("call_list")).sent[-1].visible
    return {
        line.split(" · ")[0].strip("\u200e\u200f"): how
        for line in text.splitlines()
        for how, said in notices.HOW_ASKING_WENT.items()
        if f"{said} · " in f"{line} · "
    }


async def test_she_is_asked_once_and_her_answer_finds_the_chat_however_it_comes(start):
    shop = await start()
    meta = shop.whatsapp
    plain, presser, typist, returning = (shop.on_whatsapp(phone) for phone in PHONES[:4])
    meta.hidden = {presser.id, typist.id, returning.id}
    await returning.says("مساعدة")
    on_telegram = await shop.customer(PHONES[4])
    await load(shop, (90, 0))
    await load(shop, (91, 0), day="2026-12-01")
    await load(shop, (92, 0), day="")
    for _ in range(2):
        await load(shop, *((n + 1, n) for n in range(5)))

    assert [each.template for each in meta.accepted[1:]] == ["hader_first_word"] * 4
    assert "هالة" in on_telegram.messages[-1].text
    (card,) = plain.messages
    assert "685" in card.text and "هالة" not in card.text and "النيل" not in card.text
    for her in (plain, presser):
        (thanks,) = await her.presses(her.messages[-1], "keep_order")
        assert "اتأكد ✅" in thanks.text and "«مسح بياناتي»" in thanks.text

    await load(shop, (3, 2), status="shipped")
    assert len(typist.messages) == 1
    await meta.report()
    for her, number in ((typist, 3), (returning, 4)):
        shop.model.script(say("تمام"))
        await her.says("أيوه أنا اللي طلبت")
        assert f"وصلنا أوردر رقم {number}" in text_of(shop.model.requests[-1])
        await load(shop, (number, number - 1), status="delivered")
        assert "اتسلّم" in her.messages[-1].text
    assert await shop.rows("SELECT count(*), count(phone) FROM accounts") == [(5, 5)]
    assert await call_list(shop) == {"5": "no_answer", "90": "not_asked", "92": "not_asked"}


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_two_orders_to_one_phone_take_one_place_and_a_crash_repeats_neither(
    start, monkeypatch
):
    monkeypatch.setattr(WhatsAppChannel, "status_seconds", 1)
    shop = await start(HADER_WHATSAPP_PEOPLE_PER_DAY="1")
    her = shop.on_whatsapp(PHONES[0])
    await load(shop, (90, 7), status="delivered")
    shop.whatsapp.fail(None, "drop_after")
    loading = asyncio.create_task(load(shop, (1, 0), (2, 0)))
    await eventually(lambda: len(her.messages) == 2)
    loading.cancel()
    await shop.crash()
    await start(HADER_WHATSAPP_PEOPLE_PER_DAY="1")
    await shop.idle()

    first, second = her.messages
    await her.presses(second, "not_mine")
    (thanks,) = await her.presses(first, "keep_order")

    assert "اتأكد ✅" in thanks.text
    assert await call_list(shop) == {"2": "wrong_phone"}


async def test_a_mistyped_phone_sees_and_hears_no_more_of_the_order(start):
    shop = await start()
    stranger, forger = shop.on_whatsapp(PHONES[0]), shop.on_whatsapp(PHONES[1])
    sale = "INSERT INTO chat_orders (order_key, placed_at) VALUES ('90', '2026-12-21 00:00:00')"
    await load(shop, (90, 7), status="delivered")
    await shop.execute(sale)
    await load(shop, (91, 0))  # still the first load of anything but the chat's own orders
    await load(shop, (91, 7), status="cancelled")
    await load(shop, (1, 0))
    (card,) = stranger.messages
    choice = {"payload": card.buttons["مش أوردري"], "text": "مش أوردري"}
    await forger.sends(shop.whatsapp.message("button", choice, forger.id))
    assert (await stranger.uses("get_order_status", order_id="1")).data

    (sorry,) = await stranger.presses(card, "not_mine")

    assert sorry.text == notices.SORRY_TO_BOTHER
    assert [each.visible for each in shop.cards] == [notices.DISOWNED.format(order=1)]
    assert (await stranger.uses("list_my_orders")).data == {"orders": []}
    assert "النيل" not in str(shop.model.requests[-1]["messages"])
    assert (await stranger.uses("get_order_status", order_id="1")).error
    assert await call_list(shop) == {"1": "wrong_phone"}
    (whom,) = await shop.program.db.read(recipients.of_orders, ["1"])
    assert whom.conversation_id is None
    await shop.wait(days=2)
    await retention.sweep(shop.program.db, shop.now, 1)
    assert await call_list(shop) == {"1": "wrong_phone"}
    await stranger.says("مساعدة")
    heard = len(stranger.messages)
    await load(shop, (1, 0), status="shipped")
    await load(shop, (2, 0))
    (again,) = stranger.messages[heard:]
    assert "مش أوردري" in again.buttons and "هالة" not in again.text


async def test_the_call_list_says_why_and_the_days_limit_covers_notices(start, monkeypatch):
    monkeypatch.setattr(WhatsAppChannel, "status_seconds", 0.01)
    shop = await start(HADER_WHATSAPP_PEOPLE_PER_DAY="4")
    meta, regular = shop.whatsapp, shop.on_whatsapp(PHONES[7])
    await regular.says("مساعدة")
    await load(shop, (90, 7), status="confirmed")
    await shop.wait(days=1)
    meta.fail(None, Late(131026), 132001, "drop_after")
    for n in range(5):
        await load(shop, (n + 1, n))
    await load(shop, (90, 7), status="shipped")
    assert len(meta.accepted) == 4 and len(regular.messages) == 1
    assert (await call_list(shop))["4"] == "may_not_have_arrived"
    await meta.report()
    await shop.idle()

    expected = ["no_answer", "unreachable", "unreachable", "no_answer", "over_the_daily_limit"]
    assert list((await call_list(shop)).values()) == expected
    await shop.wait(days=1)
    await load(shop, (6, 5))
    assert [each.template for each in meta.accepted[4:]] == ["hader_first_word"]
    await shop.program.db.write(erasure.erase_phone, f"+2{PHONES[0]}", shop.now)
    assert await shop.rows("SELECT count(*) FROM first_contacts") == [(5,)]
    await shop.wait(days=2)
    await retention.sweep(shop.program.db, shop.now, 1)
    assert not await shop.rows("SELECT * FROM conversations WHERE address LIKE '+%'")


async def test_it_keeps_the_night_and_a_stop_and_needs_the_setting(start):
    shop = await start()
    sleeper, stopped, muted = (shop.on_whatsapp(phone) for phone in PHONES[:3])
    await stopped.says("إيقاف")
    await muted.says("مساعدة")
    await shop.execute(f"UPDATE accounts SET muted = TRUE WHERE user_id = '{muted.id}'")
    for phone in PHONES[1:3]:
        await shop.program.db.write(erasure.erase_phone, f"+2{phone}", shop.now)
    await load(shop, (90, 7), status="delivered")
    await shop.wait(hours=9)
    await load(shop, (1, 0), (2, 1), (3, 2), (4, 3))
    await load(shop, (4, 3), status="cancelled")
    assert not sleeper.messages

    await shop.wait(hours=10)

    assert shop.whatsapp.accepted[2:] == sleeper.messages != []
    (whatsapp,) = [each for each in shop.program.platforms if each.channel.writes_first]
    assert "250 people" in str((await whatsapp.check())[-1])
    await shop.stop()
    await start(WHATSAPP_WRITE_FIRST="")
    await load(shop, (5, 4))
    assert len(shop.whatsapp.accepted) == 3


@pytest.mark.parametrize(
    ("platform", "database_url"),
    [(FakeWooCommerce, "sqlite"), (FakeShopify, "sqlite")],
    indirect=["database_url"],
)
async def test_a_live_stores_new_order_is_asked_about_but_not_its_first_load(
    stopped_world, start, platform
):
    async with platform() as store:
        store.clock = lambda: stopped_world.now
        store.add_order("1", PHONES[0])
        shop = await start(**store.environment())
        her = shop.on_whatsapp(PHONES[1])
        loaded = "SELECT * FROM settings WHERE name = 'orders_synced_at'"
        await eventually(lambda: shop.rows(loaded))
        url = f"{shop.url}/{shop.program.store.name}"
        assert await store.webhook("order", store.add_order("2", PHONES[1]), url) == 200
        await eventually(lambda: her.messages)

        said = "".join(each.text for each in await her.presses(her.messages[0], "keep_order"))

        assert "اتأكد ✅" in said and "«مسح بياناتي»" in said
        assert [each.to for each in shop.whatsapp.accepted if each.template] == [f"+2{PHONES[1]}"]
        await shop.crash()


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_so_is_an_order_that_staff_enter(start):
    shop = await start(sample=True)
    her, to = shop.on_whatsapp(PHONES[0]), {"governorate": "Aswan", "address": "شارع النيل"}
    items = [{"sku": "NW-101-M", "quantity": 1}]
    entered = await shop.staff_use("place_order", items=items, name="هالة", phone=PHONES[0], **to)

    await press(shop, entered.sent[-1], "confirm")

    assert [each.template for each in her.messages] == ["hader_first_word"]
