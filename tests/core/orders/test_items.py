"""Other items, exchanges, counted returns and a typed confirmation. The Arabic is model-written."""

from decimal import Decimal

from adapters.stores import sheets
from core.store.catalogue import products
from core.store.pricing import discounts
from core.store.pricing.discount import Discount
from core.store.profile import Returns
from core.wording import changes as words
from core.wording import notices, to_do
from core.wording.importing import CONFLICTS
from tests.core.steps import confirmed, edit_order, edit_store, order, press, proposed
from tests.world import AHMED, SALMA

LARGER = {"add": [{"sku": "NW-106-34"}], "remove": [{"item": "البنطلون"}]}
ONE_SHIRT = [{"item": "التيشرت", "quantity": 1}]


async def stock(world, sku):
    return (await world.program.db.read(products.by_skus, [sku]))[sku].stock


async def test_items_change_on_a_press_and_stock_follows(world):
    ahmed = await world.customer(AHMED)

    async def refusal(number, **change):
        return (await ahmed.uses("change_items", order_id=number, **change)).error

    everything = [{"item": "جينز"}, {"item": "تيشيرت"}]
    assert words.NOTHING_WOULD_STAY in await refusal("1025", remove=everything)
    assert "1 × بنطلون جينز أزرق - 32" in await refusal("1025", remove=[{"item": "جزمة"}])
    assert "1 بس" in await refusal("1025", remove=[{"item": "جينز", "quantity": 2}])
    assert "خلص" in await refusal("1025", add=[{"sku": "NW-106-36"}])
    assert "request_order_change" in await refusal("1024", **LARGER)

    offer = await proposed(ahmed, "change_items", order_id="1025", **LARGER)
    await world.execute("UPDATE products SET stock = 0 WHERE sku = 'NW-106-34'")
    assert "خلص" in (await ahmed.presses(offer, "confirm"))[0].text
    await world.execute("UPDATE products SET stock = 1, price = 45000 WHERE sku = 'NW-106-34'")

    answer = await confirmed(ahmed, "change_items", order_id="1025", **LARGER)
    assert words.NEW_TOTAL.format(total=715) in answer.text
    assert "1 × بنطلون جينز أزرق - 34: 450" in world.cards[-1].visible
    assert [await stock(world, sku) for sku in ("NW-106-32", "NW-106-34")] == [13, 0]

    await confirmed(ahmed, "change_items", order_id="1025", remove=LARGER["remove"])
    assert ((await order(world, "1025")).total, await stock(world, "NW-106-34")) == (265, 1)


async def test_an_offer_that_a_change_earns_goes_when_the_items_do(world):
    ahmed = await world.customer(AHMED)
    offer = Discount("خصم 100", amount=Decimal(100), minimum=Decimal(900))
    await world.program.db.write(discounts.save, [offer])

    more = await confirmed(ahmed, "change_items", order_id="1025", add=[{"sku": "NW-103-L"}])
    assert words.FIRST_DISCOUNT.format(total=100) in more.text
    assert (await order(world, "1025")).total == 895
    fewer = await confirmed(ahmed, "change_items", order_id="1025", remove=[{"item": "البولو"}])
    assert words.NO_DISCOUNT.format(was=100) in fewer.text
    assert (await order(world, "1025")).total == 685


async def test_a_paid_order_waits_for_staff_who_then_owe_what_was_overpaid(world):
    salma = await world.customer(SALMA)
    cheaper = {"order_id": "2051", "add": [{"sku": "NW-104-XL"}], "remove": [{"item": "العبايه"}]}
    await confirmed(salma, "change_items", **cheaper)
    await world.execute("UPDATE products SET stock = 0 WHERE sku = 'NW-104-XL'")
    await press(world, world.cards[-1], "approve")
    assert "خلص" in salma.messages[-1].text and (await order(world, "2051")).total == 1005

    await world.execute("UPDATE products SET stock = 3 WHERE sku = 'NW-104-XL'")
    await confirmed(salma, "change_items", **cheaper)
    card = world.cards[-1]
    assert words.OVERPAID.format(total=470) in card.visible
    posted = await press(world, card, "approve")
    changed = await order(world, "2051")
    assert (changed.total, changed.cash_due, await stock(world, "NW-104-XL")) == (535, 0, 2)

    await press(world, next(each for each in posted if "done" in each.actions), "done")
    assert to_do.REFUNDED.format(order="2051") in [each.text for each in salma.messages]


