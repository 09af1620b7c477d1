"""The questions that the policies most often could not answer."""

from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from core.db.tables.catalogue import unanswered_questions as questions
from core.report.span import Span
from core.support.customers import is_customer_chat

_MOST_SHOWN = 20


@dataclass(frozen=True)
class Question:
    text: str
    times: int
    conversation_id: int  # of one customer who asked it


def count(tx: Connection, span: Span) -> tuple[int, list[Question]]:
    """How many there were in all, and the commonest, the latest first among equals."""
    times = func.count()
    query = (
        select(
            questions.c.query, times, func.min(questions.c.conversation_id), func.sum(times).over()
        )
        .where(span.holds(questions.c.asked_at), is_customer_chat(tx, questions.c.conversation_id))
        .group_by(questions.c.query)
        .order_by(times.desc(), func.max(questions.c.id).desc())
        .limit(_MOST_SHOWN)
    )
    rows = tx.execute(query).all()
    commonest = [Question(_printable(text), number, asker) for text, number, asker, _ in rows]
    return int(rows[0][-1]) if rows else 0, commonest


def _printable(text: str) -> str:
    """Control characters could drive a terminal, or turn the text around them backwards."""
    return "".join(filter(str.isprintable, text))
