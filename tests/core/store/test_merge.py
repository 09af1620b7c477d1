from collections import Counter
from contextlib import closing
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest

from core.db import migrate
from core.db.database import Database
from core.egypt import places
from core.store import change_rules, changes, item_changes, orders, settings, shipping
from core.store.catalogue import policies, products
from core.store.catalogue.policies import Passage
from core.store.catalogue.products import Product
from core.store.order import Item, Order, Status
from core.store.orders import Viewer
from core.store.pricing.basket import Wanted
from core.store.shipping import Rate
from core.store.sync import merge_orders
from core.store.sync.merge import StoreData, merge
from core.store.sync.merge_outcome import Difference

NOW = datetime(2026, 12, 21, 12, tzinfo=UTC)
ORDER = Order(
    "1024",
    "+201012345678",
    Status.NEW,
    place="EG-C",
    address="5 شارع الطيران",
    items=(Item("كاب", 1, Decimal(640)),),
    shipping=Decimal(45),
    total=Decimal(685),
)


@pytest.fixture
async def db(database_url):
    with closing(Database(database_url)) as db:
        await db.write(migrate.upgrade)
        yield db


async def take(db, *batch, now=NOW, **options):
    return await db.write(merge_orders.merge, batch, now, **options)


async def stored(db):
    return await db.read(orders.find, Viewer(is_staff=True), "1024")


async def through_bot(db, change):
    await db.write(change_rules.carry_out, await stored(db), change, NOW, "telegram:1", None)


async def test_a_merge_says_which_orders_are_new_and_which_changed_status(db):
    other = replace(ORDER, number="1025")
    first = await take(db, ORDER, other)
    assert [(move.order, move.was) for move in first.moves] == [(ORDER, None), (other, None)]

    shipped = replace(ORDER, status=Status.SHIPPED)
    second = await take(db, shipped, replace(other, name="منى"))
    assert [(move.order, move.was) for move in second.moves] == [(shipped, Status.NEW)]
    assert [each.facts for each in second.differences] == [("status",), ("name",)]

    later = NOW + timedelta(days=1)
    third = await take(db, shipped, now=later)
    assert (third.moves, third.differences, third.unchanged) == ([], [], {"orders": 1})
    assert (await stored(db)).as_of == later


async def test_what_a_source_is_silent_on_stays(db):
    await take(db, ORDER)
    await take(db, replace(ORDER, items=(), total=None), silent_on=["items"])
    assert await stored(db) == replace(ORDER, total=None)


async def test_a_cancellation_stands_until_the_parcel_is_said_to_have_left(db):
    await take(db, ORDER)
    await through_bot(db, changes.Cancel())
    for said, kept, conflicts in [
        (Status.CONFIRMED, Status.CANCELLED, ["cancellation_kept"]),
        (Status.UNKNOWN, Status.CANCELLED, ["cancellation_kept"]),
        (Status.CANCELLED, Status.CANCELLED, []),
        (Status.NEW, Status.CANCELLED, ["cancellation_kept"]),
        (Status.SHIPPED, Status.SHIPPED, ["sent_anyway"]),
        (Status.DELIVERED, Status.DELIVERED, []),
    ]:
        outcome = await take(db, replace(ORDER, status=said))
        assert [conflict.outcome for conflict in outcome.conflicts] == conflicts
        assert (await stored(db)).status == kept


@pytest.mark.parametrize("moves_first", [True, False])
async def test_other_items_stand_until_the_source_gives_some_never_seen(db, moves_first):
    sheet = replace(ORDER, paid=True)
    await take(db, sheet)
    await db.write(shipping.replace_all, [Rate("EG-C", Decimal(45)), Rate("EG-ASN", Decimal(75))])
    await db.write(products.save, [Product("شال", Decimal(100), sku="S", stock=5)])
    steps = [
        (change_rules.new_address, places.by_key("EG-ASN"), "ب"),
        (item_changes.new_items, [Wanted("S")], Counter(), NOW.date()),
    ]
    for price, *asked in steps if moves_first else reversed(steps):
        await through_bot(db, await db.read(price, await stored(db), *asked))
    changed = await stored(db)
    assert (changed.total, changed.paid, changed.items[1].sku) == (815, False, "S")

    retyped = replace(changed, items=(Item("شال", 1, Decimal(100)), *ORDER.items))
    third = replace(retyped, items=(Item("كوفية", 1, Decimal(740)),))
    for said, silent_on, kept, conflicts in [
        (sheet, [], changed, ["items_kept", "address_kept"]),
        (sheet, ["deposit"], changed, ["items_kept", "address_kept"]),
        (replace(retyped, total=ORDER.total), [], changed, ["items_kept"]),
        (retyped, [], changed, []),
        (third, [], third, ["items_replaced"]),
        (third, [], third, []),
    ]:
        outcome = await take(db, said, silent_on=silent_on)
        assert [conflict.outcome for conflict in outcome.conflicts] == conflicts
        assert await stored(db) == kept


