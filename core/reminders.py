"""Reminders. Each is a timer in its conversation's inbox, so it fires once, across restarts."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, delete, insert, select

from core.context import Context, Response, ignored
from core.db.tables.desk import reminders
from core.mailbox import inbox
from core.mailbox.inbox import Event
from core.mailbox.messages import FilledForm, Outgoing
from core.mailbox.priority import Priority
from core.wording.reminders import REMINDER

MOST_A_PERSON = 10


class Reminder(NamedTuple):
    id: int
    text: str
    due_at: datetime


@dataclass(frozen=True)
class ReminderDue(Event, tag="reminder"):
    priority = Priority.BULK

    reminder_id: int


def pending(tx: Connection, context: Context) -> list[Reminder]:
    theirs = select(*reminders.c["id", "text", "due_at"]).where(reminders.c.owner == context.person)
    return [Reminder(*row) for row in tx.execute(theirs.order_by(reminders.c.due_at))]


def add(tx: Connection, context: Context, text: str, due_at: datetime) -> None:
    here = context.conversation.id
    row = insert(reminders).values(
        conversation_id=here, owner=context.person, text=text, due_at=due_at
    )
    number = tx.execute(row.returning(reminders.c.id)).scalar_one()
    inbox.post(tx, here, ReminderDue(number), context.now, due_at=due_at)


def cancel(tx: Connection, context: Context, reminder_id: int) -> None:
    tx.execute(delete(reminders).filter_by(id=reminder_id, owner=context.person))


def fire(tx: Connection, context: Context, timer: ReminderDue) -> Response:
    text = tx.scalar(delete(reminders).filter_by(id=timer.reminder_id).returning(reminders.c.text))
    if text is None:
        return ignored("reminder_cancelled")
    message = Outgoing(REMINDER.format(text=text), form=FilledForm("reminder", {"text": text}))
    return Response([message], "A reminder fell due.")
