import asyncio

import pytest

from bot.server import in_background
from core.db.database import DatabaseUnavailable
from core.db.tables.mailbox import inbox, leases
from core.mailbox.leases import release
from core.mailbox.pool import Pool, Scope
from core.mailbox.priority import Lane
from tests.standins.server import eventually


def running(mailbox, work, lease_seconds=30, **options):
    room = {Lane.QUICK: 10}
    pool = Pool(
        mailbox.db, mailbox.clock, inbox, Scope(["telegram"]), work, room, lease_seconds, **options
    )
    return in_background([pool.run()])


@pytest.fixture
def held():
    return []


@pytest.fixture
def hold(held):
    async def work(lease):
        held.append(lease)
        await asyncio.Future()

    return work


async def test_work_that_is_cut_short_is_handed_back_and_not_counted_as_a_crash(
    mailbox, hold, held
):
    await mailbox.accept("1")
    async with running(mailbox, hold):
        await eventually(lambda: held)

    (lease,) = await mailbox.claim(inbox)
    assert lease.attempts == 1


async def test_a_process_that_could_not_renew_does_not_take_over_from_itself(
    mailbox, hold, held, monkeypatch
):
    def down(*_):
        raise DatabaseUnavailable

    await mailbox.accept("1")
    async with running(mailbox, hold, lease_seconds=0.5):
        await eventually(lambda: held)
        with monkeypatch.context() as outage:
            outage.setattr("core.mailbox.leases.renew", down)
            await asyncio.sleep(0.7)
        newcomer = await mailbox.accept("2")
        await eventually(lambda: held[-1].conversation_id == newcomer)

    assert len(held) == 2


async def test_a_lease_is_renewed_while_its_work_goes_on(mailbox, hold, held):
    async def expiry():
        return max(lease.free_at for lease in await mailbox.rows(leases))

    await mailbox.accept("1")
    async with running(mailbox, hold, lease_seconds=0.5):
        await eventually(lambda: held)
        first = await expiry()

        async def is_renewed():
            return await expiry() > first

        await eventually(is_renewed)

    assert len(held) == 1


async def test_conversations_that_crashed_together_make_their_last_attempt_apart(mailbox, held):
    finish = asyncio.Event()

    async def work(lease):
        held.append(lease)
        await finish.wait()
        await mailbox.db.write(release, lease, wait=3600)

    for address in "123":
        await mailbox.accept(address)
    await mailbox.claim(inbox)  # by a process that then died
    await mailbox.expire()
    newcomer = await mailbox.accept("4")

    async with running(mailbox, work, lease_seconds=1, last_attempt=2):
        await eventually(lambda: newcomer in [lease.conversation_id for lease in held])
        assert sorted(lease.attempts for lease in held) == [1, 2]
        finish.set()
        await eventually(lambda: len(held) == 4)

    assert sorted(lease.attempts for lease in held) == [1, 2, 2, 2]


async def test_one_conversations_backlog_keeps_no_other_waiting(mailbox, hold, held, monkeypatch):
    monkeypatch.setattr("core.mailbox.pool._LONGEST_POLL", 40)  # beyond the test's patience
    for _ in range(15):
        await mailbox.accept("1")
    await mailbox.accept("2")

    async with running(mailbox, hold, lease_seconds=200):
        await eventually(lambda: len(held) == 2)

    assert len({lease.conversation_id for lease in held}) == 2
