"""What the core may expect of every live store."""

import asyncio
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server

from core.egypt import places
from core.store.changes import NewAddress
from core.store.order import Item, Status
from core.store.sync.live import StoreError
from tests.standins.server import eventually
from tests.standins.shopify import FakeShopify
from tests.standins.woocommerce import FakeWooCommerce

NOW = datetime(2026, 12, 21, 12, 0, tzinfo=UTC)
PHONE = "01012345678"
TO_ASWAN = NewAddress("EG-ASN", "٥ شارع كورنيش النيل، الدور التاني", Decimal(75), Decimal(715))
WRITES = {
    "cancel": lambda store, order_id: store.cancel(order_id),
    "address": lambda store, order_id: store.set_address(order_id, TO_ASWAN),
    "note": lambda store, order_id: store.note(order_id, "العميل أكد الأوردر"),
}
each_write = pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)


@pytest.fixture(params=[FakeWooCommerce, FakeShopify], ids=["woocommerce", "shopify"])
async def shop(request):
    async with request.param() as shop:
        shop.clock = lambda: NOW
        yield shop


@pytest.fixture
async def store(shop):
    async with shop.connector() as store:
        yield store


@pytest.fixture
async def hook(store):
    """The webhook's address, and what it has marked as stale."""
    stale = []

    async def mark_stale(kind, record_id):
        stale.append((kind, record_id))

    app = web.Application()
    app.add_routes(store.routes(mark_stale))
    async with Server(app) as server:
        yield str(server.make_url(f"/{store.name}")), stale


async def read(store, order_id):
    return (await store.order(order_id, {})).order


async def numbers(store, since=None):
    return [each.order.number async for page in store.orders(since, {}) for each in page.orders]


async def test_an_order_reads_alike_in_a_list_and_alone(shop, store):
    items = (("قميص", 2, 320), ("شراب", 1, 50))
    order_id = shop.add_order("1024", "+20 101 234 5678", governorate="EG-GZ", items=items)
    (page,) = [page async for page in store.orders(None, {})]
    (live,) = page.orders
    assert live == await store.order(order_id, {})
    assert (live.id, live.modified_at, page.total) == (order_id, NOW, 1)
    order = live.order
    assert (order.number, order.phone, order.place) == ("1024", "+201012345678", "EG-GZ")
    assert order.items == (Item("قميص", 2, Decimal(320)), Item("شراب", 1, Decimal(50)))
    assert (order.shipping, order.total, order.placed_at) == (45, 735, NOW)


@pytest.mark.parametrize(
    "state",
    ["new", "shipped", "out_for_delivery", "delivery_failed", "delivered", "cancelled", "unknown"],
)
async def test_each_state_is_read_as_it_is(shop, store, state):
    order_id = shop.add_order("1024", PHONE, state=state)
    order = await read(store, order_id)
    assert order.status == shop.state_of(order_id) == state
    assert order.delivered_at == (NOW if state == "delivered" else None)


async def test_tracking_stays_as_the_parcel_moves(shop, store):
    order_id = shop.add_order("1024", PHONE, state="shipped", tracking="7731904")
    shop.set_state(order_id, "out_for_delivery")
    order = await read(store, order_id)
    assert (order.courier, order.tracking) == ("Bosta", "7731904")


async def test_cash_is_due_until_the_order_is_paid(shop, store):
    order_id = shop.add_order("1024", PHONE)
    assert (await read(store, order_id)).cash_due == 685
    shop.mark_paid(order_id)
    assert (await read(store, order_id)).cash_due == 0


async def test_shipping_a_cash_order_does_not_pay_for_it(shop, store):
    assert (await read(store, shop.add_order("1024", PHONE, state="shipped"))).paid is False


@pytest.mark.parametrize("phone", ["", "12345"])
async def test_an_order_with_no_usable_phone_belongs_to_nobody(shop, store, phone):
    assert (await read(store, shop.add_order("1024", phone))).phone is None


async def test_a_deleted_order_is_gone(shop, store):
    order_id = shop.add_order("1024", PHONE)
    shop.delete_order(order_id)
    assert await store.order(order_id, {}) is None
    assert await store.order("999", {}) is None
    assert await numbers(store) == []


async def test_a_catch_up_brings_what_changed_from_that_very_second(shop, store):
    changed = shop.add_order("1", PHONE)
    shop.add_order("2", PHONE)
    later = NOW + timedelta(minutes=5)
    shop.clock = lambda: later
    shop.set_state(changed, "shipped")
    assert await numbers(store, later) == ["1"]
    assert await numbers(store, later + timedelta(minutes=1)) == []


async def test_no_order_is_skipped_when_others_change_during_a_load(shop, store):
    ids = [shop.add_order(str(number), PHONE) for number in range(1, 211)]
    shop.clock = lambda: NOW + timedelta(minutes=1)
    seen = set()
    async for page in store.orders(None, {}):
        if not seen:
            shop.delete_order(page.orders[0].id)
            shop.set_state(page.orders[1].id, "shipped")
            shop.add_order("211", PHONE)
        seen |= {each.id for each in page.orders}
    assert seen >= set(ids)


async def test_a_product_has_a_row_for_each_variant_with_its_stock(shop, store):
    product_id = shop.add_product("قميص", {"M": (320, 4), "L": (350, 0)})
    (live,) = [each async for page in store.products(None) for each in page.products]
    assert live == await store.product(product_id)
    rows = [(p.name, p.variant[-1], p.price, p.stock, p.available) for p in live.variants]
    assert rows == [("قميص", "M", 320, 4, True), ("قميص", "L", 350, 0, False)]
    later = store.products(NOW + timedelta(minutes=1))
    assert [each async for page in later for each in page.products] == []


