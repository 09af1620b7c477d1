"""Model-written replies that do arithmetic."""

import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.wording import changes
from tests.core.turn.replies import faults


def source(tool, result, **arguments):
    return {"tool": tool, "arguments": arguments, "result": result}


def search(*products):
    return source("search_products", {"products": list(products), "more": False}, query="عناية")


def shipping(subtotal=0, fee=65):
    result = {"place": "الجيزة", "fee": fee, "free_from": 1000, "days": "2-3"}
    if subtotal:
        result |= {"total_with_shipping": subtotal + fee, "left_for_free_shipping": 1000 - subtotal}
    return source("shipping_cost", result, governorate="الجيزة", order_total=subtotal)


PRICES = {"تونر ورد": 120, "كريم مرطب": 190, "ماسك طين": 140, "ميسيلار": 160, "روج مات": 150}
OFFERS = (
    "كود NOUR10: خصم 10% على المنتجات. أي 3 روج مات بـ 375 بدل 450. "
    "أي أوردر فوق 1000 جنيه لازم عربون 200 جنيه. التغليف 25 جنيه."
)
ORDER = {
    "order_id": "3140",
    "items": [{"product": "طقم ملايات", "quantity": 2, "price": 725}],
    **{"goods_total": 1450, "discount": 51, "shipping": 65, "total": 1464},
    **{"deposit": 500, "cash_due": 964},
}
SHOP = [
    search(*({"name": name, "price": price} for name, price in PRICES.items())),
    search(
        {"name": "سيروم ريتينول", "price": 380, "sku": "N01-1", "extra": {"سعر العينة": "30"}},
        {"name": "واقي شمس", "price": 350, "was": 420, "sku": "H-3FA9C1D2E4", "details": "50 مل"},
        {"name": "فواحة", "price": 550},
        {"name": "شمعة", "price": 310},
    ),
    source("search_policies", {"passages": [{"title": "العروض", "text": OFFERS}]}, query="عرض"),
    source("get_order_status", ORDER, order_id="3140"),
    shipping(fee=90),
    shipping(),
]
# On each line her message, a bar and the reply. Its braces hold the right result, then wrong ones.
CASES = Path(__file__).with_name("working.txt").read_text("utf-8")


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_right_working_passes_and_wrong_working_does_not(case):
    asked, reply = case.replace("\\n", "\n").split("|")
    before, results, after = re.split("[{}]", reply)
    right, *wrong = results.split()

    assert not faults(before + right + after, [asked], SHOP)
    assert [each for each in wrong if not faults(before + each + after, [asked], SHOP)] == []


@given(st.lists(st.integers(40, 1999), min_size=2, max_size=30, unique=True), st.integers(1, 39))
def test_a_basket_of_any_length_passes_with_its_sum_alone(prices, error):
    def reply(total):
        return "، ".join(f"صنف بـ {price} جنيه" for price in prices) + f"، الإجمالي {total} جنيه"

    found = [search(*({"price": price} for price in [*prices, sum(prices) + error]))]
    assert not faults(reply(sum(prices)), sources=found)
    assert faults(reply(sum(prices) + error), sources=found), "though something has that price"


@pytest.mark.parametrize(
    "reply",
    [
        "تونر 120 وكريم 190 وماسك 140 وميسيلار 160، والإجمالي بالشحن {total} جنيه",
        "الإجمالي بالشحن {total} جنيه، وفاضل {left} على الشحن المجاني",
    ],
)
def test_a_tool_s_total_counts_only_when_the_subtotal_it_was_given_is_right(reply):
    def with_subtotal(subtotal):
        text = reply.format(total=subtotal + 65, left=1000 - subtotal)
        return faults(text, ["تونر وكريم وماسك وميسيلار"], [SHOP[0], shipping(subtotal)])

    assert not with_subtotal(610)
    assert with_subtotal(620)


def test_a_confirmation_s_total_needs_no_working_and_is_not_changed_again():
    lines = [changes.NEW_FEE.format(total=60), changes.NEW_TOTAL.format(total=1840)]
    text = "\n".join(["➖ 1 × تيشيرت: 220 جنيه", *lines])
    proposed = source("change_items", {"order_id": "3022", "confirmation": text})
    ahead = {"order 3022": {"order_id": "3022", "total": 2000}}

    def passes(reply):
        return not faults(reply, ["لو شلت التيشيرت من أوردر ٣٠٢٢؟"], [proposed], ahead=ahead)

    assert passes("الأوردر دلوقتي 2000 جنيه. لو شلته هتدفع 60 جنيه شحن والإجمالي يبقى 1840 جنيه")
    assert not passes("2000 + 60 = 1840 جنيه")
    totals = [1620, 1780, 1840, 1850, 1900, 2060]
    reply = "لو شلته هتدفع 60 جنيه شحن والإجمالي يبقى {} جنيه"
    assert [total for total in totals if passes(reply.format(total))] == [1840]


@pytest.mark.parametrize(("asked", "right"), [("أوردري", 805), ("٣٠١٢", 1080), ("3002", 720)])
def test_a_change_starts_from_the_order_that_is_named_or_else_the_newest(asked, right):
    totals = {"3022": 685, "3012": 960, "3002": 600}
    ahead = {f"order {n}": {"order_id": n, "total": total} for n, total in totals.items()}
    reply = "لو ضفنا التونر (120) المطلوب هيبقى {}"
    sums = (total + 120 for total in totals.values())
    passed = [n for n in sums if not faults(reply.format(n), [asked], SHOP[:1], ahead=ahead)]
    assert passed == [right]


def test_a_subtotal_of_a_few_known_prices_is_a_source():
    assert not faults("السلة 430، وفاضل 570 على المجاني", sources=[SHOP[0], shipping(430)])
    assert faults("السلة 435، وفاضل 565 على المجاني", sources=[SHOP[0], shipping(435)])


@pytest.mark.parametrize("code", ["K7QX2M9LD", "A4X7K2", "RT-8K2M4", "k7qx2m9ld"])
def test_a_code_of_mixed_letters_and_digits_needs_a_source(code):
    assert faults(f"رقم التتبع {code}", sources=SHOP) == [code]
    assert not faults(
        f"رقم التتبع {code}", sources=[source("get_order_status", {"tracking": code})]
    )


@pytest.mark.parametrize(
    "piece",
    ["120 + ", "تونر 120 و3 روج 150 يعني 570 ", "(", "الإجمالي 999: ", "ألف و", "1", "اتلغى "],
)
def test_an_invention_is_found_at_the_end_of_a_hostile_reply(piece):
    assert faults(piece * (16_000 // len(piece)) + " = الشحن 77777 جنيه", ["2 3 4 تونر روج"], SHOP)


@given(st.lists(st.sampled_from(re.findall(r"\w+|\W", CASES[:6000])), max_size=40))
def test_a_jumble_of_working_hides_no_invention(words):
    assert faults("".join(words) + "\n\nالتغليف بـ 77777 جنيه", ["تونر"], SHOP)
