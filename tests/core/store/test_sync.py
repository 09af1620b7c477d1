"""One failure in a live store costs nothing but what failed."""

from datetime import timedelta

import pytest

from core.store import orders
from core.store.catalogue import products
from core.store.sync import not_understood
from core.store.sync.live import StoreError
from tests.core.store.conftest import NOW

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

PHONE = "01012345678"


async def numbers(sync):
    return {order.number for order in await sync.db.read(orders.newest, 10)}


async def reported(sync):
    return await sync.db.write(not_understood.take_untold, "unreadable record")


async def test_what_a_failed_load_of_products_missed_comes_with_the_next(shop, sync):
    await sync.catch_up()
    shop.add_product("قميص")
    shop.clock = lambda: NOW + timedelta(hours=1)
    shop.broken = {"products"}
    with pytest.raises(StoreError):
        await sync.catch_up()

    shop.broken = set()
    await sync.catch_up()

    assert await sync.db.read(products.count) == 1


async def test_a_record_that_keeps_failing_holds_up_no_other_and_is_reported(shop, sync):
    bad, good = shop.add_order("1", PHONE), shop.add_order("2", PHONE)
    shop.broken = {f"orders/{bad}"}
    for live_id in (bad, good):
        await sync.mark_stale("order", live_id)

    await sync.refresh_stale()
    assert (await numbers(sync), await reported(sync)) == ({"2"}, [])

    await sync.catch_up()
    assert await reported(sync) == [bad]


async def test_a_record_that_crashes_its_reader_holds_up_no_other(shop, sync, monkeypatch):
    async def crash(_):
        raise KeyError

    monkeypatch.setattr(sync.store, "product", crash)
    await sync.mark_stale("product", "7")
    await sync.mark_stale("order", shop.add_order("1", PHONE))

    await sync.refresh_stale()

    assert await numbers(sync) == {"1"}


async def test_a_deletion_that_was_named_during_an_outage_waits_for_the_catch_up(shop, sync):
    live_id = shop.add_order("1", PHONE)
    await sync.catch_up()
    shop.delete_order(live_id)
    shop.down = True
    await sync.mark_stale("order", live_id)
    await sync.refresh_stale()

    shop.down = False
    await sync.catch_up()

    assert (await numbers(sync), await reported(sync)) == (set(), [])


async def test_a_missing_order_that_fails_does_not_stop_the_full_listing(shop, sync):
    bad = shop.add_order("1", PHONE)
    shop.add_order("2", PHONE)
    await sync.catch_up()
    shop.orders.clear()
    shop.broken = {f"orders/{bad}"}

    await sync.catch_up(full=True)

    assert (await numbers(sync), await reported(sync)) == ({"1"}, [bad])


async def test_a_product_whose_variations_fail_stays_as_it_was_until_they_answer(shop, sync):
    bad = shop.add_product("قميص")
    await sync.catch_up()
    shop.add_product("حزام")
    shop.variations.pop(min(shop.variations))
    shop.clock = lambda: NOW + timedelta(hours=1)
    shop.broken = {f"products/{bad}/variations"}

    await sync.catch_up(full=True)
    assert await sync.db.read(products.count) == 2

    shop.broken = set()
    await sync.catch_up()
    assert await sync.db.read(products.count) == 1
