"""A thumb up or down after a finished request or case, asked for at most once a day."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection, insert, select, update

from core import confirmations
from core.context import Context, Response, ignored, send
from core.db.tables.desk import approvals, ratings
from core.db.tables.mailbox import conversations
from core.egypt.arabic import normalise
from core.mailbox import inbox
from core.mailbox.inbox import Event, Received
from core.mailbox.messages import Button, Outgoing
from core.mailbox.outbox import Rewrite
from core.mailbox.priority import Priority
from core.support import cases
from core.wording import ratings as words
from core.wording.customer import PERSON_BUTTON

PAUSE = timedelta(seconds=3)
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class RatingDue(Event, tag="rating"):
    """It is time to ask."""

    priority = Priority.NORMAL


def is_thanks(text: str) -> bool:
    said = normalise(text[:100]).split()
    return len(said) <= 4 and not words.THANKS.isdisjoint(said) and not {"?", "؟"} & set(text)


def ask_next(tx: Connection, context: Context, conversation_id: int) -> None:
    """After a breath, so that the question doesn't bury the news that it follows."""
    inbox.post(tx, conversation_id, RatingDue(), context.now, due_at=context.now + PAUSE)


def ask(tx: Connection, context: Context, _: RatingDue) -> Response:
    here = context.conversation
    if here.is_staff or here.muted or cases.of(tx, here) or _awaits_a_press(tx, context):
        return ignored("not_finished")
    if not context.is_answerable:
        return ignored("window_closed")
    if _was_just_refused(tx, context):
        return ignored("refused")
    theirs = (
        select(ratings).join(conversations).where(conversations.c.account_id == here.account_id)
    )
    if tx.execute(theirs.where(ratings.c.asked_at > context.now - _DAY)).first():
        return ignored("asked_today")
    row = insert(ratings).values(conversation_id=here.id, asked_at=context.now)
    number = str(tx.scalar(row.returning(ratings.c.id)))
    buttons = (Button(words.GOOD_BUTTON, "good", number), Button(words.BAD_BUTTON, "bad", number))
    return Response([Outgoing(words.ASK, buttons=buttons, card=f"rating:{number}")])


def rate(tx: Connection, context: Context, pressed: Received) -> Response:
    here, good = context.conversation.id, pressed.action == "good"
    unanswered = update(ratings).filter_by(id=pressed.number, conversation_id=here, good=None)
    if not tx.execute(unanswered.values(good=good)).rowcount:
        return ignored("already_rated")
    answered = f"{words.ASK} {words.GOOD_BUTTON if good else words.BAD_BUTTON}"
    send(tx, context, here, Rewrite(Outgoing(answered, card=f"rating:{pressed.number}")))
    if good:
        return Response([Outgoing(words.GLAD)], outcome="rated")
    return Response(
        [Outgoing(words.SORRY, buttons=(Button(PERSON_BUTTON, "human"),))], outcome="rated"
    )


def _awaits_a_press(tx: Connection, context: Context) -> bool:
    """The customer's on a confirmation, or an approver's on a request."""
    waiting = select(approvals).filter_by(conversation_id=context.conversation.id, state="waiting")
    return confirmations.any_live(tx, context) or tx.execute(waiting).first() is not None


def _was_just_refused(tx: Connection, context: Context) -> bool:
    declined = select(approvals).filter_by(
        conversation_id=context.conversation.id, state="declined"
    )
    return (
        tx.execute(declined.where(approvals.c.decided_at > context.now - _DAY)).first() is not None
    )
