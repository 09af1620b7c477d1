"""What a customer is told of a parcel beside its order's status, in tools and in notices."""

from datetime import datetime

from core.egypt import cairo
from core.store.order import FINISHED, Order
from core.store.parcels import Parcel, ParcelState
from core.wording import parcels as words


def of(order: Order, parcel: Parcel | None, now: datetime) -> dict[str, str]:
    if parcel is None:
        return {}
    facts, is_open = {}, order.status not in FINISHED
    if is_open and parcel.state == ParcelState.AT_SHOP:
        facts["courier_note"] = words.NOT_COLLECTED
    if parcel.reason and parcel.state != ParcelState.DELIVERED:
        facts["last_visit_failed_because"] = words.REASONS[parcel.reason]
    attempt = parcel.next_attempt_at if parcel.state == ParcelState.VISIT_FAILED else None
    if is_open and attempt and cairo.days_between(now, attempt) >= 0:
        # The day alone: the hour is the courier's bookkeeping, and no promise.
        facts["next_attempt"] = cairo.local(attempt).date().isoformat()
        facts["next_attempt_text"] = cairo.spoken_day(attempt, now)
    return facts | {"tracking_link": parcel.link}
