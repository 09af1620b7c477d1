"""A confirmation as a message: alone, or under the reply that leads into it."""

from collections.abc import Sequence
from dataclasses import replace

from core.mailbox.messages import Outgoing, Quote
from core.wording import changes as words

_PREFIX = "offer:"
# Only a message's last part can be rewritten after the press, so the two must fit in one part on
# every platform, with room for the heading and for what was chosen.
_LONGEST_TOGETHER = 900


def name(token: str) -> str:
    """How the stored name of each message that shows this confirmation starts."""
    return _PREFIX + token


def token_of(message: Outgoing) -> str | None:
    card = message.card or ""
    return card.split(":")[1] if card.startswith(_PREFIX) else None


def under_reply(reply: Outgoing, following: Sequence[Outgoing], turn_id: int) -> list[Outgoing]:
    """The model's reply takes in the first confirmation that follows it, if it can.

    Code's words go in a quote, which is shown literally and which no Markdown can draw.
    """
    card = next(filter(token_of, following), None)
    if not card or reply.contact_button or len(reply.text + card.text) > _LONGEST_TOGETHER:
        return [reply, *following]
    joined = replace(
        reply,
        quotes=(Quote(words.TO_CONFIRM, card.text),),
        buttons=card.buttons,
        card=f"{card.card}:{turn_id}",  # a copy under another reply is rewritten apart
    )
    return [joined, *(message for message in following if message is not card)]


def closed(shown: Outgoing, text: str, label: str) -> Outgoing:
    """The same message without its buttons, saying what became of them."""
    ended = f"{text}\n\n({label})"
    if shown.markdown:  # it is under a reply
        return replace(shown, quotes=(Quote(words.TO_CONFIRM, ended),), buttons=())
    return Outgoing(ended, card=shown.card)
