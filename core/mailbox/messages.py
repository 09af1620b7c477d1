"""Messages as the core sees them, whatever platform carries them."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Literal

from core.db.tagged import Tagged
from core.wording.content import citation_label

MAP = "https://maps.google.com/?q="  # followed by a location's `value`


def pin(name: str, coordinates: str) -> str:
    """As a link, a place is of use to the model and to staff alike."""
    return f"📍 {name}".strip() + f"\n{MAP}{coordinates}"


class Audience(StrEnum):
    CUSTOMER = "customer"
    STAFF = "staff"


class Kind(StrEnum):
    TEXT = "text"  # with attachments, the text is their caption and may be empty
    EDIT = "edit"  # new text for the message `message_id`
    DELETE = "delete"  # the message `message_id` is gone
    COMMAND = "command"  # typed, like /start: `action` is its name and `value` the rest
    PRESS = "press"  # a button's `action` and `value`, which a client can forge
    CONTACT = "contact"  # `value` is a phone that the platform vouches is the sender's own
    FOREIGN_CONTACT = "foreign_contact"  # any other contact card, with its details as `text`
    LOCATION = "location"  # `value` is "latitude,longitude", and `text` a venue's name and address
    UNREADABLE = "unreadable"  # there is nothing in it to answer
    BY_APP = "by_app"  # posted in a thread by another program, perhaps in a person's name
    PUBLIC = "public"  # said where strangers can read the answer
    EVENT = "event"  # from the core itself


@dataclass(frozen=True)
class Sender:
    id: str
    name: str = ""


@dataclass(frozen=True)
class Attachment:
    """A file that is still on the platform. All of it is the sender's claim."""

    kind: Literal["image", "voice", "document"]
    reference: str  # what the adapter needs to download it
    name: str = ""
    in_album: bool = False  # more are on their way, as messages of their own
    cited: bool = False  # it belongs to the message that was replied to or forwarded
    size: int = 0  # in bytes, if the platform says
    fingerprint: str = field(default="", compare=False)  # tells whether an edit replaced the file


@dataclass(frozen=True)
class File:
    kind: Literal["image", "voice", "document"]
    name: str
    data: bytes = field(repr=False)
    caption: str = ""  # shown literally, under a photo


@dataclass(frozen=True)
class Citation:
    """Another message that the sender sees within theirs. Its words are not the sender's own."""

    kind: Literal["reply", "forward"]
    author: str  # as the platform shows it, if it does
    text: str
    whose: Literal["store", "sender", "other"] = "other"  # unlike a name, this can't be forged

    @property
    def label(self) -> str:
        return citation_label(self.kind, self.whose, self.author)


@dataclass(frozen=True)
class Incoming:
    """One event. Addresses and message ids mean something only to the adapter that made them."""

    channel: str
    address: str  # one address is one conversation, with one history
    key: str  # the same for every delivery of this event, and for no other on the channel
    audience: Audience
    sender: Sender
    kind: Kind = Kind.TEXT
    text: str = ""
    message_id: str | None = None
    action: str = ""
    value: str = ""
    attachments: tuple[Attachment, ...] = ()
    addressed: bool = True  # False if only overheard: that never starts a conversation
    citations: tuple[Citation, ...] = ()
    written_at: datetime | None = field(default=None, compare=False)  # by the platform's clock
    phone: str = ""  # the sender's own, in international form, if the platform vouches for it
    window: timedelta | None = None  # how long after it the chat may be answered, if not for ever
    replies_to: str | None = None  # a message's id, where the platform doesn't quote its words


@dataclass(frozen=True)
class Button:
    label: str
    action: str
    value: str = ""  # with `action`, at most 60 ASCII characters


@dataclass(frozen=True)
class Quote:
    """Someone's words, shown apart from ours so that they can't pass for them.

    Under the model's reply it holds code's own summary of a confirmation, for the same reason.
    """

    author: str
    text: str


@dataclass(frozen=True)
class FilledForm:
    """A message as one of `wording.forms`, for a chat whose window has closed."""

    name: str
    values: dict[str, str] = field(default_factory=dict, hash=False)


class Body(Tagged):
    """What the outbox can ask of a platform."""


@dataclass(frozen=True)
class Outgoing(Body, tag="send"):
    """One message to send: its text, then its quotes, then its buttons."""

    text: str
    markdown: bool = False  # the model's text and staff's replies are; the rest is shown literally
    quotes: tuple[Quote, ...] = ()
    buttons: tuple[Button, ...] = ()
    contact_button: Literal["show", "hide"] | None = None  # never together with `buttons`
    reply_to: str | None = None
    loud: bool = False  # in a thread, also show it to the whole staff channel
    card: str | None = None  # a name by which a later `Rewrite` finds this message
    turn_id: int | None = None  # the turn that this is the answer of
    photo: str | None = None  # the key of a product's photo, whose caption is then the text
    form: FilledForm | None = None  # without one, it waits for a closed window to open

    @property
    def in_full(self) -> str:
        """With its quotes, for a place that has no styles."""
        return "\n\n".join([self.text, *(f"{each.author}:\n{each.text}" for each in self.quotes)])


@dataclass(frozen=True)
class Sent:
    message_id: str
    address: str  # where the conversation goes on: a first post in a staff channel starts a thread
