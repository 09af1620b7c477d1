from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.egypt import money, phones
from core.egypt.arabic import normalise
from core.store.order import key_of

DIGITS = [{}, *(str.maketrans("0123456789", each) for each in ("٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹"))]


@given(
    st.from_regex(r"1[0125][0-9]{8}", fullmatch=True),
    st.sampled_from(["0", "", "+20", "0020", "20", "+2 0", "+20 0", "'0"]),
    st.sampled_from(["", " ", "-", "\u200f", "\u202f", "ـ"]),
    st.sampled_from(DIGITS),
)
def test_every_spelling_of_a_mobile_is_one_number(national, prefix, gap, digits):
    written = f"{prefix}{national[:3]}{gap}{national[3:]}".translate(digits)
    assert phones.mobile(written) == f"+20{national}"


@pytest.mark.parametrize(
    "text", ["", "1024", "2.01E+11", "0151234567", "0223456789", "010000000011"]
)
def test_what_is_not_a_mobile_matches_nobody(text):
    assert phones.mobile(text) is None


@pytest.mark.parametrize("written", ["١٠٢٤", "#1024", " # ۱۰۲۴ ", "\u200f1024"])
def test_an_order_number_is_the_same_however_it_is_typed(written):
    assert key_of(written) == key_of("1024") != key_of("10-24")


@given(st.text(st.characters(min_codepoint=32, max_codepoint=0x6FF)))
def test_normalising_twice_changes_nothing_more(text):
    assert normalise(normalise(text)) == normalise(text)


@given(st.decimals(0, 10**7, places=2))
def test_money_survives_being_stored_and_shown(pounds):
    assert money.from_piastres(money.to_piastres(pounds)) == pounds
    assert Decimal(str(money.as_number(pounds))) == pounds
