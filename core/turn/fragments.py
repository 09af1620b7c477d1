"""People write in pieces. This tells which pieces one reply can cover."""

from itertools import takewhile

from core.mailbox.allowance import Excess
from core.mailbox.inbox import Received
from core.mailbox.messages import Kind

LONGEST_MESSAGE = 8_000


def is_question(message: Received) -> bool:
    """Whether it is for the agent, as far as the message itself can tell."""
    return (
        message.kind in (Kind.TEXT, Kind.EDIT, Kind.FOREIGN_CONTACT)
        and bool(message.text.strip() or message.attachments or message.citations)
        and len(message.text) <= LONGEST_MESSAGE
        and message.excess not in (Excess.MINUTE, Excess.LAST)
    )


def has_documents(message: Received) -> bool:
    return any(attached.kind == "document" for attached in message.attachments)


def of(
    first: Received, waiting: list[Received], *, under_a_card: bool, is_staff: bool
) -> list[Received]:
    """The run at the head of `waiting` that belongs with `first`."""

    def belongs(message: Received) -> bool:
        return (
            is_question(message)
            and message.sender.id == first.sender.id
            and (message.addressed or not under_a_card)  # or it is for the customer
            and (has_documents(message) == has_documents(first) or not is_staff)  # sheets to load
        )

    return list(takewhile(belongs, waiting))
