"""Staying current with a live store and writing back to it, on both platforms."""

from decimal import Decimal

import pytest

from adapters.stores import sheets
from bot.sources import live_store, schedule
from core.egypt import places
from core.orders import write_back
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.sync.live import StoreError
from core.store.sync.live_sync import Sync
from core.wording import notices
from core.wording import sources as words
from core.wording.changes import TOTAL_UNKNOWN
from tests.core.steps import confirmed, order, press
from tests.standins.server import eventually
from tests.standins.shopify import FakeShopify
from tests.standins.woocommerce import FakeWooCommerce
from tests.world import AHMED

pytestmark = pytest.mark.parametrize(
    ("platform", "database_url"),
    [(FakeWooCommerce, "sqlite"), (FakeShopify, "postgresql")],
    indirect=["database_url"],
)


@pytest.fixture
async def store(stopped_world, platform, monkeypatch):
    """The live store of a running bot, which has loaded its one order."""
    world = stopped_world
    monkeypatch.setattr(write_back, "_SECONDS_BETWEEN_READS", 0)
    async with platform() as store:
        store.clock = lambda: world.now
        store.order = store.add_order("1025", AHMED)
        await world.start(sample=False, **store.environment())
        await eventually(lambda: world.rows("select * from settings where name like 'trouble%'"))
        await world.execute("insert into shipping_rates values ('EG-ASN', 7500, null, '')")
        yield store
        await world.crash()


@pytest.fixture
def world(stopped_world, store):
    return stopped_world


async def webhook(world, store, kind, live_id):
    assert await store.webhook(kind, live_id, f"{world.url}/{world.program.store.name}") == 200


async def test_other_items_are_left_to_staff_with_no_total_promised(world, store):
    before = await order(world, "1025")
    await world.program.db.write(products.save, [Product("شال", Decimal(100), sku="S", stock=5)])
    ahmed = await world.customer(AHMED)
    await confirmed(ahmed, "change_items", order_id="1025", add=[{"sku": "S"}])
    (buttons,) = await press(world, world.cards[-1], "approve")

    assert "1 × شال: 100" in world.cards[-1].visible and TOTAL_UNKNOWN in world.cards[-1].visible
    assert "done" in buttons.actions
    assert await order(world, "1025") == before


async def test_webhooks_and_catch_ups_keep_the_tables_current(world, store):
    ahmed = await world.customer(AHMED)
    shirt = store.add_product("قميص", variants={"M": (480, 3)})
    store.set_state(store.order, "shipped", tracking="BST-1")

    for kind, live_id in [("order", store.order), ("order", store.order), ("product", shirt)]:
        await webhook(world, store, kind, live_id)
    await eventually(lambda: world.rows("select * from products"))
    await eventually(lambda: len(ahmed.messages) == 2)
    assert "BST-1" in ahmed.messages[1].text

    await world.wait(hours=7)
    store.set_state(store.order, "delivered")  # their webhooks are missed
    store.delete_product(shirt)
    await world.program.sync.catch_up()
    await world.idle()
    assert len(ahmed.messages) == 3 and await world.rows("select * from products") == []

    store.delete_order(store.order)
    await world.program.sync.read_order(str(store.order))
    assert await world.rows("select * from orders") == []


async def test_while_the_store_is_down_answers_give_their_age_and_staff_hear_once(
    world, store, monkeypatch
):
    ahmed = await world.customer(AHMED)
    await world.wait(hours=2)
    await world.program.sync.catch_up()
    assert "last_updated" not in (await ahmed.uses("get_order_status", order_id="1025")).data
    attempts = []

    async def fail(*_, **__):
        attempts.append(1)
        raise StoreError(f"no answer, try {len(attempts)}")

    await world.execute("delete from chores")
    await world.stop()
    monkeypatch.setattr(schedule, "SECONDS_BETWEEN_PULLS", 0.01)
    monkeypatch.setattr(Sync, "catch_up", fail)
    await world.start(sample=False, **store.environment())
    await eventually(lambda: len(attempts) > 3)
    await world.wait(minutes=20)

    order = (await ahmed.uses("get_order_status", order_id="1025")).data
    assert order["last_updated"] == "النهارده الساعة 4 العصر"
    (alert,) = world.cards
    assert "no answer" not in alert.visible


async def test_a_new_address_is_written_at_the_fee_shown_or_staff_are_asked_to_set_it(world, store):
    ahmed = await world.customer(AHMED)
    confirmation = await ahmed.uses(
        "change_address", order_id="1025", governorate="Aswan", address="شارع كورنيش النيل"
    )

    (told,) = await ahmed.presses(confirmation.sent[-1], "confirm")

    (record,) = world.cards
    assert "كورنيش النيل" in str(store.address_of(store.order)) and "75" in told.text
    left_to_staff = store.fee_of(store.order) != 75
    assert left_to_staff == isinstance(store, FakeShopify)
    assert left_to_staff == (words.FEE_WITH_STAFF in told.text) == ("عدّلوا الشحن" in record.visible)
    assert left_to_staff == ("685" in told.text) == ("يبقى 715" in record.visible)
    assert any("كورنيش النيل" in note for note in store.notes_of(store.order))


