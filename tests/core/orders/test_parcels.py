"""Following parcels, from Bosta's answers to what customers and staff hear."""

import asyncio
from dataclasses import replace
from datetime import timedelta

import pytest

from adapters.stores import sheets
from adapters.stores.bosta import Bosta
from bot import doctor
from bot.errors import UserError
from bot.settings import Settings
from bot.sources import courier
from bot.sources.command import sync_now
from core.db import periodic
from core.store import orders
from core.store.order import Order, Status
from core.store.sync import parcel_records, parcel_sync
from core.wording import edits as edit_words
from core.wording import overview, sources
from core.wording import parcels as words
from core.wording.orders import describe
from tests.adapters.slack.test_home import opened, said
from tests.core.steps import press
from tests.standins.anthropic import call, say, use
from tests.standins.bosta import KEY, FakeBosta
from tests.standins.server import eventually
from tests.standins.slack_workspace import KARIM
from tests.standins.woocommerce import FakeWooCommerce
from tests.world import AHMED, MONDAY_AFTERNOON, SALMA

LINK = "https://bosta.co/tracking-shipments?shipment-number=7000001"
on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
following = courier.follow


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(parcel_sync, "SECONDS_BETWEEN_READS", 0)
    monkeypatch.setattr(courier, "SECONDS_AFTER_FAILURE", 0)


@pytest.fixture
async def shop(stopped_world, monkeypatch):
    """Its rounds are made by `after`, so that a test knows when one is over."""
    monkeypatch.setattr(courier, "follow", lambda *_: asyncio.sleep(0))
    async with FakeBosta(lambda: stopped_world.now) as stopped_world.bosta:
        await stopped_world.start(sample=False, **stopped_world.bosta.environment())
        yield stopped_world


async def after(shop, **span):
    await shop.wait(**span)
    await courier._round(shop.program, shop.program.parcels)
    await shop.idle()


async def load(shop, *rows):
    """Each row is an order's number, phone, status, courier and tracking number."""
    lines = ["order,phone,status,courier,tracking,date,total,payment"]
    lines += [f"{row},2026-12-20,685,cash" for row in rows]
    files = [("orders.csv", "\n".join(lines).encode())]
    assert (await sheets.import_files(shop.program.db, files, shop.now, dry_run=False)).is_clean
    await shop.idle()


async def edit(shop, number, **changes):
    def change(tx):
        order = replace(orders.by_keys(tx, [number])[number], **changes)
        return orders.save(tx, [order], shop.now)[0]

    return await shop.program.db.write(change)


async def on_the_home_tab(shop, count):
    """Each troubled parcel's line, and its link."""
    lines = (await opened(shop))[overview.COUNTED.format(title=overview.LATE, count=count)]
    return [(said(line), line["elements"][0].get("url")) for line in lines]


def asked(shop):
    """Without the doctor's question at the start."""
    return [number for number in shop.bosta.asked if number != "1"]


async def test_a_customer_hears_of_each_visit_once_with_its_reason_and_the_next(shop):
    ahmed, bosta = await shop.customer(AHMED), shop.bosta
    await load(shop, f"1,{AHMED},confirmed,بوسطة,7000001")
    bosta.add("7000001", AHMED, 24)
    await after(shop)
    for reason in (7, 13):
        bosta.fail_visit("7000001", reason, shop.now + timedelta(days=1))
        await after(shop, minutes=31)
        bosta.move("7000001", 24)
        await after(shop, minutes=31)
        await load(shop, f"1,{AHMED},shipped,بوسطة,7000001")

    shipped, first, second = (message.text for message in ahmed.messages[1:])
    assert LINK in shipped
    assert words.REASONS["no_answer"] in first and "بكرة" in first and LINK in first
    assert words.REASONS["unclear_address"] in second

    order = (await ahmed.uses("get_order_status", order_id="1")).data
    assert (order["status"], order["next_attempt"]) == ("delivery_failed", "2026-12-22")
    assert order["last_visit_failed_because"] == words.REASONS["unclear_address"]
    assert all(fact in describe(order) for fact in (LINK, "بكرة", words.REASONS["unclear_address"]))
    shop.model.script(use(call("get_order_status", order_id="1")), say(f"لينك التتبع: {LINK}"))
    assert LINK in (await ahmed.says("فين الأوردر؟"))[0].text


