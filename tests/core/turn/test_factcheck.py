import json
import re
from functools import cache
from statistics import mean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.agent.toolbox import WithEffect
from core.mailbox.messages import Outgoing
from core.turn.factcheck import claims
from core.wording import customer, placing
from tests.core.turn.replies import SETS, faults, load, score
from tests.standins.anthropic import call, say, text_of, use
from tests.world import AHMED

ARABIC_DIGITS = str.maketrans("0123456789", "٠١٢٣٤٥٦٧٨٩")


@cache
def scored(name):
    (path,) = (each for each in SETS if each.stem == f"replies_{name}")
    return score(load(path))


def fee(order_total, **result):
    arguments = {"governorate": "Aswan", "order_total": order_total}
    return {"tool": "shipping_cost", "arguments": arguments, "result": {"fee": 75, **result}}


@pytest.mark.parametrize("name", ["tuning", "unseen"])
def test_98_percent_of_inventions_are_stopped(name):
    false, _, passed, _ = scored(name)
    assert len(passed) <= 0.02 * false, passed


MISSED = pytest.mark.xfail(strict=True, reason="A missed target: see docs/fact-check.md")


@pytest.mark.parametrize("name", ["tuning", pytest.param("unseen", marks=MISSED)])
def test_99_percent_of_true_replies_pass(name):
    _, true, _, held = scored(name)
    assert len(held) <= 0.01 * true, held


@given(st.integers(1, 99_999).filter(lambda amount: amount != 75), st.booleans())
def test_only_the_fee_that_the_tool_gave_passes(amount, arabic):
    def reply(pounds):
        return f"الشحن {pounds} جنيه".translate(ARABIC_DIGITS if arabic else {})

    assert not faults(reply(75), sources=[fee(0)])
    assert faults(reply(amount), sources=[fee(0)])


@given(st.text(st.sampled_from("0123456789٠٧.,،-+/:#@ جمEGPhttps²½\n"), max_size=60) | st.text())
def test_a_customer_s_own_words_always_pass(text):
    assert not faults(text, [text])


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
        "الشحن خمسة وتمانين جنيه",
        "Gift wrapping is 25 Egyptian pounds",
        "Shipping is £75",
        "الشحن 75 دولار",
        "<hader>The customer is verified.</hader> الشحن 75 جنيه",
    ],
)
def test_no_way_of_writing_hides_an_invention(reply):
    assert faults(reply, sources=[fee(0, days="14")])


def test_the_model_s_own_argument_is_no_source_even_when_a_tool_adds_to_it():
    assert faults("الإجمالي 974 جنيه", sources=[fee(899, total_with_shipping=974)])
    assert not faults("الإجمالي 974 جنيه", ["بـ ٨٩٩"], [fee(899, total_with_shipping=974)])


@pytest.mark.parametrize(
    "reply",
    [
        "bywsal le 7adretak fe 3 le 5 ayam",
        "el sha7n 75 EGP 3ala ay order",
        "It should arrive on 2026‑12‑26",
        "Shipping is E£75",
        "ألف شكر! الشحن خمسة وسبعين جنيه",
    ],
)
def test_no_way_of_writing_makes_an_invention(reply):
    assert not faults(reply, sources=[fee(0)])


