import logging
import os
import re

import pytest

from adapters.slack import Slack
from bot import doctor, maintenance
from bot.settings import Settings
from tests.standins.anthropic import error, hang
from tests.standins.google import FakeGoogle
from tests.standins.postgres import make_read_only, refuse_rows
from tests.standins.server import eventually
from tests.standins.shopify import FakeShopify
from tests.standins.slack_workspace import UNJOINED
from tests.standins.speech import FakeTranscriber
from tests.standins.woocommerce import FakeWooCommerce


async def examine(world, **variables):
    values = world.environment(0) | variables
    settings = Settings.load(**{name.lower(): value for name, value in values.items()})
    findings = await maintenance.examine(settings, sample=False)
    for secret in settings.secrets():
        assert secret not in repr(findings)
    return findings


def arabic_lines(report):
    lines = [line for line in report.splitlines() if line]
    assert all(re.match(r"(✅ |❌ |⚠️ )?[ء-ي]", line) for line in lines), report
    return lines


async def test_a_working_set_up_passes_every_check(world):
    findings = await examine(world)

    assert {finding.status for finding in findings} == {"ok"}
    assert {"Database", "Store", "Model"} < {finding.part.english for finding in findings}


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_each_failure_comes_with_its_fix(world):
    for variables, fix in [
        ({"ANTHROPIC_API_KEY": "sk-revoked"}, "ANTHROPIC_API_KEY"),
        ({"ANTHROPIC_API_KEY": world.model.KEY_OF_NO_WORKSPACE}, "ANTHROPIC_WORKSPACE_ID"),
        ({"ANTHROPIC_WORKSPACE_ID": "wrkspc_01Other"}, "ANTHROPIC_WORKSPACE_ID"),
        ({"ANTHROPIC_WORKSPACE_ID": "Default"}, "ANTHROPIC_WORKSPACE_ID"),
        ({"ANTHROPIC_BASE_URL": f"{world.model.url}/v1"}, "ANTHROPIC_BASE_URL"),
        ({"HADER_MODEL": "claude-typo"}, "HADER_MODEL"),
        ({"TELEGRAM_BOT_TOKEN": "1:revoked"}, "TELEGRAM_BOT_TOKEN"),
        ({"SLACK_BOT_TOKEN": "xoxb-revoked"}, "SLACK_BOT_TOKEN"),
        ({"SLACK_SUPPORT_CHANNEL": UNJOINED}, "/invite"),
        ({"DATABASE_URL": "sqlite:///no/such/folder.db"}, "DATABASE_URL"),
    ]:
        (failure,) = [each for each in await examine(world, **variables) if each.status == "failed"]
        assert fix in failure.fix.english and fix in failure.fix.arabic


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_only_a_host_is_warned_about_polling_or_having_no_database(
    stopped_world, monkeypatch
):
    async def fixes(**variables):
        findings = await examine(stopped_world, ANTHROPIC_API_KEY="", **variables)
        return [str(each) for each in findings if str(each).startswith("warning: Host")]

    assert await fixes(PUBLIC_URL="", DATABASE_URL="") == []
    monkeypatch.setenv("DYNO", "web.1")
    assert await fixes() == []
    (polling,) = await fixes(PUBLIC_URL="")
    no_chat = dict.fromkeys([*stopped_world.slack.environment(), "TELEGRAM_BOT_TOKEN"], "")
    (wiped,) = await fixes(PUBLIC_URL="", DATABASE_URL="", **no_chat)
    assert "PUBLIC_URL" in polling and "DATABASE_URL" in wiped


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_the_sdks_own_variables_add_no_credential_and_log_no_request(
    stopped_world, monkeypatch, caplog
):
    headers = "Authorization: Bearer sk-of-another-program"
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", headers)
    caplog.set_level(logging.DEBUG, "anthropic")  # as ANTHROPIC_LOG=debug does

    findings = await examine(stopped_world)

    assert [each.status for each in findings if each.part.english == "Model"] == ["ok"]
    assert not [record for record in caplog.records if record.name.startswith("anthropic")]
    assert os.environ["ANTHROPIC_CUSTOM_HEADERS"] == headers


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_a_real_call_finds_what_the_models_record_does_not_show(stopped_world):
    async def verdict(**variables):
        findings = await examine(stopped_world, **variables)
        (of_model,) = [str(each) for each in findings if each.part.english == "Model"]
        return of_model

    model = stopped_world.model
    model.script(error(400, "Your credit balance is too low."))
    assert "billing" in await verdict()

    model.script(lambda body: error(400, "tools.0: kept-secret") if body["tools"] else None)
    rejected = await verdict()
    assert "failed" in rejected and "400" in rejected
    assert "billing" not in rejected and "kept-secret" not in rejected

    with pytest.warns(DeprecationWarning):
        assert "deprecated" in await verdict(HADER_MODEL="claude-opus-4-5")
    model.keeps_records = False
    assert (await verdict()).startswith("ok")


