"""What a later file changes, and what it leaves."""

from contextlib import closing

import pytest

from adapters.stores import sheets
from core.db import migrate
from core.db.database import Database
from core.egypt import places
from core.store import orders, profile, shipping
from core.store.catalogue import policies, products
from core.store.shipping import Rate
from core.wording import importing as words
from tests.adapters.stores.files import NOW, one_order, workbook

HOODIES = "product,sku,size,price,stock\nهودي,H1,M,500,1\nهودي,H1,L,500,2\nهودي,H1,XL,500,3\n"


@pytest.fixture
async def db(database_url):
    with closing(Database(database_url)) as db:
        await db.write(migrate.upgrade)
        yield db


async def take(db, *contents, name="a.csv"):
    files = [(name, each.encode() if isinstance(each, str) else each) for each in contents]
    preview = await sheets.import_files(db, files, NOW, dry_run=True)
    report = await sheets.import_files(db, files, NOW, dry_run=False)
    assert preview.outcome == report.outcome
    return report


async def shelf(db):
    return [(p.sku, p.variant, p.price, p.stock) for p in await db.read(products.everything)]


async def rate(db, name):
    return await db.read(shipping.rate_for, places.resolve(name).place)


async def test_a_town_that_is_not_served_never_gets_its_governorates_fee(db):
    assert "not served: سيوة" in (await take(db, "place,fee\nسيوة,غير متاح")).in_english()
    await take(db, "place,fee\nمطروح,80")
    assert (await rate(db, "سيوة"), (await rate(db, "مرسى مطروح")).fee) == (None, 80)
    assert not (await take(db, "place,fee\nسيوة,غير متاح")).has_changes
    await take(db, "place,fee\nسيوة,120")
    assert (await rate(db, "سيوة")).fee == 120


async def test_an_absent_column_keeps_its_fact_and_an_empty_cell_clears_it(db):
    await take(
        db,
        "product,price,stock,url,description,aliases\nكاب,90,غير متوفر,a.example,قطن,طاقية",
        "place,fee,free_from,days\nأسوان,75,2000,3",
    )
    (before,) = await db.read(products.everything)
    await take(db, "product,price\nكاب,95", "place,fee\nأسوان,80")
    (after,) = await db.read(products.everything)
    assert vars(after) == vars(before) | {"price": 95}
    assert await rate(db, "أسوان") == Rate("EG-ASN", 80, 2000, "3")

    await take(db, "product,price,url\nكاب,95,", "place,fee,days\nأسوان,80,")
    assert [product.url for product in await db.read(products.everything)] == [""]
    assert await rate(db, "أسوان") == Rate("EG-ASN", 80, 2000)


@pytest.mark.parametrize("codes", [("H1", "H1", "H1"), ("H-M", "H-L", "H-XL"), ("", "", "")])
async def test_a_variant_missing_from_a_listed_product_is_retired_and_reported(db, codes):
    sheet = HOODIES.replace("H1", "{}").format(*codes)
    await take(db, sheet + "كاب,,,90,4")
    report = await take(db, "\n".join(sheet.splitlines()[:-1]))
    assert "removed: هودي - XL" in report.in_english()
    assert [variant for _, variant, _, _ in await shelf(db)] == ["M", "L", ""]


async def test_sizes_edited_in_one_cell_replace_the_row_and_keep_its_link(db):
    await take(db, "product,sku,size,price,url\nهودي,H1,M L XL,500,a.example")
    await take(db, "product,sku,size,price\nهودي,H1,M L,500")
    (hoodie,) = await db.read(products.everything)
    assert (hoodie.variant, hoodie.url) == ("M L", "https://a.example")


@pytest.mark.parametrize(
    "prices",
    ["product,size,price\nهودي,M,550\nهودي,L,550\nهودي,XL,550", "product,price\nهودي,550"],
)
async def test_a_price_list_without_codes_or_sizes_updates_the_rows_that_have_them(db, prices):
    await take(db, HOODIES)
    await take(db, prices)
    assert await shelf(db) == [("H1", "M", 550, 1), ("H1", "L", 550, 2), ("H1", "XL", 550, 3)]


async def test_a_price_list_beside_the_full_sheet_adds_nothing(db):
    assert (await take(db, "product,price\nهودي,500", HOODIES)).is_clean
    assert len(await shelf(db)) == 3


async def test_a_product_that_is_given_a_code_keeps_its_stock(db):
    await take(db, "product,price,stock\nكاب,90,4")
    await take(db, "product,price,sku\nكاب,90,C1")
    assert await shelf(db) == [("C1", "", 90, 4)]


async def test_a_bad_row_retires_nothing(db):
    await take(db, HOODIES)
    assert not (await take(db, HOODIES.replace("XL,500", "XL,غالي"))).has_changes


async def test_two_products_of_one_name_are_kept_apart(db):
    await take(db, HOODIES + "هودي,H2,M,700,1\nهودي,H2,S,700,1")
    assert not (await take(db, HOODIES)).has_changes
    report = await take(db, "product,size,price\nهودي,M,550")
    assert (report.has_changes, [p.text for p in report.problems]) == (False, [words.UNMATCHED])


