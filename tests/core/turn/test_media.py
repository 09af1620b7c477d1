import base64
import json
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from pillow_heif import from_pillow

from core.turn import photos
from core.wording import content, customer
from tests.standins.anthropic import say, text_of
from tests.standins.server import eventually
from tests.standins.speech import FakeTranscriber
from tests.world import AHMED


def picture(size=(64, 48), kind="JPEG", mode="RGB", **options):
    data = BytesIO()
    Image.new(mode, size).save(data, kind, **options)
    return data.getvalue()


def images_in(request):
    blocks = (block for message in request["messages"] for block in message["content"])
    sources = (block["source"] for block in blocks if block["type"] == "image")
    return [Image.open(BytesIO(base64.b64decode(source["data"]))) for source in sources]


def files_under(world, card):
    return [message.file for message in world.slack.answers(card) if message.file]


def test_a_photo_is_turned_upright_and_loses_its_metadata():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "Phone maker"

    small = Image.open(BytesIO(photos.as_small_jpeg(picture((4000, 3000), exif=exif))))

    assert small.size == (960, 1280) and not small.getexif()


@given(st.sampled_from(["JPEG", "PNG", "WEBP", "GIF"]), st.integers(0, 400), st.binary(max_size=8))
def test_a_damaged_picture_is_refused_or_comes_out_whole(kind, at, damage):
    data = picture(kind=kind)
    try:
        small = photos.as_small_jpeg(data[:at] + damage + data[at + len(damage) :])
    except photos.Unusable:
        small = picture()
    assert Image.open(BytesIO(small)).convert("RGB").width <= photos.LONGEST_SIDE


async def test_a_picture_reaches_the_model_scaled_down_and_later_drops_out(world):
    ahmed = await world.customer(AHMED)
    screenshot = picture((2560, 1440), "PNG", "RGBA")

    await ahmed.sends(world.telegram.document(screenshot, "a.png", "image/png", user=ahmed.id))
    for _ in range(6):
        await ahmed.says("وبعدين؟")

    first, second, *_, last = map(images_in, world.model.requests)
    assert [(image.format, image.size) for image in first] == [("JPEG", (1280, 720))]
    assert len(second) == 1 and last == []


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_an_iphone_s_photo_sent_as_a_file_is_seen(world):
    mona, heic = await world.customer(), BytesIO()
    from_pillow(Image.new("RGB", (64, 48), "red")).save(heic)

    for mime in ("image/heic", "application/octet-stream"):
        update = world.telegram.document(heic.getvalue(), "IMG_1.HEIC", mime, user=mona.id)
        assert [message.text for message in await mona.sends(update)] == ["تمام"]

    seen = images_in(world.model.requests[-1])
    assert [(image.format, image.size) for image in seen] == [("JPEG", (64, 48))] * 2
    assert seen[0].getpixel((9, 9)) == pytest.approx((255, 0, 0), abs=8)


async def test_a_video_s_caption_is_answered_and_it_is_fetched_when_staff_need_it(world):
    mona, telegram = await world.customer(AHMED), world.telegram
    world.model.script(say("آسفين جداً، من أنهي أوردر؟"))

    answer, excuse = await mona.sends(telegram.video(b"film", mona.id, caption="الفازة مكسورة"))

    assert text_of(world.model.requests[-1]).endswith("(ملف: IMG_1.mp4)\nالفازة مكسورة")
    assert answer.text == "آسفين جداً، من أنهي أوردر؟"
    assert excuse.text == customer.ATTACHMENT["unread"] and not telegram.calls_to("getFile")

    telegram.fail("download", 500)
    await mona.presses(excuse, "human")
    (card,) = world.cards
    await eventually(lambda: files_under(world, card))
    caption, video, *_ = world.slack.answers(card)
    assert "الفازة مكسورة" in caption.visible and video.file == b"film"
    assert AHMED not in caption.visible, "messages without a file are not copied with it"

    await mona.presses(excuse, "human")
    assert any(f"«{customer.PERSON_BUTTON}»" in each.visible for each in world.slack.answers(card))

    (promise,) = await mona.sends(telegram.video(b"more", mona.id))
    assert promise.text == customer.FILE_FOR_STAFF
    assert files_under(world, card) == [b"film", b"more"]
    assert await world.rows("select id from files") == []


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_staff_are_told_of_a_file_that_cannot_come_and_the_thread_goes_on(world, monkeypatch):
    monkeypatch.setattr("core.mailbox.fetching.MOST_FAILURES", 1)
    mona, telegram = await world.customer(AHMED), world.telegram
    await mona.says("/human")

    (excuse,) = await mona.sends(telegram.video(bytes(21 * 1024**2), mona.id, name="long.mp4"))
    telegram.fail("download", 500)
    await mona.sends(telegram.video(b"film", mona.id, name="lost.mp4"))
    await mona.says("وصلكم؟")
    await eventually(lambda: "وصلكم؟" in world.slack.posted[-1].visible)

    thread = [message.visible for message in world.slack.answers(world.cards[0])]
    assert excuse.text == customer.ATTACHMENT["too_large"]
    assert content.FILE_TOO_LARGE.format(name="long.mp4", most=20) in thread
    assert content.FILE_NOT_FETCHED.format(name="lost.mp4") in thread


