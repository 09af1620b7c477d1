"""The shop at a glance: what waits for staff, and today's figures.

A platform keeps what it last showed, out of erasure's reach. So this holds only numbers, times and
what the orders say, and nothing from a customer's chat.
"""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, func, select

from core.db.tables.desk import approvals, cases, suggestions
from core.db.tables.mailbox import accounts, conversations
from core.db.tables.store import orders
from core.egypt import cairo
from core.report import daily, sales
from core.report.span import Span
from core.store import changes
from core.store.order import CHANGEABLE
from core.support import parcel_troubles
from core.support.cases import State
from core.wording import overview as words
from core.wording.orders import REQUEST_KIND
from core.wording.parcels import TROUBLES

MOST_LINES = 15  # in each list
_THREADS = conversations.alias("threads")
_THREAD = _THREADS.c.listens_at.label("thread")  # null until its card is posted


@dataclass(frozen=True)
class Line:
    subject: str
    details: Sequence[str] = ()
    thread: str | None = None  # its address on staff's platform
    link: str | None = None  # to a page elsewhere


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
        listed(words.LATE, parcel_troubles.current(now), _parcel),
        _today(tx, now),
    )
    return Overview(words.AS_OF.format(day=cairo.local(now), hour=cairo.spoken_hour(now)), sections)


def waiting(tx: Connection, now: datetime) -> dict[str, int]:
    """How many there are of each kind of thing that waits for staff."""
    lists: dict[str, Select[Any]] = {
        "cases": _waiting_cases(),
        "to_approve": _requests(approvals.c.state == "waiting"),
        "to_do": _requests(approvals.c.to_do),
        "orders": select(orders.c.key).where(orders.c.status.in_(CHANGEABLE)),
        "parcels": parcel_troubles.current(now),
        "suggestions": select(suggestions).filter_by(state="open"),
    }
    return {
        kind: tx.execute(select(func.count()).select_from(rows.subquery())).scalar_one()
        for kind, rows in lists.items()
    }


def _waiting_cases() -> Select[Any]:
    """Those that nobody holds, and those whose holder owes an answer. A flood's come last."""
    latest_name = (
        select(orders.c.name)
        .where(orders.c.phone == accounts.c.phone)
        .order_by(orders.c.placed_at.desc().nulls_last())
        .limit(1)
    )
    since = func.coalesce(cases.c.unanswered_since, cases.c.opened_at).label("since")
    return (
        select(
            *cases.c["id", "deferred"], since, _THREAD, latest_name.scalar_subquery().label("name")
        )
        .join_from(cases, _THREADS, cases.c.thread_id == _THREADS.c.id)
        .join(conversations, cases.c.conversation_id == conversations.c.id)
        .join(accounts, conversations.c.account_id == accounts.c.id)
        .where(cases.c.closed_at.is_(None))
        .where((cases.c.state == State.WAITING) | cases.c.unanswered_since.is_not(None))
        .order_by(cases.c.deferred, since, cases.c.id)
    )


def _requests(which: ColumnElement[bool]) -> Select[Any]:
    number = func.coalesce(orders.c.number, approvals.c.order_key).label("number")
    return (
        select(number, orders.c.name, *approvals.c["change", "asked_at", "to_do"], _THREAD)
        .join_from(approvals, _THREADS, approvals.c.thread_id == _THREADS.c.id)
        .outerjoin(orders, orders.c.key == approvals.c.order_key)
        .where(which)
        .order_by(approvals.c.id)
    )


def _case(row: Row[Any], now: datetime) -> Line:
    details = _known(row.name, _since(row.since, now), row.deferred and words.NO_CARD_YET)
    return Line(words.CASE.format(case=row.id), details, row.thread)


def _request(row: Row[Any], now: datetime) -> Line:
    is_refund = row.to_do and not changes.decode(row.change).by_staff
    wording = words.REFUND if is_refund else words.REQUEST
    subject = wording.format(order=row.number, kind=REQUEST_KIND[row.change["kind"]])
    return Line(subject, _known(row.name, _since(row.asked_at, now)), row.thread)


def _parcel(row: Row[Any], now: datetime) -> Line:
    why = TROUBLES[row.trouble]
    if row.trouble == "late" and row.promised:
        why = words.WAS_DUE.format(day=cairo.spoken_day(row.promised, now))
    details = _known(row.name, row.courier, row.tracking, why)
    return Line(words.PARCEL.format(order=row.number), details, link=row.link)


def _today(tx: Connection, now: datetime) -> Section:
    today = cairo.local(now).date()
    sold = sales.figures(tx, Span(today, today))["sales"]
    figures = daily.count(tx, today, now)
    left_out = sum(sold.get("not_in_total", {}).values())
    lines = _known(
        words.ORDERS.format(count=sold["orders"]),
        words.SALES.format(total=sold["total"]),
        words.NOT_IN_SALES.format(count=left_out) if left_out else None,
        words.SOLD_IN_CHAT.format(count=figures.chat_orders, total=figures.chat_pounds),
        words.CONVERSATIONS.format(count=figures.conversations),
        words.CASES.format(count=figures.cases),
        words.REQUESTS.format(count=figures.approvals),
    )
    return Section(words.TODAY, [Line(line) for line in lines])


def _known(*details: str | None) -> list[str]:
    return [each for each in details if each]


def _since(moment: datetime, now: datetime) -> str:
    return words.SINCE.format(day=cairo.spoken_day(moment, now), hour=cairo.spoken_hour(moment))
