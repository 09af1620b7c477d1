"""Merging all that a source gave, in transactions short enough for the bot to keep answering."""

import asyncio
import math
from collections.abc import Callable, Iterator, Mapping, MutableMapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import partial
from itertools import islice
from typing import Protocol

from sqlalchemy import Connection

from core.db.database import Database
from core.egypt import cairo
from core.store import settings
from core.store.catalogue import products
from core.store.catalogue.policies import Passage
from core.store.catalogue.products import Product
from core.store.edits import Source
from core.store.order import FACTS, Order
from core.store.orders import any_imported
from core.store.packed import Packed
from core.store.pricing.discount import Discount
from core.store.profile import Profile
from core.store.shipping import Rate
from core.store.sync import families, merge_orders, product_matching
from core.store.sync.edited import Edited
from core.store.sync.merge_lists import (
    merge_discounts,
    merge_policies,
    merge_products,
    merge_profile,
    merge_rates,
)
from core.store.sync.merge_outcome import MergeOutcome
from core.store.sync.product_matching import Matched
from core.store.sync.questions import Answers, Question

_BATCH = 500
# SQLite keeps no queue of writers: another process gets in only if it finds the file free.
_PAUSE_SECONDS = 0.025

Progress = Callable[[int, int], None]  # steps done, and steps in all
_MergeStep = Callable[[Connection], MergeOutcome]


class Orders(Protocol):
    """A list, or something that makes each order when it is needed."""

    def __iter__(self) -> Iterator[Order]: ...

    def __len__(self) -> int: ...


@dataclass
class StoreData:
    """What a source says. Whatever it doesn't name stays as it is."""

    source: Source = "files"
    profile: Profile | None = None
    rates: dict[str, Rate | None] = field(default_factory=dict)  # None where it isn't served
    discounts: dict[str, Discount] = field(default_factory=dict)
    discounts_silent_on: dict[str, frozenset[str]] = field(default_factory=dict)
    policies: dict[str, Sequence[Passage]] = field(default_factory=dict)  # by source
    products: MutableMapping[str, Product | None] = field(default_factory=dict)
    # By the key of a rate or a product, the fields that the source has no column for.
    silent_on: dict[str, frozenset[str]] = field(default_factory=dict)
    # The name keys of products with a row that couldn't be read. They lose no variant.
    partly_read: set[str] = field(default_factory=set)
    keeps_variants: bool = False  # even those that a listed product's rows leave out
    old_keys: dict[str, str] = field(default_factory=dict)  # of products, found by matching
    # Grouped by the fields that the source is silent on.
    orders: Mapping[frozenset[str], Orders] = field(default_factory=dict)


@dataclass(frozen=True)
class Preview:
    """What loading some files did, or in a dry run would do."""

    in_full: str
    in_brief: str  # for someone who has read the rest
    is_usable: bool
    problems: int
    faults: str  # a digest of the problems, without their rows
    questions: Sequence[Question] = ()
    left_out: Sequence[str] = ()
    has_written_offers: bool = False  # which no price follows yet


class Importer(Protocol):
    """Reads stored files into a `StoreData`, and merges that. None if they are gone."""

    async def __call__(
        self, file_ids: Sequence[int], now: datetime, /, *, dry_run: bool, answers: Answers
    ) -> Preview | None: ...


async def merge(
    db: Database,
    data: StoreData,
    now: datetime,
    *,
    dry_run: bool = False,
    progress: Progress | None = None,
) -> MergeOutcome:
    """Raises `MixedContents` on the sample's database. If interrupted, it can be run again."""
    first_load = not await db.read(any_imported)
    outcome = MergeOutcome()
    if data.products:
        matched = await _match(db, data, now, outcome)
        if not data.keeps_variants:
            matched.products.update(dict.fromkeys(matched.left_out))
        data = replace(data, products=matched.products, old_keys=matched.old_keys)
    count = sum(1 for _ in _steps(replace(data, products={}, orders={}), now, dry_run, first_load))
    sizes = len(data.products), *map(len, data.orders.values())
    count += sum(math.ceil(size / _BATCH) for size in sizes)
    await db.read(settings.check_contents, "real")
    if count and not dry_run:
        await db.write(settings.mark_contents, "real")
    for done, step in enumerate(_steps(data, now, dry_run, first_load), start=1):
        outcome.extend(await (db.read(step) if dry_run else db.write(step)))
        if progress:
            progress(done, count)
        if db.is_sqlite and not dry_run and done < count:
            await asyncio.sleep(_PAUSE_SECONDS)
    return outcome


def fill_with_sample(tx: Connection, data: StoreData, now: datetime) -> None:
    """In one transaction, so that a second process finds either all of it or none.

    If it is there already, only its dates are renewed.
    """
    if settings.mark_contents(tx, "sample"):
        for step in _steps(data, now, dry_run=False, first_load=True):
            step(tx)
        return
    undated = set(FACTS) - {"placed_at", "expected_at", "delivered_at"}
    for batch in data.orders.values():
        merge_orders.merge(tx, batch, now, silent_on=undated, quietly=True)


async def _match(db: Database, data: StoreData, now: datetime, outcome: MergeOutcome) -> Matched:
    """A few families at a time, so that a large catalogue is never in memory beside the file's."""
    matched = Matched(Packed(like=data.products))
    edited = await db.read(Edited, "products", data.source)
    for stored_keys, keys in await db.read(families.in_batches, data.products, _BATCH):
        stored = await db.read(products.by_keys, stored_keys)
        listed = {key: data.products[key] for key in keys}
        some = product_matching.match(
            stored.values(),
            listed,
            data.silent_on,
            data.partly_read,
            edited,
            cairo.local(now).date(),
            outcome,
        )
        matched.products.update(some.products)
        matched.old_keys |= some.old_keys
        matched.left_out += some.left_out
    return matched


def _steps(data: StoreData, now: datetime, dry_run: bool, first_load: bool) -> Iterator[_MergeStep]:
    if data.profile:
        yield partial(merge_profile, store=data.profile, dry_run=dry_run)
    if data.rates or data.policies:  # before the policies, to see which offers they replace
        yield partial(
            merge_rates,
            rates=data.rates,
            silent_on=data.silent_on,
            passages=data.policies,
            source=data.source,
            dry_run=dry_run,
        )
    if data.discounts:
        yield partial(
            merge_discounts,
            batch=data.discounts,
            silent_on=data.discounts_silent_on,
            source=data.source,
            dry_run=dry_run,
        )
    for source, passages in data.policies.items():
        yield partial(merge_policies, source=source, passages=passages, now=now, dry_run=dry_run)
    listed = iter(data.products.items())
    while some := dict(islice(listed, _BATCH)):
        yield partial(
            merge_products, batch=some, source=data.source, old_keys=data.old_keys, dry_run=dry_run
        )
    for silent_on, orders in data.orders.items():
        step = partial(
            merge_orders.merge,
            now=now,
            source=data.source,
            silent_on=silent_on,
            first_load=first_load,
            dry_run=dry_run,
        )
        waiting = iter(orders)
        while batch := list(islice(waiting, _BATCH)):
            yield partial(step, batch=batch)
