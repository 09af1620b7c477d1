"""Staff's switches: muting a customer and pausing the model. Each takes a press."""

from typing import Any

from sqlalchemy import Connection

from core import budget, confirmations
from core.context import Context, Response, reply
from core.mailbox import conversations
from core.mailbox.conversations import Conversation
from core.mailbox.messages import Outgoing
from core.support import customers, support_channel
from core.wording import controls as words


def propose_mute(
    tx: Connection, context: Context, customer: Conversation, muted: bool
) -> list[Outgoing]:
    chat = customers.chat_id(customer.id)
    proposal = {"action": "mute", "account": customer.account_id, "chat": chat, "muted": muted}
    return confirmations.make(
        tx, context, f"mute:{chat}", words.MUTE[muted].format(chat=chat), proposal
    )


def mute(tx: Connection, context: Context, proposal: Any) -> Response:
    conversations.set_switches(tx, proposal["account"], muted=proposal["muted"])
    done = words.MUTED[proposal["muted"]]
    return _announce(tx, context, done.format(chat=proposal["chat"], name=context.sender.name))


def propose_pause(tx: Connection, context: Context, paused: bool) -> list[Outgoing]:
    proposal = {"action": "pause", "paused": paused}
    return confirmations.make(tx, context, "pause", words.PAUSE[paused], proposal)


def pause(tx: Connection, context: Context, proposal: Any) -> Response:
    budget.pause(tx, paused=proposal["paused"])
    return _announce(tx, context, words.PAUSED[proposal["paused"]].format(name=context.sender.name))


def _announce(tx: Connection, context: Context, text: str) -> Response:
    support_channel.alert(tx, context.desk, text, context.now)
    return reply(text)
