"""What the owner says about her store, in `store.toml`."""

import re
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from decimal import Decimal
from functools import lru_cache
from itertools import count
from typing import Annotated, Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, Field, PositiveInt, StringConstraints, model_validator
from sqlalchemy import Connection

from core.egypt import cairo
from core.store import settings
from core.store.order import Setback, Status
from core.wording.replies import OUR_NAME

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
_WEEKDAYS = get_args(Weekday)
_HOURS = re.compile(r"(\d\d?):(\d\d) *[-–] *(\d\d?):(\d\d)")

SheetKind = Literal["orders", "products", "shipping", "questions", "offers", "discounts"]
Pounds = Annotated[Decimal, Field(ge=0, lt=10**9, decimal_places=2)]
NOT_READ = "skip"
LONGEST_INSTRUCTIONS = 1_500  # every call for a customer pays for them

STORED = settings.value_of("profile")


class _Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Returns(_Section):
    # The least that Consumer Law 181/2018 allows, counted from receipt.
    days: PositiveInt = 14
    defect_days: PositiveInt = 30
    exchange_fee: Pounds | None = None  # for its shipping. Unset, staff name it.
    first_exchange_free: bool = False  # of each order
    instructions: str = ""


class Selling(_Section):
    enabled: bool = True
    deposit: Pounds | None = None
    deposit_from: Pounds | None = None  # the total from which it is asked for
    payment_instructions: str = ""
    most_open_orders: PositiveInt = 3  # for each customer, of those made in the chat
    staff_approve_above: Pounds = Decimal(5000)

    def deposit_on(self, total: Decimal) -> Decimal | None:
        is_asked = self.deposit and total and total >= (self.deposit_from or 0)
        return min(self.deposit or total, total) if is_asked else None


class Assistant(_Section):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=30)] = (
        OUR_NAME
    )
    instructions: Annotated[str, Field(max_length=LONGEST_INSTRUCTIONS)] = ""


class Profile(_Section):
    name: str = ""
    phone: str = ""
    hours: str = "10:00-22:00"
    quiet_hours: str = "22:00-09:00"  # when notices wait; "" for never
    days_off: tuple[Weekday | date, ...] = ()
    # Unset, it holds for orders from a sheet, which can be hours old: the parcel may have left.
    staff_approve_every_change: bool | None = None
    learn_from_staff: bool = True
    morning_digest: bool = True
    assistant: Assistant = Assistant()
    returns: Returns = Returns()
    selling: Selling = Selling()
    columns: dict[str, str] = {}  # her own headers, each with the column that it stands for
    statuses: dict[str, Status | Setback] = {}  # her own words for an order's status
    sheets: dict[str, SheetKind | Literal["skip"]] = {}  # by name, those that headers don't tell

    @model_validator(mode="after")
    def _opens_some_time(self) -> Self:
        self.opening_times()
        if (quiet := self.quiet_times()) and quiet[0] == quiet[1]:
            raise ValueError('quiet_hours leaves no time for notices. For none, write ""')
        if set(_WEEKDAYS) <= set(self.days_off):
            raise ValueError("days_off leaves no working day")
        return self

    def updated_by(self, other: "Profile") -> "Profile":
        """Only the keys that `other` was given change, within its tables too."""
        merged = self.model_dump(exclude_unset=True)
        for key, value in other.model_dump(exclude_unset=True).items():
            merged[key] = merged.get(key, {}) | value if isinstance(value, dict) else value
        return Profile.model_validate(merged)

    def after_working(self, start: datetime, span: timedelta) -> datetime:
        """When the store will have been open for `span` since `start`."""
        shifts = self._shifts(start.astimezone(UTC))  # where an hour is always an hour
        while True:
            opens, closes = next(shifts)
            if opens + span < closes:
                return opens + span
            span -= closes - opens

    def next_open(self, now: datetime) -> datetime:
        return self.after_working(now, timedelta())

    def _shifts(self, start: datetime) -> Iterator[tuple[datetime, datetime]]:
        opening, closing = self.opening_times()
        past_midnight = timedelta(days=closing <= opening)
        for offset in count(-1):
            day = cairo.local(start).date() + timedelta(days=offset)
            closes = cairo.local(datetime.combine(day + past_midnight, closing))
            if closes > start and not {day, _WEEKDAYS[day.weekday()]} & set(self.days_off):
                opens = cairo.local(datetime.combine(day, opening))
                yield max(start, opens.astimezone(UTC)), closes.astimezone(UTC)

    def opening_times(self) -> tuple[time, time]:
        return _times(self.hours, 'hours must look like "10:00-22:00"')

    def quiet_times(self) -> tuple[time, time] | None:
        complaint = 'quiet_hours must look like "22:00-09:00", or be "" for never'
        return _times(self.quiet_hours, complaint) if self.quiet_hours else None

    def quiet_until(self, now: datetime) -> datetime | None:
        """When the quiet hours end, if `now` is within them."""
        if not (quiet := self.quiet_times()):
            return None
        (start, end), here = quiet, cairo.local(now)
        clock = here.time()
        if not (start <= clock < end if start < end else clock >= start or clock < end):
            return None
        day = here.date() + timedelta(days=clock >= end)
        # In the hour that autumn repeats, the end is the one that is still to come.
        return cairo.local(datetime.combine(day, end.replace(fold=here.fold)))


def _times(hours: str, complaint: str) -> tuple[time, time]:
    match = _HOURS.fullmatch(hours.strip())
    if not match or max(int(match[1]), int(match[3])) > 24:
        raise ValueError(complaint)
    return time(int(match[1]) % 24, int(match[2])), time(int(match[3]) % 24, int(match[4]))


def load(tx: Connection) -> Profile:
    return parse(settings.get(tx, "profile"))


def save(tx: Connection, profile: Profile) -> None:
    settings.put(tx, "profile", profile.model_dump_json(exclude_unset=True))


@lru_cache(maxsize=4)
def parse(stored: str | None) -> Profile:
    return Profile.model_validate_json(stored or "{}")
