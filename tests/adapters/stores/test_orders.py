from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.egypt.cairo import CAIRO
from core.store.order import Item, Status
from core.wording import importing as words
from tests.adapters.stores.files import PHONE, Read, one_order

ARABIC_DIGITS = str.maketrans("0123456789.,", "٠١٢٣٤٥٦٧٨٩٫٬")


@pytest.mark.parametrize(
    "typed",
    [
        *("1012345678", "1012345678.0", "'01012345678", '="01012345678"', "٠١٠١٢٣٤٥٦٧٨"),
        *("+20 101 234 5678", "2.01012345678E+11", "0223456789 / 01012345678"),
        "01012345678 01198765432",
    ],
)
def test_a_phone_survives_what_spreadsheets_do_to_it(typed):
    assert Read(one_order(phone=typed)).order.phone == PHONE


@pytest.mark.parametrize("typed", ["2.01E+11", "2.01012E+11", "", "0101234"])
def test_an_order_without_a_usable_phone_is_kept_for_staff_with_a_warning(typed):
    read = Read(one_order(phone=typed))
    assert (read.order.phone, read.order.status) == (None, Status.NEW)
    assert (read.errors, read.warnings) == ([], [(words.NO_PHONE, 2, "phone")])


@pytest.mark.parametrize("typed", ["#1024", "١٠٢٤", "1024.0", "1,024", "1 024", "\u200f1024 "])
def test_an_order_number_is_the_same_however_it_was_formatted(typed):
    assert Read(one_order(order=typed)).order.number == "1024"


@given(
    st.decimals(0, 10**7, places=2),
    st.sampled_from([",.", ".,", " ,", " ."]),
    st.sampled_from(["{}", "{} ج.م", "EGP {}", "{} جنيه", "L.E. {}", "{}ج"]),
)
def test_an_amount_is_read_with_any_separators_and_name_for_pounds(amount, marks, form):
    typed = f"{amount:,}".translate(str.maketrans(",.", marks))
    for cell in (typed, f"{amount:,}".translate(ARABIC_DIGITS)):
        assert Read(one_order(total=form.format(cell))).order.total == amount


@given(
    st.datetimes(datetime(2020, 1, 1, 1), datetime(2040, 1, 1)).filter(lambda when: when.hour),  # noqa: DTZ001
    st.sampled_from(
        [
            *("%d/%m/%Y %H:%M", "%d-%m-%y %I:%M %p", "%Y/%m/%d %H:%M:00", "%d.%m.%Y %H:%M"),
            *("%Y-%m-%dT%H:%M", "%A, %B %d, %Y %H:%M", "%d-%b-%y %H:%M"),
        ]
    ),
)
def test_a_date_is_read_with_the_day_first_in_cairo_time(when, form):
    placed = Read(one_order(date=when.strftime(form))).order.placed_at
    assert placed == when.replace(second=0, microsecond=0, fold=0, tzinfo=CAIRO)


@pytest.mark.parametrize(
    "typed", ["46054.875", "١/٢/٢٠٢٦ ٩:٠٠ م", "الأحد 1 فبراير 2026 21:00", "2026-02-01 22:00 +0300"]
)
def test_excel_arabic_and_offset_dates_are_read(typed):
    assert Read(one_order(date=typed)).order.placed_at == datetime(2026, 2, 1, 21, tzinfo=CAIRO)


@pytest.mark.parametrize(
    ("column", "typed", "why"),
    [
        ("status", "معلّق", words.BAD_STATUS),
        ("status", "لم يتم الشحن", words.BAD_STATUS),
        ("status", "", words.EMPTY),
        ("total", "1.250", words.AMBIGUOUS_NUMBER),
        ("total", "$20", words.BAD_AMOUNT),
        ("total", "-5", words.BAD_AMOUNT),
        ("total", "#REF!", words.RUINED),
        ("delivered", "31/02/2026", words.BAD_DATE),
        ("delivered", "25/12", words.BAD_DATE),
        ("quantity", "1.5", words.BAD_COUNT),
        ("tracking", "3.65E+11", words.RUINED),
        ("address", "???? ?????", words.LOST_LETTERS),
    ],
)
def test_a_bad_value_holds_back_its_own_order_and_no_other(column, typed, why):
    read = Read(one_order(product="كاب", **{column: typed}) + "1025,01012345678,new")
    assert read.errors == [(why, 2, column)]
    assert [order.status for order in read.orders.values()] == [Status.UNKNOWN, Status.NEW]


