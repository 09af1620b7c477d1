"""Who counts as staff: the full members of our own workspace."""

import logging
import time
from typing import Any

from adapters.slack.api import LOOKUP_SECONDS, WebApi, answer_within
from core.mailbox.channel import OutcomeUnknown, TryLater, Undeliverable
from core.mailbox.messages import Sender

log = logging.getLogger(__name__)

REMEMBER_SECONDS = 300

SLACKBOT = "USLACKBOT"  # Slack doesn't flag it as a bot
DISQUALIFYING_FLAGS = (
    "deleted",
    "is_app_user",
    "is_bot",
    "is_restricted",  # a guest
    "is_stranger",
    "is_ultra_restricted",  # a guest of one channel
)


class Staff:
    def __init__(self, api: WebApi) -> None:
        self._api = api
        self._remembered: dict[str, tuple[float, Sender | None]] = {}

    async def member(self, user_id: str) -> Sender | None:
        """None for anyone who is not staff. Raises `TryLater` while Slack can't tell."""
        expiry, member = self._remembered.get(user_id, (0.0, None))
        if time.monotonic() < expiry:
            return member
        try:
            member = await self._look_up(user_id)
        except OutcomeUnknown as error:
            raise TryLater(str(error)) from None
        except Undeliverable as error:
            log.warning("Turned away %s, whom Slack could not identify: %s", user_id, error)
            return None
        self._remembered[user_id] = (time.monotonic() + REMEMBER_SECONDS, member)
        return member

    async def _look_up(self, user_id: str) -> Sender | None:
        our_team = (await self._api.identity()).team_id
        async with answer_within(LOOKUP_SECONDS):
            user = (await self._api.client.users_info(user=user_id))["user"]
            return Sender(user_id, name_of(user)) if _is_full_member(user, our_team) else None


def _is_full_member(user: dict[str, Any], team_id: str) -> bool:
    flagged = any(user.get(flag) for flag in DISQUALIFYING_FLAGS)
    return user.get("team_id") == team_id and user.get("id") != SLACKBOT and not flagged


def name_of(user: dict[str, Any]) -> str:
    display_name = user.get("profile", {}).get("display_name")
    return str(display_name or user.get("real_name") or user.get("name", ""))
