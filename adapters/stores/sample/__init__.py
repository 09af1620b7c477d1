"""An invented clothes shop, dated relative to when it is loaded."""

import re
from datetime import datetime, timedelta
from pathlib import Path

from adapters.stores import sheets
from core.db.database import Database
from core.egypt import cairo
from core.store import orders, settings
from core.store.catalogue import photos
from core.store.profile import Profile
from core.store.sync import merge

PHONE = "01000000001"
FIRST_EXAMPLE = "الأوردر 1024 فين؟ وكمان عايز أعرف الشحن لأسوان بكام لو طلبت بـ 640 جنيه"
_ORDERS_OF_PHONE = ("1024", "1025", "1026", "1027")
_RELATIVE_DAY = re.compile(rb"(?<=,)today([+-]\d+)?")


async def load(db: Database, now: datetime, phone: str | None = None) -> None:
    """Fill an empty database, or bring an earlier day's dates up to today.

    With `phone`, the first customer's orders move to that number.
    """
    today = str(cairo.local(now).date())
    if await db.read(settings.get, "sample_day") != today:
        await db.write(merge.fill_with_sample, sheets.read(files(now), Profile(), now).data, now)
        stored = await db.read(photos.of_folder)
        for path in sheets.photos_in(Path(__file__).parent):
            if path.name not in stored:  # they are small JPEGs already
                await db.write(photos.keep_from_folder, path.name, path.read_bytes(), "")
        await db.write(settings.put, "sample_day", today)
    if phone:
        await db.write(orders.set_phone, _ORDERS_OF_PHONE, phone)


def files(now: datetime) -> list[tuple[str, bytes]]:
    """The store's folder, with real dates in place of `today-3` and the like."""

    def dated(match: re.Match[bytes]) -> bytes:
        return str(cairo.local(now).date() + timedelta(days=int(match[1] or 0))).encode()

    paths = sheets.files_in(Path(__file__).parent)
    return [(path.name, _RELATIVE_DAY.sub(dated, path.read_bytes())) for path in paths]
