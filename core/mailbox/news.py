"""What a platform tells us that no person wrote. Each is safe to take twice."""

from dataclasses import dataclass
from enum import IntEnum


class Fate(IntEnum):
    """Statuses come in any order, so the highest one that a message has had is the one to hold."""

    SENT = 0
    TRY_LATER = 1
    STALLED = 2  # until the owner puts something right
    WINDOW_CLOSED = 3
    FORM_REFUSED = 4
    FAILED = 5
    DELIVERED = 6

    @property
    def is_failure(self) -> bool:
        return Fate.SENT < self < Fate.DELIVERED


@dataclass(frozen=True)
class Status:
    """What became of a part that the platform had accepted."""

    channel: str
    message_id: str
    tag: str  # the one that `Channel.tagging` was given, if the message is ours
    fate: Fate
    cause: str = ""  # of a failure. It is stored, like a `SendError`'s text.
    billed: bool = False
    phone: str = ""  # its recipient's, if the platform says
    user_id: str = ""


@dataclass(frozen=True)
class Renumbered:
    """Someone has a new phone, and with it a new id. On such a platform her id is her address."""

    channel: str
    old_id: str  # if it is empty, she is known by `old_phone`
    old_phone: str
    new_id: str
    new_phone: str  # empty if it is hidden


@dataclass(frozen=True)
class Fault:
    """Something that the owner must know. Staff hear it once, until it changes."""

    subject: str
    text: str  # empty once it is over
    daily: bool = False  # nothing will say when it is over, so it is news again each day


News = Status | Renumbered | Fault
