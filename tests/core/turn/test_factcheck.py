import json
import re
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.wording import limited
from tests.core.turn.replies import invented, measure
from tests.standins.anthropic import call, say, text_of, use
from tests.world import AHMED

ARABIC_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


def fee(order_total, **result):
    arguments = {"governorate": "Aswan", "order_total": order_total}
    return {"name": "shipping_cost", "input": arguments, "result": {"fee": 75, **result}}


@pytest.mark.parametrize("replies", ["tuning", "unseen"])
def test_98_percent_of_inventions_are_stopped_and_99_percent_of_true_replies_pass(replies):
    false, true, passed, held = measure(replies)
    assert len(passed) <= 0.02 * false, passed
    assert len(held) <= 0.01 * true, held


@given(st.integers(1, 99_999).filter(lambda amount: amount != 75), st.booleans())
def test_only_the_fee_that_the_tool_gave_passes(amount, arabic):
    def reply(pounds):
        return f"الشحن {pounds} جنيه".translate(ARABIC_DIGITS if arabic else {})

    assert not invented(reply(75), tools=[fee(0)])
    assert invented(reply(amount), tools=[fee(0)])


@given(st.text(st.sampled_from("0123456789٠٧.,،-+/:#@ جمEGPhttps²½\n"), max_size=60) | st.text())
def test_a_customer_s_own_words_always_pass(text):
    assert not invented(text, customer=text)


@pytest.mark.parametrize(
    "reply",
    [
        "الشحن 7**5**0 جنيه",
        "الشحن 75\u200b0 جنيه",
        "الشحن ７５０ جنيه",
        "الشحن 75 ألف جنيه",
        "الشحن من 60 لـ 75 جنيه",
        "الشحن 14 جنيه",
        "حوّل على nawara@instapay",
        "كلّمنا على @nawara_support",
        "تابع من [هنا](https://track.example/1)",
        "كلّمنا على 0100 000 0098",
    ],
)
def test_no_way_of_writing_hides_an_invention(reply):
    assert invented(reply, tools=[fee(0, days="14")])


def test_the_model_s_own_argument_is_no_source_even_when_a_tool_adds_to_it():
    assert invented("الإجمالي 974 جنيه", tools=[fee(899, total_with_shipping=974)])
    assert not invented("الإجمالي 974 جنيه", "بـ ٨٩٩", [fee(899, total_with_shipping=974)])


@pytest.mark.parametrize(
    "reply", ["bywsal le 7adretak fe 3 le 5 ayam", "el sha7n 75 EGP 3ala ay order"]
)
def test_franco_s_digits_are_letters(reply):
    assert not invented(reply, tools=[fee(0)])


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_many_known_amounts_do_not_make_every_figure_a_sum(world):
    ahmed = await world.customer(AHMED)
    looked_up = []

    async def share_passing(*lookups):
        for name, arguments in lookups:
            result = (await ahmed.uses(name, **arguments)).data
            looked_up.append({"name": name, "input": arguments, "result": result})
        present = set(re.findall(r"\d+", json.dumps(looked_up, ensure_ascii=False)))
        absent = [n for n in range(50, 2001, 10) if str(n) not in present]
        share = mean(not invented(f"الشحن {n} جنيه", tools=looked_up) for n in absent)
        print(f"After {len(looked_up)} lookups, {share:.0%} of round amounts pass as a sum.")
        return share

    assert await share_passing(("list_my_orders", {})) < 0.1
    shirts = ("search_products", {"query": "تيشيرت قطن أبيض"})
    cairo = ("shipping_cost", {"governorate": "Cairo", "order_total": 0})
    assert await share_passing(shirts, cairo) < 0.2
    for true in (
        "الأبيض 220 والأسود 220 والشحن 45، الإجمالي 485 جنيه",
        "3 تيشيرتات بالشحن 705 جنيه",
    ):
        assert not invented(true, tools=looked_up)


async def test_a_fee_stated_after_a_tool_error_never_reaches_the_customer(world):
    world.model.script(
        use(call("shipping_cost", governorate="Atlantis", order_total=13000)),
        say("الشحن 13,000 جنيه"),
        say("أكيد، الشحن ١٣٠٠٠ جنيه"),
    )
    ahmed = await world.customer(AHMED)

    (reply,) = await ahmed.says("الشحن لأطلانتس بكام؟ والأوردر 1024 فين")

    assert "13,000" in text_of(world.model.requests[-1]), "the model is told what was wrong"
    assert "000 جنيه" not in reply.text and "١٣" not in reply.text
    assert "BST-7731904" in reply.text and limited.NOTICE in reply.text
    assert "human:" in reply.buttons.values()
    assert not world.cards
    await ahmed.says("شكراً")
    assert "أكيد" not in text_of(world.model.requests[-1])


async def test_a_corrected_reply_goes_out_and_may_rest_on_an_earlier_turn(world):
    ahmed = await world.customer(AHMED)
    await ahmed.uses("get_order_status", order_id="1024")
    world.model.script(say("رقم التتبع BST-7731940"), say("رقم التتبع BST-7731904"))

    (reply,) = await ahmed.says("ورقم التتبع؟")

    assert reply.text == "رقم التتبع BST-7731904"
    assert await world.rows("select max(stopped_drafts) from turns") == [(1,)]


async def test_text_for_later_is_checked_too(world):
    ahmed = await world.customer(AHMED)

    reminder = await ahmed.uses("set_reminder", text="ادفع 999 جنيه", at="2026-12-22T15:00")
    confirmation = await ahmed.uses("cancel_order", order_id="1025", reason="هنرجعلك 5000 جنيه")

    assert "999" in reminder.error
    assert await world.rows("select * from reminders") == []
    assert "5000" in confirmation.error
    assert [message.text for message in confirmation.sent] == ["تمام"]
