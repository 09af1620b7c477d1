import asyncio
import traceback

import pytest

from adapters.telegram import api
from adapters.telegram import channel as channel_module
from core.mailbox.channel import OutcomeUnknown, TryLater, Undeliverable
from core.mailbox.messages import Button, Outgoing
from core.mailbox.priority import Priority
from core.wording.commands import SHARE_CONTACT
from tests.standins.server import eventually
from tests.standins.telegram import CUSTOMER, Rejected

CHAT = str(CUSTOMER)
BUTTONS = (Button("أيوه", "confirm", "x" * 53), Button("لأ", "dismiss"))
PRIVATE = Outgoing("**عنوانك** سر", markdown=True)


@pytest.fixture(autouse=True)
def question(fake):
    """A bot can write only to someone who wrote first."""
    return fake.text("أهلا")["message"]["message_id"]


@pytest.fixture
async def channel(connect):
    return (await connect()).channel


async def send(channel, message, address=CHAT):
    return [await channel.send(address, part) for part in channel.split(message)]


def assert_safe_to_log(error, token):
    while error:
        shown = repr(error) + "".join(traceback.format_exception(error))
        assert token not in shown
        assert "سر" not in shown
        error = error.__context__


@pytest.mark.parametrize(
    "text",
    ["ك" * 4097, "👨‍👩‍👧" * 600, "جملة كاملة. " * 400],
    ids=["letters", "emoji", "sentences"],
)
async def test_a_long_reply_opens_with_the_question_and_ends_with_the_buttons(
    channel, fake, question, text
):
    sent = await send(channel, Outgoing(text, reply_to=str(question), buttons=BUTTONS))
    first, last = fake.messages[CUSTOMER]
    assert first.text + last.text == text
    assert (first.reply_to, last.reply_to) == (question, None)
    assert (first.buttons, last.buttons) == ({}, {"أيوه": f"confirm:{'x' * 53}", "لأ": "dismiss:"})
    assert [(s.address, s.message_id) for s in sent] == [(CHAT, str(m.id)) for m in (first, last)]


async def test_a_reply_to_a_deleted_question_still_arrives(channel, fake):
    await send(channel, Outgoing("تمام", reply_to="999"))
    assert fake.texts() == ["تمام"]


async def test_links_get_no_preview(channel, fake):
    await send(channel, Outgoing("https://shop.example"))
    assert fake.calls[-1].params["link_preview_options"] == {"is_disabled": True}


async def test_the_contact_button_is_shown_and_hidden(channel, fake):
    await send(channel, Outgoing("رقمك؟", contact_button="show"))
    await send(channel, Outgoing("شكرا", contact_button="hide"))
    shown, hidden = fake.messages[CUSTOMER]
    assert shown.markup["keyboard"] == [[{"text": SHARE_CONTACT, "request_contact": True}]]
    assert hidden.markup == {"remove_keyboard": True}


async def test_refused_styles_do_not_lose_the_reply(channel, fake, caplog):
    fake.fail("sendMessage", Rejected(400, 'Bad Request: can\'t parse entities near "سر"'))
    await send(channel, PRIVATE)
    assert fake.texts() == ["عنوانك سر"]
    assert "سر" not in caplog.text


@pytest.mark.parametrize(
    ("fault", "outcome", "delivered"),
    [
        (429, TryLater, 0),
        (500, TryLater, 0),
        (502, TryLater, 0),
        (503, TryLater, 0),
        (504, OutcomeUnknown, 0),
        ("504_after", OutcomeUnknown, 1),
        (401, TryLater, 0),
        (403, Undeliverable, 0),
        (200, OutcomeUnknown, 0),
        ("drop_before", OutcomeUnknown, 0),
        ("drop_after", OutcomeUnknown, 1),
    ],
)
async def test_a_failure_is_sorted_and_never_retried(channel, fake, fault, outcome, delivered):
    fake.fail("sendMessage", fault)
    with pytest.raises(outcome) as caught:
        await send(channel, PRIVATE)
    assert (len(fake.calls), len(fake.texts())) == (1, delivered)
    assert_safe_to_log(caught.value, fake.token)