async def test_a_new_address_stands_until_the_source_gives_one_never_seen(db):
    await take(db, ORDER)
    await db.write(shipping.replace_all, [Rate("EG-ASN", Decimal(75))])
    await through_bot(
        db, await db.read(change_rules.new_address, ORDER, places.by_key("EG-ASN"), "ب")
    )
    moved = replace(ORDER, place="EG-ASN", address="ب", shipping=Decimal(75), total=Decimal(715))
    third = replace(ORDER, address="9 شارع النصر")
    confirmed = {"status": Status.CONFIRMED}
    for said, kept, conflicts in [
        (replace(ORDER, **confirmed), replace(moved, **confirmed), ["address_kept"]),
        (replace(ORDER, address="ب"), moved, ["address_kept"]),
        (replace(ORDER, total=Decimal(785)), replace(moved, total=815), ["address_kept"]),
        (replace(moved, total=ORDER.total), moved, ["address_kept"]),
        (replace(moved, shipping=ORDER.shipping), moved, ["address_kept"]),
        (moved, moved, []),
        (third, third, ["address_replaced"]),
        (third, third, []),
    ]:
        outcome = await take(db, said)
        assert [conflict.outcome for conflict in outcome.conflicts] == conflicts
        assert await stored(db) == kept


async def test_lists_are_updated_and_lose_only_what_the_source_takes_away(db):
    cap, belt = Product("كاب", Decimal(90)), Product("حزام", Decimal(50))
    cairo, aswan = Rate("EG-C", Decimal(45)), Rate("EG-ASN", Decimal(75))
    paying, warranty = Passage("الدفع", "كاش"), Passage("الضمان", "سنة")
    first = StoreData(
        rates={"EG-C": cairo, "EG-ASN": aswan},
        products={cap.key: cap, belt.key: belt},
        policies={"a.md": [paying, warranty]},
    )
    await merge(db, first, NOW)
    dearer = replace(cap, price=Decimal(95))
    second = StoreData(
        rates={"EG-ASN": None, "EG-KN": None},
        products={cap.key: dearer, belt.key: None, "never|seen": None},
        policies={"a.md": [paying]},
    )
    preview = await merge(db, second, NOW, dry_run=True)
    assert await merge(db, second, NOW) == preview
    assert preview.differences == [
        Difference("shipping", "unserved", "أسوان"),
        Difference("shipping", "unserved", "قنا"),
        Difference("policies", "removed", "الضمان"),
        Difference("products", "removed", "حزام"),
        Difference("products", "changed", "كاب", ("price",)),
    ]
    assert await db.read(shipping.all_rates) == {"EG-C": cairo, "EG-ASN": None, "EG-KN": None}
    assert await db.read(products.by_keys, first.products) == {cap.key: dearer}
    assert await db.read(policies.of_source, "a.md") == [paying]


async def test_an_interrupted_merge_is_finished_by_running_it_again(db):
    data = StoreData(orders={frozenset(): [replace(ORDER, number=str(n)) for n in range(600)]})
    await merge(db, data, NOW, dry_run=True)
    assert await db.read(settings.get, "contents") is None

    def interrupt(done, total):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        await merge(db, data, NOW, progress=interrupt)
    again = await merge(db, data, NOW)
    assert (again.unchanged["orders"], len(again.differences)) == (500, 100)
    assert await db.read(settings.get, "contents") == "real"
