"""Headers as an owner writes them: understood, refused by name, or asked about."""

import tomllib

import pytest

from core.store import extras
from core.wording import importing as words
from tests.adapters.stores.files import NOW, PHONE, Read, one_order, one_product, workbook


def test_the_usual_arabic_headers_need_no_question():
    read = Read(
        "اسم المنتج,القسم,الدرجة / الحجم,السعر,السعر بعد الخصم,سعر الجملة,"
        "طريقة الاستخدام,المكونات,الصور\n"
        "كريم,بشرة,50 مل,300,250,180,بالليل,شيا,https://a.example/1.jpg، photos/كريم.png"
    )
    cream = read.product
    assert (read.problems, read.questions) == ([], [])
    assert (cream.variant, cream.price, cream.sale_price) == ("50 مل", 300, 250)
    assert (cream.category, cream.details) == ("بشرة", "طريقة الاستخدام: بالليل\nالمكونات: شيا")
    assert cream.images == ("https://a.example/1.jpg", "كريم.png")
    assert cream.extras == (("سعر الجملة", "180"),)


def test_details_alone_are_still_the_description():
    assert Read(one_product(details="قطن")).product.description == "قطن"
    both = Read(one_product(details="قطن", description="صيفي")).product
    assert (both.description, both.details) == ("صيفي", "قطن")


@pytest.mark.parametrize(
    ("cells", "prices", "warnings"),
    [
        ({"السعر قبل الخصم": 130}, (130, 100), []),
        ({"سعر العرض": 0}, (100, 100), []),
        ({"سعر العرض": 80, "نهاية العرض": "21/12/2026"}, (100, 80), []),
        ({"سعر العرض": 80, "نهاية العرض": "20/12/2026"}, (100, 100), []),
        ({"سعر العرض": 100}, (100, 100), [words.NO_REDUCTION]),
        ({"السعر قبل الخصم": 90}, (100, 100), [words.NO_REDUCTION]),
    ],
)
def test_a_sale_is_below_the_usual_price_and_not_over(cells, prices, warnings):
    read = Read(one_product(**cells))
    assert (read.product.price, read.product.price_on(NOW.date())) == prices
    assert [why for why, _, _ in read.warnings] == warnings


@pytest.mark.parametrize(
    ("header", "why"),
    [
        *((h, words.OTHER_MONEY) for h in ("price (USD)", "Price $", "السعر بالدولار")),
        *((h, words.OTHER_MONEY) for h in ("السعر (بالألف)", "price [SAR]")),
        *((h, words.OTHER_UNIT) for h in ("السعر (للدستة)", "price per kg")),
    ],
)
def test_a_price_in_another_currency_or_unit_is_refused_by_name(header, why):
    read = Read(f"product,{header}\nكاب,20")
    assert (read.products, read.errors) == ([], [(why, 1, header)])


@pytest.mark.parametrize(
    "headers",
    [
        "السعر (جملة),السعر (قطاعي)",
        "price (USD),price (EGP)",
        "price (cost),السعر بالجنيه",
        "التكلفة,سعر القطعة (جم)",
    ],
)
def test_of_two_prices_the_retail_one_in_pounds_is_read(headers):
    read = Read(f"product,{headers}\nكاب,20,700")
    assert (read.product.price, read.errors) == (700, [])


def test_a_unit_in_a_header_goes_with_its_measure():
    assert Read(one_product(**{"الحجم (مل)": 30})).product.variant == "30 مل"
    (rate,) = Read("place,fee,المدة بالساعات\nقنا,70,48").data.rates.values()
    assert rate.days == "48 ساعات"


@pytest.mark.parametrize("column", ["price", "details", "products.price", "for_customers"])
def test_a_cost_reaches_no_customer_whatever_the_settings_say(column):
    chosen = {"سعر الشراء": column}
    read = Read(one_product(**{"سعر الشراء": 40, "الوصف (داخلي)": "راكد"}), columns=chosen)
    cap = read.product
    assert (cap.price, cap.details, cap.description, read.questions) == (100, "", "", [])
    assert extras.for_customers(cap.extras, chosen) == ()
    assert read.warnings == [(words.PRIVATE_COLUMN, 1, "سعر الشراء")]


