"""The whole bot on WhatsApp alone. The Arabic here is model-written."""

import asyncio
import json
from io import BytesIO

from PIL import Image

from adapters.whatsapp.channel import WhatsAppChannel
from core import report
from core.mailbox import conversations, inbox
from core.store.order import Status
from core.store.sync.notices import OrderMoved
from core.wording import customer, notices, replies
from tests.core.steps import DELIVERED, FAILED, edit_order, in_thread, order, press, reply
from tests.standins.anthropic import say, text_of
from tests.standins.server import eventually
from tests.standins.whatsapp import DAY, Late
from tests.world import AHMED, SALMA


async def held(shop):
    ahmed = shop.on_whatsapp(AHMED)
    await ahmed.says("موظف")
    await press(shop, shop.cards[-1], "take_over")
    return ahmed, shop.cards[-1]


async def report_statuses(shop):
    assert await shop.whatsapp.report() == 200
    await shop.idle()


async def move(shop, customer, number, status):
    await edit_order(shop, number, f"status = '{status}', tracking = 'BST-1'")
    chat = await shop.program.db.read(conversations.find, "whatsapp", customer.id)
    await shop.program.db.write(inbox.post, chat, OrderMoved(number, Status(status)), shop.now)
    await shop.idle()


def webp():
    Image.new("RGB", (40, 30), "red").save(file := BytesIO(), "WEBP")
    return file.getvalue()


async def test_she_needs_no_button_and_no_command_and_each_turn_is_one_message(shop):
    meta, ahmed = shop.whatsapp, shop.on_whatsapp(AHMED)
    asked = await ahmed.uses("get_order_status", order_id="1024")
    (first,) = asked.sent
    assert "/forget is «مسح بياناتي»" in text_of(shop.model.requests[-1])
    assert asked.error is None and "«مسح بياناتي»" in first.text and meta.typing == [first.reply_to]

    (offer,) = (await ahmed.uses("cancel_order", order_id="1025", reason="غيّرت رأيي")).sent
    await ahmed.presses(offer, "confirm")
    (stale,) = await ahmed.presses(offer, "dismiss")
    assert stale.text == customer.ALREADY_PRESSED
    assert (await order(shop, "1025")).status == Status.CANCELLED

    await ahmed.says("وإيه ده؟", context={"id": offer.id})
    assert "replying to a message that you or staff sent" in text_of(shop.model.requests[-1])
    for word, stopped in (("إيقاف", True), ("مساعدة", True), ("تشغيل", False)):
        await ahmed.says(word)
        assert await shop.rows("SELECT stopped_news FROM accounts") == [(stopped,)]

    await report_statuses(shop)
    await meta.deliver(statuses=[meta.status(first, "read")])
    billed = len(ahmed.messages)
    (sure,) = await ahmed.says("امسح بياناتي")
    await ahmed.presses(sure, "confirm")
    assert ahmed.messages[-1].text == customer.FORGOTTEN
    assert not await shop.rows("SELECT * FROM accounts")
    assert "wamid" not in str([await shop.rows(f"SELECT * FROM {t}") for t in ("inbox", "bills")])
    assert (await report.build(shop.program.db, 1, shop.now)).total.billed_messages == billed
    assert not [each.text for each in ahmed.messages if {"/", "{"} & set(each.text)]


async def test_a_hidden_phone_is_asked_for_and_a_changed_one_is_no_longer_hers(shop):
    meta, her = shop.whatsapp, shop.on_whatsapp()
    asked = await her.uses("get_order_status", order_id="1024")
    assert asked.error and [each.asks_for_contact for each in asked.sent] == [True]
    card = {"origin": "contact_request", "phones": [{"wa_id": f"2{AHMED}"}]}
    await her.sends(meta.message("contacts", [card], her.id))
    assert (await her.uses("get_order_status", order_id="1024")).error is None

    for new_id, phone in (("EG.2", {"wa_id": f"2{SALMA}"}), ("EG.3", {})):
        kind = "user_changed_number" if phone else "user_changed_user_id"
        change = {"type": kind, "previous_user_id": her.id, "user_id": new_id, **phone}
        assert await her.sends(meta.message("system", change, her.id)) == []
        her.id = new_id
        assert (await her.uses("get_order_status", order_id="1024")).error
        assert ((await her.uses("get_order_status", order_id="2050")).error is None) == bool(phone)
    assert await shop.rows("SELECT user_id, phone FROM accounts") == [("EG.3", None)]


