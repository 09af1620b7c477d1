"""A case, from the customer's conversation."""

from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from core.context import Context, Response, ignored, unprompted
from core.egypt import cairo
from core.mailbox import inbox
from core.mailbox.inbox import Event, Received
from core.mailbox.leases import Postponed
from core.mailbox.messages import Outgoing
from core.support import cases, flood
from core.support.cases import Case, State
from core.wording import cases as words

PATIENCE = timedelta(minutes=30)


@dataclass(frozen=True)
class NewsFromStaff(Event, tag="notice"):
    """What staff did or decided, in words of our own."""

    text: str


@dataclass(frozen=True)
class PatienceOver(Event, tag="unanswered"):
    """The holder may have left the customer waiting."""


@dataclass(frozen=True)
class HandoffOver(Event, tag="handoff_over"):
    text: str


def hand_over(tx: Connection, context: Context, reason: str) -> list[Outgoing]:
    """Open a case if there are staff to reach, and say truthfully what happened."""
    if not context.desk.support_channel:
        return [Outgoing(words.NO_STAFF.format(call_us=context.call_us))]
    earlier = cases.of(tx, context.conversation)
    opened = None if earlier else flood.open_case(tx, context, reason)
    case = earlier or opened
    if case and case.deferred:
        return [flood.tell_customer(context)]
    if case and case.state == State.GIVEN_BACK:
        _back_in_line(tx, context, case, words.ASKED_AGAIN)
    sentence = words.HANDED_OVER if opened else words.ALREADY_WITH_STAFF
    return [Outgoing(sentence.format(when=_when_to_expect(context), call_us=context.call_us))]


def ask_for_person(tx: Connection, context: Context, _: Received) -> Response:
    return Response(hand_over(tx, context, words.ASKED_FOR_PERSON), outcome="handed_over")


def relay_to_staff(tx: Connection, context: Context, _: Received) -> Response:
    """The turn's ending copies the message to the thread."""
    case = cases.of(tx, context.conversation)
    if not case or case.state != State.HELD:  # they have just let go, so it is routed again
        raise Postponed
    return Response(outcome="relayed")


def await_holder(tx: Connection, context: Context, case: Case) -> None:
    """Start counting how long the customer waits for the member who holds the chat."""
    if case.unanswered_since is None:
        now = context.now
        cases.note(tx, case, unanswered_since=now)
        inbox.post(tx, case.conversation_id, PatienceOver(), now, due_at=now + PATIENCE)


def resume_if_unanswered(tx: Connection, context: Context, _: PatienceOver) -> Response:
    case = cases.of(tx, context.conversation)
    if not case or not case.unanswered_since or context.now < case.unanswered_since + PATIENCE:
        return ignored("answered_in_time")
    _back_in_line(tx, context, case, words.WENT_UNANSWERED)
    busy = words.STAFF_ARE_BUSY.format(call_us=context.call_us, bot=context.store.assistant.name)
    note = "Staff did not answer in time. You are answering again; the case is open."
    return Response(_as_news(context, busy, passing=True), note)


def bot_is_back(context: Context) -> str:
    return words.BOT_IS_BACK.format(bot=context.store.assistant.name)


def end(tx: Connection, context: Context, news: HandoffOver) -> Response:
    say = _as_news(context, news.text, passing=news.text == bot_is_back(context))
    return Response(say, "The handoff is over. Nobody from staff is coming; you are answering.")


def tell_news(tx: Connection, context: Context, news: NewsFromStaff) -> Response:
    say = _as_news(context, news.text, passing=news.text == words.STAFF_JOINED)
    return Response(say, "News arrived from the store's staff.")


def _as_news(context: Context, text: str, *, passing: bool) -> list[Outgoing]:
    """Who has the chat for now is not worth a notice to someone who left it long ago."""
    return [unprompted(text)] if text and (context.is_answerable or not passing) else []


def _back_in_line(tx: Connection, context: Context, case: Case, alert: str) -> None:
    cases.move(tx, context, case, State.WAITING)
    cases.tell_staff(tx, context, case, Outgoing(alert.format(case=case.id), loud=True))
    cases.raise_later(tx, context, case)


def _when_to_expect(context: Context) -> str:
    now = context.now
    opens = context.store.next_open(now)
    if opens == now:
        return words.SOON
    return words.WHEN_OPEN.format(day=cairo.spoken_day(opens, now), hour=cairo.spoken_hour(opens))
