"""`hader init` and `hader import`."""

import codecs
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from sqlalchemy import inspect

from adapters.stores import sheets, template
from bot import clients
from bot.errors import UserError
from bot.progress import progress_bar
from bot.settings import Settings
from core.db import migrate
from core.db.database import Database
from core.egypt.cairo import system_clock


def init(folder: Path) -> None:
    source = Path(template.__file__).parent
    targets = {path: folder / path.relative_to(source) for path in sheets.files_in(source)}
    try:
        if taken := [target for target in targets.values() if target.exists()]:
            raise UserError(
                f"{taken[0]} already exists, so nothing was written. Pick a new folder."
            )
        for path, target in targets.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            # Without the mark, Excel shows Arabic as gibberish.
            mark = codecs.BOM_UTF8 if path.suffix == ".csv" else b""
            target.write_bytes(mark + path.read_bytes())
    except OSError as error:
        raise UserError(f"Can't write {error.filename}: {error.strerror}.") from None
    print("Wrote:", *targets.values(), sep="\n  ")
    print(f"Fill them in, or put your own sheets beside them. Then run: hader import {folder}")


async def load(settings: Settings, paths: Sequence[Path], *, dry_run: bool) -> bool:
    """False if anything was refused or held back."""
    async with clients.database(settings) as db:
        if not dry_run:
            await db.write(migrate.upgrade)
        elif await _is_blank(db):
            return await _preview_first_import(paths)
        elif not await db.read(migrate.is_current):
            raise UserError("The database is from an older release. Run `hader migrate` first.")
        return await load_into(db, paths, dry_run=dry_run)


async def load_into(db: Database, paths: Sequence[Path], *, dry_run: bool = False) -> bool:
    files = _contents(paths)
    photos = [photo for path in paths for photo in sheets.photos_in(path)]
    with progress_bar() as bar:
        task = bar.add_task("Reading", total=None)

        def advance(done: int, total: int) -> None:
            doing = "Comparing" if dry_run else "Saving"
            bar.update(task, description=doing, completed=done, total=total)

        now = system_clock()
        report = await sheets.import_files(
            db, files, now, dry_run=dry_run, progress=advance, photos=photos
        )
    print(report.in_english())
    return report.is_clean


async def _is_blank(db: Database) -> bool:
    if db.is_sqlite and not Path(db.engine.url.database or "").exists():  # noqa: ASYNC240
        return True  # connecting would create the file
    return not await db.read(lambda tx: inspect(tx).has_table("orders"))


async def _preview_first_import(paths: Sequence[Path]) -> bool:
    with clients.throwaway_database() as url, closing(Database(url)) as db:
        await db.write(migrate.upgrade)
        return await load_into(db, paths, dry_run=True)


def _contents(paths: Sequence[Path]) -> list[tuple[str, bytes]]:
    files = {}
    try:
        for given in paths:
            found = sheets.files_in(given) if given.is_dir() else [given]
            if not (found or sheets.photos_in(given)):
                raise UserError(f"{given} holds no store files. `hader init` writes some to edit.")
            for path in found:
                with path.open("rb") as file:
                    files[path.resolve()] = str(path), file.read(sheets.MOST_BYTES + 1)
    except OSError as error:
        raise UserError(f"Can't read {error.filename}: {error.strerror}.") from None
    return list(files.values())
