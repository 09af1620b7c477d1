"""Confirmations: what the model proposed, waiting for a person to press a button."""

import secrets
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import timedelta
from textwrap import shorten
from typing import Any

from sqlalchemy import Connection, Row, Select, bindparam, delete, exists, insert, select, update

from core import Json, confirmation_card
from core.agent.history import FEWEST_TURNS
from core.confirmation_card import token_of
from core.context import Context, Response, ignored, reply, send
from core.db.tables.desk import confirmations
from core.db.tables.history import turns
from core.db.tagged import Tagged
from core.egypt.arabic import normalise
from core.mailbox import outbox
from core.mailbox.inbox import Received
from core.mailbox.messages import Button, Outgoing
from core.mailbox.outbox import Rewrite
from core.wording import changes as words
from core.wording.customer import ALREADY_PRESSED

LIFETIME = timedelta(hours=1)
_LONGEST_HEADLINE = 80
_MOST_DEAD = 3
REMEMBERED = timedelta(days=1)  # after its end, for how long the model is told how it ended
_AS_TOLD = {"open": "expired", "confirmed": "pressed", "dismissed": "declined"}
_IS_RECENT = confirmations.c.expires_at > bindparam("since")
ANY_RECENT = exists().where(confirmations.c.conversation_id == bindparam("id"), _IS_RECENT)
_CHOOSE = "choose_"  # with its number, the action of a choice's button


class Proposal(Tagged):
    """What a press on yes will do."""

    def carry_out(self, tx: Connection, context: Context) -> Response:
        """Checks everything again, since up to an hour has passed."""
        raise NotImplementedError


class Choice(Proposal):
    """A question whose buttons are its answers, in place of yes and no."""

    def labels(self) -> list[str]:
        raise NotImplementedError

    def choose(self, tx: Connection, context: Context, number: int) -> Response:
        raise NotImplementedError


def is_press(action: str) -> bool:
    return action in ("confirm", "dismiss") or action.startswith(_CHOOSE)


def draft(
    tx: Connection, context: Context, subject: str, text: str, proposal: Proposal
) -> list[Outgoing]:
    """It counts for nothing until `show`. A turn can hold several, one on each subject."""
    discard(tx, context, subject)
    token = secrets.token_urlsafe(12)
    tx.execute(
        insert(confirmations).values(
            **_this_turn(context),
            token=token,
            offered_to=context.sender.id,
            subject=subject,
            proposal=proposal.encode(),
            text=text,
            state="draft",
            expires_at=context.now + LIFETIME,
        )
    )
    return [_card(token, text, proposal)]


def drafted(tx: Connection, context: Context, subject: str) -> Proposal | None:
    """What this turn has proposed so far on a subject."""
    ours = select(confirmations).filter_by(**_this_turn(context), subject=subject)
    row = tx.execute(ours).first()
    return Proposal.decode(row.proposal) if row else None


def discard(tx: Connection, context: Context, subject: str) -> None:
    tx.execute(delete(confirmations).filter_by(**_this_turn(context), subject=subject))


def show(tx: Connection, context: Context, say: Sequence[Outgoing]) -> Sequence[Outgoing]:
    """Put the confirmations among `say` in force, in place of the person's older ones.

    Returns `say` without those that its own turn replaced.
    """
    if not any(map(token_of, say)):
        return say
    theirs = {row.token: row for row in tx.execute(_theirs(context, "draft", "open"))}
    shown = theirs.keys() & map(token_of, say)
    for token, older in theirs.items():
        if shown and older.state == "open" and token not in shown:
            _close(tx, context, older, "replaced", words.REPLACED)
    tx.execute(update(confirmations).where(confirmations.c.token.in_(shown)).values(state="open"))
    return [message for message in say if token_of(message) in (None, *shown)]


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
    return tx.execute(_live(context).where(~later_answer.exists())).first() is not None


def proposed(tx: Connection, context: Context, subject: str) -> Proposal | None:
    """What the person's live confirmation on this subject proposes, if they have one."""
    row = tx.execute(_live(context).filter_by(subject=subject)).first()
    return Proposal.decode(row.proposal) if row else None


def any_live(tx: Connection, context: Context) -> bool:
    """For anyone in this conversation."""
    here = select(confirmations).filter_by(conversation_id=context.conversation.id, state="open")
    return tx.execute(here.where(confirmations.c.expires_at > context.now)).first() is not None


def unpressed(tx: Connection, context: Context) -> dict[str, str]:
    """By token, the texts of the person's live confirmations and of those this turn will show."""
    drafts = _theirs(context, "draft").filter_by(shown_in_turn=context.turn_id)
    return {row.token: row.text for query in (drafts, _live(context)) for row in tx.execute(query)}


