"""The Arabic here is model-written."""

from decimal import Decimal
from unittest.mock import ANY

import pytest

from adapters.stores import sheets
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.profile import Profile
from core.tools.products import NO_CATALOGUE, NOTHING_FITS, NOTHING_WITHIN

LINK = "https://shop.example/shirt"
SHELF = [
    Product("قميص كتان", Decimal(480), "M", stock=0, description="صيفي.", url=LINK),
    Product("قميص كتان", Decimal(480), "L", stock=4, description="صيفي.", url=LINK),
    Product("قميص كتان", Decimal("520.5"), "XL", stock=2, description="صيفي.", url=LINK),
    Product("شال صوف", Decimal(260), stock=0),
    Product("حزام جلد", Decimal(240), stock=5, in_stock=False),
    Product("جلابية", Decimal(560), stock=-2, in_stock=True),
    Product("شنطة قماش", Decimal(150)),
]


@pytest.fixture
async def search(world):
    """Searches as an unverified customer of a store that sells only `SHELF`."""
    db = world.program.db
    await db.write(products.remove, [row.key for row in await db.read(products.everything)])
    await db.write(products.save, SHELF)
    customer = await world.customer()

    async def search(query, **arguments):
        return (await customer.uses("search_products", query=query, **arguments)).data

    return search


def names(result):
    return [product["name"] for product in result["products"]]


async def test_a_product_comes_once_with_its_variants_and_link(world, search):
    shirt = {
        "name": "قميص كتان",
        "description": "صيفي.",
        "url": LINK,
        "variants": [
            {"variant": "L", "sku": ANY, "price": 480, "in_stock": True, "stock": 4},
            {"variant": "XL", "sku": ANY, "price": 520.5, "in_stock": True, "stock": 2},
            {"variant": "M", "sku": ANY, "price": 480, "in_stock": False},
        ],
    }
    assert await search("القميص الكتان") == {"products": [shirt], "more": False}
    assert (await world.staff_use("search_products", query="قميص")).data["products"] == [shirt]


async def test_an_empty_query_browses_what_is_not_known_to_be_sold_out(search):
    everything = await search("")
    assert names(everything) == ["قميص كتان", "جلابية", "شنطة قماش"]
    assert everything["products"][1:] == [
        {"name": "جلابية", "sku": ANY, "price": 560, "in_stock": True},
        {"name": "شنطة قماش", "sku": ANY, "price": 150},
    ]
    assert names(await search("", max_price="١٥٠")) == ["شنطة قماش"]


async def test_a_ceiling_drops_dearer_variants_and_reaches_past_better_matches(world, search):
    dear = [Product(f"قميص {number}", Decimal(900)) for number in range(30)]
    await world.program.db.write(products.save, dear)

    (shirt,) = (await search("قميص", max_price=480))["products"]

    assert (shirt["price"], [each["variant"] for each in shirt["variants"]]) == (480, ["L", "M"])
    assert await search("قميص", max_price=0) == {
        "products": [],
        "next": NOTHING_WITHIN.format(limits="max_price"),
    }


async def test_nothing_fitting_is_told_apart_from_having_no_list(world, search):
    assert await search("موبايل 9999") == {"products": [], "next": NOTHING_FITS}
    await world.program.db.write(products.remove, [product.key for product in SHELF])
    assert await search("موبايل") == {"products": [], "next": NO_CATALOGUE}


async def test_a_long_result_is_cut_but_keeps_the_variant_asked_for(world, search):
    shoes = [
        Product(f"كوتشي {kind}", Decimal(700), str(size), description=f"{size} " + "جلد " * 500)
        for kind in ("جري", "مشي", "تنس")
        for size in range(20, 50)
    ]
    await world.program.db.write(products.save, shoes)

    result = await search("كوتشي تنس 49")

    (shoe,) = result["products"]
    assert (shoe["name"], shoe["more"], result["more"]) == ("كوتشي تنس", True, True)
    assert (shoe["variants"][0]["variant"], len(shoe["variants"])) == ("49", 20)
    assert shoe["variants"][0]["description"].endswith(" جلد…")


@pytest.mark.parametrize(
    "sheet",
    [
        "product,price,sale_price,sale_until\nكاب,100,80,22/12/2026",
        "ID,Type,Name,Regular price,Sale price,Date sale price ends\n"
        "7,simple,كاب,100,80,2026-12-22 23:59:59",
    ],
    ids=["sheet", "woocommerce"],
)
async def test_the_regular_price_returns_the_day_after_a_sale(world, search, sheet):
    db = world.program.db
    await db.write(
        products.save,
        sheets.read([("a.csv", sheet.encode())], Profile(), world.now).data.products.values(),
    )

    await world.wait(days=1, hours=9, minutes=59)
    for query in ("كاب", ""):
        (cap,) = (await search(query, max_price=90))["products"]
        assert (cap["price"], cap["was"], cap["sale_until"]) == (80, 100, "2026-12-22")

    await world.wait(minutes=1)  # midnight in Cairo
    assert (await search("كاب"))["products"] == [{"name": "كاب", "sku": ANY, "price": 100}]
    assert names(await search("كاب", max_price=90)) == names(await search("", max_price=90)) == []


async def test_a_category_is_browsed_and_searched_by_a_loose_name(world, search):
    shelf = [
        Product("هودي قطن", Decimal(500), category="ملابس شتوية, عروض"),
        Product("بالطو", Decimal(900), category="ملابس شتوية"),
        Product("شورت قطن", Decimal(150), category="ملابس رياضية"),
        Product("سواريه ستان", Decimal(1800), category="فساتين"),
    ]
    await world.program.db.write(products.save, shelf)
    listed = ["ملابس شتوية", "عروض", "ملابس رياضية", "فساتين"]

    assert (await search(""))["categories"] == listed
    assert names(await search("", category="الملابس الشتوي")) == ["هودي قطن", "بالطو"]
    assert names(await search("", category="ملابس", max_price=500)) == ["هودي قطن", "شورت قطن"]
    assert names(await search("", category="فستان")) == ["سواريه ستان"]
    assert names(await search("قطن", category="العروض")) == ["هودي قطن"]
    unknown = await search("", category="موبايلات")
    assert (unknown["products"], unknown["categories"]) == ([], listed)