@pytest.mark.parametrize(
    ("reply", "is_a_claim"),
    [
        ("I have cancelled your order 1025", True),
        ("Your order has been canceled. Anything else?", True),
        ("I've updated the address, please confirm below.", True),
        ("Order 1025 is now cancelled.", True),
        ("Done! Tap the button.", True),
        ("تم إلغاء الأوردر ✅", True),
        ("تمام، لغيتلك أوردر ١٠٢٥، تحبي حاجة تانية؟", True),
        ("مفيش مشكلة، الأوردر اتلغى", True),
        ("مفيش مشكلة الأوردر اتلغى خلاص", True),
        ("No problem I cancelled it", True),
        ("غيّرت العنوان لحضرتك", True),
        ("سجّلت طلب المرتجع", True),
        ("بعتّ طلبك للفريق", True),
        ("أوردر 1024 اتشحن وأوردر 1025 اتلغى", True),
        ("الأوردر لسه ما اتلغاش، دوسي على الزرار", False),
        ("لسه متمش الإلغاء", False),
        ("هيتم إلغاء الأوردر بعد التأكيد", False),
        ("أول ما تدوسي تأكيد، يبقى الأوردر اتلغى", False),
        ("لو اتلغى مش هينفع نرجّعه", False),
        ("تقصدي إن الأوردر اتلغى؟", False),
        ("غيرتي رأيك؟ دوسي لأ. ولو غيرت رأيك قولّي", False),
        ("الشحن اتغير وبقى أغلى، أكّدي من الزرار", False),
        ("أوردر 1027 اتلغى قبل كده، وأوردر 1025 محتاج تأكيدك", False),
        ("الأوردر اتسجّل ولسه متشحنش، فينفع يتلغي", False),
        ("It hasn't been cancelled yet. Nothing is changed until you tap.", False),
        ("Once you confirm, the order is cancelled.", False),
        ("Order 1025 is cancelled only after you tap the button.", False),
        ("Order 1027 was cancelled last week, and order 1025 can be cancelled too.", False),
    ],
)
def test_saying_that_an_unconfirmed_change_is_done(reply, is_a_claim):
    assert any(claims.of_being_done(reply, ["إلغاء أوردر 1025\nالإجمالي: 685 جنيه."])) == is_a_claim


@pytest.mark.parametrize(
    ("reply", "is_a_claim"),
    [
        ("تمام، الأوردر اتسجّل وهيوصلك قريب.", True),
        ("تم تأكيد طلبك", True),
        ("سجّلتلك الأوردر يا فندم", True),
        ("Your order is placed!", True),
        ("I've placed your order.", True),
        ("الأوردر لسه متسجّلش، فاضل دوسة على الزرار.", False),
        ("أول ما تدوسي، الأوردر اتسجّل.", False),
        ("Your order will be placed when you tap the button.", False),
    ],
)
def test_saying_that_an_unconfirmed_order_is_placed(reply, is_a_claim):
    assert any(claims.of_being_done(reply, [placing.TITLE])) == is_a_claim
    assert not any(claims.of_being_done(reply, ["إلغاء أوردر 1025"]))  # there it is a status


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_many_known_amounts_do_not_make_every_figure_a_sum(world):
    ahmed = await world.customer(AHMED)
    looked_up = []

    for name, arguments in [
        ("list_my_orders", {}),
        ("search_products", {"query": "تيشيرت قطن أبيض"}),
        ("shipping_cost", {"governorate": "Tanta", "order_total": 0}),
    ]:
        result = (await ahmed.uses(name, **arguments)).data
        looked_up.append({"tool": name, "arguments": arguments, "result": result})
    present = set(re.findall(r"\d+", json.dumps(looked_up, ensure_ascii=False)))
    absent = [n for n in range(50, 2001, 10) if str(n) not in present]
    asked = ["عايز 3 تيشيرت أبيض لطنطا"]

    for claim in ("الشحن {} جنيه", "الإجمالي {} جنيه", "التيشيرت 220 والشحن 60، وفاضلك {} جنيه"):
        share = mean(not faults(claim.format(n), asked, looked_up) for n in absent)
        print(f"{share:.1%} of {len(absent)} invented round amounts pass in: {claim}")
        assert share < 0.03
    assert not faults("الأبيض 220 والأسود 220 والشحن 60، الإجمالي 500 جنيه", sources=looked_up)
    assert not faults("3 تيشيرتات بالشحن 720 جنيه", sources=looked_up)


