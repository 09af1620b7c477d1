"""The shop at a glance: what waits for staff, and today's figures.

A platform keeps what it last showed, out of erasure's reach. So this holds only numbers, times and
what the orders say, and nothing from a customer's chat.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, func, select

from core.db.tables.desk import approvals, cases
from core.db.tables.mailbox import accounts, conversations
from core.db.tables.store import orders
from core.egypt import cairo
from core.egypt.money import as_number
from core.report import daily
from core.report.span import Span
from core.store.orders import Status
from core.support.cases import State
from core.wording import overview as words
from core.wording.orders import REQUEST_KIND

MOST_LINES = 15  # in each list
_WITH_COURIER = (Status.SHIPPED, Status.OUT_FOR_DELIVERY, Status.DELIVERY_FAILED)
_THREADS = conversations.alias("threads")
_THREAD = _THREADS.c.listens_at.label("thread")  # null until its card is posted


@dataclass(frozen=True)
class Line:
    subject: str
    details: Sequence[str] = ()
    thread: str | None = None  # its address on staff's platform


@dataclass(frozen=True)
class Section:
    title: str
    lines: Sequence[Line]


@dataclass(frozen=True)
class Overview:
    as_of: str
    sections: Sequence[Section]


ReadOverview = Callable[[], Awaitable[Overview]]


def build(tx: Connection, now: datetime) -> Overview:
    """Each list has the oldest first."""

    def listed(title: str, query: Select[Any], line: Callable[[Any, datetime], Line]) -> Section:
        rows = tx.execute(query.add_columns(func.count().over()).limit(MOST_LINES)).all()
        count = rows[0][-1] if rows else 0
        lines = [line(row, now) for row in rows] or [Line(words.NOTHING)]
        if count > MOST_LINES:
            lines.append(Line(words.MORE.format(count=count - MOST_LINES)))
        return Section(words.COUNTED.format(title=title, count=count), lines)

    sections = (
        listed(words.WAITING, _waiting_cases(), _case),
        listed(words.TO_APPROVE, _requests(approvals.c.state == "waiting"), _request),
        listed(words.TO_DO, _requests(approvals.c.to_do), _request),
        listed(words.LATE, late_parcels(now), _parcel),
        _today(tx, now),
    )
    return Overview(words.AS_OF.format(day=cairo.local(now), hour=cairo.spoken_hour(now)), sections)


def late_parcels(now: datetime) -> Select[Any]:
    """Orders on their way whose expected day is over."""
    today = cairo.local(datetime.combine(cairo.local(now).date(), time.min))
    return (
        select(*orders.c["number", "name", "courier", "tracking", "expected_at"])
        .where(orders.c.status.in_(_WITH_COURIER), orders.c.expected_at < today)
        .order_by(orders.c.expected_at, orders.c.key)
    )


def _waiting_cases() -> Select[Any]:
    """Those that nobody holds, and those whose holder owes an answer."""
    latest_name = (
        select(orders.c.name)
        .where(orders.c.phone == accounts.c.phone)
        .order_by(orders.c.placed_at.desc().nulls_last())
        .limit(1)
    )
    since = func.coalesce(cases.c.unanswered_since, cases.c.opened_at).label("since")
    return (
        select(cases.c.id, since, _THREAD, latest_name.scalar_subquery().label("name"))
        .join_from(cases, _THREADS, cases.c.thread_id == _THREADS.c.id)
        .join(conversations, cases.c.conversation_id == conversations.c.id)
        .join(accounts, conversations.c.account_id == accounts.c.id)
        .where(cases.c.closed_at.is_(None))
        .where((cases.c.state == State.WAITING) | cases.c.unanswered_since.is_not(None))
        .order_by(since, cases.c.id)
    )


def _requests(which: ColumnElement[bool]) -> Select[Any]:
    number = func.coalesce(orders.c.number, approvals.c.order_key).label("number")
    return (
        select(number, orders.c.name, *approvals.c["change", "asked_at"], _THREAD)
        .join_from(approvals, _THREADS, approvals.c.thread_id == _THREADS.c.id)
        .outerjoin(orders, orders.c.key == approvals.c.order_key)
        .where(which)
        .order_by(approvals.c.id)
    )


def _case(row: Row[Any], now: datetime) -> Line:
    return _line(words.CASE.format(case=row.id), row.thread, row.name, _since(row.since, now))


def _request(row: Row[Any], now: datetime) -> Line:
    subject = words.REQUEST.format(order=row.number, kind=REQUEST_KIND[row.change["kind"]])
    return _line(subject, row.thread, row.name, _since(row.asked_at, now))


def _parcel(row: Row[Any], now: datetime) -> Line:
    due = words.WAS_DUE.format(day=cairo.spoken_day(row.expected_at, now))
    subject = words.PARCEL.format(order=row.number)
    return _line(subject, None, row.name, row.courier, row.tracking, due)


def _today(tx: Connection, now: datetime) -> Section:
    today = cairo.local(now).date()
    sold = select(func.count(), func.sum(orders.c.total)).where(
        Span(today, today).holds(orders.c.placed_at),
        orders.c.status.not_in((Status.CANCELLED, Status.RETURNED)),
    )
    count, total = tx.execute(sold).one()
    figures = daily.count(tx, today, now)
    lines = (
        words.ORDERS.format(count=count),
        words.SALES.format(total=as_number(total or Decimal())),
        words.CONVERSATIONS.format(count=figures.conversations),
        words.CASES.format(count=figures.cases),
        words.REQUESTS.format(count=figures.approvals),
    )
    return Section(words.TODAY, [Line(line) for line in lines])


def _line(subject: str, thread: str | None, *details: str | None) -> Line:
    return Line(subject, [each for each in details if each], thread)


def _since(moment: datetime, now: datetime) -> str:
    return words.SINCE.format(day=cairo.spoken_day(moment, now), hour=cairo.spoken_hour(moment))
