"""What the core hears of what people do in Slack."""

import pytest

from core.mailbox.messages import Audience, Button, Citation, Incoming, Kind, Outgoing, Sender
from tests.standins.slack_workspace import (
    BOT,
    DM,
    GENERAL,
    KARIM,
    MONA,
    OTHER_BOT,
    OUTSIDER,
    SHARED,
    SUPPORT,
)

CARD = Outgoing("حالة جديدة", buttons=(Button("استلم", "take_over", "7"), Button("اقفل", "close")))


async def test_a_mention_its_twin_event_and_their_retries_are_one_event(slack, inbox, either_mode):
    asked = slack.mention("الأوردر 1024 فين؟")
    assert await slack.deliver(asked)
    assert await slack.deliver(asked)
    question = Incoming(
        channel="slack",
        address=f"{GENERAL}:{asked.ts}",
        key=f"{GENERAL}:{asked.ts}",
        audience=Audience.STAFF,
        sender=Sender(MONA),
        text="الأوردر 1024 فين؟",
        message_id=asked.ts,
    )
    assert inbox == [question] * 4


async def test_a_thread_reply_is_only_overheard_unless_it_mentions_the_bot(slack, hear):
    asked = slack.mention("سؤال")
    first = await hear(asked)
    overheard = await hear(slack.reply(asked, "وكمان"))
    addressed = await hear(slack.reply(asked, f"وكمان <@{BOT}> ده"))
    assert first.address == overheard.address == addressed.address
    assert (overheard.addressed, addressed.addressed, addressed.text) == (False, True, "وكمان ده")
    assert len({first.key, overheard.key, addressed.key}) == 3


async def test_a_whole_direct_message_is_one_conversation(slack, hear):
    asked = slack.dm("سؤال")
    heard = [await hear(asked), await hear(slack.reply(asked, "وكمان")), await hear(slack.dm("و"))]
    assert {(each.address, each.addressed) for each in heard} == {(DM, True)}


@pytest.mark.parametrize("text", [f"<@{BOT}>", f" <@{BOT}|hader>: "])
async def test_a_bare_mention_asks_for_help(slack, hear, text):
    heard = await hear(slack.say(text))
    assert (heard.kind, heard.action) == (Kind.COMMAND, "help")


@pytest.mark.parametrize(
    "happen",
    [
        pytest.param(lambda slack: slack.say("صباح الخير"), id="channel chatter"),
        pytest.param(lambda slack: slack.mention("x", user=OTHER_BOT), id="another bot"),
        pytest.param(lambda slack: slack.dm("x", user=BOT), id="our own message"),
        pytest.param(lambda slack: slack.mention("x", subtype="channel_join"), id="a join"),
        pytest.param(lambda slack: slack.dm("x", subtype="not_invented_yet"), id="new subtype"),
        pytest.param(lambda slack: slack.mention("x", channel=SHARED), id="shared channel"),
        pytest.param(lambda slack: slack.edit(slack.say("x"), "y"), id="edited chatter"),
        pytest.param(lambda slack: slack.edit(slack.dm("x"), "x"), id="same text again"),
        pytest.param(lambda slack: slack.edit(slack.dm("x", user=BOT), "y"), id="our own rewrite"),
    ],
)
async def test_what_is_not_for_the_bot_is_acknowledged_and_dropped(slack, hear, happen):
    assert await hear(happen(slack)) is None


@pytest.mark.parametrize(
    "ask",
    [
        pytest.param(lambda slack: slack.mention("1024"), id="mention"),
        pytest.param(lambda slack: slack.dm("1024"), id="direct"),
        pytest.param(lambda slack: slack.reply(slack.dm("x"), "1024"), id="direct, in a thread"),
    ],
)
async def test_an_edit_corrects_the_message_that_it_changes(slack, hear, ask):
    asked = ask(slack)
    original = await hear(asked)
    slack.reply(asked, "this makes a top-level message a thread's parent")
    edit = await hear(slack.edit(asked, f"<@{BOT}> 1025"))
    second_edit = await hear(slack.edit(asked, f"<@{BOT}> 1026"))
    assert (edit.kind, edit.text) == (Kind.EDIT, "1025")
    assert (edit.address, edit.message_id) == (original.address, original.message_id)
    assert len({original.key, edit.key, second_edit.key}) == 3


