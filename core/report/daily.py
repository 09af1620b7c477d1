"""One day's figures. The database returns a row for each conversation, and counts the rest."""

from datetime import date, datetime

from sqlalchemy import Connection, func, select

from core.db.tables.desk import approvals, cases, ratings
from core.db.tables.history import model_calls, turns
from core.db.tables.mailbox import bills
from core.egypt.money import to_piastres
from core.report import endings, sales, topics
from core.report.figures import Figures
from core.report.span import SecondsBetween, Span
from core.support.customers import is_customer_chat


def count(tx: Connection, on: date, now: datetime) -> Figures:
    day, figures = Span(on, on), Figures()
    endings.count(tx, day, now, figures)
    for part in (_turns, _cases, _approvals, _ratings, _cost, _sold, _bills):
        part(tx, day, figures)
    return figures


def _turns(tx: Connection, day: Span, figures: Figures) -> None:
    is_fixed = turns.c.outcome.in_(("limited", "stopped"))
    counts = (func.count(), func.sum(turns.c.stopped_drafts), func.count().filter(is_fixed))
    query = (
        select(turns.c.tools, *counts)
        .where(day.holds(turns.c.started_at))
        .where(turns.c.tools.is_not(None) | (turns.c.stopped_drafts > 0) | is_fixed)
        .where(is_customer_chat(tx, turns.c.conversation_id))
        .group_by(turns.c.tools)
    )
    for tools, number, stopped, fixed in tx.execute(query):
        figures.topics.update(dict.fromkeys(sorted(topics.of(tools or "")), number))
        figures.stopped_replies += stopped
        figures.replies_without_model += fixed


def _cases(tx: Connection, day: Span, figures: Figures) -> None:
    wait = SecondsBetween(cases.c.opened_at, cases.c.first_reply_at)
    query = (
        select(wait, func.count())
        .where(day.holds(cases.c.opened_at), ~cases.c.by_staff)
        .where(is_customer_chat(tx, cases.c.conversation_id))
        .group_by(wait)
    )
    for seconds, number in tx.execute(query):
        figures.cases += number
        if seconds is not None:
            figures.staff_waits[seconds] += number


def _approvals(tx: Connection, day: Span, figures: Figures) -> None:
    query = select(func.count()).where(day.holds(approvals.c.asked_at))
    query = query.where(is_customer_chat(tx, approvals.c.conversation_id))
    figures.approvals = tx.execute(query).scalar_one()


def _ratings(tx: Connection, day: Span, figures: Figures) -> None:
    thumbs = (func.count().filter(ratings.c.good), func.count().filter(~ratings.c.good))
    query = select(func.count(), *thumbs).where(day.holds(ratings.c.asked_at))
    counts = tx.execute(query.where(is_customer_chat(tx, ratings.c.conversation_id))).one()
    figures.ratings_asked, figures.thumbs_up, figures.thumbs_down = counts


def _cost(tx: Connection, day: Span, figures: Figures) -> None:
    """Everyone's, since the owner pays for staff's questions too."""
    call = model_calls.c
    prompt = call.input_tokens + call.cache_write_tokens + call.cache_read_tokens
    query = select(*map(func.sum, (call.microdollars, prompt, call.cache_read_tokens)))
    sums = (int(each or 0) for each in tx.execute(query.where(day.holds(call.made_at))).one())
    figures.microdollars, figures.prompt_tokens, figures.cached_tokens = sums


def _sold(tx: Connection, day: Span, figures: Figures) -> None:
    figures.chat_orders, total = sales.through_the_chat(tx, day)
    figures.chat_piastres = to_piastres(total)


def _bills(tx: Connection, day: Span, figures: Figures) -> None:
    query = select(func.count()).where(day.holds(bills.c.made_at), bills.c.billed)
    figures.billed_messages = tx.execute(query).scalar_one()
