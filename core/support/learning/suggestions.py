"""Suggestions: a question, with or without a drafted answer, on a card in the support channel.

No customer is told anything from one. It becomes a policy only on an approver's press.
"""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import Connection, Row, bindparam, exists, func, insert, select, update

from core.context import Context
from core.db.tables.desk import suggestions
from core.mailbox import conversations, inbox, outbox
from core.mailbox.inbox import Event
from core.mailbox.messages import Button, Outgoing, Quote
from core.mailbox.outbox import Rewrite
from core.mailbox.priority import Priority
from core.store import settings
from core.store.catalogue.policies import Passage
from core.support import support_channel
from core.wording import suggestions as words

MOST_A_DAY = 10
PAUSE = timedelta(seconds=30)  # for the last reply to arrive, or a slip to be undone
_MOST_REMEMBERED = 300
_CASES_NAMED = 5

IS_OPEN_HERE = exists().where(
    suggestions.c.thread_id == bindparam("id"), suggestions.c.state == "open"
)


class State(StrEnum):
    OPEN = "open"
    KEPT = "kept"
    DISMISSED = "dismissed"
    CORRECTED = "corrected"  # staff reopened its case and answered otherwise


@dataclass(frozen=True)
class Suggestion:
    id: int
    thread_id: int
    question: str
    answer: str  # empty when the owner is asked for it
    differs_from: str  # the title of a policy that says otherwise
    case_ids: list[int]
    times: int
    state: State
    made_at: datetime


@dataclass(frozen=True)
class CaseClosed(Event, tag="case_closed"):
    """Staff's replies in it may be worth keeping."""

    priority = Priority.BULK

    case_id: int
    tries: int = 0


def draft_later(tx: Connection, context: Context, case_id: int, customer_id: int) -> None:
    """In a thread of its own, so that nobody waits behind it and her erasure stops it."""
    if context.store.learn_from_staff and context.desk.support_channel:
        thread_id = support_channel.new_thread(tx, context, conversations.load(tx, customer_id))
        inbox.post(tx, thread_id, CaseClosed(case_id), context.now, due_at=context.now + PAUSE)


def lock(tx: Connection) -> None:
    """Whoever adds or changes one holds this, so that none is added twice or settled twice."""
    settings.lock(tx, "suggestions_lock")


def latest(tx: Connection) -> list[Suggestion]:
    standing = select(suggestions).where(suggestions.c.state != State.CORRECTED)
    newest = standing.order_by(suggestions.c.id.desc()).limit(_MOST_REMEMBERED)
    return [_suggestion(row) for row in tx.execute(newest)]


def open_one(tx: Connection, **which: int) -> Suggestion | None:
    row = tx.execute(select(suggestions).filter_by(state=State.OPEN, **which)).first()
    return _suggestion(row) if row else None


def has_room(tx: Connection, now: datetime) -> bool:
    lately = select(func.count()).where(suggestions.c.made_at > now - timedelta(days=1))
    return tx.execute(lately).scalar_one() < MOST_A_DAY


def add(tx: Connection, thread_id: int, question: str, now: datetime, **facts: Any) -> None:
    row = {"answer": "", "differs_from": "", "case_ids": [], "times": 1} | facts
    new = insert(suggestions).values(
        thread_id=thread_id, question=question, state=State.OPEN, made_at=now, **row
    )
    added = _suggestion(tx.execute(new.returning(suggestions)).one())
    outbox.add(tx, thread_id, _card(added), now, Priority.BULK)


def change(tx: Connection, context: Context, suggestion: Suggestion, /, **facts: Any) -> None:
    """And its card with it."""
    tx.execute(update(suggestions).filter_by(id=suggestion.id).values(facts))
    card = _card(replace(suggestion, **facts), context.sender.name)
    outbox.add(tx, suggestion.thread_id, Rewrite(card), context.now, context.priority)


def settle_as(tx: Connection, context: Context, saved: Passage) -> None:
    """A policy that is saved in a suggestion's thread is its answer, even after a dismissal."""
    lock(tx)
    here = select(suggestions).filter_by(thread_id=context.conversation.id)
    if row := tx.execute(here).first():
        change(tx, context, _suggestion(row), state=State.KEPT, answer=saved.text)


def _card(suggestion: Suggestion, settled_by: str = "") -> Outgoing:
    said = ((words.QUESTION, suggestion.question), (words.ANSWER, suggestion.answer))
    card = Outgoing("", quotes=tuple(Quote(*each) for each in said if each[1]), card="suggestion")
    if suggestion.state != State.OPEN:
        return replace(card, text=words.TITLE[suggestion.state].format(name=settled_by))
    cases = "، ".join(map(str, suggestion.case_ids[-_CASES_NAMED:]))
    lines = (
        words.TITLE["open" if suggestion.answer else "unanswered"],
        cases and words.FROM_CASES.format(cases=cases),
        words.TIMES.format(times=suggestion.times) if suggestion.times > 1 else "",
        suggestion.differs_from and words.DIFFERS.format(title=suggestion.differs_from),
        words.HOW_TO_EDIT if suggestion.answer else words.HOW_TO_ANSWER,
    )
    labels = {
        "edit_answer": words.EDIT_BUTTON if suggestion.answer else words.ANSWER_BUTTON,
        "drop_answer": words.DISMISS_BUTTON,
        # Last, since it can appear later, and must not appear under somebody's finger.
        "keep_answer": suggestion.answer and words.KEEP_BUTTON,
    }
    buttons = (Button(label, act, str(suggestion.id)) for act, label in labels.items() if label)
    return replace(card, text="\n".join(filter(None, lines)), buttons=tuple(buttons))


def _suggestion(row: Row[Any]) -> Suggestion:
    return replace(Suggestion(**row._asdict()), state=State(row.state))
