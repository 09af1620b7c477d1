"""How much store data there is, for the doctor."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from core.db.tables.store import orders, shipping_rates
from core.store import profile, settings


@dataclass(frozen=True)
class StoreCounts:
    is_sample: bool
    has_phone: bool
    orders: int
    orders_with_phone: int
    rates: int


def of_store(tx: Connection) -> StoreCounts:
    everything, with_phone = tx.execute(select(func.count(), func.count(orders.c.phone))).one()
    return StoreCounts(
        is_sample=settings.get(tx, "contents") == "sample",
        has_phone=bool(profile.load(tx).phone),
        orders=everything,
        orders_with_phone=with_phone,
        rates=tx.execute(select(func.count(shipping_rates.c.fee))).scalar_one(),
    )
