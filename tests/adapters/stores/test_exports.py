"""The platforms' own exports."""

import pytest

from core.store.order import Status
from core.wording import importing as words
from tests.adapters.stores.files import NOW, PHONE, Read, table

SHOPIFY_ORDER = {
    "Name": "#1001", "Financial Status": "pending", "Fulfillment Status": "unfulfilled",
    "Currency": "EGP", "Total": "370.00", "Lineitem name": "كاب", "Shipping City": "Nasr City",
    "Shipping Province": "C", "Shipping Phone": "", "Phone": PHONE, "Cancelled at": "",
    "Payment Method": "Cash on Delivery (COD)",
}  # fmt: skip


@pytest.mark.parametrize(
    ("cells", "status", "paid"),
    [
        ({}, Status.NEW, False),
        ({"Payment Method": "Bank Deposit"}, Status.NEW, None),
        ({"Fulfillment Status": "fulfilled", "Financial Status": "paid"}, Status.SHIPPED, True),
        ({"Fulfillment Status": "partial"}, Status.SHIPPED, False),
        ({"Cancelled at": "2026-10-30 11:00:00 +0200"}, Status.CANCELLED, False),
        ({"Financial Status": "refunded"}, Status.UNKNOWN, None),
        ({"Financial Status": "expired"}, Status.UNKNOWN, None),
        ({"Currency": "USD"}, Status.UNKNOWN, None),
    ],
)
def test_a_shopify_orders_state_is_gathered_from_its_columns(cells, status, paid):
    order = Read(table(SHOPIFY_ORDER, (SHOPIFY_ORDER | cells).values())).order
    assert (order.number, order.phone, order.status, order.paid) == ("1001", PHONE, status, paid)


@pytest.mark.parametrize(
    ("billing", "contact", "owner"),
    [
        ("0223456789", "", None),
        ("", "0101234", None),
        ("0223456789", PHONE, PHONE),
        ("", "", "+201112345678"),
    ],
)
def test_the_recipient_owns_an_order_only_if_its_buyer_left_no_phone(billing, contact, owner):
    phones = {"Billing Phone": billing, "Phone": contact, "Shipping Phone": "01112345678"}
    row = SHOPIFY_ORDER | phones
    assert Read(table(row, row.values())).order.phone == owner


@pytest.mark.parametrize(
    ("city", "province", "place"),
    [
        ("Nasr City", "C", "EG-C/nasr-city"),
        ("Nasr City", "ASN", "EG-ASN"),
        ("Nasr City", "", "EG-C/nasr-city"),
        ("فيصل", "GZ", "EG-GZ/faisal"),
        ("", "SU", "EG-GZ/6th-of-october"),
    ],
)
def test_a_typed_city_counts_only_within_the_chosen_province(city, province, place):
    row = SHOPIFY_ORDER | {"Shipping City": city, "Shipping Province": province}
    assert Read(table(row, row.values())).order.place == place


@pytest.mark.parametrize(
    "header",
    [
        "Handle,Title,Body (HTML),Status,Option1 Value,Variant SKU,Variant Inventory Tracker,"
        "Variant Inventory Qty,Variant Price",
        "URL handle,Title,Description,Status,Option1 value,SKU,Inventory tracker,"
        "Inventory quantity,Price",
    ],
)
def test_shopify_products_are_read_under_either_header(header):
    read = Read(
        f"{header}\n"
        "tee,Tee,<p>Soft &amp; light</p>,active,M,T-M,shopify,0,220\n"
        "tee,,,,L,T-L,shopify,4,240\n"
        "tee,,,,,,,,\n"
        "cap,Cap,,active,Default Title,,,0,90\n"
        "old,Old,,draft,Default Title,,,0,10\n"
    )
    assert read.problems == []
    assert [(p.name, p.variant, p.price, p.available, p.description) for p in read.products] == [
        ("Tee", "M", 220, False, "Soft & light"),
        ("Tee", "L", 240, True, "Soft & light"),
        ("Cap", "", 90, True, ""),
    ]
    assert list(read.data.products.values()).count(None) == 1


