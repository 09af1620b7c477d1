"""Staff's switches: muting a customer and pausing the model. Each takes a press."""

from dataclasses import dataclass

from sqlalchemy import Connection

from core import budget, confirmations
from core.confirmations import Proposal
from core.context import Context, Response, reply
from core.mailbox import customers
from core.mailbox.messages import Outgoing
from core.support import support_channel
from core.wording import controls as words


@dataclass(frozen=True)
class Mute(Proposal, tag="mute"):
    account: int | None
    chat: str
    muted: bool

    def propose(self, tx: Connection, context: Context) -> list[Outgoing]:
        question = words.MUTE[self.muted].format(chat=self.chat)
        return confirmations.draft(tx, context, f"mute:{self.chat}", question, self)

    def carry_out(self, tx: Connection, context: Context) -> Response:
        customers.set_switches(tx, self.account, muted=self.muted)
        done = words.MUTED[self.muted].format(chat=self.chat, name=context.sender.name)
        return _announce(tx, context, done)


@dataclass(frozen=True)
class Pause(Proposal, tag="pause"):
    paused: bool

    def propose(self, tx: Connection, context: Context) -> list[Outgoing]:
        return confirmations.draft(tx, context, "pause", words.PAUSE[self.paused], self)

    def carry_out(self, tx: Connection, context: Context) -> Response:
        budget.pause(tx, paused=self.paused)
        return _announce(tx, context, words.PAUSED[self.paused].format(name=context.sender.name))


def _announce(tx: Connection, context: Context, text: str) -> Response:
    support_channel.alert(tx, context.desk, text, context.now)
    return reply(text)