@pytest.mark.parametrize(
    ("column", "typed"), [("expected", "بكرة"), ("expected", "2-3 أيام"), ("date", "20/12")]
)
def test_an_unreadable_order_date_or_expected_date_is_only_a_warning(column, typed):
    read = Read(one_order(**{column: typed}))
    assert (read.order.status, read.order.placed_at, read.order.expected_at) == ("new", None, None)
    assert (read.errors, read.warnings) == ([], [(words.BAD_DATE, 2, column)])


def test_an_unclear_place_or_payment_is_left_unknown_with_a_warning():
    read = Read(one_order(governorate="الساحل", payment="عربون"))
    assert (read.order.status, read.order.place, read.order.paid) == (Status.NEW, None, None)
    assert [why for why, _, _ in read.warnings] == [words.BAD_PLACE, words.BAD_PAYMENT]


@pytest.mark.parametrize(("typed", "paid"), [("COD", False), ("مدفوع", True), ("InstaPay", None)])
def test_a_way_of_paying_is_no_proof_of_payment(typed, paid):
    read = Read(one_order(payment=typed))
    assert (read.order.paid, read.problems) == (paid, [])


def test_rows_of_one_order_are_gathered_and_totals_are_not_orders():
    read = Read(
        "order,phone,status,product,quantity,price\n"
        "1,01012345678,new,كاب,2,90\n"
        ",,,شال,,120\n"
        "2,01012345678,new,حزام,1,50\n"
        "order,phone,status,product,quantity,price\n"
        "1,,,شراب,1,\n"
        "الإجمالي,,,,5,260\n"
    )
    assert read.problems == []
    items = Item("كاب", 2, Decimal(90)), Item("شال", 1, Decimal(120)), Item("شراب")
    assert (list(read.orders), read.orders["1"].items) == (["1", "2"], items)


def test_a_customers_row_without_a_number_never_joins_the_order_above():
    read = Read("order,phone,status,product\n1,01012345678,new,كاب\n,01198765432,new,شال\n,,,حزام")
    assert read.order.items == (Item("كاب"),)
    assert read.errors == [(words.EMPTY, 3, "order"), (words.EMPTY, 4, "order")]


@pytest.mark.parametrize(
    "files",
    [
        {"a.csv": one_order() + "1024,01198765432,new\n1024,01012345678,new"},
        {"a.csv": one_order(), "b.csv": one_order(phone="01198765432")},
    ],
)
def test_a_number_that_two_customers_share_is_shown_to_neither(files):
    read = Read(files=files)
    assert (read.order.phone, read.order.status) == (None, Status.UNKNOWN)
    assert read.errors[0][::2] == (words.DISAGREES, "phone")


def test_a_second_sheet_may_say_more_about_an_order():
    read = Read(files={"a.csv": one_order(product="كاب"), "b.csv": one_order(tracking="B-1")})
    assert (read.problems, read.order.items, read.order.tracking) == ([], (Item("كاب"),), "B-1")


def test_a_stray_comma_never_shifts_an_amount_into_the_next_column():
    read = Read(
        "order,phone,status,total,tracking\n1,01012345678,new,1,250,\n2,01012345678,new,90,"
    )
    assert read.errors == [(words.SHIFTED, 2, "")]
    assert [order.total for order in read.orders.values()] == [None, 90]