async def test_the_order_is_read_again_before_anything_is_written(world, store):
    paid_since = store.add_order("1026", AHMED)
    await world.program.sync.catch_up()
    ahmed = await world.customer(AHMED)

    confirmation = await ahmed.uses("cancel_order", order_id="1025")
    store.set_state(store.order, "shipped")
    assert "قبل الشحن بس" in (await ahmed.presses(confirmation.sent[-1], "confirm"))[0].text

    confirmation = await ahmed.uses("cancel_order", order_id="1026")
    store.mark_paid(paid_since)
    (requested,) = await ahmed.presses(confirmation.sent[-1], "confirm")
    assert "لسه مفيش حاجة اتغيّرت" in requested.text and store.writes == []

    await world.in_slack(world.slack.press(world.cards[0], "approve"))
    assert store.state_of(paid_since) == "cancelled" and "اتلغى" in ahmed.messages[-1].text


async def test_a_change_that_turns_out_to_need_approval_keeps_its_asker(world, store):
    ahmed = await world.customer(AHMED)
    confirmation = await ahmed.uses("cancel_order", order_id="1025")
    store.mark_paid(store.order)
    await ahmed.presses(confirmation.sent[-1], "confirm")

    await world.in_slack(world.slack.press(world.cards[0], "approve"))

    assert await world.rows("select asked_by from order_changes") == [(f"telegram:{ahmed.id}",)]
    assert world.slack.answers(world.cards[0])[-1].actions == ["done", "call_off"]  # the refund


async def test_the_record_of_a_change_names_the_member_of_staff_who_asked(world, store):
    confirmation = (await world.staff_use("cancel_order", order_id="1025")).sent[-1]

    await world.in_slack(world.slack.press(confirmation, "confirm"))

    assert world.cards[-1].visible.endswith("الطلب من\nمنى")


@pytest.mark.parametrize("trouble", ["drop_after", "hang_after"])
async def test_a_write_with_no_answer_is_settled_by_reading_again(world, store, trouble):
    ahmed = await world.customer(AHMED)
    confirmation = (await ahmed.uses("cancel_order", order_id="1025")).sent[-1]
    store.fail_write(trouble)

    await ahmed.deliver(
        world.telegram.press(confirmation, next(iter(confirmation.buttons.values())))
    )
    if trouble == "hang_after":
        await eventually(lambda: store.writes)
        await world.crash()
        await world.start(sample=False, **store.environment())
    await world.idle()

    assert store.state_of(store.order) == "cancelled"
    assert sum("اتلغى" in message.text for message in ahmed.messages) == 1
    assert await world.rows("select count(*) from order_changes") == [(1,)]
    assert len(store.writes) == 2, "the cancellation and its note"


async def test_a_write_that_fails_opens_a_case_and_claims_nothing(world, store):
    ahmed = await world.customer(AHMED)
    confirmation = await ahmed.uses("cancel_order", order_id="1025")
    store.fail_write(500)

    (told,) = await ahmed.presses(confirmation.sent[-1], "confirm")

    (case,) = world.cards
    assert words.NOT_WRITTEN.format(order=1025) in told.text and "take_over" in case.actions
    assert await world.rows("select status from orders") == [("new",)]
    assert await world.rows("select * from order_changes") == []


async def test_confirming_a_cash_order_is_noted_on_it(world, store):
    ahmed = await world.customer(AHMED)
    placed = store.add_order("1030", AHMED)
    await webhook(world, store, "order", placed)
    await eventually(lambda: len(ahmed.messages) == 2)

    await ahmed.presses(ahmed.messages[-1], "keep_order")

    assert any(
        notices.CONFIRMED_BY_CUSTOMER.format(order=1030) in note for note in store.notes_of(placed)
    )


def rewrite(store, live_id, *, woocommerce, shopify):
    store.orders[live_id].update(shopify if isinstance(store, FakeShopify) else woocommerce)


async def catch_up(world):
    await live_store.catch_up(world.program, world.program.sync)
    await world.idle()


async def upload(world, name, text):
    files = [(name, text.encode())]
    return await sheets.import_files(world.program.db, files, world.now, dry_run=False)


async def test_the_same_street_in_another_town_is_another_address(world, store):
    ahmed = await world.customer(AHMED)
    for town in ("كوم أمبو", "إدفو"):
        confirmation = await ahmed.uses(
            "change_address", order_id="1025", governorate=town, address="12 شارع الجمهورية"
        )
        await ahmed.presses(confirmation.sent[-1], "confirm")
        ((place,),) = await world.rows("select place from orders")
        assert places.by_key(place).arabic == town


