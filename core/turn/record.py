"""What the model reads: the system prompt, and each turn as it is written into the history."""

from collections.abc import Sequence

from core.agent import prompts
from core.agent.transcript import Author, Entry, note, photo, words
from core.context import Context, Response
from core.egypt import cairo
from core.mailbox.inbox import Attached, Received
from core.mailbox.messages import Kind
from core.support import customers
from core.support.cases import Case, State

_LONGEST_KEPT = 8_000
_BY_THE_SYSTEM = "The system, not you, sent the next message."


def system_prompt(context: Context) -> str:
    store = context.store
    return prompts.render(
        context.conversation.audience,
        name=store.name or "not given",
        phone=store.phone or "not given",
        hours=store.hours,
        days_off=", ".join(map(str, store.days_off)) or "none",
        return_days=str(store.returns.days),
        defect_days=str(store.returns.defect_days),
    )


def situation(context: Context, case: Case | None) -> Entry:
    """What changes by person or by the minute. No permission depends on it."""
    facts = [f"It is {cairo.local(context.now):%A %Y-%m-%d %H:%M} in Cairo."]
    if context.is_staff:
        if case:
            chat = customers.chat_id(case.conversation_id)
            facts.append(f"This thread is case {case.id}, with {chat}.")
    else:
        facts.append(f"The customer is {'' if context.phone else 'not '}verified.")
        if case and case.state == State.WAITING:
            facts.append("Staff have been asked to join. Keep helping until they do.")
    return note(" ".join(facts))


def heard(messages: Sequence[Received]) -> list[Entry]:
    return [entry for message in messages for entry in _heard(message)]


def ending(unrecorded: Sequence[Received], response: Response) -> list[Entry]:
    """History holds what was sent. A message that was ignored leaves no trace in it."""
    if response.outcome == "ignored":
        return []
    entries = heard(unrecorded)
    texts = [message.text for message in response.say]
    if response.model_blocks:  # thinking is only ever sent back within its own turn
        entries.append(Entry(Author.MODEL, list(response.model_blocks)).without_thinking())
        del texts[0]
    by_code = _BY_THE_SYSTEM if texts and response.author == Author.CODE else ""
    if remark := f"{response.note} {by_code}".strip():
        entries.append(note(remark))
    return entries + [words(response.author, text) for text in texts]


def _heard(message: Received) -> list[Entry]:
    text = message.text[:_LONGEST_KEPT]
    typed = [words(Author.PERSON, text)] if text.strip() else []
    match message.kind:
        case Kind.TEXT:
            return [entry for each in message.attachments for entry in _attached(each)] + typed
        case Kind.EDIT:
            return [note("They corrected an earlier message. It now reads:"), *typed]
        case Kind.COMMAND:
            return [words(Author.PERSON, f"/{message.action}")]
        case Kind.PRESS:
            # The action comes from their client, so it is kept out of a note unless it is a word.
            button = message.action if message.action.isidentifier() else "unknown"
            return [note(f"They pressed the button {button[:16]}.")]
        case Kind.CONTACT:
            return [note("They have just verified their phone.")]
        case Kind.FOREIGN_CONTACT:
            return [note("They sent a contact card that is not their own. It proves nothing.")]
        case Kind.UNREADABLE:
            return [note("They sent something that you can't see."), *typed]
    return []


def _attached(attached: Attached) -> list[Entry]:
    if attached.heard:
        heard = words(Author.PERSON, attached.heard[:_LONGEST_KEPT])
        return [note("A voice note, as a machine heard it. Its numbers may be misheard."), heard]
    if attached.kind == "image" and attached.file_id:
        return [photo(attached.file_id)]
    return [note(f"They sent a file ({attached.kind}) that you can't open.")]
