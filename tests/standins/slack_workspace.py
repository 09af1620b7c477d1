"""The people, channels and messages of the Slack stand-in, and the events they cause."""

import itertools
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tests.standins.slack_rules import Json, texts_in

SITE = "https://store.slack.com/"
TEAM, OTHER_TEAM = "T0STORE", "T0OTHER"
BOT, BOT_ID = "U0HADER", "B0HADER"

MONA, KARIM = "U0MONA", "U0KARIM"  # full members
GUEST, CHANNEL_GUEST, STRANGER, OUTSIDER = "U0GUEST", "U0ONEROOM", "U0STRANGER", "U0OUTSIDER"
OTHER_BOT, LEAVER, SLACKBOT = "U0OTHERBOT", "U0LEAVER", "USLACKBOT"

SUPPORT, GENERAL, DM = "C0SUPPORT", "C0GENERAL", "D0MONA"
SHARED, UNJOINED, ARCHIVED = "C0SHARED", "C0UNJOINED", "C0ARCHIVED"


@dataclass
class Message:
    channel: str
    ts: str
    thread: str | None  # its parent's `ts`
    user: str
    text: str
    blocks: list[Json] = field(default_factory=list)
    broadcast: bool = False
    reactions: list[str] = field(default_factory=list)
    file: bytes | None = field(default=None, repr=False)  # what the bot uploaded
    files: list[Json] = field(default_factory=list)  # as events describe them

    @property
    def visible(self) -> str:
        """All that a reader sees, but for the buttons."""
        shown = [block for block in self.blocks if block["type"] != "actions"]
        return "\n".join(texts_in(shown)) if self.blocks else self.text

    @property
    def buttons(self) -> list[Json]:
        rows = [block for block in self.blocks if block["type"] == "actions"]
        return [button for row in rows for button in row["elements"]]

    @property
    def actions(self) -> list[str]:
        return [button["action_id"] for button in self.buttons]


@dataclass
class Event:
    """Something that a person did to `message`, and the payloads that Slack sends about it."""

    message: Message
    payloads: list[Json]

    @property
    def ts(self) -> str:
        return self.message.ts