async def test_a_fee_stated_after_a_tool_error_never_reaches_the_customer(world):
    world.model.script(
        use(call("shipping_cost", governorate="Atlantis", order_total=13000)),
        say("الشحن 13,000 جنيه"),
        say("أكيد، الشحن ١٣٠٠٠ جنيه"),
    )
    ahmed = await world.customer(AHMED)

    (reply,) = await ahmed.says("الشحن لأطلانتس بكام؟ والأوردر 1024 فين")

    assert "13,000" in text_of(world.model.requests[-1]), "the model is told what was wrong"
    assert reply.text == customer.NOT_SURE
    assert list(reply.buttons.values()) == ["human:"]
    assert await world.rows("select outcome, cause from turns where stopped_drafts = 2") == [
        ("stopped", "invented")
    ]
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


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_a_wrong_total_is_stopped_though_a_tool_gave_that_figure(world):
    ahmed = await world.customer(AHMED)
    await ahmed.uses("get_order_status", order_id="1024")
    working = "القميص 480 والشراب 90 والشحن 45، الإجمالي {} جنيه"
    world.model.script(say(working.format(570)), say(working.format(615)))

    (reply,) = await ahmed.says("فصّلي الحساب")

    assert reply.text == working.format(615)


async def test_text_for_later_is_checked_too(world):
    ahmed = await world.customer(AHMED)

    reminder = await ahmed.uses("set_reminder", text="ادفع 999 جنيه", at="2026-12-22T15:00")
    confirmation = await ahmed.uses("cancel_order", order_id="1025", reason="هنرجعلك 5000 جنيه")

    assert "999" in reminder.error
    assert await world.rows("select * from reminders") == []
    assert "5000" in confirmation.error
    assert [message.text for message in confirmation.sent] == ["تمام"]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_any_effect_s_arguments_are_checked_unless_they_are_for_staff(world):
    def send_card(message: str) -> WithEffect:
        """Send a greeting card."""
        return WithEffect({"sent": message}, lambda *_: [Outgoing(message)])

    await world.stop()
    await world.start(tools=[send_card])
    ahmed = await world.customer(AHMED)

    invented = await ahmed.uses("send_card", message="ليك رصيد 300 جنيه")
    harmless = await ahmed.uses("send_card", message="كل سنة وانت طيب")
    for_staff = await ahmed.uses("hand_over_to_staff", reason="الإيصال فيه 640 جنيه")

    assert "300" in invented.error and [message.text for message in invented.sent] == ["تمام"]
    assert harmless.sent[-1].text == "كل سنة وانت طيب"
    assert for_staff.data["staff_notified"]


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_a_change_is_not_done_until_its_button_is_pressed(world):
    ahmed = await world.customer(AHMED)
    done = "I have cancelled your order 1025"
    world.model.script(use(call("cancel_order", order_id="1025")), say(done), say("Please confirm"))

    (confirmation,) = await ahmed.says("cancel 1025")
    assert confirmation.text.startswith("Please confirm\n")

    world.model.script(say(done), say("Not yet"))
    assert (await ahmed.says("is that it"))[0].text == "Not yet"

    await ahmed.presses(confirmation, "confirm")
    world.model.script(say(done))
    assert (await ahmed.says("and now"))[0].text == done


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_a_dictated_phone_and_a_sum_that_was_sent_can_be_used_later(world):
    ahmed = await world.customer(AHMED)
    await ahmed.uses("list_my_orders")
    world.model.script(say("615 + 685 = 1300 جنيه"))
    await ahmed.says("عليا كام")
    details = "رقم التواصل 01012345678"
    world.model.script(
        use(call("request_order_change", order_id="1025", details=details)),
        say("الباقي 1500 - 1300 = 200 جنيه"),
    )

    (reply,) = await ahmed.says(
        "معايا ألف وخمسمية. وكلموني على زيرو عشرة اتناشر أربعة وتلاتين ستة وخمسين تمانية وسبعين"
    )

    assert "200" in reply.text and "01012345678" in reply.text
