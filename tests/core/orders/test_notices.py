"""What customers hear unasked, here from a sheet. A live store's orders take the same way."""

from urllib.parse import unquote

import pytest

from adapters.stores import sheets
from core.wording import notices
from tests.core.steps import press
from tests.world import AHMED, SALMA


@pytest.fixture
async def shop(stopped_world):
    await stopped_world.start(sample=False)
    return stopped_world


async def load(world, *rows):
    """Each row is an order's number, phone, status and date."""
    lines = ["order,phone,status,date,total,payment,tracking"]
    lines += [f"{row},685,cash,BST-1" for row in rows]
    files = [("orders.csv", "\n".join(lines).encode())]
    assert (await sheets.import_files(world.program.db, files, world.now, dry_run=False)).is_clean
    await world.idle()


async def test_each_move_is_told_once_and_a_first_load_or_an_old_order_never(shop):
    ahmed, stranger = await shop.customer(AHMED), await shop.customer()
    await stranger.says("سلام")
    await load(shop, f"1,{AHMED},new,2026-12-21", f"2,{AHMED},shipped,2026-12-20")
    await load(shop, f"3,{AHMED},shipped,2026-10-01")
    await load(shop, f"3,{AHMED},delivered,2026-10-01")
    assert len(ahmed.messages) == 1

    moves = ("shipped", "shipped", "out_for_delivery", "shipped", "delivery_failed", "delivered")
    for status in moves:
        await load(shop, f"1,{AHMED},{status},2026-12-21")

    told = [message.text for message in ahmed.messages[1:]]
    assert [text.split("\n")[0] for text in told] == [
        s.format(order=1) for s in notices.NEWS.values()
    ]
    assert "BST-1" in told[0] and "685" in told[1]
    assert len(stranger.messages) == 1


async def test_news_waits_for_the_morning_and_stops_when_asked(shop):
    ahmed, salma = await shop.customer(AHMED), await shop.customer(SALMA)
    await load(shop, f"1,{AHMED},confirmed,2026-12-21", f"2,{SALMA},confirmed,2026-12-21")
    await shop.wait(hours=9)
    for status in ("shipped", "out_for_delivery"):
        await load(shop, f"1,{AHMED},{status},2026-12-21", f"2,{SALMA},{status},2026-12-21")
    await salma.says("/stop")
    await shop.wait(hours=9, minutes=59)
    assert len(ahmed.messages) == 1

    await shop.wait(minutes=1)

    _, only_the_latest = ahmed.messages
    assert "خرج مع المندوب" in only_the_latest.text
    assert salma.messages[-1].text == notices.STOPPED.format(start="/start")
    await salma.says("/start")
    await load(shop, f"2,{SALMA},delivered,2026-12-21")
    assert "اتسلّم" in salma.messages[-1].text


async def test_a_new_cash_order_is_confirmed_by_its_owner_or_goes_on_the_call_list(shop):
    await load(shop, "9,01000000009,delivered,2026-12-01")
    ahmed = await shop.customer(AHMED)
    await load(shop, f"1,{AHMED},new,2026-12-21", f"2,{SALMA},new,2026-12-21")
    card = ahmed.messages[-1]
    keep = card.buttons[notices.KEEP_BUTTON]

    (confirmation,) = await ahmed.presses(card, "drop_order")
    (which,) = await ahmed.presses(card, "move_order")
    await ahmed.presses(card, "keep_order")

    assert len(confirmation.buttons) == 2 and "1" in which.text and card.buttons == {}
    assert (await ahmed.uses("get_order_status", order_id="1")).data["confirmed_by_customer"]
    assert notices.CONFIRMED_BY_CUSTOMER.format(order=1) in shop.cards[0].visible

    calls = await shop.staff_use("call_list")
    assert calls.data["orders"] == ["2"]
    assert "https://wa.me/201000000002?text=" in calls.sent[-1].visible
    assert "https://t.me/hader_test_bot?start=confirm" in unquote(calls.sent[-1].visible)

    salma = await shop.customer()
    _, ask = await salma.says("/start confirm")
    assert ask.asks_for_contact and "685" not in ask.text
    (hers,) = await salma.sends(shop.telegram.contact(f"+2{SALMA}", salma.id))
    (stale,) = await salma.sends(shop.telegram.press(hers, keep))
    assert "أوردر 2" in hers.text and "أوردر 1" not in stale.text
    await salma.presses(hers, "keep_order")
    assert (await shop.staff_use("call_list")).data["orders"] == []


async def test_the_owner_can_have_notices_sent_at_any_hour(shop):
    ahmed = await shop.customer(AHMED)
    await load(shop, f"1,{AHMED},confirmed,2026-12-21")
    await shop.wait(hours=12)
    (confirmation,) = (await shop.staff_use("set_store_details", quiet_hours="never")).sent
    assert "22:00" in confirmation.visible
    await press(shop, confirmation, "confirm")

    await load(shop, f"1,{AHMED},shipped,2026-12-21")

    assert "BST-1" in ahmed.messages[-1].text
