"""Resuming a conversation's unfinished turn, or starting one on what is due."""

from datetime import datetime

from sqlalchemy import Connection, bindparam, insert, select, true

from core import Json, budget, confirmations
from core.agent import history
from core.context import Context, Services
from core.db.tables.history import turns
from core.egypt import cairo
from core.mailbox import allowance, conversations, inbox, leases
from core.mailbox.conversations import Conversation
from core.mailbox.inbox import Received
from core.mailbox.leases import Lease
from core.mailbox.messages import Kind
from core.mailbox.priority import HAS_ORDER
from core.orders import approvals
from core.store import profile
from core.store.catalogue import revisions
from core.support import cases, support_channel
from core.support.learning import suggestions
from core.turn import fragments
from core.turn.state import Turn

_LATEST_TURN = (
    select(turns.c.id.label("turn_id"), *turns.c["number", "started_at", "finished_at"])
    .where(turns.c.conversation_id == bindparam("id"))
    .order_by(turns.c.number.desc())
    .limit(1)
    .subquery()
)
_ASKED = turns.alias("asked")
_FIRST_ASKED = (
    select(_ASKED.c.id)
    .where(_ASKED.c.conversation_id == bindparam("id"), _ASKED.c.kind != Kind.EVENT)
    .order_by(_ASKED.c.number)
    .limit(1)
)
# One query, since each costs a round trip.
_SURROUNDINGS = conversations.BY_ID.outerjoin(_LATEST_TURN, true()).add_columns(
    *_LATEST_TURN.c,
    _FIRST_ASKED.scalar_subquery().label("first_asked"),
    cases.EXISTS.label("has_case"),
    support_channel.HAS_REQUEST.label("has_request"),
    suggestions.IS_OPEN_HERE.label("has_suggestion"),
    profile.STORED.label("profile"),
    budget.PAUSED.label("paused"),
    budget.SPENT_TODAY.label("spent"),
    HAS_ORDER.label("has_order"),
    confirmations.ANY_RECENT.label("has_confirmations"),
    revisions.OF_POLICIES.label("of_policies"),
    revisions.OF_PRODUCTS.label("of_products"),
)
_START = insert(turns).returning(turns.c.id, budget.SPENT_BY_SENDER)


def open_turn(tx: Connection, services: Services, lease: Lease, *, recall: bool) -> Turn | None:
    """None if nothing is due after all. Without `recall`, earlier turns are left unread."""
    now, here = services.clock(), lease.conversation_id
    leases.check(tx, lease)
    times = {"today": cairo.local(now).date(), "since": now - confirmations.REMEMBERED}
    found = tx.execute(_SURROUNDINGS, {"id": here, **times}).one()
    conversation, store = conversations.from_row(found), profile.parse(found.profile)
    case = cases.of(tx, conversation) if found.has_case else None
    under_a_card = conversation.is_staff and bool(case or approvals.of_thread(tx, here))
    resumed = found.turn_id is not None and found.finished_at is None
    if resumed:
        turn_id, number, started_at = found.turn_id, found.number, found.started_at
        messages = inbox.taken_by(tx, turn_id)
        spender = _spender(conversation, messages, now)
        by_sender = tx.execute(select(budget.SPENT_BY_SENDER), spender).scalar_one()
    elif due := inbox.due(tx, here, now):
        number, started_at = 0 if found.turn_id is None else found.number + 1, now
        run = fragments.of(due[0], due, under_a_card=under_a_card, is_staff=conversation.is_staff)
        messages = run or due[:1]
        turn_id, by_sender = _start(tx, conversation, number, messages, now)
    else:
        leases.release(tx, lease)
        return None

    sender = messages[0].sender
    priority = min(message.priority for message in messages)
    context = Context(conversation, sender, turn_id, started_at, lease, store, services, priority)
    turn = Turn(
        context, messages, case, opened_with_a_case=case is not None, under_a_card=under_a_card
    )
    turn.is_first = found.first_asked in (None, turn_id)
    turn.has_request = found.has_request
    turn.suggestion = suggestions.open_one(tx, thread_id=here) if found.has_suggestion else None
    turn.has_confirmations = found.has_confirmations
    turn.revisions = found.of_policies, found.of_products
    turn.is_paused = bool(found.paused)
    turn.spent = budget.Spent(int(found.spent), int(by_sender), found.has_order)
    if resumed:
        turn.resume(tx)
    if recall and messages[0].kind in (Kind.TEXT, Kind.EDIT, Kind.CONTACT, Kind.FOREIGN_CONTACT):
        turn.transcript.earlier = history.window(tx, here, number)
    return turn


def _start(
    tx: Connection, here: Conversation, number: int, messages: list[Received], now: datetime
) -> tuple[int, int]:
    """The turn's id and, in the same round trip, what its sender has spent today."""
    place = {"conversation_id": here.id, "number": number}
    about = {"kind": messages[0].kind, "asked_at": messages[0].arrived_at, "started_at": now}
    turn_id, spent = tx.execute(_START, place | about | _spender(here, messages, now)).one()
    inbox.take(tx, messages, turn_id)
    return turn_id, spent


def _spender(here: Conversation, messages: list[Received], now: datetime) -> Json:
    today = cairo.local(now).date()
    return {"today": today, "who": allowance.digest(today, here.channel, messages[0].sender.id)}