@on_sqlite
async def test_no_sheet_or_edit_undoes_the_couriers_word_but_a_new_parcel_does(shop):
    ahmed, row = await shop.customer(AHMED), f"1,{AHMED},confirmed,,7000001"
    await load(shop, row)
    shop.bosta.add("7000001", AHMED, 30)
    await after(shop)
    await load(shop, row)
    assert (await edit(shop, "1", status=Status.NEW)).status_text == words.STATES["between_hubs"]
    assert (await ahmed.uses("cancel_order", order_id="1")).error
    refused = await shop.staff_use("update_order", order_id="1", status="delivered")
    assert words.STATES["between_hubs"] in refused.error
    found = await shop.staff_use("find_orders", query="", status="shipped")
    assert [order["tracking_link"] for order in found.data["orders"]] == [LINK]

    shop.bosta.move("7000001", 46)
    await after(shop, hours=1)
    await load(shop, f"1,{AHMED},delivered,,7000001")
    assert await shop.rows("select status from orders") == [("returned",)]

    assert (await edit(shop, "1", tracking="7000002")).status == Status.SHIPPED
    shop.bosta.add("7000002", AHMED, 45)
    arrived = shop.now
    await after(shop, hours=1)
    assert (await edit(shop, "1", delivered_at=None)).delivered_at == arrived
    assert (await edit(shop, "1", status=Status.RETURNED)).status == Status.RETURNED


@on_sqlite
async def test_staff_are_offered_only_what_the_couriers_word_leaves_true(shop):
    await load(shop, f"1,{AHMED},confirmed,,7000001", f"2,{AHMED},confirmed,,7000002")
    for tracking in ("7000001", "7000002"):
        shop.bosta.add(tracking, AHMED, 30)
    await after(shop)

    for status in ("delivered", "new", "postponed"):
        refused = await shop.staff_use("update_order", order_id="1", status=status)
        assert edit_words.COURIER_KNOWS.format(state=words.STATES["between_hubs"]) in refused.error

    for number, facts in ("1", {"status": "returned"}), ("2", {"tracking": "7000003"}):
        card = (await shop.staff_use("update_order", order_id=number, **facts)).sent[-1]
        shown = card.visible
        await press(shop, card, "confirm")
        order = (await shop.program.db.read(orders.by_keys, [number]))[number]
        assert f"«{order.status_text}» بدل" in shown and order.parcel_state is None


@on_sqlite
async def test_a_new_parcel_for_a_delivered_order_is_a_matter_of_money(shop):
    await load(shop, f"1,{AHMED},confirmed,,7000001")
    shop.bosta.add("7000001", AHMED, 45)
    await after(shop)
    await shop.stop()
    await shop.start(sample=False, SLACK_APPROVERS=KARIM)
    refused = await shop.staff_use("update_order", order_id="1", tracking="7000002")
    assert edit_words.APPROVERS_ONLY in refused.error


