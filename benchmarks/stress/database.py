"""A PostgreSQL that is full, read-only, silent or behind a pooler."""

import asyncio

from sqlalchemy import func, select

from benchmarks.stress.shop import Shop, seconds_until
from core.db.tables.history import model_calls
from tests.standins import pooler
from tests.standins.postgres import make_read_only, refuse_rows
from tests.standins.server import eventually


async def full(shop: Shop) -> None:
    """The database has no room for a turn's result, for 15 s"""
    await shop.open()
    url, model = shop.world.database_url, shop.world.model
    await asyncio.sleep(3)  # it checks its set-up
    model.keep_requests, calls = True, model.requests
    refuse_rows(url, "model_calls", "settings")
    users = [shop.stranger() for _ in range(5)]
    for user in users:
        await shop.deliver(shop.world.telegram.text("الشحن بكام؟", user))
        await asyncio.sleep(3)
    shop.judge(f"Model calls for 5 questions meanwhile: {len(calls)}", met=len(calls) <= 1)
    await _judge_refusal(shop)

    refuse_rows(url)
    await shop.caught_up()
    answered = sum(bool(shop.world.telegram.messages[user]) for user in users)
    recorded = await shop.db.read(lambda tx: tx.scalar(select(func.count(model_calls.c.id))))
    finding = f"Afterwards {answered} were answered, and {recorded} of {len(calls)} calls recorded"
    shop.judge(finding, met=answered == len(users) and recorded == len(calls))


async def read_only(shop: Shop) -> None:
    """The database turns read-only, and is mended"""
    await shop.open()
    make_read_only(shop.world.database_url, True)
    await eventually(lambda: "it is read-only" in shop.hader.output)
    await _judge_refusal(shop)
    make_read_only(shop.world.database_url, False)
    shop.judge_wait("The next answer", await shop.question_of(shop.stranger()), most=10)


async def behind_pgbouncer(shop: Shop) -> None:
    """The database is behind PgBouncer in transaction mode"""
    assert shop.postgres
    port = await shop.stack.enter_async_context(pooler.pgbouncer(shop.postgres.port))
    await shop.open(DATABASE_URL=_through(shop, port))
    await asyncio.gather(*(shop.question_of(shop.stranger()) for _ in range(50)))
    errors = sum("error" in line for line in shop.hader.log)
    shop.judge(f"50 questions answered, with {errors} errors", met=not errors)


async def silent(shop: Shop) -> None:
    """Every connection to the database stays open and silent"""
    assert shop.postgres
    proxy = await shop.stack.enter_async_context(pooler.Silencer(shop.postgres.port))
    await shop.open(DATABASE_URL=_through(shop, proxy.port))
    await asyncio.gather(*(shop.question_of(shop.stranger()) for _ in range(20)))
    await shop.caught_up()
    proxy.fall_silent()
    answer = asyncio.create_task(shop.question_of(shop.stranger()))
    await _judge_refusal(shop)
    shop.judge_wait("The next answer", await answer, most=60)


async def _judge_refusal(shop: Shop) -> None:
    asking = asyncio.ensure_future(shop.hader.health())
    seconds = await seconds_until(asking, asking.done)
    status = asking.result()
    shop.judge(f"`/healthz`: {status} in {seconds:.1f} s", met=status == 503 and seconds <= 5)


def _through(shop: Shop, port: int) -> str:
    assert shop.postgres
    return str(shop.world.database_url).replace(f":{shop.postgres.port}/", f":{port}/")


SCENARIOS = (full, read_only, behind_pgbouncer, silent)
