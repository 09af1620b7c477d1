"""Receiving through Socket Mode, which needs no public address.

The SDK has a client for this, but after a failed handshake it retries the same short-lived URL
for ever, and it handles envelopes concurrently, which can reorder a person's messages.
"""

import asyncio
import logging
from typing import NoReturn

import aiohttp

from adapters import payloads
from adapters.pace import Pace
from adapters.slack.api import LOOKUP_SECONDS, WebApi, answer_within
from adapters.slack.receiver import Receiver
from core.mailbox.channel import SendError, TryLater

log = logging.getLogger(__name__)

HEARTBEAT_SECONDS = 10


async def stay_connected(api: WebApi, app_token: str, receiver: Receiver) -> NoReturn:
    attempts = Pace(per_second=0.25, burst=5)
    async with aiohttp.ClientSession() as session:
        while True:
            await attempts.wait()
            try:
                async with await _connect(api, app_token, session) as socket:
                    await _receive(socket, receiver)
            except SendError as error:
                log.warning("Could not open Slack's socket, and will try again: %s", error)
                if isinstance(error, TryLater) and error.seconds:
                    await asyncio.sleep(error.seconds)
            except Exception as error:
                # Only the type, because the text can hold the URL, which is a secret.
                log.warning("Slack's socket broke, and will be reopened (%s)", type(error).__name__)


async def _connect(
    api: WebApi, app_token: str, session: aiohttp.ClientSession
) -> aiohttp.ClientWebSocketResponse:
    async with answer_within(2 * LOOKUP_SECONDS):
        opened = await api.client.apps_connections_open(app_token=app_token)
        return await session.ws_connect(
            opened["url"], heartbeat=HEARTBEAT_SECONDS, timeout=aiohttp.ClientWSTimeout(ws_close=1)
        )


async def _receive(socket: aiohttp.ClientWebSocketResponse, receiver: Receiver) -> None:
    async for frame in socket:
        if frame.type is not aiohttp.WSMsgType.TEXT:
            continue
        envelope = payloads.parse(frame.data)
        if not isinstance(envelope, dict):
            log.warning("Skipped a frame from Slack that can't be read")
        elif envelope.get("type") == "hello":
            log.info("Connected to Slack in Socket Mode")
        elif envelope.get("type") == "disconnect":
            log.info("Slack asked for a new connection (%s)", envelope.get("reason"))
            return
        elif "envelope_id" in envelope and await receiver.take_socket_payload(envelope["payload"]):
            await socket.send_json({"envelope_id": envelope["envelope_id"]})
