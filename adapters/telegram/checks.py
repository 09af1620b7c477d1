"""Checking the Telegram set-up, for `hader doctor`."""

import asyncio
from typing import Literal

from telegram import Bot, WebhookInfo

from adapters.finding import Finding
from adapters.telegram.api import CallFailed, TelegramRefused
from adapters.telegram.polling import WEBHOOK_IN_THE_WAY_FIX, describe_webhook
from adapters.telegram.settings import TelegramSettings

PATIENCE_SECONDS = 5

_NETWORK_FIX = "Check the network and TELEGRAM_API_URL, then try again"
_ADDRESS_FIX = "PUBLIC_URL must be this server's HTTPS address, on port 443, 80, 88 or 8443"


async def check(bot: Bot, settings: TelegramSettings) -> list[Finding]:
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            me = await bot.get_me()
            webhook = await bot.get_webhook_info()
    except Exception as error:
        return [_failure(error)]
    return [
        Finding("Telegram token", "ok", f"Signed in as @{me.username}"),
        _receiving(webhook, settings),
        _deliveries(webhook, settings),
    ]


def _failure(error: Exception) -> Finding:
    if isinstance(error, TelegramRefused) and error.is_about_token:
        fix = "Copy the token from @BotFather into TELEGRAM_BOT_TOKEN"
        return Finding("Telegram token", "failed", "Telegram rejects the token", fix)
    if isinstance(error, CallFailed):
        return Finding("Telegram", "failed", str(error), _NETWORK_FIX)
    return Finding("Telegram", "failed", f"No usable answer ({type(error).__name__})", _NETWORK_FIX)


def _receiving(webhook: WebhookInfo, settings: TelegramSettings) -> Finding:
    def found(status: Literal["ok", "warning", "failed"], detail: str, fix: str = "") -> Finding:
        return Finding("Telegram webhook", status, detail, fix)

    if settings.webhook_url is None:
        if not webhook.url:
            return found("ok", "None is set, so polling can run")
        if settings.take_over_webhook:
            detail = f"Polling will take over: {describe_webhook(webhook.url)}"
            return found("warning", detail, "Unset HADER_TELEGRAM_TAKE_OVER if that server is live")
        return found(
            "failed", f"Can't poll: {describe_webhook(webhook.url)}", WEBHOOK_IN_THE_WAY_FIX
        )
    if webhook.url == settings.webhook_url:
        return found("ok", f"Registered: {describe_webhook(webhook.url)}")
    detail = f"Set elsewhere: {describe_webhook(webhook.url)}" if webhook.url else "Not registered"
    return found("warning", detail, f"`hader serve` registers it at start. {_ADDRESS_FIX}")


def _deliveries(webhook: WebhookInfo, settings: TelegramSettings) -> Finding:
    detail = f"Updates waiting: {webhook.pending_update_count}"
    if webhook.last_error_date:
        error = (webhook.last_error_message or "").replace(settings.token, "<token>")
        detail += f". Last error, at {webhook.last_error_date:%Y-%m-%d %H:%M} UTC: {error}"
    # Telegram keeps the last error after it has passed, so it matters only while updates wait.
    if webhook.last_error_date and webhook.pending_update_count:
        fix = f"Restart `hader serve` and read its log. {_ADDRESS_FIX}"
        return Finding("Telegram deliveries", "failed", detail, fix)
    return Finding("Telegram deliveries", "ok", detail)
