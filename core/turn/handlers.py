"""The commands, buttons and events that plain code settles, with no model."""

from collections.abc import Callable
from typing import Any

from sqlalchemy import Connection

from core import confirmations, reminders
from core.context import Context, Handler, Response, reply
from core.mailbox import customers
from core.mailbox.first_contact import WroteFirst
from core.mailbox.inbox import Event, Received
from core.mailbox.messages import Audience, Outgoing
from core.mailbox.outbox import CutOff
from core.mailbox.window import Knocked
from core.orders import (
    approval_thread,
    approvals,
    cash_asking,
    cash_orders,
    edit_batch,
    mailings,
    order_notices,
    telling,
    to_do,
    write_back,
)
from core.orders.selling import back_in_stock, large_orders, live_sale, placing
from core.privacy import erasure
from core.report import digest
from core.store.catalogue.waits import BackInStock
from core.store.changes import LiveChange
from core.store.sales import LiveSale
from core.store.sync.notices import OrderMoved
from core.support import (
    budget_alert,
    case_thread,
    cases,
    delivery,
    flood,
    handoff,
    imports,
    ratings,
    relays,
    store_statuses,
    workbooks,
)
from core.support.learning import suggestion_thread
from core.turn.limited import MENU
from core.wording import customer, limited, staff
from core.wording.time import in_days


def welcome(tx: Connection, context: Context, start: Received) -> Response:
    store = context.store.name or customer.THE_STORE
    days, bot = in_days(context.desk.retention_days), context.store.assistant.name
    text = customer.WELCOME.format(store=store, days=days, bot=bot, **context.commands)
    customers.set_switches(tx, context.conversation.account_id, stopped_news=False)
    if start.value == cash_orders.INVITED:
        return Response([Outgoing(text), *cash_orders.welcome_invited(tx, context)])
    return Response([Outgoing(text, buttons=MENU)])


def show_help(tx: Connection, context: Context, _: Received) -> Response:
    if context.is_staff:
        return reply(staff.HELP)
    return Response([Outgoing(customer.HELP.format_map(context.commands), buttons=MENU)])


def show_confirmations_again(tx: Connection, context: Context, _: Received) -> Response:
    return Response(confirmations.show_again(tx, context))


def abandon_card(tx: Connection, context: Context, _: CutOff) -> Response:
    case_thread.abandon(tx, context)
    approval_thread.abandon(tx, context)
    return Response()


COMMANDS: dict[Audience, dict[str, Handler]] = {
    Audience.CUSTOMER: {
        "start": welcome,
        "human": handoff.ask_for_person,
    },
    Audience.STAFF: {},
}

# Buttons that were sent stay in people's chats, so an action that was released must stay.
PRESSES: dict[Audience, dict[str, Response | Handler]] = {
    Audience.CUSTOMER: {
        "shipping": reply(limited.WHICH_PLACE),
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
        "reopen": case_thread.take_over,
        "next_cards": flood.show_next,
        "approve": large_orders.decide,
        "decline": large_orders.decide,
        "record_payment": edit_batch.record_payment,
        "done": to_do.close,
        "call_off": to_do.close,
        **dict.fromkeys(store_statuses.ACTIONS, store_statuses.answer),
        **dict.fromkeys(budget_alert.ACTIONS, budget_alert.mute),
        **dict.fromkeys(suggestion_thread.ACTIONS, suggestion_thread.decide),
        "read_chat": digest.read_chat,
        "send_reply": approval_thread.send_reply,
        "give_reason": approval_thread.send_reply,
    },
}
STALE_BUTTON = reply(customer.STALE_BUTTON)

_EVENTS: dict[type[Event], Callable[[Connection, Context, Any], Response]] = {
    OrderMoved: order_notices.tell,
    telling.NoticeSent: telling.try_elsewhere,
    cash_asking.QuestionSent: cash_asking.note_sent,
    WroteFirst: cash_asking.recall,
    BackInStock: back_in_stock.tell,
    ratings.RatingDue: ratings.ask,
    reminders.ReminderDue: reminders.fire,
    handoff.NewsFromStaff: handoff.tell_news,
    relays.Relay: delivery.pass_on,
    relays.RelayFile: delivery.pass_on_file,
    relays.RelaySent: delivery.report_delivery,
    relays.ReplyEdited: delivery.correct,
    relays.CorrectionSent: delivery.report_delivery,
    relays.ReplyDeleted: delivery.withdraw,
    relays.RelayWithdrawn: delivery.report_withdrawal,
    Knocked: delivery.report_knock,
    handoff.PatienceOver: handoff.resume_if_unanswered,
    handoff.HandoffOver: handoff.end,
    cases.CasePosted: case_thread.posted,
    cases.CaseWaiting: case_thread.nudge,
    flood.FloodTick: flood.tick,
    approvals.ApprovalPosted: approval_thread.posted,
    approvals.ApprovalWaiting: approval_thread.nudge,
    large_orders.SaleApproved: placing.place_approved,
    mailings.MailingDue: mailings.deliver,
    mailings.MailingSent: mailings.note_sent,
    mailings.MailingOver: mailings.report,
    workbooks.WorkbookSent: workbooks.report_failure,
    CutOff: abandon_card,
}

# Each follows a press, so somebody is waiting to hear what came of it.
AWAITED_EVENTS = {
    each.tag
    for each in (
        imports.ReadFiles,
        imports.LoadFiles,
        LiveChange,
        LiveSale,
        large_orders.SaleApproved,
        cash_orders.KeepOrder,
        erasure.EraseNow,
        workbooks.SendWorkbook,
    )
}


async def on_event(context: Context, event: Event) -> Handler:
    """Does the part that waits on the network, if there is one, and returns the rest."""
    match event:
        case imports.ReadFiles():
            return await imports.preview_again(context, event)
        case imports.LoadFiles():
            return await imports.load(context, event)
        case workbooks.SendWorkbook():
            return await workbooks.make(context, event)
        case LiveChange():
            return await write_back.change_order(context, event)
        case LiveSale():
            return await live_sale.place(context, event)
        case cash_orders.KeepOrder():
            return await cash_orders.note_in_store(context, event)
    return lambda tx, *_: _EVENTS[type(event)](tx, context, event)
