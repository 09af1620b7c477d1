"""What is particular to WooCommerce. The rest is in the contract tests."""

import json
from datetime import UTC, datetime
from decimal import Decimal
from itertools import count

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.stores.woocommerce import WooCommerce, addresses, api, checks
from adapters.stores.woocommerce.orders import translate
from adapters.stores.woocommerce.records import WooAddress, WooOrder
from core.egypt.places.gazetteer import places
from core.store.changes import NewAddress
from core.store.order import Item, Setback, Status
from core.store.sync.live import StoreError
from tests.standins import woocommerce_records as records
from tests.standins.woocommerce import KEY, FakeWooCommerce, deliver
from tests.standins.woocommerce_records import OLD_STREET, SIZE

PHONE = "01012345678"
TO_ASWAN = NewAddress("EG-ASN", "٥ شارع كورنيش النيل", Decimal(75), Decimal(715))
BY_POSITION = {"0": "Alexandria", "1": "أسوان", "2": "القاهره"}


@pytest.fixture
async def shop():
    async with FakeWooCommerce() as shop:
        yield shop


@pytest.fixture
async def store(shop):
    async with shop.connector() as store:
        yield store


@pytest.fixture
def order_id(shop):
    return shop.add_order("1024", PHONE)


@pytest.fixture
def captured(outside_data):
    orders, catalogue = (
        json.loads((outside_data / f"samples/woocommerce_{name}_rest_v3.json").read_bytes())
        for name in ("orders", "variations")
    )
    return orders, [catalogue["product"]], catalogue["variations"]


async def read(store, order_id, statuses=None):
    return (await store.order(order_id, statuses or {})).order


async def listed(store):
    return [each async for page in store.orders(None, {}) for each in page.orders]


def differences(ours, real, path=""):
    """Where the stand-in has a field, or a type, that no real answer has."""
    if ours is None or all(each is None for each in real):
        return [] if real else [path]
    if not (real := [each for each in real if type(each) is type(ours)]):
        return [path]
    if isinstance(ours, dict):
        parts = [(v, [each[k] for each in real if k in each], k) for k, v in ours.items()]
    else:
        items = ours if isinstance(ours, list) else []
        parts = [(item, [i for each in real for i in each], "[]") for item in items]
    return [
        d for value, theirs, name in parts for d in differences(value, theirs, f"{path}/{name}")
    ]


def test_the_stand_in_answers_in_the_shape_of_the_captured_answers(shop, captured):
    shop.add_order("1", PHONE, state="delivered", tracking="7731904")
    shop.add_product("قميص", {"M": (320, 4)})
    for ours, real in zip((shop.orders, shop.products, shop.variations), captured, strict=True):
        assert differences(list(ours.values()), [real]) == []
    assert differences({"total": 715, "colour": ""}, captured[0]) == ["/total", "/colour"]


async def test_captured_orders_are_read(shop, store, captured):
    shop.orders = {str(order["id"]): order for order in captured[0]}
    orders = [each.order for each in await listed(store)]
    assert [(o.number, o.phone[-2:], o.status, o.place, o.tracking) for o in orders] == [
        ("14", "01", Status.NEW, "EG-ASN", ""),
        ("15", "02", Status.OUT_FOR_DELIVERY, "EG-C/nasr-city", "00000001"),
        ("16", "03", Status.NEW, "EG-GZ/faisal", ""),
        ("17", "04", Status.NEW, "EG-GZ/dokki", ""),
    ]
    assert {(o.shipping, o.cash_due) for o in orders} == {(75, 715)}
    assert orders[0].items == (Item("تيشيرت قطن أبيض - M", 2, Decimal(320)),)
    assert orders[0].placed_at == datetime(2026, 12, 25, 17, 4, 15, tzinfo=UTC)


async def test_captured_variations_are_read(shop, store, captured):
    shop.products, shop.variations = ({str(r["id"]): r for r in rows} for rows in captured[1:])
    assert [(p.sku, p.stock, p.available) for p in (await store.product("10")).variants] == [
        ("TS-1-M", 44, True),
        ("TS-1-L", 0, False),
        ("TS-1-XL", None, True),
    ]


