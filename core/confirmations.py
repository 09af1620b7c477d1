"""Confirmations: what the model proposed, waiting for a person to press a button."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import Connection, Row, insert, or_, select, update

from core.context import Context, Response, ignored, reply
from core.db.tables.desk import confirmations
from core.db.tables.history import turns
from core.egypt.arabic import normalise
from core.mailbox import outbox
from core.mailbox.inbox import Received
from core.mailbox.messages import Button, Outgoing
from core.mailbox.outbox import Rewrite
from core.wording import changes as words

LIFETIME = timedelta(hours=1)

# Does what was proposed, checking everything again. It is found by the proposal's "action".
CarryOut = Callable[[Connection, Context, Any], Response]


def make(
    tx: Connection, context: Context, subject: str, text: str, proposal: Any
) -> list[Outgoing]:
    """Voids the person's older confirmations. One turn can hold several, on different subjects."""
    older = or_(
        confirmations.c.shown_in_turn != context.turn_id, confirmations.c.subject == subject
    )
    for confirmation in tx.execute(_open_confirmations(context).where(older)).all():
        _close(tx, context, confirmation, "replaced", words.REPLACED)
    token = secrets.token_urlsafe(12)
    tx.execute(
        insert(confirmations).values(
            token=token,
            conversation_id=context.conversation.id,
            offered_to=context.sender.id,
            subject=subject,
            proposal=proposal,
            text=text,
            state="open",
            shown_in_turn=context.turn_id,
            expires_at=context.now + LIFETIME,
        )
    )
    return [_card(token, text)]


def without_voided(
    tx: Connection, context: Context, messages: Sequence[Outgoing]
) -> list[Outgoing]:
    """Leaves out a confirmation that its own turn replaced before it was sent."""
    if not any(message.card for message in messages):
        return list(messages)
    voided = select(confirmations.c.token).filter_by(
        conversation_id=context.conversation.id, shown_in_turn=context.turn_id, state="replaced"
    )
    cards = {f"offer:{token}" for token in tx.scalars(voided)}
    return [message for message in messages if message.card not in cards]


def is_yes(text: str) -> bool:
    said = set(normalise(text).split())
    return bool(said) and said <= set(words.YES_WORDS.split())


def is_last_word(tx: Connection, context: Context) -> bool:
    """Whether the model has said nothing since a live confirmation, so a yes is about that."""
    later_answer = select(turns).where(
        turns.c.conversation_id == context.conversation.id,
        turns.c.id > confirmations.c.shown_in_turn,
        turns.c.outcome == "answered",
    )
    return (
        tx.execute(_live_confirmations(context).where(~later_answer.exists())).first() is not None
    )


def proposed(tx: Connection, context: Context, subject: str) -> Any:
    """The proposal in the person's live confirmation on this subject, if they have one."""
    confirmation = tx.execute(_live_confirmations(context).filter_by(subject=subject)).first()
    return confirmation and confirmation.proposal


def any_live(tx: Connection, context: Context) -> bool:
    """For anyone in this conversation."""
    here = select(confirmations).filter_by(conversation_id=context.conversation.id, state="open")
    return tx.execute(here.where(confirmations.c.expires_at > context.now)).first() is not None


def show_again(tx: Connection, context: Context) -> list[Outgoing]:
    """The buttons of the person's live confirmations, for someone who typed yes instead."""
    live = tx.execute(_live_confirmations(context)).all()
    return [
        _card(confirmation.token, f"{words.PRESS_TO_CONFIRM}\n{confirmation.text}")
        for confirmation in live
    ]


def press(
    tx: Connection, context: Context, pressed: Received, actions: Mapping[str, CarryOut]
) -> Response:
    """The conversation's lease lets one press through at a time, so a confirmation is used once."""
    here = select(confirmations).filter_by(
        token=pressed.value, conversation_id=context.conversation.id
    )
    confirmation = tx.execute(here).first()
    if confirmation is None or confirmation.state == "replaced":
        return reply(words.CONFIRMATION_GONE)
    if confirmation.offered_to != context.sender.id:
        return reply(words.NOT_YOUR_CONFIRMATION)
    if confirmation.state != "open":
        return ignored("already_pressed")
    if confirmation.expires_at <= context.now:
        _close(tx, context, confirmation, "expired", words.EXPIRED)
        return reply(words.CONFIRMATION_GONE)
    if pressed.action == "dismiss":
        _close(tx, context, confirmation, "dismissed", words.DISMISSED)
        return reply(words.NOTHING_CHANGED)
    _close(tx, context, confirmation, "confirmed", words.CONFIRMED)
    return actions[confirmation.proposal["action"]](tx, context, confirmation.proposal)


def _open_confirmations(context: Context) -> Any:
    return select(confirmations).filter_by(
        conversation_id=context.conversation.id, offered_to=context.sender.id, state="open"
    )


def _live_confirmations(context: Context) -> Any:
    return _open_confirmations(context).where(confirmations.c.expires_at > context.now)


def _card(token: str, text: str) -> Outgoing:
    buttons = (
        Button(words.YES_BUTTON, "confirm", token),
        Button(words.NO_BUTTON, "dismiss", token),
    )
    return Outgoing(text, buttons=buttons, card=f"offer:{token}")


def _close(
    tx: Connection, context: Context, confirmation: Row[Any], state: str, label: str
) -> None:
    tx.execute(update(confirmations).filter_by(token=confirmation.token).values(state=state))
    without_buttons = Outgoing(
        f"{confirmation.text}\n\n({label})", card=f"offer:{confirmation.token}"
    )
    outbox.add(tx, context.conversation.id, Rewrite(without_buttons), context.now)
