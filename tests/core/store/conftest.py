"""A live store's stand-in, and a sync with it."""

from contextlib import closing
from datetime import UTC, datetime

import pytest

from core.db.database import Database
from core.store.sync.live_sync import Sync
from tests.standins.woocommerce import FakeWooCommerce

NOW = datetime(2026, 12, 21, 12, tzinfo=UTC)


@pytest.fixture
async def shop(request, monkeypatch):
    monkeypatch.setattr("adapters.stores.woocommerce.api.PAUSES", ())
    async with getattr(request, "param", FakeWooCommerce)() as shop:
        shop.clock = lambda: NOW
        yield shop


@pytest.fixture
async def sync(shop, database_url, prefill):
    await prefill(sample=False)
    with closing(Database(database_url)) as db:
        async with shop.connector() as store:
            yield Sync(db, lambda: shop.clock(), store)
