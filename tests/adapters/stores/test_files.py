"""However a file was saved, it is read, or refused with the reason."""

import io
import zipfile
from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.stores import sample, sheets
from adapters.stores.sheets import limits
from core.egypt.cairo import CAIRO
from core.store.catalogue.policies import Passage
from core.store.order import Status
from core.wording import importing as words
from tests.adapters.stores.files import NOW, PHONE, Read, one_order, table, workbook

ROWS = [
    ["رقم الاوردر", "الموبايل", "الحاله", "العنوان", "الإجمالي (ج.م)"],
    ["1024", "01012345678", "تم الشحن", "5 شارع النيل, الدقي; الدور 2", "1,250 ج.م"],
]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp1256", "utf-16"])
@pytest.mark.parametrize("separator", ",;\t")
def test_encoding_separator_title_and_blank_rows_make_no_difference(encoding, separator):
    text = table(["أوردرات ديسمبر, 2026"], [], ROWS[0], [""] * 5, ROWS[1], separator=separator)
    read = Read(text.encode(encoding))
    assert read.problems == []
    order = read.order
    assert (order.phone, order.status, order.total) == (PHONE, Status.SHIPPED, 1250)
    assert order.address == ROWS[1][3]


def test_each_sheet_of_a_workbook_is_told_from_its_columns():
    def hide(book):
        book["old"].sheet_state = "hidden"

    when = datetime(2026, 2, 1, 9, 30, tzinfo=CAIRO)
    book = workbook(
        hide,
        a=[["order", "phone", "status", "date"], [7, 1012345678, "NEW", when.replace(tzinfo=None)]],
        b=[["الاسم", "السعر", "الكمية", "الحالة"], ["كاب", 99.5, 3, "نشط"]],
        c=[["المحافظة", "السعر"], ["أسوان", 75]],
        notes=[["كلّمي المورد"]],
        empty=[],
        old=[["المحافظة", "السعر"], ["أسوان", 50]],
    )
    read = Read(book, "store.XLSX")
    assert (read.order.number, read.order.phone, read.order.placed_at) == ("7", PHONE, when)
    assert [(p.name, p.price, p.stock) for p in read.products] == [("كاب", 99.5, 3)]
    assert read.fees == {"EG-ASN": 75}
    assert read.errors == []
    assert [(p.tab, p.text) for p in read.problems] == [
        ("notes", words.NO_HEADER),
        ("b", words.UNREAD_COLUMNS),
    ]


def test_a_merged_cell_counts_for_each_of_its_rows():
    rows = [[], [None, "place", "fee"], [None, "Cairo", 45], [None, "Giza"], [None, "Aswan", "?"]]
    read = Read(workbook(lambda book: book["a"].merge_cells("C3:C4"), a=rows), "a.xlsx")
    assert read.fees == {"EG-C": 45, "EG-GZ": 45}
    assert read.errors == [(words.BAD_AMOUNT, 5, "fee")]


@pytest.mark.parametrize("missing", ["order", "phone", "status"])
def test_orders_that_lack_a_column_are_refused_and_not_taken_for_products(missing):
    row = {"order": 1, "phone": PHONE, "status": "new", "product": "كاب", "price": 90}
    del row[missing]
    read = Read(table(row, row.values()))
    assert (read.orders, read.products) == ({}, [])
    assert [(p.text, p.facts["english"]) for p in read.problems] == [
        (words.MISSING_COLUMN, missing)
    ]


def test_products_with_a_column_of_orders_are_refused_with_all_that_orders_lack():
    read = Read(
        "م,اسم العميلة,رقمها,المنتج,المقاس,العدد,السعر,الموقف,العنوان\n"
        "1,منى,01012345678,كاب,M,1,90,اتشحن,الدقي"
    )
    assert (read.products, read.errors) == ([], [(words.NOT_PRODUCTS, 1, "اسم العميلة")])
    assert read.problems[0].facts["english"] == "order, phone, status"


def test_a_tab_of_purchases_does_not_go_on_sale():
    tabs = {"مشتريات": [["الصنف", "السعر"], ["قماش", 40]], "b": [["الصنف", "السعر"], ["كاب", 90]]}
    read = Read(workbook(**tabs), "a.xlsx")
    assert [product.name for product in read.products] == ["كاب"]
    assert read.warnings == [(words.PURCHASES, 0, "")]


