"""Products' photos, as small JPEGs. They are kept in the database, since a host's disk is wiped.

A photo's key is its address, its name in the store's `photos/`, or a digest if staff sent it.
"""

import unicodedata
from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Literal

from sqlalchemy import CompoundSelect, Connection, delete, func, insert, null, select, union_all

from core.db.sql import upsert
from core.db.tables.catalogue import photos, products, staff_photos
from core.store import settings
from core.store.catalogue.products import Product

MOST_OWN_MEGABYTES = 100  # the folder's and staff's, which can't be had again
MOST_FETCHED_MEGABYTES = 50
_FETCH_AGAIN, _TRY_AGAIN = timedelta(days=7), timedelta(minutes=10)

_SIZE = func.coalesce(func.length(photos.c.data), 0)
_IS_FETCHED = photos.c.source == "address"


class PhotosFull(Exception):
    pass


def is_address(image: str) -> bool:
    return "://" in image


def key_of(image: str) -> str:
    """A Mac spells «أ» in a file's name as two characters, and Windows ignores case."""
    return image if is_address(image) else unicodedata.normalize("NFC", image).casefold()


def of(tx: Connection, variants: Sequence[Product]) -> dict[str | None, list[str]]:
    """Each sku's keys, the main one first. One from staff stands in for the store's."""
    listed = {each.lasting_sku: list(map(key_of, each.images)) for each in variants}
    names = {key for keys in listed.values() for key in keys if not is_address(key)}
    query: CompoundSelect[str | None, str] = union_all(
        select(*staff_photos.c["sku", "photo"]).where(staff_photos.c.sku.in_(list(listed))),
        select(null(), photos.c.key).where(photos.c.key.in_(names)),
    )
    rows = tx.execute(query).all()
    from_staff, kept = {sku: [key] for sku, key in rows if sku}, {key for _, key in rows}
    return {
        sku: from_staff.get(sku or "") or [key for key in keys if is_address(key) or key in kept]
        for sku, keys in listed.items()
    }


def stored(tx: Connection, keys: Collection[str]) -> dict[str, bool]:
    """False for an address that was tried, and has never given a photo."""
    known = select(photos.c.key, photos.c.data.is_not(None)).where(photos.c.key.in_(keys))
    return dict(tx.execute(known).all())


def to_fetch(tx: Connection, addresses: Collection[str], now: datetime) -> set[str]:
    fresh = select(photos.c.key).where(photos.c.key.in_(addresses), photos.c.fetch_at > now)
    return set(addresses) - set(tx.scalars(fresh))


def keep_fetched(tx: Connection, address: str, jpeg: bytes | None, now: datetime) -> None:
    """With None for a failure, which leaves any older copy in use. The oldest make room."""
    settings.lock(tx, "photos_lock")
    news = (
        {"data": jpeg, "fetch_at": now + _FETCH_AGAIN} if jpeg else {"fetch_at": now + _TRY_AGAIN}
    )
    _put(tx, address, "address", **news)
    with_newer = func.sum(_SIZE).over(order_by=photos.c.fetch_at.desc())
    sizes = select(photos.c.key, with_newer.label("total")).where(_IS_FETCHED).subquery()
    too_old = select(sizes.c.key).where(sizes.c.total > MOST_FETCHED_MEGABYTES * 2**20)
    tx.execute(delete(photos).where(photos.c.key.in_(too_old)))


def of_folder(tx: Connection) -> dict[str, str]:
    """By key, the digest of the file that each was made from."""
    rows = tx.execute(select(*photos.c["key", "digest"]).filter_by(source="folder"))
    return {row.key: row.digest for row in rows}


def keep_from_folder(tx: Connection, key: str, jpeg: bytes, digest: str) -> None:
    """Raises `PhotosFull`."""
    _check_room(tx, key, jpeg)
    _put(tx, key, "folder", data=jpeg, digest=digest)


def unused(tx: Connection, keys: Collection[str]) -> set[str]:
    """Those that no product names."""
    named = select(products.c.images).distinct()
    return set(keys).difference(key_of(image) for images in tx.scalars(named) for image in images)


def remove(tx: Connection, keys: Collection[str]) -> None:
    tx.execute(delete(photos).where(photos.c.key.in_(keys)))


def set_from_staff(tx: Connection, skus: Collection[str], jpeg: bytes | None) -> None:
    """With None, the store's own photos are shown again. Raises `PhotosFull`."""
    key = f"staff/{sha256(jpeg or b'').hexdigest()}"
    _check_room(tx, key, jpeg or b"")
    tx.execute(delete(staff_photos).where(staff_photos.c.sku.in_(skus)))
    if jpeg:
        _put(tx, key, "staff", data=jpeg)
        tx.execute(insert(staff_photos), [{"sku": sku, "photo": key} for sku in skus])
    is_unused = photos.c.key.not_in(select(staff_photos.c.photo))
    tx.execute(delete(photos).filter_by(source="staff").where(is_unused))


def _check_room(tx: Connection, key: str, jpeg: bytes) -> None:
    settings.lock(tx, "photos_lock")
    others = tx.scalar(select(func.sum(_SIZE)).where(~_IS_FETCHED, photos.c.key != key)) or 0
    if jpeg and others + len(jpeg) > MOST_OWN_MEGABYTES * 2**20:
        raise PhotosFull


def _put(
    tx: Connection, key: str, source: Literal["folder", "staff", "address"], **facts: object
) -> None:
    statement = upsert(tx, photos)
    changes = {name: statement.excluded[name] for name in facts}
    statement = statement.on_conflict_do_update(index_elements=["key"], set_=changes)
    tx.execute(statement, {"key": key, "source": source, **facts})
