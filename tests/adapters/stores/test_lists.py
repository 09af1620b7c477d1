"""Sheets of products and of shipping prices."""

import pytest

from core.wording import importing as words
from tests.adapters.stores.files import NOW, Read, table


def test_variants_take_their_products_name_from_the_row_above():
    read = Read(
        "المنتج,اللون,المقاس,السعر,المخزون,اللينك\n"
        "تيشيرت,أبيض,M,220,٣,shop.example/t\n"
        ",أبيض,L,240,غير متوفر,\n"
        ",أسود,L,240,-2,\n"
    )
    assert read.problems == []
    assert [(p.name, p.variant, p.stock, p.available, p.url) for p in read.products] == [
        ("تيشيرت", "أبيض / M", 3, True, "https://shop.example/t"),
        ("تيشيرت", "أبيض / L", None, False, "https://shop.example/t"),
        ("تيشيرت", "أسود / L", 0, False, "https://shop.example/t"),
    ]


def test_a_bad_or_contradicted_product_is_held_back_alone():
    read = Read("product,price,url\nكاب,90\nشال,غالي\nحزام,50\nحزام,60\nكاب,90\nشراب,5,اضغط هنا")
    assert [product.name for product in read.products] == ["كاب"]
    assert read.errors == [
        (words.BAD_AMOUNT, 3, "price"),
        (words.LISTED_TWICE, 5, "product"),
        (words.BAD_LINK, 7, "url"),
    ]


@pytest.mark.parametrize(
    ("place", "keys"),
    [
        ("Hurghada", {"EG-BA/hurghada"}),
        ("القاهرة والجيزة", {"EG-C", "EG-GZ"}),
        ("المعادي، حلوان", {"EG-C/maadi", "EG-C/helwan"}),
        ("الإسكندرية وبرج العرب", {"EG-ALX", "EG-ALX/borg-el-arab"}),
        ("مطروح و سيوة", {"EG-MT", "EG-MT/siwa"}),
        ("السويس والسخنة", {"EG-SUZ", "EG-SUZ/ain-sokhna"}),
        *((f"Matrouh {word} Siwa", {"EG-MT", "EG-MT/siwa"}) for word in ("And", "&", "+")),
        ("البحيرة، وادي النطرون", {"EG-BH/wadi-el-natrun"}),
        ("فيصل، الجيزة", {"EG-GZ/faisal"}),
        ("الوادي الجديد", {"EG-WAD"}),
        ("مدن القناة", {"EG-PTS", "EG-IS", "EG-SUZ"}),
        ("القناة", {"EG-PTS", "EG-IS", "EG-SUZ"}),
        *((rest, {"elsewhere"}) for rest in ("باقي المحافظات", "أي مكان تاني", "Rest of Egypt")),
        ("الساحل الشمالي", {"EG-ALX/north-coast", "EG-MT/north-coast"}),
    ],
)
def test_a_fee_may_be_for_a_place_a_list_or_a_region(place, keys):
    read = Read(table(["place", "fee"], [place, "مجاني"]))
    assert (read.problems, read.fees) == ([], dict.fromkeys(keys, 0))


@pytest.mark.parametrize("place", ["فيصل", "الساحل", "خارج القاهرة", "باقي الصعيد", "Dubai"])
def test_a_fee_is_never_given_to_places_that_were_only_guessed(place):
    read = Read(table(["place", "fee"], [place, 60]))
    assert (read.fees, read.errors) == ({}, [(words.BAD_PLACE, 2, "place")])


def test_a_places_own_row_outranks_its_region_even_when_it_is_contradicted():
    read = Read("place,fee\nأسوان,90\nالصعيد,70\nقنا,80\nQena,85\nسوهاج,غير متاح\nالأقصر,غالي")
    assert (read.fees["EG-ASN"], read.fees["EG-MN"], read.fees["EG-SHG"]) == (90, 70, None)
    assert not {"EG-KN", "EG-LX"} & read.fees.keys()


@pytest.mark.parametrize("days", ["02-Mar", "2026-03-02", "46083"])
def test_delivery_days_that_excel_took_for_a_date_are_reported(days):
    assert Read(f"place,fee,days\nأسوان,75,{days}").errors == [(words.RUINED, 2, "days")]


@pytest.mark.parametrize("header", ["المحافظة,المنطقة", "المحافظة,المدينة", "المدينة,المنطقة"])
def test_a_governorate_and_an_area_are_read_together(header):
    read = Read(
        f"{header},سعر الشحن\nالقاهرة,المعادي,40\nالقاهرة,حلوان,50\nالقاهرة,,45\n"
        "البحر الأحمر,الغردقة,90\nالجيزة,فيصل والدقي,55\nالصعيد,أسوان,80\nقنا,الكل,70\n"
        "الجيزة,عزبة الحاج,99\nالسويس,طنطا,99"
    )
    assert read.fees == {
        "EG-C/maadi": 40,
        "EG-C/helwan": 50,
        "EG-C": 45,
        "EG-BA/hurghada": 90,
        "EG-GZ/faisal": 55,
        "EG-GZ/dokki": 55,
        "EG-ASN": 80,
        "EG-KN": 70,
    }
    assert [error[:2] for error in read.errors] == [(words.BAD_AREA, 9), (words.BAD_AREA, 10)]


def test_an_area_column_alone_names_the_place():
    assert Read("المنطقة,سعر الشحن\nالمعادي,40").fees == {"EG-C/maadi": 40}


def test_a_drawn_line_and_a_total_under_the_codes_are_no_rows():
    goods = Read("sku,product,price\nA1,كاب,90\n----,----,----\nTotal,,90")
    assert (goods.product.price, goods.problems) == (90, [])
    assert len(Read("offer,terms\nالصيف,10%\n```").passages) == 1


def test_a_percentage_off_gives_the_sale_price():
    read = Read(
        "المنتج,السعر,قبل الخصم,نسبة الخصم\n"
        "كاب,200,,١٠٪\nشال,200,,0.25\nحزام,200,,\nشراب,180,200,10\nطرحة,200,,150"
    )
    assert [product.price_on(NOW.date()) for product in read.products] == [180, 150, 200, 180]
    assert read.errors == [(words.BAD_PERCENT, 6, "نسبة الخصم")]


def test_the_two_halves_of_egypt_are_regions():
    read = Read("place,fee\nوجه بحري,85\nالوجه القبلي,110")
    assert read.fees == Read("place,fee\nالدلتا,85\nالصعيد,110").fees and not read.problems


@pytest.mark.parametrize("bad", ["خط الفلاحين,85", "قنا,85-95"])
def test_a_skipped_row_s_places_don_t_get_the_fee_for_everywhere_else(bad):
    read = Read(f"place,fee\nباقي المحافظات,140\n{bad}\nأسوان,110")
    assert (read.fees, read.warnings) == ({"EG-ASN": 110}, [(words.REST_WAITS, 2, "place")])
