"""Checked against another implementation of Unicode's layout rules. The Arabic is model-written."""

import pytest
from bidi import get_display
from hypothesis import given
from hypothesis import strategies as st

from core.egypt.arabic import visible
from core.egypt.direction import in_reading_order
from tests.standins.anthropic import say

SENTENCES = ["تقدر تكلّمنا على {}", "{} ده الرقم", "الرقم ({})، شكراً", "أهلا\n- **{}** تمام"]


def on_screen(text):
    """From left to right."""
    return visible(get_display(text, base_dir="R"))


def test_left_alone_a_spaced_phone_is_shown_backwards():
    assert "4567 123 0100" in on_screen("كلّمنا على 0100 123 4567")


@pytest.mark.parametrize("sentence", SENTENCES)
@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("0100 123 4567", "01001234567"),
        ("0100-123-4567", "01001234567"),
        ("٠١٠٠ ١٢٣ ٤٥٦٧", "01001234567"),
        ("+20 100 123 4567", "01001234567"),
        ("+201001234567", "01001234567"),
        ("(02) 2345 6789", "0223456789"),
        ("+966 50 123 4567", "00966501234567"),
        ("0100 123 45", "0100 123 45"),
        ("1024-A", "1024-A"),
        ("1024-1", "1024-1"),
        ("7712-0045-11", "7712-0045-11"),
        ("BST-7731904", "BST-7731904"),
    ],
)
def test_it_reads_in_order_and_holds_no_mark(sentence, written, shown):
    mended = in_reading_order(sentence.format(written))
    assert shown in on_screen(mended) and shown in mended


def test_a_number_after_a_phone_stays_apart_from_it():
    mended = in_reading_order("على 0100 123 4567 - 0111 123 4567 10 الصبح")
    assert mended == "على 01001234567 - 01111234567 10 الصبح"


def test_a_line_that_opens_with_a_code_still_runs_from_the_right():
    assert visible(get_display(in_reading_order("1024-A اتشحن"))).strip().endswith("1024-A")


def test_the_mark_stays_out_of_what_a_tap_copies():
    assert "`1024-A`" in in_reading_order("الكود `1024-A`")


@pytest.mark.parametrize(
    "text",
    [
        "Call us on 0100 123 4567",
        "خلال 3-4 أيام، من 10:00-22:00، بـ 100-200 جنيه، يوم 2026-12-26 أو 01-12-2026",
        "الباقي 700 - 615 = 85 أو 700-615=85 جنيه، والخصم 0 جنيه",
        "هنا https://shop.example/p?id=1024-A&tel=0100-123-4567 أو 12-a@shop.example",
        "رقمك 01001234567، والأوردرات 1024 1025 1026",
    ],
)
def test_the_rest_is_left_as_written(text):
    assert in_reading_order(text) == text


@given(st.lists(st.sampled_from([*"0123-A`( \n", "0100", " 123 4567", "رقم"])).map("".join))
def test_no_letter_is_lost_and_no_digit_moves(text):
    def kept(written):
        return [each for each in written.replace("0", "") if each.isalnum()]

    # A country's code is all that a phone can lose.
    assert kept(in_reading_order(text)) == kept(text) or "002" in "".join(filter(str.isdigit, text))


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_customers_and_staff_are_both_sent_it_in_order(world):
    mona = await world.customer()
    world.model.script(say("تمام، رقمك 0100 123 4567 والكود 1024-A"))

    (answer,) = await mona.says("رقمي 0100 123 4567 والكود 1024-A")
    await mona.says("/human")

    for shown in (answer.text, world.cards[0].visible):
        assert "01001234567" in shown and "4567 123" not in on_screen(shown)
        assert "1024-A" in on_screen(shown) and "A-1024" not in on_screen(shown)
