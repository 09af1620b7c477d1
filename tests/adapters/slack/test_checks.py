"""What `hader doctor` says about Slack."""

from dataclasses import replace

import pytest

from adapters.slack import Slack
from tests.standins.slack import APP_TOKEN, BOT_TOKEN, SIGNING_SECRET
from tests.standins.slack_workspace import ARCHIVED, SHARED, UNJOINED


async def problems(settings, **changes):
    async with Slack(replace(settings, **changes)) as adapter:
        findings = await adapter.check()
    for secret in (APP_TOKEN, BOT_TOKEN, SIGNING_SECRET, "mistyped"):
        assert secret not in str(findings)
    return [finding for finding in findings if finding.status != "ok"]


@pytest.mark.parametrize("app_token", [None, APP_TOKEN])
async def test_a_sound_set_up_has_no_problems(settings, app_token):
    assert await problems(settings, app_token=app_token) == []


@pytest.mark.parametrize(
    ("mistake", "cause", "fix"),
    [
        ({"bot_token": "xoxb-mistyped"}, "invalid_auth", "SLACK_BOT_TOKEN"),
        ({"bot_token": APP_TOKEN}, "not_allowed_token_type", "SLACK_BOT_TOKEN"),
        ({"app_token": "xapp-mistyped"}, "invalid_auth", "SLACK_APP_TOKEN"),
        ({"signing_secret": None}, "No event", "SLACK_SIGNING_SECRET"),
        ({"support_channel": "C0NONE"}, "channel_not_found", "SLACK_SUPPORT_CHANNEL"),
        ({"support_channel": UNJOINED}, "not in #unjoined", "/invite"),
        ({"support_channel": ARCHIVED}, "archived", "SLACK_SUPPORT_CHANNEL"),
        ({"support_channel": SHARED}, "outsiders", "SLACK_SUPPORT_CHANNEL"),
    ],
)
async def test_each_mistake_is_one_failure_with_its_fix(settings, mistake, cause, fix):
    [problem] = await problems(settings, **mistake)
    assert problem.status == "failed"
    assert cause in problem.detail.english
    assert fix in problem.fix.english


async def test_having_no_support_channel_is_only_a_warning(settings):
    [problem] = await problems(settings, support_channel=None)
    assert problem.status == "warning"


async def test_missing_scopes_are_named(slack, settings):
    slack.scopes -= {"channels:read", "im:history"}
    scopes, support = await problems(settings)
    assert "channels:read, im:history" in scopes.detail.english
    assert "reinstall" in scopes.fix.english
    assert support.fix == scopes.fix


@pytest.mark.parametrize("fault", [503, "drop_before", "hang_before"])
async def test_an_outage_is_not_blamed_on_the_tokens(slack, settings, monkeypatch, fault):
    monkeypatch.setattr("adapters.slack.checks.LOOKUP_SECONDS", 0.1)
    slack.choose_fault = lambda method: fault
    found = await problems(settings, app_token=APP_TOKEN)
    assert ["network" in problem.fix.english for problem in found] == [True, True]
