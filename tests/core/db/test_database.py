import asyncio
import random
import threading
from contextlib import ExitStack, closing

import pytest
from sqlalchemy import event
from sqlalchemy.exc import DBAPIError, OperationalError

from core.db import migrate
from core.db.database import Database, DatabaseUnavailable, WriteRefused, announce, ping

only_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


def execute(tx, statement):
    result = tx.exec_driver_sql(statement)
    return result.scalars().all() if result.returns_rows else None


@pytest.fixture
async def db(database_url):
    with closing(Database(database_url)) as db:
        await db.write(execute, "CREATE TABLE notes (id INTEGER PRIMARY KEY, text TEXT UNIQUE)")
        yield db


async def test_a_write_that_fails_leaves_nothing_and_wakes_nobody(db):
    woken = []
    db.listen("notes", lambda: woken.append(True))

    def add(tx, *ids):
        announce(tx, "notes")
        for each in ids:
            execute(tx, f"INSERT INTO notes (id) VALUES ({each})")

    with pytest.raises(DBAPIError):
        await db.write(add, 1, 1)
    await db.write(add, 2)

    assert await db.read(execute, "SELECT id FROM notes") == [2]
    assert woken == [True]


async def test_a_cancelled_write_ends_before_its_caller_goes_on(db):
    begun, go_on = threading.Event(), threading.Event()

    def add_slowly(tx):
        begun.set()
        go_on.wait()
        execute(tx, "INSERT INTO notes (id) VALUES (1)")

    writing = asyncio.create_task(db.write(add_slowly))
    await asyncio.to_thread(begun.wait)
    writing.cancel()
    ended, _ = await asyncio.wait([writing], timeout=0.05)
    go_on.set()
    await asyncio.wait([writing])

    assert not ended
    assert await db.read(execute, "SELECT id FROM notes") == [1]


async def test_a_faulty_statement_is_not_taken_for_an_outage(db):
    too_long_to_index = random.Random(0).randbytes(10_000).hex()
    statement = f"INSERT INTO notes VALUES (1, '{too_long_to_index}')"

    with pytest.raises(DBAPIError):
        await db.write(execute, "SELECT missing FROM notes" if db.is_sqlite else statement)


async def test_a_file_that_may_not_grow_counts_as_full(tmp_path):
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    with closing(Database(f"sqlite:///{tmp_path}/hader.db")) as db:
        large = f"CREATE TABLE large AS SELECT zeroblob({5 * 2**20})"
        resource.setrlimit(resource.RLIMIT_FSIZE, (4 * 2**20, before[1]))  # as a quota would
        try:
            with pytest.raises(WriteRefused, match="full"):
                await db.write(lambda tx: tx.exec_driver_sql(large))
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)
        await db.write(lambda tx: tx.exec_driver_sql(large))  # so none of the first was written


async def test_several_processes_can_open_a_new_file_at_once(tmp_path):
    for attempt in range(40):
        with ExitStack() as stack:
            url = f"sqlite:///{tmp_path}/{attempt}.db"
            all_three = [stack.enter_context(closing(Database(url))) for _ in range(3)]
            modes = await asyncio.gather(
                *(db.read(execute, "PRAGMA journal_mode") for db in all_three)
            )
        assert modes == [["wal"]] * 3


async def test_of_two_migrations_at_once_the_second_waits_and_finds_nothing_to_do(database_url):
    migrated, commit = threading.Event(), threading.Event()

    def migrate_slowly(tx):
        migrate.upgrade(tx)
        migrated.set()
        commit.wait()

    with closing(Database(database_url)) as one, closing(Database(database_url)) as other:
        first = asyncio.create_task(one.write(migrate_slowly))
        await asyncio.to_thread(migrated.wait)
        second = asyncio.create_task(other.write(migrate.upgrade))
        ended, _ = await asyncio.wait([second], timeout=0.2)
        commit.set()
        await asyncio.gather(first, second)

        assert not ended
        assert await other.read(migrate.is_current)