async def test_meta_is_answered_before_the_model_and_a_repeat_or_an_album_gets_one_answer(shop):
    meta, her = shop.whatsapp, shop.on_whatsapp(AHMED)
    photos = [meta.media("image", webp(), "image/webp", her.id) for _ in range(3)]
    shop.model.script(say("شفت الصور"))
    assert await asyncio.gather(*map(meta.deliver, photos * 2)) == [200] * 6
    assert not her.messages
    await shop.idle()
    assert len(her.messages) == len(shop.model.requests) == 1
    assert json.dumps(shop.model.requests[0]["messages"]).count('"image/jpeg"') == 3

    content = meta.text("الفستان ده بكام؟", her.id, referral={"headline": "خصم الشتا"})
    empty = content | {"type": "unsupported", "text": None, "errors": [{"code": 131060}]}
    assert [each.text for each in await her.sends(empty)] == [customer.UNREADABLE]
    assert len(await her.sends(content)) == 1
    assert "خصم الشتا" in text_of(shop.model.requests[-1])


async def test_a_failure_after_acceptance_turns_staffs_mark(shop):
    meta, (ahmed, card) = shop.whatsapp, await held(shop)
    assert "(على واتساب)" in card.visible
    await reply(shop, card, "الخطوات في صفحة /help")
    assert ahmed.messages[-1].text == "الخطوات في صفحة /help"
    meta.fail(Late(131026))
    marks, _ = await reply(shop, card, "هنبعت بديل")
    assert marks == DELIVERED
    unknown = meta.status(meta.accepted[-1], "failed", 131026) | {"id": "wamid.X"}
    strays = [unknown | {"biz_opaque_callback_data": tag} for tag in ("", "x", "1.999.0.0")]
    assert await meta.deliver(statuses=strays) == 200
    await report_statuses(shop)
    assert marks == FAILED and replies.FAILED_LATER in in_thread(shop, card)

    meta.fail(Late(130429))
    marks, _ = await reply(shop, card, "بكرة")
    await report_statuses(shop)
    await shop.wait(seconds=2)
    assert marks == DELIVERED and ahmed.messages[-1].text == "بكرة"

    meta.outrun = True
    meta.fail(Late(131026))
    assert (await reply(shop, card, "أو بعده"))[0] == FAILED
    assert (await reply(shop, card, "", files=[("a.webp", "image/webp", webp())]))[0] == DELIVERED
    assert ahmed.messages[-1].file.startswith(b"\xff\xd8")


async def test_what_fails_for_payment_goes_in_order_once_the_owner_has_paid(shop):
    meta, (ahmed, card) = shop.whatsapp, await held(shop)
    before, meta.chaos = len(ahmed.messages), lambda _: Late(131042)
    marks, _ = await reply(shop, card, "واحد")
    await report_statuses(shop)
    await shop.in_slack(mistake := shop.slack.reply(card, "غلط"))
    await report_statuses(shop)
    await shop.in_slack(shop.slack.delete(mistake))
    await shop.wait(minutes=10)
    assert marks == FAILED and "Payment methods" in shop.cards[-1].visible
    await report_statuses(shop)
    meta.outrun = True
    await reply(shop, card, "اتنين")
    assert in_thread(shop, card).count(replies.STALLED) == 3

    meta.outrun, meta.chaos = False, lambda _: None
    await shop.wait(minutes=10)
    await report_statuses(shop)
    assert [each.text for each in ahmed.messages[before:]] == ["واحد", "اتنين"]
    assert marks == DELIVERED and in_thread(shop, card).count(replies.STALL_OVER) == 2


async def test_a_notice_whose_template_fails_late_waits_for_her_unless_she_stops_it(shop):
    meta, ahmed = shop.whatsapp, shop.on_whatsapp(AHMED)
    await ahmed.says("مساعدة")
    await shop.wait(hours=25)
    meta.fail(Late(132015))
    await move(shop, ahmed, "1025", "shipped")
    await report_statuses(shop)
    (news,) = await ahmed.presses(ahmed.messages[-1], "show_waiting")
    assert "BST-1" in news.text

    await shop.wait(hours=24)
    meta.fail(132015)
    await move(shop, ahmed, "1025", "out_for_delivery")
    assert ahmed.messages[-1].template == "hader_waiting"
    (stopped,) = await ahmed.says("إيقاف")
    assert "«تشغيل»" in stopped.text and "BST-1" not in stopped.text


