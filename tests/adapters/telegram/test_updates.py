import pytest

from core.mailbox.messages import Attachment, Audience, Incoming, Kind, Outgoing, Sender
from tests.standins.telegram import BOT, CUSTOMER, GROUP, BotMessage

FILE = {"file_id": "f", "file_unique_id": "u"}
PHOTO = [FILE | {"width": 90, "height": 90}]
VIDEO = FILE | {"width": 90, "height": 90, "duration": 3}
PLACE = {"latitude": 30.04, "longitude": 31.23}
FORWARDED = {"type": "hidden_user", "date": 1, "sender_user_name": "منى"}
BOTS_MESSAGE = {
    "message_id": 1,
    "date": 1,
    "chat": {"id": GROUP, "type": "supergroup"},
    "from": BOT,
}


@pytest.fixture
def receive(hooked, fake, inbox):
    async def receive(update):
        inbox.clear()
        assert await fake.deliver(update) == 200
        return inbox[0] if inbox else None

    return receive


async def test_private_text_is_a_customers_message(fake, receive):
    update = fake.text("الأوردر 1024 فين؟")
    assert await receive(update) == Incoming(
        channel="telegram",
        address=str(CUSTOMER),
        key=f"{BOT['id']}:{update['update_id']}",
        audience=Audience.CUSTOMER,
        sender=Sender(str(CUSTOMER), "منى علي"),
        text="الأوردر 1024 فين؟",
        message_id=str(update["message"]["message_id"]),
    )


async def test_a_topic_is_its_own_conversation_and_is_answered_there(fake, receive, hooked):
    address = (await receive(fake.text("أهلا", topic=7))).address
    await hooked.channel.send(address, *hooked.channel.split(Outgoing("أهلا بيك")))
    assert address != str(CUSTOMER)
    assert fake.messages[CUSTOMER][0].topic == 7


async def test_a_chain_of_replies_is_not_a_topic(fake, receive):
    assert (await receive(fake.text("أهلا", message_thread_id=7))).address == str(CUSTOMER)


@pytest.mark.parametrize(
    ("text", "action", "value"),
    [
        ("/start", "start", ""),
        ("/Help@hader_test_bot", "help", ""),
        ("/human أ\nب", "human", "أ\nب"),
    ],
)
async def test_a_command_has_a_bare_name_and_the_rest(fake, receive, text, action, value):
    incoming = await receive(fake.text(text))
    assert (incoming.kind, incoming.action, incoming.value) == (Kind.COMMAND, action, value)


@pytest.mark.parametrize("text", ["/", "/1024", "/الأوردر فين", "/a/b"])
async def test_other_text_that_starts_with_a_slash_is_text(fake, receive, text):
    assert (await receive(fake.text(text))).kind is Kind.TEXT


async def test_an_edit_corrects_the_message_it_names(fake, receive):
    update = fake.text("1024")
    first, edit = await receive(update), await receive(fake.edit(update, "1025"))
    assert (edit.kind, edit.text, edit.message_id) == (Kind.EDIT, "1025", first.message_id)
    assert edit.key != first.key


@pytest.mark.parametrize("phone", ["201000000001", "+201000000001"])
async def test_ones_own_contact_gives_an_international_phone(fake, receive, phone):
    incoming = await receive(fake.contact(phone))
    assert (incoming.kind, incoming.value) == (Kind.CONTACT, "+201000000001")


async def test_any_other_contact_proves_nothing(fake, receive):
    for update in (
        fake.contact("201000000002", owner=42),
        fake.contact("201000000002", forward_origin=FORWARDED),
        fake.contact("201000000002", via_bot=BOT),
        fake.message(contact={"phone_number": "201000000002", "first_name": "منى"}),
    ):
        incoming = await receive(update)
        assert (incoming.kind, incoming.value) == (Kind.FOREIGN_CONTACT, "")


@pytest.mark.parametrize(("data", "value"), [("confirm:a:1", "a:1"), ("confirm", "")])
async def test_a_press_names_its_action_value_and_message(fake, receive, data, value):
    press = await receive(fake.press(BotMessage(CUSTOMER, 9, "متأكد؟"), data))
    assert (press.kind, press.action, press.value) == (Kind.PRESS, "confirm", value)
    assert (press.message_id, press.sender.id) == ("9", str(CUSTOMER))


async def test_a_press_on_a_message_that_is_no_longer_accessible_still_counts(fake, receive):
    update = fake.press(BotMessage(CUSTOMER, 9, "متأكد؟"), "confirm:1")
    chat = {"id": CUSTOMER, "type": "private"}
    update["callback_query"]["message"] = {"chat": chat, "message_id": 9, "date": 0}
    assert (await receive(update)).kind is Kind.PRESS


async def test_a_rich_message_is_read_as_text(fake, receive):
    order = {"type": "paragraph", "text": ["الأوردر ", {"type": "bold", "text": "1024"}]}
    item = {"label": "•", "blocks": [{"type": "paragraph", "text": "فين؟"}]}
    update = fake.message(rich_message={"blocks": [order, {"type": "list", "items": [item]}]})
    assert (await receive(update)).text == "الأوردر 1024\n• فين؟"


