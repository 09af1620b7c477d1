"""Copying a customer's conversation to its case's thread."""

from collections.abc import Sequence
from dataclasses import replace

from sqlalchemy import Connection

from core.context import Context, Response
from core.mailbox import outbox
from core.mailbox.inbox import Attached, Received
from core.mailbox.messages import Kind, Outgoing, Quote
from core.mailbox.outbox import Upload
from core.support import cases, handoff, support_channel
from core.support.cases import Case, State
from core.wording import cases as words


def keep_staff_informed(
    tx: Connection,
    context: Context,
    case: Case | None,
    heard: Sequence[Received],
    said: Response,
    *,
    is_new: bool,
    has_request: bool,
) -> None:
    """`case` is as the turn leaves it. One that `is_new` has the question on its card."""
    if context.is_staff or heard[0].kind == Kind.EVENT:
        return
    if heard[0].kind == Kind.PRESS and (case or has_request):
        heard = [replace(heard[0], text=outbox.label_of(tx, context.conversation.id, heard[0]))]
    file_ids = [each.file_id for message in heard for each in message.attachments if each.file_id]
    has_files = any(message.attachments for message in heard)
    if has_request:
        theirs = tuple(Quote(words.AUTHORS["person"], _shown(each)) for each in heard)
        for thread_id in support_channel.listening_requests(tx, context, to_files=has_files):
            outbox.add(tx, thread_id, Outgoing(words.COPY, quotes=theirs), context.now)
            _upload(tx, context, thread_id, file_ids)
    if case is None:
        return
    held = case.state == State.HELD
    if held:
        handoff.await_holder(tx, context, case)
    on_the_card = is_new and not held
    quotes = [Quote(words.AUTHORS["person"], _shown(each)) for each in heard if not on_the_card]
    quotes += [Quote(words.AUTHORS[said.author], each.text) for each in said.say]
    if quotes:
        cases.tell_staff(tx, context, case, Outgoing(words.COPY, quotes=tuple(quotes)))
    if not on_the_card:
        _upload(tx, context, case.thread_id, file_ids)


def _upload(tx: Connection, context: Context, thread_id: int, file_ids: Sequence[int]) -> None:
    for file_id in file_ids:
        outbox.add(tx, thread_id, Upload(file_id), context.now)


def _shown(message: Received) -> str:
    match message.kind:
        case Kind.TEXT if message.text.strip() or message.attachments:
            return "\n".join([*map(_label, message.attachments), message.text]).strip()
        case Kind.EDIT:
            return f"{words.EDITED} {message.text}"
        case Kind.COMMAND:
            return f"/{message.action} {message.value}".strip()
        case Kind.PRESS:
            return words.PRESSED.format(label=message.text) if message.text else words.PRESSED_OLD
        case Kind.CONTACT:
            return words.SHARED_PHONE.format(phone=message.value)
        case Kind.FOREIGN_CONTACT:
            return words.SHARED_CONTACT
    return f"{words.UNREADABLE} {message.text}".strip()


def _label(attached: Attached) -> str:
    label = words.ATTACHED[attached.kind] if attached.file_id else words.UNREADABLE
    return f"{label} {attached.heard}".strip()
