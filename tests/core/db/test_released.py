"""What a release stored still opens. Each new migration adds a file to `released/`."""

from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import MetaData, func, select

from adapters.slack.blocks import lay_out
from core.db import migrate
from core.db.database import Database
from core.mailbox.messages import Button, Outgoing
from core.store.order import Status
from core.wording.reminders import REMINDER
from tests.core.steps import DELIVERED, order, press, reply
from tests.standins.anthropic import say, text_of, tool_results
from tests.standins.slack_workspace import BOT, SUPPORT, Message
from tests.standins.telegram import BotMessage
from tests.world import World

RELEASED = Path(__file__).with_name("released")


def restore(tx, revision):
    command.upgrade(migrate.alembic_config(tx), revision)
    for statement in (RELEASED / f"{revision}.sql").read_text("utf-8").split(";\n\n"):
        tx.exec_driver_sql(statement)
    tables = MetaData()
    tables.reflect(tx)
    for table in tables.tables.values():
        if tx.dialect.name == "postgresql" and table.autoincrement_column is not None:
            sequence = func.pg_get_serial_sequence(table.name, "id")
            tx.execute(select(func.setval(sequence, func.max(table.c.id))))


def posted_earlier(world, ts, *actions):
    """A card that the release left in Slack, with the buttons that it had."""
    (part,) = lay_out(Outgoing("كارت", buttons=tuple(Button(each, each, "1") for each in actions)))
    card = world.slack.messages[SUPPORT, ts] = Message(SUPPORT, ts, None, BOT, "", part.blocks)
    return card


def test_every_migration_has_its_file():
    assert sorted(path.stem for path in RELEASED.iterdir()) == migrate.revisions()


@pytest.mark.parametrize("revision", migrate.revisions())
async def test_the_work_that_a_release_left_is_carried_on(database_url, revision):
    with closing(Database(database_url)) as db:
        await db.write(restore, revision)

    async with World(database_url) as world:
        ahmed, salma, with_staff, mid_turn = customers = [await world.customer() for _ in range(4)]
        for customer in customers * 5:  # so that Telegram knows their chats, and gives new ids
            world.telegram.text("قديمة", customer.id)
        request = posted_earlier(world, "1798281780.000000", "approve", "decline")
        case = posted_earlier(world, "1798281780.000001", "take_over", "give_back", "close")
        world.model.script(say("الشحن 75 جنيه"))
        await world.start()
        await world.idle()

        assert [m.text for m in salma.messages] == ["العفو"]  # it was waiting in the outbox
        assert [m.text for m in mid_turn.messages] == ["الشحن 75 جنيه"]
        assert '"fee":75' in tool_results(world.model.requests[-1])[0]["content"]

        asked = len(world.model.requests)
        assert await with_staff.says("حد هنا؟") == [] and len(world.model.requests) == asked
        assert await reply(world, case, "معاكي") == (DELIVERED, [])
        await press(world, case, "close")
        assert case.actions == ["reopen"]

        status = await salma.uses("get_order_status", order_id="2051")
        assert status.data["requests"] == [{"kind": "cancel", "state": "waiting"}]
        assert "العفو" in text_of(world.model.requests[-1])

        await press(world, request, "approve")
        assert (await order(world, "2051")).status == Status.CANCELLED

        confirmation = BotMessage(ahmed.id, 9, "إلغاء أوردر 1025")
        await ahmed.sends(world.telegram.press(confirmation, "confirm:ZQWzhvMkegrDfCCt"))
        assert (await order(world, "1025")).status == Status.CANCELLED

        await world.wait(days=1, hours=1)
        assert ahmed.messages[-1].text == REMINDER.format(text="أستلم الأوردر")
