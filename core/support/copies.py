"""Copying a customer's conversation to its case's thread."""

from collections.abc import Sequence

from sqlalchemy import Connection

from core.context import Context, Response, send
from core.mailbox.inbox import Received
from core.mailbox.messages import Kind, Quote
from core.support import cases, handoff, payment_receipts, quoting, support_channel
from core.support.cases import Case, State
from core.wording import cases as words


def keep_staff_informed(
    tx: Connection,
    context: Context,
    case: Case | None,
    heard: Sequence[Received],
    said: Response,
    *,
    on_the_card: int | None,
    has_request: bool,
) -> None:
    """`case` is as the turn leaves it. If it is new, its card quotes the first few of `heard`."""
    if context.is_staff or heard[0].kind == Kind.EVENT or said.cause == "knock_answered":
        return
    customer = context.conversation
    if has_request:
        has_files = any(message.attachments for message in heard)
        for thread_id in support_channel.listening_requests(tx, context, to_files=has_files):
            for body in quoting.copy_of(tx, customer, heard):
                send(tx, context, thread_id, body)
    if case is None:
        return
    held = case.state == State.HELD
    if held:
        handoff.await_holder(tx, context, case)
    elif on_the_card is not None:
        heard = [message for message in heard[on_the_card:] if _says_something(message)]
    answers = [Quote(words.AUTHORS[said.author], each.text) for each in said.say]
    for body in quoting.copy_of(tx, customer, heard, answers):
        cases.tell_staff(tx, context, case, body)
    if not case.deferred:
        payment_receipts.offer(tx, context, customer, case.thread_id, heard)


def _says_something(message: Received) -> bool:
    """A bare /human or a press adds nothing to the card's reason."""
    after_command = message.value if message.kind == Kind.COMMAND else ""
    return bool(message.text or after_command or message.attachments or message.citations)