def standing(tx: Connection, context: Context) -> list[Json]:
    """For the model: the person's live confirmations, and how those of the last few turns ended."""
    here = select(turns.c.id).filter_by(conversation_id=context.conversation.id)
    last_turns = here.order_by(turns.c.number.desc()).limit(FEWEST_TURNS)
    shown = _theirs(context, *_AS_TOLD, "replaced", "expired", "withdrawn").where(
        _IS_RECENT,
        (confirmations.c.state == "open") | confirmations.c.shown_in_turn.in_(last_turns),
    )
    newest_first = shown.order_by(confirmations.c.shown_in_turn.desc(), confirmations.c.text)
    live, dead = [], []
    for row in tx.execute(newest_first, {"since": context.now - REMEMBERED}):
        if row.state == "open" and row.expires_at > context.now:
            live.append((row.text, "live"))
        else:
            dead.append((row.text, _AS_TOLD.get(row.state, row.state)))
    told = live + dead[:_MOST_DEAD]
    about = headlines([text for text, _ in told])
    return [{"about": about[text], "state": state} for text, state in told]


def headlines(texts: Collection[str]) -> dict[str, str]:
    """Enough of each to tell it from the others: its start, or all of it if they start alike."""
    starts = {text: shorten(text, _LONGEST_HEADLINE, placeholder="…") for text in texts}
    alike = Counter(starts.values())
    return {text: text if alike[start] > 1 else start for text, start in starts.items()}


def withdraw(tx: Connection, context: Context, tokens: Collection[str]) -> list[Outgoing]:
    """One that this turn drafted is then never shown."""
    chosen = _theirs(context, "draft", "open").where(confirmations.c.token.in_(tokens))
    for row in tx.execute(chosen).all():
        _close(tx, context, row, "withdrawn", words.WITHDRAWN)
    return []


def show_again(tx: Connection, context: Context) -> list[Outgoing]:
    """The buttons of the person's live confirmations, for someone who typed yes instead."""
    live = tx.execute(_live(context))
    return [
        _card(row.token, f"{words.PRESS_TO_CONFIRM}\n{row.text}", Proposal.decode(row.proposal))
        for row in live
    ]


def press(tx: Connection, context: Context, pressed: Received) -> Response:
    """The conversation's lease lets one press through at a time, so a confirmation is used once."""
    here = select(confirmations).filter_by(conversation_id=context.conversation.id)
    row = tx.execute(here.filter_by(token=pressed.value)).first()
    if row is None or row.state in ("replaced", "withdrawn"):
        return reply(words.CONFIRMATION_GONE)
    if row.offered_to != context.sender.id:
        return reply(words.NOT_YOUR_CONFIRMATION)
    if row.state != "open":
        return ignored("already_pressed", "" if context.channel.can_rewrite else ALREADY_PRESSED)
    if row.expires_at <= context.now:
        _close(tx, context, row, "expired", words.EXPIRED)
        return reply(words.CONFIRMATION_GONE)
    proposal = Proposal.decode(row.proposal)
    labels = {button.action: button.label for button in _buttons(row.token, proposal)}
    if pressed.action not in labels:
        return reply(words.CONFIRMATION_GONE)
    if isinstance(proposal, Choice):
        _close(tx, context, row, "confirmed", labels[pressed.action])
        return proposal.choose(tx, context, list(labels).index(pressed.action))
    if pressed.action == "dismiss":
        _close(tx, context, row, "dismissed", words.DISMISSED)
        return reply(words.NOTHING_CHANGED)
    _close(tx, context, row, "confirmed", words.CONFIRMED)
    return proposal.carry_out(tx, context)


def _this_turn(context: Context) -> dict[str, int]:
    return {"conversation_id": context.conversation.id, "shown_in_turn": context.turn_id}


def _theirs(context: Context, *states: str) -> Select[Any]:
    person = {"conversation_id": context.conversation.id, "offered_to": context.sender.id}
    return select(confirmations).filter_by(**person).where(confirmations.c.state.in_(states))


def _live(context: Context) -> Select[Any]:
    return _theirs(context, "open").where(confirmations.c.expires_at > context.now)


def _card(token: str, text: str, proposal: Proposal) -> Outgoing:
    return Outgoing(text, buttons=_buttons(token, proposal), card=confirmation_card.name(token))


def _buttons(token: str, proposal: Proposal) -> tuple[Button, ...]:
    if isinstance(proposal, Choice):
        numbered = enumerate(proposal.labels())
        return tuple(Button(label, f"{_CHOOSE}{number}", token) for number, label in numbered)
    return Button(words.YES_BUTTON, "confirm", token), Button(words.NO_BUTTON, "dismiss", token)


def _close(tx: Connection, context: Context, row: Row[Any], state: str, label: str) -> None:
    tx.execute(update(confirmations).filter_by(token=row.token).values(state=state))
    for shown in outbox.cards(tx, row.conversation_id, confirmation_card.name(row.token)):
        closed = Rewrite(confirmation_card.closed(shown, row.text, label))
        # As part of the turn that showed it, so that erasing that turn erases this copy too.
        send(
            tx,
            context,
            row.conversation_id,
            closed,
            turn_id=closed.message.turn_id or row.shown_in_turn,
        )
