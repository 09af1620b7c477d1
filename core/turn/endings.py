"""What goes out with an answer, and what goes out in place of one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import Connection

from core import confirmations
from core.agent import outage
from core.agent.model import Trouble
from core.context import Context, Handler, Response
from core.mailbox.channel import Channel
from core.mailbox.inbox import Received
from core.mailbox.messages import Button, Kind, Outgoing
from core.support import handoff, ratings, support_channel
from core.wording import customer
from core.wording.cases import BOT_FAILED, WHY_FAILED
from core.wording.controls import MODEL_STOPPED
from core.wording.faults import fault_of
from core.wording.time import in_days

# Trying again won't mend these, and the limited mode would pass them off as an outage.
NEEDS_A_PERSON = (Trouble.STEP_CAP, Trouble.REFUSED, Trouble.GARBLED)
# After the fact check's second stop. Nothing is down, and the next question may go well.
OFFER_OF_STAFF = Response(
    [Outgoing(customer.NOT_SURE, buttons=(Button(customer.PERSON_BUTTON, "human"),))],
    outcome="stopped",
    cause=Trouble.INVENTED,
)


def apology(cause: str) -> Handler:
    """A customer is also handed over to staff."""

    def apologise(tx: Connection, context: Context, _: Received) -> Response:
        why = WHY_FAILED[cause]
        if context.is_staff:
            text = f"{customer.SORRY} {why}"
        else:
            (handed_over,) = handoff.hand_over(tx, context, BOT_FAILED.format(why=why))
            text = f"{customer.SORRY} {handed_over.text}"
        return Response([Outgoing(text)], outcome="failed", cause=cause)

    return apologise


def alert_staff(tx: Connection, context: Context, trouble: Trouble, cause: str) -> None:
    """Staff hear of a failure that every call meets, and of no other."""
    if trouble == Trouble.ACCOUNT or (
        trouble == Trouble.UNAVAILABLE
        and outage.has_lasted(tx, context.conversation.id, context.now)
    ):
        detail, fix = fault_of(cause)
        text = MODEL_STOPPED.format(why=detail.arabic, fix=fix.arabic)
        support_channel.alert_once_a_day(tx, context, text)


def leave_to_staff(tx: Connection, context: Context, question: Received) -> Response:
    relayed = handoff.relay_to_staff(tx, context, question)
    return replace(relayed, note="Staff have the chat, so you sent nothing.")


def extras(
    tx: Connection,
    context: Context,
    question: Received,
    answer: Response,
    announced: Sequence[Outgoing],
) -> list[Outgoing]:
    """The messages that follow an answer. Thanks also bring a rating, a moment later."""
    following = list(announced)
    if not announced and confirmations.is_yes(question.text):
        following += confirmations.show_again(tx, context)
    if answer.outcome == "answered" and ratings.is_thanks(question.words):
        ratings.ask_next(tx, context, context.conversation.id)
    return following


def joined(answer: Response, following: list[Outgoing], question: Received) -> list[Outgoing]:
    """The share-phone button rides on the answer where it can, so one question gets one message."""
    if not answer.say:
        return following
    reply, *rest = answer.say
    others = [message for message in following if message.text != customer.SHARE_PHONE]
    if others != following:
        text = reply.text if answer.model_blocks else f"{customer.SHARE_PHONE}\n\n{reply.text}"
        reply = replace(reply, text=text, buttons=(), contact_button="show")
    elif question.kind == Kind.CONTACT and not reply.buttons:
        reply = replace(reply, contact_button="hide")
    return [reply, *rest, *others]


def terms(context: Context, first: Received) -> list[Outgoing]:
    """With no /start there is no welcome, so the first answer says what the welcome would have."""
    if context.channel.has_commands or first.kind == Kind.EVENT or first.action == "start":
        return []
    days, bot = in_days(context.desk.retention_days), context.store.assistant.name
    return [Outgoing(customer.TERMS.format(days=days, bot=bot, **context.commands))]


def fewest(channel: Channel[Any], say: Sequence[Outgoing]) -> list[Outgoing]:
    """Each is joined to the one before it, if the channel bills them and has the room."""
    kept = list(say[:1])
    for message in say[1:]:
        if both := channel.join(kept[-1], message):
            kept[-1] = both
        else:
            kept.append(message)
    return kept
