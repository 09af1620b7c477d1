"""When Slack is acknowledged, over HTTP and through the socket."""

import asyncio
import logging
from dataclasses import replace

import aiohttp
import pytest

from adapters.slack import Slack
from tests.standins.server import eventually
from tests.standins.slack import APP_TOKEN, BOT_TOKEN, SIGNING_SECRET, signed
from tests.standins.slack_workspace import DM, Event


async def post(slack, **request):
    async with aiohttp.request("POST", slack.request_url, **request) as response:
        return response.status, await response.text()


async def test_an_event_that_was_not_stored_is_not_acknowledged(slack, inbox, either_mode, caplog):
    asked = slack.dm("سؤال")
    inbox.failure, slack.ack_seconds = OSError("could not insert سؤال"), 0.1
    assert not await slack.deliver(asked)
    await eventually(lambda: "OSError" in caplog.text)
    assert "سؤال" not in caplog.text
    inbox.failure, slack.ack_seconds = None, 30
    assert await slack.deliver(asked)
    assert len(inbox) == 1


async def test_a_failure_to_store_is_a_server_error(slack, inbox, http):
    inbox.failure = KeyError()
    status, _ = await post(slack, **signed(slack.dm("سؤال").payloads[0]))
    assert status == 503


async def test_no_call_to_slack_comes_before_the_acknowledgement(slack, hear):
    assert await hear(slack.mention("سؤال"))
    assert slack.calls == []


@pytest.mark.parametrize("fault", [503, "invalid_auth", "drop_before"])
async def test_an_outage_never_gets_an_event_acknowledged_and_lost(slack, inbox, http, fault):
    asked = slack.dm("سؤال")
    del asked.payloads[0]["authorizations"]
    slack.fail("auth.test", fault)
    assert [await slack.deliver(asked) for _ in range(3)] == [False, True, True]
    assert len(inbox) == 2
    assert len(slack.calls_to("auth.test")) == 2


async def test_payloads_of_no_use_are_acknowledged(slack, inbox, either_mode):
    payloads = [
        slack.envelope({"type": "reaction_added"}),
        slack.envelope({"type": "app_uninstalled"}),
        slack.envelope({"type": "message", "channel": DM}),
        {"type": "app_rate_limited"},
        {"type": "block_actions", "user": {"id": "U1"}, "actions": [{"action_id": "close"}]},
    ]
    for payload in payloads:
        assert await slack.deliver(Event(None, [payload])), payload
    assert inbox == []


@pytest.mark.parametrize("flaw", [{"secret": "another secret"}, {"age": 600}])
async def test_a_wrong_or_old_signature_is_refused(slack, inbox, http, flaw, caplog):
    caplog.set_level(logging.DEBUG)
    status, _ = await post(slack, **signed(slack.dm("private words").payloads[0], **flaw))
    assert (status, inbox) == (401, [])
    assert "SLACK_SIGNING_SECRET" in caplog.text
    assert "private words" not in caplog.text


@pytest.mark.parametrize("body", [b"", b"{", b"\xff", b"payload=[]", b'{"event": 1}'])
async def test_a_body_that_is_not_slacks_is_a_client_error(slack, http, body):
    status, _ = await post(slack, data=body)
    assert status in (400, 401)


async def test_slack_can_verify_the_request_url(slack, http):
    status, body = await post(slack, **signed({"type": "url_verification", "challenge": "c0ffee"}))
    assert status == 200
    assert "c0ffee" in body


@pytest.mark.parametrize("value", ["set", ""])
async def test_variables_that_bolt_reads_change_nothing(
    slack, inbox, receiving, monkeypatch, value
):
    for name in ("CLIENT_ID", "CLIENT_SECRET", "BOT_TOKEN", "SIGNING_SECRET"):
        monkeypatch.setenv(f"SLACK_{name}", value)
    async with receiving("http"):
        assert await slack.deliver(slack.dm("سؤال"))
    assert len(inbox) == 1


@pytest.mark.parametrize("change", [{"app_token": APP_TOKEN}, {"signing_secret": None}])
async def test_there_is_a_route_only_for_signed_http(settings, inbox, change):
    assert Slack(replace(settings, **change)).routes(inbox.accept) == []


async def test_starting_needs_no_answer_from_slack(slack, settings, inbox):
    slack.fail("auth.test", 503)
    async with Slack(settings) as adapter:
        assert slack.calls == []
        await adapter.listen(inbox.accept)


@pytest.mark.parametrize("abruptly", [False, True])
async def test_a_lost_socket_is_reopened(slack, inbox, receiving, abruptly):
    async with receiving("socket"):
        await slack.disconnect(abruptly=abruptly)
        assert await slack.deliver(slack.dm("سؤال"))
    assert len(inbox) == 1


async def test_connecting_outlasts_failures_and_logs_no_secret(slack, receiving, caplog):
    caplog.set_level(logging.DEBUG)
    slack.fail("apps.connections.open", 503, "invalid_auth", "drop_before")
    slack.fail("socket", 403)
    async with receiving("socket"):
        assert await slack.deliver(slack.dm("private words"))
    assert "invalid_auth" in caplog.text
    for secret in (APP_TOKEN, BOT_TOKEN, "ticket", "private words"):
        assert secret not in caplog.text


async def test_the_socket_keeps_a_persons_messages_in_order(slack, inbox, receiving):
    keep = inbox.accept

    async def slow_for_the_first(incoming):
        await asyncio.sleep(0.05 if incoming.text == "0" else 0)
        await keep(incoming)

    inbox.accept = slow_for_the_first
    async with receiving("socket"):
        await asyncio.gather(*(slack.deliver(slack.dm(text)) for text in "012"))
    assert [incoming.text for incoming in inbox] == list("012")


async def test_settings_do_not_print_their_secrets(settings):
    shown = repr(replace(settings, app_token=APP_TOKEN))
    assert not any(secret in shown for secret in (APP_TOKEN, BOT_TOKEN, SIGNING_SECRET))
