"""Telling staff that the budget is running out, and who spent it."""

from sqlalchemy import Connection

from core import budget
from core.context import Context, Response, reply, send
from core.mailbox import conversations
from core.mailbox.inbox import Received
from core.mailbox.messages import Button, Outgoing
from core.support import customers, support_channel
from core.support.steering.switches import Mute
from core.wording import controls as words
from core.wording.customer import STALE_BUTTON

_MOST_NAMED = 5
# A platform may want the buttons of one message to differ in their actions.
ACTIONS = tuple(f"mute_{place}" for place in range(_MOST_NAMED))


def raise_if_due(tx: Connection, context: Context, spent_today: int) -> None:
    warning = budget.warning(context.desk, spent_today)
    if not (warning and support_channel.is_first_today(tx, context, warning)):
        return
    top = budget.top_spenders(tx, context, _MOST_NAMED)
    named = [conversations.load(tx, conversation_id) for conversation_id in top]
    lines, buttons = [], []
    for action, customer in zip(ACTIONS, named, strict=False):
        chat, who = customers.chat_id(customer.id), support_channel.introduce(context, customer)
        lines.append(words.SPENDER.format(who=who, chat=chat, dollars=top[customer.id] / 1e6))
        buttons.append(Button(words.MUTE_BUTTON.format(chat=chat), action, chat))
    text = "\n".join([warning, "", words.TOP_SPENDERS, *lines]) if named else warning
    thread_id = support_channel.thread_about(tx, context.desk, named, context.now)
    send(tx, context, thread_id, Outgoing(text, buttons=tuple(buttons)))


def mute(tx: Connection, context: Context, press: Received) -> Response:
    if not (customer := customers.find(tx, press.value)):
        return reply(STALE_BUTTON)
    return Mute(customer.account_id, customers.chat_id(customer.id), True).carry_out(tx, context)
