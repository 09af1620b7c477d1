"""A day at the desk, from Slack to Telegram and back. The Arabic is model-written."""

import pytest

from core.mailbox import inbox, leases
from core.support.relays import Relay
from core.turn import handlers
from core.wording import cases, changes, ratings, replies
from tests.core.steps import (
    DELIVERED,
    FAILED,
    confirmed,
    edit_order,
    held,
    in_thread,
    order,
    press,
    reply,
    told_to_the_model,
)
from tests.core.turn.test_media import picture
from tests.standins.anthropic import call, say, use
from tests.standins.server import eventually
from tests.standins.slack_workspace import KARIM, MONA, SUPPORT
from tests.world import AHMED, SALMA, STORE_PHONE

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
RECEIPT = [("إيصال.pdf", "application/pdf", b"%PDF")]


async def why_not(world, card, user=MONA, **more):
    marks, (line,) = await reply(world, card, "كلام بينا", user, **more)
    assert marks == FAILED
    return line.visible


@on_sqlite
async def test_a_card_shows_her_words_and_follows_her_when_she_verifies(world):
    guest = await world.customer()
    long = [f"{'حكاية طويلة ' * 50}رقم {number}" for number in range(3)]
    for text in long:
        world.model.script(say("رد طويل " * 60))
        await guest.says(text)
    world.model.script(use(call("hand_over_to_staff", reason="شكوى")), say("سلامتك"))
    await guest.says("السيروم عملي حساسية")
    (card,) = world.cards
    assert "السيروم عملي حساسية" in card.visible
    assert long[-1] not in card.visible and long[-1] in in_thread(world, card)
    assert cases.UNVERIFIED.format(name="منى علي") in card.visible

    await press(world, card, "take_over")
    await guest.sends(world.telegram.contact(f"+2{AHMED}", guest.id))

    assert len(card.visible.encode()) > 4_000 > len(card.text.encode())
    assert cases.UNVERIFIED.format(name="منى علي") not in card.visible
    for fact in (AHMED, "أوردر 1025", "685", "1 × هودي رمادي - XL", "السيروم عملي حساسية", "شكوى"):
        assert card.visible.count(fact) == 1


@on_sqlite
async def test_every_reply_is_marked_as_a_case_goes_round_and_no_button_moves(world):
    ahmed = await world.customer(AHMED)
    world.model.script(say("", stop_reason="refusal"))
    await ahmed.says("سؤال")
    (card,), buttons = world.cards, ["take_over", "give_back", "close"]
    assert "refused" not in card.visible and cases.WHY_FAILED["refused"] in card.visible
    assert [await why_not(world, card) for _ in range(2)] == [replies.NOT_TAKEN] * 2
    assert [m.visible for m in await press(world, card, "give_back")] == [cases.NOT_TAKEN_YET]
    assert card.actions == buttons

    await press(world, card, "take_over")
    await press(world, card, "take_over", KARIM)
    assert await why_not(world, card) == replies.NOT_THE_HOLDER.format(name="كريم")
    world.slack.fail("download", 404)
    assert "إيصال.pdf" in await why_not(world, card, KARIM, files=RECEIPT)
    assert card.actions == buttons

    (line,) = await press(world, card, "give_back")
    assert line.visible == cases.LET_GO["given_back"].format(name="منى")
    assert (card.actions, await press(world, card, "give_back")) == (buttons, [])
    (line,) = await press(world, card, "close")
    assert line.visible == cases.LET_GO["closed"].format(name="منى")
    assert await why_not(world, card, KARIM) == replies.CASE_CLOSED
    assert not any("كلام بينا" in message.text for message in ahmed.messages)

    await press(world, card, "reopen")
    assert await reply(world, card, "نسيت أقولك") == (DELIVERED, [])
    assert [m.text for m in ahmed.messages[-2:]] == [cases.STAFF_JOINED, "نسيت أقولك"]
    await press(world, card, "close")
    await ahmed.says("/human")
    assert [m.visible for m in await press(world, card, "reopen")] == [
        cases.NEWER_CASE.format(case=2)
    ]


