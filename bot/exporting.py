"""`hader export`."""

from pathlib import Path

from adapters.stores import sheets
from bot import clients, wiring
from bot.errors import UserError
from bot.progress import progress_bar
from bot.settings import Settings
from core.egypt.cairo import system_clock


async def export(settings: Settings, path: Path, *, sample: bool) -> None:
    try:
        _check(path)
        async with clients.database(settings, sample=sample) as db:
            await wiring.prepare(db, system_clock(), sample=sample)
            with progress_bar() as bar:
                bar.add_task("Writing", total=None)
                data = await sheets.export(db)
        path.write_bytes(data)  # noqa: ASYNC240
    except OSError as error:
        raise UserError(f"Can't write {path}: {error.strerror}.") from None
    print(f"Wrote {path}. It holds customers' details, so keep it safe.")


def _check(path: Path) -> None:
    """Before the work, which takes a while for a large store."""
    if path.suffix.lower() != ".xlsx":
        raise UserError("The file's name must end with .xlsx.")
    if path.exists():  # it may be the owner's own workbook
        raise UserError(f"{path} already exists, so nothing was written. Pick a new name.")
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent}.")
