import asyncio
import threading
from contextlib import closing
from datetime import timedelta

import pytest

from core.db.database import Database
from core.db.tables.mailbox import inbox as inbox_table
from core.db.tables.mailbox import outbox as outbox_table
from core.mailbox import backlog, conversations, inbox, leases
from core.mailbox.leases import LeaseLost
from core.mailbox.pool import Scope
from core.support.ratings import RatingDue


async def test_a_lease_that_changed_hands_can_neither_write_nor_be_renewed(mailbox):
    await mailbox.accept("1")
    (old,) = await mailbox.claim(inbox_table)
    assert not await mailbox.claim(inbox_table)

    await mailbox.expire()
    (new,) = await mailbox.claim(inbox_table)

    assert new.attempts == 2
    for write in (leases.check, leases.release):
        with pytest.raises(LeaseLost):
            await mailbox.db.write(write, old)
    await mailbox.db.write(leases.release, new)
    await mailbox.db.write(leases.renew, [old, new], 30)
    (next_one,) = await mailbox.claim(inbox_table)
    assert next_one.attempts == 1


async def test_processes_that_claim_at_once_never_share_a_conversation(mailbox, database_url):
    waiting = [await mailbox.accept(str(number)) for number in range(12)]
    statement = leases.claim_statement(inbox_table, Scope(["telegram"]).condition())

    with closing(Database(database_url)) as other:
        claims = [
            db.write(leases.claim, statement, mailbox.now, 3, 30) for db in [mailbox.db, other] * 4
        ]
        taken = [lease for claim in await asyncio.gather(*claims) for lease in claim]
    taken += await mailbox.claim(inbox_table, most=12)

    assert sorted(lease.conversation_id for lease in taken) == waiting


async def test_a_claim_takes_the_longest_waiting_and_no_more_than_it_asks_for(mailbox):
    first = await mailbox.accept("0")
    # PostgreSQL plans for one lease, as it would in a new database.
    for statement in ("DELETE FROM leases WHERE queue = 'outbox'", "ANALYZE"):
        await mailbox.db.write(lambda tx, sql: tx.exec_driver_sql(sql).close(), statement)
    second, *_ = [await mailbox.accept(str(number)) for number in range(1, 6)]

    taken = await mailbox.claim(inbox_table, most=2)

    assert {lease.conversation_id for lease in taken} == {first, second}


async def test_a_process_claims_only_within_its_scope(mailbox):
    _, ours, _ = (
        await mailbox.accept("1"),
        await mailbox.accept("2"),
        await mailbox.accept("2", "x"),
    )

    assert not await mailbox.claim(inbox_table, scope=Scope([]))
    (lease,) = await mailbox.claim(inbox_table, scope=Scope(["telegram"], "2"))
    assert lease.conversation_id == ours


async def test_a_timer_waits_in_the_backlog_only_from_when_it_falls_due(mailbox):
    here, start = await mailbox.accept("1"), mailbox.now
    await mailbox.db.write(lambda tx: tx.execute(inbox_table.delete()).close())
    await mailbox.db.write(inbox.post, here, RatingDue(), start, due_at=start + timedelta(hours=1))
    assert not await mailbox.claim(inbox_table)
    assert await mailbox.db.read(backlog.ages, start) == {}

    mailbox.now += timedelta(hours=1, seconds=7)

    assert await mailbox.claim(inbox_table)
    assert await mailbox.db.read(backlog.ages, mailbox.now) == {"inbox": 7}


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("queue", [inbox_table, outbox_table])
async def test_a_claim_reads_no_conversation_that_has_nothing_due(mailbox, queue):
    statement = leases.claim_statement(queue, Scope(["telegram"]).condition())

    def instructions(tx):
        counted = []
        tx.connection.set_progress_handler(lambda: counted.append(1), 1)
        leases.claim(tx, statement, mailbox.now, 10, 30)
        tx.connection.set_progress_handler(None, 1)
        return len(counted)

    with_none = await mailbox.db.write(instructions)
    for number in range(200):
        await mailbox.db.write(conversations.start_unheard, "telegram", str(number), "customer")

    assert await mailbox.db.write(instructions) <= with_none


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_a_lease_that_ran_out_stays_put_while_its_holder_writes(mailbox, database_url):
    await mailbox.accept("1")
    (lease,) = await mailbox.claim(inbox_table)
    await mailbox.expire()
    checked, go_on = threading.Event(), threading.Event()

    def write_slowly(tx):
        leases.check(tx, lease)
        checked.set()
        go_on.wait(30)

    with closing(Database(database_url)) as holder:
        writing = asyncio.create_task(holder.write(write_slowly))
        await asyncio.to_thread(checked.wait)
        taken_meanwhile = await mailbox.claim(inbox_table)
        go_on.set()
        await writing

    assert not taken_meanwhile
    assert await mailbox.claim(inbox_table)
