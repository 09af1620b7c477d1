"""Meta's errors, sorted by their code: a throttle is HTTP 400, and some lasting faults are 500."""

from http import HTTPStatus

from core.mailbox.channel import (
    FormRefused,
    OutcomeUnknown,
    SendError,
    TryLater,
    Undeliverable,
    WindowClosed,
)
from core.mailbox.news import Fate, Fault
from core.wording.importing import Text

PAIR_RATE = 131056

_PASSING = {2, 4, 80007, 130429, 131016, 131057, 133004, PAIR_RATE}
_UNKNOWN = {1, 131000}
_WINDOW_CLOSED = 131047
_OF_TEMPLATES = range(132000, 132100)

# What only the owner can put right: its codes, what is wrong and the fix.
_OWNERS = (
    (
        {0, 190},
        Text("Meta rejects the token", "ميتا رافضة توكن واتساب."),
        Text(
            "Make a system user's token that never expires, and set WHATSAPP_TOKEN",
            "اعملوا توكن جديد ملوش تاريخ انتهاء من System users عند ميتا، وحطّوه في خانة "
            "WHATSAPP_TOKEN.",
        ),
    ),
    (
        {3, 10, *range(200, 300), 131005},
        Text("The token lacks a permission", "توكن واتساب ناقصه صلاحية."),
        Text(
            "Give the system user the app and the account, and a token with "
            "whatsapp_business_messaging and whatsapp_business_management",
            "اعملوا توكن جديد فيه whatsapp_business_messaging و whatsapp_business_management، "
            "وحطّوه في خانة WHATSAPP_TOKEN.",
        ),
    ),
    (
        {131042},
        Text("Meta can't charge the account", "ميتا مش عارفة تسحب تمن الرسايل."),
        Text(
            "Add a working payment method in WhatsApp Manager",
            "ضيفوا كارت شغال في Payment methods على WhatsApp Manager.",
        ),
    ),
    (
        {368, 130497, 131031, 131048, 131064},
        Text("Meta has restricted the account", "ميتا حاطّة قيود على حساب واتساب."),
        Text(
            "Read the reason in Business Support Home, and appeal there",
            "السبب مكتوب في Business Support Home عند ميتا، ومن هناك ينفع تطلبوا مراجعة.",
        ),
    ),
    (
        {131045, 133010},
        Text("The number is not registered", "رقم واتساب لسه مش متسجّل عند ميتا."),
        Text(
            "Register it with a six-digit PIN (docs/whatsapp.md)",
            "كمّلوا تسجيل الرقم من صفحة التطبيق عند ميتا، برقم سري من 6 أرقام.",
        ),
    ),
    (
        {131037},
        Text("The number's display name is not approved", "اسم المتجر على واتساب لسه متقبلش."),
        Text(
            "Submit a display name in WhatsApp Manager",
            "اكتبوا اسم المتجر في Phone numbers على WhatsApp Manager، واستنّوا الموافقة.",
        ),
    ),
)
_STOPPED = "🛑 رسايل واتساب مش بتخرج للعملاء.\nالسبب: {why}\nالحل: {fix}"


class CallFailed(Exception):
    """Its text is ours alone, since Meta's can quote a token or a message."""


class NotReached(CallFailed):
    """The request never left."""


class Unanswered(CallFailed):
    pass


class Refused(CallFailed):
    def __init__(self, status: int, code: int | None) -> None:
        super().__init__(f"Meta answered {status}, with the code {code}")
        self.status, self.code = status, code


def sort(failure: CallFailed) -> SendError:
    cause = str(failure)
    if not isinstance(failure, Refused):
        return TryLater(cause) if isinstance(failure, NotReached) else OutcomeUnknown(cause)
    code, status = failure.code, failure.status
    if code in _UNKNOWN or (code is None and status >= HTTPStatus.INTERNAL_SERVER_ERROR):
        return OutcomeUnknown(cause)
    # With no code, it wasn't Meta that answered. And what the owner can fix should be waiting.
    if code is None or code in _PASSING or for_the_owner(code):
        return TryLater(cause)
    if code == _WINDOW_CLOSED:
        return WindowClosed(cause)
    return FormRefused(cause) if code in _OF_TEMPLATES else Undeliverable(cause)


def fate_of(code: int | None) -> Fate:
    """Of a message that failed after it was accepted, so that its outcome is not in doubt."""
    if code == _WINDOW_CLOSED:
        return Fate.WINDOW_CLOSED
    if code in _OF_TEMPLATES:
        return Fate.FORM_REFUSED
    if for_the_owner(code):
        return Fate.STALLED
    return Fate.TRY_LATER if code in _PASSING | _UNKNOWN else Fate.FAILED


def for_the_owner(code: int | None) -> tuple[Text, Text] | None:
    """What is wrong and its fix, if this is for the owner to put right."""
    return next(((why, fix) for codes, why, fix in _OWNERS if code in codes), None)


def fault_of(code: int | None) -> Fault | None:
    if not (owners := for_the_owner(code)):
        return None
    why, fix = owners
    text = _STOPPED.format(why=why.arabic, fix=fix.arabic)
    return Fault(f"WhatsApp: {why.english}", text, daily=True)
