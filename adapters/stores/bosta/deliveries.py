"""Reading one of Bosta's deliveries."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator
from pydantic.alias_generators import to_camel

from adapters.stores.bosta import codes
from core.egypt import cairo, phones
from core.store.order import WITH_COURIER, Status
from core.store.parcels import Parcel, ParcelState, Reading

_LINK = "https://bosta.co/tracking-shipments?shipment-number={}"
_LONG_AGO = datetime.min.replace(tzinfo=UTC)


def _moment(written: object) -> datetime | None:
    """ISO, or as JavaScript prints a date. One that is neither must not cost us the state."""
    text = str(written)
    with suppress(ValueError, OverflowError):
        return cairo.local(datetime.fromisoformat(text))
    with suppress(ValueError):
        return datetime.strptime(text.partition(" (")[0], "%a %b %d %Y %H:%M:%S GMT%z")
    return None


Moment = Annotated[datetime | None, BeforeValidator(_moment)]


class _Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, given: Any) -> Any:
        if isinstance(given, dict):
            return {name: value for name, value in given.items() if value is not None}
        return given


class _Exception(_Record):
    code: int = 0
    time: Moment = None
    scheduled_at: Moment = None


class _State(_Record):
    code: int
    delivery_time: Moment = None
    exception: list[_Exception] = []
    waiting_for_business_action: bool = False


class _Type(_Record):
    value: str = "Send"


class _Receiver(_Record):
    phone: str = ""


class Delivery(_Record):
    tracking_number: str
    state: _State
    type: _Type = _Type()
    receiver: _Receiver = _Receiver()
    business_reference: str = ""
    unique_business_reference: str = ""
    updated_at: Moment = None


def reading(delivery: Delivery) -> Reading:
    state, reference = delivery.state, delivery.business_reference
    visits = [each for each in state.exception if each.code not in codes.ABOUT_RETURNS]
    last = max(reversed(visits), key=lambda each: each.time or _LONG_AGO, default=_Exception())
    parcel = Parcel(
        _state(delivery, has_failed=bool(visits)),
        _LINK.format(delivery.tracking_number),
        failed_visits=len(visits),
        reason=codes.REASONS.get(last.code),
        next_attempt_at=last.scheduled_at,
        delivered_at=state.delivery_time,
    )
    plugins = re.search(
        r"\b(?:WC|Woocommerce)_(\d+)", f"{delivery.unique_business_reference} {reference}"
    )
    return Reading(
        parcel,
        changed_at=delivery.updated_at,
        waits_for_shop=state.waiting_for_business_action or state.code == codes.SHOP_MUST_ACT,
        phone=phones.mobile(delivery.receiver.phone),
        order_number=reference.rpartition(":")[2],  # Shopify's app writes `store:#1001`
        store_id=plugins[1] if plugins else "",
    )


def _state(delivery: Delivery, *, has_failed: bool) -> ParcelState:
    """The same codes serve for the way back, so only the type gives the direction."""
    state = codes.STATES.get(delivery.state.code, ParcelState.UNCLEAR)
    kind = delivery.type.value.lower()
    if kind in ("rto", "return to origin"):
        if state == ParcelState.DELIVERED:
            return ParcelState.RETURNED
        return ParcelState.RETURNING if state.status in (None, *WITH_COURIER) else state
    if "send" not in kind and state.status in WITH_COURIER:
        return ParcelState.UNCLEAR
    # Between visits it goes back to a warehouse, which is not the start of its journey.
    return ParcelState.VISIT_FAILED if has_failed and state.status == Status.SHIPPED else state
