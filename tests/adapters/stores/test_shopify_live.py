import asyncio
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from hypothesis import given
from hypothesis import strategies as st

from adapters.stores.shopify import Shopify, addresses, api, checks
from adapters.stores.shopify import store as shopify_store
from core.egypt import cairo
from core.egypt.arabic import normalise
from core.egypt.places import gazetteer
from core.store.changes import Cancel, NewAddress, moves_money
from core.store.order import Item, Setback, Status
from core.store.sync.live import StoreError, UnreadableRecord
from tests.standins.shopify import CLIENT_ID, FakeShopify, deliver, money, parcel

PHONE = "01000000001"
NOON = datetime(2026, 3, 1, 12, tzinfo=UTC)
TO_HURGHADA = NewAddress("EG-BA/hurghada", "5 شارع النصر، الدهار", Decimal(90), Decimal(730))


@pytest.fixture
async def shop():
    async with FakeShopify() as shop:
        yield shop


@pytest.fixture
async def store(shop):
    async with shop.connector() as store:
        yield store


@pytest.fixture
def read(shop, store):
    """An order with these of Shopify's fields, as we see it."""

    async def read(statuses=None, **fields):
        id = shop.add_order("1001", PHONE)
        shop.orders[id].update(fields)
        return (await store.order(id, statuses or {})).order

    return read


def sent(*parcels, order="FULFILLED"):
    return {"displayFulfillmentStatus": order, "fulfillments": list(parcels)}


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        (sent(parcel("FULFILLED")) | {"closed": True}, "shipped"),
        (sent(parcel("MARKED_AS_FULFILLED")), "shipped"),
        (sent(parcel(None)), "shipped"),
        (sent(parcel("FAILURE")), "delivery_failed"),
        (sent(parcel("READY_FOR_PICKUP")), "unknown"),
        (sent(parcel("DELIVERED"), parcel("IN_TRANSIT")), "shipped"),
        (sent(parcel("DELIVERED"), order="PARTIALLY_FULFILLED"), "shipped"),
        (sent(parcel("CANCELED", status="CANCELLED"), parcel("DELIVERED")), "delivered"),
        (sent(parcel("CANCELED", status="CANCELLED"), order="UNFULFILLED"), "new"),
        (sent(parcel("DELIVERED")) | {"returnStatus": "RETURNED"}, "delivered"),
        (sent(parcel("DELIVERED")) | {"returnStatus": "RETURNED", "lineItems": []}, "returned"),
        (sent(order="IN_PROGRESS"), "unknown"),
        ({"displayFinancialStatus": "REFUNDED"}, "unknown"),
        ({"closed": True}, "unknown"),
    ],
)
async def test_the_status_comes_from_the_order_and_all_its_parcels(read, fields, status):
    assert (await read(**fields)).status == status


async def test_the_owner_says_what_her_states_mean(read):
    own = {normalise("On hold"): Status.CONFIRMED, normalise("Fulfilled"): Status.DELIVERED}
    assert (await read(own, **sent(order="ON_HOLD"))).status == Status.CONFIRMED
    assert (await read(own, **sent(parcel("MARKED_AS_FULFILLED")))).status == Status.DELIVERED


async def test_tracking_is_that_of_the_parcel_still_on_its_way(read):
    coming = parcel("OUT_FOR_DELIVERY", "B-2", estimatedDeliveryAt="2026-03-01T12:00:00Z")
    order = await read(**sent(coming, parcel("DELIVERED", "B-1", deliveredAt=NOON.isoformat())))
    assert (order.courier, order.tracking) == ("Bosta", "B-2")
    assert (order.expected_at, order.delivered_at) == (NOON, None)


@pytest.mark.parametrize(
    ("financial", "outstanding", "gateway", "due"),
    [
        ("PENDING", 685, "Cash on Delivery (COD)", 685),
        ("PENDING", 685, "الدفع عند الاستلام", 685),
        ("PENDING", 685, "Easy COD Form", 685),
        ("PENDING", 485, "Cash on Delivery (COD)", 485),
        ("PARTIALLY_PAID", 485, "Cash on Delivery (COD)", 485),
        ("PARTIALLY_PAID", 485, "Paymob", 485),
        ("PARTIALLY_PAID", -20, "Paymob", None),
        ("PENDING", 485, "InstaPay", None),
        ("PENDING", 685, "InstaPay", None),
        ("AUTHORIZED", 0, "Paymob", None),
        ("PAID", 0, "Paymob", 0),
        ("PAID", 100, "Paymob", None),
    ],
)
async def test_cash_due_is_stated_only_when_certain(read, financial, outstanding, gateway, due):
    order = await read(
        displayFinancialStatus=financial,
        totalOutstandingSet=money(outstanding),
        paymentGatewayNames=[gateway],
    )
    assert order.cash_due == due