@pytest.mark.parametrize(
    ("name", "content", "why"),
    [
        ("a.csv", "", words.NO_HEADER),
        ("a.csv", "1024,01012345678,new", words.NO_HEADER),
        ("a.csv", "product,price,Price\nكاب,1,2", words.REPEATED_COLUMN),
        ("a.csv", "product,price\n" + "كاب,1\n" * 60 + '"شال,2\nحزام,3', words.BROKEN_QUOTES),
        ("a.xlsx", "not a workbook", words.DAMAGED),
        ("a.xls", "product,price\nكاب,1", words.UNKNOWN_FORMAT),
        ("a.csv", "product,price" + "\n" * (limits.MOST_ROWS + 1), words.TOO_MANY_ROWS),
        ("a.md", "a" * (limits.MOST_TEXT_BYTES + 1), words.TEXT_TOO_BIG),
        ("store.toml", "name = دولاب", words.BAD_TOML),
        ("store.toml", 'nmae = "دولاب"', words.BAD_SETTING),
        ("store.toml", 'hours = "all day"', words.BAD_SETTING),
        ("store.toml", '[columns]\n"النمرة" = "fone"', words.BAD_SETTING),
    ],
    ids=lambda value: value[:12] if isinstance(value, str) else "",
)
def test_a_refused_file_gives_nothing_and_spares_the_others(name, content, why):
    read = Read(files={name: content, "good.csv": one_order()})
    assert [(p.file, p.text, p.is_warning) for p in read.problems] == [(name, why, False)]
    assert (read.products, read.data.profile, list(read.orders)) == ([], None, ["1024"])


def test_a_file_past_the_size_limit_is_refused():
    assert Read(bytes(sheets.MOST_BYTES + 1)).errors == [(words.TOO_BIG, 0, "")]


@pytest.mark.parametrize(
    ("cell", "why"), [("XFD5000", words.TOO_MANY_CELLS), ("A1048576", words.TOO_MANY_ROWS)]
)
def test_a_stray_cell_far_away_is_refused_before_memory_is_taken_for_it(cell, why):
    book = workbook(lambda book: book["a"].__setitem__(cell, "x"), a=ROWS)
    assert Read(book, "a.xlsx").errors == [(why, 0, "")]


def test_a_workbook_that_would_unpack_past_the_limit_is_refused():
    packed = io.BytesIO(workbook(a=ROWS))
    with zipfile.ZipFile(packed, "a") as archive:
        archive.writestr("big.xml", "")
        archive.getinfo("big.xml").file_size = limits.MOST_UNPACKED_BYTES
    assert Read(packed.getvalue(), "a.xlsx").errors == [(words.TOO_BIG_UNPACKED, 0, "")]


def test_store_toml_names_the_owners_own_headers_and_statuses():
    toml = '[columns]\n"نمرة الزبون" = "phone"\n[statuses]\n"راح للشركة" =\xa0"shipped"'
    sheet = "order,نمره الزبون,status\n1,01012345678,راح للشركه"
    read = Read(files={"a.csv": sheet, "store.toml": toml.encode("utf-8-sig")})
    assert (read.problems, read.order.phone, read.order.status) == ([], PHONE, Status.SHIPPED)


def test_a_policy_is_a_passage_for_each_heading_that_has_an_answer():
    text = (
        "أهلاً\r\n# المتجر\r\n## الدفع\r\nكاش\r\n#1 في مصر\r\n##الضمان\r\n<!-- مدته؟ -->\r\n...\r\n"
    )
    assert Read(text.encode("cp1256"), "policies/عام.md").data.policies == {
        "عام.md": [Passage("عام", "أهلاً"), Passage("المتجر - الدفع", "كاش\n#1 في مصر")]
    }


def test_a_subheading_keeps_its_subject():
    text = "## الضمان\n### المدة\nسنة\n## الاسترجاع\n### المدة\nأسبوعين\n### الشحن\nعلينا"
    assert Read(text, "a.md").data.policies["a.md"] == [
        Passage("الضمان - المدة", "سنة"),
        Passage("الاسترجاع - المدة", "أسبوعين"),
        Passage("الاسترجاع - الشحن", "علينا"),
    ]


def test_the_sample_store_is_read_without_a_problem():
    read = Read(files=dict(sample.files(NOW)))
    assert read.problems == []
    assert read.orders["1024"].expected_at == NOW.replace(hour=21)
    assert len(read.fees) == 27
    assert read.products
    assert all(read.data.policies.values())


SMALL_FILES = [(name, data[:1500]) for name, data in sample.files(NOW)]


@given(
    st.sampled_from([*SMALL_FILES, ("a.xlsx", workbook(a=ROWS))]),
    st.lists(st.tuples(st.integers(0, 5000), st.binary(max_size=4)), max_size=8),
)
def test_no_damage_to_a_file_raises_or_makes_a_long_chat_message(file, damage):
    name, data = file[0], bytearray(file[1])
    for at, junk in damage:
        data[at % len(data) : at % len(data) + len(junk)] = junk
    report = Read(bytes(data), name).report
    assert len(report.in_arabic()) < 6000
    assert "\x1b" not in report.in_english()
