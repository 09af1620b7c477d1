"""The bot's own set-up, for staff on a host with no shell."""

from datetime import date
from typing import Annotated

from pydantic import Field, ValidationError

from core.agent.toolbox import ToolError, WithEffect
from core.context import Context
from core.egypt.arabic import western_digits
from core.egypt.money import as_number, rounded
from core.mailbox.messages import Outgoing
from core.store.profile import Profile, Weekday
from core.store.updates import given
from core.support.steering.store_details import SetDetails
from core.tools.arguments import Line, Pounds
from core.tools.changes import AWAITS_A_PRESS
from core.tools.edits import POLICIES_TOO

_SHORTEST_PHONE = 5  # a hotline
_NO_WAY_TO_PAY = (
    " There are no payment_instructions, so buyers will hear only that staff will say how to pay."
    " Say so, and ask for them."
)
_Days = Annotated[int, Field(ge=1, le=3650)]


async def check_setup(context: Context) -> WithEffect:
    """Check the bot's own set-up for real: database, model, chat platforms and store data. Call
    it when staff ask whether the bot is working, or why something isn't. It returns one line for
    each finding, and a system message after your reply shows them all to staff, with the fixes."""
    report = await context.services.diagnose()
    result = {
        "findings": report.english.splitlines(),
        "next": "A message after yours lists these in Arabic. Give only the gist, in one line.",
    }
    return WithEffect(result, lambda *_: [Outgoing(report.arabic)])


async def set_store_details(
    context: Context,
    name: Annotated[Line, "As customers know it."] = "",
    phone: Annotated[Line, "The number that customers are given."] = "",
    hours: Annotated[Line, "When staff answer, in Cairo time, such as 10:00-22:00."] = "",
    days_off: Annotated[
        list[Weekday | date] | None, Field(max_length=50), "All of them, in place of the old ones."
    ] = None,
    return_days: Annotated[_Days | None, "How long after delivery a return may be asked."] = None,
    defect_days: Annotated[_Days | None, "The same, for a defective product."] = None,
    return_instructions: Annotated[
        Annotated[str, Field(max_length=1_000)] | None,
        "What a customer is told once her return is approved. Empty removes it.",
    ] = None,
    exchange_fee: Annotated[Pounds | None, "What a customer pays to ship an exchange."] = None,
    first_exchange_free: Annotated[bool | None, "True waives it once for each order."] = None,
    staff_approve_every_change: Annotated[
        bool | None, "False lets a customer cancel or change an unpaid, unsent order herself."
    ] = None,
    quiet_hours: Annotated[
        Line, "When notices about orders wait, such as 22:00-09:00, or the word never."
    ] = "",
    selling_enabled: Annotated[bool | None, "Whether customers may order in the chat."] = None,
    deposit: Annotated[Pounds | None, "Asked for before shipping. 0 ends it."] = None,
    deposit_from: Annotated[Pounds | None, "The order's total from which it is asked."] = None,
    payment_instructions: Annotated[
        Annotated[str, Field(max_length=1_000)] | None, "How to pay a deposit, in their words."
    ] = None,
    most_open_orders: Annotated[int | None, "Chat orders that one customer may have open."] = None,
    staff_approve_above: Annotated[Pounds | None, "A larger chat order goes to staff."] = None,
    learn_from_staff: Annotated[bool | None, "Whether you suggest answers to keep."] = None,
    morning_digest: Annotated[bool | None, "Whether a digest is posted each morning."] = None,
) -> WithEffect:
    """Offer to set the store's name, phone, working hours, days off, quiet hours, terms of returns
    and exchanges, deposit and other rules of selling, or to switch staff's approval of every
    change, your suggestions or the digest on or off. Call it when staff give one, with only what
    they gave. It changes nothing itself: an approver is shown the old and new values with two
    buttons, and anyone else gets an error."""
    if not context.is_approver:
        raise ToolError("Only an approver may change the store's details. Nothing was offered.")
    if phone and sum(map(str.isdecimal, phone)) < _SHORTEST_PHONE:
        raise ToolError("That is not a phone number. Ask for it again.")
    returns = given(
        days=return_days,
        defect_days=defect_days,
        instructions=return_instructions,
        exchange_fee=None if exchange_fee is None else as_number(exchange_fee),
        first_exchange_free=first_exchange_free,
    )
    amounts = given(
        deposit=deposit, deposit_from=deposit_from, staff_approve_above=staff_approve_above
    )
    selling = given(
        enabled=selling_enabled,
        payment_instructions=payment_instructions,
        most_open_orders=most_open_orders,
        **{key: str(rounded(value)) for key, value in amounts.items()},
    )
    changes = given(
        name=name or None,
        phone=western_digits(phone) or None,
        hours=western_digits(hours) or None,
        quiet_hours="" if quiet_hours == "never" else western_digits(quiet_hours) or None,
        days_off=None if days_off is None else list(map(str, days_off)),
        staff_approve_every_change=staff_approve_every_change,
        learn_from_staff=learn_from_staff,
        morning_digest=morning_digest,
        returns=returns or None,
        selling=selling or None,
    )
    if not changes:
        raise ToolError("Give at least one detail.")
    try:
        Profile.model_validate(changes)
    except ValidationError as error:
        raise ToolError(error.errors()[0]["msg"]) from None
    advice, before = AWAITS_A_PRESS, context.store.selling
    if hours or returns or (selling and before.deposit):
        advice += POLICIES_TOO
    if deposit and not selling.get("payment_instructions", before.payment_instructions).strip():
        advice += _NO_WAY_TO_PAY
    return WithEffect({"next": advice}, SetDetails(changes).propose)
