"""Checking the set-up against Slack itself, for `hader doctor`."""

import asyncio
from typing import Any

from adapters.finding import Finding, try_later
from adapters.slack.api import LOOKUP_SECONDS, BadToken, SlackRefused, WebApi, answer_within
from adapters.slack.manifest import BOT_SCOPES
from adapters.slack.settings import SlackSettings
from core.mailbox.channel import SendError
from core.wording.importing import Text

TOKEN = Text("Slack token", "توكن سلاك")
SCOPES = Text("Slack scopes", "صلاحيات سلاك")
EVENTS = Text("Slack events", "الربط مع سلاك")
SUPPORT = Text("Slack support channel", "قناة الدعم")

FIX_TOKEN = Text(
    "Set SLACK_BOT_TOKEN to the Bot User OAuth Token (xoxb-…) under OAuth & Permissions.",
    "افتحوا التطبيق على api.slack.com/apps، ومن OAuth & Permissions انسخوا التوكن اللي أوله "
    "xoxb، وحطّوه في خانة SLACK_BOT_TOKEN.",
)
FIX_SCOPES = Text(
    "Paste the output of `hader slack-manifest` under App Manifest, then reinstall the app.",
    "افتحوا التطبيق على api.slack.com/apps، والزقوا في App Manifest الملف الجاهز اللي في دليل "
    "التشغيل، وبعدين دوسوا Reinstall.",
)
FIX_APP_TOKEN = Text(
    "Set SLACK_APP_TOKEN to an app-level token (xapp-…) with the scope connections:write, "
    "made under Basic Information.",
    "افتحوا التطبيق على api.slack.com/apps، ومن Basic Information اعملوا App-Level Token "
    "بصلاحية connections:write، وحطّوه في خانة SLACK_APP_TOKEN.",
)
FIX_NO_EVENTS = Text(
    "Set SLACK_SIGNING_SECRET to the one under Basic Information, "
    "or set SLACK_APP_TOKEN to use Socket Mode.",
    FIX_APP_TOKEN.arabic,
)
FIX_CHANNEL_ID = Text(
    "Set SLACK_SUPPORT_CHANNEL to the channel's id (C…), shown at the bottom of its details.",
    "دوسوا على اسم القناة، وانسخوا الكود اللي في آخر التفاصيل، وحطّوه في خانة "
    "SLACK_SUPPORT_CHANNEL.",
)
FIX_MEMBERSHIP = Text(
    "Type `/invite @hader` in the channel.",
    "ضيفوا البوت للقناة، بإنكم تكتبوا فيها:\n/invite @hader",
)
# To the bot, a private channel that it isn't in doesn't exist.
FIX_UNSEEN_CHANNEL = Text(
    f"{FIX_CHANNEL_ID.english} {FIX_MEMBERSHIP.english}",
    f"{FIX_CHANNEL_ID.arabic} وبعدين {FIX_MEMBERSHIP.arabic}",
)
FIX_CHOICE = Text(
    "Set SLACK_SUPPORT_CHANNEL to an active channel that only your own workspace can read.",
    f"اختاروا قناة شغالة ومفيهاش غير فريقكم. {FIX_CHANNEL_ID.arabic}",
)
FIX_REACH = try_later("Check the network, SLACK_API_URL and Slack's status page, then try again.")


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
        return [_failure(TOKEN, error, "سلاك رافضه.", FIX_TOKEN)]
    if not answer.get("bot_id"):
        detail = Text("The token is a person's, not a bot's.", "ده توكن شخص، مش توكن البوت.")
        return [Finding(TOKEN, "failed", detail, FIX_TOKEN)]
    user, team = answer["user"], answer["team"]
    signed_in = Text(f"Signed in as @{user} in {team}.", f"شغال، والبوت داخل على {team}.")
    return [Finding(TOKEN, "ok", signed_in), _check_scopes(answer.headers.get("X-OAuth-Scopes"))]


def _check_scopes(listed: str | None) -> Finding:
    if listed is None:
        detail = Text("Slack did not list the token's scopes.", "مقدرتش أتأكد إنها كاملة.")
        return Finding(SCOPES, "warning", detail, FIX_SCOPES)
    granted = {scope.strip() for scope in listed.split(",")}
    if missing := ", ".join(scope for scope in BOT_SCOPES if scope not in granted):
        detail = Text(f"The token lacks {missing}.", f"ناقص منها {missing}.")
        return Finding(SCOPES, "failed", detail, FIX_SCOPES)
    return Finding(SCOPES, "ok", Text("The token has every scope that is needed.", "كاملة."))


async def _check_events(api: WebApi, settings: SlackSettings) -> Finding:
    if settings.app_token:
        try:
            async with answer_within(LOOKUP_SECONDS):
                await api.client.apps_connections_open(app_token=settings.app_token)
        except SendError as error:
            return _failure(EVENTS, error, "سلاك رافض توكن التطبيق.", FIX_APP_TOKEN)
        return Finding(
            EVENTS, "ok", Text("Socket Mode, and Slack accepts the app token.", "مظبوط.")
        )
    if settings.signing_secret:
        detail = Text(
            "HTTP. Only a real event can prove the signing secret.",
            "مظبوط، طالما البوت بيرد عليكم في سلاك.",
        )
        return Finding(EVENTS, "ok", detail)
    detail = Text("No event can be received.", "رسايلكم مش بتوصل للبوت.")
    return Finding(EVENTS, "failed", detail, FIX_NO_EVENTS)


async def _check_support_channel(api: WebApi, channel_id: str | None) -> Finding:
    if not channel_id:
        detail = Text(
            "Not set, so no case can reach staff.", "مش متحددة، فالحالات والتنبيهات مش بتوصلكم."
        )
        return Finding(SUPPORT, "warning", detail, FIX_CHANNEL_ID)
    try:
        async with answer_within(LOOKUP_SECONDS):
            answer = await api.client.conversations_info(channel=channel_id)
            return _judge_channel(answer["channel"])
    except SendError as error:
        lacks_scope = isinstance(error, SlackRefused) and error.error == "missing_scope"
        fix = FIX_SCOPES if lacks_scope else FIX_UNSEEN_CHANNEL
        return _failure(SUPPORT, error, "البوت مش شايفها.", fix)


def _judge_channel(channel: dict[str, Any]) -> Finding:
    name = channel["name"]
    if channel.get("is_archived"):
        detail = Text(f"#{name} is archived.", f"قناة {name} في الأرشيف، فالحالات مش بتوصلكم.")
        return Finding(SUPPORT, "failed", detail, FIX_CHOICE)
    if channel.get("is_ext_shared") or channel.get("is_pending_ext_shared"):
        detail = Text(f"#{name} is shared with outsiders.", f"قناة {name} فيها ناس من برّه الفريق.")
        return Finding(SUPPORT, "failed", detail, FIX_CHOICE)
    if not channel.get("is_member"):
        detail = Text(f"The bot is not in #{name}.", f"البوت مش عضو في قناة {name}.")
        return Finding(SUPPORT, "failed", detail, FIX_MEMBERSHIP)
    return Finding(SUPPORT, "ok", Text(f"Cases go to #{name}.", f"الحالات بتروح على قناة {name}."))


def _failure(part: Text, error: SendError, if_refused: str, fix: Text) -> Finding:
    english = f"The check failed: {error}."
    if isinstance(error, BadToken | SlackRefused):
        return Finding(part, "failed", Text(english, if_refused), fix)
    return Finding(part, "failed", Text(english, "سلاك مردّش على الفحص."), FIX_REACH)