async def test_the_thread_names_a_button_by_its_label_and_the_card_follows_her_order(world):
    ahmed = await world.customer(AHMED)
    await ahmed.says("/human")
    (card,) = world.cards
    before = (await order(world, "1025")).headline
    assert before in card.visible

    await confirmed(ahmed, "cancel_order", order_id="1025")
    await ahmed.sends(world.telegram.press(ahmed.messages[-1], "keep_order"))

    after = (await order(world, "1025")).headline
    assert after in card.visible and before not in card.visible
    thread = in_thread(world, card)
    assert cases.PRESSED.format(label=changes.YES_BUTTON) in thread
    assert cases.PRESSED_OLD in thread and "keep_order" not in thread and "confirm" not in thread


async def test_a_reply_arrives_as_staff_saw_it_and_goes_when_they_delete_it(world):
    ahmed, card = await held(world)
    await reply(world, card, f"بقى ~500~ *400* مع <@{KARIM}> :heart_hands:")
    styled = ahmed.messages[-1]
    assert styled.text == "بقى 500 400 مع @كريم 🫶"
    spans = [(each["type"], each["offset"], each["length"]) for each in styled.entities]
    assert spans == [("strikethrough", 4, 3), ("bold", 8, 3)]

    forward = world.slack.forward(
        "الشحنة خرجت *النهارده*", files=[("a.png", "image/png", picture())]
    )
    said = world.slack.reply(card, "رد المخزن", attachments=[forward])
    await world.in_slack(said)
    both, photo = ahmed.messages[-2:]
    assert (
        both.text == f"رد المخزن\n\n{replies.FORWARDED.format(author='كريم')}\nالشحنة خرجت النهارده"
    )
    assert photo.file and said.message.reactions == DELIVERED

    internal = world.slack.reply(card, "كلام بينا", user=KARIM)
    await world.in_slack(internal)
    assert await world.in_slack(world.slack.delete(internal)) == []
    (line,) = await world.in_slack(world.slack.delete(said))
    assert (line.visible, ahmed.messages[-1]) == (replies.WITHDRAWN, styled)

    for fault in (("deleteMessage", 400), ("sendMessage", "drop_after")):
        world.telegram.fail(*fault)
        wrong = world.slack.reply(card, "السعر غلط")
        await world.in_slack(wrong)
        (line,) = await world.in_slack(world.slack.delete(wrong))
        assert (line.visible, ahmed.messages[-1].text) == (replies.NOT_WITHDRAWN, "السعر غلط")
    await press(world, card, "close")
    assert "took back" in await told_to_the_model(ahmed)


@on_sqlite
async def test_an_edit_replaces_what_she_has_but_never_sends_what_she_had_not(world):
    ahmed, card = await held(world)
    before = len(ahmed.messages)
    note, price = world.slack.reply(card, "بينا", user=KARIM), world.slack.reply(card, "بـ 500")
    await world.in_slack(note)
    await world.in_slack(price)
    for amount in ("450", "400"):
        (line,) = await world.in_slack(world.slack.edit(price, f"بـ *{amount}*"))
        assert (line.visible, price.message.reactions) == (replies.EDIT_SENT, DELIVERED)

    await press(world, card, "take_over", KARIM)
    (line,) = await world.in_slack(world.slack.edit(note, "كلام بينا"))
    assert (line.visible, note.message.reactions) == (replies.EDIT_NOT_SENT, FAILED)
    assert [m.text for m in ahmed.messages[before:]] == [replies.CORRECTION.format(text="بـ 400")]
    (line,) = await world.in_slack(world.slack.delete(price))
    assert (line.visible, ahmed.messages[before:]) == (replies.WITHDRAWN, [])


