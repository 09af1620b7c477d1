"""Loading store files by sending them to the bot in Slack."""

from core.wording import staff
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