async def test_cancelling_an_order_with_a_deposit_moves_money(read):
    order = await read(displayFinancialStatus="PARTIALLY_PAID", totalOutstandingSet=money(485))
    assert order.deposit == 200 and moves_money(order, Cancel())


async def test_an_order_keeps_the_number_that_its_customer_was_shown(read):
    assert (await read(confirmationNumber="XPAV284CT")).confirmation == "XPAV284CT"


@pytest.mark.parametrize("name", ["EN1001", "1001-A", "1001.0"])
async def test_an_order_keeps_its_exact_name(read, name):
    assert (await read(name=f"#{name}")).number == name


async def test_an_order_without_an_address_takes_the_first_mobile_it_has(read):
    order = await read(shippingAddress=None, phone="0223456789", billingAddress={"phone": PHONE})
    assert (order.phone, order.place, order.address) == ("+201000000001", None, "")


async def test_a_buyer_s_landline_does_not_give_the_order_to_its_recipient(read):
    assert (await read(billingAddress={"phone": "0223456789"})).phone is None


async def test_a_province_abroad_is_not_taken_for_a_governorate(read):
    order = await read(shippingAddress={"provinceCode": "C", "countryCodeV2": "AR"})
    assert order.place is None


async def test_an_item_that_was_edited_out_is_gone(shop, store):
    id = shop.add_order("1001", PHONE, items=[("قميص", 2, 300), ("حزام", 1, 40)])
    shop.orders[id]["lineItems"][1]["currentQuantity"] = 0
    assert (await store.order(id, {})).order.items == (Item("قميص", 2, Decimal(300)),)


async def test_a_damaged_record_is_named_and_keeps_no_other_out(shop, store):
    bad_order, order = shop.add_order("1", PHONE), shop.add_order("2", PHONE)
    bad_product, product = shop.add_product("قميص"), shop.add_product("حزام")
    shop.orders[bad_order]["createdAt"] = "yesterday"
    shop.products[bad_product]["variants"][0]["price"] = "a lot"

    (orders,) = [page async for page in store.orders(None, {})]
    (products,) = [page async for page in store.products(None)]

    assert ([each.id for each in orders.orders], orders.unreadable) == ([order], [bad_order])
    assert [each.id for each in products.products] == [product]
    assert products.unreadable == [bad_product]
    for reading in (store.order(bad_order, {}), store.product(bad_product)):
        with pytest.raises(UnreadableRecord):
            await reading


async def test_long_lists_come_whole_at_both_levels(shop, store):
    shop.add_order("1", PHONE, items=[(f"صنف {n}", 1, 10) for n in range(130)])
    shop.add_product("قميص", {f"مقاس {n}": (640, 1) for n in range(130)})
    for n in range(2, 31):
        shop.add_order(str(n), PHONE)
        shop.add_product(f"صنف {n}")
    order_pages = [page async for page in store.orders(None, {})]
    product_pages = [page async for page in store.products(None)]
    items = [len(each.order.items) for page in order_pages for each in page.orders]
    variants = [len(each.variants) for page in product_pages for each in page.products]
    assert items == variants == [130] + [1] * 29
    assert [page.total for page in order_pages + product_pages] == [30] * 7


async def test_an_order_that_changes_during_a_listing_hides_no_other(shop, store):
    shop.clock = lambda: NOON
    ids = [shop.add_order(str(n), PHONE) for n in range(30)]
    shop.clock = lambda: NOON + timedelta(minutes=1)
    seen = []
    async for page in store.orders(NOON.astimezone(cairo.CAIRO), {}):
        seen += [each.id for each in page.orders]
        shop.mark_paid(ids[0])
    assert seen == [*ids, ids[0]]


