"""Files from public reports and from a shop's day, each of which was once misread."""

from datetime import date

import pytest

from core.wording import importing as words
from tests.adapters.stores.files import NOW, Read


@pytest.fixture
def read(outside_data):
    def read(path, **store):
        file = outside_data / "samples" / path
        return Read(file.read_bytes(), file.name, **store)

    return read


def test_a_shops_workbook(read):
    shop = read("nour/store.xlsx")
    by_code = {product.sku: product for product in shop.products}
    assert (shop.problems, shop.questions) == ([], [])
    assert (by_code["N01-1"].price_on(NOW.date()), by_code["N01-1"].price) == (350, 420)
    assert "ممنوع للحامل" in by_code["N04-1"].details
    assert (shop.orders["3140"].cash_due, shop.orders["3148"].cash_due) == (964, None)
    assert {o.setback for o in shop.orders.values()} == {None, "postponed", "refused", "no_answer"}
    assert [offer.until for offer in shop.passages][2:] == [None, date(2026, 11, 30)]
    assert len(read("nour/policies.txt").passages) == 8


def test_dates_and_statuses(read):
    assert read("cases/month-first.csv").orders["802"].delivered_at.date() == date(2026, 12, 4)
    statuses = [order.status for order in read("cases/easyorders-statuses.csv").orders.values()]
    assert statuses == ["new", "new", "confirmed", "cancelled", "returned"]


def test_brackets(read):
    assert read("cases/dollars-in-header.csv").errors == [(words.OTHER_MONEY, 1, "price (USD)")]
    assert read("cases/two-prices.csv").product.price == 700
    order = read("cases/woo-orders-plugin.csv").order
    assert (order.name, order.items[0].product, order.total) == ("Mona", "Cotton Shirt", 650)
    assert "City (Billing)" in dict(order.extras)


def test_unknown_headers(read):
    (question,) = read("cases/taken-for-shopify.csv").questions
    assert question.options[0][0] == "wc_id"
    assert read("cases/taken-for-shopify.csv", columns={"wc_id": "order"}).order.cash_due == 650
    assert read("cases/own-headers.csv").questions
    told = {"sheets": {"own-headers.csv": "products"}, "columns": {"name_ar": "product"}}
    (question,) = read("cases/own-headers.csv", **told).questions
    assert "avg_price" in dict(question.options)


def test_what_shopifys_exports_are_told(read):
    assert read("cases/shopify-foreign-card.csv").warnings == [(words.NO_PHONE, 2, "Billing Phone")]
    assert "1 unpublished, left out" in read("cases/drafts.csv").report.in_english()
