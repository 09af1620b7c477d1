"""Slack's payloads, translated. None means that the core has no use for one."""

from dataclasses import replace

from adapters.attachments import kind_of
from adapters.slack.addresses import MessageRef
from adapters.slack.markup import as_typed, without_mention
from core import Json
from core.mailbox.messages import Attachment, Audience, Incoming, Kind, Sender

CHANNEL_NAME = "slack"
SUBTYPES_BY_PEOPLE = {None, "file_share", "me_message", "thread_broadcast"}


def translate_message(envelope: Json, bot_user_id: str) -> Incoming | None:
    """Translate a `message` or an `app_mention`. A mention comes as both, with one result."""
    event = envelope["event"]
    if envelope.get("is_ext_shared_channel"):
        return None
    if event.get("subtype") == "message_changed":
        return _edit(event, bot_user_id)
    if event["type"] == "app_mention" and "edited" in event:
        return None  # its `message_changed` says the same
    return _said(event["channel"], event, bot_user_id)


def translate_press(payload: Json) -> Incoming | None:
    user, container = payload["user"], payload["container"]
    our_team = (payload.get("team") or {}).get("id")
    if payload.get("is_ext_shared_channel") or user.get("team_id", our_team) != our_team:
        return None
    if container["type"] != "message":
        return None
    thread_ts = container.get("thread_ts") or payload.get("message", {}).get("thread_ts")
    place = MessageRef(container["channel_id"], container["message_ts"], thread_ts)
    action = payload["actions"][0]
    return Incoming(
        channel=CHANNEL_NAME,
        address=place.address,
        key=f"{place.channel}:{place.ts}:press:{user['id']}:{action['action_ts']}",
        audience=Audience.STAFF,
        sender=Sender(user["id"]),
        kind=Kind.PRESS,
        message_id=place.message_id,
        action=action["action_id"],
        value=action.get("value", ""),
    )


def _said(channel: str, message: Json, bot_user_id: str) -> Incoming | None:
    by_a_bot = message.get("bot_id") or message.get("user") == bot_user_id
    if by_a_bot or message.get("subtype") not in SUBTYPES_BY_PEOPLE:
        return None
    place = MessageRef(channel, message["ts"], message.get("thread_ts"))
    marked_up = message.get("text") or ""
    words = without_mention(marked_up, bot_user_id)
    mentions_us = words != marked_up
    if not (mentions_us or place.is_direct or place.is_reply):
        return None
    said = Incoming(
        channel=CHANNEL_NAME,
        address=place.address,
        key=f"{channel}:{place.ts}",  # not `event_id`, of which a mention has two
        audience=Audience.STAFF,
        sender=Sender(message["user"]),
        text=as_typed(words),
        message_id=place.message_id,
        attachments=tuple(map(_attachment, message.get("files") or ())),
        addressed=mentions_us or place.is_direct,
    )
    if said.text or said.attachments:
        return said
    if mentions_us:
        return replace(said, kind=Kind.COMMAND, action="help")
    return replace(said, kind=Kind.UNREADABLE)


def _attachment(file: Json) -> Attachment:
    # An external file's address is anyone's choice, so our token must never go there.
    url = "" if file.get("is_external") else file.get("url_private", "")
    return Attachment(kind_of(file.get("mimetype")), url, file.get("name") or "")


def _edit(event: Json, bot_user_id: str) -> Incoming | None:
    message = event["message"]
    # A link preview or a new reply also counts as a change of the message.
    if "edited" not in message or message.get("text") == event.get("previous_message", {}).get(
        "text"
    ):
        return None
    said = _said(event["channel"], message, bot_user_id)
    if said is None or not said.text:
        return None
    return replace(said, kind=Kind.EDIT, key=f"{said.key}:edit:{event['ts']}", attachments=())
