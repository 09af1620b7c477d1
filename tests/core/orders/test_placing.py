"""Buying in the chat from a shop with no platform. The Arabic is model-written."""

import asyncio
from decimal import Decimal

import pytest

from core.report import overview as home
from core.store.catalogue import products
from core.store.profile import Selling
from core.wording import changes, edits, notices, overview
from core.wording import placing as words
from core.wording.selling import SOLD_OUT, TOO_FEW
from tests.core.steps import TO_ASWAN, confirmed, edit_store, order, press, proposed, raised
from tests.standins.anthropic import call, say, tool_results, use
from tests.standins.slack_workspace import KARIM, MONA
from tests.world import AHMED, SALMA

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

TEE = "NW-101-M"  # 220 pounds, 24 in stock
FIRST = "H90001"


def basket(quantity=2, **more):
    return {"items": [{"sku": TEE, "quantity": quantity}], "name": "أحمد", **TO_ASWAN, **more}


async def in_stock(world, sku=TEE):
    return (await world.program.db.read(products.by_skus, [sku]))[sku].stock


async def edit_tee(world, change):
    await world.execute(f"UPDATE products SET {change} WHERE sku = '{TEE}'")


def yes(world, summary):
    return world.telegram.press(summary, next(iter(summary.buttons.values())))


async def test_a_press_places_the_order_once_and_cancelling_gives_its_stock_back(world):
    ahmed = await world.customer(AHMED)
    await ahmed.says(f"خليه على رقم {SALMA}")
    summary = await proposed(ahmed, "place_order", **basket(phone=SALMA))
    assert words.TOTAL.format(amount=515) in summary.text
    assert await in_stock(world) == 24

    await asyncio.gather(*map(ahmed.deliver, [yes(world, summary) for _ in range(2)]))
    await world.idle()

    assert words.PLACED.format(order=FIRST) in ahmed.messages[-1].text
    assert await in_stock(world) == 22
    (card,) = world.cards
    assert FIRST in card.visible and AHMED in card.visible and words.IN_THE_BOOK in card.visible
    status = (await ahmed.uses("get_order_status", order_id="٩٠٠٠١")).data
    assert (status["order_id"], status["cash_due"]) == (FIRST, 515)
    assert status["confirmed_by_customer"]
    assert (await (await world.customer(SALMA)).uses("get_order_status", order_id="90001")).error

    sold = (await world.staff_use("support_report", days=1)).data
    assert "{'orders': 1, 'total_egp': 515}" in str(sold)
    today = (await world.program.db.read(home.build, world.now)).sections[-1]
    assert overview.SOLD_IN_CHAT.format(count=1, total=515) in [x.subject for x in today.lines]
    assert (await world.staff_use("sales_report", days=1)).data["best_sellers"]

    by_staff = await world.staff_use("update_order", order_id=FIRST, status="cancelled")
    await confirmed(ahmed, "cancel_order", order_id=FIRST)
    await press(world, by_staff.sent[-1], "confirm")
    assert (await order(world, FIRST)).status == "cancelled"
    assert await in_stock(world) == 24
    assert "'total_egp': 515" not in str((await world.staff_use("support_report", days=1)).data)


async def test_the_last_piece_is_sold_once(world):
    await edit_tee(world, "stock = 1")
    buyers = [await world.customer(f"0101234567{n}") for n in range(4)]
    presses = [yes(world, await proposed(each, "place_order", **basket(1))) for each in buyers]

    await asyncio.gather(*(each.deliver(p) for each, p in zip(buyers, presses, strict=True)))
    await world.idle()

    heard = [each.messages[-1].text for each in buyers]
    assert sum(FIRST in text for text in heard) == 1
    assert sum(SOLD_OUT.format(product="تيشيرت قطن أبيض - M") in text for text in heard) == 3
    assert await world.rows("SELECT order_key FROM chat_orders") == [("h90001",)]
    assert await in_stock(world) == 0


