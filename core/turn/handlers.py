"""The commands, buttons and events that plain code settles, with no model."""

from functools import partial

from sqlalchemy import Connection

from core import confirmations, reminders
from core.context import Context, Handler, Response, reply
from core.mailbox import conversations
from core.mailbox.inbox import Received
from core.mailbox.messages import Audience, Outgoing
from core.orders import approvals, cash_orders, links, order_changes, order_notices
from core.privacy import erasure
from core.support import case_thread, handoff, notices, policy_edits, ratings, switches
from core.turn import imports
from core.turn.limited import MENU
from core.wording import customer, limited, staff


def saying(text: str) -> Handler:
    return lambda *_: reply(text)


def welcome(tx: Connection, context: Context, start: Received) -> Response:
    store = context.store.name or customer.THE_STORE
    text = customer.WELCOME.format(store=store, days=context.desk.retention_days)
    conversations.set_switches(tx, context.conversation.account_id, stopped_news=False)
    if start.value == cash_orders.INVITED:
        return Response([Outgoing(text), *cash_orders.welcome_invited(tx, context)])
    return Response([Outgoing(text, buttons=MENU)])


def show_help(tx: Connection, context: Context, _: Received) -> Response:
    if context.is_staff:
        return reply(staff.HELP)
    return Response([Outgoing(customer.HELP, buttons=MENU)])


def show_confirmations_again(tx: Connection, context: Context, _: Received) -> Response:
    return Response(confirmations.show_again(tx, context))


# What a confirmed confirmation does, by its proposal's action.
_PROPOSALS: dict[str, confirmations.CarryOut] = {
    "change_order": order_changes.confirm,
    "link_order": links.confirm,
    "set_policy": policy_edits.confirm,
    "import": imports.confirm,
    "mute": switches.mute,
    "pause": switches.pause,
    "forget": erasure.confirm,
}
answer_confirmation: Handler = partial(confirmations.press, actions=_PROPOSALS)

COMMANDS: dict[Audience, dict[str, Handler]] = {
    Audience.CUSTOMER: {
        "start": welcome,
        "stop": order_notices.stop,
        "human": handoff.ask_for_person,
    },
    Audience.STAFF: {},
}

PRESSES: dict[Audience, dict[str, Handler]] = {
    Audience.CUSTOMER: {
        "shipping": saying(limited.WHICH_PLACE),
        "human": handoff.ask_for_person,
        "good": ratings.rate,
        "bad": ratings.rate,
        "keep_order": cash_orders.answer,
        "move_order": cash_orders.answer,
        "drop_order": cash_orders.answer,
    },
    Audience.STAFF: {
        "take_over": case_thread.take_over,
        "give_back": case_thread.let_go,
        "close": case_thread.let_go,
        "approve": approvals.decide,
        "decline": approvals.decide,
    },
}

# These names are stored in the inbox, so one that was released must stay.
EVENTS: dict[str, Handler] = {
    "notice": notices.deliver,
    "order_news": order_notices.tell,
    "rating": ratings.ask,
    "reminder": reminders.fire,
    "relay": handoff.pass_on,
    "relay_file": case_thread.pass_on_file,
    "relay_sent": handoff.report_delivery,
    "unanswered": handoff.resume_if_unanswered,
    "handoff_over": handoff.end,
    "case_posted": case_thread.posted,
    "case_waiting": case_thread.nudge,
    "approval_posted": approvals.posted,
    "approval_waiting": approvals.nudge,
}
