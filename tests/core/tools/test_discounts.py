"""The owner sets her discounts. The Arabic here is model-written."""

import re
from datetime import date

import pytest

from core.store.catalogue import policies
from core.store.catalogue.policies import Passage
from core.store.pricing import discounts
from core.wording import discounts as words
from core.wording.policies import HOLDS_AN_OFFER
from tests.core.steps import TO_ASWAN, confirmed, order, press
from tests.core.tools.test_prices import TEES, priced
from tests.standins.anthropic import call, say, text_of, use
from tests.standins.slack_workspace import KARIM, MONA
from tests.world import AHMED

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)


async def confirm(world, tool, **arguments):
    """Gives what she was asked."""
    card = (await world.staff_use(tool, **arguments)).sent[-1]
    asked = card.visible
    await press(world, card, "confirm")
    return asked


async def test_an_approver_starts_changes_lists_and_ends_a_code_that_stays_secret(stopped_world):
    world = stopped_world
    await world.start(SLACK_APPROVERS=MONA)
    customer = await world.customer()
    terms = {"code": "EID٢٠", "percent": 20, "skus": ["تيشيرتات"], "name": "العيد"}
    for wrong, why in (
        ({"user": KARIM}, "approver"),
        ({"amount": 5}, "only one of"),
        ({"skus": ["جزم"]}, "جزم"),
        ({"until": "2020-01-01"}, "passed"),
        ({"percent": None}, "No such discount"),
    ):
        assert why in (await world.staff_use("set_discount", **terms | wrong)).error

    assert "خصم 20% على «تيشيرتات»، بكود EID20" in await confirm(world, "set_discount", **terms)
    assert (await priced(customer, "eid20"))["discount"] == 132
    assert "EID" not in str((await customer.uses("search_policies", query="كود خصم العيد")).data)

    await confirm(world, "set_discount", name="العيد", amount=30)
    await confirm(world, "set_discount", code="eid20", minimum=500)
    assert [(await priced(customer, code))["discount"] for code in ("", "EID20")] == [0, 30]
    assert "500 جنيه، بكود EID20" in str((await world.staff_use("list_discounts")).data)

    await confirm(world, "set_discount", code="EID20", end=True)
    assert "انتهى" in (await priced(customer, "EID20"))["code_refused"]

    assert "200 جنيه" in await confirm(world, "set_store_details", deposit=200, deposit_from=700)
    assert (await priced(customer))["deposit"] == 200
    assert (await customer.uses("search_policies", query="العربون")).data["deposit"] == 200


async def test_an_offer_in_prose_is_no_orders_price_until_she_confirms_it(world):
    written = [
        Passage("العروض - أول أوردر", "10% على المنتجات\nكود الخصم: NOUR10"),
        Passage("العروض - الجمعة", "25%\nكود الخصم: BF25", date(2026, 11, 30)),
    ]
    await world.program.db.write(policies.replace_source, "offers", written, world.now)
    three = {"title": "عرض التيشيرتات", "text": "أي 3 تيشيرتات بـ 600 بدل 660"}
    assert HOLDS_AN_OFFER in await confirm(world, "set_policy", **three)
    customer = await world.customer()

    async def told():
        return (await customer.uses("search_policies", query=three["title"])).data

    assert three["title"] in (await told())["only_written"]["titles"]
    before = await priced(customer, "nour10")
    assert before["code_refused"] == words.NEEDS_STAFF and three["title"] in before["left_out"]
    assert "30/11/2026" in (await priced(customer, "BF25"))["code_refused"]
    assert len((await world.staff_use("list_discounts")).data["only_written"]) == 2

    offers = use(
        call("set_discount", code="NOUR10", percent=10, first_order_only=True),
        call("set_discount", skus=["تيشيرتات"], quantity=3, bundle_price=600),
    )
    world.model.script(offers, say("التأكيدات تحت."))
    for card in (await world.in_slack(world.slack.dm("فعّل العروض")))[-2:]:
        await press(world, card, "confirm")

    after = await told()
    assert after["passages"][0] == three and "600 جنيه" in str(after["running_offers"])
    assert "only_written" not in after
    assert "price_basket" in (await customer.uses("search_products", query="تيشيرت")).data["totals"]
    assert (await priced(customer, "nour10", TEES))["total"] == 615
    assert "only_written" not in (await world.staff_use("list_discounts")).data
    assert len(await world.program.db.read(discounts.automatic, world.now.date())) == 1


async def test_an_order_uses_up_its_discount_and_keeps_it_through_changes(world):
    terms = {"code": "ONE", "percent": 10, "free_shipping": True, "minimum": 400, "most_uses": 1}
    await confirm(world, "set_discount", **terms)
    first, second = [await world.customer(f"0109999999{n}") for n in (1, 2)]
    asked = {"items": TEES, "name": "منى", "discount_code": "one", **TO_ASWAN}
    late = (await second.uses("place_order", **asked)).sent[-1]

    await confirmed(first, "place_order", **asked)

    assert words.USED_UP in (await second.presses(late, "confirm"))[0].text
    ((number,),) = await world.rows("SELECT order_key FROM order_discounts")
    await confirmed(first, "change_address", order_id=number, governorate="القاهرة", address="شبرا")
    placed = await order(world, number)
    assert (placed.address, placed.shipping, placed.total) == ("شبرا", 0, 594)

    await confirm(world, "set_discount", code="ONE", end=True)
    await confirmed(first, "change_items", order_id=number, add=[{"sku": "NW-101-L"}])
    assert (await order(world, number)).total == 880 - 88
    out = [{"item": "أبيض M", "quantity": 2}, {"item": "أسود", "quantity": 1}]
    await confirmed(first, "change_items", order_id=number, remove=out)
    assert (await order(world, number)).total == 220 + 45  # under its minimum


async def test_a_fee_that_is_quoted_has_the_free_shipping_that_her_basket_would(world):
    await confirm(world, "set_discount", free_shipping=True, minimum=400)
    await confirm(world, "set_discount", free_shipping=True, first_order_only=True, name="أول مرة")
    known, new = await world.customer(AHMED), await world.customer("01099999999")

    async def fee(customer, goods):
        asked = {"governorate": "أسوان", "order_total": goods}
        return (await customer.uses("shipping_cost", **asked)).data["fee"]

    assert [await fee(known, 399), await fee(known, 400), await fee(new, 0)] == [75, 0, 0]
    await known.says("الشحن لأسوان بكام؟")
    assert re.search(r'"free_from": ?400', text_of(world.model.requests[-1]))
