"""Where each message goes: to a handler, which settles it in one transaction, or to a job."""

from enum import Enum, auto

from core import confirmations
from core.agent.transcript import Author
from core.context import Handler, Response, ignored
from core.mailbox.allowance import Excess
from core.mailbox.inbox import Received
from core.mailbox.messages import Kind, Outgoing
from core.privacy import erasure
from core.support import case_thread, handoff
from core.turn import fragments, handlers
from core.turn.handlers import saying
from core.turn.turn import Turn
from core.wording import customer, staff


class Job(Enum):
    """Work that waits on the model, the network or several transactions. The worker does it."""

    ANSWER = auto()
    LIST_ORDERS = auto()
    VERIFY_PHONE = auto()
    PREVIEW_FILES = auto()
    LOAD_FILES = auto()
    CHANGE_ORDER = auto()
    NOTE_CONFIRMATION = auto()
    FORGET = auto()
    DROP_FAREWELL = auto()


# Like those in `handlers.EVENTS`, these names are stored in the inbox.
_AWAITED_EVENTS = {
    "import": Job.LOAD_FILES,
    "write_back": Job.CHANGE_ORDER,
    "note_order": Job.NOTE_CONFIRMATION,
    "forget": Job.FORGET,
}
_EVENTS = handlers.EVENTS | _AWAITED_EVENTS | {"farewell_sent": Job.DROP_FAREWELL}


def refusal_for(turn: Turn) -> Handler | None:
    """For a message that isn't even worth fetching the attachments of."""
    first, context = turn.messages[0], turn.context
    if first.excess == Excess.MINUTE:
        return _ignoring("too_fast", "" if context.conversation.muted else customer.SLOW_DOWN)
    if context.conversation.muted and not (turn.is_held_by_staff or _always_heard(turn)):
        return _ignoring("muted")
    if first.kind == Kind.PUBLIC:
        return _ignoring("public", customer.COME_IN_PRIVATE)
    if not (first.addressed or turn.in_case_thread or _was_asked_here(turn)):
        return _ignoring("not_for_the_bot")
    if _is_upload(turn) and not context.is_approver:
        return _ignoring("not_approver", staff.IMPORT_IS_FOR_APPROVERS)
    return None


async def route(turn: Turn) -> Handler | Job:
    first, conversation = turn.messages[0], turn.context.conversation
    match first.kind:
        case Kind.EVENT:
            return _EVENTS[first.action]
        case Kind.CONTACT:
            return Job.VERIFY_PHONE
        case _ if _is_upload(turn):
            return Job.PREVIEW_FILES
        case Kind.PRESS if first.action in ("confirm", "dismiss"):
            return handlers.answer_confirmation
        case Kind.COMMAND if first.action == "forget" and not conversation.is_staff:
            return erasure.propose
        case _ if turn.is_held_by_staff:
            return handoff.relay_to_staff
        case Kind.PRESS if first.action == "my_orders" and not conversation.is_staff:
            return Job.LIST_ORDERS
        case Kind.PRESS:
            stale = saying(customer.STALE_BUTTON)
            return handlers.PRESSES[conversation.audience].get(first.action, stale)
        case _ if turn.in_case_thread and not first.addressed:
            return case_thread.overhear
        case Kind.COMMAND:
            return handlers.COMMANDS[conversation.audience].get(first.action, handlers.show_help)
        case Kind.FOREIGN_CONTACT:
            return lambda *_: Response([Outgoing(customer.NOT_YOUR_CONTACT, contact_button="show")])
        case _ if len(first.text) > fragments.LONGEST_MESSAGE:
            return _ignoring("too_long", customer.TOO_LONG.format(most=fragments.LONGEST_MESSAGE))
        case _ if not fragments.is_question(first):
            return saying(customer.UNREADABLE)
    typed_yes = all(
        confirmations.is_yes(each.text) and not each.attachments for each in turn.messages
    )
    if typed_yes and await turn.db.read(confirmations.is_last_word, turn.context):
        return handlers.show_confirmations_again
    return Job.ANSWER


def is_awaited(message: Received) -> bool:
    """Whether somebody is waiting to hear what came of it."""
    return message.kind != Kind.EVENT or message.action in _AWAITED_EVENTS


def _is_upload(turn: Turn) -> bool:
    by_staff = turn.context.is_staff and not turn.in_case_thread
    return by_staff and fragments.has_documents(turn.messages[0])


def _was_asked_here(turn: Turn) -> bool:
    """Talk under one of the bot's own cards is not a follow-up to a question."""
    return any(entry.author == Author.PERSON for entry in turn.transcript.earlier)


def _always_heard(turn: Turn) -> bool:
    """Even a muted customer can have their data erased, and hears what staff decide."""
    first = turn.messages[0]
    return first.kind == Kind.EVENT or first.action in ("forget", "confirm", "dismiss")


def _ignoring(cause: str, line: str = "") -> Handler:
    return lambda *_: ignored(cause, Outgoing(line)) if line else ignored(cause)