@on_sqlite
async def test_a_strangers_parcel_is_never_shown_and_others_are_never_asked_for(shop):
    ahmed = await shop.customer(AHMED)
    await load(
        shop,
        f"1,{AHMED},shipped,Bosta,7000001",
        f"2,{AHMED},shipped,Bosta,7000002",
        f"3,{AHMED},shipped,Aramex,7000003",
        f"4,{AHMED},delivered,Bosta,7000004",
        f"5,{AHMED},shipped,Bosta,../7000005",
        f"6,{AHMED},shipped,,7000006",
        f"7,{AHMED},shipped,Bosta,7000007",
    )
    shop.bosta.add("7000001", SALMA, 45, reference="#11")
    shop.bosta.add("7000002", SALMA, 45, reference="nile:#2")  # a present
    await after(shop)
    await after(shop, minutes=1)

    assert asked(shop) == ["7000001", "7000002", "7000006", "7000007"]
    order = (await ahmed.uses("get_order_status", order_id="1")).data
    assert order["status"] == "shipped" and "tracking_link" not in order
    assert (await ahmed.uses("get_order_status", order_id="2")).data["status"] == "delivered"
    (first, link), (second, no_link) = await on_the_home_tab(shop, 2)
    assert "7000001" in first and words.TROUBLES["not_theirs"] in first
    assert "7000007" in second and words.TROUBLES["not_found"] in second
    assert link is no_link is None


async def test_the_home_tab_goes_by_the_next_attempt_and_links_what_the_courier_has(shop):
    rows = (f"{n},{AHMED},shipped,Bosta,700000{n}" for n in (1, 2))
    await load(shop, f"0,{AHMED},shipped,Aramex,555", *rows)
    for number in "012":
        await edit(shop, number, expected_at=shop.now - timedelta(days=1))
    shop.bosta.add("7000001", AHMED, 100)
    shop.bosta.add("7000002", AHMED, 24)
    shop.bosta.fail_visit("7000002", 3, shop.now + timedelta(days=1))
    await after(shop)

    (lost, link), (late, no_link) = await on_the_home_tab(shop, 2)

    assert words.TROUBLES["lost"] in lost and link == LINK
    assert "Aramex" in late and no_link is None


async def test_staff_hear_once_and_in_one_message_of_parcels_that_need_them(shop):
    numbers = [str(7000000 + n) for n in range(23)]
    await load(shop, *(f"{n},{AHMED},shipped,Bosta,{n}" for n in numbers))
    for number in numbers:
        shop.bosta.add(number, AHMED, 24)
    shop.bosta.move(numbers[-1], 100)
    shop.bosta.move(numbers[-2], 47, waitingForBusinessAction=True)
    await after(shop, days=5)
    shop.bosta.move(numbers[0], 45)
    await after(shop, hours=1)

    (card,) = shop.cards
    assert all(words.TROUBLES[each] in card.visible for each in ("lost", "waits_for_shop", "late"))
    assert words.AND_MORE.format(count=3) in card.visible
    assert words.TROUBLES["late"] in (await on_the_home_tab(shop, 22))[2][0]


async def test_a_webhook_needs_the_secret_and_only_says_what_to_read(shop, monkeypatch):
    bosta, url = shop.bosta, f"{shop.url}/bosta"
    await load(shop, f"1,{AHMED},shipped,Bosta,7000001")
    bosta.add("7000001", AHMED, 24)
    await after(shop)
    bosta.move("7000001", 41)

    assert [await bosta.webhook(url, 7000001, secret=each) for each in ("", "no")] == [401, 401]
    assert [await bosta.webhook(url, each) for each in (None, 999999)] == [400, 200]
    await after(shop)
    assert asked(shop) == ["7000001"]

    assert [await bosta.webhook(url, 7000001, state=45) for _ in range(3)] == [200] * 3
    job = asyncio.create_task(following(shop.program, shop.program.parcels))
    await eventually(lambda: shop.rows("select * from orders where status = 'out_for_delivery'"))
    job.cancel()
    await after(shop)
    assert asked(shop) == ["7000001"] * 2


@on_sqlite
async def test_a_429_rests_every_request_and_one_bad_parcel_holds_up_no_other(shop):
    await load(shop, f"1,{AHMED},shipped,Bosta,7000001", f"2,{AHMED},shipped,Bosta,7000002")
    shop.bosta.add("7000002", AHMED, 41)
    shop.bosta.parcels["7000001"] = {"trackingNumber": "7000001", "state": "Delivered"}
    shop.bosta.fail(429)
    await after(shop)
    await shop.program.parcels.hint("7000001")
    await after(shop, minutes=4)
    assert asked(shop) == ["7000001"]

    await after(shop, minutes=2)
    statuses = await shop.rows("select status from orders order by key")
    assert statuses == [("shipped",), ("out_for_delivery",)] and not shop.cards

    shop.bosta.fail(401, 401, 401)
    for minutes in (31, 1, 1, 31):
        await after(shop, minutes=minutes)
    (alert,) = shop.cards
    assert alert.visible == sources.SOURCE_FAILED.format(source=sources.COURIER)