@on_sqlite
async def test_she_agrees_again_to_a_new_price_and_knowingly_to_a_second_order(world):
    await edit_store(world, selling=Selling(most_open_orders=2))
    ahmed = await world.customer(AHMED)
    summary = await proposed(ahmed, "place_order", **basket())
    await edit_tee(world, "price = 25000")

    moved, summary = await ahmed.presses(summary, "confirm")
    assert moved.text == words.MOVED and words.TOTAL.format(amount=575) in summary.text
    assert not await order(world, FIRST)

    # Her other account has the same summary open.
    other = await world.customer(AHMED)
    twin = await proposed(other, "place_order", **basket())
    await ahmed.presses(summary, "confirm")
    _, warned = await other.presses(twin, "confirm")
    assert words.REPEATS.format(order=FIRST) in warned.text
    await other.presses(warned, "confirm")

    assert (await order(world, "H90002")).total == 575
    assert f"{FIRST}، H90002" in (await ahmed.uses("place_order", **basket(1))).error
    assert (await world.staff_use("place_order", **basket(1, phone=AHMED))).error is None


@on_sqlite
async def test_she_is_offered_what_is_left_without_the_code_that_it_no_longer_earns(world):
    ahmed = await world.customer(AHMED)
    await ahmed.says("معايا كود NAWARA50")
    summary = await proposed(ahmed, "place_order", **basket(5, discount_code="NAWARA50"))
    assert words.TOTAL.format(amount=5 * 220 - 50 + 75) in summary.text
    await edit_tee(world, "stock = 1")

    moved, summary = await ahmed.presses(summary, "confirm")
    too_few, below_minimum, _ = moved.text.splitlines()
    assert too_few == TOO_FEW.format(product="تيشيرت قطن أبيض - M", stock=1) and below_minimum
    await ahmed.presses(summary, "confirm")

    assert (await order(world, FIRST)).total == 220 + 75


@on_sqlite
async def test_she_needs_a_verified_phone_and_is_offered_her_last_address(world):
    stranger = await world.customer()
    asked = await stranger.uses("place_order", **basket(phone=AHMED))
    assert asked.error and not asked.sent[-1].buttons

    world.model.script(use(call("place_order", items=basket()["items"])), say("نفس العنوان؟"))
    await stranger.sends(world.telegram.contact(f"+2{SALMA}", stranger.id))
    (result,) = tool_results(world.model.requests[-1])
    assert (await order(world, "2051")).address in result["content"]

    summary = await proposed(stranger, "place_order", **basket())
    await edit_store(world, selling=Selling(enabled=False))
    (refusal,) = await stranger.presses(summary, "confirm")
    assert words.NOT_SELLING in refusal.text
    assert (await stranger.uses("place_order", **basket())).error
    assert await in_stock(world) == 24


async def test_a_large_order_waits_for_an_approver_and_is_checked_again(stopped_world):
    world = stopped_world
    await world.start(SLACK_APPROVERS=MONA)
    await edit_store(world, selling=Selling(staff_approve_above=Decimal(500)))
    ahmed = await world.customer(AHMED)

    async def requested():
        assert (await confirmed(ahmed, "place_order", **basket())).text == words.SENT_TO_STAFF
        return world.cards[-1]

    card = await requested()
    assert words.TOTAL.format(amount=515) in card.visible
    assert words.ALREADY_WAITING in (await ahmed.uses("place_order", **basket(3))).error
    _, waiting, *_ = (await world.program.db.read(home.build, world.now)).sections
    assert "515" in waiting.lines[0].subject
    assert (await world.staff_use("list_cases")).data["awaiting_approval"]["total"] == 1
    await world.wait(minutes=31)
    assert "515" in raised(world, card)[0]
    assert [m.visible for m in await press(world, card, "approve", KARIM)] == [
        changes.APPROVERS_ONLY
    ]
    await press(world, card, "decline")
    assert changes.DECLINED[:20] in ahmed.messages[-1].text

    card = await requested()
    await edit_tee(world, "price = 23000")
    await press(world, card, "approve")
    why = words.PRICE_MOVED.format(amount=535)
    assert why in ahmed.messages[-1].text and why in card.visible
    assert await in_stock(world) == 24

    card = await requested()
    for twice in [world.slack.press(card, "approve") for _ in range(2)]:
        await world.in_slack(twice)
    assert words.PLACED.format(order=FIRST) in ahmed.messages[-1].text
    assert await in_stock(world) == 22