async def test_a_variation_has_its_own_code_and_any_value_that_it_leaves_open(shop, store):
    product_id = shop.add_product("قميص &amp; كاب", {"M": (320, 4), "L": (320, 4)})
    colour = {"name": "اللون", "variation": True, "options": ["أبيض", "أسود"]}
    shop.products[product_id]["attributes"].append(colour)
    medium, large = shop.variations.values()
    shop.products[product_id]["sku"], medium["sku"], large["sku"] = "TS", "TS-M", "TS"
    assert [(p.name, p.sku, p.variant) for p in (await store.product(product_id)).variants] == [
        ("قميص & كاب", "TS-M", f"{SIZE}: M / اللون: أبيض"),
        ("قميص & كاب", "TS-M", f"{SIZE}: M / اللون: أسود"),
        ("قميص & كاب", "", f"{SIZE}: L / اللون: أبيض"),
        ("قميص & كاب", "", f"{SIZE}: L / اللون: أسود"),
    ]


async def test_a_product_has_its_category_photos_and_shown_attributes(shop, store):
    product = shop.products[product_id := shop.add_product("قميص")]
    product.update(short_description="<p>صيفي</p>", description="<p>يتغسل <b>بارد</b></p>")
    product["categories"] = [{"name": "Uncategorized"}, {"name": "ملابس"}]
    product["images"] = [{"src": "https://shop.example/ق.jpg"}, {"src": "https://shop.example/%20"}]
    product["attributes"] += [
        {"name": "الخامة", "options": ["قطن", "كتان"], "visible": True},
        {"name": "المورد", "options": ["المحلة"], "visible": False},
    ]
    (variation,) = shop.variations.values()
    variation["image"] = product["images"][1]
    (found,) = (await store.product(product_id)).variants
    assert (found.category, found.description) == ("ملابس", "صيفي")
    assert found.details == "الخامة: قطن, كتان\nيتغسل بارد"
    assert found.images == ("https://shop.example/%20", "https://shop.example/%D9%82.jpg")


@pytest.mark.parametrize(("charged", "prices"), [("640", (640, None)), ("0", (0, None))])
async def test_a_sale_price_counts_only_while_it_is_charged(shop, store, charged, prices):
    product_id = shop.add_product("قميص")
    (variation,) = shop.variations.values()
    variation.update(price=charged, sale_price="500")
    (found,) = (await store.product(product_id)).variants
    assert (found.price, found.sale_price) == prices


@pytest.mark.parametrize(
    ("edit", "prices"),
    [
        ({"type": "simple", "price": "99.5"}, [Decimal("99.5")]),
        ({"type": "simple", "price": ""}, []),
        ({"type": "grouped", "price": "99"}, []),
        ({"status": "draft"}, []),
        ({"catalog_visibility": "hidden"}, []),
        ({"catalog_visibility": "search"}, [640]),
        ({"post_password": "friends"}, []),
    ],
)
async def test_only_what_anybody_can_buy_is_listed(shop, store, edit, prices):
    product_id = shop.add_product("قميص")
    shop.products[product_id] |= edit
    assert [product.price for product in (await store.product(product_id)).variants] == prices


async def test_a_variation_on_back_order_is_available_and_a_disabled_one_is_left_out(shop, store):
    product_id = shop.add_product("قميص", {"M": (320, -2), "L": (320, 4)})
    medium, large = shop.variations.values()
    medium["stock_status"], large["status"] = "onbackorder", "private"
    assert [(p.stock, p.available) for p in (await store.product(product_id)).variants] == [
        (0, True)
    ]