async def test_a_send_that_times_out_has_an_unknown_outcome(channel, fake, monkeypatch):
    monkeypatch.setattr(api, "ANSWER_SECONDS", 0.1)
    fake.fail("sendMessage", "hang_after")
    with pytest.raises(OutcomeUnknown):
        await send(channel, PRIVATE)


async def test_a_chat_that_does_not_exist_is_undeliverable(channel):
    with pytest.raises(Undeliverable, match="chat not found"):
        await send(channel, PRIVATE, "42")


async def test_a_request_that_never_left_can_be_tried_later(connect, fake, closed_url):
    for api_url in closed_url, "no-scheme":
        with pytest.raises(TryLater) as caught:
            await send((await connect(api_url=api_url)).channel, PRIVATE)
        assert_safe_to_log(caught.value, fake.token)


async def test_a_long_wait_for_one_chat_does_not_stall_another(channel, fake):
    fake.text("أهلا", user=42)
    fake.retry_after = 3600
    fake.fail("sendMessage", 429)
    with pytest.raises(TryLater) as caught:
        await send(channel, PRIVATE)
    await channel.ready("42", Priority.URGENT, probe=False)
    await send(channel, Outgoing("تمام"), "42")
    assert (caught.value.seconds, fake.texts(42)) == (3600, ["تمام"])


async def test_a_chat_waits_after_a_burst_in_any_topic_and_others_go_on(connect, monkeypatch):
    monkeypatch.setattr(channel_module, "CHAT_SENDS_PER_SECOND", 0.001)
    channel = (await connect()).channel
    for topic in range(channel_module.CHAT_BURST):
        await channel.ready(f"{CHAT}:{topic}", Priority.URGENT, probe=False)
    held = asyncio.create_task(channel.ready(CHAT, Priority.URGENT, probe=False))
    for other in "42", "43":
        await channel.ready(other, Priority.URGENT, probe=False)
    assert held.cancel()


async def test_all_chats_share_the_overall_rate(connect):
    channel = (await connect(sends_per_second=0.001)).channel
    await channel.ready("42", Priority.URGENT, probe=False)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(channel.ready("43", Priority.URGENT, probe=False), 0.02)


@pytest.mark.parametrize("fault", [403, 502, 504, "drop_after"])
async def test_a_probe_that_is_not_answered_means_try_later(channel, fake, fault):
    fake.fail("getMe", fault)
    with pytest.raises(TryLater):
        await channel.ready(CHAT, Priority.URGENT, probe=True)
    await channel.ready(CHAT, Priority.URGENT, probe=True)


async def test_a_rewrite_replaces_text_and_buttons_and_can_be_repeated(channel, fake):
    [sent] = await send(channel, Outgoing("متأكد؟", buttons=BUTTONS))
    for _ in range(2):
        await channel.rewrite(CHAT, sent.message_id, Outgoing("**اتلغى**", markdown=True))
    [message] = fake.messages[CUSTOMER]
    assert (message.text, message.buttons, len(message.entities)) == ("اتلغى", {}, 1)


async def test_a_deleted_message_can_never_be_rewritten(channel):
    with pytest.raises(Undeliverable):
        await channel.rewrite(CHAT, "999", Outgoing("اتلغى"))


async def test_typing_repeats_through_failures_and_never_holds_a_reply(channel, fake, monkeypatch):
    monkeypatch.setattr(channel_module, "TYPING_SECONDS", 0)
    fake.fail("sendChatAction", None, 500, "drop_before", "hang_before")
    typing = asyncio.create_task(channel.show_working(CHAT, None))
    await eventually(lambda: len(fake.calls) == 4)
    await channel.ready(CHAT, Priority.URGENT, probe=False)
    await send(channel, Outgoing("تمام"))
    assert fake.calls[0].status == 200
    assert typing.cancel()


async def test_a_crowd_is_shown_typing_a_few_at_a_time(channel, fake):
    fake.fail("sendChatAction", *["hang_before"] * 30)
    crowd = [asyncio.create_task(channel.show_working(CHAT, None)) for _ in range(30)]
    await eventually(lambda: len(fake.calls) >= 10)

    await send(channel, Outgoing("تمام"))

    assert [call.method for call in fake.calls] == ["sendChatAction"] * 10 + ["sendMessage"]
    assert all(typing.cancel() for typing in crowd)