async def test_returns_and_exchanges_count_pieces_together(world):
    ahmed = await world.customer(AHMED)
    await edit_store(world, returns=Returns(exchange_fee=65, first_exchange_free=True))
    polo = {"order_id": "1026", "add": [{"sku": "NW-103-L"}]}
    delivered = await order(world, "1026")

    await confirmed(ahmed, "request_return", order_id="1026", items=ONE_SHIRT)
    assert "1 × تيشيرت قطن أسود - L: 220 جنيه\nقيمة المرتجع: 220" in world.cards[-1].visible
    two = [{"item": "تيشيرت", "quantity": 2}]
    assert "فاضل 1 بس" in (await ahmed.uses("change_items", remove=two, **polo)).error

    await confirmed(ahmed, "change_items", remove=ONE_SHIRT, **polo)
    (buttons,) = await press(world, world.cards[-1], "approve")
    assert "done" in buttons.actions
    for fact in (words.DIFFERENCE_DUE.format(total=90), words.EXCHANGE_FREE):
        assert fact in world.cards[-1].visible and fact in ahmed.messages[-1].text
    assert (await order(world, "1026"), await stock(world, "NW-103-L")) == (delivered, 6)
    third = await ahmed.uses("request_return", order_id="1026", items=ONE_SHIRT)
    assert words.ALREADY_REQUESTED in third.error

    hoodie = {"remove": [{"item": "هودي"}], **polo}
    second = await proposed(ahmed, "change_items", **hoodie)
    assert words.EXCHANGE_OWED.format(total=540 - 310 - 65) in second.text
    await edit_store(world, returns=Returns())
    assert words.EXCHANGE_FEE_UNKNOWN in (await proposed(ahmed, "change_items", **hoodie)).text
    await world.wait(days=12)
    assert "14 يوم" in (await ahmed.uses("change_items", **hoodie)).error
    faulty = await proposed(ahmed, "change_items", defective=True, **hoodie)
    assert words.EXCHANGE_FREE in faulty.text


async def test_with_no_prices_staff_get_the_request_to_carry_out(world):
    ahmed = await world.customer(AHMED)
    await edit_order(world, "1025", """items = '[["تيشيرت أبيض + بنطلون جينز 32", 1, null]]'""")
    before = await order(world, "1025")
    await confirmed(ahmed, "change_items", order_id="1025", **LARGER)
    await press(world, world.cards[-1], "approve")

    assert words.TOTAL_UNKNOWN in world.cards[-1].visible
    (owed,) = (await world.staff_use("list_cases")).data["approved_not_done"]["requests"]
    assert "➖ 1 × بنطلون جينز 32\n➕ 1 × بنطلون جينز أزرق - 34: 420" in owed["request"]
    assert (await order(world, "1025"), await stock(world, "NW-106-34")) == (before, 9)


async def test_a_cash_order_is_confirmed_by_her_button_or_after_staffs_call(world):
    async def to_call():
        return (await world.staff_use("call_list")).data["orders"]

    ahmed = await world.customer(AHMED)
    assert (await ahmed.uses("confirm_order", order_id="1026")).error
    card = (await ahmed.uses("confirm_order", order_id="1025")).sent[-1]
    waiting = await to_call()
    waiting.remove("1025")
    (thanks,) = await ahmed.presses(card, "keep_order")
    assert thanks.text == notices.CONFIRMED.format(order="1025")
    assert "already" in (await ahmed.uses("confirm_order", order_id="1025")).error

    offer = (await world.staff_use("confirm_order", order_id=waiting[0])).sent[-1]
    assert await to_call() == waiting
    await press(world, offer, "confirm")
    assert await to_call() == waiting[1:]


async def test_a_paid_order_that_grew_outlasts_its_sheet(stopped_world):
    world = stopped_world
    await world.start(sample=False)
    shop = {
        "orders.csv": "order,phone,status,governorate,product,price,shipping,total,payment\n"
        f"77,{AHMED},new,القاهرة,هودي,500,45,545,paid",
        "products.csv": "product,sku,price,stock\nبولو,P,310,6",
    }

    async def load():
        files = [(name, text.encode()) for name, text in shop.items()]
        return await sheets.import_files(world.program.db, files, world.now, dry_run=False)

    await load()
    await confirmed(await world.customer(AHMED), "change_items", order_id="77", add=[{"sku": "P"}])
    await press(world, world.cards[-1], "approve")
    report = await load()

    kept = await order(world, "77")
    assert (len(kept.items), kept.total, kept.cash_due) == (2, 855, 310)
    assert CONFLICTS["items_kept"] in [problem.text for problem in report.problems]
    assert await stock(world, "P") == 5
