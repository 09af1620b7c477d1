"""What a live store gives, beside what is already stored."""

from contextlib import closing
from datetime import timedelta
from decimal import Decimal

import pytest
from alembic import command

from core.db import migrate
from core.db.database import Database
from core.store import orders, profile
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.order import Setback, Status
from core.store.profile import Profile
from core.store.sync import not_understood, notices
from core.store.sync.live_sync import Sync
from tests.core.store.conftest import NOW
from tests.standins.shopify import FakeShopify
from tests.standins.woocommerce import FakeWooCommerce

pytestmark = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
both = pytest.mark.parametrize("shop", [FakeWooCommerce, FakeShopify], indirect=True)

PHONE = "01012345678"


async def the_order(sync):
    await sync.catch_up()
    (order,) = await sync.db.read(orders.newest, 10)
    return order


@both
async def test_two_products_with_one_name_and_no_code_are_both_kept(shop, sync):
    first, _ = (shop.add_product("طرحة", {"M": (price, 1)}) for price in (95, 150))
    await sync.catch_up()
    kept = await sync.db.read(products.everything)
    assert [each.price for each in kept] == [95, 150]
    assert kept[0].lasting_sku != kept[1].lasting_sku

    shop.delete_product(first)
    await sync.catch_up(full=True)
    assert await sync.db.read(products.everything) == kept[1:]


async def test_a_live_product_replaces_the_one_from_a_sheet(shop, sync):
    shop.add_product("قميص")
    (variation,) = shop.variations.values()
    variation["sku"] = "TS"
    for sku in ("TS", ""):  # before the store was linked, and after
        await sync.db.write(products.save, [Product("قميص", Decimal(500), "المقاس: M", sku)])
        await sync.catch_up()
        assert [each.price for each in await sync.db.read(products.everything)] == [640]


@both
async def test_a_status_that_means_delivered_is_dated_once(shop, sync):
    meanings = dict.fromkeys(("with-the-tailor", "on hold"), Status.DELIVERED)
    await sync.db.write(profile.save, Profile(statuses=meanings))
    live_id = shop.add_order("1", PHONE, state="unknown")
    assert (await the_order(sync)).delivered_at == NOW

    shop.clock = lambda: NOW + timedelta(days=20)
    shop.mark_paid(live_id)
    order = await the_order(sync)
    assert (order.paid, order.delivered_at) == (True, NOW)


async def test_a_parcel_that_is_postponed_after_it_left_is_not_new_again(shop, sync, monkeypatch):
    async def meanings(_):
        return {"later": Setback.POSTPONED}

    monkeypatch.setattr(Sync, "statuses", meanings)
    row = shop.orders[shop.add_order("1", PHONE)]
    seen = []
    for row["status"] in ("later", "shipped", "later", "later"):
        order = await the_order(sync)
        seen.append((order.status, order.setback))
    failed = ("delivery_failed", "postponed")
    assert seen == [("new", "postponed"), ("shipped", None), failed, failed]


async def test_a_couriers_unknown_state_is_not_asked_as_the_stores_own(shop, sync):
    shop.set_meta(shop.add_order("1", PHONE), bosta_status="Teleported")
    assert (await the_order(sync)).status == "unknown"
    assert await sync.db.read(not_understood.noted, "unknown status") == []
    assert await sync.db.read(not_understood.noted, "courier state") == ["Bosta Teleported"]


def stored_by_the_first_release(tx, variant, product_ids, order_id):
    """It had just caught up. The two namesakes had one row between them."""
    command.upgrade(migrate.alembic_config(tx), "0001")
    key, sql = Product("طرحة", 0, variant).key, tx.exec_driver_sql
    sql(
        "insert into products (id, key, name, name_key, variant, sku, price, description, url,"
        " aliases) values (7, ?, 'طرحة', 'طرحه', ?, '', 9500, '', '', '')",
        (key, variant),
    )
    sql("insert into live_products values (?, ?)", [(each, key) for each in product_ids])
    sql(
        "insert into orders (key, number, status, name, name_key, address, items, confirmation,"
        " courier, tracking, live_id)"
        " values ('1', '1', 'unknown', '', '', '', '[]', '', '', '', ?)",
        (order_id,),
    )
    marks = [f"{kind}_{at}_at" for kind in ("orders", "products") for at in ("synced", "listed")]
    values = [("orders_read_with", "{}"), *((mark, NOW.isoformat()) for mark in marks)]
    sql("insert into settings values (?, ?)", values)


@both
async def test_after_an_upgrade_everything_is_read_afresh_and_quietly(
    shop, database_url, monkeypatch
):
    told = []
    monkeypatch.setattr(notices, "spread", lambda _, moves, now: told.extend(moves))
    shop.clock = lambda: NOW - timedelta(hours=1)
    ids = [shop.add_product("طرحة", {"M": (price, 1)}) for price in (120, 150)]
    shop.put_on_sale(ids[0], 95)
    live_id = shop.add_order("1", f"{PHONE} / 01112345678", state="shipped")
    with closing(Database(database_url)) as db:
        async with shop.connector() as store:
            variant = (await store.product(ids[0])).variants[0].variant
            await db.write(stored_by_the_first_release, variant, ids, live_id)
            await db.write(migrate.upgrade)
            sync = Sync(db, lambda: NOW, store)

            order = await the_order(sync)

            assert (order.status, order.phone2, told) == ("shipped", "+201112345678", [])
            first, second = await db.read(products.everything)
            assert (first.price, first.sale_price, first.lasting_sku) == (120, 95, "H-R7")
            assert [first.product_id, second.product_id] == ids

            shop.clock = lambda: NOW
            shop.set_state(live_id, "delivered")
            await sync.catch_up()
            assert len(told) == 1
