"""What discounts take off, and how they combine."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.store.order import Item
from core.store.pricing.basket import Basket
from core.store.pricing.discount import Discount, saving, worth
from core.store.profile import Selling

D = Decimal
PRICES = {"nude": D(150), "red": D(160), "mini": D(90), "serum": D(350)}
THREE = Discount("3", skus=("nude", "red", "mini"), quantity=3, bundle_price=D(375))
TEN = Discount("10", "TEN", percent=D(10))
TIERS = [Discount(str(n), percent=D(n), minimum=D(n * 100)) for n in (5, 10)]


def items(**pieces):
    return [Item(sku, quantity, PRICES[sku], sku) for sku, quantity in pieces.items()]


@pytest.mark.parametrize(
    ("basket", "discounts", "off"),
    [
        (items(nude=2), [THREE], 0),
        (items(nude=7, serum=1), [THREE], 150),
        (items(nude=2, red=2), [THREE], 95),  # the dearest three
        (items(nude=3, mini=3), [THREE], 75),  # three minis cost less as they are
        (items(nude=3, serum=1), [THREE, TEN], D("147.5")),
        (items(serum=2), TIERS, 35),
        (items(serum=3), TIERS, 105),
        (items(nude=3, serum=1), [THREE, *TIERS], D("92.5")),
        (items(nude=1, serum=1), [Discount("x", amount=D(200), skus=("nude",))], 150),
        (items(nude=1), [Discount("x", percent=D(20), quantity=2)], 0),
    ],
)
def test_a_piece_gets_one_offer_and_a_code_works_on_what_is_left(basket, discounts, off):
    assert saving(basket, discounts).amount == off


def pounds(most):
    return st.integers(1, most * 100).map(lambda piastres: D(piastres) / 100)


SKUS = st.sampled_from("abcd")
ITEMS = st.lists(
    st.builds(Item, st.just(""), st.integers(1, 9), pounds(900), SKUS), min_size=1, max_size=5
)


def discounts(code):
    terms = {
        "name": st.uuids().map(str),
        "code": st.just(code),
        "free_shipping": st.booleans(),
        "minimum": st.none() | pounds(3000),
        "skus": st.sets(SKUS).map(sorted).map(tuple),
    }
    gifts = (
        {"percent": pounds(100)},
        {"amount": pounds(5000)},
        {"quantity": st.integers(1, 4), "bundle_price": pounds(900)},
    )
    return st.one_of(*(st.builds(Discount, **terms, **gift) for gift in gifts))


@given(ITEMS, st.lists(discounts(""), max_size=4), discounts("X"), pounds(99), pounds(900))
def test_a_baskets_parts_add_up_and_none_is_negative(goods, offers, code, fee, deposit):
    saved = saving(goods, [*offers, code])
    basket = Basket(tuple(goods), discount=saved.amount, shipping=fee)
    basket = basket.with_deposit(Selling(deposit=deposit))

    assert 0 <= saving(goods, offers).amount <= saved.amount <= worth(goods)
    assert all(saved.amount >= saving(goods, [each]).amount for each in offers)
    assert saved.amount == saved.amount.quantize(D("0.01"))
    assert basket.total == sum(i.price * i.quantity for i in goods) - saved.amount + fee >= fee
    assert 0 < basket.deposit <= basket.total
