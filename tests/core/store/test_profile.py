from datetime import UTC, date, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from core.egypt import cairo
from core.store.profile import Profile

MINUTE = timedelta(minutes=1)
SHOP = Profile(hours="10:00-22:00", days_off=("friday", date(2026, 12, 26)))
NIGHTS = Profile(hours="18:00-02:00", days_off=("friday",))
ALWAYS = Profile(hours="00:00-24:00")


def at(text):
    return cairo.local(datetime.fromisoformat(text)).astimezone(UTC)


@pytest.mark.parametrize(
    ("store", "now", "opens"),
    [
        (SHOP, "2026-12-21T09:59", "2026-12-21T10:00"),
        (SHOP, "2026-12-21T21:59", "2026-12-21T21:59"),
        (SHOP, "2026-12-21T22:00", "2026-12-22T10:00"),
        (SHOP, "2026-12-24T23:00", "2026-12-27T10:00"),  # Friday, then a holiday
        (SHOP, "2027-04-29T23:00+02:00", "2027-05-01T10:00+03:00"),
        (NIGHTS, "2026-12-22T02:00", "2026-12-22T18:00"),
        (NIGHTS, "2026-12-25T01:00", "2026-12-25T01:00"),  # Thursday's shift runs into Friday
        (NIGHTS, "2026-12-26T01:00", "2026-12-26T18:00"),  # and Friday has none to run on
        (ALWAYS, "2027-10-28T23:30+02:00", "2027-10-28T23:30+02:00"),  # the hour that repeats
    ],
)
def test_the_store_next_opens_by_its_hours_and_days_off(store, now, opens):
    assert store.next_open(at(now)).astimezone(UTC) == at(opens)


@pytest.mark.parametrize(
    ("store", "start", "hours", "end"),
    [
        (SHOP, "2026-12-21T21:00", 4, "2026-12-22T13:00"),
        (SHOP, "2026-12-21T21:00", 1, "2026-12-22T10:00"),  # never at the moment of closing
        (NIGHTS, "2026-12-24T23:00", 4, "2026-12-26T19:00"),
        (NIGHTS, "2027-04-29T12:00", 6.5, "2027-04-30T01:30+03:00"),  # an hour is skipped
        (NIGHTS, "2027-10-28T12:00", 8.5, "2027-10-29T01:30+02:00"),  # an hour repeats
    ],
)
def test_working_time_counts_only_the_hours_that_the_store_is_open(store, start, hours, end):
    assert store.after_working(at(start), timedelta(hours=hours)).astimezone(UTC) == at(end)


stores = st.builds(
    lambda opens, closes, off: Profile(hours=f"{opens}:00-{closes}:00", days_off=tuple(off)),
    st.integers(0, 23),
    st.integers(2, 24),
    st.sets(st.sampled_from(["thursday", "friday", "saturday"])),
)
near_a_clock_change = st.builds(
    lambda change, minutes: at(change) + minutes * MINUTE,
    st.sampled_from(["2027-04-30T01:00", "2027-10-29T00:00"]),
    st.integers(-3_000, 500),
)
spans = st.integers(0, 4_000).map(lambda minutes: minutes * MINUTE)


@given(stores, near_a_clock_change, spans, spans)
def test_working_time_adds_up_and_ends_while_the_store_is_open(store, start, first, second):
    middle = store.after_working(start, first).astimezone(UTC)
    end = store.after_working(start, first + second).astimezone(UTC)

    assert middle >= start + first
    assert store.next_open(middle).astimezone(UTC) == middle
    assert store.after_working(middle, second).astimezone(UTC) == end


@given(near_a_clock_change, spans)
def test_where_the_store_never_closes_working_time_is_plain_time(start, span):
    assert ALWAYS.after_working(start, span).astimezone(UTC) == start + span


def test_by_default_approval_is_left_to_the_orders_source_and_returns_follow_the_law():
    store = Profile()
    assert store.staff_approve_every_change is None
    assert (store.returns.days, store.returns.defect_days) == (14, 30)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"hours": "10am to 10pm"}, "10:00-22:00"),
        ({"hours": "10:00-25:00"}, "10:00-22:00"),
        ({"hours": "10:75-22:00"}, "minute"),
        ({"days_off": ["fryday"]}, "days_off"),
        ({"days_off": [f"{date(2027, 1, day):%A}".lower() for day in range(1, 8)]}, "no working"),
        ({"returns": {"days": 0}}, "returns.days"),
        ({"huors": "10:00-22:00"}, "huors"),
    ],
)
def test_a_mistake_in_the_settings_is_named(settings, named):
    with pytest.raises(ValidationError, match=named):
        Profile.model_validate(settings)


@pytest.mark.parametrize(
    ("quiet_hours", "now", "until"),
    [
        ("22:00-09:00", "2026-12-21T22:00", "2026-12-22T09:00"),
        ("22:00-09:00", "2026-12-22T09:00", None),
        ("01:00-07:30", "2026-12-21T23:00", None),
        ("01:00-07:30", "2026-12-22T01:00", "2026-12-22T07:30"),
        ("20:00-24:00", "2026-12-21T23:59", "2026-12-22T00:00"),
        ("20:00-23:30", "2026-10-29T23:10+02:00", "2026-10-29T23:30+02:00"),  # the hour repeats
        ("", "2026-12-22T03:00", None),
    ],
)
def test_when_the_quiet_hours_end(quiet_hours, now, until):
    end = Profile(quiet_hours=quiet_hours).quiet_until(at(now))
    assert (end and end.astimezone(UTC)) == (until and at(until))


@pytest.mark.parametrize("quiet_hours", ["بالليل", "00:00-24:00"])
def test_quiet_hours_that_are_unreadable_or_never_end_are_refused(quiet_hours):
    with pytest.raises(ValidationError, match="quiet_hours"):
        Profile(quiet_hours=quiet_hours)
