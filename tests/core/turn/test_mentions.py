import pytest

from core.turn import mentions


@pytest.mark.parametrize(
    ("text", "orders", "amount"),
    [
        ("اوردر-1024", ["1024"], None),
        ("الاوردر...١٠٢٤", ["1024"], None),
        ("الأوردر رقم.77", ["77"], None),
        ("order1024 fen", ["1024"], None),
        ("1024,1025", ["1024", "1025"], None),
        ("order 1024 le aswan", ["1024"], None),
        ("EN-1001 فين", ["EN-1001"], None),
        ("رقمي 0100 000 0001", [], None),
        ("الشحن لأسوان لو الأوردر 1,250 جنيه", [], "1250"),
        ("الشحن لأسوان لو طلبت بـ ٦٤٠", [], "640"),
        ("الشحن لأسوان كام لو الطلب 2500", [], None),
        ("https://maps.google.com/?q=30.0444,31.2357", [], None),
    ],
)
def test_orders_and_amounts_are_told_apart(text, orders, amount):
    named = mentions.find(text)
    assert (named.orders, named.amount) == (orders, amount)