def test_a_private_header_is_never_offered_for_a_missing_column():
    (question,) = Read("product,سعر الجملة,بكام\nكاب,40,90").questions
    assert [meaning.word for _, meaning in question.options] == ["بكام", "sheet.csv"]


def test_an_answer_about_one_kind_of_sheet_leaves_the_others_alone():
    (question,) = Read("product,المبلغ\nكاب,90").questions
    chosen = {"المبلغ": question.options[0][1].stands_for}
    read = Read(
        files={"a.csv": "product,المبلغ\nكاب,90", "b.csv": one_order(المبلغ=500)}, columns=chosen
    )
    assert (read.product.price, read.order.total) == (90, 500)


def test_the_terminals_lines_are_all_that_an_unknown_sheet_needs():
    sheet, store = 'جرد ديسمبر\nحاجة;"بكام ""دلوقتي"""\nكاب;90', {"sheets": {}, "columns": {}}
    for _ in range(3):
        lines = Read(sheet, **store).report.in_english().partition(words.LINES_TO_ADD)[2]
        for table, entries in tomllib.loads(lines).items():
            store[table] |= entries
    read = Read(sheet, **store)
    assert (read.product.name, read.product.price, read.problems) == ("كاب", 90, [])


def test_a_tab_that_she_said_to_skip_is_named_and_not_asked_about_again():
    book = workbook(a=[["product", "price"], ["كاب", 90]], الجرد=[["الرف", "فيه"], [1, 2]])
    assert len(Read(book, "a.xlsx").questions) == 1
    read = Read(book, "a.xlsx", sheets={"الجرد": "skip"})
    assert (read.problems, read.questions) == ([], [])
    assert "الجرد: not read" in read.report.in_english()


def test_repeated_mistakes_are_grouped_and_none_is_hidden():
    rows = [f"{n},{PHONE},{'ضاع' if n < 300 else 'تاه'},1" for n in range(302)]
    said = Read("\n".join(["order,phone,status,total", *rows, f"999,{PHONE},new,كتير"])).report
    assert said.in_arabic().count("•") == 2
    assert "«ضاع» صف 3-301؛ «تاه» صف 302-303" in said.in_arabic()
    assert "«كتير»" in said.in_arabic()


@pytest.mark.parametrize(
    ("tab", "headers"),
    [
        ("اسعار الجملة", ["الصنف", "السعر"]),
        ("التكاليف", ["الصنف", "السعر"]),
        ("ملاحظات", ["الموضوع", "التفاصيل"]),
        ("Wholesale", ["offer", "terms"]),
    ],
)
def test_a_tab_named_for_staff_reaches_no_customer(tab, headers):
    tabs = {
        "جملة وقطاعي": [["الصنف", "جملة", "قطاعي"], ["كاب", 60, 90]],
        "تكاليف الشحن": [["المحافظة", "السعر"], ["قنا", 70]],
        tab: [headers, ["طرحة", 61]],
    }
    read = Read(workbook(**tabs), "store.xlsx")
    assert (read.product.price, read.fees, read.passages) == (90, {"EG-KN": 70}, [])
    assert [text for text, *_ in read.warnings] == [words.NAMED_FOR_STAFF]


def test_the_courier_s_cost_is_the_fee_only_where_there_is_no_other():
    assert Read("المحافظة,تكلفة الشحن,الشحن\nقنا,48,70").fees == {"EG-KN": 70}
    assert Read("المحافظة,تكلفة الشحن\nقنا,48").fees == {"EG-KN": 48}
    assert Read(one_order(**{"تكلفة الشحن": 48, "مصاريف التوصيل": 70})).order.shipping == 70


def test_a_workbook_s_percentage_is_told_as_one():
    (offer,) = Read(workbook(عروض=[["العرض", "الخصم"], ["الشتا", 0.15]]), "a.xlsx").passages
    assert offer.text == "الخصم: 15%"
