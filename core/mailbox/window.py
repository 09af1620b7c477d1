"""Some platforms let a chat be answered only for a while after the customer last wrote.

Once that window has closed, only a notice in a fixed form can go. Any other message is set aside,
a knock asks her to answer, and her next message lets out whatever waited, in order.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import Connection, select, update

from core.db.database import announce
from core.db.tables.mailbox import conversations
from core.db.tables.mailbox import outbox as outbox_table
from core.mailbox import outbox
from core.mailbox.messages import Button, FilledForm, Outgoing
from core.mailbox.outbox import Pending, Receipt, SendOutcome
from core.mailbox.priority import Lane, Priority
from core.wording import forms

KNOCK = Outgoing(
    forms.FORMS["waiting"].body,
    buttons=(Button(forms.SHOW_BUTTON, "show_waiting"),),
    card="knock",
    form=FilledForm("waiting"),
)

_BETWEEN_KNOCKS = timedelta(days=1)
_FRESH = timedelta(days=1)


@dataclass(frozen=True)
class Knocked(Receipt, tag="knocked"):
    pass


def is_open(open_until: datetime | None, now: datetime) -> bool:
    return open_until is None or now < open_until


def lock(tx: Connection, conversation_id: int) -> datetime | None:
    """When it closes. Until `tx` ends, no message of hers can renew it."""
    query = select(conversations.c.open_until).filter_by(id=conversation_id)
    open_until: datetime | None = tx.scalar(query.with_for_update(key_share=True))
    return open_until


def renew(tx: Connection, conversation_id: int, until: datetime, now: datetime) -> None:
    """A message that arrives late opens nothing, and shortens nothing."""
    known = conversations.c.open_until
    later = update(conversations).filter_by(id=conversation_id)
    tx.execute(later.where(known.is_(None) | (known < until)).values(open_until=until))
    if now >= until:
        return
    for waiting in outbox.waiting(tx, conversation_id):
        form = _form_of(waiting)
        if form and form.goes_stale and waiting.created_at < now - _FRESH:
            outbox.settle(tx, waiting, SendOutcome.FAILED, now, cause="it grew stale")
        else:
            outbox.note(tx, waiting, settled_at=None)
            announce(tx, Lane.of(waiting.priority).topic(outbox_table))


def notices_waiting(tx: Connection, conversation_id: int) -> list[Pending]:
    """What she can stop. A decision on her request is no bulk message, so it isn't among them."""
    bulk = outbox.unsent(tx, conversation_id, Priority.BULK)
    return [each for each in bulk if (form := _form_of(each)) and form.can_be_stopped]


def close(tx: Connection, conversation_id: int, as_seen: int, now: datetime) -> None:
    """The platform's word overrules our count, unless she has written since the send left."""
    open_until = lock(tx, conversation_id)
    if stamp(open_until) == as_seen and is_open(open_until, now):
        tx.execute(update(conversations).filter_by(id=conversation_id).values(open_until=now))


def stamp(open_until: datetime | None) -> int:
    """Tells one state of a window from the next."""
    return int(open_until.timestamp()) if open_until else 0


def set_aside(tx: Connection, pending: Pending, now: datetime) -> None:
    """If she has just written, nothing is set aside, and the message is simply tried again."""
    here = pending.conversation_id
    closed_at = lock(tx, here)
    if closed_at is None or now < closed_at:
        return
    outbox.settle(tx, pending, SendOutcome.WAITING, now, unconfirmed=0)
    knocks = select(outbox_table.c.id).filter_by(conversation_id=here, card=KNOCK.card)
    recent = outbox_table.c.created_at >= max(closed_at, now - _BETWEEN_KNOCKS)
    went = outbox_table.c.outcome.is_distinct_from(SendOutcome.FAILED)
    if not tx.execute(knocks.where(recent, went)).first():
        outbox.add(tx, here, KNOCK, now, pending.priority, receipt=Knocked())


def _form_of(pending: Pending) -> forms.Form | None:
    body = pending.body
    return forms.FORMS[body.form.name] if isinstance(body, Outgoing) and body.form else None