@on_sqlite
async def test_staff_enter_an_order_and_its_buyer_is_asked_to_confirm_it(world):
    salma = await world.customer(SALMA)
    assert (await world.staff_use("place_order", **basket(phone="123"))).error

    summary = (await world.staff_use("place_order", **basket(phone=SALMA))).sent[-1]
    await press(world, summary, "confirm")

    assert (await order(world, FIRST)).phone == f"+2{SALMA}"
    assert notices.PLEASE_CONFIRM in salma.messages[-1].text
    assert await in_stock(world) == 22

    cancelling = await world.staff_use("update_order", order_id=FIRST, status="cancelled")
    await press(world, cancelling.sent[-1], "confirm")
    assert await in_stock(world) == 24


@on_sqlite
async def test_a_deposit_is_asked_for_in_the_owners_words_and_only_staff_record_it(world):
    how = "انستاباي على 01000000099"
    await edit_store(world, selling=Selling(deposit=Decimal(100), payment_instructions=how))
    buyer = await world.customer("01012345678")

    placed = await confirmed(buyer, "place_order", **basket())
    assert words.DEPOSIT.format(amount=100, rest=415) in placed.text and how in placed.text

    world.model.script(say("وصلت الصورة."))
    await buyer.sends(world.telegram.document(b"%PDF-1.4", "a.pdf", "application/pdf", buyer.id))
    await buyer.says("/human")
    assert (await order(world, FIRST)).is_unpaid

    (receipt,) = (each for each in world.slack.posted if edits.RECEIPT in each.visible)
    assert len(receipt.buttons) == 2  # the deposit, and then the whole total
    del receipt.buttons[1]
    await press(world, receipt, "record_payment")
    assert (await order(world, FIRST)).cash_due == 415


@on_sqlite
async def test_without_the_model_its_number_is_understood_in_arabic_digits(stopped_world):
    world = stopped_world
    await world.start()
    ahmed = await world.customer(AHMED)
    await confirmed(ahmed, "place_order", **basket())
    for reply in (f"أوردر {FIRST} لسه متشحنش.", "أوردر رقم 90001 لسه متشحنش."):
        world.model.script(say(reply))
        assert "لسه متشحنش" in (await ahmed.says("وصل لفين؟"))[0].text  # past the fact check
    await world.stop()
    await world.start(ANTHROPIC_API_KEY="")

    for typed in ("H٩٠٠٠١", "الأوردر ٩٠٠٠١ فين؟", "ح90001"):
        assert "515" in (await ahmed.says(typed))[0].text


async def test_a_deposit_follows_the_total_and_a_return_is_left_to_be_counted(world):
    await edit_store(world, selling=Selling(deposit=Decimal(100), deposit_from=Decimal(600)))
    buyer = await world.customer("01012345678")
    world.model.script(say("تمام، سجّلت الأوردر"), say("أسجّله؟"))
    assert (await buyer.says("عايزة تيشيرتين"))[0].text == "أسجّله؟"
    await confirmed(buyer, "place_order", **basket())

    async def owed():
        return (await buyer.uses("get_order_status", order_id=FIRST)).data.get("unpaid_deposit")

    asked = changes.NEEDS_A_DEPOSIT.format(total=100)
    more = await proposed(buyer, "change_items", order_id=FIRST, add=[{"sku": TEE}])
    assert asked in more.text and await owed() is None
    await buyer.presses(more, "confirm")
    await press(world, world.cards[-1], "approve")
    assert asked in buyer.messages[-1].text and await owed() == 100
    fewer = [{"item": "تيشيرت", "quantity": 1}]
    await confirmed(buyer, "change_items", order_id=FIRST, remove=fewer)
    assert await owed() is None

    back = await world.staff_use("update_order", order_id=FIRST, status="returned")
    assert edits.COUNT_THE_RETURN in back.sent[-1].visible
