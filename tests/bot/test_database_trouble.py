"""A database that is full, read-only, silent or behind a pooler."""

import asyncio
import secrets

import aiohttp
import pytest
from sqlalchemy import event

from bot import wiring
from core.db import database
from tests.conftest import skip_without
from tests.processes import Process
from tests.standins import pooler
from tests.standins.anthropic import call, say, use
from tests.standins.postgres import make_read_only
from tests.standins.server import eventually
from tests.world import AHMED

only_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
only_postgresql = pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)


@pytest.fixture(autouse=True)
def probing_often(monkeypatch):
    monkeypatch.setattr(database, "_SECONDS_BETWEEN_PROBES", 0.05)


async def health(url):
    async with aiohttp.request("GET", f"{url}/healthz") as answer:
        return answer.status, await answer.text()


async def until_health_is(status, url):
    async def has_it():
        return (await health(url))[0] == status

    await eventually(has_it)


@only_sqlite
async def test_a_full_database_keeps_the_answer_it_paid_for_and_starts_no_other_call(world):
    first, second = await world.customer(), await world.customer()
    [(pages,)] = await world.rows("PRAGMA page_count")
    most = pages + 12  # room for a few small writes, but not for the long answer

    def limit(connection, *_):
        connection.execute(f"PRAGMA max_page_count = {most}")

    event.listen(world.program.db.engine, "checkout", limit)
    long = use(call("search_policies", query="".join(map(str, secrets.token_bytes(50_000)))))
    world.model.script(long, say("أهلاً"), say("أهلاً"))

    await first.types("سؤال")
    await until_health_is(503, world.url)
    await second.types("سؤال تاني")
    await asyncio.sleep(0.3)
    assert await health(world.url) == (503, "The database is full or read-only.\n")
    assert len(world.model.requests) == 1

    most = 10**6
    await world.idle()
    assert [len(each.messages) for each in (first, second)] == [1, 1]
    assert await world.rows("SELECT count(*) FROM model_calls") == [(len(world.model.requests),)]
    assert await health(world.url) == (200, "ok\n")


@only_postgresql
async def test_a_read_only_database_is_named_and_outwaited(world, database_url, caplog):
    customer = await world.customer()
    update = world.telegram.text("/start", customer.id)

    make_read_only(database_url, True)
    assert await world.telegram.deliver(update, f"{world.url}/telegram") == 503
    assert (await health(world.url))[0] == 503
    await eventually(lambda: "it is read-only" in caplog.text)

    make_read_only(database_url, False)
    await until_health_is(200, world.url)
    assert len(await customer.sends(update)) == 1


@only_postgresql
async def test_a_process_that_starts_on_a_read_only_database_waits_for_it(
    stopped_world, database_url, tmp_path
):
    make_read_only(database_url, True)
    async with Process(stopped_world, tmp_path) as hader:
        await eventually(lambda: "since it is read-only" in hader.output, patience=120)
        make_read_only(database_url, False)
        await hader.ready()


@only_postgresql
async def test_silent_connections_get_a_refusal_and_are_replaced(
    stopped_world, postgres, database_url, monkeypatch
):
    world = stopped_world
    monkeypatch.setattr(wiring, "ANSWER_SECONDS", 2)
    async with pooler.Silencer(postgres.port) as proxy:
        await world.start(DATABASE_URL=database_url.replace(str(postgres.port), str(proxy.port)))
        customer = await world.customer()
        update = world.telegram.text("/start", customer.id)
        await asyncio.gather(*(world.rows("SELECT pg_sleep(0.05)") for _ in range(7)))

        proxy.fall_silent()
        with monkeypatch.context() as patch:
            patch.setattr(database, "_PROMPT_SECONDS", 0.1)
            assert (await health(world.url))[0] == 503
            assert await world.telegram.deliver(update, f"{world.url}/telegram") == 503

        await until_health_is(200, world.url)
        await customer.sends(update)
        assert len(customer.messages) == 1
        await world.crash()


@only_postgresql
async def test_it_works_behind_pgbouncer_in_transaction_mode(stopped_world, postgres, database_url):
    if not pooler.PGBOUNCER:
        skip_without("PgBouncer")
    world = stopped_world
    async with pooler.pgbouncer(postgres.port) as port:
        await world.start(DATABASE_URL=database_url.replace(str(postgres.port), str(port)))
        customers = await asyncio.gather(*(world.customer(AHMED) for _ in range(12)))

        assert [len(each.messages) for each in customers] == [1] * 12
        assert (await customers[0].uses("get_order_status", order_id="1024")).data["total"]
        assert await world.rows("SELECT max(attempts) FROM leases") == [(0,)]
        await world.crash()
