"""Taking a payload from Slack: verify, translate, commit, and only then acknowledge."""

import logging
import re
from collections.abc import Callable

from aiohttp import web
from slack_bolt import BoltResponse
from slack_bolt.adapter.aiohttp import to_aiohttp_response, to_bolt_request
from slack_bolt.async_app import AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_bolt.error import BoltUnhandledRequestError
from slack_bolt.request.async_request import AsyncBoltRequest

from adapters.slack.api import WebApi, muted_logger
from adapters.slack.events import mentioned, translate_message, translate_press
from adapters.slack.home import Home
from adapters.slack.names import look_up
from core import Json
from core.mailbox.channel import Accept
from core.mailbox.messages import Incoming

log = logging.getLogger(__name__)

IDENTITY_SECONDS = 2  # Slack waits three for the acknowledgement


class Receiver:
    def __init__(
        self, api: WebApi, accept: Accept, home: Home | None, signing_secret: str = ""
    ) -> None:
        self._api = api
        self._accept = accept
        self._home = home
        self._bolt = AsyncApp(
            name="slack_bolt.hader",
            logger=muted_logger(),
            client=api.client,
            signing_secret=signing_secret,
            authorize=_authorize,
            process_before_response=True,
            raise_error_for_unhandled_request=True,
            attaching_conversation_kwargs_enabled=False,
        )
        self._bolt.event("message")(self._on_message)
        self._bolt.event("app_mention")(self._on_message)
        self._bolt.event("app_home_opened")(self._on_home_opened)
        self._bolt.block_action(re.compile(".*"))(self._on_press)
        self._bolt.error(_on_error)

    async def take_request(self, request: web.Request) -> web.Response:
        try:
            bolt_request = await to_bolt_request(request)
        except Exception:  # Bolt parses a body, whoever sent it, before it checks the signature
            return web.Response(status=400)
        response = await self._bolt.async_dispatch(bolt_request)
        if response.status == 401:
            log.warning("Refused a request that is not signed with SLACK_SIGNING_SECRET, or is old")
        return await to_aiohttp_response(response)

    async def take_socket_payload(self, payload: Json) -> bool:
        """Whether the payload may be acknowledged."""
        request = AsyncBoltRequest(mode="socket_mode", body=payload)
        return (await self._bolt.async_dispatch(request)).status == 200

    async def _on_message(self, body: Json) -> BoltResponse:
        bot_user_id = await self._bot_user_id(body)
        incoming = _translated(lambda: translate_message(body, bot_user_id, {}))
        # Names cost calls, so they are looked up only for a message that is of use.
        if incoming and (others := mentioned(body, bot_user_id)):
            incoming = translate_message(body, bot_user_id, await look_up(self._api, others))
        return await self._commit(incoming)

    async def _on_press(self, body: Json) -> BoltResponse:
        return await self._commit(_translated(lambda: translate_press(body)))

    async def _on_home_opened(self, event: Json) -> BoltResponse:
        if self._home:
            self._home.opened(event)
        return BoltResponse(status=200)

    async def _bot_user_id(self, envelope: Json) -> str:
        for authorization in envelope.get("authorizations") or ():
            if authorization.get("is_bot"):
                return str(authorization["user_id"])
        return (await self._api.identity(IDENTITY_SECONDS)).user_id

    async def _commit(self, incoming: Incoming | None) -> BoltResponse:
        if incoming:
            await self._accept(incoming)
        return BoltResponse(status=200)


def _translated(translate: Callable[[], Incoming | None]) -> Incoming | None:
    try:
        return translate()
    except (AttributeError, LookupError, RecursionError, TypeError, ValueError) as error:
        # Slack's retries would have the same shape.
        log.warning("Skipped a Slack event of an unknown shape (%s)", type(error).__name__)
        return None


async def _authorize(enterprise_id: str | None, team_id: str | None) -> AuthorizeResult:
    # Bolt's own calls auth.test, and acknowledges the event unread if that fails.
    return AuthorizeResult(enterprise_id=enterprise_id, team_id=team_id)


async def _on_error(error: Exception) -> BoltResponse:
    if isinstance(error, BoltUnhandledRequestError):
        return BoltResponse(status=200)
    # Only the type, because a database's error can quote the message.
    log.error("Could not store a Slack event, so it is not acknowledged (%s)", type(error).__name__)
    return BoltResponse(status=503)
