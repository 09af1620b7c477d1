"""The last look before an answer goes out, and what goes out with it."""

from dataclasses import replace

from sqlalchemy import Connection

from core import confirmations
from core.context import Handler, Response
from core.mailbox import conversations
from core.mailbox.messages import Kind, Outgoing
from core.support import case_thread, cases, copies, handoff, ratings
from core.support.cases import Case, State
from core.turn.turn import Respond, Turn
from core.wording import customer
from core.wording.cases import BOT_FAILED


async def handle(turn: Turn, handler: Handler) -> None:
    """End the turn with what plain code makes of its message."""

    def respond(tx: Connection) -> Response:
        response = handler(tx, turn.context, turn.messages[0])
        return _copied(tx, turn, response, cases.of(tx, turn.context.conversation))

    await turn.settle(respond)


async def conclude(
    turn: Turn, draft: Response | Respond, *, unless_overtaken: bool = False
) -> bool:
    """Send the draft and what the turn's tools announced, unless staff have taken the chat."""

    def respond(tx: Connection) -> Response:
        here = turn.context.conversation
        if turn.messages[0].kind == Kind.CONTACT:
            conversations.await_phone(tx, here.id, None)
        case = cases.of(tx, here)
        if case and case.state == State.HELD and not here.is_staff:
            response = Response(note="Staff have the chat, so you sent nothing.", outcome="relayed")
        elif isinstance(draft, Response):
            response = _with_extras(tx, turn, draft, case)
        else:
            response = _with_extras(tx, turn, draft(tx), case)
            case = cases.of(tx, here)  # making the draft may have opened one
        return _copied(tx, turn, response, case)

    return await turn.settle(respond, unless_overtaken=unless_overtaken)


async def apologise(turn: Turn, cause: str) -> None:
    """For a failure that trying again won't mend. A customer is handed over to staff."""

    def sorry(tx: Connection) -> Response:
        if turn.context.is_staff:
            text = f"{customer.SORRY} ({cause})"
        else:
            (handed_over,) = handoff.hand_over(tx, turn.context, BOT_FAILED.format(cause=cause))
            text = f"{customer.SORRY} {handed_over.text}"
        return Response([Outgoing(text)], outcome="failed", cause=cause)

    await conclude(turn, sorry)


def _copied(tx: Connection, turn: Turn, response: Response, case: Case | None) -> Response:
    copies.keep_staff_informed(tx, turn.context, turn.case, case, turn.messages, response)
    return response


def _with_extras(tx: Connection, turn: Turn, response: Response, case: Case | None) -> Response:
    context = turn.context
    extras = confirmations.without_voided(tx, context, turn.announcements)
    if not extras and confirmations.is_yes(turn.messages[-1].text):
        extras += confirmations.show_again(tx, context)
    if case and context.is_staff:
        extras += case_thread.hint_once(tx, case)
    elif response.outcome == "answered" and ratings.is_thanks(turn.messages[-1].words):
        ratings.ask_next(tx, context, context.conversation.id)
    return replace(response, say=_with_contact_button(turn, response, extras))


def _with_contact_button(turn: Turn, response: Response, extras: list[Outgoing]) -> list[Outgoing]:
    """The button rides on the reply where it can, so that one question gets one message."""
    if not response.say:
        return extras
    reply, *rest = response.say
    others = [message for message in extras if not message.contact_button]
    if others != extras:
        text = reply.text if response.model_blocks else f"{customer.SHARE_PHONE}\n\n{reply.text}"
        reply = replace(reply, text=text, buttons=(), contact_button="show")
    elif turn.messages[0].kind == Kind.CONTACT and not reply.buttons:
        reply = replace(reply, contact_button="hide")
    return [reply, *rest, *others]
