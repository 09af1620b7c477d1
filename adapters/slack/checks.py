"""Checking the set-up against Slack itself, for `hader doctor`."""

import asyncio
from typing import Any

from adapters.finding import Finding
from adapters.slack.api import LOOKUP_SECONDS, BadToken, SlackRefused, WebApi, answer_within
from adapters.slack.manifest import BOT_SCOPES
from adapters.slack.settings import SlackSettings
from core.mailbox.channel import SendError

TOKEN = "Slack token"
SCOPES = "Slack scopes"
EVENTS = "Slack events"
SUPPORT = "Slack support channel"

FIX_TOKEN = "Set SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-…) under OAuth & Permissions."
FIX_SCOPES = (
    "Paste the output of `hader slack-manifest` under App Manifest, then reinstall the app."
)
FIX_SIGNING_SECRET = (
    "Set SLACK_SIGNING_SECRET to the one under Basic Information, "
    "or set SLACK_APP_TOKEN to use Socket Mode."
)
FIX_APP_TOKEN = (
    "Set SLACK_APP_TOKEN to an app-level token (xapp-…) with the scope connections:write, "
    "made under Basic Information."
)
FIX_CHANNEL_ID = (
    "Set SLACK_SUPPORT_CHANNEL to the channel's id (C…), shown at the bottom of its details."
)
FIX_MEMBERSHIP = "Type `/invite @hader` in the channel."
FIX_CHOICE = "Set SLACK_SUPPORT_CHANNEL to an active channel that only your own workspace can read."
FIX_REACH = "Check the network, SLACK_API_URL and Slack's status page, then try again."


async def check_setup(api: WebApi, settings: SlackSettings) -> list[Finding]:
    token_findings, events, support = await asyncio.gather(
        _check_token(api),
        _check_events(api, settings),
        _check_support_channel(api, settings.support_channel),
    )
    if token_findings[0].status == "failed":
        return [*token_findings, events]  # the channel's check failed for the same reason
    return [*token_findings, events, support]


async def _check_token(api: WebApi) -> list[Finding]:
    try:
        async with answer_within(LOOKUP_SECONDS):
            answer = await api.client.auth_test()
    except SendError as error:
        return [_failure(TOKEN, error, FIX_TOKEN)]
    if not answer.get("bot_id"):
        return [Finding(TOKEN, "failed", "The token is a person's, not a bot's.", FIX_TOKEN)]
    return [
        Finding(TOKEN, "ok", f"Signed in as @{answer['user']} in {answer['team']}."),
        _check_scopes(answer.headers.get("X-OAuth-Scopes")),
    ]


def _check_scopes(listed: str | None) -> Finding:
    if listed is None:
        return Finding(SCOPES, "warning", "Slack did not list the token's scopes.", FIX_SCOPES)
    granted = {scope.strip() for scope in listed.split(",")}
    if missing := [scope for scope in BOT_SCOPES if scope not in granted]:
        return Finding(SCOPES, "failed", f"The token lacks {', '.join(missing)}.", FIX_SCOPES)
    return Finding(SCOPES, "ok", "The token has every scope that is needed.")


async def _check_events(api: WebApi, settings: SlackSettings) -> Finding:
    if settings.app_token:
        try:
            async with answer_within(LOOKUP_SECONDS):
                await api.client.apps_connections_open(app_token=settings.app_token)
        except SendError as error:
            return _failure(EVENTS, error, FIX_APP_TOKEN)
        return Finding(EVENTS, "ok", "Socket Mode, and Slack accepts the app token.")
    if settings.signing_secret:
        return Finding(EVENTS, "ok", "HTTP. Only a real event can prove the signing secret.")
    return Finding(EVENTS, "failed", "No event can be received.", FIX_SIGNING_SECRET)


async def _check_support_channel(api: WebApi, channel_id: str | None) -> Finding:
    if not channel_id:
        return Finding(SUPPORT, "warning", "Not set, so no case can reach staff.", FIX_CHANNEL_ID)
    try:
        async with answer_within(LOOKUP_SECONDS):
            answer = await api.client.conversations_info(channel=channel_id)
            return _judge_channel(answer["channel"])
    except SendError as error:
        if isinstance(error, SlackRefused) and error.error == "missing_scope":
            return _failure(SUPPORT, error, FIX_SCOPES)
        # To the bot, a private channel that it isn't in doesn't exist.
        return _failure(SUPPORT, error, f"{FIX_CHANNEL_ID} {FIX_MEMBERSHIP}")


def _judge_channel(channel: dict[str, Any]) -> Finding:
    name = f"#{channel['name']}"
    if channel.get("is_archived"):
        return Finding(SUPPORT, "failed", f"{name} is archived.", FIX_CHOICE)
    if channel.get("is_ext_shared") or channel.get("is_pending_ext_shared"):
        return Finding(SUPPORT, "failed", f"{name} is shared with outsiders.", FIX_CHOICE)
    if not channel.get("is_member"):
        return Finding(SUPPORT, "failed", f"The bot is not in {name}.", FIX_MEMBERSHIP)
    return Finding(SUPPORT, "ok", f"Cases go to {name}.")


def _failure(part: str, error: SendError, fix_if_refused: str) -> Finding:
    fix = fix_if_refused if isinstance(error, BadToken | SlackRefused) else FIX_REACH
    return Finding(part, "failed", f"The check failed: {error}.", fix)