@on_sqlite
async def test_a_reply_that_the_first_release_queued_is_still_plain_marked_and_withdrawn(world):
    ahmed, card = await held(world)
    said = world.slack.reply(card, "*أهلاً*")
    ((customer_id,),) = await world.rows("SELECT conversation_id FROM cases")
    await world.program.db.write(inbox.post, customer_id, Relay(1, said.ts, "*أهلاً*"), world.now)
    await world.idle()
    assert (ahmed.messages[-1].text, said.message.reactions) == ("*أهلاً*", DELIVERED)
    await world.in_slack(world.slack.delete(said))
    assert ahmed.messages[-1].text == cases.STAFF_JOINED


async def test_staff_question_a_return_and_decline_it_with_a_reason(stopped_world):
    world = stopped_world
    await world.start(SLACK_APPROVERS=MONA)
    ahmed = await world.customer(AHMED)
    await ahmed.says("الهودي خياطته مفكوكة")
    await confirmed(ahmed, "request_return", order_id="1026", items=["هودى"], defective=True)
    (card,), before = world.cards, len(ahmed.messages)
    for fact in ("خياطته مفكوكة", "1 × هودي رمادي - XL: 540", "قيمة المرتجع: 540", "اتسلّم يوم"):
        assert fact in card.visible

    remark = world.slack.reply(card, "ده بيرجّع كتير", user=KARIM)
    (offer,) = await world.in_slack(remark)
    assert (remark.message.reactions, offer.actions) == (FAILED, ["send_reply"])
    assert [m.visible for m in await press(world, offer, "send_reply")] == [replies.WRITER_ONLY]
    late = world.slack.press(offer, "send_reply", user=KARIM)
    await world.in_slack(world.slack.delete(remark))
    await world.in_slack(late)
    assert (offer.actions, ahmed.messages[before:]) == ([], [])
    await ahmed.says("الشحن بكام؟")
    assert "الشحن بكام؟" not in in_thread(world, card)

    await ahmed.sends(world.telegram.photo(picture(), ahmed.id, caption="ده مكان الفك"))
    caption, photo = world.slack.answers(card)[-2:]
    assert cases.AUTHORS["person"] in caption.visible and "ده مكان الفك" in caption.visible
    assert photo.file

    question, before = world.slack.reply(card, "اتغسل؟", user=KARIM), len(ahmed.messages)
    await world.in_slack(question)
    (offer,) = await world.in_slack(world.slack.edit(question, "اتغسل قبل كده؟"))
    for click in [world.slack.press(offer, "send_reply", user=KARIM) for _ in range(2)]:
        await world.in_slack(click)
    assert [m.text for m in ahmed.messages[before:]] == ["اتغسل قبل كده؟"]
    assert question.message.reactions == DELIVERED
    await ahmed.says("مرة واحدة")
    assert "مرة واحدة" in world.slack.answers(card)[-1].visible

    marks, (offer,) = await reply(world, card, "القطعة اتغسلت")
    await press(world, offer, "give_reason")
    assert (marks, card.actions) == (DELIVERED, [])
    assert changes.DECLINED_BY.format(name="منى") in card.visible
    decision, reason = ahmed.messages[-2:]
    assert "1026" in decision.text and STORE_PHONE in decision.text
    assert reason.text == replies.AS_REASON.format(text="القطعة اتغسلت")
    await ahmed.says("شكرا")
    await world.wait(minutes=1)
    assert ratings.ASK not in [message.text for message in ahmed.messages]
    assert "شكرا" not in in_thread(world, card)


async def test_a_waiting_request_follows_its_order(world):
    ahmed = await world.customer(AHMED)
    await confirmed(ahmed, "request_order_change", order_id="1025", details="مقاس أكبر")
    (card,), before = world.cards, (await order(world, "1025")).headline
    assert before in card.visible

    await edit_order(world, "1025", "status = 'shipped'")
    await ahmed.says("في جديد؟")

    assert (await order(world, "1025")).headline in card.visible and before not in card.visible
    assert "مقاس أكبر" in card.visible and card.actions == ["approve", "decline"]
    assert world.slack.answers(card) == []


