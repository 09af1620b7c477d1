"""Slack's Web API client, and what each of its failures means for the message."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.web.async_slack_response import AsyncSlackResponse

from core.mailbox.channel import OutcomeUnknown, SendError, TryLater, Undeliverable, Unreachable

CONNECT_SECONDS = 4
LOOKUP_SECONDS = 5
SEND_SECONDS = 15

BAD_TOKEN_ERRORS = {
    "account_inactive",
    "invalid_auth",
    "not_allowed_token_type",
    "not_authed",
    "token_expired",
    "token_revoked",
}
PASSING_ERRORS = {
    "external_channel_migrating",
    "org_login_required",
    "rate_limited",
    "ratelimited",
    "request_timeout",
    "service_unavailable",
    "team_added_to_org",
}
NOWHERE_ERRORS = {
    "cannot_reply_to_message",
    "channel_not_found",
    "is_archived",
    "not_in_channel",
    "restricted_action",
    "restricted_action_non_threadable_channel",
    "restricted_action_read_only_channel",
    "restricted_action_thread_locked",
}
# Slack may have done the work before it failed.
HALFWAY_ERRORS = {"fatal_error", "internal_error"}
NEVER_LEFT = (aiohttp.ClientConnectorError, aiohttp.ConnectionTimeoutError, aiohttp.InvalidURL)


class BadToken(TryLater):
    """Messages wait, since the owner can put the token right."""


class SlackRefused(Undeliverable):
    def __init__(self, error: str) -> None:
        super().__init__(f"Slack answered {error}")
        self.error = error


class ChannelClosed(SlackRefused, Unreachable):
    pass


@dataclass(frozen=True)
class Identity:
    """Our bot's user, and the workspace it belongs to."""

    user_id: str
    team_id: str
    site: str  # the address that its messages' links start with


class WebApi:
    def __init__(self, token: str, url: str) -> None:
        # By default the SDK resends after a dropped connection, which can post a message twice.
        self.client = AsyncWebClient(token, url, retry_handlers=[], logger=muted_logger())
        self.client.proxy = None  # it takes one from the environment, and ignores NO_PROXY
        self._identity: Identity | None = None

    def open(self) -> None:
        # Without a session of ours, the SDK opens a new connection for every call.
        timeout = aiohttp.ClientTimeout(connect=CONNECT_SECONDS)
        self.session = self.client.session = aiohttp.ClientSession(timeout=timeout)

    async def close(self) -> None:
        if self.client.session:
            await self.client.session.close()

    async def identity(self, seconds: float = LOOKUP_SECONDS) -> Identity:
        if self._identity is None:
            async with answer_within(seconds):
                answer = await self.client.auth_test()
                site = answer.get("url", "https://slack.com/")
                self._identity = Identity(answer["user_id"], answer["team_id"], site)
        return self._identity


def muted_logger() -> logging.Logger:
    """For Bolt and the SDK, which log whole requests. The adapter logs the causes itself."""
    logger = logging.Logger("slack", logging.CRITICAL)
    logger.disabled = True
    return logger


@asynccontextmanager
async def answer_within(seconds: float) -> AsyncIterator[None]:
    """Wraps a call, so that it fails only with a `SendError` that quotes nothing of the request."""
    try:
        async with asyncio.timeout(seconds):
            yield
    except NEVER_LEFT as error:
        raise TryLater(f"could not connect to Slack ({type(error).__name__})") from None
    except Exception as error:
        if isinstance(error, SlackApiError) and isinstance(error.response, AsyncSlackResponse):
            raise _meaning_of(error.response) from None
        raise OutcomeUnknown(f"no readable answer from Slack ({type(error).__name__})") from None


def _meaning_of(response: AsyncSlackResponse) -> SendError:
    status = response.status_code
    error = response.data.get("error") if isinstance(response.data, dict) else None
    cause = f"Slack answered {error or f'HTTP {status}'}"
    # A 502 seldom follows a delivery, and as unknown outcomes two would lose the message.
    if error in HALFWAY_ERRORS or status == 504 or (status == 200 and not error):
        return OutcomeUnknown(cause)
    if error in BAD_TOKEN_ERRORS:
        return BadToken(cause)
    if error in PASSING_ERRORS or status == 429 or status >= 500 or not error:
        wait = response.headers.get("Retry-After", "")
        return TryLater(cause, float(wait) if wait.isdecimal() else None)
    return ChannelClosed(error) if error in NOWHERE_ERRORS else SlackRefused(error)
