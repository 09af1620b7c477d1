"""Following a Google Sheet."""

import hashlib
from typing import TYPE_CHECKING

from adapters.stores import sheets
from bot.wiring import Program
from core.support import support_channel
from core.wording import sources as words

if TYPE_CHECKING:
    from adapters.stores.google_sheet import GoogleSheet

NAME = "Google Sheet"


async def pull(program: Program, sheet: "GoogleSheet") -> support_channel.Alert | None:
    report = await load(program, sheet)
    # Not by row, or inserting one above a bad one would tell staff all over again.
    faults = sorted({repr((each.text, each.facts)) for each in report.problems})
    text = words.BAD_ROWS.format(report=report.in_arabic())
    return (
        support_channel.Alert(hashlib.sha256(repr(faults).encode()).hexdigest(), text)
        if faults
        else None
    )


async def load(program: Program, sheet: "GoogleSheet") -> sheets.ImportReport:
    files = [await sheet.export()]
    return await sheets.import_files(program.db, files, program.engine.clock(), dry_run=False)