async def test_a_stop_drops_a_notice_that_waits_for_the_owner_to_pay(shop):
    meta, ahmed = shop.whatsapp, shop.on_whatsapp(AHMED)
    await ahmed.says("مساعدة")
    meta.fail(Late(131042))
    await move(shop, ahmed, "1025", "shipped")
    await report_statuses(shop)
    (stopped,) = await ahmed.says("إيقاف")

    await shop.wait(minutes=10)

    assert ahmed.messages[-1] == stopped


async def test_a_stop_outlives_erasure_until_she_starts_again(shop):
    ahmed = shop.on_whatsapp(AHMED)
    await ahmed.says("إيقاف")
    (question,) = await ahmed.says("مسح بياناتي")
    await ahmed.presses(question, "confirm")
    (answer,) = await ahmed.says("مساعدة")

    await move(shop, ahmed, "1025", "shipped")
    assert ahmed.messages[-1] == answer

    await ahmed.says("تشغيل")
    await move(shop, ahmed, "1025", "delivered")
    assert "اتسلّم" in ahmed.messages[-1].text


async def test_a_status_settles_an_unknown_outcome_and_silence_gets_one_repeat(shop, monkeypatch):
    meta, (ahmed, card) = shop.whatsapp, await held(shop)
    before = len(ahmed.messages)
    meta.outrun = True
    meta.fail("drop_after")
    assert (await reply(shop, card, "واحد"))[0] == DELIVERED
    meta.fail("drop_before")
    assert (await reply(shop, card, "اتنين"))[0] == DELIVERED

    meta.outrun = False
    meta.fail("drop_before", "drop_after")
    marks, _ = await reply(shop, card, "تلاتة")
    assert marks == FAILED
    await report_statuses(shop)
    assert marks == DELIVERED

    monkeypatch.setattr(WhatsAppChannel, "status_seconds", 600)
    meta.fail("drop_after")
    await shop.slack.deliver(shop.slack.reply(card, "أربعة"))
    await eventually(lambda: shop.rows("SELECT 1 FROM outbox WHERE cause > '' AND outcome IS NULL"))
    await meta.report()
    await shop.execute("UPDATE leases SET free_at = 0 WHERE queue = 'outbox'")
    await shop.idle()
    assert [each.text for each in ahmed.messages[before:]] == ["واحد", "اتنين", "تلاتة", "أربعة"]


async def test_staffs_late_replies_wait_behind_one_template_until_she_answers(shop):
    ahmed = shop.on_whatsapp(AHMED)
    await ahmed.says("موظف")
    await shop.wait(hours=25)
    await press(shop, card := shop.cards[0], "take_over")
    assert len(ahmed.messages) == 1

    marks, (line,) = await reply(shop, card, "آسفين على التأخير")
    assert not marks and line.visible == replies.WAITING
    await shop.in_slack(mistake := shop.slack.reply(card, "غلط"))
    await shop.in_slack(shop.slack.delete(mistake))
    await reply(shop, card, "هنبعت بديل")
    (knock,) = ahmed.messages[1:]
    assert knock.template == "hader_waiting"

    heard = await ahmed.presses(knock, "show_waiting")
    assert [each.text for each in heard] == ["آسفين على التأخير", "هنبعت بديل"]
    assert marks == DELIVERED and replies.WAIT_OVER in in_thread(shop, card)

    await shop.wait(hours=25)
    await shop.whatsapp.review("hader_waiting", status="PAUSED")
    await reply(shop, card, "وصل؟")
    assert replies.NOT_KNOCKED in in_thread(shop, card)
    await press(shop, card, "close")
    await shop.wait(minutes=1)
    assert len(ahmed.messages) == 4  # neither the bot's return nor a rating is worth a template
    assert not any(each.failure for each in shop.whatsapp.accepted)


async def test_metas_word_on_the_window_overrules_ours(shop):
    meta, (ahmed, card) = shop.whatsapp, await held(shop)
    for fault in (131047, Late(131047)):
        meta.fail(fault)
        marks, _ = await reply(shop, card, "هنبعت بديل")
        await report_statuses(shop)
        assert not marks and ahmed.messages[-1].template == "hader_waiting"
        await shop.wait(seconds=1)
        assert [each.text for each in await ahmed.says("أيوه")] == ["هنبعت بديل"]
        assert marks == DELIVERED


