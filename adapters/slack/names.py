"""The names behind the ids in a message's mentions."""

import asyncio
import logging

from adapters.slack.api import WebApi, answer_within
from adapters.slack.rich_text import Names
from adapters.slack.staff import name_of
from core.mailbox.channel import SendError

log = logging.getLogger(__name__)

NAME_SECONDS = 1.5  # Slack waits three for the acknowledgement
MOST_LOOKUPS = 20


async def look_up(api: WebApi, mentioned: Names) -> Names:
    """Fills in those that are blank. One that Slack doesn't give in time stays so."""
    unknown = [each for each, name in mentioned.items() if not name][:MOST_LOOKUPS]
    found = await asyncio.gather(*(_name(api, each) for each in unknown))
    return {**mentioned, **dict(zip(unknown, found, strict=True))}


async def _name(api: WebApi, slack_id: str) -> str:
    try:
        async with answer_within(NAME_SECONDS):
            if slack_id.startswith(("U", "W")):
                return name_of((await api.client.users_info(user=slack_id))["user"])
            if slack_id.startswith(("C", "G")):
                answer = await api.client.conversations_info(channel=slack_id)
                return str(answer["channel"]["name"])
    except SendError as error:
        log.warning("Could not look up a name in Slack: %s", error)
    return ""
