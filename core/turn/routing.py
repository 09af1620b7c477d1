"""Where each message goes, and which are turned away first."""

import logging
from dataclasses import replace
from enum import Enum, auto
from typing import Any

from core import confirmations
from core.agent.transcript import Author
from core.context import Handler, Response, ignored
from core.mailbox.allowance import Excess
from core.mailbox.channel import Channel, TryLater
from core.mailbox.leases import Postponed
from core.mailbox.messages import Kind, Outgoing
from core.orders import approval_thread, cash_asking, cash_orders, order_notices
from core.privacy import erasure
from core.support import case_thread, delivery, flood, handoff
from core.support.learning import suggestion_thread, suggestions
from core.turn import endings, fragments, handlers
from core.turn.state import Turn
from core.wording import customer, replies, staff

log = logging.getLogger(__name__)


class Route(Enum):
    """For what takes more than a `Handler`'s one transaction."""

    QUESTION = auto()
    MY_ORDERS = auto()
    STORE_FILES = auto()
    EVENT = auto()
    ERASURE = auto()
    LEARNING = auto()


async def refusal(turn: Turn, channel: Channel[Any]) -> Response | None:
    """For a message that isn't even worth fetching the attachments of."""
    first, context = turn.first, turn.context
    if first.kind == Kind.EVENT:
        return None
    if first.kind == Kind.DELETE:  # its writer may have left since, and it must still be withdrawn
        return None if turn.under_a_card else ignored("not_for_the_bot")
    if first.kind == Kind.BY_APP:  # a bot gets no line, since it might answer that too
        is_told = turn.under_a_card and await _admit(turn, channel)
        return ignored("by_app", replies.THROUGH_AN_APP if is_told else "")
    if context.is_staff and not await _admit(turn, channel):
        if first.addressed:
            return ignored("not_staff", staff.STAFF_ONLY)
        return ignored("not_staff", replies.NOT_STAFF if turn.under_a_card else "")
    if first.excess == Excess.MINUTE:
        return ignored("too_fast", "" if context.conversation.muted else customer.SLOW_DOWN)
    if first.excess == Excess.LAST:
        notice = f"{customer.ENOUGH_FOR_TODAY} {context.call_us}".strip()
        return ignored("too_many", "" if context.conversation.muted else notice)
    # Even a muted customer can have their data erased.
    is_heard = turn.is_held_by_staff or first.action in ("forget", "confirm", "dismiss")
    if context.conversation.muted and not is_heard:
        return ignored("muted")
    if first.kind == Kind.PUBLIC:
        return ignored("public", customer.COME_IN_PRIVATE)
    was_emptied = first.kind == Kind.EDIT and not first.text
    is_awaited = (turn.suggestion or _was_asked_here(turn)) and not was_emptied
    if not (first.addressed or turn.under_a_card or is_awaited):
        return ignored("not_for_the_bot")
    if _is_upload(turn) and not turn.context.is_approver:
        return ignored("not_approver", staff.IMPORT_IS_FOR_APPROVERS)
    return None


