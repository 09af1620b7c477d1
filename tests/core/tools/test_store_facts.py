"""Sales, deposits, setbacks and offers, as the tools tell them. The Arabic is model-written."""

from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from core.egypt import places
from core.store import orders, profile, shipping
from core.store.catalogue import policies, products
from core.store.catalogue.policies import Passage
from core.store.catalogue.products import Product
from core.store.order import Setback, Status
from core.store.shipping import Rate
from core.store.sync import merge_orders
from core.tools.policies import ONLY_WRITTEN
from core.wording import store_details
from tests.core.steps import TO_ASWAN, edit_store, order, press, proposed
from tests.standins.slack_workspace import KARIM, MONA
from tests.world import AHMED

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
EXTRAS = (("سعر الجملة", "252"), ("المنشأ", "كوريا"), ("الرف", "B7"))


async def test_a_sale_price_is_the_price_and_costs_are_for_staff(world):
    serum = Product("سيروم ريتينول", Decimal(420), sale_price=Decimal(350), extras=EXTRAS)
    await world.program.db.write(products.save, [replace(serum, details="ممنوع للحامل")])
    await edit_store(world, columns={"المنشأ": "for_customers", "سعر الجملة": "for_customers"})

    asked = await (await world.customer()).uses("search_products", query="سيروم", max_price=360)
    by_staff = await world.staff_use("search_products", query="سيروم")

    (found,) = asked.data["products"]
    assert (found["price"], found["was"], found["details"]) == (350, 420, "ممنوع للحامل")
    assert found["extra"] == {"المنشأ": "كوريا"}
    assert by_staff.data["products"][0]["extra"] == dict(EXTRAS)


async def test_a_deposit_is_never_asked_for_again(world):
    ahmed, db = await world.customer(AHMED), world.program.db
    plain = await order(world, "1025")
    paid = replace(plain, deposit=Decimal(200), notes="عميل متعب", phone2="+201000000077")
    await db.write(orders.save, [paid], world.now)

    theirs = (await ahmed.uses("get_order_status", order_id="1025")).data
    moving = await proposed(ahmed, "change_address", order_id="1025", **TO_ASWAN)
    cancelling = await ahmed.uses("cancel_order", order_id="1025")
    staff_s = (await world.staff_use("get_order_status", order_id="1025")).data
    await db.write(merge_orders.merge, [replace(paid, status=Status.SHIPPED)], world.now)
    await world.idle()

    assert (theirs["total"], theirs["deposit"], theirs["cash_due"]) == (685, 200, 485)
    assert theirs.keys().isdisjoint({"notes", "phone2"})
    assert (staff_s["notes"], staff_s["phone2"]) == ("عميل متعب", "01000000077")
    assert "715" in moving.text and "515" in moving.text
    assert cancelling.data["staff_must_approve"]
    assert "485" in ahmed.messages[-1].text and "685" not in ahmed.messages[-1].text


async def test_figures_that_disagree_are_shown_to_staff_alone(world):
    ahmed = await world.customer(AHMED)
    wrong = replace(await order(world, "1025"), remaining=Decimal(100))
    await world.program.db.write(orders.save, [wrong], world.now)

    theirs = (await ahmed.uses("get_order_status", order_id="1025")).data
    confirmation = await proposed(ahmed, "change_address", order_id="1025", **TO_ASWAN)
    staff_s = (await world.staff_use("get_order_status", order_id="1025")).data

    assert theirs.keys().isdisjoint({"total", "cash_due", "goods_total"})
    assert "715" not in confirmation.text and "685" not in confirmation.text
    assert (staff_s["total"], staff_s["remaining"]) == (685, 100)
    assert "disagree" in theirs["amounts"] and "disagree" in staff_s["amounts"]


async def test_a_setback_is_told_in_its_own_words_under_a_released_status(world):
    ahmed = await world.customer(AHMED)
    late = {"status": Status.DELIVERY_FAILED, "setback": Setback.POSTPONED}

    moved = [replace(await order(world, "1024"), **late)]
    await world.program.db.write(merge_orders.merge, moved, world.now)
    await world.idle()
    notice = ahmed.messages[-1]
    found = (await ahmed.uses("get_order_status", order_id="1024")).data

    assert "اتأجّل" in notice.text and "اتأجّل" in found["status_text"]
    assert found["status"] == "delivery_failed"


