"""Argument types that several tools share, forgiving of how the model copies them."""

from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainValidator,
    WithJsonSchema,
)

from core.egypt import cairo
from core.egypt.arabic import one_line, western_digits
from core.store.listing import Stage
from core.store.pricing.basket import Wanted


def _digits(value: Any) -> Any:
    return western_digits(value) if isinstance(value, str) else value


def _moment(value: Any) -> datetime:
    try:
        return cairo.local(datetime.fromisoformat(western_digits(str(value))))
    except (ValueError, OverflowError):
        raise ValueError("use ISO 8601, such as 2026-12-25T15:00") from None


OrderId = Annotated[str, Field(max_length=40), "The order's number, such as 1024."]
PlaceName = Annotated[
    str, Field(max_length=200), "A governorate, city or district, in Arabic or English."
]
Pounds = Annotated[
    Decimal, Field(ge=0, lt=10**9), BeforeValidator(_digits), WithJsonSchema({"type": "number"})
]
Line = Annotated[str, Field(max_length=300), AfterValidator(one_line)]
Moment = Annotated[
    datetime,
    PlainValidator(_moment),
    WithJsonSchema({"type": "string"}),
    "ISO 8601. Cairo time when it has no offset.",
]
Day = Annotated[
    date,
    Field(ge=date(2000, 1, 1), le=date(2999, 1, 1)),
    BeforeValidator(_digits),
    WithJsonSchema({"type": "string", "format": "date"}),
]
Quantity = Annotated[int, Field(ge=1, le=999), BeforeValidator(_digits)]


class Pieces(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    sku: Annotated[str, Field(max_length=100, description="From search_products.")]
    quantity: Quantity = 1

    @property
    def wanted(self) -> Wanted:
        return Wanted(self.sku, self.quantity)


class Bought(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)

    item: Annotated[Line, Field(min_length=1, description="Its name on the order.")]
    quantity: Annotated[Quantity | None, Field(description="Left out for all of them.")] = None


Items = Annotated[tuple[Pieces, ...], Field(max_length=30)]
OrderStage = Annotated[Stage | None, "with_courier is all that left and hasn't arrived."]
