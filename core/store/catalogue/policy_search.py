"""Finding the passages that may answer a question."""

import asyncio
import re
from dataclasses import replace

from sqlalchemy import Connection

from core.db.database import Database
from core.store.catalogue import policies
from core.store.catalogue.policies import Passage
from core.store.catalogue.search_cache import IndexCache

# A very long passage is searched and quoted in parts, cut at a line's end or else between words.
_PART = re.compile(r"\S.{0,2999}(?=\n|\Z)|\S.{0,2999}(?=\s)|\S{1,3000}", re.DOTALL)


async def find(db: Database, query: str) -> list[Passage]:
    index = await INDEX.current(db)
    return await asyncio.to_thread(index.search, query)


def _documents(tx: Connection) -> list[tuple[Passage, str, str]]:
    return [
        (replace(passage, text=part), passage.title, part)
        for passage in policies.in_force(tx)
        for part in _PART.findall(passage.text)
    ]


INDEX = IndexCache("policies", _documents)
