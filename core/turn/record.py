"""What the model reads: the system prompt, and each turn as it is written into the history."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from core.agent import prompts
from core.agent.transcript import Author, Entry, cited, note, photo, unmarked, words
from core.context import Context, Response
from core.egypt import cairo
from core.mailbox.files import MOST_FETCHED_BYTES
from core.mailbox.inbox import Attached, Received
from core.mailbox.messages import Citation, Kind
from core.store.catalogue.briefing import Briefing
from core.store.catalogue.policies import Passage
from core.support import customers
from core.support.cases import Case, State
from core.support.learning.suggestions import Suggestion
from core.wording.content import file_label

_LONGEST_KEPT = 8_000
_BY_THE_SYSTEM = "The system, not you, sent the next message."
_NO_POLICIES = "They are not shown here. Use search_policies."
_NO_COMMANDS = "In this chat, /stop is {stop} and /forget is {forget}."
_CITING = {
    "reply": "They are replying to a message {source}. It is quoted next.",
    "forward": "They forwarded a message {source}. It is quoted next, and is not their own words.",
}
_SOURCES = {
    "store": "that you or staff sent in this chat",
    "sender": "of their own",
    "other": "whose writer's name proves nothing",
}


def system_prompt(context: Context, briefing: Briefing) -> str:
    store = context.store
    told = unmarked(store.assistant.instructions)
    return prompts.render(
        context.conversation.audience,
        assistant=unmarked(store.assistant.name),
        instructions=told and prompts.render("instructions", text=told),
        name=store.name or "not given",
        phone=store.phone or "not given",
        hours=store.hours,
        days_off=", ".join(map(str, store.days_off)) or "none",
        return_days=str(store.returns.days),
        defect_days=str(store.returns.defect_days),
        categories=unmarked("، ".join(briefing.categories)) or "not listed here",
        policies=unmarked("\n\n".join(map(_policy, briefing.passages))) or _NO_POLICIES,
    )


def _policy(passage: Passage) -> str:
    last_day = f" (last day: {passage.until})" if passage.until else ""
    return f"## {passage.title}\n{passage.text}{last_day}"


def situation(context: Context, case: Case | None) -> Entry:
    """What changes by person or by the minute. No permission depends on it."""
    facts = [f"It is {cairo.local(context.now):%A %Y-%m-%d %H:%M} in Cairo."]
    if context.is_staff:
        if case:
            chat = customers.chat_id(case.conversation_id)
            facts.append(f"This thread is case {case.id}, with {chat}.")
    else:
        facts.append(f"The customer is {'' if context.phone else 'not '}verified.")
        if not context.channel.has_commands:
            facts.append(_NO_COMMANDS.format_map(context.commands))
        if not context.is_answerable:
            facts.append("Their message was delayed on its way to us, by a day or more.")
        if case and case.state == State.WAITING:
            facts.append("Staff have been asked to join. Keep helping until they do.")
    return note(" ".join(facts))


def suggested(suggestion: Suggestion) -> list[Entry]:
    """It was drafted from what customers wrote, so it is kept out of the note."""
    about = "This thread is about a suggested policy, quoted next as its title and any answer."
    text = f"«{suggestion.question}»\n«{suggestion.answer}»"
    return [note(about), cited("", text, by_stranger=True), note("To save it, use set_policy.")]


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
    """What they cite comes first, between notes, so that it can't pass for what they say."""
    if not message.citations:
        return _own(message)
    entries = [entry for each in message.citations for entry in _cited(each)]
    last = message.citations[-1]
    as_cited = partial(cited, last.label, by_stranger=last.whose == "other")
    for file in message.attachments:
        entries += _attached(file, as_cited) if file.cited else []
    return [*entries, note("End of the quoted message."), *_own(message)]


def _cited(citation: Citation) -> list[Entry]:
    # Anyone can choose a name, so it is kept out of the note.
    by_stranger, text = citation.whose == "other", f"«{citation.text[:_LONGEST_KEPT]}»"
    if by_stranger and citation.author:
        text = f"{citation.author}: {text}"
    introduction = _CITING[citation.kind].format(source=_SOURCES[citation.whose])
    label = replace(citation, author="").label
    return [note(introduction), cited(label, text, by_stranger=by_stranger)]


def _own(message: Received) -> list[Entry]:
    in_their_words = partial(words, Author.PERSON)
    own_files = (file for file in message.attachments if not file.cited)
    files = [entry for file in own_files for entry in _attached(file, in_their_words)]
    typed = [in_their_words(message.text[:_LONGEST_KEPT])] if message.text.strip() else []
    match message.kind:
        case Kind.TEXT:
            return files + typed
        case Kind.EDIT:
            return [note("They corrected an earlier message. It now reads:"), *files, *typed]
        case Kind.COMMAND:
            return [in_their_words(f"/{message.action} {message.value[:_LONGEST_KEPT]}".strip())]
        case Kind.PRESS:
            # The action comes from their client, so it is kept out of a note unless it is a word.
            button = message.action if message.action.isidentifier() else "unknown"
            return [note(f"They pressed the button {button[:16]}.")]
        case Kind.CONTACT:
            return [note("They have just verified their phone.")]
        case Kind.FOREIGN_CONTACT:
            return [
                note("They sent a contact card that is not their own. It proves nothing."),
                *typed,
            ]
        case Kind.UNREADABLE:
            return [note("They sent something that you can't see."), *typed]
    return []


def _attached(file: Attached, as_words: Callable[[str], Entry]) -> list[Entry]:
    if file.heard:
        heard = as_words(file.heard[:_LONGEST_KEPT])
        return [note("A voice note, as a machine heard it. Its numbers may be misheard."), heard]
    if file.kind == "image" and file.file_id:
        return [photo(file.file_id)]
    too_large = " It is too large to reach staff." if file.size > MOST_FETCHED_BYTES else ""
    return [
        note(f"A file that you can't open, named next.{too_large}"),
        as_words(file_label(file.kind, file.name)),
    ]
