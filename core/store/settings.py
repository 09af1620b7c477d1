"""Named values that all processes share."""

from datetime import datetime
from typing import Literal

from sqlalchemy import Connection, ScalarSelect, bindparam, select

from core.db.sql import upsert
from core.db.tables.store import settings

Contents = Literal["sample", "real"]

_GET = select(settings.c.value).where(settings.c.name == bindparam("name"))


class MixedContents(Exception):
    pass


def get(tx: Connection, name: str) -> str | None:
    value: str | None = tx.scalar(_GET, {"name": name})
    return value


def value_of(name: str) -> ScalarSelect[str]:
    """For use inside another query."""
    return select(settings.c.value).filter_by(name=name).scalar_subquery()


def get_time(tx: Connection, name: str) -> datetime | None:
    value = get(tx, name)
    return datetime.fromisoformat(value) if value else None


def put(tx: Connection, name: str, value: str) -> None:
    row = upsert(tx, settings).values(name=name, value=value)
    tx.execute(row.on_conflict_do_update(index_elements=["name"], set_={"value": value}))


def put_once(tx: Connection, name: str, value: str) -> bool:
    """Set a value that nobody has set, and say whether this call was the one to do it."""
    row = upsert(tx, settings).values(name=name, value=value).on_conflict_do_nothing()
    return tx.scalar(row.returning(settings.c.name)) is not None


def lock(tx: Connection, name: str) -> str:
    """A value, "" if it was never set, that nobody else can lock or change until `tx` ends."""
    row = upsert(tx, settings).values(name=name, value="")
    kept = row.on_conflict_do_update(index_elements=["name"], set_={"value": settings.c.value})
    value: str = tx.execute(kept.returning(settings.c.value)).scalar_one()
    return value


def share(tx: Connection, name: str) -> str | None:
    """A value, unless empty. Until `tx` ends others can share it, but not lock or change it."""
    filled = _GET.where(settings.c.value != "").with_for_update(read=True)
    value: str | None = tx.scalar(filled, {"name": name})
    return value


def mark_contents(tx: Connection, contents: Contents) -> bool:
    """Keeps invented orders apart from real ones. True if the database was empty until now."""
    first = put_once(tx, "contents", contents)
    check_contents(tx, contents)
    return first


def check_contents(tx: Connection, contents: Contents) -> None:
    if (held := get(tx, "contents")) not in (None, contents):
        raise MixedContents(
            f"This database holds a {held} store, and can't hold a {contents} one too. "
            "Point DATABASE_URL at another database."
        )
