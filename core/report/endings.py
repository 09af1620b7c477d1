"""One day's conversations, and how each ended. A conversation is one customer's chat that day."""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, Connection, FromClause, Subquery, case, func, select

from core.db.tables.desk import ratings
from core.db.tables.history import turns
from core.mailbox.messages import Kind
from core.report.figures import Ending, Figures
from core.report.span import SecondsBetween, Span
from core.support.customers import customer_of, is_customer_chat

_SILENCE = timedelta(hours=1)


def count(tx: Connection, day: Span, now: datetime, figures: Figures) -> None:
    chats = _chats(day)
    wait = SecondsBetween(chats.c.asked_at, chats.c.replied_at)
    each = select(customer_of(tx, chats.c.id), _ending(chats, day, now), wait).select_from(chats)
    for customer, name, seconds in tx.execute(each).all():
        if customer is None:
            continue
        figures.customers.add(customer)
        figures.endings[Ending(name)] += 1
        if seconds is not None:
            figures.bot_waits[seconds] += 1


def of_each(
    tx: Connection, day: Span, now: datetime
) -> list[tuple[int, datetime, datetime, Ending]]:
    """Each one's id, when the customer first and last spoke, and how it ended."""
    chats = _chats(day)
    each = select(*chats.c["id", "first_at", "last_at"], _ending(chats, day, now))
    rows = tx.execute(each.where(is_customer_chat(tx, chats.c.id)))
    return [(row.id, row.first_at, row.last_at, Ending(row[-1])) for row in rows]


def _ending(chats: Subquery, day: Span, now: datetime) -> ColumnElement[str]:
    unrated = case((chats.c.last_at > now - _SILENCE, Ending.ACTIVE), else_=Ending.SILENT)
    return case(
        (_needed_staff(chats, day), Ending.HANDED_OVER),
        else_=func.coalesce(_verdict(chats, day), unrated),
    )


def _chats(day: Span) -> Subquery:
    # Commands and buttons get fixed replies at once, which would flatter the wait.
    is_question = (turns.c.kind == Kind.TEXT) & (turns.c.outcome != "relayed")
    return (
        select(
            turns.c.conversation_id.label("id"),
            func.min(turns.c.started_at).label("first_at"),
            func.max(turns.c.started_at).label("last_at"),
            func.max(turns.c.number).label("last_number"),
            func.max(turns.c.started_at).filter(turns.c.tools.is_not(None)).label("last_tool_at"),
            func.min(turns.c.asked_at).filter(is_question).label("asked_at"),
            func.min(turns.c.finished_at).filter(is_question).label("replied_at"),
        )
        .where(day.holds(turns.c.started_at), _customer_spoke(turns))
        .group_by(turns.c.conversation_id)
        .subquery()
    )


def _needed_staff(chats: Subquery, day: Span) -> ColumnElement[bool]:
    by_code = turns.c.outcome.in_(["handed_over", "failed", "relayed"])
    by_model = turns.c.tools.contains("hand_over_to_staff")
    that_day = select(turns.c.conversation_id).where(day.holds(turns.c.started_at))
    return chats.c.id.in_(that_day.where(by_code | by_model))


def _verdict(chats: Subquery, day: Span) -> ColumnElement[Ending]:
    """A rating is about the customer's last conversation before it was asked, on whatever day."""
    later = turns.alias()
    spoke_again = select(later.c.id).where(
        later.c.conversation_id == chats.c.id,
        later.c.number > chats.c.last_number,
        later.c.started_at <= ratings.c.asked_at,
        _customer_spoke(later),
    )
    about_it = day.holds(ratings.c.asked_at) | ~spoke_again.correlate(chats, ratings).exists()
    asked_more = chats.c.last_tool_at > ratings.c.asked_at  # which a thumbs up doesn't vouch for
    return (
        select(case((~ratings.c.good, Ending.UNHAPPY), (asked_more, None), else_=Ending.SOLVED))
        .where(ratings.c.conversation_id == chats.c.id, ratings.c.asked_at >= chats.c.first_at)
        .where(ratings.c.good.is_not(None), about_it)
        .order_by(ratings.c.id.desc())
        .limit(1)
        .scalar_subquery()
    )


def _customer_spoke(turn: FromClause) -> ColumnElement[bool]:
    """A thumb pressed the next morning starts no conversation, and nor does a reminder."""
    return (turn.c.kind != Kind.EVENT) & turn.c.outcome.not_in(["ignored", "rated"])
