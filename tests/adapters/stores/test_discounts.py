"""The sheet of discounts. The Arabic here is model-written."""

from contextlib import closing
from dataclasses import replace
from datetime import date
from decimal import Decimal

import pytest

from adapters.stores import sheets
from adapters.stores.sheets.exporting import export
from core.db import migrate
from core.db.database import Database
from core.store import edits
from core.store.pricing import discounts
from core.store.pricing.discount import Discount
from core.store.profile import Profile
from core.wording import importing as words
from tests.adapters.stores.files import NOW, workbook

TYPED = """الاسم,الكود,الخصم,الحد الأدنى,لحد,أول أوردر,عدد المرات,المنتجات,عدد القطع,سعر العرض
ترحيب,Nour١٠,١٠٪,,31/12/2030,نعم,مفتوح,الكل,,
,EID,50 ج,"1,000 جنيه",,لا,100 مرة,,,
توصيل,بدون,شحن مجاني,1500,,,,,,
3 روج,,,,,,,روج مات، N02,3 قطع,375
مش واضح,A,10,,,,,,,
ناقص,B,,,,,,,,375
"""
READ = [
    Discount("ترحيب", "Nour10", Decimal(10), until=date(2030, 12, 31), first_order_only=True),
    Discount("EID", "EID", amount=Decimal(50), minimum=Decimal(1000), most_uses=100),
    Discount("توصيل", free_shipping=True, minimum=Decimal(1500)),
    Discount("3 روج", skus=("روج مات", "N02"), quantity=3, bundle_price=Decimal(375)),
]


def read(name, data):
    return sheets.read([(name, data)], Profile(), NOW)


def test_cells_are_read_as_people_type_them_and_an_unclear_row_is_left_out():
    reading = read("a.csv", TYPED.encode())

    assert list(reading.data.discounts.values()) == READ
    assert [(each.row, each.text) for each in reading.problems] == [
        (6, words.PERCENT_OR_POUNDS),
        (7, words.BUNDLE_OF_NONE),
    ]


@pytest.mark.parametrize(
    "tab",
    [
        {"السلف": [["الاسم", "الكود", "المبلغ"], ["منى", "7", 500]]},
        {"العروض": [["العرض", "الكود", "نسبة الخصم", "الشروط"], ["صيف", "S", 0.1, "للقاهرة"]]},
    ],
)
def test_neither_a_list_of_amounts_nor_an_offer_with_prose_becomes_a_discount(tab):
    assert not read("a.xlsx", workbook(**tab)).data.discounts


async def test_an_export_reads_back_and_an_edit_outlasts_an_unchanged_sheet(database_url):
    async def take(text):
        files = [("discounts.csv", text.encode())]
        report = await sheets.import_files(db, files, NOW, dry_run=False)
        return await db.read(discounts.by_code, "eid"), {each.text for each in report.problems}

    with closing(Database(database_url)) as db:
        await db.write(migrate.upgrade)
        eid, said = await take(TYPED)
        assert words.NO_SUCH_PRODUCTS in said
        assert set(read("a.xlsx", await export(db)).data.discounts.values()) == set(READ)

        edited = replace(eid, amount=None, percent=Decimal(5))
        await db.write(edits.make, edits.Edit(eid, edited, ["amount", "percent"]), "mona", NOW)

        assert await take("code,amount\nEID,50") == (edited, {words.EDIT_KEPT, words.STILL_RUNNING})
        newer, said = await take("code,amount\nEID,60")
        assert newer == replace(eid, amount=Decimal(60)) and words.EDIT_REPLACED in said
