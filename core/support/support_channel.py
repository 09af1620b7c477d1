"""The support channel: posting in it, and raising what waits there too long."""

import hashlib
from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from sqlalchemy import Connection, bindparam, exists, select

from core.context import Context, Desk, send
from core.db.tables.desk import approvals
from core.egypt import phones
from core.mailbox import conversations, inbox, outbox
from core.mailbox.conversations import Conversation
from core.mailbox.inbox import Event, Received
from core.mailbox.messages import Audience, Button, Outgoing
from core.store import settings
from core.support import disclosures, quoting
from core.wording import cases as words

_FIRST_NUDGE = timedelta(minutes=30)
_LATER_NUDGES = timedelta(hours=4)
_RECENT = timedelta(days=1)
_MOST_FILES = 10

HAS_REQUEST = exists().where(
    approvals.c.conversation_id == bindparam("id"),
    (approvals.c.state == "waiting") | approvals.c.questioned_at.is_not(None),
)


class Alert(NamedTuple):
    kind: str
    text: str


def new_thread(tx: Connection, context: Context, about: Conversation | None = None) -> int:
    """A thread about a customer, by default this context's, is erased with them."""
    return thread_about(tx, context.desk, [about or context.conversation], context.now)


def thread_about(
    tx: Connection, desk: Desk, customers: Sequence[Conversation], now: datetime
) -> int:
    """It is erased with any one of them."""
    thread_id = _start(tx, desk)
    for customer in customers:
        if customer.account_id:
            disclosures.record(tx, customer.account_id, thread_id, None, now)
    return thread_id


def post(tx: Connection, context: Context, message: Outgoing) -> None:
    """A record about this context's person, if there is a support channel to keep it."""
    if context.desk.support_channel:
        send(tx, context, new_thread(tx, context), message)


def show_files(
    tx: Connection, context: Context, customer: Conversation, thread_id: int
) -> list[Received]:
    """The customer's latest files follow their case or request. Returns their messages."""
    recent = inbox.with_files(tx, customer.id, context.now - _RECENT, _MOST_FILES)
    for body in quoting.copy_of(tx, customer, recent):
        send(tx, context, thread_id, body)
    return recent


def listening_requests(tx: Connection, context: Context, *, to_files: bool) -> Sequence[int]:
    """The threads of this customer's requests that get a copy of a message.

    Staff hear the answer to their question, and a photo of a defect often follows the request.
    """
    is_waiting, questioned_at = approvals.c.state == "waiting", approvals.c.questioned_at
    unanswered = is_waiting if to_files else is_waiting & questioned_at.is_not(None)
    theirs = select(approvals.c.thread_id).filter_by(conversation_id=context.conversation.id)
    return tx.scalars(theirs.where(unanswered | (questioned_at > context.now - _RECENT))).all()


def alert(
    tx: Connection, desk: Desk, text: str, now: datetime, buttons: tuple[Button, ...] = ()
) -> None:
    if desk.support_channel:
        outbox.add(tx, _start(tx, desk), Outgoing(text, buttons=buttons), now)


def alert_once_a_day(tx: Connection, context: Context, text: str) -> None:
    if is_first_today(tx, context, text):
        alert(tx, context.desk, text, context.now)


def is_first_today(tx: Connection, context: Context, text: str) -> bool:
    """Whether there are staff who have yet to be told this today. They then count as told."""
    digest = hashlib.sha256(text.encode()).hexdigest()[:16]
    name = f"alerted {context.today} {digest}"
    return bool(context.desk.support_channel) and settings.put_once(tx, name, "yes")


def alert_on_change(
    tx: Connection, desk: Desk, subject: str, trouble: Alert | None, now: datetime
) -> None:
    """Staff hear of a trouble once, and again only if it has gone away or become another."""
    name = f"trouble with {subject}"
    if trouble and trouble.kind != settings.get(tx, name):
        alert(tx, desk, trouble.text, now)
    settings.put(tx, name, trouble.kind if trouble else "")


def nudge_later(
    tx: Connection, context: Context, thread_id: int, timer: Event, *, again: bool = False
) -> None:
    """Counted in working hours, so that nobody is raised at night or on a day off."""
    inbox.withdraw(tx, thread_id, type(timer), context.now)
    due_at = context.store.after_working(context.now, _LATER_NUDGES if again else _FIRST_NUDGE)
    inbox.post(tx, thread_id, timer, context.now, due_at=due_at)


def introduce(context: Context, customer: Conversation) -> str:
    name = name_of(customer.name)
    if customer.phone:
        who = words.VERIFIED.format(name=name, phone=phones.dialled(customer.phone))
    else:
        who = words.UNVERIFIED.format(name=name)
    return words.ON_CHANNEL.format(customer=who, channel=context.title_of(customer.channel))


def name_of(given: str | None) -> str:
    """On one line, so that it can't pass for a line of ours."""
    return " ".join((given or words.NO_NAME).split())


def _start(tx: Connection, desk: Desk) -> int:
    assert desk.support_channel is not None
    return conversations.start_unheard(tx, desk.platform, desk.support_channel, Audience.STAFF)