def test_woocommerce_variations_take_their_parents_name_and_todays_price():
    read = Read(
        "ID,Type,SKU,Name,Published,In stock?,Stock,Sale price,Date sale price ends,Regular price,"
        "Parent,Attribute 1 name,Attribute 1 value(s)\n"
        "2,variation,,Tee - M,1,1,,200,2026-12-21,220,id:1,Size,M\n"
        '1,variable,tee,Tee,1,1,5,,,,,Size,"M, L"\n'
        "3,variation,,Tee - L,1,1.0,parent,200,2026-12-20,240,tee,Size,L\n"
        "4,simple,,Cap,1,0,,,,90,,,\n"
        "5,simple,,Draft,-1,1,,,,90,,,\n"
        "6,variation,,Lost - S,1,1,,,,90,lost,Size,S\n"
    )
    assert [
        (p.name, p.variant, p.price_on(NOW.date()), p.stock, p.in_stock) for p in read.products
    ] == [
        ("Tee", "Size: M", 200, None, True),
        ("Tee", "Size: L", 240, 5, True),
        ("Cap", "", 90, None, False),
    ]
    assert read.errors == [(words.NO_PARENT, 7, "Parent")]


@pytest.mark.parametrize(
    ("name", "items", "products"),
    [
        ("shopify_orders_79col_made_up.csv", [2, 1, 1, 3], 0),
        ("shopify_products_apparel.csv", [], 22),
        ("woocommerce_sample_products.csv", [], 21),  # and one that is hidden
    ],
)
def test_whole_exports_are_read_as_they_come(outside_data, name, items, products):
    read = Read((outside_data / "samples" / name).read_bytes())
    assert read.problems == []
    assert ([len(o.items) for o in read.orders.values()], len(read.products)) == (items, products)


@pytest.mark.parametrize(
    ("financial", "method", "refunded", "owed", "due"),
    [
        ("pending", "COD", 0, 370, 370),
        ("pending", "COD", 0, 300, None),
        ("pending", "Bank Deposit", 0, 370, None),
        ("partially_paid", "COD", 0, 170, 170),
        ("partially_refunded", "Card", 70, 0, 0),
    ],
)
def test_what_is_due_follows_shopifys_balance(financial, method, refunded, owed, due):
    row = SHOPIFY_ORDER | {"Financial Status": financial, "Payment Method": method}
    row |= {"Refunded Amount": refunded, "Outstanding Balance": owed, "Discount Amount": 30}
    order = Read(table(row, row.values())).order
    assert (order.total, order.discount, order.cash_due) == (370 - refunded, 30, due)


def test_shopifys_sale_category_photos_and_details_are_read_and_its_cost_is_not():
    product = Read(
        "Handle,Title,Type,Option1 Value,Variant Price,Variant Compare At Price,Image Src,"
        "Cost per item,Fabric (product.metafields.custom.fabric)\n"
        "tee,Tee,Tops,M,200,250,https://a.example/1.jpg,90,Cotton\n"
        "tee,,,,,,https://a.example/2.jpg,,\n"
    ).product
    assert (product.price, product.sale_price, product.category) == (250, 200, "Tops")
    assert (len(product.images), product.details, product.extras) == (2, "Fabric: Cotton", ())


def test_woocommerce_products_of_one_name_are_told_apart_by_their_ids():
    read = Read(
        "ID,Type,Name,Published,Visibility in catalog,Sale price,Regular price,Categories,Images,"
        "Attribute 1 name,Attribute 1 value(s)\n"
        '7,simple,Cap,1,visible,80,90,Men > Hats,"a.example/1.jpg, a.example/2.jpg",Fit,Wide\n'
        "8,simple,Cap,1,visible,,120,,,,\n"
        "9,simple,Sample,1,hidden,,1,,,,\n"
    )
    first, second = read.products
    assert (first.product_id, first.price, first.sale_price, second.price) == ("7", 90, 80, 120)
    assert (first.category, len(first.images), first.details) == ("Hats", 2, "Fit: Wide")
    assert "1 unpublished, left out" in read.report.in_english()
