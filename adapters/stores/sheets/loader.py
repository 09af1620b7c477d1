"""Importing and exporting while the bot is serving, each in a child process."""

import asyncio
import hashlib
import logging
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime

from adapters.stores.sheets.exporting import export
from adapters.stores.sheets.importing import import_files, own_words
from adapters.stores.sheets.limits import MOST_IMPORT_ROWS, ROWS_A_PRODUCT
from adapters.stores.sheets.reading import count_rows
from core.apart.room import Room, TooHeavy
from core.db.database import Database
from core.mailbox import files
from core.store import edits
from core.store.listing import Selection
from core.store.sync.merge import Preview
from core.store.sync.questions import NO_ANSWERS, Answers
from core.wording import importing as words

log = logging.getLogger(__name__)

MEGABYTES, SECONDS = 170, 1800

Source = int | tuple[str, bytes]  # a stored file's id, or a name with its contents


@dataclass(frozen=True)
class Loader:
    db: Database
    room: Room

    async def load(
        self,
        sources: Sequence[Source],
        now: datetime,
        *,
        dry_run: bool,
        answers: Answers = NO_ANSWERS,
        origin: edits.Source = "files",
    ) -> Preview | None:
        """None if the files are no longer stored."""
        job = self.db.opener, sources, now, dry_run, answers, origin
        try:
            return await self.room.run(_in_child, *job, megabytes=MEGABYTES, seconds=SECONDS)
        except TooHeavy as why:
            log.warning("An import was given up, since %s", why)
            return _refusal(words.TOO_HEAVY + ("" if dry_run else f" {words.PARTLY_SAVED}"))

    async def export(self, only: Selection | None = None) -> bytes:
        """Raises `TooHeavy`. A list is short, so it needn't wait for the room."""
        if only:
            return await export(self.db, only)
        opener = self.db.opener
        return await self.room.run(_export_in_child, opener, megabytes=MEGABYTES, seconds=SECONDS)


def _export_in_child(open_database: Callable[[], Database]) -> bytes:
    with closing(open_database()) as db:
        return asyncio.run(export(db))


def _in_child(
    open_database: Callable[[], Database],
    sources: Sequence[Source],
    now: datetime,
    dry_run: bool,
    answers: Answers,
    origin: edits.Source,
) -> Preview | None:
    async def load(db: Database) -> Preview | None:
        named = [each for each in sources if not isinstance(each, int)]
        stored = [each for each in sources if isinstance(each, int)]
        size = sum(len(data) for _, data in named) + await db.read(files.size, stored)
        if size > files.MOST_SHEET_BYTES:
            return _refusal(words.IMPORT_TOO_BIG.format(most=files.MOST_SHEET_BYTES // 2**20))
        named += await db.read(files.contents, stored)
        if not named:
            return None
        rows = count_rows(named, await own_words(db, answers), now, MOST_IMPORT_ROWS)
        if rows.total() + rows["products"] * (ROWS_A_PRODUCT - 1) > MOST_IMPORT_ROWS:
            most = {"rows": MOST_IMPORT_ROWS, "products": MOST_IMPORT_ROWS // ROWS_A_PRODUCT}
            return _refusal(words.IMPORT_TOO_LONG.format(**most))
        handed_over = (named.pop(0) for _ in range(len(named)))  # and so freed once they are read
        report = await import_files(
            db, handed_over, now, dry_run=dry_run, answers=answers, source=origin
        )
        faults = sorted({repr((each.text, each.facts)) for each in report.problems})
        return Preview(
            report.in_arabic(),
            report.in_brief(),
            report.is_usable,
            len(report.problems),
            hashlib.sha256(repr(faults).encode()).hexdigest(),
            report.questions,
            report.left_out,
            bool(report.written_offers),
        )

    with closing(open_database()) as db:
        return asyncio.run(load(db))


def _refusal(text: str) -> Preview:
    return Preview(text, text, is_usable=False, problems=1, faults="too heavy")
