"""One search index for each database, rebuilt when any process changes its text."""

import asyncio
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Generic, TypeVar
from weakref import WeakKeyDictionary

from sqlalchemy import Connection

from core.db.database import Database
from core.store.catalogue import revisions
from core.store.catalogue.search import Index

T = TypeVar("T")


@dataclass
class _Held(Generic[T]):
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    revision: str | None = None
    index: Index[T] | None = None


class IndexCache(Generic[T]):
    def __init__(
        self,
        subject: revisions.Subject,
        documents: Callable[[Connection], Iterable[tuple[T, str, str]]],
    ) -> None:
        self._subject = subject
        self._documents = documents
        self._held = WeakKeyDictionary[Database, _Held[T]]()

    async def current(self, db: Database) -> Index[T]:
        # Shielded, so that a build which outlasts one search's time limit still serves the next.
        return await asyncio.shield(self._refresh(db, self._held.setdefault(db, _Held())))

    async def _refresh(self, db: Database, held: _Held[T]) -> Index[T]:
        async with held.lock:
            # Read before the text: a change in between then costs a rebuild, and isn't missed.
            revision = await db.read(revisions.current, self._subject)
            if held.index is None or held.revision != revision:
                held.index = None  # never two in memory
                held.index = await db.read(lambda tx: Index(self._documents(tx)))
                held.revision = revision
            return held.index