@pytest.mark.parametrize(
    "hidden", [{"status": "DRAFT"}, {"status": "UNLISTED"}, {"publishedAt": None}]
)
async def test_a_product_that_is_not_on_sale_has_no_variants(shop, store, hidden):
    id = shop.add_product("قميص")
    shop.products[id].update(hidden)
    assert not (await store.product(id)).variants


async def test_stock_may_be_uncounted_oversold_or_on_back_order(shop, store):
    id = shop.add_product("قميص", {"S": (1, None), "M": (1, -2), "L": (1, 0), "XL": (1, 3)})
    shop.products[id]["variants"][2]["inventoryPolicy"] = "CONTINUE"
    found = [(each.stock, each.available) for each in (await store.product(id)).variants]
    assert found == [(None, True), (0, False), (0, True), (3, True)]


def photo(url, kind="IMAGE"):
    preview = {"image": url and {"url": url}}
    return {"__typename": "MediaImage", "mediaContentType": kind, "preview": preview}


def field(name, value, kind="single_line_text_field", storefront="PUBLIC_READ"):
    definition = name and {"name": name, "access": {"storefront": storefront}}
    return {"type": kind, "value": value, "definition": definition}


async def test_a_product_has_its_category_photos_and_public_fields(shop, store):
    product = shop.products[id := shop.add_product("قميص")]
    product["category"] = {"name": "Shirts"}
    product["media"] = [photo("a.jpg"), photo("film.jpg", "VIDEO"), photo(None), photo("b.jpg")]
    product["variants"][0] |= {"media": [photo("b.jpg")], "compareAtPrice": "0.00", "sku": "'0012"}
    product["metafields"] = [
        field("الخامة", "قطن"),
        field("المقاسات", '["M", "L"]', "list.single_line_text_field"),
        field("الغسيل", '{"children": [{"children": [{"value": "بارد"}]}]}', "rich_text_field"),
        field("سعر الجملة", "252"),
        field("الرف", "4", storefront="NONE"),
        field("الشبيه", "gid://shopify/Product/1", "product_reference"),
        field(None, "an app's own"),
    ]
    (found,) = (await store.product(id)).variants
    assert (found.category, found.images, found.sku) == ("Shirts", ("b.jpg", "a.jpg"), "0012")
    assert found.details == "الخامة: قطن\nالمقاسات: M, L\nالغسيل: بارد"
    assert (found.price, found.sale_price) == (640, None)


async def test_a_discount_tax_and_a_deposit_do_not_disagree(read):
    order = await read(
        currentSubtotalPriceSet=money(576),
        currentTotalPriceSet=money(701.64),
        totalOutstandingSet=money(501.64),
        displayFinancialStatus="PARTIALLY_PAID",
    )
    assert (order.discount, order.deposit, order.figures_disagree) == (64, 200, False)
    assert order.remaining == order.cash_due == Decimal("501.64")


async def test_the_note_and_a_phone_from_a_checkout_app_are_kept(read):
    added = [{"key": "كود", "value": "01200000000"}, {"key": "موبايل تاني", "value": "01112345678"}]
    order = await read(note="رن الأول", customAttributes=added)
    assert (order.notes, order.phone2) == ("رن الأول", "+201112345678")


@pytest.mark.parametrize(
    ("fields", "tags", "expected"),
    [
        (sent(order="ON_HOLD"), [], ("new", "postponed")),
        (sent(parcel("NOT_DELIVERED")), [], ("delivery_failed", "refused")),
        (sent(parcel("ATTEMPTED_DELIVERY")), ["vip", "مبيردش"], ("delivery_failed", "no_answer")),
        ({}, ["مبيردش"], ("new", "no_answer")),
        (sent(parcel("IN_TRANSIT")), ["مبيردش"], ("shipped", None)),
        (sent(parcel("IN_TRANSIT")), ["مبيردش", "رفضت"], ("delivery_failed", "refused")),
        (sent(parcel("DELIVERED")), ["رفضت"], ("delivered", None)),
        ({}, ["delivered"], ("new", None)),
    ],
)
async def test_a_setback_comes_from_a_state_or_a_tag_that_still_fits(read, fields, tags, expected):
    own = {"on hold": Setback.POSTPONED, "مبيردش": Setback.NO_ANSWER}
    own |= dict.fromkeys(("not delivered", "رفضت"), Setback.REFUSED)
    order = await read(own, tags=tags, **fields)
    assert (order.status, order.setback) == expected


