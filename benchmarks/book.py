"""Times staff's lists and figures, and then the export, on invented orders.

python -m benchmarks.book [--orders 100000] [--database-url URL] [--no-export]
"""

import argparse
import asyncio
import random
import resource
import sys
import time
from datetime import datetime, timedelta
from decimal import Decimal
from statistics import median
from tempfile import TemporaryDirectory

from pydantic import SecretStr
from sqlalchemy import Connection

from adapters.local import LocalChannel
from bot.settings import Settings
from bot.wiring import Local, Program, wire
from core import Json
from core.context import Context
from core.egypt import places
from core.mailbox.conversations import Conversation
from core.mailbox.leases import Lease
from core.mailbox.messages import Audience, Sender
from core.store import orders
from core.store.catalogue import products
from core.store.catalogue.products import Product
from core.store.order import Item, Order, Status
from core.store.profile import Profile

MOST_SECONDS, MOST_MEGABYTES = 1, 400
NAMES = ("أحمد", "منى", "محمود", "سلمى", "كريم", "هدير", "مينا", "ياسمين", "عادل", "فؤاد")
STATUSES = (*Status, *[Status.DELIVERED] * 11)
PRODUCTS = [
    Product(f"تيشيرت قطن {n // 4}", Decimal(100 + n // 4), "SMLX"[n % 4], stock=n % 30)
    for n in range(5000)
]
QUESTIONS: list[tuple[str, Json]] = [
    ("sales_report", {"days": 30}),
    ("sales_report", {"days": 366}),  # every order
    ("find_orders", {"status": "with_courier", "older_than_days": 5}),
    ("find_orders", {"status": "delivered", "place": "Cairo"}),
    ("find_orders", {"older_than_days": 1}),
    ("find_orders", {"query": "سلمى عادل"}),
    ("low_stock", {}),
]


def fill(tx: Connection, numbers: range, now: datetime) -> None:
    """Spread over a year. Every other order has two items."""
    chance, governorates, batch = random.Random(numbers.start), places.governorates(), []
    for number in numbers:
        bought = chance.choices(PRODUCTS, k=1 + number % 2)
        order = Order(
            str(10_000 + number),
            f"+2010{number:08}",
            chance.choice(STATUSES),
            name=" ".join(chance.choices(NAMES, k=3)),
            place=chance.choice(governorates).key,
            address=f"{number} شارع {chance.choice(NAMES)}، الدور {chance.randint(1, 9)}",
            items=tuple(Item(f"{each.name} - {each.variant}", 1, each.price) for each in bought),
            shipping=Decimal(60),
            total=sum((each.price for each in bought), Decimal(60)),
            paid=False,
            courier="بوسطة",
            tracking=f"BST-{number:07}",
            placed_at=now - timedelta(days=chance.uniform(0, 364)),
        )
        batch.append(order)
    orders.save(tx, batch, now)


async def time_questions(program: Program) -> bool:
    staff = Conversation(0, LocalChannel.name, "", Audience.STAFF, None, None, None, None)
    services, tools = program.worker.services, program.worker.tools[Audience.STAFF]
    context = Context(
        staff, Sender(""), 0, services.clock(), Lease(0, 0, 0, 0), Profile(), services
    )
    slowest = 0.0
    for name, arguments in QUESTIONS:
        times = []
        for _ in range(5):
            started = time.perf_counter()
            result = await tools.run({"id": "", "name": name, "input": arguments}, context)
            times.append(time.perf_counter() - started)
            if result.is_error:
                sys.exit(f"{name} failed: {result.content}")
        print(f"{name} {arguments}: median {median(times):.3f} s, slowest {max(times):.3f} s")
        slowest = max(slowest, *times)
    return slowest < MOST_SECONDS


async def time_export(program: Program) -> bool:
    started, stall = time.perf_counter(), 0.0
    export = asyncio.create_task(program.loader.export())
    while not export.done():
        asked = time.perf_counter()
        await asyncio.sleep(0.01)
        stall = max(stall, time.perf_counter() - asked - 0.01)
    both = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    peak = sum(resource.getrusage(whose).ru_maxrss for whose in both) * 1024 / 1e6
    print(
        f"Export: {time.perf_counter() - started:.1f} s, {len(export.result()) / 1e6:.1f} MB, "
        f"longest stall of the event loop {stall:.3f} s, peak with its child {peak:.0f} MB"
    )
    return peak < MOST_MEGABYTES


async def measure(url: str, count: int, *, with_export: bool) -> bool:
    settings = Settings.model_construct(database_url=SecretStr(url))  # and nothing from `.env`
    async with wire(settings, local=Local(LocalChannel())) as it:
        if await it.db.read(orders.any_exist):
            sys.exit("That database has orders. Give an empty one.")
        now = it.worker.services.clock()
        await it.db.write(products.save, PRODUCTS)
        for start in range(0, count, 2000):
            await it.db.write(fill, range(start, min(start + 2000, count)), now)
        print(f"{count:,} orders and {len(PRODUCTS):,} variants on {it.db.engine.dialect.name}")
        is_quick = await time_questions(it)
        return (not with_export or await time_export(it)) and is_quick


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--orders", type=int, default=100_000)
    parser.add_argument("--database-url", help="an empty database; by default a SQLite file")
    parser.add_argument("--no-export", action="store_true")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        url = options.database_url or f"sqlite:///{folder}/hader.db"
        if not asyncio.run(measure(url, options.orders, with_export=not options.no_export)):
            sys.exit(f"Missed: {MOST_SECONDS} s for a question, or {MOST_MEGABYTES} MB.")


if __name__ == "__main__":
    main()
