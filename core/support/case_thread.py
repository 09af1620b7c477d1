"""A case, from its thread in the support channel."""

from sqlalchemy import Connection

from core.context import Context, Response, ignored, reply
from core.mailbox import conversations, inbox
from core.mailbox.inbox import Received
from core.mailbox.messages import Kind, Outgoing
from core.mailbox.outbox import SendOutcome
from core.support import cases, handoff, ratings, relays, support_channel
from core.support.cases import Case, CasePosted, CaseWaiting, State
from core.support.handoff import HandoffOver, NewsFromStaff
from core.support.learning import suggestions
from core.wording import cases as words
from core.wording import replies


def take_over(tx: Connection, context: Context, pressed: Received) -> Response:
    """Written straight to the case, so that it also stops a reply that the bot is drafting.

    Reopening a case takes it over too.
    """
    case = cases.numbered(tx, pressed.number)
    if not case or (case.state == State.CLOSED and pressed.action != "reopen"):
        return _already_closed(tx, context, case)
    # A post that had to be repeated leaves two cards, and replies are heard under only one.
    if conversations.load(tx, case.thread_id).address != context.conversation.address:
        return reply(words.OTHER_CARD.format(case=case.id))
    current = cases.of(tx, conversations.load(tx, case.conversation_id))
    if current and current.id != case.id:
        return reply(words.NEWER_CASE.format(case=current.id))
    member = context.sender
    if case.holder_id == member.id:
        return ignored("already_holding")
    if case.state != State.HELD:
        inbox.post(tx, case.conversation_id, NewsFromStaff(words.STAFF_JOINED), context.now)
    case = cases.move(tx, context, case, State.HELD, holder_id=member.id, holder_name=member.name)
    handoff.await_holder(tx, context, case)
    cases.tell_staff(tx, context, case, Outgoing(words.TAKEN.format(name=member.name)))
    return Response()


def let_go(tx: Connection, context: Context, pressed: Received) -> Response:
    """Give back and Close both return the chat to the bot. After Give back the copies go on."""
    case = cases.numbered(tx, pressed.number)
    if not case or case.state == State.CLOSED:
        return _already_closed(tx, context, case)
    state = State.CLOSED if pressed.action == "close" else State.GIVEN_BACK
    if state == case.state:
        return ignored("already_given_back")
    if state == State.GIVEN_BACK and case.state == State.WAITING:
        return reply(words.NOT_TAKEN_YET)  # the customer was promised a person
    cases.move(tx, context, case, state)
    line = words.LET_GO[state].format(name=context.sender.name)
    cases.tell_staff(tx, context, case, Outgoing(line))
    goodbye = handoff.bot_is_back(context) if case.state == State.HELD else ""
    inbox.post(tx, case.conversation_id, HandoffOver(goodbye), context.now)
    if state == State.CLOSED and (case.first_reply_at or not case.by_staff):
        ratings.ask_next(tx, context, case.conversation_id)
    if state == State.CLOSED and case.first_reply_at:
        suggestions.draft_later(tx, context, case.id, case.conversation_id)
    return Response()


def overhear(tx: Connection, context: Context, message: Received) -> Response:
    """A reply that doesn't mention the bot: the holder's goes to the customer."""
    case = cases.of(tx, context.conversation)
    assert case is not None
    if message.kind in (Kind.EDIT, Kind.DELETE):
        return relays.amend(tx, context, message, case.conversation_id, case.id)
    if why := _why_internal(case, context) or relays.obstacle(message):
        return ignored("internal", why)
    relays.pass_to_customer(
        tx, context, message, relays.text_of(message), case.conversation_id, case.id
    )
    cases.note(tx, case, unanswered_since=None, first_reply_at=case.first_reply_at or context.now)
    return Response(outcome="relayed")


def posted(tx: Connection, context: Context, receipt: CasePosted) -> Response:
    if receipt.outcome != SendOutcome.DELIVERED:
        abandon(tx, context)
    return Response()


def abandon(tx: Connection, context: Context) -> None:
    """Staff may never see this thread, so the customer must not wait for them."""
    case = cases.of(tx, context.conversation)
    if case and case.state != State.CLOSED:
        cases.move(tx, context, case, State.CLOSED)
        expects_staff = case.state == State.HELD or (
            case.state == State.WAITING and (case.first_reply_at or not case.by_staff)
        )
        sorry = words.NO_STAFF.format(call_us=context.call_us) if expects_staff else ""
        inbox.post(tx, case.conversation_id, HandoffOver(sorry), context.now)


def nudge(tx: Connection, context: Context, timer: CaseWaiting) -> Response:
    case = cases.numbered(tx, timer.case_id)
    if not case or case.state != State.WAITING:
        return ignored("no_longer_waiting")
    support_channel.nudge_later(tx, context, context.conversation.id, timer, again=True)
    return Response([Outgoing(words.STILL_WAITING.format(case=case.id), loud=True)])


def _already_closed(tx: Connection, context: Context, case: Case | None) -> Response:
    if case:  # its card still looks open, if it was closed while the channel was archived
        cases.redraw(tx, context, case)
    return reply(words.ALREADY_CLOSED)


def _why_internal(case: Case, context: Context) -> str:
    if case.holder_id == context.sender.id:
        return ""
    if case.state == State.HELD:
        return replies.NOT_THE_HOLDER.format(name=case.holder_name)
    return replies.CASE_CLOSED if case.state == State.CLOSED else replies.NOT_TAKEN