@pytest.mark.parametrize(("status", "cause"), [(503, "is down"), (402, "bill"), (423, "locked")])
async def test_trouble_at_shopify_is_not_blamed_on_the_settings(shop, store, status, cause):
    shop.fail(status)
    (finding,) = await store.check()
    assert cause in finding.detail.english and "SHOPIFY_" not in repr(finding.fix)


async def test_prices_in_another_currency_are_never_read_as_pounds(shop, store):
    shop.currency = "USD"
    with pytest.raises(StoreError, match="USD"):
        await store.product(shop.add_product("قميص"))


async def test_one_token_serves_until_it_is_revoked(shop, store):
    await asyncio.gather(*(store.order("1", {}) for _ in range(3)))
    assert len(shop.tokens) == 1
    shop.tokens.clear()
    assert await store.order(shop.add_order("1001", PHONE), {})


async def test_a_token_is_renewed_before_it_expires(shop, store):
    shop.token_seconds = 30
    await store.order("1", {})
    await store.order("1", {})
    assert len(shop.tokens) == 2


async def test_throttling_is_waited_out_but_not_for_ever(shop, store):
    id = shop.add_order("1001", PHONE)
    shop.fail_write("throttled", "throttled")
    await store.note(id, "أكد")
    assert shop.notes_of(id) == ["أكد"]
    shop.fail(*["throttled"] * 5)
    with pytest.raises(StoreError, match="too many"):
        await store.order(id, {})


@pytest.mark.parametrize(
    "fault", [500, 302, "INTERNAL_SERVER_ERROR", "garbled", "drop_before", "drop_after"]
)
async def test_a_write_that_may_have_run_is_not_sent_again(shop, store, fault):
    shop.fail_write(fault)
    with pytest.raises(StoreError):
        await store.cancel(shop.add_order("1001", PHONE))
    assert len(shop.writes) == 1


async def test_a_write_that_hangs_is_given_up(shop, store, monkeypatch):
    monkeypatch.setattr(api, "TIMEOUT_SECONDS", 0.5)
    shop.fail_write("hang_after")
    with pytest.raises(StoreError, match="Timeout"):
        await store.cancel(shop.add_order("1001", PHONE))


async def test_hidden_customers_are_an_error_and_are_never_overwritten(shop, store):
    id = shop.add_order("1001", PHONE)
    shop.hides_customers = True
    for call in (store.order(id, {}), store.set_address(id, TO_HURGHADA)):
        with pytest.raises(StoreError, match="not approved"):
            await call
    assert not shop.writes


async def test_cancelling_waits_for_the_job_and_the_order_keeps_its_figures(shop, store):
    shop.job_polls = 2
    id = shop.add_order("1001", PHONE, paid=True)
    await store.cancel(id)
    order = (await store.order(id, {})).order
    assert (order.status, order.total, len(order.items)) == (Status.CANCELLED, 685, 1)
    assert "refund" not in str(shop.writes)


async def test_a_job_that_never_ends_is_an_error(shop, store, monkeypatch):
    monkeypatch.setattr(shopify_store, "JOB_PAUSES_SECONDS", (0, 0))
    shop.job_polls = 10
    with pytest.raises(StoreError, match="not finished"):
        await store.cancel(shop.add_order("1001", PHONE))


async def test_a_refusal_inside_the_answer_is_an_error(shop, store):
    with pytest.raises(StoreError, match="Cannot cancel"):
        await store.cancel(shop.add_order("1001", PHONE, state="shipped"))


async def test_a_new_address_keeps_the_name_phone_and_fee(shop, store):
    id = shop.add_order("1001", PHONE)
    shop.orders[id]["shippingAddress"]["address2"] = "شقة 4"
    await store.set_address(id, TO_HURGHADA)
    order = (await store.order(id, {})).order
    assert (order.address, order.place) == (TO_HURGHADA.address, TO_HURGHADA.place)
    assert (order.name, order.phone, order.shipping) == ("منى عادل", "+201000000001", 45)


def read_back(place, text):
    address = addresses.written(NewAddress(place, text, None, None)) | {"countryCodeV2": "EG"}
    return addresses.place_of(address), addresses.text_of(address)