@pytest.mark.parametrize(
    ("status", "bosta", "statuses", "expected"),
    [
        ("completed", {}, {}, "shipped"),
        ("completed", {}, {"completed": "delivered"}, "delivered"),
        ("at-courier", {}, {"at courier": "shipped"}, "shipped"),
        ("refunded", {}, {}, "unknown"),
        ("failed", {}, {}, "unknown"),
        ("processing", {"status": "Pickup requested"}, {}, "new"),
        ("processing", {"status": "Picked up from business"}, {}, "shipped"),
        ("processing", {"status": "Picked up"}, {}, "out_for_delivery"),
        ("processing", {"status": "Picked up", "delivery_date": "last week"}, {}, "unknown"),
        ("processing", {"status": "Lost", "state_code": 10}, {}, "unknown"),
        ("processing", {"status": "Lost", "state_code": 41}, {}, "unknown"),
        ("processing", {"status": "Canceled", "state_code": 24}, {}, "unknown"),
        ("processing", {"status": "Terminated", "state_code": 47}, {}, "unknown"),
        ("processing", {"status": "Done", "state_code": 45}, {}, "delivered"),
        ("processing", {"status": "Restocked", "state_code": 60}, {}, "returned"),
        ("processing", {"status": "Canceled"}, {}, "unknown"),
        ("processing", {"tracking_number": 7731904}, {}, "unknown"),
        ("completed", {"status": "Finished successfully", "state_code": 46}, {}, "returned"),
        ("completed", {"status": "Picked up"}, {"completed": "delivered"}, "delivered"),
        ("completed", {"status": "Delivered", "state_code": 46}, {}, "returned"),
        ("completed", {"status": "Delivered", "state_code": 47}, {}, "unknown"),
        (
            "completed",
            {"status": "Delivered", "state_code": 41, "delivery_date": "x"},
            {},
            "delivered",
        ),
        ("processing", {"status": "On its way", "state_code": 41}, {}, "out_for_delivery"),
        ("cancelled", {"status": "Picked up"}, {}, "cancelled"),
    ],
)
async def test_the_status_weighs_the_store_the_courier_and_the_owner(
    shop, store, order_id, status, bosta, statuses, expected
):
    shop.orders[order_id]["status"] = status
    shop.set_meta(order_id, **{f"bosta_{key}": value for key, value in bosta.items()})
    meanings = {word: Status(meaning) for word, meaning in statuses.items()}
    assert (await read(store, order_id, meanings)).status == expected


@pytest.mark.parametrize(
    ("status", "bosta", "expected"),
    [
        ("later", {}, ("new", "postponed")),
        ("later", {"status": "Exception"}, ("delivery_failed", "postponed")),
        ("later", {"status": "Picked up"}, ("out_for_delivery", None)),
        ("custom-1", {}, ("delivery_failed", "refused")),
        ("custom-1", {"status": "Received at warehouse"}, ("delivery_failed", "refused")),
        ("custom-1", {"state_code": 46}, ("returned", None)),
        ("custom-2", {}, ("delivered", None)),
        ("%d9%88%d8%b5%d9%84", {}, ("delivered", None)),
        (
            "completed",
            {"status": "Exception", "exception_code": 7},
            ("delivery_failed", "no_answer"),
        ),
        ("completed", {"status": "Postponed", "state_code": 47}, ("delivery_failed", "postponed")),
        ("completed", {"status": "Picked up", "exception_code": 8}, ("out_for_delivery", None)),
    ],
)
async def test_a_custom_status_is_known_by_its_slug_or_name_and_may_be_a_setback(
    shop, store, order_id, status, bosta, expected
):
    shop.status_names |= {"custom-1": "رفضته", "custom-2": "تم التسليم"}
    shop.orders[order_id]["status"] = status
    shop.set_meta(order_id, **{f"bosta_{key}": value for key, value in bosta.items()})
    order = await read(store, order_id, {"later": Setback.POSTPONED, "رفضته": Setback.REFUSED})
    assert (order.status, order.setback) == expected


@pytest.mark.parametrize(
    ("name", "refunds", "due", "discount"),
    [
        ("plugin-made-cod", None, "95", None),
        ("refunded-in-two-steps", None, "0", None),
        ("refunded-in-two-steps", [{"id": 453, "total": "-95.00"}], "685", None),
        ("taxed-after-readdress", None, "815.1", None),
        ("from-checkout", None, "0", Decimal("73.5")),
    ],
)
async def test_what_is_due_on_captured_orders(
    shop, store, outside_data, name, refunds, due, discount
):
    row = json.loads((outside_data / f"samples/woocommerce/order-{name}.json").read_bytes())
    shop.orders["1"] = row | ({"refunds": refunds, "status": "processing"} if refunds else {})
    order = await read(store, "1")
    assert (order.cash_due, order.discount) == (Decimal(due), discount)
    assert not order.figures_disagree


async def test_refunds_come_off_what_is_due_but_a_returned_order_keeps_its_total(
    shop, store, order_id
):
    shop.refund(order_id, 95)
    order = await read(store, order_id)
    assert order.cash_due == 590 and "95" in order.notes
    shop.refund(order_id, 590)
    order = await read(store, order_id)
    assert (order.cash_due, order.goods_total) == (0, 0)
    assert (await read(store, order_id, {"refunded": Status.RETURNED})).total == 685


