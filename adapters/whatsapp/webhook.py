"""Receiving what Meta posts to us."""

import hmac
import logging
from http import HTTPStatus

from aiohttp import web

from adapters import payloads
from adapters.whatsapp import batches
from adapters.whatsapp.settings import WhatsAppSettings
from adapters.whatsapp.templates import Templates
from core.db.database import DatabaseUnavailable
from core.mailbox.channel import Accept

log = logging.getLogger(__name__)

PATH = "/whatsapp"
_MOST_BYTES = 4 * 1024**2  # Meta sends up to 3 MB


def routes(settings: WhatsAppSettings, templates: Templates, accept: Accept) -> list[web.RouteDef]:
    async def handshake(request: web.Request) -> web.Response:
        mode, token = (request.query.get(f"hub.{name}", "") for name in ("mode", "verify_token"))
        if mode != "subscribe" or not payloads.is_secret(token, settings.verify_token):
            return web.Response(status=HTTPStatus.FORBIDDEN)
        return web.Response(text=request.query.get("hub.challenge", ""))

    async def receive(request: web.Request) -> web.Response:
        body = await request.clone(client_max_size=_MOST_BYTES).read()
        signature = hmac.new(settings.app_secret.encode(), body, "sha256").hexdigest()
        given = request.headers.get("X-Hub-Signature-256", "")
        if not payloads.is_secret(given, f"sha256={signature}"):
            log.warning("Refused a WhatsApp webhook that WHATSAPP_APP_SECRET didn't sign")
            return web.Response(status=HTTPStatus.FORBIDDEN)
        status = HTTPStatus.OK
        for event in batches.read(payloads.parse(body), settings, templates):
            try:
                await accept(event)
            except Exception as error:
                cause = type(error).__name__
                log.error("Could not store a WhatsApp update (%s). Meta will send it again", cause)
                status = HTTPStatus.SERVICE_UNAVAILABLE
                if isinstance(error, DatabaseUnavailable):  # or else the others may still go in
                    break
        return web.Response(status=status)

    return [web.get(PATH, handshake), web.post(PATH, receive)]
