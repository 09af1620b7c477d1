"""Keeping the tables current with a live store."""

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection

from core.db.database import Database, DatabaseUnavailable
from core.egypt.arabic import normalise
from core.egypt.cairo import Clock
from core.store import orders, profile, settings
from core.store.sync import not_understood, stale
from core.store.sync.live import (
    LiveProduct,
    LiveStore,
    Page,
    Statuses,
    StoreError,
    UnreadableRecord,
)
from core.store.sync.live_records import product_ids, take_orders, take_products

log = logging.getLogger(__name__)

# Covers a difference between the store's clock and ours, and its search index lagging.
_OVERLAP = timedelta(minutes=10)
# Only a full listing shows what was deleted, and not every change of stock marks a product.
_LIST_ALL_EVERY = {"products": timedelta(hours=6), "orders": timedelta(days=1)}
# Raised when records come to be read differently, so that those already stored are read again.
_EDITION = "2"

OnPage = Callable[[Page], None]


@dataclass(frozen=True)
class Sync:
    db: Database
    clock: Clock
    store: LiveStore

    async def catch_up(self, *, full: bool = False, progress: OnPage = lambda _: None) -> None:
        """Load what changed since the last time, or the first time everything."""
        started = self.clock()
        await self.db.write(settings.mark_contents, "real")
        await self._load_orders(full, started, progress)
        await self._read_put_off()
        await self._load_products(full, started, progress)

    async def mark_stale(self, kind: str, platform_id: str) -> None:
        await self.db.write(stale.add, kind, [platform_id], put_off=False)

    async def refresh_stale(self) -> None:
        """Read again what webhooks named. What fails is put off until the next catch-up."""
        while rows := await self.db.read(stale.waiting, put_off=False):
            for named, row_ids in rows.items():
                is_settled = await self._read_again(*named)
                await self.db.write(stale.remove if is_settled else stale.put_off, row_ids)

    async def read_order(self, live_id: str) -> None:
        was_stored = await self.db.read(orders.has_live, live_id)
        if live := await self.store.order(live_id, await self.statuses()):
            await self.db.write(take_orders, [live], self.clock(), quietly=False)
        elif was_stored:  # or it may be a draft of the chat's, which was placed and stored since
            await self.db.write(orders.remove_live, live_id)

    async def _read_put_off(self) -> None:
        """The store has just answered, so a record that fails now is itself at fault."""
        while rows := await self.db.read(stale.waiting, put_off=True):
            for (kind, platform_id), row_ids in rows.items():
                if not await self._read_again(kind, platform_id):
                    await self._note_unreadable([platform_id])
                await self.db.write(stale.remove, row_ids)

    async def _read_again(self, kind: str, platform_id: str) -> bool:
        """False if another try might do better."""
        try:
            if kind == "order":
                await self.read_order(platform_id)
            else:
                await self.db.write(take_products, [await self.store.product(platform_id)])
        except UnreadableRecord:
            await self._note_unreadable([platform_id])
        except DatabaseUnavailable:
            raise
        except StoreError as error:
            log.warning("The %s with id %s can't be read: %s", kind, platform_id, error)
            return False
        except Exception:
            log.exception("The %s with id %s can't be read", kind, platform_id)
            return False
        return True

    async def _load_orders(self, full: bool, now: datetime, progress: OnPage) -> None:
        statuses = await self.statuses()
        read_with = _EDITION + json.dumps(statuses, sort_keys=True)
        # A first load, an upgrade or new meanings: our tables change though nothing happened.
        afresh = read_with != await self.db.read(settings.get, "orders_read_with")
        since = None if full or afresh else await self.db.read(_since, "orders", now)
        age = self.store.hides_orders_after
        oldest = now - age if age else None
        unseen = set() if since else await self.db.read(orders.open_live_ids, oldest)
        async for page in self.store.orders(since, statuses):
            await self.db.write(take_orders, page.orders, self.clock(), quietly=afresh)
            await self._note_unreadable(page.unreadable)
            unseen -= {order.id for order in page.orders}
            progress(page)
        await self.db.write(stale.add, "order", unseen, put_off=True)
        await self.db.write(_mark_loaded, "orders", read_with, since, now)

    async def _load_products(self, full: bool, now: datetime, progress: OnPage) -> None:
        afresh = await self.db.read(settings.get, "products_read_with") != _EDITION
        since = None if full or afresh else await self.db.read(_since, "products", now)
        unseen = set() if since else await self.db.read(product_ids)
        async for page in self.store.products(since):
            await self.db.write(take_products, page.products)
            await self._note_unreadable(page.unreadable)
            await self.db.write(stale.add, "product", page.failed, put_off=True)
            unseen -= {*page.failed, *(product.id for product in page.products)}
            progress(page)
        for gone in unseen:
            await self.db.write(take_products, [LiveProduct(gone, ())])
        await self.db.write(_mark_loaded, "products", _EDITION, since, now)

    async def _note_unreadable(self, platform_ids: Sequence[str]) -> None:
        if platform_ids:
            await self.db.write(not_understood.note, "unreadable record", platform_ids)

    async def statuses(self) -> Statuses:
        store = await self.db.read(profile.load)
        return {normalise(word): status for word, status in store.statuses.items()}


def _since(tx: Connection, kind: str, now: datetime) -> datetime | None:
    """Where a load starts, or None when a full listing is due.

    Each kind has its own place, since one load can fail after the other has succeeded.
    """
    synced, listed = (settings.get_time(tx, f"{kind}_{each}_at") for each in ("synced", "listed"))
    if not synced or not listed or now - listed > _LIST_ALL_EVERY[kind]:
        return None
    return synced - _OVERLAP


def _mark_loaded(
    tx: Connection, kind: str, read_with: str, since: datetime | None, now: datetime
) -> None:
    settings.put(tx, f"{kind}_read_with", read_with)
    settings.put(tx, f"{kind}_synced_at", now.isoformat())
    if not since:
        settings.put(tx, f"{kind}_listed_at", now.isoformat())
