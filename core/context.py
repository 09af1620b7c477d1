"""Who is asking, where and when: all that a tool or plain code needs to act in a turn."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection

from core import Json
from core.agent.transcript import Author
from core.db.database import Database
from core.egypt.cairo import Clock
from core.mailbox.conversations import Conversation
from core.mailbox.inbox import Event, Received
from core.mailbox.messages import Outgoing, Sender
from core.store.orders import Viewer
from core.store.profile import Profile
from core.wording.customer import call_us


@dataclass(frozen=True)
class Desk:
    """Where staff work, and the owner's limits."""

    platform: str  # the name of staff's `Channel`
    support_channel: str | None  # its address, or None when there are no staff to reach
    approvers: frozenset[str]  # empty means all staff
    daily_budget_usd: float
    retention_days: int


@dataclass(frozen=True)
class Services:
    """What only the program can do for a turn."""

    diagnose: Callable[[], Awaitable[list[str]]]  # one line a finding
    start_link: Callable[[str], Awaitable[str | None]]  # opens the bot with this payload


@dataclass(frozen=True)
class Context:
    """Who is asking comes from here, and never from anything that the model says."""

    conversation: Conversation
    sender: Sender
    turn_id: int
    started_at: datetime
    clock: Clock
    store: Profile
    desk: Desk
    db: Database
    services: Services

    @property
    def phone(self) -> str | None:
        return self.conversation.phone

    @property
    def is_staff(self) -> bool:
        return self.conversation.is_staff

    @property
    def now(self) -> datetime:
        return self.clock()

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
    uploads: Sequence[int] = ()  # files to send after `say`
    receipt: Event | None = None  # to learn whether `say` was delivered


def reply(text: str, note: str = "") -> Response:
    return Response([Outgoing(text)], note)


def ignored(cause: str, *say: Outgoing) -> Response:
    return Response(say, outcome="ignored", cause=cause)


# Runs inside the transaction that settles the message.
Handler = Callable[[Connection, Context, Received], Response]

# Runs inside the transaction that commits a tool's step, and returns what to say at the turn's
# end. It may raise `ToolError`, before it has written anything, to fail the call after all.
Effect = Callable[[Connection, Context], Sequence[Outgoing]]
