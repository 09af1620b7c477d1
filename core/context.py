"""Who is asking, where and when: all that a tool or plain code needs to act in a turn."""

from collections.abc import Awaitable, Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any, Literal

from sqlalchemy import Connection

from core import Json
from core.agent.transcript import Author
from core.db.database import Database
from core.egypt import cairo
from core.egypt.cairo import Clock
from core.mailbox import outbox, window
from core.mailbox.channel import Channel
from core.mailbox.conversations import Conversation
from core.mailbox.inbox import Received
from core.mailbox.leases import Lease
from core.mailbox.messages import Body, FilledForm, Outgoing, Sender
from core.mailbox.outbox import Receipt
from core.mailbox.priority import Priority
from core.store.extras import Extras, for_customers
from core.store.listing import Exporter
from core.store.orders import Viewer
from core.store.profile import Profile
from core.store.sync.live_sync import Sync
from core.store.sync.merge import Importer
from core.wording.commands import IN_PLAIN_WORDS, WITH_A_SLASH
from core.wording.customer import call_us
from core.wording.importing import Text


@dataclass(frozen=True)
class Desk:
    """Where staff work, and the owner's limits."""

    platform: str  # the name of staff's `Channel`
    support_channel: str | None  # its address, or None when there are no staff to reach
    approvers: frozenset[str]  # empty means all staff
    daily_budget_usd: float
    customer_budget_usd: float  # a day, for each account
    retention_days: int
    files_megabytes: int


@dataclass(frozen=True)
class Services:
    """What the program gives to every turn."""

    db: Database
    clock: Clock
    desk: Desk
    import_files: Importer
    sync: Sync | None  # with the live store, if there is one
    diagnose: Callable[[], Awaitable[Text]]  # checks the set-up; its English has a line a finding
    start_link: Callable[[str], Awaitable[str | None]]  # opens the bot with this payload
    export: Exporter
    is_direct: Callable[[Conversation], bool]  # whether one member of staff alone can read it
    fetch_photos: Callable[[Sequence[str]], Awaitable[None]]  # stores these addresses' photos
    channels: Mapping[str, Channel[Any]]


@dataclass(frozen=True)
class Context:
    """Who is asking comes from here, and never from anything that the model says."""

    conversation: Conversation
    sender: Sender
    turn_id: int
    started_at: datetime
    lease: Lease
    store: Profile
    services: Services
    priority: Priority = Priority.URGENT

    @property
    def db(self) -> Database:
        return self.services.db

    @property
    def desk(self) -> Desk:
        return self.services.desk

    @property
    def channel(self) -> Channel[Any]:
        return self.services.channels[self.conversation.channel]

    def title_of(self, channel: str) -> str:
        """One that is no longer connected has only its name."""
        connected = self.services.channels.get(channel)
        return (connected and connected.title) or channel

    @property
    def commands(self) -> Mapping[str, str]:
        """What is typed here for each command, to fill a sentence's `{stop}` or `{human}`."""
        return WITH_A_SLASH if self.channel.has_commands else IN_PLAIN_WORDS

    @property
    def is_answerable(self) -> bool:
        """Whether the chat's window is open, so that any message can go there now."""
        return window.is_open(self.conversation.open_until, self.now)

    @property
    def phone(self) -> str | None:
        return self.conversation.phone

    @property
    def is_staff(self) -> bool:
        return self.conversation.is_staff

    @property
    def now(self) -> datetime:
        return self.services.clock()

    @property
    def today(self) -> date:
        return cairo.local(self.now).date()

    @property
    def viewer(self) -> Viewer:
        conversation = self.conversation
        return Viewer(conversation.is_staff, conversation.phone, conversation.account_id)

    @property
    def person(self) -> str:
        """Names the sender across all their conversations."""
        return f"{self.conversation.channel}:{self.sender.id}"

    @property
    def is_approver(self) -> bool:
        approvers = self.desk.approvers
        return self.is_staff and (not approvers or self.sender.id in approvers)

    def may_see(self, columns: Extras) -> dict[str, str]:
        """Of the owner's other columns, those that are for this person."""
        return dict(columns if self.is_staff else for_customers(columns, self.store.columns))

    def admin_link(self, kind: Literal["order", "product"], live_id: str) -> str:
        """Empty once the live store is no longer connected."""
        sync = self.services.sync
        return sync.store.admin_link(kind, live_id) if sync else ""

    @property
    def call_us(self) -> str:
        return call_us(self.store.phone)


@dataclass(frozen=True)
class Response:
    """How a turn ends."""

    say: Sequence[Outgoing] = ()
    note: str = ""  # what the model should know of it later
    outcome: str = "handled"
    cause: str | None = None
    author: Author = Author.CODE
    model_blocks: Sequence[Json] = ()  # when the first of `say` is the model's, as it came
    grounds: Collection[str] = ()  # the tools that it would have called, but had no need to
    uploads: Sequence[int] = ()  # files to send after `say`
    receipt: Receipt | None = None  # to learn whether `say` was delivered


def send(
    tx: Connection,
    context: Context,
    conversation_id: int,
    body: Body,
    *,
    receipt: Receipt | None = None,
    turn_id: int | None = None,
) -> None:
    """Add to any conversation's outbox, with the priority of this turn."""
    now, priority = context.now, context.priority
    outbox.add(tx, conversation_id, body, now, priority, receipt=receipt, turn_id=turn_id)


def reply(text: str, note: str = "") -> Response:
    return Response([Outgoing(text)], note)


def unprompted(text: str, footer: str = "") -> Outgoing:
    """Something about a request of hers that she isn't waiting in the chat to hear."""
    return Outgoing(f"{text}\n\n{footer}".strip(), form=FilledForm("request_news", {"news": text}))


def ignored(cause: str, line: str = "") -> Response:
    return Response([Outgoing(line)] if line else [], outcome="ignored", cause=cause)


# Decides a turn's response inside the transaction that commits it. It is given the first message.
Handler = Callable[[Connection, Context, Received], Response]