async def test_a_press_reaches_the_thread_that_its_card_starts(slack, inbox, send, either_mode):
    sent = await send(SUPPORT, CARD)
    assert await slack.deliver(slack.press(slack.posted[0], "take_over", user=KARIM))
    [press] = inbox
    assert (press.kind, press.action, press.value) == (Kind.PRESS, "take_over", "7")
    assert (press.address, press.message_id) == (sent.address, sent.message_id)
    assert press.sender == Sender(KARIM)


@pytest.mark.parametrize("ask", ["mention", "dm"])
async def test_a_press_reaches_the_conversation_that_its_card_is_in(slack, hear, send, ask):
    question = await hear(getattr(slack, ask)("الغي"))
    await send(question.address, CARD)
    press = await hear(slack.press(slack.posted[0], "close"))
    assert (press.address, press.value) == (question.address, "")


async def test_each_press_has_its_own_key_and_keeps_it_when_redelivered(slack, hear, send):
    await send(SUPPORT, CARD)
    first, second = (slack.press(slack.posted[0], "close") for _ in range(2))
    assert (await hear(first)).key == (await hear(first)).key != (await hear(second)).key


async def test_a_press_from_another_organisation_is_dropped(slack, hear, send):
    await send(SHARED, CARD)
    assert await hear(slack.press(slack.posted[0], "close", user=OUTSIDER)) is None


async def test_only_a_persons_deleted_reply_in_a_channel_is_heard(slack, hear):
    said = slack.reply(slack.say("حالة"), "كلام")
    original, deletion = await hear(said), await hear(slack.delete(said))
    assert (deletion.kind, deletion.text, deletion.addressed) == (Kind.DELETE, "", False)
    assert (deletion.address, deletion.message_id) == (original.address, original.message_id)
    assert deletion.key != original.key
    for other in (slack.dm("x"), slack.say("x"), slack.reply(said, "x", user=BOT)):
        assert await hear(slack.delete(other)) is None


async def test_a_forward_brings_its_words_and_files_but_does_not_call_the_bot(slack, hear):
    forward = slack.forward(
        f"<@{BOT}> *وصل* يا <@{MONA}>", files=[("a.pdf", "application/pdf", b"%")]
    )
    preview = {"from_url": "https://shop.example", "text": "a link's preview"}
    heard = await hear(slack.reply(slack.say("حالة"), "", attachments=[forward, preview]))
    assert (heard.kind, heard.addressed) == (Kind.TEXT, False)
    assert heard.citations == (Citation("forward", "كريم", "@حاضر **وصل** يا @منى"),)
    assert [each.name for each in heard.attachments] == ["a.pdf"]


async def test_mentions_come_as_names_and_never_as_ids(slack, hear):
    text = f"<@{KARIM}> <#{GENERAL}> <#C1|sales> <!subteam^S1|@desk> <!here> <@U0GONE> <#C0GONE|>"
    heard = await hear(slack.dm(text))
    assert heard.text == "@كريم #general #sales @desk @here @حد من الفريق #قناة"
    slack.calls.clear()
    await hear(slack.say(f"chatter about <@{KARIM}>"))
    assert slack.calls == []


async def test_deleting_only_a_replys_file_counts_as_deleting_the_reply(slack, hear):
    said = slack.reply(slack.say("حالة"), "الإيصال", files=[("a.pdf", "application/pdf", b"%")])
    change = slack.edit(said, "الإيصال")
    change.payloads[0]["event"]["message"]["files"] = [{"id": "F1", "mode": "tombstone"}]
    assert (await hear(change)).kind == Kind.DELETE
