"""The price of other items in an order, and loose names. The Arabic here is model-written."""

from collections import Counter
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sqlalchemy import create_engine

from core.db import migrate
from core.store import change_rules, changes, item_changes, lines, orders, shipping
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.changes import Bill, NotAllowed, Return
from core.store.order import Item, Order, Status
from core.store.pricing import discounts
from core.store.pricing.basket import Wanted
from core.store.pricing.discount import Discount, worth
from core.store.profile import Profile, Selling
from core.store.shipping import Rate

TODAY = date(2026, 12, 21)
CATALOGUE = {
    "M": Product("قميص", Decimal(300), "M", "M"),
    "L": Product("قميص", Decimal(300), "L", "L"),
    "S": Product("شال", Decimal("99.5"), sku="S"),
}
SHIRT, SCARF = "قميص - M", "شال"
RATE = Rate("EG-C", Decimal(45), free_from=Decimal(1_000))


@pytest.fixture(scope="module")
def tx():
    engine = create_engine("sqlite://")
    with engine.begin() as tx:
        migrate.upgrade(tx)
        shipping.replace_all(tx, [RATE])
        products.save(tx, CATALOGUE.values())
        yield tx
    engine.dispose()


def bought(*items, discount=0, **facts):
    goods = worth(items) - discount
    fee = RATE.fee_for(goods)
    figures = {"discount": Decimal(discount), "shipping": fee, "total": goods + fee, "paid": False}
    return Order("1", None, Status.NEW, place="EG-C", items=items, **figures | facts)


def change(tx, order, add=(), remove=None):
    return item_changes.new_items(tx, order, list(map(Wanted, add)), Counter(remove), TODAY)


@given(
    prices=st.tuples(*[st.decimals(50, 600, places=2)] * 2),
    discount=st.integers(0, 150),
    payment=st.sampled_from([{}, {"paid": True}, {"deposit": Decimal(140)}]),
    steps=st.lists(st.tuples(st.lists(st.sampled_from("MLS")), st.integers(0, 2)), max_size=3),
)
def test_a_changed_orders_parts_add_up(tx, prices, discount, payment, steps):
    items = Item(SHIRT, 7, prices[0]), Item(SCARF, 1, prices[1])
    order = bought(*items, discount=discount, **payment)
    for add, shirts in steps:
        assume(add != ["M"] * shirts)
        made = change(tx, order, add, {SHIRT: shirts})
        after = changes.applied(order, made)

        assert after.total == worth(after.items) - after.discount + after.shipping
        assert not after.figures_disagree and 0 <= after.discount <= order.discount
        assert after.shipping == RATE.fee_for(after.goods_total)
        added = Counter(CATALOGUE[sku].label for sku in add)
        assert lines.pieces(after.items) == lines.pieces(order.items) + added - Counter(
            {SHIRT: shirts}
        )
        assert [item.price for item in after.items[:2]] == list(prices)
        assert order.amount_paid + after.cash_due - changes.overpaid(order, made) == after.total
        order = after


def test_what_is_taken_out_comes_off_a_sheets_discount_first_but_another_size_does_not(tx):
    order = bought(Item(SHIRT, 4, Decimal(300)), Item(SCARF, 1, Decimal(60)), discount=100)

    assert change(tx, order, ["L"], {SHIRT: 1}).bill == Bill(100, 0, 1_160)
    assert change(tx, order, ["S"]).bill == Bill(100, 0, Decimal("1259.5"))
    assert change(tx, order, remove={SCARF: 1}).bill == Bill(40, 0, 1_160)
    assert change(tx, order, remove={SHIRT: 1}).bill == Bill(0, 45, 1_005)
    assert change(tx, order, ["S"] * 4, {SHIRT: 1}).bill.discount == 0


def test_a_discount_of_known_terms_is_worked_out_again(tx):
    code = Discount("العيد", "EID", percent=Decimal(10), minimum=Decimal(900), free_shipping=True)
    order = replace(bought(Item(SHIRT, 4, Decimal(300), "M"), discount=120), number="2")
    with tx.begin_nested() as trial:
        orders.save(tx, [order], datetime.now(UTC))
        discounts.record(tx, order.key, [code])
        bills = [change(tx, order, remove={SHIRT: count}).bill for count in (1, 2)]
        trial.rollback()

    assert bills == [Bill(90, 0, 810, (code,)), Bill(0, 45, 645)]


@pytest.mark.parametrize(
    "facts",
    [{"live_id": "7"}, {"total": Decimal(600)}, {"shipping": None}, {"items": (Item(SHIRT, 2),)}],
)
def test_a_total_that_code_cannot_know_is_left_to_staff(tx, facts):
    order = replace(bought(Item(SHIRT, 2, Decimal(300))), **facts)
    made = change(tx, order, ["L"], {SHIRT: 1})
    assert made.by_staff and changes.applied(order, made) == order


@pytest.mark.parametrize(
    ("selling", "needed"),
    [
        (Selling(), False),
        (Selling(staff_approve_above=600), True),
        (Selling(deposit=100, deposit_from=600), True),
    ],
)
def test_growing_past_the_owners_limits_needs_staff(tx, selling, needed):
    order = bought(Item(SHIRT, 1, Decimal(300)))
    store = Profile(staff_approve_every_change=False, selling=selling)
    assert change_rules.needs_approval(order, change(tx, order, ["L"]), store) == needed


def test_a_return_that_names_no_quantity_takes_every_piece():
    order = bought(Item(SHIRT, 3, Decimal(300)), Item(SCARF, 1, Decimal(60)))
    released = changes.decode({"kind": "return", "items": [SHIRT], "defective": False})

    assert changes.still_hers(order, [released]) == {SCARF: 1}
    with pytest.raises(NotAllowed):
        change_rules.check_pieces(order, released, [Return((SHIRT,), quantities=(1,))])


@pytest.mark.parametrize(
    ("name", "fits"),
    [
        ("الروج", ["روج مات 01 نود"]),
        ("التيشرت الابيض", ["تيشيرت قطن أبيض - M"]),
        ("اسود تيشيرت", ["تيشيرت قطن أسود - L"]),
        ("تيشيرت l", ["تيشيرت قطن أسود - L"]),
        ("2 روج مات 01 نود + ماسكارا", ["روج مات 01 نود", "ماسكارا"]),
        ("التيشيرت", []),
        ("تيشيرت أحمر", []),
        ("؟", []),
    ],
)
def test_an_item_may_be_named_loosely_if_only_one_fits(name, fits):
    cells = "تيشيرت قطن أبيض - M", "تيشيرت قطن أسود - L", "2 روج مات 01 نود + ماسكارا"
    pieces = lines.pieces(lines.itemised(map(Item, cells)))
    assert pieces["روج مات 01 نود"] == 2
    assert lines.named(pieces, name) == fits