async def test_a_database_that_was_never_migrated_is_pointed_out(stopped_world):
    findings = await examine(stopped_world)

    assert any("hader migrate" in str(finding) for finding in findings)


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_on_a_host_the_findings_are_in_the_log_and_in_slack(stopped_world, caplog):
    world = stopped_world
    world.slack.scopes.remove("reactions:write")
    with caplog.at_level(logging.INFO, "bot"):
        await world.start()
        await eventually(lambda: "reactions:write" in caplog.text)

    checked = await world.staff_use("check_setup")

    assert "reactions:write" in "".join(checked.data["findings"])
    _, report = checked.sent
    assert "❌ صلاحيات سلاك: ناقص منها reactions:write.\nالحل: " in report.visible


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
async def test_the_bare_word_gets_the_check_in_arabic_whatever_the_model_does(world, monkeypatch):
    async def check():
        (report,) = await world.in_slack(world.slack.dm("فحص؟"))
        return arabic_lines(report.visible)

    _, *working = await check()
    (test_call,) = world.model.requests
    assert "فحص" not in str(test_call["messages"])
    assert len(working) > 5 and all(line.startswith("✅") for line in working)

    (about_an_order,) = await world.in_slack(world.slack.dm("افحص 1024"))
    assert about_an_order.visible == "تمام"

    world.model.responder = lambda _: error(400, "Your credit balance is too low.")
    _, failure, fix, *others = await check()
    assert failure.startswith("❌") and "الرصيد" in failure and fix.startswith("الحل: اشحنوا")
    assert len(others) == len(working) - 1 and all(line.startswith("✅") for line in others)

    world.model.responder = lambda _: hang()
    monkeypatch.setattr(doctor, "SECONDS", 1)
    monkeypatch.delattr(Slack, "check")
    report = "\n".join(await check())
    assert "❌ الموديل" in report and "status.claude.com" in report and "❌ سلاك" in report


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("stand_in", "part", "setting", "mistake"),
    [
        (FakeTranscriber, "الرسايل الصوتية", "TRANSCRIPTION_API_KEY", "mistyped"),
        (FakeWooCommerce, "ووكومرس", "WOOCOMMERCE_SECRET", "mistyped"),
        (FakeShopify, "شوبيفاي", "SHOPIFY_CLIENT_SECRET", "mistyped"),
        (FakeGoogle, "شيت جوجل", "GOOGLE_SHEET_ID", "another-sheet"),
    ],
)
async def test_voice_and_each_source_are_marked_in_arabic_with_the_fix_beneath(
    stopped_world, stand_in, part, setting, mistake
):
    async def report(**variables):
        findings = await examine(stopped_world, ANTHROPIC_API_KEY="", **variables)
        return doctor.report(findings).arabic

    async with stand_in() as service:
        assert f"✅ {part}: " in await report(**service.environment())
        _, failure, fix, *_ = arabic_lines(
            await report(**service.environment() | {setting: mistake})
        )

    assert failure.startswith(f"❌ {part}: ")
    assert fix.startswith("الحل: ") and setting in fix


@pytest.mark.parametrize("database_url", ["postgresql"], indirect=True)
async def test_a_full_or_read_only_database_is_not_ok(world, database_url):
    # A refused write of the digest's would stop all work, and with it the answer.
    await eventually(lambda: world.rows("SELECT 1 FROM settings WHERE name = 'last digest'"))
    refuse_rows(database_url, "settings")
    (report,) = await world.in_slack(world.slack.dm("فحص"))
    assert "❌ قاعدة البيانات" in report.visible and "مليانة" in report.visible

    refuse_rows(database_url)
    await world.stop()
    make_read_only(database_url, True)
    (failure,) = [each for each in await examine(world) if each.status == "failed"]
    assert "it is read-only" in str(failure)