class Workspace:
    url: str

    def __init__(self) -> None:
        self.users = {
            user["id"]: user
            for user in [
                _user(MONA, "منى"),
                _user(KARIM, "كريم"),
                _user(GUEST, "guest", is_restricted=True),
                _user(CHANNEL_GUEST, "one-room", is_ultra_restricted=True),
                _user(STRANGER, "stranger", is_stranger=True),
                _user(OUTSIDER, "outsider", team_id=OTHER_TEAM),
                _user(BOT, "hader", is_bot=True),
                _user(OTHER_BOT, "other-bot", is_bot=True),
                _user(LEAVER, "leaver", deleted=True),
                _user(SLACKBOT, "slackbot"),
            ]
        }
        self.channels = {
            channel["id"]: channel
            for channel in [
                _channel(SUPPORT),
                _channel(GENERAL),
                _channel(SHARED, is_ext_shared=True),
                _channel(UNJOINED, is_member=False),
                _channel(ARCHIVED, is_archived=True),
                _channel(DM, is_im=True),
            ]
        }
        self.messages: dict[tuple[str, str], Message] = {}
        self.files: dict[str, tuple[str, bytes]] = {}  # the type and bytes of each, by id
        self.homes: dict[str, Json] = {}  # the view that each user was last given
        self._microseconds = itertools.count(int(time.time()) * 10**6)

    def mention(self, text: str, **where: Any) -> Event:
        return self.say(f"<@{BOT}> {text}".strip(), **where)

    def dm(self, text: str, *, user: str = MONA, **extra: Any) -> Event:
        channel = "D" + user[1:]
        self.channels.setdefault(channel, _channel(channel, is_im=True))
        return self.say(text, user=user, channel=channel, **extra)

    def reply(self, to: Message | Event, text: str, **extra: Any) -> Event:
        parent = to.message if isinstance(to, Event) else to
        return self.say(text, channel=parent.channel, thread=parent.thread or parent.ts, **extra)

    def say(
        self,
        text: str,
        *,
        user: str = MONA,
        channel: str = GENERAL,
        thread: str | None = None,
        files: Sequence[tuple[str, str, bytes]] = (),
        **extra: Any,
    ) -> Event:
        """`text` is in Slack's markup, a file is (name, type, bytes), and `extra` goes as it is."""
        message = self._keep(Message(channel, self._next_ts(), thread, user, text))
        message.files = [self._host(*file) for file in files]
        fields = {**self._fields(message), "channel": channel, "event_ts": message.ts, **extra}
        is_direct = self.channels[channel].get("is_im")
        events = [{**fields, "channel_type": "im" if is_direct else "channel"}]
        if f"<@{BOT}>" in text and not is_direct:
            events.append({**fields, "type": "app_mention"})
        return Event(message, [self.envelope(event) for event in events])

    def edit(self, said: Event, text: str) -> Event:
        message, now = said.message, self._next_ts()
        before = self._fields(message)
        message.text = text
        after = {**self._fields(message), "edited": {"user": message.user, "ts": now}}
        where = {"channel": message.channel, "event_ts": now}
        change = {"type": "message", "subtype": "message_changed", "hidden": True, "ts": now}
        events = [{**change, **where, "message": after, "previous_message": before}]
        if f"<@{BOT}>" in text and not self.channels[message.channel].get("is_im"):
            events.append({**after, **where, "type": "app_mention"})
        return Event(message, [self.envelope(event) for event in events])

    def delete(self, said: Event) -> Event:
        message, now = self.messages.pop((said.message.channel, said.ts)), self._next_ts()
        gone = {"type": "message", "subtype": "message_deleted", "hidden": True, "ts": now}
        where = {"channel": message.channel, "deleted_ts": message.ts, "event_ts": now}
        event = {**gone, **where, "previous_message": self._fields(message)}
        return Event(message, [self.envelope(event)])

    def forward(
        self, text: str, *, user: str = KARIM, files: Sequence[tuple[str, str, bytes]] = ()
    ) -> Json:
        """Somebody's message, as an attachment of the one that forwards it."""
        author = {"author_id": user, "author_name": self.users[user]["real_name"]}
        shared = {"is_share": True, "is_msg_unfurl": True, "channel_id": GENERAL, "text": text}
        return {**shared, **author, "files": [self._host(*file) for file in files]}

    def press(self, message: Message, action: str, *, user: str = MONA) -> Event:
        button = message.buttons[message.actions.index(action)]
        container = {"type": "message", "channel_id": message.channel, "message_ts": message.ts}
        if message.thread:
            container["thread_ts"] = message.thread
        payload = {
            "type": "block_actions",
            "team": {"id": TEAM},
            "user": {"id": user, "team_id": self.users[user]["team_id"]},
            "channel": {"id": message.channel},
            "container": container,
            "message": {**self._fields(message), "blocks": message.blocks},
            "actions": [{**button, "block_id": "row", "action_ts": self._next_ts()}],
        }
        return Event(message, [payload])

    def open_home(self, user: str = MONA, *, tab: str = "home") -> Event:
        place = Message("D" + user[1:], self._next_ts(), None, user, "")
        event = {"type": "app_home_opened", "user": user, "channel": place.channel, "tab": tab}
        shown = {"view": self.homes[user]} if tab == "home" and user in self.homes else {}
        return Event(place, [self.envelope({**event, **shown, "event_ts": place.ts})])

    def permalink(self, message: Message) -> str:
        return f"{SITE}archives/{message.channel}/p{message.ts.replace('.', '')}"

    def envelope(self, event: Json) -> Json:
        channel = self.channels.get(event.get("channel"), {})
        return {
            "type": "event_callback",
            "team_id": TEAM,
            "event_id": f"Ev{next(self._microseconds)}",
            "authorizations": [{"team_id": TEAM, "user_id": BOT, "is_bot": True}],
            "is_ext_shared_channel": channel.get("is_ext_shared", False),
            "event": event,
        }

    def _fields(self, message: Message) -> Json:
        fields = {"type": "message", "user": message.user, "text": message.text, "ts": message.ts}
        if message.thread:
            fields["thread_ts"] = message.thread
        elif any(other.thread == message.ts for other in self.messages.values()):
            fields["thread_ts"] = message.ts
        if message.files:
            fields |= {"subtype": "file_share", "files": message.files}
        if self.users[message.user].get("is_bot"):
            fields["bot_id"] = "B" + message.user[1:]
        return fields

    def _host(self, name: str, mime: str, data: bytes) -> Json:
        file_id = f"F{next(self._microseconds)}"
        self.files[file_id] = mime, data
        url = f"{self.url}/files-pri/{file_id}"
        return {"id": file_id, "name": name, "mimetype": mime, "url_private": url}

    def _keep(self, message: Message) -> Message:
        self.messages[message.channel, message.ts] = message
        return message

    def _next_ts(self) -> str:
        seconds, microseconds = divmod(next(self._microseconds), 10**6)
        return f"{seconds}.{microseconds:06}"


def _user(user_id: str, name: str, **flags: object) -> Json:
    names = {"name": user_id[2:].lower(), "real_name": name, "profile": {"display_name": ""}}
    return {"id": user_id, "team_id": TEAM, **names, **flags}


def _channel(channel_id: str, **flags: object) -> Json:
    return {"id": channel_id, "name": channel_id[2:].lower(), "is_member": True, **flags}
