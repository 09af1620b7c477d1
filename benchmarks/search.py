"""How well and how fast products and policies are found: `python -m benchmarks.search`."""

import asyncio
import csv
import random
import time
import tracemalloc
from collections.abc import Awaitable, Sequence
from dataclasses import replace
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from adapters.stores import sample
from core.db import migrate
from core.db.database import Database
from core.egypt.arabic import normalise
from core.store.catalogue import policies, policy_search, product_search, products, revisions
from core.store.catalogue.products import Product, Within
from core.store.catalogue.search import LEAST_FIT

PRODUCTS = 10_000
with Path(__file__).with_name("search_queries.csv").open(encoding="utf-8") as file:
    QUERIES = list(csv.DictReader(file))


async def quality(db: Database) -> None:
    for subject, module in (("policies", policy_search), ("products", product_search)):
        index = await module.INDEX.current(db)
        trials = [("tuning", least) for least in (0, 0.1, 0.15, 0.2, 0.3)] + [("unseen", LEAST_FIT)]
        for split, least in trials:
            found, refused = [], []
            for row in QUERIES:
                if (row["subject"], row["split"]) != (subject, split):
                    continue
                hits = index.search(row["query"], least_fit=least)[:3]
                names = [hit.title_key for hit in hits] if subject == "policies" else hits
                if row["answer"]:
                    found.append(normalise(row["answer"]) in names)
                else:
                    refused.append(not hits)
            print(
                f"{subject} {split} at {least:.2f}: in the top three {sum(found)}/{len(found)}, "
                f"rightly nothing {sum(refused)}/{len(refused)}"
            )


async def grow(db: Database) -> list[Product]:
    """Every product gets its own name and a description of full length, from few words: so most
    grams are in most products, which is the slow case."""
    rng = random.Random(0)
    models = await db.read(products.everything)
    texts = [row.description for row in models] + [p.text for p in await db.read(policies.in_force)]
    words = " ".join(texts).split()
    extra = [
        replace(
            model,
            name=f"{model.name} {rng.choice(words)} {number}",
            sku=f"X{number}",
            price=Decimal(rng.randrange(50, 2_000)),
            description=" ".join(rng.choices(words, k=80)),
        )
        for number, model in enumerate(rng.choices(models, k=PRODUCTS))
    ]
    await db.write(products.save, extra)
    return extra


async def recall(db: Database, listed: list[Product]) -> None:
    """A large store leaves common grams unread. Is a name still found, without its number?"""
    names = [product.name_key.rpartition(" ")[0] for product in listed[:200]]
    index = await product_search.INDEX.current(db)
    found = sum(any(hit.startswith(name) for hit in index.search(name)[:6]) for name in names)
    print(f"found by name among {PRODUCTS}: {found}/{len(names)} in the top six")


async def timed(work: Awaitable[object]) -> tuple[float, float]:
    """Elapsed and CPU milliseconds."""
    wall, cpu = time.perf_counter(), time.process_time()
    await work
    return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)


async def speed(db: Database) -> None:
    build = asyncio.create_task(timed(product_search.INDEX.current(db)))
    pauses = []
    while not build.done():
        pauses.append((await timed(asyncio.sleep(0.001)))[0])
    print("build: {:.0f} ms, {:.0f} ms of CPU;".format(*build.result()), end=" ")
    print(f"event loop paused {median(pauses):.0f} ms at the median, {max(pauses):.0f} at most")

    queries = [row["query"] for row in QUERIES if row["subject"] == "products"]
    longest = [" ".join(queries[at:])[:100] for at in range(100)]
    for label, searches in {
        "search": (product_search.find(db, query, Within(date.min)) for query in queries),
        "with a ceiling": (
            product_search.find(db, query, Within(date.min, Decimal(1_500))) for query in queries
        ),
        "100 characters": (product_search.find(db, query, Within(date.min)) for query in longest),
        "browse": (product_search.browse(db, Within(date.min), 7) for _ in queries),
    }.items():
        wall, cpu = zip(*[await timed(search) for search in searches], strict=True)
        print(f"{label}: elapsed {spread(wall)}; CPU {spread(cpu)}")

    await db.write(revisions.renew, "products")
    tracemalloc.start()
    await product_search.INDEX.current(db)
    print(
        "index: {:.0f} MB, {:.0f} at peak".format(
            *(n / 1e6 for n in tracemalloc.get_traced_memory())
        )
    )
    tracemalloc.stop()


def spread(times: Sequence[float]) -> str:
    p95 = quantiles(times, n=20)[-1]
    return f"median {median(times):.1f}, p95 {p95:.1f}, most {max(times):.1f} ms"


async def main() -> None:
    with TemporaryDirectory() as folder:
        db = Database(f"sqlite:///{folder}/search.db")
        await db.write(migrate.upgrade)
        await sample.load(db, datetime.now(UTC))
        await quality(db)
        listed = await grow(db)
        await speed(db)
        await recall(db, listed)
        db.close()


if __name__ == "__main__":
    asyncio.run(main())