async def test_refunded_pieces_and_shipping_leave_the_order(shop, store, monkeypatch):
    order_id = shop.add_order("1", PHONE, items=[("قميص", 2, 320), ("طرحة", 1, 95)])
    shop.refund(order_id, 320, line=0)
    shop.refund(order_id, 140, line=1, shipping=45)
    order = await read(store, order_id)
    assert (order.items, order.shipping, order.total) == ((Item("قميص", 1, 320),), 0, 320)

    monkeypatch.setattr(api, "PAUSES", ())
    shop.broken = {f"orders/{order_id}/refunds"}
    assert (await read(store, order_id)).cash_due == 320


@settings(derandomize=True, max_examples=40, deadline=None)
@given(price=st.integers(100, 5000), coupon=st.integers(0, 50), fee=st.integers(-50, 50))
def test_tax_coupons_and_fees_add_up_to_the_total(price, coupon, fee):
    row = records.order(count(1), datetime.now(UTC), "1", PHONE, "EG-C", 45, [("قميص", 1, price)])
    row["line_items"][0]["total"] = records.money(price - coupon)
    row["fee_lines"] = [{"id": 9, "total": records.money(fee)}]
    records.add_up(row, tax_rate := Decimal("0.14"))
    row["date_modified_gmt"] = row["date_created_gmt"]
    order = translate(WooOrder.read(row), {}, {}, {}, []).order
    charges = order.items[0].price + order.shipping + max(fee, 0) * (1 + tax_rate)
    assert charges - (order.discount or 0) == order.total == order.cash_due


async def test_the_buyer_s_note_and_a_phone_field_of_a_plugin_are_kept(shop, store, order_id):
    shop.orders[order_id]["customer_note"] = "رن الأول"
    shop.set_meta(order_id, bosta_customer_phone=PHONE, _billing_phone_2="0111 234 5678")
    order = await read(store, order_id)
    assert (order.notes, order.phone2) == ("رن الأول", "+201112345678")


async def test_completion_dates_the_delivery_when_the_owner_says_it_means_that(shop, store):
    shop.clock = lambda: datetime(2026, 7, 1, 9, 30, tzinfo=UTC)
    order_id = shop.add_order("1", PHONE, state="shipped")
    order = await read(store, order_id, {"completed": Status.DELIVERED})
    assert order.delivered_at == shop.clock()


@pytest.mark.parametrize(
    ("method", "title", "stamped", "paid"),
    [
        ("cod", "", True, False),
        ("smart_cod", "", True, False),
        ("custom", "الدفع نقدًا عند الإستلام", True, False),
        ("courier_cash", "الدفع عند الاستلام", True, False),
        ("cod_plus", "عربون والباقي عند الاستلام", True, None),
        ("paymob", "دفع جزئي", True, None),
        ("bacs", "تحويل بنكي", False, None),
        ("", "", True, None),
    ],
)
async def test_a_payment_date_alone_proves_no_payment(shop, store, method, title, stamped, paid):
    order_id = shop.add_order("1", PHONE, paid=stamped)
    shop.orders[order_id].update(payment_method=method, payment_method_title=title)
    assert (await read(store, order_id)).paid is paid


async def test_another_currency_is_not_quoted_as_pounds(shop, store, order_id):
    shop.orders[order_id]["currency"] = "USD"
    order = await read(store, order_id)
    assert (order.total, order.shipping, order.items[0].price) == (None, None, None)


async def test_prices_in_another_currency_are_never_read_as_pounds(shop, store, order_id):
    product_id = shop.add_product("قميص")
    shop.currency = "USD"
    for reading in (store.product(product_id), anext(store.products(None))):
        with pytest.raises(StoreError, match="USD"):
            await reading
    assert "USD" in (await problems(store))["WooCommerce currency"]


async def test_the_order_belongs_to_the_buyer_and_not_to_the_recipient(shop, store, order_id):
    shop.orders[order_id]["shipping"]["phone"] = "01112345678"
    assert (await read(store, order_id)).phone == "+201012345678"


async def test_an_unfinished_checkout_is_no_order(shop, store, order_id):
    shop.orders[order_id]["status"] = "checkout-draft"
    assert (await store.order(order_id, {}), await listed(store)) == (None, [])


async def test_a_damaged_order_is_named_and_keeps_no_other_out(shop, store, order_id, caplog):
    shop.orders[order_id]["total"] = "a lot"
    other = shop.add_order("1025", PHONE)
    assert [each.id for each in await listed(store)] == [other]
    assert order_id in caplog.text
    with pytest.raises(StoreError, match="unreadable total"):
        await store.order(order_id, {})


