"""What the core may expect of any chat platform, each through its own strict stand-in."""

from collections.abc import Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass

import pytest
from aiohttp.test_utils import unused_port

from adapters.slack import Slack, SlackSettings
from adapters.telegram import Telegram, TelegramSettings
from adapters.whatsapp import WhatsApp
from core.mailbox.channel import OutcomeUnknown, TooLarge, TryLater, Undeliverable
from core.mailbox.messages import Button, File, Kind, Outgoing
from core.mailbox.priority import Priority
from tests.adapters.telegram.conftest import Host, Inbox
from tests.adapters.whatsapp.conftest import settings_for
from tests.standins.slack import BOT_TOKEN, SIGNING_SECRET, FakeSlack
from tests.standins.telegram import CUSTOMER, FakeTelegram
from tests.standins.whatsapp import MONA, FakeWhatsApp

PDF = b"%PDF-1.7 " + bytes(range(256))


@dataclass
class Chat:
    """One person's side of a platform."""

    adapter: Callable  # given the address of the platform's API
    url: str
    text: Callable
    document: Callable
    press: Callable  # the first button of the last message
    deliver: Callable  # says whether it was acknowledged
    shown: Callable  # the text and the file of each message
    fail: Callable
    throttle: object
    refusal: object


async def telegram(stack):
    fake = await stack.enter_async_context(FakeTelegram())
    messages = fake.messages[CUSTOMER]

    async def deliver(update, host):
        fake.webhook = {"secret_token": "secret"}
        return await fake.deliver(update, f"{host}/telegram") == 200

    return Chat(
        lambda url: Telegram(
            TelegramSettings(fake.token, url, 1000, "https://a.example", "secret")
        ),
        fake.url,
        fake.text,
        lambda: fake.document(PDF, "a.pdf", "application/pdf"),
        lambda: fake.press(messages[-1], next(iter(messages[-1].buttons.values()))),
        deliver,
        lambda: [(each.text, each.file) for each in messages],
        lambda fault: fake.fail("sendMessage", fault),
        429,
        403,
    )


async def slack(stack):
    fake = await stack.enter_async_context(FakeSlack())
    return Chat(
        lambda url: Slack(SlackSettings(BOT_TOKEN, url, SIGNING_SECRET)),
        fake.api_url,
        fake.dm,
        lambda: fake.dm("", files=[("a.pdf", "application/pdf", PDF)]),
        lambda: fake.press(fake.posted[-1], fake.posted[-1].actions[0]),
        lambda event, host: fake.deliver(event, f"{host}/slack/events"),
        lambda: [(each.visible, each.file) for each in fake.posted],
        lambda fault: fake.fail("chat.postMessage", fault),
        429,
        "channel_not_found",
    )


async def whatsapp(stack):
    fake = await stack.enter_async_context(FakeWhatsApp())
    messages = fake.messages[MONA]

    async def deliver(message, host):
        fake.webhook_url = f"{host}/whatsapp"
        return await fake.deliver(message) == 200

    return Chat(
        lambda url: WhatsApp(settings_for(fake, api_url=url)),
        f"{fake.url}/v26.0",
        fake.text,
        lambda: fake.media("document", PDF, "application/pdf", filename="a.pdf"),
        lambda: fake.press(messages[-1], next(iter(messages[-1].buttons.values()))),
        deliver,
        lambda: [(each.text, each.file) for each in messages],
        fake.fail,
        130429,
        131026,
    )


@pytest.fixture(params=[telegram, slack, whatsapp])
async def chat(request):
    async with AsyncExitStack() as stack:
        chat = await request.param(stack)
        adapter, chat.inbox = await stack.enter_async_context(chat.adapter(chat.url)), Inbox()
        chat.host = (await stack.enter_async_context(Host(adapter.routes(chat.inbox)))).url
        chat.channel = adapter.channel
        yield chat


async def hear(chat, event):
    assert await chat.deliver(event, chat.host)
    return chat.inbox[-1]


async def send(channel, address, message):
    return [await channel.send(address, part) for part in channel.split(message)]


async def test_an_event_is_acknowledged_only_once_stored_and_keeps_its_key(chat):
    event, chat.inbox.failures = chat.text("الأوردر فين؟"), 1
    assert not await chat.deliver(event, chat.host)
    first, again = await hear(chat, event), await hear(chat, event)
    other = await hear(chat, chat.text("الأوردر فين؟"))
    assert (first.channel, first.kind, first.text) == (chat.channel.name, Kind.TEXT, "الأوردر فين؟")
    assert first.key == again.key != other.key and first.address == other.address


async def test_a_long_answer_arrives_whole_and_its_button_comes_back(chat):
    asked = await hear(chat, chat.text("سؤال"))
    words = [f"كلمة{n}" for n in range(2000)]
    buttons = (Button("أيوه", "confirm", "v" * 50), Button("لأ", "dismiss", "v"))
    answer = Outgoing(" ".join(words), buttons=buttons, reply_to=asked.message_id)
    assert chat.channel.split(answer) == chat.channel.split(answer)

    sent = await send(chat.channel, asked.address, answer)
    assert " ".join(text for text, _ in chat.shown()).split() == words
    pressed = await hear(chat, chat.press())
    assert (pressed.kind, pressed.action, pressed.value) == (Kind.PRESS, "confirm", "v" * 50)
    assert (pressed.address, pressed.message_id) == (asked.address, sent[-1].message_id)


async def test_a_file_comes_within_its_limit_and_goes_back_unchanged(chat):
    message = await hear(chat, chat.document())
    (attached,) = message.attachments
    assert (attached.kind, attached.name) == ("document", "a.pdf")
    assert await chat.channel.download(attached, len(PDF)) == PDF
    with pytest.raises(TooLarge):
        await chat.channel.download(attached, len(PDF) - 1)
    await chat.channel.upload(message.address, File("document", "a.pdf", PDF))
    assert [file for _, file in chat.shown()] == [PDF]


async def test_each_failure_is_sorted_and_none_is_retried(chat):
    address, hello = (await hear(chat, chat.text("سؤال"))).address, Outgoing("رد")
    faults = {chat.throttle: TryLater, chat.refusal: Undeliverable, "drop_after": OutcomeUnknown}
    for fault, error in faults.items():
        chat.fail(fault)
        with pytest.raises(error):
            await send(chat.channel, address, hello)
    assert len(chat.shown()) == 1

    async with chat.adapter(f"http://127.0.0.1:{unused_port()}/") as down:
        with pytest.raises(TryLater):
            await send(down.channel, address, hello)
        with pytest.raises(TryLater):
            await down.channel.ready(address, Priority.URGENT, probe=True)
