"""Checking the WhatsApp set-up, for `hader doctor`. It changes nothing."""

import asyncio

from adapters.finding import Finding, try_later
from adapters.whatsapp import errors
from adapters.whatsapp.api import CloudApi
from adapters.whatsapp.errors import CallFailed, Refused
from adapters.whatsapp.settings import WhatsAppSettings
from adapters.whatsapp.templates import NAMES, Standing, Templates
from core import Json
from core.wording.importing import Text

_WHATSAPP = Text("WhatsApp", "واتساب")
_TOKEN = Text("WhatsApp token", "توكن واتساب")
_NUMBER = Text("WhatsApp number", "رقم واتساب")
_SUBSCRIPTION = Text("WhatsApp subscription", "الربط مع واتساب")
_TEMPLATES = Text("WhatsApp templates", "قوالب واتساب")
_WRITING_FIRST = Text("WhatsApp writing first", "تأكيد الأوردرات على واتساب")

_NO_SUCH_THING = 100
_FIX_NETWORK = try_later("Check the network and WHATSAPP_API_URL, then try again")
_FIX_ID = Text(
    "Copy {setting} again from the app's API Setup page, and give the system user the account",
    "انسخوا الكود تاني من صفحة API Setup عند ميتا، وحطّوه في خانة {setting}.",
)
_FIX_NUMBER = Text(
    "Confirm the number by SMS and register it with a six-digit PIN (docs/whatsapp.md)",
    "كمّلوا تسجيل الرقم من صفحة التطبيق عند ميتا: كود الرسالة، وبعده رقم سري من 6 أرقام.",
)
_FIX_HEALTH = Text(
    "Look in WhatsApp Manager for a missing payment method, display name or verification",
    "بصّوا في WhatsApp Manager: غالباً ناقص كارت دفع، أو موافقة على الاسم، أو توثيق النشاط.",
)
_FIX_BY_STARTING = Text(
    "`hader serve` {does} at start. If it has started, read its log",
    "البوت بيعمل ده لوحده أول ما يشتغل، فاعملوا Restart من صفحة الاستضافة.",
)
_FIX_BY_WAITING = Text("Wait: a review takes up to a day", "استنّوا، المراجعة بتاخد يوم بالكتير.")


async def check(settings: WhatsAppSettings, api: CloudApi, templates: Templates) -> list[Finding]:
    try:
        number = await api.number()
    except CallFailed as failure:
        return [_failure(failure, _NUMBER, "WHATSAPP_PHONE_NUMBER_ID")]
    findings = [Finding(_TOKEN, "ok", Text("Meta accepts it", "شغال.")), _number(number)]
    try:
        subscribed, standings = await asyncio.gather(api.is_subscribed(), templates.read())
    except CallFailed as failure:
        return [*findings, _failure(failure, _SUBSCRIPTION, "WHATSAPP_ACCOUNT_ID")]
    findings += [_subscription(subscribed), *_templates(standings)]
    return [*findings, _writing_first(settings, standings)] if settings.write_first else findings


def _failure(failure: CallFailed, part: Text, setting: str) -> Finding:
    code = failure.code if isinstance(failure, Refused) else None
    if owners := errors.for_the_owner(code):
        return Finding(_WHATSAPP, "failed", *owners)
    if code == _NO_SUCH_THING:
        detail = Text("The token sees nothing with that id", "ميتا مش لاقية حاجة بالكود ده.")
        return Finding(part, "failed", detail, _FIX_ID.filled(setting=setting))
    return Finding(_WHATSAPP, "failed", Text(str(failure), "مش قادر أوصل له."), _FIX_NETWORK)


def _number(number: Json) -> Finding:
    shown, status = number.get("display_phone_number", ""), number.get("status")
    if status != "CONNECTED":
        detail = Text(f"Its status is {status}", "مش متوصّل، فالرسايل مش بتروح ولا بتيجي.")
        return Finding(_NUMBER, "failed", detail, _FIX_NUMBER)
    match number.get("health_status", {}).get("can_send_message"):
        case "BLOCKED":
            detail = Text("Meta has blocked it from sending", "ميتا مانعاه من إرسال الرسايل.")
            return Finding(_NUMBER, "failed", detail, _FIX_HEALTH)
        case "LIMITED":
            detail = Text("Meta limits what it can send", "شغال، بس ميتا محدّدة عدد رسايله.")
            return Finding(_NUMBER, "warning", detail, _FIX_HEALTH)
    return Finding(_NUMBER, "ok", Text(f"Connected: {shown}", f"متوصّل: {shown}"))


def _subscription(subscribed: bool) -> Finding:
    if subscribed:
        return Finding(_SUBSCRIPTION, "ok", Text("An app is subscribed to the account", "مظبوط."))
    detail = Text(
        "The account has no subscribed_apps, so only Meta's test webhooks will arrive",
        "التطبيق مش مشترك في الحساب، فرسايل العملاء مش بتوصل للبوت.",
    )
    return Finding(_SUBSCRIPTION, "failed", detail, _FIX_BY_STARTING.filled(does="subscribes"))


def _writing_first(settings: WhatsAppSettings, standings: dict[str, Standing]) -> Finding:
    if standings.get("hader_first_word") != Standing("APPROVED"):
        detail = Text(
            "WHATSAPP_WRITE_FIRST is on, but hader_first_word can't be sent, so nobody is asked",
            "قالب hader_first_word لسه مش جاهز، فاللي مكتبوش لنا قبل كده مش بيتسألوا.",
        )
        fix = Text(
            "Use the call list until it is approved", "استخدموا قايمة المكالمات لحد ما يتقبل."
        )
        return Finding(_WRITING_FIRST, "warning", detail, fix)
    detail = Text(
        "On, for up to {most} people a day. Buyers must have agreed to it (docs/whatsapp.md)",
        "شغال، وحدّه في اليوم {most}. ولازم العملاء يكونوا وافقوا على الرسايل وهما بيطلبوا.",
    )
    return Finding(_WRITING_FIRST, "ok", detail.filled(most=str(settings.people_per_day)))


def _templates(standings: dict[str, Standing]) -> list[Finding]:
    findings, waiting = [], []
    for name, standing in standings.items():
        if standing.trouble:
            part = Text(f"WhatsApp template {name}", f"قالب واتساب {name}")
            findings.append(Finding(part, "failed", *standing.trouble))
        elif standing.status != "APPROVED":
            waiting.append(name)
    if missing := [name for name in NAMES if name not in standings]:
        detail = Text(f"Not created yet: {', '.join(missing)}", "في قوالب لسه متعملتش.")
        fix = _FIX_BY_STARTING.filled(does="creates them")
        findings.append(Finding(_TEMPLATES, "warning", detail, fix))
    if waiting:
        detail = Text(f"Pending review: {', '.join(waiting)}", "في قوالب لسه ميتا بتراجعها.")
        findings.append(Finding(_TEMPLATES, "warning", detail, _FIX_BY_WAITING))
    return findings or [Finding(_TEMPLATES, "ok", Text("All approved as utility", "كلها مقبولة."))]
