"""What becomes of each field of a Telegram message. The Arabic is model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from telegram import Update

from adapters.telegram.updates import translate
from core.mailbox.messages import MAP, Citation, Kind
from tests.adapters.telegram.test_spec import Spec
from tests.standins.telegram import BOT, CUSTOMER, FakeTelegram

LINK = "https://shop.example/vase"
PLACE = {"latitude": 30.04, "longitude": 31.23}
CHANNEL = {"id": -100, "type": "channel", "title": "عروض نور", "username": "nour"}
POST = {"type": "channel", "date": 1, "chat": CHANNEL, "message_id": 7}
STORY = {"chat": CHANNEL, "id": 1}


def file(reference, **fields):
    return {"file_id": reference, "file_unique_id": reference, **fields}


def clip(reference):
    return file(reference, width=90, height=90, duration=3)


def style(kind, offset, length, **fields):
    return {"type": kind, "offset": offset, "length": length, **fields}


def earlier(sender=BOT, **content):
    chat = {"id": CUSTOMER, "type": "private"}
    return {"message_id": 1, "date": 1, "chat": chat, "from": sender, **content}


def heard(**content):
    update = Update.de_json(FakeTelegram().message(**content))
    return translate(update, str(BOT["id"]), BOT["username"])


PHOTO = [file("the-photo", width=90, height=90)]
CHECKLIST = {"title": "طلباتي", "tasks": [{"id": 1, "text": "فازة"}, {"id": 2, "text": "شمعة"}]}
POLL = {
    "id": "1", "question": "أنهي لون؟", "total_voter_count": 0, "is_closed": False,
    "is_anonymous": True, "type": "regular", "allows_multiple_answers": False,
    "allows_revoting": False, "members_only": False, "description": "للصالون",
    "options": [
        {"persistent_id": "a", "text": "أبيض", "voter_count": 0, "media": {"photo": PHOTO}},
        {"persistent_id": "b", "text": "أسود", "voter_count": 0},
    ],
}  # fmt: skip
THIS = {"text": "عايزة ده"}
RICH = [
    {"type": "paragraph", "text": {"type": "url", "text": "هنا", "url": LINK}},
    {"type": "collage", "blocks": [{"type": "photo", "photo": PHOTO}]},
    {"type": "map", "location": PLACE, "zoom": 13, "width": 9, "height": 9},
]
STICKER = file("s", type="regular", width=9, height=9, is_animated=False, is_video=False)
CARD = {"phone_number": "01000000002", "first_name": "سلمى"}
VCARD = "BEGIN:VCARD\r\nTEL;CELL:01000000003\r\nitem1.ADR;HOME:;;9 ش النيل;أسوان\r\nEND:VCARD"
BILL = {"start_parameter": "", "currency": "EGP", "total_amount": 1}
DRAW = {"winners_selection_date": 1, "winner_count": 1}

# For each field that the sender sees: its value, what then reaches the core, and what it needs.
SEEN = {
    "text": ("أهلا", ["أهلا"], {}),
    "entities": (
        [style("text_link", 3, 3, url=LINK), style("strikethrough", 7, 3), style("bold", 11, 3)],
        [f"😍 هنا ({LINK}) ~~500~~ 400"],
        {"text": "😍 هنا 500 400"},
    ),
    "link_preview_options": ({"url": LINK}, [LINK], THIS),
    "caption": ("الفازة مكسورة", ["الفازة مكسورة"], {"video": clip("v")}),
    "caption_entities": (
        [style("text_link", 0, 3, url=LINK)], [f"هنا ({LINK})"], {"photo": PHOTO, "caption": "هنا"}
    ),
    "rich_message": ({"blocks": RICH}, [f"هنا ({LINK})", "the-photo", f"{MAP}30.04,31.23"], {}),
    "reply_markup": ({"inline_keyboard": [[{"text": "اطلب", "url": LINK}]]}, [LINK], THIS),
    "forward_origin": (POST, ["forward", "عروض نور (t.me/nour/7)"], THIS),
    "reply_to_message": (earlier(text="الفازة بـ 400"), ["الفازة بـ 400"], THIS),
    "external_reply": ({"origin": POST, "photo": PHOTO}, ["عروض نور", "the-photo"], THIS),
    "quote": ({"text": "خصم", "position": 0}, ["خصم"], THIS | {"external_reply": {"origin": POST}}),
    "reply_to_story": (STORY, ["(ستوري) عروض نور"], THIS),
    "reply_to_checklist_task_id": (
        2, ["text='شمعة'"], THIS | {"reply_to_message": earlier(checklist=CHECKLIST)}
    ),
    "reply_to_poll_option_id": (
        "b", ["(صورة) أسود'"], THIS | {"reply_to_message": earlier(poll=POLL)}
    ),
    "media_group_id": ("7", ["in_album=True"], {"photo": PHOTO}),
    "photo": (PHOTO, ["'image', reference='the-photo'"], {}),
    "live_photo": (clip("motion") | {"photo": PHOTO}, ["the-photo"], {}),
    "voice": (file("the-voice", duration=3), ["'voice', reference='the-voice'"], {}),
    "audio": (file("the-song", duration=3), ["'voice', reference='the-song'"], {}),
    "document": (file("d", file_name="فاتورة.pdf", file_size=9), ["فاتورة.pdf", "size=9"], {}),
    "video": (clip("the-video"), ["'document', reference='the-video'"], {}),
    "video_note": (file("the-circle", length=9, duration=3), ["the-circle"], {}),
    "animation": (clip("the-gif"), ["the-gif"], {}),
    "paid_media": (
        {"star_count": 1, "paid_media": [{"type": "photo", "photo": PHOTO}]}, ["the-photo"], {}
    ),
    "sticker": (STICKER | {"emoji": "😡"}, ["(ستيكر) 😡"], {}),
    "story": (STORY, ["forward", "عروض نور"], {}),
    "checklist": (CHECKLIST, ["طلباتي", "☐ شمعة"], {}),
    "poll": (POLL, ["أنهي لون؟", "للصالون", "• أسود", "the-photo"], {}),
    "contact": (
        CARD | {"vcard": VCARD}, ["سلمى", "01000000002", "01000000003", "9 ش النيل أسوان"], {}
    ),
    "location": (PLACE, ["30.04,31.23"], {}),
    "venue": (
        {"location": PLACE, "title": "المول", "address": "مدينة نصر"},
        ["المول، مدينة نصر"],
        {"location": PLACE},
    ),
    "dice": ({"emoji": "🎲", "value": 3}, ["🎲 3"], {}),
    "game": ({"title": "سباق", "description": "عربيات", "photo": PHOTO}, ["سباق", "عربيات"], {}),
    "invoice": (BILL | {"title": "فازة", "description": "بيضا"}, ["فازة", "بيضا"], {}),
    "giveaway": (DRAW | {"chats": [CHANNEL], "prize_description": "روج"}, ["روج"], {}),
    "giveaway_winners": (
        DRAW | {"chat": CHANNEL, "giveaway_message_id": 1, "winners": [BOT]}, ["(مسابقة)"], {}
    ),
}  # fmt: skip

NOT_PASSED_ON = {
    "says who wrote it and where, or whether a contact is their own": """
        message_id message_thread_id is_topic_message from chat via_bot
    """,
    "changes how it looks or when it came, and not what it says": """
        date edit_date effect_id has_media_spoiler has_protected_content is_from_offline
        show_caption_above_media paid_star_count
    """,
    "belongs to a group, a channel, a Business chat or a guest bot, whose words are never read": """
        author_signature business_connection_id direct_messages_topic guest_bot_caller_chat
        guest_bot_caller_user guest_query_id is_automatic_forward is_paid_post sender_boost_count
        sender_business_bot sender_chat sender_tag suggested_post_info
    """,
    "answers a request that this bot never makes": """
        chat_shared connected_website managed_bot_created passport_data refunded_payment
        successful_payment users_shared web_app_data write_access_allowed
    """,
    "is Telegram's own notice, which no person wrote": """
        boost_added channel_chat_created chat_background_set chat_owner_changed chat_owner_left
        checklist_tasks_added checklist_tasks_done delete_chat_photo direct_message_price_changed
        forum_topic_closed forum_topic_created forum_topic_edited forum_topic_reopened
        general_forum_topic_hidden general_forum_topic_unhidden gift gift_upgrade_sent
        giveaway_completed giveaway_created group_chat_created left_chat_member
        message_auto_delete_timer_changed migrate_from_chat_id migrate_to_chat_id new_chat_members
        new_chat_photo new_chat_title paid_message_price_changed pinned_message poll_option_added
        poll_option_deleted proximity_alert_triggered suggested_post_approval_failed
        suggested_post_approved suggested_post_declined suggested_post_paid suggested_post_refunded
        supergroup_chat_created unique_gift video_chat_ended video_chat_participants_invited
        video_chat_scheduled video_chat_started
    """,
}


def test_every_field_in_the_spec_has_one_decision_and_a_true_example(outside_data):
    spec = Spec(outside_data / "specs" / "telegram-bot-api.json")
    decided = [*SEEN, *" ".join(NOT_PASSED_ON.values()).split()]

    assert sorted(decided) == sorted(field["name"] for field in spec.types["Message"]["fields"])
    for name, (value, _, others) in SEEN.items():
        assert spec.is_a(earlier(**others, **{name: value}), "Message"), name


@pytest.mark.parametrize("name", SEEN)
def test_what_the_sender_sees_reaches_the_core(name):
    value, expected, others = SEEN[name]
    with_it, without_it = repr(heard(**others, **{name: value})), repr(heard(**others))
    assert all(each in with_it for each in expected), with_it
    assert not all(each in without_it for each in expected)


def test_a_reply_says_whose_message_it_answers_whatever_they_are_called():
    herself = {"id": CUSTOMER, "is_bot": False, "first_name": "Hader"}
    for original, whose in [
        (earlier(text="خصم"), "store"),
        (earlier(herself, text="خصم"), "sender"),
        (earlier(herself, text="خصم", forward_origin=POST), "other"),
    ]:
        (citation,) = heard(text="ده", reply_to_message=original).citations
        assert (citation.text, citation.whose) == ("خصم", whose)


def test_a_forward_has_no_words_of_the_sender_s_and_is_never_a_command():
    origin = {"type": "hidden_user", "date": 1, "sender_user_name": "سلمى"}
    incoming = heard(text="/forget", forward_origin=origin)
    assert (incoming.kind, incoming.text) == (Kind.TEXT, "")
    assert incoming.citations == (Citation("forward", "سلمى", "/forget"),)


def test_a_forward_of_something_newer_than_the_spec_is_not_passed_over():
    assert heard(hologram={}, forward_origin=POST).kind == Kind.UNREADABLE


def test_the_start_of_a_topic_is_not_what_a_message_replies_to():
    start = earlier(forum_topic_created={"name": "أوردر", "icon_color": 1})
    assert heard(text="أهلا", topic=1, reply_to_message=start).citations == ()


def test_what_telegram_gives_twice_comes_once():
    assert len(heard(animation=clip("gif"), document=file("gif")).attachments) == 1
    assert heard(text="shop.example/vase", link_preview_options={"url": LINK}).text.count("/") == 1


@given(st.text(min_size=1), st.text(min_size=1))
def test_a_hidden_link_follows_its_words(words, rest):
    length = len(words.encode("utf-16-le")) // 2
    incoming = heard(text=f".{words}{rest}", entities=[style("text_link", 1, length, url=LINK)])
    assert incoming.text == f".{words} ({LINK}){rest}"
