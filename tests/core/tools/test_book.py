"""Sales, lists and stock for staff, and the files that follow them."""

import io
from dataclasses import replace
from datetime import timedelta
from decimal import Decimal

import openpyxl

from core.apart.room import Room, TooHeavy
from core.privacy import erasure, retention
from core.store import orders
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.order import Item, Order, Status
from core.wording import book as words
from tests.standins.anthropic import call, say, use
from tests.standins.slack_workspace import KARIM, MONA
from tests.world import AHMED, SALMA, ToolUse


async def save(world, *batch):
    await world.program.db.write(orders.save, batch, world.now)


def files(world):
    return [message for message in world.slack.posted if message.file]


def first_column(message):
    sheet = openpyxl.load_workbook(io.BytesIO(message.file)).worksheets[0]
    return [cell.value for cell in sheet["A"][1:]]


async def test_sales_are_added_up_and_doubtful_orders_are_counted_apart(world):
    midnight = world.now.replace(year=2025, month=6, day=1, hour=0)
    shirts = (Item("قميص كتان بيج - L", 2, Decimal(100)), Item("قميص كتان بيج - XL"))
    sold = Order("1", None, Status.NEW, items=shirts, total=Decimal("250.5"), placed_at=midnight)
    await save(
        world,
        sold,
        replace(sold, number="2", status=Status.DELIVERED, total=Decimal(100)),
        replace(sold, number="3", deposit=Decimal(900)),
        replace(sold, number="4", total=None, items=(Item("شال"),)),
        replace(sold, number="5", status=Status.RETURNED),
        replace(sold, number="6", status=Status.CANCELLED),
        replace(sold, number="7", placed_at=midnight - timedelta(seconds=1)),
        replace(sold, number="8", placed_at=None),
    )

    june = await world.staff_use("sales_report", first_day="2025-06-01", last_day="2025-06-30")

    assert june.data["sales"] == {
        "orders": 4,
        "total": 350.5,
        "average": 175.25,
        "shipping_in_total": 0,
        "not_in_total": {"figures_disagree": 1, "no_total": 1},
    }
    assert (june.data["returned"]["orders"], june.data["undated_orders_left_out"]) == (1, 1)
    assert [tuple(each.values()) for each in june.data["best_sellers"]] == [
        ("قميص كتان بيج", 9),
        ("شال", 1),
    ]
    summer = await world.staff_use("sales_report", first_day="2025-06-01", last_day="2025-08-31")
    assert summer.data == june.data | {"last_day": "2025-08-31"}
    assert "after" in (await world.staff_use("sales_report", first_day="2030-01-01")).error


async def test_a_parcel_is_as_old_as_the_day_it_left_or_else_its_order(world):
    order = Order("1", None, Status.NEW, place="EG-ASN", placed_at=world.now - timedelta(days=20))
    shipped = replace(order, status=Status.SHIPPED)
    await save(
        world, order, replace(shipped, number="2"), replace(shipped, number="3", placed_at=None)
    )
    await save(world, shipped)

    async def late():
        wanted = {"status": "with_courier", "older_than_days": 5, "place": "أسوان"}
        return (await world.staff_use("find_orders", **wanted)).data

    world.now += timedelta(days=5)
    found = await late()
    assert [(o["order_id"], o["days_since_placed"]) for o in found["orders"]] == [("2", 25)]
    assert "For 1 of them" in found["age"] and found["undated_left_out"] == 1

    await save(world, replace(order, status=Status.DELIVERY_FAILED))
    world.now += timedelta(days=1)
    assert [o.get("days_in_status") for o in (await late())["orders"]] == [None, 6]


async def test_a_long_list_comes_whole_as_a_file_which_erasure_takes_back(world):
    numbers = [str(n) for n in range(12)]
    first = Order("", f"+2{SALMA}", Status.SHIPPED, place="EG-BA/hurghada")
    days = {n: world.now - timedelta(days=50 - int(n)) for n in numbers}
    await save(world, *(replace(first, number=n, placed_at=days[n]) for n in numbers))
    await world.customer(AHMED), await world.customer(SALMA)

    found = await world.staff_use("find_orders", place="البحر الأحمر", older_than_days=30)

    assert found.data["count"] == 12
    assert [order["order_id"] for order in found.data["orders"]] == numbers[:10]
    answer, caption, file = found.sent
    assert "12" in caption.visible and file.thread == answer.thread
    assert first_column(file) == numbers

    for phone, left in (AHMED, 1), (SALMA, 0):
        await world.program.db.write(erasure.erase_phone, f"+2{phone}", world.now)
        await world.idle()
        assert len(files(world)) == len(await world.rows("select id from files")) == left


async def test_low_stock_is_emptiest_first_and_counts_what_it_cannot_judge(world):
    low = (await world.staff_use("low_stock", at_most=1)).data
    assert [each["stock"] for each in low["variants"]] == [0] * 7 + [1] * 2
    assert (low["count"], low["not_counted"]) == (9, 3) and not files(world)

    gone = [Product(f"شال {n}", Decimal(9), in_stock=False) for n in range(40)]
    await world.program.db.write(products.save, gone)
    low = await world.staff_use("low_stock", at_most=0)
    assert low.data["count"] == len(first_column(low.sent[-1])) == 47


async def test_the_store_goes_only_to_an_approver_in_private_on_record_and_for_a_day(stopped_world):
    world = stopped_world
    await world.start(SLACK_APPROVERS=MONA)

    async def in_private(user):
        world.model.script(use(call("export_store")), say("تمام"))
        posted = await world.in_slack(world.slack.dm("عايزين نسخة", user=user))
        return ToolUse(world.model.requests[-1], posted)

    assert "direct message" in (await world.staff_use("export_store")).error
    assert "approver" in (await in_private(KARIM)).error
    assert not files(world)

    await in_private(MONA)
    (file,) = files(world)
    assert file.channel.startswith("D") and "2050" in first_column(file)
    assert words.EXPORTED.partition("{")[0] in world.cards[-1].visible

    for hours, left in (23, 1), (25, 0):
        await retention.sweep(world.program.db, world.now + timedelta(hours=hours), days=90)
        await world.idle()
        assert len(files(world)) == left
    assert await world.rows("select asked_by from workbooks") == [(f"slack:{MONA}",)]

    world.slack.scopes = set(world.slack.scopes) - {"files:write"}
    assert (await in_private(MONA)).sent[-1].visible == words.NOT_SENT


async def test_a_store_too_heavy_to_export_is_said_to_be(world, monkeypatch):
    async def too_heavy(*_, **__):
        raise TooHeavy("it needs over 170 MB")

    monkeypatch.setattr(Room, "run", too_heavy)
    world.model.script(use(call("export_store")), say("تمام"))
    posted = await world.in_slack(world.slack.dm("عايزين نسخة", user=MONA))
    assert posted[-1].visible == words.TOO_HEAVY
