"""WooCommerce's quote, and the draft that becomes an order once."""

from dataclasses import replace
from decimal import Decimal

import pytest

from core.egypt import places
from core.mailbox.leases import LeaseLost
from core.store.changes import NewAddress, NotAllowed
from core.store.pricing.basket import CodeRefused, UnknownCode
from core.store.sync.live import StoreError
from core.store.sync.till import Cart, PriceMoved
from tests.standins.woocommerce import FakeWooCommerce
from tests.standins.woocommerce_selling import SIZE_SLUG

PHONE = "+201012345678"


@pytest.fixture
async def shop():
    async with FakeWooCommerce() as shop:
        shop.shirt = shop.add_product("قميص", {"M": (400, 5), "L": (400, 5)})
        shop.medium = next(iter(shop.variations.values()))
        shop.add_coupon("EID10", usage_limit=1)
        yield shop


@pytest.fixture
async def store(shop):
    async with shop.connector() as store:
        yield store


@pytest.fixture
async def cart(shop, store):
    medium, _ = (await store.product(shop.shirt)).variants
    return Cart([(medium, 2)], places.by_key("EG-C"), "EID10", PHONE, "منى حسن", "٥ شارع النصر")


async def sell(store, cart, agreed=None):
    return await store.till.sell("ref", cart, agreed or await store.till.quote(cart), go_on)


async def go_on():
    pass


async def test_the_quote_is_the_shops_with_the_cheapest_rate_that_delivers(shop, store, cart):
    shop.tax_rate = Decimal("0.14")
    ((medium, _),) = cart.lines

    basket = await store.till.quote(cart)
    unplaced = await store.till.quote(replace(cart, place=None, code=""))
    large = await store.till.quote(replace(cart, lines=[(medium, 5)]))

    assert (basket.goods, basket.discount, basket.shipping) == (800, 80, 45)
    assert (basket.tax, basket.total) == (Decimal("107.1"), Decimal("872.1"))
    assert (unplaced.shipping, unplaced.total, large.shipping) == (None, 912, 0)
    assert shop.writes == []


async def test_what_the_shop_will_not_sell_is_refused_with_its_reason(shop, store, cart):
    async def why(**changes):
        with pytest.raises(NotAllowed) as refusal:
            await store.till.quote(replace(cart, **changes))
        return str(refusal.value)

    assert "5 بس" in await why(lines=[(cart.lines[0][0], 6)])
    assert "شحن" in await why(place=places.by_key("EG-ALX"))
    shop.takes_cash = False
    assert "الدفع عند الاستلام" in await why()
    shop.products[shop.shirt]["sold_individually"] = True
    assert "أكتر من 1" in await why()
    shop.delete_product(shop.shirt)
    assert "مش متاح" in await why()


async def test_a_refused_coupon_says_why_and_a_phone_counts_as_a_person(shop, store, cart):
    refused = {
        "انتهى": {"date_expires_gmt": "2020-01-01T00:00:00"},
        "1000 جنيه": {"minimum_amount": "1000.00"},
        "خلص": {"usage_limit": 2, "usage_count": 2},
        "إيميل": {"email_restrictions": ["mona@example.com"]},
    }
    for reason, terms in refused.items():
        shop.add_coupon("EID10", **terms)
        with pytest.raises(CodeRefused, match=reason):
            await store.till.quote(cart)
    for unknown in ("NOPE", "<b>"):
        with pytest.raises(UnknownCode):
            await store.till.quote(replace(cart, code=unknown))

    shop.add_coupon("EID10", usage_limit_per_user=1)
    order_id = await sell(store, cart)
    with pytest.raises(CodeRefused, match="قبل كده"):
        await store.till.quote(cart)
    assert (await store.till.quote(replace(cart, phone="+201112345678"))).discount == 80
    await store.cancel(order_id)
    assert (await store.till.quote(cart)).discount == 80


