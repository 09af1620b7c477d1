"""Slack's payloads, translated. None means that the core has no use for one."""

import re
from dataclasses import replace

from adapters.slack import content
from adapters.slack.addresses import MessageRef
from adapters.slack.rich_text import JOINER, Names
from core import Json
from core.mailbox.messages import Audience, Incoming, Kind, Sender
from core.wording.replies import OUR_NAME

CHANNEL_NAME = "slack"
SUBTYPES_BY_PEOPLE = {None, "file_share", "me_message", "thread_broadcast"}
_US = "\ufdd0"  # a noncharacter, which stands for our name until it is taken out


def translate_message(envelope: Json, bot_user_id: str, names: Names) -> Incoming | None:
    """Translate a `message` or an `app_mention`. A mention comes as both, with one result."""
    event = envelope["event"]
    if envelope.get("is_ext_shared_channel"):
        return None
    if event.get("subtype") == "message_changed":
        return _edit(event, bot_user_id, names)
    if event.get("subtype") == "message_deleted":
        return _deletion(event, bot_user_id)
    if event["type"] == "app_mention" and "edited" in event:
        return None  # its `message_changed` says the same
    return _said(event["channel"], event, bot_user_id, names)


def mentioned(envelope: Json, bot_user_id: str) -> Names:
    event = envelope["event"]
    names = content.mentioned(event.get("message", event))
    return {each: name for each, name in names.items() if each != bot_user_id}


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


def _said(channel: str, message: Json, bot_user_id: str, names: Names) -> Incoming | None:
    is_ours = message.get("user", bot_user_id) == bot_user_id
    if is_ours or message.get("subtype") not in SUBTYPES_BY_PEOPLE:
        return None
    place = MessageRef(channel, message["ts"], message.get("thread_ts"))
    words = content.words(message, {**names, bot_user_id: _US})
    mentions_us = f"@{_US}" in words
    if not (mentions_us or place.is_direct or place.is_reply):
        return None
    addressed = mentions_us or place.is_direct
    if addressed:  # it is never drawn, and its words may end up in the store's data
        words = words.replace(JOINER, "")
    said = Incoming(
        channel=CHANNEL_NAME,
        address=place.address,
        key=f"{channel}:{place.ts}",  # not `event_id`, of which a mention has two
        audience=Audience.STAFF,
        sender=Sender(message["user"]),
        text=re.sub(rf"^@{_US}[,:،]|@{_US} ?", "", words).strip(),
        message_id=place.message_id,
        attachments=content.files(message),
        addressed=addressed,
        citations=content.forwarded(message, {**names, bot_user_id: OUR_NAME}),
    )
    if message.get("bot_id"):  # nobody may have read it, so it is only marked as not sent
        is_in_a_thread = place.is_reply and not place.is_direct
        return _emptied(said, Kind.BY_APP) if is_in_a_thread else None
    if said.text or said.attachments or any(each.text for each in said.citations):
        return said
    if mentions_us:
        return replace(said, kind=Kind.COMMAND, action="help")
    return replace(said, kind=Kind.UNREADABLE)


def _edit(event: Json, bot_user_id: str, names: Names) -> Incoming | None:
    message, before = event["message"], event.get("previous_message", {})
    if before and content.lost_a_file(message):  # half a reply could mislead, so all of it goes
        return _deletion(event, bot_user_id)
    # A link preview or a new reply also counts as a change of the message.
    if "edited" not in message or message.get("text") == before.get("text"):
        return None
    said = _said(event["channel"], message, bot_user_id, names)
    if said is None or said.kind == Kind.BY_APP or (said.addressed and not said.text):
        return None
    return replace(said, kind=Kind.EDIT, key=f"{said.key}:edit:{event['ts']}", attachments=())


def _deletion(event: Json, bot_user_id: str) -> Incoming | None:
    """Only a reply in a channel's thread can have reached a customer."""
    said = _said(event["channel"], event["previous_message"], bot_user_id, {})
    if said is None or MessageRef.of(said.address, said.message_id or "").is_direct:
        return None
    return replace(_emptied(said, Kind.DELETE), key=f"{said.key}:deleted")


def _emptied(said: Incoming, kind: Kind) -> Incoming:
    nothing = replace(said, text="", action="", attachments=(), citations=())
    return replace(nothing, kind=kind, addressed=False)
