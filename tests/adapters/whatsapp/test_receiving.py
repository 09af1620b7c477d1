"""From Meta's webhooks to neutral messages. The Arabic here is model-written."""

import json

import aiohttp
import pytest

from adapters.whatsapp.commands import command_in
from core.mailbox.messages import Incoming, Kind
from core.mailbox.news import Fate, Renumbered, Status
from core.wording.commands import PLAIN_WORDS
from tests.standins.whatsapp import MONA, NUMBER, VERIFY_TOKEN

pytestmark = pytest.mark.usefixtures("adapter")


async def test_only_meta_can_shake_hands_or_post(fake, inbox):
    async def shake(token):
        query = {"hub.mode": "subscribe", "hub.verify_token": token, "hub.challenge": "<b>7"}
        async with aiohttp.request("GET", fake.webhook_url, params=query) as answer:
            return answer.status, answer.content_type, await answer.text()

    assert await shake(VERIFY_TOKEN) == (200, "text/plain", "<b>7")
    assert (await shake("تخمين"))[0] == (await shake(""))[0] == 403
    assert await fake.post(fake.batch(fake.text("أهلاً")), secret="another") == 403
    assert await fake.post(fake.batch(fake.text("أهلاً"), number="9")) == 200
    standby = fake.batch(fake.text("أهلاً"))
    standby["entry"][0]["changes"][0]["field"] = "standby"
    assert await fake.post(standby) == 200
    assert not inbox


async def test_every_update_of_a_large_batch_is_stored_in_order_of_writing(fake, inbox):
    written = [fake.text(f"{n} {'س' * 400}", ago=1000 - n) for n in range(1000)]
    body = fake.batch(*written[500:])
    body["entry"] += fake.batch(*written[:500])["entry"]
    assert len(json.dumps(body)) > 2 * 1024**2

    assert await fake.post(body) == 200
    assert [each.text.split()[0] for each in inbox] == [str(n) for n in range(1000)]


async def test_a_damaged_update_does_not_cost_its_batch(fake, inbox):
    good = fake.text("سري جداً")
    damage = [{"text": {"body": 5}}, {"id": None}, {"timestamp": "soon"}, {"timestamp": [1]}]
    damage += [{"timestamp": "9" * 30}, {"context": "x"}, {"from_user_id": "../x"}]
    damaged = [7, None, {}, *(good | each for each in damage)]

    assert await fake.deliver(*damaged, good, statuses=[{"id": []}, "x"]) == 200
    for body in (b"not json", b"[]", b'{"entry": [{"changes": [{"value": 1}, 2]}, 3]}'):
        assert await fake.post(body) == 200
    assert [each.text for each in inbox] == ["سري جداً"]


async def test_a_batch_is_not_acknowledged_until_all_of_it_is_stored(fake, inbox):
    inbox.refused = "سري جداً"
    assert await fake.deliver(fake.text("سري جداً"), fake.text("وكمان")) == 503
    assert [each.text for each in inbox] == ["وكمان"]


async def test_only_her_own_unforwarded_card_proves_a_phone(fake, inbox):
    card = {"origin": "contact_request", "phones": [{"phone": "+201000000001"}]}
    await fake.deliver(
        fake.message("contacts", [card]),
        fake.message("contacts", [card], context={"forwarded": True}),
        fake.message("contacts", [card | {"origin": "other"}]),
        fake.text("إيقاف", context={"forwarded": True}),
    )
    own, *others, forward = inbox
    assert (own.kind, own.value, own.address, own.phone) == (
        Kind.CONTACT,
        "+201000000001",
        MONA,
        "",
    )
    assert [each.kind for each in others] == [Kind.FOREIGN_CONTACT] * 2
    assert (forward.kind, forward.text, forward.citations[0].text) == (Kind.TEXT, "", "إيقاف")


EXPECTED = {
    Kind.TEXT: "text image media_with_url video document audio voice static_sticker order reply "
    "animated_sticker forwarded forwarded_many_times referral text_with_phone text_without_phone",
    Kind.LOCATION: "current_location chosen_location",
    Kind.FOREIGN_CONTACT: "contacts other_card_shared",
    Kind.CONTACT: "own_phone_shared",
    Kind.UNREADABLE: "unsupported unsupported_with_type interactive_message_with_err unavailable",
    Kind.PRESS: "button quick_reply quick_reply_without_context",
    Renumbered: "phone_number_change changed_number changed_user_id",
    None: "reaction unreaction_empty unreaction_no_emoji identity_change",
    Fate.SENT: "sent_free",
    Fate.DELIVERED: "delivered_billed_without_phone",
    Fate.WINDOW_CLOSED: "failed_window_closed",
}


async def test_each_recorded_payload_is_understood(fake, inbox, outside_data):
    expected = {name: kind for kind, names in EXPECTED.items() for name in names.split()}
    files = "pywa/message pywa/callback_button pywa/system written/whatsapp-webhooks-2026"
    found = {}
    for file in files.split():
        cases = json.loads((outside_data / f"specs/whatsapp/{file}.json").read_text("utf-8"))
        for name, body in cases.items():
            body["entry"][0]["changes"][0]["value"]["metadata"]["phone_number_id"] = NUMBER
            inbox.clear()
            assert await fake.post(body) == 200
            match inbox:
                case [Incoming(kind=kind) | Status(fate=kind)]:
                    found[name] = kind
                case _:
                    found[name] = type(inbox[0]) if inbox else None
    assert found == expected


def test_plain_words_stand_for_commands():
    said = {"ايقاف": "stop", "STOP!": "stop", "لو سمحت عايزة أكلم حد": "human", "/forget": "forget"}
    said |= dict.fromkeys(("وقف الأوردر", "إلغاء", "الموظف قالي", "لو سمحت", "/stop it"))
    assert {text: command_in(text) for text in said} == said
    for name, phrases in PLAIN_WORDS.items():
        assert {command_in(phrase) for phrase in (*phrases, f"«{phrases[0]}»")} == {name}