async def test_deletions_during_a_load_skip_nothing_and_repeat_nothing(shop, store, monkeypatch):
    monkeypatch.setattr(api, "PAGE_SIZE", 3)
    ids = [shop.add_order(str(number), PHONE) for number in range(20)]
    seen = []
    async for page in store.orders(None, {}):
        seen += [each.id for each in page.orders]
        if len(seen) in (6, 15):
            for each in seen:
                shop.delete_order(each)
    assert seen == ids


@pytest.mark.parametrize(
    "body",
    [
        '{"code": "internal_server_error", "message": "01012345678"}',
        "<b>Warning</b>: Undefined index in 01012345678.php []",
        '{"success": false}',
        '[{"error": 1}]',
    ],
)
async def test_an_error_inside_a_200_is_an_error(shop, store, order_id, body):
    for request in (listed(store), store.order(order_id, {}), store.note(order_id, "تمام")):
        shop.fail(web.Response(text=body))
        with pytest.raises(StoreError) as caught:
            await request
        assert PHONE not in str(caught.value)


async def test_a_missing_api_is_not_taken_for_a_deleted_order(shop, store, order_id):
    shop.fail(web.json_response({"code": "rest_no_route", "message": ""}, status=404))
    with pytest.raises(StoreError, match="WOOCOMMERCE_URL"):
        await store.order(order_id, {})


async def test_a_store_that_asks_for_a_long_wait_is_left_alone(shop, store, order_id):
    shop.fail(web.Response(status=429, headers={"Retry-After": "3600"}))
    with pytest.raises(StoreError, match="429"):
        await store.order(order_id, {})


async def test_a_write_with_no_answer_times_out(shop, order_id, monkeypatch):
    monkeypatch.setattr(api, "REQUEST_SECONDS", 0.2)
    shop.fail_write("hang_after")
    async with shop.connector() as store:
        with pytest.raises(StoreError, match="did not answer"):
            await store.note(order_id, "تمام")


@pytest.mark.parametrize("lines", [0, 1, 2])
async def test_the_new_fee_replaces_whatever_shipping_was_charged(shop, store, order_id, lines):
    (line,) = shop.orders[order_id]["shipping_lines"]
    shop.orders[order_id]["shipping_lines"] = [line | {"id": n + 1} for n in range(lines)]
    await store.set_address(order_id, TO_ASWAN)
    order = await read(store, order_id)
    assert (order.shipping, order.total) == (75, 715)


async def test_a_billing_address_moves_unless_it_is_a_separate_one(shop, store, order_id):
    present = shop.add_order("1025", PHONE)
    shop.orders[present]["shipping"]["address_1"] = "٣ شارع الجامعة"
    for each in (order_id, present):
        await store.set_address(each, TO_ASWAN)
    assert shop.orders[order_id]["billing"]["address_1"] == TO_ASWAN.address
    assert shop.orders[present]["billing"]["address_1"] == OLD_STREET


async def test_an_order_with_only_a_billing_address_goes_there(shop, store, order_id):
    order = shop.orders[order_id]
    order["shipping"] = dict.fromkeys(order["shipping"], "")
    assert (await read(store, order_id)).address.startswith(OLD_STREET)
    await store.set_address(order_id, TO_ASWAN)
    assert order["shipping"]["first_name"] == order["billing"]["first_name"]
    assert order["billing"]["address_1"] == TO_ASWAN.address


@pytest.mark.parametrize(
    ("states", "cairo", "aswan"),
    [(BY_POSITION, "2", "1"), ({"EG-01": "Cairo", "EG-21": "Aswan"}, "EG-01", "EG-21")],
)
async def test_bostas_own_state_codes_are_read_and_written(
    shop, store, order_id, states, cairo, aswan
):
    shop.states, order = states, shop.orders[order_id]
    order["shipping"].update(state=cairo, city="")
    shop.set_meta(order_id, _billing_area="district-in-cairo")
    assert (await read(store, order_id)).place == "EG-C"
    await store.set_address(order_id, TO_ASWAN)
    assert order["billing"]["state"] == order["shipping"]["state"] == aswan
    assert shop.meta_of(order_id) == {"_billing_area": ""}
    assert (await read(store, order_id)).place == "EG-ASN"


async def test_a_governorate_that_the_store_does_not_list_is_not_written(shop, store, order_id):
    shop.states = BY_POSITION
    with pytest.raises(StoreError, match="Luxor"):
        await store.set_address(order_id, NewAddress("EG-LX", "شارع المعبد", None, None))
    assert shop.writes == []