async def test_an_edit_brings_a_photo_again_only_if_it_was_replaced(world):
    mona, telegram = await world.customer(), world.telegram
    first = telegram.photo(picture((30, 20)), mona.id, caption="1024")
    await mona.sends(first)

    await mona.sends(telegram.edit(first, "1025"))
    replaced = telegram.edit(first, "1025")
    replaced["edited_message"]["photo"] = telegram.photo(picture((40, 20)))["message"]["photo"]
    await mona.sends(replaced)

    shown = [[image.width for image in images_in(each)] for each in world.model.requests]
    assert shown == [[30], [30], [30, 40]]
    assert text_of(world.model.requests[1]).endswith("It now reads:</hader>\n1025")


async def test_an_album_is_one_turn(world):
    ahmed = await world.customer(AHMED)

    await ahmed.deliver(world.telegram.photo(picture(), ahmed.id, caption="فيه قطع", album="7"))
    sent = await ahmed.sends(world.telegram.photo(picture(), ahmed.id, album="7"))

    (request,) = world.model.requests
    assert len(sent) == 1 and len(images_in(request)) == 2 and "فيه قطع" in text_of(request)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_a_useless_file_gets_a_polite_line_and_breaks_nothing(world, monkeypatch):
    monkeypatch.setattr("core.mailbox.files.MOST_BYTES", 100_000)
    someone, telegram = await world.customer(), world.telegram
    cut, vast, heavy = picture((900, 900))[:700], picture((6000, 6000), "PNG", "1"), b"x" * 100_001
    telegram.fail("download", 500)
    for update, problem in [
        (telegram.photo(b"lost", someone.id), "broken"),
        (telegram.photo(cut, someone.id), "unseen"),
        (telegram.photo(vast, someone.id), "unseen"),
        (telegram.photo(heavy, someone.id), "too_large"),
        (telegram.document(b"MZ", "a.exe", "application/x-msdownload", user=someone.id), "unread"),
        (telegram.voice(b"OggS", someone.id), "unheard"),
    ]:
        (reply,) = await someone.sends(update)
        assert reply.text == customer.ATTACHMENT[problem] and "human:" in reply.buttons.values()
    assert not world.model.requests

    assert [message.text for message in await someone.says("طيب")] == ["تمام"]
    await someone.presses(reply, "human")
    assert files_under(world, world.cards[0]) == [b"lost", cut, vast, heavy, b"MZ", b"OggS"]


async def test_photos_and_places_pass_through_a_case_both_ways(world):
    ahmed, telegram = await world.customer(AHMED), world.telegram
    await ahmed.sends(telegram.photo(picture(), ahmed.id, caption="حوّلت الفلوس"))
    await ahmed.uses("hand_over_to_staff", reason="إيصال تحويل")
    (card,) = world.cards
    await world.in_slack(world.slack.press(card, "take_over"))

    await ahmed.sends(telegram.document(b"%PDF-1.7", "r.pdf", "application/pdf", user=ahmed.id))
    await ahmed.sends(telegram.location(30.0444, 31.2357, ahmed.id))
    pin = world.slack.posted[-1]
    back = world.slack.reply(
        card, "ده المقاس", files=[("size.png", "image/png", picture(kind="PNG"))]
    )
    await world.in_slack(back)

    receipt, pdf = files_under(world, card)
    assert (Image.open(BytesIO(receipt)).size, pdf) == ((64, 48), b"%PDF-1.7")
    assert '"url": "https://maps.google.com/?q=30.0444,31.2357"' in json.dumps(pin.blocks)
    words, photo = ahmed.messages[-2:]
    assert words.text == "ده المقاس" and Image.open(BytesIO(photo.file)).size == (64, 48)
    assert "white_check_mark" in back.message.reactions
    assert await world.rows("select paid from orders where key = '1025'") == [(False,)]


async def test_photos_from_before_and_after_follow_a_return(world):
    ahmed = await world.customer(AHMED)
    await ahmed.sends(world.telegram.photo(picture(), ahmed.id))
    confirmation = await ahmed.uses("request_return", order_id="1026", defective=True)
    await ahmed.presses(confirmation.sent[-1], "confirm")

    await ahmed.sends(world.telegram.photo(picture(), ahmed.id))

    assert len(files_under(world, world.cards[0])) == 2


async def test_a_voice_note_is_marked_as_heard_and_a_failure_asks_for_typing(stopped_world):
    world = stopped_world
    async with FakeTranscriber() as transcriber:
        await world.start(**transcriber.environment())
        ahmed = await world.customer(AHMED)
        transcriber.heard = "الأوردر 1024 فين"

        (answer,) = await ahmed.sends(world.telegram.voice(b"OggS" + bytes(40), ahmed.id))
        transcriber.fail(500)
        (excuse,) = await ahmed.sends(world.telegram.voice(b"OggS" + bytes(40), ahmed.id))

    (request,) = world.model.requests
    assert "may be misheard.</hader>\nالأوردر 1024 فين" in text_of(request)
    assert (answer.text, excuse.text) == ("تمام", customer.ATTACHMENT["unheard"])