@pytest.mark.parametrize(
    ("content", "kind", "name"),
    [
        ({"photo": PHOTO}, "image", "photo.jpg"),
        ({"voice": FILE | {"duration": 3}}, "voice", "voice.ogg"),
        ({"audio": FILE | {"duration": 3, "file_name": "a.m4a"}}, "voice", "a.m4a"),
        ({"document": FILE | {"file_name": "a.png", "mime_type": "image/png"}}, "image", "a.png"),
        ({"document": FILE | {"file_name": "a.ogg", "mime_type": "audio/ogg"}}, "voice", "a.ogg"),
        ({"document": FILE | {"mime_type": "application/pdf"}}, "document", ""),
        ({"document": FILE}, "document", ""),
    ],
)
async def test_a_file_is_attached_to_its_caption(fake, receive, content, kind, name):
    incoming = await receive(fake.message(caption="/ده المقاس", **content))
    assert (incoming.kind, incoming.text) == (Kind.TEXT, "/ده المقاس")
    assert incoming.attachments == (Attachment(kind, "f", name),)
    assert not fake.calls_to("getFile")


@pytest.mark.parametrize(("heights", "chosen"), [([90, 2560, 1280, 800], 1280), ([320, 90], 320)])
async def test_a_photo_is_taken_at_the_first_size_that_is_enough(fake, receive, heights, chosen):
    sizes = [FILE | {"file_id": str(h), "width": h // 2, "height": h} for h in heights]
    [photo] = (await receive(fake.message(photo=sizes))).attachments
    assert photo.reference == str(chosen)


async def test_a_photo_of_an_album_says_so(fake, receive):
    incoming = await receive(fake.photo(b"photo", album="7"))
    assert (incoming.text, incoming.attachments[0].in_album) == ("", True)


async def test_a_location_has_its_coordinates_and_a_venue_its_name_too(fake, receive):
    venue = {"location": PLACE, "title": "سيتي ستارز", "address": "مدينة نصر"}
    for extra, name in ({}, ""), ({"venue": venue}, "سيتي ستارز، مدينة نصر"):
        incoming = await receive(fake.location(30.04, 31.23, **extra))
        assert (incoming.kind, incoming.text) == (Kind.LOCATION, name)
        assert incoming.value == "30.04,31.23"


@pytest.mark.parametrize(
    "content",
    [
        {"video": VIDEO, "caption": "ده المقاس"},
        {"animation": VIDEO, "document": FILE | {"mime_type": "image/gif"}},
        {"rich_message": {"blocks": [{"type": "photo", "photo": PHOTO}]}},
    ],
)
async def test_other_media_is_one_file_with_its_caption(fake, receive, content):
    incoming = await receive(fake.message(**content))
    assert (incoming.kind, incoming.text) == (Kind.TEXT, content.get("caption", ""))
    assert len(incoming.attachments) == 1


async def test_a_command_for_the_bot_in_a_group_is_public_and_loses_its_text(fake, receive):
    incoming = await receive(fake.group_text("/help@hader_test_bot الأوردر 1024"))
    assert (incoming.kind, incoming.text, incoming.address) == (Kind.PUBLIC, "", str(GROUP))


async def test_a_mention_in_a_group_arrives_only_without_privacy_mode(fake, receive, inbox):
    mention = fake.group_text("@Hader_Test_Bot الأوردر 1024 فين")
    assert (await fake.deliver(mention), inbox) == (None, [])
    fake.privacy_mode = False
    incoming = await receive(mention)
    assert (incoming.kind, incoming.text, incoming.address) == (Kind.PUBLIC, "", str(GROUP))


async def test_a_reply_to_the_bot_in_a_group_is_public(fake, receive):
    incoming = await receive(fake.group_text("فين؟", reply_to_message=BOTS_MESSAGE))
    assert incoming.kind is Kind.PUBLIC


async def test_the_rest_of_a_group_is_ignored(fake, receive):
    fake.privacy_mode = False
    for update in (
        fake.group_text("صباح الخير"),
        fake.group_text("/help@hader_test_bot2"),
        fake.edit(fake.group_text("أهلا"), "@hader_test_bot أهلا"),
        fake.contact("201000000001", chat=GROUP),
        fake.press(BotMessage(GROUP, 9, "متأكد؟"), "confirm:1", user=CUSTOMER),
    ):
        assert await receive(update) is None


async def test_what_no_person_said_is_acknowledged_and_ignored(fake, receive):
    for update in (
        fake.message(write_access_allowed={"from_request": True}),
        fake.text("أهلا", **{"from": BOT}),
        {"update_id": 1, "edited_message": fake.message(location=PLACE)["message"]},
        {"update_id": 2, "kind_from_the_future": {}},
    ):
        assert await receive(update) is None


@pytest.mark.parametrize("update", [{"update_id": 1, "message": {"text": "سر"}}, ["سر"], None])
async def test_an_unreadable_update_is_acknowledged_and_logged_bare(receive, caplog, update):
    assert await receive(update) is None
    assert "can't be read" in caplog.text
    assert "سر" not in caplog.text
