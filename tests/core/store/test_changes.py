import json
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import create_engine

from core.db.tables.discounts import order_discounts
from core.db.tables.store import shipping_rates
from core.egypt import places
from core.egypt.cairo import CAIRO
from core.store import change_rules, changes, shipping
from core.store.changes import (
    Bill,
    Cancel,
    Exchange,
    NewAddress,
    NewItems,
    NotAllowed,
    Other,
    Return,
)
from core.store.order import Item, Order, Status
from core.store.pricing.discount import Discount
from core.store.profile import Profile, Returns
from core.store.shipping import Rate

IN_CAIRO, NASR_CITY, ASWAN, QENA = (
    places.resolve(name).place for name in ("القاهرة", "مدينة نصر", "أسوان", "قنا")
)
NOW = datetime(2026, 12, 21, 14, tzinfo=CAIRO)
TRUSTING = Profile(staff_approve_every_change=False)
ORDER = Order(
    "1025",
    "+201000000001",
    Status.NEW,
    place=IN_CAIRO.key,
    items=(Item("قميص", 2, Decimal(320)),),
    shipping=Decimal(45),
    total=Decimal(685),
    paid=False,
)
SAME_FEE = NewAddress(NASR_CITY.key, "شارع الطيران", Decimal(45), Decimal(685))
NEW_FEE = NewAddress(ASWAN.key, "الكورنيش", Decimal(75), Decimal(715))

pounds = st.decimals(0, 5_000, places=2)
offers = st.tuples(st.builds(Discount, st.text(), percent=pounds, until=st.dates()))
items = st.tuples(st.builds(Item, st.text(), st.integers(1, 9), st.none() | pounds, st.text()))


@pytest.fixture(scope="module")
def tx():
    engine = create_engine("sqlite://")
    with engine.begin() as tx:
        shipping_rates.create(tx)
        order_discounts.create(tx)
        rates = [Rate(IN_CAIRO.key, Decimal(45)), Rate(ASWAN.key, Decimal(75), Decimal(2_000))]
        shipping.replace_all(tx, rates)
        yield tx
    engine.dispose()


def allowed(tx, order, change, store=TRUSTING, at=NOW):
    try:
        change_rules.check(tx, order, change, store, at)
    except NotAllowed:
        return False
    return True


@pytest.mark.parametrize(
    ("change", "statuses"),
    [
        (Cancel(), {"new", "confirmed"}),
        (NEW_FEE, {"new", "confirmed"}),
        (Return(("قميص",)), {"shipped", "delivered"}),
        (Other("مقاس أكبر"), set(Status)),
    ],
)
def test_each_change_is_allowed_only_in_its_statuses(tx, change, statuses):
    assert {s for s in Status if allowed(tx, replace(ORDER, status=s), change)} == statuses


@given(
    received=st.dates(date(2027, 4, 1), date(2027, 11, 1)),
    hours=st.tuples(st.times(), st.times()),
    defective=st.booleans(),
    rules=st.sampled_from([Returns(), Returns(days=21, defect_days=60)]),
)
def test_a_return_is_allowed_until_its_last_day_ends_in_cairo(
    tx, received, hours, defective, rules
):
    def on_day(number, hour):
        return datetime.combine(received + timedelta(days=number), hour, CAIRO).astimezone(UTC)

    order = replace(ORDER, status=Status.DELIVERED, delivered_at=on_day(0, hours[0]))
    change, store = Return(("قميص",), defective), Profile(returns=rules)
    last = rules.defect_days if defective else rules.days

    assert allowed(tx, order, change, store, on_day(last, hours[1]))
    assert not allowed(tx, order, change, store, on_day(last + 1, hours[1]))


def test_with_no_delivery_date_a_return_is_for_staff_to_decide(tx):
    order = replace(ORDER, status=Status.DELIVERED, placed_at=NOW - timedelta(days=400))
    assert allowed(tx, order, Return(()))
    assert change_rules.needs_approval(order, Return(()), TRUSTING)


@pytest.mark.parametrize(
    ("change", "when_paid_is"),
    [
        (Cancel(), {True, None}),
        (NEW_FEE, {True, None}),
        (SAME_FEE, set()),
        (Return(()), {True, None, False}),
        (Other("مقاس أكبر"), {True, None, False}),
    ],
)
def test_staff_approve_what_may_move_money_and_by_default_everything(change, when_paid_is):
    for paid in (True, None, False):
        order = replace(ORDER, paid=paid)
        assert change_rules.needs_approval(order, change, TRUSTING) == (paid in when_paid_is)
        assert change_rules.needs_approval(order, change, Profile())


@given(goods=pounds, fee=pounds)
def test_a_move_to_another_zone_changes_the_fee_and_keeps_the_price_of_the_goods(tx, goods, fee):
    order = replace(ORDER, shipping=fee, total=goods + fee)
    moved = changes.applied(order, change_rules.new_address(tx, order, ASWAN, "الكورنيش"))

    assert moved.shipping == (0 if goods >= 2_000 else 75)
    assert (moved.goods_total, moved.place, moved.address) == (goods, ASWAN.key, "الكورنيش")


@pytest.mark.parametrize("fee", [Decimal(45), Decimal(0), None])
def test_a_move_within_the_zone_keeps_the_figures_as_they_were_agreed(tx, fee):
    order = replace(ORDER, shipping=fee, total=Decimal(500), paid=True)
    change = change_rules.new_address(tx, order, NASR_CITY, "شارع الطيران")

    assert (change.fee, change.total) == (fee, 500)
    assert not changes.moves_money(order, change)


def test_a_total_that_hides_its_fee_is_left_for_staff_to_work_out(tx):
    discounted = replace(ORDER, shipping=None, total=Decimal(500))
    change = change_rules.new_address(tx, discounted, ASWAN, "الكورنيش")

    assert (change.fee, change.total) == (75, None)
    assert change_rules.needs_approval(discounted, change, TRUSTING)


def test_a_large_total_earns_free_shipping_even_with_no_item_prices(tx):
    order = replace(ORDER, items=(), shipping=None, total=Decimal(3_000))
    assert change_rules.new_address(tx, order, ASWAN, "الكورنيش").fee == 0


def test_a_place_with_no_rate_gets_no_price(tx):
    assert change_rules.new_address(tx, ORDER, QENA, "شارع المحطة") is None


@given(
    st.builds(Cancel, st.text())
    | st.builds(NewAddress, st.text(), st.text(), st.none() | pounds, st.none() | pounds)
    | st.builds(Return, st.lists(st.text()).map(tuple), st.booleans(), st.text())
    | st.builds(Other, st.text())
    | st.builds(NewItems, items, items, st.none() | st.builds(Bill, pounds, pounds, pounds, offers))
    | st.builds(Exchange, items, items, st.none() | pounds, st.none() | pounds, st.booleans())
)
def test_a_change_comes_back_from_storage_as_it_was_offered(change):
    assert changes.decode(json.loads(json.dumps(changes.encode(change)))) == change
