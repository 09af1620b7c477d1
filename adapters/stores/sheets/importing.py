"""Reading files, merging what they say, and reporting on both."""

import asyncio
from collections.abc import Sequence
from datetime import datetime

from adapters.stores.sheets.problems import Problem
from adapters.stores.sheets.reading import Reading, read
from adapters.stores.sheets.report import ImportReport
from core.db.database import Database
from core.egypt import places
from core.store import profile
from core.store.settings import MixedContents
from core.store.sync.merge import Progress, merge
from core.store.sync.merge_outcome import Conflict, MergeOutcome
from core.wording import importing as words


async def import_files(
    db: Database,
    files: Sequence[tuple[str, bytes]],
    now: datetime,
    *,
    dry_run: bool,
    progress: Progress | None = None,
) -> ImportReport:
    """`files` are names with their contents. A bad one is a problem in the report, never raised."""
    reading = await asyncio.to_thread(read, files, await db.read(profile.load), now)
    try:
        outcome = await merge(db, reading.data, now, dry_run=dry_run, progress=progress)
    except MixedContents:
        return ImportReport(MergeOutcome(), [Problem(words.SAMPLE_DATABASE)], dry_run)
    conflicts = [_located(conflict, reading) for conflict in outcome.conflicts]
    unmatched = [Problem(words.UNMATCHED, facts={"name": name}) for name in outcome.unmatched]
    return ImportReport(outcome, conflicts + reading.problems + unmatched, dry_run, reading.sheets)


def _located(conflict: Conflict, reading: Reading) -> Problem:
    order = conflict.order
    sheet, row = reading.origins[order.key]
    column = "address" if conflict.outcome.startswith("address") else "status"
    place = order.place and places.by_key(order.place).arabic
    facts = {"name": order.number, "value": "، ".join(filter(None, (place, order.address)))}
    text, header = words.CONFLICTS[conflict.outcome], sheet.headers.get(column, "")
    return Problem(text, sheet.file, sheet.tab, row, header, facts, is_warning=True)