async def test_a_message_that_comes_days_late_gets_its_turn_but_opens_no_window(shop):
    her = shop.on_whatsapp(AHMED)
    shop.model.script(say("أهلاً بحضرتك"))
    (knock,) = await her.says("في حد؟", ago=3 * DAY)
    assert knock.template == "hader_waiting" and "delayed" in text_of(shop.model.requests[-1])
    (answer,) = await her.presses(knock, "show_waiting")
    assert answer.text.startswith("أهلاً بحضرتك")


async def test_what_she_did_not_ask_for_goes_as_a_template_once_the_window_has_closed(shop):
    meta, ahmed = shop.whatsapp, shop.on_whatsapp(AHMED)
    used = await ahmed.uses("set_reminder", text="الأوردر\nوالمقاس", at="2026-12-22T15:00")
    assert used.error is None
    await move(shop, ahmed, "1025", "shipped")
    assert not ahmed.messages[-1].template and "«إيقاف»" in ahmed.messages[-1].text
    await shop.wait(hours=25)
    assert ahmed.messages[-1].template == "hader_reminder"
    assert "الأوردر" in ahmed.messages[-1].text

    await move(shop, ahmed, "1025", "out_for_delivery")
    news = ahmed.messages[-1]
    assert news.template == "hader_order_news" and "جنبك. · رقم التتبع" in news.text
    mailing = await shop.staff_use("message_customers", text="الشحن متأخر", order_ids=["1025"])
    await press(shop, mailing.sent[-1], "confirm")
    assert ahmed.messages[-1].template == "hader_request_news"
    assert "الشحن متأخر" in ahmed.messages[-1].text
    await meta.deliver(statuses=[meta.status(ahmed.messages[-1], "failed", 131026)])
    await shop.idle()
    assert "طلعت موصلتش" in shop.cards[-1].visible

    await move(shop, ahmed, "1025", "new")
    assert ahmed.messages[-1].template == "hader_confirm_order"
    (thanks,) = await ahmed.presses(ahmed.messages[-1], "keep_order")
    assert thanks.text == notices.CONFIRMED.format(order="1025")
    await ahmed.presses(news, "stop")
    assert await shop.rows("SELECT stopped_news FROM accounts") == [(True,)]
    assert not any(each.failure for each in meta.accepted)


async def test_staff_hear_once_of_what_the_owner_must_fix_and_nothing_is_lost(
    stopped_world, monkeypatch
):
    monkeypatch.setattr(WhatsAppChannel, "status_seconds", 0.2)
    shop, meta = stopped_world, stopped_world.whatsapp
    meta.subscribed, meta.other_apps, meta.refuses_lookups = False, ["2"], True
    await shop.start(**meta.environment())
    await eventually(lambda: meta.subscribed)
    ahmed = shop.on_whatsapp(AHMED)
    meta.fail(190, 190, "drop_before")
    assert len(await ahmed.says("سلام")) == 1
    for _ in range(2):
        await meta.review("hader_order_news", category="MARKETING")
        await shop.idle()  # each alert has its own thread, so two at once may pass each other
        await meta.review("hader_reminder", status="REJECTED")
    await shop.wait(hours=25)
    token, marketing, refused = (card.visible for card in shop.cards)
    assert "WHATSAPP_TOKEN" in token and "إعلان" in marketing and "hader_reminder" in refused

    await move(shop, ahmed, "1025", "shipped")
    await shop.wait(hours=25)
    await move(shop, ahmed, "1025", "out_for_delivery")
    assert [each.template for each in ahmed.messages[1:]] == ["hader_waiting"] * 2
    (fresh,) = await ahmed.presses(ahmed.messages[-1], "show_waiting")
    assert "خرج مع المندوب" in fresh.text


async def test_a_products_photo_has_its_caption_and_its_return_has_a_template(shop):
    meta, her = shop.whatsapp, shop.on_whatsapp(AHMED)
    meta.outrun = True
    await her.says("سلام")
    (photo,) = (await her.uses("show_products", skus=["NW-123"])).sent
    assert (photo.type, photo.file[:2]) == ("image", b"\xff\xd8") and "جنيه" in photo.text
    assert photo.tag and photo.text.startswith("تمام")

    await shop.execute("UPDATE products SET stock = 0")
    ((sku,),) = await shop.rows("SELECT lasting_sku FROM products ORDER BY id LIMIT 1")
    assert (await her.uses("notify_when_in_stock", sku=sku)).error is None
    await shop.wait(hours=25)
    edit = await shop.staff_use("update_product", sku=sku, stock=3)
    await press(shop, edit.sent[-1], "confirm")
    await shop.wait(minutes=5)
    assert her.messages[-1].template == "hader_back_in_stock"
