"""Receiving updates that Telegram posts to us."""

import logging
from functools import partial
from http import HTTPStatus

from aiohttp import web
from telegram import Bot

from adapters import payloads
from adapters.telegram.api import UPDATE_KINDS
from adapters.telegram.intake import Intake, NotStored
from adapters.telegram.retry import keep_trying
from core.mailbox.channel import Accept

log = logging.getLogger(__name__)

WEBHOOK_PATH = "/telegram"


def webhook_route(secret: str, intake: Intake, accept: Accept) -> web.RouteDef:
    async def receive(request: web.Request) -> web.Response:
        given = request.headers.get("X-Telegram-Bot-Api-Secret-Token", "")
        if not payloads.is_secret(given, secret):
            return web.Response(status=HTTPStatus.FORBIDDEN)
        try:
            await intake.take(payloads.parse(await request.read()), accept)
        except NotStored as failure:
            log.error("%s. Telegram will send it again", failure)
            return web.Response(status=HTTPStatus.SERVICE_UNAVAILABLE)
        return web.Response()

    return web.post(WEBHOOK_PATH, receive)


async def register_webhook(bot: Bot, url: str, secret: str) -> None:
    register = partial(bot.set_webhook, url, allowed_updates=UPDATE_KINDS, secret_token=secret)
    await keep_trying("register the Telegram webhook", register)
    log.info("Registered the Telegram webhook")
