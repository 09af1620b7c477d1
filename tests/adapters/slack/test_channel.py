"""Sending, and what each failure means."""

import asyncio
import logging
import traceback
import warnings
from dataclasses import replace

import pytest

from adapters.slack import Slack
from core.mailbox.channel import OutcomeUnknown, TryLater, Undeliverable
from core.mailbox.messages import Button, Outgoing, Quote
from core.mailbox.priority import Priority
from core.wording.commands import THINKING
from tests.standins.server import eventually
from tests.standins.slack import BOT_TOKEN, FakeSlack
from tests.standins.slack_workspace import ARCHIVED, DM, GENERAL, SUPPORT, UNJOINED

HELLO = Outgoing("private words")


async def test_a_mention_is_answered_in_its_thread_without_previews(slack, hear, send):
    asked = slack.mention("سؤال")
    question = await hear(asked)
    sent = await send(question.address, Outgoing("**رد**", True, reply_to=question.message_id))
    assert sent.address == question.address
    assert [answer.blocks for answer in slack.answers(asked)] == [
        [{"type": "markdown", "text": "**رد**"}]
    ]
    [call] = slack.calls_to("chat.postMessage")
    assert (call["unfurl_links"], call["unfurl_media"]) == (False, False)


async def test_a_direct_message_is_answered_at_the_level_where_it_was_asked(slack, hear, send):
    asked = slack.dm("سؤال")
    for event in (asked, slack.reply(asked, "وكمان")):
        question = await hear(event)
        sent = await send(question.address, Outgoing("رد", reply_to=question.message_id))
        assert sent.address == DM
    assert [answer.thread for answer in slack.posted] == [None, asked.ts]


async def test_a_post_to_a_channel_starts_a_thread_and_loud_replies_show_in_both(slack, send):
    case = await send(SUPPORT, Outgoing("حالة", loud=True))
    await send(case.address, Outgoing("هادي"))
    await send(case.address, Outgoing("عالي", loud=True))
    parent = slack.posted[0].ts
    assert case.address == f"{SUPPORT}:{parent}"
    placed = [(message.thread, message.broadcast) for message in slack.posted]
    assert placed == [(None, False), (parent, False), (parent, True)]


@pytest.mark.parametrize(("length", "markdown"), [(3_001, False), (12_001, True), (40_001, False)])
async def test_a_long_text_arrives_whole_with_its_buttons_last(slack, send, length, markdown):
    text = ("كلمة & " * length)[:length]
    await send(SUPPORT, Outgoing(text, markdown, buttons=(Button("تمام", "confirm"),)))
    assert "".join(each.visible for each in slack.posted).replace("\n", "") == text
    assert [each for each in slack.posted if each.buttons] == slack.posted[-1:]


async def test_a_rewrite_replaces_text_and_buttons(slack, hear, send, channel):
    question = await hear(slack.reply(slack.dm("سؤال"), "الغي"))
    confirmation = Outgoing(
        "نلغي؟", buttons=(Button("أيوه", "confirm"),), reply_to=question.message_id
    )
    sent = await send(question.address, confirmation)
    done = Outgoing("اتلغى", quotes=(Quote("منى", "&" * 5_000),))
    await channel.rewrite(sent.address, sent.message_id, done)
    [card] = slack.posted
    assert card.visible.startswith("اتلغى")
    assert card.buttons == []


@pytest.mark.parametrize(("delivered", "reaction"), [(True, "white_check_mark"), (False, "x")])
async def test_marking_a_message_twice_leaves_one_mark(slack, hear, channel, delivered, reaction):
    said = slack.reply(slack.say("حالة"), "رد")
    heard = await hear(said)
    for _ in range(2):
        await channel.mark(heard.address, heard.message_id, delivered=delivered)
    assert said.message.reactions == [reaction]


async def test_a_deleted_message_cannot_be_marked_or_rewritten(channel):
    with pytest.raises(Undeliverable, match="message_not_found"):
        await channel.mark(f"{SUPPORT}:1.0", "2.0", delivered=True)
    with pytest.raises(Undeliverable, match="message_not_found"):
        await channel.rewrite(f"{SUPPORT}:1.0", "2.0", HELLO)


@pytest.mark.parametrize(
    ("fault", "meaning"),
    [
        (429, TryLater),
        (500, TryLater),
        (502, TryLater),
        (503, TryLater),
        (504, OutcomeUnknown),
        (404, TryLater),
        ("service_unavailable", TryLater),
        ("token_revoked", TryLater),
        ("invalid_blocks", Undeliverable),
        ("an_error_not_invented_yet", Undeliverable),
        ("fatal_error", OutcomeUnknown),
        ("internal_error", OutcomeUnknown),
        ("drop_before", OutcomeUnknown),
        ("drop_after", OutcomeUnknown),
        (200, OutcomeUnknown),
    ],
)
async def test_a_failure_is_sorted_not_retried_and_leaks_nothing(
    slack, send, caplog, fault, meaning
):
    caplog.set_level(logging.DEBUG)
    slack.fail("chat.postMessage", fault)
    with pytest.raises(meaning) as raised:
        await send(SUPPORT, HELLO)
    assert len(slack.calls) == 1
    told = caplog.text + "".join(traceback.format_exception(raised.value))
    assert BOT_TOKEN not in told
    assert HELLO.text not in told