def test_every_place_reads_back_as_itself():
    for key, place in gazetteer.places().items():
        assert read_back(key, "5 شارع النصر") == (place, "5 شارع النصر")


@given(st.text(min_size=1))
def test_any_address_reads_back_as_written(text):
    assert read_back("EG-ASN", text)[1] == text


async def test_a_note_is_added_to_what_is_there_or_not_at_all(shop, store):
    id = shop.add_order("1001", PHONE)
    shop.orders[id]["note"] = "رن قبل ما توصل"
    await store.note(id, 'أكد "الأوردر" }')
    with pytest.raises(StoreError, match="too long"):
        await store.note(id, "ا" * 5000)
    assert shop.notes_of(id) == ["رن قبل ما توصل", 'أكد "الأوردر" }']


async def test_subscribing_twice_or_at_once_makes_each_subscription_once(shop, store):
    url = "https://bot.example"
    await asyncio.gather(store.subscribe(url), store.subscribe(url))
    await store.subscribe(url)
    assert [each["uri"] for each in shop.subscriptions] == [f"{url}/shopify"] * 8


async def test_a_refused_topic_is_named_and_costs_no_other(shop, store):
    shop.scopes.remove("read_fulfillments")
    with pytest.raises(StoreError, match="FULFILLMENTS_CREATE, FULFILLMENTS_UPDATE"):
        await store.subscribe("https://bot.example")
    assert len(shop.subscriptions) == 6


async def hear(store, mark_stale, *delivery):
    app = web.Application()
    app.add_routes(store.routes(mark_stale))
    async with Server(app) as server:
        return await deliver(server.make_url("/shopify"), *delivery)


@pytest.mark.parametrize(
    ("delivery", "status", "expected"),
    [
        (("orders/delete", b'{"id": 7}'), 200, [("order", "7")]),
        (("fulfillments/update", b'{"id": 9, "order_id": 7}'), 200, [("order", "7")]),
        (("products/create", b'{"id": 7}'), 200, [("product", "7")]),
        (("customers/update", b'{"id": 7}'), 200, []),
        (("orders/updated", b"[]"), 200, []),
        (("orders/updated", b"\xff"), 200, []),
        (("orders/updated", b'{"id": 7}', "another secret"), 401, []),
    ],
)
async def test_a_signed_webhook_names_what_to_read_again(store, delivery, status, expected):
    stale = []

    async def mark_stale(*what):
        stale.append(what)

    assert (await hear(store, mark_stale, *delivery), stale) == (status, expected)


async def test_a_webhook_that_was_not_stored_is_not_acknowledged(store):
    async def mark_stale(*_):
        raise OSError

    assert await hear(store, mark_stale, "orders/updated", b'{"id": 7}') == 500


async def problems(store):
    return {each.part.english: each.status for each in await store.check() if each.status != "ok"}


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, {}),
        ({"down": True}, {"Shopify": "failed"}),
        ({"currency": "USD"}, {"Shopify": "failed"}),
        ({"hides_customers": True}, {"Shopify phones": "failed"}),
        ({"orders": {}}, {"Shopify phones": "warning"}),
        (
            {"scopes": {"read_orders", "read_products", "read_fulfillments"}},
            {"Shopify access": "failed", "Shopify history": "warning"},
        ),
    ],
)
async def test_the_check_finds_each_problem_and_writes_nothing(shop, store, change, expected):
    shop.add_order("1001", PHONE)
    vars(shop).update(change)
    assert await problems(store) == expected
    assert not shop.writes


async def test_the_check_fails_when_no_order_has_a_phone(shop, store):
    shop.add_order("1001", None)
    assert await problems(store) == {"Shopify phones": "failed"}


async def test_the_check_gives_up_on_a_silent_store(shop, store, monkeypatch):
    monkeypatch.setattr(checks, "PATIENCE_SECONDS", 0.1)
    shop.fail("hang_after")
    assert await problems(store) == {"Shopify": "failed"}


async def test_a_wrong_secret_is_named_but_not_shown(shop):
    async with Shopify(shop.url, CLIENT_ID, "shpss_wrong") as store:
        [finding] = await store.check()
    assert all("SHOPIFY_CLIENT_SECRET" in fix for fix in finding.fix)
    assert "shpss_wrong" not in repr(finding)
