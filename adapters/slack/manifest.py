"""The manifest from which Slack creates the app."""

from typing import Any

EVENTS_PATH = "/slack/events"  # button presses come here too
SCOPE_OF_EVENT = {
    "app_mention": "app_mentions:read",
    "message.channels": "channels:history",
    "message.groups": "groups:history",
    "message.im": "im:history",
}
EVENTS = ("app_home_opened", *SCOPE_OF_EVENT)  # the first needs no scope
SCOPES_OF_CALLS = (
    "channels:read",  # conversations.info, for a public channel
    "chat:write",  # chat.postMessage, chat.update, chat.delete, assistant.threads.setStatus
    "files:read",  # downloading
    "files:write",  # files.getUploadURLExternal, files.completeUploadExternal, files.delete
    "groups:read",  # conversations.info, for a private one
    "reactions:write",  # reactions.add, reactions.remove
    "users:read",  # users.info
)
BOT_SCOPES = tuple(sorted([*SCOPE_OF_EVENT.values(), *SCOPES_OF_CALLS]))


def manifest(public_url: str | None) -> dict[str, Any]:
    """For HTTP, or with no address for Socket Mode."""
    delivery = {"request_url": public_url + EVENTS_PATH} if public_url else {}
    return {
        "display_information": {
            "name": "Hader",
            "description": "Answers questions about orders, and brings customers' cases to staff.",
        },
        "features": {
            "bot_user": {"display_name": "hader", "always_online": True},
            "app_home": {
                "home_tab_enabled": True,
                "messages_tab_enabled": True,
                "messages_tab_read_only_enabled": False,
            },
        },
        "oauth_config": {"scopes": {"bot": list(BOT_SCOPES)}},
        "settings": {
            "event_subscriptions": {**delivery, "bot_events": list(EVENTS)},
            "interactivity": {"is_enabled": True, **delivery},
            "socket_mode_enabled": not public_url,
            "org_deploy_enabled": False,
            "token_rotation_enabled": False,
        },
    }
