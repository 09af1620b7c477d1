"""Checking the Telegram set-up, for `hader doctor`."""

import asyncio
from urllib.parse import urlsplit

from telegram import Bot, WebhookInfo

from adapters.finding import Finding, try_later
from adapters.telegram.api import CallFailed, TelegramRefused
from adapters.telegram.polling import WEBHOOK_IN_THE_WAY_FIX, describe_webhook
from adapters.telegram.settings import TelegramSettings
from core.wording.importing import Text

PATIENCE_SECONDS = 5

_TELEGRAM = Text("Telegram", "تليجرام")
_TOKEN = Text("Telegram token", "توكن تليجرام")
_WEBHOOK = Text("Telegram webhook", "الربط مع تليجرام")
_DELIVERIES = Text("Telegram deliveries", "رسايل العملاء على تليجرام")

_FIX_TOKEN = Text(
    "Copy the token from @BotFather into TELEGRAM_BOT_TOKEN",
    "انسخوا التوكن تاني من BotFather على تليجرام، وحطّوه في خانة TELEGRAM_BOT_TOKEN.",
)
_FIX_NETWORK = try_later("Check the network and TELEGRAM_API_URL, then try again")
_FIX_TAKING_OVER = Text(
    "Unset HADER_TELEGRAM_TAKE_OVER if that server is live",
    "لو البرنامج التاني لسه بيخدم عملاء، امسحوا خانة HADER_TELEGRAM_TAKE_OVER.",
)
_FIX_IN_THE_WAY = Text(
    WEBHOOK_IN_THE_WAY_FIX,
    "لو البرنامج ده مبقاش لازمكم، اكتبوا true في خانة HADER_TELEGRAM_TAKE_OVER. ولو لسه "
    "لازمكم، اعملوا بوت تاني من BotFather وحطّوا توكنه في خانة TELEGRAM_BOT_TOKEN.",
)
_FIX_ADDRESS = Text(
    "{first}. PUBLIC_URL must be this server's HTTPS address, on port 443, 80, 88 or 8443",
    "اتأكدوا إن خانة PUBLIC_URL فيها عنوان البرنامج على الاستضافة وأوله https، وبعدين اعملوا "
    "Restart من صفحة الاستضافة.",
)


async def check(bot: Bot, settings: TelegramSettings) -> list[Finding]:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            me = await bot.get_me()
            webhook = await bot.get_webhook_info()
    except Exception as error:
        return [_failure(error)]
    signed_in = Text(f"Signed in as @{me.username}", f"شغال، واسم البوت {me.username}.")
    return [
        Finding(_TOKEN, "ok", signed_in),
        _webhook(webhook, settings) if settings.webhook_url else _polling(webhook, settings),
        _deliveries(webhook, settings),
    ]


def _failure(error: Exception) -> Finding:
    if isinstance(error, TelegramRefused) and error.is_about_token:
        detail = Text("Telegram rejects the token", "تليجرام رافضه، فالبوت مش بيرد على العملاء.")
        return Finding(_TOKEN, "failed", detail, _FIX_TOKEN)
    cause = error if isinstance(error, CallFailed) else f"No usable answer ({type(error).__name__})"
    return Finding(_TELEGRAM, "failed", Text(str(cause), "مش قادر أوصل له."), _FIX_NETWORK)


def _polling(webhook: WebhookInfo, settings: TelegramSettings) -> Finding:
    if not webhook.url:
        detail = Text("None is set, so polling can run", "مظبوط، والبوت بيجيب الرسايل بنفسه.")
        return Finding(_WEBHOOK, "ok", detail)
    if settings.take_over_webhook:
        detail = _elsewhere("Polling will take over", webhook.url)
        return Finding(_WEBHOOK, "warning", detail, _FIX_TAKING_OVER)
    return Finding(_WEBHOOK, "failed", _elsewhere("Can't poll", webhook.url), _FIX_IN_THE_WAY)


def _webhook(webhook: WebhookInfo, settings: TelegramSettings) -> Finding:
    if webhook.url == settings.webhook_url:
        detail = Text(f"Registered: {describe_webhook(webhook.url)}", "مظبوط على عنوان البرنامج.")
        return Finding(_WEBHOOK, "ok", detail)
    if webhook.url:
        detail = _elsewhere("Set elsewhere", webhook.url)
    else:
        detail = Text("Not registered", "تليجرام ميعرفش عنوان البرنامج، فالرسايل مش بتوصل.")
    fix = _FIX_ADDRESS.filled(first="`hader serve` registers it at start")
    return Finding(_WEBHOOK, "warning", detail, fix)


def _elsewhere(verdict: str, url: str) -> Text:
    return Text(
        f"{verdict}: {describe_webhook(url)}",
        f"رسايل العملاء رايحة لبرنامج تاني، على {urlsplit(url).hostname}.",
    )


def _deliveries(webhook: WebhookInfo, settings: TelegramSettings) -> Finding:
    waiting = webhook.pending_update_count
    english = f"Updates waiting: {waiting}"
    if webhook.last_error_date:
        error = (webhook.last_error_message or "").replace(settings.token, "<token>")
        english += f". Last error, at {webhook.last_error_date:%Y-%m-%d %H:%M} UTC: {error}"
    # Telegram keeps the last error after it has passed, so it matters only while updates wait.
    if webhook.last_error_date and waiting:
        detail = Text(english, f"في رسايل تليجرام مش عارف يوصّلها للبوت، وعددها {waiting}.")
        fix = _FIX_ADDRESS.filled(first="Restart `hader serve` and read its log")
        return Finding(_DELIVERIES, "failed", detail, fix)
    arabic = f"في رسايل لسه في السكة، وعددها {waiting}." if waiting else "مفيش رسايل متعطّلة."
    return Finding(_DELIVERIES, "ok", Text(english, arabic))