async def test_a_database_that_a_newer_release_wrote_is_refused(db):
    await db.write(migrate.upgrade)
    await db.write(execute, "UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(migrate.NewerDatabase, match="9999"):
        await db.write(migrate.upgrade)


@only_postgresql
async def test_a_process_stays_within_seven_connections(db, postgres, database_url):
    slow = "SELECT pg_sleep(0.02)"

    await asyncio.gather(*(run(execute, slow) for run in [db.read, db.write] * 30))

    assert 1 < postgres.connections(database_url) <= 7


@only_postgresql
async def test_a_restart_between_two_queries_goes_unnoticed(db, postgres):
    await asyncio.gather(*(db.read(ping) for _ in range(10)))

    postgres.restart()

    await db.write(execute, "INSERT INTO notes (id) VALUES (1)")
    assert await db.read(execute, "SELECT id FROM notes") == [1]


@only_postgresql
async def test_a_transaction_that_stalls_loses_its_locks_and_its_changes(db, database_url):
    locked, woken = threading.Event(), threading.Event()

    def stall(tx):
        execute(tx, "INSERT INTO notes VALUES (1, 'stalled')")
        locked.set()
        woken.wait(30)

    with closing(Database(database_url, stall_seconds=0.2)) as paused:
        stalling = asyncio.create_task(paused.write(stall))
        await asyncio.to_thread(locked.wait)
        await db.write(execute, "INSERT INTO notes VALUES (1, 'other')")
        woken.set()
        with pytest.raises(DatabaseUnavailable):
            await stalling

    assert await db.read(execute, "SELECT text FROM notes") == ["other"]


def add_note(tx, number):
    execute(tx, f"INSERT INTO notes (id) VALUES ({number})")
    return number


async def test_a_commit_whose_outcome_is_unknown_is_not_repeated(db):
    runs = []

    def lose_the_answer(_):
        raise OperationalError("COMMIT", None, Exception("connection lost"))

    event.listen(db.engine, "commit", lose_the_answer)
    with pytest.raises(DatabaseUnavailable):
        await db.write(runs.append)

    assert len(runs) == 1


async def test_no_update_is_lost_among_writes_at_once(db):
    def count_up(tx):
        lock = "" if db.is_sqlite else " FOR UPDATE"
        (text,) = execute(tx, f"SELECT text FROM notes{lock}")
        execute(tx, f"UPDATE notes SET text = '{text}x'")

    await db.write(execute, "INSERT INTO notes VALUES (1, '')")
    await asyncio.gather(*(db.write(count_up) for _ in range(30)))

    assert await db.read(execute, "SELECT text FROM notes") == ["x" * 30]


@only_postgresql
async def test_seven_writes_run_at_once(db):
    all_begun = threading.Barrier(7, timeout=30)

    places = await asyncio.gather(*(db.write(lambda _: all_begun.wait()) for _ in range(7)))

    assert sorted(places) == [*range(7)]


async def test_a_write_that_is_cancelled_while_in_line_is_never_made(db):
    go_on = threading.Event()
    ahead = asyncio.gather(*(db.write(lambda _: go_on.wait()) for _ in range(7)))
    behind = asyncio.create_task(db.write(add_note, 1))
    await asyncio.sleep(0)

    behind.cancel()
    await asyncio.wait([behind])
    go_on.set()
    await asyncio.gather(ahead, db.write(add_note, 2))

    assert await db.read(execute, "SELECT id FROM notes") == [2]


@only_postgresql
async def test_writes_that_wait_on_another_process_hold_up_no_other(db, database_url):
    locked, let_go = threading.Event(), threading.Event()
    append = "UPDATE notes SET text = concat(text, 'x') WHERE id = 1"
    await db.write(add_note, 1)

    def stall(tx):
        execute(tx, append)
        locked.set()
        let_go.wait(30)

    with closing(Database(database_url)) as other:
        stalling = asyncio.create_task(other.write(stall))
        await asyncio.to_thread(locked.wait)
        blocked = [asyncio.create_task(db.write(execute, append)) for _ in range(6)]
        await asyncio.sleep(0)
        await db.write(add_note, 2)
        assert not any(write.done() for write in (stalling, *blocked))
        let_go.set()
        await asyncio.gather(stalling, *blocked)

    assert await db.read(execute, "SELECT text FROM notes WHERE id = 1") == ["x" * 7]


async def test_a_write_that_is_cancelled_twice_stops_no_later_one(db):
    begun, go_on = threading.Event(), threading.Event()
    writing = asyncio.create_task(db.write(lambda _: begun.set() or go_on.wait()))
    await asyncio.to_thread(begun.wait)
    while not writing.done():
        writing.cancel()
        await asyncio.sleep(0)
    go_on.set()

    assert await asyncio.wait_for(db.write(add_note, 1), 30) == 1