@pytest.mark.parametrize(
    ("cells", "due"),
    [
        ({"الدفع": "كاش", "العربون": 200, "المتبقي": 300}, 300),
        ({"الدفع": "كاش", "العربون": "لا"}, 500),
        ({"الدفع": "انستاباي", "العربون": "", "المتبقي": 500}, None),  # a formula
        ({"المتبقي": 500}, 500),
        ({"المتبقي": 300}, 300),
        ({"المتبقي": "خالص"}, 0),
        ({"العربون": ""}, None),
        ({"الدفع": "كاش", "العربون": "دفعت جزء"}, None),
        ({"الدفع": "كاش", "العربون": 200, "المتبقي": 500}, None),
        ({"الدفع": "كاش", "سعر المنتجات": 500, "الخصم": "-50", "الشحن": 50}, 500),
        ({"الدفع": "كاش", "سعر المنتجات": 500, "الخصم": "10%", "الشحن": 50}, 500),
        ({"الدفع": "كاش", "سعر المنتجات": 600, "الخصم": 50, "الشحن": 50}, None),
    ],
)
def test_what_is_due_is_given_only_when_the_sheet_shows_it(cells, due):
    read = Read(one_order(total=500, **cells))
    assert (read.order.status, read.order.cash_due) == (Status.NEW, due)


@given(st.integers(1, 9999), st.integers(0, 9999), st.booleans())
def test_what_remains_is_what_is_due_with_or_without_a_deposit_column(rest, paid, has_column):
    deposit = {"deposit": paid or ""} if has_column else {}
    assert Read(one_order(total=rest + paid, remaining=rest, **deposit)).order.cash_due == rest


@pytest.mark.parametrize(
    ("word", "tracking", "status", "setback"),
    [
        ("مؤجل", "", Status.NEW, "postponed"),
        ("مؤجل", "771", Status.DELIVERY_FAILED, "postponed"),
        ("لم يرد", "", Status.NEW, "no_answer"),
        ("رفض الاستلام", "", Status.DELIVERY_FAILED, "refused"),
        ("موبايلها مقفول", "771", Status.DELIVERY_FAILED, "no_answer"),
        ("قيد التجهيز للشحن", "", Status.CONFIRMED, None),
    ],
)
def test_a_tracking_number_shows_that_a_held_up_parcel_has_left(word, tracking, status, setback):
    sheet = one_order(status=word, tracking=tracking)
    order = Read(sheet, statuses={"موبايلها مقفول": "no_answer"}).order
    assert (order.status, order.setback) == (status, setback)


@pytest.mark.parametrize(
    ("header", "later", "month", "errors"),
    [
        ("delivered", ["12/18/2026"], 12, []),
        ("delivered", ["18/12/2026"], 4, []),
        ("delivered", [], 4, []),
        ("delivered (mm/dd/yyyy)", [], 12, []),
        ("delivered", ["12/18/2026", "18/12/2026"], 4, [words.MONTH_FIRST]),
    ],
)
def test_a_column_that_proves_to_be_month_first_is_read_so(header, later, month, errors):
    rows = (f"{n},{PHONE},delivered,{day}" for n, day in enumerate(["12/4/2026", *later]))
    read = Read("\n".join([f"order,phone,status,{header}", *rows]))
    assert read.orders["0"].delivered_at.month == month
    assert [why for why, _, _ in read.errors] == errors


def test_notes_and_other_columns_are_gathered_from_an_orders_rows():
    read = Read(
        "order,phone,رقم تاني,status,product,ملاحظات,المصدر\n"
        "1,01012345678,01112345678,new,كاب,هدية,فيسبوك\n,,,,شال,بعد العصر,"
    )
    assert (read.order.phone2, read.order.notes) == ("+201112345678", "هدية | بعد العصر")
    assert (read.order.extras, read.questions) == ((("المصدر", "فيسبوك"),), [])


@pytest.mark.parametrize(
    ("total", "due"),
    [(310, 260), (290, 240), (240, None), (260, None)],
    ids=["whole", "discounted", "less shipping", "less the deposit"],
)
def test_a_total_that_leaves_out_the_shipping_or_the_deposit_is_not_quoted(total, due):
    cells = {"product": "طرحة", "quantity": 2, "price": 120, "shipping": 70, "deposit": 50}
    assert Read(one_order(**cells, total=total)).order.cash_due == due


def test_a_price_for_a_row_s_pieces_together_is_not_told_as_the_price_of_one():
    order = Read(one_order(product="طرحة", quantity=2, price=240, shipping=70, total=310)).order
    assert order.items == (Item("طرحة", 2, Decimal(120)),)