async def test_a_gateway_that_gave_up_waiting_may_have_passed_the_message_on(slack, send):
    slack.fail("chat.postMessage", "504_after")
    with pytest.raises(OutcomeUnknown):
        await send(SUPPORT, HELLO)
    assert [message.visible for message in slack.posted] == [HELLO.text]


async def test_a_rate_limit_says_how_long_to_wait(slack, send):
    slack.retry_after = 17
    slack.fail("chat.postMessage", 429)
    with pytest.raises(TryLater) as raised:
        await send(SUPPORT, HELLO)
    assert raised.value.seconds == 17


async def test_a_send_that_times_out_has_an_unknown_outcome(slack, send, monkeypatch):
    monkeypatch.setattr("adapters.slack.channel.SEND_SECONDS", 0.05)
    slack.fail("chat.postMessage", "hang_after")
    with pytest.raises(OutcomeUnknown):
        await send(SUPPORT, HELLO)


@pytest.mark.parametrize(
    ("address", "cause"),
    [(UNJOINED, "not_in_channel"), (ARCHIVED, "is_archived"), ("C0NONE", "channel_not_found")],
)
async def test_a_channel_that_the_bot_cannot_write_in_is_undeliverable(send, address, cause):
    with pytest.raises(Undeliverable, match=cause):
        await send(address, HELLO)


async def test_a_message_waits_while_slack_cannot_be_reached(settings):
    async with FakeSlack() as stopped, Slack(replace(settings, api_url=stopped.api_url)) as adapter:
        await stopped.__aexit__()
        with pytest.raises(TryLater, match="could not connect"):
            await adapter.channel.send(SUPPORT, adapter.channel.split(HELLO)[0])


async def test_a_proxy_in_the_environment_is_not_used(slack, settings, monkeypatch):
    async with FakeSlack() as proxy:
        monkeypatch.setenv("HTTPS_PROXY", proxy.url)
        async with Slack(settings) as adapter:
            await adapter.channel.ready(SUPPORT, Priority.URGENT, probe=True)
    assert (len(slack.calls), proxy.calls) == (1, [])


@pytest.mark.parametrize("fault", [503, 504, "drop_before", "fatal_error", "access_denied"])
async def test_a_failed_probe_always_means_try_later(slack, channel, fault):
    slack.fail("auth.test", fault)
    await channel.ready(SUPPORT, Priority.URGENT, probe=False)
    with pytest.raises(TryLater):
        await channel.ready(SUPPORT, Priority.URGENT, probe=True)
    await channel.ready(SUPPORT, Priority.URGENT, probe=True)


async def test_a_channels_threads_share_its_pace_and_hold_up_no_other_channel(channel):
    crowd = [
        asyncio.create_task(channel.ready(f"{SUPPORT}:{n}.0", Priority.URGENT, probe=False))
        for n in range(60)
    ]
    await asyncio.create_task(channel.ready(GENERAL, Priority.URGENT, probe=False))
    assert crowd[0].done()
    assert not crowd[-1].done()
    for waiting in crowd:
        waiting.cancel()


@pytest.mark.parametrize("ask", ["mention", "dm"])
@pytest.mark.parametrize("in_thread", [False, True])
async def test_the_status_shows_until_the_work_ends(slack, hear, channel, ask, in_thread):
    parent = getattr(slack, ask)("سؤال")
    question = await hear(slack.reply(parent, "وكمان") if in_thread else parent)
    working = asyncio.create_task(channel.show_working(question.address, question.message_id))
    assert await eventually(lambda: slack.statuses) == {
        (parent.message.channel, parent.ts): THINKING
    }
    working.cancel()
    await eventually(lambda: not slack.statuses)


async def test_the_status_is_refreshed_even_after_a_failure(slack, channel, monkeypatch):
    monkeypatch.setattr("adapters.slack.status.REFRESH_SECONDS", 0.01)
    slack.fail("assistant.threads.setStatus", 500, "missing_scope")
    working = asyncio.create_task(channel.show_working(f"{GENERAL}:{slack.say('x').ts}", None))
    await eventually(lambda: slack.statuses)
    assert working.cancel()


async def test_ending_the_status_does_not_wait_for_slack(slack, channel):
    slack.fail("assistant.threads.setStatus", "hang_before")
    working = asyncio.create_task(channel.show_working(DM, slack.dm("x").ts))
    await eventually(lambda: slack.calls)
    working.cancel()
    await asyncio.sleep(0)
    assert working.cancelled()


async def test_the_status_raises_no_deprecation_warning(slack, settings):
    with warnings.catch_warnings(record=True, action="always") as caught:
        async with Slack(settings) as adapter:
            working = asyncio.create_task(adapter.channel.show_working(DM, slack.dm("سؤال").ts))
            await eventually(lambda: slack.statuses)
            working.cancel()
    assert not [warning for warning in caught if "setStatus" in str(warning.message)]