async def test_a_renumbered_order_leaves_no_stale_row_to_pass_the_rules(world, store):
    ahmed = await world.customer(AHMED)
    confirmation = await ahmed.uses("cancel_order", order_id="1025")
    rewrite(store, store.order, woocommerce={"number": "EG-1025"}, shopify={"name": "EG-1025"})
    store.set_state(store.order, "shipped")

    await ahmed.presses(confirmation.sent[-1], "confirm")

    assert store.writes == []
    assert await world.rows("select number from orders") == [("EG-1025",)]


async def test_an_unreadable_record_blocks_nothing_and_staff_hear_once(world, store):
    named, listed = store.add_order("1030", AHMED), store.add_order("1031", AHMED)
    for live_id in (named, listed):
        rewrite(store, live_id, woocommerce={"total": ""}, shopify={"createdAt": "never"})
    store.set_state(store.order, "shipped")
    for live_id in (named, store.order):
        await webhook(world, store, "order", live_id)
    await eventually(lambda: world.rows("select * from orders where status = 'shipped'"))

    await catch_up(world)
    await catch_up(world)

    (card,) = world.cards
    assert f"{named}، {listed}" in card.visible and await world.rows("select * from touched") == []


async def test_each_unknown_status_is_named_once_and_its_meaning_applies_quietly(world, store):
    ahmed = await world.customer(AHMED)
    for number, word in enumerate(("REFUNDED", "EXPIRED", "EXPIRED")):
        odd = store.add_order(str(number), AHMED)
        rewrite(store, odd, woocommerce={"status": word}, shopify={"displayFinancialStatus": word})
        await catch_up(world)
    first, second = world.cards
    assert "REFUNDED" in first.visible and "EXPIRED" in second.visible
    await world.wait(hours=1)
    await catch_up(world)

    await upload(world, "store.toml", 'name = "x"\n[statuses]\nexpired = "delivered"\n')
    await catch_up(world)

    assert await world.rows("select count(*) from orders where status = 'delivered'") == [(2,)]
    assert len(ahmed.messages) == 1


async def test_a_move_that_the_store_made_long_ago_is_not_news(world, store):
    ahmed = await world.customer(AHMED)
    store.set_state(store.order, "shipped")
    await world.wait(days=4)

    await catch_up(world)

    assert await world.rows("select status from orders") == [("shipped",)]
    assert len(ahmed.messages) == 1


async def test_a_sheet_never_overwrites_a_live_order(world, store):
    report = await upload(world, "orders.csv", f"order,phone,status\n1025,{AHMED},delivered\n")

    assert "1025 comes from the live store" in report.in_english()
    assert await world.rows("select status from orders") == [("new",)]


async def test_the_daily_listing_finds_deletions_as_far_back_as_the_store_shows(world, store):
    await world.wait(days=61)
    recent = store.add_order("1030", AHMED)
    await catch_up(world)
    store.delete_order(store.order)
    store.delete_order(recent)
    await world.wait(hours=25)

    await catch_up(world)

    maybe_hidden = [("1025",)] if isinstance(store, FakeShopify) else []
    assert await world.rows("select number from orders") == maybe_hidden


@pytest.mark.parametrize("is_down", [False, True])
async def test_a_cash_order_is_read_again_before_it_is_confirmed(
    world, store, is_down, monkeypatch
):
    async def fail(*_):
        raise StoreError("no answer")

    ahmed = await world.customer(AHMED)
    placed = store.add_order("1030", AHMED)
    await catch_up(world)
    store.set_state(placed, "cancelled")
    if is_down:
        monkeypatch.setattr(Sync, "read_order", fail)

    (told,) = await ahmed.presses(ahmed.messages[-1], "keep_order")

    assert (told.text == notices.CONFIRMED.format(order=1030)) == is_down == bool(world.cards)
    assert store.writes == []


async def test_an_order_belongs_to_its_buyer_and_not_to_whoever_receives_it(world, store):
    buyer, friend = {"phone": "01112345678"}, {"phone": AHMED}
    rewrite(
        store,
        store.order,
        woocommerce={"billing": buyer, "shipping": friend},
        shopify={"billingAddress": buyer | {"name": "منى"}},
    )

    await world.program.sync.read_order(str(store.order))

    assert await world.rows("select phone from orders") == [("+201112345678",)]


async def test_what_the_store_owns_is_edited_there(world, store):
    shirt = store.add_product("قميص", variants={"M": (480, 3)})
    await world.program.sync.catch_up(full=True)
    ((sku,),) = await world.rows("select lasting_sku from products")
    refused = {
        str(store.order): await world.staff_use("update_order", order_id="1025", status="shipped"),
        str(shirt): await world.staff_use("update_product", sku=sku, stock=0),
        "new": await world.staff_use("update_product", sku="", name="كاب", price=90),
    }
    for page, used in refused.items():
        link = used.error.split()[-1]
        assert (
            link.startswith(store.url) and "admin/" in link and page in link.partition("admin/")[2]
        )
        assert not any(message.buttons for message in used.sent)
