"""What delivery costs, by place."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, insert, select

from core.db.sql import upsert
from core.db.tables.store import shipping_rates
from core.egypt import places
from core.egypt.places import Place
from core.wording import importing as words

ELSEWHERE = "elsewhere"  # in place of a key: everywhere that has no row of its own
_OF_PLACES = select(shipping_rates).where(shipping_rates.c.place.in_(bindparam("places")))


@dataclass(frozen=True)
class Rate:
    place: str  # a `Place.key`
    fee: Decimal
    free_from: Decimal | None = None
    days: str = ""

    def fee_for(self, goods_total: Decimal) -> Decimal:
        free = self.free_from is not None and goods_total >= self.free_from
        return Decimal() if free else self.fee


def rate_for(tx: Connection, place: Place) -> Rate | None:
    """Its own rate, its governorate's or the one for elsewhere. None if it isn't served."""
    return narrowest(rates_for(tx, [place]), place)


def rates_for(tx: Connection, wanted: Collection[Place]) -> dict[str, Rate | None]:
    """Every rate that covers one of these places."""
    keys = [key for place in wanted for key in _covering(place)]
    rows = tx.execute(_OF_PLACES, {"places": keys}) if keys else ()
    return {row.place: _rate(row) for row in rows}


def narrowest(rates: Mapping[str, Rate | None], place: Place) -> Rate | None:
    return next((rates[key] for key in _covering(place) if key in rates), None)


def name_of(key: str) -> str:
    return words.ELSEWHERE if key == ELSEWHERE else places.by_key(key).arabic


def all_rates(tx: Connection) -> dict[str, Rate | None]:
    """With None for a place that isn't served."""
    return {row.place: _rate(row) for row in tx.execute(select(shipping_rates))}


def replace_all(tx: Connection, rates: Collection[Rate], unserved: Collection[str] = ()) -> None:
    tx.execute(delete(shipping_rates))
    if rates:
        tx.execute(insert(shipping_rates), [vars(rate) for rate in rates])
    if unserved:
        tx.execute(insert(shipping_rates), [{"place": key, "days": ""} for key in unserved])


def save(tx: Connection, rate: Rate) -> None:
    row = upsert(tx, shipping_rates).values(vars(rate))
    tx.execute(row.on_conflict_do_update(index_elements=["place"], set_=vars(rate)))


def _covering(place: Place) -> tuple[str, ...]:
    return place.key, place.governorate, ELSEWHERE


def _rate(row: Row[Any]) -> Rate | None:
    return None if row.fee is None else Rate(**row._asdict())
