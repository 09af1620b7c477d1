"""The manifest and the traffic, against Slack's own description of its methods."""

import asyncio
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import adapters.slack
from adapters.slack import Slack
from adapters.slack.content import words
from adapters.slack.manifest import SCOPE_OF_EVENT, manifest
from core.mailbox.messages import Button, File, Outgoing, Sender
from core.report.overview import Overview
from tests.standins.server import eventually
from tests.standins.slack import APP_TOKEN
from tests.standins.slack_workspace import MONA, SUPPORT

JSON_TYPES = {"string": str, "boolean": bool}
# conversations.info takes a scope for each kind of conversation, and is asked only about channels.
SCOPES_FOR_DIRECT_MESSAGES = {"im:read", "mpim:read"}


@pytest.fixture
def spec(outside_data):
    return lambda method: json.loads((outside_data / f"specs/slack/{method}.json").read_bytes())


def methods_in_the_source():
    files = Path(adapters.slack.__file__).parent.glob("*.py")
    source = "".join(file.read_text(encoding="utf-8") for file in files)
    return {name.replace("_", ".") for name in re.findall(r"\.client\.(\w+)\(", source)}


def test_the_manifest_asks_for_exactly_the_scopes_that_the_code_uses(spec):
    app = manifest(None)
    events = app["settings"]["event_subscriptions"]["bot_events"]
    needed = {SCOPE_OF_EVENT[event] for event in events if event != "app_home_opened"}
    # A download calls no method, and takes the same scope as reading about the file.
    for method in methods_in_the_source() | {"files.info"}:
        needed |= set(spec(method)["scope"].get("bot", ())) - SCOPES_FOR_DIRECT_MESSAGES
    assert app["oauth_config"]["scopes"]["bot"] == sorted(needed)


@pytest.mark.parametrize(
    ("site", "url"), [(None, None), ("https://shop.example", "https://shop.example/slack/events")]
)
def test_events_and_presses_come_by_one_way(site, url):
    settings = json.loads(json.dumps(manifest(site)))["settings"]
    assert settings["socket_mode_enabled"] is (url is None)
    assert settings["event_subscriptions"].get("request_url") == url
    assert settings["interactivity"].get("request_url") == url
    assert settings["interactivity"]["is_enabled"]


async def test_every_call_has_the_arguments_that_slack_documents(slack, settings, spec, inbox):
    async def overview():
        return Overview("النهارده", [])

    async with Slack(replace(settings, app_token=APP_TOKEN), overview) as adapter:
        listening = asyncio.create_task(adapter.listen(inbox.accept))
        assert await slack.deliver(slack.open_home())
        await eventually(lambda: slack.homes)
        listening.cancel()
        channel = adapter.channel
        [part] = channel.split(Outgoing("حالة", buttons=(Button("اقفل", "close"),), loud=True))
        case = await channel.send(SUPPORT, part)
        await channel.send(case.address, part)
        await channel.rewrite(case.address, case.message_id, Outgoing("اتقفلت"))
        await channel.mark(case.address, case.message_id, delivered=False)
        await channel.unmark(case.address, case.message_id)
        photo = await channel.upload(case.address, File("image", "photo.jpg", b"photo"))
        await channel.delete(case.address, photo.message_id)
        await channel.delete(case.address, case.message_id)
        await channel.admit(Sender(MONA))
        await adapter.check()
        working = asyncio.create_task(channel.show_working(case.address, None))
        await eventually(lambda: slack.statuses)
        working.cancel()

    assert {call.method for call in slack.calls} == methods_in_the_source()
    for call in slack.calls:
        documented = spec(call.method)["args"]
        assert set(documented["required"]) - {"token"} <= set(call.args)
        for name, value in call.args.items():
            kind = documented["properties"][name].get("type")
            assert isinstance(value, JSON_TYPES.get(kind, object)), (call.method, name)


def test_every_field_of_a_documented_message_is_read_or_shows_nothing(spec):
    read = {"type", "subtype", "user", "bot_id", "ts", "thread_ts", "text", "blocks", "attachments"}
    unseen = {"metadata", "last_read", "subscribed", "unread_count"}
    of_threads_and_bots = {"parent_user_id", "reply_count", "username"}
    fields = set(spec("chat.update")["output"]["properties"]["message"]["properties"])
    for method in ("chat.postMessage", "conversations.history", "conversations.replies"):
        for example in (each["example"] for each in spec(method)["examples"].values()):
            for message in example.get("messages") or [example.get("message", {})]:
                fields |= set(message)
                assert bool(words(message, {})) == bool(message.get("text"))
    assert fields == read | unseen | of_threads_and_bots
