import asyncio
import threading

import pytest

from core.mailbox import conversations
from core.mailbox.messages import Audience, Incoming, Sender
from tests.standins.server import eventually

_BLOCKED = """SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'"""


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_a_card_gets_its_address_though_a_press_there_is_being_stored(mailbox):
    db, started, commit = mailbox.db, threading.Event(), threading.Event()
    card = await db.write(conversations.start_unheard, "slack", "C1", Audience.STAFF)

    def store_press(tx):
        conversations.start(tx, Incoming("slack", "C1:1.0", "key", Audience.STAFF, Sender("U1")))
        started.set()
        commit.wait(30)

    pressing = asyncio.create_task(db.write(store_press))
    await eventually(started.is_set)
    moving = asyncio.create_task(db.write(conversations.move, card, "C1:1.0"))
    await eventually(lambda: db.read(lambda tx: tx.exec_driver_sql(_BLOCKED).scalar()))
    commit.set()
    await asyncio.gather(pressing, moving)

    assert await db.read(conversations.find, "slack", "C1:1.0") == card
