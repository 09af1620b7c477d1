import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.egypt.numbers import in_digits, with_piastres

UNITS = ["", "واحد", "اتنين", "تلاتة", "أربعة", "خمسة", "ستة", "سبعة", "تمانية", "تسعة"]
TENS = ["عشرين", "تلاتين", "أربعين", "خمسين", "ستين", "سبعين", "تمانين", "تسعين"]
HUNDREDS = ["مية", "ميتين", "تلتمية", "ربعمية", "خمسمية", "ستمية", "سبعمية", "تمنمية", "تسعمية"]
THOUSANDS = ["", "ألف", "ألفين", "تلات آلاف", "أربعتلاف", "خمس تلاف"]


@given(st.integers(0, 5), st.integers(1, 9), st.integers(2, 9), st.integers(0, 9))
def test_a_number_is_read_from_its_parts(thousands, hundreds, tens, units):
    parts = [THOUSANDS[thousands], HUNDREDS[hundreds - 1], UNITS[units], TENS[tens - 2]]
    number = thousands * 1000 + hundreds * 100 + tens * 10 + units
    assert in_digits(" و".join(filter(None, parts))) == str(number)


@pytest.mark.parametrize(
    ("said", "read"),
    [
        ("معايا سبعميت جنيه", "معايا 700 جنيه"),
        ("بألف وخمسمية", "ب1500"),
        ("ألف ونص", "1500"),
        ("ألف و500", "1500"),
        ("3 آلاف و200", "3200"),
        ("خمسة وعشرين ألف", "25000"),
        ("ميتين خمسة وسبعين", "275"),
        ("خمس مية", "500"),
        ("ثلاثمائة وخمسون", "350"),
        ("خمستاشر جنيه ونص", "15 جنيه ونص"),
        ("ميت جنيه", "100 جنيه"),
        ("عشرة في المية", "10%"),
        ("خمسين وستين", "50 و60"),
        ("one thousand two hundred and twenty-five pounds", "1225 pounds"),
        ("زيرو عشرة، اتناشر، أربعة وتلاتين، ستة وخمسين، تمانية وسبعين", "01012345678"),
        ("صفر واحد صفر واحد اتنين تلاتة أربعة خمسة ستة سبعة تمانية", "01012345678"),
        ("زيرو عشرة مية تلاتة وعشرين خمسة وأربعين ستمية تمانية وسبعين", "01012345678"),
        ("زيرو مية تلات خمسات 12 34", "01005551234"),
        ("زيرو حداشر اتنين تلاتة أربعة خمسة ستة سبعة عشرين", "01123456720"),
    ],
)
def test_numbers_as_people_say_them(said, read):
    assert in_digits(said) == read


@pytest.mark.parametrize(
    "text",
    ["ألف مبروك", "ألف ألف سلامة", "مية ورد", "كله مية مية", "تمن الواحد", "نص ساعة", "120 و190"],
)
def test_words_that_only_look_like_numbers_stay(text):
    assert in_digits(text) == text


def test_piastres_join_their_pounds():
    assert with_piastres("117 جنيه ونص أو 99 جنيه و5 قروش") == "117.50 جنيه أو 99.05 جنيه"
    assert with_piastres("200 جنيه ونص المبلغ") == "200 جنيه ونص المبلغ"