async def route(turn: Turn) -> Route | Response | Handler:
    first, context = turn.first, turn.context
    audience = context.conversation.audience
    match first.kind:
        case Kind.EVENT if first.action == suggestions.CaseClosed.tag:
            return Route.LEARNING
        case Kind.EVENT:
            return Route.ERASURE if first.action in erasure.EVENTS else Route.EVENT
        case _ if _is_upload(turn):
            return Route.STORE_FILES
        case Kind.PRESS if confirmations.is_press(first.action):
            return confirmations.press
        case Kind.COMMAND if first.action == "forget" and not context.is_staff:
            return erasure.propose
        case Kind.COMMAND | Kind.PRESS if first.action == "stop" and not context.is_staff:
            return order_notices.stop
        case Kind.PRESS if first.action == "not_mine" and not context.is_staff:
            return cash_asking.disown
        case Kind.PRESS if first.action == "show_waiting":  # its arrival has let them out
            return ignored("knock_answered")
        case _ if turn.is_held_by_staff:
            return handoff.relay_to_staff
        case Kind.CONTACT:
            return _after_verifying(turn)
        case Kind.PRESS if first.action == "my_orders" and not context.is_staff:
            return Route.MY_ORDERS
        case Kind.PRESS:
            return handlers.PRESSES[audience].get(first.action, handlers.STALE_BUTTON)
        case _ if turn.under_a_card and not first.addressed:
            return case_thread.overhear if turn.case else approval_thread.overhear
        case _ if turn.suggestion and not first.addressed:
            return lambda tx, context, _: suggestion_thread.reword(tx, context, turn.messages)
        case Kind.COMMAND:
            return handlers.COMMANDS[audience].get(first.action, handlers.show_help)
        case Kind.FOREIGN_CONTACT if not context.phone and len(turn.messages) == 1:
            text = customer.NOT_YOUR_CONTACT.format_map(context.commands)
            return Response([Outgoing(text, contact_button="show")])
        case _ if len(first.text) > fragments.LONGEST_MESSAGE:
            return ignored("too_long", customer.TOO_LONG.format(most=fragments.LONGEST_MESSAGE))
        case _ if not fragments.is_question(first):
            return Response([Outgoing(customer.UNREADABLE)])
    typed_yes = all(confirmations.is_yes(m.text) and not m.attachments for m in turn.messages)
    if typed_yes and await context.db.read(confirmations.is_last_word, context):
        return handlers.show_confirmations_again
    return Route.QUESTION


async def set_aside(turn: Turn, *, tell_staff: bool) -> Response:
    """For a turn that keeps crashing, which must not hold its conversation up for ever."""
    log.error("Turn %d keeps crashing and is set aside", turn.context.turn_id)
    is_event = turn.first.kind == Kind.EVENT
    if tell_staff and not is_event:
        return await turn.answer(endings.apology("crashed"))
    if tell_staff:
        await turn.commit(delivery.give_up, turn.context, turn.first.event)
        await turn.commit(flood.outlive, turn.context, turn.first.event)
    is_awaited = not is_event or turn.first.action in handlers.AWAITED_EVENTS
    sorry = f"{customer.SORRY} {turn.context.call_us}"
    return await turn.finish(ignored("crashed", sorry if is_awaited else ""))


async def _admit(turn: Turn, channel: Channel[Any]) -> bool:
    """Asks the platform whether the sender is staff, and what they are called."""
    try:
        member = await channel.admit(turn.first.sender)
    except TryLater as error:
        log.warning("The sender can't be identified yet: %s", error)
        waited = (turn.context.now - turn.first.arrived_at).total_seconds()
        raise Postponed(error.seconds or min(60, 0.25 + waited / 2)) from None
    if member:
        turn.context = replace(turn.context, sender=member)
    return member is not None


def _after_verifying(turn: Turn) -> Route | Response | Handler:
    """Go on with whatever was waiting for the phone."""
    if turn.context.conversation.muted:  # on another of her accounts
        return ignored("muted")
    if not turn.asked_before:
        return Response([Outgoing(customer.PHONE_CONFIRMED, contact_button="hide")])
    kind = turn.asked_before[0].kind
    if kind == Kind.COMMAND:
        return lambda tx, context, _: Response(cash_orders.welcome_invited(tx, context))
    return Route.MY_ORDERS if kind == Kind.PRESS else Route.QUESTION


def _is_upload(turn: Turn) -> bool:
    return turn.context.is_staff and not turn.under_a_card and fragments.has_documents(turn.first)


def _was_asked_here(turn: Turn) -> bool:
    """Talk under one of the bot's own cards is not a follow-up to a question."""
    return any(entry.author == Author.PERSON for entry in turn.transcript.earlier)
