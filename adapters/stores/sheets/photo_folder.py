"""The `photos/` of a store's folder, whose files the products' `image` column names."""

import asyncio
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path

from adapters.stores.sheets.limits import MEGABYTE, MOST_PHOTO_BYTES
from adapters.stores.sheets.problems import Problem, Unreadable
from adapters.stores.sheets.sheet import Sheet
from core.db.database import Database
from core.store.catalogue import photos
from core.store.sync.merge_outcome import Difference, MergeOutcome
from core.turn.photos import Unusable, as_small_jpeg
from core.wording import importing as words


def photos_in(folder: Path) -> list[Path]:
    """Without what a Mac or Windows leaves in a folder of pictures."""
    return [
        path
        for path in sorted(folder.glob("photos/*"))
        if path.is_file() and not path.name.startswith(".") and path.suffix not in (".db", ".ini")
    ]


async def load(
    db: Database,
    paths: Sequence[Path],
    sheets: Sequence[Sheet],
    outcome: MergeOutcome,
    *,
    dry_run: bool,
) -> list[Problem]:
    """After the products, and a file at a time. A product is worth selling without its photo."""
    problems, stored = [], await db.read(photos.of_folder)
    given = {photos.key_of(path.name): path for path in paths}
    named = {photos.key_of(name) for sheet in sheets for name in sheet.photos}
    if given and (gone := stored.keys() - given.keys() - named):
        gone = await db.read(photos.unused, gone)
        outcome.differences += [Difference("photos", "removed", key) for key in sorted(gone)]
        if not dry_run:
            await db.write(photos.remove, gone)
    for key, path in given.items():
        try:
            digest, jpeg = await asyncio.to_thread(_read, path, stored.get(key))
            if jpeg and not dry_run:
                await db.write(photos.keep_from_folder, key, jpeg, digest)
        except Unreadable as error:
            problems.append(error.at("", is_warning=True))
        except photos.PhotosFull:
            facts = {"name": path.name, "most": photos.MOST_OWN_MEGABYTES}
            problems.append(Problem(words.PHOTOS_FULL, facts=facts, is_warning=True))
        else:
            if jpeg:
                change = Difference("photos", "changed" if key in stored else "added", path.name)
                outcome.differences.append(change)
            else:
                outcome.unchanged["photos"] += 1
    known = given.keys() | stored.keys()
    return problems + [
        Unreadable(words.NO_SUCH_PHOTO, row=row, name=name).at(s.file, s.tab, is_warning=True)
        for s in sheets
        for name, row in s.photos.items()
        if photos.key_of(name) not in known
    ]


def _read(path: Path, stored_digest: str | None) -> tuple[str, bytes | None]:
    """With no JPEG if the file hasn't changed."""
    try:
        if path.stat().st_size > MOST_PHOTO_BYTES:
            raise Unusable("too large")
        data = path.read_bytes()
        digest = sha256(data).hexdigest()
        return digest, None if digest == stored_digest else as_small_jpeg(data)
    except (OSError, Unusable):
        most = MOST_PHOTO_BYTES // MEGABYTE
        raise Unreadable(words.BAD_PHOTO, name=path.name, most=most) from None