async def test_the_report_says_what_each_tab_was_read_as(db):
    book = workbook(a=[["product", "price"], ["كاب", 90]], b=[["place", "fee"], ["قنا", 70]])
    said = (await take(db, book, name="a.xlsx")).in_english()
    assert "sheet a: read as products\nsheet b: read as shipping prices" in said


async def test_settings_load_from_notepad_and_outlast_a_later_file(db):
    settings = 'name = "دولاب"\r\nphone = "01012345678"\r\ndays_off = ["friday"]\r\n'
    assert (await take(db, settings, name="store.toml.txt")).is_clean
    await take(db, '[statuses]\n"راح" = "shipped"', name="store.toml")
    await take(db, '[statuses]\n"خلص" = "delivered"', name="store.toml")
    store = await db.read(profile.load)
    assert (store.name, store.phone, store.days_off) == ("دولاب", "01012345678", ("friday",))
    assert store.statuses == {"راح": "shipped", "خلص": "delivered"}


async def test_an_export_with_ids_updates_what_was_stored_without_them(db):
    await take(db, "product,sku,price\nCap,,90\nTee,T1,200\nOld,,50")
    before = {p.name: p.lasting_sku for p in await db.read(products.everything)}
    export = (
        "ID,Type,SKU,Name,Published,Regular price\n"
        "7,simple,,Cap,1,95\n8,simple,T1,Shirt,1,210\n9,simple,,Old,0,50\n10,simple,,Cap,1,300"
    )
    await take(db, export)
    after = await db.read(products.everything)
    assert sorted((p.product_id, p.price) for p in after) == [("10", 300), ("7", 95), ("8", 210)]
    assert [p.lasting_sku for p in after if p.product_id == "7"] == [before["Cap"]]
    assert not (await take(db, export)).has_changes

    await take(db, "product,price\nShirt,220")
    assert {p.product_id: p.price for p in await db.read(products.everything)}["8"] == 220


async def test_a_new_price_beside_a_stored_sale_is_reported_and_other_columns_stay(db):
    await take(db, "product,price,sale_price,التكلفة,المورد\nكاب,100,80,40,حسن")
    kept = await take(db, "product,price,المورد\nكاب,120,")
    (cap,) = await db.read(products.everything)
    assert (cap.price_on(NOW.date()), cap.extras) == (80, (("التكلفة", "40"),))
    ended = await take(db, "product,price\nكاب,80")
    assert [p.text for p in (*kept.problems, *ended.problems)] == [
        words.SALE_KEPT,
        words.SALE_ENDED,
    ]
    assert (await db.read(products.everything))[0].sale_price is None


async def test_an_order_is_checked_and_placed_with_what_was_stored_of_it(db):
    async def after(**cells):
        report = await take(db, one_order(**cells))
        return (await db.read(orders.by_keys, ["1024"]))["1024"], [p.text for p in report.problems]

    await after(total=500, deposit=200, remaining=300, tracking="771", المصدر="")
    order, problems = await after(total=600, status="مؤجل")
    assert (order.status, order.cash_due, order.extras) == ("delivery_failed", None, ())
    assert problems == [words.CONFLICTS["figures_disagree"]]
    order, problems = await after(total=600, remaining=400, status="shipped")
    assert (order.setback, order.cash_due, problems) == (None, 400, [])
    await after(payment="paid", deposit="", remaining="")
    assert (await after(total=600, remaining=600))[0].cash_due == 0


async def test_a_renamed_workbook_replaces_its_offers(db):
    for name, offer in (("store.xlsx", "الصيف"), ("store (1).xlsx", "الشتا")):
        await take(db, workbook(العروض=[["العرض", "التفاصيل"], [offer, "10%"]]), name=name)
    assert await db.read(policies.titles) == ["العروض - الشتا"]


async def test_fees_follow_an_offer_of_free_shipping_as_it_comes_and_goes(db):
    async def free_from(*towns):
        return [(await rate(db, town)).free_from for town in towns]

    await take(db, "place,fee,free_from\nأسوان,100,3000\nطنطا,80,")
    await take(db, "offer,terms\nشحن مجاني,فوق ١٥٠٠ جنيه")
    await take(db, "place,fee\nقنا,100\nطنطا,85")
    assert await free_from("أسوان", "طنطا", "قنا") == [3000, 1500, 1500]
    await take(db, 'offer,terms\nالتوصيل ببلاش,"لأي أوردر أكتر من 2,000 ج"')
    assert await free_from("أسوان", "طنطا", "قنا") == [3000, 2000, 2000]

    for terms in ("فوق 1500 للقاهرة,,", "فوق 1500,FREE,", "فوق 1500,,1/1/2030", "أول 3 أوردرات,,"):
        report = await take(db, f"offer,terms,code,until\nشحن مجاني,{terms}")
        assert [problem.text for problem in report.problems] == [words.FREE_ON_CONDITION]
        assert await free_from("أسوان", "طنطا") == [3000, None]


async def test_a_last_day_stays_with_its_own_sale(db):
    await take(db, "product,price,sale_price,sale_until\nكاب,100,80,20/12/2026")
    assert not (await take(db, "product,price\nكاب,110")).problems  # no word of an ended sale
    for sale, price in [(80, 110), (70, 70)]:
        await take(db, f"product,price,sale_price\nكاب,110,{sale}")
        (cap,) = await db.read(products.everything)
        assert cap.price_on(NOW.date()) == price
