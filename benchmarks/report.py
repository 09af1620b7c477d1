"""Times a 30-day report over invented history, in which every message has a turn of its own.

python -m benchmarks.report [--messages 1000000] [--over-days 180] [--database-url URL]
"""

import argparse
import asyncio
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from itertools import count, islice
from typing import Any

from sqlalchemy import Connection, Table, func, insert, select

from bot.clients import throwaway_database
from core import report
from core.db import migrate
from core.db.database import Database
from core.db.tables import metadata
from core.db.tables.catalogue import unanswered_questions
from core.db.tables.desk import approvals, cases, ratings
from core.db.tables.history import model_calls, turns
from core.db.tables.mailbox import accounts, conversations
from core.egypt.cairo import system_clock

MESSAGES_A_VISIT = 5
VISITS_A_CUSTOMER = 2
TOOLS = {
    None: 30,
    "get_order_status": 25,
    "search_products": 15,
    "shipping_cost": 10,
    "search_policies": 10,
    "get_order_status shipping_cost": 5,
    "cancel_order get_order_status": 2,
    "hand_over_to_staff": 2,
    "request_return": 1,
}
QUESTIONS = ("تقسيط فاليو", "شحن للسعودية", "تغليف هدايا", "سعر الجملة", "فرع إسكندرية")

Row = tuple[Table, dict[str, Any]]


def history(messages: int, over_days: int, now: datetime) -> Iterator[Row]:
    """Visits overlap, as they do in a busy store, so one chat's rows are not neighbours."""
    chance = random.Random(1)
    visits = messages // MESSAGES_A_VISIT
    customers = visits // VISITS_A_CUSTOMER
    for chat in range(1, customers + 1):
        yield accounts, {"id": chat, "channel": "telegram", "user_id": str(chat), "name": ""}
        yield conversations, _conversation(chat, "customer", chat)
    arrivals = []
    for _ in range(visits):
        chat, began = chance.randint(1, customers), now - timedelta(chance.uniform(0.01, over_days))
        arrivals += [(began + timedelta(minutes=n), chat, n) for n in range(MESSAGES_A_VISIT)]
    threads = count(customers + 1)
    for turn, (at, chat, position) in enumerate(sorted(arrivals), start=1):
        (tools,) = chance.choices(list(TOOLS), list(TOOLS.values()))
        yield from _turn(chance, turn, chat, at, tools)
        mine = {"conversation_id": chat, "asked_at": at}
        if position == MESSAGES_A_VISIT - 1 and chance.random() < 0.4:
            yield ratings, mine | {"good": chance.choice([True] * 5 + [False] + [None] * 4)}
        if tools == "search_policies" and chance.random() < 0.2:
            query = min(chance.choices(QUESTIONS, k=2))
            yield unanswered_questions, mine | {"turn_id": turn, "query": query}
        if tools in ("hand_over_to_staff", "request_return"):
            thread = next(threads)
            yield conversations, _conversation(thread, "staff", None)
            where = {"conversation_id": chat, "thread_id": thread}
            yield _approval(where, at) if tools == "request_return" else _case(chance, where, at)


def _conversation(number: int, audience: str, account: int | None) -> dict[str, Any]:
    place = {"channel": "telegram" if account else "slack", "address": str(number)}
    return place | {"id": number, "audience": audience, "account_id": account}


def _turn(
    chance: random.Random, turn: int, chat: int, at: datetime, tools: str | None
) -> Iterator[Row]:
    finished = at + timedelta(seconds=chance.lognormvariate(1.3, 0.5))
    times = {"asked_at": at, "started_at": at, "finished_at": finished}
    result = {"outcome": "answered", "tools": tools, "stopped_drafts": int(chance.random() < 0.005)}
    which = {"id": turn, "conversation_id": chat, "number": turn, "kind": "text"}
    yield turns, which | times | result
    tokens = {"input_tokens": 90, "cache_write_tokens": 400, "cache_read_tokens": 5000}
    rest = {"model": "invented", "output_tokens": 80, "microdollars": 2980, "milliseconds": 2000}
    for _ in range(2 if tools else 1):
        yield model_calls, {"turn_id": turn, "made_at": finished} | tokens | rest


def _case(chance: random.Random, where: dict[str, int], at: datetime) -> Row:
    ended = at + timedelta(minutes=chance.lognormvariate(2.5, 1))
    replied = ended if chance.random() < 0.9 else None
    times = {"opened_at": at, "first_reply_at": replied, "closed_at": ended}
    return cases, where | times | {
        "state": "closed",
        "reason": "",
        "by_staff": False,
        "summary": [],
    }


def _approval(where: dict[str, int], at: datetime) -> Row:
    request = {"order_key": "", "change": {}, "asked_by": "", "card": {}}
    return approvals, where | request | {"state": "approved", "asked_at": at}


def fill(tx: Connection, rows: Iterator[Row]) -> None:
    while batch := list(islice(rows, 50_000)):
        by_table = defaultdict(list)
        for table, row in batch:
            by_table[table].append(row)
        for table in metadata.sorted_tables:
            if table in by_table:
                tx.execute(insert(table), by_table[table])
    if tx.dialect.name == "postgresql":
        tx.exec_driver_sql("ANALYZE")  # as autovacuum would have by now


async def measure(url: str, messages: int, over_days: int) -> None:
    now = system_clock()
    with closing(Database(url, stall_seconds=600)) as db:
        await db.write(migrate.upgrade)
        await db.write(fill, history(messages, over_days, now))
        started, cpu = time.perf_counter(), time.process_time()
        built = await report.build(db, 30, now)
        elapsed, cpu = time.perf_counter() - started, time.process_time() - cpu
        within = select(func.count()).where(built.span.holds(turns.c.started_at))
        counted = await db.read(lambda tx: tx.scalar(within))
    print(
        f"{counted:,} of {messages:,} messages, in {built.total.conversations:,} conversations: "
        f"{elapsed:.2f} s, {cpu:.2f} s of this process's CPU"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--messages", type=int, default=1_000_000)
    parser.add_argument("--over-days", type=int, default=180, help="29 puts them all in the report")
    parser.add_argument("--database-url", help="an empty database; by default a SQLite file")
    options = parser.parse_args()
    with throwaway_database() as url:
        asyncio.run(measure(options.database_url or url, options.messages, options.over_days))


if __name__ == "__main__":
    main()