async def test_a_variation_in_any_size_is_sold_in_the_size_chosen(shop, store, cart):
    shop.medium["attributes"] = []
    _, large, _ = (await store.product(shop.shirt)).variants

    order_id = await sell(store, replace(cart, lines=[(large, 1)]))

    (line,) = shop.orders[order_id]["line_items"]
    assert large.variant == "المقاس: L" and line["variation_id"] == shop.medium["id"]
    assert line["meta_data"] == [{"key": SIZE_SLUG, "value": "L"}]


@pytest.mark.parametrize("fault", ["drop_before", "drop_after"])
@pytest.mark.parametrize("write", range(4))
async def test_whichever_write_is_lost_another_try_makes_one_order(shop, store, cart, write, fault):
    shop.medium["stock_quantity"] = 2
    agreed = await store.till.quote(cart)
    shop.fail_write(*[None] * write, fault)
    with pytest.raises(StoreError):
        await sell(store, cart, agreed)
    seen = [order async for page in store.orders(None, {}) for order in page.orders]
    assert len(seen) == ((write, fault) == (3, "drop_after"))

    order_id = await sell(store, cart, agreed)

    order = (await store.order(order_id, {})).order
    assert (order.total, order.paid, order.phone, order.name) == (765, False, PHONE, "منى حسن")
    assert list(shop.orders) == [order_id] and len(shop.mails) == 1
    assert (shop.medium["stock_quantity"], shop.coupons["eid10"]["usage_count"]) == (0, 1)
    assert await store.till.clear("ref", PHONE, go_on) == order_id


async def test_a_sale_that_stops_leaves_nothing_behind(shop, store, cart):
    agreed = await store.till.quote(cart)
    shop.put_on_sale(shop.shirt, 300)
    with pytest.raises(PriceMoved) as moved:
        await sell(store, cart, agreed)
    assert moved.value.basket.total == 585 and shop.writes == []

    shop.fail_write(lambda: shop.put_on_sale(shop.shirt, 350))
    with pytest.raises(StoreError, match="another total"):
        await sell(store, cart)
    assert await store.till.clear("ref", PHONE, go_on) is None

    shop.fail_write(lambda: shop.medium.update(stock_quantity=1))  # bought on the site
    with pytest.raises(NotAllowed):
        await sell(store, cart)
    assert await store.till.clear("ref", PHONE, go_on) is None
    assert shop.orders == {} and shop.coupons["eid10"]["usage_count"] == 0


async def test_a_process_that_has_lost_the_sale_writes_no_more(shop, store, cart):
    async def lost_after_the_draft():
        if shop.writes:
            raise LeaseLost

    agreed = await store.till.quote(cart)
    for _ in range(2):  # the second finds a draft, which may be another's
        with pytest.raises(LeaseLost):
            await store.till.sell("ref", cart, agreed, lost_after_the_draft)
    with pytest.raises(LeaseLost):
        await store.till.clear("ref", PHONE, lost_after_the_draft)
    assert len(shop.writes) == 1


async def test_untaxed_shipping_stays_untaxed_and_moves_with_the_address(shop, store, cart):
    shop.tax_rate, shop.taxes_shipping = Decimal("0.14"), False

    order_id = await sell(store, cart)
    placed = (await store.order(order_id, {})).order
    await store.set_address(order_id, NewAddress("EG-ASN", "شارع السوق", Decimal(75), None))
    moved = (await store.order(order_id, {})).order

    assert (placed.shipping, placed.total) == (45, Decimal("865.8"))
    assert (moved.shipping, moved.total) == (75, Decimal("895.8"))


async def test_the_order_names_its_deposit_and_is_not_taken_for_unpaid(shop, store, cart):
    agreed = replace(await store.till.quote(cart), deposit=Decimal(200))
    order = (await store.order(await sell(store, cart, agreed), {})).order
    assert "عربون 200 جنيه" in order.notes and not order.is_unpaid and order.cash_due is None


async def test_the_check_names_what_selling_needs_and_writes_nothing(shop, store):
    shop.takes_cash = shop.has_store_api = False

    warned = {each.part.english for each in await store.check() if each.status == "warning"}

    assert {"WooCommerce cash on delivery", "WooCommerce Store API"} <= warned
    assert shop.writes == []
