"""Reading files, merging what they say, and reporting on both."""

import asyncio
from collections.abc import Iterable, Sequence
from datetime import date, datetime
from pathlib import Path

from adapters.stores.sheets import photo_folder
from adapters.stores.sheets.problems import Problem
from adapters.stores.sheets.reading import Reading, read
from adapters.stores.sheets.report import ImportReport
from core.db.database import Database
from core.egypt import cairo, places
from core.egypt.money import as_number
from core.store import profile
from core.store.edits import Source
from core.store.pricing import discounts, written_offers
from core.store.profile import Profile
from core.store.settings import MixedContents
from core.store.sync.edited import Edited
from core.store.sync.merge import Progress, StoreData, merge
from core.store.sync.merge_outcome import Conflict, EditConflict, MergeOutcome
from core.store.sync.questions import NO_ANSWERS, Answers
from core.wording import importing as words

_AMOUNTS = ("goods", "discount", "shipping", "total", "deposit", "remaining")


async def import_files(
    db: Database,
    files: Iterable[tuple[str, bytes]],
    now: datetime,
    *,
    dry_run: bool,
    answers: Answers = NO_ANSWERS,
    progress: Progress | None = None,
    source: Source = "files",
    photos: Sequence[Path] = (),
) -> ImportReport:
    """`files` are names with their contents. A bad one is a problem in the report, never raised."""
    reading = await asyncio.to_thread(read, files, await own_words(db, answers), now)
    if answers.meanings:
        reading.data.profile = answers.as_profile().updated_by(reading.data.profile or Profile())
    reading.data.keeps_variants = bool(answers.keeps_variants)
    reading.data.source = source
    try:
        outcome = await merge(db, reading.data, now, dry_run=dry_run, progress=progress)
    except MixedContents:
        return ImportReport(MergeOutcome(), [Problem(words.SAMPLE_DATABASE)], dry_run)
    conflicts = [_located(conflict, reading) for conflict in outcome.conflicts]
    unmatched = [Problem(words.UNMATCHED, facts={"name": name}) for name in outcome.unmatched]
    repriced = [
        Problem(
            words.SALE_ENDED if ended else words.SALE_KEPT, facts={"name": name}, is_warning=True
        )
        for name, ended in outcome.repriced.items()
    ]
    # The linked sheet's problems are posted to staff, who would hear of each edit of their own.
    edits = [_of_edit(each) for each in outcome.edits if source == "files" or not each.is_kept]
    problems = conflicts + edits + reading.problems + unmatched + repriced
    problems += await photo_folder.load(db, photos, reading.sheets, outcome, dry_run=dry_run)
    today = cairo.local(now).date()
    if reading.data.discounts:
        problems += await _of_discounts(db, reading.data, today)
    has_prose = reading.data.policies and not dry_run
    written = await db.read(written_offers.unconfirmed, today) if has_prose else []
    titles = list(dict.fromkeys(each.title for each in written))
    return ImportReport(
        outcome, problems, dry_run, reading.sheets, reading.unread, reading.questions, titles
    )


async def _of_discounts(db: Database, data: StoreData, today: date) -> list[Problem]:
    listed = [each for each in data.discounts.values() if not each.has_ended(today)]
    named = [sku for each in listed for sku in each.skus]
    unknown = await db.read(discounts.unmatched, named, filter(None, data.products.values()))
    warnings = [
        (words.NO_SUCH_PRODUCTS, {"name": each.name, "value": sku})
        for each in listed
        for sku in each.skus
        if sku in unknown
    ]
    edited = await db.read(Edited, "discounts", data.source)
    warnings += [
        (words.STILL_RUNNING, {"name": each.name})
        for each in await db.read(discounts.running, today)
        if each.key not in data.discounts and not edited.was_added(each.key)
    ]
    return [Problem(text, facts=facts, is_warning=True) for text, facts in warnings]


def _of_edit(conflict: EditConflict) -> Problem:
    text = words.EDIT_KEPT if conflict.is_kept else words.EDIT_REPLACED
    arabic = "، ".join(words.ARABIC_FACTS.get(fact, fact) for fact in conflict.facts)
    facts = {"name": conflict.name, "facts": ", ".join(conflict.facts), "arabic": arabic}
    if conflict.counts and None not in conflict.counts:
        text = words.STOCK_REPLACED
        facts |= dict(zip(("ours", "theirs"), map(str, conflict.counts), strict=True))
    return Problem(text, facts=facts, is_warning=True)


async def own_words(db: Database, answers: Answers) -> Profile:
    remembered = Profile() if answers.afresh else await db.read(profile.load)
    return remembered.updated_by(answers.as_profile())


def _located(conflict: Conflict, reading: Reading) -> Problem:
    order = conflict.order
    draft = reading.drafts[order.key]
    sheet, row = draft.sheet, draft.row
    if conflict.outcome == "figures_disagree":
        amounts = [(f"{item.quantity} ×", item.price) for item in order.items if not order.goods]
        amounts += ((sheet.headers.get(fact, fact), getattr(order, fact)) for fact in _AMOUNTS)
        column, parts = "total", [f"{name} {as_number(n)}" for name, n in amounts if n is not None]
    elif conflict.outcome.startswith("items"):
        column, parts = "product", [f"{item.quantity} × {item.product}" for item in order.items]
    else:
        column = "address" if conflict.outcome.startswith("address") else "status"
        parts = [places.by_key(order.place).arabic if order.place else "", order.address]
    facts = {"name": order.number, "value": "، ".join(filter(None, parts))}
    text, header = words.CONFLICTS[conflict.outcome], sheet.headers.get(column, "")
    return Problem(text, sheet.file, sheet.tab, row, header, facts, is_warning=True)