@on_sqlite
async def test_whoever_waits_on_an_archived_channel_gets_the_stores_phone(world):
    ahmed, card = await held(world)
    guest, salma = await world.customer(), await world.customer(SALMA)
    await guest.says("/human")
    await confirmed(salma, "cancel_order", order_id="2051")
    call_us = f"إحنا تحت أمرك على {STORE_PHONE}"
    world.slack.channels[SUPPORT]["is_archived"] = True

    (sorry,) = await ahmed.says("حد هنا؟")
    await world.wait(minutes=30)

    assert sorry.text == guest.messages[-1].text == cases.NO_STAFF.format(call_us=call_us)
    assert salma.messages[-1].text == changes.NOBODY_TO_ASK.format(call_us=call_us)
    world.slack.channels[SUPPORT]["is_archived"] = False
    await press(world, card, "take_over")
    assert card.actions == ["reopen"]


@on_sqlite
async def test_what_she_writes_after_the_command_for_a_person_reaches_staff(world):
    guest = await world.customer()
    await guest.says("/human السيروم عملي حساسية")
    assert "السيروم عملي حساسية" in in_thread(world, world.cards[0])
    assert "السيروم عملي حساسية" in await told_to_the_model(guest)


@on_sqlite
async def test_a_reply_is_marked_as_delivered_only_when_all_of_it_is(world):
    ahmed, card = await held(world)
    world.telegram.fail("sendDocument", 400)
    marks, (line,) = await reply(world, card, "ده الإيصال", files=RECEIPT)
    assert (marks, line.visible) == (FAILED, replies.PARTLY_DELIVERED)
    assert ahmed.messages[-1].text == "ده الإيصال"

    long = world.slack.forward("سطر طويل " * 600 + "الآخر")
    assert await reply(world, card, "", attachments=[long]) == (DELIVERED, [])
    assert ahmed.messages[-1].text.endswith("الآخر")


@on_sqlite
async def test_an_emptied_caption_is_withdrawn_and_another_apps_reply_is_marked(world):
    ahmed, card = await held(world)
    before, said = len(ahmed.messages), world.slack.reply(card, "بـ 500", files=RECEIPT)
    await world.in_slack(said)
    (line,) = await world.in_slack(world.slack.edit(said, ""))
    (file,) = ahmed.messages[before:]
    assert file.file and line.visible == replies.WITHDRAWN

    assert await why_not(world, card, bot_id="B0ZAP") == replies.THROUGH_AN_APP
    world.slack.users["U0ZAP"] = world.slack.users[KARIM] | {"id": "U0ZAP", "is_bot": True}
    assert await reply(world, card, "رد آلي", "U0ZAP") == (FAILED, []), "or two bots could loop"
    assert ahmed.messages[before:] == [file]


@on_sqlite
async def test_a_reply_whose_turn_keeps_crashing_is_marked(world, monkeypatch):
    _, card = await held(world)
    release = leases.release
    monkeypatch.setitem(handlers._EVENTS, Relay, lambda *_: 1 / 0)
    monkeypatch.setattr(leases, "release", lambda *args, wait=0, **more: release(*args, **more))
    said = world.slack.reply(card, "أهلاً")
    await world.in_slack(said)
    await eventually(lambda: replies.CRASHED in in_thread(world, card))
    assert said.message.reactions == FAILED


@on_sqlite
async def test_a_reply_that_was_edited_before_it_was_sent_keeps_its_file(world):
    ahmed = await world.customer(AHMED)
    await confirmed(ahmed, "request_order_change", order_id="1025", details="مقاس أكبر")
    said = world.slack.reply(world.cards[0], "جدول المقسات", files=RECEIPT)
    await world.in_slack(said)
    (offer,) = await world.in_slack(world.slack.edit(said, "جدول المقاسات"))
    await press(world, offer, "send_reply")
    words, file = ahmed.messages[-2:]
    assert file.file and (words.text, said.message.reactions) == ("جدول المقاسات", DELIVERED)