async def test_a_sale_keeps_the_regular_price_beside_it(shop, store):
    product_id = shop.add_product("سيروم", {"30 مل": (420, 4)})
    shop.put_on_sale(product_id, 350)
    (serum,) = (await store.product(product_id)).variants
    assert (serum.price, serum.price_on(NOW.date()), serum.product_id) == (420, 350, product_id)
    assert serum.variant_id not in ("", product_id)


@pytest.mark.parametrize("between", [" / ", " - ", " ", " أو ", "-"])
async def test_a_second_number_typed_beside_the_first_is_kept(shop, store, between):
    order = await read(store, shop.add_order("1024", f"{PHONE}{between}٠١١١٢٣٤٥٦٧٨"))
    assert (order.phone, order.phone2) == ("+201012345678", "+201112345678")


async def test_a_deleted_product_has_no_variants(shop, store):
    product_id = shop.add_product("قميص")
    shop.delete_product(product_id)
    assert not (await store.product(product_id)).variants
    assert not (await store.product("999")).variants


async def test_cancelling_touches_one_order(shop, store):
    first, second = shop.add_order("1", PHONE), shop.add_order("2", PHONE)
    await store.cancel(first)
    assert (await read(store, first)).status == Status.CANCELLED
    assert (shop.state_of(second), len(shop.writes)) == ("new", 1)


@pytest.mark.parametrize("place", ["EG-ASN", "EG-BA/hurghada", "EG-GZ/6th-of-october"])
async def test_a_new_address_leaves_nothing_of_the_old_one(shop, store, place):
    order_id = shop.add_order("1024", PHONE)
    before = await read(store, order_id)
    await store.set_address(order_id, NewAddress(place, TO_ASWAN.address, None, None))
    after = await read(store, order_id)
    assert after.address == shop.address_of(order_id) == TO_ASWAN.address
    assert places.by_key(after.place).governorate == places.by_key(place).governorate
    assert (after.name, after.phone, after.shipping) == (before.name, before.phone, 45)


async def test_the_fee_read_back_is_the_one_on_the_order(shop, store):
    order_id = shop.add_order("1024", PHONE)
    await store.set_address(order_id, TO_ASWAN)
    order = await read(store, order_id)
    assert (order.shipping, order.total) == (shop.fee_of(order_id), 640 + shop.fee_of(order_id))


async def test_a_note_keeps_the_earlier_ones(shop, store):
    order_id = shop.add_order("1024", PHONE)
    notes = ["العميل أكد الأوردر", '<b>"&"</b>']
    for note in notes:
        await store.note(order_id, note)
    assert shop.notes_of(order_id) == notes


@each_write
@pytest.mark.parametrize("fault", [500, 503, "drop_before", "drop_after"])
async def test_a_failed_write_is_reported_and_never_repeated(shop, store, write, fault):
    order_id = shop.add_order("1024", PHONE)
    await read(store, order_id)  # so that there is a connection to reuse
    shop.fail_write(fault)
    with pytest.raises(StoreError):
        await write(store, order_id)
    assert len(shop.writes) == 1


async def test_reading_again_settles_a_write_that_got_no_answer(shop, store):
    order_id = shop.add_order("1024", PHONE)
    shop.fail_write("hang_after")
    writing = asyncio.create_task(store.cancel(order_id))
    await eventually(lambda: shop.writes)
    writing.cancel()
    with suppress(asyncio.CancelledError):
        await writing
    assert (await read(store, order_id)).status == Status.CANCELLED


@pytest.mark.parametrize("write", ["cancel", "address"])
async def test_a_deleted_order_cannot_be_changed(shop, store, write):
    order_id = shop.add_order("1024", PHONE)
    shop.delete_order(order_id)
    with pytest.raises(StoreError):
        await WRITES[write](store, order_id)
    assert await store.order(order_id, {}) is None


async def test_a_throttled_read_is_tried_again(shop, store):
    shop.add_order("1024", PHONE)
    shop.fail(429)
    assert await numbers(store) == ["1024"]


@pytest.mark.parametrize("status", [200, 302, 403, 404])
async def test_a_broken_site_is_not_taken_for_a_deleted_order(shop, store, status):
    order_id = shop.add_order("1024", PHONE)
    shop.fail(*[status] * 10)
    with pytest.raises(StoreError):
        await store.order(order_id, {})


async def test_a_store_that_is_down_fails_its_reads_and_checks_without_a_secret(shop, store):
    shop.down = True
    error, findings = await asyncio.gather(numbers(store), store.check(), return_exceptions=True)
    assert isinstance(error, StoreError)
    assert findings[0].status == "failed"
    secrets = [value for name, value in shop.environment().items() if "SECRET" in name]
    assert not any(secret in f"{error} {findings}" for secret in secrets)


async def test_checking_a_good_store_changes_nothing(shop, store):
    shop.add_order("1024", PHONE)
    findings = await store.check()
    assert findings
    assert [finding for finding in findings if finding.status == "failed"] == []
    assert shop.writes == []


async def test_a_webhook_says_what_to_read_again(shop, hook):
    url, stale = hook
    changed = [("order", shop.add_order("1024", PHONE)), ("product", shop.add_product("قميص"))]
    assert [await shop.webhook(kind, record_id, url) for kind, record_id in changed] == [200, 200]
    assert stale == changed


async def test_an_unsigned_webhook_is_refused(hook):
    url, stale = hook
    headers = {"X-WC-Webhook-Topic": "order.updated", "X-Shopify-Topic": "orders/updated"}
    async with aiohttp.request("POST", url, json={"id": 1}, headers=headers) as response:
        assert (response.status, stale) == (401, [])