@settings(derandomize=True, max_examples=3, deadline=None)
@given(street=st.text(min_size=1))
def test_any_address_in_any_place_reads_back_as_written(street):
    order = WooOrder(id=1, number="1", status="pending", total=0, date_modified_gmt=0)
    for place in places().values():
        body = addresses.rewritten(order, NewAddress(place.key, street, None, None), {})
        written = WooAddress.read(body["shipping"])
        found = addresses.place_of(written, {})
        assert (found, addresses.street_of(written, found)) == (place, street)


async def test_a_note_is_sent_as_text_and_not_to_the_customer(shop, store, order_id):
    await store.note(order_id, "<a href=x>")
    assert shop.writes[0][2] == {"note": "&lt;a href=x&gt;", "customer_note": False}


async def test_the_webhook_takes_pings_and_variations_and_refuses_other_secrets(shop, store):
    stale = []

    async def mark_stale(*what):
        stale.append(what)

    product_id = shop.add_product("قميص")
    app = web.Application()
    app.add_routes(store.routes(mark_stale))
    async with Server(app) as server:
        url = str(server.make_url("/woocommerce"))
        async with aiohttp.request("POST", url, data={"webhook_id": 3}) as ping:
            assert ping.status == 200
        assert await deliver(url, "order.updated", b'{"id": 1}', "another") == 401
        assert await deliver(url, "coupon.updated", b'{"id": 1}') == 200
        assert await deliver(url, "order.updated", b'{"id": "1/notes"}') == 200
        assert await deliver(url, "order.updated", b"\xff") == 200
        assert await shop.webhook("product", *shop.variations, url) == 200
    assert stale == [("product", product_id)]


async def test_a_webhook_that_was_not_stored_is_acknowledged_all_the_same(store, caplog):
    async def mark_stale(*_):
        raise OSError

    app = web.Application()
    app.add_routes(store.routes(mark_stale))
    async with Server(app) as server:
        assert await deliver(server.make_url("/woocommerce"), "order.updated", b'{"id": 1}') == 200
    assert "Could not record" in caplog.text


async def problems(store):
    return {f.part.english: str(f) for f in await store.check() if f.status != "ok"}


async def test_without_a_webhook_secret_there_is_no_route(shop, order_id):
    async with WooCommerce(shop.url, KEY, shop.environment()["WOOCOMMERCE_SECRET"], None) as store:
        assert store.routes(None) == []
        assert list(await problems(store)) == ["WooCommerce webhooks"]


async def test_the_check_names_each_fault_in_the_set_up(shop, store, order_id):
    assert await problems(store) == {}
    shop.read_only = True
    shop.orders[order_id]["billing"]["phone"] = ""
    shop.webhooks[1]["status"] = "disabled"
    found = await problems(store)
    assert "Read/Write" in found["WooCommerce write access"]
    assert "0 of the newest 1" in found["WooCommerce phones"]
    assert "off: order.updated." in found["WooCommerce webhooks"]


@pytest.mark.parametrize("key", [KEY, f"{KEY}:pasted"])
async def test_a_wrong_key_is_one_finding(shop, key):
    async with WooCommerce(shop.url, key, "wrong", "secret") as store:
        (finding,) = await store.check()
    assert "WOOCOMMERCE_SECRET" in finding.fix.english and "رافض المفتاح" in finding.in_arabic()


@pytest.mark.parametrize(
    ("trouble", "cause"),
    [
        ({"down": True}, "site is down"),
        ({"broken": {"orders"}}, "site is down"),
        ({"sees_https": False}, "doesn't see that it is reached by HTTPS"),
    ],
)
async def test_the_check_and_errors_give_the_real_cause(shop, store, monkeypatch, trouble, cause):
    monkeypatch.setattr(api, "PAUSES", ())
    vars(shop).update(trouble)
    with pytest.raises(StoreError) as caught:
        await listed(store)
    for text in (str(caught.value), (await problems(store))["WooCommerce"]):
        assert cause in text and "permalinks" not in text and "WOOCOMMERCE_SECRET" not in text


async def test_the_check_gives_up_on_a_silent_store(shop, store, monkeypatch):
    monkeypatch.setattr(checks, "PATIENCE_SECONDS", 0.1)
    shop.fail(*["hang_after"] * 4)
    assert "No answer" in (await problems(store))["WooCommerce"]
