"""What the core needs from a chat platform, and what it offers one."""

from collections.abc import Awaitable, Callable, Sequence
from typing import Protocol, TypeVar

from core.mailbox.messages import Attachment, File, Incoming, Outgoing, Sender, Sent
from core.mailbox.news import News
from core.mailbox.priority import Priority

# Returns once the event is committed. If it raises, the platform must not be acknowledged.
Accept = Callable[[Incoming | News], Awaitable[None]]

Part = TypeVar("Part")


class SendError(Exception):
    """Its text is logged and stored, so it names the cause and holds no secret or message."""


class TryLater(SendError):
    """Nothing was delivered, and the same request may work later."""

    def __init__(self, cause: str, seconds: float | None = None) -> None:
        super().__init__(cause)
        self.seconds = seconds  # the wait that the platform asked for, if it did


class Undeliverable(SendError):
    """Nothing was delivered, and this message never will be."""


class Unreachable(Undeliverable):
    """Nor will any other to this address, until a person puts it right."""


class WindowClosed(Undeliverable):
    """Only a form can go there, until the customer writes."""


class FormRefused(Undeliverable):
    """Its form can't be used, or can't hold these values. The same words may go once she writes."""


class OutcomeUnknown(SendError):
    """The request left, and no answer says whether it was delivered."""


class DownloadFailed(Exception):
    """Its text is logged, like a `SendError`'s."""


class TooLarge(DownloadFailed):
    pass


class Channel(Protocol[Part]):
    """A chat platform. A subclass needs only `name`, `split` and `send`.

    What sends or changes a message fails with a `SendError`, and never retries by itself.
    """

    name: str
    title: str = ""  # as people call it, in Arabic
    has_commands: bool = True  # and so a /start, which every customer begins with
    can_rewrite: bool = True  # or old buttons stay, and look as if they still worked
    # If it sends statuses: how long to wait for one before repeating a send that is in doubt.
    status_seconds: float | None = None
    writes_first: bool = False  # a phone is an address, and the owner has her buyers' consent
    people_per_day: int | None = None  # how many may be sent a form in any 24 hours

    def split(self, message: Outgoing) -> Sequence[Part]:
        """The parts that fit the platform, at least one, and the same ones every time."""

    async def send(self, address: str, part: Part) -> Sent:
        """Deliver one part."""

    def join(self, first: Outgoing, second: Outgoing) -> Outgoing | None:
        """The two as one message, where each is billed and they fit in one."""
        return None

    def as_form(self, message: Outgoing) -> Part:
        """The one part that takes `message.form` into a closed window, or `FormRefused`."""
        raise FormRefused("this channel has no forms")

    def tagging(self, tag: str) -> "Channel[Part]":
        """This channel, with the tag on what it sends, to come back in each `Status`."""
        return self

    async def ready(self, address: str, priority: Priority, *, probe: bool) -> None:
        """Wait until the platform's rates allow a request. With `probe`, check that it is up."""
        return

    async def rewrite(self, address: str, message_id: str, message: Outgoing) -> None:
        """Replace the text and buttons of a message of ours that carried buttons."""
        return

    async def mark(self, address: str, message_id: str, *, delivered: bool) -> None:
        """Show on a staff member's message whether it reached the customer."""
        return

    async def unmark(self, address: str, message_id: str, *, delivered: bool = False) -> None:
        """Take off that mark, where a later one wouldn't replace it."""
        return

    async def upload(self, address: str, file: File) -> Sent:
        """Deliver a photo, a recording or a document."""
        raise Undeliverable("this channel takes no files")

    async def delete(self, address: str, message_id: str) -> None:
        """Remove a message or a file of ours. One that is already gone counts as removed."""
        raise Undeliverable("this channel deletes nothing")

    async def download(self, attachment: Attachment, most_bytes: int) -> bytes:
        """Raises `DownloadFailed`, or `TooLarge` without reading more than `most_bytes`."""
        raise DownloadFailed("this channel has no files")

    async def start_link(self, payload: str) -> str | None:
        """A link that opens a chat with the bot, if the platform has one and is up."""
        return None

    async def admit(self, sender: Sender) -> Sender | None:
        """The sender with their name filled in, if they are staff. It may raise `TryLater`.

        Staff see every order, so a channel that doesn't say who they are admits nobody.
        """
        return None

    def is_direct(self, address: str) -> bool:
        """Whether one member of staff alone can read what is sent there."""
        return False

    async def show_working(self, address: str, message_id: str | None) -> None:
        """Show that an answer to this message is coming, until cancelled. Never fails."""
        return
