"""A case, from its thread in the support channel."""

from sqlalchemy import Connection

from core.context import Context, Response, ignored, reply
from core.mailbox import conversations, inbox
from core.mailbox.inbox import Event, Received
from core.mailbox.messages import Kind, Outgoing
from core.mailbox.outbox import SendOutcome
from core.support import cases, handoff, ratings, support_channel
from core.support.cases import Case, CasePosted, CaseWaiting, State
from core.support.handoff import HandoffOver, NewsFromStaff, Relay, RelayFile
from core.wording import cases as words


def take_over(tx: Connection, context: Context, pressed: Received) -> Response:
    """Written straight to the case, so that it also stops a reply that the bot is drafting."""
    case = cases.numbered(tx, pressed.number)
    if not case or case.state == State.CLOSED:
        return reply(words.ALREADY_CLOSED)
    # A post that had to be repeated leaves two cards, and replies are heard under only one.
    if conversations.load(tx, case.thread_id).address != context.conversation.address:
        return reply(words.OTHER_CARD.format(case=case.id))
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
        return reply(words.ALREADY_CLOSED)
    cases.move(tx, context, case, State.CLOSED if pressed.action == "close" else State.GIVEN_BACK)
    goodbye = words.BOT_IS_BACK if case.state == State.HELD else ""
    inbox.post(tx, case.conversation_id, HandoffOver(goodbye), context.now)
    if pressed.action == "close" and (case.first_reply_at or not case.by_staff):
        ratings.ask_next(tx, context, case.conversation_id)
    return Response()


def overhear(tx: Connection, context: Context, message: Received) -> Response:
    """A reply that doesn't mention the bot: the holder's goes to the customer."""
    case = cases.of(tx, context.conversation)
    assert case is not None
    if case.holder_id != context.sender.id:
        return Response(hint_once(tx, case), outcome="ignored", cause="internal")
    if message.kind == Kind.EDIT:
        return reply(words.EDIT_NOT_SENT)
    if message.kind != Kind.TEXT or not all(each.file_id for each in message.attachments):
        return reply(words.NOT_DELIVERED)
    origin = case.id, message.message_id or ""
    relays: list[Event] = [Relay(*origin, message.text)] if message.text else []
    relays += [RelayFile(*origin, each.file_id) for each in message.attachments if each.file_id]
    for relay in relays:
        inbox.post(tx, case.conversation_id, relay, context.now)
    cases.note(tx, case, unanswered_since=None, first_reply_at=case.first_reply_at or context.now)
    return Response(outcome="relayed")


def hint_once(tx: Connection, case: Case) -> list[Outgoing]:
    if case.hinted:
        return []
    cases.note(tx, case, hinted=True)
    return [Outgoing(words.HINT)]


def posted(tx: Connection, context: Context, receipt: CasePosted) -> Response:
    """Nobody may ever see a card that isn't known to be up, so the customer must not wait."""
    case = cases.numbered(tx, receipt.case_id)
    if case and receipt.outcome != SendOutcome.DELIVERED:
        cases.move(tx, context, case, State.CLOSED)
        sorry = "" if case.by_staff else words.NO_STAFF.format(call_us=context.call_us)
        inbox.post(tx, case.conversation_id, HandoffOver(sorry), context.now)
    return Response()


def nudge(tx: Connection, context: Context, timer: CaseWaiting) -> Response:
    case = cases.numbered(tx, timer.case_id)
    if not case or case.state != State.WAITING:
        return ignored("no_longer_waiting")
    support_channel.nudge_later(tx, context, context.conversation.id, timer, again=True)
    return Response([Outgoing(words.STILL_WAITING.format(case=case.id), loud=True)])
