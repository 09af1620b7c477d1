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


@pytest.mark.parametrize(
    "text",
    [
        "أوردري فين؟",
        "فين الاوردر بتاعي",
        "طلباتي",
        "الشحنة لسه موصلتش",
        "هو المندوب جاي امتى",
        "طلبي اتأخر ليه",
        "el order fen",
        "Where is my order?",
    ],
)
def test_her_orders_are_asked_for_without_a_number(text):
    assert mentions.find(text).asks_for_orders


@pytest.mark.parametrize(
    "text",
    ["عايزة أعمل أوردر", "الأوردر بيوصل أسوان امتى؟", "المحل فين؟", "عايزة ألغي طلبي", "شكراً"],
)
def test_other_talk_of_orders_is_not_taken_for_that(text):
    assert not mentions.find(text).asks_for_orders


def test_only_a_long_messages_opening_is_read_for_places():
    named = mentions.find(f"الشحن لأسوان؟ {'كلام كتير ' * 60} والشحن لسوهاج؟ وأوردر 1024؟")
    assert [match.place.arabic for match in named.places] == ["أسوان"]
    assert named.orders == ["1024"]