async def test_the_rate_for_elsewhere_serves_only_places_with_no_row(world):
    rates = [Rate(places.named("القاهرة").key, Decimal(45)), Rate(shipping.ELSEWHERE, Decimal(130))]
    await world.program.db.write(shipping.replace_all, rates, [places.named("أسوان").key])
    someone = await world.customer()

    nasr_city, matrouh, aswan = [
        await someone.uses("shipping_cost", governorate=place, order_total=0)
        for place in ("مدينة نصر", "مطروح", "أسوان")
    ]

    assert (nasr_city.data["fee"], matrouh.data["fee"]) == (45, 130) and aswan.error


async def test_an_offer_is_found_by_its_singular_and_not_promised_once_it_has_ended(world):
    offers = [
        Passage("العروض - 3 روج", "أي 3 روج بـ 375", date(2026, 12, 21)),
        Passage("العروض - الجمعة البيضا", "خصم 150 جنيه", date(2026, 12, 20)),
    ]
    await world.program.db.write(policies.replace_source, "عروض", offers, world.now)
    someone = await world.customer()

    told = (await someone.uses("search_policies", query="عرض الروج")).data

    found = told["passages"]
    assert told["only_written"] == {"titles": [offers[0].title], "next": ONLY_WRITTEN}
    assert found[0] == {"title": offers[0].title, "text": offers[0].text, "last_day": "2026-12-21"}
    assert "ended on 2026-12-20" in found[1]["text"] and "150" not in str(found)


async def test_an_approver_sets_the_store_s_details_with_a_press(stopped_world):
    world = stopped_world
    await world.start(SLACK_APPROVERS=MONA)
    details = {"name": "نور ستور", "phone": "٠١٠٠٠٠٠٠٠٥٥", "hours": "11:00-19:00", "days_off": []}

    for bad in ({"hours": "طول اليوم"}, {"phone": "كلمينا"}, {}):
        assert (await world.staff_use("set_store_details", **bad)).error
    assert "approver" in (await world.staff_use("set_store_details", user=KARIM, **details)).error
    (card,) = (await world.staff_use("set_store_details", **details)).sent
    assert all(each in card.visible for each in ("نور ستور", "01000000055", "01000000099"))
    (saved,) = await press(world, card, "confirm")
    await (await world.customer()).says("مواعيدكم؟")

    prompt = world.model.requests[-1]["system"][0]["text"]
    assert saved.visible == store_details.SAVED
    assert all(each in prompt for each in ("نور ستور", "01000000055", "11:00-19:00", "off: none"))


async def test_an_approver_sets_the_rules_for_returns_and_changes(world):
    before = await world.program.db.read(profile.load)
    rules = {"return_days": 21, "return_instructions": "المندوب هيعدّي يستلمه"}
    rules |= {"exchange_fee": 65, "first_exchange_free": False}

    assert (await world.staff_use("set_store_details", return_days=0)).error
    use = await world.staff_use("set_store_details", staff_approve_every_change=True, **rules)
    card = use.sent[-1]
    assert "21 (بدل: 14)" in card.visible and rules["return_instructions"] in card.visible
    assert store_details.APPROVAL[True] in card.visible and "65 جنيه" in card.visible
    await press(world, card, "confirm")

    after = await world.program.db.read(profile.load)
    assert after.returns == profile.Returns(
        days=21, instructions=rules["return_instructions"], exchange_fee=65
    )
    assert after.staff_approve_every_change and after.name == before.name

    first_deposit = await world.staff_use("set_store_details", deposit=100, payment_instructions="")
    assert "• العربون: 100 جنيه\n" in first_deposit.sent[-1].visible
    advice = first_deposit.data["next"]
    assert "no payment_instructions" in advice and "policy" not in advice
