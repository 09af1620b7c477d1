"""What an order still costs, and what a variant costs today. The Arabic is model-written."""

from dataclasses import replace
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.store import changes, extras
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.changes import Cancel
from core.store.order import Order, Setback, Status

pounds = st.integers(0, 5_000).map(Decimal)


def order(**facts):
    amounts = {name: Decimal(fact) for name, fact in facts.items() if type(fact) is int}
    return Order(**{"number": "7", "phone": None, "status": Status.SHIPPED} | facts | amounts)


@pytest.mark.parametrize(
    ("facts", "due"),
    [
        ({"total": 1464, "deposit": 500, "remaining": 964, "paid": False}, 964),
        ({"total": 500, "goods": 480, "discount": 45, "shipping": 65, "paid": False}, 500),
        ({"total": 500, "goods": 435, "discount": 45, "shipping": 65, "paid": False}, 500),
        ({"total": 690, "remaining": 690, "paid": True}, 0),  # a formula that ignores payment
        ({"total": 690, "remaining": 690}, None),  # by a transfer that may have come
        ({"remaining": 300}, 300),
        ({"total": 690, "paid": False, "setback": Setback.REFUSED}, None),
    ],
)
def test_what_is_due(facts, due):
    assert not order(**facts).figures_disagree and order(**facts).cash_due == due


@pytest.mark.parametrize(
    "facts",
    [
        {"deposit": 200, "remaining": 700},
        {"deposit": 800},
        {"remaining": 0},
        {"goods": 500, "shipping": 65},
    ],
)
def test_figures_that_disagree_are_never_sure(facts):
    unsure = order(total=700, paid=False, **facts)

    assert unsure.figures_disagree and (unsure.cash_due, unsure.sure_total) == (None, None)


@given(goods=pounds, off=pounds, fee=pounds, new_fee=pounds, paid=pounds)
def test_what_was_paid_and_what_is_due_make_the_total_at_any_address(
    goods, off, fee, new_fee, paid
):
    off = min(off, goods)
    paid, total = min(paid, goods - off), goods - off + fee
    amounts = {"goods": goods, "discount": off, "shipping": fee, "total": total}
    before = order(**amounts, deposit=paid, remaining=total - paid, paid=False)

    after = before.readdressed("aswan", "شارع", new_fee, goods - off + new_fee)

    assert (before.cash_due + paid, after.cash_due + paid) == (before.total, after.total)
    assert changes.moves_money(before, Cancel()) == bool(paid)


@pytest.mark.parametrize(
    "header", ["سعر الجملة", "التكلفة", "ملاحظات", "سعر الشراء", "Cost per item", "Order Notes"]
)
def test_costs_and_notes_reach_no_customer_even_if_chosen(header):
    columns = dict.fromkeys((header, "بلد المنشأ"), extras.FOR_CUSTOMERS)
    cells = ((header, "252"), ("بلد المنشا", "مصر"), ("الرف", "3"))

    assert extras.for_customers(cells, columns) == (("بلد المنشا", "مصر"),)


async def test_every_variant_has_a_sku_of_its_own_that_lasts(stopped_world):
    await stopped_world.start(sample=False)
    db, price = stopped_world.program.db, Decimal(100)
    coded, bare = Product("شال", price, sku="S1"), Product("حزام", price)
    live = [Product("كوب", price, product_id=number) for number in "78"]
    shared = [Product("قميص", price, size, "Q1") for size in "ML"]

    async def skus_after(*batch):
        await db.write(products.save, batch)
        return [row.lasting_sku for row in await db.read(products.everything)]

    first = await skus_after(coded, bare, *live, *shared)
    later = await skus_after(
        replace(bare, price=Decimal(90)), replace(live[0], name="مج"), replace(coded, variant="L")
    )

    assert first[0] == "S1" and later[:6] == first and len(set(later)) == 7
