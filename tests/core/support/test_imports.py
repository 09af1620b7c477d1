"""Loading store files by sending them to the bot in Slack."""

import pytest

from core.store import profile
from core.wording import changes, staff
from core.wording import import_questions as asks
from tests.standins.slack_workspace import KARIM, MONA

ORDERS = (
    "طلبات.csv",
    "text/csv",
    "رقم الأوردر;الموبايل;الحالة\n77;1012345678;اتشحن\n".encode("cp1256"),
)


async def test_an_approver_previews_then_confirms(stopped_world):
    world = stopped_world
    await world.start(sample=False, SLACK_APPROVERS=MONA)

    (refusal,) = await world.in_slack(world.slack.dm("", files=[ORDERS], user=KARIM))
    _, confirmation = await world.in_slack(world.slack.dm("الشيت الجديد", files=[ORDERS]))
    assert staff.IMPORT_IS_FOR_APPROVERS in refusal.visible
    assert await world.rows("select * from orders") == []

    assert len(await world.in_slack(world.slack.press(confirmation, "confirm"))) == 1

    assert await world.rows("select number, phone, status from orders") == [
        ("77", "+201012345678", "shipped")
    ]
    assert await world.rows("select * from files") == []
    assert not world.model.requests


async def test_a_file_that_cannot_be_used_is_explained_and_not_offered(stopped_world):
    world = stopped_world
    await world.start(sample=False)
    no_status = ("orders.csv", "text/csv", b"order,phone\n1,01012345678\n")

    (preview,) = await world.in_slack(world.slack.dm("", files=[no_status]))

    assert "orders.csv" in preview.visible and not preview.actions
    assert await world.rows("select * from files") == []


async def test_real_data_is_kept_out_of_the_sample_store(world):
    (preview,) = await world.in_slack(world.slack.dm("", files=[ORDERS]))

    assert not preview.actions


async def test_files_sent_one_by_one_load_together_and_a_namesake_replaces(stopped_world):
    world = stopped_world
    await world.start(sample=False)
    for file in [
        ("rates.csv", "text/csv", b"place,fee\nQena,70"),
        ORDERS,
        ("store.toml.txt", "text/plain", 'name = "دولاب"'.encode("utf-8-sig")),
        ("rates.csv", "text/csv", b"place,fee\nAswan,75"),
    ]:
        confirmation = (await world.in_slack(world.slack.dm("", files=[file])))[-1]

    await world.in_slack(world.slack.press(confirmation, "confirm"))

    assert await world.rows("select number from orders") == [("77",)]
    assert await world.rows("select place from shipping_rates") == [("EG-ASN",)]
    assert "دولاب" in str(await world.rows("select value from settings where name = 'profile'"))
    assert await world.rows("select * from files") == []


async def test_a_file_that_is_too_large_is_told_the_limit(stopped_world, monkeypatch):
    monkeypatch.setattr("core.mailbox.files.MOST_SHEET_BYTES", 1024**2)
    await stopped_world.start(sample=False)

    large = (*ORDERS[:2], ORDERS[2] * 30_000)
    (refusal,) = await stopped_world.in_slack(stopped_world.slack.dm("", files=[large]))

    assert "أكبر من 1 ميجا" in refusal.visible


def pressing(world, message, label, **who):
    (action,) = [b["action_id"] for b in message.buttons if b["text"]["text"] == label]
    return world.in_slack(world.slack.press(message, action, **who))


def sending(world, *sheets, text=""):
    files = [(name, "text/csv", content.encode()) for name, content in sheets]
    return world.in_slack(world.slack.dm(text, files=files))


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_her_own_words_are_asked_once_with_buttons(stopped_world):
    world = stopped_world
    await world.start(sample=False, SLACK_APPROVERS=MONA)
    goods = (
        "goods.csv",
        "الحاجة,بكام,النوع,الصلاحية,الرف,الدور\nفواحة,600,أبيض,سنة,3,1\nفواحة,700,خشبي,سنة,3,1",
    )
    sales = "orders.csv", "order,phone,status\n1,01012345678,مقفول\n2,01012345678,مقفول"

    (question,) = await sending(world, goods, sales)
    (refusal,) = await pressing(world, question, "أوردرات", user=KARIM)
    assert changes.NOT_YOUR_CONFIRMATION in refusal.visible
    forged = world.slack.press(question, "choose_0")
    forged.payloads[0]["actions"][0]["action_id"] = "confirm"
    assert not (await world.in_slack(forged))[-1].actions
    again = world.slack.press(question, "choose_1")
    for label in ("منتجات للبيع", "محدش بيرد", "الحاجة", "بكام", asks.FOR_CUSTOMERS):
        (question,) = await pressing(world, question, label)
    assert await world.in_slack(again) == []
    preview, confirmation = await pressing(world, question, asks.SKIP_ALL)
    assert "فواحة - خشبي" in preview.visible
    assert await world.rows("select * from products") == []

    (done,) = await world.in_slack(world.slack.press(confirmation, "confirm"))
    assert "فواحة" not in done.visible
    assert await world.rows("select setback from orders") == [("no_answer",)] * 2
    store = await world.program.db.read(profile.load)
    assert store.columns == {
        "الحاجة": "product", "بكام": "price", "الصلاحية": "for_customers",
        "الرف": "for_staff", "الدور": "for_staff",
    }  # fmt: skip

    one_row = "goods.csv", "الحاجة,النوع,بكام,الرف\nفواحة,أبيض,550,3"
    for label, left in ((asks.KEEP_VARIANTS, [55000, 70000]), (asks.REMOVE_VARIANTS, [55000])):
        (question,) = await sending(world, one_row, sales)
        assert "فواحة - خشبي" in question.visible
        _, confirmation = await pressing(world, question, label)
        await world.in_slack(world.slack.press(confirmation, "confirm"))
        assert await world.rows("select price from products order by id") == [(p,) for p in left]

    (question,) = await sending(world, sales, text=asks.ASK_AGAIN)
    preview, _ = await pressing(world, question, asks.SKIP)
    assert "«مقفول» مش حالة معروفة" in preview.visible
    assert not world.model.requests
