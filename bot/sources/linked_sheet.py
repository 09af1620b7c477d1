"""Following a Google Sheet."""

from typing import TYPE_CHECKING

from adapters.stores import sheets
from bot.wiring import Program
from core.support import support_channel
from core.wording import sources as words

if TYPE_CHECKING:
    from adapters.stores.google_sheet import GoogleSheet

NAME = "Google Sheet"


async def pull(program: Program, sheet: "GoogleSheet") -> support_channel.Alert | None:
    report = await program.loader.load(
        [await sheet.export()], program.engine.clock(), dry_run=False, origin="linked"
    )
    if not (report and report.problems):
        return None
    # Not by row, or inserting one above a bad one would tell staff all over again.
    text = words.BAD_ROWS.format(report=report.in_full)
    return support_channel.Alert(report.faults, text)


async def load(program: Program, sheet: "GoogleSheet") -> sheets.ImportReport:
    files = [await sheet.export()]
    return await sheets.import_files(
        program.db, files, program.engine.clock(), dry_run=False, source="linked"
    )
