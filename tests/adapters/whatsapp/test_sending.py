"""From neutral messages to Meta's requests, and its errors back. The Arabic is model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.whatsapp import WhatsApp, parts
from adapters.whatsapp.markup import compose
from adapters.whatsapp.templates import NAMES
from core.mailbox.channel import (
    DownloadFailed,
    FormRefused,
    OutcomeUnknown,
    SendError,
    TooLarge,
    TryLater,
    Undeliverable,
    WindowClosed,
)
from core.mailbox.messages import Attachment, Button, File, Outgoing, Quote
from tests.adapters.whatsapp.conftest import settings_for
from tests.standins import whatsapp_rules as rules
from tests.standins.whatsapp import MONA
from tests.standins.whatsapp_rules import Rejected

YES_NO = (Button("أيوه", "confirm", "t"), Button("لأ", "dismiss", "t"))
HELLO = {"type": "text", "text": {"body": "أهلاً"}}


@given(
    st.builds(
        lambda piece, times: piece * times, st.text("ab س😀\n", max_size=30), st.integers(0, 400)
    ),
    st.lists(st.text("aس😀", min_size=1, max_size=80), max_size=23),
)
def test_any_message_fits_with_every_word_and_every_button(text, labels):
    buttons = tuple(Button(label, "choose", str(n)) for n, label in enumerate(labels))
    split = parts.split_message(Outgoing(text, buttons=buttons, reply_to="wamid.1"))

    shown, offered = "", []
    for part in split:
        rules.check_request({"messaging_product": "whatsapp", "recipient": MONA, **part})
        control = part.get("interactive")
        shown += control["body"]["text"] if control else part["text"]["body"]
        offered += [each["id"] for each in rules.choices(control)] if control else []
    assert "".join(shown.replace("…", "").split()) == "".join(text.split())
    assert offered == [f"choose:{n}" for n in range(len(labels))]


def test_messages_are_joined_only_into_one_and_a_question_stays_with_its_buttons():
    question = Outgoing("ألغي أوردر 1025؟\n\nالإجمالي: 685 جنيه", buttons=YES_NO)
    both = parts.join(Outgoing("**حاضر**", markdown=True, reply_to="wamid.1"), question)
    assert (both.text, both.buttons, both.reply_to) == (
        f"*حاضر*\n\n{question.text}",
        YES_NO,
        "wamid.1",
    )
    assert parts.join(question, question) is parts.join(Outgoing("س" * 1000), question) is None
    photo, other_product = Outgoing("طرحة كحلي", photo="key"), Outgoing("فستان أسود")
    assert parts.join(other_product, photo) is parts.join(photo, other_product) is None

    first, last = parts.split_message(Outgoing(f"{'س' * 1000}\n\n{question.text}", buttons=YES_NO))
    assert (first["text"]["body"], last["interactive"]["body"]["text"]) == (
        "س" * 1000,
        question.text,
    )


def test_markdown_becomes_markup_and_only_code_draws_a_quote():
    text = "😀 **450 جنيه** و**ده** *بس* [هنا](https://a.example/a_b)\n> للتأكيد"
    message = Outgoing(text, markdown=True, quotes=(Quote("للتأكيد", "سطر\nوسطر"),))
    assert compose(message) == (
        "😀 *450 جنيه* وده _بس_ هنا (https://a.example/a_b)\n› للتأكيد\n\n*للتأكيد*\n> سطر\n> وسطر"
    )


async def test_an_id_goes_in_recipient_and_a_phone_in_to(fake, adapter):
    fake.text("أهلاً")
    fake.phones[MONA] = "201000000001"
    for address in (MONA, "+201000000001"):
        await adapter.channel.tagging(address).send(address, HELLO)
    assert [(m.to, m.tag) for m in fake.messages[MONA]] == [(MONA,) * 2, ("+201000000001",) * 2]


async def test_errors_are_sorted_by_their_code_and_not_their_status(fake, adapter):
    sorting = {
        TryLater: [130429, 4, 131016, 190, 131042, Rejected(3, status=500)],
        OutcomeUnknown: [131000, Rejected(None, status=502), "drop_before"],
        WindowClosed: [131047],
        FormRefused: [132001, 132015],
        Undeliverable: [131026, 100, Rejected(131053, status=500)],
    }

    async def error_of(fault):
        fake.fail(fault)
        with pytest.raises(SendError) as raised:
            await adapter.channel.send(MONA, HELLO)
        return raised.value

    for kind, faults in sorting.items():
        assert [type(await error_of(fault)) for fault in faults] == [kind] * len(faults)
    assert [(await error_of(131056)).seconds for _ in range(3)] == [1, 4, 16]


async def test_files_go_up_and_come_down(fake, adapter):
    jpeg, webp = b"\xff\xd8\xff\xe0 photo", b"RIFF....WEBP"
    voice = fake.media("audio", b"OggS" * 10, "audio/ogg")["audio"]["id"]
    for file in (
        File("image", "photo.jpg", jpeg, "فستان 450 جنيه " + "😀" * 600),
        File("image", "photo.webp", webp),
        File("voice", "note.mp3", b"ID3"),
        File("document", "فاتورة\r\n.pdf", b"%PDF"),
    ):
        await adapter.channel.upload(MONA, file)
    sent = fake.messages[MONA]
    assert [each.type for each in sent] == ["image", "document", "audio", "document"]
    assert sent[0].file == jpeg and sent[0].text.startswith("فستان 450 جنيه")

    assert await adapter.channel.download(Attachment("voice", voice), 40) == b"OggS" * 10
    with pytest.raises(TooLarge):
        await adapter.channel.download(Attachment("voice", voice), 39)
    with pytest.raises(DownloadFailed):
        await adapter.channel.download(Attachment("voice", "404"), 40)


async def test_the_doctor_says_each_fix(fake):
    async def problems(**changes):
        async with WhatsApp(settings_for(fake, **changes)) as adapter:
            found = [each for each in await adapter.check() if each.status != "ok"]
        assert all(each.fix.english and each.fix.arabic for each in found)
        return "\n".join(map(str, found))

    assert "WHATSAPP_TOKEN" in await problems(token="expired")
    assert "WHATSAPP_PHONE_NUMBER_ID" in await problems(phone_number_id="1")
    assert "WHATSAPP_ACCOUNT_ID" in await problems(account_id="1")
    assert "Not created yet" in await problems() and not fake.templates

    for name in NAMES:
        standing = {"status": "APPROVED", "category": "UTILITY"}
        fake.templates[name] = {"name": name, "language": "ar_EG", **standing}
    assert await problems() == ""
    fake.subscribed, fake.number["status"] = False, "PENDING"
    fake.templates["hader_reminder"]["category"] = "MARKETING"
    fake.templates["hader_waiting"]["status"] = "PENDING"
    report = await problems()
    for fault in ("subscribed_apps", "register it", "marketing", "Pending review: hader_waiting"):
        assert fault in report


def test_the_stand_in_holds_requests_to_the_schema(outside_data):
    request = {"messaging_product": "whatsapp", "recipient": MONA, **HELLO}
    rules.check_request(request)
    for change in ({"recipient": "201000000001"}, {"parse_mode": "x"}, {"image": {"id": "1"}}):
        with pytest.raises(Rejected):
            rules.check_request(request | change)