async def test_a_slot_goes_to_one_caller(shop):
    callers = [asyncio.create_task(periodic.wait_for_slot(shop.program.db, "x", 60)) for _ in "ab"]
    await asyncio.wait(callers, return_when=asyncio.FIRST_COMPLETED)
    done, (waiting,) = await asyncio.wait(callers, timeout=0.1)
    waiting.cancel()
    assert len(done) == 1


async def test_codes_and_direction_give_the_state_and_references_the_owner():
    cases = [
        (10, "Send", "at_shop"),
        (41, "Send", "out_for_delivery"),
        (41, "Return to Origin", "returning"),
        (41, "Exchange", "unclear"),
        (46, "Send", "returned"),
        (49, "Send", "called_off"),
        (777, "Send", "unclear"),
    ]
    async with (
        FakeBosta(lambda: MONDAY_AFTERNOON) as fake,
        Bosta(f"{fake.url}/api/v2", KEY, None) as bosta,
    ):
        for code, kind, state in cases:
            fake.add("7000001", SALMA, code, kind=kind, reference="Woocommerce_88")
            reading = await bosta.read("7000001")
            assert (reading.parcel.state, reading.changed_at) == (state, MONDAY_AFTERNOON)
        assert not bosta.routes(None)
    assert reading.belongs_to(Order("1025", None, Status.NEW, live_id="88"))
    assert not reading.belongs_to(Order("88", None, Status.NEW, live_id="89"))


@on_sqlite
async def test_sync_reads_a_live_stores_parcels_and_the_doctor_checks_the_key(shop, capsys):
    def settings(**variables):
        values = shop.bosta.environment() | {"DATABASE_URL": shop.database_url} | variables
        return Settings.load(**{name.lower(): value for name, value in values.items()})

    async with FakeWooCommerce() as store:
        live_id = store.add_order("1025", AHMED)
        store.set_meta(live_id, bosta_tracking_number="7000001", bosta_status="Created")
        shop.bosta.add("7000001", AHMED, 45)
        for counted in ("1 of 1", "0 of 0"):
            assert await sync_now(settings(**store.environment()))
            assert counted in capsys.readouterr().out
            assert await shop.rows("select status from orders") == [("delivered",)]

    await shop.program.parcels.hint("7000001")
    with pytest.raises(UserError, match="BOSTA_API_KEY"):
        await sync_now(settings(BOSTA_API_KEY="wrong"))
    for key, verdict in ((KEY, "✅"), ("wrong", "BOSTA_API_KEY")):
        found = await doctor.examine(settings(BOSTA_API_KEY=key), shop.program.db, test_call=False)
        (line,) = [each.in_arabic() for each in found if each.part.english == "Bosta"]
        assert verdict in line


async def test_a_batch_reads_only_as_far_as_its_own_parcels(shop, monkeypatch):
    others = [f"{n},{AHMED},shipped,Aramex,A{n}" for n in range(100, 105)]
    await load(shop, *others, *(f"{n},{AHMED},shipped,Bosta,7000{n}" for n in range(105, 200)))
    bosta, looked_at = shop.program.courier, []
    may_carry = bosta.may_carry
    monkeypatch.setattr(bosta, "may_carry", lambda *row: looked_at.append(row) or may_carry(*row))

    batch = await shop.program.db.read(parcel_records.due, bosta, shop.now, 2)

    assert [each.order_key for each in batch] == ["105", "106"] and len(looked_at) < 30
